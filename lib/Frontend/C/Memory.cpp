//===- Memory.cpp - Lowering accesses to what has an address --------------===//

#include "FunctionLowering.h"
#include "ts/IR/Expr.h"

using namespace clang;
using namespace ts::c;
using ts::Op;
using ts::Value;

/// Moving a value between slots and memory takes an access for each scalar.
static constexpr uint64_t MaxMovedBytes = 1 << 15;

Value *FunctionLowering::advance(Value *Pointer, uint64_t Bytes) {
  return Bytes ? B.createOffset(Pointer, B.getOffset(int64_t(Bytes))) : Pointer;
}

namespace {
/// The whole bytes that hold a bit-field, and its place among their bits.
struct BitFieldUnit {
  BitFieldUnit(unsigned Offset, unsigned Width, bool IsBigEndian)
      : Ty(ts::Type::getBits(llvm::alignTo(Offset + Width, 8))),
        Low(IsBigEndian ? Ty.getWidth() - Offset - Width : Offset) {}
  ts::Type Ty;
  unsigned Low;
};
} // namespace

Value *FunctionLowering::loadScalar(const Place &From, QualType T,
                                    bool IsWhole) {
  Type Ty = U.getLayout(T).front().Element;
  if (Ty.isPointer())
    return B.createLoadFrom(From.Address, Ty);
  if (!From.BitWidth) {
    Type Held = Type::getBits(8 * U.getSize(T));
    Value *Bytes = B.createLoadFrom(From.Address, Held == Ty ? Ty : Held);
    if (T->isBooleanType())
      checkBoolean(Bytes, IsWhole);
    // That is how GCC tests one that a text has overrun.
    if (T->isBooleanType() && Whole.checksLiberties())
      Bytes = Math.truth(Bytes);
    return Math.convert(Bytes, false, Ty);
  }
  BitFieldUnit Unit(From.BitOffset, From.BitWidth,
                    F.getModule().Memory->IsBigEndian);
  notation::Expr Bytes{&B, B.createLoadFrom(From.Address, Unit.Ty)};
  return Math.convert(extract(Bytes, Unit.Low, From.BitWidth).V, isSigned(T),
                      Ty);
}

void FunctionLowering::storeScalar(const Place &To, QualType T, Value *V) {
  if (To.BitWidth) {
    BitFieldUnit Unit(To.BitOffset, To.BitWidth,
                      F.getModule().Memory->IsBigEndian);
    notation::Expr Old{&B, B.createLoadFrom(To.Address, Unit.Ty)},
        New{&B, Math.convert(V, false, Unit.Ty)};
    notation::Expr Mask{&B, B.getConstant(Unit.Ty, ((BigInt(1) << To.BitWidth) -
                                                    1) << Unit.Low)};
    V = ((Old & ~Mask) | (New << Unit.Low & Mask)).V;
  } else if (!V->getType().isPointer()) {
    V = Math.convert(isFloat(T) ? revealFloat(V) : V, false,
                     Type::getBits(8 * U.getSize(T)));
  }
  B.createStoreTo(To.Address, V);
  noteWrite(To, getSize(T));
}

void FunctionLowering::forEachScalar(const Place &Object, QualType T,
                                     size_t Leaf, uint64_t Index,
                                     ScalarVisitor Visit) {
  T = T.getAtomicUnqualifiedType();
  if (const ConstantArrayType *Array = U.AST.getAsConstantArrayType(T)) {
    QualType Element = Array->getElementType();
    for (uint64_t I = 0; I < Array->getZExtSize(); ++I)
      forEachScalar(
          {.Address = advance(Object.Address, I * U.getSize(Element))}, Element,
          Leaf, Index * Array->getZExtSize() + I, Visit);
  } else if (const RecordDecl *Record = T->getAsRecordDecl()) {
    for (const FieldDecl *Field : Record->fields())
      forEachScalar(getMember(Object, Field), Field->getType(),
                    Leaf + U.getLeavesOf(Field).first, Index, Visit);
  } else {
    Visit(Object, T, Leaf, Index);
  }
}

