//===- LeapTest.cpp - Runs that leap against runs that do not -------------===//

#include "ts/IR/IRBuilder.h"
#include "ts/IR/TextFormat.h"
#include "ts/Interpreter/Interpreter.h"
#include "ts/Interpreter/RationalPolynomial.h"
#include "ts/Support/Random.h"
#include "ts/Transforms/Scalar.h"
#include "gtest/gtest.h"

using namespace ts;

namespace {
/// Builds a nest of counting loops over counters that wrap, carry and divide.
class NestBuilder {
public:
  NestBuilder(Module &M, Type Ty, Random &Dice)
      : M(M), F(*M.createFunction("main")), Ty(Ty), Dice(Dice),
        B(IRBuilder::atEnd(*F.createBlock("entry"))) {
    for (StringRef Name : {"a", "b", "c", "d"})
      Variables.push_back(M.createGlobal(Ty, Name));
    createHelper();
    createLoop(2, B.getConstant(Ty, Dice.between(60, 120)));
    B.createRet();
  }

private:
  Value *number(int64_t Low, int64_t High) {
    return B.getConstant(Ty, Dice.between(Low, High));
  }
  Value *atom() {
    return Dice.oneIn(2) ? number(-3, 9) : B.createLoad(Dice.pick(Variables));
  }
  Value *compare(Value *Left, Value *Right) {
    constexpr Op All[] = {Op::Eq, Op::Ne, Op::Lt,  Op::Le,
                          Op::Gt, Op::Ge, Op::ULt, Op::ULe};
    return B.createOp(All[Dice.below(Ty.isInt() ? 6 : 8)], {Left, Right});
  }

  void createHelper() {
    Helper = M.createFunction("helper", Ty);
    Argument *Given = Helper->addArgument(Ty, "given");
    Slot *Own = Helper->createLocal(Ty, "own");
    IRBuilder H = IRBuilder::atEnd(*Helper->createBlock("entry"));
    H.createStore(Own, H.createOp(Op::Add, {H.createLoad(Own), Given}));
    H.createStore(Variables[3], H.createOp(Op::Sub, {H.createLoad(Variables[3]),
                                                     H.getConstant(Ty, 1)}));
    H.createRet(H.createLoad(Own));
  }

  Value *createTerm(Value *Old) {
    constexpr Op OnInt[] = {Op::Div, Op::Rem, Op::EDiv, Op::EMod},
                 OnBits[] = {Op::Div, Op::Rem,  Op::UDiv, Op::URem, Op::And,
                             Op::Shl, Op::LShr, Op::AShr, Op::Xor};
    Value *Sum = B.createOp(Dice.oneIn(4) ? Op::Sub : Op::Add, {Old, atom()});
    switch (Dice.below(12)) {
    case 0:
    case 1:
      return B.createOp(Ty.isInt() ? Dice.pick(OnInt) : Dice.pick(OnBits),
                        {Dice.oneIn(2) ? Sum : atom(), number(-1, 7)});
    case 2:
      return B.createOp(Op::Mul, {number(-2, 2), atom()});
    case 3:
      return B.createOp(Op::Ite, {compare(Sum, number(0, 40)), Sum, atom()});
    case 4:
      return B.createCall(Helper, Sum);
    case 5:
      return B.createOp(Dice.oneIn(2) ? Op::ZExt : Op::SExt,
                        B.createOp(Op::Trunc, Sum, Type::getBits(5)), Ty);
    case 6:
      return B.createOp(Op::Neg, Old);
    default:
      return Sum;
    }
  }

  void createLoop(unsigned Depth, Value *Bound) {
    Slot *Counter = F.createLocal(Ty, "i");
    BasicBlock *Head = F.createBlock("head"), *Body = F.createBlock("body");
    B.createStore(Counter, number(0, 2));
    B.createBr(Head);
    B.moveToEnd(*Head);
    Value *Now = B.createLoad(Counter);
    Instruction *Test =
        B.createCondBr(B.createOp(Op::Lt, {Now, Bound}), Body, nullptr);
    B.moveToEnd(*Body);
    for (int64_t Left = Dice.between(1, 3); Left > 0; --Left)
      createStatement(Depth, Now);
    B.createStore(Counter, B.createOp(Op::Add, {Now, number(1, 2)}));
    B.createBr(Head);
    B.moveToEnd(*(Test->blocks()[1] = F.createBlock("exit")));
  }

