//===- IntegerEncoding.h - Wrapping terms as integer ones -------*- C++ -*-===//
#ifndef TS_LIB_SMT_INTEGERENCODING_H
#define TS_LIB_SMT_INTEGERENCODING_H

#include "ts/SMT/Term.h"

namespace ts {
/// Rewrites terms over `iN` as terms over `int`, on which sums, comparisons and
/// division by constants are far easier than as circuits.
class IntegerEncoding {
public:
  explicit IntegerEncoding(TermBuilder &Terms) : Terms(Terms) {}

  /// An `iN` becomes its signed value. The result has that meaning only
  /// together with its definitions.
  Term encode(Term Root);
  /// What defines the variables of \p Encoded. Any values of the original
  /// variables can be extended to satisfy it.
  Term getDefinitions(ArrayRef<Term> Encoded);

  /// False once some operation was left arbitrary. Then `unsat` still carries
  /// over, but a model may not.
  bool isExact() const { return IsExact; }
  /// Whether so much is done to single bits that circuits suit it better.
  bool isBitwise() const { return !IsExact || NumBitFields > 16; }

private:
  /// For an `iN`, any integer that is congruent to it, and that one's bounds.
  /// Wrapping is put off until order matters.
  struct Number {
    Term Value = nullptr;
    BigInt Low, High;
  };

  Number encodeNode(Term T);
  Number encodeBits(Term T);
  Number constant(const BigInt &N) { return {Terms.getInt(N), N, N}; }
  Number add(const Number &A, const Number &B);
  Number subtract(const Number &A, const Number &B);
  Number multiply(const Number &A, const Number &B);
  Number choose(Term Condition, const Number &A, const Number &B);
  Number divide(Op O, const Number &A, const Number &B);
  Number lowBits(const Number &A, unsigned Count);
  Number bitwiseAnd(Term A, Term B);
  Number unfoldRead(Term Array, Term Index, unsigned Depth);
  Number shift(Op O, Term A, Term Count);
  Number wrap(const Number &N, unsigned Width, bool IsSigned);
  Number read(Term T, bool IsSigned);
  Term exact(Term T);
  Term equal(Term A, Term B);
  /// Defines \p Value to lie in the range of \p S.
  Number confine(Term Value, Sort S);
  Number approximate(Sort S);
  Term isWithin(Term Value, const BigInt &Low, const BigInt &High);

  TermBuilder &Terms;
  llvm::DenseMap<Term, Number> Encoded;
  llvm::DenseMap<std::pair<Term, unsigned>, Term> Wrapped;
  llvm::DenseMap<std::pair<Term, Term>, Number> Elements;
  llvm::DenseMap<Term, Term> Definitions;
  unsigned NumBitFields = 0;
  bool IsExact = true;
};
} // namespace ts

#endif // TS_LIB_SMT_INTEGERENCODING_H
