//===- Lifter.cpp - The operands of AArch64 -------------------------------===//

#include "../RuleLifter.h"
#include "AArch64.h"

namespace ts::machine::aarch64 {
A64Emitter::A64Emitter(const Description &Target, const MachineInstruction &I,
                       Environment &Env, const Disassembler &MC)
    : Emitter(Target, I, Env), Opcode(MC.getOpcodeName(I)) {}

Expr A64Emitter::get(Field F, unsigned Width) {
  return number(F) == SP ? constant(Width, 0) : getOrSP(F, Width);
}

void A64Emitter::set(Field F, Expr E) {
  if (number(F) != SP)
    setOrSP(F, E);
}

Expr A64Emitter::getExtended(unsigned Width) {
  return extend(get(Rm, std::min(8u << field(13, 2), Width)), Width,
                /*IsSigned=*/field(15, 1));
}

static Register findHalf(unsigned Number, unsigned Bit) {
  return FirstVector + 2 * (Number % 32) + Bit / 64;
}

Lanes A64Emitter::getVector(unsigned Number, unsigned LaneWidth,
                            unsigned Width) {
  Lanes Result;
  for (unsigned Index = 0; Index < Width / LaneWidth; ++Index)
    Result.push_back(getLane(Number, LaneWidth, Index));
  return Result;
}

void A64Emitter::setVector(unsigned Number, ArrayRef<Expr> Result) {
  Lanes Halves = Result.size() * Result[0].getWidth() < 64
                     ? Lanes{extend(concatenate(Result), 64)}
                     : regroup(Result, 64);
  write(findHalf(Number, 0), Halves[0]);
  write(findHalf(Number, 64), Halves.size() > 1 ? Halves[1] : word(0));
}

Expr A64Emitter::getLane(unsigned Number, unsigned LaneWidth, unsigned Index) {
  unsigned Low = Index * LaneWidth;
  return resize(lshr(read(findHalf(Number, Low)), Low % 64), LaneWidth);
}

void A64Emitter::setLane(unsigned Number, unsigned Index, Expr E) {
  unsigned Low = Index * E.getWidth();
  Register Half = findHalf(Number, Low);
  uint64_t Mask = llvm::maskTrailingOnes<uint64_t>(E.getWidth()) << Low % 64;
  write(Half, E.getWidth() == 64
                  ? E
                  : merge(read(Half), extend(E, 64) << Low % 64, Mask));
}

void A64Emitter::setFlagsConditionally(const Flags &IfHolds) {
  Expr Holds = test(field(12, 4));
  auto Pick = [&](Expr Computed, bool Otherwise) {
    return Otherwise ? ~Holds | Computed : Holds & Computed;
  };
  Flags{Pick(IfHolds.Negative, field(3, 1)), Pick(IfHolds.Zero, field(2, 1)),
        Pick(IfHolds.Carry, field(1, 1)),
        Pick(IfHolds.Less, field(3, 1) != field(0, 1))}
      .write(*this, FirstFlag);
}

std::unique_ptr<Lifter> createLifter(const Description &Target) {
  static const Rules Table = [] {
    Rules All;
    for (auto *Add : {addArithmeticRules, addControlRules, addFloatRules,
                      addMemoryRules, addShuffleRules, addVectorRules})
      Add(All);
    return All;
  }();
  // It decodes more than it lifts, so that reports can name the rest.
  return std::make_unique<WordLifter<A64Emitter>>(
      Target, Table, "aarch64-linux-gnu",
      "+v8.5a,+fullfp16,+crypto,+sve2,+mte,+mops");
}
} // namespace ts::machine::aarch64
