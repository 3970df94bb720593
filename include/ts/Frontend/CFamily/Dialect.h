//===- Dialect.h - What the options make of SimpleC and C -------*- C++ -*-===//
#ifndef TS_FRONTEND_CFAMILY_DIALECT_H
#define TS_FRONTEND_CFAMILY_DIALECT_H

#include "ts/SMT/Sort.h"
#include "ts/Support/LLVM.h"
#include "llvm/Support/Error.h"
#include <vector>

namespace ts {
/// The operations that count as failures.
struct CheckSet {
  bool Division = false, Shift = false, Bounds = false, Overflow = false;
  /// The least number divided by -1. In C it comes with Division.
  bool DivisionOverflow = false;
  /// These are for C alone.
  bool Pointer = false, Leak = false, Uninitialized = false, Conversion = false,
       UnsignedOverflow = false;
};

struct Dialect {
  /// Reads the values of -int-width and -check. Either may be empty.
  static Expected<Dialect>
  parse(StringRef IntWidth, ArrayRef<std::string> Checks, CheckSet Defaults);
  /// Takes on the rules of SV-COMP for \p Property: its name, or the text of
  /// its file.
  Error followCompetition(StringRef Property);

  Sort Int = Sort::getBits(32);
  CheckSet Checks;

  /// If not, a failed assertion only ends the run.
  bool ChecksAssertions = true;
  /// Whether a call of `reach_error` fails even so.
  bool ChecksErrorCalls = false;
  /// If not, an index need only stay within the object that holds its array.
  bool ChecksMemberBounds = true;
  /// Whether it is a failure to order or subtract pointers into two objects.
  bool ChecksPointerOrder = false;
  /// A block leaks when the last pointer to it is lost, and not merely when it
  /// is never freed.
  bool TracksLastPointer = false;
  bool MallocMayFail = true;
};
} // namespace ts

#endif // TS_FRONTEND_CFAMILY_DIALECT_H
