//===- Printer.h - Terms as SMT-LIB -----------------------------*- C++ -*-===//
#ifndef TS_SMT_PRINTER_H
#define TS_SMT_PRINTER_H

#include "ts/SMT/Horn.h"
#include "ts/SMT/Readable.h"

namespace ts {
/// The terms in \p Roots that a printer should name, operands first: variables,
/// what \p Origins has an assignment of, and what is shared or too large for a
/// line. It stops at the terms that \p IsNamed accepts.
std::vector<Term> findTermsToName(ArrayRef<Term> Roots,
                                  const TermOrigins *Origins,
                                  function_ref<bool(Term)> IsNamed);

/// Writes a script that z3 and cvc5 both accept. Each variable's name gets a
/// number, so that it clashes with no other and with no word of SMT-LIB.
class SMTLibPrinter {
public:
  explicit SMTLibPrinter(raw_ostream &OS) : OS(OS) {}
  /// Writes for people instead, with StableNames and their comments.
  SMTLibPrinter(raw_ostream &OS, const TermOrigins &Origins)
      : OS(OS), Origins(&Origins), Stable(Origins) {}

  /// Each line of \p Text stays a comment, whatever it holds.
  void comment(const Twine &Text);
  /// Sets the smallest logic that covers \p Formulas.
  void setLogic(ArrayRef<Term> Formulas);
  /// Declares the variables of \p Formulas and defines their shared parts, as
  /// far as that is still to do.
  void declare(ArrayRef<Term> Formulas);
  /// Names \p T. \p Name must be a symbol with no '!'.
  void define(StringRef Name, Term T) { define(Name, T, T); }
  /// Defines a function of the variables \p Parameters.
  void defineFunction(StringRef Name, ArrayRef<Term> Parameters, Term Body);
  /// Defines the variable \p Result as another name for \p T.
  void defineVariable(Term Result, Term T) {
    define(inventName(Result), T, Result);
  }
  /// Defines the variable \p Result as a call of a function defined earlier.
  void defineCall(Term Result, StringRef Function, ArrayRef<Term> Arguments);
  void assertFormula(Term Formula);
  /// Asserts that one of \p Formulas holds. Each follows its comment.
  void assertOneOf(ArrayRef<Term> Formulas, ArrayRef<std::string> Comments);

  /// Writes a whole script in CHC-COMP's format, where `sat` means safe.
  void printHorn(const HornSystem &System, TermBuilder &Terms);

private:
  std::vector<Term> findTermsToName(ArrayRef<Term> Roots) const {
    return ts::findTermsToName(Roots, Origins,
                               [this](Term T) { return Names.contains(T); });
  }
  void flatten(Term T, SmallVectorImpl<Term> &Operands) const;
  void define(StringRef Name, Term Meaning, Term Named);
  void declareCallees(ArrayRef<Term> Formulas);
  std::string inventName(Term T);
  void print(Term T);
  void printWithLets(Term T);
  void printBinders(ArrayRef<Term> Variables);
  void printCall(StringRef Function, ArrayRef<Term> Arguments);
  void printClause(const HornSystem &System, const HornSystem::Clause &C,
                   TermBuilder &Terms);

  raw_ostream &OS;
  const TermOrigins *Origins = nullptr;
  std::optional<StableNames> Stable;
  llvm::DenseMap<Term, std::string> Names;
  llvm::DenseMap<const Symbol *, std::string> Callees;
  /// The terms whose callees are declared.
  llvm::DenseSet<Term> Searched;
  unsigned NumNames = 0;
};
} // namespace ts

#endif // TS_SMT_PRINTER_H
