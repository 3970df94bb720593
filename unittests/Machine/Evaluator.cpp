//===- Evaluator.cpp - Running lifted IR on numbers -----------------------===//

#include "Execution.h"
#include "ts/SMT/Float.h"
#include "ts/Support/Random.h"
#include <gtest/gtest.h>

namespace ts::machine {
uint8_t Setup::readByte(uint64_t Address) const {
  Address &= AddressMask;
  uint64_t Offset = Address - I.At.Address;
  if (Offset < Bytes.size())
    return Bytes[Offset];
  // Unicorn translates PowerPC up to the next branch, so fill the page with
  // them.
  if (Address - CodePage < PageSize && describe(Arch).WidensFloats)
    return Address % 4 == (describe(Arch).IsBigEndian ? 0 : 3) ? 0x48 : 0;
  // Runs of zeros and ones make subnormal and infinite numbers.
  uint64_t Noise = Random(Address).next();
  return Noise >> 62 ? Noise : Noise >> 61 ? 0 : 0xff;
}

Register findRegister(Architecture Arch, StringRef Name) {
  const std::vector<RegisterInfo> &All = describe(Arch).Registers;
  return llvm::find_if(All, [&](auto &R) { return R.Name == Name; }) -
         All.begin();
}

namespace {
class Evaluator final : public Environment {
public:
  Evaluator(const Setup &S, uint64_t ConstantMask)
      : S(S), ConstantMask(ConstantMask) {
    Result.Registers = S.Registers;
  }

  IRBuilder &getBuilder() override { return Builder; }

  Value *read(Register R) override {
    // A folded float would hide that it has been a NaN.
    Type Ty = describe(S.Arch).Registers.at(R).Ty;
    bool MayFold = Ty.isBool() || describe(S.Arch).isGeneral(R);
    return supply(Ty, Result.Registers[R],
                  MayFold && ConstantMask >> R % 64 & 1);
  }

  void write(Register R, Value *V) override {
    EXPECT_EQ(V->getType(), describe(S.Arch).Registers.at(R).Ty);
    ++NumEffects;
    Result.Registers[R] = getBits(V);
  }

  Value *load(Value *Address, unsigned Bytes) override {
    ++NumEffects;
    uint64_t Data = 0;
    for (unsigned I = 0; I < Bytes; ++I)
      Data |= uint64_t(S.readByte(locate(Address, I, Bytes))) << 8 * I;
    return supply(Type::getBits(8 * Bytes), Data);
  }

  void store(Value *Address, Value *V) override {
    ++NumEffects;
    unsigned Bytes = V->getType().getWidth() / 8;
    if (Result.Stored.empty())
      Result.FirstStore = getBits(Address);
    for (unsigned I = 0; I < Bytes; ++I)
      Result.Stored[locate(Address, I, Bytes)] = getBits(V) >> 8 * I;
  }

  /// Anything is allowed, and the lifters pass the emulator's choice first.
  Value *apply(StringRef, Type Ty, ArrayRef<Value *> Arguments) override {
    return supply(Ty, getBits(Arguments[0]));
  }
  Value *choose(StringRef, Type Ty) override { return supply(Ty, 0); }

  void signal(StringRef Name, ArrayRef<Value *> Arguments) override {
    ++NumEffects;
    Result.Event = Name;
    for (Value *Each : Arguments)
      Result.Event += " " + std::to_string(getBits(Each));
  }

  uint64_t getBits(Value *V) {
    unsigned Width = V->getType().isBool() ? 1 : V->getType().getWidth();
    return getNumber(V).getSmall() & ~uint64_t(0) >> (64 - Width);
  }

  Outcome Result;
  unsigned NumEffects = 0;

private:
  Value *supply(Type Ty, uint64_t Bits, bool IsConstant = false) {
    BigInt Number = normalize(Ty, static_cast<int64_t>(Bits));
    if (IsConstant)
      return Builder.getConstant(Ty, Number);
    Value *V = Builder.createHavoc(Ty);
    Known[V] = Number;
    return V;
  }

  /// Where the \p Index th least significant byte lies.
  uint64_t locate(Value *Address, unsigned Index, unsigned Bytes) {
    const Description &Target = describe(S.Arch);
    EXPECT_TRUE(Address->getType() == Target.getWordType() &&
                Bytes <= Target.getWordBytes());
    return AddressMask &
           Target.wrap(getBits(Address) +
                       (Target.IsBigEndian ? Bytes - 1 - Index : Index));
  }

  BigInt getNumber(Value *V);

  const Setup &S;
  uint64_t ConstantMask;
  Module M{"lifted"};
  IRBuilder Builder =
      IRBuilder::atEnd(*M.createFunction("f")->createBlock("entry"));
  std::map<Value *, BigInt> Known;
};
} // namespace

BigInt Evaluator::getNumber(Value *V) {
  if (auto *C = dyn_cast<Constant>(V))
    return C->getValue();
  if (auto Found = Known.find(V); Found != Known.end())
    return Found->second;
  auto *I = cast<Instruction>(V);
  SmallVector<Type, 3> Types;
  for (Value *Each : I->operands())
    Types.push_back(Each->getType());
  EXPECT_FALSE(inferSort(I->getOp(), Types, I->getType()).isVoid());
  BigInt First = getNumber(I->getOperand(0));
  if (I->is(Op::Ite))
    return Known[V] = getNumber(I->getOperand(First.isZero() ? 2 : 1));
  BigInt Number = evaluate(I->getOp(), I->getType(), Types[0], First,
                           getNumber(I->operands().back()));
  if (isOnFloats(I->getOp()) && !I->is(Op::FToI) &&
      Number == FloatFormat(I->getType()).getNaN())
    Result.IsDetermined = false;
  return Known[V] = Number;
}

Outcome evaluateLifted(Lifter &L, const Setup &S, uint64_t ConstantMask) {
  Evaluator E(S, ConstantMask);
  E.Result.Next = S.I.Next;
  if (Value *Guard = L.liftGuard(S.I, E); Guard && !E.getBits(Guard))
    return E.Result;

  E.NumEffects = 0;
  Effect Exit = L.lift(S.I, E);
  if (Exit.TheKind == Effect::Jump || Exit.TheKind == Effect::Call)
    E.Result.Next = Position::fromPointer(S.Arch, E.getBits(Exit.Target));
  else
    E.Result.Kind = Exit.TheKind;
  if (Exit.TheKind == Effect::Call) {
    EXPECT_EQ(E.Result.Registers[describe(S.Arch).LinkRegister],
              S.I.Next.getPointer());
  }
  if (Exit.TheKind == Effect::Unsupported) {
    EXPECT_EQ(E.NumEffects, 0u) << L.print(S.I);
  }
  return E.Result;
}
} // namespace ts::machine
