//===- Identity.cpp - Are the two sides the same code? --------------------===//

#include "Proof/Identity.h"
#include "ts/Verify/SameBody.h"

using namespace ts;
using namespace ts::equiv;

bool equiv::isSameCode(const Pair &P) {
  llvm::SetVector<std::pair<const Function *, const Function *>> Paired;
  auto MatchGlobals = [](const Slot &A, const Slot &B) {
    return !A.isInput() || A.getName() == B.getName();
  };
  auto MatchCallees = [&](const Function &A, const Function &B) {
    std::optional<Effect> X = ts::getEffect(A), Y = ts::getEffect(B);
    if (X || Y)
      return X && Y && X->TheKind == Y->TheKind && X->Name == Y->Name;
    Paired.insert({&A, &B});
    return true;
  };
  MatchCallees(P.Sides[Original].getPlain().getEntry(),
               P.Sides[Patched].getPlain().getEntry());
  for (size_t Next = 0; Next < Paired.size(); ++Next)
    if (auto [A, B] = Paired[Next];
        !haveSameBody(*A, *B, MatchGlobals, MatchCallees))
      return false;
  return true;
}
