//===- Loader.cpp - From the bytes of an ELF file to an image -------------===//

#include "ts/Frontend/ELF/Image.h"
#include "ts/Support/Diagnostics.h"
#include "ts/Support/Text.h"
#include "llvm/Object/ELF.h"
#include "llvm/Support/xxhash.h"

using namespace ts;
using namespace ts::elf;
namespace ELF = llvm::ELF;

static constexpr size_t MaxImageBytes = 256 << 20;
static constexpr size_t MaxHeaders = 4096;

namespace {
enum class Relocation {
  Ignored,
  Relative,
  Absolute,
  Slot,
  Copy,
  Indirect,
  Unresolved,
  Unsupported
};

template <typename ELFT> class Loader {
public:
  Loader(llvm::object::ELFFile<ELFT> File, Image &Result,
         const LoadOptions &Options)
      : File(std::move(File)), Result(Result), Options(Options) {}
  Error run();

private:
  using Sym = typename ELFT::Sym;

  Error map(AddressRange Range, StringRef Bytes, bool IsExecutable,
            bool IsWritable);
  void protect(AddressRange Range);
  Error mapSegments();
  Error readSections();
  Error readSymbols(const typename ELFT::Shdr &Table);
  Error readDynamicSection();
  /// Those that the start-up code of a static executable applies.
  Error applyStaticRelocations();
  Error relocateTable(uint32_t Address, uint32_t Size, bool HasAddends);
  Error relocate(uint32_t Address, uint32_t Info, uint32_t Addend);
  uint32_t addImport(const std::string &Name);
  void writeWord(uint32_t Address, uint32_t Word);
  /// The dynamic section gives no size for its tables, so this does.
  Expected<StringRef> getMappedBytes(uint32_t Address, uint64_t Size) const;

  llvm::object::ELFFile<ELFT> File;
  Image &Result;
  const LoadOptions &Options;
  std::map<int64_t, uint32_t> Dynamic;
  /// By address, the functions that choose another at run time.
  std::map<uint32_t, std::string> Resolvers;
};
} // namespace

static Relocation classifyRelocation(Architecture Arch, uint8_t Type) {
  bool IsARM = Arch == Architecture::ARM;
  auto Is = [&](unsigned OnARM, unsigned OnPPC) {
    return Type == (IsARM ? OnARM : OnPPC);
  };
  if (Is(ELF::R_ARM_RELATIVE, ELF::R_PPC_RELATIVE))
    return Relocation::Relative;
  if (Is(ELF::R_ARM_ABS32, ELF::R_PPC_ADDR32))
    return Relocation::Absolute;
  if (Is(ELF::R_ARM_JUMP_SLOT, ELF::R_PPC_JMP_SLOT) ||
      Is(ELF::R_ARM_GLOB_DAT, ELF::R_PPC_GLOB_DAT))
    return Relocation::Slot;
  if (Is(ELF::R_ARM_COPY, ELF::R_PPC_COPY))
    return Relocation::Copy;
  if (Is(ELF::R_ARM_IRELATIVE, ELF::R_PPC_IRELATIVE))
    return Relocation::Indirect;
  if (Is(ELF::R_ARM_TLS_DTPMOD32, ELF::R_PPC_DTPMOD32) ||
      Is(ELF::R_ARM_TLS_DTPOFF32, ELF::R_PPC_DTPREL32) ||
      Is(ELF::R_ARM_TLS_TPOFF32, ELF::R_PPC_TPREL32))
    return Relocation::Unresolved;
  return Type == 0 ? Relocation::Ignored : Relocation::Unsupported;
}

