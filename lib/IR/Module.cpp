//===- Module.cpp - Blocks, functions and modules -------------------------===//

#include "ts/IR/Module.h"
#include "llvm/ADT/SmallString.h"

using namespace ts;

/// Growing a short list would cost more than the walk that fills it.
static constexpr size_t UsualMatches = 64;

SmallVector<Instruction *, 1> Instruction::getResults() const {
  assert(isAnyCall() && "only a call has results");
  if (Ty.isVoid())
    return {};
  SmallVector<Instruction *, 1> Results{const_cast<Instruction *>(this)};
  for (auto Next = std::next(Results[0]->getIterator());
       Next != Parent->end() && Next->is(Opcode::Result); ++Next)
    Results.push_back(&*Next);
  return Results;
}

void Instruction::erase() {
  if (isAnyCall())
    for (Instruction *Result : getResults())
      if (Result != this)
        Result->erase();
  std::exchange(Parent, nullptr)->Body.remove(*this);
}

void Instruction::removeIncoming(unsigned Index) {
  operands()[Index] = operands().back();
  blocks()[Index] = blocks().back();
  // The blocks follow the operands, and so move down with their end.
  BasicBlock **Old = getBlocks();
  --NumOperands;
  std::memmove(static_cast<void *>(getBlocks()), static_cast<void *>(Old),
               --NumBlocks * sizeof(BasicBlock *));
}

void BasicBlock::takeTail(Instruction &First) {
  BasicBlock *From = First.getParent();
  for (Instruction &I : llvm::make_range(First.getIterator(), From->end()))
    I.Parent = this;
  Body.splice(end(), From->Body, First.getIterator(), From->end());
  for (BasicBlock *Successor : successors())
    for (Instruction &Phi : Successor->phis())
      std::replace(Phi.blocks().begin(), Phi.blocks().end(), From, this);
}

void BasicBlock::forgetPredecessor(const BasicBlock *From) {
  for (Instruction &Phi : phis())
    if (unsigned Index = Phi.getIncomingIndex(From);
        Index < Phi.blocks().size())
      Phi.removeIncoming(Index);
}

Type ts::getResultType(Rule Kind) {
  if (Kind == Rule::None || Kind == Rule::Remember)
    return {};
  return Kind == Rule::Declassify ? Type::getInt() : Type::getBool();
}

Function::~Function() {
  for (Constant *C : LargeConstants)
    C->~Constant();
}

void Function::setLabel(const Twine &Text) { Label = Parent.save(Text); }

void Function::addResult(Type Ty, StringRef Name) {
  assert(!Ty.isVoid() && "a result needs a type");
  Results.push_back({Ty, Name.empty() ? Name : Parent.save(Name)});
}

bool Function::accepts(const Instruction &Call) const {
  assert(Call.is(Opcode::CallPointer) && "the verifier checks direct calls");
  return std::ranges::equal(Arguments, Call.operands().drop_front(), {},
                            &Value::getType, &Value::getType) &&
         std::ranges::equal(Results, Call.getResults(), {}, &Result::Ty,
                            &Value::getType);
}

Argument *Function::addArgument(Type Ty, StringRef Name) {
  auto *A = new (Parent.allocate<Argument>())
      Argument(Ty, takeId(), Arguments.size());
  A->setName(Parent.save(Name));
  return Arguments.emplace_back(A);
}

Slot *Function::createLocal(Type Ty, const Twine &Name) {
  return Locals.emplace_back(new (Parent.allocate<Slot>()) Slot(
      Slot::Local, Parent.save(Name), Ty, Locals.size()));
}

Constant *Function::getConstant(Type Ty, const BigInt &Number) {
  auto *C = new (Parent.allocate<Constant>())
      Constant(Ty, takeId(), Ty.isInt() ? Number : normalize(Ty, Number));
  if (!C->getValue().isSmall())
    LargeConstants.push_back(C);
  return C;
}

BasicBlock *Function::createBlock(StringRef Name) {
  return Blocks.emplace_back(new (Parent.allocate<BasicBlock>())
                                 BasicBlock(*this, Name, Blocks.size()));
}

void Function::setBlocks(ArrayRef<BasicBlock *> Order) {
  Blocks = Order.vec();
  for (unsigned I = 0; I < Blocks.size(); ++I)
    Blocks[I]->Id = I;
}

std::vector<Instruction *>
Function::collect(function_ref<bool(const Instruction &)> Wanted) const {
  std::vector<Instruction *> Found;
  Found.reserve(UsualMatches);
  for (BasicBlock *Block : Blocks)
    for (Instruction &I : *Block)
      if (Wanted(I))
        Found.push_back(&I);
  return Found;
}

