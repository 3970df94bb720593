//===- Derivation.h - Checking a derived program ----------------*- C++ -*-===//
#ifndef TS_LIB_VERIFY_EVIDENCE_DERIVATION_H
#define TS_LIB_VERIFY_EVIDENCE_DERIVATION_H

#include "ts/IR/Module.h"

namespace ts {
/// Whether \p Derived is \p Original but for changes that can hide no failure:
/// copies of functions, functions that only pass a call on or that fail at
/// once, and assertions of the kind Guess.
bool isStrengthening(const Module &Derived, const Module &Original);
} // namespace ts

#endif // TS_LIB_VERIFY_EVIDENCE_DERIVATION_H
