//===- Unit.cpp - Lowering a file's types and declarations ----------------===//

#include "FunctionLowering.h"
#include "ts/SMT/ArrayValue.h"
#include "ts/Support/Text.h"
#include "clang/AST/Attr.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"
#include "llvm/Support/Path.h"

using namespace clang;
using namespace ts::c;
using ts::BigInt;

static constexpr uint64_t MaxObjectBytes = 1 << 30;
static constexpr size_t MaxErrors = 20;

ts::Diagnostic ts::c::describe(Severity Level, const SourceFile &Source,
                               const SourceManager &Files, SourceLocation Where,
                               const Twine &Message) {
  Where = Files.getFileLoc(Where);
  SourceLoc Loc{Files.getSpellingLineNumber(Where),
                Files.getSpellingColumnNumber(Where)};
  if (Files.isWrittenInMainFile(Where))
    return Diagnostic::at(Level, Source, Loc, Message);
  return {Level, Files.getBufferName(Where).str(), Loc, Message.str()};
}

BigInt ts::c::toBigInt(const llvm::APSInt &Number) {
  llvm::SmallString<48> Digits;
  Number.toString(Digits);
  return *BigInt::parse(Digits);
}

void Unit::error(SourceLocation Where, const Twine &Message) {
  Diagnostic D =
      describe(Severity::Error, Source, AST.getSourceManager(), Where, Message);
  if (Problems.size() < MaxErrors &&
      llvm::none_of(Problems, [&](const Diagnostic &Earlier) {
        return Earlier.Loc.Line == D.Loc.Line;
      }))
    Problems.push_back(std::move(D));
}

ts::SourceLoc Unit::locate(SourceLocation Where) {
  const SourceManager &Files = AST.getSourceManager();
  Where = Files.getFileLoc(Where);
  if (Where.isInvalid())
    return {};
  unsigned Length = Lexer::MeasureTokenLength(Where, Files, AST.getLangOpts());
  auto [File, Offset] = Files.getDecomposedLoc(Where);
  if (File == Files.getMainFileID())
    return Source.locate(Source.getText().substr(Offset, Length));
  auto [Known, IsNew] = FileNumbers.try_emplace(File);
  if (IsNew)
    Known->second = M->addFile(
        llvm::sys::path::remove_leading_dotslash(Files.getBufferName(Where)));
  if (!Known->second)
    return {};
  return {Files.getLineNumber(File, Offset),
          Files.getColumnNumber(File, Offset),
          uint16_t(std::min<unsigned>(Length, UINT16_MAX)), *Known->second};
}

StringRef Unit::findObstacle(QualType T, bool IsInArray) const {
  if (T.isVolatileQualified())
    return "volatile objects";
  if (T->isVoidType())
    return "";
  if (T->isIncompleteType())
    return "objects of unknown size";
  if (T->isIntegralOrEnumerationType())
    return AST.getIntWidth(T) <= (IsInArray ? Type::MaxArrayWidth : 128) ? ""
           : IsInArray ? "arrays of integers of over 64 bits"
                       : "integers of over 128 bits";
  if (T->isPointerType() || T->isFunctionType())
    return "pointers";
  if (T->isFloatingType())
    return "floating-point numbers";
  if (T->isVariablyModifiedType())
    return "variable-length arrays";
  if (T->isUnionType())
    return "unions";
  if (uint64_t(AST.getTypeSizeInChars(T).getQuantity()) > MaxObjectBytes)
    return "objects of over 1 GiB";
  if (const ConstantArrayType *Array = AST.getAsConstantArrayType(T))
    return Array->isZeroSize() ? "arrays of length zero"
                               : findObstacle(Array->getElementType(), true);
  if (!T->isStructureType())
    return T->isAtomicType() ? "atomic types"
                             : "vector and other extended types";
  for (const FieldDecl *Field : T->getAsRecordDecl()->fields())
    if (StringRef Found = Field->isBitField()
                              ? "bit-fields"
                              : findObstacle(Field->getType(), IsInArray);
        !Found.empty())
      return Found;
  return "";
}

