//===- SymbolicExecutor.h - IR to terms, all paths at once ------*- C++ -*-===//
#ifndef TS_VCGEN_SYMBOLICEXECUTOR_H
#define TS_VCGEN_SYMBOLICEXECUTOR_H

#include "ts/Analysis/Loops.h"
#include "ts/Support/Deadline.h"
#include "ts/VCGen/CaseSplitter.h"
#include "ts/VCGen/Paths.h"
#include "llvm/ADT/BitVector.h"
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

/// The position of \p S among the slots of a state, in a function of \p M.
inline unsigned locateSlot(const Slot &S, const Module &M) {
  return S.getIndex() + (S.isLocal() ? M.globals().size() : 0);
}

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

/// Executes a function. States merge wherever paths meet, so the terms grow in
/// step with the instructions executed. What to do at a loop or a call is left
/// to a subclass.
class SymbolicExecutor {
public:
  virtual ~SymbolicExecutor() = default;

protected:
  /// Runs that come to a block, with the values of its phis.
  struct Arrival {
    Path Way = nullptr;
    SmallVector<Term, 4> Phis;
    /// The globals and then the locals, null where dead. It is empty for a
    /// function whose slots were promoted.
    std::vector<Term> Slots;
  };
  /// An assumed iteration only describes the runs that complete it: assertions
  /// are taken to hold, and exits are dropped.
  enum class Mode { Checked, Assumed };

  SymbolicExecutor(const LoopNest &Nest, TermBuilder &Terms,
                   EncodingLimits Limits, Encoding &Result);
  /// Shares the paths and the limits of \p Caller.
  SymbolicExecutor(const LoopNest &Nest, const SymbolicExecutor &Caller,
                   Encoding &Result);

  /// Covers the runs of \p L from \p Entry, by calls to iterate().
  virtual void executeLoop(const Loop &L, Arrival Entry) = 0;
  /// Advances \p Now over \p I, which is no phi.
  virtual void execute(const Instruction &I, Arrival &Now);
  virtual void executeBlock(const BasicBlock &Block, Arrival Start);
  /// Called as each conditional branch is executed.
  virtual void noteBranch(const Instruction &, Path) {}
  /// Called with the paths that meet and that pass each `assume`.
  virtual void noteAssumption(const Instruction &, Path, Path) {}

  void executeFunction();
  /// Executes the body of \p L once. \returns what comes back to its header.
  Arrival iterate(const Loop &L, Arrival Start, Mode How = Mode::Checked);
  /// Fresh variables for the phis of \p L.
  Arrival havoc(const Loop &L, Path Way);

  /// The steps that iterate() is made of.
  Arrival takeArrivals(const BasicBlock &Block);
  void addArrival(const BasicBlock &Block, Arrival Runs);
  /// Executes what follows the header of \p L, as far as runs wait there.
  void executeMembers(const Loop &L);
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
  /// What the executions of a function and of its calls have in common.
  struct Tally {
    PathTree Paths;
    uint64_t NumExecuted = 0, NumBlocksExecuted = 0;
  };
  std::shared_ptr<Tally> Shared;
  PathTree &Paths = Shared->Paths;
  Encoding &Result;
  /// By block, the slots that are worth keeping there.
  ArrayRef<llvm::BitVector> LiveSlots;
  /// Whether runs that fail an assertion are kept out of what follows it. That
  /// helps induction, and only costs a bounded search.
  bool AssumesPassedAssertions = false;

private:
  void bindInput(const Value *V, StringRef Name);
  void executeNested(const Loop &L, Arrival Entry);
  void follow(const BasicBlock &From, const BasicBlock &To, Path Way,
              std::vector<Term> Slots);

  EncodingLimits Limits;
  CaseSplitter Cases{Terms};
  InputVariables OwnInputs;
  std::vector<Term> Values = std::vector<Term>(Nest.getFunction().getNumIds());
  std::vector<SmallVector<Arrival, 0>> Pending{
      Nest.getFunction().blocks().size()};
  /// For each loop, the values that are used after it, and what they were on
  /// each way out so far.
  std::vector<llvm::SmallSetVector<const Value *, 4>> Escaping{
      Nest.loops().size()};
  std::vector<SmallVector<Arrival, 0>> Exits{Nest.loops().size()};
  /// The innermost loop that is in an assumed iteration.
  const Loop *AssumedLoop = nullptr;
};
} // namespace ts

#endif // TS_VCGEN_SYMBOLICEXECUTOR_H
