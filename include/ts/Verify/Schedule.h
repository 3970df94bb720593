//===- Schedule.h - Turns by counted work -----------------------*- C++ -*-===//
#ifndef TS_VERIFY_SCHEDULE_H
#define TS_VERIFY_SCHEDULE_H

#include "ts/SMT/Budget.h"
#include "ts/SMT/Solver.h"
#include <functional>

namespace ts {
enum class TurnEnd {
  /// The task will go on with the same round.
  Paused,
  /// Its next turn has a larger budget.
  RoundOver,
  /// It has nothing more to try.
  Exhausted,
  /// No task needs another turn.
  Decided
};

/// Shares work fairly among tasks that seek the same answer. A task's work is
/// what is charged to the solver context during its turns.
class Schedule {
public:
  struct Task {
    std::function<TurnEnd(Budget)> TakeTurn;
    /// The least that the next turn will cost, if that is known.
    std::function<Work(Budget)> Estimate = nullptr;
    /// Its work counts this many times, which makes its share so much smaller.
    unsigned Weight = 1;
  };

  explicit Schedule(SolverContext &Solvers);
  /// Of tasks that are due alike, the earliest goes first.
  void add(Task New);
  /// Gives a turn to one task that has finished fewer than \p MaxRounds rounds.
  /// \returns false if none has, or once one has decided.
  bool takeTurn(unsigned MaxRounds = ~0U);
  void dump() const;

private:
  struct Account : Task {
    Budget Next;
    Work Spent = 0, Expected = 0;
    bool IsClosed = false;
  };
  Account *choose(unsigned MaxRounds);

  SolverContext &Solvers;
  std::vector<Account> Accounts;
  bool IsDecided = false;
};
} // namespace ts

#endif // TS_VERIFY_SCHEDULE_H
