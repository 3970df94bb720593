//===- Induction.h - Multiplication, proved by induction --------*- C++ -*-===//
#ifndef TS_LIB_TNUM_INDUCTION_H
#define TS_LIB_TNUM_INDUCTION_H

#include "ts/Tnum/Lemma.h"
#include "ts/Tnum/Operators.h"

namespace ts::tnum {
using SymbolicState = MulState<SymbolicWord>;

/// Members of the three tnums of a loop's state, which move along with them.
///
/// Each loop keeps `Sum + X * Y - U * V` constant, where U * V is the part of
/// the product that it leaves to the code around it.
struct Ghosts {
  SymbolicWord Sum, X, Y, U, V;

  /// Chooses U and V as \p Loop needs them in \p State.
  static Ghosts get(MulVariant Loop, const SymbolicState &State,
                    SymbolicWord Sum, SymbolicWord X, SymbolicWord Y);
  /// Any members of \p State.
  static Ghosts any(LemmaBuilder &L, MulVariant Loop,
                    const SymbolicState &State);

  SymbolicWord getTotal() const { return Sum + X * Y - U * V; }
  /// One step on. stateHalving() shows that the total stays the same.
  Ghosts getNext() const;
  /// Whether get() would give these for \p State, and they are members of it.
  SymbolicBool belongTo(MulVariant Loop, const SymbolicState &State) const;
};

/// That `x * y` is `(x >> 1) * (y << 1)`, plus y if x is odd.
void stateHalving(Theory &T);
/// That \p Step keeps the invariant of \p Loop.
void stateLoopStep(Theory &T, const Twine &Subject, MulVariant Loop,
                   function_ref<SymbolicState(SymbolicState)> Step);
/// That \p Variants, and the ones that they are built from, are sound.
void stateMultiplication(Theory &T, ArrayRef<MulVariant> Variants);
} // namespace ts::tnum

#endif // TS_LIB_TNUM_INDUCTION_H
