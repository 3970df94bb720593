//===- CertificateWriter.cpp - The script of a certificate ----------------===//

#include "Evidence/ProductHints.h"
#include "ts/SMT/CallRemover.h"
#include "ts/Verify/Certificate.h"

using namespace ts;

void CertificateWriter::defineInvariant(StringRef Name,
                                        ArrayRef<Term> Parameters, Term Body) {
  Printer.defineFunction(Name, Parameters, Body);
  Invariants[Name] = {Parameters.vec(), Body};
  llvm::append_range(Printed, Parameters);
  Printed.push_back(Body);
}

void CertificateWriter::defineInstance(Term Holds, StringRef Name,
                                       ArrayRef<Term> State) {
  Printer.defineCall(Holds, Name, State);
  llvm::append_range(Printed, State);
  const auto &[Parameters, Body] = Invariants.at(Name);
  Expand.set(Holds, Expand(Substitution(Terms, Parameters, State)(Body)));
}

void CertificateWriter::defineVariable(Term Variable, Term Meaning) {
  Printer.defineVariable(Variable, Meaning);
  Printed.push_back(Meaning);
  Expand.set(Variable, Expand(Meaning));
}

void CertificateWriter::addFault(const Twine &Description, Term Condition) {
  Condition = Terms.conjoin(Condition, getAxioms(Terms, Condition));
  comment(Description);
  Faults.push_back(Printed.emplace_back(Condition));
  Printer.define("fault" + std::to_string(Faults.size()), Condition);
}

/// \returns that a rule about products is wrong, or that \p Fault happens
/// though the \p Hints, which are instances of the rules, hold.
Term CertificateWriter::addHints(ArrayRef<ProductLemma> Hints, Term Fault) {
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
  SmallVector<Term> Helped{Fault}, Ways;
  llvm::append_range(Helped, llvm::map_range(Hints, Apply));
  for (bool IsEquation : {false, true})
    Ways.push_back(Terms.negate(Apply({A, B, IsEquation})));
  Ways.push_back(Terms.conjoin(Helped));
  return Terms.disjoin(Ways);
}

std::string CertificateWriter::finish(SolverContext &Solvers, Deadline Limit) {
  std::vector<Term> Expanded;
  for (Term Fault : Faults)
    Expanded.push_back(Expand(Fault));
  std::vector<ProductLemma> Hints =
      findProductHints(Solvers, Limit, Terms, Expanded);
  Term Any = Terms.disjoin(Faults);
  Printer.assertFormula(Hints.empty() ? Any : addHints(Hints, Any));

  std::string Head;
  llvm::raw_string_ostream HeadOS(Head);
  SMTLibPrinter Opening(HeadOS);
  Opening.comment("The proof stands if this script is unsat.");
  Opening.setLogic(Printed);
  return Head + Text + "(check-sat)\n";
}
