//===- LowerMemory.cpp - The one pass that lowers memory ------------------===//

// A pointer becomes the number of its object and an offset. An access becomes a
// choice, by that number, among the regions that it may reach.
//
// In memory a pointer is its address, like any other bytes. Beside each aligned
// word that may hold one lies the number of its object, so that a pointer which
// is only stored and loaded needs no search by address, and no real address.

#include "ObjectTable.h"
#include "RegionStorage.h"
#include "ts/Transforms/Scalar.h"
#include <deque>

using namespace ts;
using namespace ts::notation;

/// In place of an object, beside a word that was written as a number.
static constexpr int64_t WrittenAsNumber = -1;
static constexpr unsigned ObjectBytes = 8;

namespace {
/// What the functions of a module share.
struct LoweredObjects {
  LoweredObjects(Module &M, const Partition &Plan);
  void addViews(const Instruction &Access);
  ArrayRef<Partition::Part> getParts(const Instruction &I) const {
    auto Found = Plan.Parts.find(&I);
    return Found == Plan.Parts.end() ? ArrayRef<Partition::Part>()
                                     : Found->second;
  }

  const Partition &Plan;
  const Target Machine;
  ObjectTable Table;
  std::deque<RegionStorage> Regions;
  llvm::DenseMap<const Instruction *, unsigned> SiteOf;
  llvm::DenseMap<const Object *, unsigned> SiteOfObject;
  /// By site, the positions of its regions.
  std::vector<SmallVector<unsigned, 1>> RegionsOf;
  /// For each slot that held pointers and now holds their offsets, the slot of
  /// their objects.
  llvm::DenseMap<const Slot *, Slot *> ObjectSlots;
};

class FunctionMemoryLowering {
public:
  FunctionMemoryLowering(Function &F, LoweredObjects &Shared)
      : F(F), Shared(Shared), Table(Shared.Table),
        B(IRBuilder::atStart(F.getEntryBlock())) {}
  /// Every function goes through the first before any goes through the second.
  void splitSignature();
  void run();

private:
  using Part = Partition::Part;

  SplitPointer getSplit(const Value *Pointer);
  Expr getOperand(const Instruction &I, unsigned Index) {
    return {&B, I.getOperand(Index)};
  }
  void define(Instruction &I, SplitPointer P);
  SmallVector<Value *> splitAll(ArrayRef<Value *> Values);

  void lower(Instruction &I);
  void lowerApply(Instruction &I);
  void lowerCall(Instruction &Call);
  void lowerAlloc(Instruction &I);
  void lowerLoad(Instruction &I);
  void lowerStore(Instruction &I);
  void completePhis();

  RegionStorage::Place locate(const Part &In, SplitPointer P);
  /// Where the object of the word that holds \p At is kept.
  RegionStorage::Place locateObject(RegionStorage::Place At);
  Expr isAligned(const Part &In, Expr Offset);
  Expr loadObject(const Part &In, SplitPointer From);
  void storeObject(const Part &In, SplitPointer To, unsigned Bytes, Expr Object,
                   Expr Happens);

  Function &F;
  LoweredObjects &Shared;
  ObjectTable &Table;
  IRBuilder B;
  llvm::DenseMap<const Value *, std::pair<Value *, Value *>> Split;
  std::vector<Value *> Replacements;
  std::vector<Instruction *> Phis;
};
} // namespace

static bool isPointerValue(const Value *V) { return V->getType().isPointer(); }

LoweredObjects::LoweredObjects(Module &M, const Partition &Plan)
    : Plan(Plan), Machine(*M.Memory), Table(M, Plan),
      RegionsOf(Plan.Sites.size()) {
  for (auto [Number, Site] : llvm::enumerate(Plan.Sites))
    if (Site.Alloc)
      SiteOf[Site.Alloc] = Number;
    else
      SiteOfObject[Site.Global] = Number;
  for (const auto &[Site, Shape] : Plan.Regions) {
    RegionsOf[Site].push_back(Regions.size());
    Regions.emplace_back(M, Plan.Sites[Site], Shape);
  }
  for (Slot *Global : M.globals().vec())
    if (Global->getType().isPointer()) {
      Global->setType(Machine.getOffsetType());
      ObjectSlots[Global] =
          M.createShadow(Type::getBits(64), Global->getName() + ".object", 0);
    }
}

