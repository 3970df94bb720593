//===- Operation.cpp - The operations of terms and of the IR --------------===//

#include "ts/SMT/Operation.h"
#include "ts/SMT/ArrayValue.h"
#include "ts/SMT/Float.h"
#include "llvm/Support/ErrorHandling.h"

using namespace ts;

namespace {
enum class Signature {
  LogicalUnary,
  Logical,
  Choice,
  Equality,
  Order,
  BitsOrder,
  ArithmeticUnary,
  Arithmetic,
  IntArithmetic,
  BitsArithmetic,
  Conversion,
  ArrayRead,
  ArrayWrite,
  FloatUnary,
  FloatArithmetic,
  FloatConversion
};

struct Description {
  llvm::StringLiteral Name;
  Signature Shape;
};

constexpr Description Descriptions[] = {
#define TS_OPERATION(Id, Name, Shape) {Name, Signature::Shape},
#include "ts/SMT/Operations.def"
};
} // namespace

static Signature signatureOf(Op O) {
  return Descriptions[static_cast<int>(O)].Shape;
}

std::string Sort::getName() const {
  static constexpr const char *Names[] = {"void", "bool", "int", "i",
                                          "real", "",     "ptr"};
  if (isArray())
    return "[" + getIndex().getName() + ": " + getElement().getName() + "]";
  return (IsFloat      ? "f"
          : IsUnsigned ? "u"
                       : Names[TheKind]) +
         (isBits() ? std::to_string(Width) : "");
}

StringRef ts::getName(Op O) { return Descriptions[static_cast<int>(O)].Name; }

std::optional<Op> ts::findOperation(StringRef Name) {
  for (const Description &D : Descriptions)
    if (D.Name == Name)
      return static_cast<Op>(&D - Descriptions);
  return std::nullopt;
}

unsigned ts::getArity(Op O) {
  switch (signatureOf(O)) {
  case Signature::LogicalUnary:
  case Signature::ArithmeticUnary:
  case Signature::Conversion:
  case Signature::FloatUnary:
  case Signature::FloatConversion:
    return 1;
  case Signature::Choice:
  case Signature::ArrayWrite:
    return 3;
  default:
    return 2;
  }
}

bool ts::isComparison(Op O) {
  Signature S = signatureOf(O);
  return S == Signature::Equality || S == Signature::Order ||
         S == Signature::BitsOrder;
}

bool ts::isConversion(Op O) { return signatureOf(O) == Signature::Conversion; }

static bool canConvert(Op O, Sort From, Sort To) {
  if (To.isReal())
    return O == Op::SExt && From.isInt();
  if (From.isBool())
    return O == Op::ZExt && To.isIntegral();
  auto [Narrow, Wide] =
      O == Op::Trunc ? std::pair(To, From) : std::pair(From, To);
  return Narrow.isBits() &&
         (Wide.isInt() ||
          (Wide.isBits() && Narrow.getWidth() < Wide.getWidth()));
}

Sort ts::inferSort(Op O, ArrayRef<Sort> Operands, Sort Target) {
  if (Operands.size() != getArity(O))
    return {};
  Sort S = Operands.back();
  Sort Array = Operands.front();
  bool IsAccess = O == Op::Read || O == Op::Write;
  if (IsAccess ? !Array.isArray() || Operands[1] != Array.getIndex()
               : S.isVoid() || (Operands.size() > 1 &&
                                Operands[Operands.size() - 2] != S))
    return {};
  auto If = [](bool Applies, Sort Result) { return Applies ? Result : Sort(); };
  switch (signatureOf(O)) {
  case Signature::LogicalUnary:
  case Signature::Logical:
    return If(S.isBool() || S.isBits(), S);
  case Signature::Choice:
    return If(Operands[0].isBool(), S);
  case Signature::Equality:
    return Sort::getBool();
  case Signature::Order:
    return If(S.isIntegral() || S.isReal(), Sort::getBool());
  case Signature::BitsOrder:
    return If(S.isBits(), Sort::getBool());
  case Signature::ArithmeticUnary:
  case Signature::Arithmetic:
    return If(S.isIntegral() || (S.isReal() && O != Op::Rem), S);
  case Signature::IntArithmetic:
    return If(S.isInt(), S);
  case Signature::BitsArithmetic:
    return If(S.isBits(), S);
  case Signature::Conversion:
    return If(canConvert(O, S, Target), Target);
  case Signature::ArrayRead:
    return Array.getElement();
  case Signature::ArrayWrite:
    return If(S == Array.getElement(), Array);
  case Signature::FloatUnary:
    return If(S == Sort::getBits(32) || S == Sort::getBits(64), S);
  case Signature::FloatArithmetic:
    return If(FloatFormat::fits(S), S);
  case Signature::FloatConversion:
    return If((O == Op::IToF ? S.isBits() : FloatFormat::fits(S)) &&
                  (O == Op::FToI ? Target.isBits() : FloatFormat::fits(Target)),
              Target);
  }
  llvm_unreachable("unknown signature");
}

