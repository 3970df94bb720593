//===- Globals.cpp - What lives for the whole run -------------------------===//

#include "Linker.h"
#include "SystemLibrary.h"
#include "ts/SMT/ArrayValue.h"
#include "ts/SMT/Float.h"
#include "clang/AST/Attr.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;
using namespace ts::c;

bool ts::c::isDefined(const VarDecl &Variable) {
  return Variable.hasDefinition() != VarDecl::DeclarationOnly;
}

/// What lies in such a section keeps what it had before a reset.
static bool hasFirstValue(const VarDecl &Variable) {
  const auto *Section = Variable.getMostRecentDecl()->getAttr<SectionAttr>();
  return isDefined(Variable) &&
         !(Section && Section->getName().contains("noinit"));
}

std::string ts::c::nameVariable(const VarDecl &Variable) {
  const auto *Owner = Variable.isStaticLocal()
                          ? cast<FunctionDecl>(Variable.getDeclContext())
                          : nullptr;
  return (Owner ? Owner->getName().str() + "." : "") + Variable.getName().str();
}

void GlobalTable::readInitializer(Unit &U, const Expr *Init, uint64_t Index,
                                  MutableArrayRef<Contents> Leaves) {
  Init = Init->IgnoreParens();
  if (const auto *Cast = dyn_cast<CastExpr>(Init);
      Cast && Cast->getCastKind() == CK_NonAtomicToAtomic)
    Init = Cast->getSubExpr()->IgnoreParens();
  const ConstantArrayType *Array =
      U.AST.getAsConstantArrayType(Init->getType());
  Expr::EvalResult Result;
  if (isa<ImplicitValueInitExpr>(Init))
    return;
  if (isa<EmbedExpr>(Init->IgnoreImpCasts())) {
    U.unsupported(Init->getExprLoc(), "lists with #embed among other elements");
  } else if (const auto *Text = dyn_cast<clang::StringLiteral>(Init)) {
    for (uint64_t I = 0;
         I < std::min<uint64_t>(Text->getLength(), Array->getZExtSize()); ++I)
      Leaves[0].emplace_back(Index * Array->getZExtSize() + I,
                             Text->getCodeUnit(I));
  } else if (const auto *List = dyn_cast<InitListExpr>(Init)) {
    const RecordDecl *Record = Init->getType()->getAsRecordDecl();
    if (List->isTransparent() || List->isStringLiteralInit() ||
        (!Array && !Record))
      for (const Expr *Only : List->inits().take_front())
        readInitializer(U, Only, Index, Leaves);
    else if (Array)
      for (auto [I, Element] :
           llvm::enumerate(List->inits().take_front(Array->getZExtSize())))
        readInitializer(U, Element, Index * Array->getZExtSize() + I, Leaves);
    else
      for (auto [Field, Member] : llvm::zip(Record->fields(), List->inits())) {
        auto [First, Count] = U.getLeavesOf(Field);
        readInitializer(U, Member, Index, Leaves.slice(First, Count));
      }
  } else if (const auto *Literal =
                 dyn_cast<CompoundLiteralExpr>(Init->IgnoreImpCasts());
             Literal && Init->getType()->isRecordType()) {
    readInitializer(U, Literal->getInitializer(), Index, Leaves);
  } else if (llvm::APFloat Number(0.0); Init->EvaluateAsFloat(
                 Number, U.AST, Expr::SE_AllowUndefinedBehavior,
                 /*InConstantContext=*/true)) {
    Leaves[0].emplace_back(Index, ts::toBigInt(Number.bitcastToAPInt()));
  } else if (Init->EvaluateAsInt(Result, U.AST,
                                 Expr::SE_AllowUndefinedBehavior)) {
    Leaves[0].emplace_back(Index, toBigInt(Result.Val.getInt()));
  } else {
    U.unsupported(Init->getExprLoc(), "initialisers of this form");
  }
}

