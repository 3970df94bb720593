//===- ObjectTable.cpp - Sizes, lifetimes and addresses -------------------===//

// All is exact but for the addresses of repeated sites, as it takes a
// quantifier to keep those apart. They may coincide here, and an address within
// one may become a pointer with no object. That only adds runs.

#include "ObjectTable.h"

using namespace ts;
using namespace ts::notation;

static constexpr Type ObjectType = Type::getBits(64), Bit = Type::getBits(1);

std::string ts::nameSite(const AllocationSite &Site) {
  StringRef Name = Site.Global ? Site.Global->getName() : Site.Alloc->getName();
  return (Site.Global ? "" : "*") + (Name.empty() ? "alloc" : Name.str());
}

ObjectTable::ObjectTable(Module &M, const Partition &Plan)
    : M(M), Plan(Plan), Word(M.Memory->getOffsetType()),
      BySite(Plan.Sites.size()) {
  for (auto [Number, Site, Own] : llvm::enumerate(Plan.Sites, BySite)) {
    if (Site.IsExposed)
      Exposed.push_back(Number);
    if (Site.IsOutside)
      Outside = Number;
    if (!Site.Alloc)
      continue;
    auto Create = [&](Type Ty, StringRef What) {
      return M.createShadow(Ty, nameSite(Site) + "." + What, 0);
    };
    auto ByObject = [&](Type Ty) {
      return Site.IsRepeated ? Type::getArray(ObjectType, Ty) : Ty;
    };
    if (Site.IsExclusive)
      Own.Current = Create(ObjectType, "current");
    else if (Site.IsFreed || Site.IsExposed)
      Own.IsLive = Create(ByObject(Bit), "live");
    if (!Site.getConstantSize())
      Own.Size = Create(ByObject(Word), "size");
    if (Site.IsRepeated)
      Own.Count = Create(ObjectType, "count");
    if (Site.IsRepeated && Own.Size) {
      Own.Start = Create(ByObject(ObjectType), "start");
      Own.Top = Create(ObjectType, "top");
    }
  }
}

static Expr loadSlot(IRBuilder &B, Slot *S) { return {&B, B.createLoad(S)}; }
static Expr getTruth(IRBuilder &B, bool Truth) {
  return {&B, B.getBool(Truth)};
}

Expr ObjectTable::read(unsigned Site, Slot *S, Expr Object) const {
  IRBuilder &B = *Object.Builder;
  Value *Held = B.createLoad(S);
  return {&B, Plan.Sites[Site].IsRepeated
                  ? B.createOp(Op::Read, {Held, Object.V})
                  : Held};
}

void ObjectTable::write(unsigned Site, Slot *S, Expr Object, Expr V) const {
  IRBuilder &B = *Object.Builder;
  B.createStore(S, Plan.Sites[Site].IsRepeated
                       ? B.createOp(Op::Write, {B.createLoad(S), Object.V, V.V})
                       : V.V);
}

/// Whether \p V selects among a few constants.
static bool isKnownChoice(const Value *V, unsigned Depth = 6) {
  const auto *I = dyn_cast<Instruction>(V);
  auto IsKnown = [&](const Value *Arm) {
    return isa<Constant>(Arm) || isKnownChoice(Arm, Depth - 1);
  };
  return I && Depth > 0 && I->is(Op::Ite) && IsKnown(I->getOperand(1)) &&
         IsKnown(I->getOperand(2));
}

static bool canChoose(const Value *Choice, int64_t Number) {
  if (const auto *Only = dyn_cast<Constant>(Choice))
    return Only->getValue() == Number;
  return llvm::any_of(cast<Instruction>(Choice)->operands().drop_front(),
                      [&](const Value *Arm) { return canChoose(Arm, Number); });
}

static Expr getOperandOf(Expr E, unsigned Index) {
  return {E.Builder, cast<Instruction>(E.V)->getOperand(Index)};
}

Expr ObjectTable::isFrom(unsigned Site, Expr Object) const {
  int64_t First = getFirstObject(Plan.Sites, Site);
  if (Plan.Sites[Site].IsRepeated)
    return le(Object.like(First), Object) & lt(Object, First + First / Site);
  if (!isKnownChoice(Object.V))
    return eq(Object, First);
  Expr Condition = getOperandOf(Object, 0);
  return (Condition & isFrom(Site, getOperandOf(Object, 1))) |
         (~Condition & isFrom(Site, getOperandOf(Object, 2)));
}

