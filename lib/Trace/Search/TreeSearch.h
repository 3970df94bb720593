//===- TreeSearch.h - Visit states in the order that the model asks -------===//
#ifndef TS_LIB_TRACE_SEARCH_TREESEARCH_H
#define TS_LIB_TRACE_SEARCH_TREESEARCH_H

#include "Search/Findings.h"
#include "Search/Matcher.h"
#include "ts/Trace/Exploration.h"
#include <deque>

namespace ts::trace {
/// Sees the tree grow.
class TreeObserver {
public:
  virtual ~TreeObserver() = default;
  /// \p Taken is null for the root. \p Local is what the state's verdict gives.
  virtual void addState(const Visit &V, const Move *Taken, List<Term> Arguments,
                        std::optional<Verdict> Local) = 0;
  /// A step with no successor, because of \p Cause.
  virtual void addDeadEnd(const Visit &From, const Move &Tried, unsigned Event,
                          StringRef Cause) = 0;
};

/// The search as it is defined, with its strategy, priorities and filters.
class TreeSearch {
public:
  struct Options {
    SearchOptions Search;
    Deadline Limit;
    uint64_t MaxSteps = UINT64_MAX;
    /// Skips repeated states and events that are out of time order. Under DFS,
    /// the first state that has read everything stays the same.
    bool SeeksOnlyRuns = false;
    TreeObserver *Observer = nullptr;
  };

  /// Explores if \p Logs is null, and analyses otherwise.
  TreeSearch(Semantics &Rules, Matcher *Logs, Options Opts, Findings &Found);
  /// \returns false if it stopped at MaxSteps.
  bool run();
  const Exploration &getCounts() const { return Counts; }

private:
  struct Task {
    const Visit *From;
    Move Chosen;
  };
  LabelSet findWantedLabels(const State &S) const;
  void schedule(const Visit *From);
  void enter(const Step &Taken, const Task *Done, unsigned Event);
  void perform(const Task &T);

  Semantics &Rules;
  Matcher *Logs;
  Options Opts;
  Findings &Found;
  Exploration Counts;
  std::deque<Task> Tasks;
  StateSet Seen;
};

/// The model's `@explore_option`, with one round at most if it has no filter.
SearchOptions getExploreOptions(const Model &M);
} // namespace ts::trace

#endif // TS_LIB_TRACE_SEARCH_TREESEARCH_H
