//===- ts-run.cpp - Run a script, or replay a witness ---------------------===//

#include "common/CheckFlags.h"
#include "ts/Driver/RunCommand.h"
#include "ts/Frontend/Tinyscript/Tinyscript.h"
#include "ts/Support/Text.h"

using namespace llvm;
using namespace ts;

int main(int Argc, char **Argv) {
  cl::cat Ours(toolCategory());
  CheckFlags Flags(/*MacroFlag=*/"macro");
  cl::opt<std::string> Path(cl::Positional,
                            cl::desc("<file, or - for standard input>"), Ours);
  cl::list<std::string> Definitions("D", cl::desc("Define a variable"),
                                    cl::value_desc("name=value"), cl::Prefix,
                                    Ours);
  cl::opt<uint64_t> MaxSteps(
      "max-steps", cl::desc("Stop after this many steps (default: 10000000)"),
      cl::value_desc("steps"), cl::init(RunRequest().MaxSteps), Ours);
  cl::opt<bool> Trace(
      "trace", cl::desc("Print each step and test, to standard error"), Ours);
  cl::opt<std::string> Replay(
      "replay",
      cl::desc("Replay the witnesses that ts-verify -format=json printed"),
      cl::value_desc("file"), Ours);
  cl::opt<std::string> StatePath(
      "state", cl::desc("Run on this shared state, and update it"),
      cl::value_desc("file"), Ours);
  cl::opt<bool> Verified(
      "verified", cl::desc("Run nothing unless every policy is proved"), Ours);
  enum class Format { Text, JSON };
  cl::opt<Format> Output(
      "format", cl::desc("How to print the run"), cl::init(Format::Text), Ours,
      cl::values(
          clEnumValN(Format::Text, "text", "one output a line (default)"),
          clEnumValN(Format::JSON, "json", "one JSON line")));
  parseCommandLine(Argc, Argv,
                   "Runs a script, if asked only once it is proved safe\n");

  RunCommand Command{
      Path,
      Replay,
      Flags.get(),
      {.MaxSteps = MaxSteps, .IsVerified = Verified, .StatePath = StatePath},
      Trace,
      Output == Format::JSON,
      Flags.getMegabytes()};
  if (Error E = Command.Options.validate())
    return reportError(std::move(E));
  for (StringRef Definition : Definitions) {
    auto [Name, Text] = Definition.split('=');
    std::optional<BigInt> Value = BigInt::parse(Text);
    if (!Value || !tinyscript::isName(Name.drop_front(Name.starts_with("%"))) ||
        Value->bitLength() > limits::NumberBits)
      return reportError("-D takes name=integer, of at most " +
                         Twine(limits::NumberBits) + " bits, not " +
                         quote(Definition));
    Command.Request.Definitions.emplace_back(Name, *Value);
  }
  if (Path.empty() && Replay.empty())
    return reportError("no input; name a file, or - for standard input");
  if (StatePath.getNumOccurrences() && (StatePath.empty() || StatePath == "-"))
    return reportError("-state needs the path of a file");
  if (!Replay.empty() &&
      (Verified || !StatePath.empty() || !Definitions.empty()))
    return reportError("-replay takes its inputs from the witness, so not -D, "
                       "-state or -verified");
  if (Trace && !StatePath.empty())
    return reportError("-trace would print the secrets in -state");
  if (!Verified && !Command.Options.getChosenPolicies().empty())
    return reportError("policies are checked only with -verified");
  // A witness's run is known to end, however long it is.
  if (!Replay.empty() && !MaxSteps.getNumOccurrences())
    Command.Request.MaxSteps = RunOptions::Unlimited;
  errs().enable_colors(useColor(errs()));
  return finish(runCommand(Command, outs(), errs()));
}
