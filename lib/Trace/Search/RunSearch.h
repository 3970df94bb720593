//===- RunSearch.h - Seek one run that the logs are parts of ----*- C++ -*-===//
#ifndef TS_LIB_TRACE_SEARCH_RUNSEARCH_H
#define TS_LIB_TRACE_SEARCH_RUNSEARCH_H

#include "Search/CausalPast.h"
#include "Search/PartialOrder.h"
#include "ts/Trace/Analysis.h"

namespace ts::trace {
/// A depth-first search for a run of which each log is all, a prefix or a slice
/// of its part. It can be paused, and needs memory only for the choices that it
/// has left open.
class RunSearch {
public:
  struct Options {
    Coverage Covers = Coverage::Complete;
    /// If set, unseen steps are run one by one, with their data, and open at
    /// most so many rounds between two events. If not, CausalPast skips them.
    std::optional<unsigned> UnseenRounds;
    /// Takes all other logs as empty.
    std::optional<unsigned> OnlyLog;
    /// Whether to serialize the model and to follow single logs.
    bool Reduce = true;
    /// Whether to begin a slice only when the others cannot go on.
    bool BeginsLate = false;
  };
  enum Result {
    Paused,
    /// There is no such run.
    Refuted,
    /// None was found, but a part of the search was left out.
    Incomplete,
    /// All is read, but something that was not seen went unchecked.
    Plausible,
    Accepted,
    /// Accepted, and the logs are all of the run.
    Whole
  };

  RunSearch(const Model &M, const MultiTrace &Trace, Options Opts,
            Deadline Limit);

  /// Goes on until \p Until, or until it has met \p SpareStates more than the
  /// few that each event read is worth.
  Result run(Deadline Until, uint64_t SpareStates = UINT64_MAX);
  /// Why the search was incomplete.
  Doubt getDoubt() const { return Why; }
  bool wantsMoreRounds() const { return HasCutRounds; }
  uint64_t getNumStates() const { return NumStates; }
  uint64_t getNumQueries() const { return Rules.Solver.getNumQueries(); }

  /// The way to the run that was found, or else to the furthest point; and if
  /// \p ExplainsMisfits, what is stuck there.
  Analysis describe(bool ExplainsMisfits);

private:
  /// State::Depth counts the events read, and State::Rounds the rounds that
  /// unseen steps have opened since the last.
  struct Task {
    State Reached;
    /// Into Trail.
    unsigned LastRead = 0;
    Liberty Taken = Liberty::None;
    /// What is left to try in the state.
    enum { Everything, Beginnings, UnseenSteps } Left = Everything;
  };
  struct Reading {
    unsigned Previous, Event;
    const Action *Fired;
  };
  /// A step at the furthest point that its data ruled out.
  struct Refusal {
    State From;
    Move Chosen;
    Observation Seen;
    bool IsUnseen;
  };
  /// How the logs stand in one state.
  struct Standing {
    LogList Unfinished;
    /// The lifelines whose logs are over, and those too that have not begun.
    LifelineSet Silent, Unseen;
  };

  Standing getStanding(const State &S) const;
  bool isWaiting(const State &S, unsigned Log) const {
    return Opts.Covers == Coverage::Slice && !Logs.hasBegun(S, Log);
  }
  bool hasUnknownInstants() const {
    return Opts.Covers == Coverage::Slice && Trace.HasDelays;
  }
  void doubt(Doubt Cause) { Why = std::max(Why, Cause); }

  void start();
  std::optional<Result> judge(const Task &T) const;
  bool isHopeless(const State &S, const Standing &Now) const;
  void expand(const Task &T);
  bool followOneLog(const Task &T, const PartialOrder::Rivals &Against,
                    const LogList &Ready);
  void readHead(const Task &T, unsigned Log, const LifelineSet &Unseen);
  void readJointly(const Task &T, const Standing &Now);
  void forEachOption(const Task &T, const CausalPast::Query &Asked,
                     function_ref<void(const Task &, const Move &)> Visit);
  void takeJointStep(const Task &T, const Move &Chosen);
  void takeUnseenSteps(const Task &T, const Standing &Now);
  void takeStep(Task T, const Move &Chosen, ArrayRef<unsigned> Reading);
  Observation observe(State &S, const Move &Chosen, ArrayRef<unsigned> Reading);
  void passBarrier();
  std::vector<Misfit> findMisfits();

  const Model &M;
  const MultiTrace &Trace;
  Options Opts;
  Semantics Rules;
  Matcher Logs;
  PartialOrder Order;
  /// If rounds are removable, each that unseen steps open needs an unread
  /// event, and one event lies in so many at most.
  std::optional<unsigned> RoundsPerEvent;

  std::vector<Task> Stack, Successors;
  StateSet Seen;
  std::deque<Reading> Trail{{0, 0, nullptr}};
  std::optional<Task> Furthest;
  std::optional<Refusal> LastRefusal;
  unsigned NumEvents = 0;
  uint64_t NumStates = 0;
  Doubt Why = Doubt::None;
  bool HasCutRounds = false;

  /// The tasks that have read up to the barrier, and wait for the others.
  std::vector<Task> Parked;
  unsigned Barrier;
  uint64_t NumStatesWhenParked = 0;
  size_t NumLiveTerms = 0;
};
} // namespace ts::trace

#endif // TS_LIB_TRACE_SEARCH_RUNSEARCH_H
