//===- Readers.h - Read models and logs in any of their formats -*- C++ -*-===//
#ifndef TS_TRACE_READERS_H
#define TS_TRACE_READERS_H

#include "ts/Trace/MultiTrace.h"

namespace ts::trace {
/// Reads a `.hxsf` file.
Expected<std::unique_ptr<Model>> parseModel(SourceFile Source);
/// Reads hibou_label's `.hsf` file, and the `.hif` file if the term is there.
Expected<std::unique_ptr<Model>>
parseLabelModel(SourceFile Signature, std::optional<SourceFile> Term);
Expected<std::unique_ptr<Model>> parsePlantUML(const SourceFile &Source);
/// Reads a Mermaid diagram, or the one that a Markdown file has in a fence.
Expected<std::unique_ptr<Model>> parseMermaid(const SourceFile &Source,
                                              bool IsMarkdown);

/// Reads the model that \p Paths start with, and drops its files from them. The
/// format goes by the extension, or else by the first words.
Expected<std::unique_ptr<Model>> readModel(ArrayRef<std::string> &Paths);

struct LogOptions {
  /// The rules that turn lines into events, if there are any.
  std::string MapPath;
  /// Whether to skip the events that the model has no action for.
  bool IgnoresUnknown = false;
};

/// The contents of a set of log files.
struct LogSet {
  /// One, or with spans, one for each trace id.
  std::deque<MultiTrace> Traces;
  std::vector<Diagnostic> Warnings;
  /// Set if a log ends in the middle of an event, and so is not complete.
  std::optional<Diagnostic> Torn;
  /// Whether all are `.hxtf` or `.htf` files.
  bool IsFromHibou = true;
  /// The lines that fit no rule, and the events that were ignored.
  uint64_t NumSkipped = 0, NumIgnored = 0;
};

/// Reads logs against the declarations and the analysis options of \p M.
Expected<LogSet> readLogs(const Model &M, ArrayRef<std::string> Paths,
                          const LogOptions &Options);
/// Reads a `.hxtf` file or, for a model of hibou_label, a `.htf` file.
Expected<MultiTrace> parseMultiTrace(SourceFile Source, const Model &M);

/// A message that points at an event in its file. A streamed file is read again
/// for the line, if it can be.
Diagnostic diagnoseEvent(Severity Level, const MultiTrace &Trace,
                         unsigned Index, const Twine &Message);
} // namespace ts::trace

#endif // TS_TRACE_READERS_H
