//===- Verify.h - Deciding whether an assertion can fail --------*- C++ -*-===//
#ifndef TS_VERIFY_VERIFY_H
#define TS_VERIFY_VERIFY_H

#include "ts/Verify/Engine.h"

namespace ts {
struct VerifyOptions {
  Deadline Limit;
  ArrayRef<EngineInfo> Engines = getEngines();
  bool WantsInvariants = false, WantsCertificate = false;
  /// Stops after this many rounds, which unlike a deadline is repeatable.
  unsigned MaxRounds = ~0U;
};

struct EngineStatistics {
  StringRef Name;
  unsigned Attempts = 0;
  uint64_t Queries = 0;
  double Seconds = 0;
};

struct LoopExplanation {
  SourceLoc Loc;
  /// In the source's syntax. Together they hold at each test of the loop.
  std::vector<std::string> Invariants;
  LoopPlan Plan;
};

struct Verification {
  enum { Safe, Unsafe, Unknown } Answer = Unknown;
  StringRef Engine;
  /// Why the answer is unknown.
  std::string Reason;

  /// If unsafe: inputs, the interpreter that ran the given program on them, and
  /// how that ended.
  RunInputs Witness;
  std::unique_ptr<Interpreter> Replay;
  RunResult Failure;

  /// If safe, and asked for. The certificate is empty if it would be too large.
  std::vector<LoopExplanation> Loops;
  std::string Certificate;

  SmallVector<EngineStatistics, 6> Statistics;
};

/// Gives the engines turns under growing budgets until one finds a run that the
/// interpreter confirms on \p Program itself, or a proof that stands.
Verification verify(const Module &Program, SolverContext &Solvers,
                    const VerifyOptions &Options);

/// Where \p Program has an `assume` that runs meet but none passes, which makes
/// what follows it safe for no good reason. The location may be invalid.
std::optional<SourceLoc> findContradiction(const Module &Program,
                                           SolverContext &Solvers,
                                           Deadline Limit);
} // namespace ts

#endif // TS_VERIFY_VERIFY_H
