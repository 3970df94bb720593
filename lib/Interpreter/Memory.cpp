//===- Memory.cpp - The objects of one run --------------------------------===//

// A pointer that is stored whole and aligned stays a pointer. Any other use of
// its bytes sees its address, from which toPointer() finds the object again.

#include "Memory.h"
#include "ts/SMT/ArrayValue.h"

using namespace ts;

/// About 512 MiB of each.
static constexpr size_t MaxObjects = (1 << PointerValue::ObjectBits) - 1,
                        MaxWords = 1 << 23;

/// Of the first object, unless one is chosen. No usual number lies near it.
static constexpr uint64_t UsualAddress = 0x7a5b'c000;

Memory::Memory(const Module &M, Chooser Choose)
    : Machine(*M.Memory), WordBytes(Machine.getPointerBytes()),
      Choose(std::move(Choose)) {
  Blocks.push_back({.IsLive = false, .Address = 0});
  for (const Object *O : M.objects()) {
    Block &B = Blocks.emplace_back(
        Block{{.Global = O, .Size = O->Size}, O->Alignment});
    if (!O->Bytes)
      B.FirstBytes = this->Choose(B.Origin);
    for (const Object::Reference &R : O->References) {
      PointerValue P = add(getPointerTo(*R.To), R.Offset);
      B.Words[R.At / WordBytes] = {uint64_t(P.Offset), P.Object, Word::Pointer};
    }
  }
}

bool Memory::isFull() const {
  return Blocks.size() > MaxObjects || NumWords > MaxWords;
}

PointerValue Memory::add(PointerValue P, int64_t Bytes) const {
  return {P.Object,
          llvm::SignExtend64(uint64_t(P.Offset) + Bytes, Machine.PointerWidth)};
}

BigInt Memory::inspect(Inspection What, PointerValue P) const {
  const Block &B = Blocks[P.Object];
  switch (What) {
  case Inspection::Offset:
    return P.Offset;
  case Inspection::Size:
    return int64_t(B.Origin.Size);
  case Inspection::HasObject:
    return P.Object != 0;
  case Inspection::IsLive:
    return B.IsLive;
  case Inspection::IsWritable:
    return B.Origin.Alloc || (B.Origin.Global && B.Origin.Global->isWritable());
  case Inspection::IsOnHeap:
    return B.Origin.Alloc && B.Origin.Alloc->getStorage() == Storage::Heap;
  case Inspection::IsOnStack:
    return B.Origin.Alloc && B.Origin.Alloc->getStorage() == Storage::Stack;
  }
  llvm_unreachable("unknown inspection");
}

bool Memory::areEqual(PointerValue A, PointerValue B) const {
  if (A.Object == B.Object)
    return A.Offset == B.Offset;
  // A pointer that was made from an address may have lost its object.
  if (B.Object == 0)
    std::swap(A, B);
  const std::optional<uint64_t> &Base = Blocks[B.Object].Address;
  return A.Object == 0 && A.Offset != 0 && Base &&
         add(B, int64_t(*Base)).Offset == A.Offset;
}

/// A byte is left after each object, so that its end is no other's start.
bool Memory::isFree(uint64_t Address, const Block &B) const {
  if (Address == 0 || Address % B.Alignment ||
      B.Origin.Size >= llvm::maxUIntN(Machine.PointerWidth) - Address)
    return false;
  auto Above = Placed.upper_bound(Address + B.Origin.Size);
  if (Above == Placed.begin())
    return true;
  auto [Start, Below] = *std::prev(Above);
  return Start + Blocks[Below].Origin.Size < Address;
}

uint64_t Memory::getAddress(uint32_t Object) {
  Block &B = Blocks[Object];
  if (B.Address)
    return *B.Address;
  ObjectChoice Wanted = B.Origin;
  Wanted.IsAddress = true;
  uint64_t Address = Choose(Wanted).wrapSigned(64).getSmall() &
                     llvm::maxUIntN(Machine.PointerWidth);
  // Any choice must lead to a run, so a bad one is replaced: by the place after
  // the last object, or else by the first gap.
  auto After = [&](std::pair<uint64_t, uint32_t> Other) {
    return llvm::alignTo(Other.first + Blocks[Other.second].Origin.Size + 1,
                         B.Alignment) &
           llvm::maxUIntN(Machine.PointerWidth);
  };
  if (!isFree(Address, B))
    Address =
        std::max(UsualAddress, Placed.empty() ? 0 : After(*Placed.rbegin()));
  if (!isFree(Address, B))
    Address = B.Alignment;
  for (auto Next = Placed.begin(); !isFree(Address, B) && Next != Placed.end();
       ++Next)
    Address = After(*Next);
  if (isFree(Address, B))
    Placed[Address] = Object;
  else
    NumWords = MaxWords + 1;
  return B.Address.emplace(Address);
}

