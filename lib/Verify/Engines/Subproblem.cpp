//===- Subproblem.cpp - For engines that verify another program -----------===//

#include "Engines/Subproblem.h"
#include "ts/Verify/Portfolio.h"

using namespace ts;

ArrayRef<EngineInfo> ts::getDirectEngines() {
  return getEngines().take_until(
      [](const EngineInfo &E) { return E.Create == createInliningEngine; });
}

Verification ts::verifyPart(Problem &P, const Module &Part, unsigned Rounds) {
  return Portfolio(Part, P.Solvers,
                   {.Limit = P.Limit,
                    .Engines = getDirectEngines(),
                    .MaxRounds = Rounds})
      .run();
}
