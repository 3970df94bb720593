//===- Commands.cpp - The commands of ts-trace ----------------------------===//

#include "ts/Trace/Commands.h"
#include "ts/Support/Jobs.h"
#include "ts/Support/Output.h"
#include "ts/Support/Text.h"
#include "ts/Trace/Diagram.h"
#include "ts/Trace/Report.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/raw_ostream.h"

using namespace ts;
using namespace ts::trace;
namespace path = llvm::sys::path;

/// For a job that has met its deadline to write its report.
static constexpr double ReportSeconds = 1;
/// What each event of a streamed log adds to the limits on time and memory.
static constexpr double SecondsPerEvent = 20e-6;
static constexpr unsigned EventsPerMegabyte = 2000;
/// For what a `short-log` report adds, which should cost it little.
static constexpr double SecondsForPrefix = 2;
static constexpr uint64_t StatesForPrefix = 20'000;

/// Runs \p Work in a process of its own.
static JobRecord runAlone(double Seconds, function_ref<Answer()> Work) {
  return runJob(limits::WorkerMegabytes, [&](Job &J) {
    J.begin("search", Seconds + ReportSeconds);
    J.send(Work());
  });
}

static void warn(Streams IO, StringRef File, const Twine &Message) {
  Diagnostic{Severity::Warning, File.str(), {}, Message.str()}.print(
      IO.Warnings);
}

static Error writeTo(StringRef Path, StringRef Text, Streams IO) {
  if (!Path.empty() && Path != "-")
    return writeFile(Path, Text);
  IO.Out << Text;
  return Error::success();
}

static std::string getStem(StringRef ModelPath) {
  return ModelPath == "-" ? "stdin" : path::stem(ModelPath).str();
}

/// Reads a model that no other file may follow.
static Expected<std::unique_ptr<Model>>
readOnlyModel(ArrayRef<std::string> Paths) {
  Expected<std::unique_ptr<Model>> M = readModel(Paths);
  if (M && !Paths.empty())
    return makeError(Paths.front(), {}, "this command takes only a model");
  return M;
}

static void warnOfStoppedClocks(const Model &M, const SearchOptions &Options,
                                Streams IO) {
  auto Clock = llvm::find_if(
      M.Variables, [](const Variable &V) { return V.Ty == Type::Clock; });
  if (!Options.IsTimed && Clock != M.Variables.end())
    Diagnostic::at(Severity::Warning, *M.Source,
                   M.Source->locate(Clock->Name.begin()),
                   "clocks stand still, as this command's options do not say "
                   "'temporality = timed'",
                   Clock->Name.size())
        .print(IO.Warnings);
}

static Error renderGraph(const std::string &Stem, StringRef Format,
                         double Seconds) {
  std::string Picture = Stem + "." + Format.str();
  llvm::ErrorOr<std::string> Dot = llvm::sys::findProgramByName("dot");
  if (!Dot)
    return makeError(Picture, {},
                     "cannot draw the tree without Graphviz's 'dot'");
  // The prefix keeps a name that starts with a dash from being an option.
  std::string Source = (path::is_absolute(Stem) ? "" : "./") + Stem + ".dot";
  if (llvm::sys::ExecuteAndWait(
          *Dot, {"dot", "-T" + Format.str(), "-o" + Picture, Source},
          std::nullopt, {}, std::min(Seconds, 1e6) + 1) != 0)
    return makeError(Picture, {}, "Graphviz failed, or ran out of time");
  return Error::success();
}

static Error writeGraph(const SearchCommand &Command, const Model &M,
                        const MultiTrace *Trace, const std::string &Stem,
                        ArrayRef<StringRef> Formats, Streams IO) {
  double Seconds = Command.Seconds.value_or(DefaultSeconds);
  JobRecord Record = runAlone(Seconds, [&] {
    return Answer{ExitStatus::Holds,
                  graphStates(M, Trace, Deadline::after(Seconds))};
  });
  if (Record.Answers.empty())
    return makeError(Stem + ".dot", {}, "no tree: " + describe(Record.End));
  if (Error E = writeTo(Stem + ".dot", Record.Answers.front().Out, IO))
    return E;
  for (StringRef Format : Formats)
    if (Error E = Format == "dot" ? Error::success()
                                  : renderGraph(Stem, Format, Seconds))
      return E;
  return Error::success();
}

