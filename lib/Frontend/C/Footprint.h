//===- Footprint.h - What some code may read and write ----------*- C++ -*-===//
#ifndef TS_LIB_FRONTEND_C_FOOTPRINT_H
#define TS_LIB_FRONTEND_C_FOOTPRINT_H

#include "Linker.h"
#include <set>

namespace ts::c {
/// What some code and its callees may do that other code could notice, judged
/// by their text.
class Footprint {
public:
  Footprint(Linker &Whole, const clang::Stmt *Code);

  bool hasEffects() const {
    return WritesThroughPointers || CallsOutside || MayExit || MaySetErrno ||
           !WrittenParts.empty();
  }
  /// Whether this may write something that \p Other reads or writes, or end the
  /// run before that fails.
  bool affects(const Footprint &Other) const;
  /// A variable that this assigns to and \p Other names, if there is one.
  const clang::VarDecl *findChangedFor(const Footprint &Other) const;

  /// Globals that are not constant, and the locals of the code's own function
  /// that a pointer may lead to. The first includes the second.
  llvm::SmallSetVector<const clang::VarDecl *, 4> Named, Changed;

private:
  /// A variable, and the positions of the members that lead into it.
  using Part = std::pair<const clang::VarDecl *, std::vector<unsigned>>;

  void noteAccess(const clang::Expr *Object, bool Writes, bool IsInRoot,
                  bool MayGoBeyond = false);
  /// \returns the callee's body, if that is what tells.
  const clang::Stmt *noteCall(const clang::CallExpr *Call, bool IsInRoot);

  Linker &Whole;
  /// These also have the members of the locals that no pointer leads to.
  llvm::SetVector<Part, std::vector<Part>, std::set<Part>> UsedParts,
      WrittenParts;
  bool MayExit = false, MayFail = false, MaySetErrno = false,
       NamesErrno = false;
  bool UsesPointers = false, WritesThroughPointers = false;
  /// Whether it calls a function with no body.
  bool CallsOutside = false;
  /// Whether there is more code than was seen, which may do anything.
  bool IsIncomplete = false;
};
} // namespace ts::c

#endif // TS_LIB_FRONTEND_C_FOOTPRINT_H
