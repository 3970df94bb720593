//===- Planner.cpp - A partition from what pointers point to --------------===//

#include "Planner.h"
#include "ObjectTable.h"
#include "ts/SMT/ArrayValue.h"
#include "llvm/ADT/IntEqClasses.h"
#include <set>

using namespace ts;
using namespace ts::notation;

/// An access with more offsets than this needs an array.
static constexpr uint64_t MaxChoices = 8;

namespace {
/// The accesses to one site that overlap, directly or by way of others.
struct Group {
  unsigned Site = 0;
  std::vector<Extent> Extents;
  bool LoadsPointers = false;
  bool IsIndexed = false;
  /// The positions of its regions.
  unsigned Data = 0, Objects = 0;
};

class Planner {
public:
  Planner(Module &M, const PointsTo &Pointers, std::vector<SiteInputs> &Inputs,
          const SharedSites &Shared)
      : M(M), Machine(*M.Memory), Pointers(Pointers), Inputs(Inputs),
        Shared(Shared), Numbers(Pointers.sites().size()) {}
  Partition run();

private:
  void addSites();
  void addSharedRegion();
  void findGroups(ArrayRef<const Instruction *> Accesses);
  void addRegions(Group &G);
  void setArbitraryContents(const Group &G, Region &R);
  void setInitialContents(const Group &G, Region &R);
  void setInitialObjects(const Group &G, Region &R);
  Partition::Part getPart(const Instruction &Access, unsigned Site,
                          const Extent &Where);
  void addSitesOf(const Instruction &I);

  Module &M;
  const Target Machine;
  const PointsTo &Pointers;
  std::vector<SiteInputs> &Inputs;
  const SharedSites &Shared;
  /// By site, a number for each extent, from 1; and by that number, its group.
  std::vector<ExtentMap<unsigned>> Numbers;
  llvm::IntEqClasses GroupOf;
  std::vector<Group> Groups;
  Partition Plan;
};
} // namespace

void Planner::addSites() {
  Plan.Sites = Pointers.sites();
  Inputs.resize(Plan.Sites.size());
  for (auto [Number, Site, Own] : llvm::enumerate(Plan.Sites, Inputs)) {
    Own.IsRepeated = Site.IsRepeated;
    Own.FirstObject = getFirstObject(Plan.Sites, Number);
    if (!Site.IsExposed)
      continue;
    Type Word = Machine.getOffsetType(),
         Ty = Site.IsRepeated ? Type::getArray(Type::getBits(64), Word) : Word;
    Own.Address = Plan.Addresses[Number] =
        Shared.Bytes ? Shared.CreateAddress(Site, Ty)
                     : M.createGlobal(Ty, "&" + nameSite(Site));
  }
}

/// It is the first, and serves all shared sites.
void Planner::addSharedRegion() {
  Region All{.OffsetWidth = Machine.PointerWidth, .Given = Shared.Bytes};
  All.Indexed.insert({0, UINT64_MAX});
  All.Unviewed = All.Indexed;
  Plan.Regions.emplace_back(Shared.Objects[0]->getIndex() + 1, std::move(All));
  for (auto [O, Address] : llvm::zip_equal(Shared.Objects, Shared.Addresses))
    Inputs[O->getIndex() + 1].Address = Address;
}

void Planner::findGroups(ArrayRef<const Instruction *> Accesses) {
  std::vector<std::pair<unsigned, Extent>> All(1);
  for (const Instruction *Access : Accesses)
    for (const auto &[Site, Where] : Pointers.getExtents(*Access))
      if (unsigned &Number = Numbers[Site][Where]; Number == 0) {
        Number = All.size();
        All.emplace_back(Site, Where);
      }
  GroupOf.grow(All.size());
  for (unsigned Number = 1; Number < All.size(); ++Number)
    Numbers[All[Number].first].forOverlapping(
        All[Number].second,
        [&](const Extent &, unsigned Other) { GroupOf.join(Number, Other); });
  GroupOf.compress();

  Groups.resize(GroupOf.getNumClasses());
  for (unsigned Number = 1; Number < All.size(); ++Number) {
    Group &G = Groups[GroupOf[Number]];
    G.Site = All[Number].first;
    G.Extents.push_back(All[Number].second);
  }
  for (const Instruction *Access : Accesses)
    if (Access->getType().isPointer())
      for (const auto &[Site, Where] : Pointers.getExtents(*Access))
        Groups[GroupOf[Numbers[Site][Where]]].LoadsPointers = true;
}

