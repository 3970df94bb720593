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
  /// Says that a `void *` may point to a \p Pointee.
  void noteErased(clang::QualType Pointee);
  bool mayBeMisaligned(clang::QualType T) const {
    return Realigned.contains(T.getCanonicalType().getTypePtr());
  }
  bool isCastTo(clang::QualType Pointee) const {
    return Recast.contains(Pointee.getCanonicalType().getTypePtr());
  }
  /// Whether a pointer to a \p T may lie at the end of its object.
  bool mayBePastEnd(clang::QualType T) const {
    return T.isNull() || !T->isRecordType() || isCastTo(T) ||
           Moved.contains(T.getCanonicalType().getTypePtr());
  }
  /// Whether the number that \p Cast makes of a pointer may be compared.
  bool mayBeCompared(const clang::Expr *Cast) const {
    return !Uncompared.contains(Cast);
  }

  /// Whether the program may put any byte in a _Bool.
  bool ReachesBooleans = false;
  /// Whether its caller passes more of those than makeBooleansValid() takes.
  bool GetsRawBooleans = false;

private:
  void noteCall(const clang::CallExpr *Call, const clang::ASTContext &AST);
  void noteCast(const clang::CastExpr *Cast, const clang::ASTContext &AST);
  void noteArithmetic(const clang::Expr *E);

  llvm::DenseSet<const clang::Expr *> Harmless, Uncompared;
  /// Pointees: of what casts give, and of that if it needs more alignment; of
  /// pointers that are moved; and of those that go to or come from `void *`.
  llvm::DenseSet<const clang::Type *> Recast, Realigned, Moved, Erased;
  bool ErasesBooleans = false;
};

/// Makes 0 or 1 of each _Bool in \p Object, a \p T with any bytes.
void makeBooleansValid(Unit &U, IRBuilder &B, Value *Object, clang::QualType T);
/// What is outside the program writes any bytes, though it may well keep to its
/// types. So if it can reach a _Bool, a bad one refutes nothing.
void doubtBooleansFromOutside(Linker &Whole);
} // namespace ts::c

#endif // TS_LIB_FRONTEND_C_PUNNING_H
