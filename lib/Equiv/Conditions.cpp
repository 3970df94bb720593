//===- Conditions.cpp - On which inputs do the sides agree? ---------------===//

#include "Conditions.h"
#include "Search.h"
#include "Simplify.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace ts;
using namespace ts::equiv;

namespace {
/// The runs up to some depth.
struct Unrolling {
  /// They pass every `assume`; they end within the depth; they show no
  /// difference.
  Term Valid, Ends, Agrees;
};
} // namespace

/// \returns false if no run is found inside \p Condition.
static bool stateCondition(Pair &P, Replayer &Judge, const Unrolling &Runs,
                           Term Condition, Result &Found) {
  constexpr uint64_t Fuel = 1 << 20;
  TermBuilder &Terms = P.Terms;
  Term Inside = Terms.conjoin({Runs.Valid, Runs.Ends, Condition});
  Valuation Model;
  if (P.Logic.check(Inside, &Model) != Satisfiability::Sat)
    return false;
  Scenario Given = Scenario::read(P, Inside, Model);
  if (Judge.replay(Given, Fuel) != Replayer::Agree)
    return false;
  Judge.shrink(Given, Fuel, Replayer::Agree, Inside);

  bool IsModelled = llvm::none_of(P.Logic.collect(Runs.Agrees), [&](Term T) {
    const Application *A = P.Logic.getApplication(T);
    return A && A->Function->Is == Symbol::Opaque;
  });
  Found.Answer = Verdict::Conditional;
  Found.Agreement = Judge.describe(Given, Fuel);
  Found.Conditions.push_back(
      {P.format(Condition), "the entry",
       IsModelled && P.Logic.isUnsatisfiable(Terms.conjoin(
                         {Runs.Valid, Runs.Agrees, Terms.negate(Condition)}))});
  return true;
}

void equiv::inferCondition(Pair &P, Replayer &Judge, Scenario Witness,
                           Result &Found) {
  constexpr unsigned MaxDepth = 64, ProofRounds = 1;
  constexpr uint64_t Budget = 4000000, MaxInstructions = 1 << 18;
  constexpr size_t MaxReadable = 100, MaxFallback = 24;
  TermBuilder &Terms = P.Terms;
  std::optional<std::pair<Unrolling, Term>> Fallback;
  Deadline Whole = P.Logic.Limit;
  P.Logic.Limit = shortenDeadline(Whole, 0.8);
  llvm::DenseSet<Term> Tried;
  for (unsigned Depth = 2; Depth <= MaxDepth && !P.Logic.Limit.hasPassed();
       Depth *= 2) {
    P.Logic.Budget = Budget;
    Step Taken =
        executeBounded(P, Depth, MaxInstructions, {.IsQuantifierFree = true});
    if (!Taken.isComplete())
      break;
    Term Beyond = Terms.disjoin(Taken.Slices[Original].Beyond,
                                Taken.Slices[Patched].Beyond);
    Unrolling Runs{
        Taken.IsValid, Terms.negate(Beyond),
        Terms.negate(Terms.disjoin(Taken.Differs, Taken.meetsObstacle()))};
    if (P.Logic.isUnsatisfiable(Terms.conjoin(Runs.Valid, Beyond))) {
      Term Exact = simplify(P, Runs.Agrees, Runs.Valid);
      P.Logic.Limit = Whole;
      if (stateCondition(P, Judge, Runs, Exact, Found)) {
        Found.Method = "unrolling";
        Found.TerminatesMutually = true;
        Found.Conditions.back().IsExact &= Taken.meetsObstacle()->isFalse();
      }
      return;
    }

    // What tells the short runs apart is a guess at what tells all runs apart.
    Term Guess = simplify(
        P, Runs.Agrees,
        Terms.conjoin(Runs.Valid, Terms.disjoin(Runs.Ends, Taken.Differs)));
    if (collectSubterms(Guess).size() > MaxReadable)
      break;
    if (!Guess->isFalse() && !Witness.evaluate(P).holds(Guess) &&
        Tried.insert(Guess).second) {
      llvm::SaveAndRestore Limit(P.Logic.Limit,
                                 shortenDeadline(P.Logic.Limit, 0.5));
      Result Proof = Search(P, Judge, Guess).run(ProofRounds);
      if (Proof.Answer == Verdict::Equivalent &&
          stateCondition(P, Judge, Runs, Guess, Found)) {
        Found.Method = Proof.Method;
        Found.TerminatesMutually = Proof.TerminatesMutually;
        return;
      }
    }
    Term Short = simplify(P, Terms.conjoin(Runs.Ends, Runs.Agrees), Runs.Valid);
    if (collectSubterms(Short).size() <= (Fallback ? MaxFallback : MaxReadable))
      Fallback = {Runs, Short};
  }

  P.Logic.Limit = Whole;
  if (Fallback &&
      stateCondition(P, Judge, Fallback->first, Fallback->second, Found)) {
    Found.Method = "unrolling";
    Found.TerminatesMutually = true;
  }
}