template <typename ELFT>
Error Loader<ELFT>::map(AddressRange Range, StringRef Bytes, bool IsExecutable,
                        bool IsWritable) {
  if (Range.end() > uint64_t(1) << 32)
    return llvm::createStringError("a segment runs past the end of memory");
  if (Range.intersects(Reserved))
    return llvm::createStringError(
        "a segment lies between " + formatAddress(Reserved.start()) + " and " +
        formatAddress(Reserved.end()) + ", where the stack and the heap go");
  Result.Segments.push_back({Range, Bytes, IsExecutable});
  AddressRanges &Other = IsWritable ? Result.ReadOnly : Result.Writable;
  Other = subtract(Other, Range);
  (IsWritable ? Result.Writable : Result.ReadOnly).insert(Range);
  return Error::success();
}

template <typename ELFT> void Loader<ELFT>::protect(AddressRange Range) {
  if (!Result.Writable.contains(Range))
    return;
  Result.Writable = subtract(Result.Writable, Range);
  Result.ReadOnly.insert(Range);
}

template <typename ELFT> Error Loader<ELFT>::mapSegments() {
  auto Headers = File.program_headers();
  if (!Headers)
    return Headers.takeError();
  if (Headers->size() > MaxHeaders)
    return llvm::createStringError("the file has too many segments");
  for (unsigned Index : llvm::concat<const unsigned>(Options.SkippedSegments,
                                                     Options.ReadOnlySegments))
    if (Index >= Headers->size() || (*Headers)[Index].p_type != ELF::PT_LOAD)
      return llvm::createStringError("program header " + Twine(Index) +
                                     " is not a loadable segment");
  for (auto [Index, Header] : llvm::enumerate(*Headers)) {
    if (Header.p_type != ELF::PT_LOAD || Header.p_memsz == 0 ||
        llvm::is_contained(Options.SkippedSegments, Index))
      continue;
    StringRef Bytes =
        StringRef(*Result.Contents).substr(Header.p_offset, Header.p_filesz);
    if (Bytes.size() < Header.p_filesz)
      return llvm::createStringError("the file is truncated: segment " +
                                     Twine(Index) + " runs past its end");
    if (Header.p_filesz > Header.p_memsz)
      return llvm::createStringError("segment " + Twine(Index) +
                                     " has more contents than its size");
    if (Error E = map(rangeAt(Header.p_vaddr, Header.p_memsz), Bytes,
                      Header.p_flags & ELF::PF_X,
                      Header.p_flags & ELF::PF_W &&
                          !llvm::is_contained(Options.ReadOnlySegments, Index)))
      return E;
  }
  if (Result.Segments.empty())
    return llvm::createStringError("the file has no loadable segment");
  return Error::success();
}

template <typename ELFT>
Error Loader<ELFT>::readSymbols(const typename ELFT::Shdr &Table) {
  auto Symbols = File.symbols(&Table);
  if (!Symbols)
    return Symbols.takeError();
  Expected<StringRef> Strings = File.getStringTableForSymtab(Table);
  if (!Strings)
    return Strings.takeError();
  for (const Sym &S : *Symbols) {
    Expected<StringRef> Name = S.getName(*Strings);
    if (!Name)
      return Name.takeError();
    // Of several names, the shortest is the public one.
    if (S.getType() == ELF::STT_GNU_IFUNC && !Name->empty())
      if (std::string &Best = Resolvers[S.st_value];
          Best.empty() || Name->size() < Best.size())
        Best = *Name;
    if (Name->empty() || S.isUndefined() || S.getType() > ELF::STT_FUNC)
      continue;
    if (Result.Arch == Architecture::ARM && Name->starts_with("$")) {
      if (Name->starts_with("$a") || Name->starts_with("$t"))
        Result.Modes[S.st_value] = Name->starts_with("$t");
      continue;
    }
    bool IsFunction = S.getType() == ELF::STT_FUNC;
    bool IsThumb =
        IsFunction && Result.Arch == Architecture::ARM && S.st_value & 1;
    // A label in assembly has no type.
    bool IsLabel = S.getType() == ELF::STT_NOTYPE && !S.isAbsolute() &&
                   !Result.getCode(S.st_value).empty();
    Result.Symbols.push_back({Name->str(), S.st_value - IsThumb, S.st_size,
                              IsFunction || IsLabel, IsThumb});
  }
  return Error::success();
}

