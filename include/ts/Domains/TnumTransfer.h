//===- TnumTransfer.h - The IR's operations on tnums ------------*- C++ -*-===//
#ifndef TS_DOMAINS_TNUMTRANSFER_H
#define TS_DOMAINS_TNUMTRANSFER_H

#include "ts/Domains/Tnum.h"
#include "ts/SMT/Operation.h"

namespace ts {
/// Whether values of \p S fit in a tnum.
inline bool hasKnownBits(Sort S) {
  return S.isBits() && S.getWidth() <= MachineWord::MaxWidth;
}

/// Covers \p O on all members of \p A and \p B, which are not empty. \p O takes
/// `iN` to an `iN` of \p Width bits. A unary one ignores \p B.
Tnum applyToBits(Op O, unsigned Width, Tnum A, Tnum B);

/// Covers each first operand of \p O that gives a member of \p Result with a
/// member of \p Other. Both operands have the width of \p Other.
Tnum invertOnBits(Op O, Tnum Result, Tnum Other);

/// Covers both. Unknown bits that creep along, as a counter's do, are taken to
/// the end of the word at once, not one in each round.
Tnum widenBits(Tnum Old, Tnum Next);

/// The least member of \p A from \p Bound up, or the greatest from it down, in
/// signed order; or nothing.
std::optional<int64_t> findMemberAbove(Tnum A, int64_t Bound);
std::optional<int64_t> findMemberBelow(Tnum A, int64_t Bound);
} // namespace ts

#endif // TS_DOMAINS_TNUMTRANSFER_H
