//===- Modular.h - Judging each procedure on its own ------------*- C++ -*-===//
#ifndef TS_LIB_DRIVER_CHECK_MODULAR_H
#define TS_LIB_DRIVER_CHECK_MODULAR_H

#include "ts/Driver/Check/Program.h"
#include "ts/Report/Result.h"

namespace ts {
inline constexpr StringRef NothingAsserted = "nothing is asserted";
/// Checks a module from its entry, giving the engines at most so many rounds.
using EntryChecker = function_ref<Expected<CheckResult>(std::unique_ptr<Module>,
                                                        unsigned MaxRounds)>;

/// Finds the largest consistent selection of the contract candidates of
/// P.Modular, and checks every procedure under it. A candidate goes only when a
/// real run breaks it, so a violation found on the way stands.
Expected<CheckResult> checkProcedures(const Program &P,
                                      const CheckConfig &Config,
                                      EntryChecker Check);
} // namespace ts

#endif // TS_LIB_DRIVER_CHECK_MODULAR_H