/// A store needs a view only if it may leave the old value there.
void LoweredObjects::addViews(const Instruction &Access) {
  ArrayRef<Partition::Part> Parts = getParts(Access);
  auto Add = [&](const RegionReach &Where, unsigned Bytes) {
    if (Where.Offsets && (Access.is(Opcode::LoadFrom) || Parts.size() > 1 ||
                          Where.Offsets->size() > 1))
      for (uint64_t Offset : *Where.Offsets)
        Regions[Where.Region].addView(rangeAt(Offset, Bytes));
  };
  for (const Partition::Part &Part : Parts) {
    Add(Part.Data, Machine.getBytes(getAccessedType(Access)));
    if (Part.Objects)
      Add(*Part.Objects, ObjectBytes);
  }
}

SplitPointer FunctionMemoryLowering::getSplit(const Value *Pointer) {
  if (isa<Constant>(Pointer))
    return {ObjectTable::getNumber(B, 0), {&B, B.getOffset(0)}};
  auto [Object, Offset] = Split.at(Pointer);
  return {{&B, Object}, {&B, Offset}};
}

void FunctionMemoryLowering::define(Instruction &I, SplitPointer P) {
  Split[&I] = {P.Object.V, P.Offset.V};
  for (auto [Half, Suffix] :
       {std::pair(P.Object.V, ".object"), {P.Offset.V, ".offset"}})
    if (!I.getName().empty() && Half->getId() >= Replacements.size() &&
        Half->getName().empty())
      Half->setName(F.getModule().save(I.getName() + Suffix));
}

SmallVector<Value *>
FunctionMemoryLowering::splitAll(ArrayRef<Value *> Values) {
  SmallVector<Value *> Halves;
  for (Value *V : Values)
    if (isPointerValue(V))
      llvm::append_values(Halves, getSplit(V).Object.V, getSplit(V).Offset.V);
    else
      Halves.push_back(V);
  return Halves;
}

void FunctionMemoryLowering::splitSignature() {
  Type ObjectType = Type::getBits(64), Word = Shared.Machine.getOffsetType();
  Replacements.resize(F.getNumIds());
  if (llvm::any_of(F.arguments(), isPointerValue))
    for (const Argument *Old : F.takeArguments()) {
      std::string Name = Old->getName().str();
      if (!isPointerValue(Old)) {
        Replacements[Old->getId()] = F.addArgument(Old->getType(), Name);
        continue;
      }
      Value *Object = F.addArgument(ObjectType, Name + ".object");
      Split[Old] = {Object, F.addArgument(Word, Name + ".offset")};
    }
  std::vector<Function::Result> Results = F.results();
  F.dropResults();
  for (auto [Ty, Name] : Results) {
    if (Ty.isPointer())
      F.addResult(ObjectType);
    F.addResult(Ty.isPointer() ? Word : Ty, Name);
  }
  for (Slot *Local : F.locals().vec())
    if (Local->getType().isPointer()) {
      Local->setType(Word);
      Shared.ObjectSlots[Local] =
          F.createLocal(ObjectType, Local->getName() + ".object");
    }
}

RegionStorage::Place FunctionMemoryLowering::locate(const Part &In,
                                                    SplitPointer P) {
  return {Table.getOffsetIn(In.Site, P), P.Object,
          Table.getStart(In.Site, P.Object)};
}

RegionStorage::Place
FunctionMemoryLowering::locateObject(RegionStorage::Place At) {
  int64_t WordBytes = Shared.Machine.getPointerBytes(),
          Scale = ObjectBytes / WordBytes;
  auto Scaled = [&](Expr Bytes) {
    return Scale == 1 || !Bytes.V ? Bytes : extend(Bytes, 64) * Scale;
  };
  return {Scaled(At.Offset), At.Object, Scaled(At.Start)};
}

Expr FunctionMemoryLowering::isAligned(const Part &In, Expr Offset) {
  return In.IsAligned
             ? Expr{&B, B.getBool(true)}
             : eq(Offset & int64_t(Shared.Machine.getPointerBytes() - 1), 0);
}

Expr FunctionMemoryLowering::loadObject(const Part &In, SplitPointer From) {
  if (!In.Objects)
    return ObjectTable::getNumber(B, WrittenAsNumber);
  Expr IsAligned = isAligned(In, From.Offset);
  if (!In.IsAligned)
    From.Offset = From.Offset & -int64_t(Shared.Machine.getPointerBytes());
  Expr Held = Shared.Regions[In.Objects->Region].load(
      *In.Objects, locateObject(locate(In, From)), ObjectBytes);
  return choose(IsAligned, Held, WrittenAsNumber);
}

