//===- InputRepair.h - Inputs that get as far as a loop ---------*- C++ -*-===//
#ifndef TS_LIB_INFER_INPUTREPAIR_H
#define TS_LIB_INFER_INPUTREPAIR_H

#include "ts/Infer/Problem.h"
#include "ts/SMT/Polyhedron.h"
#include "ts/Support/Random.h"
#include "llvm/ADT/MapVector.h"

namespace ts {
/// Moves random inputs, without a solver, until they pass the tests on the way
/// to a loop. Chance seldom meets a precondition such as `a + b == total`.
class InputRepair {
public:
  explicit InputRepair(Problem &P);

  void repair(RunInputs &Inputs, Random &Dice) const;

private:
  struct Way {
    std::vector<Polyhedron::Fact> Facts;
    /// How many of them mention each variable.
    llvm::DenseMap<Term, unsigned> NumUses;
  };
  using Assignment = llvm::DenseMap<Term, BigInt>;

  void addWay(Term Condition);
  static void mend(const Way &W, const Polyhedron::Fact &Broken,
                   Assignment &Values, Random &Dice);

  Problem &P;
  llvm::MapVector<Term, const Value *> Sources;
  std::vector<Way> Ways;
};
} // namespace ts

#endif // TS_LIB_INFER_INPUTREPAIR_H
