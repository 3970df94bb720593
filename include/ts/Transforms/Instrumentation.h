//===- Instrumentation.h - Policies, as passes ------------------*- C++ -*-===//
#ifndef TS_TRANSFORMS_INSTRUMENTATION_H
#define TS_TRANSFORMS_INSTRUMENTATION_H

#include "ts/Interpreter/Interpreter.h"
#include "ts/Transforms/PolicyOptions.h"
#include "ts/Transforms/Rules.h"

namespace ts {
/// A run that breaks a policy.
struct Violation {
  /// Before instrumentation, with its calls inlined.
  const Module &Program;
  const Module &Instrumented;
  const RunInputs &Inputs;
  /// It has just run the instrumented program up to the failure.
  const Interpreter &Replay;
  const Instruction &Failed;

  /// For running it once more to write notes. A run that only leaps can get
  /// through is not watched in full, and may run out of fuel.
  static RunOptions
  watchWith(function_ref<bool(const Instruction &, Frame)> Observe) {
    return {.Fuel = 1 << 24,
            .IsReplay = true,
            .Observe = Observe,
            .PlainIterations = 1 << 16,
            .LeapsUnseen = true};
  }
};

struct Note {
  SourceLoc Loc;
  std::string Message;
};

/// A policy adds shadow slots and assertions to the entry function.
struct Policy {
  StringRef Name, Description;
  /// How an author mends a violation.
  StringRef Remedy;
  Error (*Instrument)(Function &, const PolicyOptions &) = nullptr;
  /// Tells a script's author how the violation came about, earliest first.
  std::vector<Note> (*Explain)(const Violation &,
                               const PolicyOptions &) = nullptr;

  /// The flag that it means nothing without, and that also selects it.
  StringRef Flag;
  /// Whether a script is checked for it when no policy is chosen.
  bool IsDefault = false;
  /// It would hold for no good reason in a language with no outputs, undefined
  /// names or stored state.
  bool NeedsScript = false;
  /// Whether -source-prefix matters to it; and whether -shared does.
  bool ConcernsSecrets = false, ConcernsState = false;

  // Each of the rest is true of one policy, which findPolicyThat() finds.

  /// It allows -step-bound steps, so a run that never ends violates it.
  bool BoundsSteps = false;
  /// Under it, only the names in -inputs exist at the start.
  bool StartsUndefined = false;
  /// It speaks of two runs, so that one alone neither keeps nor breaks it.
  bool IsRelational = false;
  /// It forbids the assignments that the gate could not honour.
  bool GuardsWrites = false;
  /// It keeps secrets out of PolicyOptions::Public.
  bool KeepsPublic = false;
};

ArrayRef<Policy> getPolicies();
const Policy *findPolicy(StringRef Name);
const Policy &findPolicyThat(bool Policy::*Trait);
/// Inlines the program's calls and instruments it. Refuses an optimised module.
Error instrument(Module &M, const Policy &P, const PolicyOptions &Options);

#define TS_POLICY(Name, Instrument, Explain, Description, ...)                 \
  Error Instrument(Function &F, const PolicyOptions &Options);                 \
  std::vector<Note> Explain(const Violation &V, const PolicyOptions &Options);
#include "ts/Transforms/Policies.def"

/// Follows taint through \p F, but asserts nothing.
/// \returns the shadow of each global, by index; null if its taint is fixed or
/// never matters.
std::vector<const Slot *> trackTaint(Function &F, const PolicyOptions &Options);

/// How a secret came to be, at the end of the run, in the first tainted global
/// that \p IsWanted accepts.
std::vector<Note> explainFinalTaint(const Violation &V,
                                    const PolicyOptions &Options,
                                    function_ref<bool(const Slot &)> IsWanted);

/// As in "alice = 5, old(bob) = 3", if the assertion that failed tests a rule.
/// It leaves out the values that the gate hides.
std::string describeFailedRule(const Violation &V,
                               const PolicyOptions &Options);

/// Asserts at each read of a global that \p IsGuarded accepts that the run has
/// assigned it. \p Complaint follows its name in the message.
void assertAssignedBeforeRead(Function &F, StringRef ShadowPrefix,
                              function_ref<bool(const Slot &)> IsGuarded,
                              StringRef Complaint);

/// Makes each assertion in \p F set a sticky flag, which its exits assert.
void deferAssertions(Function &F);
} // namespace ts

#endif // TS_TRANSFORMS_INSTRUMENTATION_H
