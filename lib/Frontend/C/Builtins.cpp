//===- Builtins.cpp - Lowering the built-in functions ---------------------===//

#include "clang/Basic/Builtins.h"
#include "FunctionLowering.h"
#include "ts/IR/Effects.h"
#include "ts/IR/Expr.h"
#include "clang/Basic/TargetInfo.h"

using namespace clang;
using namespace ts::c;
using ts::Op;
using ts::Value;

/// \p Name is that of a `__builtin_*_overflow`.
auto FunctionLowering::lowerCheckedArithmetic(const CallExpr *E, StringRef Name)
    -> Values {
  const auto *Address = dyn_cast<UnaryOperator>(E->getArg(2)->IgnoreParens());
  Value *Operands[] = {lowerInteger(E->getArg(0)), lowerInteger(E->getArg(1))};
  QualType T = E->getArg(2)->getType()->getPointeeType();
  Place Target = Address && Address->getOpcode() == UO_AddrOf
                     ? lowerPlace(Address->getSubExpr())
                     : Place{.Address = lowerScalar(E->getArg(2))};
  if (U.hasFailed())
    return getZeros(E->getType());

  Op O = Name.contains("add")   ? Op::Add
         : Name.contains("sub") ? Op::Sub
                                : Op::Mul;
  ts::Type Left = Operands[0]->getType(), Right = Operands[1]->getType(),
           Narrow = U.getIntegerType(T);
  unsigned Width =
      std::max(Narrow.getWidth() + 1,
               O == Op::Mul ? Left.getWidth() + Right.getWidth() + 1
                            : std::max(Left.getWidth(), Right.getWidth()) + 2);
  ts::Type Wide = Left.isInt() || Right.isInt() || Narrow.isInt() || Width > 256
                      ? ts::Type::getInt()
                      : ts::Type::getBits(Width);
  at(E->getExprLoc());
  for (unsigned I : {0, 1})
    Operands[I] =
        Math.convert(Operands[I], isSigned(E->getArg(I)->getType()), Wide);
  Value *Exact = B.createOp(O, Operands),
        *Kept = Math.convert(Exact, true, Narrow);
  store(Target, T, Kept);
  return Values{convert(
      B.createOp(Op::Ne, {Exact, Math.convert(Kept, isSigned(T), Wide)}),
      E->getType(), E->getType())};
}

/// \p Name is popcount, parity, clz, ctz, ffs or bswap, and \p V is an `iN`.
Value *FunctionLowering::lowerBitFunction(StringRef Name, Value *V) {
  ts::Type Ty = V->getType();
  unsigned Width = Ty.getWidth(), Step = Name == "bswap" ? 8 : 1;
  auto With = [&](Op O, Value *Left, unsigned Right) {
    return B.createOp(O, {Left, B.getConstant(Ty, Right)});
  };
  // Neither count of zeros is defined for zero.
  Value *Result = Name == "clz" || Name == "ctz"
                      ? static_cast<Value *>(B.createHavoc(Ty))
                      : B.getConstant(Ty, 0);
  for (unsigned I = 0; I < Width; I += Step) {
    unsigned Position = Name == "ctz" || Name == "ffs" ? Width - 1 - I : I;
    Value *Part = With(Op::And, With(Op::LShr, V, Position), (1 << Step) - 1);
    if (Name == "popcount")
      Result = B.createOp(Op::Add, {Result, Part});
    else if (Name == "parity")
      Result = B.createOp(Op::Xor, {Result, Part});
    else if (Name == "bswap")
      Result = B.createOp(Op::Or, {With(Op::Shl, Result, Step), Part});
    else
      Result = B.createOp(
          Op::Ite, {Math.truth(Part),
                    B.getConstant(Ty, Width - I - (Name != "ffs")), Result});
  }
  return Result;
}

