//===- Linker.cpp - Files of C as one module ------------------------------===//

#include "Constants.h"
#include "Environment.h"
#include "FunctionLowering.h"
#include "SystemLibrary.h"
#include "ts/Support/Text.h"
#include "clang/AST/Attr.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Basic/TargetInfo.h"
#include "llvm/Support/Regex.h"

using namespace clang;
using namespace ts::c;

static constexpr size_t MaxDiagnostics = 20;

Linker::Linker(const FileSet &Files, const CompileOptions &Options,
               const Dialect &Rules, bool HasMemory)
    : Files(Files), Options(Options), Rules(Rules), HasMemory(HasMemory),
      Globals(*this),
      M(std::make_unique<Module>(Files.Linked.front().Source.getName())) {
  const TargetInfo &Machine = Files.Linked.front().AST.getTargetInfo();
  if (HasMemory)
    M->Memory = {unsigned(Machine.getPointerWidth(LangAS::Default)),
                 Machine.isBigEndian()};
  for (ParsedFile File : Files.Linked)
    addSymbols(Units.emplace_back(*this, File));
}

void Linker::report(Diagnostic D) {
  std::vector<Diagnostic> &List =
      D.Level == Severity::Error ? Errors : M->Warnings;
  if (List.size() < MaxDiagnostics &&
      llvm::none_of(List, [&](const Diagnostic &Earlier) {
        return Earlier.Loc.Line == D.Loc.Line && Earlier.File == D.File &&
               (&List == &Errors || Earlier.Message == D.Message);
      }))
    List.push_back(std::move(D));
}

bool Linker::attempt(function_ref<void()> Attempt) {
  assert(!hasFailed() && "an earlier error would be lost");
  Attempt();
  return std::exchange(Errors, {}).empty();
}

namespace {
/// Of two declarations of a symbol, the higher stands for both.
enum class SymbolRank { Declared, Inline, Weak, Common, Strong };
} // namespace

static SymbolRank rankSymbol(const NamedDecl &D) {
  using enum SymbolRank;
  const auto *Variable = dyn_cast<VarDecl>(&D);
  const auto *F = dyn_cast<FunctionDecl>(&D);
  if (Variable ? !Variable->isThisDeclarationADefinition()
               : !F->doesThisDeclarationHaveABody())
    return Declared;
  if (D.getMostRecentDecl()->hasAttr<WeakAttr>())
    return Weak;
  if (F && F->isInlined())
    return F->isInlineDefinitionExternallyVisible() ? Common : Inline;
  return F || Variable->hasInit() ? Strong : Common;
}

/// A header declares many names that a program is free to use otherwise.
static bool matters(const NamedDecl &D) {
  return D.isUsed() || rankSymbol(D) != SymbolRank::Declared;
}

void Linker::addSymbols(Unit &U) {
  using enum SymbolRank;
  U.inspectLinkage();
  for (const Decl *D : U.AST.getTranslationUnitDecl()->decls()) {
    const auto *Named =
        isa<FunctionDecl, VarDecl>(D) ? cast<NamedDecl>(D) : nullptr;
    if (!Named || !Named->hasExternalFormalLinkage())
      continue;
    const NamedDecl *&Known =
        (U.IsLibrary ? Models : Symbols)[Named->getName()];
    if (Known && rankSymbol(*Known) == Strong && rankSymbol(*Named) == Strong)
      U.error(Named->getLocation(), quote(Named->getName()) +
                                        " is also defined in " +
                                        getUnit(*Known).Source.getName());
    if (Known && Known->getKind() != Named->getKind() && matters(*Known) &&
        matters(*Named))
      U.error(Named->getLocation(),
              quote(Named->getName()) + " is a " +
                  (isa<VarDecl>(Known) ? "variable" : "function") + " in " +
                  getUnit(*Known).Source.getName());
    // A linker keeps the first weak definition.
    bool LosesTie =
        Known && rankSymbol(*Known) == Weak && &getUnit(*Known) != &U;
    if (!Known || rankSymbol(*Named) > rankSymbol(*Known) ||
        (rankSymbol(*Named) == rankSymbol(*Known) && !LosesTie))
      Known = Named;
  }
}

