//===- Budget.h - What a round of a search may spend ------------*- C++ -*-===//
#ifndef TS_SMT_BUDGET_H
#define TS_SMT_BUDGET_H

#include <algorithm>
#include <cstdint>

namespace ts {
/// What one round may spend. It is never time, so that verdicts repeat.
struct Budget {
  /// How many rounds the engine has finished.
  unsigned Round = 0;

  /// \p Base in the first round, and three times more in each after it.
  uint64_t scale(uint64_t Base) const {
    for (unsigned I = 0; I < std::min(Round, 20U); ++I)
      Base *= 3;
    return Base;
  }
  /// For one query, in units of Z3's resource count.
  uint64_t forSolver() const { return scale(20000); }
};
} // namespace ts

#endif // TS_SMT_BUDGET_H
