//===- Batch.cpp - Many files, in order, under hard limits ----------------===//

#include "ts/Driver/Check/Batch.h"
#include "FileQueue.h"
#include "ts/Driver/Check/Checker.h"
#include "ts/Report/Report.h"
#include "ts/Support/JSON.h"
#include "ts/Support/Text.h"
#include "llvm/Support/Endian.h"

using namespace ts;

/// How many files may wait behind a slow one for their turn to be printed.
static constexpr size_t MaxFilesAhead = 2048;

namespace {
/// A result as a worker sends it. The worker formats it, so that the parent is
/// no bottleneck.
struct Rendered {
  Verdict Answer;
  bool IsBounded;
  StringRef Out, Err;

  std::string pack() const {
    std::string Bytes{static_cast<char>(Answer), IsBounded, 0, 0, 0, 0};
    llvm::support::endian::write32le(&Bytes[2], Out.size());
    return Bytes.append(Out).append(Err);
  }
  static Rendered unpack(StringRef Bytes) {
    size_t Size = llvm::support::endian::read32le(Bytes.data() + 2);
    return {static_cast<Verdict>(Bytes[0]), Bytes[1] != 0,
            Bytes.substr(6, Size), Bytes.substr(6 + Size)};
  }
};

class BatchRun {
public:
  BatchRun(ArrayRef<std::string> Paths, const CheckOptions &Options,
           const BatchOptions &Batch, raw_ostream &Out, raw_ostream &Err)
      : Options(Options), Batch(Batch), Out(Out), Err(Err),
        Queue(Paths, Options), Verifier(Solvers, Options),
        Pool(Batch.Pool, [this](StringRef Request, WorkerChannel &Channel) {
          work(Request, Channel);
        }) {}
  ExitStatus run();

private:
  struct File {
    std::string Path;
    std::vector<std::string> Properties;
    std::vector<std::string> Results;
    /// Only of standard input, which can be read just once.
    std::string Text;
    size_t NumPrinted = 0;
    bool IsDone = false;
  };

  std::string render(const CheckResult &R) const;
  void work(StringRef Request, WorkerChannel &Channel);
  void start(const FileQueue::Entry &E);
  void submit(File &F);
  void print(File &F);
  void showProgress(bool IsVisible);

  const CheckOptions &Options;
  const BatchOptions &Batch;
  raw_ostream &Out, &Err;
  FileQueue Queue;
  SolverContext Solvers;
  Checker Verifier;
  WorkerPool Pool;
  std::deque<File> Files;
  Tally Totals;
  Stopwatch Clock;
  double LastProgress = 0.4;
  bool HasProgressLine = false, HasSARIFResult = false;
};
} // namespace

std::string BatchRun::render(const CheckResult &R) const {
  std::string Result, Problems;
  llvm::raw_string_ostream OS(Result), ProblemsOS(Problems);
  OS.enable_colors(Out.colors_enabled());
  ProblemsOS.enable_colors(Err.colors_enabled());
  for (const Diagnostic &D : R.Problems)
    D.print(ProblemsOS);
  OS.SetBufferSize(1024);
  switch (Batch.Format) {
  case ReportFormat::Text:
    printText(R, OS);
    break;
  case ReportFormat::JSON: {
    json::OStream J(OS);
    writeJSON(R, J);
    OS << '\n';
    break;
  }
  case ReportFormat::SARIF:
    printSARIFResult(R, OS);
    break;
  case ReportFormat::Verdict:
    if (const Language *L = findLanguage(R.File, Options);
        L && R.Answer != Verdict::Error)
      OS << L->VerdictWords[static_cast<int>(R.Answer)] << '\n';
    break;
  }
  OS.flush();
  return Rendered{R.Answer, R.IsBounded, Result, Problems}.pack();
}

/// A request is the number of checks to skip, the path, a NUL, and the text of
/// standard input if that is the file.
void BatchRun::work(StringRef Request, WorkerChannel &Channel) {
  auto [Path, Text] = Request.drop_front().split('\0');
  Channel.limitTime(Options.Timeout + GraceSeconds);
  Expected<Program> P =
      Program::load(Path == "-" ? SourceFile::create(Path, Text.str())
                                : SourceFile::read(Path),
                    Options);
  std::vector<Diagnostic> Problems = takeDiagnostics(P.takeError(), Path);
  std::vector<std::string> Properties = getProperties(Path, Options);
  for (const std::string &Property :
       llvm::drop_begin(Properties, Request.front())) {
    Channel.limitTime(Options.Timeout + GraceSeconds);
    Channel.post(render(Problems.empty()
                            ? Verifier.check(*P, Property)
                            : makeErrorResult(Path, Property, Problems)));
  }
}

