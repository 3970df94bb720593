//===- Request.h - What is asked of the C compiler --------------*- C++ -*-===//
#ifndef TS_FRONTEND_C_REQUEST_H
#define TS_FRONTEND_C_REQUEST_H

// Only ts-cc links Clang. The other tools keep one `ts-cc -serve` running, and
// exchange one line with it for each file. So it is with ts-lift, whose
// disassemblers would add half to the time that a tool takes to start.

#include "ts/Frontend/CFamily/Dialect.h"
#include "ts/IR/Module.h"

namespace ts::c {
inline constexpr CheckSet DefaultChecks{.Division = true,
                                        .Shift = true,
                                        .Bounds = true,
                                        .DivisionOverflow = true,
                                        .Pointer = true};

/// The limit on what a compiler writes: an executable, or IR.
inline constexpr size_t MaxGeneratedBytes = 256 << 20;

inline constexpr StringRef CompileCommands = "compile_commands.json";

/// Under KeepsEffects, a helper that nothing calls. It loads each global slot
/// that a function with no body can reach; there may be no such helper.
inline constexpr StringRef ReachedFromOutside = "outside.reaches";

/// Each field holds a flag's value as it was typed.
struct CompileOptions {
  std::string Standard, Entry, IntWidth;
  /// Lowers every function of the file, even if there is an entry.
  bool Modular = false;
  std::vector<std::string> Checks, IncludeDirectories, Defines;
  /// For comparing programs: exit() and calls of functions with no body become
  /// effects, and globals exist even if nothing uses them.
  bool KeepsEffects = false;
  /// The two sides of a comparison must agree on these. The second says that
  /// pointers come from outside, and may lead to the globals that can be seen
  /// there; the third names more globals that must be objects.
  bool UsesMemory = false, TakesPointers = false;
  std::vector<std::string> InMemory;
  /// Lowers nothing. Each declared function with a scalar result or none gives
  /// a global of its name, and of that type or else bool.
  bool ListsPrototypes = false;

  /// A triple, or "32" or "64" for that variant of this machine's.
  std::string Target, Competition;
  /// Where compile_commands.json is. If that file is the one to lower, all of
  /// its C files are linked.
  std::string BuildDirectory;
  std::vector<std::string> Included, SystemDirectories, Undefines;
  bool HasUnsignedChar = false, IgnoresAssertions = false,
       MallocNeverFails = false;
  /// The other files of the program; and those that were named beside it
  /// without being linked.
  std::vector<std::string> Linked, Unlinked;

  Expected<Dialect> parseDialect() const;
};

/// Has \p Tool lower the file \p Name. It is looked for beside this program,
/// and then on the PATH.
Expected<std::unique_ptr<Module>>
requestLowering(StringRef Tool, StringRef Name, StringRef Contents,
                const CompileOptions &Options);

using Lowerer = function_ref<Expected<std::unique_ptr<Module>>(
    StringRef Name, std::string Contents, const CompileOptions &)>;
/// The other end: answers the requests on standard input, until it is closed.
void serveRequests(Lowerer Lower, raw_ostream &OS);
} // namespace ts::c

#endif // TS_FRONTEND_C_REQUEST_H
