//===- Tool.cpp - What every tool's command line shares -------------------===//

#include "common/Tool.h"
#include "ts/Support/Diagnostics.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;
using namespace ts;

static StringRef ToolName;

cl::OptionCategory &ts::toolCategory() {
  static cl::OptionCategory Category("Options");
  return Category;
}

StringRef ts::getVersion() { return TS_VERSION; }

/// LLVM registers -color itself, so it can only be looked up.
static cl::opt<cl::boolOrDefault> &colorOption() {
  return *static_cast<cl::opt<cl::boolOrDefault> *>(
      cl::getRegisteredOptions()["color"]);
}

/// LLVM looks for a subcommand only in the first argument.
static void putSubcommandFirst(MutableArrayRef<char *> Arguments) {
  auto *Found = llvm::find_if(Arguments, [](StringRef Word) {
    return !Word.empty() &&
           llvm::any_of(cl::getRegisteredSubcommands(), [&](cl::SubCommand *S) {
             return S->getName() == Word;
           });
  });
  if (Found != Arguments.end())
    std::rotate(Arguments.begin(), Found, Found + 1);
}

void ts::parseCommandLine(int Argc, char **Argv, StringRef Overview) {
  ToolName = sys::path::filename(Argv[0]);
  cl::SetVersionPrinter(
      [](raw_ostream &OS) { OS << ToolName << ' ' << getVersion() << '\n'; });
  colorOption().Categories = {&toolCategory()};
  cl::HideUnrelatedOptions(toolCategory());
  putSubcommandFirst({Argv + 1, Argv + Argc});
  if (!cl::ParseCommandLineOptions(Argc, Argv, Overview, &errs()))
    std::exit(static_cast<int>(ExitStatus::BadInput));
}

bool ts::useColor(const raw_ostream &OS) {
  if (colorOption() != cl::BOU_UNSET)
    return colorOption() == cl::BOU_TRUE;
  return OS.has_colors() && !std::getenv("NO_COLOR");
}

int ts::reportError(Error E) {
  errs().enable_colors(useColor(errs()));
  for (const Diagnostic &D : takeDiagnostics(std::move(E), ToolName))
    D.print(errs());
  return static_cast<int>(ExitStatus::BadInput);
}

int ts::reportError(const Twine &Message) {
  return reportError(createStringError(Message));
}

int ts::finish(ExitStatus Status) {
  outs().flush();
  if (std::error_code EC = outs().error()) {
    outs().clear_error();
    return reportError("cannot write the output: " + EC.message());
  }
  return static_cast<int>(Status);
}