Unit &Linker::getUnit(const Decl &D) {
  return *llvm::find_if(
      Units, [&](const Unit &U) { return &U.AST == &D.getASTContext(); });
}

const FunctionDecl *Linker::findModel(StringRef Name) {
  if (Models.empty())
    if (std::optional<ParsedFile> Library = Files.FindLibrary(Name))
      addSymbols(Units.emplace_back(*this, *Library));
  const auto *Model = dyn_cast_or_null<FunctionDecl>(Models.lookup(Name));
  return Model ? Model->getDefinition() : nullptr;
}

/// Whether a comparison runs the model of \p F. What the rest of the library
/// does is an event, or its model would hide some of the arguments.
static bool onlyComputes(const FunctionDecl &F, StringRef Name,
                         bool HasMemory) {
  static const llvm::Regex OnMemory(
      "^((m|c|re|aligned_)alloc|free|mem(move|p?cpy|set|cmp|r?chr)|bcopy|"
      "(explicit_)?bzero|strn?(len|(case)?cmp|cpy|cat|dup)|stpcpy|strr?chr|"
      "strc?spn|strpbrk|strstr|strsep|strtok(_r)?|strto(u?ll?|[iu]max)|"
      "ato(i|ll?)|qsort|bsearch|modff?|__errno_location)$"),
      OnNumbers("^(is(upper|lower|alpha|x?digit|alnum|space|blank|cntrl|print|"
                "graph|punct)|to(upper|lower)|(hton|ntoh)[sl]|l?div)$");
  // One that needs neither a header nor a pointer may be the user's own.
  if (OnNumbers.match(Name))
    return HasMemory || F.getASTContext().getSourceManager().isInSystemHeader(
                            F.getLocation());
  return OnMemory.match(Name) ||
         (F.getNumParams() > 0 &&
          llvm::all_of(F.parameters(), [](const ParmVarDecl *P) {
            return isFloat(P->getType());
          }));
}

const FunctionDecl *Linker::findDefinition(const FunctionDecl &Declared) {
  // An alias counts as a definition, and has no body.
  if (getUnit(Declared).isAlias(Declared) && !Declared.hasBody())
    return nullptr;
  const FunctionDecl *Own = Declared.getDefinition();
  if (Own && (!Own->hasAttr<WeakAttr>() || getUnit(*Own).IsLibrary))
    return Own;
  StringRef Name = Declared.getName();
  Name.consume_front("__builtin_");
  if (const auto *Linked = dyn_cast_or_null<FunctionDecl>(Symbols.lookup(Name));
      Linked && Linked->hasBody())
    return Linked->getDefinition();
  if (Own || !Declared.hasExternalFormalLinkage() ||
      (Options.KeepsEffects && !onlyComputes(Declared, Name, HasMemory)))
    return Own;
  const FunctionDecl *Model = findModel(Name);
  if (Model && !isLikeModel(Declared, *Model))
    return nullptr;
  // Functions that are judged alone can have no memory, and do without these.
  auto IsPointer = [](const ParmVarDecl *P) {
    return P->getType()->isPointerType();
  };
  if (Model && !hasOneStart() && llvm::any_of(Model->parameters(), IsPointer))
    return nullptr;
  return Model;
}

const VarDecl &Linker::resolve(const VarDecl &Declared) {
  if (Declared.hasExternalFormalLinkage()) {
    const NamedDecl *&Known = Symbols[Declared.getName()];
    if (const auto *Variable =
            dyn_cast<VarDecl>(Known = Known ? Known : &Declared))
      return *Variable;
  }
  if (const VarDecl *Defined = Declared.getDefinition())
    return *Defined;
  // Only a tentative definition knows which of them acts.
  for (const VarDecl *Other : Declared.redecls())
    if (const VarDecl *Acting = Other->getActingDefinition())
      return *Acting;
  return *Declared.getMostRecentDecl();
}

