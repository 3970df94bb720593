//===- Schedule.cpp - Turns for the engines, checks on their finds --------===//

// Fair queueing (Demers, Keshav and Shenker, 1989): each turn goes to the
// engine that will have done the least work at the end of it. So an answer that
// one engine finds alone in some time is found in that time multiplied by the
// number of engines at work. Work is counted and not timed, so the turns
// repeat.

#include "Schedule.h"
#include "Engines/Subproblem.h"
#include "Evidence/Evidence.h"
#include "Evidence/StandIns.h"
#include "ts/Infer/Facts.h"
#include "ts/Infer/Houdini.h"

using namespace ts;

ArrayRef<EngineInfo> ts::getEngines() {
  static constexpr EngineInfo Engines[] = {
#define TS_ENGINE(Name, Create) {Name, Create},
#include "ts/Verify/Engines.def"
  };
  return Engines;
}

Schedule::Schedule(const Module &Program, SolverContext &Solvers,
                   const VerifyOptions &Options)
    : Program(Program), Options(Options),
      P(Program, Solvers, Options.Limit, Options.WantsInvariants),
      Accounts(Options.Engines.size()) {
  Solvers.IsMetered = true;
}

bool Schedule::acceptWitness(RunInputs Inputs, Budget B) {
  if (!Result.Replay)
    Result.Replay = std::make_unique<Interpreter>(Program);
  // A wrong guess may run for ever, and must not take all the time.
  Result.Failure = Result.Replay->run(
      Inputs, {.Fuel = B.scale(1 << 23), .Limit = P.Limit, .IsReplay = true});
  if (Result.Failure.End != RunEnd::AssertionFailed) {
    P.chargeFuel(Result.Failure.FuelUsed);
    Doubt = Result.Failure.End == RunEnd::Maxsize
                ? "a run that may fail needs numbers past the size limit"
                : "a run that seemed to fail did not replay";
    return false;
  }
  if (std::string Why =
          findDoubtInStandIns(Program, Inputs, Result.Failure, P.Limit);
      !Why.empty()) {
    Doubt = std::move(Why);
    return false;
  }
  Inputs.Choices.resize(Result.Failure.NumChoices);
  Result.Witness = std::move(Inputs);
  Result.Answer = Verification::Unsafe;
  return true;
}

static ProofStatus confirm(Problem &P, Proof &Claim, Budget B) {
  // On a large budget Z3 can lose itself for good in polynomials that the proof
  // does not even need.
  if (llvm::any_of(Claim.Invariants,
                   [](const Invariant &I) { return isNonlinear(I.Formula); })) {
    if (ProofStatus Status = checkProof(P, Claim, B.forSolver());
        Status != ProofStatus::Undecided)
      return Status;
    Claim = minimizeProof(P, Claim, B.forSolver());
  }
  return checkProof(P, Claim, 30 * B.forSolver());
}

bool Schedule::acceptProof(Proof Claim, Account &Of) {
  Budget B = Of.Next;
  Problem &Subject = Claim.About ? *Claim.About : P;
  if (ProofStatus Status =
          Claim.IsSelfEvident ? ProofStatus::Valid : confirm(Subject, Claim, B);
      Status != ProofStatus::Valid) {
    Doubt = Status == ProofStatus::Invalid
                ? "a proof did not pass its check"
                : "a proof was found, but its check did not finish";
    if (Status == ProofStatus::Undecided)
      Of.Unchecked = std::move(Claim);
    return false;
  }
  Result.Answer = Verification::Safe;
  if (!Options.WantsInvariants && !Options.WantsCertificate)
    return true;

  if (Claim.IsSelfEvident)
    Claim.Invariants = findRangeFacts(Subject);
  if (Proof Lean = minimizeProof(Subject, Claim, B.forSolver());
      Lean.Invariants.size() < Claim.Invariants.size() &&
      checkProof(Subject, Lean, 10 * B.forSolver()) == ProofStatus::Valid)
    Claim = std::move(Lean);
  if (Options.WantsInvariants)
    Result.Loops = explainProof(Subject, Claim);
  if (Options.WantsCertificate)
    Result.Certificate = writeCertificate(Subject, Claim);
  return true;
}

bool Schedule::acceptReduction(const Reduction &To, Budget B) {
  constexpr unsigned PatientRounds = 3;
  Result.Answer = Verification::Safe;
  if (!Options.WantsInvariants && !Options.WantsCertificate)
    return true;
  // Trying every run leaves nothing to show, and a proof may soon turn up.
  VerifyOptions Again = Options;
  SmallVector<EngineInfo> Provers(To.Safe ? getDirectEngines()
                                          : Options.Engines);
  llvm::erase_if(Provers, [](const EngineInfo &E) {
    return E.Create == createExhaustiveEngine;
  });
  Again.Engines = Provers;
  Again.MaxRounds = B.Round + PatientRounds;
  Verification Shown =
      Schedule(To.Safe ? *To.Safe : Program, P.Solvers, Again).run();
  Result.Loops = std::move(Shown.Loops);
  Result.Certificate = std::move(Shown.Certificate);
  return true;
}

