//===- State.cpp - What is known of registers and memory ------------------===//

#include "State.h"

using namespace ts;
using namespace ts::binary;

/// The headers and the linker's tables are left out where they can be told,
/// since plain numbers such as 64 and 65536 lie among them.
static bool mayPointInto(const Program &P, const AddressRanges &Set,
                         uint64_t Number) {
  // Code may load the rounded upper part of an address by itself.
  uint64_t Granule = P.Machine.Files.AddressGranule;
  if (Granule && Number % Granule == 0 && !P.Memory.isRelinked() &&
      Number + Granule > Number)
    return overlaps(Set, rangeAt(Number - Granule / 2, Granule));
  return Number >= P.File.ProgramStart && Set.contains(Number);
}

origin::Set binary::classify(const Program &P, uint64_t Number) {
  Number = P.Machine.wrap(Number);
  if (Number == 0)
    return 0;
  const AddressSpace &Memory = P.Memory;
  // Where the file has a fixed place, it may yet be a plain number.
  origin::Set From = Memory.findConstants(Number);
  if (From && (P.File.IsPositionIndependent || LibraryRegion.contains(Number)))
    return From;
  // Anything smaller is the offset of a member, unless it comes from the file.
  bool IsLarge = Number >= NullBytes && Number <= P.Machine.wrap(-NullBytes);
  if (IsLarge && !Memory.isRelinked() && !Memory.Writable.contains(Number))
    From |= origin::Linked;
  if (!(From & origin::Constants) && mayPointInto(P, Memory.Undivided, Number))
    From |= origin::ReadOnly;
  if (mayPointInto(P, Memory.Writable, Number) ||
      elf::ImportRegion.contains(Number) || Number == LibraryRegion.start())
    From |= origin::Writable;
  return From | origin::Other;
}

origin::Set binary::classifyByte(const Program &P, uint64_t Address) {
  unsigned Bytes = P.Machine.getWordBytes();
  uint64_t Word = P.Memory.readNumber(llvm::alignDown(Address, Bytes), Bytes);
  return origin::Other | (classify(P, Word) & ~origin::Linked);
}

State::State(const Routine &R) : P(&R.Owner) {
  for (auto [Index, Variable] : llvm::enumerate(P->Draft.globals())) {
    Fact &First = Variables.emplace_back(Fact::unknown(
        R.IsRecursive && P->isKept(Index) ? origin::Foreign
                                          : R.Given.Registers[Index]));
    if (Variable->Initializer && Variable->getType() == P->Word &&
        (!R.IsRecursive || Index == P->Machine.TablePointer))
      First.Number = Variable->Initializer->getSmall();
    First.StartedIn = Index;
    First.IsPlainPointer =
        !R.IsRecursive && P->Opts.PlainPointers.contains(Index);
  }
  Variables[P->Machine.StackPointer] = {P->StackTop, origin::frame(0)};
  Variables[P->Machine.LinkRegister] = {FinalReturnPointer, origin::Other};
  Variables[P->getIndex(Scratch::HeapTop)].From = origin::Heap;
  HoldsImage = P->Opts.StartsFromImage && !R.IsRecursive;
  MemoryOrigins = R.Given.Memory;
  if (P->Opts.StartsFromImage)
    MemoryOrigins |= origin::ReadOnly | origin::Constants;
  if (R.IsRecursive)
    StackOrigins = origin::Foreign;
}

Fact State::getByte(uint64_t Address) const {
  if (auto Found = Memory.find(Address); Found != Memory.end())
    return Found->second;
  if (!P->Memory.ReadOnly.contains(Address) &&
      !(HoldsImage && P->Memory.Writable.contains(Address)))
    return Fact::unknown(StackRegion.contains(Address) ? StackOrigins
                                                       : MemoryOrigins);
  return {int8_t(P->Memory.readByte(Address)), classifyByte(*P, Address)};
}

static bool isWord(const Program &P, uint64_t Address, unsigned Bytes) {
  return Bytes == P.Machine.getWordBytes() && Address % Bytes == 0;
}

