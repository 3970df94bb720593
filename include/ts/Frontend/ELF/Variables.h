//===- Variables.h - From addresses to variables and fields -----*- C++ -*-===//
#ifndef TS_FRONTEND_ELF_VARIABLES_H
#define TS_FRONTEND_ELF_VARIABLES_H

#include "ts/Frontend/ELF/Image.h"

namespace ts::elf {
struct DebugInfo;

/// A number that has a name in the source, as "header.ports[1]".
struct Field {
  std::string Name;
  AddressRange Range;
};

/// A function that is waiting for a call to return.
struct CallFrame {
  /// The address of the call, and the stack pointer when the function began.
  uint64_t Call = 0, Top = 0;
  /// The general registers that point into the stack.
  std::map<machine::Register, uint64_t> Pointers;
};

/// By DWARF, or else by the symbols. What is damaged just gives no name.
class Variables {
public:
  explicit Variables(const Image &File);
  ~Variables();

  std::optional<Field> findGlobal(uint64_t Address) const;
  std::optional<Field> findLocal(uint64_t Address, const CallFrame &In) const;

private:
  const Image &File;
  std::unique_ptr<DebugInfo> Tables;
};
} // namespace ts::elf

#endif // TS_FRONTEND_ELF_VARIABLES_H
