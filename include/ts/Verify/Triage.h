//===- Triage.h - Verdicts that need no preparation -------------*- C++ -*-===//
#ifndef TS_VERIFY_TRIAGE_H
#define TS_VERIFY_TRIAGE_H

#include "ts/Verify/Verify.h"

namespace ts {
/// The cheapest tries of the `abstract` and `concrete` engines, made on
/// \p Program as it is. Most short scripts need no more, and preparing a
/// Problem would cost several times as much.
/// \returns nothing if they do not decide.
std::optional<Verification> triage(const Module &Program,
                                   const VerifyOptions &Options);
} // namespace ts

#endif // TS_VERIFY_TRIAGE_H
