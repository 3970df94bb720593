//===- Expressions.cpp - Lowering C's expressions -------------------------===//

#include "FunctionLowering.h"
#include "ts/Support/Limits.h"
#include "ts/Support/Text.h"
#include "clang/AST/ExprCXX.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;
using namespace ts::c;
using ts::Op;
using ts::Value;

/// Whether \p S is small, and evaluating it needlessly can change nothing.
static bool canSpeculate(const Stmt *S, unsigned Depth = 0) {
  const auto *Unary = dyn_cast<UnaryOperator>(S);
  const auto *Binary = dyn_cast<BinaryOperator>(S);
  if (Binary && getCalleeName(Binary->getLHS()) == "__ts_old")
    return true;
  if (isa<CallExpr>(S))
    return getCalleeName(S) == "__ts_result";
  if (Depth > 40 || isa<StmtExpr, BinaryConditionalOperator>(S) ||
      (Unary && Unary->isIncrementDecrementOp()) ||
      (Binary && Binary->isAssignmentOp()) ||
      (isa<ConditionalOperator>(S) &&
       !cast<Expr>(S)->getType()->isIntegerType()))
    return false;
  return llvm::all_of(S->children(), [&](const Stmt *Child) {
    return !Child || canSpeculate(Child, Depth + 1);
  });
}

auto FunctionLowering::unsupported(const Expr *E, const Twine &Feature)
    -> Values {
  U.unsupported(E->getExprLoc(), Feature);
  return getZeros(E->getType());
}

auto FunctionLowering::lower(const Expr *E) -> Values {
  llvm::SaveAndRestore Deeper(Depth, Depth + 1);
  if (Depth > limits::Nesting)
    return unsupported(E, "expressions nested over " + Twine(limits::Nesting) +
                              " deep");
  E = E->IgnoreParens();
  if (auto Known = Evaluated.find(E); Known != Evaluated.end())
    return Known->second;
  if (!isSupported(E))
    return getZeros(E->getType());
  return dispatch(E);
}

Value *FunctionLowering::lowerInteger(const Expr *E) {
  Values Result = lower(E);
  if (Result.size() == 1 && E->getType()->isIntegralOrEnumerationType())
    return Result.front();
  U.error(E->getExprLoc(), "expected an integer");
  return B.getConstant(U.Rules.Int, 0);
}

Value *FunctionLowering::lowerTruth(const Expr *E) {
  // As in `assert(x > 0 && "reason")`.
  if (isa<clang::StringLiteral>(E->IgnoreParenImpCasts()))
    return B.getBool(true);
  return Math.truth(lowerInteger(E));
}

Value *FunctionLowering::convert(Value *V, QualType From, QualType To) {
  return Math.convert(To->isBooleanType() ? Math.truth(V) : V, isSigned(From),
                      U.getIntegerType(To));
}

auto FunctionLowering::dispatch(const Expr *E) -> Values {
  if (const auto *Cast = dyn_cast<CastExpr>(E))
    return lowerCast(Cast);
  if (const auto *Unary = dyn_cast<UnaryOperator>(E))
    return lowerUnary(Unary);
  if (const auto *Binary = dyn_cast<BinaryOperator>(E))
    return lowerBinary(Binary);
  if (const auto *Choice = dyn_cast<AbstractConditionalOperator>(E))
    return lowerConditional(Choice);
  if (const auto *Call = dyn_cast<CallExpr>(E))
    return lowerCall(Call);
  if (const auto *Block = dyn_cast<StmtExpr>(E)) {
    Values Last = lowerBlock(
        {Block->getSubStmt()->body_begin(), Block->getSubStmt()->body_end()});
    return Last.size() == U.getLayout(E->getType()).size() ||
                   E->getType()->isVoidType()
               ? Last
               : unsupported(
                     E, "statement expressions that do not end in their value");
  }
  if (const auto *Wrapper = dyn_cast<ConstantExpr>(E))
    return lower(Wrapper->getSubExpr());
  if (isa<ImplicitValueInitExpr>(E))
    return getZeros(E->getType());
  if (E->isLValue() || isa<MemberExpr>(E))
    return load(lowerPlace(E), E->getType());
  if (Expr::EvalResult Result;
      isa<IntegerLiteral, CharacterLiteral, DeclRefExpr,
          UnaryExprOrTypeTraitExpr, OffsetOfExpr, TypeTraitExpr,
          CXXBoolLiteralExpr>(E) &&
      E->EvaluateAsInt(Result, U.AST))
    return {B.getConstant(U.getIntegerType(E->getType()),
                          toBigInt(Result.Val.getInt()))};
  return unsupported(E, isa<VAArgExpr>(E) ? "variable arguments"
                        : isa<UnaryExprOrTypeTraitExpr>(E)
                            ? "variable-length arrays"
                            : "expressions of the kind " +
                                  quote(E->getStmtClassName()));
}

