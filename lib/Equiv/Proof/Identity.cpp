//===- Identity.cpp - Are the two sides the same code? --------------------===//

#include "Proof/Identity.h"

using namespace ts;
using namespace ts::equiv;

namespace {
class CodeMatcher {
public:
  bool match(const Pair &P);

private:
  /// Whether \p A and \p B can stand for each other throughout.
  bool correspond(const void *A, const void *B) {
    return Twins[Original].try_emplace(A, B).first->second == B &&
           Twins[Patched].try_emplace(B, A).first->second == A;
  }
  bool match(const Slot *A, const Slot *B);
  bool match(const Value *A, const Value *B);
  bool match(const Function *A, const Function *B);
  bool match(const Instruction &A, const Instruction &B);
  bool matchBodies(const Function &A, const Function &B);

  PerSide<llvm::DenseMap<const void *, const void *>> Twins;
  std::vector<PerSide<const Function *>> Unchecked;
};
} // namespace

template <typename Range, typename Test>
static bool matchAll(const Range &A, const Range &B, Test Matches) {
  return std::equal(A.begin(), A.end(), B.begin(), B.end(), Matches);
}

bool CodeMatcher::match(const Slot *A, const Slot *B) {
  return A->isLocal() == B->isLocal() && A->getType() == B->getType() &&
         A->Initializer == B->Initializer &&
         (!A->isInput() || A->getName() == B->getName()) && correspond(A, B);
}

bool CodeMatcher::match(const Value *A, const Value *B) {
  return A->getOpcode() == B->getOpcode() && A->getType() == B->getType() &&
         (isa<Constant>(A) ? isSameValue(A, B) : correspond(A, B));
}

bool CodeMatcher::match(const Function *A, const Function *B) {
  std::optional<Effect> X = ts::getEffect(*A), Y = ts::getEffect(*B);
  if (X || Y)
    return X && Y && X->TheKind == Y->TheKind && X->Name == Y->Name &&
           X->TheKind != Effect::Unsupported;
  if (!Twins[Original].contains(A))
    Unchecked.push_back({A, B});
  return correspond(A, B);
}

bool CodeMatcher::match(const Instruction &A, const Instruction &B) {
  return match(&A, &B) && A.getOp() == B.getOp() &&
         (!A.getSlot() || match(A.getSlot(), B.getSlot())) &&
         (!A.getCallee() || match(A.getCallee(), B.getCallee())) &&
         matchAll(
             A.operands(), B.operands(),
             [&](const Value *X, const Value *Y) { return match(X, Y); }) &&
         std::ranges::equal(A.blocks(), B.blocks(), {}, &BasicBlock::getId,
                            &BasicBlock::getId);
}

bool CodeMatcher::matchBodies(const Function &A, const Function &B) {
  auto Same = [&](const auto &X, const auto &Y) { return match(X, Y); };
  return matchAll(A.arguments(), B.arguments(), Same) &&
         matchAll(A.blocks(), B.blocks(),
                  [&](const BasicBlock *X, const BasicBlock *Y) {
                    return matchAll(*X, *Y, Same);
                  });
}

bool CodeMatcher::match(const Pair &P) {
  const auto &[A, B] = P.Sides;
  // The two versions of a subject have different slots.
  for (auto [X, Y] : llvm::zip_equal(A.getResults(), B.getResults()))
    if (!match(A.getPlain().globals()[X->getIndex()],
               B.getPlain().globals()[Y->getIndex()]))
      return false;
  if (!match(&A.getPlain().getEntry(), &B.getPlain().getEntry()))
    return false;
  while (!Unchecked.empty()) {
    auto [F, G] = Unchecked.back();
    Unchecked.pop_back();
    if (!matchBodies(*F, *G))
      return false;
  }
  return true;
}

bool equiv::isSameCode(const Pair &P) { return CodeMatcher().match(P); }
