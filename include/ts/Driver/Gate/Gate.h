//===- Gate.h - Check, run and commit ---------------------------*- C++ -*-===//
#ifndef TS_DRIVER_GATE_GATE_H
#define TS_DRIVER_GATE_GATE_H

#include "ts/Driver/Gate/Dispatcher.h"
#include "ts/Driver/Gate/Run.h"

namespace ts {
/// What a request has besides its script and its options.
struct GateRequest {
  RunRequest Run;
  /// Set before the run, over the state's own values, and stored.
  NamedValues Definitions;
  /// Runs nothing unless every policy is proved.
  bool IsVerified = false;
  /// At most one of these two.
  std::string StatePath;
  std::optional<State> GivenState;
  /// Each is absent if empty. The id is JSON.
  std::string Id, User, Key;
  std::vector<std::string> Warnings;
  bool WantsJSON = false, WantsColors = false;

  bool hasState() const { return GivenState || !StatePath.empty(); }
};

/// Answers \p Request through \p Notes. \p Options must be valid.
void runAtGate(Expected<SourceFile> Source, CheckOptions Options,
               GateRequest Request, Journal &Notes);

/// The answer when no worker could give one. See Dispatcher::LastResort.
Answer answerWithoutWorker(const GateRequest &Request, StringRef File,
                           StringRef Reason, bool MayBeWritten);
} // namespace ts

#endif // TS_DRIVER_GATE_GATE_H
