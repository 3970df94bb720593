//===- StandIns.h - Runs that only the model has ----------------*- C++ -*-===//
#ifndef TS_LIB_VERIFY_EVIDENCE_STANDINS_H
#define TS_LIB_VERIFY_EVIDENCE_STANDINS_H

#include "ts/Interpreter/Interpreter.h"

namespace ts {
/// Why the real program may have no run like the one that fails as \p Failure
/// on
/// \p Inputs: it rests on the stand-in for something that is not modelled.
/// \returns nothing if it does not.
std::string findDoubtInStandIns(const Module &Program, const RunInputs &Inputs,
                                const RunResult &Failure, Deadline Limit);
} // namespace ts

#endif // TS_LIB_VERIFY_EVIDENCE_STANDINS_H
