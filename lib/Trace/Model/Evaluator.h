//===- Evaluator.h - Run the blocks of one action ---------------*- C++ -*-===//
#ifndef TS_LIB_TRACE_MODEL_EVALUATOR_H
#define TS_LIB_TRACE_MODEL_EVALUATOR_H

#include "Model/Interaction.h"

namespace ts::trace {
/// A condition of a step, and where it comes from.
struct Demand {
  enum Kind { Guard, Divisor, Argument, Time } Why;
  Term Condition;
  /// The guard, or the expression that divides.
  const Expr *Source = nullptr;
  /// For an argument, which one, and the value that the model gives it.
  unsigned Index = 0;
  Term Value = nullptr;
};

/// Runs statements on the cells of one lifeline.
class Evaluator {
public:
  /// The cells of the lifeline in one scope, or its global ones if Scope is
  /// null.
  struct Frame {
    const Fragment *Scope;
    SmallVector<Term, 8> Row;
  };
  /// A variable or parameter, and the value that an expression found in it.
  struct Reading {
    const Expr *Reader;
    Expr::Instruction Source;
    Term Value;
  };

  /// \p Step tells this action's symbols from those of the others on its path.
  Evaluator(const Model &M, Algebra &Values, unsigned Step, Term Now)
      : Now(Now), M(M), Values(Values), Step(Step) {}

  /// Moves Now on to \p Instant, or to an unknown one if that is null.
  void wait(Term Instant);
  void run(ArrayRef<Statement> Statements);
  Term evaluate(const Expr &E, Type Ty);
  /// If \p E is a shared variable that has no value yet, gives it \p Value.
  /// That spares a symbol and its equation. \returns whether it did.
  bool bind(const Expr &E, Term Value);
  Term invent(Type Ty);
  void demand(const Demand &D);

  Term Now;
  /// Outermost first.
  SmallVector<Frame, 4> Frames;
  /// What `$` refers to.
  SmallVector<Term, 4> Arguments;
  /// The conditions that did not fold to true.
  SmallVector<Demand, 4> Demands;
  /// If set, receives what each expression reads.
  std::vector<Reading> *Readings = nullptr;

private:
  Term &getCell(unsigned Variable);
  void write(unsigned Variable, Term Value);
  Term read(unsigned Variable);
  void operate(Op O, const Expr &E, SmallVectorImpl<Term> &Stack);

  const Model &M;
  Algebra &Values;
  unsigned Step;
  unsigned NumSymbols = 0;
};
} // namespace ts::trace

#endif // TS_LIB_TRACE_MODEL_EVALUATOR_H
