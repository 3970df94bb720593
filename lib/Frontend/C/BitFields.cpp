//===- BitFields.cpp - Arithmetic on bit-fields wider than an int ---------===//

// To Clang such a field has its declared type. To GCC it has a type of just its
// own width, and so has a sum or a shift of it: with 40 bits, `s.x << 12` loses
// its top.

#include "FunctionLowering.h"

using namespace clang;
using namespace ts::c;
using ts::Op;
using ts::Value;

namespace {
struct TypeInGCC {
  unsigned Width;
  bool IsSigned;
};
} // namespace

static TypeInGCC findTypeInGCC(const Expr *E, const ASTContext &AST);

/// The usual arithmetic conversions, of operands that Clang has converted.
static TypeInGCC findCommonType(const Expr *Left, const Expr *Right,
                                const ASTContext &AST) {
  TypeInGCC A = findTypeInGCC(Right, AST);
  // This spares the descent along a long sum.
  if (A.Width == AST.getIntWidth(Right->getType()) &&
      A.IsSigned == isSigned(Right->getType()))
    return A;
  TypeInGCC B = findTypeInGCC(Left, AST);
  if (A.Width == B.Width)
    return {A.Width, A.IsSigned && B.IsSigned};
  return A.Width > B.Width ? A : B;
}

static TypeInGCC findTypeInGCC(const Expr *E, const ASTContext &AST) {
  E = E->IgnoreParens();
  TypeInGCC Declared{AST.getIntWidth(E->getType()), isSigned(E->getType())};
  if (Declared.Width <= AST.getIntWidth(AST.IntTy) ||
      !E->getType()->isIntegerType())
    return Declared;
  if (const FieldDecl *Field = E->getSourceBitField())
    return {Field->getBitWidthValue(AST), Declared.IsSigned};
  if (const auto *Cast = dyn_cast<ImplicitCastExpr>(E);
      Cast && Cast->getCastKind() == CK_IntegralCast)
    return findTypeInGCC(Cast->getSubExpr(), AST);
  if (const auto *Unary = dyn_cast<UnaryOperator>(E);
      Unary && Unary->getOpcode() != UO_Deref)
    return findTypeInGCC(Unary->getSubExpr(), AST);
  if (const auto *Choice = dyn_cast<ConditionalOperator>(E))
    return findCommonType(Choice->getTrueExpr(), Choice->getFalseExpr(), AST);
  const auto *Binary = dyn_cast<BinaryOperator>(E);
  if (!Binary || Binary->isAssignmentOp() ||
      Binary->getRHS()->getType()->isPointerType())
    return Declared;
  if (Binary->isCommaOp())
    return findTypeInGCC(Binary->getRHS(), AST);
  return Binary->isShiftOp()
             ? findTypeInGCC(Binary->getLHS(), AST)
             : findCommonType(Binary->getLHS(), Binary->getRHS(), AST);
}

Value *FunctionLowering::narrowLikeGCC(Value *V, const Expr *Operator) {
  const auto *Binary = dyn_cast<BinaryOperator>(Operator);
  bool IsOperand =
      Binary && (Binary->isComparisonOp() || Binary->isAssignmentOp());
  QualType T = (IsOperand ? Binary->getRHS() : Operator)->getType();
  if (!Whole.HasMemory || !Whole.checksLiberties() || U.hasFailed() ||
      !T->isIntegerType() || !V->getType().isBits() ||
      V->getType().getWidth() <= U.AST.getIntWidth(U.AST.IntTy))
    return V;
  TypeInGCC Narrow =
      IsOperand ? findCommonType(Binary->getLHS(), Binary->getRHS(), U.AST)
                : findTypeInGCC(Operator, U.AST);
  bool IsNarrower = Narrow.Width < V->getType().getWidth(),
       GainsSign = Narrow.IsSigned && !isSigned(T) &&
                   !(Binary && Binary->isEqualityOp());
  if (!IsNarrower && !GainsSign)
    return V;
  at(Operator->getExprLoc());
  Value *Kept =
      Math.convert(Math.convert(V, false, Type::getBits(Narrow.Width)),
                   Narrow.IsSigned, V->getType());
  if (GainsSign)
    doubt(B.createOp(Op::Ge, {Kept, B.getConstant(V->getType(), 0)}),
          "the sign that GCC gives to a wide bit-field beside a signed type");
  if (!IsNarrower)
    return V;
  return B.createOp(Op::Ite,
                    {isTaken(Whole, B, Liberty::NarrowsBitFields), Kept, V});
}