template <typename ELFT> Error Loader<ELFT>::readSections() {
  auto Headers = File.sections();
  if (!Headers)
    return Headers.takeError();
  if (Headers->size() > MaxHeaders)
    return llvm::createStringError("the file has too many sections");
  for (const auto &Header : *Headers) {
    Expected<StringRef> Name = File.getSectionName(Header);
    if (!Name)
      return Name.takeError();
    Section S{Name->str(), rangeAt(Header.sh_addr, Header.sh_size)};
    if (Header.sh_type != ELF::SHT_NOBITS)
      S.Bytes =
          StringRef(*Result.Contents).substr(Header.sh_offset, Header.sh_size);
    bool IsMapped = Header.sh_flags & ELF::SHF_ALLOC;
    S.HoldsConstants = IsMapped && (Name->starts_with(".rodata") ||
                                    Name->starts_with(".data.rel.ro"));
    if (IsMapped && Header.sh_type == ELF::SHT_PROGBITS && *Name != ".interp" &&
        (!Result.ProgramStart || Header.sh_addr < Result.ProgramStart))
      Result.ProgramStart = Header.sh_addr;
    // Only the dynamic linker writes to the tables.
    if (IsMapped && (!(Header.sh_flags & ELF::SHF_WRITE) || S.HoldsConstants ||
                     Name->starts_with(".got")))
      protect(S.Range);
    if (llvm::is_contained(Options.AddedSections, *Name))
      if (Error E = map(S.Range, S.Bytes, /*IsExecutable=*/true,
                        Header.sh_flags & ELF::SHF_WRITE))
        return E;
    Result.Sections.push_back(std::move(S));
  }
  for (unsigned Type : {ELF::SHT_DYNSYM, ELF::SHT_SYMTAB})
    if (auto Table = llvm::find_if(
            *Headers, [&](const auto &H) { return H.sh_type == Type; });
        Table != Headers->end())
      if (Error E = readSymbols(*Table))
        return E;
  return Error::success();
}

template <typename ELFT>
Expected<StringRef> Loader<ELFT>::getMappedBytes(uint32_t Address,
                                                 uint64_t Size) const {
  for (const Segment &S : Result.Segments)
    if (rangeAt(S.Range.start(), S.Bytes.size())
            .contains(rangeAt(Address, Size)))
      return S.Bytes.substr(Address - S.Range.start(), Size);
  return llvm::createStringError("the dynamic section refers to " +
                                 formatAddress(Address) +
                                 ", which is not in the file");
}

template <typename ELFT>
void Loader<ELFT>::writeWord(uint32_t Address, uint32_t Word) {
  for (unsigned I = 0; I < 4; ++I)
    Result.Relocated[Address + (Result.isBigEndian() ? 3 - I : I)] =
        Word >> 8 * I;
}

template <typename ELFT>
uint32_t Loader<ELFT>::addImport(const std::string &Name) {
  constexpr unsigned Spacing = 16;
  for (uint64_t Index = llvm::xxh3_64bits(Name);; ++Index) {
    uint32_t Address =
        ImportRegion.start() + Index * Spacing % ImportRegion.size();
    if (Result.Imports.emplace(Address, Name).first->second == Name)
      return Address;
  }
}

