//===- TermTest.cpp - The folder against the solver -----------------------===//

#include "ts/SMT/CallRemover.h"
#include "ts/SMT/Equations.h"
#include "ts/SMT/Infix.h"
#include "ts/SMT/Polynomial.h"
#include "ts/SMT/Solver.h"
#include "ts/SMT/Valuation.h"
#include "ts/Support/Random.h"
#include "gtest/gtest.h"

using namespace ts;

static constexpr Op AllOperations[] = {
#define TS_OPERATION(Id, Name, Signature) Op::Id,
#include "ts/SMT/Operations.def"
};

/// Grows a pool of terms by applying whichever operations fit.
static std::vector<Term> randomTerms(TermBuilder &Terms, Sort S,
                                     ArrayRef<Op> Operations, uint64_t Seed) {
  Random Dice(Seed);
  std::vector<Term> Pool = {Terms.getBool(true), Terms.getBool(false),
                            Terms.createVariable(Sort::getBool(), "p")};
  for (int I = 0; I < 3; ++I) {
    Pool.push_back(Terms.createVariable(S, "x"));
    Pool.push_back(Terms.getConstant(S, Dice.between(-4, 4)));
  }
  while (Pool.size() < 40) {
    Op O = Dice.pick(Operations);
    SmallVector<Term> Operands;
    SmallVector<Sort> Sorts;
    for (unsigned I = 0; I < getArity(O); ++I)
      Sorts.push_back(Operands.emplace_back(Dice.pick(Pool))->getSort());
    if (!inferSort(O, Sorts, S).isVoid())
      Pool.push_back(Terms.apply(O, Operands, S));
  }
  return Pool;
}

TEST(TermTest, EqualStructureIsOneTermButVariablesAreDistinct) {
  TermBuilder Terms;
  Term X = Terms.createVariable(Sort::getInt(), "x"),
       Y = Terms.createVariable(Sort::getInt(), "x");
  EXPECT_NE(X, Y);
  EXPECT_EQ(Terms.add(X, Y), Terms.add(Y, X));
  EXPECT_EQ(Terms.sub(Terms.add(X, 5), Terms.add(X, 2)), Terms.getInt(3));
}

// C++ leaves open which argument of a call is built first.
TEST(TermTest, NothingDependsOnTheOrderInWhichPartsWereBuilt) {
  auto Build = [](bool IsReversed) {
    TermBuilder Terms;
    Term X = Terms.createVariable(Sort::getBits(8), "x"),
         Y = Terms.createVariable(Sort::getBits(8), "y");
    const Op Operations[] = {Op::Xor, Op::And, Op::Div, Op::Shl};
    Term Parts[4];
    for (int Turn = 0; Turn < 4; ++Turn) {
      int Index = IsReversed ? 3 - Turn : Turn;
      Parts[Index] = Terms.apply(Operations[Index], {X, Y});
    }
    Term Whole =
        Terms.eq(Terms.add(Parts[0], Parts[1]), Terms.mul(Parts[2], Parts[3]));
    return std::pair(Whole->getHash(), formatInfix(Terms, Whole, [](Term V) {
                       return V->getName().str();
                     }));
  };
  EXPECT_EQ(Build(false), Build(true));
}

TEST(TermTest, EqualArgumentsGiveEqualResultsAndNothingElseDoes) {
  TermBuilder Terms;
  SolverContext Context;
  Sort S = Sort::getBits(8);
  Term X = Terms.createVariable(S, "x"), Y = Terms.createVariable(S, "y");
  auto Call = [&](const char *Name, Term Argument) {
    return Terms.call(Terms.getSymbol({Name, S}, S), Argument);
  };
  auto Follows = [&](Term Premise, Term A, Term B) {
    Term Query = Terms.conjoin(Premise, Terms.negate(Terms.eq(A, B)));
    return Solver(Context, {}).check(0, CallRemover(Terms).remove(Query)) ==
           Satisfiability::Unsat;
  };
  EXPECT_TRUE(Follows(Terms.eq(X, Y), Call("f", Call("g", X)),
                      Call("f", Call("g", Y))));
  EXPECT_FALSE(Follows(Terms.eq(X, Y), Call("f", X), Call("g", Y)));
  EXPECT_FALSE(Follows(Terms.le(X, Y), Call("f", X), Call("f", Y)));
}

