//===- Twin.h - A script, run on other secrets ------------------*- C++ -*-===//
#ifndef TS_TRANSFORMS_TWIN_H
#define TS_TRANSFORMS_TWIN_H

#include "ts/Transforms/Instrumentation.h"

namespace ts {
/// Follows a secret's name in that of its value in the second run.
inline constexpr StringRef TwinSuffix = "'";
/// The input that says how many outputs precede the one that is compared.
inline constexpr StringRef ComparedOutput = "outputs.before";

/// Something besides the outputs that is seen of a run at the gate.
struct Leftover {
  /// As in "what the script leaves in 'x'".
  std::string Description;
  /// A global that tells all that can be learnt of it, once the run has ended.
  Slot *Observed;
};

struct Twin {
  /// The same program and globals, but it starts by reading other secrets,
  /// which agree with the first on what is declassified.
  std::unique_ptr<Module> Program;
  std::vector<Leftover> Leftovers;
};

/// Gives the entry of \p M one exit and no calls, and then copies it.
Expected<Twin> createTwin(Module &M, const PolicyOptions &Options);
} // namespace ts

#endif // TS_TRANSFORMS_TWIN_H
