//===- Twin.h - A script, run on other secrets ------------------*- C++ -*-===//
#ifndef TS_TRANSFORMS_TWIN_H
#define TS_TRANSFORMS_TWIN_H

#include "ts/Transforms/Instrumentation.h"

namespace ts {
inline constexpr StringRef NoninterferencePolicy = "noninterference";
/// Follows a secret's name in that of its value in the second run.
inline constexpr StringRef TwinSuffix = "'";
/// The input that says how many outputs precede the one that is compared.
inline constexpr StringRef ComparedOutput = "outputs.before";

struct Twin {
  /// The same program and globals, but it starts by reading other secrets.
  std::unique_ptr<Module> Program;
  /// If the options make the final state public: for each variable that is
  /// assigned, a global that tells all that a later script can learn of it.
  std::vector<std::pair<const Slot *, Slot *>> Leftovers;
};

/// Gives the entry of \p M one exit and no calls, and then copies it.
Expected<Twin> createTwin(Module &M, const PolicyOptions &Options);
} // namespace ts

#endif // TS_TRANSFORMS_TWIN_H
