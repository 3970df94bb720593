//===- Linker.cpp - Relocations and imports -------------------------------===//

#include "Loading.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Object/ELF.h"
#include "llvm/Support/DataExtractor.h"
#include "llvm/Support/xxhash.h"

using namespace ts;
using namespace ts::elf;
using llvm::createStringError;

static constexpr size_t MaxImports = 1 << 16, MaxRelocations = 1 << 22;
static constexpr unsigned DescriptorWords = 3;

namespace {
enum class TableFormat : uint8_t { Rel, Rela, Relr };

struct Entry {
  uint64_t Address;
  RelocationKind Kind;
  uint32_t SymbolIndex = 0;
  /// Unset if it is what the word holds.
  std::optional<uint64_t> Addend;
};

class Linker {
public:
  Linker(Image &File, const Tables &From, ArrayRef<StringRef> Versions)
      : File(File), From(From), Versions(Versions), Target(File.getTarget()),
        WordBytes(Target.getWordBytes()) {}
  Error run();

private:
  Error applyDynamicTables();
  Error applyTable(uint64_t Address, uint64_t Size, TableFormat Format);
  Error applyPacked(const llvm::DataExtractor &Table);
  Error apply(const Entry &R);
  void applyToSymbol(const Entry &R, const SymbolEntry &S, uint64_t Addend);
  void applyIndirect(const Entry &R, uint64_t Resolver);
  void applyThreadLocal(const Entry &R, const SymbolEntry &S, uint64_t Addend);
  void fillCallSlot(uint64_t Address, Relocation Function);
  void write(uint64_t Address, Relocation Word);
  Import describeImport(uint32_t SymbolIndex) const;
  uint64_t addImport(const Import &Wanted);

  Image &File;
  const Tables &From;
  ArrayRef<StringRef> Versions;
  const machine::Description &Target;
  const unsigned WordBytes;
  /// By address, the functions that choose another at run time.
  std::map<uint64_t, StringRef> Resolvers;
  /// The words that only the linker writes.
  AddressRanges Slots;
};
} // namespace

Import Linker::describeImport(uint32_t SymbolIndex) const {
  const SymbolEntry &S = From.DynamicSymbols[SymbolIndex];
  unsigned Type = S.getType();
  return {.Name = S.Name.str(),
          .Version = Versions[SymbolIndex].str(),
          .IsWeak = S.isUndefined() && S.getBinding() == ELF::STB_WEAK,
          .IsFunction = Type == ELF::STT_FUNC || Type == ELF::STT_GNU_IFUNC,
          .IsVariable = Type == ELF::STT_OBJECT || Type == ELF::STT_TLS};
}

uint64_t Linker::addImport(const Import &Wanted) {
  constexpr unsigned Spacing = 32;
  uint64_t Address = 0, Index = llvm::xxh3_64bits(Wanted.Name);
  // An indirect function of the file's own may be asked for with no version.
  auto IsTaken = [&] {
    auto Known = File.ImportedSymbols.find(Address);
    return Known != File.ImportedSymbols.end() &&
           (Known->second.Name != Wanted.Name ||
            (Known->second.Version != Wanted.Version &&
             !Known->second.Version.empty() && !Wanted.Version.empty()));
  };
  do
    Address = ImportRegion.start() + Index++ * Spacing % ImportRegion.size();
  while (IsTaken());
  File.Imports.emplace(Address, Wanted.Name);
  bool IsNew = File.ImportedSymbols.emplace(Address, Wanted).second;
  // The address serves both as the descriptor and as the code.
  if (IsNew && Wanted.IsFunction && Target.Files.HasDescriptors) {
    write(Address, {RelocationKind::Slot, Address, Address});
    File.ReadOnly.insert(rangeAt(Address, DescriptorWords * WordBytes));
  }
  return Address;
}

void Linker::write(uint64_t Address, Relocation Word) {
  Word.Value = Target.wrap(Word.Value);
  File.Relocations[Address] = Word;
  if (Word.Kind != RelocationKind::Relative &&
      Word.Kind != RelocationKind::Absolute)
    Slots.insert(rangeAt(Address, WordBytes));
}

void Linker::fillCallSlot(uint64_t Address, Relocation Function) {
  if (Function.ImportAddress && Target.Files.CallsSlots)
    File.Imports[Address] = File.Imports[Function.ImportAddress];
  if (!Target.Files.HasDescriptors)
    return write(Address, Function);
  // The slot is a copy of the descriptor. An import's table pointer must not be
  // null, which would mean that it is yet to be bound.
  Relocation Code = Function;
  if (!Function.ImportAddress)
    Code.Value = File.readWord(Function.Value);
  write(Address, Code);
  for (unsigned At = WordBytes; At < DescriptorWords * WordBytes;
       At += WordBytes)
    write(Address + At,
          {RelocationKind::Slot, Function.ImportAddress
                                     ? ImportRegion.start()
                                     : File.readWord(Function.Value + At)});
}