static std::vector<uint64_t> listOffsets(const Extent &Where) {
  std::vector<uint64_t> Offsets;
  for (uint64_t Index = 0; Index < Where.count(); ++Index)
    Offsets.push_back(Where.First + Index * Where.Stride);
  return Offsets;
}

/// Each stretch between two ends of views is one input.
void Planner::setArbitraryContents(const Group &G, Region &R) {
  SiteInputs *Own = &Inputs[G.Site];
  if (G.IsIndexed) {
    R.GetFirstArray = [Own, Name = R.Name, Extents = G.Extents](IRBuilder &B,
                                                                Type Ty) {
      Slot *Input = B.getFunction().getModule().createGlobal(Ty, Name);
      for (const Extent &Where : Extents)
        Own->Contents.push_back({Where, Input, /*IsIndexed=*/true});
      return B.createLoad(Input);
    };
    return;
  }
  auto Stretches = std::make_shared<std::map<uint64_t, Slot *>>();
  for (const Extent &Where : G.Extents)
    for (uint64_t Offset : listOffsets(Where))
      Stretches->insert({{Offset, nullptr}, {Offset + Where.Width, nullptr}});
  R.GetFirstView = [Own, Stretches, Name = R.Name,
                    Machine = Machine](IRBuilder &B, AddressRange View) {
    Expr Result{&B, B.getConstant(Type::getBits(8 * View.size()), 0)};
    for (auto Next = Stretches->find(View.start()); Next->first < View.end();
         ++Next) {
      AddressRange Bytes(Next->first, std::next(Next)->first);
      Slot *&Input = Next->second;
      if (!Input) {
        Type Ty = Type::getBits(8 * Bytes.size());
        Input = B.getFunction().getModule().createGlobal(
            Own->IsRepeated ? Type::getArray(Type::getBits(64), Ty) : Ty,
            Name + "+" + Twine(Bytes.start()));
        Own->Contents.push_back(
            {{Bytes.start(), Bytes.start(), 0, unsigned(Bytes.size())},
             Input,
             /*IsIndexed=*/false});
      }
      Result = insert(Machine, Result, View, Bytes, {&B, B.createLoad(Input)});
    }
    return Result.V;
  };
}

/// The references of \p O that overlap \p Bytes.
static ArrayRef<Object::Reference>
findReferences(Target Machine, const Object &O, AddressRange Bytes) {
  ArrayRef<Object::Reference> All = O.References;
  auto EndsBefore = [&](const Object::Reference &R) {
    return R.At + Machine.getPointerBytes() <= Bytes.start();
  };
  return All.drop_front(llvm::partition_point(All, EndsBefore) - All.begin())
      .take_while(
          [&](const Object::Reference &R) { return R.At < Bytes.end(); });
}

