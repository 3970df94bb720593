//===- TraceBuilder.h - Gather the events of several files ------*- C++ -*-===//
#ifndef TS_LIB_TRACE_READERS_TRACEBUILDER_H
#define TS_LIB_TRACE_READERS_TRACEBUILDER_H

#include "Readers/Timestamp.h"
#include "ts/Trace/Readers.h"

namespace ts::trace {
/// What all readers of logs write to. It sorts events into their logs.
class TraceBuilder {
public:
  /// An event of a line or a span, whose names the model may not have.
  struct NamedEvent {
    StringRef Lifeline, Message;
    bool IsSend = false;
    SmallVector<StringRef, 4> Arguments;
    unsigned File = 0;
    SourceLoc Loc;
  };

  TraceBuilder(const Model &M, bool IgnoresUnknown);

  /// \returns the number of the file. \p Source is null if it is streamed.
  unsigned addFile(StringRef Name,
                   std::unique_ptr<SourceFile> Source = nullptr);
  const LogFile &getFile(unsigned File) const { return Storage->Files[File]; }
  /// A copy that lasts as long as the events.
  StringRef save(StringRef Text) {
    return llvm::StringSaver(Storage->Arena).save(Text);
  }

  unsigned addLog();
  std::optional<unsigned> findLog(unsigned Lifeline) const {
    return LogOf[Lifeline];
  }
  /// \p Lifeline must have no log yet.
  void join(unsigned Log, unsigned Lifeline);

  /// Whether events of \p LabelId are to be left out. It counts each that is.
  bool skips(unsigned LabelId);
  /// Adds \p E, with a copy of its arguments, to \p Log or to that of its
  /// lifeline.
  /// \p Set has its labels if there are several.
  void add(Event E, const Rational &Instant,
           std::optional<unsigned> Log = std::nullopt,
           ArrayRef<unsigned> Set = {});
  /// Looks up the names of \p Named and checks its arguments. \returns nothing
  /// if it is to be left out. The arguments stay in \p Named.
  Expected<std::optional<Event>> resolve(NamedEvent &Named);

  /// Makes a multi-trace of the events that were added since the last call.
  void finishTrace(StringRef Id = {});

  const Model &M;
  const bool IgnoresUnknown;
  LogSet Result;
  /// The sum of each lifeline's delays so far.
  std::vector<Rational> Elapsed;
  /// As in MultiTrace.
  bool HasDelays = false, HasDates = false;
  /// The kind of the first timestamp, and whether only some have had a zone.
  std::optional<Timestamp::Kind> FirstTime;
  bool MixesZones = false;
  /// By lifeline, the torn last line of a file, which no later file may follow.
  llvm::DenseMap<unsigned, Diagnostic> Gaps;

private:
  struct PendingLog {
    SmallVector<unsigned, 2> Lifelines;
    std::deque<Event> Events;
    std::deque<Rational> Instants;
    /// Each with the position of its event in this log.
    std::vector<std::pair<unsigned, SmallVector<unsigned, 2>>> Sets;
  };
  unsigned getOwnLog(unsigned Lifeline);

  std::shared_ptr<LogStorage> Storage = std::make_shared<LogStorage>();
  std::deque<PendingLog> Logs;
  std::vector<std::optional<unsigned>> LogOf;
  std::optional<unsigned> LogOfStrangers;
};

/// Reads a `.hxtf` file or, for a model of hibou_label, a `.htf` file.
Error parseHibouLogs(SourceFile Source, TraceBuilder &Builder);
} // namespace ts::trace

#endif // TS_LIB_TRACE_READERS_TRACEBUILDER_H
