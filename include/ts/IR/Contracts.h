//===- Contracts.h - How contracts are written in the IR --------*- C++ -*-===//
#ifndef TS_IR_CONTRACTS_H
#define TS_IR_CONTRACTS_H

// A clause is a call to an intrinsic, such as `@ts.requires(%holds)`. A
// function `@f` with a contract is a shell that states its clauses around one
// call to `@f.body`, so whatever it computes before that call is an old value.
// A clause that stands in no shell calls `@f` by way of `@f.clause`.

#include "ts/IR/IRBuilder.h"

namespace ts {
enum class Clause : uint8_t {
  Requires,
  Ensures,
  CandidateRequires,
  CandidateEnsures,
  CandidateInvariant
};
inline bool isCandidate(Clause C) { return C >= Clause::CandidateRequires; }
inline bool isPrecondition(Clause C) {
  return C == Clause::Requires || C == Clause::CandidateRequires;
}
/// The keyword in SimpleC.
StringRef getName(Clause C);

inline constexpr StringRef BodySuffix = ".body", ClauseSuffix = ".clause";

/// A struct is returned in globals named like `@f.return.member`.
inline constexpr StringRef ResultInfix = ".return.";

void createClause(IRBuilder &B, Clause Kind, Value *Holds);
/// The clause that \p I states, if any.
std::optional<Clause> getClause(const Instruction &I);

/// The function that stands for \p Name, which the source does not define. It
/// does nothing.
Function *getExternal(Module &M, StringRef Name);
bool isExternal(const Function &F);
/// Whether \p F is a function of the source, and no intrinsic or part of one.
bool isProcedure(const Function &F);
} // namespace ts

#endif // TS_IR_CONTRACTS_H
