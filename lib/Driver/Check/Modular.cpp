//===- Modular.cpp - Each procedure alone, and Houdini across them --------===//

#include "Modular.h"
#include "ts/Analysis/CallGraph.h"
#include "ts/Driver/Check/Rules.h"
#include "ts/Support/Text.h"
#include "ts/Transforms/Contracts.h"
#include "ts/Transforms/Scalar.h"

using namespace ts;
using llvm::BitVector;

namespace {
class ModularCheck {
public:
  ModularCheck(const Program &P, const CheckConfig &Config, EntryChecker Check);
  Expected<CheckResult> run();

private:
  struct Procedure {
    const Function *F;
    /// False if it is checked only for the candidates that it breaks.
    bool IsJudged;
    CheckResult Latest;

    bool isOpen() const { return Latest.Answer == Verdict::Unknown; }
  };
  /// Some candidates, and what is known of the procedures under them.
  struct Selection {
    BitVector Chosen;
    std::vector<Procedure> Procedures;
  };

  std::unique_ptr<Module> extract(const Function &F, const BitVector &Chosen);
  std::unique_ptr<Module> isolate(const Procedure &Next,
                                  const BitVector &Chosen);
  /// The number of the candidate that an assertion in Lowered stands for.
  std::optional<unsigned> findCandidate(unsigned Identity) const;
  const Function &getOwner(unsigned Number) const;
  bool canDropFor(const Procedure &Next);
  void drop(Selection &S, unsigned Number) const;
  void dropAllBroken(Selection &S, const Procedure &Next, const Witness &Run);
  Error settle(Selection &S, unsigned MaxRounds,
               std::optional<CheckResult> &Violation);
  Expected<bool> dropUnproved(Selection &S, unsigned MaxRounds);
  Expected<StringRef> findFate(const Selection &S, unsigned Number);
  Expected<CheckResult> merge(const Selection &S);

