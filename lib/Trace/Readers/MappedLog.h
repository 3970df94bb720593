//===- MappedLog.h - Read JSON Lines and text through a map -----*- C++ -*-===//
#ifndef TS_LIB_TRACE_READERS_MAPPEDLOG_H
#define TS_LIB_TRACE_READERS_MAPPEDLOG_H

#include "Readers/EventMap.h"
#include "Readers/JSONScanner.h"
#include "Readers/TraceBuilder.h"
#include "llvm/ADT/BitVector.h"

namespace ts::trace {
/// Turns the lines of one file into events.
class MappedLog {
public:
  MappedLog(const EventMap &Map, TraceBuilder &Builder, StringRef Path);

  Error readLine(StringRef Line, unsigned Number);
  /// Checks that the map was of some use.
  Error finish();

  /// Streams the file \p Path.
  static Error read(const EventMap &Map, TraceBuilder &Builder, StringRef Path);

private:
  void readFields(JSONScanner &In);
  bool isJSON();
  bool fits(const EventMap::Rule &R);
  StringRef getValue(EventMap::Slot S) const;
  StringRef fill(const EventMap::Template &Pieces);
  bool spellsOut(const EventMap::Rule &R) const;
  TraceBuilder::NamedEvent fill(const EventMap::EventTemplate &Made);
  Expected<Rational> readTime(const EventMap::Rule &R);
  Error addEvent(const EventMap::Rule &R, TraceBuilder::NamedEvent &Named);
  void skipLine();

  const EventMap &Map;
  TraceBuilder &Builder;
  unsigned File;
  /// Those that it has events of.
  llvm::BitVector Lifelines;
  uint64_t NumLines = 0, NumFitting = 0;
  bool HasWarned = false;
  /// Why the last line gave no event, if it was meant to. Only a log's final
  /// line may be torn.
  std::optional<Diagnostic> Torn;

  // Of the current line. A value that it lacks has no data.
  StringRef Line;
  SourceLoc Loc;
  std::optional<bool> IsJSON;
  /// What is wrong with it, if it only starts like JSON.
  std::optional<Diagnostic> Malformed;
  std::vector<StringRef> Fields;
  std::vector<re2::StringPiece> Groups;
  /// The first field that the current rule needs and the line lacks.
  std::optional<unsigned> Missing;
  /// Whether that is an argument of one of the model's actions.
  bool LacksArgument = false;
  /// While reading fields, the name of the one that is being read.
  std::string Path;
  llvm::BumpPtrAllocator Scratch;
};
} // namespace ts::trace

#endif // TS_LIB_TRACE_READERS_MAPPEDLOG_H
