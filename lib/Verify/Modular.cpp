//===- Modular.cpp - Each procedure alone, and Houdini across them --------===//

// Houdini (Flanagan and Leino, 2001): every candidate clause is taken for a
// part of its contract, until a run of some procedure breaks it. A candidate
// goes only when a real run breaks it, so a violation found on the way stands.
//
// Each open procedure is a task of the schedule, so a hard one hides no
// violation in another. One more task seeks a proof without the candidates that
// are hard to decide.

#include "ts/Verify/Modular.h"
#include "ts/Analysis/CallGraph.h"
#include "ts/Transforms/Contracts.h"
#include "ts/Transforms/Scalar.h"
#include "ts/Verify/Schedule.h"

using namespace ts;
using llvm::BitVector;

/// A check starts afresh each time, so after this many it gets all the rest.
static constexpr unsigned ShortRounds = 7, AllRounds = ~0U;

namespace {
class ModularCheck {
public:
  ModularCheck(const Module &Program, ModularOptions Options,
               ProcedureChecker Check);
  Expected<ModularVerification> run(SolverContext &Solvers);

private:
  struct Procedure {
    const Function *F;
    /// False if it is checked only for the candidates that it breaks.
    bool IsJudged;
    std::shared_ptr<ProcedureVerdict> Latest;

    bool isOpen() const {
      return !Latest || Latest->Answer == Verification::Unknown;
    }
  };
  /// Some candidates, and what is known of the procedures under them.
  struct Selection {
    BitVector Chosen;
    std::vector<Procedure> Procedures;
    /// Of something that is no candidate.
    std::shared_ptr<ProcedureVerdict> Violation;

    size_t countOpen() const {
      return llvm::count_if(Procedures, std::mem_fn(&Procedure::isOpen));
    }
  };

  std::unique_ptr<Module> extract(const Function &F, const BitVector &Chosen);
  std::unique_ptr<Module> isolate(const Procedure &Next,
                                  const BitVector &Chosen);
  /// The number of the candidate that an assertion in Lowered stands for.
  std::optional<unsigned> findCandidate(unsigned Identity) const;
  const Function &getOwner(unsigned Number) const;
  bool canDropFor(const Procedure &Next);
  void drop(Selection &S, unsigned Number) const;
  void dropAllBroken(Selection &S, const Procedure &Next, RunInputs Run);
  std::shared_ptr<ProcedureVerdict> check(std::unique_ptr<Module> M,
                                          unsigned MaxRounds);
  bool examine(Selection &S, Procedure &Next, unsigned MaxRounds);
  bool dropUnproved(Selection &S, unsigned MaxRounds);
  TurnEnd takeTurn(Procedure &Next, Budget B);
  TurnEnd tryFewer(Budget B);
  StringRef findFate(const Selection &S, unsigned Number);
  ModularVerification conclude();

  const Module &Program;
  ModularOptions Options;
  ProcedureChecker Check;
  /// The first error of a check, which ends the search.
  std::optional<Error> Fault;
  std::vector<const Instruction *> Candidates;
  /// Lacks only the candidates that real runs break.
  Selection Largest;
  /// A smaller one, if every procedure is proved under that.
  std::optional<Selection> Sufficient;
  /// Set when proofs have been forgotten, whose tasks are closed.
  bool NeedsNewTasks = true;
  /// The whole module, under the selection that was used last.
  std::unique_ptr<Module> Lowered;
  BitVector LoweredFor;
  CandidateAssertions Numbers;
};
} // namespace

std::optional<unsigned> ModularCheck::findCandidate(unsigned Identity) const {
  auto Found = Numbers.find(Identity);
  return Found == Numbers.end() ? std::nullopt : std::optional(Found->second);
}

static std::vector<Instruction *> collectAssertions(const Module &M) {
  std::vector<Instruction *> All;
  for (const Function *F : M.functions())
    llvm::append_range(All, F->collect(Opcode::Assert));
  return All;
}

ModularCheck::ModularCheck(const Module &Program, ModularOptions Options,
                           ProcedureChecker Check)
    : Program(Program), Options(Options), Check(Check),
      Candidates(getCandidates(Program)) {
  for (const Instruction *Candidate : Candidates)
    Largest.Chosen.push_back(Candidate->getClause() !=
                             Clause::CandidateInvariant);
  for (const Function *F : Program.functions()) {
    bool IsJudged = Options.JudgesAll || &Program.getEntry() == F;
    if (&Program.getEntry() == F ||
        (isProcedure(*F) && (IsJudged || Largest.Chosen.any())))
      Largest.Procedures.push_back({F, IsJudged});
  }
}

