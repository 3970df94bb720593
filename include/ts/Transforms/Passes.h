//===- Passes.h - The pass registry -----------------------------*- C++ -*-===//
#ifndef TS_TRANSFORMS_PASSES_H
#define TS_TRANSFORMS_PASSES_H

#include "ts/Transforms/Instrumentation.h"
#include <functional>

namespace ts {
struct PassOptions {
  PolicyOptions Policies;
  uint64_t MaxDepth = 10;
  /// Where the passes that only print do so.
  raw_ostream *Log = &llvm::nulls();
};

struct Pass {
  std::string Name, Description;
  std::function<Error(Module &, const PassOptions &)> Run;
  /// The option that `NAME<N>` sets for one run of it; null if it takes none.
  uint64_t &(*Parameter)(PassOptions &) = nullptr;
  /// The policy that it instruments for, if any.
  const Policy *Instruments = nullptr;
};

/// One for each line of Policies.def and of Passes.def.
ArrayRef<Pass> getPasses();
const Pass *findPass(StringRef Name);

inline constexpr StringRef VerifyPipeline = "verify-pipeline";
/// What that pass stands for: the steps that make a module ready for the
/// engines. Only memory can make one fail, and the last is the slice.
ArrayRef<Pass> getVerifyPipeline();

void stripLocations(Function &F);
} // namespace ts

#endif // TS_TRANSFORMS_PASSES_H