Expr ObjectTable::getOffsetIn(unsigned Site, SplitPointer P) const {
  while (isKnownChoice(P.Object.V) && !Plan.Sites[Site].IsShared) {
    bool MayBeFirst = canChoose(getOperandOf(P.Object, 1).V, Site);
    if (MayBeFirst == canChoose(getOperandOf(P.Object, 2).V, Site))
      break;
    unsigned Arm = MayBeFirst ? 1 : 2;
    if (auto *I = dyn_cast<Instruction>(P.Offset.V);
        I && I->is(Op::Ite) && I->getOperand(0) == getOperandOf(P.Object, 0).V)
      P.Offset = getOperandOf(P.Offset, Arm);
    P.Object = getOperandOf(P.Object, Arm);
  }
  return P.Offset;
}

Expr ObjectTable::select(
    Parts Among, Expr Object,
    function_ref<Expr(const Partition::Part &)> ValueAt) const {
  assert(!Among.empty() && "there is nothing to choose from");
  Expr Result = ValueAt(Among.front());
  for (const Partition::Part &Other : Among.drop_front())
    if (Expr There = ValueAt(Other); !isSameValue(There.V, Result.V))
      Result = choose(isFrom(Other.Site, Object), There, Result);
  return Result;
}

Expr ObjectTable::isLive(unsigned Site, Expr Object) const {
  if (Slot *Current = BySite[Site].Current)
    return eq(loadSlot(*Object.Builder, Current), Object);
  Slot *Flag = BySite[Site].IsLive;
  return Flag ? ne(read(Site, Flag, Object), 0)
              : getTruth(*Object.Builder, Site != PointsTo::NoObject);
}

Expr ObjectTable::getSize(unsigned Site, Expr Object) const {
  std::optional<uint64_t> Size = Plan.Sites[Site].getConstantSize();
  return Size ? Expr{Object.Builder,
                     Object.Builder->getConstant(Word, int64_t(*Size))}
              : read(Site, BySite[Site].Size, Object);
}

Expr ObjectTable::getStart(unsigned Site, Expr Object) const {
  if (!Plan.Sites[Site].IsRepeated)
    return {};
  if (std::optional<uint64_t> Size = Plan.Sites[Site].getConstantSize())
    return (Object - getFirstObject(Plan.Sites, Site)) * int64_t(*Size);
  return read(Site, BySite[Site].Start, Object);
}

/// It is aligned, not null, and apart from the others that live.
void ObjectTable::assumePlaced(unsigned Site, Expr Object, uint64_t Alignment) {
  Expr Address = getAddress(Site, Object), Size = getSize(Site, Object);
  Expr Holds = ne(Address, 0) & eq(Address & int64_t(Alignment - 1), 0) &
               ult(Size, ~Address);
  for (unsigned Other : Exposed) {
    // The module's objects are placed in their order.
    bool IsLater = Plan.Sites[Site].Global && Other > Site;
    if (Other == Site || Plan.Sites[Other].IsRepeated || IsLater)
      continue;
    Expr There = getAddress(Other, Object);
    Holds = Holds & (~isLive(Other, Object) | ult(Address + Size, There) |
                     ult(There + getSize(Other, Object), Address));
  }
  Object.Builder->createAssume(Holds.V);
}

void ObjectTable::start(IRBuilder &B) {
  for (unsigned Site : Exposed)
    if (const Object *O = Plan.Sites[Site].Global)
      assumePlaced(Site, getNumber(B, Site), O->Alignment);
}

Expr ObjectTable::allocate(unsigned Site, Expr Size) {
  IRBuilder &B = *Size.Builder;
  const Slots &Own = BySite[Site];
  Expr Object = getNumber(B, getFirstObject(Plan.Sites, Site));
  if (Own.Count) {
    Expr Count = loadSlot(B, Own.Count);
    // No run lasts long enough to use up a site's numbers.
    B.createAssume(ult(Count, getFirstObject(Plan.Sites, Site) / Site).V);
    B.createStore(Own.Count, (Count + 1).V);
    Object = Count + Object;
  }
  if (Own.Size)
    write(Site, Own.Size, Object, Size);
  if (Own.Top) {
    Expr Top = loadSlot(B, Own.Top);
    write(Site, Own.Start, Object, Top);
    B.createStore(Own.Top, (Top + extend(Size, 64)).V);
  }
  // Indices would wrap, and two objects would share their bytes. All the small
  // ones together take less than half of them.
  constexpr int64_t Small = 1 << 23;
  if (Expr IsSmall = ult(Size, Small); Own.Count && !IsSmall.is(1))
    B.createAssert((IsSmall | le(Object.like(0),
                                 getStart(Site, Object) + extend(Size, 64)))
                       .V,
                   "too much memory is allocated here",
                   AssertKind::Unsupported);
  if (Plan.Sites[Site].IsExposed)
    assumePlaced(Site, Object,
                 cast<Constant>(Plan.Sites[Site].Alloc->getOperand(1))
                     ->getValue()
                     .getSmall());
  if (Own.Current)
    B.createStore(Own.Current, Object.V);
  if (Own.IsLive)
    write(Site, Own.IsLive, Object, {&B, B.getConstant(Bit, 1)});
  return Object;
}