auto FunctionLowering::lowerMemoryBuiltin(const CallExpr *E, StringRef Name)
    -> std::optional<Values> {
  if (Name == "alloca" && E->getNumArgs() == 1)
    return Values{convert(lowerAlloca(E), U.AST.VoidPtrTy, E->getType())};
  if (Name == "prefetch") {
    lower(E->getArg(0));
    return Values();
  }
  if (!llvm::is_contained({"va_start", "va_copy", "va_end"}, Name))
    return std::nullopt;
  Value *List = lowerListAddress(E->getArg(0)), *Next = B.getNull();
  if (Name == "va_start")
    Next = F.arguments().back();
  if (Value *From =
          Name == "va_copy" ? lowerListAddress(E->getArg(1)) : nullptr)
    Next = B.createLoadFrom(From, Type::getPointer());
  at(E->getExprLoc());
  store({.Address = List}, U.AST.VoidPtrTy, Next);
  return Values();
}

/// The library declares these, and says what each does.
auto FunctionLowering::lowerModelPrimitive(const CallExpr *E, StringRef Name)
    -> std::optional<Values> {
  if (Name == "any_int_for") {
    // Two sides get one number only where they ask one function the same.
    Value *Given = lowerScalar(E->getArg(0));
    if (Whole.Options.KeepsEffects)
      return Values{
          createAnswer(B, Definition.getName(), Given->getType(), Given)};
  }
  if (Name.starts_with("any"))
    return choose(E->getType(), Definition.getName().ltrim('_').str() + "()");
  if (Name.starts_with("sqrt"))
    return Values{B.createOp(Op::FSqrt, lowerScalar(E->getArg(0)))};
  if (Name.starts_with("opaque")) {
    Value *Given = lowerScalar(E->getArg(0));
    return Values{
        createOpaque(B, Definition.getName(), Given->getType(), Given)};
  }
  auto GetText = [&](unsigned Position) {
    return cast<clang::StringLiteral>(E->getArg(Position)->IgnoreImpCasts())
        ->getString();
  };
  if (Name == "approximate") {
    approximate(GetText(0));
    return Values();
  }
  if (Name.consume_front("program_")) {
    const GlobalTable &Seen = Whole.Globals;
    bool Holds = Seen.TurnsPointersToIntegers && Whole.checksLiberties();
    if (Name == "calls")
      Holds = Seen.NamedFunctions.contains(GetText(0));
    else if (Name == "keeps_messages")
      Holds = Seen.NumKeptMessages > 0;
    return Values{B.getConstant(U.getIntegerType(E->getType()),
                                Holds && !Whole.Options.KeepsEffects)};
  }
  if (Name == "require" || Name == "doubt") {
    Value *Holds = lowerTruth(E->getArg(0));
    bool IsChecked = Name == "require" && U.Rules.Checks.Pointer;
    Math.check(Holds, IsChecked ? AssertKind::Pointer : AssertKind::Unsupported,
               GetText(1));
    return Values();
  }
  Values Given = lowerScalarArguments(E);
  if (U.hasFailed())
    return getZeros(E->getType());
  auto CountBlocks = [&](int64_t More) {
    if (Slot *Count = Whole.NumBlocks)
      B.createStore(
          Count, B.createOp(Op::Add, {B.createLoad(Count),
                                      B.getConstant(Count->getType(), More)}));
  };
  auto AsResult = [&](Value *V) {
    return Values{Math.convert(V, false, U.getIntegerType(E->getType()))};
  };
  if (Name.starts_with("allocate")) {
    uint64_t Alignment = U.AST.getTargetInfo().getNewAlign() / 8;
    bool IsOnHeap = Name != "allocate_static";
    CountBlocks(IsOnHeap);
    Value *Block = B.createAlloc(
        IsOnHeap ? Storage::Heap : Storage::Stack, Given[0], Alignment,
        Name == "allocate_zeros" ? std::optional<uint8_t>(0) : std::nullopt);
    Block->setName(F.getModule().save(Definition.getName()));
    if (Name == "allocate")
      noteUnwritten(Block);
    return Values{Block};
  }
  if (Name == "same")
    return AsResult(B.createSameObject(Given[0], Given[1]));
  for (auto [Known, What] : {std::pair("size", Inspection::Size),
                             {"offset", Inspection::Offset},
                             {"is_live", Inspection::IsLive},
                             {"is_static", Inspection::IsOnStack},
                             {"is_writable", Inspection::IsWritable}})
    if (Name == Known)
      return AsResult(B.createInspect(What, Given[0]));
  if (Name == "release") {
    B.createFree(Storage::Heap, Given[0]);
    CountBlocks(-1);
  } else if (Name == "release_static") {
    B.createFree(Storage::Stack, Given[0]);
  } else if (Name == "copy") {
    copy(Given[0], Given[1], Given[2]);
  } else {
    assert(Name == "fill" && "the library names an unknown primitive");
    fill(Given[0], Given[1], Given[2]);
  }
  return Values();
}

