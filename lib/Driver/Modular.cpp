//===- Modular.cpp - Judging each procedure on its own --------------------===//

#include "Modular.h"
#include "ts/Support/Text.h"
#include "ts/Transforms/Contracts.h"

using namespace ts;

/// The message of a candidate's assertion, before its number. Unlike a pointer,
/// it survives copying.
static constexpr StringRef CandidateMessage = "candidate ";
/// Short turns come first, so that a hard procedure hides no violation in
/// another.
static constexpr unsigned Turns[] = {2, 4, ~0U};

namespace {
class ModularCheck {
public:
  ModularCheck(const Program &P, const CheckOptions &Options,
               EntryChecker Check);
  Expected<CheckResult> run();

private:
  struct Procedure {
    StringRef Name;
    /// False if it is checked only for the candidates that it breaks.
    bool IsJudged;
    CheckResult Latest;
  };

  Expected<CheckResult> check(StringRef Name, bool IsJudged,
                              const llvm::BitVector &Selection,
                              unsigned MaxRounds);
  Expected<CheckResult> merge();
  Expected<StringRef> findFate(unsigned Number);

  const Program &P;
  const CheckOptions &Options;
  EntryChecker Check;
  std::vector<const Instruction *> Candidates;
  llvm::BitVector Selected;
  std::vector<Procedure> Procedures;
};
} // namespace

ModularCheck::ModularCheck(const Program &P, const CheckOptions &Options,
                           EntryChecker Check)
    : P(P), Options(Options), Check(Check),
      Candidates(getCandidates(*P.Modular)) {
  for (const Instruction *Candidate : Candidates)
    Selected.push_back(getClause(*Candidate) != Clause::CandidateInvariant);
  for (const Function *F : P.Modular->functions()) {
    bool IsJudged = Options.Entry.empty() || &P.Modular->getEntry() == F;
    if (&P.Modular->getEntry() == F ||
        (isProcedure(*F) && (IsJudged || Selected.any())))
      Procedures.push_back({F->getName(), IsJudged});
  }
}

Expected<CheckResult> ModularCheck::check(StringRef Name, bool IsJudged,
                                          const llvm::BitVector &Selection,
                                          unsigned MaxRounds) {
  std::unique_ptr<Module> M = P.Modular->clone();
  M->setEntry(*M->findFunction(Name));
  if (Options.Pre)
    assumePrecondition(*M);
  CandidateAssertions Numbers =
      lowerContracts(*M, CallMeaning::UsesContract, Selection);
  for (Function *F : M->functions())
    for (Instruction *Assert : F->collect(Opcode::Assert))
      if (Numbers.contains(Assert)) {
        Assert->setName(M->save(CandidateMessage + Twine(Numbers[Assert])));
      } else if (!IsJudged) {
        // Erasing it keeps the runs that break a candidate later on.
        Assert->erase();
      }
  return Check(std::move(M), MaxRounds);
}

Expected<StringRef> ModularCheck::findFate(unsigned Number) {
  if (getClause(*Candidates[Number]) != Clause::CandidateInvariant)
    return Selected[Number] ? "kept" : "dropped";
  StringRef Owner = Candidates[Number]->getParent()->getFunction().getName();
  Owner.consume_back(BodySuffix);
  Expected<CheckResult> Alone =
      check(Owner, false, llvm::BitVector(Selected).set(Number), Turns[1]);
  if (!Alone)
    return Alone.takeError();
  return Alone->Answer == Verdict::Violates            ? "dropped"
         : Alone->getExitStatus() == ExitStatus::Holds ? "kept"
                                                       : "undecided";
}

Expected<CheckResult> ModularCheck::merge() {
  CheckResult All = Procedures.front().Latest;
  for (auto &[Name, IsJudged, R] : Procedures) {
    if (R.Answer == Verdict::Unknown) {
      R.Reason += " in " + quote(Name);
      return std::move(R);
    }
    if (Name == Procedures.front().Name)
      continue;
    if (R.IsBounded && !std::exchange(All.IsBounded, true))
      All.Reason = R.Reason;
    if (All.Engine == "abstract")
      All.Engine = R.Engine;
    llvm::append_range(All.Loops, R.Loops);
    llvm::append_range(All.Statistics, R.Statistics);
    for (const Diagnostic &D : R.Problems)
      if (llvm::none_of(All.Problems, [&](const Diagnostic &Known) {
            return Known.getSummary() == D.getSummary();
          }))
        All.Problems.push_back(D);
  }
  for (unsigned Number = 0; Options.Explain && Number < Candidates.size();
       ++Number) {
    Expected<StringRef> Fate = findFate(Number);
    if (!Fate)
      return Fate.takeError();
    All.Candidates.push_back({Candidates[Number]->getLoc(),
                              getName(*getClause(*Candidates[Number])), *Fate});
  }
  llvm::stable_sort(All.Candidates,
                    [](const CandidateFate &A, const CandidateFate &B) {
                      return A.Loc < B.Loc;
                    });
  return All;
}

Expected<CheckResult> ModularCheck::run() {
  auto IsOpen = [](const Procedure &Any) {
    return Any.Latest.Answer == Verdict::Unknown;
  };
  for (unsigned MaxRounds : Turns)
    for (bool HasDropped = true; std::exchange(HasDropped, false);)
      for (Procedure &Next : Procedures)
        while (IsOpen(Next)) {
          bool IsLast = llvm::count_if(Procedures, IsOpen) == 1;
          Expected<CheckResult> R = check(Next.Name, Next.IsJudged, Selected,
                                          IsLast ? ~0U : MaxRounds);
          if (!R)
            return R;
          if (R->Answer != Verdict::Violates) {
            Next.Latest = std::move(*R);
            if (IsLast && IsOpen(Next))
              return merge();
            break;
          }
          StringRef Message = R->Failure.Message;
          unsigned Number = 0;
          if (!Message.consume_front(CandidateMessage) ||
              Message.getAsInteger(10, Number) || Number >= Selected.size() ||
              !Selected[Number])
            return R;
          // Any proof so far may have assumed it.
          Selected.reset(Number);
          HasDropped = true;
          for (Procedure &Other : Procedures)
            Other.Latest = {};
        }
  return merge();
}

Expected<CheckResult> ts::checkProcedures(const Program &P,
                                          const CheckOptions &Options,
                                          EntryChecker Check) {
  return ModularCheck(P, Options, Check).run();
}
