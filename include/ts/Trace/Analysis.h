//===- Analysis.h - Check a multi-trace against a model ---------*- C++ -*-===//
#ifndef TS_TRACE_ANALYSIS_H
#define TS_TRACE_ANALYSIS_H

#include "ts/Support/Deadline.h"
#include "ts/Trace/MultiTrace.h"
#include "llvm/ADT/DenseSet.h"

namespace ts::trace {
/// What is known of the logs: each is this much of its own part of one run.
enum class Coverage { Complete, Prefix, Slice };
StringRef getName(Coverage C);

struct AnalysisOptions {
  /// Without the reductions, the search visits the whole tree of states.
  bool Reduce = true;
  Deadline Limit;
  /// Without it, the rule is HIBOU EFM's, and the model's options apply.
  std::optional<Coverage> Covers;
  /// Beyond a few for each event, the states of a search that may never end.
  uint64_t SpareStates = 1'000'000;
};

/// Why a verdict is Inconc, or a WeakPass might be a Pass. Of several, the last
/// is reported.
enum class Doubt {
  None,
  /// A log may have been stopped early.
  ShortLog,
  /// No run fits, but time ran out on whether a short log is to blame.
  Unclassified,
  Filter,
  /// What the logs do not show has too many forms to try.
  Bound,
  /// The solver gave up, or a number grew too large.
  Undecided,
  Timeout,
  /// Only the process that ran the analysis can know of these.
  OutOfMemory,
  Crash,
  /// A run fits, but an argument that the model restricts was not logged.
  MissingArgument
};

/// Why one candidate for an event could not fire.
struct Rejection {
  std::string Reason;
  /// The guard or expression in the model's source, if one is to blame.
  StringRef Source;
};

/// An event that could not be read.
struct Misfit {
  /// Into MultiTrace::Events.
  unsigned Event = 0;
  /// What the model allowed on the event's lifeline.
  std::vector<std::string> Expected;
  std::vector<Rejection> Rejections;
  /// The actions of the model in whose place the event stands.
  std::vector<const Action *> Places;
};

struct Analysis {
  Verdict Result = Verdict::Inconc;
  Doubt Why = Doubt::None;
  /// Indices of events: an order that explains the logs, or else the way to the
  /// furthest point reached.
  std::vector<unsigned> Order;
  /// The actions of the model that those events are instances of.
  llvm::DenseSet<const Action *> Read;
  /// The logs that are stuck at that point, the likeliest culprit first.
  std::vector<Misfit> Misfits;
  /// Some of the actions that the model allows at that point.
  std::vector<std::string> Next;
  /// Why a step that no log shows could not be taken at that point.
  std::optional<Rejection> UnseenRejection;
  /// Beside Doubt::ShortLog, the verdict under Coverage::Prefix.
  std::optional<Verdict> AsPrefix;
  uint64_t NumStates = 0;
  uint64_t NumQueries = 0;
};

Analysis analyze(const Model &M, const MultiTrace &Trace,
                 const AnalysisOptions &Options);
} // namespace ts::trace

#endif // TS_TRACE_ANALYSIS_H
