//===- Equiv.h - Can an observer tell two programs apart? -------*- C++ -*-===//
#ifndef TS_EQUIV_EQUIV_H
#define TS_EQUIV_EQUIV_H

// docs/equivalence.md defines the question. Parameters are matched by position
// and input globals by name; nothing else needs to correspond.

#include "ts/IR/Module.h"
#include "ts/SMT/Solver.h"
#include <array>
#include <functional>

namespace ts::equiv {
class Supervisor;
struct Example;

enum Side : unsigned { Original, Patched };
inline constexpr std::array<Side, 2> BothSides{Original, Patched};
template <typename T> using PerSide = std::array<T, 2>;
inline Side other(Side S) { return S == Original ? Patched : Original; }
inline StringRef getName(Side S) {
  return S == Original ? "original" : "patched";
}

/// Some bits of a variable, from \p Low on.
struct FieldPart {
  std::string Name;
  unsigned Width, Low;
};

/// Which methods take turns, after the first few tests.
enum class SearchScope {
  Everything,
  /// No more tests, as they would hardly find a difference.
  Proofs,
  /// Only the proof for sides that branch alike, term for term.
  SameBranches
};

struct Options {
  Deadline Limit;
  /// The globals that are compared on return, by their name on each side. If
  /// unset, all that both sides declare.
  std::optional<std::vector<PerSide<std::string>>> Results;
  bool ComparesReturnValue = true;
  /// Makes it a difference if just one side runs for ever.
  bool ChecksTermination = false;
  bool InfersCondition = false;
  bool WantsCertificate = false;
  /// Ends the search once a run is found that no proof can cover.
  bool SeeksOnlyProof = false;
  SearchScope Scope = SearchScope::Everything;
  /// Lets a condition that cannot be stated at a predecessor be dropped there.
  /// This is unsound.
  bool IgnoresRescopeFailures = false;
  /// Places at which the sides wait for each other. Column 0 stands for the
  /// first instruction of a line.
  std::vector<PerSide<SourceLoc>> SyncPoints;
  /// Unsound options that took effect in making the modules.
  std::vector<std::string> Unsound;

  /// Names a place in reports; by default "line:column".
  std::function<std::string(Side, SourceLoc)> DescribePlace;
  /// Names \p Count elements of an array from a constant index, in conditions.
  /// An empty result leaves it as "array[index]".
  std::function<std::string(StringRef Array, const BigInt &Index,
                            unsigned Count)>
      NameCell;
  /// The same for an answer of the environment, by its spelt arguments.
  std::function<std::string(StringRef Callee, ArrayRef<std::string>)> NameCall;
  /// Whether this part of an input is the first value of the byte at an index
  /// of memory. A program may begin by putting it there.
  std::function<bool(const FieldPart &, const BigInt &Index)> IsStoredAt;
  /// Where the original stores the byte that it gets as an answer at this
  /// place.
  std::function<std::optional<FieldPart>(SourceLoc)> FindField;
  /// Puts an example in the user's terms. It returns why the sides may differ
  /// only in the model of the programs, or nothing. Such a difference is no
  /// verdict.
  std::function<std::string(Example &)> ReviewExample;
  /// Makes of a random number or array one that suits an input, as a pointer
  /// must be aligned. The arguments have the first positions.
  std::function<BigInt(size_t Position, StringRef Name, const BigInt &Drawn)>
      AdaptInput;
  /// A run whose inputs are tried first, as far as their names are known.
  const Example *Hint = nullptr;
  /// Changes the inputs of a difference to plainer ones, which are kept if the
  /// sides still differ on them. They come with their names.
  std::function<void(ArrayRef<StringRef>, MutableArrayRef<BigInt>)> TidyInputs;
  /// The answer that every run must get to a question, if the formulas allow
  /// more than the real environment would.
  std::function<std::optional<BigInt>(StringRef Name, ArrayRef<BigInt>)>
      FixAnswer;
  /// Whether an element of an array may lie outside the object that it stands
  /// for. A proof then gets a note if tests find one that just one side reads.
  std::function<bool(Type Array, const BigInt &Index)> MayBeOutOfBounds;
  /// Told where the work is, for a caller that may have to end it by force.
  std::function<void(StringRef Place)> OnProgress;
  /// Makes the decisions, and keeps the trace tree. It may be null.
  Supervisor *Guide = nullptr;
};

enum class Verdict { Equivalent, Conditional, Different, Unknown };
StringRef getName(Verdict V);

struct NamedValue {
  std::string Name;
  Type Ty;
  BigInt Value;
  /// If not empty, it is spelt so.
  std::string Text;

  /// A number in decimal, or an array as in "[0: 5, else: 0]".
  std::string spell() const;
};

/// An event, or a way to end: "return", "exit", "abort", "failure" or
/// "diverges".
struct Observation {
  std::string Label;
  std::vector<NamedValue> Data;
  std::string Place;
  /// Why a failure happened.
  std::string Message;
};

/// An input, and what the interpreter made of it on both sides.
struct Example {
  /// The arguments, and the globals that were read.
  std::vector<NamedValue> Inputs;
  /// What the environment was asked, as in "clock()#0", and its answers.
  std::vector<NamedValue> Answers;
  /// Each ends with the outcome, unless the run was cut after a mismatch.
  PerSide<std::vector<Observation>> Traces;
  /// How many equal observations were left out at the start of both traces.
  uint64_t NumSkipped = 0;
  /// The first position in the traces at which they differ.
  std::optional<size_t> Mismatch;
};

struct StatedCondition {
  std::string Text, Place;
  /// Whether the sides differ on every input outside it.
  bool IsExact = false;
};

struct Result {
  Verdict Answer = Verdict::Unknown;
  /// What the answer would be, but for the unsound options.
  std::optional<Verdict> Tentative;
  std::vector<std::string> Unsound;
  /// What decided.
  std::string Method;
  /// Why and where the answer is unknown.
  std::string Reason, Place;
  /// Whether each side was proved to end if the other does.
  bool TerminatesMutually = false;
  std::vector<StatedCondition> Conditions, Assumptions;
  /// Why no condition was inferred, if one was asked for.
  std::string NoCondition;
  /// A run that differs, and for a conditional verdict one that does not.
  std::optional<Example> Difference, Agreement;
  /// Whatever else the verdict rests on. Front ends add their stubs.
  std::vector<std::string> Notes;
  /// If asked for, and the verdict rests on a proof: that proof, in SMT-LIB.
  std::string Certificate;
  /// Where the caller has put it, for reports.
  std::string CertificatePath;
};

/// Compares the entries of two modules, which pass the IR verifier and have no
/// contract clauses left. Mismatched signatures are an error.
Expected<Result> compare(const Module &OriginalProgram,
                         const Module &PatchedProgram, SolverContext &Solvers,
                         const Options &Opts);

/// The time at which \p Share of what is left of \p Limit has gone.
Deadline shortenDeadline(Deadline Limit, double Share);
} // namespace ts::equiv

#endif // TS_EQUIV_EQUIV_H
