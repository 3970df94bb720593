//===- MultiTrace.h - The logs of one execution -----------------*- C++ -*-===//
#ifndef TS_TRACE_MULTITRACE_H
#define TS_TRACE_MULTITRACE_H

#include "ts/Support/Diagnostics.h"
#include "ts/Trace/Model.h"

namespace ts::trace {
struct Event : Label {
  /// The Lifeline of an event that is on none of the model's.
  static constexpr unsigned Stranger = ~0U;

  /// Into Model::Labels.
  unsigned LabelId = Model::ForeignLabel;
  /// Into LogStorage::Files.
  unsigned File = 0;
  SourceLoc Loc;
  /// Each is text that suits its parameter's type: a decimal number, `true` or
  /// `false`, or the string itself. One that the log does not give has no data.
  ArrayRef<StringRef> Arguments;
  /// As written, less the delay. A line or a span has it only if the model has
  /// no such action.
  StringRef Text;
};

/// The value of an Event's argument.
Literal readArgument(StringRef Text, Type Ty);

/// The events of a group of lifelines, as a range of MultiTrace::Events.
struct Log {
  unsigned Begin = 0;
  unsigned End = 0;
  SmallVector<unsigned, 2> Lifelines;
};

struct LogFile {
  std::string Name;
  /// Null if the file was streamed.
  std::unique_ptr<SourceFile> Source;
};

/// What the events of a set of files point into.
struct LogStorage {
  std::vector<LogFile> Files;
  llvm::BumpPtrAllocator Arena;
};

struct MultiTrace {
  std::shared_ptr<const LogStorage> Storage;
  /// OpenTelemetry's trace id, if these are spans.
  StringRef Id;
  std::deque<Event> Events;
  /// The logs that have events.
  std::vector<Log> Logs;
  /// Whether a log has none, as when a lifeline is in no group.
  bool HasEmptyLog = false;
  /// The sorted labels of each event that is a set of actions, by its index.
  llvm::DenseMap<unsigned, SmallVector<unsigned, 2>> Sets;

  /// The time of each event, if the model is timed.
  std::deque<Rational> Instants;
  /// Whether the instants are sums of delays. The first delay of a slice counts
  /// from an event that is not in it.
  bool HasDelays = false;
  /// Whether they are dates, which do not tell when the model started.
  bool HasDates = false;
  /// Whether a message has no value at either end for an argument that the
  /// model restricts, so that to fit proves too little.
  bool LacksArguments = false;

  Rational getInstant(unsigned Index) const {
    return Instants.empty() ? Rational() : Instants[Index];
  }
  /// The sorted labels of an event's actions, of which there is usually one.
  ArrayRef<unsigned> getLabels(unsigned Index) const;
  const LogFile &getFile(unsigned Index) const {
    return Storage->Files[Events[Index].File];
  }
  /// An event on one line, such as `a!m(1)`.
  std::string spell(const Model &M, unsigned Index) const;
  void dump(const Model &M) const;
};
} // namespace ts::trace

#endif // TS_TRACE_MULTITRACE_H
