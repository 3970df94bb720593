//===- Environment.cpp - What lies outside the program --------------------===//

#include "Environment.h"
#include "FunctionLowering.h"
#include "ts/IR/CFG.h"
#include "ts/IR/IRBuilder.h"
#include "ts/Support/Text.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/SetVector.h"

using namespace clang;
using namespace ts::c;
using ts::Value;

bool ts::c::isInputFunction(StringRef Name) {
  return Name == "unknown" ||
         llvm::any_of(std::array{"nondet_", "__VERIFIER_", "klee_", "__ESBMC_",
                                 "__CPROVER_"},
                      [&](StringRef Start) { return Name.starts_with(Start); });
}

static ts::Function *getModel(Linker &Whole, StringRef Name) {
  return Whole.getFunction({Whole.findModel(Name)});
}

static bool isPreconditionMacro(const Stmt *S) {
  return getCalleeName(S) == "__ts_requires";
}

static bool anyInPreconditions(const FunctionDecl &Entry,
                               llvm::function_ref<bool(const Stmt *)> Matches) {
  bool Found = false;
  for (const Stmt *Clause : llvm::make_filter_range(
           getStatements(Entry.getBody()), isPreconditionMacro))
    walk(Clause, [&](const Stmt *S) { return !(Found |= Matches(S)); });
  return Found;
}

static bool isNameOf(const Expr *E, const ParmVarDecl &Parameter) {
  return findRootVariable(E->IgnoreParenCasts()) == &Parameter;
}

/// Whether a precondition of \p Entry gives \p Parameter a length.
static bool isBuffer(const FunctionDecl &Entry, const ParmVarDecl &Parameter) {
  return anyInPreconditions(Entry, [&](const Stmt *S) {
    return getCalleeName(S) == "__ts_buffer" &&
           isNameOf(cast<CallExpr>(S)->getArg(0), Parameter);
  });
}

/// Whether a precondition of \p Entry has alternatives, one of which may be
/// that a buffer is null.
static bool hasAlternatives(const FunctionDecl &Entry) {
  return anyInPreconditions(Entry, [](const Stmt *S) {
    const auto *Binary = dyn_cast<BinaryOperator>(S);
    const auto *Unary = dyn_cast<UnaryOperator>(S);
    return isa<ConditionalOperator>(S) ||
           (Unary && Unary->getOpcode() == UO_LNot) ||
           (Binary && llvm::is_contained({BO_LOr, BO_Or}, Binary->getOpcode()));
  });
}

/// Whether a precondition of \p Entry has `!p` or `p == NULL`.
static bool asksIfNull(const FunctionDecl &Entry,
                       const ParmVarDecl &Parameter) {
  return anyInPreconditions(Entry, [&](const Stmt *S) {
    if (const auto *Unary = dyn_cast<UnaryOperator>(S))
      return Unary->getOpcode() == UO_LNot &&
             isNameOf(Unary->getSubExpr(), Parameter);
    const auto *Binary = dyn_cast<BinaryOperator>(S);
    return Binary && Binary->getOpcode() == BO_EQ &&
           (isNameOf(Binary->getLHS(), Parameter) ||
            isNameOf(Binary->getRHS(), Parameter));
  });
}

static Value *chooseOrNull(ts::IRBuilder &B, Value *Object,
                           const ParmVarDecl &Parameter) {
  Value *IsNull = B.createHavoc(ts::Type::getBool());
  IsNull->setName(
      B.getFunction().getModule().save(Parameter.getName() + " == NULL"));
  return B.createOp(ts::Op::Ite, {IsNull, B.getNull(), Object});
}

