//===- PartialLogs.h - A definite verdict on logs that may be cut ---------===//
#ifndef TS_LIB_TRACE_SEARCH_PARTIALLOGS_H
#define TS_LIB_TRACE_SEARCH_PARTIALLOGS_H

#include "ts/Trace/Analysis.h"

namespace ts::trace {
/// analyze(), where AnalysisOptions::Covers is given.
Analysis analyzePartialLogs(const Model &M, const MultiTrace &Trace,
                            const AnalysisOptions &Options);
} // namespace ts::trace

#endif // TS_LIB_TRACE_SEARCH_PARTIALLOGS_H
