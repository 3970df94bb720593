//===- Contracts.cpp - How contracts are written in the IR ----------------===//

#include "ts/IR/Contracts.h"
#include "Spelling.h"

using namespace ts;

StringRef ts::getName(Clause C) {
  return tsir::getVariants(Opcode::Clause)[llvm::to_underlying(C)];
}

Function *ts::createBody(const Function &Procedure) {
  return Procedure.getModule().createFunction(Procedure.getName() + ".body",
                                              Procedure, FunctionKind::Body);
}

Instruction *ts::findBodyCall(const Function &F) {
  for (Instruction *Call : F.collect(Opcode::Call))
    if (Call->getCallee()->is(FunctionKind::Body))
      return Call;
  return nullptr;
}

const Function &ts::getProcedure(const Function &F) {
  if (F.is(FunctionKind::Body))
    for (const Function *Caller : F.getModule().functions())
      if (const Instruction *Call =
              isProcedure(*Caller) ? findBodyCall(*Caller) : nullptr;
          Call && Call->getCallee() == &F)
        return *Caller;
  return F;
}
