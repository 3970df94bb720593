//===- Public.cpp - Variables that stay untainted -------------------------===//

#include "ts/IR/IRBuilder.h"
#include "ts/Support/Text.h"
#include "ts/Transforms/Instrumentation.h"

using namespace ts;

static bool mustStayPublic(const Slot &S, const PolicyOptions &Options) {
  return S.getKind() == Slot::Global && Options.Public.contains(S.getName());
}

Error ts::instrumentPublic(Function &F, const PolicyOptions &Options) {
  Module &M = F.getModule();
  std::vector<const Slot *> Taints = trackTaint(F, Options);
  std::vector<Instruction *> Exits =
      F.collect(std::mem_fn(&Instruction::isExit));
  for (auto [S, Taint] : llvm::zip(M.globals(), Taints)) {
    if (!mustStayPublic(*S, Options) || (!Taint && !Options.startsTainted(*S)))
      continue;
    for (Instruction *Exit : Exits) {
      IRBuilder B = IRBuilder::before(*Exit);
      Value *IsClean = B.getBool(false);
      if (Taint)
        IsClean =
            B.createOp(Op::Not, B.createLoad(M.globals()[Taint->getIndex()]));
      B.createAssert(IsClean, "the run ends here with a secret in " +
                                  quote(S->getName()) +
                                  ", which must stay public");
    }
  }
  return Error::success();
}

std::vector<Note> ts::explainPublic(const Violation &V,
                                    const PolicyOptions &Options) {
  return explainFinalTaint(
      V, Options, [&](const Slot &S) { return mustStayPublic(S, Options); });
}
