//===- ProductExpander.h - Products of unknowns only ------------*- C++ -*-===//
#ifndef TS_LIB_SMT_PRODUCTEXPANDER_H
#define TS_LIB_SMT_PRODUCTEXPANDER_H

#include "ts/SMT/Polynomial.h"

namespace ts {
/// Copies terms to another builder, distributing each product of integers over
/// the sums and choices in its factors. What is left are monomials.
class ProductExpander {
public:
  explicit ProductExpander(TermBuilder &Terms) : Terms(Terms) {}

  /// \returns null if the result would be too large.
  Term expand(Term Root);
  /// The variable of which \p Variable is the copy.
  Term getOriginal(Term Variable) const { return Originals.lookup(Variable); }

private:
  Term copyNode(Term T);
  Term multiply(Term A, Term B, unsigned Depth);
  Term distribute(Term A, Term B, unsigned Depth);

  TermBuilder &Terms;
  llvm::DenseMap<Term, Term> Copies, Originals;
  llvm::DenseMap<std::pair<Term, Term>, Term> Products;
  size_t StepsLeft = 0;
};

/// Whether \p T multiplies two integers, neither of them a constant.
bool isIntegerProduct(Term T);
} // namespace ts

#endif // TS_LIB_SMT_PRODUCTEXPANDER_H