/// The C library's own labels are harmless.
static const AsmLabelAttr *getUsersLabel(const Decl &D) {
  const auto *Label = D.getMostRecentDecl()->getAttr<AsmLabelAttr>();
  const SourceManager &Files = D.getASTContext().getSourceManager();
  return Label && !Files.isInSystemHeader(Label->getLocation()) ? Label
                                                                : nullptr;
}

bool Unit::isAlias(const NamedDecl &D) const {
  return getUsersLabel(D) || D.getMostRecentDecl()->hasAttr<AliasAttr>() ||
         (D.hasLinkage() && Aliases.contains(D.getName()));
}

/// Finds what a linker would do that the code does not show.
void Unit::inspectLinkage(const NamedDecl &D) {
  if (const AsmLabelAttr *Label = getUsersLabel(D))
    Aliases.insert(Label->getLabel());
  if (D.hasAttr<AliasAttr>() || D.hasAttr<IFuncAttr>())
    Aliases.insert(D.getName());
  const auto *Section = D.getAttr<SectionAttr>();
  bool IsListed =
      Section &&
      llvm::any_of(std::array{".init", ".preinit", ".fini", ".ctors", ".dtors"},
                   [&](StringRef Start) {
                     return Section->getName().starts_with(Start);
                   }) &&
      isa<VarDecl>(D) && findObstacle(cast<VarDecl>(D).getType()) == "pointers";
  if (IsListed || (D.hasBody() && (D.hasAttr<ConstructorAttr>() ||
                                   D.hasAttr<DestructorAttr>() ||
                                   D.hasAttr<OverloadableAttr>())))
    unsupported(D.getLocation(), "constructors, destructors and overloads");
}

ts::Type Unit::getIntegerType(QualType T) const {
  if (const auto *Enum = T->getAs<EnumType>())
    T = Enum->getDecl()->getIntegerType();
  unsigned Width = AST.getIntWidth(T);
  // No signed type that outranks an unbounded int can be narrower than it.
  bool IsInt = Rules.Int.isInt()
                   ? isSigned(T) && Width >= AST.getIntWidth(AST.IntTy) &&
                         !T->isBitIntType()
                   : T->isSpecificBuiltinType(BuiltinType::Int) ||
                         T->isSpecificBuiltinType(BuiltinType::UInt);
  Type Result = IsInt ? Rules.Int : Type::getBits(Width);
  return isSigned(T) ? Result : Result.asUnsigned();
}

const Layout &Unit::getLayout(QualType T) {
  auto [Entry, IsNew] = Layouts.try_emplace(T.getCanonicalType().getTypePtr());
  Layout &Leaves = Entry->second;
  T = QualType(Entry->first, 0);
  if (!IsNew || T->isVoidType() || !findObstacle(T).empty())
    return Leaves;
  if (const ConstantArrayType *Array = AST.getAsConstantArrayType(T)) {
    for (Leaf &L : Leaves = getLayout(Array->getElementType()))
      L.Length = std::max<uint64_t>(L.Length, 1) * Array->getZExtSize();
  } else if (const RecordDecl *Record = T->getAsRecordDecl()) {
    for (const FieldDecl *Field : Record->fields())
      for (const Leaf &L : getLayout(Field->getType()))
        Leaves.push_back({(Field->getName().empty() ? "" : ".") +
                              Field->getName().str() + L.Path,
                          L.Element, L.Length});
  } else {
    Leaves.push_back({"", getIntegerType(T)});
  }
  return Leaves;
}

std::pair<size_t, size_t> Unit::getLeavesOf(const FieldDecl *Field) {
  size_t First = 0;
  for (const FieldDecl *Earlier : Field->getParent()->fields())
    if (Earlier->getFieldIndex() < Field->getFieldIndex())
      First += getLayout(Earlier->getType()).size();
  return {First, getLayout(Field->getType()).size()};
}

