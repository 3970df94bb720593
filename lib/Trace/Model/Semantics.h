//===- Semantics.h - States and the steps between them ----------*- C++ -*-===//
#ifndef TS_LIB_TRACE_MODEL_SEMANTICS_H
#define TS_LIB_TRACE_MODEL_SEMANTICS_H

#include "Model/Constraints.h"
#include "Model/Evaluator.h"
#include "Model/Frontier.h"

namespace ts::trace {
struct State {
  Interaction Rest = nullptr;
  Store Globals;
  /// The path condition, which is satisfiable.
  List<Term> Path;
  Term Now = nullptr;
  /// In analysis, the next event of each log.
  List<unsigned> Unread;
  /// The steps taken, and the rounds and scopes that they opened.
  unsigned Depth = 0, Rounds = 0, Scopes = 0;
};

/// The states met so far, up to the differences that no later step can show.
class StateSet {
public:
  /// How State::Rounds tells states apart.
  enum RoundsAre {
    Ignored,
    Counted,
    /// A state is new if it has opened fewer than it had before.
    Minimized
  };
  explicit StateSet(RoundsAre Rounds) : Rounds(Rounds) {}
  /// \returns false if \p S was met before.
  bool insert(State S);
  void clear() { States.clear(); }

private:
  struct Info {
    static State getEmptyKey() { return {.Depth = ~0U}; }
    static State getTombstoneKey() { return {.Depth = ~1U}; }
    static unsigned getHashValue(const State &S);
    static bool isEqual(const State &A, const State &B);
  };

  RoundsAre Rounds;
  /// Each with the fewest rounds that led to it.
  llvm::DenseMap<State, unsigned, Info> States;
};

/// What is known of a step before it is taken.
struct Observation {
  /// Differs between the steps of one path.
  unsigned Id = 0;
  /// Null if unknown.
  Term Instant = nullptr;
  /// Each is null if unknown.
  List<Term> Arguments;
};

struct Step {
  Satisfiability Outcome = Satisfiability::Unsat;
  /// Meaningful only if the step is satisfiable.
  State Next;
  List<Term> Arguments;
};

/// The small-step rules of one model. It owns every part of its states.
class Semantics {
public:
  struct Options {
    bool IsTimed = false;
    /// Leaves path conditions, positions and scope instances as the rules give
    /// them, for pictures. Otherwise a state keeps only what still matters.
    bool KeepsHistory = false;
    /// Lets the operands of `par`, and so the frontier, change order.
    bool SortsParallel = false;
    Deadline Limit;
  };
  Semantics(const Model &M, Options Opts);

  /// Runs `@init`, at time 0 or else at an unknown one.
  Step start(bool IsTimeKnown = true);
  Step fire(const State &From, const Move &Chosen, const Observation &Seen);
  /// Runs the action alone, and leaves its conditions undecided.
  Evaluator evaluate(const State &From, const Move &Chosen,
                     const Observation &Seen,
                     std::vector<Evaluator::Reading> *Readings = nullptr);
  /// Conjoins \p Conditions to the path, puts in the values that they fix, and
  /// forgets the symbols that nothing holds any longer.
  Satisfiability assume(State &S, ArrayRef<Term> Conditions);
  /// The receives that \p Send leaves behind. Without \p Arguments, they take
  /// any.
  Interaction deliver(const Action &Send, List<Term> Arguments);
  /// The least Observation::Id from \p First up that no symbol of \p S has.
  unsigned findUnusedId(const State &S, unsigned First);

  void dump(const State &S) const;

  const Model &M;
  Algebra Values;
  InteractionPool Terms;
  Constraints Solver;

private:
  struct Descent;
  Interaction advance(Interaction I, Descent &Down);
  Interaction advanceLoop(Interaction Loop, Descent &Down);
  Interaction advanceSync(Interaction Sync, Descent &Down);
  Interaction takeOperand(Interaction Chain, Descent &Down,
                          Interaction &Operand);
  llvm::DenseSet<Term> findLiveSymbols(const State &S);
  Satisfiability constrain(State &S, ArrayRef<Demand> Demands);
  void collectSymbols(Store Cells, llvm::DenseSet<Term> &Symbols);
  void collectSymbols(Interaction I, llvm::DenseSet<Term> &Symbols);

  Options Opts;
};

/// The filter that cuts \p Chosen in \p From by depth or by rounds, as pictures
/// name it; or nothing.
StringRef findCut(const SearchOptions &Options, const State &From,
                  const Move &Chosen);
} // namespace ts::trace

#endif // TS_LIB_TRACE_MODEL_SEMANTICS_H
