//===- EmulatorTest.cpp - The lifters agree with Unicorn ------------------===//

#include "Emulator.h"
#include "ts/Support/Random.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/bit.h"
#include <gtest/gtest.h>

namespace ts::machine {
namespace {
/// Draws instructions of every supported opcode, and states to run them in.
class Comparison {
public:
  Comparison(Architecture Arch, std::unique_ptr<Emulator> Reference)
      : Target(describe(Arch)), L(Lifter::create(Arch)),
        Reference(std::move(Reference)) {
    for (StringRef Opcode : L->getSupportedOpcodes())
      Pools[Opcode];
  }

  /// Finds encodings from random words and \p Seeds, by flipping bits.
  void explore(bool IsThumb, ArrayRef<uint32_t> Seeds);
  /// Fails for each opcode that disagrees, or that has fewer than \p Wanted
  /// runs. With \p IsNeeded, the others may have no encoding.
  void checkAll(unsigned Wanted, function_ref<bool(StringRef)> IsNeeded = {});

private:
  struct Sample {
    uint32_t Word;
    bool IsThumb;
  };

  Setup decode(Sample From, uint32_t Address, uint8_t ITState = 0);
  Sample mutate(Sample From);
  uint64_t drawWord();
  uint64_t drawDouble();
  uint64_t drawDoubleword();
  void drawRegisters(Setup &S);
  bool isComparable(const Setup &S, const Outcome &Lifted);
  void check(StringRef Opcode, std::vector<Sample> &Pool, unsigned Wanted);

