//===- Z3Context.h - A Z3 context and its watchdog --------------*- C++ -*-===//
#ifndef TS_LIB_SMT_Z3CONTEXT_H
#define TS_LIB_SMT_Z3CONTEXT_H

#include "ts/SMT/Solver.h"
#include "ts/Support/LLVM.h"
#include <atomic>
#include <condition_variable>
#include <mutex>
#include <thread>
#include <z3.h>

namespace ts {
class Z3Context {
public:
  explicit Z3Context(SolverContext &Owner);
  ~Z3Context();
  operator Z3_context() const { return Handle; }

  /// Runs \p Query under a resource budget, interrupting it at \p Limit. Z3's
  /// own timeout can deadlock, so it is never set.
  Z3_lbool run(uint64_t Budget, Deadline Limit, function_ref<Z3_lbool()> Query);

  /// Whether the last call into Z3 failed, which spoils the context.
  bool failed();
  /// After an error or an interrupt, no answer of this context is trusted.
  bool isSpoiled() const { return Spoiled; }

  /// How far Z3's resource count has risen since the last call, going by
  /// \p Solver, which can be any of this context.
  uint64_t takeResourceCount(Z3_solver Solver);

  SolverContext &Owner;

private:
  void watch();

  Z3_context Handle;
  std::atomic<bool> Spoiled = false;
  std::thread Watchdog;
  std::mutex Lock;
  std::condition_variable Changed;
  Deadline Armed, Watched;
  unsigned ResourceCount = 0;
  bool IsClosing = false;
};
} // namespace ts

#endif // TS_LIB_SMT_Z3CONTEXT_H
