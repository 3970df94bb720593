//===- Conjunction.cpp - An invariant in solved form ----------------------===//

#include "ts/Infer/Conjunction.h"
#include "ts/SMT/Simplify.h"

using namespace ts;

Substitution Conjunction::getSolution(TermBuilder &Terms) const {
  llvm::DenseMap<Term, Term> Solved;
  Substitution Solution(Terms);
  for (auto [Variable, Definition] : Definitions) {
    Term Known = Solved.lookup(Definition);
    Solution.set(Variable, Solved[Variable] = Known ? Known : Definition);
  }
  return Solution;
}

Term Conjunction::getConstraint(TermBuilder &Terms) const {
  return IsEmpty ? Terms.getBool(false)
                 : getSolution(Terms)(Terms.conjoin(Constraints));
}

Term Conjunction::covers(TermBuilder &Terms, ArrayRef<Term> State) const {
  Substitution Insert(Terms, Variables, State);
  std::vector<Term> Parts{Terms.getBool(!IsEmpty)};
  for (auto [Variable, Definition] : Definitions)
    Parts.push_back(equate(Terms, Insert(Variable), Insert(Definition)));
  for (Term Constraint : Constraints)
    if (Term Fact = Insert(Constraint); Fact->is(Op::Eq))
      Parts.push_back(equate(Terms, Fact->getOperand(0), Fact->getOperand(1)));
    else
      Parts.push_back(Fact);
  return Terms.conjoin(Parts);
}

std::vector<Term> Conjunction::getFacts(TermBuilder &Terms) const {
  std::vector<Term> Facts;
  for (auto [Variable, Definition] : Definitions)
    Facts.push_back(Terms.eq(Variable, Definition));
  llvm::append_range(Facts, Constraints);
  return Facts;
}

LLVM_DUMP_METHOD void Conjunction::dump() const {
  TermBuilder Scratch;
  (IsEmpty ? Scratch.getBool(false) : Scratch.conjoin(getFacts(Scratch)))
      ->dump();
}
