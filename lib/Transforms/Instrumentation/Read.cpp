//===- Read.cpp - The right to read ---------------------------------------===//

#include "ts/Transforms/Instrumentation.h"

using namespace ts;

Error ts::instrumentRead(Function &F, const PolicyOptions &Options) {
  assertAssignedBeforeRead(
      F, "assigned.",
      [&](const Slot &S) {
        return S.getKind() == Slot::Global && !Options.isReadable(S.getName());
      },
      "is read here, but is not -readable");
  return Error::success();
}

std::vector<Note> ts::explainRead(const Violation &, const PolicyOptions &) {
  return {};
}
