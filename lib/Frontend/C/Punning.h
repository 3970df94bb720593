//===- Punning.h - Bytes that are seen as another type ----------*- C++ -*-===//
#ifndef TS_LIB_FRONTEND_C_PUNNING_H
#define TS_LIB_FRONTEND_C_PUNNING_H

#include "Unit.h"
#include "ts/IR/IRBuilder.h"
#include "llvm/ADT/DenseSet.h"

namespace ts::c {
/// What a program's casts and unions make possible.
class Punning {
public:
  /// Looks at \p S alone. It must come before those below it.
  void note(const clang::Stmt *S, const clang::ASTContext &AST);
  bool mayBeMisaligned(clang::QualType T) const {
    return Realigned.contains(T.getCanonicalType().getTypePtr());
  }

  /// Whether the program may put any byte in a _Bool.
  bool ReachesBooleans = false;
  /// Whether its caller passes more of those than makeBooleansValid() takes.
  bool GetsRawBooleans = false;

private:
  void noteCall(const clang::CallExpr *Call, const clang::ASTContext &AST);
  void noteCast(const clang::CastExpr *Cast, const clang::ASTContext &AST);

  llvm::DenseSet<const clang::Expr *> Harmless;
  llvm::DenseSet<const clang::Type *> Realigned;
};

/// Makes 0 or 1 of each _Bool in \p Object, a \p T with any bytes.
void makeBooleansValid(Unit &U, IRBuilder &B, Value *Object, clang::QualType T);
/// What is outside the program writes any bytes, though it may well keep to its
/// types. So if it can reach a _Bool, a bad one refutes nothing.
void doubtBooleansFromOutside(Linker &Whole);
} // namespace ts::c

#endif // TS_LIB_FRONTEND_C_PUNNING_H
