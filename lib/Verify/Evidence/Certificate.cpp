//===- Certificate.cpp - A proof, for another solver to check -------------===//

#include "ts/Verify/Certificate.h"
#include "Evidence/Evidence.h"
#include "ts/Infer/Joins.h"

using namespace ts;
using Visit = VerificationCondition::Visit;

static constexpr uint64_t MaxSize = 1 << 21;

static std::string invariantName(const Loop &L) {
  return "invariant" + std::to_string(L.Index + 1) + "_line" +
         std::to_string(L.Loc.Line);
}

static std::string describe(const LoopPlan &Plan) {
  std::string Unrolled =
      "its header is unrolled " + std::to_string(Plan.Unroll) + " times";
  if (!Plan.Induction)
    return Unrolled + ", and no run may need more";
  return Plan.Unroll == 0
             ? "by its invariant"
             : Unrolled + ", then " + std::to_string(*Plan.Induction + 1) +
                   "-induction";
}

static std::string describePlace(const Loop &L) {
  return (isCutAtJoin(L) ? "join on line " : "loop on line ") +
         std::to_string(L.Loc.Line);
}

std::string ts::writeCertificate(Problem &P, const Proof &Claim) {
  // Nothing is folded, so the checker redoes the folder's work as well.
  TermBuilder Terms(TermBuilder::Folding::Off);
  ProofObligations Obligations(P, Terms, Claim.Plans, Claim.Invariants,
                               {MaxSize});
  const VerificationCondition &VC = Obligations.VC;
  if (!VC.IsComplete)
    return "";

  std::vector<SmallVector<Term>> Conjuncts(P.loops().size());
  for (const Invariant &I : Claim.Invariants)
    Conjuncts[I.Where->Index].push_back(I.Formula);

  CertificateWriter Writer(Terms);
  for (const Loop &L : P.loops()) {
    Writer.comment("The " + describePlace(L) + ": " +
                   describe(Claim.Plans[L.Index]) + ".");
    if (Claim.Plans[L.Index].Induction)
      Writer.defineInvariant(invariantName(L), Obligations.getVariables(L),
                             P.getTerms().conjoin(Conjuncts[L.Index]));
  }
  Writer.comment("The program. Within and after a loop, its invariant is "
                 "supposed to hold.");
  for (const Visit &V : VC.Hypotheses)
    Writer.defineInstance(V.Condition, invariantName(*V.Where), V.State);

  for (const Visit &V : VC.Obligations) {
    Term Holds = Terms.createVariable(Sort::getBool(), "holds");
    Writer.defineInstance(Holds, invariantName(*V.Where), V.State);
    Writer.addFault("A run comes to the " + describePlace(*V.Where) +
                        " with its invariant false.",
                    Terms.conjoin(V.Condition, Terms.negate(Holds)));
  }
  for (const Loop &L : P.loops())
    for (Term Cut : VC.Cuts[L.Index])
      Writer.addFault("A run outlasts the unrolling of the loop on line " +
                          Twine(L.Loc.Line) + ".",
                      Cut);
  for (const Encoding::Failure &F : VC.Failures)
    Writer.addFault("Line " + Twine(F.Assert->getLoc().Line) + ": " +
                        F.Assert->getMessage() + ".",
                    F.Condition);
  if (!Writer.hasFaults())
    Writer.comment("Once the program is in SSA form, every assertion is "
                   "literally true.");
  return Writer.finish(P.Solvers, P.Limit);
}
