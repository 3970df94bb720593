//===- Valuation.cpp - The values of terms --------------------------------===//

#include "ts/SMT/Valuation.h"

using namespace ts;

Valuation::Valuation(ArrayRef<Term> Variables, ArrayRef<BigInt> Values) {
  for (auto [Variable, Value] : llvm::zip_equal(Variables, Values))
    set(Variable, Value);
}

BigInt Valuation::compute(Term T) {
  if (T->isConstant())
    return T->getValue();
  if (!T->isApplication())
    return Lookup ? Lookup(T, *this) : BigInt();
  std::optional<BigInt> Value =
      evaluateApplication(T, [&](size_t I) -> const BigInt & {
        return Known.find(T->getOperand(I))->second;
      });
  IsExact &= Value.has_value();
  return std::move(Value).value_or(0);
}

BigInt Valuation::operator()(Term Root) {
  visitBottomUp(
      Root, [&](Term T) { return Known.contains(T); },
      [&](Term T) { set(T, compute(T)); });
  return Known.find(Root)->second;
}

std::vector<BigInt> Valuation::operator()(ArrayRef<Term> Roots) {
  std::vector<BigInt> Values;
  for (Term T : Roots)
    Values.push_back((*this)(T));
  return Values;
}
