//===- Boundary.cpp - Where a program meets its caller's memory -----------===//

// A pointer from the caller is null or points into one object, the outside,
// with its address for an offset. So only null makes it fail, and any two may
// alias. A shared global stays an object, to keep its bounds, but its offsets
// are addresses too.

#include "Boundary.h"
#include "ts/IR/Effects.h"
#include "ts/Support/Text.h"

using namespace ts;
using namespace ts::notation;

/// Replaces each instruction that \p Wanted accepts by what \p Rewrite emits
/// before it.
static void
rewriteEach(Function &F, function_ref<bool(const Instruction &)> Wanted,
            function_ref<Value *(Instruction &, IRBuilder &)> Rewrite) {
  std::vector<Value *> Replacements(F.getNumIds());
  for (Instruction *I : F.collect(Wanted)) {
    IRBuilder B = IRBuilder::before(*I);
    Replacements[I->getId()] = Rewrite(*I, B);
    I->erase();
  }
  Replacements.resize(F.getNumIds());
  F.replaceUses(Replacements);
}

static bool isHeapAlloc(const Instruction &I) {
  return I.is(Opcode::Alloc) && I.getStorage() == Storage::Heap;
}

static bool isHeapFree(const Instruction &I) {
  return I.is(Opcode::Free) && I.getStorage() == Storage::Heap;
}

static bool inspectsSize(const Instruction &I) {
  return I.is(Opcode::Inspect) && I.getInspection() == Inspection::Size;
}

static bool callsEffect(const Instruction &I) {
  return I.is(Opcode::Call) && getEffect(*I.getCallee());
}

static Value *createChoice(IRBuilder &B, Type Ty, const Twine &Name) {
  Value *Any = B.createHavoc(Ty.isPointer() ? B.getOffsetType() : Ty);
  Any->setName(B.getFunction().getModule().save(Name));
  return Ty.isPointer() ? B.createToPointer(Any) : Any;
}

Boundary::Boundary(Module &M, const SharingOptions &Options, bool IsOriginal)
    : M(M), Options(Options),
      Vouches(IsOriginal && Options.Watch == BoundsWatch::OfPatched) {
  if (Options.Watch != BoundsWatch::None) {
    Type Word = M.Memory->getOffsetType().asUnsigned();
    Unowned = M.createGlobal(Word, SharedLayout::UnownedName);
    if (llvm::any_of(M.functions(), [](const Function *F) {
          return !F->collect(isHeapFree).empty();
        }))
      Owner = M.createGlobal(Word, SharedLayout::UnownedName + ".owner");
  }
  Shared.Objects.push_back(M.createObject("*outside"));
  Shared.Objects.back()->Size = M.Memory->getMaxSize();
  Shared.Addresses.push_back(nullptr);
  Shared.Bytes = M.createGlobal(
      Type::getArray(M.Memory->getOffsetType(), Type::getBits(8)),
      SharedLayout::MemoryName);
}

Expr Boundary::pointsInto(IRBuilder &B, Value *Pointer, Object *O) const {
  return {&B, B.createSameObject(Pointer, B.createAddress(O))};
}

Expr Boundary::isAddress(IRBuilder &B, Value *Pointer) const {
  Expr Holds = ~Expr{&B, B.createInspect(Inspection::HasObject, Pointer)};
  for (Object *O : Shared.Objects)
    Holds = Holds | pointsInto(B, Pointer, O);
  return Holds;
}

Expr Boundary::getStart(IRBuilder &B, Value *Pointer) const {
  Expr Start{&B, B.getOffset(0)};
  for (auto [O, Address] : llvm::zip_equal(Shared.Objects, Shared.Addresses))
    if (Address) {
      Expr IsHere = pointsInto(B, Pointer, O);
      Start = choose(IsHere, {&B, B.createLoad(Address)}, Start);
    }
  return Start;
}

/// As SharedLayout::PointerWidth says.
Value *Boundary::describe(IRBuilder &B, Value *Pointer,
                          const Twine &Otherwise) const {
  Type Wide = Type::getBits(SharedLayout::PointerWidth);
  auto Mark = [&](unsigned Number) {
    return Expr{&B, B.getConstant(Wide, BigInt(Number) << 64)};
  };
  if (auto *I = dyn_cast<Instruction>(Pointer);
      I && Numbers.contains(I->getObject()))
    return Mark(Numbers.lookup(I->getObject())).V;
  Expr IsKnown = isAddress(B, Pointer), Marked = Mark(0);
  for (auto [O, Number] : Numbers) {
    Expr IsHere = pointsInto(B, Pointer, O);
    IsKnown = IsKnown | IsHere;
    Marked = choose(IsHere, Mark(Number), Marked);
  }
  B.createAssert(IsKnown.V, Otherwise, AssertKind::Unsupported);
  return (Marked | extend({&B, B.createInspect(Inspection::Offset, Pointer)},
                          Wide.getWidth()))
      .V;
}

