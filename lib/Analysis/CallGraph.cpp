//===- CallGraph.cpp - Which functions call which -------------------------===//

#include "ts/Analysis/CallGraph.h"
#include "ts/IR/Clone.h"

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
  auto Part = std::make_unique<Module>(Whole.getSourceName());
  Part->IsOptimized = Whole.IsOptimized;
  for (const Slot *S : Whole.globals())
    Part->createGlobal(S->getType(), S->getName(), S->getKind())->Initializer =
        S->Initializer;

  llvm::SetVector<const Function *> Kept;
  Kept.insert(&Entry);
  for (const Function *F : Whole.functions())
    if (F == &Entry || F->IsMonitor) {
      std::vector<Function *> Callees = findCallees(*F);
      Kept.insert(F);
      Kept.insert(Callees.begin(), Callees.end());
    }
  for (const Function *F : Kept) {
    Function *Copy = Part->createFunction(F->getName(), F->getReturnType());
    Copy->IsMonitor = F->IsMonitor;
    for (const Argument *A : F->arguments())
      Copy->addArgument(A->getType(), A->getName());
  }
  for (auto [Old, New] : llvm::zip_equal(Kept, Part->functions()))
    cloneBody(*Old, *New, SmallVector<Value *>(New->arguments()));
  return Part;
}