auto FunctionLowering::loadFromMemory(const Place &From, QualType T) -> Values {
  if (!U.isFlat(T))
    return {From.Address};
  Values Result = getZeros(T);
  if (U.getSize(T) > MaxMovedBytes)
    U.unsupported(Definition.getLocation(),
                  "values of over 32 KiB that are passed or returned");
  else if (!Result.empty())
    forEachScalar(
        From, T, 0, 0,
        [&](const Place &At, QualType Scalar, size_t Leaf, uint64_t Index) {
          bool IsWhole = !T.getAtomicUnqualifiedType()->isScalarType();
          Value *&Held = Result[Leaf],
                *Loaded = loadScalar(At, Scalar, IsWhole);
          noteRead(At, Scalar, IsWhole);
          Held =
              Held->getType().isArray()
                  ? B.createOp(Op::Write,
                               {Held,
                                B.getConstant(U.getIndexType(), int64_t(Index)),
                                Loaded})
                  : Loaded;
        });
  return Result;
}

void FunctionLowering::storeToMemory(const Place &To, QualType T,
                                     ArrayRef<Value *> Contents) {
  if (!U.isFlat(T))
    return copy(To.Address, Contents.front(), getSize(T));
  if (U.getSize(T) > MaxMovedBytes)
    return U.unsupported(Definition.getLocation(),
                         "values of over 32 KiB that are passed or returned");
  if (!Contents.empty())
    forEachScalar(
        To, T, 0, 0,
        [&](const Place &At, QualType Scalar, size_t Leaf, uint64_t Index) {
          Value *Held = Contents[Leaf];
          storeScalar(
              At, Scalar,
              Held->getType().isArray()
                  ? B.createOp(Op::Read, {Held, B.getConstant(U.getIndexType(),
                                                              int64_t(Index))})
                  : Held);
        });
  forgetPadding(To.Address, T);
}

auto FunctionLowering::readDevice(const Place &At, QualType T) -> Values {
  Values Any = choose(T, "volatile read");
  return At.BitWidth ? Values{fitToBitField(At, T, Any.front())} : Any;
}

/// Null unless some number may be the address of an object.
ts::Slot *FunctionLowering::getStrayFlag() {
  if (!Whole.HasStrayed && Whole.Globals.TurnsPointersToIntegers &&
      !Whole.Options.KeepsEffects)
    Whole.HasStrayed =
        F.getModule().createShadow(Type::getBool(), "#strayed", 0);
  return Whole.HasStrayed;
}

/// An address that has left its object must not pass for a device's.
void FunctionLowering::noteIfStray(Value *Pointer) {
  if (Slot *Flag = Whole.Globals.NamesVolatiles ? getStrayFlag() : nullptr) {
    notation::Expr IsLost =
        ~notation::Expr{&B, B.createInspect(Inspection::HasObject, Pointer)};
    B.createStore(Flag, B.createOp(Op::Or, {B.createLoad(Flag), IsLost.V}));
  }
}

auto FunctionLowering::accessUnlessDevice(const Place &At, QualType T,
                                          bool Reads,
                                          function_ref<Values()> Access)
    -> Values {
  if (At.IsDevice != Place::Maybe || !T.isVolatileQualified() || !U.isFlat(T) ||
      Whole.Options.KeepsEffects)
    return Access();
  // The first page is where a null pointer's members lie.
  constexpr int64_t FirstDevice = 4096;
  Value *IsOrdinary = B.createOp(
      Op::Or,
      {B.createInspect(Inspection::HasObject, At.Address),
       B.createOp(Op::ULt, {B.createInspect(Inspection::Offset, At.Address),
                            B.getOffset(FirstDevice)})});
  if (Slot *Flag = getStrayFlag())
    doubt(B.createOp(Op::Or,
                     {IsOrdinary, B.createOp(Op::Not, B.createLoad(Flag))}),
          "whether a computed address is a device's, or has left its object");
  if (!Reads) {
    when(IsOrdinary, [&] { Access(); });
    return {};
  }
  Place Result = createSlots(T, "read");
  when(IsOrdinary, [&] { store(Result, T, Access()); });
  Value *IsDevice = B.createOp(Op::Not, IsOrdinary);
  for (const VarDecl *Device : Whole.Globals.Devices)
    IsDevice = B.createOp(
        Op::Or,
        {IsDevice,
         B.createSameObject(
             At.Address, B.createAddress(Whole.Globals.getObject(*Device)))});
  when(IsDevice, [&] { store(Result, T, readDevice(At, T)); });
  return load(Result, T);
}

