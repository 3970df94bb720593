//===- EmulatorTest.cpp - The lifters agree with Unicorn ------------------===//

#include "Execution.h"
#include "ts/Support/Random.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/bit.h"
#include <gtest/gtest.h>

namespace ts::machine {
namespace {
enum class InstructionSet : uint8_t { ARM, Thumb, PPC };

/// Draws instructions of every supported opcode, and states to run them in.
class Comparison {
public:
  explicit Comparison(Architecture Arch)
      : Arch(Arch), L(Lifter::create(Arch)), Reference(Arch) {}

  /// Finds encodings from random words and \p Seeds, by flipping bits.
  void explore(bool IsThumb, ArrayRef<uint32_t> Seeds);
  /// Fails for each opcode that disagrees, or that too few runs exercise.
  void checkAll();

private:
  struct Sample {
    uint32_t Word;
    bool IsThumb;
  };

  Setup decode(Sample From, uint32_t Address, uint8_t ITState = 0);
  Sample mutate(Sample From);
  uint64_t drawWord();
  uint64_t drawDouble();
  void drawRegisters(Setup &S);
  bool isComparable(const Setup &S, const Outcome &Lifted);
  void check(StringRef Opcode, std::vector<Sample> &Pool);

  Architecture Arch;
  std::unique_ptr<Lifter> L;
  Emulator Reference;
  Random Dice{static_cast<uint64_t>(GTEST_FLAG_GET(random_seed))};
  llvm::DenseMap<StringRef, std::vector<Sample>> Pools;
  unsigned NumRuns = 0;
};
} // namespace

/// The first halfword of Thumb is the high one of \p From.
Setup Comparison::decode(Sample From, uint32_t Address, uint8_t ITState) {
  Setup S{Arch};
  unsigned Order = Arch == Architecture::PPC32 ? 3 : From.IsThumb ? 2 : 0;
  for (unsigned I = 0; I < 4; ++I)
    S.Bytes.push_back(From.Word >> 8 * (I ^ Order));
  S.I = L->decode(S.Bytes, {Address, From.IsThumb, ITState});
  S.Bytes.resize(S.I.getSize());
  return S;
}

Comparison::Sample Comparison::mutate(Sample From) {
  for (uint64_t Flips = Dice.below(4); Flips; --Flips)
    From.Word ^= 1u << Dice.below(32);
  // Fields of all zeros or all ones are often special.
  uint32_t Field = (Arch == Architecture::ARM ? 15u : 31u) << Dice.below(29);
  if (Dice.oneIn(4))
    From.Word = Dice.oneIn(2) ? From.Word | Field : From.Word & ~Field;
  return From;
}

void Comparison::explore(bool IsThumb, ArrayRef<uint32_t> Seeds) {
  std::vector<Sample> Found;
  auto Try = [&](Sample Next) {
    StringRef Opcode = L->getOpcodeName(decode(Next, 0).I);
    std::vector<Sample> &Pool = Pools[Opcode];
    if (Opcode.empty() || llvm::count_if(Pool, [&](Sample S) {
                            return S.IsThumb == IsThumb;
                          }) >= 4)
      return;
    Pool.push_back(Next);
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
    return llvm::bit_cast<uint32_t>(Dice.between(-999, 999) / 7.0f);
  default:
    return uint32_t(Dice.next()) >> (Dice.oneIn(3) ? Dice.below(32) : 0);
  }
}

uint64_t Comparison::drawDouble() {
  static constexpr uint64_t Exponents[] = {0,   873, 874,  880,
                                           896, 897, 1023, 2047};
  if (Dice.oneIn(2))
    return llvm::bit_cast<uint64_t>(Dice.between(-999, 999) / 7.0);
  return Dice.below(2) << 63 | Dice.pick(Exponents) << 52 |
         (Dice.oneIn(2) ? 0 : Dice.next() >> 12);
}

void Comparison::drawRegisters(Setup &S) {
  // A few values for all registers, so that operands are often equal.
  uint64_t Words[] = {drawWord(), drawWord(), drawWord(), drawWord(),
                      drawWord()};
  uint64_t Doubles[] = {drawDouble(), drawDouble(), drawDouble(), drawDouble()};
  for (const RegisterInfo &R : describe(Arch).Registers)
    S.Registers.push_back(R.Ty.isBool()           ? Dice.below(2)
                          : R.Ty.getWidth() == 64 ? Dice.pick(Doubles)
                                                  : Dice.pick(Words));
  if (Arch == Architecture::ARM && Dice.oneIn(2))
    for (size_t End = S.Registers.size(), I = End - 64; I < End; I += 2) {
      uint64_t Double = Dice.pick(Doubles);
      S.Registers[I] = uint32_t(Double);
      S.Registers[I + 1] = Double >> 32;
    }
}

bool Comparison::isComparable(const Setup &S, const Outcome &Lifted) {
  auto Stored = Lifted.Stored.lower_bound(Emulator::CodePage);
  bool StoresToCode = Stored != Lifted.Stored.end() &&
                      Stored->first < Emulator::CodePage + Emulator::PageSize;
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
  if (Lifted.Kind != Expected.Kind)
    return Contrast("the effect", Lifted.Kind, Expected.Kind);
  for (Register R = 0; R < S.Registers.size(); ++R)
    if (Lifted.Registers[R] != Expected.Registers[R])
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

void Comparison::check(StringRef Opcode, std::vector<Sample> &Pool) {
  constexpr unsigned Wanted = 48;
  unsigned Runs = 0;
  for (unsigned Try = 0; Try < 400 * Wanted && Runs < Wanted && !Pool.empty();
       ++Try) {
    Sample Next = mutate(Dice.pick(Pool));
    uint32_t Address =
        Emulator::CodePage + 0x800 + (Next.IsThumb ? 2 : 4) * Dice.below(8);
    uint8_t ITState =
        Next.IsThumb && Dice.oneIn(3)
            ? Dice.below(14) << 4 | (Dice.oneIn(2) ? 8 : Dice.between(1, 15))
            : 0;
    Setup S = decode(Next, Address, ITState);
    if (L->getOpcodeName(S.I) != Opcode)
      continue;
    drawRegisters(S);
    Outcome Lifted = evaluateLifted(*L, S, Dice.oneIn(4) ? Dice.next() : 0);
    if (!isComparable(S, Lifted))
      continue;
    std::string Difference = findDifference(S, Lifted, Reference.run(S));
    ASSERT_TRUE(Difference.empty())
        << Opcode.str() << ' ' << std::hex << S.I.Encoding << " ("
        << L->print(S.I) << "), IT state " << unsigned(ITState) << ": "
        << Difference;
    Pool.push_back(Next);
    ++Runs;
  }
  NumRuns += Runs;
  EXPECT_EQ(Runs, Wanted) << "too few runs of " << Opcode.str();
}

void Comparison::checkAll() {
  std::vector<StringRef> Opcodes = L->getSupportedOpcodes();
  llvm::sort(Opcodes);
  for (StringRef Opcode : Opcodes)
    check(Opcode, Pools[Opcode]);
  testing::Test::RecordProperty("opcodes", Opcodes.size());
  testing::Test::RecordProperty("runs", NumRuns);
}

// The seeds are encodings with too many fixed bits to meet by chance.
TEST(EmulatorTest, ARMAndThumbAgreeOnEveryOpcode) {
  Comparison C(Architecture::ARM);
  C.explore(/*IsThumb=*/false, {0xe12fff1e, 0xe12fff33, 0xe1a0f00e, 0xe320f000,
                                0xe16f0f11, 0xf57ff05b, 0xe7ffdefe, 0xef000000,
                                0xee1d0f70, 0xeef1fa10, 0xeeb50a40});
  C.explore(/*IsThumb=*/true, {0xf3af8000, 0xf3bf8f5b, 0xbf000000, 0xdf000000,
                               0xdefe0000, 0xdef90000, 0xee1d0f70, 0xeef1fa10,
                               0xeeb50a40, 0xe8d0f001, 0xfb91f0f2, 0xebb10f02,
                               0xf10d0d04, 0xf1ad0d04, 0xf20d0d04, 0xf2ad0d04});
  C.checkAll();
}

TEST(EmulatorTest, PowerPCAgreesOnEveryOpcode) {
  Comparison C(Architecture::PPC32);
  C.explore(/*IsThumb=*/false,
            {0x4e800020, 0x4e800420, 0x4e000020, 0x4f200020, 0x60000000,
             0x7fe00008, 0x44000002, 0x7c0802a6, 0x7c0903a6, 0x7c0004ac,
             0x4c00012c, 0x7c0006ac, 0x4c000000, 0x7c180026, 0x7c180120});
  C.checkAll();
}
} // namespace ts::machine
