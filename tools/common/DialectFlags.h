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
    Options.Undefines.assign(Undefines.begin(), Undefines.end());
    Options.Included.assign(Included.begin(), Included.end());
    Options.SystemDirectories.assign(SystemDirectories.begin(),
                                     SystemDirectories.end());
    Options.Target = Is32Bit ? "32" : Is64Bit ? "64" : Target.getValue();
    Options.HasUnsignedChar = HasUnsignedChar;
    Options.Competition = Competition;
    Options.BuildDirectory = BuildDirectory;
    Options.IgnoresAssertions = IgnoresAssertions;
    Options.MallocNeverFails = MallocNeverFails;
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
      Help("What fails in C: division, shift, bounds, pointer (the default), "
           "overflow, leak, uninit, conversion, unsigned-overflow; or default, "
           "all, "
           "none"),
      Takes("a,b"), llvm::cl::CommaSeparated, Ours};
  llvm::cl::list<std::string> Includes{"I", Help("Look for C headers here"),
                                       Takes("folder"), llvm::cl::Prefix, Ours};
  llvm::cl::list<std::string> Defines;
  llvm::cl::list<std::string> Undefines{"U", Help("Undefine a C macro"),
                                        Takes("name"), llvm::cl::Prefix, Ours};
  llvm::cl::list<std::string> Included{
      "include", Help("Include this header before each C file"), Takes("file"),
      Ours};
  llvm::cl::list<std::string> SystemDirectories{
      "isystem", Help("Look for system headers here"), Takes("folder"),
      llvm::cl::Prefix, Ours};
  llvm::cl::opt<bool> Is32Bit{"m32", Help("Give C's long and pointers 32 bits"),
                              Ours};
  llvm::cl::opt<bool> Is64Bit{"m64", Help("Give C's long and pointers 64 bits"),
                              Ours};
  llvm::cl::opt<std::string> Target{
      "target", Help("Take C's types and headers from this machine"),
      Takes("triple"), Ours};
  llvm::cl::opt<bool> HasUnsignedChar{"funsigned-char",
                                      Help("Make C's char unsigned"), Ours};
  llvm::cl::opt<std::string> Competition{
      "svcomp",
      Help("Follow SV-COMP's rules for unreach-call, no-overflow, "
           "valid-memsafety or a .prp file"),
      Takes("property"), Ours};
  llvm::cl::opt<std::string> BuildDirectory{
      "p", Help("Take each C file's flags from compile_commands.json here"),
      Takes("folder"), Ours};
  llvm::cl::opt<bool> IgnoresAssertions{
      "no-assertions", Help("Let a failed assertion only end the run"), Ours};
  llvm::cl::opt<bool> MallocNeverFails{
      "no-malloc-may-fail", Help("Let allocation never give null"), Ours};
};
} // namespace ts

#endif // TS_TOOLS_COMMON_DIALECTFLAGS_H
