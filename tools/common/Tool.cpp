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
#include <cstdio>

using namespace llvm;
using namespace ts;

static StringRef ToolName;
static bool ReportsAsJSON = false;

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

/// This must be known even if the options cannot be parsed.
static bool asksForJSON(ArrayRef<char *> Arguments) {
  StringRef Format;
  Arguments = Arguments.take_until(endsOptions);
  for (auto [Index, Word] : enumerate(Arguments)) {
    auto [Name, Value] = StringRef(Word).split('=');
    if (Name == "-format" || Name == "--format")
      Format = Name == Word && Index + 1 < Arguments.size()
                   ? Arguments[Index + 1]
                   : Value;
  }
  return Format == "json";
}

static void printErrorAsJSON(StringRef Reason) {
  if (!ReportsAsJSON)
    return;
  json::OStream J(outs());
  J.object([&] {
    J.attribute("verdict", "error");
    J.attribute("reason", toUTF8(Reason));
  });
  outs() << '\n';
}

/// LLVM would exit with 1, which here means a violation.
static void onFatalError(void *, const char *Reason, bool IsCrash) {
  std::fprintf(stderr, "%s: error: %s\n", ToolName.data(), Reason);
  if (!IsCrash)
    std::_Exit(static_cast<int>(ExitStatus::BadInput));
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
  install_fatal_error_handler(onFatalError);
  ReportsAsJSON = asksForJSON({Argv + 1, Argv + Argc});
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
  std::string Complaints;
  raw_string_ostream Log(Complaints);
  if (!cl::ParseCommandLineOptions(Arguments.size(), Arguments.data(), Overview,
                                   &Log)) {
    errs() << Complaints;
    // LLVM prints what is wrong with an option's value by itself.
    StringRef First = StringRef(Complaints).split('\n').first;
    First.consume_front((ToolName + ": ").str());
    printErrorAsJSON(First.empty() ? "an option has a bad value" : First);
    std::exit(finish(ExitStatus::BadInput));
  }
  if (Restore)
    Restore->removeArgument();
  for (raw_ostream *OS : {&outs(), &errs()})
    OS->enable_colors(useColor(*OS));
}

bool ts::useColor(const raw_ostream &OS) {
  if (colorOption() != cl::BOU_UNSET)
    return colorOption() == cl::BOU_TRUE;
  return OS.has_colors() && !std::getenv("NO_COLOR");
}

int ts::reportError(Error E) {
  std::vector<Diagnostic> Problems = takeDiagnostics(std::move(E), ToolName);
  for (const Diagnostic &D : Problems)
    D.print(errs());
  const Diagnostic &First = Problems.front();
  printErrorAsJSON(First.File == ToolName ? First.Message : First.getSummary());
  return finish(ExitStatus::BadInput);
}

int ts::reportError(const Twine &Message) {
  return reportError(createStringError(Message));
}

void ts::checkTimeout(double Seconds) {
  if (!(Seconds > 0))
    std::exit(reportError("-timeout must be a positive number of seconds"));
}

void ts::reportWarnings(ArrayRef<std::string> Messages) {
  for (const std::string &Message : Messages)
    Diagnostic{Severity::Warning, ToolName.str(), {}, Message}.print(errs());
}

int ts::finish(ExitStatus Status) {
  outs().flush();
  if (std::error_code EC = outs().error()) {
    outs().clear_error();
    Diagnostic{Severity::Error,
               ToolName.str(),
               {},
               "cannot write the output: " + EC.message()}
        .print(errs());
    Status = ExitStatus::BadInput;
  }
  return static_cast<int>(Status);
}
