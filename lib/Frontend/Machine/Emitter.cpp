//===- Emitter.cpp - A notation for what instructions do ------------------===//

#include "Emitter.h"

namespace ts::machine {
static const BigInt *findNumber(Expr A) {
  auto *C = dyn_cast<Constant>(A.V);
  return C ? &C->getValue() : nullptr;
}

static Expr makeConstant(IRBuilder *Builder, Type Ty, const BigInt &Number) {
  return {Builder, Builder->getConstant(Ty, normalize(Ty, Number))};
}

bool Expr::is(int64_t Number) const {
  const BigInt *Own = findNumber(*this);
  return Own && *Own == normalize(V->getType(), Number);
}

Expr Expr::like(int64_t Number) const {
  return makeConstant(Builder, V->getType(), Number);
}

static Expr emitUnary(Op O, Expr A, Type Result) {
  if (const BigInt *Number = findNumber(A))
    return makeConstant(A.Builder, Result,
                        evaluate(O, Result, A.V->getType(), *Number, *Number));
  return {A.Builder, A.Builder->createOp(O, A.V, Result)};
}

Expr operator~(Expr A) {
  if (auto *Inner = dyn_cast<Instruction>(A.V); Inner && Inner->is(Op::Not))
    return {A.Builder, Inner->getOperand(0)};
  return emitUnary(Op::Not, A, A.V->getType());
}

/// Instruction sets spell moves and clears as arithmetic.
static std::optional<Expr> findIdentity(Op O, Expr A, Expr B) {
  switch (O) {
  case Op::And:
  case Op::Or:
    if (A.V == B.V || B.is(O == Op::And ? -1 : 0))
      return A;
    if (B.is(O == Op::And ? 0 : -1))
      return B;
    break;
  case Op::Xor:
    if (A.V == B.V)
      return A.like(0);
    [[fallthrough]];
  case Op::Add:
  case Op::Shl:
  case Op::LShr:
  case Op::AShr:
    if (B.is(0))
      return A;
    break;
  default:
    break;
  }
  return std::nullopt;
}

Expr emit(Op O, Expr A, ExprOrNumber Second) {
  Expr B = Second.like(A);
  const BigInt *X = findNumber(A), *Y = findNumber(B);
  if (X && Y) {
    Type Ty = A.V->getType(), Result = inferSort(O, {Ty, Ty});
    return makeConstant(A.Builder, Result, evaluate(O, Result, Ty, *X, *Y));
  }
  if (Y && O == Op::Sub)
    return A + (B.like(0) - B);
  if (X && (O == Op::Add || O == Op::And || O == Op::Or || O == Op::Xor))
    return emit(O, B, A);
  if (std::optional<Expr> Same = findIdentity(O, A, B))
    return *Same;
  return {A.Builder, A.Builder->createOp(O, {A.V, B.V})};
}

Expr choose(Expr Condition, Expr IfTrue, ExprOrNumber IfFalse) {
  Expr Other = IfFalse.like(IfTrue);
  if (findNumber(Condition))
    return Condition.is(0) ? Other : IfTrue;
  return {IfTrue.Builder,
          IfTrue.Builder->createOp(Op::Ite, {Condition.V, IfTrue.V, Other.V})};
}

Expr extend(Expr A, unsigned Width, bool IsSigned) {
  if (A.getWidth() == Width)
    return A;
  return emitUnary(IsSigned ? Op::SExt : Op::ZExt, A, Type::getBits(Width));
}

Expr extract(Expr A, unsigned Low, unsigned Width) {
  if (A.getWidth() == Width)
    return A;
  return emitUnary(Op::Trunc, lshr(A, Low), Type::getBits(Width));
}

Expr concatenate(ArrayRef<Expr> Parts) {
  unsigned Each = Parts[0].getWidth(), Width = Each * Parts.size();
  Expr Result = extend(Parts[0], Width);
  for (unsigned I = 1; I < Parts.size(); ++I)
    Result = Result | extend(Parts[I], Width) << I * Each;
  return Result;
}

Expr testBit(Expr A, unsigned Index) {
  return Index == A.getWidth() - 1 ? lt(A, 0) : ne(A & int64_t(1) << Index, 0);
}

Expr merge(Expr Old, Expr New, uint32_t Mask) {
  return (Old & ~Mask) | (New & Mask);
}

Expr rotateRight(Expr A, ExprOrNumber Amount) {
  Expr By = Amount.like(A);
  if (By.is(0) || By.is(A.getWidth()))
    return A;
  return lshr(A, By) | A << (A.like(A.getWidth()) - By);
}

Expr reverseBytes(Expr A) {
  SmallVector<Expr, 4> Bytes;
  for (unsigned End = A.getWidth(); End; End -= 8)
    Bytes.push_back(extract(A, End - 8, 8));
  return concatenate(Bytes);
}

Expr countLeadingZeros(Expr Word) {
  Expr Count = Word.like(0), Rest = Word;
  for (unsigned Step = 16; Step; Step /= 2) {
    Expr IsClear = ult(Rest, int64_t(1) << (32 - Step));
    Count = Count | choose(IsClear, Word.like(Step), 0);
    if (Step > 1)
      Rest = choose(IsClear, Rest << Step, Rest);
  }
  return choose(eq(Word, 0), Word.like(32), Count);
}

Expr multiplyWide(Expr A, Expr B, bool IsSigned) {
  return extend(A, 64, IsSigned) * extend(B, 64, IsSigned);
}

static Expr getSignBit(Expr A) { return A.like(1) << (A.getWidth() - 1); }
Expr negateFloat(Expr A) { return A ^ getSignBit(A); }
Expr clearFloatSign(Expr A) { return A & ~getSignBit(A); }

FloatOrder compareFloats(Expr A, Expr B) {
  Expr Infinity = A.like(A.getWidth() == 32 ? 0x7f800000 : 0x7ff0000000000000);
  Expr SizeA = clearFloatSign(A), SizeB = clearFloatSign(B);
  Expr Unordered = ult(Infinity, SizeA) | ult(Infinity, SizeB);
  // Numbers are ordered as their signed magnitudes are, and both zeros give 0.
  Expr X = choose(lt(A, 0), A.like(0) - SizeA, SizeA);
  Expr Y = choose(lt(B, 0), B.like(0) - SizeB, SizeB);
  Expr Ordered = ~Unordered;
  return {Ordered & lt(X, Y), Ordered & lt(Y, X), Ordered & eq(X, Y),
          Unordered};
}

Expr Emitter::constant(unsigned Width, int64_t Number) {
  return makeConstant(&Env.getBuilder(), Type::getBits(Width), Number);
}

Expr Emitter::load(Expr Address, unsigned Bytes) {
  return IsSupported ? wrap(Env.load(Address.V, Bytes))
                     : constant(8 * Bytes, 0);
}

Expr Emitter::apply(const Twine &Name, unsigned Width,
                    ArrayRef<Expr> Arguments) {
  SmallVector<Value *, 3> Values;
  for (Expr Argument : Arguments)
    Values.push_back(Argument.V);
  return wrap(Env.apply(Name.str(), Type::getBits(Width), Values));
}

Expr Emitter::unlessOpen(Expr IsOpen, Expr Usual, StringRef Name,
                         ArrayRef<Expr> Arguments) {
  if (IsOpen.is(0))
    return Usual;
  return choose(
      IsOpen, apply("unspecified." + Name, Usual.getWidth(), Arguments), Usual);
}

void Emitter::leave(Effect::Kind Kind, Expr Target) { Exit = {Kind, Target.V}; }

Effect Emitter::finish() {
  if (!IsSupported)
    return {Effect::Unsupported};
  for (auto [Address, V] : Stores)
    Env.store(Address, V);
  for (auto [R, V] : Writes)
    Env.write(R, V);
  return Exit;
}
} // namespace ts::machine
