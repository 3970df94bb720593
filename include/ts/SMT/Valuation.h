//===- Valuation.h - The values of terms ------------------------*- C++ -*-===//
#ifndef TS_SMT_VALUATION_H
#define TS_SMT_VALUATION_H

#include "ts/SMT/ArrayValue.h"
#include "ts/SMT/RewriteRules.h"
#include "ts/SMT/Term.h"

namespace ts {
/// The value of the application \p T, where \p At gives that of each operand by
/// its position. \returns nothing if it is past the limits on size.
std::optional<BigInt> evaluateApplication(Term T, auto At) {
  if (T->is(Op::Ite))
    return At(At(0).isZero() ? 2 : 1);
  if (T->is(Op::Write))
    return writeElement(At(0), At(1), At(2));
  if (T->is(Op::Mul) && isTooLargeToMultiply(At(0), At(1)))
    return std::nullopt;
  size_t Last = T->operands().size() - 1;
  Sort Operand = T->getOperand(0)->getSort();
  BigInt Result = evaluate(T->getOp(), T->getSort(), Operand, At(0), At(Last));
  for (size_t I = 1; I < Last; ++I)
    Result = evaluate(T->getOp(), T->getSort(), Operand, Result, At(I));
  return Result;
}

/// Evaluates terms, given a value for each variable and call.
class Valuation {
public:
  /// Gives the value of one that was not set(). By default that is 0.
  using Source = std::function<BigInt(Term, Valuation &)>;
  explicit Valuation(Source Lookup = nullptr) : Lookup(std::move(Lookup)) {}
  Valuation(ArrayRef<Term> Variables, ArrayRef<BigInt> Values);

  /// Forgets all but the source.
  void clear() { *this = Valuation(std::move(Lookup)); }
  void set(Term T, BigInt Value) { Known[T] = std::move(Value); }
  BigInt operator()(Term Root);
  std::vector<BigInt> operator()(ArrayRef<Term> Roots);
  bool holds(Term Formula) { return !(*this)(Formula).isZero(); }
  /// False once a number grew too large to compute.
  bool isExact() const { return IsExact; }

private:
  BigInt compute(Term T);

  Source Lookup;
  llvm::DenseMap<Term, BigInt> Known;
  bool IsExact = true;
};
} // namespace ts

#endif // TS_SMT_VALUATION_H