template <typename ELFT>
Error Loader<ELFT>::relocate(uint32_t Address, uint32_t Info, uint32_t Addend) {
  constexpr size_t MaxImports = 1 << 16;
  if (Result.Imports.size() > MaxImports)
    return llvm::createStringError("the file has too many imports");
  Relocation Kind = classifyRelocation(Result.Arch, Info);
  if (Kind == Relocation::Unsupported)
    return llvm::createStringError(
        "the relocation at " + formatAddress(Address) + " has type " +
        File.getRelocationTypeName(Info & 0xff) + ", which is not supported");
  if (Kind == Relocation::Indirect && Resolvers.contains(Addend)) {
    writeWord(Address, addImport(Resolvers[Addend]));
    protect(rangeAt(Address, 4));
  } else if (Kind == Relocation::Indirect || Kind == Relocation::Unresolved)
    Result.Unresolved.insert(rangeAt(Address, 4));
  if (Kind == Relocation::Relative)
    writeWord(Address, Addend);
  if (Kind != Relocation::Absolute && Kind != Relocation::Slot)
    return Error::success();

  Expected<StringRef> Entry = getMappedBytes(
      Dynamic[ELF::DT_SYMTAB] + (Info >> 8) * sizeof(Sym), sizeof(Sym));
  if (!Entry)
    return Entry.takeError();
  Expected<StringRef> Strings =
      getMappedBytes(Dynamic[ELF::DT_STRTAB], Dynamic[ELF::DT_STRSZ]);
  if (!Strings)
    return Strings.takeError();

  Sym S;
  std::memcpy(&S, Entry->data(), sizeof(Sym));
  std::string Name = Strings->substr(S.st_name).split('\0').first.str();
  bool IsImport =
      S.getType() == ELF::STT_GNU_IFUNC || (S.isUndefined() && !Name.empty());
  bool IgnoresAddend =
      Kind == Relocation::Slot && Result.Arch == Architecture::ARM;
  writeWord(Address, (IsImport ? addImport(Name) : uint32_t(S.st_value)) +
                         (IgnoresAddend ? 0 : Addend));
  if (Kind != Relocation::Slot)
    return Error::success();
  protect(rangeAt(Address, 4));
  // In PowerPC's older scheme, calls go to the slot itself.
  if (IsImport && Result.Arch == Architecture::PPC32 &&
      (Info & 0xff) == ELF::R_PPC_JMP_SLOT)
    Result.Imports[Address] = Name;
  return Error::success();
}

template <typename ELFT>
Error Loader<ELFT>::relocateTable(uint32_t Address, uint32_t Size,
                                  bool HasAddends) {
  if (Size == 0)
    return Error::success();
  Expected<StringRef> Table = getMappedBytes(Address, Size);
  if (!Table)
    return Table.takeError();
  for (size_t Step = HasAddends ? 12 : 8; Table->size() >= Step;
       *Table = Table->drop_front(Step)) {
    auto Field = [&](size_t Index) {
      return llvm::support::endian::read32(Table->data() + 4 * Index,
                                           ELFT::Endianness);
    };
    if (Error E =
            relocate(Field(0), Field(1),
                     HasAddends ? Field(2) : Result.readNumber(Field(0), 4)))
      return E;
  }
  return Error::success();
}

template <typename ELFT> Error Loader<ELFT>::applyStaticRelocations() {
  for (const auto &Header : llvm::cantFail(File.sections()))
    if (Header.sh_flags & ELF::SHF_ALLOC &&
        (Header.sh_type == ELF::SHT_REL || Header.sh_type == ELF::SHT_RELA))
      if (Error E = relocateTable(Header.sh_addr, Header.sh_size,
                                  Header.sh_type == ELF::SHT_RELA))
        return E;
  return Error::success();
}

template <typename ELFT> Error Loader<ELFT>::readDynamicSection() {
  for (const auto &Header : llvm::cantFail(File.program_headers())) {
    if (Header.p_type != ELF::PT_DYNAMIC)
      continue;
    StringRef Table =
        StringRef(*Result.Contents).substr(Header.p_offset, Header.p_filesz);
    for (; Table.size() >= 8; Table = Table.drop_front(8)) {
      using llvm::support::endian::read32;
      uint32_t Tag = read32(Table.data(), ELFT::Endianness);
      if (Tag == ELF::DT_NULL)
        break;
      Dynamic[Tag] = read32(Table.data() + 4, ELFT::Endianness);
    }
  }
  if (Dynamic.empty())
    return applyStaticRelocations();
  if (Error E = relocateTable(Dynamic[ELF::DT_REL], Dynamic[ELF::DT_RELSZ],
                              /*HasAddends=*/false))
    return E;
  if (Error E = relocateTable(Dynamic[ELF::DT_RELA], Dynamic[ELF::DT_RELASZ],
                              /*HasAddends=*/true))
    return E;
  return relocateTable(Dynamic[ELF::DT_JMPREL], Dynamic[ELF::DT_PLTRELSZ],
                       Dynamic[ELF::DT_PLTREL] == ELF::DT_RELA);
}

