//===- Commands.cpp - The commands of ts-trace ----------------------------===//

#include "ts/Trace/Commands.h"
#include "ts/Support/Text.h"
#include "ts/Support/WorkerPool.h"
#include "ts/Trace/Diagram.h"
#include "ts/Trace/Report.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/raw_ostream.h"

using namespace ts;
using namespace ts::trace;
namespace path = llvm::sys::path;

/// For a job that has met its deadline to write its report.
static constexpr double GraceSeconds = 1;

namespace {
struct JobResult {
  JobEnd End = JobEnd::Finished;
  ExitStatus Status = ExitStatus::Unknown;
  /// Nothing, if the job was stopped.
  std::optional<std::string> Text;
};
} // namespace

/// Runs \p Work in a process of its own, with the colours of \p Like.
static JobResult runIsolated(double Seconds, const raw_ostream &Like,
                             function_ref<ExitStatus(raw_ostream &)> Work) {
  WorkerPool Pool({}, [&](StringRef, WorkerChannel &Channel) {
    Channel.limitTime(Seconds + GraceSeconds);
    std::string Text;
    llvm::raw_string_ostream OS(Text);
    OS.enable_colors(Like.colors_enabled());
    ExitStatus Status = Work(OS);
    Channel.send(Text += static_cast<char>(Status));
  });
  JobResult Result;
  auto Receive = [&](StringRef Message) {
    Result.Status = static_cast<ExitStatus>(Message.back());
    Result.Text = Message.drop_back().str();
  };
  Pool.submit({"", Receive, [&](JobEnd End) { Result.End = End; }});
  while (Pool.getNumPending())
    Pool.wait();
  return Result;
}

static void warn(Streams IO, StringRef File, const Twine &Message) {
  Diagnostic{Severity::Warning, File.str(), {}, Message.str()}.print(
      IO.Warnings);
}

static Error writeTo(StringRef Path, StringRef Text, Streams IO) {
  if (Path.empty() || Path == "-") {
    IO.Out << Text;
    return Error::success();
  }
  std::error_code Failure;
  llvm::raw_fd_ostream File(Path, Failure);
  if (!Failure) {
    File << Text;
    File.close();
    Failure = File.error();
    File.clear_error();
  }
  if (Failure)
    return makeError(Path, {}, "cannot write the file: " + Failure.message());
  return Error::success();
}

static std::string getStem(StringRef ModelPath) {
  return ModelPath == "-" ? "stdin" : path::stem(ModelPath).str();
}

static Expected<std::unique_ptr<Model>> readModel(StringRef Path) {
  Expected<SourceFile> Source = SourceFile::read(Path);
  if (!Source)
    return Source.takeError();
  return parseModel(std::move(*Source));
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
  JobResult Job = runIsolated(Command.Seconds, IO.Out, [&](raw_ostream &OS) {
    OS << graphStates(M, Trace, Deadline::after(Command.Seconds));
    return ExitStatus::Holds;
  });
  if (!Job.Text)
    return makeError(Stem + ".dot", {}, "no tree: " + describe(Job.End));
  if (Error E = writeTo(Stem + ".dot", *Job.Text, IO))
    return E;
  for (StringRef Format : Formats)
    if (Error E = Format == "dot" ? Error::success()
                                  : renderGraph(Stem, Format, Command.Seconds))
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
  if (Command.ObeysLoggers && !Formats.empty())
    for (const Diagnostic &D :
         takeDiagnostics(writeGraph(Command, M, Trace,
                                    getStem(Command.ModelPath), Formats, IO),
                         Command.ModelPath))
      warn(IO, D.File, D.Message);
  return Error::success();
}

/// Passes on the bad input \p E, with a record of it if the output is JSON.
static Error recordError(Error E, const SearchCommand &Command, Streams IO) {
  std::vector<Diagnostic> Messages =
      takeDiagnostics(std::move(E), Command.ModelPath);
  if (Command.AsJSON)
    printErrorAsJSON(IO.Out, Messages.front());
  return llvm::make_error<DiagnosticError>(std::move(Messages));
}

Expected<ExitStatus> trace::runDraw(const DrawCommand &Command, Streams IO) {
  Expected<std::unique_ptr<Model>> M = readModel(Command.ModelPath);
  if (!M)
    return M.takeError();
  Expected<std::string> Picture =
      Command.AsText ? drawAsText(**M) : Expected<std::string>(drawAsSVG(**M));
  if (!Picture)
    return Picture.takeError();
  std::string Path = Command.Output;
  if (!Command.AsText && Path != "-" && !Path.ends_with(".svg"))
    Path = (Path.empty() ? getStem(Command.ModelPath) : Path) + ".svg";
  if (Error E = writeTo(Path, *Picture, IO))
    return E;
  return ExitStatus::Holds;
}

