//===- Languages.h - The front ends -----------------------------*- C++ -*-===//
#ifndef TS_DRIVER_CHECK_LANGUAGES_H
#define TS_DRIVER_CHECK_LANGUAGES_H

#include "ts/IR/Module.h"
#include <array>

namespace ts {
class CheckConfig;
struct InputFile;

/// A row of Languages.def.
struct Language {
  StringRef Name;
  Expected<std::unique_ptr<Module>> (*Lower)(const InputFile &,
                                             const CheckConfig &);
  /// A folder is searched only for the first.
  StringRef Extension, OtherExtension;
  /// Whether a file that starts so can only be in this language.
  bool (*Recognizes)(StringRef Contents) = nullptr;
  /// The values of -std that choose it.
  ArrayRef<StringRef> Standards;
  /// What -format=verdict prints for satisfies, violates and unknown.
  std::array<StringRef, 3> VerdictWords{"Satisfies", "Violates", "Unknown"};
  size_t MaxBytes = limits::FileBytes;

  /// Otherwise it is a script: it can run on a state, and is checked for the
  /// default policies instead of its own assertions.
  bool HasFunctions = false;
  /// It can stand for a program in any other language.
  bool IsIntermediate = false;
  /// Runs start at `main`, with globals as they are initialised. It has no
  /// outputs, undefined names or stored state.
  bool IsCFamily = false;
  /// A call always means its callee's contract.
  bool IsAlwaysModular = false;
  /// Its files are no text, and it is lifted from the entry on.
  bool IsMachineCode = false;
};

ArrayRef<Language> getLanguages();

/// A file, and the language that it is in.
struct InputFile {
  /// Reads \p Path, or standard input for "-".
  static Expected<std::string> readContents(StringRef Path,
                                            const CheckConfig &Config);
  static Expected<InputFile> create(StringRef Name,
                                    Expected<std::string> Contents,
                                    const CheckConfig &Config);
  static Expected<InputFile> read(StringRef Path, const CheckConfig &Config) {
    return create(Path, readContents(Path, Config), Config);
  }

  SourceFile Source;
  const Language *Lang;
  /// The contents of an executable, whose Source is empty.
  std::string Bytes;
};
} // namespace ts

#endif // TS_DRIVER_CHECK_LANGUAGES_H
