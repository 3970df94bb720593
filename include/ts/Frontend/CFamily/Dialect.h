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
};

struct Dialect {
  /// Reads the values of -int-width and -check. Either may be empty.
  static Expected<Dialect>
  parse(StringRef IntWidth, ArrayRef<std::string> Checks, CheckSet Defaults);

  Sort Int = Sort::getBits(32);
  CheckSet Checks;
};
} // namespace ts

#endif // TS_FRONTEND_CFAMILY_DIALECT_H