std::unique_ptr<Module> ModularCheck::extract(const Function &F,
                                              const BitVector &Chosen) {
  if (!Lowered || LoweredFor != Chosen) {
    Lowered = Program.clone();
    Numbers = lowerContracts(*Lowered, CallMeaning::UsesContract,
                             LoweredFor = Chosen);
    spillResults(*Lowered);
  }
  return extractProgram(*Lowered->findFunction(F.getName()));
}

std::unique_ptr<Module> ModularCheck::isolate(const Procedure &Next,
                                              const BitVector &Chosen) {
  std::unique_ptr<Module> M = extract(*Next.F, Chosen);
  // Erasing them keeps the runs that break a candidate later on.
  for (Instruction *Assert : collectAssertions(*M))
    if (!Next.IsJudged && !findCandidate(Assert->getIdentity()))
      Assert->erase();
  return M;
}

const Function &ModularCheck::getOwner(unsigned Number) const {
  return getProcedure(Candidates[Number]->getParent()->getFunction());
}

/// Whether \p Next has to establish a candidate that is still chosen.
bool ModularCheck::canDropFor(const Procedure &Next) {
  return Largest.Chosen.any() &&
         llvm::any_of(collectAssertions(*isolate(Next, Largest.Chosen)),
                      [&](const Instruction *Assert) {
                        return findCandidate(Assert->getIdentity()).has_value();
                      });
}

/// Also forgets the proofs that may have assumed the candidate.
void ModularCheck::drop(Selection &S, unsigned Number) const {
  S.Chosen.reset(Number);
  const Function *Owner = &getOwner(Number);
  for (Procedure &Other : S.Procedures)
    if (!Other.isOpen() &&
        (Other.F == Owner || llvm::is_contained(findCallees(*Other.F), Owner)))
      Other.Latest = {};
}

/// A run that was hard to find often goes on to break more candidates.
void ModularCheck::dropAllBroken(Selection &S, const Procedure &Next,
                                 RunInputs Run) {
  constexpr uint64_t Fuel = 1 << 22;
  while (S.Chosen.any()) {
    std::unique_ptr<Module> M = isolate(Next, S.Chosen);
    Run.Globals.resize(M->globals().size());
    RunResult Again =
        Interpreter(*M).run(Run, {.Fuel = Fuel, .IsReplay = true});
    std::optional<unsigned> Number =
        Again.End == RunEnd::AssertionFailed
            ? findCandidate(Again.Last->getIdentity())
            : std::nullopt;
    if (!Number)
      return;
    drop(S, *Number);
  }
}

std::shared_ptr<ProcedureVerdict> ModularCheck::check(std::unique_ptr<Module> M,
                                                      unsigned MaxRounds) {
  auto Found = std::make_shared<ProcedureVerdict>();
  if (!Fault)
    if (Error E = Check(std::move(M), MaxRounds).moveInto(Found))
      Fault = std::move(E);
  return Found;
}

/// Checks \p Next, and drops the candidates that its runs break, until
/// something else fails or there is no such run. \returns whether it dropped
/// any.
bool ModularCheck::examine(Selection &S, Procedure &Next, unsigned MaxRounds) {
  for (bool HasDropped = false;; HasDropped = true) {
    std::shared_ptr<ProcedureVerdict> Found =
        check(isolate(Next, S.Chosen), MaxRounds);
    if (Found->Answer != Verification::Unsafe) {
      Next.Latest = Found;
      return HasDropped;
    }
    std::optional<unsigned> Number = findCandidate(Found->FailedAssertion);
    if (!Number) {
      S.Violation = Found;
      return HasDropped;
    }
    drop(S, *Number);
    dropAllBroken(S, Next, Found->FailingRun);
  }
}

/// Drops the candidates that an open procedure is not shown to keep, even with
/// its other assertions assumed. \returns whether there was one.
bool ModularCheck::dropUnproved(Selection &S, unsigned MaxRounds) {
  BitVector Before = S.Chosen;
  for (const Procedure &Next : S.Procedures)
    for (unsigned Number = 0; Next.isOpen() && Number < Candidates.size();
         ++Number) {
      if (!S.Chosen[Number])
        continue;
      std::unique_ptr<Module> M = isolate(Next, S.Chosen);
      for (Instruction *Assert : collectAssertions(*M))
        if (findCandidate(Assert->getIdentity()) != Number) {
          IRBuilder::before(*Assert).createAssume(Assert->getOperand(0));
          Assert->erase();
        }
      if (check(std::move(M), MaxRounds)->Answer != Verification::Safe)
        drop(S, Number);
    }
  return Before != S.Chosen;
}