std::optional<FunctionLowering::Values>
FunctionLowering::lowerBuiltin(const CallExpr *E) {
  StringRef Name = getCalleeName(E);
  if (Name == "__ts_buffer")
    return Values{convert(lowerBufferTest(E), E->getType(), E->getType())};
  if (U.IsLibrary && Name.consume_front("__ts_"))
    return lowerModelPrimitive(E, Name);
  if (std::optional<Values> Result = lowerAtomicBuiltin(E))
    return Result;
  bool HasPrefix = Name.consume_front("__builtin_");
  if (std::optional<Values> Result = lowerFloatBuiltin(E, Name))
    return Result;
  if (std::optional<Values> Result =
          Whole.HasMemory && (HasPrefix || Name == "alloca")
              ? lowerMemoryBuiltin(E, Name)
              : std::nullopt)
    return Result;
  if (llvm::is_contained({"abs", "labs", "llabs"}, Name) &&
      E->getNumArgs() == 1 && isSigned(E->getType()) &&
      U.AST.hasSameType(E->getType(), E->getArg(0)->getType())) {
    Value *V = lowerInteger(E->getArg(0));
    at(E->getExprLoc());
    Value *IsNegative = B.createOp(Op::Lt, {V, B.getConstant(V->getType(), 0)});
    return Values{B.createOp(Op::Ite, {IsNegative, Math.negate(V, true), V})};
  }
  if (!HasPrefix || !E->getBuiltinCallee())
    return std::nullopt;
  if (llvm::is_contained({"expect", "expect_with_probability", "unpredictable",
                          "assume_aligned"},
                         Name)) {
    Values Result = lower(E->getArg(0));
    for (const Expr *Hint : llvm::drop_begin(E->arguments()))
      if (Hint->HasSideEffects(U.AST))
        lower(Hint);
    return Result;
  }
  if (Name.starts_with("rotate")) {
    notation::Expr V{&B, lowerInteger(E->getArg(0))},
        Count{&B, lowerInteger(E->getArg(1))};
    if (U.hasFailed() || !V.V->getType().isBits())
      return unsupported(E, "bitwise operators on unbounded integers");
    int64_t Mask = V.getWidth() - 1;
    Count = Name.starts_with("rotateleft") ? Count : Count.like(0) - Count;
    return Values{
        (V << (Count & Mask) | lshr(V, (Count.like(0) - Count) & Mask)).V};
  }
  if (Name.ends_with("_overflow") && E->getNumArgs() == 3)
    return lowerCheckedArithmetic(E, Name);
  if (Name = Name.rtrim("l12346"); llvm::is_contained(
          {"popcount", "parity", "clz", "ctz", "ffs", "bswap"}, Name)) {
    Value *V = lowerInteger(E->getArg(0));
    if (U.hasFailed())
      return getZeros(E->getType());
    at(E->getExprLoc());
    return Values{convert(lowerBitFunction(Name, V), E->getArg(0)->getType(),
                          E->getType())};
  }
  if (Expr::EvalResult Result; E->EvaluateAsInt(Result, U.AST))
    return Values{B.getConstant(U.getIntegerType(E->getType()),
                                toBigInt(Result.Val.getInt()))};
  // As a compiler answers when it does not optimise.
  if (E->getBuiltinCallee() == Builtin::BI__builtin_constant_p)
    return getZeros(E->getType());
  return std::nullopt;
}
