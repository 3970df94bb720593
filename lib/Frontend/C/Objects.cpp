//===- Objects.cpp - Lowering C's variables, members and elements ---------===//

#include "FunctionLowering.h"
#include "ts/Support/Text.h"

using namespace clang;
using namespace ts::c;
using ts::Value;

/// An array within an element of another is copied element by element.
static constexpr uint64_t MaxCopiedElements = 1 << 12;

bool FunctionLowering::isSupported(QualType T, SourceLocation Where) {
  StringRef Obstacle = U.findObstacle(T);

  if (!Obstacle.empty())
    U.unsupported(Where, Obstacle);
  return Obstacle.empty();
}

bool FunctionLowering::isSupported(const Expr *E) {
  // Neither of these looks like a pointer to its author.
  const Expr *Bare = E->IgnoreParenImpCasts();
  const auto *Name = dyn_cast<DeclRefExpr>(Bare);
  const auto *Parameter =
      Name ? dyn_cast<ParmVarDecl>(Name->getDecl()) : nullptr;
  if (Parameter && Parameter->getOriginalType()->isArrayType())
    U.error(E->getExprLoc(),
            "pointers are not supported, and an array parameter is one; make " +
                quote(Parameter->getName()) +
                " a global, or a member of a struct");
  else if (Name && E->getType()->isPointerType() &&
           Bare->getType()->isArrayType())
    U.error(E->getExprLoc(), "pointers are not supported, and " +
                                 quote(Name->getDecl()->getName()) +
                                 " becomes one here");
  return isSupported(E->getType(), E->getExprLoc());
}

auto FunctionLowering::createObject(QualType T, StringRef Name) -> Place {
  Place Object;
  for (const Leaf &L : U.getLayout(T))
    Object.Leaves.push_back(
        {F.createLocal(U.getType(L), Name + L.Path), U.getType(L)});
  return Object;
}

auto FunctionLowering::getZeros(QualType T) -> Values {
  Values Zeros;
  for (const Leaf &L : U.getLayout(T))
    Zeros.push_back(B.getConstant(U.getType(L), 0));
  return Zeros;
}

auto FunctionLowering::choose(QualType T, StringRef Name) -> Values {
  Values Chosen;
  for (const Leaf &L : U.getLayout(T))
    Chosen.emplace_back(B.createHavoc(U.getType(L)))
        ->setName(U.getModule().save(Name + L.Path));
  return Chosen;
}

Value *FunctionLowering::getCellIndex(Value *Outer, uint64_t Length,
                                      Value *Inner) {
  if (!Outer)
    return Inner;
  return B.createOp(
      Op::Add,
      {B.createOp(Op::Mul, {Outer, B.getConstant(U.getIndexType(), Length)}),
       Inner});
}

auto FunctionLowering::getElement(Place Array, Value *Index, uint64_t Length)
    -> Place {
  Array.Index = getCellIndex(Array.Index, Length, Index);
  return Array;
}

auto FunctionLowering::getMember(const Place &Struct, const FieldDecl *Field)
    -> Place {
  if (U.hasFailed())
    return {};
  auto [First, Count] = U.getLeavesOf(Field);
  return {Cells(ArrayRef(Struct.Leaves).slice(First, Count)), Struct.Index};
}

auto FunctionLowering::lowerPlace(const Expr *E) -> Place {
  E = E->IgnoreParens();
  if (!isSupported(E))
    return {};
  if (const auto *Name = dyn_cast<DeclRefExpr>(E);
      Name && isa<VarDecl>(Name->getDecl())) {
    const auto *Variable = cast<VarDecl>(Name->getDecl());
    if (Variable->hasGlobalStorage())
      return {U.getGlobal(Variable)};
    if (!Locals.contains(Variable))
      U.error(E->getExprLoc(),
              quote(Variable->getName()) +
                  " does not exist when the function is entered");
    return Locals.lookup(Variable);
  }
  if (const auto *Member = dyn_cast<MemberExpr>(E))
    return getMember(lowerPlace(Member->getBase()),
                     cast<FieldDecl>(Member->getMemberDecl()));
  if (const auto *Subscript = dyn_cast<ArraySubscriptExpr>(E)) {
    const Expr *Base = Subscript->getBase()->IgnoreParenImpCasts();
    Place Array = lowerPlace(Base);
    Value *Index = lowerInteger(Subscript->getIdx());
    if (U.hasFailed())
      return {};
    uint64_t Length =
        U.AST.getAsConstantArrayType(Base->getType())->getZExtSize();
    bool IsSigned = isSigned(Subscript->getIdx()->getType());
    at(E->getExprLoc());
    Math.checkIndex(Index, IsSigned, Length);
    return getElement(Array, Math.convert(Index, IsSigned, U.getIndexType()),
                      Length);
  }

  Place Temporary = createObject(E->getType(), "tmp");
  const auto *Literal = dyn_cast<CompoundLiteralExpr>(E);
  // That may be TS_RESULT.
  bool IsDereference =
      isa<UnaryOperator>(E) && cast<UnaryOperator>(E)->getOpcode() == UO_Deref;
  if (E->isLValue() && !Literal && !isa<clang::StringLiteral>(E) &&
      !IsDereference)
    unsupported(E, isa<PredefinedExpr>(E) ? "function names as strings"
                                          : "pointers");
  else
    initialize(Temporary, E->getType(),
               Literal ? Literal->getInitializer() : E);
  return Temporary;
}

