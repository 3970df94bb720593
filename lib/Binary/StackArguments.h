//===- StackArguments.h - What a call may take from the stack ---*- C++ -*-===//
#ifndef TS_LIB_BINARY_STACKARGUMENTS_H
#define TS_LIB_BINARY_STACKARGUMENTS_H

#include "State.h"

namespace ts::binary {
/// Adds to the stack arguments of the outside call \p S, and exposes what they
/// point to. \p IndexedStores may have been written at variable addresses.
void findStackArguments(Program &P, Site &S, const State &Now,
                        const AddressRanges &IndexedStores);
} // namespace ts::binary

#endif // TS_LIB_BINARY_STACKARGUMENTS_H
