//===- Contracts.h - Turning clauses into assertions ------------*- C++ -*-===//
#ifndef TS_TRANSFORMS_CONTRACTS_H
#define TS_TRANSFORMS_CONTRACTS_H

#include "ts/IR/Contracts.h"
#include "llvm/ADT/BitVector.h"

namespace ts {
/// The candidate clauses of \p M. A position in this list is a candidate's
/// number.
std::vector<const Instruction *> getCandidates(const Module &M);

/// The globals that \p F, or anything that it can call, stores to.
std::vector<Slot *> getModifiedGlobals(const Function &F);

enum class CallMeaning {
  /// A call asserts the contract around the callee's body. Only the entry
  /// assumes its preconditions.
  RunsBody,
  /// A call asserts the preconditions, chooses the result and the modified
  /// globals, and assumes the postconditions. Any procedure can then be the
  /// entry, and it starts with arbitrary globals.
  UsesContract
};

/// By the identity of each assertion that stands for a candidate, that
/// candidate's number.
using CandidateAssertions = llvm::DenseMap<unsigned, unsigned>;

/// Replaces every clause of \p M. The \p Selected candidates act as ordinary
/// clauses. The others are dropped, except that those of loops stay as hints.
CandidateAssertions
lowerContracts(Module &M, CallMeaning Calls,
               const llvm::BitVector &Selected = llvm::BitVector());
} // namespace ts

#endif // TS_TRANSFORMS_CONTRACTS_H
