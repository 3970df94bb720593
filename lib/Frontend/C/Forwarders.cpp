//===- Forwarders.cpp - The address of a function that has no body --------===//

// What such a function means is settled where it is called. So a pointer to it
// leads to a function that is made up here, and does nothing but call it.

#include "FunctionLowering.h"

using namespace clang;
using namespace ts::c;

static const FunctionDecl *createForwarder(const FunctionDecl &Callee) {
  ASTContext &AST = Callee.getASTContext();
  SourceLocation Where = Callee.getLocation();
  auto Use = [&](const ValueDecl &D, CastKind How, QualType Gives) -> Expr * {
    Expr *Name =
        DeclRefExpr::Create(AST, {}, {}, const_cast<ValueDecl *>(&D),
                            /*RefersToEnclosingVariableOrCapture=*/false, Where,
                            D.getType(), VK_LValue);
    return ImplicitCastExpr::Create(AST, Gives, How, Name, nullptr, VK_PRValue,
                                    {});
  };
  FunctionDecl *F =
      FunctionDecl::Create(AST, AST.getTranslationUnitDecl(), Where, Where,
                           &AST.Idents.get("&" + Callee.getName().str()),
                           Callee.getType(), nullptr, SC_Static);
  SmallVector<ParmVarDecl *> Parameters;
  SmallVector<Expr *> Arguments;
  for (const ParmVarDecl *Given : Callee.parameters()) {
    QualType T = Given->getType().getUnqualifiedType();
    Parameters.push_back(ParmVarDecl::Create(AST, F, Where, Where,
                                             Given->getIdentifier(), T, nullptr,
                                             SC_None, nullptr));
    Arguments.push_back(Use(*Parameters.back(), CK_LValueToRValue, T));
  }
  F->setParams(Parameters);
  Expr *Call = CallExpr::Create(AST,
                                Use(Callee, CK_FunctionToPointerDecay,
                                    AST.getPointerType(Callee.getType())),
                                Arguments, Callee.getCallResultType(),
                                VK_PRValue, Where, {});
  Stmt *Return = ReturnStmt::Create(AST, Where, Call, nullptr);
  F->setBody(CompoundStmt::Create(AST, Return, {}, Where, Where));
  return F;
}

ts::Object *Linker::getAddressOf(const FunctionDecl &Declared) {
  const FunctionDecl *Callee = findDefinition(Declared);
  if (!Callee || getRole(*Callee, Rules) != CallRole::Ordinary) {
    // The address of a weak one may be null.
    bool HasKnownParameters = Declared.hasPrototype() || Declared.hasBody();
    if (!HasKnownParameters || Declared.isVariadic() || Declared.isWeak())
      return nullptr;
    const FunctionDecl *&Known = Forwarders[Declared.getName()];
    Callee = Known = Known ? Known : createForwarder(Declared);
  }
  return M->getObjectFor(*getFunction({Callee}));
}
