//===- Threshold.h - Conditions that bound one input ------------*- C++ -*-===//
#ifndef TS_LIB_EQUIV_CONDITIONS_THRESHOLD_H
#define TS_LIB_EQUIV_CONDITIONS_THRESHOLD_H

#include "Testing/Runner.h"

namespace ts::equiv {
/// Looks for an input of \p Witness on which the sides agree up to some bound,
/// however many iterations lie before that. If it can prove so, \p Found
/// becomes Conditional on that bound alone.
void inferThreshold(Pair &P, Replayer &Judge, const Scenario &Witness,
                    Result &Found);
} // namespace ts::equiv

#endif
