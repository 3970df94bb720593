//===- Order.cpp - Operands whose order matters ---------------------------===//

// C leaves the order of most operands open, and compilers differ: GCC takes
// arguments from the right, and Clang from the left. So where one operand may
// write what another uses, both are evaluated ahead of their operator, in an
// order that the run chooses for each kind of operator.

#include "Footprint.h"
#include "FunctionLowering.h"
#include "ts/Support/Text.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;
using namespace ts::c;
using ts::Op;
using ts::Value;

using Operands = llvm::SmallVector<const Expr *, 4>;
static void gatherValue(const Expr *E, Operands &Found);

/// What decides where the object \p E lies.
static void gatherPlace(const Expr *E, Operands &Found) {
  E = E->IgnoreParens();
  const auto *Member = dyn_cast<MemberExpr>(E);
  const auto *Unary = dyn_cast<UnaryOperator>(E);
  if (const auto *Element = dyn_cast<ArraySubscriptExpr>(E)) {
    gatherValue(Element->getBase(), Found);
    gatherValue(Element->getIdx(), Found);
  } else if (Member) {
    (Member->isArrow() ? gatherValue : gatherPlace)(Member->getBase(), Found);
  } else if (Unary && Unary->getOpcode() == UO_Deref) {
    gatherValue(Unary->getSubExpr(), Found);
  }
}

static void gatherValue(const Expr *E, Operands &Found) {
  E = E->IgnoreParens();
  if (const Expr *Addressed = isa<VAArgExpr>(E) ? nullptr : getAddressed(E))
    gatherPlace(Addressed, Found);
  else if (!isa<IntegerLiteral>(E->IgnoreParenCasts()))
    Found.push_back(E);
}

/// Those of \p E that may go in any order, in the one that is lowered unasked.
static Operands gatherOperands(const Expr *E, const ASTContext &AST) {
  Operands Found;
  const auto *Binary = dyn_cast<BinaryOperator>(E);
  const auto *Unary = dyn_cast<UnaryOperator>(E);
  if (const auto *Call = dyn_cast<CallExpr>(E)) {
    // These do not take the values of their arguments.
    if (Call->isUnevaluatedBuiltinCall(AST) ||
        getCalleeName(Call).starts_with("__builtin_va_") ||
        getCalleeName(Call) == "__builtin_assume")
      return {};
    if (!Call->getDirectCallee())
      gatherValue(Call->getCallee(), Found);
    for (const Expr *Argument : Call->arguments())
      gatherValue(Argument, Found);
  } else if (isa<AtomicExpr>(E)) {
    for (const Stmt *Operand : E->children())
      gatherValue(cast<Expr>(Operand), Found);
  } else if (Binary && Binary->isAssignmentOp()) {
    if (const Expr *Record = getCopiedRecord(Binary->getRHS()))
      gatherPlace(Record, Found);
    else
      gatherValue(Binary->getRHS(), Found);
    gatherPlace(Binary->getLHS(), Found);
  } else if (Binary && !Binary->isLogicalOp() && !Binary->isCommaOp()) {
    gatherValue(Binary->getLHS(), Found);
    gatherValue(Binary->getRHS(), Found);
  } else if (Unary && Unary->isIncrementDecrementOp()) {
    gatherPlace(Unary->getSubExpr(), Found);
  } else if (const Expr *Addressed = getAddressed(E)) {
    gatherPlace(Addressed, Found);
  } else if (E->isLValue()) {
    gatherPlace(E, Found);
  }
  return Found;
}

static Liberty getOrderKind(const Expr *E) {
  const auto *Binary = dyn_cast<BinaryOperator>(E);
  return isa<CallExpr>(E)                     ? Liberty::ReversesArguments
         : Binary && Binary->isAssignmentOp() ? Liberty::ReversesAssignments
                                              : Liberty::ReversesOperands;
}

Value *FunctionLowering::isReversed(Liberty Kind) {
  std::optional<bool> Known = KnownOrders[size_t(Kind)];
  return Known ? B.getBool(*Known) : isTaken(Whole, B, Kind);
}

/// Only \p Writer has effects, so the rest can be read both before and after.
void FunctionLowering::evaluateAround(Liberty Kind, const Expr *Writer,
                                      ArrayRef<const Expr *> All) {
  // GCC calls from the left, but reads `g` last in `g + f()` and in `f() + g`.
  if (Kind == Liberty::ReversesOperands)
    Kind = All.front() == Writer ? Liberty::ReadsRightEarly
                                 : Liberty::ReadsLeftLate;
  Value *IsReversed = isReversed(Kind);
  SmallVector<Value *> Early;
  for (const Expr *Operand : All)
    Early.push_back(Operand == Writer ? nullptr : lowerScalar(Operand));
  Values Written = lowerArgument(Writer, /*Copies=*/true);
  bool IsAfter = false;
  for (auto [Operand, Before] : llvm::zip_equal(All, Early)) {
    IsAfter |= Operand == Writer;
    Values Result = Written;
    if (Operand != Writer) {
      Value *After = lowerScalar(Operand);
      Result = {B.createOp(Op::Ite, {IsReversed, IsAfter ? Before : After,
                                     IsAfter ? After : Before})};
    }
    Evaluated[Operand] = Result;
  }
}

