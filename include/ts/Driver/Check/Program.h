//===- Program.h - From a file to a module ----------------------*- C++ -*-===//
#ifndef TS_DRIVER_CHECK_PROGRAM_H
#define TS_DRIVER_CHECK_PROGRAM_H

#include "ts/Driver/Check/Config.h"
#include "ts/Transforms/Memory.h"

namespace ts {
/// A source file, lowered, with the user's tests added and -pre assumed.
struct Program {
  static Expected<Program> load(Expected<InputFile> Input,
                                const CheckConfig &Config);
  static Expected<Program> load(StringRef Name, StringRef Text,
                                const CheckConfig &Config = {}) {
    return load(InputFile::create(Name, Text.str(), Config), Config);
  }

  /// A message about a place in the module, with its source line if we have it.
  Diagnostic describe(Severity Level, SourceLoc Loc,
                      const Twine &Message) const;
  /// A copy for a policy to judge: inlined, and without the program's own
  /// assertions.
  std::unique_ptr<Module> cloneForPolicy() const;
  /// Fails if runs have no one place to start, as \p Property needs.
  Error requireEntry(const Policy &Property) const;
  /// A copy whose assertions state \p Property.
  Expected<std::unique_ptr<Module>>
  instrumentFor(const Policy &Property, const PolicyOptions &Options) const;
  /// The name of an argument of the entry among a witness's inputs.
  std::string getInputName(const Argument &A) const;

  SourceFile Source;
  const Language *Lang;
  /// Its contracts have been lowered, and its candidates left out.
  std::unique_ptr<Module> IR;
  /// The module with its clauses, if each function is to be judged on its own.
  std::unique_ptr<Module> Modular;
  /// The function that -entry would name; empty for a script.
  std::string EntryName;
  BrokenRule OnBrokenRule = BrokenRule::Fails;
  /// The one check to judge, by its ID; empty for all.
  std::string OnlyProperty;
  /// Whether the entry is just the first of several functions, none of which is
  /// `main` or was named.
  bool LacksEntry = false;
};

/// Sets the globals and arguments that \p Values name, for a run of \p M.
RunInputs bindInputs(const Program &P, const Module &M,
                     const NamedValues &Values);
} // namespace ts

#endif // TS_DRIVER_CHECK_PROGRAM_H
