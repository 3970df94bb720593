//===- Z3Solver.h - One incremental solver of Z3 ----------------*- C++ -*-===//
#ifndef TS_LIB_SMT_Z3SOLVER_H
#define TS_LIB_SMT_Z3SOLVER_H

#include "Z3Translator.h"
#include "ts/SMT/Solver.h"

namespace ts {
/// Puts formulas to Z3 as they are. Solver describes the members.
class Z3Solver {
public:
  Z3Solver(std::shared_ptr<Z3Context> Context, Deadline Limit)
      : Context(std::move(Context)), Limit(Limit) {}
  ~Z3Solver() {
    dropModel();
    dropSolver();
  }

  void add(Term Formula);
  void push() { Stack.push_back(nullptr); }
  void pop();
  Satisfiability check(uint64_t Budget);
  BigInt getValue(Term T);
  std::optional<std::pair<BigInt, BigInt>> getRational(Term T);

  /// Those that are in scope.
  ArrayRef<Term> getFormulas() const { return Formulas; }
  bool sawBits() const { return Translator.sawBits(); }
  bool sawFloats() const { return Translator.sawFloats(); }
  bool sawProducts() const { return Translator.sawProducts(); }

private:
  void dropModel();
  void dropSolver();
  void createSolver(bool BitBlast);
  void synchronize();
  Work measureQuery(bool IsFresh);
  Z3_lbool decide(uint64_t Budget);
  Z3_ast evaluate(Z3_ast Ast);
  BigInt getNumber(Z3_ast Ast, Sort S);

  std::shared_ptr<Z3Context> Context;
  Z3Context &Z3 = *Context;
  Z3Translator Translator{Z3};
  Deadline Limit;

  Z3_solver Handle = nullptr;
  Z3_model Model = nullptr;
  bool BitBlasts = false, UsesNewArithmetic = false;
  /// The assertions, with null where a scope opens. Z3 has the first NumSent.
  std::vector<Z3_ast> Stack;
  size_t NumSent = 0;
  std::vector<Term> Formulas;
};
} // namespace ts

#endif // TS_LIB_SMT_Z3SOLVER_H