template <typename ELFT> Error Loader<ELFT>::run() {
  const auto &Header = File.getHeader();
  if (Header.e_type != ELF::ET_EXEC && Header.e_type != ELF::ET_DYN)
    return llvm::createStringError(
        Header.e_type == ELF::ET_REL
            ? "this is an object file; link it into an executable first"
            : "this ELF file is not an executable");
  Result.Entry = Header.e_entry;
  if (Error E = mapSegments())
    return E;
  if (Error E = readSections())
    return llvm::createStringError("the file is truncated or damaged: " +
                                   llvm::toString(std::move(E)));
  for (Symbol &S : Result.Symbols)
    if (S.IsCode && !S.IsThumb && !Result.Modes.empty())
      S.IsThumb = Result.isThumbAt(S.Address).value_or(false);
  return readDynamicSection();
}

template <typename ELFT>
static Error loadAs(Architecture Arch, Image &Result,
                    const LoadOptions &Options) {
  Result.Arch = Arch;
  auto File = llvm::object::ELFFile<ELFT>::create(*Result.Contents);
  return File ? Loader<ELFT>(std::move(*File), Result, Options).run()
              : File.takeError();
}

static Error loadInto(Image &Result, const LoadOptions &Options) {
  StringRef Bytes = *Result.Contents;
  if (!hasMagic(Bytes))
    return llvm::createStringError("this is not an ELF file");
  if (Bytes.size() < sizeof(ELF::Elf32_Ehdr))
    return llvm::createStringError(
        "the file is truncated: it ends within the ELF header");
  bool IsBig = Bytes[ELF::EI_DATA] == ELF::ELFDATA2MSB;
  bool Is32 = Bytes[ELF::EI_CLASS] == ELF::ELFCLASS32;
  uint16_t Machine = llvm::support::endian::read16(
      Bytes.data() + offsetof(ELF::Elf32_Ehdr, e_machine),
      IsBig ? llvm::endianness::big : llvm::endianness::little);
  if (Is32 && !IsBig && Machine == ELF::EM_ARM)
    return loadAs<llvm::object::ELF32LE>(Architecture::ARM, Result, Options);
  if (Is32 && IsBig && Machine == ELF::EM_PPC)
    return loadAs<llvm::object::ELF32BE>(Architecture::PPC32, Result, Options);
  return llvm::createStringError(
      Twine("this is a ") + (Is32 ? "32" : "64") + "-bit " +
      (IsBig ? "big" : "little") + "-endian file for " +
      ELF::convertEMachineToArchName(Machine) +
      "; only 32-bit little-endian ARM and big-endian PowerPC are supported");
}

bool elf::hasMagic(StringRef Contents) {
  return Contents.starts_with(ELF::ElfMagic);
}

Expected<Image> Image::load(StringRef Name, std::string Contents,
                            const LoadOptions &Options) {
  Image Result;
  Result.Name = Name;
  Result.Contents = std::make_unique<std::string>(std::move(Contents));
  if (Error E = loadInto(Result, Options))
    return makeError(Name, {}, printable(llvm::toString(std::move(E))));
  return Result;
}

Expected<Image> Image::read(StringRef Path, const LoadOptions &Options) {
  Expected<std::string> Contents = readFile(Path, MaxImageBytes);
  if (!Contents)
    return Contents.takeError();
  return load(Path, std::move(*Contents), Options);
}
