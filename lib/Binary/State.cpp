//===- State.cpp - What is known of registers and memory ------------------===//

#include "State.h"

using namespace ts;
using namespace ts::binary;

/// The headers and the linker's tables are left out where they can be told,
/// since plain numbers such as 64 and 65536 lie among them.
static bool mayPointInto(const elf::Image &File, const AddressRanges &Set,
                         uint32_t Number) {
  // PowerPC code loads the rounded upper half of an address by itself.
  constexpr uint32_t Half = 0x8000;
  if (File.Arch == machine::Architecture::PPC32 && Number % (2 * Half) == 0)
    return overlaps(Set, rangeAt(Number - Half, 2 * Half));
  return Number >= File.ProgramStart && Set.contains(Number);
}

origin::Set binary::classify(const Program &P, uint32_t Number) {
  if (Number == 0)
    return 0;
  const elf::Image &File = P.File;
  // Anything smaller is the offset of a member, unless it comes from the file.
  constexpr uint32_t Large = 4096;
  bool IsLarge = Number >= Large && Number <= -Large;
  return origin::Other |
         (IsLarge && !File.Writable.contains(Number) ? origin::Linked : 0) |
         (mayPointInto(File, File.ReadOnly, Number) ? origin::ReadOnly : 0) |
         (mayPointInto(File, File.Writable, Number) ? origin::Writable : 0);
}

origin::Set binary::classifyByte(const Program &P, uint32_t Address) {
  return origin::Other |
         (classify(P, P.File.readNumber(Address & ~3u, 4)) & ~origin::Linked);
}

State::State(const Routine &R) : P(&R.Owner) {
  for (unsigned Index = 0; Index < P->Draft.globals().size(); ++Index) {
    Variables.push_back(Fact::unknown(R.IsRecursive && P->isKept(Index)
                                          ? origin::Foreign
                                          : R.Given.Registers[Index]));
    Variables.back().StartedIn = Index;
  }
  Variables[P->Machine.StackPointer] = {InitialStackPointer, origin::frame(0)};
  Variables[P->Machine.LinkRegister] = {FinalReturnPointer, origin::Other};
  Fact &HeapTop = Variables[P->getIndex(Scratch::HeapTop)];
  HeapTop = {HeapRegion.start(), origin::Heap};
  HoldsImage = P->Opts.StartsFromImage && !R.IsRecursive;
  MemoryOrigins =
      R.Given.Memory | (P->Opts.StartsFromImage ? origin::ReadOnly : 0);
  if (R.IsRecursive) {
    HeapTop.Number.reset();
    StackOrigins = origin::Foreign;
  }
}

Fact State::getByte(uint32_t Address) const {
  if (auto Found = Memory.find(Address); Found != Memory.end())
    return Found->second;
  const elf::Image &File = P->File;
  if (!File.ReadOnly.contains(Address) &&
      !(HoldsImage && File.Writable.contains(Address)))
    return Fact::unknown(StackRegion.contains(Address) ? StackOrigins
                                                       : MemoryOrigins);
  return {int8_t(File.readByte(Address)), classifyByte(*P, Address)};
}

Fact State::load(uint32_t Address, unsigned Bytes) const {
  Fact Result = getByte(Address);
  std::optional<uint32_t> Number = 0;
  for (unsigned I = 0; I < Bytes; ++I) {
    Fact Byte = getByte(Address + (P->File.isBigEndian() ? I : Bytes - 1 - I));
    Result = Result.join(Byte);
    Number = Number && Byte.Number
                 ? std::optional(*Number << 8 | uint8_t(*Byte.Number))
                 : std::nullopt;
  }
  if (Bytes < 4 || Address % 4)
    Result = {.From = Result.From};
  Result.Number.reset();
  if (!Number)
    return Result;
  Result.Number = llvm::SignExtend64(*Number, 8 * Bytes);
  if (!origin::isAllocated(Result.From))
    Result.From |= classify(*P, *Number);
  if (Bytes == 4 && *Number && P->File.ReadOnly.contains(Address) &&
      !P->File.Writable.contains(*Number))
    Result.From |= origin::Linked;
  return Result;
}

void State::store(uint32_t Address, unsigned Bytes, Fact Stored) {
  if (Bytes < 4 || Address % 4)
    Stored = {Stored.Number, Stored.From};
  for (unsigned I = 0; I < Bytes; ++I) {
    Fact &Byte = Memory[Address + (P->File.isBigEndian() ? Bytes - 1 - I : I)];
    Byte = Stored;
    if (Stored.Number)
      Byte.Number = int8_t(*Stored.Number >> 8 * I);
  }
}

void State::markRead(uint32_t Address, unsigned Bytes) {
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
      Byte->second = Fact::unknown(Byte->second.From | From);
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
  for (uint32_t Address : llvm::make_first_range(Next.Memory))
    if (!Memory.contains(Address))
      Memory.emplace(Address, getByte(Address));
  for (auto &[Address, Own] : Memory)
    Update(Own, Own.join(Next.getByte(Address)));
  Update(StackOrigins, StackOrigins | Next.StackOrigins);
  Update(MemoryOrigins, MemoryOrigins | Next.MemoryOrigins);
  Update(HoldsImage, HoldsImage && Next.HoldsImage);
  return Changed;
}
