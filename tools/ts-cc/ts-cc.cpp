//===- ts-cc.cpp - Lower C to the IR --------------------------------------===//

#include "common/DialectFlags.h"
#include "ts/Frontend/C/Compiler.h"
#include "ts/IR/TextFormat.h"
#include "ts/Support/Diagnostics.h"

using namespace ts;
namespace cl = llvm::cl;

int main(int Argc, char **Argv) {
  cl::cat Ours(toolCategory());
  DialectFlags Flags;
  cl::opt<std::string> Path(cl::Positional,
                            cl::desc("<file, or - for standard input>"),
                            cl::init("-"), Ours);
  cl::opt<std::string> Output("o", cl::desc("Write the IR here"),
                              cl::value_desc("file"), cl::init("-"), Ours);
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

  c::CompileOptions Options;
  Flags.copyTo(Options);
  Expected<SourceFile> Source = SourceFile::read(Path);
  Expected<std::unique_ptr<Module>> M =
      Source ? c::compile(*Source, Options) : Source.takeError();
  for (const Diagnostic &Warning :
       M ? (*M)->Warnings : std::vector<Diagnostic>())
    Warning.print(llvm::errs());
  if (Error E = !M ? M.takeError()
                   : llvm::writeToOutput(Output, [&](raw_ostream &OS) {
                       printModule(**M, OS);
                       return Error::success();
                     }))
    return reportError(std::move(E));
  return finish(ExitStatus::Holds);
}
