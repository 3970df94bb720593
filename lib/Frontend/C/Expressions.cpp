//===- Expressions.cpp - Lowering C's expressions -------------------------===//

#include "FunctionLowering.h"
#include "ts/IR/Effects.h"
#include "ts/Support/Limits.h"
#include "ts/Support/Text.h"
#include "clang/AST/Attr.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Basic/Builtins.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;
using namespace ts::c;
using ts::Op;
using ts::Value;

StringRef ts::c::getCalleeName(const Stmt *S) {
  const auto *Call = dyn_cast_or_null<CallExpr>(S);
  return Call && Call->getDirectCallee() ? Call->getDirectCallee()->getName()
                                         : "";
}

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
  if (!isSupported(E->getType(), E->getExprLoc()))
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

/// \returns whether \p Name has a meaning of its own.
bool FunctionLowering::lowerVerifierCall(const CallExpr *E, StringRef Name) {
  auto IsOneOf = [&](std::initializer_list<StringRef> Names) {
    return llvm::is_contained(Names, Name);
  };
  bool IsDefined = E->getDirectCallee()->hasBody();
  bool Asserts =
      Name == "assert" || (!IsDefined && Name == "__VERIFIER_assert");
  if (Asserts || IsOneOf({"assume", "__VERIFIER_assume"}) ||
      (!IsDefined && Name == "assume_abort_if_not")) {
    if (E->getNumArgs() != 1)
      return U.error(E->getExprLoc(), quote(Name) + " takes one argument"),
             true;
    Value *Holds = lowerTruth(E->getArg(0));
    at(E->getExprLoc());
    Asserts ? B.createAssert(Holds, "assertion fails") : B.createAssume(Holds);
    return true;
  }
  if (IsOneOf({"reach_error", "__VERIFIER_error", "__assert_fail",
               "__builtin_unreachable", "__builtin_trap"})) {
    at(E->getExprLoc())
        .createAssert(B.getBool(false), Name == "__assert_fail"
                                            ? "assertion fails"
                                            : Name.str() + "() is reached");
  } else if (!IsDefined && IsOneOf({"abort", "exit", "_Exit", "_exit"})) {
    Value *Status = nullptr;
    for (const Expr *Argument : E->arguments())
      Status = lowerInteger(Argument);
    if (Status && U.KeepsEffects) {
      createExit(at(E->getExprLoc()), Status);
      startDeadBlock();
      return true;
    }
  } else {
    if (Name.starts_with("__ts_"))
      U.error(E->getExprLoc(),
              Name.ends_with("invariant")
                  ? "an invariant must stand at the start of a loop's body"
                  : "a contract must stand at the start of a function's body");
    return Name.starts_with("__ts_");
  }
  at(E->getExprLoc()).createAbort();
  startDeadBlock();
  return true;
}

auto FunctionLowering::lowerAbsolute(const CallExpr *E) -> Values {
  Value *V = lowerInteger(E->getArg(0));
  at(E->getExprLoc());
  Value *IsNegative = B.createOp(Op::Lt, {V, B.getConstant(V->getType(), 0)});
  return {B.createOp(Op::Ite, {IsNegative, Math.negate(V, true), V})};
}

auto FunctionLowering::lowerExternalCall(const CallExpr *E) -> Values {
  const FunctionDecl &Callee = *E->getDirectCallee();
  if (llvm::is_contained({Builtin::BIabs, Builtin::BIlabs, Builtin::BIllabs},
                         Callee.getBuiltinID()) &&
      E->getNumArgs() == 1 &&
      U.AST.hasSameType(E->getType(), E->getArg(0)->getType()))
    return lowerAbsolute(E);
  if (Callee.getBuiltinID() == Builtin::BI__builtin_expect) {
    Values Result = lower(E->getArg(0));
    lower(E->getArg(1));
    return Result;
  }
  if (Callee.getName().starts_with("__builtin_") ||
      Callee.getMostRecentDecl()->hasAttr<AliasAttr>()) {
    if (Expr::EvalResult Result; E->EvaluateAsInt(Result, U.AST))
      return {B.getConstant(U.getIntegerType(E->getType()),
                            toBigInt(Result.Val.getInt()))};
    return unsupported(E, "calls to " + quote(Callee.getName()));
  }
  // A message, and the stream that it goes to, give the callee no access to the
  // program's objects.
  std::string Event = Callee.getName().str();
  llvm::raw_string_ostream Spelling(Event);
  Values Data;
  for (auto [Position, Argument] : llvm::enumerate(E->arguments())) {
    const Expr *Bare = Argument->IgnoreParenImpCasts();
    if (const auto *Predefined = dyn_cast<PredefinedExpr>(Bare))
      Bare = Predefined->getFunctionName();
    const auto *Name = dyn_cast<DeclRefExpr>(Bare);
    if (const auto *Text = dyn_cast<clang::StringLiteral>(Bare))
      Text->outputString(Spelling << ' ' << Position + 1 << ':');
    else if (Name &&
             llvm::is_contained({"stdout", "stderr"},
                                Name->getDecl()->getName()) &&
             Name->getType()->isPointerType())
      Spelling << ' ' << Position + 1 << ':' << Name->getDecl()->getName();
    else
      llvm::append_range(Data, lower(Argument));
  }
  if (at(E->getExprLoc()); U.KeepsEffects)
    createEvent(B, Event, Data);
  else
    B.createCall(getExternal(U.getModule(), Callee.getName()));
  if (!Callee.isNoReturn())
    return choose(E->getType(), Callee.getName().str() + "()");
  B.createAbort();
  startDeadBlock();
  return getZeros(E->getType());
}

auto FunctionLowering::call(const FunctionDecl &Callee, Function &Target,
                            ArrayRef<Value *> Arguments) -> Values {
  Value *Result = B.createCall(&Target, Arguments);
  return Result->getType().isVoid()
             ? load({U.getResultCells(&Callee)}, Callee.getReturnType())
             : Values{Result};
}

auto FunctionLowering::lowerCall(const CallExpr *E) -> Values {
  if (!E->getDirectCallee())
    return unsupported(E, "calls through pointers");
  if (lowerVerifierCall(E, getCalleeName(E)))
    return getZeros(E->getType());
  const FunctionDecl *Callee = nullptr;
  if (!E->getDirectCallee()->hasBody(Callee))
    return lowerExternalCall(E);
  if (Callee->isVariadic())
    return unsupported(E, "variable arguments");

  // With no prototype, Clang neither checks nor converts the arguments.
  bool Matches =
      E->getNumArgs() == Callee->getNumParams() &&
      U.AST.hasSameUnqualifiedType(E->getType(), Callee->getReturnType());
  Values Arguments;
  for (auto [Argument, Parameter] :
       llvm::zip(E->arguments(), Callee->parameters())) {
    QualType From = Argument->getType(), To = Parameter->getType();
    if (From->isIntegralOrEnumerationType() &&
        To->isIntegralOrEnumerationType())
      Arguments.push_back(convert(lowerInteger(Argument), From, To));
    else if (llvm::append_range(Arguments, lower(Argument));
             !U.AST.hasSameUnqualifiedType(From, To))
      Matches = false;
  }
  if (!Matches)
    U.error(E->getExprLoc(), "this call does not match the definition of " +
                                 quote(Callee->getName()));
  Function *Target = U.getFunction(Callee);
  at(E->getExprLoc());
  return U.hasFailed() ? getZeros(E->getType())
                       : call(*Callee, *Target, Arguments);
}
