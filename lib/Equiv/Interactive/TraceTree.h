//===- TraceTree.h - The record of the verifier's work ----------*- C++ -*-===//
#ifndef TS_LIB_EQUIV_INTERACTIVE_TRACETREE_H
#define TS_LIB_EQUIV_INTERACTIVE_TRACETREE_H

#include "ts/Equiv/Supervisor.h"

namespace ts::equiv {
StringRef getName(TraceItem::Status State);
} // namespace ts::equiv

#endif // TS_LIB_EQUIV_INTERACTIVE_TRACETREE_H
