//===- LoopLabel.h - The count in the label of a loop -----------*- C++ -*-===//
#ifndef TS_LIB_TRACE_READERS_LOOPLABEL_H
#define TS_LIB_TRACE_READERS_LOOPLABEL_H

#include "ts/Trace/Model.h"

namespace ts::trace {
/// The rounds that a diagram's \p Label allows: any number if it states none,
/// and nothing if it seems to state one that is unclear.
std::optional<RoundCount> readLoopLabel(StringRef Label);
} // namespace ts::trace

#endif // TS_LIB_TRACE_READERS_LOOPLABEL_H
