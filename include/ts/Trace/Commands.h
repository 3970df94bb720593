//===- Commands.h - The commands of ts-trace --------------------*- C++ -*-===//
#ifndef TS_TRACE_COMMANDS_H
#define TS_TRACE_COMMANDS_H

#include "ts/Support/Diagnostics.h"
#include "ts/Support/ExitStatus.h"
#include "ts/Trace/Generator.h"

namespace ts::trace {
/// Where results and warnings go.
struct Streams {
  raw_ostream &Out;
  raw_ostream &Warnings;
};

struct DrawCommand {
  std::string ModelPath;
  /// "-" is Streams::Out. If empty, text goes there and SVG to STEM.svg.
  std::string Output;
  bool AsText = false;
};

/// What `explore` and `analyze` share.
struct SearchCommand {
  std::string ModelPath;
  double Seconds = 10;
  bool AsJSON = false;
  /// A .dot, .svg or .png file for the tree, in place of the model's loggers.
  std::string Graph;
  bool ObeysLoggers = true;
};

struct AnalyzeCommand : SearchCommand {
  std::string TracePath;
  bool Reduce = true;
  bool ListsFullOrder = false;
};

struct GenerateCommand {
  std::string ModelPath;
  /// "-" or nothing is Streams::Out.
  std::string Output;
  double Seconds = 10;
  GeneratorOptions Options;
};

// All but runDraw fork, so that their limits on time and memory are hard.
Expected<ExitStatus> runDraw(const DrawCommand &Command, Streams IO);
Expected<ExitStatus> runExplore(const SearchCommand &Command, Streams IO);
Expected<ExitStatus> runAnalyze(const AnalyzeCommand &Command, Streams IO);
Expected<ExitStatus> runGenerate(const GenerateCommand &Command, Streams IO);
} // namespace ts::trace

#endif // TS_TRACE_COMMANDS_H
