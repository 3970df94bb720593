//===- BitBlaster.h - Terms as gates ----------------------------*- C++ -*-===//
#ifndef TS_LIB_SMT_BITBLASTER_H
#define TS_LIB_SMT_BITBLASTER_H

#include "Gates.h"
#include "ts/SMT/Term.h"

namespace ts {
class BitBlaster {
public:
  /// The least significant first. A Boolean has one.
  using Word = SmallVector<Wire, 1>;

  explicit BitBlaster(Gates &G) : G(G) {}

  /// Whether \p T is Boolean or an `iN`, and no operation on floats.
  static bool supports(Term T);
  /// Builds \p T, whose operands are built.
  void add(Term T);
  /// Empty if \p T was not built.
  ArrayRef<Wire> getWires(Term T) const;

private:
  using Bits = ArrayRef<Wire>;
  struct Division {
    Word Quotient, Remainder;
  };

  Word apply(Term T);
  Word combine(Op O, Bits A, Bits B);
  Word choose(Wire Test, Bits Then, Bits Else);
  Wire areEqual(Bits A, Bits B);
  Wire isAtMost(Bits A, Bits B);
  Word sum(Bits A, Bits B, Wire Carry);
  Word negateIf(Wire Test, Bits A);
  Word multiply(Bits A, Bits B);
  Division divide(Bits A, Bits B);
  Division divideSigned(Bits A, Bits B);
  Word shiftRight(Bits A, Bits Count, Wire Fill);

  Gates &G;
  llvm::DenseMap<Term, Word> Words;
};
} // namespace ts

#endif