  void createStatement(unsigned Depth, Value *Counter) {
    Slot *Target = Dice.pick(Variables);
    uint64_t Kind = Dice.below(Depth ? 10 : 6);
    B.createStep();
    if (Kind < 5) {
      B.createStore(Target, createTerm(B.createLoad(Target)));
    } else if (Kind == 5) {
      B.createAssert(
          B.createOp(Op::Ne, {B.createLoad(Target), number(20, 120)}), "met");
    } else if (Kind < 8) {
      createLoop(Depth - 1, Dice.oneIn(2) ? Counter : number(0, 30));
    } else {
      BasicBlock *Then = F.createBlock("then");
      Instruction *Test = B.createCondBr(
          compare(B.createLoad(Target), number(0, 30)), Then, nullptr);
      B.moveToEnd(*Then);
      B.createStore(Target, number(0, 1));
      createStatement(Depth - 1, Counter);
      B.createBr(Test->blocks()[1] = F.createBlock("join"));
      B.moveToEnd(*Test->blocks()[1]);
    }
  }

  Module &M;
  Function &F, *Helper = nullptr;
  Type Ty;
  Random &Dice;
  IRBuilder B;
  SmallVector<Slot *> Variables;
};
} // namespace

static std::unique_ptr<Module> parse(StringRef Text) {
  return llvm::cantFail(
      parseModule(llvm::cantFail(SourceFile::create("t.tsir", Text.str()))));
}

TEST(LeapTest, EndsInTheStateOfAPlainRun) {
  const Type Types[] = {Type::getInt(), Type::getInt(), Type::getBits(8),
                        Type::getBits(32)};
  unsigned NumLeapt = 0, NumFailed = 0;
  for (uint64_t Seed = 0; Seed < 900; ++Seed) {
    Random Dice(Seed);
    Module M("nest");
    NestBuilder(M, Dice.pick(Types), Dice);
    if (Dice.oneIn(2)) {
      inlineCalls(M.getEntry());
      promoteSlots(M.getEntry());
    }
    // What one run has learnt is applied to the others.
    Interpreter Plain(M), Leaping(M);
    for (int Run = 0; Run < 4; ++Run) {
      RunInputs Inputs;
      for (const Slot *S : M.globals())
        if (!Dice.oneIn(8))
          Inputs.set(*S, Dice.oneIn(4) ? Dice.between(-130, 130) : 0);
      RunResult Expected = Plain.run(
          Inputs,
          {.MaxBits = 1024, .IsReplay = true, .PlainIterations = ~uint64_t(0)});
      if (Expected.End == RunEnd::Maxsize)
        continue;
      RunResult Got = Leaping.run(
          Inputs, {.MaxBits = 1024, .IsReplay = true, .PlainIterations = 0});
      ASSERT_FALSE(Expected.HasLeapt);
      ASSERT_EQ(std::tie(Got.End, Got.Last, Got.Steps, Got.Iterations),
                std::tie(Expected.End, Expected.Last, Expected.Steps,
                         Expected.Iterations))
          << "seed " << Seed;
      for (const Slot *S : M.globals()) {
        const BigInt *A = Plain.getFinalValue(*S),
                     *B = Leaping.getFinalValue(*S);
        ASSERT_TRUE(A && B ? *A == *B : A == B) << "seed " << Seed;
        ASSERT_EQ(Plain.wasInputRead(*S), Leaping.wasInputRead(*S));
      }
      NumLeapt += Got.HasLeapt;
      NumFailed += Got.HasLeapt && Got.End == RunEnd::AssertionFailed;
    }
  }
  EXPECT_GT(NumLeapt, 750U);
  EXPECT_GT(NumFailed, 5U);
}