/// Each index is that of the enclosing element, if there is one.
Value *FunctionLowering::copyElements(Value *To, Value *ToIndex, Value *From,
                                      Value *FromIndex, uint64_t Length) {
  if (Length > MaxCopiedElements)
    U.unsupported(Definition.getLocation(),
                  "copies of an element that holds an array longer than 4096");
  for (uint64_t I = 0; I < Length && !U.hasFailed(); ++I) {
    Value *Inner = B.getConstant(U.getIndexType(), I);
    Value *Element =
        B.createOp(Op::Read, {From, getCellIndex(FromIndex, Length, Inner)});
    To = B.createOp(Op::Write,
                    {To, getCellIndex(ToIndex, Length, Inner), Element});
  }
  return To;
}

/// An array of the IR has no end, and ts-equiv compares all of it. So what lies
/// past the end must not be copied to where it is observed.
static bool isTrimmed(const Unit &U, const Leaf &L) {
  return U.KeepsEffects && L.Length && L.Length <= MaxCopiedElements;
}

auto FunctionLowering::trim(Values Contents, QualType T) -> Values {
  for (auto [V, L] : llvm::zip(Contents, U.getLayout(T)))
    if (isTrimmed(U, L))
      V = copyElements(B.getConstant(U.getType(L), 0), nullptr, V, nullptr,
                       L.Length);
  return Contents;
}

auto FunctionLowering::load(const Place &From, QualType T) -> Values {
  if (U.hasFailed())
    return getZeros(T);
  Values Result;
  for (auto [C, L] : llvm::zip_equal(From.Leaves, U.getLayout(T))) {
    Value *Whole = C.Home ? static_cast<Value *>(B.createLoad(C.Home))
                          : B.getConstant(C.Ty, C.Fixed);
    if (!From.Index)
      Result.push_back(Whole);
    else if (!L.Length)
      Result.push_back(B.createOp(Op::Read, {Whole, From.Index}));
    else
      Result.push_back(copyElements(B.getConstant(C.Ty, 0), nullptr, Whole,
                                    From.Index, L.Length));
  }
  return Result;
}

void FunctionLowering::store(const Place &To, QualType T,
                             ArrayRef<Value *> Contents) {
  if (U.hasFailed())
    return;
  for (auto [C, L, Part] :
       llvm::zip_equal(To.Leaves, U.getLayout(T), Contents)) {
    if (!To.Index && (C.Home->isLocal() || !isTrimmed(U, L))) {
      B.createStore(C.Home, Part);
      continue;
    }
    Value *Whole = B.createLoad(C.Home);
    B.createStore(C.Home,
                  L.Length
                      ? copyElements(Whole, To.Index, Part, nullptr, L.Length)
                      : B.createOp(Op::Write, {Whole, To.Index, Part}));
  }
}

void FunctionLowering::initialize(const Place &Object, QualType T,
                                  const Expr *Init) {
  Init = Init->IgnoreParens();
  const auto *List = dyn_cast<InitListExpr>(Init);
  const auto *Text = dyn_cast<clang::StringLiteral>(Init);
  if (!List && !Text)
    return store(Object, T, lower(Init));
  if (List && List->getNumInits() &&
      (List->isTransparent() || List->isStringLiteralInit() ||
       T->isScalarType()))
    return initialize(Object, T, List->getInit(0));
  if (List &&
      (List->hadArrayRangeDesignator() ||
       (List->getSyntacticForm() &&
        List->getSyntacticForm()->hadArrayRangeDesignator())) &&
      List->HasSideEffects(U.AST))
    return U.unsupported(List->getBeginLoc(),
                         "ranges of elements whose initialisers have effects");
  // An element was cleared along with its array.
  if (!Object.Index)
    store(Object, T, getZeros(T));
  if (const RecordDecl *Record = T->getAsRecordDecl())
    for (auto [Field, Member] : llvm::zip(Record->fields(), List->inits()))
      initialize(getMember(Object, Field), Field->getType(), Member);
  const ConstantArrayType *Array = U.AST.getAsConstantArrayType(T);
  if (!Array)
    return;
  QualType ElementType = Array->getElementType();
  for (uint64_t I = 0;
       I < std::min<uint64_t>(Array->getZExtSize(),
                              List ? List->getNumInits() : Text->getLength());
       ++I) {
    if (List && isa<ImplicitValueInitExpr>(List->getInit(I)))
      continue;
    Place Element = getElement(Object, B.getConstant(U.getIndexType(), I),
                               Array->getZExtSize());
    if (List)
      initialize(Element, ElementType, List->getInit(I));
    else
      store(Element, ElementType,
            B.getConstant(U.getIntegerType(ElementType), Text->getCodeUnit(I)));
  }
}
