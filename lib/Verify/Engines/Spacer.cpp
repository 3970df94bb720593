//===- Spacer.cpp - Invariants from Z3's Horn solver ----------------------===//

#include "ts/Analysis/Liveness.h"
#include "ts/VCGen/HornClauses.h"
#include "ts/Verify/Engine.h"

using namespace ts;

namespace {
class SpacerEngine final : public Engine {
public:
  explicit SpacerEngine(Problem &P) : P(P), Terms(P.getTerms()) {}
  Finding attempt(Budget B) override;
  Work estimate(Budget) const override { return RunFinder ? 0 : HornSetupWork; }

private:
  void strengthen(HornSystem &System, const LoopVocabularies &States);

  Problem &P;
  TermBuilder &Terms;
  /// Spacer only says that a failure exists; unrolling then finds its inputs.
  std::unique_ptr<Engine> RunFinder;
};
} // namespace

/// Lets each clause assume what is established about its loop's state.
void SpacerEngine::strengthen(HornSystem &System,
                              const LoopVocabularies &States) {
  for (HornSystem::Clause &C : System.Clauses) {
    if (!C.From)
      continue;
    bool IsInScope = true;
    SmallVector<Term> Conjuncts{C.Constraint};
    for (const Invariant &I : P.Established) {
      if (I.Where->Index != *C.From || isNonlinear(I.Formula))
        continue;
      IsInScope = true;
      Term Instance = Substitution(Terms, [&](Term Variable) {
        size_t Position = llvm::find(States[*C.From], P.getValue(Variable)) -
                          States[*C.From].begin();
        IsInScope &= Position < States[*C.From].size();
        return IsInScope ? System.Predicates[*C.From].Parameters[Position]
                         : Variable;
      })(I.Formula);
      if (IsInScope)
        Conjuncts.push_back(Instance);
    }
    C.Constraint = Terms.conjoin(Conjuncts);
  }
}

Finding SpacerEngine::attempt(Budget B) {
  if (RunFinder)
    return RunFinder->attempt(B);
  // Setting Spacer up costs more than the other engines' first turns together.
  if (B.Round == 0)
    return {};
  LoopVocabularies States = findLoopStates(P.getNest());
  HornSystem System = encodeHornClauses(P.getNest(), Terms, States);
  for (const HornSystem::Clause &C : System.Clauses)
    if (isNonlinear(C.Constraint) || llvm::any_of(C.Arguments, isNonlinear))
      return Exhausted();
  strengthen(System, States);

  // A unit of Z3's count takes several times longer in Spacer than elsewhere.
  HornAnswer Answer =
      solveHorn(P.Solvers, Terms, System, B.forSolver() / 4, P.Limit);
  if (Answer.Kind == HornAnswer::Unsafe)
    return (RunFinder = createBMCEngine(P))->attempt(B);
  if (Answer.Kind == HornAnswer::Unknown)
    return {};

  Proof Claim{std::vector(P.loops().size(), LoopPlan{0, 0}), P.Established};
  for (const Loop &L : P.loops()) {
    Substitution ToValues(Terms);
    for (auto [Parameter, V] : llvm::zip_equal(
             System.Predicates[L.Index].Parameters, States[L.Index]))
      ToValues.set(Parameter, P.getVariable(V));
    Term Whole = ToValues(Answer.Invariants[L.Index]);
    for (Term Conjunct :
         Whole->is(Op::And) ? Whole->operands() : ArrayRef(Whole))
      Claim.Invariants.push_back({&L, Conjunct});
  }
  return Claim;
}

std::unique_ptr<Engine> ts::createSpacerEngine(Problem &P) {
  // The clauses can grow with the number of loops times the function's size.
  constexpr size_t MaxSize = 1 << 22;
  bool Applies = P.getObstacle().empty() && !P.loops().empty() &&
                 P.loops().size() * P.getFunction().getNumIds() <= MaxSize;
  return Applies ? std::make_unique<SpacerEngine>(P) : nullptr;
}
