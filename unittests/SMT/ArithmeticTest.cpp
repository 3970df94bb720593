//===- ArithmeticTest.cpp - Linear reasoning against enumeration ----------===//

#include "ts/SMT/LinearProgram.h"
#include "ts/SMT/Polyhedron.h"
#include "ts/Support/Random.h"
#include "gtest/gtest.h"

using namespace ts;

/// Random comparisons of three variables, each from -Reach to Reach.
class ArithmeticTest : public testing::Test {
protected:
  static constexpr int Reach = 3;
  using Point = std::array<int, 3>;

  Term drawFactor() {
    Term Variable = Variables[Dice.below(Variables.size())];
    Term Shifted = Terms.add(Variable, Dice.between(-2, 2));
    return Dice.oneIn(5) ? Terms.ite(Terms.le(Variables[0], Variable), Shifted,
                                     Variables[1])
                         : Shifted;
  }
  Term drawComparison(bool Multiplies) {
    Term Sum = Terms.getInt(Dice.between(-6, 6));
    for (int I = 0; I < 2; ++I) {
      Term Part = Terms.mul(Variables[Dice.below(3)], Dice.between(-3, 3));
      Sum = Terms.add(Sum, Multiplies ? Terms.mul(Part, drawFactor()) : Part);
    }
    return Terms.apply(Dice.oneIn(4) ? Op::Eq : Op::Le, {Sum, Terms.getInt(0)});
  }
  static std::vector<Point> getPoints() {
    std::vector<Point> Points;
    for (int X = -Reach; X <= Reach; ++X)
      for (int Y = -Reach; Y <= Reach; ++Y)
        for (int Z = -Reach; Z <= Reach; ++Z)
          Points.push_back({X, Y, Z});
    return Points;
  }
  BigInt evaluateAt(Term T, Point At) {
    Substitution Evaluate(Terms);
    for (auto [Variable, Value] : llvm::zip_equal(Variables, At))
      Evaluate.set(Variable, Terms.getInt(Value));
    return Evaluate(T)->getValue();
  }
  bool holdsAt(const Polyhedron::Fact &F, Point At) {
    BigInt Value = F.Sum.evaluate([&](Term T) { return evaluateAt(T, At); });
    return F.IsEquation ? Value.isZero() : !Value.isNegative();
  }

  Random Dice{1};
  TermBuilder Terms;
  std::array<Term, 3> Variables{Terms.createVariable(Sort::getInt(), "x"),
                                Terms.createVariable(Sort::getInt(), "y"),
                                Terms.createVariable(Sort::getInt(), "z")};
};

TEST_F(ArithmeticTest, ProductsAreDecidedAsByEnumeration) {
  SolverContext Context;
  unsigned NumSat = 0, NumUnsat = 0;
  for (int Trial = 0; Trial < 150; ++Trial) {
    SmallVector<Term> Parts{drawComparison(true), drawComparison(true),
                            Terms.negate(drawComparison(true))};
    for (Term V : Variables)
      llvm::append_values(Parts, Terms.le(V, Terms.getInt(Reach)),
                          Terms.le(Terms.getInt(-Reach), V));
    Term Formula = Terms.conjoin(Parts);
    Solver Prover(Context, {});
    Prover.keepLinear();
    Satisfiability Answer = Prover.check(200000, Formula);
    if (Answer == Satisfiability::Sat) {
      ++NumSat;
      Point Model;
      for (auto [Variable, Value] : llvm::zip_equal(Variables, Model))
        Value = static_cast<int>(Prover.getValue(Variable).getSmall());
      ASSERT_EQ(evaluateAt(Formula, Model), 1) << Trial;
    } else if (Answer == Satisfiability::Unsat) {
      ++NumUnsat;
      for (Point At : getPoints())
        ASSERT_EQ(evaluateAt(Formula, At), 0) << Trial;
    }
  }
  EXPECT_GT(NumSat, 30U);
  EXPECT_GT(NumUnsat, 30U);
}

TEST_F(ArithmeticTest, ProductOfFactsProvesWhatNoBoundDoes) {
  auto [Count, Limit, Price] = Variables;
  Term Costlier = Terms.conjoin(
      Terms.lt(Count, Limit),
      Terms.lt(Terms.mul(Limit, Price), Terms.mul(Terms.add(Count, 1), Price)));
  SolverContext Context;
  Solver Prover(Context, {});
  Prover.keepLinear();
  EXPECT_EQ(Prover.check(20000, Costlier), Satisfiability::Sat);
  Prover.add(Terms.le(Terms.getInt(0), Price));
  EXPECT_EQ(Prover.check(20000, Costlier), Satisfiability::Unsat);
}

TEST_F(ArithmeticTest, ProjectionAndProductsLoseNoPoint) {
  unsigned NumChecked = 0;
  for (int Trial = 0; Trial < 100; ++Trial) {
    SmallVector<Term> Parts;
    Polyhedron Shape;
    while (Parts.size() < 4)
      if (Term Part = drawComparison(false); !Part->isConstant())
        Shape.add(*Polyhedron::read(Parts.emplace_back(Part)));
    Polyhedron::MonomialSet Kept{{Variables[0], Variables[1]}};
    Shape.project(Kept);
    std::vector<Polyhedron::Fact> Facts = Shape.getFacts();
    for (const Polyhedron::Product &Both : Shape.findProducts(Kept, 2))
      Facts.push_back({Both.Sum, Both.Left.IsEquation});
    for (Point At : getPoints())
      if (evaluateAt(Terms.conjoin(Parts), At) == 1)
        for (const Polyhedron::Fact &F : Facts) {
          ++NumChecked;
          ASSERT_EQ(F.Sum.getCoefficient({Variables[2]}), 0) << Trial;
          ASSERT_TRUE(holdsAt(F, At)) << Trial;
        }
  }
  EXPECT_GT(NumChecked, 1000U);
}

TEST_F(ArithmeticTest, LinearProgramIsFeasibleAndNoWorseThanAnyPoint) {
  using Vector = LinearProgram::Vector;
  unsigned NumSolved = 0, NumRefuted = 0;
  for (int Trial = 0; Trial < 300; ++Trial) {
    LinearProgram Program(Vector(3, 1));
    std::vector<Point> Inside = getPoints();
    std::vector<std::pair<Vector, BigInt>> Rows;
    for (int64_t Allowance = 1 << 20; Rows.size() < 7;) {
      auto &[Row, Constant] = Rows.emplace_back(
          Vector{Dice.between(-3, 3), Dice.between(-3, 3), Dice.between(-3, 3)},
          Dice.between(-6, 4));
      Program.require(Row, Constant);
      std::erase_if(Inside, [&Last = Rows.back()](Point At) {
        const auto &[A, B] = Last;
        return A[0] * At[0] + A[1] * At[1] + A[2] * At[2] + B < 0;
      });
      if (Program.solve(Allowance) != Satisfiability::Sat) {
        ++NumRefuted;
        ASSERT_TRUE(Inside.empty()) << Trial;
        break;
      }
      ++NumSolved;
      auto [X, Scale] = Program.getSolution();
      for (const auto &[A, B] : Rows)
        ASSERT_GE(A[0] * X[0] + A[1] * X[1] + A[2] * X[2] + B * Scale, 0);
      for (Point At : Inside)
        ASSERT_LE(X[0].abs() + X[1].abs() + X[2].abs(),
                  Scale * (abs(At[0]) + abs(At[1]) + abs(At[2])));
    }
  }
  EXPECT_GT(NumSolved, 500U);
  EXPECT_GT(NumRefuted, 50U);
}
