//===- Termination.cpp - That a clause comes to an end --------------------===//

// The program that a compiler sees has no clauses, so one that never ended
// would hide the rest of a run. The text of each loop and recursion in a clause
// suggests a variant: some variables, each with the way in which it moves. An
// iteration makes progress if they have moved so, in lexicographic order, and
// only so many iterations may make none.

#include "FunctionLowering.h"
#include "ts/IR/Expr.h"
#include "llvm/ADT/MapVector.h"

using namespace clang;
using namespace ts::c;
using ts::Value;
using Emitted = ts::notation::Expr;

static constexpr int64_t MaxStalls = 1 << 14;
static constexpr llvm::StringLiteral MayNotEnd =
    "a clause whose loop or recursion may never end";

static const VarDecl *getNamedVariable(const Expr *E) {
  const auto *Name = dyn_cast<DeclRefExpr>(E->IgnoreParenImpCasts());
  return Name ? dyn_cast<VarDecl>(Name->getDecl()) : nullptr;
}

/// Whether the new value that \p Change gives looks larger than the old.
static bool rises(const Expr *Change) {
  Change = Change->IgnoreParenCasts();
  if (const auto *Unary = dyn_cast<UnaryOperator>(Change))
    return Unary->isIncrementOp();
  const auto *Binary = dyn_cast<BinaryOperator>(Change);
  if (Binary && Binary->getOpcode() == BO_Assign)
    return rises(Binary->getRHS());
  return Binary && llvm::is_contained({BO_Add, BO_AddAssign, BO_Mul,
                                       BO_MulAssign, BO_Shl, BO_ShlAssign},
                                      Binary->getOpcode());
}

/// What \p Code first orders \p Variable against, or null.
static const Expr *findLimit(const Stmt *Code, const VarDecl *Variable) {
  const Expr *Limit = nullptr;
  walk(Code, [&](const Stmt *S) {
    const auto *Test = dyn_cast<BinaryOperator>(S);
    if (Limit || !Test || !Test->isRelationalOp())
      return !Limit;
    if (getNamedVariable(Test->getLHS()) == Variable)
      Limit = Test->getRHS();
    else if (getNamedVariable(Test->getRHS()) == Variable)
      Limit = Test->getLHS();
    return true;
  });
  return Limit;
}

/// Those that \p Code changes and does not declare, each with its first change.
static llvm::MapVector<const VarDecl *, const Expr *>
findChanges(ts::ArrayRef<const Stmt *> Code) {
  llvm::MapVector<const VarDecl *, const Expr *> Changes;
  llvm::DenseSet<const Decl *> Declared;
  for (const Stmt *Part : Code)
    walk(Part, [&](const Stmt *S) {
      if (const auto *Declarations = dyn_cast<DeclStmt>(S))
        Declared.insert(Declarations->decl_begin(), Declarations->decl_end());
      else if (const VarDecl *Changed = getAssigned(S);
               Changed && !Declared.contains(Changed))
        Changes.try_emplace(Changed, cast<Expr>(S));
      return true;
    });
  return Changes;
}

static bool canMeasure(const VarDecl &Variable) {
  QualType T = Variable.getType();
  return (T->isIntegerType() && !T->isBooleanType()) || T->isPointerType();
}

/// One that is only tested against zero may start anywhere, and wrap.
static bool isMeasuredWithSign(const VarDecl &Variable, bool Rises,
                               const Expr *Limit) {
  return isSigned(Variable.getType()) && (Rises || Limit);
}

bool FunctionLowering::mustEnd() const {
  return Whole.checksLiberties() && !U.hasFailed() &&
         (IsInClause || IsInOldValue || Called.MustEnd);
}

bool FunctionLowering::mustEnd(const FunctionDecl &Callee) {
  if (!mustEnd() || Whole.getUnit(Callee).IsLibrary)
    return false;
  bool MayRepeat = Called.MustEnd;
  walk(Callee.getBody(), [&](const Stmt *S) {
    return !(MayRepeat |= isa<ForStmt, WhileStmt, DoStmt, GotoStmt>(S) ||
                          findCalledDefinition(Whole, S));
  });
  return MayRepeat;
}

Value *FunctionLowering::hasProgressed(ArrayRef<VariantPart> Parts,
                                       ArrayRef<Value *> Old,
                                       ArrayRef<Value *> New) {
  auto Measure = [&](Value *V) {
    if (V->getType().isPointer())
      return Emitted{&B, B.createInspect(Inspection::Offset, V)};
    return Emitted{&B, V};
  };
  Emitted Has{&B, B.getBool(false)}, AreSame{&B, B.getBool(true)};
  for (auto [Part, Before, After] : llvm::zip_equal(Parts, Old, New)) {
    Emitted From = Measure(Before), To = Measure(After),
            Low = Part.Rises ? From : To, High = Part.Rises ? To : From;
    bool IsUnbounded = From.V->getType().isInt();
    Emitted Moves =
        Part.IsSigned || IsUnbounded ? lt(Low, High) : ult(Low, High);
    // Such an integer could move for ever, and any fixed limit rules that out.
    if (IsUnbounded) {
      Emitted Limit{&B, Part.Limit
                            ? static_cast<Value *>(B.createLoad(Part.Limit))
                            : B.getInt(Part.Rises ? INT64_MAX : INT64_MIN)};
      Moves = Moves & (Part.Rises ? le(From, Limit) : le(Limit, From));
    }
    Has = Has | (AreSame & Moves);
    AreSame = AreSame & eq(From, To);
  }
  return Has.V;
}

