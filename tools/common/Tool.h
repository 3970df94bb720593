//===- Tool.h - What every tool's command line shares -----------*- C++ -*-===//
#ifndef TS_TOOLS_COMMON_TOOL_H
#define TS_TOOLS_COMMON_TOOL_H

#include "ts/Support/ExitStatus.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Error.h"

namespace ts {
/// The category of every option that -help shows.
llvm::cl::OptionCategory &toolCategory();

/// Has -help show -stats, which LLVM registers itself.
void offerStatistics(llvm::StringRef Description);

/// Parses the command line, and exits with status 2 on bad usage. Then standard
/// output and error have colours as useColor() says.
void parseCommandLine(int Argc, char **Argv, llvm::StringRef Overview);

/// Prints \p E to standard error, as a caret diagnostic if it has a location.
/// Under -format=json, standard output also gets it as a line with the verdict
/// "error". \returns the exit status for bad usage or input.
int reportError(llvm::Error E);
int reportError(const llvm::Twine &Message);

/// Exits with status 2 unless -timeout can be \p Seconds.
void checkTimeout(double Seconds);

void reportWarnings(llvm::ArrayRef<std::string> Messages);

template <typename T> std::optional<T> ifGiven(const llvm::cl::opt<T> &Flag) {
  return Flag.getNumOccurrences() ? std::optional<T>(Flag.getValue())
                                  : std::nullopt;
}

/// Whether to colour \p OS: as -color says, or else on a terminal unless
/// NO_COLOR is set.
bool useColor(const llvm::raw_ostream &OS);

/// Flushes standard output. \returns \p Status, or 2 if the output was lost.
int finish(ExitStatus Status);

llvm::StringRef getVersion();
} // namespace ts

#endif // TS_TOOLS_COMMON_TOOL_H
