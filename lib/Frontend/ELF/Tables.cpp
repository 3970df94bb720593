//===- Tables.cpp - The headers and symbols of an ELF file ----------------===//

#include "Tables.h"
#include "ts/Frontend/ELF/Image.h"
#include "llvm/Object/ELF.h"
#include "llvm/Support/ARMAttributeParser.h"

using namespace ts;
using namespace ts::elf;
using llvm::createStringError;

static constexpr size_t MaxHeaders = 4096;

namespace {
template <typename ELFT> class TableReader {
public:
  TableReader(StringRef Contents, llvm::object::ELFFile<ELFT> File)
      : Contents(Contents), File(std::move(File)) {}
  Expected<Tables> run();

private:
  using Sym = typename ELFT::Sym;

  Error readSegments();
  Error readSections();
  Error readDynamicSymbols();
  /// The bytes of the file from \p Address to the end of their segment.
  StringRef getMapped(uint64_t Address) const;
  static void addSymbols(StringRef Bytes, StringRef Strings,
                         std::vector<SymbolEntry> &To);

  StringRef Contents;
  llvm::object::ELFFile<ELFT> File;
  Tables Result;
};
} // namespace

/// 'A', 'R' or 'M', where the build attributes tell; or else 0.
static char readProfile(const Tables &File, llvm::endianness Order) {
  for (const SectionHeader &S : File.Sections) {
    if (S.Name != ".ARM.attributes")
      continue;
    llvm::ARMAttributeParser Parser;
    llvm::consumeError(
        Parser.parse(llvm::arrayRefFromStringRef(S.Bytes), Order));
    return static_cast<char>(
        Parser.getAttributeValue(llvm::ARMBuildAttrs::CPU_arch_profile)
            .value_or(0));
  }
  return 0;
}

static Error refuseMachine(uint16_t Machine, bool Is64, bool IsBig) {
  SmallVector<StringRef> Known;
  for (const machine::Description &Target : machine::getTargets())
    Known.push_back(Target.Name);
  StringRef Name = ELF::convertEMachineToArchName(Machine);
  return createStringError(
      Twine("this is a ") + (Is64 ? "64" : "32") + "-bit " +
      (IsBig ? "big" : "little") + "-endian file for " +
      (Name.equals_insensitive("none") ? "machine " + std::to_string(Machine)
                                       : Name.str()) +
      "; only these are supported: " + llvm::join(Known, ", "));
}

template <typename ELFT> Error TableReader<ELFT>::readSegments() {
  auto Headers = File.program_headers();
  if (!Headers)
    return Headers.takeError();
  if (Headers->size() > MaxHeaders)
    return createStringError("the file has too many segments");
  for (const auto &H : *Headers) {
    StringRef Bytes = Contents.substr(H.p_offset, H.p_filesz);
    if (H.p_type == ELF::PT_LOAD && Bytes.size() < H.p_filesz)
      return createStringError("the file is truncated: segment " +
                               Twine(Result.Segments.size()) +
                               " runs past its end");
    Result.Segments.push_back({H.p_type, H.p_flags, H.p_offset, H.p_vaddr,
                               H.p_paddr, H.p_filesz, H.p_memsz, H.p_align});
    if (H.p_type != ELF::PT_DYNAMIC)
      continue;
    for (typename ELFT::Dyn Entry; Bytes.size() >= sizeof(Entry);
         Bytes = Bytes.drop_front(sizeof(Entry))) {
      std::memcpy(&Entry, Bytes.data(), sizeof(Entry));
      if (Entry.getTag() == ELF::DT_NULL)
        break;
      Result.Dynamic[Entry.getTag()] = Entry.getVal();
    }
  }
  return Error::success();
}

template <typename ELFT>
void TableReader<ELFT>::addSymbols(StringRef Bytes, StringRef Strings,
                                   std::vector<SymbolEntry> &To) {
  constexpr size_t MaxNameBytes = 4096;
  for (Sym S; Bytes.size() >= sizeof(S); Bytes = Bytes.drop_front(sizeof(S))) {
    std::memcpy(&S, Bytes.data(), sizeof(S));
    To.push_back(
        {{S.st_name, S.st_info, S.st_other, S.st_shndx, S.st_value, S.st_size},
         Strings.substr(S.st_name, MaxNameBytes).split('\0').first});
  }
}

template <typename ELFT> Error TableReader<ELFT>::readSections() {
  auto Headers = File.sections();
  if (!Headers)
    return Headers.takeError();
  if (Headers->size() > MaxHeaders)
    return createStringError("the file has too many sections");
  for (const auto &H : *Headers) {
    Expected<StringRef> Name = File.getSectionName(H);
    if (!Name)
      return Name.takeError();
    StringRef Bytes = H.sh_type == ELF::SHT_NOBITS
                          ? ""
                          : Contents.substr(H.sh_offset, H.sh_size);
    Result.Sections.push_back(
        {{H.sh_name, H.sh_type, H.sh_flags, H.sh_addr, H.sh_offset, H.sh_size,
          H.sh_link, H.sh_info, H.sh_addralign, H.sh_entsize},
         *Name,
         Bytes});
    if (H.sh_type != ELF::SHT_SYMTAB || !Result.Symbols.empty())
      continue;
    Expected<StringRef> Strings = File.getStringTableForSymtab(H);
    if (!Strings)
      return Strings.takeError();
    addSymbols(Bytes, *Strings, Result.Symbols);
  }
  return Error::success();
}

