//===- Schedule.cpp - Turns by counted work -------------------------------===//

// Fair queueing (Demers, Keshav and Shenker, 1989): each turn goes to the
// task that will have done the least work at the end of it. So an answer that
// one task finds alone in some time is found in that time multiplied by the
// number of tasks at work. Work is counted and not timed, so the turns
// repeat: it is instructions run, terms built, and Z3's resource count weighted
// by theory and size, in units of about a microsecond.

#include "ts/Verify/Schedule.h"
#include "llvm/Support/raw_ostream.h"

using namespace ts;

Schedule::Schedule(SolverContext &Solvers) : Solvers(Solvers) {
  Solvers.IsMetered = true;
}

void Schedule::add(Task New) {
  Work Expected = New.Estimate ? New.Estimate({}) : 0;
  Accounts.push_back({std::move(New), {}, 0, Expected});
}

Schedule::Account *Schedule::choose(unsigned MaxRounds) {
  // Budgets have stopped growing by then.
  constexpr unsigned LastRound = 24;
  auto GetFinish = [](const Account &A) {
    return A.Weight * (A.Spent + A.Expected);
  };
  Account *Best = nullptr;
  for (Account &A : Accounts)
    if (!A.IsClosed && A.Next.Round < std::min(MaxRounds, LastRound) &&
        (!Best || GetFinish(A) < GetFinish(*Best)))
      Best = &A;
  return Best;
}

bool Schedule::takeTurn(unsigned MaxRounds) {
  // A task that lets a round pass must not come to a large budget early.
  constexpr Work LeastOfFirstRound = 2000;
  Account *A = IsDecided ? nullptr : choose(MaxRounds);
  if (!A)
    return false;
  Work Before = Solvers.getWork();
  TurnEnd End = A->TakeTurn(A->Next);
  Work Cost = Solvers.getWork() - Before + 1;
  A->Spent += Cost;
  A->Expected = Cost;
  if (End == TurnEnd::RoundOver) {
    A->Spent = std::max(A->Spent, A->Next.scale(LeastOfFirstRound));
    A->Expected *= 2;
    ++A->Next.Round;
  }
  IsDecided = End == TurnEnd::Decided;
  A->IsClosed = IsDecided || End == TurnEnd::Exhausted;
  if (!A->IsClosed && A->Estimate)
    A->Expected = std::max(A->Expected, A->Estimate(A->Next));
  return !IsDecided;
}

LLVM_DUMP_METHOD void Schedule::dump() const {
  for (const Account &A : Accounts)
    llvm::errs() << "round " << A.Next.Round << ", spent " << A.Spent
                 << ", expects " << A.Expected
                 << (A.IsClosed ? ", closed\n" : "\n");
}