Fact State::load(uint64_t Address, unsigned Bytes) const {
  Fact Result = getByte(Address);
  std::optional<uint64_t> Number = 0;
  for (unsigned I = 0; I < Bytes; ++I) {
    Fact Byte = getByte(Address + (P->File.isBigEndian() ? I : Bytes - 1 - I));
    Result = Result.join(Byte);
    Number = Number && Byte.Number
                 ? std::optional(*Number << 8 | uint8_t(*Byte.Number))
                 : std::nullopt;
  }
  if (!isWord(*P, Address, Bytes))
    Result = {.From = Result.From};
  Result.Number.reset();
  if (!Number)
    return Result;
  Result.Number = llvm::SignExtend64(*Number, 8 * Bytes);
  if (origin::Set From = classify(*P, *Number);
      origin::isConstant(From) && isWord(*P, Address, Bytes))
    Result.From = From;
  else if (!origin::isAllocated(Result.From))
    Result.From |= From;
  if (isWord(*P, Address, Bytes) && *Number && !P->Memory.isRelinked() &&
      P->Memory.ReadOnly.contains(Address) &&
      !P->Memory.Writable.contains(*Number))
    Result.From |= origin::Linked;
  return Result;
}

void State::store(uint64_t Address, unsigned Bytes, Fact Stored) {
  if (!isWord(*P, Address, Bytes))
    Stored = {.Number = Stored.Number,
              .From = Stored.From,
              .IsUnread = Stored.IsUnread};
  for (unsigned I = 0; I < Bytes; ++I) {
    Fact &Byte = Memory[Address + (P->File.isBigEndian() ? Bytes - 1 - I : I)];
    Byte = Stored;
    if (Stored.Number)
      Byte.Number = int8_t(*Stored.Number >> 8 * I);
  }
}

void State::markRead(uint64_t Address, unsigned Bytes) {
  for (unsigned I = 0; I < Bytes; ++I)
    if (auto Found = Memory.find(Address + I); Found != Memory.end())
      Found->second.IsUnread = false;
}

Fact State::load(const AddressRanges &Place) const {
  origin::Set From = 0;
  for (AddressRange Part : Place) {
    auto Byte = Memory.lower_bound(Part.start());
    uint64_t NumKnown = 0;
    for (; Byte != Memory.end() && Part.contains(Byte->first);
         ++Byte, ++NumKnown)
      From |= Byte->second.From;
    if (NumKnown < Part.size())
      From |= StackRegion.contains(Part) ? StackOrigins : MemoryOrigins;
  }
  return Fact::unknown(From & ~origin::Linked);
}

void State::store(const AddressRanges &Place, origin::Set From) {
  From &= ~origin::Linked;
  for (AddressRange Part : Place) {
    for (auto Byte = Memory.lower_bound(Part.start());
         Byte != Memory.end() && Part.contains(Byte->first); ++Byte)
      Byte->second = Byte->second.join(Fact::unknown(From));
    (StackRegion.contains(Part) ? StackOrigins : MemoryOrigins) |= From;
    HoldsImage &= StackRegion.contains(Part);
  }
}

bool State::join(const State &Next) {
  bool Changed = false;
  auto Update = [&](auto &Old, const auto &New) {
    Changed |= Old != New;
    Old = New;
  };
  for (auto [Own, Theirs] : llvm::zip_equal(Variables, Next.Variables))
    Update(Own, Own.join(Theirs));
  for (uint64_t Address : llvm::make_first_range(Next.Memory))
    if (!Memory.contains(Address))
      Memory.emplace(Address, getByte(Address));
  for (auto &[Address, Own] : Memory)
    Update(Own, Own.join(Next.getByte(Address)));
  Update(StackOrigins, StackOrigins | Next.StackOrigins);
  Update(MemoryOrigins, MemoryOrigins | Next.MemoryOrigins);
  Update(HoldsImage, HoldsImage && Next.HoldsImage);
  return Changed;
}
