//===- Result.h - The outcome of one check ----------------------*- C++ -*-===//
#ifndef TS_REPORT_RESULT_H
#define TS_REPORT_RESULT_H

#include "ts/Support/BigInt.h"
#include "ts/Support/Diagnostics.h"
#include "ts/Support/ExitStatus.h"

namespace ts {
enum class Verdict : uint8_t { Satisfies, Violates, Unknown, Error };

StringRef getName(Verdict V);
ExitStatus getExitStatus(Verdict V, bool IsBounded);

using NamedValues = std::vector<std::pair<std::string, BigInt>>;

/// What it takes to replay a violation.
struct Witness {
  static constexpr int FormatVersion = 1;

  /// The inputs that the run reads.
  NamedValues Inputs;
  /// What it reads from names that `defuse` takes not to exist, if not zero.
  NamedValues Undefined;
  std::vector<BigInt> Choices;
  /// Empty for a language with no functions.
  std::string Entry;
  /// A JSON object.
  std::string Options;
  /// The policy to replay it under, if that is not the one checked.
  StringRef Property;
};

struct LoopProof {
  SourceLoc Loc;
  std::vector<std::string> Invariants;
  /// How the loop was dealt with, in a few words.
  std::string Method;
  /// Whether this is no loop, but a place where branches meet.
  bool IsJoin = false;
};

struct CandidateFate {
  SourceLoc Loc;
  /// Its keyword; and "kept", "dropped" or "undecided".
  StringRef Kind, Fate;
};

struct EngineEffort {
  StringRef Name;
  uint64_t Attempts, Queries;
  double Seconds;
};

/// Where the search stood when a check ended as unknown.
struct OpenAssertion {
  /// A note on an assertion that was neither proved nor seen to fail.
  Diagnostic Where;
  /// The loop around it or before it; invalid if none.
  SourceLoc Loop;
  /// No run violates with at most this many iterations of each loop.
  std::optional<uint64_t> Depth;
};

/// What is proved of the most steps that a run takes.
struct StepBounds {
  /// A run on these inputs takes at least this many.
  uint64_t Least = 0;
  NamedValues Inputs;
  std::optional<uint64_t> Most;
  bool IsUnbounded = false;

  bool isExact() const { return Most == Least; }
};

/// A test on the inputs under which a property is proved.
struct InferredCondition {
  /// Empty if none was found.
  std::string Text;
  /// Whether every other input is proved to violate it.
  bool IsExact = false;
};

struct CheckResult {
  std::string File, Property;
  Verdict Answer = Verdict::Unknown;
  /// It satisfies the property only up to the depth that the user set.
  bool IsBounded = false;
  StringRef Engine;
  double Seconds = 0;
  /// Why the verdict is unknown or an error, or where it is bounded.
  std::string Reason;
  /// Errors in the input, and warnings.
  std::vector<Diagnostic> Problems;

  // For a violation. The notes tell how it came about, earliest first.
  Diagnostic Failure;
  std::vector<Diagnostic> Notes;
  Witness Run;
  /// On request, a file of C that makes a compiled program take this run.
  std::string Test;

  std::optional<OpenAssertion> Open;
  /// Set if just one check of the program was judged. Its message is the ID.
  std::optional<Diagnostic> Subject;

  // On request. An unknown result has the invariants that were found.
  std::vector<LoopProof> Loops;
  std::string CertificatePath;
  std::vector<EngineEffort> Statistics;
  std::vector<CandidateFate> Candidates;
  std::optional<StepBounds> Steps;
  std::optional<InferredCondition> Precondition;

  /// The functions that have no body, and so were taken to return anything.
  std::vector<std::string> Externals;

  /// Takes in the proof of another part of the same program.
  void addProof(const CheckResult &Part);
  ExitStatus getExitStatus() const {
    return ts::getExitStatus(Answer, IsBounded);
  }
};

/// The result of a check whose input was refused.
CheckResult makeErrorResult(StringRef File, StringRef Property,
                            std::vector<Diagnostic> Problems);

/// The worst of them. A bounded result is no proof, so it counts as unknown.
Verdict combineVerdicts(ArrayRef<CheckResult> Results);
/// That of the first result that has one.
StringRef findReason(ArrayRef<CheckResult> Results);

struct Tally {
  uint64_t Files = 0, Satisfied = 0, Bounded = 0, Violated = 0, Unknown = 0,
           Errors = 0;

  void add(Verdict V, bool IsBounded);
  ExitStatus getExitStatus() const;
};
} // namespace ts

#endif // TS_REPORT_RESULT_H
