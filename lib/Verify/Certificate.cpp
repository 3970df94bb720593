//===- Certificate.cpp - A proof, for another solver to check -------------===//

#include "Evidence.h"
#include "ts/SMT/Printer.h"
#include "llvm/Support/raw_ostream.h"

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

std::string ts::writeCertificate(Problem &P, const Proof &Claim) {
  // Nothing is folded, so the checker redoes the folder's work as well.
  TermBuilder Terms(TermBuilder::Folding::Off);
  ProofObligations Obligations(P, Terms, Claim.Plans, Claim.Invariants,
                               {MaxSize});
  const VerificationCondition &VC = Obligations.VC;
  if (!VC.IsComplete)
    return "";

  std::vector<SmallVector<Term>> Conjuncts(P.loops().size());
  std::vector<Term> Everything{VC.getAnyFailure(Terms), VC.getAnyCut(Terms)};
  for (const Invariant &I : Claim.Invariants)
    Conjuncts[I.Where->Index].push_back(Everything.emplace_back(I.Formula));
  for (const Visit &V :
       llvm::concat<const Visit>(VC.Hypotheses, VC.Obligations)) {
    llvm::append_range(Everything, V.State);
    Everything.push_back(V.Condition);
  }

  std::string Text;
  llvm::raw_string_ostream OS(Text);
  SMTLibPrinter Printer(OS);
  Printer.comment("The proof stands if this script is unsat.");
  Printer.setLogic(Everything);
  for (const Loop &L : P.loops()) {
    Printer.comment("\nThe loop on line " + Twine(L.Loc.Line) + ": " +
                    describe(Claim.Plans[L.Index]) + ".");
    if (Claim.Plans[L.Index].Induction)
      Printer.defineFunction(invariantName(L), Obligations.getVariables(L),
                             P.getTerms().conjoin(Conjuncts[L.Index]));
  }

  Printer.comment("\nThe program. Within and after a loop, its invariant is "
                  "supposed to hold.");
  for (const Visit &V : VC.Hypotheses)
    Printer.defineCall(V.Condition, invariantName(*V.Where), V.State);
  SmallVector<Term> Faults;
  auto AddFault = [&](const Twine &Description, Term Condition) {
    Printer.comment("\n" + Description);
    Printer.define("fault" + std::to_string(Faults.size() + 1), Condition);
    Faults.push_back(Condition);
  };
  for (const Visit &V : VC.Obligations) {
    Term Holds = Terms.createVariable(Sort::getBool(), "holds");
    Printer.defineCall(Holds, invariantName(*V.Where), V.State);
    AddFault("A run comes to the loop on line " + Twine(V.Where->Loc.Line) +
                 " with its invariant false.",
             Terms.conjoin(V.Condition, Terms.negate(Holds)));
  }
  for (const Loop &L : P.loops())
    for (Term Cut : VC.Cuts[L.Index])
      AddFault("A run outlasts the unrolling of the loop on line " +
                   Twine(L.Loc.Line) + ".",
               Cut);
  for (const Encoding::Failure &F : VC.Failures)
    AddFault("Line " + Twine(F.Assert->getLoc().Line) + ": " +
                 F.Assert->getMessage() + ".",
             F.Condition);
  if (Faults.empty())
    Printer.comment("\nOnce the program is in SSA form, every assertion is "
                    "literally true.");
  Printer.assertFormula(Terms.disjoin(Faults));
  OS << "(check-sat)\n";
  return Text;
}