llvm::ArrayRef<Cell> GlobalTable::getCells(const VarDecl &Declared) {
  const VarDecl &Variable = Whole.resolve(Declared);
  auto [Entry, IsNew] = Slots.try_emplace(&Variable);
  Cells &Result = Entry->second;
  if (!IsNew)
    return Result;
  Unit &U = Whole.getUnit(Variable);
  const Layout &Leaves = U.getLayout(Variable.getType());
  std::vector<Contents> Initial(Leaves.size());
  if (const Expr *Init = Variable.getAnyInitializer(); Init && !Leaves.empty())
    readInitializer(U, Init, 0, Initial);
  if (U.isAlias(Variable))
    U.unsupported(Variable.getLocation(), "aliases");

  for (auto [L, Given] : llvm::zip_equal(Leaves, Initial)) {
    Cell &C = Result.emplace_back(Cell{nullptr, U.getType(L)});
    if (L.Length) {
      ArrayValue Array;
      for (const auto &[Index, Number] : Given)
        Array.Elements.emplace_back(
            Index, normalize(L.Element, Number).wrapSigned(64).getSmall());
      C.Fixed = Array.pack(C.Ty);
    } else if (!Given.empty()) {
      C.Fixed = normalize(C.Ty, Given.back().second);
    }
    bool IsConstant = Variable.getType().isConstant(U.AST);
    if (isDefined(Variable) && IsConstant)
      continue;
    C.Home =
        Whole.getModule().createGlobal(C.Ty, nameVariable(Variable) + L.Path);
    if (hasFirstValue(Variable))
      C.Home->Initializer = C.Fixed;
    else if (!IsConstant)
      UndefinedSlots.push_back(C.Home);
  }
  return Result;
}

bool GlobalTable::isMisdeclared(const VarDecl &Declared) {
  const VarDecl &Variable = Whole.resolve(Declared);
  Unit &Here = Whole.getUnit(Declared), &There = Whole.getUnit(Variable);
  QualType Ours = Declared.getType(), Theirs = Variable.getType();
  auto AreAlike = [](const Leaf &A, const Leaf &B) {
    return A.Element == B.Element && A.Length == B.Length;
  };
  return &Here != &There && !Ours->isIncompleteType() &&
         (Here.spellLayout(Ours) != There.spellLayout(Theirs) ||
          (Theirs.isConstant(There.AST) && !Ours.isConstant(Here.AST)) ||
          !std::ranges::equal(Here.getLayout(Ours), There.getLayout(Theirs),
                              AreAlike));
}

llvm::SmallVector<ts::Slot *> GlobalTable::findSlots(const VarDecl &Variable) {
  SmallVector<Slot *> Found;
  if (auto Known = Slots.find(&Whole.resolve(Variable)); Known != Slots.end())
    for (const Cell &C : Known->second)
      if (C.Home)
        Found.push_back(C.Home);
  return Found;
}

void GlobalTable::addUnused(Unit &U) {
  for (const Decl *D : U.AST.getTranslationUnitDecl()->decls()) {
    const auto *Variable = dyn_cast<VarDecl>(D);
    if (!Variable || U.isAlias(*Variable) ||
        U.AST.getSourceManager().isInSystemHeader(D->getLocation()) ||
        !U.findObstacle(Variable->getType()).empty() || isInMemory(*Variable))
      continue;
    std::vector<Contents> Initial(U.getLayout(Variable->getType()).size());
    const Expr *Init = Variable->getAnyInitializer();
    if (!Init || Whole.attempt([&] { readInitializer(U, Init, 0, Initial); }))
      std::ignore = getCells(*Variable);
  }
}

void GlobalTable::addShared(Unit &U) {
  SmallVector<const VarDecl *> Named;
  for (const Decl *D : U.AST.getTranslationUnitDecl()->decls()) {
    const auto *Variable = dyn_cast<VarDecl>(D);
    if (Variable &&
        llvm::is_contained(Whole.Options.InMemory, Variable->getName()))
      findAddressesTaken(*Named.emplace_back(&Whole.resolve(*Variable)));
    // Any function may have given an address away before the entry is called.
    else if (Whole.Options.TakesPointers && isa<VarDecl, FunctionDecl>(D) &&
             !U.AST.getSourceManager().isInSystemHeader(D->getLocation()))
      findAddressesTaken(*D);
  }
  for (const VarDecl *Variable : Named)
    getObject(*Variable);
}

