//===- Arrays.cpp - Formulas on arrays of words, as plain words -----------===//

#include "Arrays.h"
#include "ts/SMT/ArrayValue.h"

using namespace ts;
using namespace ts::equiv;

Term ArrayRemover::readTop(Term Array, Term Index,
                           function_ref<Term(Term)> Below) {
  Sort Element = Array->getSort().getElement();
  if (Array->is(Op::Ite))
    return Terms.ite(Plain[Array->getOperand(0)], Below(Array->getOperand(1)),
                     Below(Array->getOperand(2)));
  if (Array->is(Op::Write))
    return Terms.ite(Terms.eq(Plain[Array->getOperand(1)], Index),
                     Plain[Array->getOperand(2)], Below(Array->getOperand(0)));
  if (Array->isConstant()) {
    ArrayValue Table = ArrayValue::unpack(Array->getValue());
    Term Result = Terms.getConstant(Element, Table.Default);
    for (auto [At, Held] : Table.Elements)
      Result =
          Terms.ite(Terms.eq(Index, Terms.getConstant(Index->getSort(), At)),
                    Terms.getConstant(Element, Held), Result);
    return Result;
  }
  Term Result = Terms.createVariable(Element, Array->getName());
  for (Cell Earlier : Cells[Array])
    if (Term IsSame = Terms.eq(Earlier.Index, Index); !IsSame->isFalse())
      Axioms.push_back(
          Terms.implies(IsSame, Terms.eq(Earlier.Element, Result)));
  Cells[Array].push_back({Index, Result});
  return Result;
}

Term ArrayRemover::read(Term Array, Term Index) {
  auto IsDone = [&](Term T) {
    return !T->getSort().isArray() || Elements.contains({T, Index});
  };
  visitBottomUp(Array, IsDone, [&](Term T) {
    Term Element = readTop(
        T, Index, [&](Term Inner) { return Elements.lookup({Inner, Index}); });
    Elements[{T, Index}] = Element;
  });
  return Elements.lookup({Array, Index});
}

Term ArrayRemover::remove(Term Formula) {
  constexpr size_t MaxNewTerms = 100000, MaxElements = 1000000;
  std::vector<Term> Subterms = collectSubterms(Formula);
  if (llvm::none_of(Subterms, [](Term T) { return T->is(Op::Read); }) ||
      llvm::any_of(Subterms, [](Term T) { return T->getSort().isInt(); }))
    return nullptr;
  unsigned MaxTerms = Terms.getNumTerms() + MaxNewTerms;
  for (Term T : Subterms) {
    if (Terms.getNumTerms() > MaxTerms || Elements.size() > MaxElements)
      return nullptr;
    if (T->getSort().isArray())
      continue;
    SmallVector<Term> Operands;
    for (Term Operand : T->operands())
      Operands.push_back(Plain.lookup(Operand));
    Term New = T;
    if (T->is(Op::Read))
      New = read(T->getOperand(0), Operands[1]);
    else if (T->is(Op::Eq) && !Operands[0])
      New = Terms.createVariable(T->getSort(), "arrays are equal");
    else if (T->isApplication())
      New = Terms.apply(T->getOp(), Operands, T->getSort());
    Plain[T] = New;
  }
  Axioms.push_back(Plain[Formula]);
  return Terms.conjoin(Axioms);
}

BigInt ArrayRemover::getValue(Term Variable,
                              function_ref<BigInt(Term)> Solved) const {
  if (!Variable->getSort().isArray())
    return Solved(Variable);
  ArrayValue Array;
  for (Cell Read : Cells.lookup(Variable))
    Array.Elements.emplace_back(Solved(Read.Index).getSmall(),
                                Solved(Read.Element).getSmall());
  return Array.pack(Variable->getSort());
}
