//===- ts-equiv.cpp - Does a patch change behaviour, and when? ------------===//

#include "common/DialectFlags.h"
#include "ts/Driver/Compare/Compare.h"
#include "llvm/LineEditor/LineEditor.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Threading.h"

using namespace llvm;
using namespace ts;

namespace {
/// The flags that only executables take.
struct BinaryOptions {
  using Help = cl::desc;
  using Takes = cl::value_desc;
  using Texts = cl::list<std::string>;
  /// A choice between two words, of which the second sets a flag.
  enum Word { Usual, Other };

  BinaryFlags get() {
    BinaryFlags Flags{.Hints = {Hints, Hints},
                      .ObservedSections = Sections,
                      .AddedSections = Added,
                      .Unstubbed = Unstubbed,
                      .SkippedSegments = Skipped,
                      .ReadOnlySegments = ReadOnly,
                      .Architecture = Architecture,
                      .Volatile = Volatile,
                      .Prototypes = Prototypes,
                      .Result = Result,
                      .HTMLFile = HTML,
                      .ComparesExports = Exports,
                      .DefaultsToThumb = Mode == Other,
                      .ObservesFinalMemory = Observation == Other,
                      .ObservesReturn = ObservesReturn,
                      .SkipsUnsupported = Unsupported == Other};
    if (Base.getNumOccurrences())
      Flags.Base = Base;
    append_range(Flags.Hints[equiv::Original], OriginalHints);
    append_range(Flags.Hints[equiv::Patched], PatchedHints);
    return Flags;
  }

