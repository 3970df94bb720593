//===- Guesses.h - Likely contracts of recursive functions ------*- C++ -*-===//
#ifndef TS_LIB_VERIFY_ENGINES_GUESSES_H
#define TS_LIB_VERIFY_ENGINES_GUESSES_H

#include "Evidence/Shell.h"
#include "ts/Verify/Engine.h"

namespace ts {
/// Asserts in each of \p Shells, which belong to a copy of the problem's
/// module, what held around its call on some runs.
void addGuesses(Problem &P, ArrayRef<Shell> Shells, Budget B);
} // namespace ts

#endif // TS_LIB_VERIFY_ENGINES_GUESSES_H
