//===- RegionStorage.cpp - The slots of one region ------------------------===//

#include "RegionStorage.h"
#include "ts/SMT/ArrayValue.h"

using namespace ts;
using namespace ts::notation;

static uint64_t countBitsBelow(Target Machine, AddressRange Whole,
                               AddressRange Part) {
  return 8 * (Machine.IsBigEndian ? Whole.end() - Part.end()
                                  : Part.start() - Whole.start());
}

Expr notation::slice(Target Machine, Expr V, AddressRange Whole,
                     AddressRange Part) {
  return extract(V, countBitsBelow(Machine, Whole, Part), 8 * Part.size());
}

Expr notation::insert(Target Machine, Expr V, AddressRange Whole,
                      AddressRange Part, Expr New) {
  if (Part == Whole)
    return New;
  int64_t Low = countBitsBelow(Machine, Whole, Part);
  int64_t Mask = llvm::maskTrailingOnes<uint64_t>(8 * Part.size()) << Low;
  return (V & ~Mask) | extend(New, V.getWidth()) << Low;
}

static Expr readElementOf(Expr Array, Expr Index) {
  return {Array.Builder, Array.Builder->createOp(Op::Read, {Array.V, Index.V})};
}

static Expr writeElementOf(Expr Array, Expr Index, Expr Element) {
  return {Array.Builder,
          Array.Builder->createOp(Op::Write, {Array.V, Index.V, Element.V})};
}

Expr notation::writeBytes(Target Machine, Expr Array, Expr Index, Expr Stored) {
  unsigned Bytes = Stored.getWidth() / 8;
  for (unsigned I = 0; I < Bytes; ++I) {
    Expr Byte = slice(Machine, Stored, {0, Bytes}, rangeAt(I, 1));
    Array = writeElementOf(Array, Index + I, Byte);
  }
  return Array;
}

BigInt ts::readInitialBytes(Target Machine, const Object &O,
                            AddressRange Bytes) {
  BigInt Number;
  for (uint64_t I = 0; I < Bytes.size(); ++I)
    Number = (Number << 8) + O.getInitialByte(Machine.IsBigEndian
                                                  ? Bytes.start() + I
                                                  : Bytes.end() - 1 - I);
  return Number.wrapSigned(8 * Bytes.size());
}

BigInt ts::readInitialArray(Target Machine, const Object &O, Type Array,
                            uint64_t Residue) {
  unsigned Bytes = Array.getWidth() / 8;
  ArrayValue Contents;
  for (uint64_t Offset = Residue; Offset < O.Bytes->size(); Offset += Bytes)
    Contents.Elements.emplace_back(
        Offset,
        readInitialBytes(Machine, O, rangeAt(Offset, Bytes)).getSmall());
  return Contents.pack(Array);
}

RegionStorage::RegionStorage(Module &M, const AllocationSite &Site,
                             const Region &Plan)
    : M(M), Machine(*M.Memory), Plan(Plan), IsRepeated(Site.IsRepeated),
      HasManyAtOnce(Site.IsRepeated && !Site.IsExclusive),
      IsConstant(!Site.isWritable() && Site.Global->Bytes) {
  if (!Plan.Indexed.empty() && !IsConstant)
    Array = Plan.Given ? Plan.Given : createSlot(getArrayType(), Plan.Name);
}

Slot *RegionStorage::createSlot(Type Ty, const Twine &Name) {
  return Plan.Home ? Plan.Home->createLocal(Ty, Name)
                   : M.createShadow(Ty, Name + "+now", 0);
}

Type RegionStorage::getArrayType() const {
  return Type::getArray(Type::getBits(IsRepeated ? 64 : Plan.OffsetWidth),
                        Type::getBits(8 * Plan.ElementBytes));
}

void RegionStorage::addView(AddressRange Bytes) {
  assert(Bytes.size() <= Extent::MaxWidth && "wide accesses must be split");
  if (IsConstant || Plan.Unviewed.contains(Bytes))
    return;
  Cell Key{Bytes.start(), Bytes.size()};
  Slot *&View = Views[Key];
  if (View)
    return;
  Type Ty = Type::getBits(8 * Bytes.size());
  View = createSlot(HasManyAtOnce ? Type::getArray(Type::getBits(64), Ty) : Ty,
                    Plan.NameView
                        ? Plan.NameView(Bytes.start())
                        : Plan.Name + "+" + std::to_string(Bytes.start()));
  Order.push_back(Key);
}

void RegionStorage::initialize(IRBuilder &B) {
  for (Cell Key : Order)
    if (HasManyAtOnce || !IsRepeated)
      B.createStore(Views.at(Key),
                    Plan.GetFirstView(B, rangeAt(Key.first, Key.second)));
  if (Array && !Plan.Given)
    B.createStore(Array, Plan.GetFirstArray(B, Array->getType()));
}

void RegionStorage::renew(Expr Object) {
  IRBuilder &B = *Object.Builder;
  for (Cell Key : Order) {
    Expr ByObject{&B, Plan.GetFirstView(B, rangeAt(Key.first, Key.second))};
    B.createStore(Views.at(Key), readElementOf(ByObject, Object).V);
  }
}

Expr RegionStorage::getIndex(Place At) const {
  return IsRepeated ? At.Start + extend(At.Offset, 64) : At.Offset;
}

