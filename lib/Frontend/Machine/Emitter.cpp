//===- Emitter.cpp - A notation for what instructions do ------------------===//

#include "Emitter.h"

namespace ts::machine {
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
  IRBuilder &Builder = Env.getBuilder();
  return {&Builder, Builder.getConstant(Type::getBits(Width), Number)};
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
