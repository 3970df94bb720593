//===- Obligations.cpp - Proofs, and what they must show ------------------===//

#include "ts/Infer/Obligations.h"
#include "ts/Infer/Joins.h"

using namespace ts;

ProofObligations::ProofObligations(Problem &P, TermBuilder &Terms,
                                   ArrayRef<LoopPlan> Plans,
                                   ArrayRef<Invariant> Invariants,
                                   EncodingLimits Limits)
    : P(P), Terms(Terms), Variables(P.loops().size()) {
  for (const Invariant &I : Invariants)
    Variables[I.Where->Index].push_back(I.Formula);
  LoopVocabularies Vocabularies;
  for (std::vector<Term> &OfLoop : Variables)
    for (auto &Values = Vocabularies.emplace_back();
         Term Variable : OfLoop = collectVariables(OfLoop))
      Values.push_back(P.getValue(Variable));
  VC = encodeFunction(P.getNest(), Terms, Plans, Vocabularies, Limits);
}

Substitution ProofObligations::at(const VerificationCondition::Visit &V) const {
  Substitution Instantiate(Terms);
  for (auto [Variable, Value] :
       llvm::zip_equal(getVariables(*V.Where), V.State))
    Instantiate.set(Variable, Value);
  return Instantiate;
}

llvm::BitVector ProofObligations::findRelevantLoops(Term Goal) const {
  llvm::BitVector IsRelevant(P.loops().size());
  for (const Loop &L : P.loops())
    IsRelevant[L.Index] = !isCutAtJoin(L);
  if (IsRelevant.all())
    return IsRelevant;
  std::vector<Term> List = collectVariables(Goal);
  llvm::DenseSet<Term> Mentioned(List.begin(), List.end());
  for (const VerificationCondition::Visit &V : VC.Hypotheses)
    for (auto [Variable, Now] :
         llvm::zip_equal(getVariables(*V.Where), V.State))
      if (const auto *I = dyn_cast<Instruction>(P.getValue(Variable));
          I && I->getParent() == V.Where->Header && Mentioned.contains(Now))
        IsRelevant.set(V.Where->Index);
  return IsRelevant;
}

const Loop &ts::getOutermost(const Loop &L) {
  const Loop *Outermost = &L;
  while (Outermost->Parent->Parent)
    Outermost = Outermost->Parent;
  return *Outermost;
}
