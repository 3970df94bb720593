//===- Image.h - An executable, as it lies in memory ------------*- C++ -*-===//
#ifndef TS_FRONTEND_ELF_IMAGE_H
#define TS_FRONTEND_ELF_IMAGE_H

#include "ts/Frontend/Machine/Description.h"
#include "ts/Support/Ranges.h"
#include "llvm/Support/Error.h"
#include <map>

namespace ts::elf {
using machine::Architecture;

/// As in "0x3f000".
std::string formatAddress(uint64_t Address);

/// What no file may map. The heap, the stack and the imports go there.
inline const AddressRange Reserved{0x6200'0000, 0x6e00'0000};
/// Each imported symbol gets an address here, which depends on its name alone.
inline const AddressRange ImportRegion{0x6d00'0000, Reserved.end()};

struct Segment {
  AddressRange Range;
  /// The rest of the range is zero.
  StringRef Bytes;
  bool IsExecutable = false;
};

struct Section {
  std::string Name;
  AddressRange Range;
  /// Empty for a section that starts as zeros.
  StringRef Bytes;
  /// Whether it holds constants of the program, rather than code or tables for
  /// the linker.
  bool HoldsConstants = false;
};

struct Symbol {
  std::string Name;
  uint32_t Address = 0, Size = 0;
  bool IsCode = false, IsThumb = false;
};

struct LoadOptions {
  /// Sections to map, as code, although no segment does.
  std::vector<std::string> AddedSections;
  /// Positions in the table of program headers.
  std::vector<unsigned> SkippedSegments, ReadOnlySegments;
};

/// Whether \p Contents begins as an ELF file does.
bool hasMagic(StringRef Contents);

struct Image {
  /// Maps an executable or a PIE at base 0, and applies its relocations.
  static Expected<Image> load(StringRef Name, std::string Contents,
                              const LoadOptions &Options = {});
  static Expected<Image> read(StringRef Path, const LoadOptions &Options = {});

  bool isBigEndian() const { return Arch == Architecture::PPC32; }
  /// What memory holds when the program starts; 0 where nothing is mapped.
  uint8_t readByte(uint32_t Address) const;
  uint32_t readNumber(uint32_t Address, unsigned Bytes) const;
  /// The text at \p Address, if it is read-only up to its NUL.
  std::optional<std::string> readString(uint32_t Address) const;
  /// The bytes from \p Address to the end of its executable segment, if any.
  ArrayRef<uint8_t> getCode(uint32_t Address) const;

  const Section *findSection(StringRef SectionName) const;
  /// The last symbol of that name, so that a hint takes precedence.
  const Symbol *findSymbol(StringRef SymbolName) const;
  /// The symbol that covers \p Address; for code, or else the nearest before.
  const Symbol *findSymbolAt(uint32_t Address, bool IsCode) const;
  /// As in "parse+0x1c", or just the address if no symbol covers it.
  std::string describe(uint32_t Address, bool IsCode) const;
  /// By the mapping symbols or the function around \p Address, if any tell.
  std::optional<bool> isThumbAt(uint32_t Address) const;

  std::string Name;
  /// The segments and sections point into this.
  std::unique_ptr<const std::string> Contents;
  Architecture Arch = Architecture::ARM;
  /// With bit 0 set for Thumb.
  uint32_t Entry = 0;
  /// Only headers and the linker's tables lie below this.
  uint32_t ProgramStart = 0;
  std::vector<Segment> Segments;
  std::vector<Section> Sections;
  std::vector<Symbol> Symbols;
  /// Together, all that is mapped. The tables that the dynamic linker fills in
  /// count as read-only.
  AddressRanges ReadOnly, Writable;
  /// The bytes that relocations have changed.
  std::map<uint32_t, uint8_t> Relocated;
  /// The words whose relocations depend on the running process.
  AddressRanges Unresolved;
  /// The undefined symbol that a jump to each of these addresses calls.
  std::map<uint32_t, std::string> Imports;
  /// From `$a` and `$t`: whether the code from each address on is Thumb.
  std::map<uint32_t, bool> Modes;
};
} // namespace ts::elf

#endif // TS_FRONTEND_ELF_IMAGE_H
