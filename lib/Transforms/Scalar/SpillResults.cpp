//===- SpillResults.cpp - Several results, through globals ----------------===//

#include "ts/IR/IRBuilder.h"
#include "ts/Transforms/Scalar.h"

using namespace ts;

static SmallVector<Slot *> createHomes(const Function &F) {
  SmallVector<Slot *> Homes;
  if (F.results().size() == 1 && F.results()[0].Name.empty())
    return Homes;
  for (auto [Index, R] : llvm::enumerate(F.results())) {
    Homes.push_back(F.getModule().createGlobal(
        R.Ty, F.getLabel() + ".return." +
                  (R.Name.empty() ? std::to_string(Index) : R.Name.str())));
    Homes.back()->Initializer = 0;
  }
  return Homes;
}

SmallVector<Slot *> ts::spillResults(Module &M) {
  llvm::DenseMap<const Function *, SmallVector<Slot *>> HomesOf;
  for (Function *F : M.functions())
    if (SmallVector<Slot *> Homes = createHomes(*F); !Homes.empty()) {
      HomesOf[F] = std::move(Homes);
      F->dropResults();
    }
  if (HomesOf.empty())
    return {};

  for (Function *F : M.functions()) {
    assert(F->collect(Opcode::CallPointer).empty() &&
           "memory is lowered first");
    F->IsDeclaration &= !HomesOf.contains(F);
    std::vector<Value *> Replacements(F->getNumIds());
    for (Instruction *Old : F->collect([&](const Instruction &I) {
           return HomesOf.contains(I.is(Opcode::Ret) ? F : I.getCallee());
         })) {
      IRBuilder B = IRBuilder::before(*Old);
      if (Old->is(Opcode::Ret)) {
        for (auto [Home, V] : llvm::zip_equal(HomesOf[F], Old->operands()))
          B.createStore(Home, V);
        B.createRet();
      } else {
        B.createCall(Old->getCallee(), Old->operands(), Old->getCallKind());
        for (auto [Home, Result] :
             llvm::zip_equal(HomesOf[Old->getCallee()], Old->getResults()))
          Replacements[Result->getId()] = B.createLoad(Home);
      }
      Old->erase();
    }
    F->replaceUses(Replacements);
  }
  return HomesOf.lookup(&M.getEntry());
}
