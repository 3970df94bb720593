//===- Leaper.h - Skipping the rounds that a run repeats --------*- C++ -*-===//
#ifndef TS_LIB_INTERPRETER_LEAPER_H
#define TS_LIB_INTERPRETER_LEAPER_H

#include "Tracer.h"
#include <deque>

namespace ts {
/// Learns the cycles of a module from its runs, and leaps over them.
class Leaper {
public:
  struct Outcome {
    /// What the visit cost, in fuel.
    uint64_t Cost = 0;
    /// How many cut points the run should pass before it asks again.
    uint64_t Rest = 0;
    bool IsEndless = false;
  };

  explicit Leaper(const Bytecode &Program) : Paths(Program) {}

  /// Takes \p Current, of a run at the cut point \p At, to a state that the run
  /// has there later. It leaps only over what \p MaySkip accepts.
  Outcome visit(const BasicBlock &At, MachineState &Current,
                function_ref<bool(const Transition &)> MaySkip);
  /// Says that the next visit does not follow on the last.
  void interrupt() { History.clear(); }

  /// The accelerated cycles through \p At, the outermost first.
  std::vector<const Transition *> getCycles(const BasicBlock &At) const;

private:
  struct Rule {
    Rule(Transition Known, unsigned Level)
        : Fact(std::move(Known)), Level(Level), Reads(Fact.collectReads()) {}

    Transition Fact;
    /// How deeply cycles nest in it; 0 for a plain path.
    unsigned Level;
    SmallVector<MachineState::Variable> Reads;
  };
  /// A stretch of a run.
  struct Move {
    const Rule *Taken;
    /// For a cycle: the linear guard that ended it, and the room which that had
    /// left; or else null, and the count.
    const Guard *Limit = nullptr;
    BigInt Room;

    Transition getFact() const;
    bool operator==(const Move &Other) const {
      return Taken == Other.Taken && Limit == Other.Limit && Room == Other.Room;
    }
  };
  struct CutPoint {
    /// The last are tried first.
    SmallVector<const Rule *> Paths, Cycles;
  };

  bool applies(const Rule &R);
  std::optional<BigInt> findLastCount(const Guard &G,
                                      const std::optional<BigInt> &Most);
  bool leap(const Rule &Cycle);
  void followPath(const BasicBlock &At);
  void learnFromHistory();
  void learn(ArrayRef<Move> Period);

  Tracer Paths;
  std::deque<Rule> Rules;
  llvm::DenseMap<const BasicBlock *, CutPoint> CutPoints;
  std::vector<Move> History;
  /// By the hash of a period, how often it was seen twice in a row.
  std::map<size_t, uint64_t> Sightings;
  /// The fuel that may be spent before a rest. Leaps earn more.
  int64_t Credit = 1 << 18;
  uint64_t NextRest = 1 << 16;

  /// Of the visit under way.
  MachineState *State = nullptr;
  function_ref<bool(const Transition &)> IsSkippable;
  Outcome Visit;
};
} // namespace ts

#endif // TS_LIB_INTERPRETER_LEAPER_H
