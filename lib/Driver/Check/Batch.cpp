//===- Batch.cpp - Many files, in order, under hard limits ----------------===//

#include "ts/Driver/Check/Batch.h"
#include "FileQueue.h"
#include "ts/Driver/Check/Checker.h"
#include "ts/Driver/Check/Properties.h"
#include "ts/Report/Report.h"
#include "ts/Support/JSON.h"
#include "ts/Support/Output.h"
#include "ts/Support/Text.h"

using namespace ts;

/// How many files may wait behind a slow one for their turn to be printed.
static constexpr size_t MaxFilesAhead = 2048;

namespace {
class BatchRun {
public:
  BatchRun(ArrayRef<std::string> Paths, const CheckConfig &Config,
           const BatchOptions &Batch, raw_ostream &Out, raw_ostream &Err);
  ExitStatus run();

private:
  struct File {
    std::string Path;
    /// One for each check. Its data are the verdict, and whether it is bounded;
    /// a mere list has none.
    std::vector<Answer> Results;
    size_t NumPrinted = 0;
    bool IsDone = false;
  };

  Answer render(const CheckResult &R, const Language *Lang) const;
  const Language *guessLanguage(StringRef Path) const {
    return Config.findLanguage(Path, Path == "-" ? StandardInput : StringRef());
  }
  std::vector<Answer> failAll(StringRef Path, Error Cause) const;
  std::vector<Answer> loseAll(StringRef Path, JobEnd End) const;
  void work(Job &Current);
  Answer list(const Program &P, ArrayRef<ProgramProperty> All) const;
  Error takeEachProperty(Job &Current, Program &P);
  void start(const FileQueue::Entry &E);
  void print(File &F);
  void showProgress(bool IsVisible);

  const CheckConfig &Config;
  const BatchOptions &Batch;
  raw_ostream &Out, &Err;
  /// It can be read just once, and several workers may need it.
  std::string StandardInput;
  std::vector<Answer> StandardInputFault;
  FileQueue Queue;
  SolverContext Solvers;
  Checker Verifier;
  JobRunner Workers;
  std::deque<File> Files;
  Tally Totals;
  Stopwatch Clock;
  double LastProgress = 0.4;
  bool HasProgressLine = false, HasSARIFResult = false;
};
} // namespace

BatchRun::BatchRun(ArrayRef<std::string> Paths, const CheckConfig &Config,
                   const BatchOptions &Batch, raw_ostream &Out,
                   raw_ostream &Err)
    : Config(Config), Batch(Batch), Out(Out), Err(Err), Queue(Paths, Config),
      Verifier(Solvers, Config),
      Workers(
          Batch.Pool, [this](Job &Current) { work(Current); },
          JobRunner::Resume) {
  if (llvm::is_contained(Paths, "-"))
    if (Error E = InputFile::readContents("-", Config).moveInto(StandardInput))
      StandardInputFault = failAll("-", std::move(E));
  Verifier.WritesTests = !Batch.TestPath.empty();
  OptionUse Use{OptionUse::Checks};
  for (StringRef Path : Paths)
    Use.add(guessLanguage(Path), Config);
  Batch.Warn(findIdleOptions(Config, Use));
}

/// A worker formats its own results, so that the parent is no bottleneck.
Answer BatchRun::render(const CheckResult &R, const Language *Lang) const {
  Answer A{.Data = {static_cast<char>(R.Answer), R.IsBounded}};
  for (const Diagnostic &D : R.Problems)
    A.Err += printToString(Err.colors_enabled(),
                           [&](raw_ostream &OS) { D.print(OS); });
  A.Out = printToString(Out.colors_enabled(), [&](raw_ostream &OS) {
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
      if (Lang && R.Answer != Verdict::Error)
        OS << Lang->VerdictWords[static_cast<int>(R.Answer)] << '\n';
      break;
    }
  });
  return A;
}

std::vector<Answer> BatchRun::failAll(StringRef Path, Error Cause) const {
  std::vector<Diagnostic> Problems = takeDiagnostics(std::move(Cause), Path);
  std::vector<Answer> Results;
  for (const Policy *Property : Config.getProperties(guessLanguage(Path)))
    Results.push_back(
        render(makeErrorResult(Path, Property->Name, Problems), nullptr));
  return Results;
}

std::vector<Answer> BatchRun::loseAll(StringRef Path, JobEnd End) const {
  const Language *Lang = guessLanguage(Path);
  std::vector<Answer> Results;
  for (const Policy *Property : Config.getProperties(Lang))
    Results.push_back(render(
        makeLostResult(Path, *Property, End, Config.getOptions().Timeout),
        Lang));
  return Results;
}

Answer BatchRun::list(const Program &P, ArrayRef<ProgramProperty> All) const {
  return {.Out = printToString(/*HasColors=*/false, [&](raw_ostream &OS) {
            for (const ProgramProperty &One : All) {
              Diagnostic Subject = P.describe(Severity::Note, One.Loc, One.Id);
              if (Batch.Format != ReportFormat::JSON) {
                OS << printable(Subject.getSummary()) << '\n';
                continue;
              }
              json::OStream J(OS);
              J.object([&] {
                J.attribute("file", toUTF8(P.Source.getName()));
                J.attribute("id", toUTF8(One.Id));
                writeLocation(Subject, P.Source.getName(), J);
              });
              OS << '\n';
            }
          })};
}

