//===- WriteIndex.h - Finding the last write to an element ------*- C++ -*-===//
#ifndef TS_VCGEN_WRITEINDEX_H
#define TS_VCGEN_WRITEINDEX_H

#include "ts/SMT/Term.h"

namespace ts {
/// Spares a read the walk down the writes of an unrolled loop, which would
/// make the unrolling quadratic.
class WriteIndex {
public:
  /// \p Array without the last writes that are at other constants than the
  /// constant \p Index. It holds the same there.
  Term skipOtherWrites(Term Array, Term Index);

private:
  /// Writes at constant indices, each on top of the one before.
  struct Chain {
    Term Base = nullptr, Top = nullptr;
    /// By index, and oldest first.
    llvm::DenseMap<Term, SmallVector<Term, 1>> Writes;
  };

  Chain &findChain(Term Write);

  std::deque<Chain> Chains;
  llvm::DenseMap<Term, Chain *> ChainOf;
};
} // namespace ts

#endif
