//===- Image.h - An executable, as it lies in memory ------------*- C++ -*-===//
#ifndef TS_FRONTEND_ELF_IMAGE_H
#define TS_FRONTEND_ELF_IMAGE_H

// A "code pointer" is the address of an instruction, with bit 0 set for Thumb.
// What a program holds as a pointer to a function may be something else, such
// as the address of a descriptor: Image::findCallee goes from that to the code.

#include "ts/Frontend/Machine/Description.h"
#include "ts/Support/Ranges.h"
#include "llvm/Support/Error.h"
#include <map>

namespace ts::elf {
using machine::Architecture;
using machine::RelocationKind;

/// As in "0x3f000".
std::string formatAddress(uint64_t Address);

using ByteReader = function_ref<uint8_t(uint64_t Address)>;
/// Of up to 8 bytes, in the target's byte order.
uint64_t readNumber(const machine::Description &Target, uint64_t Address,
                    unsigned Bytes, ByteReader ReadByte);
/// The text at \p Address, if it lies in \p Within up to its NUL.
std::optional<std::string> readString(const AddressRanges &Within,
                                      uint64_t Address, ByteReader ReadByte);

/// What no file may map, on any target. The heap, the stack and the imports go
/// there.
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
  bool IsMapped = false, HoldsCode = false;
};

struct Symbol {
  uint64_t getCodePointer() const { return Address | IsThumb; }

  std::string Name;
  /// Of a function, where direct calls go: past any descriptor or prelude.
  uint64_t Address = 0, Size = 0;
  bool IsCode = false, IsThumb = false;
  /// How far before the address other tools take the function to start.
  unsigned PreludeBytes = 0;
};

/// A function or variable that other files can use.
struct Export : Symbol {
  /// As in "f", "f@@V2" for the default version, or "f@V1".
  std::string getVersionedName() const;

  std::string Version;
  bool IsDefaultVersion = true;
  /// Whether the code only chooses the function that callers get.
  bool IsIndirect = false;
};

/// A symbol that another file defines, or that is chosen at run time.
struct Import {
  std::string Name, Version;
  /// A weak one may be missing, and its address is then null.
  bool IsWeak = false;
  /// Both are false if the file does not say.
  bool IsFunction = false, IsVariable = false;
};

/// A variable of another file that lives in this one, as `stdout` may.
struct CopiedVariable : Import {
  AddressRange Range;
};

/// A word that the dynamic linker fills in.
struct Relocation {
  RelocationKind Kind;
  /// What it then holds. If it is in Image::Unresolved, this is the function
  /// that chooses, or else nothing.
  uint64_t Value = 0;
  /// If the value is computed from an import, the address of that; or else 0.
  uint64_t ImportAddress = 0;
};

/// The file's own thread-local variables. They are laid out as an executable's
/// are, and each imported one lies as far from the thread pointer as its
/// address in ImportRegion says. Relocations are filled in so that
/// `__tls_get_addr(p)` is the thread pointer + `p[0]` + `p[1]`.
struct ThreadBlock {
  /// From the thread pointer.
  int64_t Offset = 0;
  uint64_t Size = 0;
  /// Where the first contents are in memory. The rest are zero.
  AddressRange Initializer;
  /// Their addresses are offsets in the block.
  std::vector<Symbol> Variables;
  std::vector<Export> Exports;
};

struct LoadOptions {
  /// Sections to map, as code, although no segment does.
  std::vector<std::string> AddedSections;
  /// Positions in the table of program headers.
  std::vector<unsigned> SkippedSegments, ReadOnlySegments;
  /// The target of an image that is not ELF, and where a raw one lies.
  std::optional<Architecture> Arch;
  std::optional<uint64_t> Base;
  /// Whether such an image must itself tell where it starts.
  bool NeedsEntry = false;
};

/// Whether \p Contents begins as an ELF file does.
bool hasMagic(StringRef Contents);
bool isIntelHex(StringRef Contents);

