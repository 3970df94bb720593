//===- Generalizer.cpp - States that forget where their values came from --===//

#include "Engines/Generalizer.h"
#include "llvm/ADT/SmallPtrSet.h"

using namespace ts;

Term Generalizer::generalizeArray(Term Old, Term Variable,
                                  const PathFacts &Known, PathFacts &Result) {
  // The last value written at each constant index, back to one that is not.
  std::map<BigInt, Term> Written;
  for (; Old->is(Op::Write) && Old->getOperand(1)->isConstant();
       Old = Old->getOperand(0))
    Written.try_emplace(Old->getOperand(1)->getValue(), Old->getOperand(2));

  Term New = Old->isConstant() ? Old : Variable;
  for (auto [Atom, Set] : Known.Sets)
    if (Atom->is(Op::Read) && Atom->getOperand(0) == Old &&
        !Written.contains(Atom->getOperand(1)->getValue()))
      Result.Sets.emplace_back(
          Terms.apply(Op::Read, {Variable, Atom->getOperand(1)}), Set);
  for (const auto &[Place, Element] : Written) {
    Term Index = Terms.getConstant(Variable->getSort().getIndex(), Place),
         Atom = Terms.apply(Op::Read, {Variable, Index});
    Result.Sets.emplace_back(Atom, Reasoner.findValues(Known, Element));
    if (Old->isConstant())
      New = Terms.apply(Op::Write, {New, Index, Atom});
  }
  return New;
}

SmallVector<std::pair<Term, Term>>
Generalizer::generalize(unsigned Loop, MutableArrayRef<Term> Values,
                        size_t NumChanging, PathFacts &Known) {
  // A length and its copies are the same on every path, and stay related.
  auto IsKept = [&](size_t Position) {
    Term T = Values[Position];
    return Position >= NumChanging && !T->getSort().isArray() &&
           T->getSort().getWidth() != 8 && Reasoner.getAtom(T);
  };
  llvm::SmallPtrSet<Term, 8> KeptAtoms, KeptVariables;
  for (auto [Position, T] : llvm::enumerate(Values))
    if (T && IsKept(Position) && KeptAtoms.insert(Reasoner.getAtom(T)).second)
      KeptVariables.insert(collectVariables(Reasoner.getAtom(T)).front());

  PathFacts Result;
  for (auto Entry : Known.Sets)
    if (KeptAtoms.contains(Entry.first))
      Result.Sets.push_back(Entry);
  SmallVector<std::pair<Term, Term>> Definitions;
  for (auto [Position, T] : llvm::enumerate(Values)) {
    if (!T || IsKept(Position))
      continue;
    Term Variable = nullptr;
    for (unsigned Copy = 0; !Variable || KeptVariables.contains(Variable);
         ++Copy) {
      Term &Made = Variables[{Loop, Position, Copy}];
      Variable = Made =
          Made ? Made : Terms.createVariable(T->getSort(), "place");
    }
    Definitions.emplace_back(Variable, T);
    if (!T->getSort().isArray())
      Result.Sets.emplace_back(Variable, Reasoner.findValues(Known, T));
    T = T->getSort().isArray() ? generalizeArray(T, Variable, Known, Result)
                               : Variable;
  }
  llvm::erase_if(Result.Sets, [](const auto &Entry) { return !Entry.second; });
  std::ranges::sort(Result.Sets, {},
                    [](const auto &Entry) { return Entry.first->getId(); });
  Known = std::move(Result);
  return Definitions;
}