void Boundary::share(Object &O, Slot &Address) {
  Shared.Objects.push_back(&O);
  Shared.Addresses.push_back(&Address);
}

Expr Boundary::isUnowned(IRBuilder &B) const {
  return Owner ? eq(Expr{&B, B.createLoad(Owner)}, 0)
               : Expr{&B, B.getBool(true)};
}

Expr Boundary::touchesUnowned(IRBuilder &B, Value *Pointer,
                              Value *Length) const {
  // What the original uses is owned, by whatever way it gets there.
  Expr IsCallers = Vouches ? isAddress(B, Pointer)
                           : pointsInto(B, Pointer, Shared.Objects.front()),
       Byte{&B, B.createLoad(Unowned)},
       Start{&B, B.createInspect(Inspection::Offset, Pointer)};
  IsCallers = IsCallers & isUnowned(B);
  return IsCallers & ult(Byte - Start, Expr{&B, Length});
}

void Boundary::readOwnershipMarks() {
  for (Function *F : M.functions())
    for (Instruction *Mark : F->collect([&](const Instruction &I) {
           return callsEffect(I) &&
                  I.getCallee()->getLabel() == Options.OwnershipMark;
         })) {
      if (IRBuilder B = IRBuilder::before(*Mark); Unowned && Vouches)
        B.createAssume(
            (~touchesUnowned(B, Mark->getOperand(0), Mark->getOperand(1))).V);
      Mark->erase();
    }
}

void Boundary::watchBounds(Function &F) {
  // So a precondition on the length of a buffer says what is owned.
  rewriteEach(F, inspectsSize, [&](Instruction &I, IRBuilder &B) {
    Expr Size{&B, B.createCopy(I)}, End{&B, B.createLoad(Unowned)},
        Start{&B, B.createInspect(Inspection::Offset, I.getOperand(0))},
        EndsThere = pointsInto(B, I.getOperand(0), Shared.Objects.front());
    EndsThere = EndsThere & isUnowned(B);
    return choose(EndsThere & le(Start, End), End, Size).V;
  });
  for (Instruction *I : F.collect(std::mem_fn(&Instruction::usesMemory))) {
    IRBuilder B = IRBuilder::before(*I);
    auto Watch = [&](Value *Pointer, Value *Length) {
      Value *Spares = (~touchesUnowned(B, Pointer, Length)).V;
      if (Vouches)
        B.createAssume(Spares);
      else
        B.createAssert(Spares, SharedLayout::TouchesUnowned,
                       AssertKind::Pointer);
    };
    if (I->is(Opcode::LoadFrom) || I->is(Opcode::StoreTo)) {
      Type Ty = (I->is(Opcode::LoadFrom) ? I : I->getOperand(1))->getType();
      Watch(I->getOperand(0), B.getOffset(M.Memory->getBytes(Ty)));
    }
    if (I->is(Opcode::Copy) || I->is(Opcode::Fill))
      Watch(I->getOperand(0), I->getOperand(2));
    if (I->is(Opcode::Copy))
      Watch(I->getOperand(1), I->getOperand(2));
    if (isHeapFree(*I)) {
      Expr Block{&B, B.createLoad(Owner)},
          Freed{&B, B.createInspect(Inspection::Offset, I->getOperand(0))};
      B.createStore(Owner, choose(eq(Block, Freed), Block.like(0), Block).V);
    }
  }
}

void Boundary::rebase(Function &F) {
  auto Find = [&](const Instruction &I) {
    return llvm::find(Shared.Objects, I.getObject());
  };
  rewriteEach(
      F, [&](const Instruction &I) { return Find(I) != Shared.Objects.end(); },
      [&](Instruction &I, IRBuilder &B) {
        Value *Bare = B.createCopy(I);
        return B.createOffset(
            Bare,
            B.createLoad(Shared.Addresses[Find(I) - Shared.Objects.begin()]));
      });
}

