//===- KnownBitsTest.cpp - The analysis against real runs -----------------===//

#include "ts/Analysis/RangeAnalysis.h"
#include "ts/IR/IRBuilder.h"
#include "ts/IR/TextFormat.h"
#include "ts/Interpreter/Interpreter.h"
#include "ts/Support/Random.h"
#include "ts/Transforms/Scalar.h"
#include "llvm/Support/raw_ostream.h"
#include <gtest/gtest.h>

using namespace ts;

namespace {
/// Writes branches and loops over three words, with an `output` after each
/// step.
class ProgramWriter {
public:
  ProgramWriter(Function &F, Type Word, Random &Dice)
      : F(F), Word(Word), Dice(Dice),
        B(IRBuilder::atEnd(*F.createBlock("entry"))) {
    for (Slot *&Variable : Variables) {
      Variable = F.createLocal(Word, "v");
      B.createStore(Variable, Dice.oneIn(2) ? constant() : B.createHavoc(Word));
    }
    statements(2);
    B.createRet();
  }

private:
  Value *constant() {
    return B.getConstant(
        Word, normalize(Word, (Dice.oneIn(3)
                                   ? BigInt(1) << Dice.below(Word.getWidth())
                                   : 0) +
                                  Dice.between(-2, 6)));
  }
  Value *expression(unsigned Depth) {
    static constexpr Op Operations[] = {
        Op::And, Op::And, Op::Or,   Op::Xor,  Op::Add, Op::Sub,  Op::Mul,
        Op::Div, Op::Rem, Op::UDiv, Op::URem, Op::Shl, Op::LShr, Op::AShr};
    if (Depth == 0 || Dice.oneIn(4))
      return B.createLoad(Dice.pick(Variables));
    Value *Left = expression(Depth - 1);
    if (Dice.oneIn(8))
      return B.createOp(Dice.oneIn(2) ? Op::ZExt : Op::SExt,
                        B.createOp(Op::Trunc, Left, Type::getBits(3)), Word);
    return B.createOp(
        Dice.pick(Operations),
        {Left, Dice.oneIn(3) ? expression(Depth - 1) : constant()});
  }
  Value *condition() {
    static constexpr Op Tests[] = {Op::Eq, Op::Ne,  Op::Lt,
                                   Op::Ge, Op::ULt, Op::ULe};
    Value *Left = expression(2);
    return B.createOp(Dice.pick(Tests),
                      {Left, Dice.oneIn(3) ? expression(1) : constant()});
  }
  void statements(unsigned Depth) {
    for (unsigned Left = Dice.between(1, 4); Left; --Left) {
      Value *Result = expression(2);
      B.createStore(Dice.pick(Variables), Result);
      B.createOutput(Result);
      if (Depth == 0 || Dice.oneIn(3))
        continue;
      BasicBlock *Test = F.createBlock("test"), *Body = F.createBlock("body"),
                 *After = F.createBlock("after");
      B.createBr(Test);
      B.moveToEnd(*Test);
      B.createCondBr(Dice.oneIn(4) ? B.createHavoc(Type::getBool())
                                   : condition(),
                     Body, After);
      B.moveToEnd(*Body);
      statements(Depth - 1);
      B.createBr(Dice.oneIn(2) ? Test : After);
      B.moveToEnd(*After);
    }
  }

  Function &F;
  Type Word;
  Random &Dice;
  IRBuilder B;
  std::array<Slot *, 3> Variables;
};
} // namespace

static std::string print(const Module &M) {
  std::string Text;
  llvm::raw_string_ostream OS(Text);
  printModule(M, OS);
  return Text;
}

/// Shows \p See the values of a few seeded runs, each up to its 100th output.
static void
observe(const Module &M,
        function_ref<void(const Instruction &, const BigInt &)> See) {
  Interpreter Machine(M, [](const Instruction &I) {
    return I.is(Opcode::Output) || I.is(Opcode::Apply);
  });
  for (uint64_t Seed = 0; Seed < 8; ++Seed) {
    Random Dice(Seed);
    unsigned Outputs = 0;
    Machine.run(
        {}, {.Observe =
                 [&](const Instruction &I, Frame Values) {
                   See(I, Values[I.is(Opcode::Output) ? I.getOperand(0) : &I]);
                   return (Outputs += I.is(Opcode::Output)) < 100;
                 },
             .Choose =
                 [&](const Instruction &Havoc, Frame) {
                   Type Ty = Havoc.getType();
                   return normalize(
                       Ty, Seed % 2 || Ty.isBool()
                               ? Dice.between(-1, 1) * Dice.between(1, 9)
                               : BigInt::fromUnsigned(Dice.next()));
                 }});
  }
}

static std::vector<BigInt> outputsOf(const Module &M) {
  std::vector<BigInt> Outputs;
  observe(M, [&](const Instruction &I, const BigInt &Value) {
    if (I.is(Opcode::Output))
      Outputs.push_back(Value);
  });
  return Outputs;
}

TEST(KnownBitsTest, RangesCoverRunsAndSimplificationKeepsThem) {
  for (uint64_t Seed = 0; Seed < 400; ++Seed) {
    Random Dice(Seed);
    Module M("random");
    Function &F = *M.createFunction("main");
    ProgramWriter Writer(F, Type::getBits(Dice.pick(std::array{4, 8, 32, 64})),
                         Dice);
    promoteSlots(F);
    CFG Graph(F);
    LoopNest Nest(Graph);
    RangeAnalysis Ranges(Nest);
    bool Covers = true;
    observe(M, [&](const Instruction &I, const BigInt &Value) {
      Covers &= Ranges.isReachable(I.getParent()) &&
                (I.is(Opcode::Output) || Ranges.getRange(&I).contains(Value));
    });
    ASSERT_TRUE(Covers) << print(M);

    std::unique_ptr<Module> Simplified = M.clone();
    propagateConstants(Simplified->getEntry());
    ASSERT_TRUE(outputsOf(*Simplified) == outputsOf(M)) << print(M);
  }
}
