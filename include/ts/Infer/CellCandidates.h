//===- CellCandidates.h - Invariants about one element ----------*- C++ -*-===//
#ifndef TS_INFER_CELLCANDIDATES_H
#define TS_INFER_CELLCANDIDATES_H

#include "ts/Infer/LoopView.h"

namespace ts {
/// The name of the argument that stands for any index.
inline constexpr StringRef CellName = "#k";

/// What may hold of the cell once the loop has passed it, and until then.
std::vector<Term> guessAboutCell(TermBuilder &Terms, const LoopView &View);
} // namespace ts

#endif // TS_INFER_CELLCANDIDATES_H
