//===- Range.cpp - Intervals, congruences and known bits ------------------===//

#include "ts/Domains/Range.h"
#include "llvm/Support/ErrorHandling.h"
#include "llvm/Support/MathExtras.h"

using namespace ts;

Range::Range(Interval I, Congruence C) : Bounds(I), Steps(C) {
  if (!Bounds.isEmpty() && C.getModulus() == 0) {
    Bounds = I.meet(Interval::of(C.getResidue()));
  } else if (!Bounds.isEmpty() && !C.isEverything()) {
    BigInt Low = I.getLow(), High = I.getHigh(), Residue = C.getResidue();
    if (I.hasLow())
      Low += (Residue - Low).mod(C.getModulus());
    if (I.hasHigh())
      High -= (High - Residue).mod(C.getModulus());
    Bounds = {Interval::of(Low).getLow(), Interval::of(High).getHigh()};
  }
  if (Bounds.isEmpty())
    *this = Range();
  else if (Bounds.isSingle())
    Steps = Congruence::of(Bounds.getLow());
}

Range Range::getFull(Sort S) {
  if (S.isBool())
    return Interval(0, 1);
  if (S.isBits() && S.getWidth() < 64)
    return Interval(llvm::minIntN(S.getWidth()), llvm::maxIntN(S.getWidth()));
  return Interval();
}

bool Range::includes(const Range &Other, Sort S) const {
  if (Other.isEmpty() || *this == Other)
    return true;
  return !isEmpty() && Bounds.includes(Other.Bounds) &&
         Steps.join(Other.Steps) == Steps &&
         (!hasBits() ||
          (hasKnownBits(S) && getBits(S).includes(Other.getBits(S))));
}

Range Range::join(const Range &Other, Sort S) const {
  if (isEmpty() || Other.isEmpty() || *this == Other)
    return isEmpty() ? Other : *this;
  Range Both(Bounds.join(Other.Bounds), Steps.join(Other.Steps));
  if (hasKnownBits(S) && !Both.isSingle())
    Both.storeBits(getBits(S).join(Other.getBits(S)));
  return Both;
}

Range Range::narrowTo(Interval NewBounds, Congruence NewSteps) const {
  Range Result(NewBounds, NewSteps);
  return hasBits() ? Result.meet(getStoredBits()) : Result;
}

Range Range::meet(const Range &Other) const {
  if (!Steps.intersects(Other.Steps))
    return {};
  bool OursIsFiner = Steps.getModulus() == 0 ||
                     (Other.Steps.getModulus() != 0 &&
                      Steps.getModulus() >= Other.Steps.getModulus());
  Range Both =
      narrowTo(Bounds.meet(Other.Bounds), OursIsFiner ? Steps : Other.Steps);
  return Other.hasBits() ? Both.meet(Other.getStoredBits()) : Both;
}

Range Range::widen(const Range &Next, Sort S) const {
  if (isEmpty() || Next.isEmpty())
    return join(Next, S);
  Range Widened(Bounds.widen(Next.Bounds)
                    .meet(getFull(S).Bounds.join(Bounds).join(Next.Bounds)),
                Steps.join(Next.Steps));
  if (!hasKnownBits(S))
    return Widened;
  // Reducing must not cut off a bound that an operand has not been reduced by.
  return Widened.meet(widenBits(getBits(S), Next.getBits(S)))
      .join(join(Next, S), S);
}

Op ts::negateComparison(Op O) {
  switch (O) {
  case Op::Eq:
    return Op::Ne;
  case Op::Ne:
    return Op::Eq;
  case Op::Lt:
    return Op::Ge;
  case Op::Le:
    return Op::Gt;
  case Op::Gt:
    return Op::Le;
  case Op::Ge:
    return Op::Lt;
  default:
    llvm_unreachable("not a signed comparison");
  }
}

Op ts::mirrorComparison(Op O) {
  switch (O) {
  case Op::Lt:
    return Op::Gt;
  case Op::Le:
    return Op::Ge;
  case Op::Gt:
    return Op::Lt;
  case Op::Ge:
    return Op::Le;
  default:
    return O;
  }
}

Range Range::restrict(Op O, const Range &Other) const {
  if (isEmpty() || Other.isEmpty())
    return {};
  auto Within = [&](Interval Allowed) {
    return Allowed.includes(Bounds) ? *this
                                    : narrowTo(Bounds.meet(Allowed), Steps);
  };
  Interval Below(Interval::MinusInfinity, 0), Above(0, Interval::Infinity);
  switch (O) {
  case Op::Eq:
    return meet(Other);
  case Op::Le:
    return Within(Other.Bounds + Below);
  case Op::Ge:
    return Within(Other.Bounds + Above);
  case Op::Lt:
    return Within(Other.Bounds + Interval(Interval::MinusInfinity, -1));
  case Op::Gt:
    return Within(Other.Bounds + Interval(1, Interval::Infinity));
  default:
    if (Other.isSingle() && Other.getSingle() == Bounds.getLow())
      return restrict(Op::Gt, Other);
    if (Other.isSingle() && Other.getSingle() == Bounds.getHigh())
      return restrict(Op::Lt, Other);
    return *this;
  }
}

