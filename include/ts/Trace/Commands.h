//===- Commands.h - The commands of ts-trace --------------------*- C++ -*-===//
#ifndef TS_TRACE_COMMANDS_H
#define TS_TRACE_COMMANDS_H

#include "ts/Support/Diagnostics.h"
#include "ts/Support/ExitStatus.h"
#include "ts/Trace/Analysis.h"
#include "ts/Trace/Generator.h"
#include "ts/Trace/Readers.h"

namespace ts::trace {
/// Where results and warnings go.
struct Streams {
  raw_ostream &Out;
  raw_ostream &Warnings;
};

inline constexpr double DefaultSeconds = 10;

// The Paths of each command start with the model's file, or its two files.

struct DrawCommand {
  std::vector<std::string> Paths;
  /// "-" is Streams::Out. If empty, text goes there and SVG to STEM.svg.
  std::string Output;
  bool AsText = false;
};

/// What `explore` and `analyze` share.
struct SearchCommand {
  std::vector<std::string> Paths;
  /// If not given, DefaultSeconds, and more for logs of very many events.
  std::optional<double> Seconds;
  bool AsJSON = false;
  /// A .dot, .svg or .png file for the tree, in place of the model's loggers.
  std::string Graph;
  bool ObeysLoggers = true;
};

/// The logs follow the model in Paths.
struct AnalyzeCommand : SearchCommand {
  LogOptions Logs;
  /// If not given, HIBOU EFM's rule for its own files, and otherwise Prefix.
  std::optional<Coverage> Covers;
  bool Reduce = true;
  bool ListsFullOrder = false;
  /// A file for the diagram, coloured by what was read.
  std::string Picture;
};

struct GenerateCommand {
  std::string ModelPath;
  /// "-" or nothing is Streams::Out.
  std::string Output;
  double Seconds = DefaultSeconds;
  GeneratorOptions Options;
};

// All but runDraw fork, so that their limits on time and memory are hard.
Expected<ExitStatus> runDraw(const DrawCommand &Command, Streams IO);
Expected<ExitStatus> runExplore(const SearchCommand &Command, Streams IO);
Expected<ExitStatus> runAnalyze(const AnalyzeCommand &Command, Streams IO);
Expected<ExitStatus> runGenerate(const GenerateCommand &Command, Streams IO);
} // namespace ts::trace

#endif // TS_TRACE_COMMANDS_H
