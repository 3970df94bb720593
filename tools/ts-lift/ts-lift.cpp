//===- ts-lift.cpp - Lift executables to the IR ---------------------------===//

#include "common/Tool.h"
#include "ts/Binary/Binary.h"
#include "ts/Frontend/C/Request.h"
#include "ts/Frontend/ELF/Coverage.h"
#include "ts/IR/TextFormat.h"
#include "ts/Support/Diagnostics.h"
#include "ts/Support/Output.h"

using namespace ts;
namespace cl = llvm::cl;

/// The loader would ask for the flags of a raw image, which only ts-equiv has.
static Error requireELF(StringRef Name, StringRef Bytes) {
  if (elf::hasMagic(Bytes))
    return Error::success();
  return makeError(Name, {},
                   "this is not an ELF file; only ts-equiv reads raw images "
                   "and Intel HEX");
}

static Error printCoverage(StringRef Path, std::string Bytes, raw_ostream &OS) {
  Expected<elf::Image> File = elf::Image::load(Path, std::move(Bytes));
  if (!File)
    return File.takeError();
  elf::printCoverage(elf::measureCoverage(*File), OS);
  return Error::success();
}

static Error printLifted(StringRef Path, std::string Bytes, StringRef Entry,
                         binary::Stage Last, raw_ostream &OS) {
  Expected<std::unique_ptr<Module>> M =
      binary::liftFile(Path, std::move(Bytes), Entry, Last);
  if (!M)
    return M.takeError();
  printModule(**M, OS);
  return Error::success();
}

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
  cl::opt<std::string> Output(
      "o", cl::desc("Write here (default: standard output)"),
      cl::value_desc("file"), cl::init("-"), cl::cat(toolCategory()));
  cl::opt<bool> Coverage(
      "coverage", cl::desc("Count the instructions that cannot be lifted"),
      cl::cat(toolCategory()));
  parseCommandLine(Argc, Argv, "Lifts an executable to the IR\n");
  if (Serve) {
    auto Lift = [](StringRef Name, std::string Bytes,
                   const c::CompileOptions &Options)
        -> Expected<std::unique_ptr<Module>> {
      if (Error E = requireELF(Name, Bytes))
        return E;
      return binary::liftFile(Name, std::move(Bytes), Options.Entry);
    };
    c::serveRequests(Lift, llvm::outs());
    return finish(ExitStatus::Holds);
  }
  if (Path.empty())
    return reportError("no input; name an executable");
  Expected<std::string> Bytes = readFile(Path, c::MaxGeneratedBytes);
  if (Error E = Bytes ? requireELF(Path, *Bytes) : Bytes.takeError())
    return reportError(std::move(E));
  if (Error E = writeFile(Output, [&](raw_ostream &OS) {
        return Coverage
                   ? printCoverage(Path, std::move(*Bytes), OS)
                   : printLifted(Path, std::move(*Bytes), Entry, LastStage, OS);
      }))
    return reportError(std::move(E));
  return finish(ExitStatus::Holds);
}
