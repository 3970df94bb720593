//===- Diagnostics.h - Messages that point at source ------------*- C++ -*-===//
#ifndef TS_SUPPORT_DIAGNOSTICS_H
#define TS_SUPPORT_DIAGNOSTICS_H

#include "ts/Support/SourceFile.h"

namespace ts {
enum class Severity { Error, Warning, Note };

/// A message that holds all that printing it takes.
struct Diagnostic {
  Severity Level = Severity::Error;
  std::string File;
  SourceLoc Loc;
  std::string Message;
  /// The source line, safe to print, and the caret line below it; or nothing.
  std::string Excerpt;
  std::string Caret;

  /// Points at \p Loc in \p Source, and at no fewer than \p Length bytes.
  static Diagnostic at(Severity Level, const SourceFile &Source, SourceLoc Loc,
                       const Twine &Message, size_t Length = 1);

  /// "file:line:col: message".
  std::string getSummary() const;
  /// Prints in Clang's style, in colour if \p OS has colours enabled.
  void print(raw_ostream &OS) const;
};

/// Bad input, as an llvm::Error.
class DiagnosticError : public llvm::ErrorInfo<DiagnosticError> {
public:
  explicit DiagnosticError(std::vector<Diagnostic> Messages)
      : Messages(std::move(Messages)) {}
  void log(raw_ostream &OS) const override;
  std::error_code convertToErrorCode() const override {
    return llvm::inconvertibleErrorCode();
  }

  static char ID;
  std::vector<Diagnostic> Messages;
};

/// An error that shows no source line. \p Loc may be invalid.
Error makeError(StringRef File, SourceLoc Loc, const Twine &Message);

/// The diagnostics in \p E. An error of another kind is blamed on \p File.
std::vector<Diagnostic> takeDiagnostics(Error E, StringRef File);

/// Gathers what a parser has to say about one file. Each range is a piece of
/// that file's text.
class Diagnostics {
public:
  explicit Diagnostics(const SourceFile &Source) : Source(Source) {}

  void error(StringRef Range, const Twine &Message);
  void note(StringRef Range, const Twine &Message);
  unsigned getNumErrors() const { return NumErrors; }
  /// Everything reported so far, or success if there was no error.
  Error takeError();

private:
  void report(Severity Level, StringRef Range, const Twine &Message);

  const SourceFile &Source;
  std::vector<Diagnostic> Messages;
  unsigned NumErrors = 0;
};
} // namespace ts

#endif // TS_SUPPORT_DIAGNOSTICS_H