template <typename ELFT>
StringRef TableReader<ELFT>::getMapped(uint64_t Address) const {
  for (const ELF::Elf64_Phdr &S : Result.Segments)
    if (S.p_type == ELF::PT_LOAD && Address - S.p_vaddr < S.p_filesz)
      return Contents.substr(S.p_offset, S.p_filesz)
          .substr(Address - S.p_vaddr);
  return {};
}

// As the dynamic linker does, this goes by the dynamic section. That gives no
// size for the symbols, but they end where the next of its tables begins.
template <typename ELFT> Error TableReader<ELFT>::readDynamicSymbols() {
  if (!Result.Dynamic.contains(ELF::DT_SYMTAB))
    return Error::success();
  uint64_t Start = Result.getDynamic(ELF::DT_SYMTAB);
  StringRef Bytes = getMapped(Start);
  for (uint64_t Tag : {ELF::DT_STRTAB, ELF::DT_HASH, ELF::DT_GNU_HASH,
                       ELF::DT_VERSYM, ELF::DT_VERDEF, ELF::DT_VERNEED,
                       ELF::DT_REL, ELF::DT_RELA, ELF::DT_JMPREL})
    if (Result.getDynamic(Tag) > Start)
      Bytes = Bytes.take_front(Result.getDynamic(Tag) - Start);
  for (const SectionHeader &S : Result.Sections)
    if (S.sh_type == ELF::SHT_DYNSYM && S.sh_addr == Start)
      Bytes = Bytes.take_front(S.sh_size);
  Result.DynamicStrings = getMapped(Result.getDynamic(ELF::DT_STRTAB))
                              .take_front(Result.getDynamic(ELF::DT_STRSZ));
  if (Bytes.empty() ||
      Result.DynamicStrings.size() < Result.getDynamic(ELF::DT_STRSZ))
    return createStringError("the dynamic symbols are not in the file");
  addSymbols(Bytes, Result.DynamicStrings, Result.DynamicSymbols);
  return Error::success();
}

template <typename ELFT> Expected<Tables> TableReader<ELFT>::run() {
  const auto &Header = File.getHeader();
  constexpr bool IsBig = ELFT::Endianness == llvm::endianness::big;
  auto FindTarget = [&](char Profile) -> const machine::Description * {
    for (const machine::Description &T : machine::getTargets())
      if (T.Files.Machine == Header.e_machine && T.IsBigEndian == IsBig &&
          (T.WordBits == 64) == ELFT::Is64Bits &&
          (!T.Files.Accepts || T.Files.Accepts(Header.e_flags, Profile)))
        return &T;
    return nullptr;
  };
  if (!FindTarget(/*Profile=*/0))
    return refuseMachine(Header.e_machine, ELFT::Is64Bits, IsBig);
  if (Header.e_type != ELF::ET_EXEC && Header.e_type != ELF::ET_DYN)
    return createStringError(
        Header.e_type == ELF::ET_REL
            ? "this is an object file; link it into an executable first"
            : "this ELF file is not an executable");
  Result.IsPositionIndependent = Header.e_type == ELF::ET_DYN;
  Result.Flags = Header.e_flags;
  Result.Entry = Header.e_entry;
  if (Error E = readSegments())
    return E;
  Error Damage = readSections();
  if (!Damage)
    Damage = readDynamicSymbols();
  if (Damage)
    return createStringError("the file is truncated or damaged: " +
                             llvm::toString(std::move(Damage)));
  Result.Target = FindTarget(readProfile(Result, ELFT::Endianness));
  if (!Result.Target)
    return refuseMachine(Header.e_machine, ELFT::Is64Bits, IsBig);
  return std::move(Result);
}

template <typename ELFT> static Expected<Tables> readAs(StringRef Contents) {
  auto File = llvm::object::ELFFile<ELFT>::create(Contents);
  if (!File)
    return File.takeError();
  return TableReader<ELFT>(Contents, std::move(*File)).run();
}

Expected<Tables> Tables::read(StringRef Contents) {
  using namespace llvm::object;
  bool Is64 = Contents.size() > ELF::EI_CLASS &&
              Contents[ELF::EI_CLASS] == ELF::ELFCLASS64;
  if (Contents.size() <
      (Is64 ? sizeof(ELF::Elf64_Ehdr) : sizeof(ELF::Elf32_Ehdr)))
    return createStringError(
        "the file is truncated: it ends within the ELF header");
  if (Contents[ELF::EI_DATA] == ELF::ELFDATA2MSB)
    return Is64 ? readAs<ELF64BE>(Contents) : readAs<ELF32BE>(Contents);
  return Is64 ? readAs<ELF64LE>(Contents) : readAs<ELF32LE>(Contents);
}
