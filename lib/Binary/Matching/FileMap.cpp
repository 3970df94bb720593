//===- FileMap.cpp - What lies at each address of a file ------------------===//

#include "FileMap.h"

using namespace ts;
using namespace ts::binary;

FileMap::FileMap(const elf::Image &File)
    : File(File), Machine(File.getTarget()),
      Functions(elf::findFunctions(File)), Handlers(elf::findHandlers(File)) {
  for (const elf::Section &S : File.Sections)
    if (S.IsMapped && !S.Range.empty()) {
      Sections.emplace(S.Range.start(), S);
      SeparatesConstants |= S.HoldsConstants;
    }
  SeparatesConstants |= File.IsPositionIndependent && !Sections.empty();
  if (Sections.empty())
    for (auto [Index, S] : llvm::enumerate(File.Segments))
      Sections.emplace(S.Range.start(),
                       elf::Section{.Name = "segment " + std::to_string(Index),
                                    .Range = S.Range,
                                    .Bytes = S.Bytes,
                                    .HoldsCode = S.IsExecutable});

  auto Add = [&](const elf::Symbol &S) {
    if (!S.IsCode) {
      if (S.Size)
        Variables.emplace(S.Address, &S);
      return;
    }
    // Of several names, the shortest is the public one.
    StringRef &Name = FunctionNames[S.Address];
    if (Name.empty() || S.Name.size() < Name.size())
      Name = S.Name;
  };
  llvm::for_each(File.Exports, Add);
  llvm::for_each(File.Symbols, Add);
  const elf::Symbol *StartUp = File.findSymbol("__libc_start_main");
  HoldsLibrary = StartUp && StartUp->IsCode;
}

const elf::Section *FileMap::findSection(uint64_t Address) const {
  auto After = Sections.upper_bound(Address);
  if (After == Sections.begin())
    return nullptr;
  const elf::Section &Before = std::prev(After)->second;
  return Address <= Before.Range.end() ? &Before : nullptr;
}

const elf::Symbol *FileMap::findVariable(uint64_t Address) const {
  auto After = Variables.upper_bound(Address);
  if (After == Variables.begin())
    return nullptr;
  const elf::Symbol *S = std::prev(After)->second;
  return Address - S->Address < S->Size ? S : nullptr;
}

StringRef FileMap::getFunctionName(uint64_t Address) const {
  auto Found = FunctionNames.find(Address);
  return Found == FunctionNames.end() ? "" : Found->second;
}

std::optional<AddressRange>
FileMap::findStatedFunction(uint64_t Address) const {
  auto After = Functions.upper_bound(Address);
  if (After == Functions.begin())
    return std::nullopt;
  const auto &[Start, Bounds] = *std::prev(After);
  if (!Bounds.IsEndStated || Address >= Bounds.End)
    return std::nullopt;
  return AddressRange(Start, Bounds.End);
}

std::optional<std::pair<elf::Import, uint64_t>>
FileMap::findImport(uint64_t Address) const {
  for (const elf::CopiedVariable &Copy : File.Copies)
    if (Copy.Range.contains(Address))
      return std::pair<elf::Import, uint64_t>(Copy,
                                              Address - Copy.Range.start());
  if (!elf::ImportRegion.contains(Address)) {
    auto Slot = File.Imports.find(Address);
    if (Slot == File.Imports.end())
      return std::nullopt;
    return {{{.Name = Slot->second, .IsFunction = true}, 0}};
  }
  auto After = File.ImportedSymbols.upper_bound(Address);
  if (After == File.ImportedSymbols.begin() || !File.getCode(Address).empty())
    return std::nullopt;
  const auto &[Start, Symbol] = *std::prev(After);
  return {{Symbol, Address - Start}};
}

bool FileMap::isCode(uint64_t Address) const {
  const elf::Section *S = findSection(Address);
  return canRun(Address) && S && S->HoldsCode && S->Range.contains(Address);
}

bool FileMap::isMetadata(uint64_t Address) const {
  auto IsForUnwinding = [&](uint64_t At) {
    const elf::Section *S = findSection(At);
    return S &&
           (S->Name.starts_with(".eh_frame") || S->Name.starts_with(".ARM.ex"));
  };
  return File.ReadOnly.contains(Address) && !findVariable(Address) &&
         (Address < File.ProgramStart || IsForUnwinding(Address) ||
          (IsForUnwinding(Address - 1) &&
           !findSection(Address - 1)->Range.contains(Address) &&
           !(findSection(Address) && findSection(Address)->HoldsConstants)));
}

bool FileMap::isInLinkersTable(uint64_t Address) const {
  const elf::Section *S = findSection(Address);
  return S && S->Range.contains(Address) && !S->HoldsCode &&
         (S->Name.starts_with(".got") || S->Name == ".toc" ||
          S->Name == ".plt" || S->Name == ".iplt");
}

bool FileMap::mayBeAddress(uint64_t Number) const {
  return looksLikeAddress(Number) || (Other && Other->looksLikeAddress(Number));
}

bool FileMap::looksLikeAddress(uint64_t Number) const {
  if (File.IsPositionIndependent || Number == 0 || Number < File.ProgramStart)
    return false;
  if (!isCode(Number))
    return findSection(Number) || File.Writable.contains(Number);
  // Of the inside of a function only a label can be meant, and that is aligned.
  return Machine.HasThumb || Number % 4 == 0 || !findStatedFunction(Number);
}

std::optional<FileMap::Pointer> FileMap::readPointer(uint64_t Address) const {
  using enum machine::RelocationKind;
  if (auto Found = File.Relocations.find(Address);
      Found != File.Relocations.end()) {
    const elf::Relocation &Word = Found->second;
    if (!Word.Value ||
        llvm::is_contained({ThreadModule, ModuleOffset, ThreadOffset},
                           Word.Kind))
      return std::nullopt;
    return Pointer{Word.Value, false};
  }
  if (File.IsPositionIndependent || Address % Machine.getWordBytes())
    return std::nullopt;
  uint64_t Word = File.readWord(Address);
  if (isInLinkersTable(Address) &&
      (File.ReadOnly.contains(Word) || File.Writable.contains(Word) ||
       mayBeAddress(Word)))
    return Pointer{Word, false};
  if (mayBeAddress(Word))
    return Pointer{Word, true};
  return std::nullopt;
}