/// A picture that only the model asked for does not cost a result its status.
static Error drawTree(const SearchCommand &Command, const Model &M,
                      const MultiTrace *Trace, Streams IO) {
  IO.Out.flush();
  if (auto [Stem, Format] = StringRef(Command.Graph).rsplit('.');
      !Command.Graph.empty())
    return writeGraph(Command, M, Trace, Stem.str(), Format, IO);
  ArrayRef<StringRef> Formats = (Trace ? M.Analyze : M.Explore).Pictures;
  if (!Command.ObeysLoggers || Formats.empty())
    return Error::success();
  StringRef Path = Command.Paths.front();
  // A program that reads JSON does not expect files in its working directory.
  if (Command.AsJSON)
    warn(IO, Path,
         "the model's loggers do not run under -format=json; ask for the tree "
         "with -graph, or give -no-graph");
  else
    for (const Diagnostic &D : takeDiagnostics(
             writeGraph(Command, M, Trace, getStem(Path), Formats, IO), Path))
      warn(IO, D.File, D.Message);
  return Error::success();
}

Expected<ExitStatus> trace::runDraw(const DrawCommand &Command, Streams IO) {
  Expected<std::unique_ptr<Model>> M = readOnlyModel(Command.Paths);
  if (!M)
    return M.takeError();
  Expected<std::string> Picture =
      Command.AsText ? drawAsText(**M) : Expected<std::string>(drawAsSVG(**M));
  if (!Picture)
    return Picture.takeError();
  std::string Path = Command.Output;
  if (!Command.AsText && Path != "-" && !Path.ends_with(".svg"))
    Path = (Path.empty() ? getStem(Command.Paths.front()) : Path) + ".svg";
  if (Error E = writeTo(Path, *Picture, IO))
    return E;
  return ExitStatus::Holds;
}

Expected<ExitStatus> trace::runExplore(const SearchCommand &Command,
                                       Streams IO) {
  double Seconds = Command.Seconds.value_or(DefaultSeconds);
  Deadline Limit = Deadline::after(Seconds);
  Expected<std::unique_ptr<Model>> Read = readOnlyModel(Command.Paths);
  if (!Read)
    return Read.takeError();
  const Model &M = **Read;
  warnOfStoppedClocks(M, M.Explore, IO);

  JobRecord Record = runAlone(Seconds, [&] {
    Exploration Counts = explore(M, Limit);
    bool IsWhole = !Counts.HasTimedOut && !Counts.NumUndecided;
    return Answer{IsWhole ? ExitStatus::Holds : ExitStatus::Unknown,
                  printToString(IO.Out.colors_enabled(), [&](raw_ostream &OS) {
                    if (Command.AsJSON)
                      printExplorationAsJSON(OS, M, Counts);
                    else
                      printExploration(OS, Counts);
                  })};
  });
  if (Record.Answers.empty())
    warn(IO, Command.Paths.front(),
         "no counts: " + describe(Record.End) + "; narrow the model's filters");
  Record.Answers.resize(1);
  IO.Out << Record.Answers.front().Out;
  if (Error E = drawTree(Command, M, nullptr, IO))
    return E;
  return Record.Answers.front().Status;
}

static Doubt getDoubt(JobEnd End) {
  if (End == JobEnd::TimedOut)
    return Doubt::Timeout;
  return End == JobEnd::OutOfMemory ? Doubt::OutOfMemory : Doubt::Crash;
}

static Judgement judge(const Model &M, const LogSet &Logs,
                       const AnalysisOptions &Options) {
  Judgement Judged{.Covers = Options.Covers};
  for (const MultiTrace &Trace : Logs.Traces) {
    Analysis Result = analyze(M, Trace, Options);
    Judged.Verdicts.push_back(Result.Result);
    if (!Judged.Trace || Result.Result < Judged.Result.Result) {
      Judged.Trace = &Trace;
      Judged.Result = std::move(Result);
    }
  }
  return Judged;
}

static Answer report(const AnalyzeCommand &Command, const Model &M,
                     const LogSet &Logs, const Judgement &Judged,
                     double Seconds, bool HasColors) {
  Answer Reported{getExitStatus(Judged.Result.Result)};
  Reported.Out = printToString(HasColors, [&](raw_ostream &OS) {
    if (Command.AsJSON)
      printAnalysisAsJSON(OS, M, Logs, Judged, Command.ListsFullOrder, Seconds);
    else
      printAnalysis(OS, M, Logs, Judged, Command.ListsFullOrder);
  });
  if (!Command.Picture.empty())
    Reported.Data = drawAnalysisAsSVG(M, *Judged.Trace, Judged.Result);
  return Reported;
}

