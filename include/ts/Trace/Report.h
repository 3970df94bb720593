//===- Report.h - Results for people and for programs -----------*- C++ -*-===//
#ifndef TS_TRACE_REPORT_H
#define TS_TRACE_REPORT_H

#include "ts/Support/ExitStatus.h"
#include "ts/Trace/Analysis.h"
#include "ts/Trace/Exploration.h"
#include "ts/Trace/Readers.h"

namespace ts::trace {
/// The analysis of a set of logs, in which each multi-trace is judged alone.
struct Judgement {
  /// The first multi-trace with the worst verdict, and what was found of it.
  const MultiTrace *Trace = nullptr;
  Analysis Result;
  /// The verdict on each multi-trace, in order.
  std::vector<Verdict> Verdicts;
  std::optional<Coverage> Covers;
};

ExitStatus getExitStatus(Verdict V);

/// The order of events, with its middle left out if it is long and not
/// \p InFull; what is stuck, and why; and a last line with the verdict.
void printAnalysis(raw_ostream &OS, const Model &M, const LogSet &Logs,
                   const Judgement &Judged, bool InFull);
void printExploration(raw_ostream &OS, const Exploration &Counts);

// Each of these prints one line.
void printAnalysisAsJSON(raw_ostream &OS, const Model &M, const LogSet &Logs,
                         const Judgement &Judged, bool InFull, double Seconds);
void printExplorationAsJSON(raw_ostream &OS, const Model &M,
                            const Exploration &Counts);
} // namespace ts::trace

#endif // TS_TRACE_REPORT_H
