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
bool FunctionLowering::canSpeculate(const Stmt *S, unsigned Depth) {
  const auto *Unary = dyn_cast<UnaryOperator>(S);
  const auto *Binary = dyn_cast<BinaryOperator>(S);
  if (Binary && getCalleeName(Binary->getLHS()) == "__ts_old")
    return true;
  if (isa<CallExpr>(S))
    return getCalleeName(S) == "__ts_result";
  // Out of range, this gives any number.
  if (const auto *Cast = dyn_cast<CastExpr>(S);
      Cast && Cast->getCastKind() == CK_FloatingToIntegral)
    return false;
  // A read through a pointer may be invalid.
  if (isa<ArraySubscriptExpr, MemberExpr>(S) ||
      (Unary && Unary->getOpcode() == UO_Deref))
    if (const VarDecl *Root = findRootVariable(cast<Expr>(S));
        Whole.HasMemory && (!Root || Whole.Globals.isInMemory(*Root)))
      return false;
  if (Depth > 40 ||
      isa<StmtExpr, BinaryConditionalOperator, VAArgExpr, AtomicExpr>(S) ||
      (Whole.HasMemory && isa<CompoundLiteralExpr>(S)) ||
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
  Values Result;
  inAnyOrder(E, [&] { Result = dispatch(E); });
  return Result;
}

Value *FunctionLowering::lowerScalar(const Expr *E) {
  Values Result = lower(E);
  if (Result.size() == 1)
    return Result.front();
  U.error(E->getExprLoc(), "expected a number or a pointer");
  return B.getConstant(U.Rules.Int, 0);
}

Value *FunctionLowering::lowerInteger(const Expr *E) {
  Values Result = lower(E);
  if (Result.size() == 1 &&
      E->getType().getAtomicUnqualifiedType()->isIntegralOrEnumerationType())
    return Result.front();
  U.error(E->getExprLoc(), "expected an integer");
  return B.getConstant(U.Rules.Int, 0);
}

Value *FunctionLowering::lowerTruth(const Expr *E) {
  // As in `assert(x > 0 && "reason")`.
  if (isa<clang::StringLiteral>(E->IgnoreParenImpCasts()))
    return B.getBool(true);
  Value *V = lowerScalar(E);
  return isFloat(E->getType()) ? isNonzeroFloat(V) : Math.truth(V);
}

Value *FunctionLowering::convert(Value *V, QualType From, QualType To) {
  return convert(V, From, To, U);
}

Value *FunctionLowering::convert(Value *V, QualType From, QualType To,
                                 Unit &Home) {
  if (Home.getLayout(To).empty())
    return V;
  Type Ty = Home.getLayout(To).front().Element;
  if (To.getAtomicUnqualifiedType()->isBooleanType())
    return coerce(isFloat(From) ? isNonzeroFloat(V) : Math.truth(V), false, Ty);
  if ((isFloat(From) || isFloat(To)) && !U.hasFailed())
    return convertFloat(V, isFloat(From), isSigned(From), Ty, isSigned(To));
  return coerce(V, isSigned(From), Ty);
}

Value *FunctionLowering::coerce(Value *V, bool IsSigned, Type To) {
  if (V->getType() == To || U.hasFailed())
    return V->getType() == To ? V : B.getConstant(To, 0);
  if (V->getType().isPointer())
    return Math.convert(B.createToInteger(V), false, To);
  if (!To.isPointer())
    return Math.convert(V, IsSigned, To);
  // No constant is the address of an object, but a caller's memory has them
  // all.
  Value *Address = Math.convert(V, IsSigned, B.getOffsetType());
  if (const auto *Fixed = dyn_cast<Constant>(Address);
      Fixed && (!Whole.Options.KeepsEffects || Fixed->getValue().isZero()))
    return B.createOffset(B.getNull(), Address);
  Value *Pointer = B.createToPointer(Address);
  noteIfStray(Pointer);
  return Pointer;
}

auto FunctionLowering::lowerStatementExpression(const StmtExpr *E) -> Values {
  QualType T = E->getType();
  // The value must outlive the block.
  Value *Room = U.isFlat(T) ? nullptr : createTemporary(T);
  const Local *Outer = Scope;
  Values Last = lowerStatements(getStatements(E->getSubStmt()),
                                /*NeedsValue=*/!T->isVoidType());
  if (Last.size() != U.getLayout(T).size() && !T->isVoidType())
    Last =
        unsupported(E, "statement expressions that do not end in their value");
  else if (Room)
    copy(Room, std::exchange(Last.front(), Room), getSize(T));
  leaveScope(Outer);
  return Last;
}

auto FunctionLowering::dispatch(const Expr *E) -> Values {
  if (const auto *Cast = dyn_cast<CastExpr>(E))
    return lowerCast(Cast);
  if (const auto *Unary = dyn_cast<UnaryOperator>(E))
    return lowerUnary(Unary);
  if (const auto *Binary = dyn_cast<BinaryOperator>(E))
    return lowerBinary(Binary);
  if (const auto *Choice = dyn_cast<AbstractConditionalOperator>(E)) {
    Values Result = lowerConditional(Choice);
    return Result.size() == 1 ? Values{narrowLikeGCC(Result[0], E)} : Result;
  }
  if (const auto *Call = dyn_cast<CallExpr>(E)) {
    Values Result;
    guardBooleans(Call, [&] { Result = lowerCall(Call); });
    return Result;
  }
  if (const auto *Block = dyn_cast<StmtExpr>(E))
    return lowerStatementExpression(Block);
  if (const auto *Next = dyn_cast<VAArgExpr>(E))
    return lowerNextArgument(Next);
  if (const auto *Atomic = dyn_cast<AtomicExpr>(E))
    return lowerAtomic(Atomic);
  if (const auto *Wrapper = dyn_cast<ConstantExpr>(E))
    return lower(Wrapper->getSubExpr());
  if (isa<ImplicitValueInitExpr, CXXNullPtrLiteralExpr>(E) &&
      U.isFlat(E->getType()))
    return getZeros(E->getType());
  if (E->isLValue() || isa<MemberExpr>(E)) {
    Place Object = lowerPlace(E);
    if (Object.Address)
      at(E->getExprLoc());
    return load(Object, E->getType());
  }
  if (Expr::EvalResult Result;
      isa<IntegerLiteral, CharacterLiteral, DeclRefExpr,
          UnaryExprOrTypeTraitExpr, OffsetOfExpr, TypeTraitExpr,
          CXXBoolLiteralExpr>(E) &&
      E->EvaluateAsInt(Result, U.AST))
    return {B.getConstant(U.getIntegerType(E->getType()),
                          toBigInt(Result.Val.getInt()))};
  if (llvm::APFloat Number(0.0);
      isa<FloatingLiteral>(E) && E->EvaluateAsFloat(Number, U.AST))
    return {getFloat(Number, E->getType())};
  if (const auto *Size = dyn_cast<UnaryExprOrTypeTraitExpr>(E);
      Size && Size->getKind() == UETT_SizeOf) {
    if (Size->isArgumentType())
      evaluateLengths(Size->getArgumentType());
    else if (Size->getArgumentExpr()->HasSideEffects(U.AST))
      lowerPlace(Size->getArgumentExpr());
    return {Math.convert(getSize(Size->getTypeOfArgument()), false,
                         U.getIntegerType(E->getType()))};
  }
  return unsupported(E,
                     "expressions of the kind " + quote(E->getStmtClassName()));
}

auto FunctionLowering::lowerCast(const CastExpr *E) -> Values {
  if (isa<ExplicitCastExpr>(E)) {
    evaluateLengths(E->getType());
    warnOfAliasing(E);
  }
  const Expr *Operand = E->getSubExpr();
  switch (E->getCastKind()) {
  case CK_LValueToRValue: {
    Values Read = lower(Operand);
    if (Operand->getType()->isAtomicType())
      showAtomic("read");
    return Read;
  }
  case CK_NoOp:
  case CK_AtomicToNonAtomic:
  case CK_NonAtomicToAtomic:
    return lower(Operand);
  case CK_ArrayToPointerDecay: {
    // The row past the last is safe to name only if no other part lies there.
    const auto *Row = dyn_cast<ArraySubscriptExpr>(Operand->IgnoreParens());
    return {lowerAddress(
        Operand, Row && isa_and_nonnull<DeclRefExpr>(getIndexedArray(Row)))};
  }
  case CK_FunctionToPointerDecay:
    return {lowerAddress(Operand)};
  case CK_NullToPointer:
    return {B.getNull()};
  case CK_ToVoid:
    // `(void)argv` is how one says that it is unused.
    if (!isa<DeclRefExpr, clang::StringLiteral>(Operand->IgnoreParenImpCasts()))
      lower(Operand);
    return {};
  default:
    Value *V = lowerScalar(Operand);
    if (!E->getType()->isScalarType())
      return unsupported(E, "casts of this kind");
    // On a machine with so narrow an int, C would promote it otherwise.
    if (QualType From = Operand->getType();
        isa<ImplicitCastExpr>(E) && From->isIntegralOrEnumerationType() &&
        U.AST.hasSameType(E->getType(), U.AST.IntTy) && U.Rules.Int.isBits() &&
        U.AST.getIntWidth(From) < U.AST.getIntWidth(U.AST.IntTy) &&
        U.AST.getIntWidth(From) + !isSigned(From) > U.Rules.Int.getWidth())
      U.error(E->getExprLoc(),
              quote(From.getAsString()) + " does not fit in an int of " +
                  countOf(U.Rules.Int.getWidth(), "bit") + "; cast it");
    at(E->getExprLoc());
    if (E->getCastKind() == CK_PointerToIntegral && !U.IsLibrary &&
        !U.hasFailed() && Whole.Globals.Puns.mayBeCompared(E))
      V = Whole.Numberings.emplace_back(B.createToInteger(V));
    Value *Result = convert(V, Operand->getType(), E->getType());
    if (isa<ImplicitCastExpr>(E) && E->getCastKind() == CK_IntegralCast &&
        !U.hasFailed())
      Math.checkConversion(V, isSigned(Operand->getType()), Result,
                           isSigned(E->getType()));
    return {Result};
  }
}

auto FunctionLowering::lowerIncrement(const UnaryOperator *E) -> Values {
  QualType Held = E->getSubExpr()->getType(),
           T = Held.getAtomicUnqualifiedType();
  Place Target = lowerPlace(E->getSubExpr());
  at(E->getExprLoc());
  if (Held->isAtomicType())
    showAtomic("update");
  Value *Old = load(Target, Held).front(), *New = nullptr;
  if (U.hasFailed())
    return {Old};
  if (T->isPointerType()) {
    New = addToPointer(Old, T->getPointeeType(),
                       B.getOffset(E->isIncrementOp() ? 1 : -1), true);
  } else if (isFloat(T)) {
    New = applyToFloats(E->isIncrementOp() ? BO_Add : BO_Sub, Old,
                        getFloat(llvm::APFloat(1.0), T));
  } else {
    // A bit-field of a few bits is promoted like a narrow type.
    QualType Wide = U.AST.isPromotableBitField(E->getSubExpr());
    if (Wide.isNull())
      Wide = U.AST.isPromotableIntegerType(T) ? U.AST.getPromotedIntegerType(T)
                                              : T;
    New = convert(Math.apply(E->isIncrementOp() ? Op::Add : Op::Sub,
                             convert(Old, T, Wide),
                             B.getConstant(U.getIntegerType(Wide), 1),
                             isSigned(Wide)),
                  Wide, T);
  }
  Values Kept = store(Target, Held, New);
  return E->isPrefix() ? Kept : Values{Old};
}

auto FunctionLowering::lowerUnary(const UnaryOperator *E) -> Values {
  const Expr *Operand = E->getSubExpr();
  QualType T = E->getType();
  if (E->getOpcode() == UO_AddrOf)
    return {lowerAddress(Operand)};
  if (E->getOpcode() == UO_Deref) {
    if (getCalleeName(Operand->IgnoreParenCasts()) != "__ts_result") {
      Place Object = lowerPlace(E);
      at(E->getExprLoc());
      return load(Object, T);
    }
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
  if (E->isIncrementDecrementOp())
    return lowerIncrement(E);
  if (isFloat(T)) {
    Value *V = lowerScalar(Operand);
    return {E->getOpcode() == UO_Minus ? negateFloat(V) : V};
  }

  Value *V = lowerInteger(Operand);
  at(E->getExprLoc());
  if (E->getOpcode() == UO_Plus)
    return {V};
  if (E->getOpcode() == UO_Minus)
    return {narrowLikeGCC(Math.negate(V, isSigned(T)), E)};
  if (E->getOpcode() != UO_Not)
    return unsupported(E, "complex numbers");
  if (V->getType().isInt())
    return unsupported(E, "bitwise operators on unbounded integers");
  return {narrowLikeGCC(B.createOp(Op::Not, V), E)};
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
  if (isFloat(LeftType)) {
    warnOfPrecision(E, LeftType);
    return applyToFloats(Kind, Left,
                         convert(Right, E->getRHS()->getType(), LeftType));
  }
  bool RightIsSigned = isSigned(E->getRHS()->getType());
  if (IsShift)
    return Math.shift(Kind == BO_Shl, Left, isSigned(LeftType), Right,
                      RightIsSigned);
  Right = Math.convert(Right, RightIsSigned, Left->getType());
  // For the other operators it is enough to narrow the result.
  if (Kind == BO_Div || Kind == BO_Rem || E->isComparisonOp()) {
    Left = narrowLikeGCC(Left, E);
    Right = narrowLikeGCC(Right, E);
  }
  return Math.apply(getOperation(Kind), Left, Right, isSigned(LeftType));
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

auto FunctionLowering::lowerAssignment(const BinaryOperator *E) -> Values {
  QualType Held = E->getLHS()->getType(), T = Held.getAtomicUnqualifiedType();
  const auto *Update = dyn_cast<CompoundAssignOperator>(E);
  Values Contents = lower(E->getRHS());
  Place Target = lowerPlace(E->getLHS());
  at(E->getExprLoc());
  if (Held->isAtomicType())
    showAtomic(Update ? "update" : "write");
  if (!Update || U.hasFailed())
    return store(Target, Held, Update ? getZeros(T) : Contents);
  Value *Old = load(Target, Held).front(), *Right = Contents.front();
  BinaryOperatorKind Kind =
      BinaryOperator::getOpForCompoundAssignment(E->getOpcode());
  if (T->isPointerType())
    return store(Target, Held,
                 addToPointer(Old, T->getPointeeType(), Right,
                              isSigned(E->getRHS()->getType()),
                              Kind == BO_Sub));
  QualType Wide = Update->getComputationLHSType();
  Value *Exact = applyOperator(Kind, convert(Old, T, Wide), Wide, Right, E),
        *New = convert(Exact, Wide, T);
  if (!T->isBooleanType() && !isFloat(Wide))
    Math.checkConversion(Exact, isSigned(Wide), New, isSigned(T));
  return store(Target, Held, New);
}

auto FunctionLowering::lowerBinary(const BinaryOperator *E) -> Values {
  QualType T = E->getType(), LeftType = E->getLHS()->getType();
  if (E->isCommaOp()) {
    lower(E->getLHS());
    return lower(E->getRHS());
  }
  if (E->isLogicalOp())
    return {convert(lowerLogical(E), T, T)};
  if (E->isAssignmentOp())
    return lowerAssignment(E);
  if (LeftType->isPointerType() || E->getRHS()->getType()->isPointerType())
    return {lowerPointerOperator(E)};
  Value *Left = lowerScalar(E->getLHS());
  Value *Right = lowerScalar(E->getRHS());
  at(E->getExprLoc());
  Value *Result = applyOperator(E->getOpcode(), Left, LeftType, Right, E);
  return {convert(narrowLikeGCC(Result, E), T, T)};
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
  // Whatever the type, slots hold the leaves of its value.
  Place Result = createSlots(E->getType(), "chosen");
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
