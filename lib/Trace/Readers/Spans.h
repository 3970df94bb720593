//===- Spans.h - Read OpenTelemetry's spans ---------------------*- C++ -*-===//
#ifndef TS_LIB_TRACE_READERS_SPANS_H
#define TS_LIB_TRACE_READERS_SPANS_H

#include "Readers/JSONScanner.h"
#include "Readers/TraceBuilder.h"
#include "llvm/ADT/StringSet.h"
#include <map>
#include <set>

namespace ts::trace {
/// Reads OTLP JSON: one document, or one on each line. The spans of a trace may
/// lie anywhere in any of the files, so events are made only at the end.
class SpanReader {
public:
  explicit SpanReader(TraceBuilder &Builder);

  Error read(StringRef Path, StringRef Text);
  /// Makes a multi-trace of each trace id.
  Error finish();

private:
  enum SpanKind : uint8_t {
    Unspecified,
    Internal,
    Server,
    Client,
    Producer,
    Consumer
  };
  using Attribute = std::pair<StringRef, StringRef>;
  struct Span {
    StringRef Id, Parent, Service, Name;
    SpanKind Kind = Unspecified;
    uint64_t Start = 0, End = 0;
    /// Those that are named like a parameter of the model.
    ArrayRef<Attribute> Attributes;
    unsigned Trace = 0, File = 0;
    SourceLoc Loc;
  };
  /// The start or the end of a span.
  struct Moment {
    const Span *Of;
    bool IsEnd;
    uint64_t getTime() const { return IsEnd ? Of->End : Of->Start; }
  };
  /// A message, and a position among its parameters.
  using ArgumentId = std::pair<unsigned, unsigned>;
  struct EndTally {
    unsigned NumSpans = 0;
    /// The first that does not give the argument.
    const Span *Lacking = nullptr;
  };

  SourceLoc locate(const char *Position);
  void readAttributes(JSONScanner &In, function_ref<void(Attribute)> Visit);
  SpanKind readKind(JSONScanner &In);
  uint64_t readTime(JSONScanner &In);
  void readSpan(JSONScanner &In);
  void readResource(JSONScanner &In);
  bool readDocument(JSONScanner &In);
  static std::vector<Moment> order(MutableArrayRef<Span> Trace);
  Error addEvent(Moment At);
  bool takeMissingArguments();

  TraceBuilder &Builder;
  llvm::StringSet<> ParameterNames;
  /// Those that not every value fits, and those that were reported as missing.
  std::set<ArgumentId> Restricted, Reported;
  std::vector<std::optional<unsigned>> Partners;
  /// The restricted arguments of the current trace, by label and position.
  std::map<std::pair<unsigned, unsigned>, EndTally> Tallies;
  llvm::BumpPtrAllocator Arena, Scratch;
  llvm::UniqueStringSaver Names{Arena};
  std::vector<Span> Spans;
  llvm::StringMap<unsigned> TraceNumbers;
  std::vector<StringRef> TraceIds;

  unsigned File = 0;
  /// How far locate() has counted.
  const char *Counted = nullptr;
  SourceLoc CountedLoc;
};
} // namespace ts::trace

#endif // TS_LIB_TRACE_READERS_SPANS_H