void BatchRun::submit(File &F) {
  auto OnEnd = [this, &F](JobEnd End) {
    if (F.Results.size() < F.Properties.size())
      F.Results.push_back(render(makeLostResult(
          F.Path, F.Properties[F.Results.size()], End, Options.Timeout)));
    F.IsDone = F.Results.size() == F.Properties.size();
    if (!F.IsDone)
      submit(F);
  };
  std::string Request =
      static_cast<char>(F.Results.size()) + F.Path + '\0' + F.Text;
  Pool.submit({std::move(Request),
               [&F](StringRef Message) { F.Results.emplace_back(Message); },
               OnEnd});
}

void BatchRun::start(const FileQueue::Entry &E) {
  File &F = Files.emplace_back(File{E.Path, getProperties(E.Path, Options)});
  Error Fault = !E.Fault.empty() ? llvm::createStringError(E.Fault)
                : E.Path == "-"
                    ? readFile(E.Path, limits::FileBytes).moveInto(F.Text)
                    : Error::success();
  if (!Fault)
    return submit(F);
  std::vector<Diagnostic> Problems = takeDiagnostics(std::move(Fault), E.Path);
  for (const std::string &Property : F.Properties)
    F.Results.push_back(render(makeErrorResult(E.Path, Property, Problems)));
  F.IsDone = true;
}

void BatchRun::print(File &F) {
  for (; F.NumPrinted < F.Results.size(); ++F.NumPrinted) {
    Rendered R = Rendered::unpack(F.Results[F.NumPrinted]);
    Totals.add(R.Answer, R.IsBounded);
    // What is wrong with a file is said once, not for each of its checks.
    bool IsNews = !R.Err.empty() &&
                  llvm::none_of(ArrayRef(F.Results).take_front(F.NumPrinted),
                                [&](StringRef Earlier) {
                                  return Rendered::unpack(Earlier).Err == R.Err;
                                });
    if (IsNews || (HasProgressLine && Out.is_displayed()))
      showProgress(false);
    if (IsNews) {
      Out.flush();
      Err << R.Err;
    }
    if (Batch.Format == ReportFormat::SARIF && !R.Out.empty() &&
        std::exchange(HasSARIFResult, true))
      Out << ',';
    Out << R.Out;
  }
}

void BatchRun::showProgress(bool IsVisible) {
  if (IsVisible &&
      (!Batch.ShowsProgress || Clock.seconds() < LastProgress + 0.1))
    return;
  if (std::exchange(HasProgressLine, IsVisible))
    Err << "\r\x1b[K";
  if (!IsVisible)
    return;
  LastProgress = Clock.seconds();
  Err << countOf(Totals.Files, "file") << " done, "
      << countOf(Totals.Violated, "violation") << "; at "
      << printable(StringRef(Files.front().Path).take_back(40));
}

ExitStatus BatchRun::run() {
  if (Batch.Format == ReportFormat::SARIF) {
    SmallVector<SARIFRule> Rules{{AssertionsProperty, "no assertion fails"}};
    for (const Policy &P : getPolicies())
      Rules.push_back({P.Name, P.Description});
    if (Options.Infer == StepsProperty)
      Rules.push_back(
          {StepsProperty, "some bound holds for the steps of all runs"});
    printSARIFHeader(Batch.ToolVersion, Rules, Out);
  }
  for (bool HasMore = true; HasMore || !Files.empty();) {
    while (HasMore && !Pool.isSaturated() && Files.size() < MaxFilesAhead) {
      std::optional<FileQueue::Entry> E = Queue.next();
      if ((HasMore = E.has_value()))
        start(*E);
    }
    Pool.wait();
    for (; !Files.empty() && (print(Files.front()), Files.front().IsDone);
         Files.pop_front())
      ++Totals.Files;
    Out.flush();
    showProgress(!Files.empty());
  }
  if (Batch.Format == ReportFormat::SARIF)
    printSARIFTrailer(Out);
  if (Batch.Format == ReportFormat::Text)
    printSummary(Totals, Out);
  return Batch.Format == ReportFormat::Verdict && !Totals.Errors
             ? ExitStatus::Holds
             : Totals.getExitStatus();
}

ExitStatus ts::verifyFiles(ArrayRef<std::string> Paths,
                           const CheckOptions &Options,
                           const BatchOptions &Batch, raw_ostream &Out,
                           raw_ostream &Err) {
  return BatchRun(Paths, Options, Batch, Out, Err).run();
}
