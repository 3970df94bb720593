//===- Inputs.h - Models and logs for tests ---------------------*- C++ -*-===//
#ifndef TS_UNITTESTS_TRACE_INPUTS_H
#define TS_UNITTESTS_TRACE_INPUTS_H

#include "ts/Support/Random.h"
#include "ts/Trace/Readers.h"

namespace ts::trace {
/// Fixed, unless --gtest_shuffle asks for new cases on each --gtest_repeat.
Random makeDice();

/// \p Text must be free of errors. A diagram is in Mermaid.
std::unique_ptr<Model> readModel(const std::string &Text,
                                 Notation WrittenIn = Notation::HibouEFM);
MultiTrace readTrace(const std::string &Text, const Model &M);

/// A small model with any of the operators, and with data and clocks if
/// \p HasData. Its conditions are linear.
std::string makeRandomModel(Random &Dice, bool HasData);

/// Likewise, for hibou_label or in Mermaid.
std::string makeRandomLabelModel(Random &Dice, bool HasJointSteps);
std::string makeRandomDiagram(Random &Dice);

/// A run of \p M or something near one, split into logs at random.
std::string makeRandomTrace(Random &Dice, const Model &M);

/// The same for a model with no guards, with each log perhaps cut at either
/// end.
std::string makeRandomCutTrace(Random &Dice, const Model &M);
} // namespace ts::trace

#endif // TS_UNITTESTS_TRACE_INPUTS_H
