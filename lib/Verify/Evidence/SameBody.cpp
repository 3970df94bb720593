//===- SameBody.cpp - Functions that differ only in names -----------------===//

#include "ts/Verify/SameBody.h"

using namespace ts;

static bool matchAll(const auto &A, const auto &B, auto Matches) {
  return std::equal(A.begin(), A.end(), B.begin(), B.end(), Matches);
}

bool ts::haveSameBody(
    const Function &A, const Function &B,
    function_ref<bool(const Slot &, const Slot &)> MatchGlobals,
    function_ref<bool(const Function &, const Function &)> MatchCallees) {
  llvm::DenseMap<const void *, const void *> Forth, Back;
  auto Correspond = [&](const void *X, const void *Y) {
    return Forth.try_emplace(X, Y).first->second == Y &&
           Back.try_emplace(Y, X).first->second == X;
  };
  auto MatchValues = [&](const Value *X, const Value *Y) {
    return X->getOpcode() == Y->getOpcode() && X->getType() == Y->getType() &&
           (isa<Constant>(X) ? isSameValue(X, Y) : Correspond(X, Y));
  };
  auto MatchSlots = [&](const Slot &X, const Slot &Y) {
    return X.isLocal() == Y.isLocal() && X.getType() == Y.getType() &&
           X.Initializer == Y.Initializer &&
           (X.isLocal() ? Correspond(&X, &Y) : MatchGlobals(X, Y));
  };
  auto MatchInstructions = [&](const Instruction &X, const Instruction &Y) {
    return !X.usesMemory() && MatchValues(&X, &Y) && X.getOp() == Y.getOp() &&
           (!X.getSlot() || MatchSlots(*X.getSlot(), *Y.getSlot())) &&
           (!X.getCallee() || MatchCallees(*X.getCallee(), *Y.getCallee())) &&
           matchAll(X.operands(), Y.operands(), MatchValues) &&
           matchAll(X.blocks(), Y.blocks(), Correspond);
  };
  return matchAll(A.arguments(), B.arguments(), MatchValues) &&
         matchAll(A.blocks(), B.blocks(),
                  [&](const BasicBlock *X, const BasicBlock *Y) {
                    return Correspond(X, Y) &&
                           matchAll(*X, *Y, MatchInstructions);
                  });
}
