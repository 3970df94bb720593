//===- CallRemover.cpp - Formulas without uninterpreted functions ---------===//

#include "ts/SMT/CallRemover.h"
#include "ts/SMT/Simplify.h"
#include "llvm/ADT/MapVector.h"

using namespace ts;

Term ts::getAxioms(TermBuilder &Terms, Term Formula) {
  SmallVector<Term> Axioms;
  for (Term T : collectSubterms(Formula))
    if (T->isCall() && T->getCallee().Axiom)
      Axioms.push_back(T->getCallee().Axiom(Terms, T));
  return Terms.conjoin(Axioms);
}

Term CallRemover::replace(Term Root) {
  visitBottomUp(
      Root, [&](Term T) { return StandIns.contains(T); },
      [&](Term T) {
        SmallVector<Term, 4> Operands;
        for (Term Operand : T->operands())
          Operands.push_back(StandIns.lookup(Operand));
        StandIns[T] =
            T->isCall()
                ? Terms.createVariable(T->getSort(), T->getCallee().Name)
            : T->operands().equals(Operands) ? T
                                             : Terms.rebuild(T, Operands);
      });
  return StandIns.lookup(Root);
}

Term CallRemover::remove(Term Formula) {
  std::vector<Term> Parts{Formula, getAxioms(Terms, Formula)};
  llvm::MapVector<const Symbol *, SmallVector<Term>> Calls;
  for (Term T : collectSubterms(Formula)) {
    if (!T->isCall())
      continue;
    SmallVector<Term> &Others = Calls[&T->getCallee()];
    for (Term Earlier : Others)
      Parts.push_back(
          Terms.implies(equate(Terms, T->operands(), Earlier->operands()),
                        Terms.eq(T, Earlier)));
    Others.push_back(T);
  }
  return replace(Terms.conjoin(Parts));
}