void Boundary::addCaller() {
  Function &Entry = M.getEntry(),
           &Caller = *M.createFunction(Entry.getName() + ".caller", Type(),
                                       FunctionKind::Helper);
  Caller.setLabel(Entry.getLabel());
  for (const Function::Result &R : Entry.results())
    Caller.addResult(R.Ty, R.Name);
  IRBuilder B = IRBuilder::atEnd(*Caller.createBlock("entry"));

  for (Object *O : M.objects().vec()) {
    bool IsShared = llvm::is_contained(Shared.Objects, O),
         Keeps = Options.KeepsInitialBytes(O->getName());
    if (!O->isWritable() || !O->Bytes || (Keeps && !IsShared))
      continue;
    if (Keeps) {
      Object *Image = M.createObject(O->getName() + ".image");
      Image->Size = O->Size;
      Image->IsConstant = true;
      Image->Bytes = O->Bytes;
      Image->References = O->References;
      Value *To = B.createAddress(O);
      B.create(Opcode::Copy, {},
               {To, B.createAddress(Image), B.getOffset(int64_t(O->Size))});
    }
    O->Bytes.reset();
    O->References.clear();
  }

  SmallVector<Value *> Arguments;
  for (const Argument *A : Entry.arguments())
    Arguments.push_back(
        A->getType().isPointer()
            ? static_cast<Value *>(B.createToPointer(Caller.addArgument(
                  B.getOffsetType().asUnsigned(), A->getName())))
            : Caller.addArgument(A->getType(), A->getName()));
  Instruction *Call = B.createCall(&Entry, Arguments);
  if (std::vector<Instruction *> Ends = Entry.collect(Opcode::Ret);
      !Ends.empty())
    B.at(Ends.back()->getLoc());
  B.createRet(llvm::to_vector_of<Value *>(Call->getResults()));
  M.setEntry(Caller);
  for (Function *F : M.functions())
    rebase(*F);
}

bool Boundary::allocates() const {
  return llvm::any_of(M.functions(), [](const Function *F) {
    return !F->collect(isHeapAlloc).empty();
  });
}

void Boundary::countBlocks() {
  Type Ty = M.Memory->getOffsetType();
  Slot *Count = M.createGlobal(Ty, SharedLayout::UnfreedName);
  Count->Initializer = 0;
  for (Function *F : M.functions())
    for (Instruction *I : F->collect([](const Instruction &I) {
           return isHeapAlloc(I) || isHeapFree(I);
         })) {
      IRBuilder B = IRBuilder::before(*I);
      Expr Before{&B, B.createLoad(Count)};
      if (isHeapAlloc(*I)) {
        B.createStore(Count, (Before + 1).V);
        continue;
      }
      Expr IsOwn{&B, B.createInspect(Inspection::IsOnHeap, I->getOperand(0))};
      B.createStore(Count, choose(IsOwn, Before - 1, Before).V);
    }
}

bool Boundary::leaksHeap() const {
  if (!allocates())
    return false;
  PointsTo Pointers(M, Shared.Objects);
  auto IsOnHeap = [](const AllocationSite &Site) {
    return Site.Alloc && isHeapAlloc(*Site.Alloc);
  };
  for (const Function *F : M.functions())
    for (const Instruction *Out : F->collect([&](const Instruction &I) {
           return callsEffect(I) || (I.is(Opcode::Ret) && F == &M.getEntry());
         }))
      for (const Value *V : Out->operands())
        if (V->getType().isPointer() &&
            llvm::any_of(Pointers.getPointees(V), [&](const auto &Entry) {
              return IsOnHeap(Pointers.sites()[Entry.first]);
            }))
          return true;
  return llvm::any_of(Pointers.sites(), [&](const AllocationSite &Site) {
    return Site.IsExposed && IsOnHeap(Site);
  });
}

auto Boundary::addFence(bool IsOnHeap) -> Fence {
  Type Word = M.Memory->getOffsetType();
  Fence New{M.createObject("*block"), M.createShadow(Word, "*block.start", 0),
            M.createShadow(Word, "*block.size", 0), IsOnHeap};
  New.Base->Size = M.Memory->getMaxSize();
  share(*New.Base, *New.Start);
  return Fences.emplace_back(New);
}

