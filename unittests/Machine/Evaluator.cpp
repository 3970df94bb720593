//===- Evaluator.cpp - Running lifted IR on numbers -----------------------===//

#include "Execution.h"
#include "ts/Support/Random.h"
#include "llvm/ADT/bit.h"
#include <cmath>
#include <gtest/gtest.h>

namespace ts::machine {
uint8_t Setup::readByte(uint32_t Address) const {
  uint32_t Offset = Address - I.At.Address;
  if (Offset < Bytes.size())
    return Bytes[Offset];
  // Unicorn translates PowerPC up to the next branch, so fill the page with
  // them.
  if (Arch == Architecture::PPC32 &&
      Address - Emulator::CodePage < Emulator::PageSize)
    return Address % 4 ? 0 : 0x48;
  // Runs of zeros and ones make subnormal and infinite numbers.
  uint64_t Noise = Random(Address).next();
  return Noise >> 62 ? Noise : Noise >> 61 ? 0 : 0xff;
}

Register findRegister(Architecture Arch, StringRef Name) {
  const std::vector<RegisterInfo> &All = describe(Arch).Registers;
  return llvm::find_if(All, [&](auto &R) { return R.Name == Name; }) -
         All.begin();
}

template <typename T> static T calculate(StringRef Name, T A, T B, T C) {
  if (Name.consume_front("fn"))
    return -calculate(("f" + Name).str(), A, B, C);
  const std::map<StringRef, T> Results = {{"fadd", A + B},
                                          {"fsub", A - B},
                                          {"fmul", A * B},
                                          {"fdiv", A / B},
                                          {"fmadd", std::fma(A, B, C)},
                                          {"fmsub", std::fma(A, B, -C)},
                                          {"fsqrt", std::sqrt(A)},
                                          {"fconvert", A}};
  return Results.at(Name);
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
    return supply(describe(S.Arch).Registers.at(R).Ty, Result.Registers[R],
                  ConstantMask >> R % 64 & 1);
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
    for (unsigned I = 0; I < Bytes; ++I)
      Result.Stored[locate(Address, I, Bytes)] = getBits(V) >> 8 * I;
  }

  Value *apply(StringRef Name, Type Ty, ArrayRef<Value *> Arguments) override;
  Value *choose(StringRef, Type Ty) override { return supply(Ty, 1); }
  void signal(StringRef, ArrayRef<Value *>) override { ++NumEffects; }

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
  uint32_t locate(Value *Address, unsigned Index, unsigned Bytes) {
    EXPECT_TRUE(Address->getType() == Type::getBits(32) && Bytes <= 4);
    return getBits(Address) +
           (describe(S.Arch).IsBigEndian ? Bytes - 1 - Index : Index);
  }

  BigInt getNumber(Value *V);
  uint64_t applyFloat(StringRef Name, StringRef Format, unsigned Width,
                      ArrayRef<uint64_t> Bits);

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
  SmallVector<BigInt, 3> In;
  for (Value *Each : I->operands()) {
    Types.push_back(Each->getType());
    In.push_back(getNumber(Each));
  }
  EXPECT_FALSE(inferSort(I->getOp(), Types, I->getType()).isVoid());
  return Known[V] = I->is(Op::Ite) ? In[In[0].isZero() ? 2 : 1]
                                   : evaluate(I->getOp(), I->getType(),
                                              Types[0], In[0], In.back());
}

/// The host's arithmetic stands in for the uninterpreted functions, which shows
/// that they get the right arguments in the right order.
uint64_t Evaluator::applyFloat(StringRef Name, StringRef Format, unsigned Width,
                               ArrayRef<uint64_t> Bits) {
  double In[3] = {};
  for (auto [Index, Each] : llvm::enumerate(Bits))
    In[Index] = Format == "f32" ? llvm::bit_cast<float>(uint32_t(Each))
                                : llvm::bit_cast<double>(Each);
  double Out;
  if (Name.ends_with("tofp"))
    Out = Name == "sitofp" ? int64_t(int32_t(Bits[0])) : int64_t(Bits[0]);
  else if (Name == "fptoui")
    Out = std::clamp<double>(In[0], 0, UINT32_MAX);
  else if (Name == "fptosi" || Name == "fctiwz")
    Out = std::clamp<double>(In[0], INT32_MIN, INT32_MAX);
  else if (Format == "f32")
    Out = calculate<float>(Name, In[0], In[1], In[2]);
  else
    Out = calculate(Name, In[0], In[1], In[2]);

  // The emulator's fctiwz wrongly treats a large number as a NaN.
  if (std::isnan(Out) || (Name == "fctiwz" && std::abs(Out) >= INT32_MAX)) {
    Result.IsDetermined = false;
    return 0;
  }
  if (Name.starts_with("fpto") || Name == "fctiwz")
    return static_cast<int64_t>(Out);
  if (Width == 32)
    return llvm::bit_cast<uint32_t>(float(Out));
  return llvm::bit_cast<uint64_t>(Format == "rounded" ? float(Out) : Out);
}

Value *Evaluator::apply(StringRef Name, Type Ty, ArrayRef<Value *> Arguments) {
  SmallVector<uint64_t, 3> Bits;
  for (Value *Each : Arguments)
    Bits.push_back(getBits(Each));
  auto [First, Second] = Name.split('.');
  if (First != "unspecified")
    return supply(Ty, applyFloat(First, Second, Ty.getWidth(), Bits));
  // Anything is allowed, and these are the emulator's choices.
  if (Second == "stfs")
    return supply(Ty, Bits[0] >> 63 << 31);
  return supply(Ty, Second == "mfocrf" ? 0 : Bits[0]);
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
