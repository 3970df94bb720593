//===- Tables.h - The headers and symbols of an ELF file --------*- C++ -*-===//
#ifndef TS_LIB_FRONTEND_ELF_TABLES_H
#define TS_LIB_FRONTEND_ELF_TABLES_H

#include "ts/Frontend/Machine/Description.h"
#include "llvm/BinaryFormat/ELF.h"
#include "llvm/Support/Error.h"

namespace ts::elf {
namespace ELF = llvm::ELF;

struct SectionHeader : ELF::Elf64_Shdr {
  StringRef Name, Bytes;
};

struct SymbolEntry : ELF::Elf64_Sym {
  bool isUndefined() const { return st_shndx == ELF::SHN_UNDEF; }
  StringRef Name;
};

/// In one form, whatever the word size and byte order of the file.
struct Tables {
  static Expected<Tables> read(StringRef Contents);
  /// 0 if the dynamic section does not have \p Tag.
  uint64_t getDynamic(uint64_t Tag) const {
    auto Found = Dynamic.find(Tag);
    return Found == Dynamic.end() ? 0 : Found->second;
  }

  const machine::Description *Target = nullptr;
  bool IsPositionIndependent = false;
  uint32_t Flags = 0;
  uint64_t Entry = 0;
  std::vector<ELF::Elf64_Phdr> Segments;
  std::vector<SectionHeader> Sections;
  std::vector<SymbolEntry> Symbols, DynamicSymbols;
  /// The dynamic section, by tag, and the strings that it refers to.
  std::map<uint64_t, uint64_t> Dynamic;
  StringRef DynamicStrings;
};
} // namespace ts::elf

#endif // TS_LIB_FRONTEND_ELF_TABLES_H
