//===- Reach.h - Where a variable address can point -------------*- C++ -*-===//
#ifndef TS_BINARY_REACH_H
#define TS_BINARY_REACH_H

#include "Routine.h"

namespace ts::binary {
/// Covers the bytes of every access that \p S is known to make.
AddressRange getHull(const Program &P, const Site &S);
/// What the calls pending at \p S have saved on the stack.
AddressRanges getSaves(const Site &S);
/// What they have exposed of their frames.
AddressRanges getExposed(const Site &S);
/// The reach of \p S, with what is exposed counted as outside the stack.
Reach getReach(const Site &S);
/// Where a load at \p S gets the file's own contents, modelled or not.
AddressRanges getFileReads(const Program &P, const Site &S);
/// Adds to the reach of \p S. \returns whether it grew.
bool extendReach(const Program &P, Site &S, uint64_t StackPointer);

/// The addresses at which \p S can lie within \p Part; or nothing, if there are
/// more than \p Limit.
std::optional<std::vector<uint64_t>> listAddresses(const Program &P,
                                                   const Site &S,
                                                   const AddressRanges &Part,
                                                   size_t Limit);
/// An address with no more room than this was evidently kept in bounds.
inline constexpr uint64_t MaxBoundedBytes = 1 << 16;
/// How many a table of constants may have.
inline constexpr size_t MaxTableEntries = 1024;
/// How many bytes of a file may go into an array.
inline constexpr uint64_t MaxCopiedBytes = 1 << 15;
} // namespace ts::binary

#endif // TS_BINARY_REACH_H
