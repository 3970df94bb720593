//===- Sampler.h - Try a lemma on likely operands ---------------*- C++ -*-===//
#ifndef TS_LIB_TNUM_SAMPLER_H
#define TS_LIB_TNUM_SAMPLER_H

#include "ts/Support/Random.h"
#include "ts/Tnum/Lemma.h"

namespace ts::tnum {
/// Evaluates terms over the variables of a lemma, on edge and sparse values.
class Sampler {
public:
  /// The values of some variables.
  using Hints = llvm::DenseMap<Term, uint64_t>;

  Sampler(const Lemma &L, ArrayRef<Term> Roots);

  /// Whether the terms have nothing but words and Booleans.
  bool canEvaluate() const { return CanEvaluate; }
  /// Gives each variable a new value, which is often the one in \p Hinted.
  void draw(const Hints &Hinted = Hints());
  /// Only evaluate() brings the other terms up to date.
  void set(Term Variable, uint64_t Value);
  void evaluate();
  /// The low 64 bits of a term under the roots, or of an exhibit.
  uint64_t get(Term T) const;

  /// Seeks values that make \p Goal, one of the roots, true; and then clears as
  /// many of their bits as it can.
  bool satisfy(Term Goal, const Hints &Hinted = Hints());

private:
  /// A tnum with its members, or with no Mask, a word.
  struct Operand {
    Term Value, Mask = nullptr;
    SmallVector<Term, 1> Members;
  };

  uint64_t drawWord();
  void drawOperand(const Operand &O, const Hints &Hinted);
  void shrink(Term Goal);

  /// Each after its operands.
  std::vector<Term> Terms;
  /// By the number of a term.
  std::vector<BigInt> Values;
  std::vector<Operand> Operands;
  /// Those of the terms, which their conditions may single out.
  std::vector<uint64_t> Constants{1};
  Random Dice{1};
  bool CanEvaluate = true;
};
} // namespace ts::tnum

#endif // TS_LIB_TNUM_SAMPLER_H