void ts::c::forEachInitializedPart(
    Unit &U, InitializedPart Whole,
    function_ref<void(const InitializedPart &)> Visit,
    function_ref<void(const InitializedPart &)> VisitUnion) {
  const Expr *Init = Whole.Init = Whole.Init->IgnoreParens();
  const auto *List = dyn_cast<InitListExpr>(Init);
  if (isa<ImplicitValueInitExpr, NoInitExpr>(Init))
    return;
  if (isa<EmbedExpr, DesignatedInitUpdateExpr>(Init->IgnoreImpCasts()))
    return U.unsupported(Init->getExprLoc(), "initialisers of this form");
  if (!List)
    return Visit(Whole);

  const RecordDecl *Record = Whole.T->getAsRecordDecl();
  const ArrayType *Array = U.AST.getAsArrayType(Whole.T);
  auto VisitField = [&](const FieldDecl *Field, const Expr *Member) {
    forEachInitializedPart(
        U,
        {Member,
         Field->getType()->isIncompleteArrayType() ? Member->getType()
                                                   : Field->getType(),
         Whole.BitOffset + U.getBitOffset(Field),
         Field->isBitField() ? Field->getBitWidthValue(U.AST) : 0},
        Visit, VisitUnion);
  };
  if (List->getNumInits() == 0)
    return;
  if (List->isTransparent() || List->isStringLiteralInit() ||
      (!Array && !Record)) {
    Whole.Init = List->getInit(0);
    forEachInitializedPart(U, Whole, Visit, VisitUnion);
  } else if (Array) {
    QualType Element = Array->getElementType();
    uint64_t Bytes = U.getSize(Element),
             Length = Bytes ? U.getSize(Whole.T) / Bytes : 0;
    for (auto [Index, Given] :
         llvm::enumerate(List->inits().take_front(Length)))
      forEachInitializedPart(
          U, {Given, Element, Whole.BitOffset + 8 * Index * Bytes}, Visit,
          VisitUnion);
  } else if (Record->isUnion()) {
    if (VisitUnion)
      VisitUnion(Whole);
    if (const FieldDecl *Field = List->getInitializedFieldInUnion())
      VisitField(Field, List->getInit(0));
  } else {
    ArrayRef<Expr *> Members = List->inits();
    for (const FieldDecl *Field : Record->fields())
      if (!Field->isUnnamedBitField() && !Members.empty())
        VisitField(Field, std::exchange(Members, Members.drop_front()).front());
  }
}

/// Bits are counted as Clang counts them: in a big-endian byte, from the top.
static void writeBits(std::string &Bytes, uint64_t BitOffset,
                      const llvm::APInt &Bits, bool IsBigEndian) {
  unsigned Width = Bits.getBitWidth();
  for (unsigned Bit = 0; Bit < Width; ++Bit) {
    if (!Bits[Bit])
      continue;
    uint64_t Place = BitOffset + (IsBigEndian ? Width - 1 - Bit : Bit);
    Bytes.resize(std::max<size_t>(Bytes.size(), Place / 8 + 1));
    Bytes[Place / 8] =
        char(Bytes[Place / 8] | 1 << (IsBigEndian ? 7 - Place % 8 : Place % 8));
  }
}

static void writeText(std::string &Bytes, uint64_t BitOffset,
                      const clang::StringLiteral &Text, uint64_t Room,
                      bool IsBigEndian) {
  unsigned Width = 8 * Text.getCharByteWidth();
  for (uint64_t I = 0;
       I < std::min<uint64_t>(Text.getLength(), Room / Text.getCharByteWidth());
       ++I)
    writeBits(Bytes, BitOffset + I * Width,
              llvm::APInt(Width, Text.getCodeUnit(I)), IsBigEndian);
}

ts::Object *GlobalTable::getBase(Unit &U, const APValue &Address) {
  const auto *Named = Address.getLValueBase().dyn_cast<const ValueDecl *>();
  const Expr *Unnamed = Address.getLValueBase().dyn_cast<const Expr *>();
  if (const auto *Variable = dyn_cast_or_null<VarDecl>(Named))
    return getObject(*Variable);
  if (const auto *F = dyn_cast_or_null<FunctionDecl>(Named))
    return Whole.getAddressOf(*F);
  if (isa_and_nonnull<clang::StringLiteral, PredefinedExpr>(Unnamed))
    return getLiteral(U, Unnamed);
  const auto *Literal = dyn_cast_or_null<CompoundLiteralExpr>(Unnamed);
  if (Literal && !Objects.contains(Literal)) {
    Object *O = Objects[Literal] =
        createObject(U, ".literal", Literal->getType());
    initialize(U, *O, Literal->getType(), Literal->getInitializer());
    if (O->IsConstant)
      ConstantLiterals.push_back(O);
  }
  return Objects.lookup(Literal);
}

