//===- Schedule.cpp - Turns for the engines, checks on their finds --------===//

#include "Evidence.h"
#include "Invariants/Facts.h"
#include "Invariants/Houdini.h"
#include "Subproblem.h"

using namespace ts;

ArrayRef<EngineInfo> ts::getEngines() {
  static constexpr EngineInfo Engines[] = {
#define TS_ENGINE(Name, Create) {Name, Create},
#include "ts/Verify/Engines.def"
  };
  return Engines;
}

namespace {
class Schedule {
public:
  Schedule(const Module &Program, SolverContext &Solvers,
           const VerifyOptions &Options)
      : Program(Program), Options(Options),
        P(Program, Solvers, Options.Limit, Options.WantsInvariants) {}
  Verification run();

private:
  bool takeTurn(size_t Index, Budget B);
  bool acceptWitness(RunInputs Inputs, Budget B);
  bool confirm(Proof &Claim, Budget B);
  bool acceptProof(Proof Claim, Budget B);
  bool acceptReduction(const Reduction &To, Budget B);

  const Module &Program;
  const VerifyOptions &Options;
  Problem P;
  /// Null before an engine's first turn and after its last.
  SmallVector<std::unique_ptr<Engine>, 10> Engines;
  Verification Result;
  StringRef Doubt;
};
} // namespace

bool Schedule::acceptWitness(RunInputs Inputs, Budget B) {
  if (!Result.Replay)
    Result.Replay = std::make_unique<Interpreter>(Program);
  // A wrong guess may run for ever, and must not take all the time.
  Result.Failure = Result.Replay->run(
      Inputs, {.Fuel = B.scale(1 << 23), .Limit = P.Limit, .IsReplay = true});
  if (Result.Failure.End != RunEnd::AssertionFailed) {
    Doubt = Result.Failure.End == RunEnd::Maxsize
                ? "a run that may fail needs numbers past the size limit"
                : "a run that seemed to fail did not replay";
    return false;
  }
  Inputs.Choices.resize(Result.Failure.NumChoices);
  Result.Witness = std::move(Inputs);
  Result.Answer = Verification::Unsafe;
  return true;
}

bool Schedule::confirm(Proof &Claim, Budget B) {
  // On a large budget Z3 can lose itself for good in polynomials that the proof
  // does not even need.
  if (llvm::any_of(Claim.Invariants,
                   [](const Invariant &I) { return isNonlinear(I.Formula); })) {
    if (checkProof(P, Claim, B.forSolver()))
      return true;
    Claim = minimizeProof(P, Claim, B.forSolver());
  }
  return checkProof(P, Claim, 10 * B.forSolver());
}

bool Schedule::acceptProof(Proof Claim, Budget B) {
  if (!Claim.IsSelfEvident && !confirm(Claim, B)) {
    Doubt = "a proof did not pass its check";
    return false;
  }
  Result.Answer = Verification::Safe;
  if (!Options.WantsInvariants && !Options.WantsCertificate)
    return true;

  if (Claim.IsSelfEvident)
    Claim.Invariants = findRangeFacts(P);
  if (Proof Lean = minimizeProof(P, Claim, B.forSolver());
      Lean.Invariants.size() < Claim.Invariants.size() &&
      checkProof(P, Lean, 10 * B.forSolver()))
    Claim = std::move(Lean);
  if (Options.WantsInvariants)
    Result.Loops = explainProof(P, Claim);
  if (Options.WantsCertificate)
    Result.Certificate = writeCertificate(P, Claim);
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
  Verification Shown = verify(To.Safe ? *To.Safe : Program, P.Solvers, Again);
  Result.Loops = std::move(Shown.Loops);
  Result.Certificate = std::move(Shown.Certificate);
  return true;
}

/// \returns whether the problem is decided.
bool Schedule::takeTurn(size_t Index, Budget B) {
  if (B.Round == 0) {
    Engines.push_back(Options.Engines[Index].Create(P));
    Result.Statistics.push_back({Options.Engines[Index].Name});
  }
  if (!Engines[Index])
    return false;

  Stopwatch Clock;
  uint64_t QueriesBefore = P.Solvers.getNumQueries();
  Finding Found = Engines[Index]->attempt(B);
  bool IsDecided = false;
  if (auto *Inputs = std::get_if<RunInputs>(&Found))
    IsDecided = acceptWitness(std::move(*Inputs), B);
  else if (auto *Claim = std::get_if<Proof>(&Found))
    IsDecided = acceptProof(std::move(*Claim), B);
  else if (auto *Other = std::get_if<Reduction>(&Found))
    IsDecided = acceptReduction(*Other, B);
  else if (std::holds_alternative<Exhausted>(Found))
    Engines[Index].reset();

  EngineStatistics &Statistics = Result.Statistics[Index];
  ++Statistics.Attempts;
  Statistics.Queries += P.Solvers.getNumQueries() - QueriesBefore;
  Statistics.Seconds += Clock.seconds();
  return IsDecided;
}

Verification Schedule::run() {
  // Budgets have stopped growing by then.
  constexpr unsigned LastRound = 24;
  for (Budget B;
       B.Round < std::min(Options.MaxRounds, LastRound) && !P.Limit.hasPassed();
       ++B.Round)
    for (size_t Index = 0;
         Index < Options.Engines.size() && !P.Limit.hasPassed(); ++Index)
      if (takeTurn(Index, B)) {
        Result.Engine = Options.Engines[Index].Name;
        return std::move(Result);
      }

  Result.Reason = P.Limit.hasPassed() ? "timeout" : "no engine could decide";
  for (StringRef Detail : {P.getObstacle(), Doubt})
    if (!Detail.empty())
      Result.Reason += "; " + Detail.str();
  return std::move(Result);
}

Verification ts::verify(const Module &Program, SolverContext &Solvers,
                        const VerifyOptions &Options) {
  return Schedule(Program, Solvers, Options).run();
}
