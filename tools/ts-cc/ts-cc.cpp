//===- ts-cc.cpp - Lower C to the IR --------------------------------------===//

#include "common/DialectFlags.h"
#include "ts/Frontend/C/Compiler.h"
#include "ts/IR/TextFormat.h"
#include "ts/Support/Diagnostics.h"
#include "ts/Support/Jobs.h"
#include "ts/Support/Limits.h"
#include "ts/Support/Output.h"

using namespace ts;
namespace cl = llvm::cl;

static Answer lower(const SourceFile &Source,
                    const c::CompileOptions &Options) {
  Expected<std::unique_ptr<Module>> M = c::compile(Source, Options);
  Answer Result{M ? ExitStatus::Holds : ExitStatus::BadInput,
                M ? toText(**M) : ""};
  std::vector<Diagnostic> Problems =
      M ? (*M)->Warnings : takeDiagnostics(M.takeError(), Source.getName());
  Result.Err = printToString(useColor(llvm::errs()), [&](raw_ostream &OS) {
    for (const Diagnostic &D : Problems)
      D.print(OS);
  });
  return Result;
}

int main(int Argc, char **Argv) {
  cl::cat Ours(toolCategory());
  DialectFlags Flags;
  cl::opt<std::string> Path(cl::Positional,
                            cl::desc("<file, or - for standard input>"),
                            cl::init("-"), Ours);
  cl::opt<std::string> Output("o", cl::desc("Write the IR here"),
                              cl::value_desc("file"), cl::init("-"), Ours);
  cl::opt<double> Timeout("timeout",
                          cl::desc("The time to lower the file (default: 10)"),
                          cl::value_desc("seconds"), cl::init(10), Ours);
  cl::opt<unsigned> Megabytes(
      "memory", cl::desc("The memory for it; 0 for no limit (default: 2048)"),
      cl::value_desc("MiB"), cl::init(limits::WorkerMegabytes), Ours);
  cl::list<std::string> Linked("link", cl::desc("Add this file to the program"),
                               cl::value_desc("file"), Ours);
  cl::opt<bool> Serve("serve", cl::desc("Compile for another of these tools"),
                      cl::Hidden, Ours);
  parseCommandLine(Argc, Argv, "Lowers a C file to the IR\n");
  if (Serve) {
    auto Compile = [](StringRef Name, std::string Text,
                      const c::CompileOptions &Options) {
      Expected<SourceFile> Source = SourceFile::create(Name, std::move(Text));
      return Source ? c::compile(*Source, Options) : Source.takeError();
    };
    c::serveRequests(Compile, llvm::outs());
    return finish(ExitStatus::Holds);
  }

  checkTimeout(Timeout);
  c::CompileOptions Options;
  Flags.copyTo(Options);
  Options.Linked = Linked;
  if (Error E = Options.parseDialect().takeError())
    return reportError(std::move(E));
  Expected<SourceFile> Source = SourceFile::read(Path);
  if (!Source)
    return reportError(Source.takeError());
  JobRecord Record = runJob(Megabytes, [&](Job &Current) {
    Current.begin("lower", Timeout);
    Current.finish(lower(*Source, Options));
  });
  if (!Record.HasLastAnswer)
    return reportError(
        makeError(Source->getName(), {},
                  "it is too large or too deeply nested to lower (" +
                      describe(Record.End) + ")"));
  const Answer &Lowered = Record.Answers.back();
  llvm::errs() << Lowered.Err;
  if (Error E = Lowered.Status == ExitStatus::Holds
                    ? writeFile(Output, Lowered.Out)
                    : Error::success())
    return reportError(std::move(E));
  return finish(Lowered.Status);
}