  const Description &Target;
  std::unique_ptr<Lifter> L;
  std::unique_ptr<Emulator> Reference;
  Random Dice{static_cast<uint64_t>(GTEST_FLAG_GET(random_seed))};
  llvm::StringMap<std::vector<Sample>> Pools;
  unsigned NumRuns = 0;
};
} // namespace

/// The first halfword of Thumb is the high one of \p From.
Setup Comparison::decode(Sample From, uint32_t Address, uint8_t ITState) {
  Setup S{Target.Arch};
  unsigned Order = Target.IsBigEndian ? 3 : From.IsThumb ? 2 : 0;
  for (unsigned I = 0; I < 4; ++I)
    S.Bytes.push_back(From.Word >> 8 * (I ^ Order));
  S.I = L->decode(S.Bytes, {Address, From.IsThumb, ITState});
  S.Bytes.resize(S.I.getSize());
  S.Opcode = L->getOpcodeName(S.I);
  return S;
}

Comparison::Sample Comparison::mutate(Sample From) {
  for (uint64_t Flips = Dice.below(4); Flips; --Flips)
    From.Word ^= 1u << Dice.below(32);
  // Fields of all zeros or all ones are often special.
  uint32_t Field = (Target.HasThumb ? 15u : 31u) << Dice.below(29);
  if (Dice.oneIn(4))
    From.Word = Dice.oneIn(2) ? From.Word | Field : From.Word & ~Field;
  return From;
}

void Comparison::explore(bool IsThumb, ArrayRef<uint32_t> Seeds) {
  std::vector<Sample> Found;
  auto Try = [&](Sample Next) {
    auto Pool = Pools.find(decode(Next, 0).Opcode);
    if (Pool == Pools.end() || llvm::count_if(Pool->second, [&](Sample S) {
                                 return S.IsThumb == IsThumb;
                               }) >= 3)
      return;
    Pool->second.push_back(Next);
    Found.push_back(Next);
  };
  for (uint32_t Word : Seeds)
    Try({Word, IsThumb});
  for (unsigned I = 0; I < 50000; ++I)
    Try({static_cast<uint32_t>(Dice.next()), IsThumb});
  for (size_t I = 0; I < Found.size(); ++I)
    for (unsigned Bit = 0; Bit < 32; ++Bit) {
      Try({Found[I].Word ^ 1u << Bit, IsThumb});
      Try(mutate(Found[I]));
    }
}

uint64_t Comparison::drawWord() {
  static constexpr uint32_t Edges[] = {0,      0,          32,        256,
                                       0x8000, 0x80000000, 0x7f800000};
  switch (Dice.below(6)) {
  case 0:
  case 1:
    return uint32_t(Dice.pick(Edges) + Dice.between(-1, 1));
  case 2:
    return Dice.below(70);
  case 3:
    return llvm::bit_cast<uint32_t>(Dice.between(-999, 999) /
                                    (Dice.oneIn(2) ? 7.0f : 2.0f));
  default:
    return uint32_t(Dice.next()) >> (Dice.oneIn(3) ? Dice.below(32) : 0);
  }
}

uint64_t Comparison::drawDouble() {
  static constexpr uint64_t Exponents[] = {0,    873,  874,  880,  896,
                                           897,  1022, 1023, 1054, 1055,
                                           1075, 1086, 1087, 2047};
  if (Dice.oneIn(2))
    return llvm::bit_cast<uint64_t>(Dice.between(-999, 999) /
                                    (Dice.oneIn(2) ? 7.0 : 2.0));
  return Dice.below(2) << 63 | Dice.pick(Exponents) << 52 |
         (Dice.oneIn(2) ? 0 : Dice.next() >> 12);
}

uint64_t Comparison::drawDoubleword() {
  switch (Dice.below(5)) {
  case 0:
    return Dice.next() >> Dice.below(64) & -16;
  case 1:
    return drawWord();
  case 2:
    return llvm::SignExtend64<32>(drawWord());
  default:
    uint64_t High = drawWord();
    return High << 32 | drawWord();
  }
}

void Comparison::drawRegisters(Setup &S) {
  // A few values for all registers, so that operands are often equal.
  uint64_t Words[5], Doubles[4];
  for (uint64_t &Each : Words)
    Each = Target.WordBits == 32 ? drawWord() : drawDoubleword();
  for (uint64_t &Each : Doubles)
    Each = Target.WordBits == 32 || Dice.oneIn(2) ? drawDouble()
                                                  : drawDoubleword();
  for (auto [Index, R] : llvm::enumerate(Target.Registers)) {
    bool IsDouble = R.Ty == Type::getBits(64) && !Target.isGeneral(Index);
    S.Registers.push_back(R.Ty.isBool() ? Dice.below(2)
                          : IsDouble    ? Dice.pick(Doubles)
                                        : Dice.pick(Words));
  }
  auto Get = [&](StringRef Name) -> uint64_t & {
    return S.Registers[findRegister(Target.Arch, Name)];
  };
  if (Target.HasThumb && Dice.oneIn(2))
    for (uint64_t *Low = &Get("s0"); Low < &Get("d31.high"); Low += 2) {
      uint64_t Double = Dice.pick(Doubles);
      Low[0] = uint32_t(Double);
      Low[1] = Double >> 32;
    }
  // These have bits that no program can set, or that the emulator cannot.
  const std::pair<StringRef, uint64_t> Masks[] = {
      {"fpcr", 0}, {"primask", 1}, {"basepri", 0xff}, {"faultmask", 1},
      {"ipsr", 0}, {"control", 3}, {"other_sp", ~3u}};
  for (auto [Name, Mask] : Masks)
    if (Name == "fpcr" ? Target.Arch == Architecture::AArch64
                       : Target.IsThumbOnly)
      Get(Name) &= Mask;
  if (Target.IsThumbOnly)
    Get("sp") &= ~3u;
}

/// PowerPC leaves the other half of the result open.
static bool convertsToWord(StringRef Opcode) {
  return Opcode.starts_with("FCTIW") || Opcode.ends_with("XWS");
}

bool Comparison::isComparable(const Setup &S, const Outcome &Lifted) {
  // The emulator's PowerPC wrongly converts a large number as it does a NaN.
  if (S.Opcode.starts_with("FCTI") || S.Opcode.starts_with("XSCVDP"))
    for (auto [Old, New] : llvm::zip(S.Registers, Lifted.Registers))
      if (Old != New && (uint32_t(New) | 1u << 31) == UINT32_MAX)
        return false;
  auto Stored = Lifted.Stored.lower_bound(CodePage);
  bool StoresToCode =
      Stored != Lifted.Stored.end() && Stored->first < CodePage + PageSize;
  // Its ARM does not always stop after a jump to the pc.
  if (Target.HasThumb && Lifted.Next != S.I.Next &&
      Lifted.Next.Address - S.I.At.Address <= 8)
    return false;
  // It is unpredictable where a jump to a misaligned ARM address goes.
  bool IsAligned = Lifted.Next.IsThumb || Lifted.Next.Address % 4 == 0;
  return Lifted.Kind != Effect::Unsupported && Lifted.IsDetermined &&
         !StoresToCode && IsAligned && Lifted.Next.Address != S.I.At.Address;
}

/// Empty if the two agree.
static std::string findDifference(const Setup &S, const Outcome &Lifted,
                                  const Outcome &Expected) {
  auto Contrast = [](const Twine &What, uint64_t Ours, uint64_t Theirs) {
    return (What + " is " + llvm::utohexstr(Ours) + ", not " +
            llvm::utohexstr(Theirs))
        .str();
  };
  uint64_t Defined = convertsToWord(S.Opcode) ? UINT32_MAX : UINT64_MAX;
  if (Lifted.Kind != Expected.Kind)
    return Contrast("the effect", Lifted.Kind, Expected.Kind);
  for (Register R = 0; R < S.Registers.size(); ++R)
    if ((Lifted.Registers[R] ^ Expected.Registers[R]) & Defined)
      return Contrast(describe(S.Arch).Registers[R].Name, Lifted.Registers[R],
                      Expected.Registers[R]);
  if (Lifted.Stored != Expected.Stored)
    return "the stores differ";
  if (Lifted.Kind == Effect::Next && Lifted.Next != Expected.Next)
    return Contrast(
        "the next IT state and pointer",
        uint64_t(Lifted.Next.ITState) << 32 | Lifted.Next.getPointer(),
        uint64_t(Expected.Next.ITState) << 32 | Expected.Next.getPointer());
  return "";
}

static std::string listRegisters(const Setup &S) {
  std::string Text;
  for (auto [R, Number] : llvm::zip(describe(S.Arch).Registers, S.Registers))
    Text += " " + R.Name + "=" + llvm::utohexstr(Number);
  return Text;
}

void Comparison::check(StringRef Opcode, std::vector<Sample> &Pool,
                       unsigned Wanted) {
  unsigned Runs = 0;
  for (unsigned Try = 0; Try < 2000 * Wanted && Runs < Wanted && !Pool.empty();
       ++Try) {
    Sample Next = mutate(Dice.pick(Pool));
    uint32_t Address =
        CodePage + 0x800 + (Next.IsThumb ? 2 : 4) * Dice.below(8);
    uint8_t ITState =
        Next.IsThumb && Dice.oneIn(3)
            ? Dice.below(14) << 4 | (Dice.oneIn(2) ? 8 : Dice.between(1, 15))
            : 0;
    Setup S = decode(Next, Address, ITState);
    if (S.Opcode != Opcode)
      continue;
    drawRegisters(S);
    Outcome Lifted = evaluateLifted(*L, S, Dice.oneIn(4) ? Dice.next() : 0);
    if (!isComparable(S, Lifted))
      continue;
    Outcome Expected = Reference->run(S, Lifted);
    if (!Expected.IsDetermined)
      continue;
    std::string Difference = findDifference(S, Lifted, Expected);
    ASSERT_TRUE(Difference.empty())
        << Opcode.str() << ' ' << std::hex << S.I.Encoding << " ("
        << L->print(S.I) << "), IT state " << unsigned(ITState) << ": "
        << Difference << "\nfrom" << listRegisters(S);
    Pool.push_back(Next);
    ++Runs;
  }
  NumRuns += Runs;
  EXPECT_EQ(Runs, Wanted) << "too few runs of " << Opcode.str();
}

void Comparison::checkAll(unsigned Wanted,
                          function_ref<bool(StringRef)> IsNeeded) {
  std::vector<StringRef> Opcodes = L->getSupportedOpcodes();
  llvm::sort(Opcodes);
  llvm::erase_if(Opcodes, [&](StringRef Opcode) {
    // With 64 bits, Unicorn's comparisons of floats do not set their field.
    // They share their rule with the 32-bit ones.
    bool IsBroken = Target.TablePointer &&
                    (Opcode.starts_with("FCMP") || Opcode.starts_with("XSCMP"));
    return IsBroken || (IsNeeded && !IsNeeded(Opcode) && Pools[Opcode].empty());
  });
  for (StringRef Opcode : Opcodes)
    check(Opcode, Pools[Opcode], Wanted);
  testing::Test::RecordProperty("opcodes", Opcodes.size());
  testing::Test::RecordProperty("runs", NumRuns);
}

// The seeds are encodings with too many fixed bits to meet by chance.
static constexpr uint32_t ThumbSeeds[] = {
    0xf3af8000, 0xf3bf8f5b, 0xbf000000, 0xdf000000, 0xdefe0000, 0xdef90000,
    0xee1d0f70, 0xeef1fa10, 0xeeb50a40, 0xe8d0f001, 0xfb91f0f2, 0xebb10f02,
    0xf10d0d04, 0xf1ad0d04, 0xf20d0d04, 0xf2ad0d04, 0xe8d01f4f, 0xe8c01f42,
    0xe8501f00, 0xf3bf8f2f, 0xe8d0237f, 0xf3ef8010, 0xf3808810, 0xb6720000,
    0xe8d01faf, 0xe8c01faf, 0xfeb80a40, 0xf36f0107, 0xf811f002, 0xf831f002,
    0xe8c02371, 0xf7f0a000, 0xfbe20163, 0xeb110f02, 0xea910f02, 0xea110f02,
    0xfab1f081, 0xfa91f081, 0xea4f0031};

static std::vector<uint32_t> listPowerPCSeeds() {
  std::vector<uint32_t> Seeds = {0x4e800020, 0x4e800420, 0x4e000020, 0x4f200020,
                                 0x60000000, 0x7fe00008, 0x44000002, 0x7c0802a6,
                                 0x7c0903a6, 0x7c180026, 0x7c180120};
  // Each extended opcode, with no register.
  for (uint32_t Primary : {4, 19, 31, 59, 60, 63})
    for (uint32_t Extended = 0; Extended < 2048; ++Extended)
      Seeds.push_back(Primary << 26 | Extended);
  return Seeds;
}

TEST(EmulatorTest, ARMAndThumbAgreeOnEveryOpcode) {
  Comparison C(Architecture::ARM, emulateARM(Architecture::ARM));
  C.explore(/*IsThumb=*/false,
            {0xe12fff1e, 0xe12fff33, 0xe1a0f00e, 0xe320f000, 0xe16f0f11,
             0xf57ff05b, 0xe7ffdefe, 0xef000000, 0xee1d0f70, 0xeef1fa10,
             0xeeb50a40, 0xe1902f9f, 0xe1801f92, 0xf57ff01f, 0xe7c7001f,
             0xe0000291, 0xe1020051});
  C.explore(/*IsThumb=*/true, ThumbSeeds);
  C.checkAll(32);
}

TEST(EmulatorTest, CortexMAgreesOnEveryOpcode) {
  Comparison C(Architecture::CortexM, emulateARM(Architecture::CortexM));
  C.explore(/*IsThumb=*/true, ThumbSeeds);
  // It shares the rules for ARM's own opcodes, which it cannot decode.
  std::vector<StringRef> OfARM =
      Lifter::create(Architecture::ARM)->getSupportedOpcodes();
  C.checkAll(
      16, [&](StringRef Opcode) { return !llvm::is_contained(OfARM, Opcode); });
}

TEST(EmulatorTest, AArch64AgreesOnEveryOpcode) {
  Comparison C(Architecture::AArch64, emulateAArch64());
  C.explore(/*IsThumb=*/false,
            {0xd65f03c0, 0xd63f0000, 0xd4000001, 0xd4200000, 0x00000000,
             0xd53bd040, 0xd51bd040, 0xd503201f, 0xd503233f, 0xd503211f,
             0xd5033bbf, 0xd5033f5f, 0xc8dffc20, 0xc85f7c20, 0xc8027c20,
             0xc8a07c41, 0xf8bfc020, 0x1e202008, 0x1e270000, 0x9eae0000,
             0x1e22c000, 0xdac00000, 0x5ef1b800, 0x7e30d800, 0x4e31b800,
             0x4e20b800, 0x4ea0f800, 0x4c407000, 0x0d40c000, 0x9b407c00});
  C.checkAll(8);
}

TEST(EmulatorTest, PowerPCAgreesOnEveryOpcode) {
  Comparison C(Architecture::PPC32, emulatePowerPC(Architecture::PPC32));
  C.explore(/*IsThumb=*/false, listPowerPCSeeds());
  C.checkAll(16);
}

TEST(EmulatorTest, PPC64AgreesOnEveryOpcode) {
  Comparison C(Architecture::PPC64, emulatePowerPC(Architecture::PPC64));
  C.explore(/*IsThumb=*/false, listPowerPCSeeds());
  C.checkAll(8);
}

TEST(EmulatorTest, LittleEndianPPC64AgreesOnEveryOpcode) {
  Comparison C(Architecture::PPC64LE, emulatePowerPC(Architecture::PPC64LE));
  C.explore(/*IsThumb=*/false, listPowerPCSeeds());
  C.checkAll(4);
}
} // namespace ts::machine