uint64_t Memory::toInteger(PointerValue P) {
  return (getAddress(P.Object) + P.Offset) &
         llvm::maxUIntN(Machine.PointerWidth);
}

PointerValue Memory::toPointer(uint64_t Address) const {
  Address &= llvm::maxUIntN(Machine.PointerWidth);
  if (auto Above = Placed.upper_bound(Address); Above != Placed.begin())
    if (auto [Start, Object] = *std::prev(Above);
        Blocks[Object].IsLive && Address - Start <= Blocks[Object].Origin.Size)
      return {Object, int64_t(Address - Start)};
  return add({}, int64_t(Address));
}

const Function *Memory::getFunction(PointerValue P) const {
  const Object *Global = Blocks[P.Object].Origin.Global;
  return Global && P.Offset == 0 ? Global->Code : nullptr;
}

std::optional<PointerValue> Memory::allocate(const Instruction &Alloc,
                                             int64_t Size) {
  if (Size < 0)
    return std::nullopt;
  auto GetConstant = [&](unsigned Index) {
    return cast<Constant>(Alloc.getOperand(Index))->getValue();
  };
  Block &B = Blocks.emplace_back(Block{{.Alloc = &Alloc,
                                        .Instance = NumAllocated[&Alloc]++,
                                        .Size = uint64_t(Size)},
                                       uint64_t(GetConstant(1).getSmall())});
  B.FirstBytes =
      Alloc.operands().size() > 2 ? GetConstant(2) : Choose(B.Origin);
  return PointerValue{uint32_t(Blocks.size() - 1)};
}

bool Memory::release(Storage Where, PointerValue P) {
  Block &B = Blocks[P.Object];
  if (!B.IsLive || !B.Origin.Alloc || B.Origin.Alloc->getStorage() != Where ||
      P.Offset != 0)
    return false;
  NumWords -= B.Words.size();
  B.IsLive = false;
  B.FirstBytes.reset();
  B.Words = decltype(B.Words)();
  return true;
}

bool Memory::canAccess(PointerValue P, int64_t Length, bool Writes) const {
  const Block &B = Blocks[P.Object];
  return B.IsLive && uint64_t(Length) <= B.Origin.Size &&
         uint64_t(P.Offset) <= B.Origin.Size - Length &&
         (!Writes || inspect(Inspection::IsWritable, P) == 1);
}

Memory::Word Memory::getWord(uint32_t Object, uint64_t Index) const {
  const Block &B = Blocks[Object];
  if (auto Found = B.Words.find(Index); Found != B.Words.end())
    return Found->second;
  Word First;
  for (unsigned I = 0; I < WordBytes; ++I) {
    uint64_t Offset = Index * WordBytes + I;
    uint8_t Byte = B.FirstBytes
                       ? readElement(*B.FirstBytes, int64_t(Offset)).getSmall()
                       : B.Origin.Global->getInitialByte(Offset);
    First.Bits |= uint64_t(Byte) << 8 * I;
  }
  return First;
}

void Memory::setWord(uint32_t Object, uint64_t Index, Word W) {
  NumWords += Blocks[Object].Words.insert_or_assign(Index, W).second;
}

/// This is its own inverse.
uint64_t Memory::inMemoryOrder(uint64_t Number) const {
  return Machine.IsBigEndian
             ? llvm::byteswap(Number) >> (64 - Machine.PointerWidth)
             : Number;
}

uint64_t Memory::getBits(const Word &W) {
  return W.Holds == Word::Pointer
             ? inMemoryOrder(toInteger({W.Object, int64_t(W.Bits)}))
             : W.Bits;
}

uint8_t Memory::getByte(PointerValue P, uint64_t Index) {
  uint64_t Offset = P.Offset + Index;
  return getBits(getWord(P.Object, Offset / WordBytes)) >>
         8 * (Offset % WordBytes);
}

