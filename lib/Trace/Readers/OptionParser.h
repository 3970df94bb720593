//===- OptionParser.h - Read a model's option sections ----------*- C++ -*-===//
#ifndef TS_LIB_TRACE_READERS_OPTIONPARSER_H
#define TS_LIB_TRACE_READERS_OPTIONPARSER_H

#include "Readers/Scanner.h"

namespace ts::trace {
/// Reads what follows the opening brace of an option section.
SearchOptions parseOptions(Scanner &In, bool IsForAnalysis);
} // namespace ts::trace

#endif // TS_LIB_TRACE_READERS_OPTIONPARSER_H
