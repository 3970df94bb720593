//===- Request.h - What is asked of the C compiler --------------*- C++ -*-===//
#ifndef TS_FRONTEND_C_REQUEST_H
#define TS_FRONTEND_C_REQUEST_H

// Only ts-cc links Clang. The other tools keep one `ts-cc -serve` running, and
// exchange one line with it for each file.

#include "ts/Frontend/CFamily/Dialect.h"
#include "ts/IR/Module.h"

namespace ts::c {
inline constexpr CheckSet DefaultChecks{
    .Division = true, .Shift = true, .Bounds = true};

/// Each field holds a flag's value as it was typed.
struct CompileOptions {
  std::string Standard, Entry, IntWidth;
  /// Lowers every function of the file, even if there is an entry.
  bool Modular = false;
  std::vector<std::string> Checks, IncludeDirectories, Defines;
  /// For comparing programs: exit() and calls of functions with no body become
  /// effects, and globals exist even if nothing uses them.
  bool KeepsEffects = false;
};

/// Has ts-cc lower \p Source. It is looked for beside this program, and then on
/// the PATH.
Expected<std::unique_ptr<Module>>
requestLowering(const SourceFile &Source, const CompileOptions &Options);

using Lowerer = function_ref<Expected<std::unique_ptr<Module>>(
    const SourceFile &, const CompileOptions &)>;
/// The other end: answers the requests on standard input, until it is closed.
void serveRequests(Lowerer Lower, raw_ostream &OS);
} // namespace ts::c

#endif // TS_FRONTEND_C_REQUEST_H