void GlobalTable::initialize(Unit &U, Object &O, QualType T, const Expr *Init) {
  Target Machine = *Whole.getModule().Memory;
  std::string Bytes;
  std::function<void(const InitializedPart &)> Write =
      [&](const InitializedPart &Part) {
        // A flexible array member lengthens its struct.
        uint64_t Size = U.getSize(Part.T);
        if (!Part.BitWidth)
          O.Size = std::max(O.Size, Part.BitOffset / 8 + Size);
        if (const auto *Text = dyn_cast<clang::StringLiteral>(Part.Init);
            Text && Part.T->isArrayType())
          return writeText(Bytes, Part.BitOffset, *Text, Size,
                           Machine.IsBigEndian);
        if (const auto *Literal =
                dyn_cast<CompoundLiteralExpr>(Part.Init->IgnoreImpCasts());
            Literal && !Part.T->isScalarType())
          return forEachInitializedPart(
              U, {Literal->getInitializer(), Part.T, Part.BitOffset}, Write);

        Expr::EvalResult Result;
        Part.Init->EvaluateAsRValue(Result, U.AST, /*InConstantContext=*/true);
        const APValue &V = Result.Val;
        unsigned Width = Part.BitWidth ? Part.BitWidth : 8 * Size;
        auto WriteNumber = [&](const llvm::APInt &Bits) {
          writeBits(Bytes, Part.BitOffset, Bits.zextOrTrunc(Width),
                    Machine.IsBigEndian);
        };
        if (V.isInt() || V.isFloat())
          return WriteNumber(V.isInt() ? llvm::APInt(V.getInt())
                                       : V.getFloat().bitcastToAPInt());
        if (V.isLValue() && !V.getLValueBase()) {
          HasConstantAddresses |= !V.getLValueOffset().isZero();
          return WriteNumber(
              llvm::APInt(64, V.getLValueOffset().getQuantity()));
        }
        Object *Base = V.isLValue() && Width == Machine.PointerWidth &&
                               Part.BitOffset % Width == 0
                           ? getBase(U, V)
                           : nullptr;
        if (!Base)
          return U.unsupported(Part.Init->getExprLoc(),
                               "initialisers of this form");
        O.References.push_back(
            {Part.BitOffset / 8, Base, V.getLValueOffset().getQuantity()});
      };
  if (Init)
    forEachInitializedPart(U, {Init, T, 0}, Write);
  O.Bytes = Whole.getModule().save(Bytes);
}

ts::Object *GlobalTable::createObject(Unit &U, const Twine &Name, QualType T) {
  Object *O = Whole.getModule().createObject(Name);
  O->Size = U.getSize(T);
  O->Alignment =
      T->getBaseElementTypeUnsafe()->isIncompleteType() ? 1 : U.getAlignment(T);
  O->IsConstant =
      T.isConstant(U.AST) && !U.AST.getBaseElementType(T).isVolatileQualified();
  MayHoldPointers |= !O->IsConstant && holdsPointers(T);
  return O;
}

ts::Object *GlobalTable::getObject(const VarDecl &Declared) {
  const VarDecl &Variable = Whole.resolve(Declared);
  if (Object *Known = Objects.lookup(&Variable))
    return Known;
  Unit &U = Whole.getUnit(Variable);
  if (U.isAlias(Variable))
    U.unsupported(Variable.getLocation(), "aliases");
  if (Variable.getType()->isIncompleteType())
    U.unsupported(Variable.getLocation(), "objects of unknown size");
  Object *O = Objects[&Variable] =
      createObject(U, nameVariable(Variable), Variable.getType());
  if (!U.hasFailed())
    O->Alignment = U.AST.getDeclAlign(&Variable).getQuantity();
  if (hasFirstValue(Variable)) {
    initialize(U, *O, Variable.getType(), Variable.getAnyInitializer());
  } else if (isStandardStream(Variable) && !Whole.Options.KeepsEffects) {
    O->Bytes = "";
    O->References.push_back(
        {0, getStream(("." + Variable.getName()).str()), 0});
  } else if (!O->IsConstant) {
    UndefinedObjects.emplace_back(O, &Variable);
  }
  return O;
}

ts::Object *GlobalTable::getLiteral(Unit &U, const Expr *E, bool IsMerged) {
  const auto *Predefined = dyn_cast<PredefinedExpr>(E);
  const clang::StringLiteral *Text = Predefined ? Predefined->getFunctionName()
                                                : cast<clang::StringLiteral>(E);
  Module &M = Whole.getModule();
  M.Memory = M.Memory.value_or(Target());
  std::string Bytes;
  writeText(Bytes, 0, *Text, Text->getByteLength(), M.Memory->IsBigEndian);
  Bytes.resize(Text->getByteLength() + Text->getCharByteWidth());
  // All the uses of a macro have one, as do those of a function's name.
  SourceLocation Where =
      Predefined ? SourceLocation()
                 : U.AST.getSourceManager().getSpellingLoc(E->getBeginLoc());
  Object *&Known = Whole.checksLiberties() && !IsMerged
                       ? Literals[{&U, Where, Bytes}]
                       : Literals[{nullptr, SourceLocation(), Bytes}];
  if (!Known) {
    Known = ConstantLiterals.emplace_back(M.createObject(".str"));
    Known->Size = Bytes.size();
    Known->Bytes = M.save(Bytes);
    Known->IsConstant = true;
  }
  return Known;
}

ts::Object *GlobalTable::getStream(StringRef Name) {
  Module &M = Whole.getModule();
  M.Memory = M.Memory.value_or(Target());
  Object *Stream = M.findObject(Name);
  if (!Stream)
    (Stream = M.createObject(Name))->IsConstant = true;
  return Stream;
}