BigInt ts::normalize(Sort S, const BigInt &Value) {
  if (S.isArray())
    return normalizeArray(S, Value);
  // A list of choices may be tried on a run that makes other ones.
  if (!Value.isNumber())
    return normalize(S, readElement(Value, 0));
  if (S.isBool())
    return !Value.isZero();
  return S.isBits() ? Value.wrapSigned(S.getWidth()) : Value;
}

static BigInt evaluateUnwrapped(Op O, Sort S, const BigInt &A,
                                const BigInt &B) {
  auto Unsigned = [&](const BigInt &V) { return V.wrapUnsigned(S.getWidth()); };
  auto Shift = [&] {
    return static_cast<unsigned>(
        std::min(Unsigned(B), BigInt(S.getWidth())).getSmall());
  };
  switch (O) {
  case Op::Not:
    return A ^ (S.isBool() ? 1 : -1);
  case Op::And:
    return A & B;
  case Op::Or:
    return A | B;
  case Op::Xor:
    return A ^ B;
  case Op::Eq:
    return A == B;
  case Op::Ne:
    return A != B;
  case Op::Lt:
    return A < B;
  case Op::Le:
    return A <= B;
  case Op::Gt:
    return A > B;
  case Op::Ge:
    return A >= B;
  case Op::ULt:
    return Unsigned(A) < Unsigned(B);
  case Op::ULe:
    return Unsigned(A) <= Unsigned(B);
  case Op::Neg:
    return -A;
  case Op::Add:
    return A + B;
  case Op::Sub:
    return A - B;
  case Op::Mul:
    return A * B;
  case Op::Div:
    if (B.isZero())
      return !S.isBits() ? 0 : A.isNegative() ? 1 : -1;
    return A / B;
  case Op::Rem:
    return B.isZero() ? A : A % B;
  case Op::EDiv:
    return B.isZero() ? BigInt() : (A - A.mod(B)) / B;
  case Op::EMod:
    return B.isZero() ? A : A.mod(B);
  case Op::UDiv:
    return B.isZero() ? BigInt(-1) : Unsigned(A) / Unsigned(B);
  case Op::URem:
    return B.isZero() ? A : Unsigned(A) % Unsigned(B);
  case Op::Shl:
    return A << Shift();
  case Op::LShr:
    return Unsigned(A) >> Shift();
  case Op::AShr:
    return A >> Shift();
  case Op::ZExt:
    return S.isBool() ? A : Unsigned(A);
  case Op::SExt:
  case Op::Trunc:
    return A;
  case Op::Read:
    return readElement(A, B);
  default:
    llvm_unreachable("not a unary or binary operation on integers");
  }
}

BigInt ts::evaluate(Op O, Sort Result, Sort Operand, const BigInt &A,
                    const BigInt &B) {
  BigInt Value = isOnFloats(O) ? evaluateOnFloats(O, Result, Operand, A, B)
                               : evaluateUnwrapped(O, Operand, A, B);
  return Result.isBits() ? Value.wrapSigned(Result.getWidth()) : Value;
}
