//===- Instrumentation.h - Policies, as passes ------------------*- C++ -*-===//
#ifndef TS_TRANSFORMS_INSTRUMENTATION_H
#define TS_TRANSFORMS_INSTRUMENTATION_H

#include "ts/Interpreter/Interpreter.h"
#include "llvm/Support/GlobPattern.h"
#include <map>

namespace ts {
struct PolicyOptions {
  uint64_t StepBound = 100;
  /// The names that `defuse` takes to be defined. They refer to their text.
  std::vector<llvm::GlobPattern> Inputs;
  std::string SourcePrefix = "sec_";
  /// The variables of a stored state, and whether each is tainted.
  std::map<std::string, bool, std::less<>> Stored;

  /// Whether later scripts can read the untainted variables that this one
  /// leaves.
  bool StateIsPublic = false;

  bool startsDefined(const Slot &S) const;
  bool startsTainted(const Slot &S) const;
};

/// The monitor functions that hold -pre, -invariant and -post.
inline constexpr StringRef PreTest = "test.pre",
                           InvariantTest = "test.invariant",
                           PostTest = "test.post";

/// A run that breaks a policy.
struct Violation {
  /// Before instrumentation, with its calls inlined.
  const Module &Program;
  const Module &Instrumented;
  const RunInputs &Inputs;
  /// It has just run the instrumented program up to the failure.
  const Interpreter &Replay;
};

struct Note {
  SourceLoc Loc;
  std::string Message;
};

/// A policy adds shadow slots and assertions to the entry function.
struct Policy {
  StringRef Name, Description;
  Error (*Instrument)(Function &, const PolicyOptions &);
  /// Tells a script's author how the violation came about, earliest first.
  std::vector<Note> (*Explain)(const Violation &, const PolicyOptions &);
};

ArrayRef<Policy> getPolicies();
const Policy *findPolicy(StringRef Name);
/// Inlines the program's calls and instruments it. Refuses an optimised module.
Error instrument(Module &M, const Policy &P, const PolicyOptions &Options);

#define TS_POLICY(Name, Instrument, Explain, Description)                      \
  Error Instrument(Function &F, const PolicyOptions &Options);                 \
  std::vector<Note> Explain(const Violation &V, const PolicyOptions &Options);
#include "ts/Transforms/Policies.def"

/// Follows taint through \p F, but asserts nothing.
/// \returns the shadow of each global, by index; null if its taint is fixed or
/// never matters.
std::vector<const Slot *> trackTaint(Function &F, const PolicyOptions &Options);

/// Assumes the PreTest at the start, if \p M has one.
void assumePrecondition(Module &M);

/// Makes each assertion in \p F set a sticky flag, which its exits assert.
void deferAssertions(Function &F);
} // namespace ts

#endif // TS_TRANSFORMS_INSTRUMENTATION_H
