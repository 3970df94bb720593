//===- Serialization.cpp - Order what the logs cannot tell apart ----------===//

// Any run of seq(x, y) can be reordered into one of strict(x, y) without a
// change on any one lifeline. That holds for the whole model unless the `seq`
// is interleaved with other steps of the same lifelines, which may tie a step
// of y to before one of x.

#include "Search/Serialization.h"

using namespace ts;
using namespace ts::trace;

bool trace::showsOnlyLifelines(const Model &M, const MultiTrace &Trace) {
  return !M.Analyze.IsTimed && llvm::all_of(Trace.Logs, [](const Log &L) {
    return L.Lifelines.size() <= 1;
  });
}

Interaction trace::serialize(InteractionPool &Terms, Interaction I) {
  auto Serialize = [&](Interaction Operand) {
    return serialize(Terms, Operand);
  };
  switch (I->Kind) {
  case Operator::Par:
  case Operator::Coreg:
    if (I->Left->Control->Involved.anyCommon(I->Right->Control->Involved))
      return I;
    [[fallthrough]];
  case Operator::Seq:
    return Terms.getBinary(Operator::Strict, Serialize(I->Left),
                           Serialize(I->Right));
  case Operator::LoopX:
  case Operator::LoopH:
  case Operator::LoopW:
    return Terms.getLoop(Operator::LoopSerial, Serialize(I->Left));
  case Operator::LoopP:
  case Operator::Sync:
    return I;
  default:
    return Terms.mapOperands(I, Serialize);
  }
}