void Linker::applyToSymbol(const Entry &R, const SymbolEntry &S,
                           uint64_t Addend) {
  Relocation Word{R.Kind, S.st_value};
  if (S.getType() == ELF::STT_GNU_IFUNC || (S.isUndefined() && !S.Name.empty()))
    Word.Value = Word.ImportAddress = addImport(describeImport(R.SymbolIndex));
  // What a slot holds at first is for lazy binding.
  if (R.Addend || R.Kind == RelocationKind::Absolute)
    Word.Value += Addend;
  if (R.Kind == RelocationKind::CallSlot)
    fillCallSlot(R.Address, Word);
  else
    write(R.Address, Word);
}

void Linker::applyIndirect(const Entry &R, uint64_t Resolver) {
  auto Named = Resolvers.find(Resolver);
  if (Named == Resolvers.end()) {
    write(R.Address, {R.Kind, Resolver});
    File.Unresolved.insert(rangeAt(R.Address, WordBytes));
    return;
  }
  uint64_t Address =
      addImport({.Name = Named->second.str(), .IsFunction = true});
  if (R.Kind == RelocationKind::IndirectCallSlot)
    fillCallSlot(R.Address, {R.Kind, Address, Address});
  else
    write(R.Address, {R.Kind, Address, Address});
}

void Linker::applyThreadLocal(const Entry &R, const SymbolEntry &S,
                              uint64_t Addend) {
  uint64_t Imported = S.isUndefined() && !S.Name.empty()
                          ? addImport(describeImport(R.SymbolIndex))
                          : 0;
  uint64_t Block = Imported ? Imported : File.ThreadLocals.Offset;
  uint64_t Offset = (Imported ? 0 : S.st_value) + Addend;
  uint64_t Bias = Target.Files.ModuleOffsetBias;
  if (R.Kind == RelocationKind::ThreadModule)
    return write(R.Address, {R.Kind, Block + Bias, Imported});
  if (R.Kind == RelocationKind::ModuleOffset)
    return write(R.Address, {R.Kind, Offset - Bias});
  if (R.Kind == RelocationKind::ThreadOffset)
    return write(R.Address, {R.Kind, Block + Offset, Imported});

  // The dynamic linker has such a function, which is mapped with the imports.
  StringRef Code = Target.Files.ThreadDescriptorCode;
  AddressRange Function = rangeAt(ImportRegion.end() - 16, Code.size());
  if (File.getCode(Function.start()).empty())
    File.Segments.push_back({Function, Code, /*IsExecutable=*/true});
  write(R.Address, {RelocationKind::CallSlot, Function.start()});
  write(R.Address + WordBytes,
        {RelocationKind::ThreadOffset, Block + Offset, Imported});
}

Error Linker::apply(const Entry &R) {
  using enum RelocationKind;
  if (R.Kind == Ignored)
    return Error::success();
  if (File.Imports.size() > MaxImports ||
      File.Relocations.size() > MaxRelocations)
    return createStringError("the file has too many imports or relocations");
  if (R.SymbolIndex && R.SymbolIndex >= From.DynamicSymbols.size())
    return createStringError("the relocation at " + formatAddress(R.Address) +
                             " refers to a symbol that is not in the file");
  SymbolEntry S =
      R.SymbolIndex ? From.DynamicSymbols[R.SymbolIndex] : SymbolEntry{};
  Expected<AddressRange> Place =
      checkRange(File, R.Address, R.Kind == Copy ? S.st_size : WordBytes);
  if (!Place)
    return Place.takeError();

  uint64_t Addend = R.Addend ? *R.Addend : File.readWord(R.Address);
  if (R.Kind == Relative)
    write(R.Address, {Relative, Addend});
  else if (R.Kind == Absolute || R.Kind == Slot || R.Kind == CallSlot)
    applyToSymbol(R, S, Addend);
  else if (R.Kind == Indirect || R.Kind == IndirectCallSlot)
    applyIndirect(R, Addend);
  else if (R.Kind == Copy && R.SymbolIndex)
    File.Copies.push_back({describeImport(R.SymbolIndex), *Place});
  else if (R.Kind == Copy || R.Kind == Unresolved) {
    write(R.Address, {Unresolved});
    File.Unresolved.insert(rangeAt(R.Address, WordBytes));
  } else
    applyThreadLocal(R, S, Addend);
  return Error::success();
}

/// An even word is an address, and an odd one has a bit for each that follows.
Error Linker::applyPacked(const llvm::DataExtractor &Table) {
  uint64_t Next = 0;
  for (uint64_t At = 0; Table.isValidOffsetForAddress(At);) {
    uint64_t Word = Table.getAddress(&At);
    bool IsBitmap = Word & 1;
    uint64_t First = IsBitmap ? Next : Word, Bits = IsBitmap ? Word >> 1 : 1;
    Next = First + WordBytes * (IsBitmap ? Target.WordBits - 1 : 1);
    for (uint64_t Address = First; Bits; Bits >>= 1, Address += WordBytes)
      if (Bits & 1)
        if (Error E = apply({Address, RelocationKind::Relative}))
          return E;
  }
  return Error::success();
}

