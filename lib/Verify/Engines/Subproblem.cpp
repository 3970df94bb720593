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

Function *ts::cloneSignature(const Function &F, StringRef Role,
                             StringRef Suffix) {
  Module &M = F.getModule();
  std::string Name;
  for (size_t Number = M.functions().size();
       Name.empty() || M.findFunction(Name); ++Number)
    Name = (F.getName() + "." + Role + Twine(Number) + Suffix).str();
  Function *Copy = M.createFunction(Name, F.getReturnType());
  for (const Argument *A : F.arguments())
    Copy->addArgument(A->getType(), A->getName());
  return Copy;
}

Function *ts::cloneFunction(const Function &F, StringRef Role,
                            StringRef Suffix) {
  Function *Copy = cloneSignature(F, Role, Suffix);
  cloneBody(F, *Copy, SmallVector<Value *>(Copy->arguments()));
  return Copy;
}
