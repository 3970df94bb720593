//===- Expresser.h - Values in the terms of one header ----------*- C++ -*-===//
#ifndef TS_LIB_INFER_EXPRESSER_H
#define TS_LIB_INFER_EXPRESSER_H

#include "ts/Infer/Problem.h"
#include "llvm/ADT/StringMap.h"

namespace ts {
/// Writes values in terms of what is visible at one header. For a value that
/// depends on the path taken it guesses, which is good enough for a candidate.
class Expresser {
public:
  enum class Guess {
    /// A later phi is its first operand, or its last.
    FirstWay,
    LastWay,
    /// A phi is whatever its variable holds at the header.
    SameVariable,
    /// So is an input.
    SameVariableOrInput
  };
  static constexpr unsigned UsualDepth = 12;

  Expresser(Problem &P, const Loop &L, Guess How = Guess::FirstWay);

  /// \returns null if there is no such term.
  Term express(const Value *V, unsigned Depth = UsualDepth);
  /// When a run goes from the immediate dominator of \p Block to it.
  Term expressArrival(const BasicBlock *Block, unsigned Depth);
  void set(const Value *V, Term T) { Known[V] = T; }

private:
  void findCurrentValues();
  const Value *rename(const Value *V) const;
  Term expressAnew(const Instruction &I, unsigned Depth);
  Term expressPhi(const Instruction &Phi, unsigned Depth);
  Term expressEdge(const BasicBlock *Top, const BasicBlock *From,
                   const BasicBlock *To, unsigned Depth);
  Term expressWay(const BasicBlock *Top, const BasicBlock *To, unsigned Depth);

  Problem &P;
  TermBuilder &Terms = P.getTerms();
  const CFG &Graph = P.getNest().getCFG();
  const Loop &L;
  Guess How;
  llvm::DenseMap<const Value *, Term> Known;
  llvm::DenseMap<std::pair<const BasicBlock *, const BasicBlock *>, Term> Ways;
  /// By the name of its variable.
  llvm::StringMap<const Value *> Current;
};
} // namespace ts

#endif // TS_LIB_INFER_EXPRESSER_H
