//===- Arrays.h - Formulas on arrays of words, as plain words ---*- C++ -*-===//
#ifndef TS_LIB_EQUIV_ARRAYS_H
#define TS_LIB_EQUIV_ARRAYS_H

#include "Oracle.h"

namespace ts::equiv {
/// Z3 bit-blasts a formula only if it has no arrays, and is far slower
/// otherwise.
class ArrayRemover {
public:
  explicit ArrayRemover(TermBuilder &Terms) : Terms(Terms) {}

  /// A formula without arrays that is satisfiable if \p Formula is. The
  /// converse may fail where arrays are compared. Null if there is nothing to
  /// gain.
  Term remove(Term Formula);
  /// The value of a variable of the given formula, from those of the new one.
  BigInt getValue(Term Variable, function_ref<BigInt(Term)> Solved) const;

private:
  struct Cell {
    Term Index, Element;
  };
  Term read(Term Array, Term Index);
  /// \p Below gives the element in an operand of \p Array.
  Term readTop(Term Array, Term Index, function_ref<Term(Term)> Below);

  TermBuilder &Terms;
  /// For each term that is no array.
  llvm::DenseMap<Term, Term> Plain;
  llvm::DenseMap<std::pair<Term, Term>, Term> Elements;
  /// What is read of each array variable.
  llvm::DenseMap<Term, std::vector<Cell>> Cells;
  std::vector<Term> Axioms;
};
} // namespace ts::equiv

#endif
