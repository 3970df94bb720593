//===- MultiTraceFuzzer.cpp - Fuzz the reader of multi-traces -------------===//

#include "ts/Trace/Report.h"
#include "llvm/Support/raw_ostream.h"

using namespace ts;
using namespace ts::trace;

static std::unique_ptr<Model> makeModel(const std::string &Temporality) {
  return llvm::cantFail(parseModel(llvm::cantFail(SourceFile::create(
      "model", "@analyze_option{temporality=" + Temporality + R"(}
      @lifeline{a; b; c} @variable{x:Integer; t:Clock}
      @message{m; n(Integer); k(Float, String, Bool)}
      @loopH(@alt(a{reset t} -- m -> (b, c),
                  @scope{x}(@seq(n(#) -> a{x:=$0}, [t<9]a -- n(7/x) -> b)),
                  @loopP(c -- k(#, #, #) -> b[$0>x \/ $1="s" \/ $2]))))"))));
}

static std::unique_ptr<Model> makeLabelModel() {
  return llvm::cantFail(
      parseLabelModel(llvm::cantFail(SourceFile::create("model", R"(
      @lifeline{a; b; c} @message{m; n}
      coreg(b)(loopW(alt(a -- m -> b, n -> (b, c))), loopP(c -- <synch>m -> (a, b))))")),
                      std::nullopt));
}

extern "C" int LLVMFuzzerTestOneInput(const char *Data, size_t Size) {
  static const std::unique_ptr<Model> Models[] = {
      makeModel("timed"), makeModel("untimed"), makeLabelModel()};
  for (const std::unique_ptr<Model> &M : Models) {
    Expected<SourceFile> Source = SourceFile::create("trace", {Data, Size});
    Expected<MultiTrace> Trace =
        Source ? parseMultiTrace(std::move(*Source), *M) : Source.takeError();
    if (!Trace) {
      llvm::consumeError(Trace.takeError());
      continue;
    }
    LogSet Logs;
    Judgement Judged{&Logs.Traces.emplace_back(std::move(*Trace))};
    if (Size % 4 < 3 || M->WrittenIn == Notation::HibouLabel)
      Judged.Covers = static_cast<Coverage>(Size % 4 % 3);
    Judged.Result =
        analyze(*M, *Judged.Trace,
                {.Limit = Deadline::after(0.02), .Covers = Judged.Covers});
    printAnalysis(llvm::nulls(), *M, Logs, Judged, /*InFull=*/false);
    printAnalysisAsJSON(llvm::nulls(), *M, Logs, Judged, /*InFull=*/false, 0);
  }
  return 0;
}
