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

AddressRange InputTable::getUnit(uint32_t Address) const {
  for (unsigned Size : {4, 2})
    if (uint32_t Start = Address & -Size;
        Names.findSymbolAt(Start, /*IsCode=*/false) ==
        Names.findSymbolAt(Start + Size - 1, /*IsCode=*/false))
      return rangeAt(Start, Size);
  return rangeAt(Address, 1);
}

std::vector<AddressRange>
InputTable::listUnits(const AddressRanges &Set) const {
  std::vector<AddressRange> Units;
  for (AddressRange Part : Set)
    for (uint64_t Next = Part.start(); Next < Part.end();) {
      AddressRange Unit = getUnit(Next);
      if (Units.empty() || Units.back() != Unit)
        Units.push_back(Unit);
      // An access may wrap around the end of memory.
      Next += Unit.end() - uint32_t(Next);
    }
  return Units;
}

Area ObjectSet::add(const AllocationSite &Site, Region Shape) {
  Shape.OffsetWidth = 32;
  Area New{unsigned(Plan.Sites.size()), unsigned(Plan.Regions.size())};
  Plan.Sites.push_back(Site);
  Plan.Regions.emplace_back(New.Site, std::move(Shape));
  return New;
}

Area ObjectSet::addInput(StringRef Name, AddressRanges Indexed,
                         AddressRanges Unviewed, Function *Home) {
  Object *O = M.createObject(Name);
  O->Size = AllMemory.size();
  Area New = add(
      {.Global = O},
      {.Name = Name.str(),
       .NameView =
           [this](uint64_t Address) { return nameData(Inputs.Names, Address); },
       .Indexed = Indexed,
       .Unviewed = std::move(Unviewed),
       .Home = Home,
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
  Memory = addInput("memory", subtract(Joint.Indexed, StackRegion),
                    findUnviewed(P), sharesMemory(P) ? nullptr : &M.getEntry());
}

Area ObjectSet::createStack(const Routine &R, IRBuilder &B) {
  AddressRanges Indexed = intersect(Joint.Indexed, StackRegion);
  if (!R.IsRecursive)
    return addInput("stack", Indexed, {}, &B.getFunction());
  // The flow analysis has made sure that nothing depends on its first bytes.
  Instruction *Alloc = B.createAlloc(
      Storage::Stack, B.getOffset(int64_t(AllMemory.size())), 1, /*Filler=*/0);
  Alloc->setName("stack");
  Area New = add(
      {.Alloc = Alloc},
      {.Name = "stack",
       .NameView =
           [this](uint64_t Address) { return nameData(Inputs.Names, Address); },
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
    Contents += char(P.File.readByte(Next));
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
    AddressRange Unit = Inputs.getUnit(Next);
    Type Ty = Type::getBits(8 * Unit.size());
    Expr Whole = Inputs.get(B, nameData(Inputs.Names, Unit.start()), Ty);
    if (P.Opts.StartsFromImage)
      for (AddressRange Part : intersect(P.File.Writable, Unit))
        Whole = insert(
            Machine, Whole, Unit, Part,
            {&B, B.getConstant(Type::getBits(8 * Part.size()),
                               P.File.readNumber(Part.start(), Part.size()))});
    // An access may wrap around the end of memory.
    Unit = rangeAt(Next - uint32_t(Next - Unit.start()), Unit.size());
    AddressRange Part = overlapOf(Unit, Bytes);
    Result =
        insert(Machine, Result, Bytes, Part, slice(Machine, Whole, Unit, Part));
    Next = Unit.end();
  }
  return Result;
}

AddressRanges ObjectSet::getIndexedData() const {
  AddressRanges Data;
  if (P.Opts.StartsFromImage)
    for (AddressRange Part : Joint.Indexed)
      include(Data, intersect(P.File.Writable, Part));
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
      Array =
          writeBytes(*M.Memory, Array,
                     {&B, B.getConstant(Ty.getIndex(), int64_t(Unit.start()))},
                     getInitial(B, Unit));
  return Array;
}