TEST(LeapTest, TellsAnEndlessLoopFromAVeryLongOne) {
  std::unique_ptr<Module> M = parse(R"(
    global @step: int
    func @main() {
    ^entry:
      %step: int = input @step
      br ^loop
    ^loop:
      %i: int = phi [1, ^entry], [%next, ^loop]
      %next: int = add %i, %step
      %again: bool = ne %next, 1000000000000000000000
      br %again, ^loop, ^exit
    ^exit:
      ret
    })");
  auto EndFor = [&](int64_t Step) {
    RunInputs Inputs;
    Inputs.set(*M->globals()[0], Step);
    return Interpreter(*M).run(Inputs, {.Fuel = 100000, .IsReplay = true}).End;
  };
  EXPECT_EQ(EndFor(1), RunEnd::Terminated);
  EXPECT_EQ(EndFor(3), RunEnd::Terminated);
  EXPECT_EQ(EndFor(2), RunEnd::Endless);
  EXPECT_EQ(EndFor(-1), RunEnd::Endless);
}

TEST(LeapTest, AnObserverMissesNothingUnlessItSaysSo) {
  std::unique_ptr<Module> M = parse(R"(
    func @main() {
    ^entry:
      br ^outer
    ^outer:
      %i: int = phi [0, ^entry], [%nexti, ^latch]
      br ^inner
    ^inner:
      %j: int = phi [0, ^outer], [%nextj, ^inner]
      %nextj: int = add %j, 1
      %more: bool = lt %nextj, 100000
      br %more, ^inner, ^latch
    ^latch:
      output %i
      %nexti: int = add %i, 1
      %again: bool = lt %nexti, 1000
      br %again, ^outer, ^exit
    ^exit:
      ret
    })");
  for (bool LeapsUnseen : {false, true}) {
    unsigned NumSeen = 0;
    auto Observe = [&](const Instruction &, Frame) { return ++NumSeen, true; };
    RunResult R =
        Interpreter(*M,
                    [](const Instruction &I) { return I.is(Opcode::Output); })
            .run({}, {.Fuel = 10000000,
                      .IsReplay = true,
                      .Observe = Observe,
                      .LeapsUnseen = LeapsUnseen});
    EXPECT_EQ(R.End, RunEnd::Terminated);
    EXPECT_EQ(NumSeen == 1000, !LeapsUnseen);
  }
}

TEST(RationalPolynomialTest, SubstitutionCommutesWithEvaluation) {
  Random Dice(1);
  auto Draw = [&] {
    RationalPolynomial P = Dice.between(-5, 5);
    for (int I = 0; I < 2; ++I)
      P = P * RationalPolynomial::of(Dice.below(3)) + Dice.between(-5, 5) -
          RationalPolynomial::of(Dice.below(3));
    return P;
  };
  for (int Round = 0; Round < 500; ++Round) {
    RationalPolynomial P = Draw() / Dice.between(1, 6), Q = Draw();
    std::vector<BigInt> Point{Dice.between(-9, 9), Dice.between(-9, 9),
                              Dice.between(-9, 9)};
    RationalPolynomial Both = P.substitute(1, Q);
    BigInt Left = Both.evaluateNumerator(Point) * P.getDenominator();
    Point[1] = Q.evaluateNumerator(Point);
    ASSERT_EQ(Left, P.evaluateNumerator(Point) * Both.getDenominator());
  }
}

TEST(RationalPolynomialTest, WhatIsLostStaysLostAndEqualsNothing) {
  RationalPolynomial P = RationalPolynomial::of(0) + 1;
  for (int I = 0; I < 6; ++I)
    P = P * P;
  for (const RationalPolynomial &Q :
       {P, P * 0, P + -P, P / 2, P.substitute(0, 1),
        RationalPolynomial::of(0).substitute(0, P)}) {
    EXPECT_TRUE(Q.isLost());
    EXPECT_FALSE(Q == P);
  }
}
