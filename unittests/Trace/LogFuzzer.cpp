//===- LogFuzzer.cpp - Fuzz the readers of maps, lines and spans ----------===//

// The input is read as spans; and as a map, a form feed, and the lines for it.

#include "Readers/MappedLog.h"
#include "Readers/Spans.h"
#include "ts/Trace/Report.h"
#include "llvm/Support/raw_ostream.h"

using namespace ts;
using namespace ts::trace;

static SourceFile makeSource(const char *Text) {
  return llvm::cantFail(SourceFile::create("model", Text));
}

static void exercise(const Model &M, const LogSet &Logs) {
  for (const MultiTrace &Trace : Logs.Traces) {
    AnalysisOptions Options{.Limit = Deadline::after(0.02),
                            .Covers = Coverage::Prefix};
    Judgement Judged{&Trace, analyze(M, Trace, Options), {}, Options.Covers};
    printAnalysis(llvm::nulls(), M, Logs, Judged, /*InFull=*/false);
    printAnalysisAsJSON(llvm::nulls(), M, Logs, Judged, /*InFull=*/false, 0);
  }
}

static Error readSpans(const Model &M, StringRef Text) {
  TraceBuilder Builder(M, /*IgnoresUnknown=*/Text.size() % 2);
  SpanReader Spans(Builder);
  if (Error E = Spans.read("-", Text))
    return E;
  if (Error E = Spans.finish())
    return E;
  exercise(M, Builder.Result);
  return Error::success();
}

static Error readLines(const Model &M, StringRef Text) {
  auto [Rules, Lines] = Text.split('\f');
  Expected<SourceFile> Source = SourceFile::create("map", Rules.str());
  Expected<EventMap> Map =
      Source ? EventMap::parse(*Source) : Source.takeError();
  if (!Map)
    return Map.takeError();
  TraceBuilder Builder(M, /*IgnoresUnknown=*/Text.size() % 2);
  MappedLog Log(*Map, Builder, "-");
  for (unsigned Number = 1; !Lines.empty(); Lines = Lines.split('\n').second)
    if (Error E = Log.readLine(Lines.split('\n').first, Number++))
      return E;
  Builder.finishTrace();
  exercise(M, Builder.Result);
  return Log.finish();
}

extern "C" int LLVMFuzzerTestOneInput(const char *Data, size_t Size) {
  static const std::unique_ptr<Model> Models[] = {
      llvm::cantFail(
          parseMermaid(makeSource("sequenceDiagram;loop;web->>orders:create(id)"
                                  ";orders->>web:create reply;end"),
                       /*IsMarkdown=*/false)),
      llvm::cantFail(parseModel(makeSource(
          "@analyze_option{temporality=timed} @lifeline{web; orders} "
          "@message{create(id:Integer)} @loopP(web -- create(#) -> orders)")))};
  for (const std::unique_ptr<Model> &M : Models) {
    llvm::consumeError(readSpans(*M, {Data, Size}));
    llvm::consumeError(readLines(*M, {Data, Size}));
  }
  return 0;
}