void Unit::readInitializer(const Expr *Init, uint64_t Index,
                           MutableArrayRef<Contents> Leaves) {
  Init = Init->IgnoreParens();
  const ConstantArrayType *Array = AST.getAsConstantArrayType(Init->getType());
  Expr::EvalResult Result;
  if (isa<ImplicitValueInitExpr>(Init))
    return;
  if (isa<EmbedExpr>(Init->IgnoreImpCasts())) {
    unsupported(Init->getExprLoc(), "lists with #embed among other elements");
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
        readInitializer(Only, Index, Leaves);
    else if (Array)
      for (auto [I, Element] :
           llvm::enumerate(List->inits().take_front(Array->getZExtSize())))
        readInitializer(Element, Index * Array->getZExtSize() + I, Leaves);
    else
      for (auto [Field, Member] : llvm::zip(Record->fields(), List->inits())) {
        auto [First, Count] = getLeavesOf(Field);
        readInitializer(Member, Index, Leaves.slice(First, Count));
      }
  } else if (const auto *Literal =
                 dyn_cast<CompoundLiteralExpr>(Init->IgnoreImpCasts());
             Literal && Init->getType()->isRecordType()) {
    readInitializer(Literal->getInitializer(), Index, Leaves);
  } else if (Init->EvaluateAsInt(Result, AST,
                                 Expr::SE_AllowUndefinedBehavior)) {
    Leaves[0].emplace_back(Index, toBigInt(Result.Val.getInt()));
  } else {
    unsupported(Init->getExprLoc(), "initialisers of this form");
  }
}

Cells Unit::getGlobal(const VarDecl *Variable) {
  if (auto Known = Globals.find(Variable->getCanonicalDecl());
      Known != Globals.end())
    return Known->second;
  const Layout &Leaves = getLayout(Variable->getType());
  std::vector<Contents> Initial(Leaves.size());
  if (const Expr *Init = Variable->getAnyInitializer())
    readInitializer(Init, 0, Initial);
  if (isAlias(*Variable))
    unsupported(Variable->getLocation(), "aliases");
  // One that is only declared `extern` is an input.
  bool IsDefined = Variable->hasDefinition() != VarDecl::DeclarationOnly;
  std::string Name = Variable->getName().str();
  if (Variable->isStaticLocal())
    Name = cast<FunctionDecl>(Variable->getDeclContext())->getName().str() +
           "." + Name;

  Cells Result;
  for (auto [L, Given] : llvm::zip_equal(Leaves, Initial)) {
    Cell &C = Result.emplace_back(Cell{nullptr, getType(L)});
    if (L.Length) {
      ArrayValue Array;
      for (const auto &[Index, Number] : Given)
        Array.Elements.emplace_back(
            Index, normalize(L.Element, Number).wrapSigned(64).getSmall());
      C.Fixed = Array.pack(C.Ty);
    } else if (!Given.empty()) {
      C.Fixed = normalize(C.Ty, Given.back().second);
    }
    if (IsDefined && Variable->getType().isConstant(AST))
      continue;
    C.Home = M->createGlobal(C.Ty, Name + L.Path);
    if (IsDefined)
      C.Home->Initializer = C.Fixed;
  }
  return Globals[Variable->getCanonicalDecl()] = Result;
}

/// Those that cannot be lowered are left out, as no code has asked for them.
void Unit::addUnusedGlobals() {
  for (const Decl *D : AST.getTranslationUnitDecl()->decls()) {
    const auto *Variable = dyn_cast<VarDecl>(D);
    if (!Variable || isAlias(*Variable) ||
        AST.getSourceManager().isInSystemHeader(D->getLocation()))
      continue;
    const Layout &Leaves = getLayout(Variable->getType());
    if (!findObstacle(Variable->getType()).empty())
      continue;
    std::vector<Contents> Initial(Leaves.size());
    if (const Expr *Init = Variable->getAnyInitializer())
      readInitializer(Init, 0, Initial);
    if (!hasFailed())
      getGlobal(Variable);
    Problems.clear();
  }
}

bool ts::c::isMessageType(QualType T) {
  QualType Pointee = T->getPointeeType();
  return !Pointee.isNull() && Pointee->isCharType() &&
         Pointee.isConstQualified();
}

