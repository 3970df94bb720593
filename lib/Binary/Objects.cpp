//===- Objects.cpp - The stack, the tables and the rest of memory ---------===//

#include "Objects.h"
#include "Reach.h"
#include "ts/Binary/Places.h"

using namespace ts;
using namespace ts::binary;
using namespace ts::notation;

Expr InputTable::get(IRBuilder &B, const std::string &Name, Type Ty) {
  Value *&V = Values[Name];
  if (!V) {
    V = B.createInput(Placeholders.createGlobal(Ty, Name));
    V->setName(B.getFunction().getModule().save(Name));
  }
  return {&B, V};
}

void InputTable::declareUsed(Module &M) const {
  Function &F = M.getEntry();
  std::vector<Value *> Replacements(F.getNumIds());
  for (Instruction *I : F.collect(Opcode::Input)) {
    Value *Load = Replacements[I->getId()] = IRBuilder::before(*I).createLoad(
        M.createGlobal(I->getType(), I->getSlot()->getName()));
    Load->setName(I->getName());
    I->erase();
  }
  F.replaceUses(Replacements);
}

AddressRange InputTable::getUnit(uint64_t Address) const {
  for (unsigned Size = Names.Files[Old]->getTarget().getWordBytes(); Size > 1;
       Size /= 2)
    if (uint64_t Start = llvm::alignDown(Address, Size);
        Names.findVariable(Start) == Names.findVariable(Start + Size - 1))
      return rangeAt(Start, Size);
  return rangeAt(Address, 1);
}

std::vector<AddressRange>
InputTable::listUnits(const AddressRanges &Set) const {
  std::vector<AddressRange> Units;
  for (AddressRange Part : Set)
    for (uint64_t Next = Part.start(); Next < Part.end();) {
      uint64_t Wrapped = Names.Files[Old]->getTarget().wrap(Next);
      AddressRange Unit = getUnit(Wrapped);
      if (Units.empty() || Units.back() != Unit)
        Units.push_back(Unit);
      // An access may wrap around the end of memory.
      Next += Unit.end() - Wrapped;
    }
  return Units;
}

/// The stack and the rest are each as large as an object can be.
static int64_t getObjectSize(const Program &P) {
  return std::min<uint64_t>(P.getAllMemory().size(), INT64_MAX);
}

std::string ObjectSet::nameInput(uint64_t Address) const {
  return Inputs.Names.nameData(StackRegion.contains(Address)
                                   ? Address - P.StackTop + InitialStackPointer
                                   : Address);
}

Area ObjectSet::add(const AllocationSite &Site, Region Shape) {
  Shape.OffsetWidth = P.Machine.WordBits;
  Area New{unsigned(Plan.Sites.size()), unsigned(Plan.Regions.size())};
  Plan.Sites.push_back(Site);
  Plan.Regions.emplace_back(New.Site, std::move(Shape));
  return New;
}

Area ObjectSet::addInput(StringRef Name, AddressRanges Indexed,
                         AddressRanges Unviewed, Function *Home, Slot *Given) {
  Object *O = M.createObject(Name);
  O->Size = getObjectSize(P);
  Area New =
      add({.Global = O},
          {.Name = Name.str(),
           .NameView = [this](uint64_t Address) { return nameInput(Address); },
           .Indexed = Indexed,
           .Unviewed = std::move(Unviewed),
           .Home = Home,
           .Given = Given,
           .GetFirstView =
               [this](IRBuilder &B, AddressRange Bytes) {
                 return getInitial(B, Bytes).V;
               },
           .GetFirstArray =
               [this, Name, Indexed](IRBuilder &B, Type Ty) {
                 return getInitialArray(B, Name, Ty, Indexed).V;
               }});
  New.Global = O;
  return New;
}

ObjectSet::ObjectSet(Module &M, const Program &P, const Footprint &Joint,
                     InputTable &Inputs)
    : Joint(Joint), Inputs(Inputs), M(M), P(P) {
  M.Memory = {.PointerWidth = 64, .IsBigEndian = P.File.isBigEndian()};
  Plan.Sites.emplace_back();
  AddressRanges Indexed = subtract(Joint.Indexed, StackRegion);
  if (Joint.CallsOutside)
    Indexed.insert(StackRegion);
  Function *Home = sharesMemory(P) ? nullptr : &M.getEntry();
  if (Type Ty = Type::getArray(P.Word, Type::getBits(8)); !Indexed.empty())
    MemoryArray = Home ? Home->createLocal(Ty, "memory")
                       : M.createShadow(Ty, "memory+now", 0);
  Memory =
      addInput("memory", Indexed, findUnviewed(P, Joint), Home, MemoryArray);
}

