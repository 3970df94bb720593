//===- Objects.cpp - Lowering C's variables, members and elements ---------===//

#include "FunctionLowering.h"
#include "ts/IR/Effects.h"
#include "ts/IR/Expr.h"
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
  const auto *Name = Whole.HasMemory ? nullptr : dyn_cast<DeclRefExpr>(Bare);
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

auto FunctionLowering::createSlots(QualType T, StringRef Name) -> Place {
  Cells &Leaves = AllCells.emplace_back();
  for (const Leaf &L : U.getLayout(T))
    Leaves.push_back(
        {F.createLocal(U.getType(L), Name + L.Path), U.getType(L)});
  return {Leaves};
}

auto FunctionLowering::getZeros(QualType T) -> Values {
  Values Zeros;
  for (const Leaf &L : U.getLayout(T))
    Zeros.push_back(B.getConstant(U.getType(L), 0));
  return Zeros;
}

auto FunctionLowering::choose(QualType T, StringRef Name) -> Values {
  if (!U.isFlat(T))
    return {createTemporary(T, Name)};
  Values Chosen;
  for (const Leaf &L : U.getLayout(T)) {
    Value *Any =
        B.createHavoc(L.Element.isPointer() ? B.getOffsetType() : U.getType(L));
    Any->setName(F.getModule().save(Name + L.Path));
    Chosen.push_back(L.Element.isPointer() ? B.createOffset(B.getNull(), Any)
                                           : Any);
  }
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

auto FunctionLowering::getMember(Place Struct, const FieldDecl *Field)
    -> Place {
  if (U.hasFailed())
    return {};
  if (!Struct.Address) {
    auto [First, Count] = U.getLeavesOf(Field);
    Struct.Leaves = Struct.Leaves.slice(First, Count);
    return Struct;
  }
  uint64_t Bits = U.getBitOffset(Field);
  Struct.Address = advance(Struct.Address, Bits / 8);
  Struct.BitOffset = Bits % 8;
  Struct.BitWidth = Field->isBitField() ? Field->getBitWidthValue(U.AST) : 0;
  return Struct;
}

auto FunctionLowering::getVariable(const VarDecl &Variable, const Expr *Use)
    -> Place {
  if (Variable.hasGlobalStorage()) {
    if (Variable.isWeak() && !isDefined(Whole.resolve(Variable)))
      U.unsupported(Use->getExprLoc(), "weak variables that no file defines");
    Place Global;
    if (Whole.Globals.isInMemory(Variable))
      Global.Address = at(Use->getExprLoc())
                           .createAddress(Whole.Globals.getObject(Variable));
    else
      Global.Leaves = Whole.Globals.getCells(Variable);
    if (!Global.Address &&
        (Whole.Globals.isMisdeclared(Variable) ||
         Global.Leaves.size() != U.getLayout(Use->getType()).size()))
      U.error(Use->getExprLoc(), quote(Variable.getName()) +
                                     " has another type where it is defined");
    if (const FunctionDecl *Handler = Whole.findHandler(Variable)) {
      at(Use->getExprLoc());
      doubt(B.getBool(false),
            "the volatile " + quote(Variable.getName()) + ", which " +
                quote(Handler->getName()) +
                " may write at any time; call that from the harness");
    }
    Global.IsDevice =
        isDefined(Whole.resolve(Variable)) ? Place::Never : Place::Always;
    return Global;
  }
  const Local *Known = Locals.lookup(&Variable);
  if (!Known) {
    U.error(Use->getExprLoc(),
            quote(Variable.getName()) +
                " does not exist when the function is entered");
    return {};
  }
  return {.Leaves = Known->Leaves,
          .Address = Known->Pointer
                         ? at(Use->getExprLoc()).createLoad(Known->Pointer)
                         : nullptr};
}

const Expr *ts::c::getIndexedArray(const ArraySubscriptExpr *E) {
  const auto *Decay = dyn_cast<ImplicitCastExpr>(E->getBase()->IgnoreParens());
  return Decay && Decay->getCastKind() == CK_ArrayToPointerDecay
             ? Decay->getSubExpr()->IgnoreParens()
             : nullptr;
}

/// Whether \p Array ends its struct, and is meant to be as long as there is
/// room.
static bool isOpenEnded(const Expr *Array, ASTContext &AST) {
  return Array->isFlexibleArrayMemberLike(
      AST, LangOptions::StrictFlexArraysLevelKind::OneZeroOrIncomplete);
}

auto FunctionLowering::lowerElement(const ArraySubscriptExpr *E,
                                    bool MayBePastEnd) -> Place {
  const Expr *Array = getIndexedArray(E);
  Place Base = Array ? lowerPlace(Array) : dereference(E->getBase());
  Value *Index = lowerInteger(E->getIdx());
  if (U.hasFailed())
    return {};
  bool IsSigned = isSigned(E->getIdx()->getType());
  at(E->getExprLoc());
  const auto *Fixed =
      Array ? U.AST.getAsConstantArrayType(Array->getType()) : nullptr;
  const auto *Variable =
      Array ? U.AST.getAsVariableArrayType(Array->getType()) : nullptr;
  if (!Base.Address) {
    if (Variable)
      Math.checkIndex(Index, IsSigned, getLength(*Variable));
    else
      Math.checkIndex(Index, IsSigned, Fixed->getZExtSize());
    return getElement(Base, Math.convert(Index, IsSigned, U.getIndexType()),
                      Fixed ? Fixed->getZExtSize() : 1);
  }
  if (Fixed && U.Rules.ChecksMemberBounds && !isOpenEnded(Array, U.AST))
    Math.checkIndex(Index, IsSigned, Fixed->getZExtSize(), MayBePastEnd);
  // The check of the pointer sees to the ends of a whole variable.
  if (Variable && U.Rules.ChecksMemberBounds && !isa<DeclRefExpr>(Array)) {
    notation::Expr Length{&B, getLength(*Variable)};
    Math.checkIndex(Index, IsSigned, (MayBePastEnd ? Length + 1 : Length).V);
  }
  Base.Address = addToPointer(Base.Address, E->getType(), Index, IsSigned);
  return Base;
}

auto FunctionLowering::lowerTemporary(const Expr *E, bool NeedsAddress)
    -> Place {
  QualType T = E->getType();
  const auto *Literal = dyn_cast<CompoundLiteralExpr>(E);
  if (!Literal && !U.isFlat(T))
    return {.Address = lowerScalar(E)};
  Place Temporary = NeedsAddress ? Place{.Address = createTemporary(T)}
                                 : createSlots(T, "tmp");
  Local *Room = NeedsAddress ? &AllLocals.back() : nullptr;
  if (Room && !Literal)
    Fleeting.push_back(Room->Pointer);
  initialize(Temporary, T, Literal ? Literal->getInitializer() : E);
  if (Slot *Guard = Room && Literal ? createGuard(T) : nullptr) {
    Room->Guard = Whole.LiteralGuards.emplace_back(Guard);
    startGuarding(*Room);
  }
  return Temporary;
}

auto FunctionLowering::lowerPlace(const Expr *E, bool MayBePastEnd) -> Place {
  E = E->IgnoreParens();
  // In memory, only what is loaded or stored needs a type that can be lowered.
  if (!Whole.HasMemory && !isSupported(E))
    return {};
  if (const auto *Name = dyn_cast<DeclRefExpr>(E);
      Name && isa<VarDecl>(Name->getDecl()))
    return getVariable(*cast<VarDecl>(Name->getDecl()), E);
  if (const auto *Member = dyn_cast<MemberExpr>(E)) {
    Place Struct = Member->isArrow() ? dereference(Member->getBase())
                                     : lowerPlace(Member->getBase());
    at(E->getExprLoc());
    markWholeStruct(Member, Struct);
    return getMember(Struct, cast<FieldDecl>(Member->getMemberDecl()));
  }
  if (const auto *Subscript = dyn_cast<ArraySubscriptExpr>(E))
    return lowerElement(Subscript, MayBePastEnd);

  const auto *Unary = dyn_cast<UnaryOperator>(E);
  bool IsDereference = Unary && Unary->getOpcode() == UO_Deref;
  if (IsDereference &&
      getCalleeName(Unary->getSubExpr()->IgnoreParenCasts()) != "__ts_result")
    return dereference(Unary->getSubExpr());
  if (isa<clang::StringLiteral, PredefinedExpr>(E) && Whole.HasMemory)
    return {.Address = B.createAddress(Whole.Globals.getLiteral(U, E))};
  if (const auto *Predefined = dyn_cast<PredefinedExpr>(E))
    E = Predefined->getFunctionName();
  if (E->isLValue() && !IsDereference &&
      !isa<CompoundLiteralExpr, clang::StringLiteral>(E)) {
    U.unsupported(E->getExprLoc(),
                  "objects of the kind " + quote(E->getStmtClassName()));
    return {};
  }
  return lowerTemporary(E, Whole.HasMemory);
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
  return U.Whole.Options.KeepsEffects && L.Length &&
         L.Length <= MaxCopiedElements;
}

auto FunctionLowering::trim(Values Contents, QualType T) -> Values {
  for (auto [V, L] : llvm::zip(Contents, U.getLayout(T)))
    if (isTrimmed(U, L))
      V = copyElements(B.getConstant(U.getType(L), 0), nullptr, V, nullptr,
                       L.Length);
  return Contents;
}

Value *FunctionLowering::fitToBitField(const Place &At, QualType T, Value *V) {
  Type Narrow = Type::getBits(std::min(At.BitWidth, V->getType().getWidth()));
  return Math.convert(Math.convert(V, false, Narrow), isSigned(T),
                      V->getType());
}

auto FunctionLowering::load(const Place &From, QualType T) -> Values {
  if (U.hasFailed())
    return getZeros(T);
  if (isSeenVolatile(From, T))
    return readVolatile(From, T);
  if (StringRef Stream = findStream(From); !Stream.empty())
    return {B.createToPointer(createAnswer(B, Stream, B.getOffsetType(), {}))};
  if (From.IsDevice == Place::Always && holdsVolatile(T))
    return readDevice(From, T);
  if (From.Address && IsInOldValue)
    return loadIfValid(From, T);
  if (From.Address)
    return accessUnlessDevice(From, T, /*Reads=*/true,
                              [&] { return loadFromMemory(From, T); });
  Values Result;
  for (auto [C, L] : llvm::zip_equal(From.Leaves, U.getLayout(T))) {
    Value *Held = C.Home ? static_cast<Value *>(B.createLoad(C.Home))
                         : B.getConstant(C.Ty, C.Fixed);
    if (!From.Index)
      Result.push_back(Held);
    else if (!L.Length)
      Result.push_back(B.createOp(Op::Read, {Held, From.Index}));
    else
      Result.push_back(copyElements(B.getConstant(C.Ty, 0), nullptr, Held,
                                    From.Index, L.Length));
  }
  return Result;
}

auto FunctionLowering::store(const Place &To, QualType T,
                             ArrayRef<Value *> Contents) -> Values {
  if (U.hasFailed())
    return Values(Contents);
  if (!findStream(To).empty())
    U.unsupported(Definition.getLocation(), "changes to the standard streams");
  if (isSeenVolatile(To, T))
    showVolatile(To, Contents);
  if (To.Address) {
    Values Kept(Contents);
    accessUnlessDevice(To, T, /*Reads=*/false, [&] {
      storeToMemory(To, T, Contents);
      return Values();
    });
    if (To.BitWidth)
      Kept[0] = fitToBitField(To, T, Kept[0]);
    return Kept;
  }
  for (auto [C, L, Part] :
       llvm::zip_equal(To.Leaves, U.getLayout(T), Contents)) {
    if (!To.Index && (C.Home->isLocal() || !isTrimmed(U, L))) {
      B.createStore(C.Home, Part);
      continue;
    }
    Value *Array = B.createLoad(C.Home);
    B.createStore(C.Home,
                  L.Length
                      ? copyElements(Array, To.Index, Part, nullptr, L.Length)
                      : B.createOp(Op::Write, {Array, To.Index, Part}));
  }
  return Values(Contents);
}

void FunctionLowering::initialize(const Place &Object, QualType T,
                                  const Expr *Init) {
  Init = Init->IgnoreParens();
  const auto *List = dyn_cast<InitListExpr>(Init);
  const auto *Text = dyn_cast<clang::StringLiteral>(Init);
  if (!List && !Text) {
    if (!assignInMemory(Object, Init))
      store(Object, T, lower(Init));
    return;
  }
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
  if (Object.Address)
    return initializeMemory(Object.Address, T, Init);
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
