//===- Explanation.cpp - A proof, for people ------------------------------===//

#include "Evidence.h"
#include "ts/SMT/Infix.h"

using namespace ts;

static std::string nameAt(const Problem &P, const Value *V, const Loop &L) {
  // A shadow's name is "property.variable".
  auto [Property, Subject] = V->getName().split('.');
  std::string Name = V->getName().empty() ? "value"
                     : Subject.empty()    ? Property.str()
                                       : (Property + "(" + Subject + ")").str();
  const auto *I = dyn_cast<Instruction>(V);
  if (P.isCurrentAt(V, L))
    return Name;
  if (!I || I->is(Opcode::Input))
    return Name + "@start";
  const BasicBlock *Home = I->getParent();
  SourceLoc Loc = I->getLoc();
  if (I->is(Opcode::Phi))
    Loc = P.getNest().isHeader(Home)
              ? P.getNest().getLoopFor(Home).Loc
              : I->blocks().back()->getTerminator().getLoc();
  return Name + "@line" + std::to_string(Loc.Line);
}

std::vector<LoopExplanation> ts::explainProof(Problem &P, const Proof &Claim) {
  std::vector<LoopExplanation> Loops;
  for (const Loop &L : P.loops())
    Loops.push_back({L.Loc, {}, Claim.Plans[L.Index]});
  for (const Invariant &I : Claim.Invariants)
    if (Claim.Plans[I.Where->Index].Induction)
      Loops[I.Where->Index].Invariants.push_back(
          formatInfix(P.getTerms(), I.Formula, [&](Term Variable) {
            return nameAt(P, P.getValue(Variable), *I.Where);
          }));
  return Loops;
}
