//===- CallGraph.cpp - Which functions call which -------------------------===//

#include "ts/Analysis/CallGraph.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/SetVector.h"

using namespace ts;

std::vector<Function *> ts::findCallees(const Function &F) {
  llvm::SetVector<Function *, std::vector<Function *>> Callees;
  for (size_t Next = 0; Next <= Callees.size(); ++Next)
    for (const Instruction *Call :
         (Next ? *Callees[Next - 1] : F).collect(Opcode::Call))
      Callees.insert(Call->getCallee());
  return Callees.takeVector();
}

std::unique_ptr<Module> ts::extractProgram(const Function &Entry) {
  const Module &Whole = Entry.getModule();
  llvm::DenseSet<const Function *> Kept;
  for (const Function *F : Whole.functions())
    if (F == &Entry || F->is(FunctionKind::Monitor) ||
        Whole.findObject(F->getName())) {
      std::vector<Function *> Callees = findCallees(*F);
      Kept.insert(F);
      Kept.insert(Callees.begin(), Callees.end());
    }
  std::unique_ptr<Module> Part =
      Whole.clone([&](const Function &F) { return Kept.contains(&F); });
  Part->setEntry(*Part->findFunction(Entry.getName()));
  return Part;
}
