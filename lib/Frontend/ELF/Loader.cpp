//===- Loader.cpp - From the bytes of a file to an image ------------------===//

#include "Loading.h"
#include "ts/Support/Diagnostics.h"
#include "ts/Support/Text.h"
#include "llvm/Support/MathExtras.h"

using namespace ts;
using namespace ts::elf;
using llvm::createStringError;

static constexpr size_t MaxImageBytes = 256 << 20;

Expected<AddressRange> elf::checkRange(const Image &File, uint64_t Start,
                                       uint64_t Size) {
  uint64_t End =
      File.getTarget().WordBits == 32 ? uint64_t(1) << 32 : UINT64_MAX - 0xffff;
  if (Start > End || Size > End - Start)
    return createStringError("what lies at " + formatAddress(Start) +
                             " runs past the end of memory");
  return rangeAt(Start, Size);
}

Error elf::mapSegment(Image &File, Segment New, bool IsWritable) {
  if (New.Range.intersects(Reserved))
    return createStringError(
        "a segment lies between " + formatAddress(Reserved.start()) + " and " +
        formatAddress(Reserved.end()) + ", where the stack and the heap go");
  File.Segments.push_back(New);
  AddressRanges &Other = IsWritable ? File.ReadOnly : File.Writable;
  if (overlaps(Other, New.Range))
    Other = subtract(Other, New.Range);
  (IsWritable ? File.Writable : File.ReadOnly).insert(New.Range);
  return Error::success();
}

void elf::protect(Image &File, AddressRange Range) {
  if (!File.Writable.contains(Range))
    return;
  File.Writable = subtract(File.Writable, Range);
  File.ReadOnly.insert(Range);
}

static Error mapSegments(Image &File, const Tables &From,
                         const LoadOptions &Options) {
  for (unsigned Index : llvm::concat<const unsigned>(Options.SkippedSegments,
                                                     Options.ReadOnlySegments))
    if (Index >= From.Segments.size() ||
        From.Segments[Index].p_type != ELF::PT_LOAD)
      return createStringError("program header " + Twine(Index) +
                               " is not a loadable segment");
  for (auto [Index, Header] : llvm::enumerate(From.Segments)) {
    if (Header.p_type != ELF::PT_LOAD || Header.p_memsz == 0 ||
        llvm::is_contained(Options.SkippedSegments, Index))
      continue;
    if (Header.p_filesz > Header.p_memsz)
      return createStringError("segment " + Twine(Index) +
                               " has more contents than its size");
    Expected<AddressRange> Range =
        checkRange(File, Header.p_vaddr, Header.p_memsz);
    if (!Range)
      return Range.takeError();
    StringRef Bytes =
        StringRef(*File.Contents).substr(Header.p_offset, Header.p_filesz);
    bool IsWritable = Header.p_flags & ELF::PF_W &&
                      !llvm::is_contained(Options.ReadOnlySegments, Index);
    if (Error E =
            mapSegment(File, {*Range, Bytes, (Header.p_flags & ELF::PF_X) != 0},
                       IsWritable))
      return E;
  }
  if (File.Segments.empty())
    return createStringError("the file has no loadable segment");
  return Error::success();
}

/// Whether only the dynamic linker writes to this section.
static bool isLinkersTable(const SectionHeader &S) {
  return S.Name.starts_with(".got") ||
         llvm::is_contained<StringRef>({".toc", ".opd", ".branch_lt"},
                                       S.Name) ||
         llvm::is_contained<uint32_t>(
             {ELF::SHT_PREINIT_ARRAY, ELF::SHT_INIT_ARRAY, ELF::SHT_FINI_ARRAY},
             S.sh_type);
}

static Error mapSections(Image &File, const Tables &From,
                         const LoadOptions &Options) {
  for (const SectionHeader &Header : From.Sections) {
    Expected<AddressRange> Range =
        checkRange(File, Header.sh_addr, Header.sh_size);
    if (!Range)
      return Range.takeError();
    Section S{Header.Name.str(), *Range, Header.Bytes};
    bool IsMapped = Header.sh_flags & ELF::SHF_ALLOC;
    bool IsWritable = Header.sh_flags & ELF::SHF_WRITE;
    S.IsMapped = IsMapped && !(Header.sh_flags & ELF::SHF_TLS &&
                               Header.sh_type == ELF::SHT_NOBITS);
    S.HoldsCode = Header.sh_flags & ELF::SHF_EXECINSTR;
    S.HoldsConstants = IsMapped && (S.Name.starts_with(".rodata") ||
                                    S.Name.starts_with(".data.rel.ro"));
    if (IsMapped && Header.sh_type == ELF::SHT_PROGBITS &&
        S.Name != ".interp" &&
        (!File.ProgramStart || Header.sh_addr < File.ProgramStart))
      File.ProgramStart = Header.sh_addr;
    if (IsMapped && (!IsWritable || S.HoldsConstants || isLinkersTable(Header)))
      protect(File, S.Range);
    if (llvm::is_contained(Options.AddedSections, S.Name))
      if (Error E = mapSegment(File, {S.Range, S.Bytes, /*IsExecutable=*/true},
                               IsWritable))
        return E;
    File.Sections.push_back(std::move(S));
  }
  return Error::success();
}

