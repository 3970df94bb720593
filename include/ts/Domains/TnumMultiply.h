//===- TnumMultiply.h - Products of tristate numbers ------------*- C++ -*-===//
#ifndef TS_DOMAINS_TNUMMULTIPLY_H
#define TS_DOMAINS_TNUMMULTIPLY_H

#include "ts/Domains/Tnum.h"
#include "llvm/Support/ErrorHandling.h"

namespace ts {
/// No known multiplication of tnums is both fast and optimal. docs/tnum.md
/// compares these. The first four are loops, and the rest combine them.
enum class MulVariant { Long, Linux17, Cgo22, Linux25, Both, Split, Max };

/// Long multiplication under way: A moves right and B left.
template <typename Word> struct MulState {
  using Number = BasicTnum<Word>;
  Number Sum, A, B;

  Number getNextSum(MulVariant Loop) const {
    Word One = A.Value.constant(1);
    auto ByLowestTrit = [&](Number IfOne, Number IfUnknown) {
      return Number::select(
          !(A.Value & One).isZero(), IfOne,
          Number::select((A.Mask & One).isZero(), Sum, IfUnknown));
    };
    Number Blurred = Sum + Number::subsetsOf(B.getHigh());
    switch (Loop) {
    case MulVariant::Long:
      return ByLowestTrit(Sum + B, Blurred);
    case MulVariant::Linux17:
      return ByLowestTrit(Sum, Blurred);
    case MulVariant::Cgo22:
      return ByLowestTrit(Sum + Number::subsetsOf(B.Mask), Blurred);
    default:
      return ByLowestTrit(Sum + B, Sum.join(Sum + B));
    }
  }
  MulState getNext(MulVariant Loop) const {
    Word One = A.Value.constant(1);
    return {getNextSum(Loop), A.lshr(One), B.shl(One)};
  }
  typename Word::Bool isDone() const { return A.getHigh().isZero(); }
};

/// Multiplies by \p Variant, leaving its loops and inner products to \p Parts.
/// A proof puts what it has already shown about those in their place.
template <typename Word, typename PartsT>
BasicTnum<Word> multiplyWith(PartsT &Parts, MulVariant Variant,
                             BasicTnum<Word> A, BasicTnum<Word> B) {
  using Number = BasicTnum<Word>;
  auto BothWays = [&](MulVariant Inner) {
    Number Forwards = Parts.multiply(Inner, A, B);
    return Forwards.meet(Parts.multiply(Inner, B, A));
  };
  // The two cases of the lowest unknown bit.
  auto Halves = [](Number X) {
    Word Bit = X.Mask & (X.Mask.constant(0) - X.Mask);
    return std::array{Number{X.Value, X.Mask ^ Bit},
                      Number{X.Value | Bit, X.Mask ^ Bit}};
  };

  Number Result = A.getEmpty();
  if (Word::isCertain(A.isEmpty() || B.isEmpty()))
    return Result;
  switch (Variant) {
  case MulVariant::Long:
    Result = Parts.runLoop(Variant, {A.getZero(), A, B});
    break;
  case MulVariant::Linux25:
    Result = Parts.runLoop(Variant, {A.getZero(), A, B});
    break;
  case MulVariant::Linux17:
    Result = Parts.runLoop(Variant, {Number::of(A.Value * B.Value), A, B});
    Result = Parts.runLoop(Variant, {Result, B, Number::of(A.Value)});
    break;
  case MulVariant::Cgo22:
    Result = Number::of(A.Value * B.Value) +
             Parts.runLoop(Variant, {A.getZero(), A, B});
    break;
  case MulVariant::Both:
    Result = BothWays(MulVariant::Linux25);
    break;
  case MulVariant::Split:
    for (Number X : Halves(A))
      for (Number Y : Halves(B)) {
        Number Product = Parts.multiply(MulVariant::Both, X, Y);
        Result = Result.join(Product.meet(Parts.getHull(X, Y)));
      }
    break;
  case MulVariant::Max:
    Result = Parts.multiply(MulVariant::Split, A, B);
    for (MulVariant Other : {MulVariant::Cgo22, MulVariant::Linux17})
      Result = Result.meet(BothWays(Other));
    break;
  }
  return Result.unless(A.isEmpty() || B.isEmpty());
}

/// Computes every part of a multiplication.
template <typename Word> struct Multiplier {
  using Number = BasicTnum<Word>;

  Number multiply(MulVariant Variant, Number A, Number B);
  static Number runLoop(MulVariant Loop, MulState<Word> State) {
    for (unsigned Left = State.A.getWidth();
         Left && !Word::isCertain(State.isDone()); --Left)
      State = State.getNext(Loop);
    return State.Sum;
  }
  /// What the least and the greatest product tell, if none between them wraps.
  static Number getHull(Number A, Number B) {
    auto [LowWraps, Low] = A.getLow().multiplyWide(B.getLow());
    auto [HighWraps, High] = A.getHigh().multiplyWide(B.getHigh());
    return Number::select(LowWraps == HighWraps, Number::range(Low, High),
                          A.getFull());
  }
};

template <typename Word>
[[gnu::flatten]] BasicTnum<Word>
Multiplier<Word>::multiply(MulVariant Variant, Number A, Number B) {
  return multiplyWith(*this, Variant, A, B);
}

extern template struct Multiplier<MachineWord>;

/// Split is the most precise variant that is monotone, as a fixpoint needs.
Tnum multiply(Tnum A, Tnum B, MulVariant Variant = MulVariant::Split);
} // namespace ts

#endif // TS_DOMAINS_TNUMMULTIPLY_H
