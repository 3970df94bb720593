//===- ExitStatus.h - The exit statuses of every tool -----------*- C++ -*-===//
#ifndef TS_SUPPORT_EXITSTATUS_H
#define TS_SUPPORT_EXITSTATUS_H

#include <initializer_list>

namespace ts {
enum class ExitStatus { Holds = 0, Violation = 1, BadInput = 2, Unknown = 3 };

/// The status of a run that met both \p A and \p B.
constexpr ExitStatus worstOf(ExitStatus A, ExitStatus B) {
  for (ExitStatus S :
       {ExitStatus::BadInput, ExitStatus::Violation, ExitStatus::Unknown})
    if (A == S || B == S)
      return S;
  return ExitStatus::Holds;
}
} // namespace ts

#endif // TS_SUPPORT_EXITSTATUS_H
