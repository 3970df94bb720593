//===- ts-lift.cpp - Lift executables to the IR ---------------------------===//

#include "common/Tool.h"
#include "ts/Binary/Binary.h"
#include "ts/Frontend/C/Request.h"
#include "ts/Frontend/ELF/Coverage.h"
#include "ts/IR/TextFormat.h"

using namespace ts;
namespace cl = llvm::cl;

int main(int Argc, char **Argv) {
  cl::opt<bool> Serve("serve", cl::desc("Lift for another of these tools"),
                      cl::cat(toolCategory()));
  cl::opt<std::string> Path(cl::Positional, cl::desc("<executable>"),
                            cl::cat(toolCategory()));
  cl::opt<std::string> Entry("entry",
                             cl::desc("The symbol or address to start at"),
                             cl::value_desc("place"), cl::cat(toolCategory()));
  cl::opt<binary::Stage> LastStage(
      "stage", cl::desc("Where to stop"), cl::init(binary::Stage::Lowered),
      cl::values(
          clEnumValN(binary::Stage::Explored, "explored",
                     "registers and plain addresses"),
          clEnumValN(binary::Stage::Objects, "objects", "objects and offsets"),
          clEnumValN(binary::Stage::Lowered, "lowered",
                     "no memory, as the other tools get it (default)")),
      cl::cat(toolCategory()));
  cl::opt<bool> Coverage(
      "coverage", cl::desc("Count the instructions that cannot be lifted"),
      cl::cat(toolCategory()));
  parseCommandLine(Argc, Argv, "Lifts an executable to the IR\n");
  if (Serve) {
    auto Lift = [](StringRef Name, std::string Bytes,
                   const c::CompileOptions &Options) {
      return binary::liftFile(Name, std::move(Bytes), Options.Entry);
    };
    c::serveRequests(Lift, llvm::outs());
    return finish(ExitStatus::Holds);
  }
  if (Path.empty())
    return reportError("name an executable");
  if (Coverage) {
    Expected<elf::Image> File = elf::Image::read(Path);
    if (!File)
      return reportError(File.takeError());
    elf::printCoverage(elf::measureCoverage(*File), llvm::outs());
    return finish(ExitStatus::Holds);
  }
  Expected<std::string> Bytes = readFile(Path, c::MaxGeneratedBytes);
  Expected<std::unique_ptr<Module>> M =
      Bytes ? binary::liftFile(Path, std::move(*Bytes), Entry, LastStage)
            : Bytes.takeError();
  if (!M)
    return reportError(M.takeError());
  printModule(**M, llvm::outs());
  return finish(ExitStatus::Holds);
}
