//===- NarrowIntegers.cpp - Exact arithmetic in a bit-vector --------------===//

#include "ts/IR/IRBuilder.h"
#include "ts/Transforms/Rules.h"

using namespace ts;

static constexpr size_t Unbounded = Sort::MaxWidth + 1;

static bool isExtension(const Instruction &I) {
  return I.is(Op::SExt) || I.is(Op::ZExt);
}

/// The bits, with the sign, that hold every integer in \p Test.
static size_t findWidth(const Function &Test) {
  // No fewer than C's `int` has, so that the usual test needs no extension.
  size_t Widest = 32;
  std::vector<size_t> Widths(Test.getNumIds(), Unbounded);
  for (const Instruction *I : Test.collect(Opcode::Apply)) {
    size_t Greatest = 0, Sum = 0;
    for (const Value *V : I->operands()) {
      const auto *C = dyn_cast<Constant>(V);
      size_t Bits = C ? C->getValue().bitLength() + 1 : Widths[V->getId()];
      Greatest = std::max(Greatest, Bits);
      Sum += Bits;
    }
    size_t &Bits = Widths[I->getId()];
    if (isExtension(*I))
      Bits = std::max(I->getOperand(0)->getType().getWidth(), 1U) +
             I->is(Op::ZExt);
    else if (isComparison(I->getOp()))
      Bits = Greatest;
    else if (I->is(Op::Add) || I->is(Op::Sub) || I->is(Op::Neg))
      Bits = Greatest + 1;
    else if (I->is(Op::Mul))
      Bits = Sum;
    if (Bits >= Unbounded)
      return Unbounded;
    Widest = std::max(Widest, Bits);
  }
  return Widest;
}

void ts::narrowIntegers(Function &Test) {
  size_t Width = findWidth(Test);
  if (Width == Unbounded || Test.collect(isExtension).empty())
    return;
  Type Narrow = Type::getBits(Width);
  std::vector<Value *> Replacements(Test.getNumIds());
  for (Instruction *I : Test.collect(Opcode::Apply)) {
    IRBuilder B = IRBuilder::before(*I);
    SmallVector<Value *, 2> Operands;
    for (Value *V : I->operands())
      if (const auto *C = dyn_cast<Constant>(V))
        Operands.push_back(B.getConstant(Narrow, C->getValue()));
      else
        Operands.push_back(isExtension(*I) ? V : Replacements[V->getId()]);
    bool IsWideEnough = isExtension(*I) && Operands[0]->getType() == Narrow;
    Replacements[I->getId()] =
        IsWideEnough ? Operands[0] : B.createOp(I->getOp(), Operands, Narrow);
    I->erase();
  }
  Replacements.resize(Test.getNumIds());
  Test.replaceUses(Replacements);
}