struct Image {
  /// Maps an executable, or a PIE or library at base 0, and relocates it. With
  /// a target in \p Options, it also takes Intel HEX, or else raw bytes.
  static Expected<Image> load(StringRef Name, std::string Contents,
                              const LoadOptions &Options = {});
  static Expected<Image> read(StringRef Path, const LoadOptions &Options = {});

  const machine::Description &getTarget() const {
    return machine::describe(Arch);
  }
  bool isBigEndian() const { return getTarget().IsBigEndian; }
  /// What memory holds when the program starts; 0 where nothing is mapped.
  uint8_t readByte(uint64_t Address) const;
  /// Of up to 8 bytes.
  uint64_t readNumber(uint64_t Address, unsigned Bytes) const;
  uint64_t readWord(uint64_t Address) const {
    return readNumber(Address, getTarget().getWordBytes());
  }
  /// The text at \p Address, if it is read-only up to its NUL.
  std::optional<std::string> readString(uint64_t Address) const;
  /// The bytes from \p Address to the end of its executable segment, if any.
  ArrayRef<uint8_t> getCode(uint64_t Address) const;
  /// The same for any segment, as the file has them: before relocation.
  StringRef getBytes(uint64_t Address) const;

  /// Whether \p Address is in the section for descriptors of functions.
  bool holdsDescriptor(uint64_t Address) const;
  /// The code pointer for a pointer to a function.
  uint64_t findCallee(uint64_t FunctionPointer) const;
  /// What the target's table pointer must hold when the function at \p Address
  /// begins; nothing if the target has none, or the file does not tell.
  std::optional<uint64_t> findTablePointer(uint64_t Address) const;

  const Section *findSection(StringRef SectionName) const;
  /// The last symbol of that name, so that a hint takes precedence.
  const Symbol *findSymbol(StringRef SymbolName) const;
  /// The symbol that covers \p Address; for code, or else the nearest before.
  const Symbol *findSymbolAt(uint64_t Address, bool IsCode) const;
  /// As in "parse+0x1c", or just the address if no symbol covers it.
  std::string describe(uint64_t Address, bool IsCode) const;
  /// By the target, the mapping symbols or the function around \p Address, if
  /// any tell.
  std::optional<bool> isThumbAt(uint64_t Address) const;

  std::string Name;
  /// The segments and sections point into this.
  std::unique_ptr<const std::string> Contents;
  Architecture Arch = {};
  /// Whether it can be loaded anywhere, so that each address in its data has a
  /// relocation; and whether it is also a library rather than a program.
  bool IsPositionIndependent = false, IsLibrary = false;
  /// Whether it has a vector table, whose handlers are its exports.
  bool HasVectors = false;
  bool MayPassFloatsAsIntegers = true;
  /// A code pointer.
  uint64_t Entry = 0;
  /// Only headers and the linker's tables lie below this.
  uint64_t ProgramStart = 0;
  std::vector<Segment> Segments;
  std::vector<Section> Sections;
  std::vector<Symbol> Symbols;
  std::vector<Export> Exports;
  /// Code pointers, in the order in which they run.
  std::vector<uint64_t> Constructors, Destructors;
  ThreadBlock ThreadLocals;

  /// Together, all that is mapped. The tables that the dynamic linker fills in
  /// count as read-only.
  AddressRanges ReadOnly, Writable;
  /// By address. They do not overlap.
  std::map<uint64_t, Relocation> Relocations;
  /// The words whose relocations depend on the running process.
  AddressRanges Unresolved;
  /// The undefined symbol that a jump to each of these addresses calls.
  std::map<uint64_t, std::string> Imports;
  /// More on those of them that are in ImportRegion.
  std::map<uint64_t, Import> ImportedSymbols;
  /// They are writable, and the file does not have their contents.
  std::vector<CopiedVariable> Copies;

  /// From `$a` and `$t`: whether the code from each address on is Thumb.
  std::map<uint64_t, bool> Modes;
  /// By the address of a function, where descriptors or preludes tell.
  std::map<uint64_t, uint64_t> TablePointers;
};
} // namespace ts::elf

#endif // TS_FRONTEND_ELF_IMAGE_H
