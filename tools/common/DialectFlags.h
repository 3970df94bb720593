//===- DialectFlags.h - The flags for SimpleC and C -------------*- C++ -*-===//
#ifndef TS_TOOLS_COMMON_DIALECTFLAGS_H
#define TS_TOOLS_COMMON_DIALECTFLAGS_H

#include "common/Tool.h"

namespace ts {
class DialectFlags {
public:
  /// \p MacroFlag names the flag that defines a macro.
  explicit DialectFlags(llvm::StringRef MacroFlag = "D")
      : Defines(MacroFlag, Help("Define a C macro"), Takes("name[=value]"),
                llvm::cl::Prefix, Ours) {}

  /// Sets the fields of the same names.
  template <typename OptionsType> void copyTo(OptionsType &Options) const {
    Options.Standard = Standard;
    Options.Entry = Entry;
    Options.IntWidth = IntWidth;
    Options.Modular = Modular;
    Options.Checks.assign(Checks.begin(), Checks.end());
    Options.IncludeDirectories.assign(Includes.begin(), Includes.end());
    Options.Defines.assign(Defines.begin(), Defines.end());
  }

private:
  using Help = llvm::cl::desc;
  using Takes = llvm::cl::value_desc;
  llvm::cl::cat Ours{toolCategory()};

  llvm::cl::opt<std::string> Standard{
      "std", Help("simplec, or a C standard (default: gnu17)"), Takes("name"),
      Ours};
  llvm::cl::opt<std::string> Entry{
      "entry", Help("The function to start at (default: main)"), Takes("name"),
      Ours};
  llvm::cl::opt<std::string> IntWidth{"int-width",
                                      Help("The bits in C's int (default: 32)"),
                                      Takes("1..64|unbounded"), Ours};
  llvm::cl::opt<bool> Modular{
      "modular",
      Help("Judge each function alone, and each call by its contract"), Ours};
  llvm::cl::list<std::string> Checks{
      "check",
      Help("What fails in C: division, shift, bounds (the default), overflow; "
           "or default, all, none"),
      Takes("a,b"), llvm::cl::CommaSeparated, Ours};
  llvm::cl::list<std::string> Includes{"I", Help("Look for C headers here"),
                                       Takes("folder"), llvm::cl::Prefix, Ours};
  llvm::cl::list<std::string> Defines;
};
} // namespace ts

#endif // TS_TOOLS_COMMON_DIALECTFLAGS_H
