//===- Oracle.h - Terms, uninterpreted functions and queries ----*- C++ -*-===//
#ifndef TS_LIB_EQUIV_PAIR_ORACLE_H
#define TS_LIB_EQUIV_PAIR_ORACLE_H

#include "ts/SMT/Solver.h"
#include <functional>
#include <map>

namespace ts::equiv {
/// Evaluates terms, given a value for each variable.
class Valuation {
public:
  /// Gives the value of a variable that was not set(). By default that is 0.
  using Source = std::function<BigInt(Term, Valuation &)>;
  explicit Valuation(Source Lookup = nullptr) : Lookup(std::move(Lookup)) {}

  Valuation(ArrayRef<Term> Variables, ArrayRef<BigInt> Values) {
    for (auto [Variable, Value] : llvm::zip_equal(Variables, Values))
      set(Variable, Value);
  }

  /// Forgets all but the source.
  void clear() { *this = Valuation(std::move(Lookup)); }
  void set(Term Variable, BigInt Value) { Known[Variable] = std::move(Value); }
  BigInt operator()(Term Root);
  std::vector<BigInt> operator()(ArrayRef<Term> Roots);
  bool holds(Term Formula) { return !(*this)(Formula).isZero(); }
  /// False once a number grew too large to compute.
  bool isExact() const { return IsExact; }

private:
  BigInt compute(Term T);

  Source Lookup;
  llvm::DenseMap<Term, BigInt> Known;
  bool IsExact = true;
};

/// An uninterpreted function. Unless it has an owner, both sides share it, by
/// name and signature.
struct Symbol {
  enum Role : uint8_t { Answer, Opaque, Callee, Recurrence, Pairs };
  Role Is;
  std::string Name;
  Sort Result;
  /// Keeps apart the callees, whatever their names.
  const void *Owner = nullptr;
};

struct Application {
  const Symbol *Function;
  std::vector<Term> Arguments;
};

class Oracle {
public:
  Oracle(SolverContext &Solvers, Deadline Limit)
      : Limit(Limit), Solvers(Solvers) {}

  const Symbol &intern(Symbol Function, ArrayRef<Sort> Parameters);
  /// A variable that stands for the application. Every query knows that equal
  /// arguments give equal results.
  Term apply(const Symbol &Function, ArrayRef<Term> Arguments);
  /// N * (N - 1) / 2, where \p N is taken without a sign and the product does
  /// not wrap.
  Term countPairs(Term N);
  /// The same variable for the same arguments.
  Term getPlaceholder(Sort S, size_t Position);
  /// What \p Variable stands for; null if it is a plain one.
  const Application *getApplication(Term Variable) const {
    return Applications.lookup(Variable);
  }
  /// Every term in \p Root, and in the arguments of its applications.
  std::vector<Term> collect(Term Root) const;

  /// Replaces variables in \p Root, within its applications too.
  Term substitute(Term Root, ArrayRef<Term> From, ArrayRef<Term> To);

  /// `A == B`, decided at once if they differ only as polynomials.
  Term equal(Term A, Term B);
  Term equal(ArrayRef<Term> A, ArrayRef<Term> B);

  /// If satisfiable, \p Model keeps only its source.
  Satisfiability check(Term Formula, Valuation *Model = nullptr);
  bool isUnsatisfiable(Term Formula) {
    return check(Formula) == Satisfiability::Unsat;
  }
  uint64_t getNumQueries() const { return Solvers.getNumQueries(); }

  TermBuilder Terms;
  /// For each query, in units of Z3's resource count.
  uint64_t Budget = 400000;
  Deadline Limit;

private:
  Term getAxioms(ArrayRef<Term> Subterms);

  SolverContext &Solvers;
  std::map<std::pair<const void *, std::string>, Symbol> Symbols;
  std::map<std::pair<uint32_t, size_t>, Term> Placeholders;
  llvm::DenseSet<Term> Refuted;
  using Key = std::pair<const Symbol *, std::vector<Term>>;
  std::map<Key, std::pair<Term, Application>> Applied;
  llvm::DenseMap<Term, const Application *> Applications;
};
SmallVector<Sort> getSorts(ArrayRef<Term> Terms);

/// The time at which \p Share of what is left of \p Limit has gone.
Deadline shortenDeadline(Deadline Limit, double Share);
double getSecondsLeft(Deadline Limit);
} // namespace ts::equiv

#endif // TS_LIB_EQUIV_PAIR_ORACLE_H
