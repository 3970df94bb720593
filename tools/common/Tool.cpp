//===- Tool.cpp - What every tool's command line shares -------------------===//

#include "common/Tool.h"
#include "ts/Support/Diagnostics.h"
#include "ts/Support/Text.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/raw_ostream.h"
#include <csignal>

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

void ts::offerStatistics(StringRef Description) {
  cl::Option &Flag = *cl::getRegisteredOptions()["stats"];
  Flag.Categories = {&toolCategory()};
  Flag.setHiddenFlag(cl::NotHidden);
  Flag.setDescription(Description);
}

static bool endsOptions(StringRef Word) { return Word == "--"; }

/// LLVM looks for a subcommand only in the first argument.
/// \returns whether there is one.
static bool putSubcommandFirst(MutableArrayRef<char *> Arguments) {
  Arguments = Arguments.take_until(endsOptions);
  auto *Found = llvm::find_if(Arguments, [](StringRef Word) {
    return !Word.empty() &&
           llvm::any_of(cl::getRegisteredSubcommands(), [&](cl::SubCommand *S) {
             return S->getName() == Word;
           });
  });
  if (Found == Arguments.end())
    return false;
  std::rotate(Arguments.begin(), Found, Found + 1);
  return true;
}

/// The arguments that start with '@' and yet are no files of options.
static SmallVector<char *> findPlainAtSigns(ArrayRef<char *> Arguments) {
  SmallVector<char *> Plain;
  bool TakesOptions = true;
  for (char *Word : Arguments) {
    TakesOptions &= !endsOptions(Word);
    if (Word[0] == '@' && (!TakesOptions || sys::fs::exists(Word)))
      Plain.push_back(Word);
  }
  return Plain;
}

/// Undoes what a careless parent process may have left us with.
static void resetProcess() {
  // Or else the next file to be opened would get what we print.
  if (sys::Process::FixupStandardFileDescriptors())
    std::exit(static_cast<int>(ExitStatus::BadInput));
  // Or else we could not learn why a worker ended.
  std::signal(SIGCHLD, SIG_DFL);
  // A file that may not grow is an error like a full disk.
  std::signal(SIGXFSZ, SIG_IGN);
}

void ts::parseCommandLine(int Argc, char **Argv, StringRef Overview) {
  resetProcess();
  ToolName = sys::path::filename(Argv[0]);
  cl::SetVersionPrinter(
      [](raw_ostream &OS) { OS << ToolName << ' ' << getVersion() << '\n'; });
  colorOption().Categories = {&toolCategory()};
  cl::HideUnrelatedOptions(toolCategory());
  bool HasSubcommand = putSubcommandFirst({Argv + 1, Argv + Argc});
  SmallVector<const char *> Arguments(Argv, Argv + Argc);

  // LLVM expands each '@file' before it parses, and cannot be told not to. So
  // the signs are hidden, and the first option that it meets puts them back.
  SmallVector<char *> Hidden = findPlainAtSigns({Argv + 1, Argv + Argc});
  std::optional<cl::opt<bool>> Restore;
  if (!Hidden.empty()) {
    for (char *Word : Hidden)
      Word[0] = '_';
    Restore.emplace("restore-at-signs", cl::ReallyHidden,
                    cl::sub(cl::SubCommand::getAll()),
                    cl::callback([&](const bool &) {
                      for (char *Word : Hidden)
                        Word[0] = '@';
                    }));
    Arguments.insert(Arguments.begin() + 1 + HasSubcommand,
                     "-restore-at-signs");
  }
  if (!cl::ParseCommandLineOptions(Arguments.size(), Arguments.data(), Overview,
                                   &errs()))
    std::exit(static_cast<int>(ExitStatus::BadInput));
  if (Restore)
    Restore->removeArgument();
}

bool ts::useColor(const raw_ostream &OS) {
  if (colorOption() != cl::BOU_UNSET)
    return colorOption() == cl::BOU_TRUE;
  return OS.has_colors() && !std::getenv("NO_COLOR");
}

int ts::reportError(Error E, bool AsJSON) {
  errs().enable_colors(useColor(errs()));
  std::vector<Diagnostic> Problems = takeDiagnostics(std::move(E), ToolName);
  for (const Diagnostic &D : Problems)
    D.print(errs());
  if (AsJSON)
    outs() << json::Object{{"verdict", "error"},
                           {"reason", toUTF8(Problems.front().getSummary())}}
           << '\n';
  return static_cast<int>(ExitStatus::BadInput);
}

int ts::reportError(const Twine &Message) {
  return reportError(createStringError(Message));
}

void ts::reportWarnings(ArrayRef<std::string> Messages) {
  errs().enable_colors(useColor(errs()));
  for (const std::string &Message : Messages)
    Diagnostic{Severity::Warning, ToolName.str(), {}, Message}.print(errs());
}

int ts::finish(ExitStatus Status) {
  outs().flush();
  if (std::error_code EC = outs().error()) {
    outs().clear_error();
    return reportError("cannot write the output: " + EC.message());
  }
  return static_cast<int>(Status);
}