/// Unless one aligned pointer is stored, each word that is touched is a number.
void FunctionMemoryLowering::storeObject(const Part &In, SplitPointer To,
                                         unsigned Bytes, Expr Object,
                                         Expr Happens) {
  int64_t WordBytes = Shared.Machine.getPointerBytes();
  auto Store = [&](Expr Offset, Expr Stored) {
    Shared.Regions[In.Objects->Region].store(
        *In.Objects, locateObject(locate(In, {To.Object, Offset})), Stored,
        Happens);
  };
  Expr Number = Object.like(WrittenAsNumber);
  if (!In.IsAligned)
    Store((To.Offset + (Bytes - 1)) & -WordBytes, Number);
  Expr First = In.IsAligned ? To.Offset : To.Offset & -WordBytes;
  for (int64_t Next = WordBytes; Next < Bytes; Next += WordBytes)
    Store(First + Next, Number);
  Store(First, choose(isAligned(In, To.Offset), Object, Number));
}

void FunctionMemoryLowering::lowerLoad(Instruction &I) {
  ArrayRef<Part> Parts = Shared.getParts(I);
  SplitPointer From = getSplit(I.getOperand(0));
  unsigned Bytes = Shared.Machine.getBytes(I.getType());
  Expr Data{&B, B.getConstant(Type::getBits(8 * Bytes), 0)},
      Object = ObjectTable::getNumber(B, 0);
  if (!Parts.empty())
    Data = Table.select(Parts, From.Object, [&](const Part &In) {
      return Shared.Regions[In.Data.Region].load(In.Data, locate(In, From),
                                                 Bytes);
    });
  if (!I.getType().isPointer()) {
    Replacements[I.getId()] = Data.V;
    return;
  }
  if (!Parts.empty())
    Object = Table.select(Parts, From.Object,
                          [&](const Part &In) { return loadObject(In, From); });
  SplitPointer Loaded{Object, Data - Table.getAddress(Object)};
  if (llvm::any_of(Parts, std::mem_fn(&Part::MayBeNumber))) {
    Expr IsNumber = eq(Object, WrittenAsNumber);
    SplitPointer Found = Table.toPointer(Data);
    Loaded = {choose(IsNumber, Found.Object, Object),
              choose(IsNumber, Found.Offset, Loaded.Offset)};
  }
  define(I, Loaded);
}

void FunctionMemoryLowering::lowerStore(Instruction &I) {
  ArrayRef<Part> Parts = Shared.getParts(I);
  SplitPointer To = getSplit(I.getOperand(0));
  Expr Data = getOperand(I, 1),
       Object = ObjectTable::getNumber(B, WrittenAsNumber);
  if (isPointerValue(Data.V)) {
    Object = getSplit(Data.V).Object;
    Data = Table.toInteger(getSplit(Data.V));
  }
  for (const Part &In : Parts) {
    Expr Happens = Parts.size() == 1 ? Expr{&B, B.getBool(true)}
                                     : Table.isFrom(In.Site, To.Object);
    Shared.Regions[In.Data.Region].store(In.Data, locate(In, To), Data,
                                         Happens);
    if (In.Objects)
      storeObject(In, To, Data.getWidth() / 8, Object, Happens);
  }
}

void FunctionMemoryLowering::lowerAlloc(Instruction &I) {
  unsigned Site = Shared.SiteOf.lookup(&I);
  if (Site == PointsTo::NoObject)
    return define(I, getSplit(B.getNull()));
  Expr Object = Table.allocate(Site, getOperand(I, 0));
  define(I, {Object, {&B, B.getOffset(0)}});
  for (unsigned Region : Shared.RegionsOf[Site])
    if (!Shared.Plan.Sites[Site].IsRepeated)
      Shared.Regions[Region].initialize(B);
    else if (Shared.Plan.Sites[Site].IsExclusive)
      Shared.Regions[Region].renew(Object);
}

void FunctionMemoryLowering::lowerApply(Instruction &I) {
  SplitPointer Last = getSplit(I.operands().back());
  if (I.is(Op::Ite)) {
    SplitPointer First = getSplit(I.getOperand(1));
    Expr Condition = getOperand(I, 0);
    return define(I, {choose(Condition, First.Object, Last.Object),
                      choose(Condition, First.Offset, Last.Offset)});
  }
  Expr AreEqual =
      Table.areEqual(Shared.getParts(I), getSplit(I.getOperand(0)), Last);
  Replacements[I.getId()] = (I.is(Op::Eq) ? AreEqual : ~AreEqual).V;
}

void FunctionMemoryLowering::lowerCall(Instruction &Call) {
  SmallVector<Instruction *, 1> New =
      B.createCall(Call.getCallee(), splitAll(Call.operands()),
                   Call.getCallKind())
          ->getResults();
  Instruction **Next = New.begin();
  for (Instruction *Old : Call.getResults())
    if (isPointerValue(Old)) {
      define(*Old, {{&B, Next[0]}, {&B, Next[1]}});
      Next += 2;
    } else {
      Replacements[Old->getId()] = *Next++;
    }
}

