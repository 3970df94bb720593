//===- ts-verify.cpp - Prove a program safe, or show a run ----------------===//

#include "common/CheckFlags.h"
#include "ts/Driver/Check/Batch.h"
#include "ts/Driver/Serve/Server.h"
#include "llvm/Support/Threading.h"
#include <unistd.h>

using namespace llvm;
using namespace ts;

int main(int Argc, char **Argv) {
  cl::cat Ours(toolCategory());
  CheckFlags Flags;
  cl::list<std::string> Paths(
      cl::Positional, cl::desc("<files, folders, or - for standard input>"),
      Ours);
  cl::opt<unsigned> Workers(
      "j", cl::desc("The number of workers (default: one a core)"),
      cl::value_desc("N"), cl::Prefix, Ours);
  cl::opt<bool> Serve(
      "serve", cl::desc("Answer JSON Lines requests from standard input"),
      Ours);
  cl::opt<bool> Link("link", cl::desc("Take the C files as one program"), Ours);
  cl::opt<bool> EachProperty(
      "each-property", cl::desc("Give each check in the program a verdict"),
      Ours);
  cl::opt<bool> ShowProperties(
      "show-properties", cl::desc("List the checks in the program"), Ours);
  cl::opt<std::string> TestPath(
      "emit-test",
      cl::desc("For a violation, write C that gives the program its inputs"),
      cl::value_desc("file"), Ours);
  cl::opt<ReportFormat> Format(
      "format", cl::desc("How to print the results"),
      cl::init(ReportFormat::Text), Ours,
      cl::values(
          clEnumValN(ReportFormat::Text, "text", "for people (default)"),
          clEnumValN(ReportFormat::JSON, "json", "one JSON line a check"),
          clEnumValN(ReportFormat::SARIF, "sarif", "SARIF 2.1.0"),
          clEnumValN(ReportFormat::Verdict, "verdict", "one word a check")));
  parseCommandLine(Argc, Argv,
                   "Proves that programs keep their policies, or shows a run "
                   "that breaks one\n");

  std::vector<std::string> Files(Paths.begin(), Paths.end());
  if (Link && !Files.empty()) {
    Flags.Linked.assign(Files.begin() + 1, Files.end());
    Files.resize(1);
  }
  Expected<CheckConfig> Config = Flags.read();
  if (!Config)
    return reportError(Config.takeError());
  if (StringRef Build = Config->Compilation.BuildDirectory;
      Files.empty() && !Serve && !Build.empty())
    Files.push_back((Build + "/" + c::CompileCommands).str());
  if (!TestPath.empty() && (Files.size() != 1 || EachProperty))
    return reportError("-emit-test takes one program, and one check of it");
  if (ShowProperties && Format == ReportFormat::SARIF)
    return reportError("-show-properties prints text or JSON");
  if (Serve != Files.empty())
    return reportError(
        Serve ? "-serve takes no files"
              : "no input; name files or folders, or - for standard input");
  WorkerPool::Options Pool{
      Workers ? Workers : hardware_concurrency().compute_thread_count(),
      Flags.getMegabytes()};
  if (Serve) {
    // What the other flags are good for depends on each request.
    if (Format.getNumOccurrences() && Format != ReportFormat::JSON)
      reportWarnings({"-format has no effect with -serve"});
    serve(STDIN_FILENO, outs(), errs(), Flags.getLayers(), Pool);
    return finish(ExitStatus::Holds);
  }
  // More than these are a collection, and no one program.
  constexpr size_t MaxParts = 256;
  if (Files.size() > 1 && Files.size() <= MaxParts)
    Config->Compilation.Unlinked = Files;
  return finish(verifyFiles(Files, *Config,
                            {Pool, Format, errs().is_displayed(), getVersion(),
                             reportWarnings,
                             ShowProperties ? BatchOptions::ListEach
                             : EachProperty ? BatchOptions::JudgeEach
                                            : BatchOptions::Together,
                             TestPath},
                            outs(), errs()));
}
