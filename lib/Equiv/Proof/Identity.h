//===- Identity.h - Are the two sides the same code? ------------*- C++ -*-===//
#ifndef TS_LIB_EQUIV_PROOF_IDENTITY_H
#define TS_LIB_EQUIV_PROOF_IDENTITY_H

#include "Pair/Pair.h"

namespace ts::equiv {
/// Whether the sides differ in nothing but locations and names. That is no
/// proof, but says which to try.
bool isSameCode(const Pair &P);
} // namespace ts::equiv

#endif // TS_LIB_EQUIV_PROOF_IDENTITY_H