void ObjectTable::release(Parts Among, Expr Object) {
  for (const Partition::Part &Part : Among)
    if (Slot *Current = BySite[Part.Site].Current) {
      Expr Old = loadSlot(*Object.Builder, Current);
      Object.Builder->createStore(Current,
                                  choose(eq(Old, Object), Old.like(0), Old).V);
    } else if (Slot *Flag = BySite[Part.Site].IsLive) {
      Expr Old = read(Part.Site, Flag, Object);
      write(Part.Site, Flag, Object,
            Among.size() == 1
                ? Old.like(0)
                : choose(isFrom(Part.Site, Object), Old.like(0), Old));
    }
}

Expr ObjectTable::inspect(Inspection What, Parts Among, SplitPointer P) const {
  if (What == Inspection::Offset)
    return P.Offset;
  if (What == Inspection::HasObject)
    return ne(P.Object, 0);
  IRBuilder &B = *P.Object.Builder;
  const Partition::Part None;
  return select(
      Among.empty() ? None : Among, P.Object, [&](const Partition::Part &Part) {
        const AllocationSite &Site = Plan.Sites[Part.Site];
        switch (What) {
        case Inspection::Size:
          return getSize(Part.Site, P.Object);
        case Inspection::IsLive:
          return isLive(Part.Site, P.Object);
        case Inspection::IsWritable:
          return getTruth(B, Site.isWritable());
        default:
          return getTruth(B, Site.Alloc &&
                                 (Site.Alloc->getStorage() == Storage::Heap) ==
                                     (What == Inspection::IsOnHeap));
        }
      });
}

Expr ObjectTable::getAddress(Expr Object) const {
  Expr Address{Object.Builder, Object.Builder->getConstant(Word, 0)};
  for (unsigned Site : Exposed)
    if (Expr IsHere = isFrom(Site, Object); !IsHere.is(0))
      Address = choose(IsHere, getAddress(Site, Object), Address);
  return Address;
}

SplitPointer ObjectTable::toPointer(Expr Address) {
  IRBuilder &B = *Address.Builder;
  Expr Guess;
  if (llvm::any_of(Exposed, [&](unsigned Site) {
        return Plan.Sites[Site].IsRepeated;
      })) {
    if (!Guesses) {
      // Like an address, it belongs to one program alone.
      Guesses = M.createGlobal(Type::getArray(ObjectType, ObjectType),
                               Plan.Addresses.at(Exposed.back())->getName() +
                                   ".guesses");
      NumGuesses = M.createShadow(ObjectType, "*guesses.count", 0);
    }
    Expr Count = loadSlot(B, NumGuesses);
    Guess = {&B, B.createOp(Op::Read, {B.createLoad(Guesses), Count.V})};
    B.createStore(NumGuesses, (Count + 1).V);
  }
  SplitPointer Result{getNumber(B, 0), Address};
  if (Outside != PointsTo::NoObject)
    Result.Object = choose(eq(Address, 0), Result.Object, Outside);
  for (unsigned Site : Exposed) {
    Expr Object = Plan.Sites[Site].IsRepeated ? Guess : getNumber(B, Site);
    Expr Offset = Address - getAddress(Site, Object);
    Expr IsInside = isFrom(Site, Object) & isLive(Site, Object) &
                    ule(Offset, getSize(Site, Object));
    Result = {choose(IsInside, Object, Result.Object),
              choose(IsInside, Offset, Result.Offset)};
  }
  return Result;
}

Expr ObjectTable::areEqual(Parts Among, SplitPointer A, SplitPointer B) const {
  for (const Partition::Part &Part : Among)
    if (Plan.Sites[Part.Site].IsShared && Part.Site != Outside)
      for (Expr *Object : {&A.Object, &B.Object})
        *Object =
            choose(isFrom(Part.Site, *Object), Object->like(Outside), *Object);
  Expr AreSame = eq(A.Object, B.Object) & eq(A.Offset, B.Offset);
  if (Among.empty() || Among.front().Site != PointsTo::NoObject)
    return AreSame;
  // A pointer that was made from an address may have lost its object.
  for (const Partition::Part &Part : Among)
    for (auto [Bare, Other] : {std::pair(A, B), {B, A}})
      if (Expr IsAddress = Plan.Sites[Part.Site].IsExposed
                               ? eq(Bare.Object, 0) & ne(Bare.Offset, 0)
                               : Expr();
          IsAddress.V && !IsAddress.is(0))
        AreSame =
            AreSame | (IsAddress & isFrom(Part.Site, Other.Object) &
                       eq(Bare.Offset,
                          Other.Offset + getAddress(Part.Site, Other.Object)));
  return AreSame;
}