Error BatchRun::takeEachProperty(Job &Current, Program &P) {
  if (P.Modular || !P.Lang->HasFunctions || !P.OnlyProperty.empty() ||
      Config.getProperties(P.Lang).getArrayRef() !=
          ArrayRef{&AssertionsProperty})
    return makeError(P.Source.getName(), {},
                     "only the assertions of a program with an entry can be "
                     "taken one by one");
  std::unique_ptr<Module> Whole =
      llvm::cantFail(P.instrumentFor(AssertionsProperty, Config.Policies));
  std::vector<ProgramProperty> All = listProperties(*Whole);
  if (Batch.Properties == BatchOptions::ListEach) {
    Current.post(list(P, All));
    return Error::success();
  }
  // One proof of them all is the usual case, and the cheapest.
  CheckResult Together = Verifier.checkAsStage(Current, P, AssertionsProperty);
  if (All.empty())
    Current.post(render(Together, P.Lang));
  for (const ProgramProperty &One : llvm::drop_begin(
           All, std::min(All.size(), Current.getNumEarlierAnswers()))) {
    P.OnlyProperty = One.Id;
    CheckResult R = Together.getExitStatus() == ExitStatus::Holds
                        ? Together
                        : Verifier.checkAsStage(Current, P, AssertionsProperty);
    R.Subject = P.describe(Severity::Note, One.Loc, One.Id);
    Current.post(render(R, P.Lang));
  }
  return Error::success();
}

void BatchRun::work(Job &Current) {
  StringRef Path = Current.getRequest();
  size_t NumDone = Current.getNumEarlierAnswers();
  auto PostRest = [&](ArrayRef<Answer> All) {
    for (size_t I = NumDone; I < All.size(); ++I)
      Current.post(All[I]);
  };
  if (std::optional<JobEnd> Loss =
          Current.begin("load", Config.getOptions().Timeout))
    return PostRest(loseAll(Path, *Loss));
  Expected<Program> P =
      Path == "-" ? Program::load(Path, StandardInput, Config)
                  : Program::load(InputFile::read(Path, Config), Config);
  if (!P)
    return PostRest(failAll(Path, P.takeError()));
  if (Batch.Properties != BatchOptions::Together) {
    if (Error E = takeEachProperty(Current, *P))
      PostRest(failAll(Path, std::move(E)));
    return;
  }
  PropertyList Properties = Config.getProperties(P->Lang);
  for (size_t I = NumDone; I < Properties.size(); ++I) {
    CheckResult R = Verifier.checkAsStage(Current, *P, *Properties[I]);
    auto Write = [&](raw_ostream &OS) {
      return OS << R.Test, Error::success();
    };
    if (Error E = R.Test.empty() ? Error::success()
                                 : writeFile(Batch.TestPath, Write))
      llvm::append_range(R.Problems,
                         takeDiagnostics(std::move(E), Batch.TestPath));
    Current.post(render(R, P->Lang));
  }
}

void BatchRun::start(const FileQueue::Entry &E) {
  File &F = Files.emplace_back(File{E.Path});
  if (!E.Fault.empty())
    F.Results = failAll(E.Path, llvm::createStringError(E.Fault));
  else if (E.Path == "-")
    F.Results = StandardInputFault;
  F.IsDone = !F.Results.empty();
  if (F.IsDone)
    return;
  auto OnEnd = [this, &F](const JobRecord &Record) {
    F.IsDone = true;
    if (Record.End == JobEnd::Finished)
      return;
    std::vector<Answer> Lost = loseAll(F.Path, Record.End);
    for (size_t I =
             Batch.Properties == BatchOptions::Together ? F.Results.size() : 0;
         I < Lost.size(); ++I)
      F.Results.push_back(Lost[I]);
  };
  Workers.submit(F.Path, OnEnd,
                 [&F](Answer A) { F.Results.push_back(std::move(A)); });
}

void BatchRun::print(File &F) {
  for (; F.NumPrinted < F.Results.size(); ++F.NumPrinted) {
    const Answer &R = F.Results[F.NumPrinted];
    if (!R.Data.empty())
      Totals.add(static_cast<Verdict>(R.Data[0]), R.Data[1]);
    // What is wrong with a file is said once, not for each of its checks.
    bool IsNews =
        !R.Err.empty() &&
        !std::ranges::count(ArrayRef(F.Results).take_front(F.NumPrinted), R.Err,
                            &Answer::Err);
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
    SmallVector<SARIFRule> Rules;
    auto AddRule = [&](const Policy &P) {
      Rules.push_back({P.Name, P.Description, P.Remedy});
    };
    AddRule(AssertionsProperty);
    llvm::for_each(getPolicies(), AddRule);
    if (Config.Infers == Inference::Steps)
      AddRule(StepsProperty);
    printSARIFHeader(Batch.ToolVersion, Rules, Out);
  }
  for (bool HasMore = true; HasMore || !Files.empty();) {
    while (HasMore && !Workers.isSaturated() && Files.size() < MaxFilesAhead) {
      std::optional<FileQueue::Entry> E = Queue.next();
      if ((HasMore = E.has_value()))
        start(*E);
    }
    Workers.wait();
    for (; !Files.empty() && (print(Files.front()), Files.front().IsDone);
         Files.pop_front())
      ++Totals.Files;
    Out.flush();
    showProgress(!Files.empty());
  }
  if (Batch.Format == ReportFormat::SARIF)
    printSARIFTrailer(Out);
  if (Batch.Format == ReportFormat::Text &&
      Batch.Properties != BatchOptions::ListEach)
    printSummary(Totals, Out);
  return Batch.Format == ReportFormat::Verdict && !Totals.Errors
             ? ExitStatus::Holds
             : Totals.getExitStatus();
}

ExitStatus ts::verifyFiles(ArrayRef<std::string> Paths,
                           const CheckConfig &Config, const BatchOptions &Batch,
                           raw_ostream &Out, raw_ostream &Err) {
  return BatchRun(Paths, Config, Batch, Out, Err).run();
}
