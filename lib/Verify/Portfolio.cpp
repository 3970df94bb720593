//===- Portfolio.cpp - Turns for the engines, checks on their finds -------===//

#include "ts/Verify/Portfolio.h"
#include "Engines/Subproblem.h"
#include "Evidence/Derivation.h"
#include "Evidence/Evidence.h"
#include "Evidence/Shell.h"
#include "Evidence/StandIns.h"
#include "ts/Infer/Facts.h"
#include "ts/Infer/Houdini.h"
#include "ts/Verify/Memory.h"
#include "ts/Verify/Triage.h"

using namespace ts;

ArrayRef<EngineInfo> ts::getEngines() {
  static constexpr EngineInfo Engines[] = {
#define TS_ENGINE(Name, Create) {Name, Create},
#include "ts/Verify/Engines.def"
  };
  return Engines;
}

Portfolio::Portfolio(const Module &Program, SolverContext &Solvers,
                     const VerifyOptions &Options)
    : Program(Program), Options(Options),
      P(Program, Solvers, Options.Limit, Options.WantsInvariants),
      Turns(Solvers) {
  for (const EngineInfo &E : Options.Engines)
    Members.push_back({{E.Name, E.Create}});
  if (Options.Extra)
    Members.push_back({*Options.Extra});
  for (Member &M : Members)
    Turns.add(
        {[this, &M](Budget B) { return giveTurn(M, B); },
         [&M](Budget B) { return M.Worker ? M.Worker->estimate(B) : 0; }});
}

bool Portfolio::acceptWitness(RunInputs Inputs, Budget B) {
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

bool Portfolio::acceptProof(Proof Claim, Member &Of, Budget B) {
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

bool Portfolio::acceptReduction(const Reduction &To, Budget B) {
  constexpr unsigned PatientRounds = 3;
  Result.Answer = Verification::Safe;
  if (!Options.WantsInvariants && !Options.WantsCertificate)
    return true;
  // Trying every run leaves nothing to show, and a proof may soon turn up.
  VerifyOptions Again = Options;
  SmallVector<EngineInfo> Provers(To.Safe ? getDirectEngines()
                                          : Options.Engines);
  llvm::erase_if(Provers, [](const EngineInfo &E) {
    return E.Create == createExhaustiveEngine || E.Create == createPathsEngine;
  });
  Again.Engines = Provers;
  if (To.Safe)
    Again.Extra.reset();
  Again.MaxRounds = B.Round + PatientRounds;
  Verification Shown =
      Portfolio(To.Safe ? *To.Safe : Program, P.Solvers, Again).run();
  Result.Loops = std::move(Shown.Loops);
  Result.Certificate = std::move(Shown.Certificate);
  return true;
}

Finding Portfolio::checkDerived(const Module &Derived, Engine &Source,
                                Budget B) {
  std::unique_ptr<Module> Cut = Derived.clone();
  cutRecursion(*Cut);
  Verification Outcome =
      Portfolio(*Cut, P.Solvers,
                {P.Limit, getDirectEngines(), Options.WantsInvariants,
                 Options.WantsCertificate, B.Round + 1})
          .run();
  if (Outcome.Answer != Verification::Safe)
    return Source.learn(Outcome, *Cut, B);
  if (!isStrengthening(Derived, P.getModule())) {
    Doubt = "a derived program did not pass its check";
    return Exhausted();
  }
  Result.Loops = std::move(Outcome.Loops);
  return CheckedProof{std::move(Outcome.Certificate)};
}

Finding Portfolio::advance(Member &M, Budget B) {
  if (!M.Worker && !(M.Worker = M.Create(P)))
    return Exhausted();
  M.Statistics.Attempts = B.Round + 1;
  // A check may never finish, so the engine still gets every other round.
  if (M.Unchecked && B.Round % 2)
    return *std::exchange(M.Unchecked, std::nullopt);
  return M.Worker->attempt(B);
}

TurnEnd Portfolio::giveTurn(Member &M, Budget B) {
  Stopwatch Clock;
  uint64_t QueriesBefore = P.Solvers.getNumQueries();
  Work WorkBefore = P.Solvers.getWork();
  Finding Found = advance(M, B);
  if (auto *Derived = std::get_if<Strengthening>(&Found))
    Found = checkDerived(*Derived->Program, *M.Worker, B);
  bool IsDecided = false;
  if (auto *Inputs = std::get_if<RunInputs>(&Found))
    IsDecided = acceptWitness(std::move(*Inputs), B);
  else if (auto *Claim = std::get_if<Proof>(&Found))
    IsDecided = acceptProof(std::move(*Claim), M, B);
  else if (auto *Other = std::get_if<Reduction>(&Found))
    IsDecided = acceptReduction(*Other, B);
  else if (auto *Checked = std::get_if<CheckedProof>(&Found)) {
    IsDecided = true;
    Result.Answer = Verification::Safe;
    Result.Certificate = std::move(Checked->Certificate);
  }

  P.chargeTerms();
  M.Statistics.Queries += P.Solvers.getNumQueries() - QueriesBefore;
  M.Statistics.Seconds += Clock.seconds();
  M.Statistics.Effort += P.Solvers.getWork() - WorkBefore + 1;
  if (IsDecided) {
    Result.Engine = M.Name;
    return TurnEnd::Decided;
  }
  if (std::holds_alternative<Exhausted>(Found)) {
    M.Worker.reset();
    return TurnEnd::Exhausted;
  }
  return std::holds_alternative<Paused>(Found) ? TurnEnd::Paused
                                               : TurnEnd::RoundOver;
}

Verification Portfolio::takeResult() {
  Result.Statistics.clear();
  for (const Member &M : Members)
    if (M.Statistics.Effort)
      Result.Statistics.push_back(M.Statistics);
  if (Result.Answer != Verification::Unknown)
    return std::move(Result);
  Verification Unknown{.Statistics = Result.Statistics};
  Unknown.Reason = P.Limit.hasPassed() ? "timeout" : "no engine could decide";
  for (StringRef Detail : {P.getObstacle(), StringRef(Doubt)})
    if (!Detail.empty())
      Unknown.Reason += "; " + Detail.str();
  return Unknown;
}

Verification Portfolio::run() {
  // With an extra engine there is one more to wait for at each turn, so all
  // first rounds, which decide most programs, go before any second.
  while (Options.Extra && takeTurn(1))
    ;
  while (takeTurn(Options.MaxRounds))
    ;
  return takeResult();
}

void Portfolio::describeProgress(Verification &Unknown) {
  Unknown.Open = findOpenQuestion(P);
  Unknown.Loops = explainEstablished(P, Program);
}

Verification ts::verify(const Module &Program, SolverContext &Solvers,
                        const VerifyOptions &Options) {
  if (Program.Memory)
    return verifyWithMemory(Program, Solvers, Options);
  if (std::optional<Verification> Quick = triage(Program, Options))
    return std::move(*Quick);
  Solvers.forget();
  Portfolio Turns(Program, Solvers, Options);
  Verification Result = Turns.run();
  if (Result.Answer == Verification::Unknown)
    Turns.describeProgress(Result);
  return Result;
}
