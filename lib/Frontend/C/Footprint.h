//===- Footprint.h - What some code may read and write ----------*- C++ -*-===//
#ifndef TS_LIB_FRONTEND_C_FOOTPRINT_H
#define TS_LIB_FRONTEND_C_FOOTPRINT_H

#include "Linker.h"

namespace ts::c {
/// What some code and its callees may do that other code could notice, judged
/// by their text.
class Footprint {
public:
  Footprint(Linker &Whole, const clang::Stmt *Code);

  bool writes() const {
    return WritesThroughPointers || CallsOutside || !Changed.empty();
  }
  /// Whether this may write something that \p Other reads or writes.
  bool affects(const Footprint &Other) const;
  /// A variable that this assigns to and \p Other names, if there is one.
  const clang::VarDecl *findChangedFor(const Footprint &Other) const;

  /// Globals that are not constant, and the locals of the code's own function
  /// that a pointer may lead to. The first includes the second.
  llvm::SmallSetVector<const clang::VarDecl *, 4> Named, Changed;

private:
  void noteAccess(const clang::Expr *Object, bool Writes, bool IsInRoot);
  /// \returns the callee's body, if that is what tells.
  const clang::Stmt *noteCall(const clang::CallExpr *Call, bool IsInRoot);

  Linker &Whole;
  bool UsesPointers = false, WritesThroughPointers = false;
  /// Whether it calls a function with no body.
  bool CallsOutside = false;
  /// Whether there is more code than was seen, which may do anything.
  bool IsIncomplete = false;
};
} // namespace ts::c

#endif // TS_LIB_FRONTEND_C_FOOTPRINT_H