Error Linker::applyTable(uint64_t Address, uint64_t Size, TableFormat Format) {
  if (Size == 0)
    return Error::success();
  StringRef Bytes = File.getBytes(Address).take_front(Size);
  if (Bytes.size() < Size)
    return createStringError("the relocations at " + formatAddress(Address) +
                             " are not in the file");
  llvm::DataExtractor Table(Bytes, !Target.IsBigEndian, WordBytes);
  if (Format == TableFormat::Relr)
    return applyPacked(Table);
  unsigned EntryBytes = WordBytes * (Format == TableFormat::Rela ? 3 : 2);
  unsigned TypeBits = Target.WordBits == 64 ? 32 : 8;
  for (uint64_t At = 0; At + EntryBytes <= Size;) {
    uint64_t Place = Table.getAddress(&At), Info = Table.getAddress(&At);
    uint32_t Type = Info & llvm::maskTrailingOnes<uint64_t>(TypeBits);
    auto Kind = Target.Files.Relocations.find(Type);
    if (Kind == Target.Files.Relocations.end())
      return createStringError(
          "the relocation at " + formatAddress(Place) + " has type " +
          llvm::object::getELFRelocationTypeName(Target.Files.Machine, Type) +
          ", which is not supported");
    Entry R{Place, Kind->second, uint32_t(Info >> TypeBits)};
    if (Format == TableFormat::Rela)
      R.Addend = Table.getAddress(&At);
    if (Error E = apply(R))
      return E;
  }
  return Error::success();
}

/// Those of the generic ABI, of GNU, and of filters. Any other may hold
/// relocations, as Android's packed tables do.
static bool isKnownTag(uint64_t Tag) {
  constexpr uint64_t FirstOfGNU = 0x6ffffd00, LastOfGNU = 0x6fffffff;
  return Tag <= ELF::DT_RELRENT || (Tag >= FirstOfGNU && Tag <= LastOfGNU) ||
         llvm::is_contained<uint64_t>(
             {ELF::DT_AUXILIARY, ELF::DT_FILTER, ELF::DT_ANDROID_RELR,
              ELF::DT_ANDROID_RELRSZ, ELF::DT_ANDROID_RELRENT},
             Tag);
}

Error Linker::applyDynamicTables() {
  for (uint64_t Tag : llvm::make_first_range(From.Dynamic))
    if (!isKnownTag(Tag) && !llvm::is_contained(Target.Files.HarmlessTags, Tag))
      return createStringError("the dynamic section has the tag " +
                               formatAddress(Tag) +
                               ", which may hold relocations in a format that "
                               "is not supported");
  using enum TableFormat;
  TableFormat OfCalls =
      From.getDynamic(ELF::DT_PLTREL) == ELF::DT_RELA ? Rela : Rel;
  // Calls come last, as their slots may copy relocated descriptors.
  const std::tuple<uint64_t, uint64_t, TableFormat> Known[] = {
      {ELF::DT_RELR, ELF::DT_RELRSZ, Relr},
      {ELF::DT_ANDROID_RELR, ELF::DT_ANDROID_RELRSZ, Relr},
      {ELF::DT_REL, ELF::DT_RELSZ, Rel},
      {ELF::DT_RELA, ELF::DT_RELASZ, Rela},
      {ELF::DT_JMPREL, ELF::DT_PLTRELSZ, OfCalls}};
  for (auto [Start, Size, Format] : Known)
    if (Error E =
            applyTable(From.getDynamic(Start), From.getDynamic(Size), Format))
      return E;
  return Error::success();
}

Error Linker::run() {
  // Of several names, the shortest is the public one.
  for (const SymbolEntry &S :
       llvm::concat<const SymbolEntry>(From.DynamicSymbols, From.Symbols))
    if (S.getType() == ELF::STT_GNU_IFUNC && !S.Name.empty())
      if (StringRef &Best = Resolvers[S.st_value];
          Best.empty() || S.Name.size() < Best.size())
        Best = S.Name;

  if (Error E = applyDynamicTables())
    return E;
  // The start-up code of a static executable applies these.
  for (const SectionHeader &S : From.Sections)
    if (From.Dynamic.empty() && S.sh_flags & ELF::SHF_ALLOC &&
        (S.sh_type == ELF::SHT_REL || S.sh_type == ELF::SHT_RELA))
      if (Error E = applyTable(S.sh_addr, S.sh_size,
                               S.sh_type == ELF::SHT_RELA ? TableFormat::Rela
                                                          : TableFormat::Rel))
        return E;

  uint64_t End = 0;
  for (uint64_t Address : llvm::make_first_range(File.Relocations))
    if (Address < std::exchange(End, Address + WordBytes))
      return createStringError("two relocations overlap at " +
                               formatAddress(Address));
  for (AddressRange Range : Slots)
    protect(File, Range);
  for (const CopiedVariable &Copy : File.Copies) {
    File.ReadOnly = subtract(File.ReadOnly, Copy.Range);
    File.Writable.insert(Copy.Range);
  }
  return Error::success();
}

Error elf::link(Image &File, const Tables &From, ArrayRef<StringRef> Versions) {
  return Linker(File, From, Versions).run();
}
