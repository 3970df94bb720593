//===- Unit.h - One file of the program -------------------------*- C++ -*-===//
#ifndef TS_LIB_FRONTEND_C_UNIT_H
#define TS_LIB_FRONTEND_C_UNIT_H

#include "Types.h"
#include "ts/Support/Diagnostics.h"
#include "clang/AST/Expr.h"
#include "llvm/ADT/StringSet.h"

namespace ts::c {
class Linker;

/// A file that Clang has read.
struct ParsedFile {
  const SourceFile &Source;
  clang::ASTContext &AST;
  /// Whether it is our own model of the C library.
  bool IsLibrary = false;
};

Diagnostic describe(Severity Level, const SourceFile &Source,
                    const clang::SourceManager &Files,
                    clang::SourceLocation Where, const Twine &Message);
BigInt toBigInt(const llvm::APSInt &Number);

/// After an error lowering goes on with made-up values, and the module is
/// dropped.
class Unit : public TypeTable {
public:
  Unit(Linker &Whole, ParsedFile File);

  void error(clang::SourceLocation Where, const Twine &Message);
  void warn(clang::SourceLocation Where, const Twine &Message);
  void unsupported(clang::SourceLocation Where, const Twine &Feature) {
    error(Where, Feature + " are not supported");
  }
  bool hasFailed() const;
  /// The token at \p Where. Code from a macro is placed where that is used, and
  /// the library's nowhere.
  SourceLoc locate(clang::SourceLocation Where);

  /// Reports what a linker would do that the code does not show.
  void inspectLinkage();
  /// Whether \p D may be another name for something that the file defines.
  bool isAlias(const clang::NamedDecl &D) const;
  /// Whether \p Parameter holds a message that is kept: a string, which a
  /// program without memory can only pass on.
  bool holdsMessage(const clang::ParmVarDecl *Parameter) const;

  Linker &Whole;
  const SourceFile &Source;
  clang::ASTContext &AST;
  const bool IsLibrary;
  const Dialect &Rules;

private:
  llvm::DenseMap<clang::FileID, std::optional<uint16_t>> FileNumbers;
  /// The names that the linker may give to something else in the file.
  llvm::StringSet<> Aliases;
};
} // namespace ts::c

#endif // TS_LIB_FRONTEND_C_UNIT_H
