//===- LifterTest.cpp - What an emulator cannot check ---------------------===//

#include "Execution.h"
#include "gtest/gtest.h"

namespace ts::machine {
TEST(LifterTest, DecodingStopsAtTheEndOfTheBytes) {
  std::unique_ptr<Lifter> L = Lifter::create(Architecture::ARM);
  const uint8_t MoveWide[] = {0x40, 0xf2, 0x07, 0x00};
  const Position At{0x1000, /*IsThumb=*/true};
  EXPECT_EQ(L->print(L->decode(MoveWide, At)), "movw r0, #7");
  for (size_t Size = 0; Size < 4; ++Size)
    EXPECT_FALSE(L->decode(ArrayRef(MoveWide).take_front(Size), At).IsValid)
        << Size;
}

TEST(LifterTest, MisalignedCodeIsNotDecoded) {
  const uint8_t AddOnBoth[] = {0x38, 0x00, 0x80, 0xe2};
  for (Architecture Arch : {Architecture::ARM, Architecture::PPC32}) {
    std::unique_ptr<Lifter> L = Lifter::create(Arch);
    EXPECT_TRUE(L->decode(AddOnBoth, {0x1000}).IsValid);
    EXPECT_FALSE(L->decode(AddOnBoth, {0x1002}).IsValid);
  }
}

TEST(LifterTest, TheITStateComesFromThePositionAlone) {
  std::unique_ptr<Lifter> L = Lifter::create(Architecture::ARM);
  const uint8_t IfThenElse[] = {0x0c, 0xbf}, Move[] = {0x01, 0x20};
  Position First = L->decode(IfThenElse, {0x1000, true}).Next;
  EXPECT_EQ(L->print(L->decode(Move, {0x2000, true})), "movs r0, #1");
  MachineInstruction Then = L->decode(Move, First),
                     Else = L->decode(Move, Then.Next);
  EXPECT_EQ(L->print(Then), "moveq r0, #1");
  EXPECT_EQ(L->print(Else), "movne r0, #1");
  EXPECT_EQ(L->print(L->decode(Move, Else.Next)), "movs r0, #1");
}

TEST(LifterTest, WhatIsUnsupportedChangesNothing) {
  std::unique_ptr<Lifter> L = Lifter::create(Architecture::ARM);
  // ldm r0!, {r1, r2, pc}^ returns from an exception.
  machine::Setup S{.Arch = Architecture::ARM,
                   .Bytes = {0x06, 0x80, 0xf0, 0xe8}};
  S.I = L->decode(S.Bytes, {CodePage});
  S.Registers.resize(describe(S.Arch).Registers.size());
  Outcome Lifted = evaluateLifted(*L, S, 0);
  EXPECT_EQ(Lifted.Kind, Effect::Unsupported);
  EXPECT_EQ(Lifted.Registers, S.Registers);
}
} // namespace ts::machine