// The rules look for an operation with a constant on top of another.
TEST(TermTest, RewritesOfTwoOperationsKeepEachValue) {
  Sort S = Sort::getBits(3);
  TermBuilder Plain(TermBuilder::Folding::Off);
  Term X = Plain.createVariable(S, "x");
  auto ApplyEach = [&](Term Operand) {
    std::vector<Term> Results;
    Sort Own = Operand->getSort();
    for (Op O : AllOperations) {
      for (unsigned Width : {2, 3, 5})
        if (Sort To = Sort::getBits(Width); !inferSort(O, Own, To).isVoid())
          Results.push_back(Plain.apply(O, Operand, To));
      for (int Number : {-4, -1, 0, 1, 2, 3})
        if (!inferSort(O, {Own, Own}).isVoid())
          Results.push_back(
              Plain.apply(O, {Operand, Plain.getConstant(Own, Number)}));
    }
    return Results;
  };
  std::vector<Term> Written;
  for (Term Inner : ApplyEach(X))
    llvm::append_range(Written, ApplyEach(Inner));
  TermBuilder Folded;
  Term Y = Folded.createVariable(S, "x");
  Substitution Fold(Folded, X, Y);
  for (int Number = -4; Number < 4; ++Number) {
    Valuation Values({X, Y}, {Number, Number});
    for (Term T : Written)
      ASSERT_TRUE(Values(T) == Values(Fold(T))) << formatInfix(
          Plain, T, [&](Term) { return std::to_string(Number); });
  }
}

TEST(TermTest, FoldingAndExpandingKeepTheMeaning) {
  SolverContext Context;
  unsigned Proved = 0;
  for (uint64_t Seed = 0; Seed < 120; ++Seed) {
    TermBuilder Plain(TermBuilder::Folding::Off), Folded;
    const Op Usual[] = {Op::Not, Op::And, Op::Or,  Op::Ite, Op::Eq,  Op::Le,
                        Op::Lt,  Op::Neg, Op::Add, Op::Add, Op::Sub, Op::Mul};
    Sort S = Seed % 2 ? Sort::getInt() : Sort::getBits(3);
    Substitution Fold(
        Folded,
        [&](Term V) { return Folded.createVariable(V->getSort(), "v"); }),
        Back(Plain);
    std::vector<Term> Differences;
    for (Term T : randomTerms(
             Plain, S, Seed % 4 ? ArrayRef(Usual) : ArrayRef(AllOperations),
             Seed)) {
      if (T->isVariable())
        Back.set(Fold(T), T);
      Differences.push_back(
          Plain.apply(Op::Ne, {T, Back(expandProducts(Folded, Fold(T)))}));
    }
    Satisfiability Answer =
        Solver(Context, {}).check(200000, Plain.disjoin(Differences));
    ASSERT_NE(Answer, Satisfiability::Sat) << "seed " << Seed;
    Proved += Answer == Satisfiability::Unsat;
  }
  EXPECT_GE(Proved, 110U);
}

TEST(TermTest, ReducingEquationsKeepsTheMeaning) {
  SolverContext Context;
  unsigned Changed = 0;
  for (uint64_t Seed = 0; Seed < 200; ++Seed) {
    TermBuilder Terms;
    Random Dice(Seed);
    Sort S = Sort::getBits(3);
    Term Pool[] = {Terms.createVariable(S, "x"), Terms.createVariable(S, "y"),
                   Terms.createVariable(S, "z")};
    auto Any = [&] { return Pool[Dice.below(3)]; };
    auto Law = [&](Term X) {
      return Terms.eq(Terms.mul(X, X), Terms.mul(Pool[2], 2));
    };
    Term Formula = Terms.conjoin(
        {Terms.disjoin(Terms.eq(Terms.add(Any(), Any()), Any()),
                       Terms.le(Any(), Any())),
         Terms.le(Any(), Any()),
         Terms.disjoin(Law(Any()), Terms.le(Any(), Any())),
         Terms.negate(Terms.conjoin(
             Law(Any()), Terms.eq(Any(), Terms.sub(Any(), Any()))))});
    Term Reduced = reduceEquations(Terms, Formula);
    Changed += Reduced != Formula;
    ASSERT_EQ(
        Solver(Context, {}).check(0, Terms.apply(Op::Ne, {Formula, Reduced})),
        Satisfiability::Unsat)
        << "seed " << Seed;
  }
  EXPECT_GE(Changed, 20U);
}

