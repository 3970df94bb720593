//===- Clone.cpp - Copying functions and modules --------------------------===//

#include "ts/IR/Clone.h"
#include "ts/IR/IRBuilder.h"

using namespace ts;

std::vector<BasicBlock *> ts::cloneBody(const Function &From, Function &To,
                                        ArrayRef<Value *> Arguments) {
  assert(&From != &To && "the source would grow while it is copied");
  Module &M = To.getModule();
  std::vector<Value *> Values(From.getNumIds());
  for (auto [Old, New] : llvm::zip_equal(From.arguments(), Arguments))
    Values[Old->getId()] = New;
  size_t FirstLocal = To.locals().size();
  for (const Slot *Local : From.locals())
    To.createLocal(Local->getType(), Local->getName());

  std::vector<BasicBlock *> Blocks;
  Blocks.reserve(From.blocks().size());
  for (const BasicBlock *Block : From.blocks()) {
    IRBuilder B = IRBuilder::atEnd(
        *Blocks.emplace_back(To.createBlock(M.save(Block->getName()))));
    for (const Instruction &I : *Block)
      Values[I.getId()] = B.createCopy(I);
  }

  for (BasicBlock *Block : Blocks)
    for (Instruction &I : *Block) {
      for (Value *&Operand : I.operands()) {
        Value *&Copy = Values[Operand->getId()];
        Operand =
            Copy ? Copy
                 : Copy = To.getConstant(Operand->getType(),
                                         cast<Constant>(Operand)->getValue());
      }
      for (BasicBlock *&Target : I.blocks())
        Target = Blocks[Target->getId()];
      if (const Slot *S = I.getSlot())
        I.setSlot(S->isLocal() ? To.locals()[FirstLocal + S->getIndex()]
                               : M.globals()[S->getIndex()]);
      if (I.getCallee())
        I.setCallee(M.findFunction(I.getCallee()->getName()));
    }
  return Blocks;
}

std::unique_ptr<Module> Module::clone() const {
  auto Copy = std::make_unique<Module>(SourceName);
  Copy->IsOptimized = IsOptimized;
  for (const Slot *S : Globals)
    Copy->createGlobal(S->getType(), S->getName(), S->getKind())->Initializer =
        S->Initializer;
  for (const Function *F : Functions)
    Copy->createFunction(F->getName(), F->getReturnType())->IsMonitor =
        F->IsMonitor;
  for (auto [Old, New] : llvm::zip_equal(Functions, Copy->Functions)) {
    SmallVector<Value *> Arguments;
    for (const Argument *A : Old->arguments())
      Arguments.push_back(New->addArgument(A->getType(), A->getName()));
    cloneBody(*Old, *New, Arguments);
    if (Old == Entry)
      Copy->Entry = New;
  }
  return Copy;
}
