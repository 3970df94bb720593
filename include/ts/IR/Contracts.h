//===- Contracts.h - How contracts are written in the IR --------*- C++ -*-===//
#ifndef TS_IR_CONTRACTS_H
#define TS_IR_CONTRACTS_H

// A procedure with a contract states its clauses around one call to its body,
// so whatever it computes before that call is an old value.

#include "ts/IR/IRBuilder.h"

namespace ts {
inline bool isCandidate(Clause C) { return C >= Clause::CandidateRequires; }
inline bool isPrecondition(Clause C) {
  return C == Clause::Requires || C == Clause::CandidateRequires;
}
/// The keyword in SimpleC.
StringRef getName(Clause C);

/// A function to hold the code of \p Procedure, which is to have a contract.
Function *createBody(const Function &Procedure);
/// \returns null if \p F has no contract.
Instruction *findBodyCall(const Function &F);
/// The procedure that \p F is the body of; or else \p F.
const Function &getProcedure(const Function &F);

inline bool isProcedure(const Function &F) {
  return F.is(FunctionKind::Procedure);
}
} // namespace ts

#endif // TS_IR_CONTRACTS_H
