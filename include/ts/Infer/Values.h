//===- Values.h - Values that are worth a try -------------------*- C++ -*-===//
#ifndef TS_INFER_VALUES_H
#define TS_INFER_VALUES_H

#include "ts/SMT/Valuation.h"
#include "ts/Support/Random.h"

namespace ts {
/// Where numbers come from. Now and then one comes from an earlier spread.
enum class Spread { Zeros, Tiny, Small, NearConstants, Wild };

/// \p Constants, of which there is at least one, are the program's.
BigInt drawValue(Random &Dice, Sort S, Spread How, ArrayRef<BigInt> Constants);

/// Tries some likely values for the variables of \p Formula, which has no
/// calls.
std::optional<Valuation> guessModel(Term Formula);
} // namespace ts

#endif // TS_INFER_VALUES_H
