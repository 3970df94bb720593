//===- Program.h - From a file to a module ----------------------*- C++ -*-===//
#ifndef TS_DRIVER_CHECK_PROGRAM_H
#define TS_DRIVER_CHECK_PROGRAM_H

#include "ts/Driver/Check/Options.h"
#include "ts/Support/Diagnostics.h"
#include "ts/Transforms/Instrumentation.h"

namespace ts {
struct Language {
  StringRef Name, Extension;
  Expected<std::unique_ptr<Module>> (*Lower)(const SourceFile &,
                                             const CheckOptions &);
  ArrayRef<StringRef> DefaultProperties;
  /// What -format=verdict prints for satisfies, violates and unknown.
  std::array<StringRef, 3> VerdictWords;
  bool HasFunctions;
};

/// The first is the default, for standard input.
ArrayRef<Language> getLanguages();
/// By -x, or else by the extension. \returns null if neither tells.
const Language *findLanguage(StringRef Path, const CheckOptions &Options);
/// Whether \p Path, which may be a folder, can be other than Tinyscript.
bool mayHaveFunctions(StringRef Path, const CheckOptions &Options);
/// What to check in the file at \p Path, in order.
std::vector<std::string> getProperties(StringRef Path,
                                       const CheckOptions &Options);

/// The same at the gate, where a flag adds its policy to the defaults.
std::vector<std::string> getGateProperties(StringRef Path,
                                           const CheckOptions &Options);

/// A source file, lowered, with the user's tests added and -pre assumed.
struct Program {
  static Expected<Program> load(Expected<SourceFile> Source,
                                const CheckOptions &Options);

  /// A message about a place in the module, with its source line if we have it.
  Diagnostic describe(Severity Level, SourceLoc Loc,
                      const Twine &Message) const;
  /// A copy for a policy to judge: inlined, and without the program's own
  /// assertions.
  std::unique_ptr<Module> cloneForPolicy() const;
  /// A copy whose assertions state \p Property.
  Expected<std::unique_ptr<Module>>
  instrumentFor(StringRef Property, const PolicyOptions &Options) const;
  /// The name of an argument of the entry among a witness's inputs.
  std::string getInputName(const Argument &A) const;

  SourceFile Source;
  const Language *Lang;
  /// Its contracts have been lowered, and its candidates left out.
  std::unique_ptr<Module> IR;
  /// The module with its clauses, if each function is to be judged on its own.
  std::unique_ptr<Module> Modular;
};

/// Sets the globals and arguments that \p Values name, for a run of \p M.
RunInputs bindInputs(const Program &P, const Module &M,
                     const NamedValues &Values);

/// Lowers the rules into \p M, and gives its public arguments their values.
Error addRules(Module &M, const CheckOptions &Options);
/// Finds what is wrong with the text of a rule.
Error checkRules(const CheckOptions &Options);
/// Adds comma lists of globs to \p Set, which then refers to them.
Error compileGlobs(StringRef Flag, ArrayRef<std::string> Lists, NameSet &Set);
/// The result refers to \p Options.
Expected<PolicyOptions> makePolicyOptions(const CheckOptions &Options);
} // namespace ts

#endif // TS_DRIVER_CHECK_PROGRAM_H
