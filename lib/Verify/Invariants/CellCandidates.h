//===- CellCandidates.h - Invariants about one element ----------*- C++ -*-===//
#ifndef TS_LIB_VERIFY_INVARIANTS_CELLCANDIDATES_H
#define TS_LIB_VERIFY_INVARIANTS_CELLCANDIDATES_H

#include "Invariants/LoopView.h"

namespace ts {
/// The name of the argument that stands for any index.
inline constexpr StringRef CellName = "#k";

/// What may hold of the cell once the loop has passed it, and until then.
std::vector<Term> guessAboutCell(TermBuilder &Terms, const LoopView &View);
} // namespace ts

#endif // TS_LIB_VERIFY_INVARIANTS_CELLCANDIDATES_H
