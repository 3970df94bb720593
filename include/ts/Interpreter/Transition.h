//===- Transition.h - A stretch of a run, for many states -------*- C++ -*-===//
#ifndef TS_INTERPRETER_TRANSITION_H
#define TS_INTERPRETER_TRANSITION_H

#include "ts/IR/Module.h"
#include "ts/Interpreter/RationalPolynomial.h"
#include <map>

namespace ts {
/// The variables of a transition, and their values in one run.
struct MachineState {
  using Variable = RationalPolynomial::Variable;
  /// How often an accelerated transition repeats; the steps that are taken; and
  /// the cut points that are passed.
  static constexpr Variable Count = 0, Steps = 1, Iterations = 2,
                            NumCounters = 3;
  static Variable forGlobal(unsigned Index) { return 4 + 2 * Index; }
  /// A value's register is its id. Those of the locals follow.
  static Variable forRegister(unsigned Index) { return 5 + 2 * Index; }
  static bool isRegister(Variable V) { return V >= NumCounters && V % 2; }
  /// Of a global or a register.
  static unsigned getIndex(Variable V) { return V / 2 - 2; }

  BigInt &operator[](Variable V) const {
    if (V < NumCounters)
      return Counters[V];
    return (isRegister(V) ? Registers : Globals)[getIndex(V)];
  }

  BigInt *Registers, *Globals;
  mutable BigInt Counters[NumCounters];
};

struct Guard {
  enum Kind : uint8_t { NonNegative, Whole };
  Kind Is;
  RationalPolynomial Value;

  bool holdsIn(const MachineState &State) const;
  friend bool operator==(const Guard &, const Guard &) = default;
};

/// A fact about a function: each run that is past the phis of From, in a state
/// that meets the guards, gets past the phis of To with the updates made at
/// once. On the way it makes no choice, and breaks no assertion or assumption.
struct Transition {
  using Variable = MachineState::Variable;
  using UpdateMap = std::map<Variable, RationalPolynomial>;

  const BasicBlock *From = nullptr, *To = nullptr;
  std::vector<Guard> Guards;
  /// Variables that keep their values, or are dead at To, are left out.
  UpdateMap Updates;
  /// The indices of the globals that are loaded or stored, in ascending order.
  SmallVector<unsigned> Accessed;
  /// Whether an instruction on the way is watched.
  bool IsWatched = false;
  /// Set if a polynomial was lost or a guard is false, which voids the fact.
  bool IsVoid = false;

  /// Keeps only the stronger of two bounds on one sum.
  void require(Guard::Kind Is, RationalPolynomial Value);
  void assign(Variable V, RationalPolynomial Value);
  void noteAccess(unsigned Global);

  /// This, and then \p Next.
  Transition then(const Transition &Next) const;
  /// This, with MachineState::Count replaced by \p Times.
  Transition repeated(const RationalPolynomial &Times) const;
  /// Turns a cycle into one that is true for each MachineState::Count, and
  /// makes at least that many rounds. Whether a guard is taken to rise or to
  /// fall is decided by \p State.
  Transition accelerate(const MachineState &State) const;

  /// The variables whose values are needed, each once.
  SmallVector<Variable> collectReads() const;
  /// How many polynomials there are.
  size_t size() const { return Guards.size() + Updates.size(); }
  friend bool operator==(const Transition &, const Transition &) = default;
};
} // namespace ts

#endif // TS_INTERPRETER_TRANSITION_H