TurnEnd ModularCheck::takeTurn(Procedure &Next, Budget B) {
  bool IsAlone = Largest.countOpen() == 1 && !canDropFor(Next);
  bool IsLast = IsAlone || B.Round >= ShortRounds;
  // Under other candidates, a procedure that was given up may be easy.
  NeedsNewTasks = examine(Largest, Next, IsLast ? AllRounds : B.Round + 1);
  if (NeedsNewTasks || IsAlone || Fault || Largest.Violation ||
      Largest.countOpen() == 0)
    return TurnEnd::Decided;
  return IsLast || !Next.isOpen() || Options.Limit.hasPassed()
             ? TurnEnd::Exhausted
             : TurnEnd::RoundOver;
}

/// A proof under any selection will do, and may not need the hard candidates.
TurnEnd ModularCheck::tryFewer(Budget B) {
  // It leaves them undecided, so an explanation waits for them a while.
  constexpr unsigned PatientRounds = 2;
  if (Largest.Chosen.none() || B.Round >= ShortRounds ||
      Options.Limit.hasPassed())
    return TurnEnd::Exhausted;
  if (Options.Explains && B.Round < PatientRounds)
    return TurnEnd::RoundOver;
  Selection Fewer = Largest;
  while (!Fewer.Violation && dropUnproved(Fewer, std::max(B.Round, 1U))) {
    for (bool HasDropped = true; std::exchange(HasDropped, false);)
      for (Procedure &Next : Fewer.Procedures)
        if (Next.isOpen() && !Fewer.Violation)
          HasDropped |= examine(Fewer, Next, B.Round + 1);
    if (Fewer.countOpen() == 0) {
      Sufficient = std::move(Fewer);
      return TurnEnd::Decided;
    }
  }
  return TurnEnd::RoundOver;
}

StringRef ModularCheck::findFate(const Selection &S, unsigned Number) {
  constexpr unsigned MaxRounds = 3;
  if (Candidates[Number]->getClause() != Clause::CandidateInvariant)
    return S.Chosen[Number]         ? "kept"
           : Largest.Chosen[Number] ? "undecided"
                                    : "dropped";
  std::shared_ptr<ProcedureVerdict> Alone = check(
      isolate({&getOwner(Number), false}, BitVector(S.Chosen).set(Number)),
      MaxRounds);
  if (Alone->Answer == Verification::Unsafe && S.Chosen == Largest.Chosen)
    return "dropped";
  return Alone->Answer == Verification::Safe && !Alone->IsBounded ? "kept"
                                                                  : "undecided";
}

ModularVerification ModularCheck::conclude() {
  const Selection &S = Sufficient ? *Sufficient : Largest;
  if (S.Violation)
    return {{S.Violation}};
  ModularVerification Result;
  for (const Procedure &Next : S.Procedures) {
    assert(Next.Latest && "every open procedure gets a turn");
    if (Next.isOpen())
      return {{Next.Latest}};
    Result.Verdicts.push_back(Next.Latest);
  }
  Result.HasAssertions = !collectAssertions(*Lowered).empty();
  // That of a loop's candidate takes a check of its own.
  for (auto [Number, Candidate] : llvm::enumerate(Candidates))
    if (Candidate->getClause() != Clause::CandidateInvariant ||
        Options.Explains)
      Result.Fates.emplace_back(Candidate, findFate(S, Number));
  return Result;
}

Expected<ModularVerification> ModularCheck::run(SolverContext &Solvers) {
  while (std::exchange(NeedsNewTasks, false) && !Fault && !Largest.Violation &&
         Largest.countOpen() > 0) {
    Schedule Turns(Solvers);
    for (Procedure &Next : Largest.Procedures)
      if (Next.isOpen())
        Turns.add({[this, &Next](Budget B) { return takeTurn(Next, B); }});
    Turns.add({[this](Budget B) { return tryFewer(B); }});
    while (Turns.takeTurn())
      ;
  }
  ModularVerification Result = Fault ? ModularVerification() : conclude();
  if (Fault)
    return std::move(*Fault);
  return Result;
}

Expected<ModularVerification> ts::verifyProcedures(const Module &Program,
                                                   SolverContext &Solvers,
                                                   ModularOptions Options,
                                                   ProcedureChecker Check) {
  return ModularCheck(Program, Options, Check).run(Solvers);
}
