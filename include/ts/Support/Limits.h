//===- Limits.h - The stated limits on input --------------------*- C++ -*-===//
#ifndef TS_SUPPORT_LIMITS_H
#define TS_SUPPORT_LIMITS_H

#include <cstddef>

namespace ts::limits {
inline constexpr size_t FileBytes = 16 << 20;
/// Of a JSON state on its way into a database.
inline constexpr size_t ImportBytes = 1 << 30;
/// Of statements and expressions together. Parsers recurse this deep.
inline constexpr unsigned Nesting = 2000;
inline constexpr size_t LiteralDigits = 10000;
/// Larger numbers are neither folded nor computed with at run time.
inline constexpr size_t NumberBits = 1 << 16;
inline constexpr unsigned WorkerMegabytes = 2048;
} // namespace ts::limits

#endif // TS_SUPPORT_LIMITS_H