std::optional<size_t> Schedule::chooseEngine(unsigned MaxRounds) const {
  // Budgets have stopped growing by then.
  constexpr unsigned LastRound = 24;
  std::optional<size_t> Best;
  Work Earliest = 0;
  for (auto [Index, A] : llvm::enumerate(Accounts)) {
    if (A.IsClosed || A.Next.Round >= std::min(MaxRounds, LastRound))
      continue;
    if (Work Finish = A.Spent + A.Expected; !Best || Finish < Earliest) {
      Best = Index;
      Earliest = Finish;
    }
  }
  return Best;
}

Finding Schedule::advance(size_t Index) {
  Account &A = Accounts[Index];
  // First turns come in the order of the engines.
  if (!A.Worker) {
    Result.Statistics.push_back({Options.Engines[Index].Name});
    A.Worker = Options.Engines[Index].Create(P);
    if (!A.Worker)
      return Exhausted();
  }
  Result.Statistics[Index].Attempts = A.Next.Round + 1;
  // A check may never finish, so the engine still gets every other round.
  if (A.Unchecked && A.Next.Round % 2)
    return *std::exchange(A.Unchecked, std::nullopt);
  return A.Worker->attempt(A.Next);
}

bool Schedule::takeTurn(unsigned MaxRounds) {
  // An engine that lets a round pass must not come to a large budget early.
  constexpr Work LeastOfFirstRound = 2000;
  std::optional<size_t> Index = chooseEngine(MaxRounds);
  if (!Index || Result.Answer != Verification::Unknown || P.Limit.hasPassed())
    return false;

  Account &A = Accounts[*Index];
  Stopwatch Clock;
  uint64_t QueriesBefore = P.Solvers.getNumQueries();
  Work WorkBefore = P.Solvers.getWork();
  Finding Found = advance(*Index);
  bool IsDecided = false;
  if (auto *Inputs = std::get_if<RunInputs>(&Found))
    IsDecided = acceptWitness(std::move(*Inputs), A.Next);
  else if (auto *Claim = std::get_if<Proof>(&Found))
    IsDecided = acceptProof(std::move(*Claim), A);
  else if (auto *Other = std::get_if<Reduction>(&Found))
    IsDecided = acceptReduction(*Other, A.Next);
  if (IsDecided)
    Result.Engine = Options.Engines[*Index].Name;

  P.chargeTerms();
  Work Cost = P.Solvers.getWork() - WorkBefore + 1;
  A.Spent += Cost;
  if (std::holds_alternative<Exhausted>(Found)) {
    A.IsClosed = true;
    A.Worker.reset();
  } else if (std::holds_alternative<Paused>(Found)) {
    A.Expected = std::max(Cost, A.Worker->estimate(A.Next));
  } else {
    A.Spent = std::max(A.Spent, A.Next.scale(LeastOfFirstRound));
    ++A.Next.Round;
    A.Expected = std::max(2 * Cost, A.Worker->estimate(A.Next));
  }

  EngineStatistics &Statistics = Result.Statistics[*Index];
  Statistics.Queries += P.Solvers.getNumQueries() - QueriesBefore;
  Statistics.Seconds += Clock.seconds();
  Statistics.Effort += Cost;
  return !IsDecided;
}

Verification Schedule::takeResult() {
  if (Result.Answer != Verification::Unknown)
    return std::move(Result);
  Verification Unknown{.Statistics = Result.Statistics};
  Unknown.Reason = P.Limit.hasPassed() ? "timeout" : "no engine could decide";
  for (StringRef Detail : {P.getObstacle(), StringRef(Doubt)})
    if (!Detail.empty())
      Unknown.Reason += "; " + Detail.str();
  return Unknown;
}

Verification Schedule::run() {
  while (takeTurn(Options.MaxRounds))
    ;
  return takeResult();
}

void Schedule::describeProgress(Verification &Unknown) {
  Unknown.Open = findOpenQuestion(P);
  Unknown.Loops = explainEstablished(P, Program);
}

Verification ts::verify(const Module &Program, SolverContext &Solvers,
                        const VerifyOptions &Options) {
  Solvers.forget();
  Schedule Turns(Program, Solvers, Options);
  Verification Result = Turns.run();
  if (Result.Answer == Verification::Unknown)
    Turns.describeProgress(Result);
  return Result;
}
