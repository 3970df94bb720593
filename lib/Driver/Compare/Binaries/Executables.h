//===- Executables.h - Two files, and the flags about them ------*- C++ -*-===//
#ifndef TS_LIB_DRIVER_COMPARE_BINARIES_EXECUTABLES_H
#define TS_LIB_DRIVER_COMPARE_BINARIES_EXECUTABLES_H

#include "ts/Binary/Binary.h"
#include "ts/Driver/Compare/Compare.h"
#include "ts/Frontend/ELF/Prototypes.h"
#include "ts/Frontend/ELF/SourceLines.h"

namespace ts {
class Executables {
public:
  /// Reads the files, and all that the flags name.
  static Expected<std::unique_ptr<Executables>>
  load(const CompareOptions &Options,
       const equiv::PerSide<std::string> &Contents);

  /// \p Entry is "NAME", "OLD:NEW" or empty.
  Expected<binary::Places> findEntry(StringRef Entry) const;
  /// By -prototypes or DWARF.
  std::optional<Type> findResultType(binary::Places Functions);
  /// The arguments for which the DWARF of both files rules out a device.
  std::set<machine::Register> findPlainPointers(binary::Places Functions);
  /// As in "parse.c:12, parse+0x1c: strb r3, [r2]".
  std::string describe(equiv::Side S, uint64_t Address);
  binary::Both<const elf::Image *> getFiles() const {
    return {&Files[equiv::Original], &Files[equiv::Patched]};
  }

  equiv::PerSide<elf::Image> Files;
  /// With the flags as they were given.
  binary::Options Model;
  equiv::PerSide<AddressRanges> Volatile;
  std::vector<equiv::PerSide<SourceLoc>> SyncPoints;

private:
  explicit Executables(const CompareOptions &Options) : Options(Options) {}
  Error loadFiles(const equiv::PerSide<std::string> &Contents);
  Error readModel();
  Error findRanges();
  Error findSyncPoints();
  Error readPrototypes();
  /// By DWARF; empty if that does not describe the function.
  const elf::Prototype &getPrototype(equiv::Side S, uint64_t CodePointer);

  const CompareOptions &Options;
  std::map<std::string, Type> Prototypes;
  /// These are filled on demand.
  equiv::PerSide<std::optional<elf::SourceLines>> Lines;
  equiv::PerSide<std::optional<std::map<uint64_t, elf::Prototype>>> Described;
  equiv::PerSide<std::map<uint64_t, std::string>> Descriptions;
};
} // namespace ts

#endif // TS_LIB_DRIVER_COMPARE_BINARIES_EXECUTABLES_H
