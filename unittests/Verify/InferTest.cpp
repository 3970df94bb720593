//===- InferTest.cpp - Invariants from states -----------------------------===//

#include "ts/Infer/Candidates.h"
#include "ts/Infer/Domain.h"
#include "ts/SMT/Valuation.h"
#include "gtest/gtest.h"

using namespace ts;

static std::vector<Term> createVariables(TermBuilder &Terms, Sort S,
                                         int Count) {
  std::vector<Term> Variables;
  while (Count-- > 0)
    Variables.push_back(Terms.createVariable(S, "v"));
  return Variables;
}

TEST(InferTest, ADomainCoversEachStateThatItWasShown) {
  for (uint64_t Seed = 0; Seed < 30; ++Seed) {
    TermBuilder Terms;
    Random Dice(Seed);
    Sort S = Seed % 2 ? Sort::getInt() : Sort::getBits(6);
    std::vector<Term> Variables = createVariables(Terms, S, 4);
    Domain Known(Terms,
                 {.Variables = Variables,
                  .IsCompared = std::vector(4, true),
                  .Limits = {0, 9},
                  .Multiplies = true},
                 Richness(Seed % 3));
    std::vector<Domain::Point> Shown;
    for (int Count = 0; Count < 12; ++Count) {
      int64_t X = Dice.between(-20, 20), Y = Dice.between(0, 9);
      Shown.push_back({X, Y, normalize(S, 5 * X + Y), normalize(S, X * Y)});
      Known.widen(Shown.back(), /*IsSample=*/true);
      if (Count == 6)
        Known.guessFromSamples({0, 9});
      for (const Domain::Point &State : Shown)
        ASSERT_TRUE(Valuation(Variables, State)
                        .holds(Known.get().covers(Terms, Variables)))
            << "seed " << Seed;
    }
    // The linear law is found, whether or not it wraps.
    EXPECT_EQ(Valuation(Variables, {1, 1, 7, 1})
                  .holds(Known.get().covers(Terms, Variables)),
              Richness(Seed % 3) == Richness::Equalities)
        << "seed " << Seed;
  }
}

TEST(InferTest, CandidatesIncludeEquationsThatHoldOnlyByWrapping) {
  TermBuilder Terms;
  Sort S = Sort::getBits(32);
  LoopView View{.Variables = createVariables(Terms, S, 2)};
  for (Term Variable : View.Variables)
    View.Phis.push_back({Variable, nullptr});
  Samples States;
  Random Dice(1);
  for (int Row = 0; Row < 40; ++Row) {
    BigInt Hash = normalize(S, BigInt::fromUnsigned(Dice.next()));
    States.add(View.Variables, {Hash, normalize(S, Hash * 6 + 1)});
  }
  Term All = Terms.conjoin(
      guessInvariants(Terms, View, States, {0}, CandidateKind::Linear));
  for (int Rest : {1, 7})
    EXPECT_EQ(Valuation(View.Variables,
                        {1 << 29, normalize(S, (BigInt(6) << 29) + Rest)})
                  .holds(All),
              Rest == 1);
}
