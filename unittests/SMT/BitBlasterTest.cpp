//===- BitBlasterTest.cpp - Circuits mean what terms do -------------------===//

#include "../../lib/SMT/SatSolver.h"
#include "gtest/gtest.h"

#include <random>

using namespace ts;

class BitBlasterTest : public testing::TestWithParam<unsigned> {
protected:
  Term pickNumber() {
    BigInt Value = BigInt(int64_t(Random())) * int64_t(Random());
    Value = Random() % 3 ? Value >> Random() % 128 : Random() % (2 * Width + 1);
    return Terms.getConstant(S, Value.wrapSigned(Width));
  }
  Term pickTest(unsigned Depth) {
    constexpr Op Tests[] = {Op::Eq, Op::Lt, Op::Le, Op::ULt, Op::ULe};
    Term Left = pickWord(Depth);
    return Terms.apply(Tests[Random() % 5], {Left, pickWord(Depth)});
  }
  Term pickWord(unsigned Depth);
  Satisfiability solve(ArrayRef<Term> Formulas) {
    return SatSolver(Formulas, Solvers, {}).check(1 << 30);
  }

  unsigned Width = GetParam();
  Sort S = Sort::getBits(Width);
  std::mt19937_64 Random{Width};
  SolverContext Solvers;
  TermBuilder Terms{TermBuilder::Folding::Off};
  Term X = Terms.createVariable(S, "x"), Y = Terms.createVariable(S, "y");
};

Term BitBlasterTest::pickWord(unsigned Depth) {
  constexpr Op Binary[] = {Op::And, Op::Or,   Op::Xor, Op::Add,  Op::Sub,
                           Op::Mul, Op::Div,  Op::Rem, Op::UDiv, Op::URem,
                           Op::Shl, Op::LShr, Op::AShr};
  if (Depth-- == 0)
    return Random() % 3 == 0 ? pickNumber() : Random() % 2 ? X : Y;
  Term First = pickWord(Random() % (Depth + 1)), Second = pickWord(Depth);
  switch (Random() % 8) {
  case 0:
    return Terms.apply(Random() % 2 ? Op::Not : Op::Neg, Second);
  case 1:
    return Terms.ite(pickTest(Depth), First, Second);
  case 2:
    if (Width == 1)
      return Terms.apply(Op::ZExt, pickTest(Depth), S);
    First = Terms.apply(Op::Trunc, Second,
                        Sort::getBits(1 + Random() % (Width - 1)));
    return Terms.apply(Random() % 2 ? Op::ZExt : Op::SExt, First, S);
  default:
    return Terms.apply(Binary[Random() % std::size(Binary)], {First, Second});
  }
}

TEST_P(BitBlasterTest, ACircuitHasTheValueOfItsTermAndNoOther) {
  for (unsigned Trial = 0; Trial < 30 + 3000 / Width; ++Trial) {
    Term T = pickWord(1 + Trial % 3), A = pickNumber(), B = pickNumber();
    Valuation Meaning({X, Y}, {A->getValue(), B->getValue()});
    Term IsRight = Terms.eq(T, Terms.getConstant(S, Meaning(T)));
    Term AtInputs = Terms.conjoin(Terms.eq(X, A), Terms.eq(Y, B));
    ASSERT_EQ(solve({AtInputs, IsRight}), Satisfiability::Sat) << Trial;
    ASSERT_EQ(solve({AtInputs, Terms.negate(IsRight)}), Satisfiability::Unsat)
        << Trial;
  }
}

TEST_P(BitBlasterTest, AModelMakesItsFormulaTrue) {
  Term Sum = pickNumber(), Formula = Terms.eq(Terms.add(X, Y), Sum);
  SatSolver Search(Formula, Solvers, {});
  ASSERT_EQ(Search.check(1 << 30), Satisfiability::Sat);
  EXPECT_EQ((Search.getValue(X) + Search.getValue(Y)).wrapSigned(Width),
            Sum->getValue());
}

INSTANTIATE_TEST_SUITE_P(Widths, BitBlasterTest,
                         testing::Values(1, 2, 3, 5, 8, 32, 67));
