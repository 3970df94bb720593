//===- Observer.cpp - What a comparison sees of a program -----------------===//

#include "Environment.h"
#include "FunctionLowering.h"
#include "ts/Frontend/C/Comparison.h"
#include "ts/IR/Effects.h"
#include "ts/IR/Expr.h"
#include "ts/SMT/ArrayValue.h"
#include "ts/Support/Text.h"

using namespace clang;
using namespace ts::c;
using ts::Value;

/// A run in which two pointers lie close may break the promise of `restrict`,
/// and so must show no difference. A proof still covers it.
static void distrustIfNear(ts::IRBuilder &B, Value *First, Value *Second) {
  using namespace ts;
  constexpr int64_t Near = 2048;
  notation::Expr A{&B, B.createInspect(Inspection::Offset, First)},
      Z{&B, B.createInspect(Inspection::Offset, Second)},
      AreNear = ult(A - Z + Near, 2 * Near);
  AreNear = AreNear & ne(A, 0);
  BasicBlock *Doubtful = B.getFunction().createBlock("near"),
             *Rest = B.getFunction().createBlock("called");
  B.createCondBr(AreNear.V, Doubtful, Rest);
  B.moveToEnd(*Doubtful);
  B.createAssume(createOpaque(B, "restrict", ts::Type::getBool(), {}));
  B.createBr(Rest);
  B.moveToEnd(*Rest);
}

/// No caller can pass a pointer that is not aligned for its type.
void FunctionLowering::assumeCallIsValid() {
  ArrayRef<Argument *> Given = F.arguments();
  // A value that needs memory comes as a pointer to it.
  auto AssumePresent = [&] {
    B.createAssume(B.createInspect(Inspection::HasObject, Given.front()));
  };
  if (!U.isFlat(Definition.getReturnType())) {
    AssumePresent();
    Given = Given.drop_front();
  }
  SmallVector<std::pair<Value *, bool>> Pointers;
  for (const ParmVarDecl *Parameter : Definition.parameters()) {
    QualType T = Parameter->getType();
    if (T->isPointerType())
      Pointers.emplace_back(Given[0], T.isRestrictQualified());
    if (!U.isFlat(T))
      AssumePresent();
    if (QualType Declared = Parameter->getOriginalType();
        Declared->isConstantArrayType())
      createOpaque(B, WholeStruct, Type::getBool(),
                   {Given[0], getSize(Declared)});
    if (QualType Pointee = T->getPointeeType();
        T->isPointerType() && !Pointee->isIncompleteType() &&
        !Pointee->isFunctionType() && U.getAlignment(Pointee) > 1) {
      notation::Expr Address{&B, B.createInspect(Inspection::Offset, Given[0])};
      B.createAssume(eq(Address & int64_t(U.getAlignment(Pointee) - 1), 0).V);
    }
    Given = Given.drop_front(U.getLayout(T).size());
  }
  for (auto [Index, First] : llvm::enumerate(Pointers))
    for (auto [Second, IsRestricted] : llvm::drop_begin(Pointers, Index + 1))
      if (First.second || IsRestricted)
        distrustIfNear(B, First.first, Second);
}

static const ts::Object *getAddressedObject(const Value *Pointer) {
  const auto *I = llvm::dyn_cast_or_null<ts::Instruction>(Pointer);
  return I ? I->getObject() : nullptr;
}

Value *FunctionLowering::gatherBytes(Value *Pointer, Value *Limit,
                                     bool StopsAtZero) {
  Type Byte = Type::getBits(8), Ty = Type::getArray(B.getOffsetType(), Byte);
  if (const Object *O = getAddressedObject(Pointer);
      O && O->IsConstant && O->Bytes && O->References.empty() && StopsAtZero &&
      O->Bytes->contains('\0') && notation::Expr{&B, Limit}.is(-1)) {
    ArrayValue Text;
    for (auto [Index, Letter] : llvm::enumerate(O->Bytes->split('\0').first))
      Text.Elements.emplace_back(Index, int8_t(Letter));
    return B.getConstant(Ty, Text.pack(Ty));
  }

  Slot *Text = F.createLocal(Ty, "text"),
       *Length = F.createLocal(B.getOffsetType(), "length");
  B.createStore(Text, B.getConstant(Ty, 0));
  B.createStore(Length, B.getOffset(0));
  BasicBlock *Header = F.createBlock("gather"), *Read = F.createBlock("read"),
             *Keep = F.createBlock("keep"), *Done = F.createBlock("gathered");
  enter(Header);
  notation::Expr Index{&B, B.createLoad(Length)};
  B.createCondBr(ult(Index, notation::Expr{&B, Limit}).V, Read, Done);
  B.moveToEnd(*Read);
  notation::Expr Next{&B,
                      B.createLoadFrom(B.createOffset(Pointer, Index.V), Byte)};
  if (StopsAtZero)
    B.createCondBr(ne(Next, 0).V, Keep, Done);
  else
    B.createBr(Keep);
  B.moveToEnd(*Keep);
  B.createStore(Text,
                B.createOp(Op::Write, {B.createLoad(Text), Index.V, Next.V}));
  B.createStore(Length, (Index + 1).V);
  B.createBr(Header);
  B.moveToEnd(*Done);
  return B.createLoad(Text);
}

