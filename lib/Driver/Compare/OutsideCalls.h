//===- OutsideCalls.h - What functions with no body can reach ---*- C++ -*-===//
#ifndef TS_LIB_DRIVER_COMPARE_OUTSIDECALLS_H
#define TS_LIB_DRIVER_COMPARE_OUTSIDECALLS_H

#include "ts/Driver/Compare/Compare.h"
#include "ts/Runtime/Stubs.h"
#include "ts/Transforms/SharedMemory.h"
#include <set>

namespace ts {
/// What the event \p Name can do with the memory that the sides share.
EventReach findReach(ArrayRef<Stub> Stubs, StringRef Name);

/// Leaves \p M as one thread sees it. \returns whether it had any.
bool dropAtomicEvents(Module &M);

/// The globals outside that memory which code outside the programs may use.
class OutsideGlobals {
public:
  /// Notes what the front end has found, in a module as it came from there.
  void read(const Module &M);
  /// Gives both sides those, and finds what a callback can reach besides. This
  /// comes before memory is lowered.
  void match(ProgramPair &Programs);
  /// Has each event that can reach some show them, and leave any values there.
  void exposeToEvents(ProgramPair &Programs, ArrayRef<Stub> Stubs) const;

private:
  const std::set<std::string> &getReachedBy(StringRef Callee) const;

  std::set<std::string> OfAnyCall, OfOtherFiles, OfCallbacks;
  /// The functions that another file of the program must define.
  std::set<std::string, std::less<>> Foreign;
};
} // namespace ts

#endif // TS_LIB_DRIVER_COMPARE_OUTSIDECALLS_H
