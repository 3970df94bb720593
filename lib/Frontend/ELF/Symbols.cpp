//===- Symbols.cpp - Names, versions, exports and constructors ------------===//

#include "Loading.h"

using namespace ts;
using namespace ts::elf;

static uint16_t readVersionIndex(const Image &File, const Tables &From,
                                 size_t Index) {
  uint64_t Table = From.getDynamic(ELF::DT_VERSYM);
  return Table ? File.readNumber(Table + 2 * Index, 2) : 0;
}

/// Visits a list whose members have, at \p LinkAt, the distance to the next.
static void walkList(const Image &File, uint64_t Member, unsigned LinkAt,
                     unsigned &Budget, function_ref<void(uint64_t)> Visit) {
  while (Member && Budget) {
    --Budget;
    Visit(Member);
    uint64_t Distance = File.readNumber(Member + LinkAt, 4);
    Member = Distance ? Member + Distance : 0;
  }
}

std::vector<StringRef> elf::readVersions(const Image &File,
                                         const Tables &From) {
  std::map<uint16_t, StringRef> Names;
  auto Add = [&](uint64_t IndexAt, uint64_t NameAt) {
    constexpr size_t MaxNameBytes = 256;
    Names[File.readNumber(IndexAt, 2)] =
        From.DynamicStrings.substr(File.readNumber(NameAt, 4), MaxNameBytes)
            .split('\0')
            .first;
  };
  // The offsets are those of Elf_Verdef, Elf_Verneed and Elf_Vernaux.
  unsigned Budget = ELF::VERSYM_VERSION;
  walkList(File, From.getDynamic(ELF::DT_VERDEF), 16, Budget,
           [&](uint64_t At) { Add(At + 4, At + File.readNumber(At + 12, 4)); });
  walkList(File, From.getDynamic(ELF::DT_VERNEED), 12, Budget,
           [&](uint64_t Need) {
             walkList(File, Need + File.readNumber(Need + 8, 4), 12, Budget,
                      [&](uint64_t At) { Add(At + 6, At + 8); });
           });
  std::vector<StringRef> Versions;
  for (size_t Index = 0; Index < From.DynamicSymbols.size(); ++Index) {
    uint16_t Number = readVersionIndex(File, From, Index) & ELF::VERSYM_VERSION;
    Versions.push_back(Number > ELF::VER_NDX_GLOBAL ? Names[Number] : "");
  }
  return Versions;
}

void elf::resolveFunction(const Image &File, Symbol &Function) {
  uint64_t Code = File.findCallee(Function.Address);
  if (!File.getTarget().Files.HasDescriptors) {
    Function.PreludeBytes = Code - Function.Address;
    Function.Size -= std::min<uint64_t>(Function.Size, Function.PreludeBytes);
  }
  Function.IsThumb = File.getTarget().HasThumb && Code & 1;
  Function.Address = Code - Function.IsThumb;
}

static Symbol convertSymbol(const Image &File, const SymbolEntry &Entry) {
  Symbol S{Entry.Name.str(), Entry.st_value, Entry.st_size};
  bool IsFunction =
      Entry.getType() == ELF::STT_FUNC || Entry.getType() == ELF::STT_GNU_IFUNC;
  // A label in assembly has no type.
  bool IsLabel =
      Entry.getType() == ELF::STT_NOTYPE && Entry.st_shndx != ELF::SHN_ABS &&
      (!File.getCode(S.Address).empty() || File.holdsDescriptor(S.Address));
  S.IsCode = IsFunction || IsLabel;
  if (IsFunction || (IsLabel && !File.getTarget().HasThumb))
    resolveFunction(File, S);
  return S;
}

static void addSymbol(Image &File, const SymbolEntry &Entry) {
  if (Entry.Name.empty() || Entry.isUndefined())
    return;
  // Mapping symbols, as "$t" and "$d.1", tell code from data.
  if (StringRef Stem = Entry.Name.split('.').first;
      Stem.size() == 2 && Stem[0] == '$') {
    if (File.getTarget().HasThumb && (Stem == "$a" || Stem == "$t"))
      File.Modes[Entry.st_value] = Stem == "$t";
  } else if (Entry.getType() == ELF::STT_TLS) {
    File.ThreadLocals.Variables.push_back(convertSymbol(File, Entry));
  } else if (Entry.getType() <= ELF::STT_FUNC) {
    File.Symbols.push_back(convertSymbol(File, Entry));
  }
}

