//===- Verify.h - Deciding whether an assertion can fail --------*- C++ -*-===//
#ifndef TS_VERIFY_VERIFY_H
#define TS_VERIFY_VERIFY_H

#include "ts/Verify/Engine.h"

namespace ts {
struct VerifyOptions {
  Deadline Limit;
  ArrayRef<EngineInfo> Engines = getEngines();
  bool WantsInvariants = false, WantsCertificate = false;
  /// Stops each engine after this many rounds, which unlike a deadline is
  /// repeatable.
  unsigned MaxRounds = ~0U;
  /// Takes its turns with the others.
  std::optional<NamedEngine> Extra;
};

struct EngineStatistics {
  StringRef Name;
  /// How many rounds it began.
  unsigned Attempts = 0;
  uint64_t Queries = 0;
  double Seconds = 0;
  Work Effort = 0;
};

struct LoopExplanation {
  SourceLoc Loc;
  /// In the source's syntax. Together they hold at each test of the loop.
  std::vector<std::string> Invariants;
  LoopPlan Plan;
  /// Whether this is no loop, but a place where branches meet.
  bool IsJoin = false;
};

/// Where the search for an answer stood when it ended.
struct OpenQuestion {
  /// An assertion that was neither proved nor seen to fail.
  SourceLoc Loc;
  std::string Message;
  /// The loop around it, or else the last one before it. Invalid if none.
  SourceLoc Loop;
  /// No run fails in which each entry of a loop makes at most this many
  /// iterations. Unset if not even that much is known.
  std::optional<uint64_t> Depth;
};

struct Verification {
  enum { Safe, Unsafe, Unknown } Answer = Unknown;
  StringRef Engine;
  /// Why the answer is unknown.
  std::string Reason;
  /// If unknown, and the program has an assertion of its own.
  std::optional<OpenQuestion> Open;

  /// If unsafe: inputs, the interpreter that ran the given program on them, and
  /// how that ended.
  RunInputs Witness;
  std::unique_ptr<Interpreter> Replay;
  RunResult Failure;

  /// If safe, and asked for, the proof. If unknown, the loops at which
  /// something has been proved, asked for or not.
  std::vector<LoopExplanation> Loops;
  /// If safe, and asked for. Empty if it would be too large.
  std::string Certificate;

  SmallVector<EngineStatistics, 6> Statistics;
};

/// Gives the engines turns under growing budgets until one finds a run that the
/// interpreter confirms on \p Program itself, or a proof that stands. Short of
/// the deadline, the result does not depend on what \p Solvers did before.
Verification verify(const Module &Program, SolverContext &Solvers,
                    const VerifyOptions &Options);

/// Where \p Program has an `assume` that runs meet but none passes, which makes
/// what follows it safe for no good reason. The location may be invalid.
std::optional<SourceLoc> findContradiction(const Module &Program,
                                           SolverContext &Solvers,
                                           Deadline Limit);
} // namespace ts

#endif // TS_VERIFY_VERIFY_H
