//===- Findings.h - What a search of a multi-trace has met ------*- C++ -*-===//
#ifndef TS_LIB_TRACE_SEARCH_FINDINGS_H
#define TS_LIB_TRACE_SEARCH_FINDINGS_H

#include "Model/Semantics.h"
#include "ts/Trace/Analysis.h"

namespace ts::trace {
/// A state, and the event that led to it.
struct Visit {
  State Reached;
  const Visit *Parent = nullptr;
  unsigned Event = 0;
  const Action *Fired = nullptr;
};

class Findings {
public:
  /// Keeps a visit for as long as these findings last.
  const Visit *add(const State &Reached, const Visit *Parent, unsigned Event,
                   const Action *Fired) {
    const Visit *New = new (Arena) Visit{Reached, Parent, Event, Fired};
    if (!Furthest || Reached.Depth > Furthest->Reached.Depth)
      Furthest = New;
    ++NumStates;
    return New;
  }

  /// Takes in the local verdict of \p At.
  void give(Verdict Given, const Visit *At) {
    if (Given <= Best)
      return;
    Best = Given;
    if (Given == Verdict::Inconc)
      Why = Doubt::ShortLog;
    else
      Furthest = At;
  }

  /// Notes that a part of the search was left out.
  void doubt(Doubt Cause) {
    Best = std::max(Best, Verdict::Inconc);
    Why = std::max(Why, Cause);
  }

  Verdict Best = Verdict::Fail;
  Doubt Why = Doubt::None;
  /// The end of the best run, or else the first of the deepest states.
  const Visit *Furthest = nullptr;
  uint64_t NumStates = 0;

private:
  llvm::BumpPtrAllocator Arena;
};
} // namespace ts::trace

#endif // TS_LIB_TRACE_SEARCH_FINDINGS_H
