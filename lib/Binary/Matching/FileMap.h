//===- FileMap.h - What lies at each address of a file ----------*- C++ -*-===//
#ifndef TS_LIB_BINARY_MATCHING_FILEMAP_H
#define TS_LIB_BINARY_MATCHING_FILEMAP_H

#include "ts/Frontend/ELF/Functions.h"
#include "ts/Frontend/ELF/Handlers.h"

namespace ts::binary {
/// What a file's own tables say, indexed by address.
class FileMap {
public:
  explicit FileMap(const elf::Image &File);

  /// The mapped section around \p Address, or else its segment; or else the one
  /// that ends there.
  const elf::Section *findSection(uint64_t Address) const;
  /// The variable or constant whose size covers \p Address.
  const elf::Symbol *findVariable(uint64_t Address) const;
  /// The name of the function that starts at \p Address; or empty.
  StringRef getFunctionName(uint64_t Address) const;
  /// The bytes of the function around \p Address, if the file states its end.
  std::optional<AddressRange> findStatedFunction(uint64_t Address) const;
  /// The symbol of another file at \p Address, and the offset into it.
  std::optional<std::pair<elf::Import, uint64_t>>
  findImport(uint64_t Address) const;

  /// A patch may hide code in any executable segment, but a pointer is taken to
  /// lead to code only in a section for that.
  bool canRun(uint64_t Address) const {
    return Address >= File.ProgramStart && !File.getCode(Address).empty();
  }
  bool isCode(uint64_t Address) const;
  /// Whether it is in the headers or the tables for unwinding, which only
  /// describe the rest.
  bool isMetadata(uint64_t Address) const;
  /// Whether it is in a table of addresses that the linker has made.
  bool isInLinkersTable(uint64_t Address) const;
  /// Whether a number with no relocation may yet be an address.
  bool mayBeAddress(uint64_t Number) const;

  struct Pointer {
    uint64_t Address;
    /// It may be a number that only looks like an address.
    bool IsGuess;
  };
  /// What the word at \p Address points to, if it is a pointer.
  std::optional<Pointer> readPointer(uint64_t Address) const;

  const elf::Image &File;
  const machine::Description &Machine;
  const std::map<uint64_t, elf::FunctionBounds> Functions;
  /// By the start of the function that they belong to.
  const std::map<uint64_t, elf::Handlers> Handlers;
  /// The first symbol with a size at each address.
  std::map<uint64_t, const elf::Symbol *> Variables;
  /// By their start.
  std::map<uint64_t, elf::Section> Sections;
  /// Whether constants have a section apart from the code.
  bool SeparatesConstants = false;
  /// Whether the C library is in the file.
  bool HoldsLibrary = false;
  /// The file that this is compared with. A number must count in both or none.
  const FileMap *Other = nullptr;

private:
  bool looksLikeAddress(uint64_t Number) const;

  std::map<uint64_t, StringRef> FunctionNames;
};
} // namespace ts::binary

#endif // TS_LIB_BINARY_MATCHING_FILEMAP_H
