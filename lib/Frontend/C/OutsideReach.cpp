//===- OutsideReach.cpp - The globals that other code can use -------------===//

// Any function with no body may use what the file has lent to one. A function
// of another file may also use whatever this file exports, and call it back.

#include "Environment.h"
#include "Footprint.h"
#include "FunctionLowering.h"
#include "SystemLibrary.h"
#include "ts/Frontend/C/Comparison.h"
#include "ts/IR/Effects.h"
#include "ts/Support/Text.h"

using namespace clang;
using namespace ts::c;

using DeclSet = llvm::SetVector<const Decl *>;

static void addNamed(const Stmt *Root, DeclSet &Named) {
  walk(Root, [&](const Stmt *S) {
    if (const auto *Name = dyn_cast<DeclRefExpr>(S))
      Named.insert(Name->getDecl());
    return true;
  });
}

static void addNamedInTurn(DeclSet &Named) {
  for (size_t Next = 0; Next < Named.size(); ++Next) {
    const auto *Variable = dyn_cast<VarDecl>(Named[Next]);
    addNamed(Variable ? Variable->getAnyInitializer() : Named[Next]->getBody(),
             Named);
  }
}

static bool belongsToCLibrary(const FunctionDecl &F) {
  return F.getBuiltinID() || findOrigin(F) != Origin::Unknown;
}

namespace {
/// What all the functions of a file do, as any may have run before the entry.
struct FileSurvey {
  explicit FileSurvey(const ASTContext &AST);
  void noteCall(const CallExpr &Call);
  void noteUse(const Stmt *S);

  DeclSet Lent, Exported;
  /// The functions with no body that are called, but for the C library's.
  DeclSet Foreign;
  /// How often each variable is named other than to be read.
  llvm::DenseMap<const Decl *, int> NumOtherUses;
};
} // namespace

FileSurvey::FileSurvey(const ASTContext &AST) {
  for (const Decl *D : AST.getTranslationUnitDecl()->decls()) {
    const auto *Variable = dyn_cast<VarDecl>(D);
    const auto *F = dyn_cast<FunctionDecl>(D);
    if (isInSystemHeader(*D) ||
        !(Variable || (F && F->doesThisDeclarationHaveABody())))
      continue;
    if (cast<NamedDecl>(D)->hasExternalFormalLinkage() && !(F && F->isMain()))
      Exported.insert(D);
    walk(F ? F->getBody() : Variable->getInit(), [&](const Stmt *S) {
      noteUse(S);
      if (const auto *Call = dyn_cast<CallExpr>(S))
        noteCall(*Call);
      return true;
    });
  }
  addNamedInTurn(Lent);
  addNamedInTurn(Exported);
}

void FileSurvey::noteCall(const CallExpr &Call) {
  const FunctionDecl *Callee = Call.getDirectCallee();
  if (!Callee || Callee->hasBody())
    return;
  // The C library keeps handlers, and no other pointers.
  for (const Expr *Argument : Call.arguments())
    if (Argument->getType()->isFunctionPointerType() ||
        (Argument->getType()->isPointerType() && !belongsToCLibrary(*Callee)))
      addNamed(Argument, Lent);
  if (!belongsToCLibrary(*Callee) && !isInputFunction(Callee->getName()))
    Foreign.insert(Callee->getCanonicalDecl());
}

void FileSurvey::noteUse(const Stmt *S) {
  if (const auto *Name = dyn_cast<DeclRefExpr>(S))
    ++NumOtherUses[Name->getDecl()->getCanonicalDecl()];
  const auto *Cast = dyn_cast<ImplicitCastExpr>(S);
  if (const VarDecl *Read = Cast && Cast->getCastKind() == CK_LValueToRValue
                                ? findRootVariable(Cast->getSubExpr())
                                : nullptr)
    --NumOtherUses[Read->getCanonicalDecl()];
}

/// Gives \p M a helper that loads the \p Slots and calls the \p Callees.
static void writeList(ts::Module &M, StringRef Name, ArrayRef<ts::Slot *> Slots,
                      const DeclSet &Callees) {
  if (Slots.empty())
    return;
  ts::IRBuilder B = ts::IRBuilder::atEnd(
      *M.createFunction(Name, ts::Type(), ts::FunctionKind::Helper)
           ->createBlock("entry"));
  for (ts::Slot *Variable : Slots)
    B.createLoad(Variable);
  for (const Decl *Callee : Callees)
    B.createCall(getExternal(M, cast<NamedDecl>(Callee)->getName()));
  B.createRet();
}

void ts::c::listWhatOutsideReaches(Linker &Whole) {
  FileSurvey File(Whole.Files.Linked.front().AST);
  auto GetGlobal = [](const Decl *D) {
    const auto *Variable = dyn_cast<VarDecl>(D);
    return Variable && Variable->hasGlobalStorage() &&
                   !Variable->getType().isConstant(Variable->getASTContext())
               ? Variable
               : nullptr;
  };
  std::vector<Slot *> Lent = Whole.Globals.UndefinedSlots, Exported;
  for (const Decl *D : File.Lent)
    if (const VarDecl *Variable = GetGlobal(D))
      llvm::append_range(Lent, Whole.Globals.findSlots(*Variable));
  writeList(Whole.getModule(), ReachedFromOutside, Lent, {});
  if (File.Foreign.empty())
    return;
  for (const Decl *D : File.Exported)
    if (const VarDecl *Variable = GetGlobal(D);
        Variable && (Variable->hasExternalFormalLinkage() ||
                     File.NumOtherUses.lookup(D->getCanonicalDecl()) > 0))
      llvm::append_range(Exported, Whole.Globals.findSlots(*Variable));
  writeList(Whole.getModule(), ReachedFromOtherFiles, Exported, File.Foreign);
}

/// Whether another file could change a variable of the program by naming \p D.
static bool exportsState(Linker &Whole, const NamedDecl &D) {
  if (!D.hasExternalFormalLinkage() || isInSystemHeader(D))
    return false;
  if (const auto *Variable = dyn_cast<VarDecl>(&D))
    return Variable->isUsed() && isDefined(*Variable) &&
           !Variable->getType().isConstant(D.getASTContext());
  const auto *F = dyn_cast<FunctionDecl>(&D);
  // One that the program calls itself is seldom meant for others to call back.
  if (!F || !F->doesThisDeclarationHaveABody() || F->isUsed() ||
      F->getName() == "main" || Whole.isEntry(*F) || !Whole.hasOneStart())
    return false;
  return llvm::any_of(
      Footprint(Whole, F->getBody()).Changed,
      [](const VarDecl *Changed) { return isDefined(*Changed); });
}

void ts::c::warnOfExports(Linker &Whole) {
  const CallExpr *Call = Whole.FirstForeignCall;
  if (!Call)
    return;
  const FunctionDecl &Callee = *Call->getDirectCallee();
  for (const ParsedFile &File : Whole.Files.Linked)
    for (const Decl *D : File.AST.getTranslationUnitDecl()->decls())
      if (const auto *Named = dyn_cast<NamedDecl>(D);
          Named && exportsState(Whole, *Named))
        return Whole.getUnit(Callee).warn(
            Call->getExprLoc(), quote(Callee.getName()) +
                                    " has no body, and is taken not to " +
                                    (isa<VarDecl>(D) ? "change " : "call ") +
                                    quote(Named->getName()) +
                                    " or anything else that is not static; if "
                                    "it may, add its file with -link");
}
