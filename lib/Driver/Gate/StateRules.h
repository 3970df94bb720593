//===- StateRules.h - The rules, on the real state --------------*- C++ -*-===//
#ifndef TS_LIB_DRIVER_GATE_STATERULES_H
#define TS_LIB_DRIVER_GATE_STATERULES_H

#include "ts/Driver/Gate/Run.h"

namespace ts {
/// What the gate does with the rules that a check of arbitrary secrets cannot.
class StateRules {
public:
  /// \p Real has the values of the stored variables and of the arguments.
  /// \p Standing is as in GateRequest.
  StateRules(Program &P, const CheckConfig &Config, const CheckConfig *Standing,
             PolicyOptions &Policies, const RunInputs &Real);

  /// Has the checks assume those rules about hidden values that hold now.
  /// \returns their text.
  std::vector<StringRef> assumeWhatHolds(bool ProtectsSecrets);

  /// Warns of each name in a rule that has no value, as a misspelt one has not.
  void auditNames(bool HasState, std::vector<std::string> &Warnings) const;
  /// Under noninterference, objects to each test whose outcome tells a secret.
  Error auditTests(std::vector<std::string> &Warnings) const;
  /// Under noninterference, makes -public what a script could taint in order to
  /// leak through a rule, or to have all later scripts refused.
  /// \returns whether there is any such variable.
  bool keepTestedVariablesPublic(SolverContext &Solvers);

  /// A check cannot compute past the size limit, so a public value that takes a
  /// rule there would have all later scripts refused. The answer depends on no
  /// other value, as those may be hidden from this caller but not the next.
  /// \returns the text of such a rule, or nothing.
  StringRef findOutgrownRule(StringRef Name, const BigInt &Value) const;

  /// \returns whether -pre holds. If not, \p Outcome says so.
  bool testPrecondition(RunOutcome &Outcome);

private:
  struct Conjunct {
    StringRef Text;
    Function *Test;
    /// What it reads, inside `old(...)` or not.
    SmallVector<const Slot *, 4> Variables;
    /// Whether it reads some value as it was at the start.
    bool LooksBack = false;
    /// Whether the other runs on this state have it too, as far as is known.
    bool BindsAll = true;
  };

  std::vector<Conjunct> findConjuncts(Rule Kind, ArrayRef<StringRef> Texts,
                                      ArrayRef<StringRef> Common) const;
  /// Only those of \p Others count that bind all runs.
  static bool isAlsoIn(ArrayRef<Conjunct> Others, const Conjunct &C);
  bool isHidden(const Slot *S) const {
    return Policies.startsHidden(S->getName());
  }
  bool isArgument(const Slot *S) const {
    return Policies.Arguments.contains(S->getName());
  }
  bool namesArgument(const Conjunct &C) const {
    return llvm::any_of(C.Variables, [&](auto *S) { return isArgument(S); });
  }
  bool bindsOnlyThisRequest(const Conjunct &C) const;
  bool isSecretThatOthersWrite(const Slot &S) const;
  bool isDeclassified(const Conjunct &C) const;
  bool isHiddenByScript(const Conjunct &C) const;
  RunResult evaluate(Function &Test) const;
  bool assumeIfTrue(const Conjunct &C);

  Program &P;
  Module &M;
  const CheckOptions &Options;
  const CheckConfig *Standing;
  PolicyOptions &Policies;
  const RunInputs &Real;
  std::vector<Conjunct> Pre, Invariants, Post;
};
} // namespace ts

#endif // TS_LIB_DRIVER_GATE_STATERULES_H