/// The nth block of a stream has one address on both sides. It may overlap
/// anything, which only adds runs. If none of \p Candidates is free, it has no
/// bounds, like what the caller owns.
Value *Boundary::createBlock(IRBuilder &B, Instruction &Alloc, StringRef Stream,
                             ArrayRef<Fence> Candidates) const {
  Expr Address{&B, createChoice(B, B.getOffsetType(), Stream)};
  Address =
      Address & -cast<Constant>(Alloc.getOperand(1))->getValue().getSmall();
  B.createAssume(ne(Address, 0).V);
  Value *Base = B.createAddress(Shared.Objects.front());
  Expr Seeks{&B, B.getBool(true)}, Length{&B, Alloc.getOperand(0)};
  for (const Fence &Next : Candidates) {
    Expr Start{&B, B.createLoad(Next.Start)}, Size{&B, B.createLoad(Next.Size)};
    Expr Takes = Seeks & eq(Size, 0);
    B.createStore(Next.Start, choose(Takes, Address, Start).V);
    B.createStore(Next.Size, choose(Takes, Length, Size).V);
    Base = B.createOp(Op::Ite, {Takes.V, B.createAddress(Next.Base), Base});
    Seeks = Seeks & ~Takes;
  }
  Value *Block = B.createOffset(Base, Address.V);
  if (Alloc.operands().size() > 2)
    B.create(Opcode::Fill, {},
             {Block, Alloc.getOperand(2), Alloc.getOperand(0)});
  return Block;
}

void Boundary::releaseFence(IRBuilder &B, Value *Pointer) const {
  Expr Address{&B, B.createInspect(Inspection::Offset, Pointer)};
  for (const Fence &Held : Fences) {
    Expr IsHere = pointsInto(B, Pointer, Held.Base);
    IsHere = IsHere & eq(Address, Expr{&B, B.createLoad(Held.Start)});
    Expr Size{&B, B.createLoad(Held.Size)};
    B.createStore(Held.Size, choose(IsHere, Size.like(0), Size).V);
  }
}

void Boundary::measureFences(Function &F) {
  rewriteEach(F, inspectsSize, [&](Instruction &I, IRBuilder &B) {
    Expr Size{&B, B.createCopy(I)};
    for (const Fence &Held : Fences) {
      Expr IsHere = pointsInto(B, I.getOperand(0), Held.Base);
      Size = choose(IsHere, {&B, B.createLoad(Held.Size)}, Size);
    }
    return Size.V;
  });
}

void Boundary::shareHeap() {
  std::array Candidates{addFence(/*IsOnHeap=*/true),
                        addFence(/*IsOnHeap=*/true)};
  for (Function *F : M.functions().vec())
    rewriteEach(*F, isHeapAlloc, [&](Instruction &I, IRBuilder &B) {
      // The caller may use all of a block, so its size must be the same too.
      createEvent(B, SharedLayout::BlockName, I.getOperand(0));
      return createBlock(B, I, SharedLayout::BlockName, Candidates);
    });
}

static bool isLocalOfFixedSize(const AllocationSite &Site) {
  return Site.Alloc && !isHeapAlloc(*Site.Alloc) && Site.getConstantSize();
}

/// The `alloc`s of the locals that an event or a callback may be given.
static llvm::DenseSet<const Instruction *> findLent(const Module &M,
                                                    const PointsTo &Pointers) {
  ArrayRef<AllocationSite> Sites = Pointers.sites();
  auto Leaves = [&](const Instruction &I) {
    if (!I.is(Opcode::CallPointer))
      return callsEffect(I) && I.getCallee()->is(FunctionKind::Event);
    return llvm::any_of(
        llvm::make_first_range(Pointers.getPointees(I.getOperand(0))),
        [&](unsigned Site) { return Sites[Site].IsOutside; });
  };
  llvm::DenseSet<const Instruction *> Lent;
  for (const Function *F : M.functions())
    for (const Instruction *Call : F->collect(Leaves))
      for (const Value *V : Call->operands())
        if (V->getType().isPointer())
          for (unsigned Site : llvm::make_first_range(Pointers.getPointees(V)))
            if (isLocalOfFixedSize(Sites[Site]))
              Lent.insert(Sites[Site].Alloc);
  return Lent;
}

