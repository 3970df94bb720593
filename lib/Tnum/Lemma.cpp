//===- Lemma.cpp - Claims about tnums, as solver queries ------------------===//

#include "ts/Tnum/Lemma.h"
#include "ts/SMT/Printer.h"
#include "ts/Support/Output.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/raw_ostream.h"

using namespace ts;
using namespace ts::tnum;

LemmaBuilder LemmaBuilder::fork(const Twine &Name,
                                const Twine &Statement) const {
  LemmaBuilder Other = *this;
  Other.Draft.Name = Name.str();
  Other.Draft.Statement = Statement.str();
  return Other;
}

SymbolicWord LemmaBuilder::createWord(const Twine &Name) {
  return {&Owner.Terms, Owner.Terms.createVariable(Sort::getBits(Width), Name)};
}

SymbolicTnum LemmaBuilder::createTnum(StringRef Name) {
  SymbolicTnum A{createWord(Name + ".value"), createWord(Name + ".mask")};
  assume((A.Value & A.Mask).isZero());
  return A;
}

SymbolicTnum LemmaBuilder::anyTnumOrEmpty(StringRef Name) {
  SymbolicTnum A{createWord(Name + ".value"), createWord(Name + ".mask")};
  A.Empty.T = Owner.Terms.createVariable(Sort::getBool(), Name + ".empty");
  assume(A.isEmpty() || (A.Value & A.Mask).isZero());
  return show(Name, A);
}

SymbolicWord LemmaBuilder::anyMember(StringRef Name, SymbolicTnum Of) {
  SymbolicWord X = anyWord(Name);
  assume(Of.contains(X));
  Draft.Members.push_back({X.T, {"", Of.Value.T, Of.Mask.T}});
  return X;
}

SymbolicWord LemmaBuilder::show(StringRef Name, SymbolicWord X) {
  Draft.Exhibits.push_back({Name.str(), X.T});
  return X;
}

SymbolicTnum LemmaBuilder::show(StringRef Name, SymbolicTnum A) {
  Draft.Exhibits.push_back({Name.str(), A.Value.T, A.Mask.T, A.Empty.T});
  return A;
}

Lemma LemmaBuilder::finish(SymbolicBool Claim, Lemma::Failure OnFailure) {
  assume(!Claim);
  Draft.Negation = Owner.Terms.conjoin(Premises);
  Draft.OnFailure = OnFailure;
  if (ForgetsProducts) {
    Substitution Forget(Owner.Terms);
    for (Term T : collectSubterms(Draft.Negation))
      if (T->is(Op::Mul) &&
          llvm::none_of(T->operands(), std::mem_fn(&TermNode::isConstant)))
        Forget.set(T, Owner.Terms.createVariable(T->getSort(), "product"));
    Draft.Negation = Forget(Draft.Negation);
  }
  return std::move(Draft);
}

void LemmaBuilder::conclude(SymbolicBool Claim, Lemma::Failure OnFailure) {
  Owner.Lemmas.push_back(finish(Claim, OnFailure));
}

void tnum::printSMTLib(const Lemma &L, raw_ostream &OS) {
  SMTLibPrinter Printer(OS);
  Printer.comment(L.Subject + " " + L.Name + ": " + L.Statement +
                  "\nIt holds if the answer is unsat.");
  Printer.setLogic(L.Negation);
  Printer.assertFormula(L.Negation);
  OS << "(check-sat)\n";
}

void tnum::printSMTLib(const Theory &T, raw_ostream &OS) {
  llvm::interleave(
      T.Lemmas, OS, [&](const Lemma &L) { printSMTLib(L, OS); }, "(reset)\n\n");
}

Error tnum::writeSMTLibFiles(const Theory &T, StringRef Directory) {
  if (std::error_code EC = llvm::sys::fs::create_directories(Directory))
    return llvm::createFileError(Directory, EC);
  for (const Lemma &L : T.Lemmas)
    if (Error E = writeFile(
            (Directory + "/" + L.Subject + "." + L.Name + ".smt2").str(),
            [&](raw_ostream &OS) {
              printSMTLib(L, OS);
              return Error::success();
            }))
      return E;
  return Error::success();
}
