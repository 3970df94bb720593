//===- Conditions.h - On which inputs do the sides agree? -------*- C++ -*-===//
#ifndef TS_LIB_EQUIV_CONDITIONS_CONDITIONS_H
#define TS_LIB_EQUIV_CONDITIONS_CONDITIONS_H

#include "Testing/Runner.h"

namespace ts::equiv {
/// Makes \p Found, which is Different by \p Witness, Conditional if it can
/// prove the sides equivalent under a condition that some run keeps.
void inferCondition(Pair &P, Replayer &Judge, Scenario Witness, Result &Found);
} // namespace ts::equiv

#endif // TS_LIB_EQUIV_CONDITIONS_CONDITIONS_H