Expr RegionStorage::readView(Slot *View, Place At) const {
  Expr Held{At.Offset.Builder, At.Offset.Builder->createLoad(View)};
  return HasManyAtOnce ? readElementOf(Held, At.Object) : Held;
}

void RegionStorage::writeView(Slot *View, Place At, Expr V) const {
  IRBuilder &B = *V.Builder;
  B.createStore(View, (HasManyAtOnce ? writeElementOf({&B, B.createLoad(View)},
                                                      At.Object, V)
                                     : V)
                          .V);
}

Expr RegionStorage::getArray(IRBuilder &B) const {
  assert((Array || IsConstant) && "the partition gave this access no array");
  return {&B, IsConstant ? Plan.GetFirstArray(B, getArrayType())
                         : B.createLoad(Array)};
}

Expr RegionStorage::readArray(Expr Whole, Place At, unsigned Bytes) const {
  Expr Index = getIndex(At);
  if (Bytes == Plan.ElementBytes)
    return readElementOf(Whole, Index);
  SmallVector<Expr, 8> Parts;
  for (unsigned I = 0; I < Bytes; ++I)
    Parts.push_back(readElementOf(Whole, Index + I));
  if (Machine.IsBigEndian)
    std::ranges::reverse(Parts);
  return concatenate(Parts);
}

Expr RegionStorage::writeArray(Expr Whole, Place At, Expr Stored) const {
  return Stored.getWidth() == 8 * Plan.ElementBytes
             ? writeElementOf(Whole, getIndex(At), Stored)
             : writeBytes(Machine, Whole, getIndex(At), Stored);
}

static RegionStorage::Place moveTo(RegionStorage::Place At, uint64_t Offset) {
  return {At.Offset.like(Offset), At.Object, At.Start};
}

Expr RegionStorage::loadAt(uint64_t Offset, Place At, unsigned Bytes) {
  IRBuilder &B = *At.Offset.Builder;
  if (IsConstant)
    return {&B, Plan.GetFirstView(B, rangeAt(Offset, Bytes))};
  if (auto View = Views.find({Offset, Bytes}); View != Views.end())
    return readView(View->second, At);
  return readArray(getArray(B), moveTo(At, Offset), Bytes);
}

/// A binary search, as the offset is known to be one of \p Offsets.
Expr RegionStorage::loadAmong(ArrayRef<uint64_t> Offsets, Place At,
                              unsigned Bytes) {
  if (Offsets.size() == 1)
    return loadAt(Offsets[0], At, Bytes);
  size_t Half = Offsets.size() / 2;
  Expr Low = loadAmong(Offsets.take_front(Half), At, Bytes),
       High = loadAmong(Offsets.drop_front(Half), At, Bytes);
  return choose(ult(At.Offset, int64_t(Offsets[Half])), Low, High);
}

Expr RegionStorage::load(const RegionReach &Where, Place At, unsigned Bytes) {
  At.Offset = resize(At.Offset, Plan.OffsetWidth);
  return Where.Offsets ? loadAmong(*Where.Offsets, At, Bytes)
                       : readArray(getArray(*At.Offset.Builder), At, Bytes);
}

void RegionStorage::storeAt(uint64_t Offset, Place At, Expr Stored) {
  AddressRange Bytes = rangeAt(Offset, Stored.getWidth() / 8);
  for (auto View = Views.lower_bound(
           {Offset - std::min<uint64_t>(Offset, Extent::MaxWidth - 1), 0});
       View != Views.end() && View->first.first < Bytes.end(); ++View) {
    AddressRange Seen = rangeAt(View->first.first, View->first.second);
    if (!Seen.intersects(Bytes))
      continue;
    AddressRange Part = overlapOf(Seen, Bytes);
    Expr New = slice(Machine, Stored, Bytes, Part);
    writeView(View->second, At,
              Part == Seen ? New
                           : insert(Machine, readView(View->second, At), Seen,
                                    Part, New));
  }
  if (IRBuilder &B = *Stored.Builder; overlaps(Plan.Indexed, Bytes))
    B.createStore(Array, writeArray(getArray(B), moveTo(At, Offset), Stored).V);
}

void RegionStorage::store(const RegionReach &Where, Place At, Expr Stored,
                          Expr Happens) {
  At.Offset = resize(At.Offset, Plan.OffsetWidth);
  if (Where.Offsets) {
    for (uint64_t Offset : *Where.Offsets) {
      Expr IsHere = Where.Offsets->size() == 1
                        ? Happens
                        : Happens & eq(At.Offset, int64_t(Offset));
      storeAt(Offset, At,
              IsHere.is(1) ? Stored
                           : choose(IsHere, Stored,
                                    loadAt(Offset, At, Stored.getWidth() / 8)));
    }
    return;
  }
  IRBuilder &B = *Stored.Builder;
  Expr Old = getArray(B),
       New = choose(Happens, writeArray(Old, At, Stored), Old);
  B.createStore(Array, New.V);
  for (auto [Seen, View] : Views) {
    AddressRange Bytes = rangeAt(Seen.first, Seen.second);
    if (!overlaps(Where.Bytes, Bytes))
      continue;
    Expr Fresh = readView(View, At);
    for (AddressRange Piece : intersect(Where.Bytes, Bytes))
      Fresh = insert(Machine, Fresh, Bytes, Piece,
                     readArray(New, moveTo(At, Piece.start()), Piece.size()));
    writeView(View, At, Fresh);
  }
}