const Expr *ts::c::getCopiedRecord(const Expr *E) {
  const auto *Read = dyn_cast<ImplicitCastExpr>(E->IgnoreParens());
  return Read && Read->getCastKind() == CK_LValueToRValue &&
                 E->getType()->isRecordType() &&
                 !holdsVolatile(Read->getSubExpr()->getType())
             ? Read->getSubExpr()
             : nullptr;
}

void FunctionLowering::checkOverlap(Value *To, Value *From, Value *Size) {
  notation::Expr Bytes{&B, Size},
      Distance{&B, B.createInspect(Inspection::Offset, To)};
  Distance =
      Distance - notation::Expr{&B, B.createInspect(Inspection::Offset, From)};
  notation::Expr Holds = ~notation::Expr{&B, B.createSameObject(To, From)};
  Holds = Holds | eq(Distance, 0);
  Holds = Holds | le(Bytes, Distance);
  checkPromise((Holds | le(Distance, Bytes.like(0) - Bytes)).V,
               "the two sides of this assignment overlap in part");
}

void FunctionLowering::lowerForEffect(const Expr *E) {
  // A copy keeps track of what is not initialised.
  const auto *Assignment = dyn_cast<BinaryOperator>(E->IgnoreParens());
  const Expr *Record =
      Whole.HasMemory && Assignment && Assignment->getOpcode() == BO_Assign
          ? getCopiedRecord(Assignment->getRHS())
          : nullptr;
  QualType T = E->getType();
  // It takes a cast to put one struct inside another of its type.
  bool MayOverlap =
           Record && checksPromises() && Whole.Globals.Puns.isCastTo(T),
       CopiesBytes =
           Record && (Whole.WatchedByte || U.getSize(T) > MaxAssignedByMember ||
                      !findPadding(T).empty() ||
                      (Whole.Globals.Puns.ReachesBooleans && holdsBooleans(T)));
  if ((!MayOverlap && !CopiesBytes) ||
      Assignment->getLHS()->getType().isVolatileQualified()) {
    lower(E);
    return;
  }
  Place From, To;
  inAnyOrder(Assignment, [&] {
    From = lowerPlace(Record);
    To = lowerPlace(Assignment->getLHS());
  });
  at(E->getExprLoc());
  if (MayOverlap && From.Address && To.Address)
    checkOverlap(To.Address, From.Address, getSize(T));
  if (CopiesBytes && From.Address && To.Address)
    copy(To.Address, From.Address, getSize(T));
  else
    store(To, T, load(From, T));
}

bool FunctionLowering::assignInMemory(const Place &To, const Expr *From) {
  const Expr *Record = getCopiedRecord(From);
  QualType T = From->getType();
  if (!To.Address || !Record)
    return false;
  Place Source = lowerPlace(Record);
  at(From->getExprLoc());
  if (Source.Address)
    copy(To.Address, Source.Address, getSize(T));
  else
    store(To, T, load(Source, T));
  return true;
}

/// Compilers clear the whole object first only if this holds.
static bool leavesOut(const Expr *Init) {
  const auto *List = dyn_cast<InitListExpr>(Init);
  return isa<ImplicitValueInitExpr>(Init) ||
         (List &&
          (List->hasArrayFiller() || llvm::any_of(List->inits(), leavesOut)));
}

void FunctionLowering::initializeMemory(Value *Address, QualType T,
                                        const Expr *Init) {
  fill(Address, B.getConstant(Type::getBits(8), 0), getSize(T));
  if (!leavesOut(Init)) {
    forgetPadding(Address, T);
    forEachInitializedPart(
        U, {Init, T, 0}, [](const InitializedPart &) {},
        [&](const InitializedPart &Union) {
          forgetRestOfUnion(Address, Union);
        });
  }
  forEachInitializedPart(U, {Init, T, 0}, [&](const InitializedPart &Part) {
    Place To{.Address = advance(Address, Part.BitOffset / 8),
             .BitOffset = unsigned(Part.BitOffset % 8),
             .BitWidth = Part.BitWidth};
    const auto *Text = dyn_cast<clang::StringLiteral>(Part.Init);
    if (Text && Part.T->isArrayType())
      copy(To.Address, B.createAddress(Whole.Globals.getLiteral(U, Text)),
           B.getOffset(int64_t(
               std::min<uint64_t>(Text->getByteLength(), U.getSize(Part.T)))));
    else
      initialize(To, Part.T, Part.Init);
  });
}
