//===- Certificate.cpp - A proof, for another solver to check -------------===//

#include "Evidence/Evidence.h"
#include "Evidence/ProductHints.h"
#include "ts/Infer/Joins.h"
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

static std::string describePlace(const Loop &L) {
  return (isCutAtJoin(L) ? "join on line " : "loop on line ") +
         std::to_string(L.Loc.Line);
}

static std::vector<ProductLemma>
findHints(Problem &P, TermBuilder &Terms, const ProofObligations &Obligations,
          ArrayRef<SmallVector<Term>> Conjuncts) {
  const VerificationCondition &VC = Obligations.VC;
  auto HoldsAt = [&](const Visit &V) {
    return Obligations.at(V)(P.getTerms().conjoin(Conjuncts[V.Where->Index]));
  };
  SmallVector<Term> Hypotheses,
      Faults{VC.getAnyFailure(Terms), VC.getAnyCut(Terms)};
  for (const Visit &V : VC.Hypotheses)
    Hypotheses.push_back(Terms.implies(V.Condition, HoldsAt(V)));
  for (const Visit &V : VC.Obligations)
    Faults.push_back(Terms.conjoin(V.Condition, Terms.negate(HoldsAt(V))));
  return findProductHints(P, Terms, Terms.conjoin(Hypotheses), Faults);
}

/// \returns that a rule about products is wrong, or that \p Fault happens
/// though the \p Hints, which are instances of the rules, hold.
static Term addHints(SMTLibPrinter &Printer, TermBuilder &Terms,
                     ArrayRef<ProductLemma> Hints, Term Fault) {
  Printer.comment(
      "\nTwo rules about products, and the instances that the proof "
      "uses. It is a fault if a rule is wrong.");
  Term A = Terms.createVariable(Sort::getInt(), "a"),
       B = Terms.createVariable(Sort::getInt(), "b"), Zero = Terms.getInt(0),
       Product = Terms.mul(A, B);
  Printer.defineFunction(
      "sign_rule", {A, B},
      Terms.implies(Terms.conjoin(Terms.le(Zero, A), Terms.le(Zero, B)),
                    Terms.le(Zero, Product)));
  Printer.defineFunction(
      "zero_rule", {A, B},
      Terms.implies(Terms.eq(A, Zero), Terms.eq(Product, Zero)));
  auto Apply = [&](const ProductLemma &L) {
    Term Holds = Terms.createVariable(Sort::getBool(), "rule");
    Printer.defineCall(Holds, L.IsEquation ? "zero_rule" : "sign_rule",
                       {L.Left, L.Right});
    return Holds;
  };
  SmallVector<Term> Helped{Fault}, Faults;
  llvm::append_range(Helped, llvm::map_range(Hints, Apply));
  for (bool IsEquation : {false, true})
    Faults.push_back(Terms.negate(Apply({A, B, IsEquation})));
  Faults.push_back(Terms.conjoin(Helped));
  return Terms.disjoin(Faults);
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
    Printer.comment("\nThe " + describePlace(L) + ": " +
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
    AddFault("A run comes to the " + describePlace(*V.Where) +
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
  Term Any = Terms.disjoin(Faults);
  std::vector<ProductLemma> Hints = findHints(P, Terms, Obligations, Conjuncts);
  Printer.assertFormula(Hints.empty() ? Any
                                      : addHints(Printer, Terms, Hints, Any));
  OS << "(check-sat)\n";
  return Text;
}
