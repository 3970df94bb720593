//===- Order.cpp - Operands whose order matters ---------------------------===//

#include "FunctionLowering.h"
#include "ts/Support/Text.h"
#include "llvm/ADT/SetVector.h"

using namespace clang;
using namespace ts::c;

/// How much of an operand and its callees is searched. With no bound, a chain
/// of calls would take quadratic time.
static constexpr size_t MaxSearched = 1024;

namespace {
struct GlobalUses {
  explicit GlobalUses(const Expr *Operand) {
    auto Note = [](auto &Set, const VarDecl *Variable) {
      if (Variable && Variable->hasGlobalStorage() &&
          !Variable->getType().isConstQualified())
        Set.insert(Variable->getCanonicalDecl());
    };
    auto Visit = [&](const Stmt *S, bool) {
      if (const auto *Name = dyn_cast<DeclRefExpr>(S))
        Note(Named, dyn_cast<VarDecl>(Name->getDecl()));
      Note(Changed, getAssigned(S));
    };
    walkWithCallees(Operand, Visit, MaxSearched);
  }

  llvm::SmallSetVector<const VarDecl *, 4> Named, Changed;
};
} // namespace

void FunctionLowering::warnOfOrder(ArrayRef<const Expr *> Operands) {
  constexpr unsigned MaxDepth = 16;
  auto HasEffects = [&](const Expr *E) { return E->HasSideEffects(U.AST); };
  auto IsLiteral = [](const Expr *E) {
    return isa<IntegerLiteral>(E->IgnoreParenCasts());
  };
  if (Operands.size() - llvm::count_if(Operands, IsLiteral) < 2 ||
      Depth >= MaxDepth || U.IsLibrary || llvm::none_of(Operands, HasEffects))
    return;
  SmallVector<GlobalUses, 2> Uses;
  llvm::SmallDenseMap<const VarDecl *, unsigned> NumUsers;
  for (const Expr *Operand : Operands)
    for (const VarDecl *Variable : Uses.emplace_back(Operand).Named)
      ++NumUsers[Variable];
  for (auto [Operand, Used] : llvm::zip_equal(Operands, Uses))
    for (const VarDecl *Variable : Used.Changed)
      if (NumUsers.lookup(Variable) > 1 && HasEffects(Operand))
        return U.warn(Operand->getExprLoc(),
                      "C leaves the order open here, and it matters to " +
                          quote(Variable->getName()) +
                          "; only left to right is checked");
}
