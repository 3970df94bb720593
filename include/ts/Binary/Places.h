//===- Places.h - Addresses in the user's terms -----------------*- C++ -*-===//
#ifndef TS_BINARY_PLACES_H
#define TS_BINARY_PLACES_H

#include "ts/Binary/Correspondence.h"

namespace ts::binary {
inline const AddressRange HeapRegion{elf::Reserved.start(), 0x6bff'0000},
    /// For what the C library keeps, such as `errno`.
    LibraryRegion{HeapRegion.end(), 0x6c00'0000},
    StackRegion{LibraryRegion.end(), elf::ImportRegion.start()};
inline constexpr uint64_t InitialStackPointer = 0x6cff'0000;
/// An address below this is a null pointer with an offset.
inline constexpr uint64_t NullBytes = 4096;

/// Where the model has each file. What the new one shares with the old lies in
/// the old one's home.
struct Layout {
  /// Both at their own addresses.
  static Layout byAddress(const elf::Image &File);
  /// Nothing if the files are too large, or lie in the way.
  static std::optional<Layout> apart(Both<const elf::Image *> Files);

  /// The file whose home has \p Address, and the address in that.
  std::optional<std::pair<Version, uint64_t>> locate(uint64_t Address) const;
  const elf::Symbol *findVariable(uint64_t Address) const;
  /// A name for the byte at \p Address that no other byte has.
  std::string nameData(uint64_t Address) const;

  Both<const elf::Image *> Files = {};
  Both<AddressRange> Homes;
  /// What is added to an address of the file.
  Both<uint64_t> Shifts = {};
};

/// The code pointer for a symbol, a symbol plus an offset or an address. An
/// empty \p Spelling is the file's entry point.
Expected<uint64_t> findCode(const elf::Image &File, StringRef Spelling,
                            bool DefaultsToThumb);

/// As in "parse+0x1c: strb r3, [r2]".
std::string describeInstruction(const elf::Image &File, uint64_t Address,
                                bool DefaultsToThumb);
} // namespace ts::binary

#endif // TS_BINARY_PLACES_H