/// The program headers that map nothing.
static Error readOtherSegments(Image &File, const Tables &From) {
  bool HasInterpreter = false;
  for (const ELF::Elf64_Phdr &Header : From.Segments) {
    HasInterpreter |= Header.p_type == ELF::PT_INTERP;
    if (Header.p_type != ELF::PT_TLS && Header.p_type != ELF::PT_GNU_RELRO)
      continue;
    Expected<AddressRange> Range =
        checkRange(File, Header.p_vaddr, Header.p_filesz);
    if (!Range)
      return Range.takeError();
    if (Header.p_type == ELF::PT_TLS) {
      int64_t Offset = File.getTarget().Files.ThreadBlockOffset;
      if (Offset > 0 && Header.p_align)
        Offset = static_cast<int64_t>(llvm::alignTo(Offset, Header.p_align));
      File.ThreadLocals = {Offset, Header.p_memsz, *Range};
    } else if (From.Sections.empty()) {
      protect(File, *Range);
    }
  }
  // The C library has an interpreter too, and a static PIE has none.
  auto Flags = From.Dynamic.find(ELF::DT_FLAGS_1);
  bool IsMarkedAsProgram =
      Flags != From.Dynamic.end() && Flags->second & ELF::DF_1_PIE;
  File.IsLibrary = From.IsPositionIndependent && !IsMarkedAsProgram &&
                   (!HasInterpreter || From.Dynamic.contains(ELF::DT_SONAME));
  return Error::success();
}

static Error loadELF(Image &File, const LoadOptions &Options) {
  Expected<Tables> From = Tables::read(*File.Contents);
  if (!From)
    return From.takeError();
  File.Arch = Options.Arch.value_or(From->Target->Arch);
  // Only the profile of ARM may go unstated.
  if (File.Arch != From->Target->Arch &&
      !(File.getTarget().IsThumbOnly && From->Target->HasThumb))
    return createStringError("this file is for " + From->Target->Name +
                             ", but -arch is " + File.getTarget().Name);
  File.IsPositionIndependent = From->IsPositionIndependent;
  File.MayPassFloatsAsIntegers =
      File.getTarget().Files.FloatRegistersFlag & ~From->Flags;
  if (Error E = mapSegments(File, *From, Options))
    return E;
  if (Error E = mapInitialData(File, *From))
    return E;
  if (Error E = mapSections(File, *From, Options))
    return E;
  if (Error E = readOtherSegments(File, *From))
    return E;
  std::vector<StringRef> Versions = readVersions(File, *From);
  if (Error E = link(File, *From, Versions))
    return E;
  readSymbols(File, *From, Versions);
  readVectors(File);
  return Error::success();
}

static Error loadHeadless(Image &File, const LoadOptions &Options) {
  bool IsHex = isIntelHex(*File.Contents) ||
               StringRef(File.Name).ends_with_insensitive(".hex");
  if (!Options.Arch)
    return createStringError(
        IsHex
            ? "an Intel HEX file does not name its processor; give -arch"
            : "this is not an ELF file; for a raw image, give -arch and -base");
  File.Arch = *Options.Arch;
  if (!IsHex && !Options.Base)
    return createStringError("this is neither an ELF file nor Intel HEX; for a "
                             "raw image, give its address with -base");
  if (!IsHex)
    return loadROM(File, {{{*Options.Base, *File.Contents}}},
                   Options.NeedsEntry);
  Expected<SourceFile> Text =
      SourceFile::create(File.Name, *File.Contents, MaxImageBytes);
  Expected<HexContents> Pieces = Text ? readIntelHex(*Text) : Text.takeError();
  return Pieces ? loadROM(File, *Pieces, Options.NeedsEntry)
                : Pieces.takeError();
}

bool elf::hasMagic(StringRef Contents) {
  return Contents.starts_with(ELF::ElfMagic);
}

Expected<Image> Image::load(StringRef Name, std::string Contents,
                            const LoadOptions &Options) {
  Image Result;
  Result.Name = Name;
  Result.Contents = std::make_unique<std::string>(std::move(Contents));
  Error E = hasMagic(*Result.Contents) ? loadELF(Result, Options)
                                       : loadHeadless(Result, Options);
  if (E.isA<DiagnosticError>())
    return E;
  if (E)
    return makeError(Name, {}, printable(llvm::toString(std::move(E))));
  return Result;
}

Expected<Image> Image::read(StringRef Path, const LoadOptions &Options) {
  Expected<std::string> Contents = readFile(Path, MaxImageBytes);
  if (!Contents)
    return Contents.takeError();
  return load(Path, std::move(*Contents), Options);
}
