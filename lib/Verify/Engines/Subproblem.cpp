//===- Subproblem.cpp - For engines that verify another program -----------===//

#include "Engines/Subproblem.h"
#include "Schedule.h"
#include "ts/IR/Clone.h"

using namespace ts;

ArrayRef<EngineInfo> ts::getDirectEngines() {
  return getEngines().take_until(
      [](const EngineInfo &E) { return E.Create == createInliningEngine; });
}

Verification ts::verifyPart(Problem &P, const Module &Part, unsigned Rounds) {
  return Schedule(Part, P.Solvers,
                  {.Limit = P.Limit,
                   .Engines = getDirectEngines(),
                   .MaxRounds = Rounds})
      .run();
}

Function *ts::cloneSignature(const Function &F, StringRef Role) {
  return F.getModule().createFunction(F.getName() + "." + Role, F,
                                      FunctionKind::Helper);
}

Function *ts::cloneFunction(const Function &F, StringRef Role) {
  return cloneFunction(F, F.getName() + "." + Role, FunctionKind::Helper);
}