  cl::cat Ours{toolCategory()};
  cl::opt<std::string> Architecture{
      "arch", Help("The target of a raw or Intel HEX image, as cortex-m"),
      Takes("target"), Ours};
  cl::opt<uint64_t> Base{"base", Help("The address of a raw image"),
                         Takes("address"), Ours};
  cl::opt<bool> Exports{
      "exports",
      Help(
          "ELF: give each exported function a verdict (default for a library)"),
      Ours};
  cl::opt<std::string> HTML{"html",
                            Help("ELF: write such a report as one page"),
                            Takes("file"), Ours};
  cl::opt<std::string> Result{"result", Help("ELF: what the function returns"),
                              Takes("void|i32|i64|f32|f64|ptr"), Ours};
  Texts Prototypes{"prototypes", Help("ELF: take that from a header"),
                   Takes("file"), Ours};
  Texts Volatile{"volatile", Help("ELF: each load of this gives a new value"),
                 Takes("variable|address:length"), cl::CommaSeparated, Ours};
  Texts Hints{"hints", Help("ELF: name functions, in CSV or JSON"),
              Takes("file"), Ours};
  Texts OriginalHints{"original-hints", Help("ELF: the same, for one side"),
                      Takes("file"), Ours};
  Texts PatchedHints{"patched-hints", Help("ELF: the same, for the other"),
                     Takes("file"), Ours};
  cl::opt<Word> Mode{"default-mode",
                     Help("ELF: the mode of code that no symbol describes"),
                     Ours,
                     cl::values(clEnumValN(Usual, "arm", "ARM (default)"),
                                clEnumValN(Other, "thumb", "Thumb"))};
  Texts Sections{"observe-section", Help("ELF: observe this section"),
                 Takes("name"), Ours};
  cl::opt<Word> Observation{
      "observe-mode", Help("ELF: what is seen of observed memory"), Ours,
      cl::values(clEnumValN(Usual, "access", "each load and store (default)"),
                 clEnumValN(Other, "final", "its contents at the end"))};
  cl::opt<bool> ObservesReturn{"observe-return",
                               Help("ELF: compare the result register"), Ours};
  Texts Unstubbed{"no-stub", Help("ELF: analyse this function's own code"),
                  Takes("name"), Ours};
  cl::opt<Word> Unsupported{
      "unsupported", Help("ELF: at an instruction that cannot be lifted"), Ours,
      cl::values(clEnumValN(Usual, "unknown", "there is no proof (default)"),
                 clEnumValN(Other, "skip", "go on, which is unsound"))};
  Texts Added{"add-section", Help("ELF: map this section as code"),
              Takes("name"), Ours};
  cl::list<unsigned> Skipped{"skip-segment",
                             Help("ELF: leave out this program header"),
                             Takes("index"), Ours};
  cl::list<unsigned> ReadOnly{
      "read-only-segment", Help("ELF: take this segment's contents as fixed"),
      Takes("index"), Ours};
  cl::opt<bool> KeepsGoing{
      "keep-going",
      Help("Look for differences past what cannot be analysed (always on)"),
      Ours};
};
} // namespace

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
  Texts Pre("pre", Help("Compare only on the inputs that pass this test"),
            Takes("test"), Ours);
  Texts Observed(
      "observe",
      Help("Compare only these globals on return; ELF: observe this memory"),
      Takes("name|address:length"), cl::CommaSeparated, Ours);
  cl::opt<bool> InfersCondition(
      "infer-condition", Help("Say on which inputs the sides agree"), Ours);
  cl::opt<bool> ChecksTermination(
      "check-termination",
      Help("Count it a difference if just one side runs for ever"), Ours);
  cl::opt<bool> AllowsExtraReads(
      "allow-extra-reads",
      Help("Take it that the caller owns all that the patched side reads"),
      Ours);
  enum class Start { Arbitrary, Image };
  cl::opt<Start> Init(
      "init",
      Help("What mutable globals start with (default: any values; in C also "
           "the initialisers that differ)"),
      Ours,
      cl::values(clEnumValN(Start::Arbitrary, "arbitrary",
                            "any values, the same on both sides"),
                 clEnumValN(Start::Image, "image", "their initialisers")));
  Text Stubs("stubs", Help("Replace calls as this file says"), Takes("file"),
             Ours);
  Texts Ignored("ignore-function",
                Help("Make the calls of a function do nothing"),
                Takes("name|address"), Ours);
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
  Text Certificate("certificate", Help("Write each proof here, as SMT-LIB"),
                   Takes("folder"), Ours);
  Text Tree("tree", Help("Write the trace tree as JSON"), Takes("file"), Ours);
  Text Graph("graph", Help("Write the pair graph as DOT"), Takes("file"), Ours);
  enum class Format { Text, JSON };
  cl::opt<Format> Output(
      "format", Help("How to print the verdicts"), Ours,
      cl::values(clEnumValN(Format::Text, "text", "for people (default)"),
                 clEnumValN(Format::JSON, "json", "one JSON line an entry")));
  cl::opt<double> Timeout(
      "timeout",
      Help("The time limit in all, or for each export (default: 10)"),
      Takes("seconds"), cl::init(10), Ours);
  cl::opt<unsigned> Memory("memory", Help("The memory limit (default: 2048)"),
                           Takes("MiB"), cl::init(limits::WorkerMegabytes),
                           Ours);
  cl::opt<unsigned> Workers(
      "j", Help("How many exports to compare at once (default: one a core)"),
      Takes("count"), cl::Prefix, Ours);
  BinaryOptions Binary;
  parseCommandLine(Argc, Argv,
                   "Decides whether an observer can tell two programs apart, "
                   "and on which inputs\n");

  CompareOptions Options{
      .Paths = {Original, Patched},
      .Entries = Entries,
      .Observed = Observed,
      .IgnoredFunctions = Ignored,
      .SyncPoints = SyncPoints,
      .StubFile = Stubs,
      .StartsFromImage = Init == Start::Image,
      .ChecksTermination = ChecksTermination,
      .InfersCondition = InfersCondition,
      .IgnoresRescopeFailures = OnRescopeFailure == Rescoping::Ignore,
      .IgnoresInitialisers = Init.getNumOccurrences() > 0,
      .AllowsExtraReads = AllowsExtraReads,
      .Binary = Binary.get(),
      .DecisionFile = Decisions,
      .SavedDecisionFile = SavedDecisions,
      .TreeFile = Tree,
      .GraphFile = Graph,
      .CertificateFolder = Certificate,
      .AsJSON = Output == Format::JSON,
      .Megabytes = Memory,
      .Workers =
          Workers ? Workers : hardware_concurrency().compute_thread_count()};
  CheckOptions Common{.Language = Language, .Pre = Pre, .Timeout = Timeout};
  Dialect.copyTo(Common);
  if (Error E = CheckConfig::parse(std::move(Common)).moveInto(Options.Common))
    return reportError(std::move(E));

  std::optional<LineEditor> Editor;
  if (Interactive && sys::Process::StandardInIsUserInput()) {
    // The editor changes the mode of its history file, so that must be ours.
    Editor.emplace("ts-equiv", LineEditor::getDefaultHistoryPath("ts-equiv"),
                   stdin, Options.AsJSON ? stderr : stdout);
    errs() << "Type 'wait' to run, or 'help'.\n";
    Options.ReadLine = [&] { return Editor->readLine(); };
  }
  Expected<ExitStatus> Status = compareFiles(Options, outs(), errs());
  return Status ? finish(*Status) : reportError(Status.takeError());
}
