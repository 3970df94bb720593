//===- Places.h - Addresses in the user's terms -----------------*- C++ -*-===//
#ifndef TS_BINARY_PLACES_H
#define TS_BINARY_PLACES_H

#include "ts/Frontend/ELF/Image.h"

namespace ts::binary {
/// The code at a symbol, a symbol plus an offset or an address, with bit 0 set
/// for Thumb. An empty \p Spelling is the file's entry point.
Expected<uint32_t> findCode(const elf::Image &File, StringRef Spelling,
                            bool DefaultsToThumb);

/// A name for the byte at \p Address that no other byte has.
std::string nameData(const elf::Image &File, uint32_t Address);

/// As in "parse+0x1c: strb r3, [r2]".
std::string describeInstruction(const elf::Image &File, uint32_t Address,
                                bool DefaultsToThumb);
} // namespace ts::binary

#endif // TS_BINARY_PLACES_H
