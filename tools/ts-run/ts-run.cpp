//===- ts-run.cpp - Run a script, or replay a witness ---------------------===//

#include "common/CheckFlags.h"
#include "ts/Driver/Gate/RunCommand.h"
#include "ts/Support/Text.h"

using namespace llvm;
using namespace ts;

static Error checkUsage(const RunCommand &Command, bool HasRulesFile) {
  const GateRequest &Request = Command.Request;
  const CheckOptions &Options = Command.Config.getOptions();
  if (Command.Path.empty() && Command.WitnessPath.empty())
    return createStringError("no input; name a file, or - for standard input");
  if (Options.wasGiven("state") &&
      (Request.StatePath.empty() || Request.StatePath == "-"))
    return createStringError("-state needs the path of a file");
  if (Options.wasGiven("key") && Request.Key.empty())
    return createStringError("-key must not be empty");
  if (!Command.WitnessPath.empty() &&
      (Request.IsVerified || Request.hasState() ||
       !Request.Definitions.empty() || !Options.Arguments.empty()))
    return createStringError("-replay takes its inputs from the witness, so "
                             "not -D, -arg, -state or -verified");
  if (Command.Traces && Request.hasState())
    return createStringError("-trace would print the secrets in -state");
  if (!Request.IsVerified && (HasRulesFile || !Command.Config.Chosen.empty()))
    return createStringError("policies are checked only with -verified");
  // Other languages have other default policies, and a stranger may have named
  // the file.
  const Language *Lang = Command.Config.findLanguage(Command.Path);
  if (HasRulesFile && !Command.Config.Lang && Lang && Lang->HasFunctions)
    return createStringError("under a rules file only Tinyscript runs, unless "
                             "-x names another language");
  return Error::success();
}

int main(int Argc, char **Argv) {
  cl::cat Ours(toolCategory());
  CheckFlags Flags(/*MacroFlag=*/"macro");
  cl::opt<std::string> Path(cl::Positional,
                            cl::desc("<file, or - for standard input>"), Ours);
  cl::list<std::string> Definitions(
      "D", cl::desc("Define a variable, which a state keeps"),
      cl::value_desc("name=value"), cl::Prefix, Ours);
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
      "state", cl::desc("Run on this JSON file or .db database, and update it"),
      cl::value_desc("file"), Ours);
  cl::opt<bool> Verified(
      "verified", cl::desc("Run nothing unless every policy is proved"), Ours);
  cl::opt<std::string> User("user", cl::desc("Who is calling, for the log"),
                            cl::value_desc("name"), Ours);
  cl::opt<std::string> Key(
      "key",
      cl::desc(
          "Commit only once for this key and user, and then repeat the answer"),
      cl::value_desc("text"), Ours);
  enum class Format { Text, JSON };
  cl::opt<Format> Output(
      "format", cl::desc("How to print the run"), cl::init(Format::Text), Ours,
      cl::values(
          clEnumValN(Format::Text, "text", "one output a line (default)"),
          clEnumValN(Format::JSON, "json", "one JSON line")));
  parseCommandLine(Argc, Argv,
                   "Runs a script, if asked only once it is proved safe\n");

  Expected<CheckConfig> Config = Flags.read();
  if (!Config)
    return reportError(Config.takeError());
  RunCommand Command{Path,
                     Replay,
                     std::move(*Config),
                     {.Run = {.MaxSteps = MaxSteps},
                      .IsVerified = Verified,
                      .StatePath = StatePath,
                      .User = toUTF8(User),
                      .Key = Key,
                      .WantsJSON = Output == Format::JSON,
                      .WantsColors = useColor(errs())},
                     Trace,
                     Flags.getMegabytes(),
                     reportWarnings};
  for (StringRef Definition : Definitions)
    if (Error E =
            parseAssignment("-D", Definition, Command.Request.Definitions))
      return reportError(std::move(E));
  if (Error E = checkUsage(Command, Flags.hasRulesFile()))
    return reportError(std::move(E));
  if (Verified && !StatePath.empty() && !Definitions.empty())
    reportWarnings({"-D can change the state, whatever the rules; -arg "
                    "defines a variable for one run"});
  // A witness's run is known to end, however long it is.
  if (!Replay.empty() && !MaxSteps.getNumOccurrences())
    Command.Request.Run.MaxSteps = RunOptions::Unlimited;
  return finish(runCommand(std::move(Command), outs(), errs()));
}
