//===- SymbolicExecutor.h - IR to terms, all paths at once ------*- C++ -*-===//
#ifndef TS_VCGEN_SYMBOLICEXECUTOR_H
#define TS_VCGEN_SYMBOLICEXECUTOR_H

#include "ts/Analysis/Loops.h"
#include "ts/Support/Deadline.h"
#include "ts/VCGen/CaseSplitter.h"
#include "ts/VCGen/Paths.h"
#include "llvm/ADT/SetVector.h"

namespace ts {
/// What it takes to go wrong, and how to read a run from a model of that.
struct Encoding {
  struct Failure {
    const Instruction *Assert;
    Term Condition;
  };
  struct Choice {
    Term IsMade, Result;
  };

  std::vector<Failure> Failures;
  /// The variable of each `input` instruction and argument.
  std::vector<std::pair<const Value *, Term>> Inputs;
  /// In the order in which a run makes them.
  std::vector<Choice> Choices;
  /// False if the size or time limit was met, which makes the rest useless.
  bool IsComplete = true;
};

/// By slot or argument.
using InputVariables = llvm::DenseMap<const void *, Term>;

struct EncodingLimits {
  /// How many instructions may be executed.
  uint64_t Size = ~uint64_t(0);
  Deadline Time;
  /// If set, encodings share their inputs' variables through it, and so every
  /// term that they have in common.
  InputVariables *SharedInputs = nullptr;
  /// Whether to use a CaseSplitter.
  bool SplitsCases = false;
};

/// Executes a function that has no slots or calls left. States merge wherever
/// paths meet, so the terms grow in step with the instructions executed. What
/// to do at a loop is left to a subclass.
class SymbolicExecutor {
public:
  virtual ~SymbolicExecutor() = default;

protected:
  /// Runs that come to a block, with the values of its phis.
  struct Arrival {
    Path Way = nullptr;
    SmallVector<Term, 4> Phis;
  };
  /// An assumed iteration only describes the runs that complete it: assertions
  /// are taken to hold, and exits are dropped.
  enum class Mode { Checked, Assumed };

  SymbolicExecutor(const LoopNest &Nest, TermBuilder &Terms,
                   EncodingLimits Limits, Encoding &Result);

  /// Covers the runs of \p L from \p Entry, by calls to iterate().
  virtual void executeLoop(const Loop &L, Arrival Entry) = 0;
  /// Called as each conditional branch is executed.
  virtual void noteBranch(const Instruction &, Path) {}
  /// Called with the paths that meet and that pass each `assume`.
  virtual void noteAssumption(const Instruction &, Path, Path) {}

  void executeFunction();
  /// Executes the body of \p L once. \returns what comes back to its header.
  Arrival iterate(const Loop &L, const Arrival &Start,
                  Mode How = Mode::Checked);
  /// Fresh variables for the phis of \p L.
  Arrival havoc(const Loop &L, Path Way);

  /// The steps that iterate() is made of.
  Arrival takeArrivals(const BasicBlock &Block);
  void executeBlock(const BasicBlock &Block, const Arrival &Start);
  /// Merges runs that exclude each other. Values may be null where unused.
  Arrival merge(MutableArrayRef<Arrival> Arrivals);

  /// Keeps \p V right in \p User, even if that lies outside its loop.
  void noteUse(const Value *V, const BasicBlock *User);
  Term termOf(const Value *V);
  void bind(const Value *V, Term T) { Values[V->getId()] = T; }
  Term createVariableFor(const Value *V);
  bool isAssuming() const { return AssumedLoop != nullptr; }

  const LoopNest &Nest;
  TermBuilder &Terms;
  PathTree Paths;
  Encoding &Result;
  /// Whether runs that fail an assertion are kept out of what follows it. That
  /// helps induction, and only costs a bounded search.
  bool AssumesPassedAssertions = false;

private:
  void bindInput(const Value *V, StringRef Name);
  void executeMembers(const Loop &L);
  void executeNested(const Loop &L, Arrival Entry);
  Path executeInstruction(const Instruction &I, Path Way);
  void follow(const BasicBlock &From, const BasicBlock &To, Path Way);

  EncodingLimits Limits;
  CaseSplitter Cases{Terms};
  uint64_t NumExecuted = 0, NumBlocksExecuted = 0;
  InputVariables OwnInputs;
  std::vector<Term> Values;
  std::vector<SmallVector<Arrival, 0>> Pending;
  /// For each loop, the values that are used after it, and what they were on
  /// each way out so far.
  std::vector<llvm::SmallSetVector<const Value *, 4>> Escaping;
  std::vector<SmallVector<Arrival, 0>> Exits;
  /// The innermost loop that is in an assumed iteration.
  const Loop *AssumedLoop = nullptr;
};
} // namespace ts

#endif // TS_VCGEN_SYMBOLICEXECUTOR_H
