//===- Region.h - The inputs that take one path -----------------*- C++ -*-===//
#ifndef TS_LIB_DRIVER_CHECK_ADVICE_REGION_H
#define TS_LIB_DRIVER_CHECK_ADVICE_REGION_H

#include "ts/Interpreter/Interpreter.h"

namespace ts {
/// A polynomial in the inputs, `Left - Right`, and values that it does not
/// have.
struct Gap {
  std::string Left, Right;
  /// Each is infinite if unset.
  std::optional<BigInt> Low, High;
};

/// The inputs that lie in none of some gaps.
struct Region {
  /// As Tinyscript tests that can be joined by `&&`.
  std::string describe() const;
  std::string describeComplement() const;

  std::vector<Gap> Gaps;
};

/// The inputs on which each comparison comes out as it does on \p Inputs, less
/// those that are too large or name an input that \p MayName rejects. \p M is a
/// script with no calls, and not in SSA form.
Region traceRegion(const Module &M, const RunInputs &Inputs,
                   function_ref<bool(const Slot &)> MayName);
} // namespace ts

#endif // TS_LIB_DRIVER_CHECK_ADVICE_REGION_H
