//===- ts-equiv.cpp - Does a patch change behaviour, and when? ------------===//

#include "common/DialectFlags.h"
#include "ts/Driver/Compare.h"
#include "llvm/LineEditor/LineEditor.h"
#include "llvm/Support/Process.h"

using namespace llvm;
using namespace ts;

int main(int Argc, char **Argv) {
  cl::cat Ours(toolCategory());
  using Help = cl::desc;
  using Takes = cl::value_desc;
  using Text = cl::opt<std::string>;
  using Texts = cl::list<std::string>;
  Text Original(cl::Positional, cl::Required, Help("ORIGINAL"), Ours);
  Text Patched(cl::Positional, cl::Required, Help("PATCHED"), Ours);
  Text Language("x",
                Help("tinyscript, c, simplec or tsir (default: by extension)"),
                Takes("language"), Ours);
  DialectFlags Dialect;
  // Here there may be several entries, and calls always run.
  for (const char *Name : {"entry", "modular"})
    cl::getRegisteredOptions()[Name]->removeArgument();
  Texts Entries("entry",
                Help("A function to compare (default: main); may be repeated"),
                Takes("name[:patched name]"), Ours);
  Text Pre("pre", Help("Compare only on the inputs that pass this test"),
           Takes("test"), Ours);
  Texts Observed("observe", Help("Compare only these globals on return"),
                 Takes("name"), cl::CommaSeparated, Ours);
  cl::opt<bool> InfersCondition(
      "infer-condition", Help("Say on which inputs the sides agree"), Ours);
  cl::opt<bool> ChecksTermination(
      "check-termination",
      Help("Count it a difference if just one side runs for ever"), Ours);
  enum class Start { Arbitrary, Image };
  cl::opt<Start> Init(
      "init", Help("What mutable globals start with"), Ours,
      cl::values(clEnumValN(Start::Arbitrary, "arbitrary",
                            "any values, the same on both sides (default)"),
                 clEnumValN(Start::Image, "image", "their initialisers")));
  Text Stubs("stubs", Help("Replace calls as this file says"), Takes("file"),
             Ours);
  Texts Ignored("ignore-function",
                Help("Make the calls of a function do nothing"), Takes("name"),
                Ours);
  Texts SyncPoints("sync",
                   Help("Have the sides wait for each other at two places"),
                   Takes("line[:column],line[:column]"), Ours);
  enum class Rescoping { Fail, Ignore };
  cl::opt<Rescoping> OnRescopeFailure(
      "on-rescope-failure", Help("If a condition cannot be propagated"), Ours,
      cl::values(
          clEnumValN(Rescoping::Fail, "fail", "there is no proof (default)"),
          clEnumValN(Rescoping::Ignore, "ignore",
                     "drop it, which is unsound")));
  cl::opt<bool> Interactive(
      "interactive", Help("Take decisions at a prompt, if there is a terminal"),
      Ours);
  Text Decisions("decisions", Help("Replay the decisions in a script"),
                 Takes("file"), Ours);
  Text SavedDecisions("save-decisions", Help("Write the decisions as a script"),
                      Takes("file"), Ours);
  Text Tree("tree", Help("Write the trace tree as JSON"), Takes("file"), Ours);
  Text Graph("graph", Help("Write the pair graph as DOT"), Takes("file"), Ours);
  enum class Format { Text, JSON };
  cl::opt<Format> Output(
      "format", Help("How to print the verdicts"), Ours,
      cl::values(clEnumValN(Format::Text, "text", "for people (default)"),
                 clEnumValN(Format::JSON, "json", "one JSON line an entry")));
  cl::opt<double> Timeout("timeout",
                          Help("The time limit in all (default: 10)"),
                          Takes("seconds"), cl::init(10), Ours);
  cl::opt<unsigned> Memory("memory", Help("The memory limit (default: 2048)"),
                           Takes("MiB"), cl::init(limits::WorkerMegabytes),
                           Ours);
  parseCommandLine(Argc, Argv,
                   "Decides whether an observer can tell two programs apart, "
                   "and on which inputs\n");

  CompareOptions Options{.Paths = {Original, Patched},
                         .Entries = Entries,
                         .Observed = Observed,
                         .IgnoredFunctions = Ignored,
                         .SyncPoints = SyncPoints,
                         .StubFile = Stubs,
                         .StartsFromImage = Init == Start::Image,
                         .ChecksTermination = ChecksTermination,
                         .InfersCondition = InfersCondition,
                         .IgnoresRescopeFailures =
                             OnRescopeFailure == Rescoping::Ignore,
                         .DecisionFile = Decisions,
                         .SavedDecisionFile = SavedDecisions,
                         .TreeFile = Tree,
                         .GraphFile = Graph,
                         .AsJSON = Output == Format::JSON,
                         .Megabytes = Memory};
  Dialect.copyTo(Options.Common);
  Options.Common.Language = Language;
  Options.Common.Timeout = Timeout;
  if (Pre.getNumOccurrences())
    Options.Common.Pre = Pre;
  if (Error E = Options.Common.validate())
    return reportError(std::move(E));

  std::optional<LineEditor> Editor;
  if (Interactive && sys::Process::StandardInIsUserInput()) {
    Editor.emplace("ts-equiv", "/dev/null", stdin,
                   Options.AsJSON ? stderr : stdout);
    errs() << "Type 'wait' to run, or 'help'.\n";
    Options.ReadLine = [&] { return Editor->readLine(); };
  }
  outs().enable_colors(useColor(outs()));
  errs().enable_colors(useColor(errs()));
  Expected<ExitStatus> Status = compareFiles(Options, outs(), errs());
  return Status ? finish(*Status) : reportError(Status.takeError());
}
