//===- Inputs.h - Models and logs for tests ---------------------*- C++ -*-===//
#ifndef TS_UNITTESTS_TRACE_INPUTS_H
#define TS_UNITTESTS_TRACE_INPUTS_H

#include "ts/Support/Random.h"
#include "ts/Trace/MultiTrace.h"

namespace ts::trace {
/// \p Text must be free of errors.
std::unique_ptr<Model> readModel(const std::string &Text);
MultiTrace readTrace(const std::string &Text, const Model &M);

/// A small model with any of the operators, and with data and clocks if
/// \p HasData. Its conditions are linear.
std::string makeRandomModel(Random &Dice, bool HasData);

/// A run of \p M or something near one, split into logs at random.
std::string makeRandomTrace(Random &Dice, const Model &M);
} // namespace ts::trace

#endif // TS_UNITTESTS_TRACE_INPUTS_H