bool Boundary::shareLentLocals() {
  PointsTo Pointers(M, Shared.Objects);
  llvm::DenseSet<const Instruction *> Lent = findLent(M, Pointers);
  if (Lent.empty())
    return false;
  llvm::DenseMap<const Instruction *, Value *> SizeFreed;
  for (const Function *F : M.functions())
    for (const Instruction *Free : F->collect(Opcode::Free)) {
      if (Free->getStorage() != Storage::Stack)
        continue;
      Pointees Freed = Pointers.getPointees(Free->getOperand(0));
      Freed.erase(PointsTo::NoObject);
      for (unsigned Site : llvm::make_first_range(Freed))
        if (const Instruction *Alloc = Pointers.sites()[Site].Alloc;
            Lent.contains(Alloc)) {
          // What stays here is doubted when it is given away.
          if (Freed.size() > 1)
            return false;
          SizeFreed[Free] = Alloc->getOperand(0);
        }
    }
  for (Function *F : M.functions().vec())
    rewriteEach(
        *F,
        [&](const Instruction &I) {
          return Lent.contains(&I) || SizeFreed.contains(&I);
        },
        [&](Instruction &I, IRBuilder &B) -> Value * {
          if (Lent.erase(&I))
            return createBlock(B, I, SharedLayout::LocalName,
                               addFence(/*IsOnHeap=*/false));
          // What it held last is no result, and no value to rely on.
          Value *Junk =
              createChoice(B, Type::getBits(8), SharedLayout::DeadName);
          B.create(Opcode::Fill, {}, {I.getOperand(0), Junk, SizeFreed[&I]});
          releaseFence(B, I.getOperand(0));
          SizeFreed.erase(&I);
          return nullptr;
        });
  return true;
}

/// To the program, all addresses lie in one object, which starts at 0.
void Boundary::joinSharedObjects(Function &F) {
  rewriteEach(
      F,
      [](const Instruction &I) {
        return I.is(Opcode::SameObject) || inspectsSize(I);
      },
      [&](Instruction &I, IRBuilder &B) {
        Expr Exact{&B, B.createCopy(I)};
        if (I.is(Opcode::Inspect))
          return (Exact + getStart(B, I.getOperand(0))).V;
        Expr IsFirst = isAddress(B, I.getOperand(0));
        return (Exact | (IsFirst & isAddress(B, I.getOperand(1)))).V;
      });
}

/// To free what the caller owns, or to call through its pointer, is to call a
/// function with no body.
void Boundary::divertToCaller(Instruction &I,
                              std::vector<Value *> &Replacements) {
  StringRef Label =
      I.is(Opcode::Free) ? SharedLayout::FreeName : SharedLayout::CallbackName;
  IRBuilder B = IRBuilder::before(I);
  Function &F = B.getFunction();
  Expr IsOutside = pointsInto(B, I.getOperand(0), Shared.Objects.front());
  for (const Fence &Held : Fences)
    if (Held.IsOnHeap && I.is(Opcode::Free))
      IsOutside = IsOutside | pointsInto(B, I.getOperand(0), Held.Base);
  BasicBlock &Rest = B.split("done"), *Theirs = F.createBlock("outside"),
             *Ours = F.createBlock("inside");
  B.createCondBr(IsOutside.V, Theirs, Ours);
  SmallVector<Instruction *, 1> Results, Own;
  if (I.isAnyCall())
    Results = I.getResults();

  B.moveToEnd(*Ours);
  Own.push_back(B.createCopy(I));
  for (size_t Index = 1; Index < Results.size(); ++Index)
    Own.push_back(B.createCopy(*Results[Index]));
  B.createBr(&Rest);

  B.moveToEnd(*Theirs);
  if (I.is(Opcode::Free))
    releaseFence(B, I.getOperand(0));
  createEvent(B, Label, I.operands());
  for (auto [Old, Inside] : llvm::zip(Results, Own))
    Replacements[Old->getId()] = IRBuilder::before(I).createPhi(
        Old->getType(), {createChoice(B, Old->getType(), Label + "()"), Inside},
        {Theirs, Ours});
  B.createBr(&Rest);
  I.erase();
}

void Boundary::disturbErrno(IRBuilder &B, StringRef Event) const {
  Slot *Address = M.findGlobal(("&" + SharedLayout::ErrnoName).str());
  if (!Address)
    return;
  Value *Base = B.createAddress(Shared.Objects.front()),
        *Errno = B.createOffset(Base, B.createLoad(Address));
  Type Ty = Type::getBits(32);
  // The library never sets it to zero.
  Expr New{&B, createChoice(B, Ty, "errno after " + Event)},
      Old{&B, B.createLoadFrom(Errno, Ty)};
  B.createStoreTo(Errno, choose(eq(New, 0), Old, New).V);
}

