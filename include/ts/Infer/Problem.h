//===- Problem.h - What the engines work on ---------------------*- C++ -*-===//
#ifndef TS_INFER_PROBLEM_H
#define TS_INFER_PROBLEM_H

#include "ts/Analysis/RangeAnalysis.h"
#include "ts/Interpreter/Interpreter.h"
#include "ts/SMT/Budget.h"
#include "ts/SMT/Solver.h"
#include "ts/VCGen/VerificationCondition.h"

namespace ts {
/// A formula that is meant to hold whenever a run is at a loop's header. Its
/// variables come from Problem::getVariable.
struct Invariant {
  const Loop *Where;
  Term Formula;

  friend bool operator==(const Invariant &, const Invariant &) = default;
};

/// A copy of a program, made ready for the engines: inlined, in SSA form, and
/// sliced to its assertions.
class Problem {
public:
  /// \p KeepsNames records what isCurrentAt() needs.
  Problem(const Module &Program, SolverContext &Solvers, Deadline Limit,
          bool KeepsNames = false);
  /// Takes \p Variant as it is: a changed copy of the module of \p Original.
  Problem(std::unique_ptr<Module> Variant, const Problem &Original);

  const Module &getModule() const { return *Prepared; }
  const Function &getFunction() const { return Prepared->getEntry(); }
  const LoopNest &getNest() const { return Nest; }
  ArrayRef<Loop> loops() const { return Nest.loops(); }
  /// Why the program can only be run and not reasoned about; or nothing.
  StringRef getObstacle() const { return Obstacle; }

  /// These need there to be no obstacle.
  const RangeAnalysis &getRanges();
  bool hasRanges() const { return Ranges.has_value(); }
  /// Whether a run at the header of \p L can still meet an assertion that the
  /// ranges do not prove.
  bool leadsToOpenAssertion(const Loop &L);

  TermBuilder &getTerms();
  /// The variable that stands for \p V in invariants, and back.
  Term getVariable(const Value *V);
  const Value *getValue(Term Variable) const {
    return ValueOfVariable.lookup(Variable);
  }
  /// Whether the variable that \p V is named after still holds it at \p L.
  bool isCurrentAt(const Value *V, const Loop &L) const {
    return CurrentValues.contains({L.Header, V});
  }

  /// The run described by the model that \p Model has found.
  RunInputs readInputs(const Encoding &E, Solver &Model) const;

  void charge(Work Amount) { Solvers.charge(Amount); }
  void chargeFuel(uint64_t Fuel) { Solvers.chargeFuel(Fuel); }
  /// Charges for the terms that were built since the last call.
  void chargeTerms() {
    if (Terms)
      Solvers.chargeFor(*Terms);
  }

  SolverContext &Solvers;
  const Deadline Limit;
  /// What has been proved so far by the plain invariant rule, for any engine to
  /// build on.
  std::vector<Invariant> Established;
  /// Inputs that reach places which random ones seldom do.
  std::vector<RunInputs> Seeds;
  /// An assertion that the latest attempt at a proof left open, or null.
  const Instruction *Unproved = nullptr;
  /// Up to how many iterations of each loop no run fails.
  std::optional<uint64_t> SearchedDepth;

private:
  std::unique_ptr<Module> prepare(const Module &Program, bool KeepsNames);
  void recordCurrentValues(const Function &F);

  StringRef Obstacle;
  llvm::DenseSet<std::pair<const BasicBlock *, const Value *>> CurrentValues;
  std::unique_ptr<Module> Prepared;
  CFG Graph;
  LoopNest Nest;
  std::optional<RangeAnalysis> Ranges;
  std::vector<bool> LeadsToOpen;
  std::optional<TermBuilder> Terms;

  llvm::DenseMap<const Value *, Term> VariableOfValue;
  llvm::DenseMap<Term, const Value *> ValueOfVariable;
};

/// Sets the input that \p V, an `input` instruction or an argument, reads.
void setInput(RunInputs &Inputs, const Value *V, BigInt Number);
BigInt getInput(const RunInputs &Inputs, const Value *V);
} // namespace ts

#endif // TS_INFER_PROBLEM_H
