//===- IntegerSolver.h - Wrapping formulas, as integers ---------*- C++ -*-===//
#ifndef TS_SMT_INTEGERSOLVER_H
#define TS_SMT_INTEGERSOLVER_H

#include "IntegerEncoding.h"
#include "Z3Solver.h"

namespace ts {
/// Decides formulas over `iN` through their integer encoding.
class IntegerSolver {
public:
  IntegerSolver(std::shared_ptr<Z3Context> Context, Deadline Limit)
      : Backend(std::move(Context), Limit) {}

  /// \returns whether integers are the more promising view of \p Formulas.
  bool suits(ArrayRef<Term> Formulas);
  Satisfiability check(ArrayRef<Term> Formulas, uint64_t Budget);
  BigInt getValue(Term T) {
    Term Value = (*Model)(T);
    return Value->isConstant() ? Value->getValue() : BigInt();
  }
  std::optional<std::pair<BigInt, BigInt>> getRational(Term T) {
    return Backend.getRational(Encoding.encode(T));
  }

private:
  Term readVariable(Term Variable);

  TermBuilder Terms;
  IntegerEncoding Encoding{Terms};
  Z3Solver Backend;
  std::optional<Substitution> Model;
};
} // namespace ts

#endif // TS_SMT_INTEGERSOLVER_H
