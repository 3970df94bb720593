//===- Initialisers.h - What C's mutable globals start with -----*- C++ -*-===//
#ifndef TS_LIB_DRIVER_COMPARE_INITIALISERS_H
#define TS_LIB_DRIVER_COMPARE_INITIALISERS_H

#include "ts/Driver/Compare/Compare.h"
#include <set>

namespace ts {
/// The mutable globals that both sides have and some side uses, and whose
/// initialisers are not plainly the same.
struct ChangedInitialisers {
  using NameSet = std::set<std::string, std::less<>>;
  static ChangedInitialisers find(const ProgramPair &Programs);

  NameSet Names;
  /// Those among them that lead to a function. Only a call can compare that.
  NameSet LeadToCode;
};

/// Makes the mutable globals inputs, but for the \p Kept. \p Lost gets those
/// whose initialiser is more than zero.
void dropInitialisers(Module &M, const ChangedInitialisers::NameSet &Kept,
                      std::set<std::string> &Lost);
} // namespace ts

#endif // TS_LIB_DRIVER_COMPARE_INITIALISERS_H
