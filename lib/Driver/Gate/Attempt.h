//===- Attempt.h - One script on one snapshot -------------------*- C++ -*-===//
#ifndef TS_LIB_DRIVER_GATE_ATTEMPT_H
#define TS_LIB_DRIVER_GATE_ATTEMPT_H

#include "ts/Driver/Gate/Gate.h"

namespace ts {
class StateRules;

/// The checks of an earlier attempt, and all that they knew of the state.
struct CheckMemo {
  State PublicView;
  std::vector<StringRef> Assumed;
  std::vector<CheckResult> Checks;
};

/// Checks a script and runs it, but changes no state. It uses up the program.
class Attempt {
public:
  Attempt(Program &P, const CheckConfig &Config, const GateRequest &Request,
          Journal &Notes);

  /// The names to read from the state.
  std::vector<std::string> getNames() const;
  /// The names that the script's text assigns, each once.
  SmallVector<StringRef> getAssigned() const;
  /// Whether the text assigns one that is stored, `#stdout` included.
  bool mayWrite() const;

  /// \p Seen has those of the names that exist.
  Error run(const State &Seen, CheckMemo &Memo);

  RunOutcome Outcome;
  /// What a complete run has changed.
  State Written;

private:
  Error takeState(const State &Seen);
  void auditPolicies();
  Error check(StateRules &Rules, CheckMemo &Memo);
  Expected<bool> admit();
  void execute();
  bool isShown(StringRef Name, bool IsTainted) const;
  void withholdProgress();
  void keepRulesCheckable(const StateRules &Rules);

  Program &P;
  const CheckConfig &Config;
  const CheckOptions &Options;
  const GateRequest &Request;
  Journal &Notes;
  Checker Verifier;
  PolicyOptions &Policies;
  PropertyList Properties;
  bool ProtectsSecrets;
  llvm::SmallSetVector<const Slot *, 8> Assigned;
  State Initial;
  RunInputs Real;
};

/// Takes back a run. Its outputs would speak of a change that was never made.
void undoRun(RunOutcome &Outcome, RunEnd End, const Twine &Why);
/// Ends \p Outcome as a run whose worker died.
void recordLostRun(RunOutcome &Outcome, JobEnd End);
} // namespace ts

#endif // TS_LIB_DRIVER_GATE_ATTEMPT_H