void FunctionLowering::markWholeStruct(const MemberExpr *E,
                                       const Place &Struct) {
  if (!Whole.Options.KeepsEffects || !Struct.Address || findRootVariable(E) ||
      U.hasFailed())
    return;
  QualType Base = E->getBase()->getType();
  createOpaque(
      B, WholeStruct, Type::getBool(),
      {Struct.Address, getSize(E->isArrow() ? Base->getPointeeType() : Base)});
}

void FunctionLowering::showWayOfExit(StringRef Name) {
  if (!Whole.Options.KeepsEffects)
    return;
  if (llvm::is_contained({"_exit", "_Exit", "quick_exit"}, Name))
    createEvent(B, UnflushedExit, {});
  // Any function of the file may have installed a handler.
  else if (Name.ends_with("exit") &&
           llvm::any_of(
               U.AST.getTranslationUnitDecl()->decls(), [](const Decl *D) {
                 const auto *F = dyn_cast<FunctionDecl>(D);
                 return F && F->getName() == "atexit" && F->isReferenced();
               }))
    createEvent(B, "atexit", {});
}

auto FunctionLowering::receiveResult(QualType T, StringRef Name) -> Values {
  if (!U.isFlat(T)) {
    doubt(B.getBool(false),
          "a result of this type from " + quote(Name) + ", which has no body,");
    return choose(T, Name);
  }
  // A stub looks for the choices just after the event.
  Values Result;
  for (const Leaf &L : U.getLayout(T)) {
    Result.push_back(B.createHavoc(L.Element.isPointer() ? B.getOffsetType()
                                                         : U.getType(L)));
    Result.back()->setName(F.getModule().save(Name + "()" + L.Path));
  }
  for (auto [V, L] : llvm::zip_equal(Result, U.getLayout(T)))
    if (L.Element.isPointer())
      V = B.createToPointer(V);
  return Result;
}

bool FunctionLowering::isSeenVolatile(const Place &At, QualType T) {
  if (!Whole.Options.KeepsEffects || !T.isVolatileQualified())
    return false;
  // Nothing else can know of a local that has no address.
  if (!At.Address && llvm::all_of(At.Leaves, [](const Cell &C) {
        return C.Home && C.Home->isLocal();
      }))
    return false;
  if (!At.Address || !T->isScalarType())
    U.unsupported(Definition.getLocation(), "volatile objects of this kind");
  return !U.hasFailed();
}

void FunctionLowering::showVolatile(const Place &At,
                                    ArrayRef<Value *> Written) {
  std::string Label = Written.empty() ? "volatile read" : "volatile write";
  if (At.BitWidth)
    Label += " of " + countOf(At.BitWidth, "bit") + " from bit " +
             std::to_string(At.BitOffset);
  Values Data{B.createInspect(Inspection::Offset, At.Address)};
  llvm::append_range(Data, Written);
  createEvent(B, Label, Data);
}

auto FunctionLowering::readVolatile(const Place &At, QualType T) -> Values {
  // The rules of memory hold for it too.
  loadFromMemory(At, T);
  showVolatile(At, {});
  Values Any = receiveResult(T, "volatile read");
  return At.BitWidth ? Values{fitToBitField(At, T, Any.front())} : Any;
}

StringRef FunctionLowering::findStream(const Place &At) const {
  const Object *O = getAddressedObject(At.Address);
  return O && Whole.Options.KeepsEffects && !O->Bytes &&
                 llvm::is_contained({"stdin", "stdout", "stderr"}, O->getName())
             ? O->getName()
             : "";
}

/// Has each pointer that is loaded with no object lead to the caller's memory.
static void resolveLoadedAddresses(ts::Function &F) {
  using namespace ts;
  std::vector<Value *> Replacements(F.getNumIds());
  for (Instruction *Load : F.collect([](const Instruction &I) {
         return I.is(Opcode::LoadFrom) && I.getType().isPointer();
       })) {
    IRBuilder B = IRBuilder::before(*Load);
    Value *Held = B.createCopy(*Load),
          *Number =
              B.createToPointer(B.createInspect(Inspection::Offset, Held));
    Replacements[Load->getId()] = B.createOp(
        Op::Ite, {B.createInspect(Inspection::HasObject, Held), Held, Number});
    Load->erase();
  }
  Replacements.resize(F.getNumIds());
  F.replaceUses(Replacements);
}

void ts::c::addEffectsForComparison(Linker &Whole) {
  Module &M = Whole.getModule();
  Object *Errno = M.findObject("__ts_errno");
  for (Instruction *Call : Whole.ErrnoWriters)
    if (Errno && Call->getParent()) {
      IRBuilder B = IRBuilder::after(*Call);
      Type Ty = Type::getBits(8 * Errno->Size);
      SmallVector<Value *> Given(Call->operands());
      Given.push_back(B.createLoadFrom(B.createAddress(Errno), Ty));
      Value *After = createOpaque(
          B, "errno after " + Call->getCallee()->getLabel(), Ty, Given);
      B.createStoreTo(B.createAddress(Errno), After);
    }

  if (Whole.Globals.HasConstantAddresses)
    for (Function *F : M.functions())
      resolveLoadedAddresses(*F);
  listWhatOutsideReaches(Whole);
  listTypesOfGlobals(Whole);
}
