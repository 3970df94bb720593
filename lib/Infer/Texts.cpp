//===- Texts.cpp - Buffers that are worth a try ---------------------------===//

#include "ts/Infer/Texts.h"
#include "ts/SMT/ArrayValue.h"

using namespace ts;

/// Most parsers can be led everywhere by this many bytes.
static constexpr int64_t MaxLength = 64;

TextGenerator::TextGenerator(const Module &M) : Marks{0}, Limits{-1} {
  for (const Function *F : M.functions())
    for (const Instruction *Test : F->collect([](const Instruction &I) {
           return I.is(Opcode::Apply) && isComparison(I.getOp());
         }))
      for (const Value *Operand : Test->operands())
        if (const auto *Known = dyn_cast<Constant>(Operand);
            Known && Known->getType().isBits() && Known->getValue().abs() < 256)
          (Test->is(Op::Eq) || Test->is(Op::Ne) ? Marks : Limits)
              .push_back(Known->getValue().getSmall());
  for (std::vector<int64_t> *Bytes : {&Marks, &Limits}) {
    llvm::sort(*Bytes);
    Bytes->erase(llvm::unique(*Bytes), Bytes->end());
  }
}

int64_t TextGenerator::drawByte(Random &Dice) const {
  if (Dice.oneIn(2))
    return Dice.pick(Marks);
  if (Dice.oneIn(2))
    return Dice.between(0, Dice.oneIn(2) ? 16 : 255);
  int64_t Limit = Dice.pick(Limits);
  return Limit + Dice.between(-1, 1);
}

/// Overruns come from long runs of one kind, so most texts have few different
/// bytes.
BigInt TextGenerator::draw(Random &Dice, Sort S) const {
  ArrayValue Text{Dice.oneIn(2) ? 'a' : drawByte(Dice)};
  bool IsNoise = Dice.oneIn(4);
  std::vector<int64_t> Used(Dice.between(1, 4));
  for (int64_t &Byte : Used)
    Byte = drawByte(Dice);
  uint64_t Spacing = IsNoise ? 1 : uint64_t(2) << Dice.below(5);
  // As many bytes at any spacing, for a program that reads again and again.
  for (int64_t Count = 0, Index = 0; Count < MaxLength; ++Count) {
    Index += static_cast<int64_t>(Dice.below(Spacing));
    Text.Elements.emplace_back(Index++, IsNoise ? Dice.between(0, 255)
                                                : Dice.pick(Used));
  }
  return normalizeArray(S, Text.pack(S));
}

BigInt TextGenerator::mutate(Random &Dice, Sort S, const BigInt &Array) const {
  ArrayValue Text = ArrayValue::unpack(Array);
  auto At = static_cast<int64_t>(Dice.below(MaxLength >> Dice.below(4)));
  int64_t Shift = Dice.oneIn(2) ? 0 : Dice.oneIn(3) ? -1 : 1;
  for (auto &[Index, Element] : Text.Elements)
    if (Index >= At - std::min<int64_t>(Shift, 0) && Index < MaxLength)
      Index += Shift;
  if (Shift >= 0)
    Text.Elements.emplace_back(At, drawByte(Dice));
  return normalizeArray(S, Text.pack(S));
}