void ObjectSet::start(IRBuilder &B) {
  if (MemoryArray)
    B.createStore(MemoryArray,
                  getInitialArray(B, "memory", MemoryArray->getType(),
                                  subtract(Joint.Indexed, StackRegion))
                      .V);
}

AddressRanges ObjectSet::getInitialized() const {
  return P.Opts.StartsFromImage ? P.Memory.Writable : Joint.Initialized;
}

Area ObjectSet::createStack(const Routine &R, IRBuilder &B) {
  AddressRanges Indexed = intersect(Joint.Indexed, StackRegion);
  if (!R.IsRecursive)
    return addInput("stack", Indexed, {}, &B.getFunction());
  // The flow analysis has made sure that nothing depends on its first bytes.
  Instruction *Alloc = B.createAlloc(
      Storage::Stack, B.getOffset(getObjectSize(P)), 1, /*Filler=*/0);
  Alloc->setName("stack");
  Area New =
      add({.Alloc = Alloc},
          {.Name = "stack",
           .NameView = [this](uint64_t Address) { return nameInput(Address); },
           .Indexed = Indexed,
           .Home = &B.getFunction(),
           .GetFirstView =
               [](IRBuilder &At, AddressRange Bytes) {
                 return At.getConstant(Type::getBits(8 * Bytes.size()), 0);
               },
           .GetFirstArray = [](IRBuilder &At,
                               Type Ty) { return At.getConstant(Ty, 0); }});
  New.Allocated = Alloc;
  return New;
}

const Area &ObjectSet::getTable(AddressRange Bytes) {
  Area &Table = Tables[{Bytes.start(), Bytes.end()}];
  if (Table.Global)
    return Table;
  std::string Contents;
  for (uint64_t Next = Bytes.start(); Next < Bytes.end(); ++Next)
    Contents += char(P.Memory.readByte(Next));
  Object *O = M.createObject("table." + elf::formatAddress(Bytes.start()));
  O->Size = Bytes.size();
  O->Bytes = M.save(Contents);
  O->IsConstant = true;
  Target Machine = *M.Memory;
  Table =
      add({.Global = O},
          {.GetFirstView =
               [=](IRBuilder &B, AddressRange View) {
                 return B.getConstant(Type::getBits(8 * View.size()),
                                      readInitialBytes(Machine, *O, View));
               },
           .GetFirstArray =
               [=](IRBuilder &B, Type Ty) {
                 return B.getConstant(Ty, readInitialArray(Machine, *O, Ty));
               }});
  Table.Global = O;
  Table.Base = Bytes.start();
  return Table;
}

Expr ObjectSet::getInitial(IRBuilder &B, AddressRange Bytes) {
  Target Machine = *M.Memory;
  Expr Result{&B, B.getConstant(Type::getBits(8 * Bytes.size()), 0)};
  for (uint64_t Next = Bytes.start(); Next < Bytes.end();) {
    uint64_t Wrapped = P.Machine.wrap(Next);
    AddressRange Unit = Inputs.getUnit(Wrapped);
    Type Ty = Type::getBits(8 * Unit.size());
    Expr Whole = Inputs.get(B, nameInput(Unit.start()), Ty);
    for (AddressRange Part : intersect(getInitialized(), Unit))
      Whole = insert(
          Machine, Whole, Unit, Part,
          Expr{&B, B.getConstant(Type::getBits(8 * Part.size()), 0)}.like(
              P.Memory.readNumber(Part.start(), Part.size())));
    // An access may wrap around the end of memory.
    Unit = rangeAt(Next - (Wrapped - Unit.start()), Unit.size());
    AddressRange Part = overlapOf(Unit, Bytes);
    Result =
        insert(Machine, Result, Bytes, Part, slice(Machine, Whole, Unit, Part));
    Next = Unit.end();
  }
  return Result;
}

AddressRanges ObjectSet::getIndexedData() const {
  AddressRanges Data;
  AddressRanges Initialized = getInitialized();
  for (AddressRange Part : Joint.Indexed)
    include(Data, intersect(Initialized, Part));
  return Data;
}

bool ObjectSet::canHoldImage() const {
  return countBytes(getIndexedData()) <= MaxCopiedBytes;
}

/// The bytes that have inputs of their own replace those of the array's input.
Expr ObjectSet::getInitialArray(IRBuilder &B, StringRef Name, Type Ty,
                                const AddressRanges &Held) {
  AddressRanges Named = Joint.Viewed;
  if (canHoldImage())
    include(Named, getIndexedData());
  Expr Array = Inputs.get(B, Name.str(), Ty);
  for (AddressRange Unit : Inputs.listUnits(Named))
    if (overlaps(Held, Unit))
      Array = writeBytes(
          *M.Memory, Array,
          {&B, B.getConstant(Ty.getIndex(),
                             normalize(Ty.getIndex(), int64_t(Unit.start())))},
          getInitial(B, Unit));
  return Array;
}