void FunctionLowering::evaluateBothWays(Liberty Kind,
                                        ArrayRef<const Expr *> All) {
  SmallVector<Place, 4> Results;
  for (const Expr *Operand : All)
    Results.push_back(createSlots(Operand->getType(), "operand"));
  std::optional<bool> &Known = KnownOrders[size_t(Kind)];
  auto Evaluate = [&](bool Backwards) {
    // Each choice doubles the code, and those within it need none.
    llvm::SaveAndRestore Direction(Known, std::optional(Backwards));
    for (size_t Step = 0; Step < All.size(); ++Step) {
      size_t Next = Backwards ? All.size() - 1 - Step : Step;
      store(Results[Next], All[Next]->getType(),
            lowerArgument(All[Next], /*Copies=*/true));
    }
  };
  if (Known) {
    Evaluate(*Known);
  } else {
    BasicBlock *Backwards = F.createBlock("backwards"),
               *Forwards = F.createBlock("forwards"),
               *Join = F.createBlock("join");
    B.createCondBr(isReversed(Kind), Backwards, Forwards);
    for (BasicBlock *Way : {Forwards, Backwards}) {
      B.moveToEnd(*Way);
      Evaluate(Way == Backwards);
      enter(Join);
    }
  }
  for (auto [Operand, Result] : llvm::zip_equal(All, Results))
    Evaluated[Operand] = load(Result, Operand->getType());
}

/// Jumps are resolved by their labels, of which there can be but one copy.
bool FunctionLowering::canLowerTwice(const Expr *E) const {
  bool Can = true;
  walk(E, [&](const Stmt *S) {
    return Can &=
           !isa<LabelStmt, SwitchCase>(S) && !(Bypassed && isa<DeclStmt>(S));
  });
  return Can;
}

std::vector<const Expr *> FunctionLowering::evaluateOperands(const Expr *E) {
  if (U.IsLibrary || IsInClause || U.hasFailed())
    return {};
  Operands All = gatherOperands(E, U.AST);
  llvm::erase_if(All, [&](const Expr *Operand) {
    return Evaluated.contains(Operand) ||
           !U.findObstacle(Operand->getType()).empty();
  });
  auto HasEffects = [&](const Expr *Operand) {
    return Operand->HasSideEffects(U.AST);
  };
  if (All.size() < 2 || llvm::none_of(All, HasEffects))
    return {};

  // Each side of a comparison, and each task of the competition, has one order.
  bool ChecksBoth = Whole.checksLiberties();
  SmallVector<Footprint, 2> Uses;
  for (const Expr *Operand : All)
    Uses.emplace_back(Whole, Operand);
  SmallVector<bool> Matters(All.size());
  for (size_t Writer = 0; Writer < All.size(); ++Writer)
    for (size_t User = 0; User < All.size() && Uses[Writer].hasEffects();
         ++User) {
      if (User == Writer || !Uses[Writer].affects(Uses[User]))
        continue;
      Matters[Writer] = Matters[User] = true;
      if (const VarDecl *Shared = Uses[Writer].findChangedFor(Uses[User]))
        U.warn(All[Writer]->getExprLoc(),
               "C leaves the order open here, and it matters to " +
                   quote(Shared->getName()) +
                   (ChecksBoth ? "" : "; only left to right is checked"));
    }
  if (!ChecksBoth || !llvm::is_contained(Matters, true))
    return {};

  std::vector<const Expr *> Ahead;
  for (auto [Operand, IsInvolved] : llvm::zip_equal(All, Matters))
    if (IsInvolved || HasEffects(Operand))
      Ahead.push_back(Operand);
  auto IsPlainRead = [&](const Expr *Operand) {
    return !HasEffects(Operand) && Operand->getType()->isScalarType();
  };
  at(E->getExprLoc());
  if (!canLowerTwice(E)) {
    doubt(B.getBool(false), "operands with labels whose order may matter");
    return {};
  }
  if (llvm::count_if(Ahead, std::not_fn(IsPlainRead)) == 1)
    evaluateAround(getOrderKind(E), *llvm::find_if_not(Ahead, IsPlainRead),
                   Ahead);
  else
    evaluateBothWays(getOrderKind(E), Ahead);
  return Ahead;
}

void FunctionLowering::inAnyOrder(const Expr *E, function_ref<void()> Lower) {
  std::vector<const Expr *> Ahead = evaluateOperands(E);
  Lower();
  for (const Expr *Operand : Ahead)
    Evaluated.erase(Operand);
}
