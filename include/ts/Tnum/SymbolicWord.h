//===- SymbolicWord.h - Words that are solver terms -------------*- C++ -*-===//
#ifndef TS_TNUM_SYMBOLICWORD_H
#define TS_TNUM_SYMBOLICWORD_H

#include "ts/Domains/Tnum.h"
#include "ts/SMT/Term.h"

namespace ts::tnum {
struct SymbolicBool {
  TermBuilder *Terms;
  Term T;

  SymbolicBool operator!() const { return {Terms, Terms->negate(T)}; }
  SymbolicBool operator&&(SymbolicBool B) const {
    return {Terms, Terms->conjoin(T, B.T)};
  }
  SymbolicBool operator||(SymbolicBool B) const {
    return {Terms, Terms->disjoin(T, B.T)};
  }
  SymbolicBool implies(SymbolicBool B) const { return !*this || B; }
  SymbolicBool iff(SymbolicBool B) const { return {Terms, Terms->eq(T, B.T)}; }
};

/// MachineWord's interface, on a bit-vector term.
struct SymbolicWord {
  using Bool = SymbolicBool;

  TermBuilder *Terms;
  Term T;

  SymbolicWord constant(uint64_t Value) const {
    return {Terms,
            Terms->getConstant(T->getSort(), BigInt::fromUnsigned(Value))};
  }
  Bool boolean(bool Value) const { return {Terms, Terms->getBool(Value)}; }
  unsigned getWidth() const { return T->getSort().getWidth(); }

  SymbolicWord operator~() const { return {Terms, Terms->apply(Op::Not, T)}; }
  SymbolicWord operator&(SymbolicWord B) const { return apply(Op::And, B); }
  SymbolicWord operator|(SymbolicWord B) const { return apply(Op::Or, B); }
  SymbolicWord operator^(SymbolicWord B) const { return apply(Op::Xor, B); }
  SymbolicWord operator+(SymbolicWord B) const { return apply(Op::Add, B); }
  SymbolicWord operator-(SymbolicWord B) const { return apply(Op::Sub, B); }
  /// Gives the same term for both orders.
  SymbolicWord operator*(SymbolicWord B) const {
    return T->getId() <= B.T->getId() ? apply(Op::Mul, B) : B * *this;
  }
  /// As in SMT-LIB, a division by zero gives all ones.
  SymbolicWord udiv(SymbolicWord B) const { return apply(Op::UDiv, B); }
  SymbolicWord getFullProduct(SymbolicWord B) const {
    return zextOrTrunc(2 * getWidth()) * B.zextOrTrunc(2 * getWidth());
  }
  std::pair<SymbolicWord, SymbolicWord> multiplyWide(SymbolicWord B) const {
    SymbolicWord Product = getFullProduct(B);
    return {Product.lshr(Product.constant(getWidth())).zextOrTrunc(getWidth()),
            Product.zextOrTrunc(getWidth())};
  }

  SymbolicWord shl(SymbolicWord By) const { return apply(Op::Shl, By); }
  SymbolicWord lshr(SymbolicWord By) const { return apply(Op::LShr, By); }
  SymbolicWord ashr(SymbolicWord By) const { return apply(Op::AShr, By); }
  SymbolicWord zextOrTrunc(unsigned Width) const {
    return resize(Op::ZExt, Width);
  }
  SymbolicWord sextOrTrunc(unsigned Width) const {
    return resize(Op::SExt, Width);
  }

  Bool isZero() const { return *this == constant(0); }
  Bool operator==(SymbolicWord B) const { return {Terms, Terms->eq(T, B.T)}; }
  Bool ule(SymbolicWord B) const { return {Terms, apply(Op::ULe, B).T}; }

  static SymbolicWord select(Bool If, SymbolicWord Then, SymbolicWord Else) {
    return {If.Terms, If.Terms->ite(If.T, Then.T, Else.T)};
  }
  static Bool select(Bool If, Bool Then, Bool Else) {
    return {If.Terms,
            Then.T == Else.T ? Then.T : If.Terms->ite(If.T, Then.T, Else.T)};
  }
  static bool isCertain(Bool Condition) { return Condition.T->isTrue(); }

private:
  SymbolicWord apply(Op O, SymbolicWord B) const {
    return {Terms, Terms->apply(O, {T, B.T})};
  }
  SymbolicWord resize(Op Extension, unsigned Width) const {
    if (Width == getWidth())
      return *this;
    return {Terms, Terms->apply(Width < getWidth() ? Op::Trunc : Extension, T,
                                Sort::getBits(Width))};
  }
};

using SymbolicTnum = BasicTnum<SymbolicWord>;
} // namespace ts::tnum

#endif // TS_TNUM_SYMBOLICWORD_H
