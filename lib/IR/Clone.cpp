//===- Clone.cpp - Copying functions and modules --------------------------===//

#include "ts/IR/Clone.h"

using namespace ts;

namespace ts {
/// Each check copies its program, so this bypasses IRBuilder, and makes one
/// sweep with one allocation for each instruction.
class BodyCloner {
public:
  BodyCloner(const Function &From, Function &To)
      : From(From), To(To), M(To.getModule()),
        SharesNames(M.sharesNamesOf(From.getModule())),
        FirstLocal(To.locals().size()), Values(From.getNumIds()) {}
  std::vector<BasicBlock *> run(ArrayRef<Value *> Arguments);

private:
  StringRef copyName(StringRef Name) {
    return SharesNames || Name.empty() ? Name : M.save(Name);
  }
  void mapOperand(Value *Old, Value *&New);
  Instruction *copy(const Instruction &I);

  const Function &From;
  Function &To;
  Module &M;
  bool SharesNames;
  size_t FirstLocal;
  SmallVector<Value *, 512> Values;
  std::vector<BasicBlock *> Blocks;
  /// Operands that still name an original, which comes later in the function.
  SmallVector<Value **> Forward;
};
} // namespace ts

inline void BodyCloner::mapOperand(Value *Old, Value *&New) {
  Value *&Copy = Values[Old->getId()];
  if (!Copy && isa<Constant>(Old))
    Copy = To.getConstant(Old->getType(), cast<Constant>(Old)->getValue());
  New = Copy ? Copy : Old;
  if (!Copy)
    Forward.push_back(&New);
}

inline Instruction *BodyCloner::copy(const Instruction &I) {
  auto *Copy =
      new (Instruction::allocate(M, I.NumOperands, I.NumBlocks)) Instruction(I);
  Copy->Id = To.takeId();
  for (unsigned Index = 0; Index < I.NumOperands; ++Index)
    mapOperand(I.getOperands()[Index], Copy->getOperands()[Index]);
  for (unsigned Index = 0; Index < I.NumBlocks; ++Index)
    Copy->getBlocks()[Index] = Blocks[I.getBlocks()[Index]->getId()];
  if (!SharesNames)
    Copy->setName(copyName(I.getName()));
  if (const Slot *S = I.getSlot())
    Copy->setSlot(S->isLocal() ? To.locals()[FirstLocal + S->getIndex()]
                               : M.globals()[S->getIndex()]);
  if (I.getCallee())
    Copy->setCallee(M.findFunction(I.getCallee()->getName()));
  if (const Object *O = I.getObject())
    Copy->setObject(M.objects()[O->getIndex()]);
  Values[I.getId()] = Copy;
  return Copy;
}

std::vector<BasicBlock *> BodyCloner::run(ArrayRef<Value *> Arguments) {
  for (auto [Old, New] : llvm::zip_equal(From.arguments(), Arguments))
    Values[Old->getId()] = New;
  for (const Slot *Local : From.locals())
    To.createLocal(Local->getType(), Local->getName());
  Blocks.reserve(From.blocks().size());
  for (const BasicBlock *Block : From.blocks())
    Blocks.push_back(To.createBlock(copyName(Block->getName())));
  for (const BasicBlock *Block : From.blocks()) {
    BasicBlock &Target = *Blocks[Block->getId()];
    for (const Instruction &I : *Block)
      Target.insert(Target.end(), *copy(I));
  }
  for (Value **Operand : Forward)
    *Operand = Values[(*Operand)->getId()];
  return std::move(Blocks);
}

std::vector<BasicBlock *> ts::cloneBody(const Function &From, Function &To,
                                        ArrayRef<Value *> Arguments) {
  assert(&From != &To && "the source would grow while it is copied");
  return BodyCloner(From, To).run(Arguments);
}

Function *ts::cloneFunction(const Function &F, const Twine &Name,
                            FunctionKind Kind) {
  Function *Copy = F.getModule().createFunction(Name, F, Kind);
  cloneBody(F, *Copy, SmallVector<Value *>(Copy->arguments()));
  return Copy;
}

static void cloneObjects(const Module &From, Module &To) {
  for (const Object *O : From.objects()) {
    Function *Code = O->Code ? To.findFunction(O->getName()) : nullptr;
    Object *Copy =
        Code ? To.getObjectFor(*Code) : To.createObject(O->getName());
    *Copy = *O;
    Copy->Code = Code;
  }
  for (Object *Copy : To.objects())
    for (Object::Reference &R : Copy->References)
      R.To = To.objects()[R.To->getIndex()];
}

std::unique_ptr<Module>
Module::clone(function_ref<bool(const Function &)> IsKept) const {
  auto Copy = std::make_unique<Module>("");
  Copy->Names->Inherited = Names;
  Copy->Files = Files;
  Copy->IsOptimized = IsOptimized;
  Copy->Memory = Memory;
  Copy->NumIdentities = NumIdentities;
  Copy->GlobalsByName = GlobalsByName;
  // A policy is about to add a shadow for many of them.
  Copy->Globals.reserve(2 * Globals.size());
  for (const Slot *S : Globals)
    Copy->Globals.push_back(new (Copy->allocate<Slot>()) Slot(*S));

  SmallVector<const Function *> Kept;
  for (const Function *F : Functions)
    if (!IsKept || IsKept(*F)) {
      Kept.push_back(F);
      Function *New = Copy->createFunction(F->getName(), *F, F->Kind);
      New->Role = F->Role;
      New->IsDeclaration = F->IsDeclaration;
    }
  cloneObjects(*this, *Copy);
  for (auto [Old, New] : llvm::zip_equal(Kept, Copy->Functions)) {
    cloneBody(*Old, *New, SmallVector<Value *>(New->arguments()));
    if (Old == Entry)
      Copy->Entry = New;
  }
  return Copy;
}
