//===- Constants.h - Literals, and locals that are const --------*- C++ -*-===//
#ifndef TS_LIB_FRONTEND_C_CONSTANTS_H
#define TS_LIB_FRONTEND_C_CONSTANTS_H

#include "Linker.h"

// Both of these need all functions to have been lowered.
namespace ts::c {
/// Makes it a failure to write what one of Linker::Guards points to.
void guardConstants(Linker &Whole);
/// Lets pointers into two literals be equal, if those could share their bytes.
void letLiteralsOverlap(Linker &Whole);
} // namespace ts::c

#endif // TS_LIB_FRONTEND_C_CONSTANTS_H
