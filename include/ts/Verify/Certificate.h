//===- Certificate.h - A proof, for another solver to check -----*- C++ -*-===//
#ifndef TS_VERIFY_CERTIFICATE_H
#define TS_VERIFY_CERTIFICATE_H

#include "ts/SMT/Printer.h"
#include "ts/SMT/Solver.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/raw_ostream.h"

namespace ts {
/// Writes a script that defines some invariants, and asserts that one of some
/// faults happens. Each variable must be defined before its first use.
class CertificateWriter {
public:
  explicit CertificateWriter(TermBuilder &Terms) : Terms(Terms) {}

  /// Starts a paragraph.
  void comment(const Twine &Text) { Printer.comment("\n" + Text); }
  void defineInvariant(StringRef Name, ArrayRef<Term> Parameters, Term Body);
  /// Makes the variable \p Holds say whether an invariant holds of \p State.
  void defineInstance(Term Holds, StringRef Name, ArrayRef<Term> State);
  void defineVariable(Term Variable, Term Meaning);
  void addFault(const Twine &Description, Term Condition);
  bool hasFaults() const { return !Faults.empty(); }
  /// A solver is asked only which products of facts the checker must be shown.
  std::string finish(SolverContext &Solvers, Deadline Limit);

private:
  Term addHints(ArrayRef<ProductLemma> Hints, Term Fault);

  TermBuilder &Terms;
  std::string Text;
  llvm::raw_string_ostream OS{Text};
  SMTLibPrinter Printer{OS};
  llvm::StringMap<std::pair<std::vector<Term>, Term>> Invariants;
  /// Replaces what was defined by its meaning.
  Substitution Expand{Terms};
  std::vector<Term> Faults, Printed;
};
} // namespace ts

#endif // TS_VERIFY_CERTIFICATE_H