/// The answer of a worker, or else the report of why there is none.
static Answer analyzeInWorker(const AnalyzeCommand &Command, const Model &M,
                              const LogSet &Logs,
                              std::optional<Coverage> Covers,
                              const Stopwatch &Watch, bool HasColors) {
  uint64_t NumEvents = 0;
  if (!Logs.IsFromHibou)
    for (const MultiTrace &Trace : Logs.Traces)
      NumEvents += Trace.Events.size();
  double Seconds = std::max(
      Command.Seconds.value_or(DefaultSeconds + NumEvents * SecondsPerEvent) -
          Watch.seconds(),
      0.0);
  JobRecord Record = runJob(
      limits::WorkerMegabytes + NumEvents / EventsPerMegabyte, [&](Job &J) {
        J.begin("search", Seconds + ReportSeconds);
        Deadline Limit = Deadline::after(Seconds);
        Judgement Judged = judge(M, Logs, {Command.Reduce, Limit, Covers});
        J.begin("report");
        J.send(report(Command, M, Logs, Judged, Watch.seconds(), HasColors));
        if (Judged.Result.Why != Doubt::ShortLog || Limit.hasPassed())
          return;
        // The report stands if this search is stopped.
        J.begin("prefix", SecondsForPrefix);
        Judged.Result.AsPrefix =
            analyze(
                M, *Judged.Trace,
                {.Limit = Deadline::after(std::min(Seconds, SecondsForPrefix)),
                 .Covers = Coverage::Prefix,
                 .SpareStates = StatesForPrefix})
                .Result;
        J.begin("report");
        J.send(report(Command, M, Logs, Judged, Watch.seconds(), HasColors));
      });
  if (!Record.Answers.empty())
    return std::move(Record.Answers.back());
  Judgement Stopped{&Logs.Traces.front(),
                    {Verdict::Inconc, getDoubt(Record.End)},
                    {},
                    Covers};
  return report(Command, M, Logs, Stopped, Watch.seconds(), HasColors);
}

Expected<ExitStatus> trace::runAnalyze(const AnalyzeCommand &Command,
                                       Streams IO) {
  Stopwatch Watch;
  ArrayRef<std::string> Paths = Command.Paths;
  Expected<std::unique_ptr<Model>> Read = readModel(Paths);
  if (!Read)
    return Read.takeError();
  const Model &M = **Read;
  Expected<LogSet> Logs = Paths.empty()
                              ? makeError(Command.Paths.back(), {},
                                          "expected a log after the model")
                              : readLogs(M, Paths, Command.Logs);
  if (!Logs)
    return Logs.takeError();
  std::optional<Coverage> Covers = Command.Covers;
  if (!Covers && (!Logs->IsFromHibou || M.WrittenIn == Notation::HibouLabel))
    Covers = Coverage::Prefix;
  if (Covers && !Command.Graph.empty())
    return makeError(
        Command.Graph, {},
        "-graph shows only the search under HIBOU EFM's rule; use -draw");
  if (Covers == Coverage::Complete && Logs->Torn)
    return llvm::make_error<DiagnosticError>(std::vector{*Logs->Torn});
  warnOfStoppedClocks(M, M.Analyze, IO);
  for (const Diagnostic &Warning : Logs->Warnings)
    Warning.print(IO.Warnings);

  Answer Result = analyzeInWorker(Command, M, *Logs, Covers, Watch,
                                  IO.Out.colors_enabled());
  IO.Out << Result.Out;
  if (!Command.Picture.empty())
    if (Error E = writeTo(Command.Picture, Result.Data, IO))
      return E;
  if (!Covers)
    if (Error E = drawTree(Command, M, &Logs->Traces.front(), IO))
      return E;
  return Result.Status;
}

Expected<ExitStatus> trace::runGenerate(const GenerateCommand &Command,
                                        Streams IO) {
  GeneratorOptions Options = Command.Options;
  Options.Limit = Deadline::after(Command.Seconds);
  Expected<std::unique_ptr<Model>> M = readOnlyModel(Command.ModelPath);
  if (!M)
    return M.takeError();
  if ((*M)->WrittenIn != Notation::HibouEFM)
    return makeError(Command.ModelPath, {},
                     "generate takes only a .hxsf model");
  warnOfStoppedClocks(**M, (*M)->Analyze, IO);

  JobRecord Record = runAlone(Command.Seconds, [&] {
    std::optional<Generated> Logs = generate(**M, Options);
    return Answer{Logs && Logs->IsComplete ? ExitStatus::Holds
                                           : ExitStatus::Unknown,
                  Logs ? Logs->Text : ""};
  });
  Record.Answers.resize(1);
  const Answer &Logs = Record.Answers.front();
  std::string Wanted = "run of " + countOf(Options.Length, "event");
  if (Logs.Out.empty()) {
    warn(IO, Command.ModelPath,
         "found no " + Wanted +
             (Options.Limit.hasPassed() ? " within the time limit" : ""));
    return ExitStatus::Unknown;
  }
  if (Logs.Status != ExitStatus::Holds)
    warn(IO, Command.ModelPath,
         "found no complete " + Wanted +
             ", so this is the start of a longer one");
  if (Error E = writeTo(Command.Output, Logs.Out, IO))
    return E;
  return ExitStatus::Holds;
}
