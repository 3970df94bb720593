//===- Theorems.h - What is proved about each operator ----------*- C++ -*-===//
#ifndef TS_TNUM_THEOREMS_H
#define TS_TNUM_THEOREMS_H

#include "ts/Tnum/Lemma.h"
#include "ts/Tnum/Operators.h"

namespace ts::tnum {
/// Adds to \p T the lemmas that together make \p O sound and, unless it
/// multiplies, optimal. Multiplication is covered in all of \p Variants.
void stateOperator(Theory &T, Operator O,
                   ArrayRef<MulVariant> Variants = getMulVariants());
} // namespace ts::tnum

#endif // TS_TNUM_THEOREMS_H
