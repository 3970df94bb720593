//===- Threshold.cpp - Conditions that bound one input --------------------===//

#include "Conditions/Threshold.h"
#include "Search.h"
#include "ts/SMT/ArrayValue.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace ts;
using namespace ts::equiv;

static constexpr uint64_t BisectionFuel = 1 << 22;

namespace {
/// The sides agree on the one, and differ on the other.
struct Neighbours {
  Scenario Inside, Outside;
};
} // namespace

/// Bisects the input at \p Index between zero and its value in \p Witness.
static std::optional<Neighbours>
findBoundary(Pair &P, Replayer &Judge, const Scenario &Witness, size_t Index) {
  Sort S = P.inputs()[Index].Variable->getSort();
  auto With = [&](const BigInt &Value) {
    Scenario Given = Witness;
    Given.Inputs[Index] = normalize(S, Value);
    return Given;
  };
  BigInt Near = 0, Far = toShownValue(S, Witness.Inputs[Index]);
  Neighbours Found{With(Near), Witness};
  if (Judge.replay(Found.Inside, BisectionFuel) != Replayer::Agree)
    return std::nullopt;
  while ((Far - Near).abs() > 1) {
    BigInt Middle = (Near + Far) >> 1;
    Scenario Given = With(Middle);
    Replayer::Finding Outcome = Judge.replay(Given, BisectionFuel);
    if (Outcome != Replayer::Agree && Outcome != Replayer::Differ)
      return std::nullopt;
    (Outcome == Replayer::Agree ? Near : Far) = Middle;
    (Outcome == Replayer::Agree ? Found.Inside : Found.Outside) =
        std::move(Given);
  }
  return Found;
}

/// Bounds on the input at \p Index that pass between \p Edge, the weakest
/// first. Besides a constant, another input may set the limit.
static SmallVector<Term> guessBounds(Pair &P, const Neighbours &Edge,
                                     size_t Index) {
  TermBuilder &Terms = P.Terms;
  Term X = P.inputs()[Index].Variable;
  Sort S = X->getSort();
  const BigInt &Last = Edge.Inside.Inputs[Index];
  bool IsUpper = normalize(S, Last + 1) == Edge.Outside.Inputs[Index];
  auto Bound = [&](Term Limit) {
    return Terms.apply(S.isShownUnsigned() ? Op::ULe : Op::Le,
                       {IsUpper ? X : Limit, IsUpper ? Limit : X});
  };
  Term Fixed = Bound(Terms.getConstant(S, Last));
  SmallVector<Term> Bounds;
  for (auto [Input, Value] : llvm::zip_equal(P.inputs(), Edge.Inside.Inputs))
    if (Term Y = Input.Variable; Y != X && Input.IsLive && Y->getSort() == S &&
                                 (Last - Value).abs() <= 1)
      Bounds.push_back(Terms.disjoin(Fixed, Bound(Terms.add(Y, Last - Value))));
  Bounds.push_back(Fixed);
  return Bounds;
}

void equiv::inferThreshold(Pair &P, Replayer &Judge, const Scenario &Witness,
                           Result &Found) {
  constexpr unsigned ProofRounds = 1;
  for (auto [Index, Input] : llvm::enumerate(P.inputs())) {
    if (!Input.Variable->getSort().isIntegral() ||
        Witness.Inputs[Index].isZero())
      continue;
    std::optional<Neighbours> Edge = findBoundary(P, Judge, Witness, Index);
    if (!Edge)
      continue;
    for (Term Bound : guessBounds(P, *Edge, Index)) {
      llvm::SaveAndRestore Limit(P.Logic.Limit,
                                 shortenDeadline(P.Logic.Limit, 0.75));
      Result Proof = Search(P, Judge, Bound).run(ProofRounds);
      if (Proof.Answer != Verdict::Equivalent)
        continue;
      Found = std::move(Proof);
      Found.Answer = Verdict::Conditional;
      Found.Conditions = {{P.format(Bound), "the entry"}};
      Found.Agreement = Judge.describe(Edge->Inside, BisectionFuel);
      Found.Difference = Judge.describe(Edge->Outside, BisectionFuel);
      return;
    }
  }
}
