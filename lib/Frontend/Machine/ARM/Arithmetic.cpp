//===- Arithmetic.cpp - Data processing -----------------------------------===//

#include "ARM.h"
#include "llvm/ADT/bit.h"

namespace ts::machine::arm {
namespace {
enum class ALU : uint8_t {
  And,
  Eor,
  Orr,
  Orn,
  Bic,
  Mov,
  Mvn,
  Tst,
  Teq,
  Add,
  Adc,
  Cmn,
  Sub,
  Sbc,
  Cmp,
  Rsb,
  Rsc
};

/// How the last operands give the second input.
enum class Input : uint8_t {
  Zero,
  Immediate,
  ImmediateWords,
  RotatedImmediate,
  ThumbImmediate,
  Register,
  ShiftedByImmediate,
  ShiftedByRegister
};

struct DataForm {
  ALU Operation;
  Input Second;
  /// Set if the opcode, and not an operand, tells the kind of shift.
  Shift Kind = Shift::None;
};

struct Shifted {
  Expr Result;
  /// Null if the carry stays, or nobody wants it.
  Expr CarryOut = {};
};
} // namespace

/// For shifts to the right, an amount of 0 stands for 32.
static unsigned decodeAmount(Shift Kind, unsigned Amount) {
  return !Amount && (Kind == Shift::ASR || Kind == Shift::LSR) ? 32 : Amount;
}

static Expr shiftBy(Expr A, Shift Kind, Expr Amount) {
  switch (Kind) {
  case Shift::ASR:
    return ashr(A, Amount);
  case Shift::LSR:
    return lshr(A, Amount);
  case Shift::ROR:
    return rotateRight(A, Amount & 31);
  default:
    return A << Amount;
  }
}

Expr ARMEmitter::shiftByConstant(Expr A, Shift Kind, unsigned Amount) {
  if (Kind == Shift::RRX)
    return lshr(A, 1) | extend(read(Carry), 32) << 31;
  return shiftBy(A, Kind, word(decodeAmount(Kind, Amount)));
}

void ARMEmitter::updateSignAndZero(Expr Result) {
  if (!SetsFlags)
    return;
  Expr IsNegative = lt(Result, 0);
  write(Negative, IsNegative);
  write(Zero, eq(Result, 0));
  write(Less, IsNegative ^ (read(Negative) ^ read(Less)));
}

static Shifted liftConstantShift(ARMEmitter &E, Expr A, Shift Kind,
                                 unsigned Amount, bool WantsCarry) {
  Expr Result = E.shiftByConstant(A, Kind, Amount);
  Amount = Kind == Shift::RRX ? 1 : decodeAmount(Kind, Amount);
  if (!WantsCarry || !Amount)
    return {Result};
  return {Result, testBit(A, Kind == Shift::LSL ? 32 - Amount : Amount - 1)};
}

static Shifted liftRegisterShift(ARMEmitter &E, Expr A, Shift Kind, Expr By,
                                 bool WantsCarry) {
  Expr Amount = By & 0xff, Result = shiftBy(A, Kind, Amount);
  if (!WantsCarry)
    return {Result};
  Expr LastOut =
      testBit(shiftBy(A, Kind, Amount - 1), Kind == Shift::LSL ? 31 : 0);
  return {Result, choose(eq(Amount, 0), E.read(Carry), LastOut)};
}

static Shifted liftSecondInput(ARMEmitter &E, DataForm Form, unsigned At,
                               bool WantsCarry) {
  auto Rotated = [&](uint32_t Number, bool IsRotated) {
    return Shifted{E.word(Number), IsRotated ? E.truth(Number >> 31) : Expr()};
  };
  bool IsKindGiven = Form.Kind != Shift::None;
  switch (Form.Second) {
  case Input::Zero:
    return {E.word(0)};
  case Input::Immediate:
    return {E.word(E.number(At))};
  case Input::ImmediateWords:
    return {E.word(E.number(At) * 4)};
  case Input::RotatedImmediate:
    return Rotated(llvm::rotr(E.number(At) & 0xff, 2 * (E.number(At) >> 8)),
                   E.number(At) >> 8);
  case Input::ThumbImmediate:
    return Rotated(E.number(At), E.field(26, 1) || E.field(14, 1));
  case Input::Register:
    return {E.getOrPC(At)};
  case Input::ShiftedByImmediate: {
    unsigned How = Form.Kind == Shift::RRX ? 0 : E.number(At + 1);
    return liftConstantShift(E, E.getOrPC(At),
                             IsKindGiven ? Form.Kind : Shift(How & 7),
                             IsKindGiven ? How : How >> 3, WantsCarry);
  }
  case Input::ShiftedByRegister:
    return liftRegisterShift(
        E, E.get(At), IsKindGiven ? Form.Kind : Shift(E.number(At + 2) & 7),
        E.get(At + 1), WantsCarry);
  }
  llvm_unreachable("unknown input");
}

static Expr liftSum(ARMEmitter &E, ALU Operation, Expr A, Expr B) {
  if (Operation == ALU::Rsb || Operation == ALU::Rsc)
    std::swap(A, B);
  bool Adds = Operation <= ALU::Cmn;
  bool Carries =
      Operation == ALU::Adc || Operation == ALU::Sbc || Operation == ALU::Rsc;
  Expr CarryIn = Carries ? E.read(Carry) : E.truth(!Adds);
  Expr Result =
      Adds ? A + B + extend(CarryIn, 32) : A - B - extend(~CarryIn, 32);
  if (E.SetsFlags)
    Flags::ofDifference(Result, A, Adds ? ~B : B, CarryIn).write(E, Negative);
  return Result;
}

static Expr liftLogic(ALU Operation, Expr A, Expr B) {
  switch (Operation) {
  case ALU::And:
  case ALU::Tst:
    return A & B;
  case ALU::Eor:
  case ALU::Teq:
    return A ^ B;
  case ALU::Orr:
    return A | B;
  case ALU::Orn:
    return A | ~B;
  case ALU::Bic:
    return A & ~B;
  case ALU::Mvn:
    return ~B;
  default:
    return B;
  }
}

static void liftData(ARMEmitter &E, DataForm Form) {
  ALU Operation = Form.Operation;
  bool IsLogic = Operation < ALU::Add;
  bool IsMove = Operation == ALU::Mov || Operation == ALU::Mvn;
  bool IsTest = Operation == ALU::Tst || Operation == ALU::Teq ||
                Operation == ALU::Cmp || Operation == ALU::Cmn;
  E.SetsFlags |= IsTest;
  // Of Thumb's forms, only the short add and mov may name the pc.
  if (Form.Second == Input::ShiftedByRegister ||
      (E.isThumb() && (E.I.getSize() == 4 || IsTest)))
    for (const Operand &Each : E.Operands)
      E.require(Each.TheKind != Operand::General || Each.Number != PC);

  unsigned SecondAt = IsMove || IsTest ? 1 : 2;
  Expr A = IsMove ? Expr() : E.getOrPC(SecondAt - 1);
  auto [B, CarryOut] =
      liftSecondInput(E, Form, SecondAt, IsLogic && E.SetsFlags);
  Expr Result =
      IsLogic ? liftLogic(Operation, A, B) : liftSum(E, Operation, A, B);
  if (IsLogic && E.SetsFlags) {
    E.updateSignAndZero(Result);
    if (CarryOut.V)
      E.write(Carry, CarryOut);
  }
  if (IsTest)
    return;
  if (!E.isPC(0))
    return E.set(0, Result);
  // With the S bit, this would return from an exception.
  E.require(!E.SetsFlags);
  E.jump(Result | E.isThumb());
}

static void addData(Rules &Table, const Twine &Names, DataForm Form) {
  Table.add(Names, [Form](ARMEmitter &E) { liftData(E, Form); });
}

static void addWideDataRules(Rules &Table) {
  using enum ALU;
  static constexpr std::pair<StringRef, ALU> Regular[] = {
      {"AND", And}, {"EOR", Eor}, {"ORR", Orr}, {"ORN", Orn}, {"BIC", Bic},
      {"TST", Tst}, {"TEQ", Teq}, {"ADD", Add}, {"ADC", Adc}, {"CMN", Cmn},
      {"SUB", Sub}, {"SBC", Sbc}, {"CMP", Cmp}, {"RSB", Rsb}, {"RSC", Rsc}};
  for (auto [Name, Operation] : Regular) {
    std::string Stem = Operation == Cmn ? "CMNz" : Name.str();
    if (Operation != Orn) {
      addData(Table, Name + "ri", {Operation, Input::RotatedImmediate});
      addData(Table, Stem + "rr", {Operation, Input::Register});
      addData(Table, Stem + "rsi", {Operation, Input::ShiftedByImmediate});
      addData(Table, Stem + "rsr", {Operation, Input::ShiftedByRegister});
    }
    if (Operation != Rsc) {
      addData(Table, "t2" + Name + "ri", {Operation, Input::ThumbImmediate});
      addData(Table, "t2" + Stem + "rr", {Operation, Input::Register});
      addData(Table, "t2" + Stem + "rs",
              {Operation, Input::ShiftedByImmediate});
    }
  }
}

static void addMoveRules(Rules &Table) {
  using enum ALU;
  addData(Table, "MOVi", {Mov, Input::RotatedImmediate});
  addData(Table, "MVNi", {Mvn, Input::RotatedImmediate});
  addData(Table, "t2MOVi", {Mov, Input::ThumbImmediate});
  addData(Table, "t2MVNi", {Mvn, Input::ThumbImmediate});
  addData(Table, "tMOVi8", {Mov, Input::Immediate});
  addData(Table, "MOVr tMOVr t2MOVr", {Mov, Input::Register});
  addData(Table, "MVNr tMVN t2MVNr", {Mvn, Input::Register});
  addData(Table, "MOVsi", {Mov, Input::ShiftedByImmediate});
  addData(Table, "MVNsi t2MVNs", {Mvn, Input::ShiftedByImmediate});
  addData(Table, "MOVsr", {Mov, Input::ShiftedByRegister});
  addData(Table, "MVNsr", {Mvn, Input::ShiftedByRegister});
  for (auto [Names, Kind] : {std::pair{"tLSLri t2LSLri", Shift::LSL},
                             {"tLSRri t2LSRri", Shift::LSR},
                             {"tASRri t2ASRri", Shift::ASR},
                             {"t2RORri", Shift::ROR},
                             {"t2RRX", Shift::RRX}})
    addData(Table, Names, {Mov, Input::ShiftedByImmediate, Kind});
  for (auto [Names, Kind] : {std::pair{"tLSLrr t2LSLrr", Shift::LSL},
                             {"tLSRrr t2LSRrr", Shift::LSR},
                             {"tASRrr t2ASRrr", Shift::ASR},
                             {"tROR t2RORrr", Shift::ROR}})
    addData(Table, Names, {Mov, Input::ShiftedByRegister, Kind});

  Table.add("tMOVSr", [](ARMEmitter &E) {
    E.SetsFlags = true;
    liftData(E, {Mov, Input::Register});
  });
  addWithThumb(Table, "MOVi16",
               [](ARMEmitter &E) { E.set(0, E.word(E.number(1))); });
  addWithThumb(Table, "MOVTi16", [](ARMEmitter &E) {
    E.set(0, (E.get(1) & 0xffff) | E.number(2) << 16);
  });
  Table.add("tADR t2ADR", [](ARMEmitter &E) {
    E.set(0, E.word((E.getPC() & ~3u) +
                    E.number(1) * (E.I.getSize() == 2 ? 4 : 1)));
  });
}

static void addThumbDataRules(Rules &Table) {
  using enum ALU;
  for (auto [Names, Operation] : {std::pair{"tAND", And},
                                  {"tEOR", Eor},
                                  {"tORR", Orr},
                                  {"tBIC", Bic},
                                  {"tTST", Tst},
                                  {"tADDrr tADDhirr tADDrSP tADDspr", Add},
                                  {"tADC", Adc},
                                  {"tCMNz", Cmn},
                                  {"tSUBrr", Sub},
                                  {"tSBC", Sbc},
                                  {"tCMPr tCMPhir", Cmp}})
    addData(Table, Names, {Operation, Input::Register});
  addData(Table, "tADDi3 tADDi8 t2ADDri12 t2ADDspImm t2ADDspImm12",
          {Add, Input::Immediate});
  addData(Table, "tSUBi3 tSUBi8 t2SUBri12 t2SUBspImm t2SUBspImm12",
          {Sub, Input::Immediate});
  addData(Table, "tCMPi8", {Cmp, Input::Immediate});
  addData(Table, "tADDrSPi tADDspi", {Add, Input::ImmediateWords});
  addData(Table, "tSUBspi", {Sub, Input::ImmediateWords});
  addData(Table, "tRSB", {Rsb, Input::Zero});
}

void addArithmeticRules(Rules &Table) {
  addWideDataRules(Table);
  addMoveRules(Table);
  addThumbDataRules(Table);
}
} // namespace ts::machine::arm
