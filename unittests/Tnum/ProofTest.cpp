//===- ProofTest.cpp - The lemmas and their prover ------------------------===//

#include "ts/SMT/Solver.h"
#include "ts/Tnum/Prover.h"
#include "ts/Tnum/Theorems.h"
#include <gtest/gtest.h>

using namespace ts;
using namespace ts::tnum;

static void stateUnrolled(Theory &T, Operator O, MulVariant Variant) {
  LemmaBuilder L(T, "mul", "unrolled", "");
  SymbolicTnum A = L.anyTnum("a"), B = L.anyTnum("b");
  SymbolicWord X = L.anyMember("x", A), Y = L.anyMember("y", B);
  L.conclude(L.show("result", applyToTnums(O, A, B, Variant)).contains(X * Y));
}

TEST(ProofTest, NoLemmaHasContradictoryPremises) {
  Theory T(4);
  for (Operator O : getSoundOperators())
    stateOperator(T, O);
  SolverContext Context;
  for (const Lemma &L : T.Lemmas) {
    // The last conjunct of a negation denies the claim.
    Term Premises = L.Negation->is(Op::And)
                        ? T.Terms.conjoin(L.Negation->operands().drop_back())
                        : T.Terms.getBool(true);
    EXPECT_EQ(Solver(Context, {}).check(0, Premises), Satisfiability::Sat)
        << L.Subject << ' ' << L.Name;
  }
}

TEST(ProofTest, UnrolledMultiplicationAgreesWithTheInduction) {
  Theory T(3);
  for (MulVariant Variant : getMulVariants())
    stateUnrolled(T, Operator::Mul, Variant);
  for (const Outcome &Result : prove(T))
    EXPECT_EQ(Result.Answer, Verdict::Proved);
}

TEST(ProofTest, CounterexampleReplaysOnMachineWords) {
  Theory T(4);
  stateUnrolled(T, Operator::MulNoUnion, MulVariant::Linux25);
  Outcome Result = prove(T)[0];
  ASSERT_EQ(Result.Answer, Verdict::Refuted);
  auto Shown = [&](size_t I) {
    return *parseTnum(Result.Counterexample.at(I));
  };
  EXPECT_TRUE(Shown(0).includes(Shown(2)) && Shown(1).includes(Shown(3)));
  EXPECT_EQ(applyToTnums(Operator::MulNoUnion, Shown(0), Shown(1)), Shown(4));
  EXPECT_FALSE(Shown(4).contains(Shown(2).Value * Shown(3).Value));
}

TEST(ProofTest, TimeoutIsUnknown) {
  Theory T(32);
  stateUnrolled(T, Operator::Mul, MulVariant::Linux25);
  Outcome Result = prove(T, {.TimeoutSeconds = 0.05})[0];
  EXPECT_EQ(Result.Answer, Verdict::Unknown);
  EXPECT_EQ(Result.Reason, "timeout");
}

TEST(ProofTest, AdditionEqualsTheKernelsFormula) {
  Theory T(64);
  LemmaBuilder L(T, "add", "kernel", "");
  SymbolicTnum A = L.anyTnum("a"), B = L.anyTnum("b");
  SymbolicWord Known = A.Value + B.Value,
               Carried = (A.Mask + B.Mask + Known) ^ Known;
  L.conclude(A + B == SymbolicTnum::blur(Known, Carried | A.Mask | B.Mask));
  EXPECT_EQ(prove(T)[0].Answer, Verdict::Proved);
}