/// The range of an exact result once it is wrapped into \p S.
static Range wrapInto(Sort S, Interval Bounds, Congruence Steps = {}) {
  Interval Full = Range::getFull(S).getBounds();
  if (S.isInt() ||
      (Bounds.hasLow() && Bounds.hasHigh() && Full.includes(Bounds)))
    return {Bounds, Steps};
  return {Full, Steps.wrap(S.getWidth())};
}

/// For operations that are only understood on operands that are not negative.
static Range applyToNaturals(Op O, Sort Result, Interval A, Interval B) {
  auto Shrunk = [&](auto Function) {
    return Interval(Function(A.getLow()),
                    A.hasHigh() ? Function(A.getHigh()) : Interval::Infinity);
  };
  switch (O) {
  case Op::And:
    return Interval(0, std::min(A.getHigh(), B.getHigh()));
  case Op::Or:
  case Op::Xor:
    return Interval(
        O == Op::Or ? std::max(A.getLow(), B.getLow()) : 0,
        std::min<uint64_t>(
            (A + B).getHigh(),
            llvm::NextPowerOf2(std::max(A.getHigh(), B.getHigh())) - 1));
  case Op::Div:
  case Op::UDiv:
  case Op::EDiv:
    if (B.getLow() == 0)
      break;
    return B.isSingle() ? Shrunk([&](int64_t X) { return X / B.getLow(); })
                        : Interval(0, A.getHigh());
  case Op::Rem:
  case Op::URem:
  case Op::EMod:
    return Interval(0, B.getLow() > 0 && B.hasHigh()
                           ? std::min(A.getHigh(), B.getHigh() - 1)
                           : A.getHigh());
  case Op::LShr:
  case Op::AShr:
    return B.isSingle() && B.getLow() < 63
               ? Shrunk([&](int64_t X) { return X >> B.getLow(); })
               : Interval(0, A.getHigh());
  default:
    break;
  }
  return Range::getFull(Result);
}

Range Range::apply(Op O, Sort Result, Sort Operand, const Range &A,
                   const Range &B) {
  return hasKnownBits(Operand) && !isOnFloats(O)
             ? applyWithBits(O, Result, Operand, A, B)
             : applyToNumbers(O, Result, Operand, A, B);
}

Range Range::applyToNumbers(Op O, Sort Result, Sort Operand, const Range &A,
                            const Range &B) {
  if (A.isEmpty() || B.isEmpty())
    return {};
  if (A.isSingle() && B.isSingle())
    return of(evaluate(O, Result, Operand, A.getSingle(), B.getSingle()));

  bool AreNatural = A.Bounds.getLow() >= 0 && B.Bounds.getLow() >= 0;
  switch (O) {
  case Op::Add:
    return wrapInto(Result, A.Bounds + B.Bounds, A.Steps + B.Steps);
  case Op::Sub:
    return wrapInto(Result, A.Bounds - B.Bounds, A.Steps - B.Steps);
  case Op::Mul:
    return wrapInto(Result, A.Bounds * B.Bounds, A.Steps * B.Steps);
  case Op::Neg:
    return applyToNumbers(Op::Sub, Result, Operand, of(0), A);
  case Op::Not:
    return applyToNumbers(Op::Sub, Sort::getInt(), Operand,
                          of(Result.isBool() ? 1 : -1), A);
  case Op::SExt:
    return A;
  case Op::Trunc:
    return wrapInto(Result, A.Bounds, A.Steps);
  case Op::ZExt:
    if (Operand.isBool() || AreNatural)
      return wrapInto(Result, A.Bounds, A.Steps);
    return Interval(
        0, Operand.getWidth() < 63
               ? static_cast<int64_t>(llvm::maxUIntN(Operand.getWidth()))
               : Interval::Infinity);
  case Op::ULt:
  case Op::ULe:
    return AreNatural
               ? apply(O == Op::ULt ? Op::Lt : Op::Le, Result, Operand, A, B)
               : getFull(Result);
  case Op::Or:
    if (Result.isBool())
      return Interval(std::max(A.Bounds.getLow(), B.Bounds.getLow()), 1);
    break;
  case Op::And:
    if (!AreNatural && (A.Bounds.getLow() >= 0 || B.Bounds.getLow() >= 0))
      return Interval(0, (A.Bounds.getLow() >= 0 ? A : B).Bounds.getHigh());
    break;
  case Op::Rem:
  case Op::EMod:
    if (B.isSingle() && B.getSingle() > 0) {
      int64_t Largest = B.getSingle() - 1;
      Interval Bounds(O == Op::EMod || AreNatural ? 0 : -Largest,
                      AreNatural ? std::min(Largest, A.Bounds.getHigh())
                                 : Largest);
      return {Bounds, A.Steps + Congruence::get(B.getSingle(), 0)};
    }
    break;
  default:
    if (isComparison(O))
      return Interval(A.restrict(negateComparison(O), B).isEmpty(),
                      !A.restrict(O, B).isEmpty());
  }
  return AreNatural ? applyToNaturals(O, Result, A.Bounds, B.Bounds)
                    : getFull(Result);
}
