//===- Terminators.cpp - Invariants about the ends of strings -------------===//

#include "ts/Infer/Terminators.h"
#include "Expresser.h"
#include "llvm/ADT/SetVector.h"

using namespace ts;
using TermSet = llvm::SmallSetVector<Term, 4>;

static bool holdsBytes(Sort S) { return S.isArray() && S.getWidth() == 8; }

static bool writesTerminator(const Instruction &I) {
  const auto *Byte =
      I.is(Op::Write) ? dyn_cast<Constant>(I.getOperand(2)) : nullptr;
  return Byte && Byte->getValue().isZero() && holdsBytes(I.getType());
}

std::vector<Term> ts::guessAboutTerminators(Problem &P, const LoopView &View) {
  constexpr size_t MaxEnds = 3, MaxPlaces = 6;
  TermBuilder &Terms = P.getTerms();
  Expresser Names(P, *View.Where);
  TermSet Ends, Places;
  for (const Instruction *Write : P.getFunction().collect(writesTerminator))
    if (Term End = Names.express(Write->getOperand(1));
        End && !View.changes(End))
      Ends.insert(End);
  if (Ends.empty())
    return {};
  for (const BasicBlock *Block : View.Where->Members)
    for (const Instruction &I : *Block)
      if (I.is(Op::Read) && holdsBytes(I.getOperand(0)->getType()))
        if (Term Index = Names.express(I.getOperand(1));
            Index && View.changes(Index))
          Places.insert(Index);

  std::vector<Term> Candidates;
  // The latest are the likeliest to end the string at hand.
  for (Term End : Ends.getArrayRef().take_back(MaxEnds)) {
    TermSet Moving = Places;
    for (LoopView::Changing Phi : View.Phis)
      if (Sort S = Phi.Now->getSort();
          holdsBytes(S) && S.getIndex() == End->getSort())
        Candidates.push_back(Terms.eq(Terms.apply(Op::Read, {Phi.Now, End}),
                                      Terms.getConstant(S.getElement(), 0)));
      else if (S == End->getSort() && !Places.empty())
        Moving.insert(Phi.Now);
    for (Term Place : Moving.getArrayRef().take_front(MaxPlaces))
      if (Place->getSort() == End->getSort())
        Candidates.push_back(Terms.le(Place, End));
  }
  return Candidates;
}
