//===- Footprint.h - How programs use memory --------------------*- C++ -*-===//
#ifndef TS_LIB_BINARY_FOOTPRINT_H
#define TS_LIB_BINARY_FOOTPRINT_H

#include "Routine.h"

namespace ts::binary {
/// Programs that are compared share one, so that their arrays start equal and
/// stay so.
struct Footprint {
  /// The bytes that have views, and those outside the stack that are written
  /// through them.
  AddressRanges Viewed, Written;
  /// The bytes that arrays hold, and those outside the stack that are written
  /// through them.
  AddressRanges Indexed, Overwritten;
  /// If not, undeclared calls leave out the floating-point registers.
  bool UsesFloats = false;
  bool CallsOutside = false, ExposesStack = false, ReadsStreams = false;
  bool Allocates = false, HasExitHandlers = false;
  /// The variables that start as each file has them, although others do not.
  AddressRanges Initialized;
  /// As in Program.
  std::set<Register> Clobbered, ExtraResults;
  /// By callee, the registers that are evidently arguments at some call.
  std::map<std::string, std::set<Register>> Evident;

  void add(const Program &P);
};

/// The addresses at which \p S can lie within \p Part, if they are few enough
/// to choose among.
std::optional<std::vector<uint64_t>>
listChoices(const Program &P, const Site &S, const AddressRanges &Part);
/// Whether recursive functions use memory outside the stack.
bool sharesMemory(const Program &P);
/// The bytes outside the stack whose loads go to the array. The stack's views
/// are refreshed instead, as other frames come to lie at the same addresses.
AddressRanges findUnviewed(const Program &P, const Footprint &Joint);
} // namespace ts::binary

#endif // TS_LIB_BINARY_FOOTPRINT_H
