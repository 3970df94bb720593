//===- Executables.h - What reports say of two ELF files --------*- C++ -*-===//
#ifndef TS_LIB_DRIVER_COMPARE_EXECUTABLES_H
#define TS_LIB_DRIVER_COMPARE_EXECUTABLES_H

#include "ts/Binary/Binary.h"
#include "ts/Equiv/Equiv.h"
#include "ts/Frontend/ELF/SourceLines.h"

namespace ts {
class Executables {
public:
  /// Whether either file has it.
  bool hasFunction(StringRef Name) const;
  bool hasSection(StringRef Name) const;

  /// As in "parse.c:12, parse+0x1c: strb r3, [r2]".
  std::string describe(equiv::Side S, uint32_t Address);
  /// These two are for equiv::Options. Two calls are in doubt if they differ
  /// only in registers that are not evidently arguments.
  void explain(equiv::Side S, equiv::Observation &O);
  std::string
  findDoubt(const equiv::PerSide<const equiv::Observation *> &Calls);

  equiv::PerSide<elf::Image> Files;
  equiv::PerSide<std::vector<binary::GuessedCall>> Guesses;
  bool DefaultsToThumb = false;

private:
  std::vector<const binary::GuessedCall *>
  findGuesses(equiv::Side S, const equiv::Observation &O);

  /// Both are filled on demand.
  equiv::PerSide<std::optional<elf::SourceLines>> Lines;
  equiv::PerSide<std::map<uint32_t, std::string>> Places;
};
} // namespace ts

#endif // TS_LIB_DRIVER_COMPARE_EXECUTABLES_H