void Planner::setInitialContents(const Group &G, Region &R) {
  const Object *O = Plan.Sites[G.Site].Global;
  auto GetView = [O, Machine = Machine, Sites = &Inputs](IRBuilder &B,
                                                         AddressRange View) {
    Expr Result{&B, B.getConstant(Type::getBits(8 * View.size()),
                                  readInitialBytes(Machine, *O, View))};
    for (const Object::Reference &Held : findReferences(Machine, *O, View)) {
      Expr Address{&B, B.getOffset(Held.Offset)};
      if (Slot *Base = (*Sites)[Held.To->getIndex() + 1].Address)
        Address = Address + Expr{&B, B.createLoad(Base)};
      AddressRange Word = rangeAt(Held.At, Machine.getPointerBytes()),
                   Part = overlapOf(Word, View);
      Result = insert(Machine, Result, View, Part,
                      slice(Machine, Address, Word, Part));
    }
    return Result.V;
  };
  R.GetFirstView = GetView;
  R.GetFirstArray = [O, GetView, Machine = Machine, Bytes = R.ElementBytes,
                     Residue = G.Extents.front().First %
                               R.ElementBytes](IRBuilder &B, Type Ty) {
    ArrayValue Known =
        ArrayValue::unpack(readInitialArray(Machine, *O, Ty, Residue));
    SmallVector<std::pair<uint64_t, Value *>> Unknown;
    for (const Object::Reference &Held : O->References)
      for (uint64_t Offset = Held.At - std::min<uint64_t>(Held.At, Bytes - 1);
           Offset < Held.At + Machine.getPointerBytes(); ++Offset) {
        Value *Element = Offset % Bytes == Residue
                             ? GetView(B, rangeAt(Offset, Bytes))
                             : nullptr;
        if (auto *Number = llvm::dyn_cast_or_null<Constant>(Element))
          Known.Elements.emplace_back(Offset, Number->getValue().getSmall());
        else if (Element)
          Unknown.emplace_back(Offset, Element);
      }
    Value *Array = B.getConstant(Ty, Known.pack(Ty));
    for (auto [Offset, Element] : Unknown)
      Array = B.createOp(
          Op::Write,
          {Array, B.getConstant(Ty.getIndex(), int64_t(Offset)), Element});
    return Array;
  };
}

static void setFilledContents(Region &R, uint8_t Filler, bool IsRepeated) {
  auto Repeat = [Filler](IRBuilder &B, Type Ty) {
    return B.getConstant(
        Ty, llvm::SignExtend64(~uint64_t(0) / 0xff * Filler, Ty.getWidth()));
  };
  R.GetFirstArray = Repeat;
  R.GetFirstView = [Repeat, IsRepeated](IRBuilder &B, AddressRange View) {
    Type Ty = Type::getBits(8 * View.size());
    return Repeat(B, IsRepeated ? Type::getArray(Type::getBits(64), Ty) : Ty);
  };
}

void Planner::setInitialObjects(const Group &G, Region &R) {
  const Object *O = Plan.Sites[G.Site].Global;
  if (!O || O->References.empty())
    // All ones mark a word that was written as a number.
    return setFilledContents(R,
                             Plan.Sites[G.Site].StartsWithAddresses ? 0xff : 0,
                             Plan.Sites[G.Site].IsRepeated);
  ArrayValue Objects;
  for (const Object::Reference &Held : O->References)
    Objects.Elements.emplace_back(Held.At / Machine.getPointerBytes() * 8,
                                  Held.To->getIndex() + 1);
  Type Word = Type::getBits(64);
  BigInt Table = Objects.pack(Type::getArray(Word, Word));
  R.GetFirstArray = [Table](IRBuilder &B, Type Ty) {
    return B.getConstant(Ty, Table);
  };
  R.GetFirstView = [Table, Word](IRBuilder &B, AddressRange View) {
    return B.getConstant(Word, readElement(Table, int64_t(View.start())));
  };
}

void Planner::addRegions(Group &G) {
  const AllocationSite &Site = Plan.Sites[G.Site];
  if (Site.IsShared)
    return;
  const Extent &Any = G.Extents.front();
  bool Agrees = llvm::all_of(G.Extents, [&](const Extent &Where) {
    return Where.Width == Any.Width && Where.isCongruent(Any.First, Any.Width);
  });
  // The views of a repeated site are arrays, and so cannot start alike where
  // they overlap.
  G.IsIndexed = (Site.IsRepeated && !Agrees) ||
                llvm::any_of(G.Extents, [](const Extent &Where) {
                  return Where.count() > MaxChoices;
                });

  Region Data{.Name = nameSite(Site),
              .ElementBytes = Agrees ? Any.Width : 1,
              .OffsetWidth = Machine.PointerWidth};
  if (G.IsIndexed) {
    Data.Indexed.insert({0, UINT64_MAX});
    Data.Unviewed = Data.Indexed;
  }
  Region Objects{.Name = Data.Name + ".objects",
                 .Indexed = Data.Indexed,
                 .Unviewed = Data.Unviewed,
                 .ElementBytes = 8};
  if (Site.Global && Site.Global->Bytes)
    setInitialContents(G, Data);
  else if (Site.Alloc && Site.Alloc->operands().size() > 2)
    setFilledContents(
        Data, cast<Constant>(Site.Alloc->getOperand(2))->getValue().getSmall(),
        Site.IsRepeated);
  else
    setArbitraryContents(G, Data);
  G.Data = Plan.Regions.size();
  Plan.Regions.emplace_back(G.Site, std::move(Data));
  if (!G.LoadsPointers)
    return;
  setInitialObjects(G, Objects);
  G.Objects = Plan.Regions.size();
  Plan.Regions.emplace_back(G.Site, std::move(Objects));
}

