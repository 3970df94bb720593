//===- SystemLibrary.cpp - Telling the C library from others --------------===//

#include "SystemLibrary.h"
#include "clang/AST/ASTContext.h"
#include "clang/Basic/Builtins.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;
using namespace ts::c;

bool ts::c::isInSystemHeader(const Decl &D) {
  return D.getASTContext().getSourceManager().isInSystemHeader(D.getLocation());
}

/// As `#include` would name it; or nothing, if it is no system header.
static StringRef findHeader(const FunctionDecl &F) {
  const ASTContext &AST = F.getASTContext();
  if (const char *Known = AST.BuiltinInfo.getHeaderName(F.getBuiltinID()))
    return Known;
  const SourceManager &Files = AST.getSourceManager();
  SourceLocation Where = F.getFirstDecl()->getLocation();
  if (!Files.isInSystemHeader(Where))
    return "";
  StringRef Path = StringRef(Files.getPresumedLoc(Where).getFilename())
                       .rsplit("include/")
                       .second;
  auto [Folder, Rest] = Path.split('/');
  return Folder.contains("-linux-") ? Rest : Path;
}

Origin ts::c::findOrigin(const FunctionDecl &F) {
  StringRef Header = findHeader(F);
  if (llvm::is_contained({"arpa/inet.h", "bits/mathcalls.h", "ctype.h",
                          "inttypes.h", "libgen.h", "math.h", "netinet/in.h",
                          "string.h", "strings.h", "wchar.h", "wctype.h"},
                         Header))
    return Origin::Computation;
  return Header.starts_with("sys/") ||
                 llvm::is_contained({"dirent.h", "err.h", "fcntl.h", "locale.h",
                                     "signal.h", "stdio.h", "stdlib.h",
                                     "termios.h", "time.h", "unistd.h"},
                                    Header)
             ? Origin::System
             : Origin::Unknown;
}

bool ts::c::isLikeModel(const FunctionDecl &Declared,
                        const FunctionDecl &Model) {
  auto AreAlike = [](QualType A, QualType B) {
    return A->isRealFloatingType() == B->isRealFloatingType() &&
           A->isRecordType() == B->isRecordType();
  };
  auto TakeAlike = [&](const ParmVarDecl *A, const ParmVarDecl *B) {
    return AreAlike(A->getType(), B->getType()) &&
           A->getType()->isPointerType() == B->getType()->isPointerType();
  };
  return !Declared.hasPrototype() ||
         (Declared.isVariadic() == Model.isVariadic() &&
          AreAlike(Declared.getReturnType(), Model.getReturnType()) &&
          std::ranges::equal(Declared.parameters(), Model.parameters(),
                             TakeAlike));
}

bool ts::c::isStandardStream(const VarDecl &Variable) {
  return Variable.getType()->isPointerType() &&
         llvm::is_contained({"stdin", "stdout", "stderr"}, Variable.getName());
}