Expected<ExitStatus> trace::runExplore(const SearchCommand &Command,
                                       Streams IO) {
  Deadline Limit = Deadline::after(Command.Seconds);
  Expected<std::unique_ptr<Model>> Read = readModel(Command.ModelPath);
  if (!Read)
    return recordError(Read.takeError(), Command, IO);
  const Model &M = **Read;
  warnOfStoppedClocks(M, M.Explore, IO);

  JobResult Job = runIsolated(Command.Seconds, IO.Out, [&](raw_ostream &OS) {
    Exploration Counts = explore(M, Limit);
    Command.AsJSON ? printExplorationAsJSON(OS, M, Counts)
                   : printExploration(OS, Counts);
    return Counts.HasTimedOut || Counts.NumUndecided ? ExitStatus::Unknown
                                                     : ExitStatus::Holds;
  });
  if (Job.Text)
    IO.Out << *Job.Text;
  else
    warn(IO, Command.ModelPath,
         "no counts: " + describe(Job.End) + "; narrow the model's filters");
  if (Error E = drawTree(Command, M, nullptr, IO))
    return E;
  return Job.Status;
}

static ExitStatus getStatus(Verdict V) {
  if (V == Verdict::Fail)
    return ExitStatus::Violation;
  return V == Verdict::Inconc ? ExitStatus::Unknown : ExitStatus::Holds;
}

static Doubt getDoubt(JobEnd End) {
  if (End == JobEnd::TimedOut)
    return Doubt::Timeout;
  return End == JobEnd::OutOfMemory ? Doubt::OutOfMemory : Doubt::Crash;
}

Expected<ExitStatus> trace::runAnalyze(const AnalyzeCommand &Command,
                                       Streams IO) {
  Stopwatch Watch;
  Deadline Limit = Deadline::after(Command.Seconds);
  Expected<std::unique_ptr<Model>> Read = readModel(Command.ModelPath);
  if (!Read)
    return recordError(Read.takeError(), Command, IO);
  const Model &M = **Read;
  Expected<SourceFile> Source = SourceFile::read(Command.TracePath);
  if (!Source)
    return recordError(Source.takeError(), Command, IO);
  Expected<MultiTrace> Trace = parseMultiTrace(std::move(*Source), M);
  if (!Trace)
    return recordError(Trace.takeError(), Command, IO);
  warnOfStoppedClocks(M, M.Analyze, IO);
  for (const Diagnostic &Warning : Trace->Warnings)
    Warning.print(IO.Warnings);

  auto Report = [&](raw_ostream &OS, const Analysis &Result) {
    if (Command.AsJSON)
      printAnalysisAsJSON(OS, M, *Trace, Result, Watch.seconds());
    else
      printAnalysis(OS, M, *Trace, Result, Command.ListsFullOrder);
    return getStatus(Result.Result);
  };
  JobResult Job = runIsolated(Command.Seconds, IO.Out, [&](raw_ostream &OS) {
    return Report(OS, analyze(M, *Trace, {Command.Reduce, Limit}));
  });
  if (Job.Text)
    IO.Out << *Job.Text;
  else
    Report(IO.Out, {Verdict::Inconc, getDoubt(Job.End)});
  if (Error E = drawTree(Command, M, &*Trace, IO))
    return E;
  return Job.Status;
}

Expected<ExitStatus> trace::runGenerate(const GenerateCommand &Command,
                                        Streams IO) {
  GeneratorOptions Options = Command.Options;
  Options.Limit = Deadline::after(Command.Seconds);
  Expected<std::unique_ptr<Model>> M = readModel(Command.ModelPath);
  if (!M)
    return M.takeError();
  warnOfStoppedClocks(**M, (*M)->Analyze, IO);

  JobResult Job = runIsolated(Command.Seconds, IO.Out, [&](raw_ostream &OS) {
    std::optional<Generated> Logs = generate(**M, Options);
    OS << (Logs ? Logs->Text : "");
    return Logs && Logs->IsComplete ? ExitStatus::Holds : ExitStatus::Unknown;
  });
  std::string Wanted = "run of " + countOf(Options.Length, "event");
  if (Job.Text.value_or("").empty()) {
    warn(IO, Command.ModelPath,
         "found no " + Wanted +
             (Options.Limit.hasPassed() ? " within the time limit" : ""));
    return ExitStatus::Unknown;
  }
  if (Job.Status != ExitStatus::Holds)
    warn(IO, Command.ModelPath,
         "found no complete " + Wanted +
             ", so this is the start of a longer one");
  if (Error E = writeTo(Command.Output, *Job.Text, IO))
    return E;
  return ExitStatus::Holds;
}
