//===- Loading.h - The steps that make an image -----------------*- C++ -*-===//
#ifndef TS_LIB_FRONTEND_ELF_LOADING_H
#define TS_LIB_FRONTEND_ELF_LOADING_H

#include "Tables.h"
#include "ts/Frontend/ELF/Image.h"
#include "ts/Support/SourceFile.h"

namespace ts::elf {
/// Fails if the range runs past the end of the target's memory.
Expected<AddressRange> checkRange(const Image &File, uint64_t Start,
                                  uint64_t Size);
/// It covers whatever was mapped there before.
Error mapSegment(Image &File, Segment New, bool IsWritable);
/// Makes \p Range read-only, if all of it is writable.
void protect(Image &File, AddressRange Range);

/// Applies the relocations, as the dynamic linker or a static executable's
/// start-up does, and finds the imports.
Error link(Image &File, const Tables &From, ArrayRef<StringRef> Versions);
/// The name of each dynamic symbol's version, or an empty one.
std::vector<StringRef> readVersions(const Image &File, const Tables &From);
/// Symbols, exports, constructors and the entry point. As they may go through
/// descriptors, this follows the relocations.
void readSymbols(Image &File, const Tables &From, ArrayRef<StringRef> Versions);
/// Moves \p Function from where a pointer to it leads to where its code is.
void resolveFunction(const Image &File, Symbol &Function);

/// Bytes by their address, as a HEX file has them.
struct HexContents {
  std::map<uint64_t, std::string> Runs;
  std::optional<uint64_t> Entry;
};
Expected<HexContents> readIntelHex(const SourceFile &Source);
/// Maps \p Pieces as code that cannot be written, beside the target's RAM.
Error loadROM(Image &File, const HexContents &Pieces, bool NeedsVectors);
/// Maps the first contents of variables where start-up code copies them from.
Error mapInitialData(Image &File, const Tables &From);
/// Names and exports the handlers, if the target and the file have a table.
void readVectors(Image &File);
} // namespace ts::elf

#endif // TS_LIB_FRONTEND_ELF_LOADING_H