auto FunctionLowering::lowerCast(const CastExpr *E) -> Values {
  const Expr *Operand = E->getSubExpr();
  switch (E->getCastKind()) {
  case CK_LValueToRValue:
  case CK_NoOp:
    return lower(Operand);
  case CK_ToVoid:
    // `(void)argv` is how one says that it is unused.
    if (!isa<DeclRefExpr, clang::StringLiteral>(Operand->IgnoreParenImpCasts()))
      lower(Operand);
    return {};
  default:
    Value *V = lowerInteger(Operand);
    if (!E->getType()->isIntegralOrEnumerationType())
      return unsupported(E, "casts of this kind");
    // On a machine with so narrow an int, C would promote it otherwise.
    if (QualType From = Operand->getType();
        isa<ImplicitCastExpr>(E) &&
        U.AST.hasSameType(E->getType(), U.AST.IntTy) && U.Rules.Int.isBits() &&
        U.AST.getIntWidth(From) < U.AST.getIntWidth(U.AST.IntTy) &&
        U.AST.getIntWidth(From) + !isSigned(From) > U.Rules.Int.getWidth())
      U.error(E->getExprLoc(),
              quote(From.getAsString()) + " does not fit in an int of " +
                  countOf(U.Rules.Int.getWidth(), "bit") + "; cast it");
    at(E->getExprLoc());
    return {convert(V, Operand->getType(), E->getType())};
  }
}

auto FunctionLowering::lowerUnary(const UnaryOperator *E) -> Values {
  const Expr *Operand = E->getSubExpr();
  QualType T = E->getType();
  if (E->getOpcode() == UO_Deref) {
    if (getCalleeName(Operand->IgnoreParenCasts()) != "__ts_result")
      return unsupported(E, "pointers");
    if (!Returned)
      U.error(E->getExprLoc(), "TS_RESULT may stand only in a postcondition");
    else if (!U.AST.hasSameUnqualifiedType(T, Definition.getReturnType()))
      U.error(E->getExprLoc(),
              "the function returns " +
                  quote(Definition.getReturnType().getAsString()));
    return U.hasFailed() ? getZeros(T) : *Returned;
  }
  if (E->getOpcode() == UO_LNot) {
    Value *Truth = lowerTruth(Operand);
    return {convert(at(E->getExprLoc()).createOp(Op::Not, Truth), T, T)};
  }
  if (E->isIncrementDecrementOp()) {
    Place Target = lowerPlace(Operand);
    QualType Wide =
        U.AST.isPromotableIntegerType(T) ? U.AST.getPromotedIntegerType(T) : T;
    at(E->getExprLoc());
    Value *Old = load(Target, T).front();
    Value *New = convert(Math.apply(E->isIncrementOp() ? Op::Add : Op::Sub,
                                    convert(Old, T, Wide),
                                    B.getConstant(U.getIntegerType(Wide), 1),
                                    isSigned(Wide)),
                         Wide, T);
    store(Target, T, New);
    return {E->isPrefix() ? New : Old};
  }

  Value *V = lowerInteger(Operand);
  at(E->getExprLoc());
  if (E->getOpcode() == UO_Plus)
    return {V};
  if (E->getOpcode() == UO_Minus)
    return {Math.negate(V, isSigned(T))};
  if (E->getOpcode() != UO_Not)
    return unsupported(E, "complex numbers");
  if (V->getType().isInt())
    return unsupported(E, "bitwise operators on unbounded integers");
  return {B.createOp(Op::Not, V)};
}

static Op getOperation(BinaryOperatorKind Kind) {
  static constexpr std::pair<BinaryOperatorKind, Op> Table[] = {
      {BO_Mul, Op::Mul}, {BO_Div, Op::Div}, {BO_Rem, Op::Rem},
      {BO_Add, Op::Add}, {BO_Sub, Op::Sub}, {BO_LT, Op::Lt},
      {BO_GT, Op::Gt},   {BO_LE, Op::Le},   {BO_GE, Op::Ge},
      {BO_EQ, Op::Eq},   {BO_NE, Op::Ne},   {BO_And, Op::And},
      {BO_Xor, Op::Xor}, {BO_Or, Op::Or}};
  return llvm::find_if(Table, [&](auto Row) { return Row.first == Kind; })
      ->second;
}