Partition::Part Planner::getPart(const Instruction &Access, unsigned Site,
                                 const Extent &Where) {
  if (Plan.Sites[Site].IsShared)
    return {.Site = Site, .MayBeNumber = true};
  const Group &G = Groups[GroupOf[Numbers[Site][Where]]];
  unsigned WordBytes = Machine.getPointerBytes();
  Partition::Part Part{.Site = Site,
                       .Data = {G.Data},
                       .IsAligned = Where.isCongruent(0, WordBytes)};
  if (!G.IsIndexed)
    Part.Data.Offsets = listOffsets(Where);
  if (!G.LoadsPointers ||
      (Access.is(Opcode::LoadFrom) && !Access.getType().isPointer()))
    return Part;

  Part.Objects = {G.Objects};
  Part.MayBeNumber = Plan.Sites[Site].StartsWithAddresses;
  Pointers.getUses(Site).forOverlapping(
      Where, [&](const Extent &, const PointsTo::Use &Other) {
        Part.MayBeNumber |=
            Other.StoresNumber || Other.StoresAddress || !Part.IsAligned;
      });
  if (G.IsIndexed)
    return Part;
  std::set<uint64_t> Words;
  for (uint64_t Offset : *Part.Data.Offsets)
    for (uint64_t Word = Offset / WordBytes;
         Word * WordBytes < Offset + Where.Width; ++Word)
      Words.insert(8 * Word);
  Part.Objects->Offsets.emplace(Words.begin(), Words.end());
  return Part;
}

void Planner::addSitesOf(const Instruction &I) {
  std::set<unsigned> Sites;
  for (const Value *Operand : I.operands())
    for (unsigned Site : llvm::make_first_range(Pointers.getPointees(Operand)))
      if (!I.is(Opcode::Free) || Plan.Sites[Site].Alloc)
        Sites.insert(Site);
  for (unsigned Site : Sites)
    Plan.Parts[&I].push_back({.Site = Site});
}

Partition Planner::run() {
  addSites();
  if (Shared.Bytes)
    addSharedRegion();
  std::vector<const Instruction *> Accesses;
  for (const Function *F : M.functions())
    for (const BasicBlock *Block : F->blocks())
      for (const Instruction &I : *Block)
        if (I.is(Opcode::LoadFrom) || I.is(Opcode::StoreTo))
          Accesses.push_back(&I);
        else if (I.is(Opcode::Inspect) || I.is(Opcode::Free) ||
                 (I.is(Opcode::Apply) &&
                  I.getOperand(0)->getType().isPointer()))
          addSitesOf(I);

  findGroups(Accesses);
  for (Group &G : llvm::drop_begin(Groups))
    addRegions(G);
  for (const Instruction *Access : Accesses) {
    auto Extents = Pointers.getExtents(*Access);
    // Shared sites need no choice among themselves.
    if (Extents.size() > 1 && llvm::all_of(Extents, [&](const auto &Entry) {
          return Plan.Sites[Entry.first].IsShared;
        }))
      Extents.truncate(1);
    for (const auto &[Site, Where] : Extents)
      Plan.Parts[Access].push_back(getPart(*Access, Site, Where));
  }
  Plan.Start = &*M.getEntry().getEntryBlock().begin();
  return std::move(Plan);
}

Partition ts::planMemory(Module &M, const PointsTo &Pointers,
                         std::vector<SiteInputs> &Inputs,
                         const SharedSites &Shared) {
  return Planner(M, Pointers, Inputs, Shared).run();
}