/// What the entry's \p Parameter, a pointer, points to.
static Value *createPointee(Unit &U, const FunctionDecl &Entry,
                            const ParmVarDecl &Parameter, ts::IRBuilder &B) {
  ts::Function &Start = B.getFunction();
  if (!Parameter.isUsed())
    return B.getNull();
  if (Entry.isMain() && Parameter.getFunctionScopeIndex() == 1 &&
      !Start.arguments().empty() &&
      Start.arguments()[0]->getType() == ts::Type::getBits(32))
    return B.createCall(getModel(U.Whole, "__ts_make_arguments"),
                        Start.arguments()[0]);
  U.Whole.Globals.GetsPointersFromOutside |=
      holdsPointers(Parameter.getType()->getPointeeType());
  // Of any size, from which the precondition then chooses.
  if (QualType Element = Parameter.getType()->getPointeeType();
      isBuffer(Entry, Parameter)) {
    U.Whole.Globals.Puns.GetsRawBooleans |= holdsBooleans(Element);
    if (Element->isVoidType())
      U.Whole.Globals.Puns.noteErased(U.AST.CharTy);
    if (llvm::count_if(Entry.parameters(), [](const ParmVarDecl *Other) {
          return Other->isUsed() && Other->getType()->isPointerType();
        }) > 1)
      U.warn(Parameter.getLocation(),
             ts::quote(Parameter.getName()) +
                 " is taken to overlap no other parameter");
    Value *Size =
        B.at(U.locate(Parameter.getLocation())).createHavoc(B.getOffsetType());
    Size->setName(Start.getModule().save("sizeof " + Parameter.getName()));
    B.createAssume(B.createOp(ts::Op::Ge, {Size, B.getOffset(0)}));
    Value *New = B.createAlloc(
        ts::Storage::Stack, Size,
        Element->isIncompleteType() ? 1 : U.getAlignment(Element));
    New->setName(Start.getModule().save(Parameter.getName()));
    return hasAlternatives(Entry) ? chooseOrNull(B, New, Parameter) : New;
  }
  QualType T = Parameter.getOriginalType()->isConstantArrayType()
                   ? Parameter.getOriginalType()
                   : Parameter.getType()->getPointeeType();
  if (T->isIncompleteType() || T->isFunctionType() ||
      T->isVariablyModifiedType()) {
    U.error(Parameter.getLocation(),
            "the size of what " + ts::quote(Parameter.getName()) +
                " points to is not known; give it with TS_BUFFER, or call " +
                ts::quote(Entry.getName()) + " from a harness");
    return B.getNull();
  }
  bool MayBeNull = asksIfNull(Entry, Parameter);
  U.warn(Parameter.getLocation(),
         ts::quote(Parameter.getName()) + " is taken to " +
             (MayBeNull ? "be null, or to " : "") + "point to one " +
             ts::quote(T.getAsString()) + " of its own, with any bytes");
  Value *New =
      B.at(U.locate(Parameter.getLocation()))
          .createAlloc(ts::Storage::Stack, B.getOffset(int64_t(U.getSize(T))),
                       U.getAlignment(T));
  New->setName(Start.getModule().save(Parameter.getName()));
  makeBooleansValid(U, B, New, T);
  return MayBeNull ? chooseOrNull(B, New, Parameter) : New;
}

