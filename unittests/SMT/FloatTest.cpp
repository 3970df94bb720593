//===- FloatTest.cpp - One meaning for each operation on floats -----------===//

#include "ts/SMT/Float.h"
#include "ts/SMT/Printer.h"
#include "ts/SMT/Solver.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Program.h"
#include "gtest/gtest.h"

using namespace ts;

/// For the format of a width, what the interpreter makes of its edge values.
class FloatTest : public testing::TestWithParam<unsigned> {
protected:
  struct Operation {
    Op O;
    Sort Operand, Result;
  };
  static bool isBinary(Op O) { return O >= Op::FAdd && O <= Op::FDiv; }

  std::vector<Operation> getOperations() const {
    std::vector<Operation> All;
    for (Op O : {Op::FAdd, Op::FSub, Op::FMul, Op::FDiv, Op::FSqrt})
      if (O != Op::FSqrt || GetParam() <= 64)
        All.push_back({O, Float, Float});
    for (unsigned Width : {32, 64, 80})
      if (Width != GetParam())
        All.push_back({Op::FResize, Float, Sort::getBits(Width)});
    for (unsigned Width : {9, 33, 65}) {
      All.push_back({Op::FToI, Float, Sort::getBits(Width)});
      All.push_back({Op::IToF, Sort::getBits(Width), Float});
    }
    return All;
  }

  std::vector<BigInt> getEdges(const Operation &Tried) const {
    std::vector<BigInt> Edges;
    FloatFormat Format(Float);
    if (Tried.O == Op::IToF) {
      BigInt Half = BigInt(1) << (Tried.Operand.getWidth() - 1),
             Inexact = BigInt(1) << Format.Precision;
      Edges = {0,        1,           -1,          Half,
               Half - 1, Inexact + 1, Inexact + 3, -Inexact - 1};
    } else {
      auto FromInteger = [&](const BigInt &N) {
        return evaluate(Op::IToF, Float, Sort::getBits(80), N, 0);
      };
      BigInt Unit = BigInt(1)
                    << (Format.getFractionBits() + Format.hasLeadingBit()),
             Greatest = Format.getInfinity() - Unit +
                        (BigInt(1) << Format.getFractionBits()) - 1;
      Edges = {0,
               Format.getSignBit(),
               1,
               Format.getLeastNormal(),
               (BigInt(1) << Format.getFractionBits()) - 1,
               FromInteger(1),
               FromInteger(1) + 1,
               FromInteger(-1) - Unit,
               FromInteger(3),
               Greatest,
               Format.getInfinity(),
               Format.getInfinity() + Format.getSignBit(),
               Format.getInfinity() + 1};
      if (!isBinary(Tried.O))
        for (unsigned Power : {8, 32, 64})
          for (int Sign : {1, -1})
            llvm::append_values(Edges, FromInteger((BigInt(1) << Power) * Sign),
                                FromInteger(((BigInt(1) << Power) - 1) * Sign),
                                FromInteger((BigInt(1) << Power) * Sign) + 1);
    }
    for (BigInt &Edge : Edges)
      Edge = normalize(Tried.Operand, Edge);
    return Edges;
  }

  Term apply(const Operation &Tried, Term A, Term B) {
    return isBinary(Tried.O) ? Terms.apply(Tried.O, {A, B})
                             : Terms.apply(Tried.O, A, Tried.Result);
  }

  /// That on some edges \p Tried gives another result than the interpreter's.
  /// The solver has to build a circuit for variables, and need not for
  /// constants.
  Term differs(const Operation &Tried, bool UsesVariables) {
    Term X = Terms.createVariable(Tried.Operand, "x"),
         Y = Terms.createVariable(Tried.Operand, "y");
    std::vector<BigInt> Edges = getEdges(Tried);
    SmallVector<Term> Cases;
    for (const BigInt &A : Edges)
      for (const BigInt &B :
           ArrayRef(Edges).take_front(isBinary(Tried.O) ? Edges.size() : 1)) {
        Term First = Terms.getConstant(Tried.Operand, A),
             Second = Terms.getConstant(Tried.Operand, B),
             Wanted =
                 Terms.getConstant(Tried.Result, evaluate(Tried.O, Tried.Result,
                                                          Tried.Operand, A, B)),
             Given = UsesVariables ? apply(Tried, X, Y)
                                   : apply(Tried, First, Second);
        Cases.push_back(Terms.conjoin({Terms.eq(X, First), Terms.eq(Y, Second),
                                       Terms.negate(Terms.eq(Given, Wanted))}));
      }
    return Terms.disjoin(Cases);
  }

  const Sort Float = Sort::getBits(GetParam());
  TermBuilder Terms{TermBuilder::Folding::Off};
};

TEST_P(FloatTest, SolverAgreesWithInterpreter) {
  SolverContext Context;
  for (const Operation &Tried : getOperations())
    for (bool UsesVariables : {false, true}) {
      // Wider circuits of these take many seconds.
      if (UsesVariables && isBinary(Tried.O) && GetParam() > 32)
        continue;
      EXPECT_EQ(Solver(Context, {}).check(0, differs(Tried, UsesVariables)),
                Satisfiability::Unsat)
          << getName(Tried.O).str() << ' ' << Tried.Operand.getWidth() << " to "
          << Tried.Result.getWidth() << ' ' << UsesVariables;
    }
}

TEST_P(FloatTest, ScriptAgreesWithInterpreter) {
  llvm::ErrorOr<std::string> Z3 = llvm::sys::findProgramByName("z3");
  if (!Z3)
    GTEST_SKIP() << "z3 is not installed";
  llvm::SmallString<128> Script, Answer;
  ASSERT_FALSE(llvm::sys::fs::createTemporaryFile("floats", "smt2", Script));
  ASSERT_FALSE(llvm::sys::fs::createTemporaryFile("floats", "txt", Answer));
  llvm::FileRemover RemoveScript(Script), RemoveAnswer(Answer);
  SmallVector<Term> Differences;
  for (const Operation &Tried : getOperations())
    Differences.push_back(differs(Tried, /*UsesVariables=*/false));
  Term Formula = Terms.disjoin(Differences);
  ASSERT_FALSE(
      llvm::errorToBool(llvm::writeToOutput(Script, [&](raw_ostream &OS) {
        SMTLibPrinter Printer(OS);
        Printer.setLogic(Formula);
        Printer.assertFormula(Formula);
        OS << "(check-sat)\n";
        return Error::success();
      })));
  llvm::sys::ExecuteAndWait(*Z3, {*Z3, Script}, std::nullopt,
                            {std::nullopt, Answer.str(), Answer.str()});
  EXPECT_EQ((*llvm::MemoryBuffer::getFile(Answer))->getBuffer().str(),
            "unsat\n");
}

INSTANTIATE_TEST_SUITE_P(Widths, FloatTest, testing::Values(32, 64, 80));
