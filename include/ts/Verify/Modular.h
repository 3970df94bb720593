//===- Modular.h - Judging each procedure on its own ------------*- C++ -*-===//
#ifndef TS_VERIFY_MODULAR_H
#define TS_VERIFY_MODULAR_H

#include "ts/Verify/Verify.h"

namespace ts {
/// What one check of one procedure has found. A caller may keep more in a
/// subclass.
struct ProcedureVerdict {
  virtual ~ProcedureVerdict() = default;

  decltype(Verification::Answer) Answer = Verification::Unknown;
  /// If safe: whether that is only up to some depth.
  bool IsBounded = false;
  /// If unsafe: the run, and the identity of the assertion that it fails.
  RunInputs FailingRun;
  unsigned FailedAssertion = 0;
};

/// Checks a module from its entry, giving the engines at most so many rounds.
using ProcedureChecker =
    function_ref<Expected<std::shared_ptr<ProcedureVerdict>>(
        std::unique_ptr<Module>, unsigned MaxRounds)>;

struct ModularOptions {
  Deadline Limit;
  /// Otherwise only the entry is judged, and the others are checked for the
  /// candidates that they break.
  bool JudgesAll = true;
  /// Spends checks on the fate of each candidate, even where the verdict does
  /// not need it.
  bool Explains = false;
};

struct ModularVerification {
  /// One that is unsafe, or one that is unknown, or else one for each
  /// procedure.
  std::vector<std::shared_ptr<ProcedureVerdict>> Verdicts;
  /// If all are safe: candidate clauses, each "kept", "dropped" or "undecided".
  std::vector<std::pair<const Instruction *, StringRef>> Fates;
  bool HasAssertions = true;
};

/// Finds the largest consistent selection of the contract candidates of
/// \p Program, which still has its clauses, and checks every procedure under
/// it.
/// \p Check must do its work in \p Solvers.
Expected<ModularVerification> verifyProcedures(const Module &Program,
                                               SolverContext &Solvers,
                                               ModularOptions Options,
                                               ProcedureChecker Check);
} // namespace ts

#endif // TS_VERIFY_MODULAR_H