void FunctionMemoryLowering::lower(Instruction &I) {
  auto Pointer = [&](unsigned Index) { return getSplit(I.getOperand(Index)); };
  auto Give = [&](Expr Result) { Replacements[I.getId()] = Result.V; };
  switch (I.getOpcode()) {
  case Opcode::Apply:
    return lowerApply(I);
  case Opcode::Phi: {
    auto CreatePhi = [&](Type Ty) {
      return Expr{&B, B.createPhi(Ty, I.operands(), I.blocks())};
    };
    Phis.push_back(&I);
    return define(I,
                  {CreatePhi(Type::getBits(64)), CreatePhi(B.getOffsetType())});
  }
  case Opcode::Load:
    return define(I, {{&B, B.createLoad(Shared.ObjectSlots.at(I.getSlot()))},
                      {&B, B.createLoad(I.getSlot())}});
  case Opcode::Store:
    B.createStore(Shared.ObjectSlots.at(I.getSlot()), Pointer(0).Object.V);
    B.createStore(I.getSlot(), Pointer(0).Offset.V);
    return;
  case Opcode::Call:
    return lowerCall(I);
  case Opcode::Ret:
    B.createRet(splitAll(I.operands()));
    return;
  case Opcode::Address:
    return define(
        I, {ObjectTable::getNumber(B, Shared.SiteOfObject.at(I.getObject())),
            {&B, B.getOffset(0)}});
  case Opcode::Offset:
    return define(I, {Pointer(0).Object, Pointer(0).Offset + getOperand(I, 1)});
  case Opcode::Inspect:
    return Give(
        Table.inspect(I.getInspection(), Shared.getParts(I), Pointer(0)));
  case Opcode::SameObject:
    return Give(eq(Pointer(0).Object, Pointer(1).Object));
  case Opcode::ToInteger:
    return Give(Table.toInteger(Pointer(0)));
  case Opcode::ToPointer:
    return define(I, Table.toPointer(getOperand(I, 0)));
  case Opcode::Alloc:
    return lowerAlloc(I);
  case Opcode::Free:
    return Table.release(Shared.getParts(I), Pointer(0).Object);
  case Opcode::LoadFrom:
    return lowerLoad(I);
  case Opcode::StoreTo:
    return lowerStore(I);
  default:
    llvm_unreachable("this must be expanded first, or can have no pointer");
  }
}

void FunctionMemoryLowering::completePhis() {
  for (const Instruction *Old : Phis) {
    auto [Objects, Offsets] = Split.at(Old);
    for (auto [Index, Incoming] : llvm::enumerate(Old->operands())) {
      cast<Instruction>(Objects)->operands()[Index] =
          getSplit(Incoming).Object.V;
      cast<Instruction>(Offsets)->operands()[Index] =
          getSplit(Incoming).Offset.V;
    }
  }
}

static bool involvesPointers(const Instruction &I) {
  if (I.is(Opcode::Result))
    return false;
  return I.usesMemory() || isPointerValue(&I) ||
         llvm::any_of(I.operands(), isPointerValue) ||
         (I.is(Opcode::Call) && llvm::any_of(I.getResults(), isPointerValue));
}

void FunctionMemoryLowering::run() {
  // The blocks are in reverse postorder, so only a phi can precede its
  // operands.
  std::vector<Instruction *> Old = F.collect(involvesPointers);
  for (Instruction *I : Old) {
    B = IRBuilder::before(*I);
    lower(*I);
  }
  completePhis();
  for (Instruction *I : Old)
    I->erase();
  F.replaceUses(Replacements);
}

void ts::lowerMemory(Module &M, const Partition &Plan) {
  LoweredObjects Shared(M, Plan);
  std::deque<FunctionMemoryLowering> Functions;
  for (Function *F : M.functions()) {
    removeUnreachableBlocks(*F);
    for (const Instruction *Access : F->collect([](const Instruction &I) {
           return I.is(Opcode::LoadFrom) || I.is(Opcode::StoreTo);
         }))
      Shared.addViews(*Access);
  }

  IRBuilder B = IRBuilder::before(*Plan.Start);
  Shared.Table.start(B);
  for (auto [Site, Regions] : llvm::zip_equal(Plan.Sites, Shared.RegionsOf))
    if (Site.Global || Site.IsRepeated)
      for (unsigned Region : Regions)
        Shared.Regions[Region].initialize(B);

  for (Function *F : M.functions())
    Functions.emplace_back(*F, Shared).splitSignature();
  for (FunctionMemoryLowering &Lowering : Functions)
    Lowering.run();
  M.dropMemory();
}