Value *FunctionLowering::applyOperator(BinaryOperatorKind Kind, Value *Left,
                                       QualType LeftType, Value *Right,
                                       const BinaryOperator *E) {
  bool IsShift = BinaryOperator::isShiftOp(Kind);
  if (Left->getType().isInt() && (IsShift || BinaryOperator::isBitwiseOp(Kind)))
    unsupported(E, "bitwise operators on unbounded integers");
  if (U.hasFailed())
    return Left;
  bool RightIsSigned = isSigned(E->getRHS()->getType());
  if (IsShift)
    return Math.shift(Kind == BO_Shl, Left, isSigned(LeftType), Right,
                      RightIsSigned);
  return Math.apply(getOperation(Kind), Left,
                    Math.convert(Right, RightIsSigned, Left->getType()),
                    isSigned(LeftType));
}

Value *FunctionLowering::lowerLogical(const BinaryOperator *E) {
  bool IsAnd = E->getOpcode() == BO_LAnd;
  Value *Left = lowerTruth(E->getLHS());
  if (canSpeculate(E->getRHS())) {
    Value *Right =
        Math.speculate(Left, IsAnd, [&] { return lowerTruth(E->getRHS()); });
    return at(E->getExprLoc())
        .createOp(IsAnd ? Op::And : Op::Or, {Left, Right});
  }
  BasicBlock *Head = &B.getBlock(), *Rest = F.createBlock("right"),
             *Join = F.createBlock("join");
  at(E->getExprLoc())
      .createCondBr(Left, IsAnd ? Rest : Join, IsAnd ? Join : Rest);
  B.moveToEnd(*Rest);
  Value *Right = lowerTruth(E->getRHS());
  Rest = &B.getBlock();
  enter(Join);
  return B.createPhi(Type::getBool(), {B.getBool(!IsAnd), Right}, {Head, Rest});
}

auto FunctionLowering::lowerBinary(const BinaryOperator *E) -> Values {
  QualType T = E->getType(), LeftType = E->getLHS()->getType();
  if (E->isCommaOp()) {
    lower(E->getLHS());
    return lower(E->getRHS());
  }
  if (E->isLogicalOp())
    return {convert(lowerLogical(E), T, T)};
  if (E->getOpcode() == BO_Assign) {
    Values Contents = lower(E->getRHS());
    Place Target = lowerPlace(E->getLHS());
    at(E->getExprLoc());
    store(Target, T, Contents);
    return Contents;
  }
  if (const auto *Update = dyn_cast<CompoundAssignOperator>(E)) {
    Value *Right = lowerInteger(E->getRHS());
    Place Target = lowerPlace(E->getLHS());
    if (U.hasFailed())
      return getZeros(T);
    QualType Wide = Update->getComputationLHSType();
    at(E->getExprLoc());
    Value *New =
        convert(applyOperator(
                    BinaryOperator::getOpForCompoundAssignment(E->getOpcode()),
                    convert(load(Target, T).front(), T, Wide), Wide, Right, E),
                Wide, T);
    store(Target, T, New);
    return {New};
  }
  Value *Left = lowerInteger(E->getLHS());
  Value *Right = lowerInteger(E->getRHS());
  at(E->getExprLoc());
  return {
      convert(applyOperator(E->getOpcode(), Left, LeftType, Right, E), T, T)};
}

auto FunctionLowering::lowerConditional(const AbstractConditionalOperator *E)
    -> Values {
  if (const auto *Short = dyn_cast<BinaryConditionalOperator>(E)) {
    Values Common = lower(Short->getCommon());
    Evaluated[Short->getOpaqueValue()] = Common;
  }
  Value *Condition = lowerTruth(E->getCond());
  if (E->getType()->isIntegerType() && canSpeculate(E->getTrueExpr()) &&
      canSpeculate(E->getFalseExpr())) {
    Value *Then = Math.speculate(
        Condition, true, [&] { return lowerInteger(E->getTrueExpr()); });
    Value *Else = Math.speculate(
        Condition, false, [&] { return lowerInteger(E->getFalseExpr()); });
    return U.hasFailed()
               ? getZeros(E->getType())
               : Values{at(E->getExprLoc())
                            .createOp(Op::Ite, {Condition, Then, Else})};
  }
  Place Result = createObject(E->getType(), "chosen");
  BasicBlock *Then = F.createBlock("then"), *Else = F.createBlock("else"),
             *Join = F.createBlock("join");
  at(E->getExprLoc()).createCondBr(Condition, Then, Else);
  for (auto [Block, Arm] :
       {std::pair(Then, E->getTrueExpr()), {Else, E->getFalseExpr()}}) {
    B.moveToEnd(*Block);
    if (Values Contents = lower(Arm); !Result.Leaves.empty())
      store(Result, E->getType(), Contents);
    enter(Join);
  }
  return load(Result, E->getType());
}