void Memory::setByte(PointerValue P, uint64_t Index, uint8_t Byte) {
  uint64_t Offset = P.Offset + Index, Shift = 8 * (Offset % WordBytes);
  uint64_t Bits = getBits(getWord(P.Object, Offset / WordBytes));
  setWord(P.Object, Offset / WordBytes,
          {(Bits & ~(uint64_t(0xff) << Shift)) | uint64_t(Byte) << Shift, 0,
           Word::Number});
}

BigInt Memory::loadNumber(PointerValue From, unsigned Length) {
  BigInt Number;
  for (unsigned I = 0; I < Length; ++I) {
    uint8_t Byte = getByte(From, Machine.IsBigEndian ? I : Length - 1 - I);
    Number = (Number << 8) + (I == 0 ? int8_t(Byte) : int64_t(Byte));
  }
  return Number;
}

void Memory::storeNumber(PointerValue To, unsigned Length,
                         const BigInt &Number) {
  // What is overwritten whole needs no address.
  for (uint64_t Index = llvm::divideCeil(uint64_t(To.Offset), WordBytes);
       Index < (uint64_t(To.Offset) + Length) / WordBytes; ++Index)
    setWord(To.Object, Index, {});
  for (unsigned I = 0; I < Length; ++I)
    setByte(To, Machine.IsBigEndian ? Length - 1 - I : I,
            (Number >> 8 * I).wrapUnsigned(8).getSmall());
}

std::optional<BigInt> Memory::load(PointerValue From, Type Ty) {
  unsigned Length = Machine.getBytes(Ty);
  if (!canAccess(From, Length, /*Writes=*/false))
    return std::nullopt;
  if (!Ty.isPointer())
    return loadNumber(From, Length);
  if (From.Offset % WordBytes == 0) {
    Word W = getWord(From.Object, From.Offset / WordBytes);
    if (W.Holds == Word::Pointer)
      return PointerValue{W.Object, int64_t(W.Bits)}.encode();
    if (W.Holds == Word::Unwritten)
      return add({}, int64_t(inMemoryOrder(W.Bits))).encode();
  }
  return toPointer(loadNumber(From, Length).getSmall()).encode();
}

bool Memory::store(PointerValue To, Type Ty, const BigInt &Value) {
  unsigned Length = Machine.getBytes(Ty);
  if (!canAccess(To, Length, /*Writes=*/true))
    return false;
  if (!Ty.isPointer()) {
    storeNumber(To, Length, Value);
    return true;
  }
  PointerValue P = PointerValue::decode(Value);
  if (To.Offset % WordBytes == 0)
    setWord(To.Object, To.Offset / WordBytes,
            {uint64_t(P.Offset), P.Object, Word::Pointer});
  else
    storeNumber(To, Length, int64_t(toInteger(P)));
  return true;
}

bool Memory::copy(PointerValue To, PointerValue From, int64_t Length) {
  if (Length != 0 && (!canAccess(From, Length, /*Writes=*/false) ||
                      !canAccess(To, Length, /*Writes=*/true)))
    return false;
  bool GoesDown = To.Object == From.Object && To.Offset > From.Offset;
  for (int64_t Left = Length; Left > 0 && !isFull();) {
    int64_t Start = GoesDown ? Left - WordBytes : Length - Left;
    if (Left >= WordBytes && (From.Offset + Start) % WordBytes == 0 &&
        (To.Offset + Start) % WordBytes == 0) {
      setWord(To.Object, (To.Offset + Start) / WordBytes,
              getWord(From.Object, (From.Offset + Start) / WordBytes));
      Left -= WordBytes;
      continue;
    }
    Start = GoesDown ? Left - 1 : Start;
    setByte(To, Start, getByte(From, Start));
    --Left;
  }
  return true;
}

bool Memory::fill(PointerValue To, uint8_t Byte, int64_t Length) {
  if (Length != 0 && !canAccess(To, Length, /*Writes=*/true))
    return false;
  uint64_t Repeated =
      (~uint64_t(0) / 0xff * Byte) & llvm::maxUIntN(Machine.PointerWidth);
  for (int64_t Done = 0; Done < Length && !isFull();)
    if (Length - Done >= WordBytes && (To.Offset + Done) % WordBytes == 0) {
      setWord(To.Object, (To.Offset + Done) / WordBytes,
              {Repeated, 0, Word::Number});
      Done += WordBytes;
    } else {
      setByte(To, Done++, Byte);
    }
  return true;
}
