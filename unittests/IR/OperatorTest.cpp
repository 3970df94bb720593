//===- OperatorTest.cpp - One meaning for each operation ------------------===//

#include "ts/IR/IRBuilder.h"
#include "ts/Interpreter/Interpreter.h"
#include "ts/SMT/Solver.h"
#include "gtest/gtest.h"

using namespace ts;

static constexpr Op AllOperations[] = {
#define TS_OPERATION(Id, Name, Signature) Op::Id,
#include "ts/SMT/Operations.def"
};

static std::vector<BigInt> getEdges(Sort S) {
  unsigned Width = S.isBits() ? S.getWidth() : 64;
  BigInt Half = BigInt(1) << (Width - 1);
  std::vector<BigInt> Edges{0, 1, -1, 3, -7, Width - 1, Width, Half - 1, -Half};
  for (BigInt &Edge : Edges)
    Edge = normalize(S, Edge);
  return Edges;
}

/// Calls \p Visit with each unary or binary operation, its operands' sort and
/// its own.
static void forEachSignature(ArrayRef<Sort> Sorts,
                             function_ref<void(Op, Sort, Sort)> Visit) {
  for (Op O : AllOperations)
    for (Sort From : Sorts)
      for (Sort To : isConversion(O) ? Sorts : Sorts.take_front())
        if (Sort Result =
                inferSort(O, SmallVector<Sort>(getArity(O), From), To);
            !Result.isVoid() && O != Op::Ite) {
          SCOPED_TRACE(getName(O).str() + ' ' + From.getName() + " to " +
                       Result.getName());
          Visit(O, From, Result);
        }
}

TEST(OperatorTest, InterpreterAgreesWithTheFolderOnEveryEdge) {
  SmallVector<Sort> Sorts{Sort::getBool(), Sort::getInt()};
  for (unsigned Width : {1, 2, 8, 32, 63, 64, 65, 128})
    Sorts.push_back(Sort::getBits(Width));
  forEachSignature(Sorts, [](Op O, Sort From, Sort To) {
    Module M("");
    Function *F = M.createFunction("main", To);
    Value *Arguments[] = {F->addArgument(From, "a"), F->addArgument(From, "b")};
    IRBuilder Builder = IRBuilder::atEnd(*F->createBlock("entry"));
    Builder.createRet(
        Builder.createOp(O, ArrayRef(Arguments, getArity(O)), To));
    Interpreter Machine(M);
    TermBuilder Terms;
    for (const BigInt &A : getEdges(From))
      for (const BigInt &B : getEdges(From)) {
        RunInputs Inputs;
        Inputs.Arguments = {A, B};
        Term Operands[] = {Terms.getConstant(From, A),
                           Terms.getConstant(From, B)};
        ASSERT_EQ(
            Machine.run(Inputs, {}).Returned,
            Terms.apply(O, ArrayRef(Operands, getArity(O)), To)->getValue())
            << A.toString() << ", " << B.toString();
      }
  });
}

/// Unlike constants, variables reach the solver's encodings.
static void solveForResults(SolverContext &Context, Op O, Sort From, Sort To,
                            const BigInt &B, bool AsCircuit) {
  TermBuilder Terms;
  Solver Finder(Context, {});
  if (AsCircuit)
    Finder.keepBits();
  auto Pin = [&](const BigInt &Number) {
    Term Variable = Terms.createVariable(From, "x");
    Finder.add(Terms.eq(Variable, Terms.getConstant(From, Number)));
    return Variable;
  };
  SmallVector<Term> Right;
  for (const BigInt &A : getEdges(From))
    for (Term Second : {Pin(B), Terms.getConstant(From, B)})
      Right.push_back(Terms.eq(
          Terms.apply(
              O, ArrayRef<Term>({Pin(A), Second}).take_front(getArity(O)), To),
          Terms.getConstant(To, evaluate(O, To, From, A, B))));
  Term AllRight = Terms.conjoin(Right);
  EXPECT_EQ(Finder.check(0, AllRight), Satisfiability::Sat) << B.toString();
  EXPECT_EQ(Finder.check(0, Terms.negate(AllRight)), Satisfiability::Unsat)
      << B.toString();
}

TEST(OperatorTest, SolverAgreesWithTheFolderOnEveryEdge) {
  SolverContext Context;
  forEachSignature({Sort::getBool(), Sort::getBits(8), Sort::getBits(32)},
                   [&](Op O, Sort From, Sort To) {
                     std::vector<BigInt> Edges = getEdges(From);
                     Edges.resize(
                         getArity(O) == 1 || From.isBool() ? 2 : Edges.size());
                     for (const BigInt &B : Edges)
                       for (bool AsCircuit : {false, true})
                         solveForResults(Context, O, From, To, B, AsCircuit);
                   });
}
