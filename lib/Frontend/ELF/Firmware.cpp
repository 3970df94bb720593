//===- Firmware.cpp - Images without headers, and vector tables -----------===//

#include "Loading.h"

using namespace ts;
using namespace ts::elf;
using llvm::createStringError;

/// The table at \p Start begins with the stack pointer. It has no stated end,
/// but an entry is null or leads to code, unless it is reserved.
static bool readVectorsAt(Image &File, uint64_t Start) {
  constexpr unsigned MaxVectors = 512;
  const machine::Description &Target = File.getTarget();
  auto IsHandler = [&](uint64_t Pointer) {
    return Pointer & 1 && !File.getCode(Pointer - 1).empty();
  };
  if (File.getBytes(Start).size() < 8 || File.readWord(Start) % 4 ||
      !IsHandler(File.readWord(Start + 4)))
    return false;
  std::vector<Symbol> Handlers;
  uint64_t End = Start + File.getBytes(Start).size();
  for (uint64_t Index = 1; Index < MaxVectors && Start + 4 * Index < End;
       ++Index) {
    uint64_t Pointer = File.readWord(Start + 4 * Index);
    bool IsOfDevice = Index >= Target.Vectors.size();
    // The start-up code may copy a handler to the RAM below the stack.
    bool IsInRAM = Pointer & 1 && Target.RAM.contains(Pointer) &&
                   Pointer < File.readWord(Start);
    if (IsOfDevice && Pointer && !IsHandler(Pointer) && !IsInRAM)
      break;
    if (!IsHandler(Pointer) && !(IsOfDevice && IsInRAM))
      continue;
    if (Pointer > Start)
      End = std::min(End, Pointer - 1);
    std::string Name =
        IsOfDevice
            ? "IRQ" + std::to_string(Index - Target.Vectors.size()) + "_Handler"
        : Target.Vectors[Index].empty() ? "Vector" + std::to_string(Index)
                                        : Target.Vectors[Index].str();
    Handlers.push_back(
        {Name, Pointer - 1, 0, /*IsCode=*/true, /*IsThumb=*/true});
    File.Exports.push_back({Handlers.back()});
  }
  File.HasVectors = true;
  if (File.getCode(File.Entry & ~uint64_t(1)).empty() || File.Sections.empty())
    File.Entry = Handlers.front().getCodePointer();
  // The file's own names take precedence.
  File.Symbols.insert(File.Symbols.begin(), Handlers.begin(), Handlers.end());
  return true;
}

void elf::readVectors(Image &File) {
  if (File.getTarget().Vectors.empty())
    return;
  for (const Section &S : File.Sections)
    if (StringRef(S.Name).contains_insensitive("vec") &&
        readVectorsAt(File, S.Range.start()))
      return;
  if (!File.Sections.empty() && readVectorsAt(File, File.ProgramStart))
    return;
  for (const Segment &S : File.Segments)
    if (S.IsExecutable && readVectorsAt(File, S.Range.start()))
      return;
}

Error elf::mapInitialData(Image &File, const Tables &From) {
  for (const ELF::Elf64_Phdr &Header : From.Segments) {
    if (File.getTarget().Vectors.empty() || Header.p_type != ELF::PT_LOAD ||
        Header.p_paddr == Header.p_vaddr || Header.p_filesz == 0)
      continue;
    Expected<AddressRange> Range =
        checkRange(File, Header.p_paddr, Header.p_filesz);
    if (!Range)
      return Range.takeError();
    StringRef Bytes =
        StringRef(*File.Contents).substr(Header.p_offset, Header.p_filesz);
    if (!overlaps(File.Writable, *Range) && !overlaps(File.ReadOnly, *Range))
      if (Error E = mapSegment(File, {*Range, Bytes}, /*IsWritable=*/false))
        return E;
  }
  return Error::success();
}

Error elf::loadROM(Image &File, const HexContents &Pieces, bool NeedsVectors) {
  constexpr size_t MaxSegments = 4096;
  const machine::Description &Target = File.getTarget();
  std::string Joined;
  std::vector<AddressRange> Ranges;
  for (const auto &[Address, Bytes] : Pieces.Runs) {
    Expected<AddressRange> Range = checkRange(File, Address, Bytes.size());
    if (!Range)
      return Range.takeError();
    Joined += Bytes;
    if (!Ranges.empty() && Ranges.back().end() == Address)
      Ranges.back() = {Ranges.back().start(), Range->end()};
    else
      Ranges.push_back(*Range);
  }
  if (Joined.empty() || Ranges.size() > MaxSegments)
    return createStringError(Joined.empty() ? "the image is empty"
                                            : "the image has too many gaps");
  File.Contents = std::make_unique<std::string>(std::move(Joined));

  if (!Target.RAM.empty())
    llvm::cantFail(mapSegment(File, {Target.RAM}, /*IsWritable=*/true));
  StringRef Rest = *File.Contents;
  for (AddressRange Range : Ranges) {
    if (Error E = mapSegment(
            File, {Range, Rest.take_front(Range.size()), /*IsExecutable=*/true},
            /*IsWritable=*/false))
      return E;
    Rest = Rest.drop_front(Range.size());
  }
  File.ProgramStart = Ranges.front().start();
  File.Entry = Pieces.Entry.value_or(File.ProgramStart) | Target.IsThumbOnly;
  readVectors(File);
  // With the wrong address, all would be compared as noise.
  if (!Target.Vectors.empty() && !File.HasVectors && !Pieces.Entry &&
      NeedsVectors)
    return createStringError(
        "the image has no vector table at " + formatAddress(File.ProgramStart) +
        "; check -base, or give the address of a function with -entry");
  return Error::success();
}
