//===- Tnum.h - Tristate numbers --------------------------------*- C++ -*-===//
#ifndef TS_DOMAINS_TNUM_H
#define TS_DOMAINS_TNUM_H

#include "ts/Domains/TnumWord.h"
#include "ts/Support/LLVM.h"
#include <string>

namespace ts {
/// The words that agree with Value outside Mask: each bit is 0, 1 or unknown.
/// The two share no bit, unless the tnum is empty: then they mean nothing.
///
/// Every operator here gives the least tnum that covers all its results, as
/// `ts-tnum prove` shows on this very code. Operands have the same width.
template <typename Word> struct BasicTnum {
  using Bool = typename Word::Bool;
  using Shift = Word (Word::*)(Word) const;

  Word Value, Mask;
  Bool Empty = Value.boolean(false);

  static BasicTnum of(Word X) { return {X, X.constant(0)}; }
  /// \p X with the bits \p Unknown forgotten.
  static BasicTnum blur(Word X, Word Unknown) {
    return {X & ~Unknown, Unknown};
  }
  /// Any subset of the bits of \p X.
  static BasicTnum subsetsOf(Word X) { return {X.constant(0), X}; }
  /// Covers the unsigned interval from \p Low to \p High.
  static BasicTnum range(Word Low, Word High) {
    Word Unknown = Low ^ High;
    for (unsigned By = 1; By < Low.getWidth(); By *= 2)
      Unknown = Unknown | Unknown.lshr(Low.constant(By));
    return blur(Low, Unknown).unless(!Low.ule(High));
  }
  static BasicTnum select(Bool If, BasicTnum Then, BasicTnum Else) {
    return {Word::select(If, Then.Value, Else.Value),
            Word::select(If, Then.Mask, Else.Mask),
            Word::select(If, Then.Empty, Else.Empty)};
  }

  // Others of this width.
  BasicTnum getZero() const { return of(Value.constant(0)); }
  BasicTnum getFull() const { return subsetsOf(~Value.constant(0)); }
  BasicTnum getEmpty() const { return getZero().unless(Value.boolean(true)); }

  unsigned getWidth() const { return Value.getWidth(); }
  /// The least and the greatest member, unsigned.
  Word getLow() const { return Value; }
  Word getHigh() const { return Value | Mask; }
  Bool isEmpty() const { return Empty; }
  Bool contains(Word X) const { return !Empty && (X & ~Mask) == Value; }
  Bool includes(BasicTnum B) const {
    return B.isEmpty() || (contains(B.getLow()) && contains(B.getHigh()));
  }
  Bool operator==(BasicTnum B) const {
    return Word::select(Empty, B.Empty,
                        !B.Empty && Value == B.Value && Mask == B.Mask);
  }

  /// This, or the empty tnum if \p Impossible holds.
  BasicTnum unless(Bool Impossible) const {
    return {Value, Mask, Empty || Impossible};
  }

  BasicTnum join(BasicTnum B) const {
    BasicTnum Both = blur(Value, Mask | B.Mask | (Value ^ B.Value));
    return select(isEmpty(), B, select(B.isEmpty(), *this, Both));
  }
  BasicTnum meet(BasicTnum B) const {
    Word Conflicts = (Value ^ B.Value) & ~(Mask | B.Mask);
    return BasicTnum{Value | B.Value, Mask & B.Mask}.unless(
        eitherIsEmpty(B) || !Conflicts.isZero());
  }

  // A carry is known exactly when the two extreme results agree on it.
  BasicTnum operator+(BasicTnum B) const {
    return between(getLow() + B.getLow(), getHigh() + B.getHigh(),
                   Mask | B.Mask)
        .unless(eitherIsEmpty(B));
  }
  BasicTnum operator-(BasicTnum B) const {
    return between(getLow() - B.getHigh(), getHigh() - B.getLow(),
                   Mask | B.Mask)
        .unless(eitherIsEmpty(B));
  }
  BasicTnum operator-() const { return getZero() - *this; }

  BasicTnum operator&(BasicTnum B) const {
    return between(getLow() & B.getLow(), getHigh() & B.getHigh())
        .unless(eitherIsEmpty(B));
  }
  BasicTnum operator|(BasicTnum B) const {
    return between(getLow() | B.getLow(), getHigh() | B.getHigh())
        .unless(eitherIsEmpty(B));
  }
  BasicTnum operator^(BasicTnum B) const {
    return blur(Value ^ B.Value, Mask | B.Mask).unless(eitherIsEmpty(B));
  }
  BasicTnum operator~() const { return *this ^ of(~Value.constant(0)); }

  BasicTnum shl(Word By) const { return shift(&Word::shl, By); }
  BasicTnum lshr(Word By) const { return shift(&Word::lshr, By); }
  BasicTnum ashr(Word By) const { return shift(&Word::ashr, By); }
  BasicTnum shl(BasicTnum By) const { return shift(&Word::shl, By); }
  BasicTnum lshr(BasicTnum By) const { return shift(&Word::lshr, By); }
  BasicTnum ashr(BasicTnum By) const { return shift(&Word::ashr, By); }

  BasicTnum zextOrTrunc(unsigned Width) const {
    return {Value.zextOrTrunc(Width), Mask.zextOrTrunc(Width), Empty};
  }
  BasicTnum sextOrTrunc(unsigned Width) const {
    return {Value.sextOrTrunc(Width), Mask.sextOrTrunc(Width), Empty};
  }

private:
  Bool eitherIsEmpty(BasicTnum B) const { return isEmpty() || B.isEmpty(); }
  static BasicTnum between(Word X, Word Y) { return blur(X, X ^ Y); }
  static BasicTnum between(Word X, Word Y, Word Unknown) {
    return blur(X, (X ^ Y) | Unknown);
  }
  BasicTnum shift(Shift Move, Word By) const {
    return {(Value.*Move)(By), (Mask.*Move)(By), Empty};
  }
  /// The union of the shifts by each count in \p By. Its greatest member stands
  /// for all that move every bit out.
  BasicTnum shift(Shift Move, BasicTnum By) const {
    Word Always = ~Value.constant(0), Sometimes = Value.constant(0);
    for (unsigned I = 0; I <= getWidth(); ++I) {
      Word Count = I < getWidth() ? Value.constant(I) : By.getHigh();
      Bool Occurs = By.contains(Count);
      Always = Word::select(Occurs, Always & (getLow().*Move)(Count), Always);
      Sometimes =
          Word::select(Occurs, Sometimes | (getHigh().*Move)(Count), Sometimes);
    }
    return between(Always, Sometimes).unless(eitherIsEmpty(By));
  }
};

using Tnum = BasicTnum<MachineWord>;

/// The trits, most significant first, or "empty". A bit that is wrongly set in
/// both words shows as `!`.
std::string toString(Tnum A);
/// Reads 1 to 64 trits, each `0`, `1` or `?`, and nothing else.
std::optional<Tnum> parseTnum(StringRef Trits);

inline unsigned countUnknownBits(Tnum A) {
  return A.isEmpty() ? 0 : std::popcount(A.Mask.getUnsigned());
}
/// The least \p Limit members, in order.
std::vector<MachineWord> listMembers(Tnum A, size_t Limit = SIZE_MAX);
} // namespace ts

#endif // TS_DOMAINS_TNUM_H
