//===- IntegerSolver.cpp - Wrapping formulas, decided as integers ---------===//

#include "IntegerSolver.h"
#include "ts/SMT/ArrayValue.h"
#include "llvm/ADT/STLExtras.h"

using namespace ts;

bool IntegerSolver::suits(ArrayRef<Term> Formulas) {
  for (Term Formula : Formulas)
    Encoding.encode(Formula);
  return !Encoding.isBitwise();
}

Term IntegerSolver::readVariable(Term Variable) {
  Sort S = Variable->getSort();
  BigInt Value = Backend.getValue(Encoding.encode(Variable));
  if (S.isArray()) {
    // The indices of wider arrays must not wrap onto ours.
    ArrayValue Array = ArrayValue::unpack(Value);
    std::erase_if(Array.Elements, [&](auto Element) {
      return normalize(S.getIndex(), Element.first) != Element.first;
    });
    Value = Array.pack(S);
  }
  return Terms.getConstant(S, Value);
}

Satisfiability IntegerSolver::check(ArrayRef<Term> Formulas, uint64_t Budget) {
  SmallVector<Term> Encoded;
  for (Term Formula : Formulas)
    Encoded.push_back(Encoding.encode(Formula));
  Encoded.push_back(Encoding.getDefinitions(Encoded));
  Backend.push();
  Backend.add(Terms.conjoin(Encoded));
  Satisfiability Answer = Backend.check(Budget);
  Backend.pop();
  Model.emplace(Terms,
                [this](Term Variable) { return readVariable(Variable); });
  bool IsSpurious = Answer == Satisfiability::Sat && !Encoding.isExact() &&
                    llvm::any_of(Formulas, [&](Term Formula) {
                      return getValue(Formula).isZero();
                    });
  return IsSpurious ? Satisfiability::Unknown : Answer;
}