Value *Boundary::closeEffect(Instruction &Call, IRBuilder &B, bool IsUsed) {
  Effect E = *getEffect(*Call.getCallee());
  EventReach Reach =
      E.TheKind == Effect::Event && E.Name != SharedLayout::BlockName
          ? Options.GetReach(E.Name)
          : EventReach::ReadsArguments;
  // The first follows from the types alone, so that both sides agree on it.
  bool MayReach = Reach == EventReach::Everything;
  Expr Reaches{&B, B.getBool(MayReach)};
  SmallVector<Value *> Data(Call.operands());
  for (Value *&V : Data)
    if (V->getType().isPointer()) {
      MayReach = true;
      for (Object *O : Shared.Objects)
        Reaches = Reaches | pointsInto(B, V, O);
      V = describe(B, V,
                   "giving the address of a local or of a function to " +
                       quote(E.Name));
    }
  MayReach &= IsUsed;
  Expr Before{&B, B.createLoad(Shared.Bytes)};
  if (MayReach)
    Data.push_back(choose(Reaches, Before, 0).V);

  if (E.TheKind == Effect::Event) {
    createEvent(B,
                E.Name + (MayReach ? " " + SharedLayout::MemoryName.str() : ""),
                Data);
    if (MayReach && Reach != EventReach::ReadsArguments) {
      Type Ty = Before.V->getType();
      Expr After{&B,
                 E.Name == SharedLayout::FreeName
                     ? createAnswer(B, SharedLayout::FreedName, Ty, Data)
                     : createChoice(B, Ty, SharedLayout::AfterName + E.Name)};
      B.createStore(Shared.Bytes, choose(Reaches, After, Before).V);
    }
    if (Reach == EventReach::UsesArguments && E.Name != SharedLayout::FreeName)
      disturbErrno(B, E.Name);
    return nullptr;
  }
  Type Ty = Call.getType().isPointer() ? B.getOffsetType() : Call.getType();
  Value *Result = E.TheKind == Effect::Answer
                      ? createAnswer(B, E.Name, Ty, Data)
                      : createOpaque(B, E.Name, Ty, Data);
  return Call.getType().isPointer() ? B.createToPointer(Result) : Result;
}

void Boundary::closeResults() {
  Function &Caller = M.getEntry();
  std::vector<Function::Result> Results = Caller.results();
  Instruction &Ret = *Caller.collect(Opcode::Ret).front();
  IRBuilder B = IRBuilder::before(Ret);
  Caller.dropResults();
  for (auto [V, Old] : llvm::zip_equal(Ret.operands(), Results)) {
    if (V->getType().isPointer())
      V = describe(B, V,
                   "returning the address of a local, of a function or of what "
                   "only one side has");
    Caller.addResult(Old.Ty.isPointer() ? V->getType() : Old.Ty, Old.Name);
  }
}

void Boundary::close(bool IsUsed) {
  auto MayLeave = [](const Instruction &I) {
    return I.is(Opcode::CallPointer) || isHeapFree(I);
  };
  auto MayMeetMemory = [](const Instruction &I) {
    return callsEffect(I) && !I.getCallee()->is(FunctionKind::Exit) &&
           !I.getCallee()->is(FunctionKind::Unsupported);
  };
  // Nothing is known of the bounds of what the caller owns.
  auto FindStart = [&](IRBuilder &B, Value *Pointer) {
    Expr Start = getStart(B, Pointer),
         Offset{&B, B.createInspect(Inspection::Offset, Pointer)};
    return choose(pointsInto(B, Pointer, Shared.Objects.front()), Offset, Start)
        .V;
  };
  for (Function *F : M.functions().vec()) {
    joinSharedObjects(*F);
    if (Unowned)
      watchBounds(*F);
    std::vector<Value *> Replacements(F->getNumIds());
    for (Instruction *I : F->collect(MayLeave))
      divertToCaller(*I, Replacements);
    Replacements.resize(F->getNumIds());
    F->replaceUses(Replacements);
    rewriteEach(*F, MayMeetMemory, [&](Instruction &Call, IRBuilder &B) {
      return closeEffect(Call, B, IsUsed);
    });
    statePointerRules(*F, Options.OnBrokenRule, FindStart);
    measureFences(*F);
  }
  closeResults();
}
