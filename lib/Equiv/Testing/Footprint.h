//===- Footprint.h - What only one side reads -------------------*- C++ -*-===//
#ifndef TS_LIB_EQUIV_TESTING_FOOTPRINT_H
#define TS_LIB_EQUIV_TESTING_FOOTPRINT_H

#include "Pair/Pair.h"

namespace ts::equiv {
/// A note for each side that, in some test, reads an element that the other
/// does not touch, and that Options::MayBeOutOfBounds.
std::vector<std::string> noteLoneReads(Pair &P);
} // namespace ts::equiv

#endif // TS_LIB_EQUIV_TESTING_FOOTPRINT_H
