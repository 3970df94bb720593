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
  /// The options of the server's other requests, if its rules file demands
  /// noninterference. Those requests are not bound by what this one adds.
  const CheckConfig *Standing = nullptr;

  bool hasState() const { return GivenState || !StatePath.empty(); }
};

/// Answers \p Request through \p Notes.
void runAtGate(Expected<InputFile> Script, const CheckConfig &Config,
               GateRequest Request, Journal &Notes);
} // namespace ts

#endif // TS_DRIVER_GATE_GATE_H