TEST(TermTest, EvaluationAgreesWithTheSolverOnEveryEdge) {
  SolverContext Context;
  const Sort Sorts[] = {Sort::getBool(), Sort::getInt(), Sort::getBits(1),
                        Sort::getBits(8), Sort::getBits(64)};
  TermBuilder Plain(TermBuilder::Folding::Off);
  Solver S(Context, {});
  ASSERT_EQ(S.check(0), Satisfiability::Sat);
  const BigInt Edges[] = {0, 1,  -1,  2,    -2,        7,        -7,
                          8, 64, 127, -128, INT64_MAX, INT64_MIN};
  for (Op O : AllOperations)
    for (Sort From : Sorts)
      for (Sort To : ArrayRef(Sorts).take_front(isConversion(O) ? 5 : 1)) {
        Sort Result = inferSort(O, SmallVector<Sort>(getArity(O), From), To);
        if (Result.isVoid() || O == Op::Ite)
          continue;
        for (const BigInt &A : Edges)
          for (const BigInt &B : Edges) {
            Term Operands[] = {Plain.getConstant(From, A),
                               Plain.getConstant(From, B)};
            ASSERT_EQ(
                S.getValue(Plain.apply(O, ArrayRef(Operands, getArity(O)), To)),
                evaluate(O, Result, From, Operands[0]->getValue(),
                         Operands[1]->getValue()))
                << getName(O).str() << ' ' << From.getName() << ' '
                << A.toString() << ", " << B.toString();
          }
      }
}

TEST(TermTest, HugeProductsAreLeftAlone) {
  TermBuilder Terms;
  Term X = Terms.getInt(2);
  for (int I = 0; I < 60; ++I)
    X = Terms.mul(X, X);
  EXPECT_TRUE(X->is(Op::Mul));
}

TEST(SolverTest, ScopesComeAndGo) {
  SolverContext Context;
  for (Sort S : {Sort::getInt(), Sort::getBits(8)}) {
    TermBuilder Terms;
    Term X = Terms.createVariable(S, "x");
    Solver Prover(Context, {});
    Prover.add(Terms.le(X, Terms.getConstant(S, -5)));
    EXPECT_EQ(Prover.check(0, Terms.le(Terms.getConstant(S, 0), X)),
              Satisfiability::Unsat);
    ASSERT_EQ(Prover.check(0, Terms.le(Terms.getConstant(S, -5), X)),
              Satisfiability::Sat);
    EXPECT_EQ(Prover.getValue(X), BigInt(-5));
  }
}

TEST(SolverTest, HardQueryEndsAtItsBudgetOrDeadline) {
  SolverContext Context;
  TermBuilder Terms;
  Term Sum = Terms.getInt(0);
  for (int I = 0; I < 3; ++I) {
    Term X = Terms.createVariable(Sort::getInt(), "x");
    Sum = Terms.add(Sum, Terms.mul(X, Terms.mul(X, X)));
  }
  Term Cubes = Terms.eq(Sum, Terms.getInt(33));
  EXPECT_EQ(Solver(Context, {}).check(20000, Cubes), Satisfiability::Unknown);
  EXPECT_EQ(Solver(Context, Deadline::after(0.05)).check(0, Cubes),
            Satisfiability::Unknown);
  EXPECT_EQ(Solver(Context, {}).check(0, Terms.eq(Sum, Sum)),
            Satisfiability::Sat);
}

TEST(SolverTest, AnErrorInZ3IsUnknownAndSpoilsNoLaterSolver) {
  TermBuilder Terms;
  SolverContext Context;
  Term Truth = Terms.createVariable(Sort::getBool(), "p");
  {
    Solver Broken(Context, {});
    Broken.add(Terms.createVariable(Sort::getInt(), "not a formula"));
    Broken.add(Truth);
    EXPECT_EQ(Broken.check(0), Satisfiability::Unknown);
  }
  Solver Next(Context, {});
  Next.add(Truth);
  EXPECT_EQ(Next.check(0), Satisfiability::Sat);
}