void ts::c::writeStart(Linker &Whole, const FunctionDecl &Entry,
                       Function &Start) {
  Unit &U = Whole.getUnit(Entry);
  IRBuilder B = IRBuilder::atEnd(*Start.createBlock("entry"));
  auto Allocate = [&](QualType T) {
    Value *New = B.createAlloc(
        Storage::Stack, B.getOffset(int64_t(U.getSize(T))), U.getAlignment(T));
    makeBooleansValid(U, B, New, T);
    return New;
  };
  Whole.Globals.findAddressesTaken(Entry);
  SmallVector<Value *> Arguments;
  if (!U.isFlat(Entry.getReturnType()))
    Arguments.push_back(Allocate(Entry.getReturnType()));
  for (const ParmVarDecl *Parameter : Entry.parameters()) {
    QualType T = Parameter->getType();
    Whole.Globals.GetsPointersFromOutside |=
        !T->isPointerType() && holdsPointers(T);
    if (T->isPointerType() || !U.isFlat(T)) {
      Arguments.push_back(T->isPointerType()
                              ? createPointee(U, Entry, *Parameter, B)
                              : Allocate(T));
      continue;
    }
    for (const Leaf &L : U.getLayout(T))
      Arguments.push_back(
          L.Element.isPointer()
              ? static_cast<Value *>(B.createOffset(
                    B.getNull(), B.createHavoc(B.getOffsetType())))
              : Start.addArgument(U.getType(L),
                                  Parameter->getName().str() + L.Path));
  }
  if (Entry.isVariadic())
    return U.unsupported(Entry.getLocation(),
                         "entries with variable arguments");
  bool HasPrecondition =
      llvm::any_of(getStatements(Entry.getBody()), isPreconditionMacro);
  Instruction *Call = B.at({}).createCall(
      Whole.getFunction({&Entry, /*IsUnchecked=*/false, HasPrecondition}),
      Arguments);
  B.at(U.locate(Entry.getEndLoc()));
  if (Whole.Globals.HasExitHandlers)
    B.createCall(getModel(Whole, "__ts_run_exit_handlers"));
  checkForLeaks(Whole, B, /*HasReturned=*/true);
  // A run shows the result, if that is one number.
  if (!Entry.getReturnType()->isRealType() || Call->getResults().size() != 1) {
    B.createRet();
    return;
  }
  Start.addResult(Call->getType(), "");
  B.createRet({Call});
}

/// Doubts that the program has left a way to its own objects in the \p T that
/// is \p Offset bytes into \p Shared.
static void doubtStoredPointers(Unit &U, ts::IRBuilder &B, ts::Object &Shared,
                                QualType T, uint64_t Offset) {
  constexpr uint64_t MaxElements = 256;
  auto Doubt = [&](Value *Holds) {
    B.createAssert(Holds,
                   "what a function with no body can reach from " +
                       ts::quote(Shared.getName()),
                   ts::AssertKind::Unsupported);
  };
  T = T.getAtomicUnqualifiedType();
  if (!holdsPointers(T) || isMessageType(T))
    return;
  if (const RecordDecl *Record = T->getAsRecordDecl()) {
    for (const FieldDecl *Field : Record->fields())
      doubtStoredPointers(U, B, Shared, Field->getType(),
                          Offset + U.getBitOffset(Field) / 8);
  } else if (T->isArrayType()) {
    QualType Element = U.AST.getBaseElementType(T);
    if (U.getSize(T) > MaxElements * U.getSize(Element))
      return Doubt(B.getBool(false));
    for (uint64_t Done = 0; Done < U.getSize(T); Done += U.getSize(Element))
      doubtStoredPointers(U, B, Shared, Element, Offset + Done);
  } else {
    Value *Held = B.createLoadFrom(
        B.createOffset(B.createAddress(&Shared), B.getOffset(int64_t(Offset))),
        ts::Type::getPointer());
    Doubt(B.createOp(ts::Op::Not,
                     B.createInspect(ts::Inspection::HasObject, Held)));
  }
}

void ts::c::addEffectsOfUnknownCalls(Linker &Whole) {
  GlobalTable &Globals = Whole.Globals;
  if (Object *Errno = Whole.getModule().findObject("__ts_errno"))
    for (Instruction *Call : Whole.ErrnoWriters)
      if (Call->getParent()) {
        IRBuilder B = IRBuilder::after(*Call);
        B.createCall(getModel(Whole, "__ts_scramble"), B.createAddress(Errno));
      }
  if (Whole.UnknownCalls.empty() ||
      (Whole.Retained.empty() && Globals.UndefinedSlots.empty() &&
       Globals.UndefinedObjects.empty()))
    return;
  Module &M = Whole.getModule();
  Function &Effects =
      *M.createFunction("unknown.effects", Type(), FunctionKind::Helper);
  Effects.setLabel("a function with no body");
  IRBuilder B = IRBuilder::atEnd(*Effects.createBlock("entry"));
  for (Slot *Variable : Globals.UndefinedSlots) {
    Value *Written = B.createHavoc(Variable->getType());
    Written->setName(Variable->getName());
    B.createStore(Variable, Written);
  }
  for (auto [O, Variable] : Globals.UndefinedObjects) {
    doubtStoredPointers(Whole.getUnit(*Variable), B, *O, Variable->getType(),
                        0);
    B.createCall(getModel(Whole, "__ts_scramble"), B.createAddress(O));
  }
  for (Slot *Pointer : Whole.Retained)
    B.createCall(getModel(Whole, "__ts_scramble"), B.createLoad(Pointer));
  B.createRet();
  for (Instruction *Call : Whole.UnknownCalls)
    if (Call->getParent())
      IRBuilder::after(*Call).createCall(&Effects);
}