  const Program &P;
  const CheckConfig &Config;
  const CheckOptions &Options;
  EntryChecker Check;
  std::vector<const Instruction *> Candidates;
  /// Lacks only the candidates that real runs break.
  Selection Largest;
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

ModularCheck::ModularCheck(const Program &P, const CheckConfig &Config,
                           EntryChecker Check)
    : P(P), Config(Config), Options(Config.getOptions()), Check(Check),
      Candidates(getCandidates(*P.Modular)) {
  for (const Instruction *Candidate : Candidates)
    Largest.Chosen.push_back(Candidate->getClause() !=
                             Clause::CandidateInvariant);
  for (const Function *F : P.Modular->functions()) {
    bool IsJudged = Options.Entry.empty() || &P.Modular->getEntry() == F;
    if (&P.Modular->getEntry() == F ||
        (isProcedure(*F) && (IsJudged || Largest.Chosen.any())))
      Largest.Procedures.push_back({F, IsJudged});
  }
}

std::unique_ptr<Module> ModularCheck::extract(const Function &F,
                                              const BitVector &Chosen) {
  if (!Lowered || LoweredFor != Chosen) {
    Lowered = P.Modular->clone();
    Numbers = lowerContracts(*Lowered, CallMeaning::UsesContract,
                             LoweredFor = Chosen);
    spillResults(*Lowered);
  }
  std::unique_ptr<Module> M =
      extractProgram(*Lowered->findFunction(F.getName()));
  const Function &Entry = P.Modular->getEntry();
  std::vector<StringRef> Conjuncts = Config.Preconditions;
  if (&F != &Entry)
    std::erase_if(Conjuncts, [&](StringRef Test) {
      return namesParameter(Test, Entry.arguments());
    });
  llvm::cantFail(assumePrecondition(*M, Conjuncts,
                                    &F == &Entry ? Entry.arguments()
                                                 : ArrayRef<Argument *>()));
  return M;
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
                                 const Witness &Run) {
  constexpr uint64_t Fuel = 1 << 22;
  while (S.Chosen.any()) {
    std::unique_ptr<Module> M = isolate(Next, S.Chosen);
    RunInputs Inputs = bindInputs(P, *M, Run.Inputs);
    Inputs.Choices = Run.Choices;
    RunResult Again =
        Interpreter(*M).run(Inputs, {.Fuel = Fuel, .IsReplay = true});
    std::optional<unsigned> Number =
        Again.End == RunEnd::AssertionFailed
            ? findCandidate(Again.Last->getIdentity())
            : std::nullopt;
    if (!Number)
      return;
    drop(S, *Number);
  }
}

/// Checks the open procedures, and drops the candidates that their runs break,
/// until something else fails or there is no such run.
Error ModularCheck::settle(Selection &S, unsigned MaxRounds,
                           std::optional<CheckResult> &Violation) {
  for (bool HasDropped = true; std::exchange(HasDropped, false);)
    for (Procedure &Next : S.Procedures)
      while (Next.isOpen()) {
        Expected<CheckResult> R = Check(isolate(Next, S.Chosen), MaxRounds);
        if (!R)
          return R.takeError();
        if (R->Answer != Verdict::Violates) {
          Next.Latest = std::move(*R);
          break;
        }
        std::optional<unsigned> Number = findCandidate(R->FailedAssertion);
        if (!Number)
          return Violation = std::move(*R), Error::success();
        drop(S, *Number);
        dropAllBroken(S, Next, R->Run);
        HasDropped = true;
      }
  return Error::success();
}

/// Drops the candidates that an open procedure is not shown to keep, even with
/// its other assertions assumed. \returns whether there was one.
Expected<bool> ModularCheck::dropUnproved(Selection &S, unsigned MaxRounds) {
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
      Expected<CheckResult> R = Check(std::move(M), MaxRounds);
      if (!R)
        return R.takeError();
      if (R->Answer != Verdict::Satisfies)
        drop(S, Number);
    }
  return Before != S.Chosen;
}

Expected<StringRef> ModularCheck::findFate(const Selection &S,
                                           unsigned Number) {
  constexpr unsigned MaxRounds = 3;
  if (Candidates[Number]->getClause() != Clause::CandidateInvariant)
    return S.Chosen[Number]         ? "kept"
           : Largest.Chosen[Number] ? "undecided"
                                    : "dropped";
  Expected<CheckResult> Alone = Check(
      isolate({&getOwner(Number), false}, BitVector(S.Chosen).set(Number)),
      MaxRounds);
  if (!Alone)
    return Alone.takeError();
  if (Alone->Answer == Verdict::Violates && S.Chosen == Largest.Chosen)
    return "dropped";
  return Alone->getExitStatus() == ExitStatus::Holds ? "kept" : "undecided";
}

Expected<CheckResult> ModularCheck::merge(const Selection &S) {
  CheckResult All = S.Procedures.front().Latest;
  for (const auto &[F, IsJudged, R] : S.Procedures) {
    if (R.Answer == Verdict::Unknown) {
      CheckResult Open = R;
      Open.Reason += " in " + quote(F->getName());
      return Open;
    }
    if (F == S.Procedures.front().F)
      continue;
    if (R.IsBounded && !std::exchange(All.IsBounded, true))
      All.Reason = R.Reason;
    if (All.Engine == "abstract")
      All.Engine = R.Engine;
    llvm::append_range(All.Loops, R.Loops);
    llvm::append_range(All.Statistics, R.Statistics);
    for (const std::string &Name : R.Externals)
      if (!llvm::is_contained(All.Externals, Name))
        All.Externals.push_back(Name);
    for (const Diagnostic &D : R.Problems)
      if (llvm::none_of(All.Problems, [&](const Diagnostic &Known) {
            return Known.getSummary() == D.getSummary();
          }))
        All.Problems.push_back(D);
  }
  if (collectAssertions(*Lowered).empty())
    All.Problems.push_back(P.describe(Severity::Warning, {}, NothingAsserted));

  // That of a loop's candidate takes a check of its own.
  for (auto [Number, Candidate] : llvm::enumerate(Candidates)) {
    Clause Kind = Candidate->getClause();
    if (Kind == Clause::CandidateInvariant && !Options.Explain)
      continue;
    Expected<StringRef> Fate = findFate(S, Number);
    if (!Fate)
      return Fate.takeError();
    All.Candidates.push_back({Candidate->getLoc(), getName(Kind), *Fate});
  }
  llvm::stable_sort(All.Candidates,
                    [](const CandidateFate &A, const CandidateFate &B) {
                      return A.Loc < B.Loc;
                    });
  return All;
}

Expected<CheckResult> ModularCheck::run() {

  constexpr unsigned PatientRounds = 3;
  // Short turns come first, so that a hard procedure hides no violation in
  // another.
  for (unsigned Rounds : {1U, 2U, 3U, 4U, 5U, 6U, 7U, ~0U}) {
    auto CountOpen = [](const Selection &S) {
      return llvm::count_if(S.Procedures, std::mem_fn(&Procedure::isOpen));
    };
    if (CountOpen(Largest) == 1 &&
        !canDropFor(*llvm::find_if(Largest.Procedures,
                                   std::mem_fn(&Procedure::isOpen))))
      Rounds = ~0U;

    std::optional<CheckResult> Violation;
    if (Error E = settle(Largest, Rounds, Violation))
      return E;
    if (Violation)
      return std::move(*Violation);
    if (CountOpen(Largest) == 0 || Rounds == ~0U)
      break;

    // A proof under any selection will do, and may not need the hard ones. But
    // it leaves them undecided, so an explanation waits for them a while.
    if (Options.Explain && Rounds < PatientRounds)
      continue;
    for (Selection Fewer = Largest; Fewer.Chosen.any() && !Violation;) {
      Expected<bool> HasDropped = dropUnproved(Fewer, std::max(Rounds - 1, 1U));
      if (!HasDropped)
        return HasDropped.takeError();
      if (!*HasDropped)
        break;
      if (Error E = settle(Fewer, Rounds, Violation))
        return E;
      if (CountOpen(Fewer) == 0)
        return merge(Fewer);
    }
  }
  return merge(Largest);
}

Expected<CheckResult> ts::checkProcedures(const Program &P,
                                          const CheckConfig &Config,
                                          EntryChecker Check) {
  return ModularCheck(P, Config, Check).run();
}