void FunctionLowering::countStall(Slot *Count) {
  Emitted Old{&B, B.createLoad(Count)};
  doubt(ult(Old, MaxStalls).V, MayNotEnd);
  B.createStore(Count, (Old + 1).V);
}

void FunctionLowering::countJump() {
  if (mustEnd())
    countStall(F.createLocal(Type::getBits(32), "stalls"));
}

auto FunctionLowering::findVariant(const Expr *Condition, const Stmt *Body,
                                   const Expr *Increment) -> Variant {
  Variant Found;
  if (!mustEnd())
    return Found;
  for (auto [Variable, Change] : findChanges({Increment, Condition, Body})) {
    if (!canMeasure(*Variable) || !Locals.contains(Variable))
      continue;
    const Expr *Limit = findLimit(Condition, Variable);
    VariantPart New{Variable, rises(Change)};
    New.IsSigned = isMeasuredWithSign(*Variable, New.Rises, Limit);
    Type Ty = U.getLayout(Variable->getType()).front().Element;
    New.Old = F.createLocal(Ty, "before");
    if (Ty.isInt() && Limit && Limit->getType()->isIntegerType() &&
        canSpeculate(Limit))
      B.createStore(
          New.Limit = F.createLocal(Ty, "limit"),
          Math.convert(Math.withoutChecks([&] { return lowerInteger(Limit); }),
                       isSigned(Limit->getType()), Ty));
    Found.push_back(New);
  }
  // What the test and the step name is most likely to count.
  llvm::DenseSet<const VarDecl *> Steering;
  for (const Expr *Part : {Condition, Increment})
    walk(Part, [&](const Stmt *S) {
      if (isa<DeclRefExpr>(S))
        Steering.insert(getNamedVariable(cast<Expr>(S)));
      return true;
    });
  std::ranges::stable_partition(Found, [&](const VariantPart &Part) {
    return Steering.contains(Part.Variable);
  });
  return Found;
}

Value *FunctionLowering::peek(const VarDecl &Variable) {
  const Local &L = *Locals.at(&Variable);
  return L.Pointer ? loadScalar({.Address = B.createLoad(L.Pointer)},
                                Variable.getType(), /*IsWhole=*/true)
                   : load({L.Leaves}, Variable.getType()).front();
}

void FunctionLowering::rememberVariant(ArrayRef<VariantPart> Parts) {
  for (const VariantPart &Part : Parts)
    B.createStore(Part.Old, peek(*Part.Variable));
}

void FunctionLowering::checkVariant(ArrayRef<VariantPart> Parts) {
  if (!mustEnd())
    return;
  Values Old, New;
  for (const VariantPart &Part : Parts) {
    Old.push_back(B.createLoad(Part.Old));
    New.push_back(peek(*Part.Variable));
  }
  when(B.createOp(Op::Not, hasProgressed(Parts, Old, New)),
       [&] { countJump(); });
}

/// The parameters for which the calls of \p F to itself compute arguments.
static llvm::MapVector<const ParmVarDecl *, const Expr *>
findChangedParameters(Linker &Whole, const FunctionDecl &F) {
  llvm::MapVector<const ParmVarDecl *, const Expr *> Changes;
  walk(F.getBody(), [&](const Stmt *S) {
    if (findCalledDefinition(Whole, S) == &F)
      for (auto [Parameter, Argument] :
           llvm::zip(F.parameters(), cast<CallExpr>(S)->arguments()))
        if (canMeasure(*Parameter) &&
            isa<BinaryOperator>(Argument->IgnoreParenCasts()))
          Changes.try_emplace(Parameter, Argument);
    return true;
  });
  return Changes;
}

Value *FunctionLowering::doesCallProgress(ArrayRef<Value *> Arguments) {
  auto Changes = findChangedParameters(Whole, Definition);
  Variant Parts;
  Values Old, New;
  size_t Position = !U.isFlat(Definition.getReturnType());
  for (const ParmVarDecl *Parameter : Definition.parameters()) {
    if (const Expr *Change = Changes.lookup(Parameter)) {
      Parts.push_back(
          {Parameter, rises(Change),
           isMeasuredWithSign(*Parameter, rises(Change),
                              findLimit(Definition.getBody(), Parameter))});
      Old.push_back(F.arguments()[Position]);
      New.push_back(Arguments[Position]);
    }
    Position += U.getLayout(Parameter->getType()).size();
  }
  return hasProgressed(Parts, Old, New);
}

auto FunctionLowering::callAndEnd(const FunctionDecl &Callee, Function &Target,
                                  ArrayRef<Value *> Arguments) -> Values {
  bool Recurs = false;
  if (Called.MustEnd)
    walkWithCallees(Whole, Callee.getBody(), [&](const Stmt *S, bool) {
      Recurs |= findCalledDefinition(Whole, S) == &Definition;
    });
  if (!Recurs)
    return call(Target, Arguments);
  Value *Progresses =
      &Callee == &Definition ? doesCallProgress(Arguments) : B.getBool(false);
  // A contract would make a count in a global arbitrary.
  if (!Whole.hasOneStart()) {
    doubt(Progresses, MayNotEnd);
    return call(Target, Arguments);
  }
  Slot *&Count = Whole.NumStalledCalls;
  if (!Count)
    Count = F.getModule().createShadow(Type::getBits(32), "#stalls", 0);
  Value *Old = B.createLoad(Count);
  when(B.createOp(Op::Not, Progresses), [&] { countStall(Count); });
  Values Results = call(Target, Arguments);
  B.createStore(Count, Old);
  return Results;
}