const FunctionDecl *GlobalTable::findHandler(const FunctionDecl &Entry,
                                             const VarDecl &Volatile) {
  if (Handlers)
    return Handlers->lookup(&Whole.resolve(Volatile));
  Handlers.emplace();
  findAddressesTaken(Entry);
  for (const ParsedFile &File : Whole.Files.Linked)
    for (const Decl *D : File.AST.getTranslationUnitDecl()->decls()) {
      const auto *F = dyn_cast<FunctionDecl>(D);
      if (!F || !F->doesThisDeclarationHaveABody() || Scanned.contains(F) ||
          F->getName() == "main" ||
          !(F->isGlobal() || F->isUsed() || F->hasAttrs()))
        continue;
      walk(F->getBody(), [&](const Stmt *S) {
        if (const VarDecl *Target = getAssigned(S);
            Target && Target->hasGlobalStorage())
          Handlers->try_emplace(&Whole.resolve(*Target), F);
        return true;
      });
    }
  return findHandler(Entry, Volatile);
}

static Value *areAllFreed(Linker &Whole, ts::IRBuilder &B) {
  return B.createOp(ts::Op::Eq, {B.createLoad(Whole.NumBlocks),
                                 B.getConstant(Whole.NumBlocks->getType(), 0)});
}

static void doubtBlocksInUse(Linker &Whole, ts::IRBuilder &B) {
  B.createAssert(areAllFreed(Whole, B),
                 "whether a pointer is left to each block that is not freed",
                 ts::AssertKind::Unsupported);
}

void ts::c::checkForLeaks(Linker &Whole, IRBuilder &B, bool HasReturned) {
  if (!Whole.NumBlocks)
    return;
  // Whether a global could keep a block is known only once all is lowered.
  if (!Whole.Rules.TracksLastPointer || HasReturned)
    B.createAssert(areAllFreed(Whole, B), "a block of the heap is never freed",
                   AssertKind::Pointer);
  else
    doubtBlocksInUse(Whole, B);
}

void ts::c::doubtEndlessRuns(Linker &Whole) {
  Module &M = Whole.getModule();
  if (Whole.Rules.TracksLastPointer && Whole.Globals.MayHoldPointers)
    for (Instruction *Assert : M.getEntry().collect(Opcode::Assert))
      Assert->setVariant(AssertKind::Unsupported);
  for (Function *F : M.functions()) {
    CFG Graph(*F);
    llvm::SetVector<const BasicBlock *> CanEnd;
    for (const BasicBlock *Block : Graph.blocks())
      if (Block->getTerminator().is(Opcode::Ret))
        CanEnd.insert(Block);
    for (size_t Next = 0; Next < CanEnd.size(); ++Next)
      CanEnd.insert(Graph.predecessors(CanEnd[Next]).begin(),
                    Graph.predecessors(CanEnd[Next]).end());
    for (Instruction *Step : F->collect(Opcode::Step))
      if (IRBuilder B = IRBuilder::before(*Step);
          Whole.UntestedSteps.contains(Step) &&
          !CanEnd.contains(Step->getParent()))
        doubtBlocksInUse(Whole, B);
  }
}
