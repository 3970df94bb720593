//===- VerificationCondition.cpp - Bounded and inductive VCs --------------===//

#include "ts/VCGen/VerificationCondition.h"

using namespace ts;

namespace {
class PlanExecutor final : SymbolicExecutor {
public:
  PlanExecutor(const LoopNest &Nest, TermBuilder &Terms,
               ArrayRef<LoopPlan> Plans, const LoopVocabularies &Vocabularies,
               EncodingLimits Limits, VerificationCondition &VC)
      : SymbolicExecutor(Nest, Terms, Limits, VC), Plans(Plans),
        Vocabularies(Vocabularies), VC(VC) {
    AssumesPassedAssertions = llvm::any_of(
        Plans, [](const LoopPlan &P) { return P.Induction.has_value(); });
    VC.Unrolled.resize(Plans.size());
    VC.Cuts.resize(Plans.size());
    for (auto [L, Vocabulary] : llvm::zip(Nest.loops(), Vocabularies))
      for (const Value *V : Vocabulary)
        noteUse(V, L.Header);
  }
  using SymbolicExecutor::executeFunction;

private:
  void executeLoop(const Loop &L, Arrival State) override;
  void noteAssumption(const Instruction &I, Path Met, Path Passed) override {
    VC.Assumptions.push_back(
        {&I, Paths.getCondition(Met), Paths.getCondition(Passed)});
  }
  VerificationCondition::Visit visit(const Loop &L, const Arrival &State,
                                     Term Condition);
  void require(const Loop &L, const Arrival &State);
  Arrival suppose(const Loop &L, Arrival State);

  ArrayRef<LoopPlan> Plans;
  const LoopVocabularies &Vocabularies;
  VerificationCondition &VC;
};
} // namespace

VerificationCondition::Visit
PlanExecutor::visit(const Loop &L, const Arrival &State, Term Condition) {
  for (auto [Phi, T] : llvm::zip_equal(L.Header->phis(), State.Phis))
    bind(&Phi, T);
  VerificationCondition::Visit Result{&L, {}, Condition};
  if (!Vocabularies.empty())
    for (const Value *V : Vocabularies[L.Index])
      Result.State.push_back(termOf(V));
  return Result;
}

void PlanExecutor::require(const Loop &L, const Arrival &State) {
  if (State.Way && !isAssuming())
    VC.Obligations.push_back(visit(L, State, State.Way->Whole));
}

SymbolicExecutor::Arrival PlanExecutor::suppose(const Loop &L, Arrival State) {
  if (State.Way) {
    VC.Hypotheses.push_back(
        visit(L, State, Terms.createVariable(Sort::getBool(), "invariant")));
    State.Way = Paths.extend(State.Way, VC.Hypotheses.back().Condition);
  }
  return State;
}

void PlanExecutor::executeLoop(const Loop &L, Arrival State) {
  const LoopPlan &Plan = Plans[L.Index];
  uint64_t Done = 0;
  for (; Done < Plan.Unroll && State.Way; ++Done) {
    // The step case starts k iterations back, and supposes the invariant there.
    if (Plan.Induction && Plan.Unroll - Done <= *Plan.Induction)
      require(L, State);
    State = iterate(L, State);
  }
  VC.Unrolled[L.Index] = std::max(VC.Unrolled[L.Index], Done);
  if (!State.Way)
    return;
  if (!Plan.Induction) {
    VC.Cuts[L.Index].push_back(State.Way->Whole);
    return;
  }

  assert(*Plan.Induction <= Plan.Unroll && "the base case is too short");
  require(L, State);
  State = suppose(L, havoc(L, State.Way));
  for (unsigned I = 0; I < *Plan.Induction; ++I)
    State = suppose(L, iterate(L, State, Mode::Assumed));
  require(L, iterate(L, State));
}

Term VerificationCondition::getAnyFailure(TermBuilder &Terms) const {
  SmallVector<Term> Conditions;
  for (const Failure &F : Failures)
    Conditions.push_back(F.Condition);
  return Terms.disjoin(Conditions);
}

Term VerificationCondition::getAnyCut(TermBuilder &Terms) const {
  SmallVector<Term> Conditions;
  for (ArrayRef<Term> OfLoop : Cuts)
    llvm::append_range(Conditions, OfLoop);
  return Terms.disjoin(Conditions);
}

VerificationCondition ts::encodeFunction(const LoopNest &Nest,
                                         TermBuilder &Terms,
                                         ArrayRef<LoopPlan> Plans,
                                         const LoopVocabularies &Vocabularies,
                                         EncodingLimits Limits) {
  VerificationCondition VC;
  PlanExecutor(Nest, Terms, Plans, Vocabularies, Limits, VC).executeFunction();
  return VC;
}
