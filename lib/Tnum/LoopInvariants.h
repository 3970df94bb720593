//===- LoopInvariants.h - Find what a multiplication's loops keep ---------===//
#ifndef TS_LIB_TNUM_LOOPINVARIANTS_H
#define TS_LIB_TNUM_LOOPINVARIANTS_H

#include "KernelFunction.h"
#include "KernelOperators.h"

namespace ts::tnum {
/// Adds to \p T lemmas that make \p F hold the result of \p Given, by induction
/// over its loops. If one fails, its model is tried on \p Replay.
/// \returns false if no loop of \p F sums partial products of its operands.
bool stateByInduction(Theory &T, const KernelFunction &F, const Trial &Given,
                      std::shared_ptr<const Lemma> Replay);
} // namespace ts::tnum

#endif // TS_LIB_TNUM_LOOPINVARIANTS_H