bool Linker::hasOtherDefinition(const FunctionDecl &Callee) const {
  const NamedDecl *Linked = Symbols.lookup(Callee.getName());
  return Callee.isInlined() && Callee.hasExternalFormalLinkage() && Linked &&
         Linked != &Callee && rankSymbol(*Linked) == SymbolRank::Strong;
}

const FunctionDecl *Linker::findHandler(const VarDecl &Global) {
  return hasOneStart() && checksLiberties() &&
                 holdsVolatile(Global.getType()) && isDefined(resolve(Global))
             ? Globals.findHandler(*Entry, Global)
             : nullptr;
}

ts::Function *Linker::createFunction(const Instance &Called) {
  const FunctionDecl *Definition = Called.Definition;
  Unit &U = getUnit(*Definition);
  QualType Result = Definition->getReturnType();
  if (StringRef Obstacle = U.findObstacle(Result); !Obstacle.empty())
    U.unsupported(Definition->getLocation(), Obstacle);
  Function *F = M->createFunction(
      Definition->getName() + (Called.IsUnchecked ? ".unchecked"
                               : Called.MustEnd   ? ".clause"
                                                  : ""),
      Type(),
      Called.IsUnchecked || Called.MustEnd || U.IsLibrary
          ? FunctionKind::Helper
          : FunctionKind::Procedure);
  F->setLabel(Definition->getName());
  // The caller finds room for a result that needs memory.
  if (!U.isFlat(Result))
    F->addArgument(Type::getPointer(), "result");
  else
    for (const Leaf &L : U.getLayout(Result))
      F->addResult(U.getType(L), StringRef(L.Path).ltrim('.'));
  for (const ParmVarDecl *Parameter : Definition->parameters()) {
    if (U.holdsMessage(Parameter)) {
      M->Memory.emplace();
      F->addArgument(Type::getPointer(), Parameter->getName());
    }
    for (const Leaf &L : U.getLayout(Parameter->getType()))
      F->addArgument(U.getType(L), Parameter->getName().str() + L.Path);
  }
  if (Definition->isVariadic() && HasMemory)
    F->addArgument(Type::getPointer(), "rest");
  return F;
}

ts::Function *Linker::getFunction(const Instance &Called) {
  Function *&Known = Functions[Called];
  if (!Known) {
    Pending.push_back(Called);
    Known = createFunction(Called);
    if (HasMemory)
      Globals.findAddressesTaken(*Called.Definition);
  }
  return Known;
}

void Linker::lowerPending() {
  for (; !Pending.empty(); Pending.pop_front())
    lowerFunction(getUnit(*Pending.front().Definition), Pending.front());
}

static std::string spellSignatureOf(Unit &U, const FunctionDecl &F) {
  llvm::SmallVector<QualType> Parameters;
  for (const ParmVarDecl *Parameter : F.parameters())
    Parameters.push_back(Parameter->getType());
  return U.spellSignature(F.getReturnType(), Parameters);
}

/// The IR's types do not tell a float from an integer, or a struct from its
/// members.
void Linker::checkIndirectCalls() {
  llvm::DenseMap<const Function *, const FunctionDecl *> Definitions;
  for (const auto &[Called, F] : Functions)
    Definitions[F] = Called.Definition;
  for (Object *O : M->objects()) {
    const FunctionDecl *Callee = Definitions.lookup(O->Code);
    if (!Callee)
      continue;
    std::string Expected = spellSignatureOf(getUnit(*Callee), *Callee);
    for (const auto &[Call, Given] : IndirectCalls) {
      if (!Call->getParent() || Given == Expected || !O->Code->accepts(*Call))
        continue;
      IRBuilder B = IRBuilder::before(*Call);
      B.createAssert(
          B.createOp(Op::Not, B.createSameObject(Call->getOperand(0),
                                                 B.createAddress(O))),
          "this calls " + quote(Callee->getName()) +
              " with other types than it has",
          checksLiberties() ? getKindOfMisuse() : AssertKind::Unsupported);
    }
  }
}

