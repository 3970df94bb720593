//===- ts-state.cpp - Look after the state behind the gate ----------------===//

#include "common/Tool.h"
#include "ts/Driver/Gate/StateCommands.h"
#include "ts/Support/Text.h"

using namespace llvm;
using namespace ts;

int main(int Argc, char **Argv) {
  cl::cat Ours(toolCategory());
  cl::sub Everywhere(cl::SubCommand::getAll());
  cl::SubCommand Import("import", "FILE.json FILE.db: fill a new state"),
      Export("export", "STATE [FILE.json]: write it as JSON, secrets and all"),
      Show("show", "STATE [GLOB...]: list the variables"),
      Set("set", "STATE NAME=VALUE...: assign variables"),
      Unset("unset", "STATE NAME...: remove variables"),
      Log("log", "FILE.db: print the log, as JSON Lines");
  cl::list<std::string> Words(cl::Positional, cl::desc("<state> ..."), Ours,
                              cl::sub(Import), cl::sub(Export), cl::sub(Show),
                              cl::sub(Set), cl::sub(Unset), cl::sub(Log));
  cl::list<std::string> Prefixes(
      "source-prefix",
      cl::desc("What the names of secrets start with (default: sec_)"),
      cl::value_desc("a,b"), Ours, Everywhere);
  cl::opt<double> Timeout("timeout",
                          cl::desc("How long to wait for a lock (default: 10)"),
                          cl::value_desc("seconds"),
                          cl::init(CheckOptions().Timeout), Ours, Everywhere);
  cl::opt<std::string> User("user", cl::desc("Who did this, for the log"),
                            cl::value_desc("name"), Ours, cl::sub(Import),
                            cl::sub(Set), cl::sub(Unset));
  cl::opt<bool> Secrets("secrets", cl::desc("Show the values of secrets too"),
                        Ours, cl::sub(Show));
  cl::opt<bool> Tainted(
      "tainted", cl::desc("Whether they are secret (default: as they were)"),
      Ours, cl::sub(Set));
  cl::opt<uint64_t> Since("since", cl::desc("Only what follows this revision"),
                          cl::value_desc("revision"), Ours, cl::sub(Log));
  enum class Format { Text, JSON };
  cl::opt<Format> Output(
      "format", cl::desc("How to print"), cl::init(Format::Text), Ours,
      cl::sub(Show), cl::sub(Log),
      cl::values(
          clEnumValN(Format::Text, "text", "for people (show's default)"),
          clEnumValN(Format::JSON, "json", "JSON Lines")));
  parseCommandLine(Argc, Argv,
                   "Imports, exports, shows and edits the state behind the "
                   "gate, and prints its log\n");

  StateCommands Commands{.User = toUTF8(User)};
  if (Error E =
          CheckConfig::parse({.SourcePrefixes = Prefixes, .Timeout = Timeout})
              .moveInto(Commands.Config))
    return reportError(std::move(E));
  if (Log && Output == Format::Text && Output.getNumOccurrences())
    reportWarnings({"-format has no effect on the log, which is JSON Lines"});
  auto Run = [&]() -> Error {
    size_t Count = Words.size();
    ArrayRef<std::string> Rest = ArrayRef(*&Words).drop_front(Count > 0);
    if (Import && Count == 2)
      return Commands.import(Words[0], Words[1]);
    if (Export && (Count == 1 || Count == 2))
      return Commands.exportTo(Words[0], Count == 2 ? Words[1] : "-", outs());
    if (Show && Count >= 1)
      return Commands.show(Words[0], Rest, Secrets, Output == Format::JSON,
                           outs());
    if (Unset && Count >= 2)
      return Commands.unset(Words[0], Rest);
    if (Log && Count == 1)
      return Commands.printLog(Words[0], Since, outs());
    if (Set && Count >= 2) {
      NamedValues Values;
      for (StringRef Assignment : Rest)
        if (Error E = parseAssignment("'set'", Assignment, Values))
          return E;
      return Commands.set(Words[0], Values, ifGiven(Tainted));
    }
    for (cl::SubCommand *S : {&Import, &Export, &Show, &Set, &Unset, &Log})
      if (*S)
        return createStringError("usage: ts-state " + S->getName() + " " +
                                 S->getDescription());
    return createStringError(
        "expected a command: import, export, show, set, unset or log");
  };
  if (Error E = Run())
    return reportError(std::move(E));
  return finish(ExitStatus::Holds);
}
