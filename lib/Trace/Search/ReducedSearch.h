//===- ReducedSearch.h - Find the verdict in few states ---------*- C++ -*-===//
#ifndef TS_LIB_TRACE_SEARCH_REDUCEDSEARCH_H
#define TS_LIB_TRACE_SEARCH_REDUCEDSEARCH_H

#include "Search/Findings.h"
#include "Search/LocalAnalysis.h"
#include "Search/PartialOrder.h"

namespace ts::trace {
/// A depth-first search that visits no state twice and, where it can, follows
/// one log and leaves the others for later.
///
/// It first seeks a run that reads every event. The reductions that are sound
/// for that may hide the state that makes a failure Inconc, so a second search
/// with weaker ones tells Fail from Inconc.
class ReducedSearch {
public:
  ReducedSearch(Matcher &Logs, Deadline Limit, Findings &Found);
  void run();

  /// The event that ruled out every run, or the furthest one, if one event did.
  std::optional<unsigned> getCulprit() const {
    return Obstacle ? Obstacle->Event : Culprit;
  }
  /// The fault in one lifeline's events that ruled out every run, if one did.
  const std::optional<LocalAnalysis::Obstacle> &getObstacle() const {
    return Obstacle;
  }

private:
  using Successors = SmallVector<const Visit *, 4>;

  bool search(ArrayRef<const Visit *> Roots, Verdict Goal,
              function_ref<Successors(const Visit *)> Expand);
  Successors expand(const Visit *From, ArrayRef<unsigned> Chosen);
  Successors expandTowardsRun(const Visit *From);
  Successors expandTowardsDoubt(const Visit *From);
  std::optional<Successors> expandOne(const Visit *From,
                                      ArrayRef<unsigned> Ready,
                                      function_ref<bool(unsigned)> Suffices);
  bool isWorthBranching(const Visit *From, ArrayRef<unsigned> Earliest);
  void extendFurthest();

  bool isBlocked(const Visit *At, unsigned Log, ArrayRef<unsigned> Rivals);
  void blame(const Visit *At, unsigned Log);

  Matcher &Logs;
  const SearchOptions &Options;
  bool MayCut;
  Deadline Limit;
  Findings &Found;
  PartialOrder Order;
  LocalAnalysis Local;
  const Visit *Root = nullptr;
  bool HasReadAlone = false;
  std::optional<unsigned> Culprit;
  std::optional<LocalAnalysis::Obstacle> Obstacle;
};
} // namespace ts::trace

#endif // TS_LIB_TRACE_SEARCH_REDUCEDSEARCH_H
