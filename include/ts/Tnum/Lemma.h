//===- Lemma.h - Claims about tnums, as solver queries ----------*- C++ -*-===//
#ifndef TS_TNUM_LEMMA_H
#define TS_TNUM_LEMMA_H

#include "ts/Tnum/SymbolicWord.h"
#include <memory>

namespace ts::tnum {
struct Lemma {
  /// A tnum, or without a mask a word, that a counterexample shows.
  struct Exhibit {
    std::string Name;
    Term Value, Mask = nullptr, Empty = nullptr;
  };
  /// What a model of the negation means.
  enum class Failure {
    Refutes,
    /// The operator loses bits, which is allowed.
    ShowsImprecision,
    /// This line of proof fails, though the operator may be right.
    IsInconclusive
  };

  /// Such as "add" and "sound". Together they identify the lemma.
  std::string Subject, Name;
  std::string Statement;
  /// Unsatisfiable exactly if the lemma holds.
  Term Negation = nullptr;
  std::vector<Exhibit> Exhibits;
  Failure OnFailure = Failure::Refutes;

  /// Each variable that is assumed to be in a tnum, with that tnum.
  std::vector<std::pair<Term, Exhibit>> Members;
  /// Whether to try likely operands before the solver.
  bool IsSampled = false;
  /// Null, or an easier query that is unsatisfiable only if the lemma holds.
  Term Abstraction = nullptr;
  /// A lemma on real runs with the same operands. A model of this one's
  /// negation suggests a counterexample to that.
  std::shared_ptr<const Lemma> Replay;
  /// The reason to give if its failure is inconclusive.
  std::string Advice = "this line of proof fails";
};

/// Lemmas about words of one width. Their terms are never folded, so a proof
/// rests on the solver alone.
struct Theory {
  explicit Theory(unsigned Width) : Width(Width) {}

  unsigned Width;
  TermBuilder Terms{TermBuilder::Folding::Off};
  std::vector<Lemma> Lemmas;
};

/// Gathers the variables and premises of one lemma.
class LemmaBuilder {
public:
  LemmaBuilder(Theory &Owner, const Twine &Subject, const Twine &Name,
               const Twine &Statement)
      : Owner(Owner), Draft{Subject.str(), Name.str(), Statement.str()},
        Width(Owner.Width) {}

  /// Another lemma on the same variables and premises.
  LemmaBuilder fork(const Twine &Name, const Twine &Statement) const;
  Lemma &getDraft() { return Draft; }

  /// Of the variables made from now on; at first the theory's.
  void setWidth(unsigned Bits) { Width = Bits; }

  // Each makes a variable, which counterexamples show.
  SymbolicWord anyWord(StringRef Name) { return show(Name, createWord(Name)); }
  SymbolicTnum anyTnum(StringRef Name) { return show(Name, createTnum(Name)); }
  SymbolicTnum anyTnumOrEmpty(StringRef Name);
  SymbolicWord anyMember(StringRef Name, SymbolicTnum Of);

  SymbolicWord show(StringRef Name, SymbolicWord X);
  SymbolicTnum show(StringRef Name, SymbolicTnum A);
  void assume(SymbolicBool Premise) { Premises.push_back(Premise.T); }
  /// Puts a variable in the place of each product of two unknowns. The lemma
  /// gets stronger, and the solver is spared the multipliers.
  void forgetProducts() { ForgetsProducts = true; }
  /// The lemma, which is left out of the theory.
  Lemma finish(SymbolicBool Claim,
               Lemma::Failure OnFailure = Lemma::Failure::Refutes);
  /// Adds the lemma to the theory.
  void conclude(SymbolicBool Claim,
                Lemma::Failure OnFailure = Lemma::Failure::Refutes);

private:
  SymbolicWord createWord(const Twine &Name);
  SymbolicTnum createTnum(StringRef Name);

  Theory &Owner;
  Lemma Draft;
  std::vector<Term> Premises;
  unsigned Width;
  bool ForgetsProducts = false;
};

/// Writes an SMT-LIB script whose answer is `unsat` exactly if \p L holds.
void printSMTLib(const Lemma &L, raw_ostream &OS);
/// Writes one script with a query for each lemma.
void printSMTLib(const Theory &T, raw_ostream &OS);
/// Writes a script for each lemma into \p Directory, which is made if need be.
Error writeSMTLibFiles(const Theory &T, StringRef Directory);
} // namespace ts::tnum

#endif // TS_TNUM_LEMMA_H