llvm::Expected<std::vector<const FunctionDecl *>> Linker::findRoots() {
  StringRef EntryName =
      Options.Entry.empty() ? StringRef("main") : Options.Entry;
  std::vector<const FunctionDecl *> Roots;
  for (const Unit &U : Units)
    for (const Decl *D : U.AST.getTranslationUnitDecl()->decls()) {
      const auto *F = dyn_cast<FunctionDecl>(D);
      if (!F || !F->doesThisDeclarationHaveABody())
        continue;
      // In preprocessed text, line markers say what came from a header.
      const SourceManager &Sources = U.AST.getSourceManager();
      SourceLocation Where = Sources.getExpansionLoc(F->getLocation());
      if (F->getName() == EntryName &&
          (!Entry || Symbols.lookup(EntryName) == F))
        Entry = F;
      else if (Sources.isWrittenInMainFile(Where) &&
               !Sources.isInSystemHeader(Where))
        Roots.push_back(F);
    }
  if (!Entry && !Options.Entry.empty())
    return makeError(M->getSourceName(), {},
                     "there is no function " + quote(EntryName));
  if (!Entry && Options.KeepsEffects && Roots.size() == 1)
    Entry = Roots.front();
  if (hasOneStart())
    Roots.clear();
  if (Entry)
    Roots.insert(Roots.begin(), Entry);
  if (Roots.empty())
    return makeError(M->getSourceName(), {}, "the file defines no function");
  return Roots;
}

llvm::Expected<std::unique_ptr<ts::Module>> Linker::lower() {
  Expected<std::vector<const FunctionDecl *>> Roots = findRoots();
  if (!Roots)
    return Roots.takeError();
  M->IsModular = !Entry || Options.Modular;
  // What starts the program bears the entry's name, which is how it is found.
  // A comparison brings a caller of its own.
  bool HasCaller = HasMemory && Options.KeepsEffects;
  Function *Start = HasMemory && Entry && !HasCaller
                        ? M->createFunction(Entry->getName())
                        : nullptr;
  if (HasMemory && Rules.Checks.Leak)
    NumBlocks = M->createShadow(Type::getBits(64), "#blocks", 0);
  if (Rules.Checks.Uninitialized) {
    WatchedByte = M->createShadow(Type::getPointer(), "#unwritten", 0);
    WatchedBit = M->createShadow(Type::getBits(3), "#unwritten.bit", 0);
  }
  for (const FunctionDecl *Root : *Roots)
    if (!Start || Root != Entry)
      getFunction({.Definition = Root, .IsFirst = HasCaller && Root == Entry});
  if (HasCaller)
    Globals.addShared(Units.front());
  if (Start && !hasFailed())
    writeStart(*this, *Entry, *Start);
  lowerPending();
  if (!hasFailed())
    (Options.KeepsEffects ? addEffectsForComparison
                          : addEffectsOfUnknownCalls)(*this);
  lowerPending();
  if (hasFailed())
    return llvm::make_error<DiagnosticError>(std::move(Errors));
  trackReuseOfAddresses(*M);
  if (NumBlocks)
    doubtEndlessRuns(*this);
  if (Entry && checksLiberties())
    chooseLiberties(*this, Start ? *Start : *getFunction({Entry}));
  if (Options.Competition.empty())
    checkIndirectCalls();
  if (checksLiberties())
    warnOfExports(*this);
  if (HasMemory && checksLiberties()) {
    guardConstants(*this);
    letLiteralsOverlap(*this);
    doubtBooleansFromOutside(*this);
  }
  if (Options.KeepsEffects)
    for (Unit &U : Units)
      if (!U.IsLibrary)
        Globals.addUnused(U);
  return std::move(M);
}
