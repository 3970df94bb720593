//===- ResultTypes.h - What two entries in source return --------*- C++ -*-===//
#ifndef TS_LIB_DRIVER_COMPARE_RESULTTYPES_H
#define TS_LIB_DRIVER_COMPARE_RESULTTYPES_H

#include "ts/Driver/Compare/Compare.h"

namespace ts {
/// To the IR, types of one width are one. To a caller in C, the same bits can
/// be another number. So this has results that differ in sign compared as
/// numbers, and refuses a float in place of an integer.
Error matchResultTypes(ProgramPair &Programs);

/// Makes the members of what the entries return results, by their names.
Error pairReturnedMembers(ProgramPair &Programs);
} // namespace ts

#endif // TS_LIB_DRIVER_COMPARE_RESULTTYPES_H