bool Unit::holdsMessage(const ParmVarDecl *Parameter) const {
  return KeepsEffects && isMessageType(Parameter->getType());
}

ts::Object *Unit::getLiteral(const clang::StringLiteral *Text) {
  std::string Bytes = Text->getBytes().str();
  Bytes.append(Text->getCharByteWidth(), '\0');
  Object *&Known = Literals[Bytes];
  if (!Known) {
    M->Memory.emplace();
    Known = M->createObject(".str");
    Known->Size = Bytes.size();
    Known->Bytes = M->save(Bytes);
    Known->IsConstant = true;
  }
  return Known;
}

ts::Object *Unit::getStream(StringRef Name) {
  M->Memory.emplace();
  Object *Stream = M->findObject(Name);
  if (!Stream)
    (Stream = M->createObject(Name))->IsConstant = true;
  return Stream;
}

ts::Function *Unit::createFunction(const Instance &Called) {
  const FunctionDecl *Definition = Called.Definition;
  QualType Result = Definition->getReturnType();
  if (StringRef Obstacle = findObstacle(Result.getUnqualifiedType());
      !Obstacle.empty())
    unsupported(Definition->getLocation(), Obstacle);
  Function *F = M->createFunction(
      Definition->getName() + (Called.IsUnchecked ? ".unchecked" : ""), Type(),
      Called.IsUnchecked ? FunctionKind::Helper : FunctionKind::Procedure);
  F->setLabel(Definition->getName());
  for (const Leaf &L : getLayout(Result.getUnqualifiedType()))
    F->addResult(getType(L), StringRef(L.Path).ltrim('.'));
  for (const ParmVarDecl *Parameter : Definition->parameters()) {
    if (holdsMessage(Parameter)) {
      M->Memory.emplace();
      F->addArgument(Type::getPointer(), Parameter->getName());
    }
    for (const Leaf &L : getLayout(Parameter->getType()))
      F->addArgument(getType(L), Parameter->getName().str() + L.Path);
  }
  return F;
}

ts::Function *Unit::getFunction(const Instance &Called) {
  Function *&Known = Functions[{Called.Definition, Called.IsUnchecked}];
  if (!Known) {
    Worklist.push_back(Called);
    Known = createFunction(Called);
  }
  return Known;
}

llvm::Expected<std::unique_ptr<ts::Module>>
Unit::lower(const CompileOptions &Options) {
  StringRef EntryName =
      Options.Entry.empty() ? StringRef("main") : Options.Entry;
  std::vector<const FunctionDecl *> OfThisFile;
  for (const Decl *D : AST.getTranslationUnitDecl()->decls()) {
    if (isa<FunctionDecl, VarDecl>(D))
      inspectLinkage(*cast<NamedDecl>(D));
    const auto *F = dyn_cast<FunctionDecl>(D);
    if (!F || !F->doesThisDeclarationHaveABody())
      continue;
    // In preprocessed text, line markers say what came from a header.
    const SourceManager &Files = AST.getSourceManager();
    SourceLocation Where = Files.getExpansionLoc(F->getLocation());
    if (F->getName() == EntryName)
      getFunction({F});
    else if (Files.isWrittenInMainFile(Where) && !Files.isInSystemHeader(Where))
      OfThisFile.push_back(F);
  }
  if (Worklist.empty() && !Options.Entry.empty())
    return makeError(Source.getName(), {},
                     "there is no function " + quote(EntryName));
  if (Worklist.empty() || Options.Modular)
    for (const FunctionDecl *F : OfThisFile)
      getFunction({F});
  if (Worklist.empty())
    return makeError(Source.getName(), {}, "the file defines no function");
  // NOLINTNEXTLINE(modernize-loop-convert): lowering adds to the list.
  for (size_t Next = 0; Next < Worklist.size(); ++Next)
    lowerFunction(*this, Worklist[Next]);
  if (hasFailed())
    return llvm::make_error<DiagnosticError>(std::move(Problems));
  if (KeepsEffects)
    addUnusedGlobals();
  return std::move(M);
}
