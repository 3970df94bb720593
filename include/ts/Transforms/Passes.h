//===- Passes.h - The pass registry -----------------------------*- C++ -*-===//
#ifndef TS_TRANSFORMS_PASSES_H
#define TS_TRANSFORMS_PASSES_H

#include "ts/Transforms/Instrumentation.h"
#include <functional>

namespace ts {
struct PassOptions {
  PolicyOptions Policies;
  uint64_t MaxDepth = 10;
};

struct Pass {
  std::string Name, Description;
  std::function<Error(Module &, const PassOptions &)> Run;
};

/// One for each line of Policies.def and of Passes.def.
ArrayRef<Pass> getPasses();
const Pass *findPass(StringRef Name);
} // namespace ts

#endif // TS_TRANSFORMS_PASSES_H
