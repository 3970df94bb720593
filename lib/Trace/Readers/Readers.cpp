//===- Readers.cpp - Choose the reader for each file ----------------------===//

#include "ts/Trace/Readers.h"
#include "Readers/LineReader.h"
#include "Readers/MappedLog.h"
#include "Readers/Spans.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

using namespace ts;
using namespace ts::trace;

static bool hasExtension(StringRef Path, ArrayRef<StringRef> Extensions) {
  return llvm::is_contained(Extensions,
                            llvm::sys::path::extension(Path).lower());
}

Expected<std::unique_ptr<Model>>
trace::readModel(ArrayRef<std::string> &Paths) {
  assert(!Paths.empty());
  StringRef Path = Paths.front();
  Paths = Paths.drop_front();
  if (hasExtension(Path, {".hif"}))
    return makeError(
        Path, {},
        "a .hif file must follow the .hsf file that declares its names");
  Expected<SourceFile> Source = SourceFile::read(Path);
  if (!Source)
    return Source.takeError();

  if (!Paths.empty() && hasExtension(Paths.front(), {".hif"})) {
    Expected<SourceFile> Term = SourceFile::read(Paths.front());
    Paths = Paths.drop_front();
    if (!Term)
      return Term.takeError();
    return parseLabelModel(std::move(*Source), std::move(*Term));
  }
  StringRef Start = Source->getText().ltrim();
  if (Start.starts_with("@startuml") ||
      hasExtension(Path, {".puml", ".plantuml", ".pu", ".iuml", ".wsd"}))
    return parsePlantUML(*Source);
  if (Start.starts_with("sequenceDiagram") ||
      hasExtension(Path, {".mmd", ".mermaid"}))
    return parseMermaid(*Source,
                        /*IsMarkdown=*/Start.starts_with("```"));
  if (hasExtension(Path, {".md", ".markdown", ".mdx"}))
    return parseMermaid(*Source, /*IsMarkdown=*/true);
  // A model of HIBOU EFM may have any name.
  if (hasExtension(Path, {".hsf"})) {
    Expected<std::unique_ptr<Model>> AsLabel =
        parseLabelModel(*Source, std::nullopt);
    if (AsLabel)
      return AsLabel;
    std::optional<std::unique_ptr<Model>> AsEFM =
        llvm::expectedToOptional(parseModel(std::move(*Source)));
    if (!AsEFM)
      return AsLabel;
    llvm::consumeError(AsLabel.takeError());
    return std::move(*AsEFM);
  }
  return parseModel(std::move(*Source));
}

/// Reads a file for which there is no map: spans if it is JSON, and otherwise a
/// multi-trace. \returns whether it was spans.
static Expected<bool> readUnmapped(StringRef Path, TraceBuilder &Builder,
                                   SpanReader &Spans) {
  // A regular file is mapped into memory, so that its size does not matter.
  std::unique_ptr<llvm::MemoryBuffer> Mapped;
  if (Path != "-" && llvm::sys::fs::is_regular_file(Path))
    if (auto Opened = llvm::MemoryBuffer::getFile(
            Path, /*IsText=*/false, /*RequiresNullTerminator=*/false))
      Mapped = std::move(*Opened);
  Expected<std::string> Piped =
      Mapped ? std::string() : readFile(Path, limits::ImportBytes);
  if (!Piped)
    return Piped.takeError();
  StringRef Whole = Mapped ? Mapped->getBuffer() : *Piped, Text = Whole;
  Text.consume_front("\xEF\xBB\xBF");

  if (StringRef Start = Text.ltrim();
      Start.consume_front("{") && Start.ltrim().starts_with("\"")) {
    if (Error E = Spans.read(Path, Text))
      return E;
    return true;
  }
  Expected<SourceFile> Source =
      SourceFile::create(Path, Whole.take_front(limits::FileBytes + 1).str());
  Error E =
      Source ? parseHibouLogs(std::move(*Source), Builder) : Source.takeError();
  if (!E)
    return false;
  std::vector<Diagnostic> Messages = takeDiagnostics(std::move(E), Path);
  if (hasExtension(Path, {".log", ".txt", ".jsonl", ".ndjson"}))
    Messages.push_back({Severity::Note,
                        Path.str(),
                        {},
                        "to read a log of your own, give a -map"});
  return llvm::make_error<DiagnosticError>(std::move(Messages));
}

