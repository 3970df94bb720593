//===- ts-opt.cpp - Run passes, and print IR or formulas ------------------===//

#include "common/CheckFlags.h"
#include "ts/Driver/Opt/OptCommand.h"
#include "ts/Support/Output.h"
#include "llvm/ADT/Statistic.h"
#include "llvm/Support/Format.h"

using namespace llvm;
using namespace ts;

/// The passes of both kinds of flag, in the order of the command line.
static std::vector<std::string> inOrder(const cl::list<const Pass *> &Single,
                                        const cl::list<std::string> &Listed) {
  std::multimap<unsigned, std::string> ByPosition;
  for (unsigned I = 0; I < Single.size(); ++I)
    ByPosition.emplace(Single.getPosition(I), Single[I]->Name);
  for (unsigned I = 0; I < Listed.size(); ++I)
    ByPosition.emplace(Listed.getPosition(I), Listed[I]);
  auto Names = make_second_range(ByPosition);
  return {Names.begin(), Names.end()};
}

int main(int Argc, char **Argv) {
  cl::cat Ours(toolCategory());
  PolicyFlags Flags;
  cl::opt<std::string> Input(cl::Positional, cl::desc("<file>"), cl::init("-"),
                             Ours);
  cl::opt<std::string> OutputPath(
      "o", cl::desc("Write here (default: standard output)"),
      cl::value_desc("file"), cl::init("-"), Ours);
  cl::list<const Pass *> Single(cl::desc("Passes, run in the order given:"),
                                Ours);
  for (const Pass &P : getPasses())
    if (!StringRef(P.Name).starts_with("print"))
      Single.getParser().addLiteralOption(P.Name, &P, P.Description);
  cl::list<std::string> Listed("passes", cl::desc("Run these passes"),
                               cl::value_desc("a,b<N>"), cl::CommaSeparated,
                               Ours);
  cl::opt<bool> PrintPasses("print-passes", cl::desc("List the passes"), Ours);
  cl::opt<bool> VerifyEach("verify-each",
                           cl::desc("Verify the IR after each pass"), Ours);
  cl::opt<bool> PrintAfterAll(
      "print-after-all",
      cl::desc("Print the IR after each pass, to standard error"), Ours);
  cl::opt<bool> PrintBeforeAll("print-before-all",
                               cl::desc("The same before each pass"), Ours);
  cl::list<std::string> PrintAfter(
      "print-after", cl::desc("The same after these passes"),
      cl::value_desc("a,b"), cl::CommaSeparated, Ours);
  cl::list<std::string> PrintBefore(
      "print-before", cl::desc("The same before these passes"),
      cl::value_desc("a,b"), cl::CommaSeparated, Ours);
  cl::opt<bool> PrintChanged(
      "print-changed",
      cl::desc("The same at the start, and after each pass that changes it"),
      Ours);
  offerStatistics("Count what each pass adds and removes, on standard error");
  cl::opt<bool> Split(
      "split-input-file",
      cl::desc(
          "Take each part between lines of '// -----' or '; -----' by itself"),
      Ours);
  cl::opt<bool> Fold(
      "fold",
      cl::desc(
          "Leave out of a formula what is plainly true or false (default)"),
      cl::init(true), Ours);
  cl::opt<std::string> Reduce(
      "reduce",
      cl::desc("Shrink the script or module while this keeps failing on it"),
      cl::value_desc("command"), Ours);
  cl::opt<bool> TimePasses("time-passes",
                           cl::desc("Time each pass, on standard error"), Ours);
  cl::opt<Emit> Output(
      cl::desc("What to print instead of the IR:"), cl::init(Emit::IR), Ours,
      cl::values(
          clEnumValN(Emit::Dot, "emit-dot",
                     "The control-flow graph, for Graphviz"),
          clEnumValN(Emit::SMTLib, "emit-smtlib",
                     "The verification condition, to -max-depth (default: 10)"),
          clEnumValN(Emit::HornClauses, "emit-chc",
                     "Horn clauses, in CHC-COMP's format"),
          clEnumValN(Emit::Formula, "emit-formula",
                     "The box formula, in infix"),
          clEnumValN(Emit::Tinyscript, "emit-tinyscript",
                     "The instrumented script, which sets #violated"),
          clEnumValN(Emit::KnownBits, "print-known-bits",
                     "The IR after mem2reg, with each iN's known bits"),
          clEnumValN(Emit::Nothing, "disable-output", "Nothing")));
  parseCommandLine(
      Argc, Argv,
      "Runs passes on a program, and prints its IR or its formulas\n");

  if (PrintPasses) {
    for (const Pass &P : getPasses())
      outs() << left_justify(P.Name + (P.Parameter ? "<N>" : ""), 28)
             << P.Description << '\n';
    return finish(ExitStatus::Holds);
  }
  Expected<CheckConfig> Config = Flags.read();
  if (!Config)
    return reportError(Config.takeError());
  if (Reduce.getNumOccurrences() && Reduce.empty())
    return reportError("-reduce needs a command");
  OptCommand Command{.Reports = {VerifyEach, TimePasses, AreStatisticsEnabled(),
                                 PrintBeforeAll, PrintAfterAll, PrintChanged,
                                 PrintBefore, PrintAfter},
                     .Output = Output,
                     .Folds = Fold,
                     .SplitsInput = Split,
                     .FailingCommand = Reduce};
  if (Error E = parsePipeline(inOrder(Single, Listed)).moveInto(Command.Passes))
    return reportError(std::move(E));
  if (Fold.getNumOccurrences() && !Command.printsFormula())
    reportWarnings({"-fold has no effect without a formula"});
  Expected<InputFile> Source = InputFile::read(Input, *Config);
  if (!Source)
    return reportError(Source.takeError());
  OptionUse Use{OptionUse::Checks, false, Config->Chosen,
                Source->Lang->HasFunctions};
  for (const PipelineStep &Step : Command.Passes)
    if (Step.Which->Instruments)
      Use.Properties.insert(Step.Which->Instruments);
  reportWarnings(findIdleOptions(*Config, Use));
  if (Error E = writeFile(OutputPath, [&](raw_ostream &OS) {
        return Command.run(std::move(*Source), *Config, OS, errs());
      }))
    return reportError(std::move(E));
  return finish(ExitStatus::Holds);
}