static void readExports(Image &File, const Tables &From,
                        ArrayRef<StringRef> Versions) {
  for (auto [Index, Entry] : llvm::enumerate(From.DynamicSymbols)) {
    unsigned Visibility = Entry.st_other & 3;
    // Each version has an absolute symbol of its name.
    if (Entry.Name.empty() || Entry.isUndefined() ||
        Entry.st_shndx == ELF::SHN_ABS ||
        Entry.getBinding() == ELF::STB_LOCAL || Visibility == ELF::STV_HIDDEN ||
        Visibility == ELF::STV_INTERNAL)
      continue;
    std::vector<Export> &List = Entry.getType() == ELF::STT_TLS
                                    ? File.ThreadLocals.Exports
                                    : File.Exports;
    List.push_back({convertSymbol(File, Entry), Versions[Index].str(),
                    !(readVersionIndex(File, From, Index) & ELF::VERSYM_HIDDEN),
                    Entry.getType() == ELF::STT_GNU_IFUNC});
  }
}

/// Descriptors have two words or three, so each word may begin one.
static void readTablePointers(Image &File, const Tables &From) {
  const machine::Description &Target = File.getTarget();
  auto Add = [&](uint64_t Pointer) {
    uint64_t Code = File.findCallee(Pointer);
    if (Code == Pointer || File.getCode(Code).empty())
      return;
    uint64_t Table =
        Target.Files.HasDescriptors
            ? File.readWord(Pointer + Target.getWordBytes())
            : *Target.Files.ReadPrelude(File.getCode(Pointer), Pointer);
    File.TablePointers.emplace(Code, Table);
  };
  if (!Target.TablePointer)
    return;
  if (const Section *Descriptors = File.findSection(".opd"))
    for (uint64_t At = 0; At < Descriptors->Bytes.size();
         At += Target.getWordBytes())
      if (uint64_t Pointer = Descriptors->Range.start() + At;
          File.readWord(Pointer) && File.getCode(File.readWord(Pointer)).size())
        Add(Pointer);
  Add(From.Entry);
  for (const SymbolEntry &S :
       llvm::concat<const SymbolEntry>(From.DynamicSymbols, From.Symbols))
    if (S.getType() == ELF::STT_FUNC && !S.isUndefined())
      Add(S.st_value);
}

/// The functions in the array that a dynamic tag or else a section gives.
static std::vector<uint64_t> readArray(const Image &File, const Tables &From,
                                       uint64_t StartTag, uint64_t SizeTag,
                                       uint32_t SectionType) {
  uint64_t Start = From.getDynamic(StartTag), Size = From.getDynamic(SizeTag);
  for (const SectionHeader &S : From.Sections)
    if (!Start && S.sh_type == SectionType)
      std::tie(Start, Size) = std::pair(S.sh_addr, S.sh_size);
  Size = File.getBytes(Start).take_front(Size).size();
  std::vector<uint64_t> Functions;
  for (uint64_t At = 0; At < Size; At += File.getTarget().getWordBytes())
    Functions.push_back(File.findCallee(File.readWord(Start + At)));
  return Functions;
}

static void readConstructors(Image &File, const Tables &From) {
  auto AddSingle = [&](std::vector<uint64_t> &To, uint64_t Tag,
                       StringRef Name) {
    const Symbol *S = From.Dynamic.empty() ? File.findSymbol(Name) : nullptr;
    if (uint64_t Pointer = From.getDynamic(Tag))
      To.push_back(File.findCallee(Pointer));
    else if (S && S->IsCode)
      To.push_back(S->getCodePointer());
  };
  File.Constructors =
      readArray(File, From, ELF::DT_PREINIT_ARRAY, ELF::DT_PREINIT_ARRAYSZ,
                ELF::SHT_PREINIT_ARRAY);
  AddSingle(File.Constructors, ELF::DT_INIT, "_init");
  llvm::append_range(File.Constructors,
                     readArray(File, From, ELF::DT_INIT_ARRAY,
                               ELF::DT_INIT_ARRAYSZ, ELF::SHT_INIT_ARRAY));
  File.Destructors = readArray(File, From, ELF::DT_FINI_ARRAY,
                               ELF::DT_FINI_ARRAYSZ, ELF::SHT_FINI_ARRAY);
  std::reverse(File.Destructors.begin(), File.Destructors.end());
  AddSingle(File.Destructors, ELF::DT_FINI, "_fini");
}

void elf::readSymbols(Image &File, const Tables &From,
                      ArrayRef<StringRef> Versions) {
  // The default version of a name comes last, so that it is the one found.
  for (bool IsHidden : {true, false})
    for (auto [Index, Entry] : llvm::enumerate(From.DynamicSymbols))
      if (IsHidden ==
          bool(readVersionIndex(File, From, Index) & ELF::VERSYM_HIDDEN))
        addSymbol(File, Entry);
  for (const SymbolEntry &Entry : From.Symbols)
    addSymbol(File, Entry);
  for (Symbol &S : File.Symbols)
    if (auto After = File.Modes.upper_bound(S.Address);
        S.IsCode && After != File.Modes.begin())
      S.IsThumb |= std::prev(After)->second;
  readExports(File, From, Versions);
  readTablePointers(File, From);
  readConstructors(File, From);
  File.Entry = File.findCallee(From.Entry);
}
