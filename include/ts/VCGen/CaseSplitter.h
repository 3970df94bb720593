//===- CaseSplitter.h - Computing case by case ------------------*- C++ -*-===//
#ifndef TS_VCGEN_CASESPLITTER_H
#define TS_VCGEN_CASESPLITTER_H

#include "ts/VCGen/WriteIndex.h"

namespace ts {
/// Applies operations to the leaves of choices among constants, as a decision
/// diagram does. The limits of a binary search or the ends of a ring buffer
/// then stay such choices, and the solver is spared their arithmetic.
class CaseSplitter {
public:
  explicit CaseSplitter(TermBuilder &Terms) : Terms(Terms) {}
  /// Means the same as TermBuilder::apply.
  Term apply(Op O, ArrayRef<Term> Operands, Sort Target);

private:
  bool isDiagram(Term T, unsigned Depth = 0);
  Term split(Op O, Term A, Term B, Sort Target);

  TermBuilder &Terms;
  WriteIndex Writes;
  llvm::DenseMap<Term, bool> IsDiagram;
  /// For the operation at hand.
  llvm::DenseMap<std::pair<Term, Term>, Term> Results;
  size_t NumCases = 0;
};
} // namespace ts

#endif