std::vector<Instruction *> Function::collect(Opcode Code) const {
  std::vector<Instruction *> Found;
  if (!(Opcodes >> llvm::to_underlying(Code) & 1))
    return Found;
  Found.reserve(UsualMatches);
  for (BasicBlock *Block : Blocks)
    for (Instruction &I : *Block)
      if (I.is(Code))
        Found.push_back(&I);
  return Found;
}

void Function::replaceUses(MutableArrayRef<Value *> Replacements) {
  auto IsReplaced = [&](Value *V) {
    return V->getId() < Replacements.size() && Replacements[V->getId()];
  };
  for (BasicBlock *Block : Blocks)
    for (Instruction &I : *Block)
      for (Value *&Operand : I.operands()) {
        Value *Last = Operand;
        while (IsReplaced(Last))
          Last = Replacements[Last->getId()];
        // Shorten the chain, so that it is walked only once.
        while (Operand != Last)
          Operand = std::exchange(Replacements[Operand->getId()], Last);
      }
}

Module::~Module() {
  for (Function *F : Functions)
    F->~Function();
  for (Slot *S : Globals)
    S->~Slot();
  dropMemory();
}

std::optional<uint16_t> Module::addFile(StringRef Name) {
  size_t Number = llvm::find(Files, Name) - Files.begin();
  if (Number == SourceLoc::MachineCode)
    return std::nullopt;
  if (Number == Files.size())
    Files.push_back(save(Name));
  return Number;
}

StringRef Module::save(const Twine &Text) {
  if (Text.isSingleStringRef())
    return Text.getSingleStringRef().copy(Names->Text);
  llvm::SmallString<64> Buffer;
  return Text.toStringRef(Buffer).copy(Names->Text);
}

Slot *Module::findGlobal(StringRef Name) const {
  auto Found = GlobalsByName.find(Name);
  return Found == GlobalsByName.end() ? nullptr : Globals[Found->second];
}

Slot *Module::createGlobal(Type Ty, const Twine &Name, Slot::Kind Kind) {
  StringRef Unique = save(Name);
  for (size_t Number = Globals.size();
       !GlobalsByName.try_emplace(Unique, Globals.size()).second; ++Number)
    Unique = save(Name + "." + Twine(Number));
  return Globals.emplace_back(new (allocate<Slot>())
                                  Slot(Kind, Unique, Ty, Globals.size()));
}

Slot *Module::createShadow(Type Ty, const Twine &Name, const BigInt &Initial) {
  Slot *S = createGlobal(Ty, Name, Slot::Shadow);
  S->Initializer = Initial;
  return S;
}

StringRef Module::findUnusedSymbol(const Twine &Name) {
  StringRef Unique = save(Name);
  for (size_t Number = Functions.size() + Objects.size();
       findFunction(Unique) || findObject(Unique); ++Number)
    Unique = save(Name + "." + Twine(Number));
  return Unique;
}

Function *Module::createFunction(const Twine &Name, Type ReturnType,
                                 FunctionKind Kind) {
  auto *F =
      new (allocate<Function>()) Function(*this, findUnusedSymbol(Name), Kind);
  if (!ReturnType.isVoid())
    F->addResult(ReturnType);
  FunctionsByName[F->getName()] = F;
  if (!Entry)
    Entry = F;
  return Functions.emplace_back(F);
}

Function *Module::createFunction(const Twine &Name, const Function &Like,
                                 FunctionKind Kind) {
  Function *F = createFunction(Name, Type(), Kind);
  if (Like.getLabel() != F->getLabel())
    F->setLabel(Like.getLabel());
  for (const Argument *A : Like.arguments())
    F->addArgument(A->getType(), A->getName());
  for (const Function::Result &R : Like.results())
    F->addResult(R.Ty, R.Name);
  return F;
}

void Module::eraseFunctions(function_ref<bool(const Function &)> MustGo) {
  std::erase_if(Functions, [&](Function *F) {
    if (!MustGo(*F))
      return false;
    assert(F != Entry && "the entry must stay");
    FunctionsByName.erase(F->getName());
    F->~Function();
    return true;
  });
}

Object *Module::createObject(const Twine &Name) {
  auto *O =
      new (allocate<Object>()) Object(findUnusedSymbol(Name), Objects.size());
  return ObjectsByName[O->getName()] = Objects.emplace_back(O);
}

Object *Module::getObjectFor(Function &F) {
  Object *&O = ObjectsByName[F.getName()];
  if (!O) {
    O = new (allocate<Object>()) Object(F.getName(), Objects.size());
    O->Code = &F;
    O->Bytes = "";
    Objects.push_back(O);
  }
  return O;
}

void Module::dropMemory() {
  for (Object *O : Objects)
    O->~Object();
  Objects.clear();
  ObjectsByName.clear();
  Memory.reset();
}