Expected<LogSet> trace::readLogs(const Model &M, ArrayRef<std::string> Paths,
                                 const LogOptions &Options) {
  std::optional<EventMap> Map;
  if (!Options.MapPath.empty()) {
    Expected<SourceFile> Source = SourceFile::read(Options.MapPath);
    Expected<EventMap> Parsed =
        Source ? EventMap::parse(*Source) : Source.takeError();
    if (!Parsed)
      return Parsed.takeError();
    Map = std::move(*Parsed);
  }

  TraceBuilder Builder(M, Options.IgnoresUnknown);
  SpanReader Spans(Builder);
  std::optional<bool> AreSpans;
  size_t NumMapped = 0;
  for (StringRef Path : Paths) {
    if (Map && !hasExtension(Path, {".hxtf", ".htf"})) {
      ++NumMapped;
      if (Error E = MappedLog::read(*Map, Builder, Path))
        return E;
      continue;
    }
    Expected<bool> IsSpans = readUnmapped(Path, Builder, Spans);
    if (!IsSpans)
      return IsSpans.takeError();
    if (AreSpans.value_or(*IsSpans) != *IsSpans || (*IsSpans && Map))
      return makeError(
          Path, {},
          "spans are judged trace by trace, so other logs cannot join them");
    AreSpans = *IsSpans;
  }
  if (Builder.HasDelays && NumMapped)
    return makeError(Paths.back(), {},
                     "delays and timestamps have no common origin; give all "
                     "timed logs in one format");
  if (AreSpans.value_or(false)) {
    if (Error E = Spans.finish())
      return E;
    return std::move(Builder.Result);
  }

  Builder.finishTrace();
  LogSet &Logs = Builder.Result;
  // One machine may have had nothing to log, but not all of them.
  if ((NumMapped || M.WrittenIn == Notation::Diagram) &&
      Logs.Traces.front().Events.empty() && !Logs.NumIgnored)
    return makeError(Paths.front(), {1, 1}, "every log is empty");
  // Or else a mistyped name would make any log pass.
  if (Logs.Traces.front().Events.empty() && Logs.NumIgnored)
    return makeError(Paths.front(), {1, 1},
                     "every event was ignored, as the model has none of them");
  return std::move(Logs);
}

Diagnostic trace::diagnoseEvent(Severity Level, const MultiTrace &Trace,
                                unsigned Index, const Twine &Message) {
  const Event &E = Trace.Events[Index];
  const LogFile &File = Trace.getFile(Index);
  if (File.Source)
    return Diagnostic::at(Level, *File.Source, E.Loc, Message, E.Text.size());

  Diagnostic D{Level, File.Name, E.Loc, Message.str()};
  if (File.Name == "-" || !llvm::sys::fs::is_regular_file(File.Name))
    return D;
  llvm::consumeError(forEachLine(File.Name, [&](StringRef Line,
                                                unsigned Number) {
    if (Number < E.Loc.Line)
      return true;
    // A span's place is its name, and a line's is all of it.
    size_t Length =
        Trace.Id.data() ? Line.substr(E.Loc.Column).find('"') + 2 : Line.size();
    if (std::optional<SourceFile> Alone = llvm::expectedToOptional(
            SourceFile::create(File.Name, Line.str()))) {
      D = Diagnostic::at(Level, *Alone, {1, E.Loc.Column}, Message, Length);
      D.Loc = E.Loc;
    }
    return false;
  }));
  return D;
}
