//===- CheckFlags.h - The flags that make up CheckOptions -------*- C++ -*-===//
#ifndef TS_TOOLS_COMMON_CHECKFLAGS_H
#define TS_TOOLS_COMMON_CHECKFLAGS_H

#include "common/DialectFlags.h"
#include "common/Tool.h"
#include "ts/Driver/Options.h"

namespace ts {
/// Registers -x and the flags that say what a violation is.
class PolicyFlags {
public:
  explicit PolicyFlags(StringRef MacroFlag = "D");
  CheckOptions get() const;

private:
  llvm::cl::opt<std::string> Language, SourcePrefix, Pre, Invariant, Post,
      DepthExceed;
  llvm::cl::list<std::string> Policies, Inputs;
  llvm::cl::opt<uint64_t> StepBound, MaxDepth;
  llvm::cl::opt<bool> CompleteTraces;
  DialectFlags Dialect;
};

/// Registers those, and the flags that say how to look for one.
class CheckFlags {
public:
  explicit CheckFlags(StringRef MacroFlag = "D");
  CheckOptions get() const;
  unsigned getMegabytes() const { return Megabytes; }

private:
  PolicyFlags Policy;
  llvm::cl::opt<double> Timeout;
  llvm::cl::opt<unsigned> Megabytes;
  llvm::cl::list<std::string> Engines;
  llvm::cl::opt<std::string> Certificate;
  llvm::cl::opt<bool> Explain;
};
} // namespace ts

#endif // TS_TOOLS_COMMON_CHECKFLAGS_H
