//===- Floats.cpp - Lowering C's floating-point numbers -------------------===//

// Without its sign, a float's bits grow with its magnitude, and NaNs lie above
// infinity. So order and class are tests on integers.

#include "FunctionLowering.h"
#include "ts/IR/Effects.h"
#include "ts/IR/Expr.h"
#include "ts/SMT/Float.h"
#include "clang/Basic/TargetInfo.h"
#include "llvm/ADT/StringSwitch.h"

using namespace clang;
using namespace ts::c;
using ts::Op;
using ts::Value;

namespace {
class FloatBits {
  using Term = ts::notation::Expr;

public:
  FloatBits(ts::IRBuilder &B, Value *V) : Bits{&B, V}, Format(V->getType()) {}

  Term getSignBit() const { return constant(Format.getSignBit()); }
  Term getMagnitude() const {
    Term Magnitude = Bits & constant(Format.getSignBit() - 1);
    if (!Format.hasLeadingBit())
      return Magnitude;
    // The exponent implies that bit, as it does to the operations.
    Term Leading = constant(ts::BigInt(1) << Format.getFractionBits());
    Magnitude = Magnitude & ~Leading;
    Term IsSubnormal = lt(Magnitude, Leading);
    return choose(IsSubnormal, Magnitude, Magnitude | Leading);
  }
  Term isNegative() const { return lt(Bits, 0); }
  Term isZero() const { return eq(getMagnitude(), 0); }
  Term isTiny() const {
    return lt(getMagnitude(), constant(Format.getLeastNormal()));
  }
  Term isFinite() const {
    return lt(getMagnitude(), constant(Format.getInfinity()));
  }
  Term isInfinite() const {
    return eq(getMagnitude(), constant(Format.getInfinity()));
  }
  Term isNaN() const {
    return lt(constant(Format.getInfinity()), getMagnitude());
  }
  Term isComputedNaN() const {
    return eq(getMagnitude(), constant(Format.getNaN()));
  }
  /// \p Any gives the sign and the payload.
  Term makeNaN(Value *Any) const {
    return constant(Format.getNaN()) | Term{Bits.Builder, Any};
  }
  /// An integer in the same order, with one zero.
  Term getRank() const {
    Term Magnitude = getMagnitude(), Negated = Bits.like(0) - Magnitude;
    return choose(isNegative(), Negated,
                  Format.hasLeadingBit() ? Magnitude : Bits);
  }

  const Term Bits;

private:
  Term constant(const ts::BigInt &Number) const {
    return {Bits.Builder, Bits.Builder->getConstant(Bits.V->getType(), Number)};
  }
  const ts::FloatFormat Format;
};
} // namespace

Value *FunctionLowering::getFloat(const llvm::APFloat &Number, QualType T) {
  llvm::APFloat Converted = Number;
  bool LosesDigits = false;
  Converted.convert(U.AST.getFloatTypeSemantics(T.getAtomicUnqualifiedType()),
                    llvm::APFloat::rmNearestTiesToEven, &LosesDigits);
  return B.getConstant(U.getLayout(T).front().Element,
                       ts::toBigInt(Converted.bitcastToAPInt()));
}

/// \p E computes in \p T.
void FunctionLowering::warnOfPrecision(const BinaryOperator *E, QualType T) {
  const llvm::Triple &Machine = U.AST.getTargetInfo().getTriple();
  bool Widens = Machine.getArch() == llvm::Triple::x86 && !E->isComparisonOp(),
       Fuses = !Machine.isX86() && !Machine.isWasm() &&
               llvm::is_contained({BO_Mul, BO_MulAssign}, E->getOpcode());
  if (checksPromises() && U.getSize(T) <= 8 && (Widens || Fuses) &&
      !std::exchange(Whole.HasWarnedOfPrecision, true))
    U.warn(E->getExprLoc(),
           Twine("this target may round less often than the text says; a proof "
                 "needs ") +
               (Widens ? "-msse2 -mfpmath=sse" : "-ffp-contract=off"));
}

Value *FunctionLowering::negateFloat(Value *V) {
  if (U.hasFailed())
    return V;
  FloatBits X(B, V);
  return (X.Bits ^ X.getSignBit()).V;
}

Value *FunctionLowering::isNonzeroFloat(Value *V) {
  return U.hasFailed() ? B.getBool(false) : (~FloatBits(B, V).isZero()).V;
}

Value *FunctionLowering::hidePayload(Value *V) {
  if (U.hasFailed())
    return V;
  FloatBits X(B, V);
  return B.createOp(Op::Ite, {X.isNaN().V, X.makeNaN(X.Bits.like(0).V).V, V});
}

Value *FunctionLowering::revealFloat(Value *V) {
  // What comes from the source or from memory has its real bits already.
  if (isa<Constant>(V) || V->getOpcode() == Opcode::LoadFrom ||
      Whole.Options.KeepsEffects)
    return V;
  FloatBits X(B, V);
  notation::Expr IsOpen = X.isComputedNaN();
  Type Ty = Type::getBits(X.Bits.getWidth());
  std::string Name = "#nan." + Ty.getName();
  Slot *Last = F.getModule().findGlobal(Name);
  if (!Last)
    Last = F.getModule().createShadow(Ty, Name, 0);
  Slot *Revealed = F.createLocal(V->getType(), "revealed");
  B.createStore(Revealed, V);
  when(IsOpen.V, [&] {
    Value *Any = B.createHavoc(Ty);
    Any->setName("bits of a NaN");
    notation::Expr Bits = X.makeNaN(Any), Earlier{&B, B.createLoad(Last)},
                   IsAnother = ne(Earlier, 0);
    B.createStore(Revealed, Bits.V);
    B.createStore(Last, Bits.V);
    // Two NaNs may differ, but this may be a copy of the last.
    when((IsAnother & ne(Earlier, Bits)).V,
         [&] { approximate("the bits of a second NaN"); });
  });
  return B.createLoad(Revealed);
}

Value *FunctionLowering::convertFloat(Value *V, bool WasFloat, bool WasSigned,
                                      Type To, bool IsSigned) {
  auto Convert = [&](Op O, Value *From, Type Result) -> Value * {
    if (const auto *Known = dyn_cast<Constant>(From))
      return B.getConstant(
          Result, evaluate(O, Result, From->getType(), Known->getValue(), 0));
    return B.createOp(O, From, Result);
  };
  if (V->getType().isPointer() || To.isPointer()) {
    U.unsupported(Definition.getLocation(), "floats as pointers");
    return B.getConstant(To, 0);
  }
  // One bit more holds an unsigned number, and tells the least from too little.
  if (!WasFloat)
    return Convert(
        Op::IToF,
        Math.convert(V, WasSigned,
                     Type::getBits(std::max(V->getType().getWidth(), 1U) + 1)),
        To);
  if (To.isShownAsFloat())
    return V->getType() == To ? V : Convert(Op::FResize, V, To);

  Type Wide = Type::getBits(To.getWidth() + 1);
  notation::Expr Whole{&B, Convert(Op::FToI, V, Wide)};
  notation::Expr Kept = resize(Whole, To.getWidth()),
                 Fits = eq(extend(Kept, Wide.getWidth(), IsSigned), Whole);
  if (Fits.is(1))
    return Kept.V;
  if (U.Rules.Checks.Conversion && !Math.isUnchecked() && !U.IsLibrary)
    Math.check(Fits.V, AssertKind::Overflow,
               "this number does not fit in its new type");
  // C leaves it undefined, and processors differ.
  Slot *Result = F.createLocal(To, "converted");
  B.createStore(Result, Kept.V);
  when((~Fits).V, [&] {
    B.createStore(Result, createOpaque(B, "a conversion out of range", To, V));
  });
  return B.createLoad(Result);
}

Value *FunctionLowering::applyToFloats(BinaryOperatorKind Kind, Value *Left,
                                       Value *Right) {
  if (!BinaryOperator::isComparisonOp(Kind))
    return emit(Kind == BO_Add   ? Op::FAdd
                : Kind == BO_Sub ? Op::FSub
                : Kind == BO_Mul ? Op::FMul
                                 : Op::FDiv,
                {&B, Left}, notation::Expr{&B, Right})
        .V;
  if (Kind == BO_GT || Kind == BO_GE)
    std::swap(Left, Right);
  FloatBits X(B, Left), Y(B, Right);
  notation::Expr Holds = ~X.isNaN();
  Holds = Holds & ~Y.isNaN();
  notation::Expr First = X.getRank();
  Holds = Holds & emit(BinaryOperator::isEqualityOp(Kind) ? Op::Eq
                       : Kind == BO_LT || Kind == BO_GT   ? Op::Lt
                                                          : Op::Le,
                       First, Y.getRank());
  return (Kind == BO_NE ? ~Holds : Holds).V;
}

/// \returns null unless \p Name is one of the tests that take any format.
Value *FunctionLowering::classifyFloat(const CallExpr *E, StringRef Name) {
  if (!llvm::is_contained({"isnan", "isinf", "isinf_sign", "isfinite", "finite",
                           "isnormal", "signbit", "fpclassify"},
                          Name))
    return nullptr;
  Value *Given = lowerScalar(E->getArg(E->getNumArgs() - 1));
  Type Result = U.getIntegerType(E->getType());
  if (U.hasFailed())
    return B.getConstant(Result, 0);
  FloatBits X(B, Name == "signbit" ? revealFloat(Given) : Given);
  notation::Expr Zero{&B, B.getConstant(Result, 0)};
  if (Name == "fpclassify") {
    // The builtin is told its answers, and the function has glibc's.
    auto Answer = [&](unsigned Position, int64_t Usual) {
      return E->getNumArgs() == 1
                 ? Zero.like(Usual)
                 : notation::Expr{&B, lowerInteger(E->getArg(Position))};
    };
    notation::Expr Class = Answer(2, 4);
    const std::tuple<notation::Expr, unsigned, int64_t> Cases[] = {
        {X.isTiny(), 3, 3},
        {X.isZero(), 4, 2},
        {X.isInfinite(), 1, 1},
        {X.isNaN(), 0, 0}};
    for (auto [Holds, Position, Usual] : Cases)
      Class = notation::choose(Holds, Answer(Position, Usual), Class);
    return Class.V;
  }
  if (Name.starts_with("isinf")) {
    notation::Expr Sign = notation::choose(
        X.isNegative(),
        Zero.like(getCalleeName(E) == "__builtin_isinf" ? 1 : -1), 1);
    return notation::choose(X.isInfinite(), Sign, 0).V;
  }
  // GCC leaves the sign bit where it is.
  if (Name == "signbit" && !U.IsLibrary && !Whole.Options.KeepsEffects &&
      Whole.Options.Competition.empty()) {
    notation::Expr Any{&B, choose(E->getType(), "signbit()").front()};
    notation::Expr Truth = notation::choose(eq(Any, 0), Any.like(1), Any);
    return notation::choose(X.isNegative(), Truth, 0).V;
  }
  notation::Expr Holds = Name == "isnan"     ? X.isNaN()
                         : Name == "signbit" ? X.isNegative()
                                             : X.isFinite();
  return Math.convert((Name == "isnormal" ? Holds & ~X.isTiny() : Holds).V,
                      false, Result);
}

auto FunctionLowering::lowerFloatBuiltin(const CallExpr *E, StringRef Name)
    -> std::optional<Values> {
  if (llvm::APFloat Number(0.0); E->getBuiltinCallee() &&
                                 isFloat(E->getType()) &&
                                 E->EvaluateAsFloat(Number, U.AST))
    return Values{getFloat(Number, E->getType())};
  if (E->getNumArgs() == 0 ||
      !isFloat(E->getArg(E->getNumArgs() - 1)->getType()))
    return std::nullopt;
  // As in `__isnanf` and `fabsl`.
  Name.consume_front("__");
  if (Name != "isinf" && (Name.ends_with("f") || Name.ends_with("l")) &&
      !Name.ends_with("qual") && Name != "isnormal")
    Name = Name.drop_back();
  if (Value *Class =
          E->getType()->isIntegerType() ? classifyFloat(E, Name) : nullptr)
    return Values{Class};

  auto Order = llvm::StringSwitch<std::optional<BinaryOperatorKind>>(Name)
                   .Case("isless", BO_LT)
                   .Case("islessequal", BO_LE)
                   .Case("isgreater", BO_GT)
                   .Case("isgreaterequal", BO_GE)
                   .Cases("islessgreater", "isunordered", BO_NE)
                   .Default(std::nullopt);
  bool IsUnary =
      Name == "fabs" || (Name == "sqrt" && U.getSize(E->getType()) <= 8);
  if (E->getNumArgs() != (IsUnary ? 1 : 2) ||
      (!Order && !IsUnary && Name != "copysign") ||
      !U.AST.hasSameUnqualifiedType(E->getArg(0)->getType(),
                                    Order ? E->getArg(1)->getType()
                                          : E->getType()))
    return std::nullopt;
  Value *First = lowerScalar(E->getArg(0)),
        *Last = IsUnary ? First : lowerScalar(E->getArg(1));
  if (U.hasFailed())
    return getZeros(E->getType());
  at(E->getExprLoc());
  if (Name == "sqrt")
    return Values{B.createOp(Op::FSqrt, First)};
  FloatBits X(B, First), Y(B, Name == "copysign" ? revealFloat(Last) : Last);
  if (!Order) {
    notation::Expr Magnitude = X.getMagnitude();
    return Values{
        (IsUnary ? Magnitude : Magnitude | (Y.Bits & Y.getSignBit())).V};
  }
  notation::Expr Holds{&B, applyToFloats(*Order, First, Last)};
  if (Order == BO_NE) {
    notation::Expr IsUnordered = X.isNaN();
    IsUnordered = IsUnordered | Y.isNaN();
    Holds = Name == "isunordered" ? IsUnordered : Holds & ~IsUnordered;
  }
  return Values{Math.convert(Holds.V, false, U.getIntegerType(E->getType()))};
}

/// A function of <math.h> that has no model. Any result is allowed for, and
/// none is relied on.
auto FunctionLowering::lowerOpaqueMath(const CallExpr *E)
    -> std::optional<Values> {
  auto IsNumber = [](const Expr *Part) {
    return Part->getType()->isRealType();
  };
  auto IsFloat = [](const Expr *Part) { return isFloat(Part->getType()); };
  // `lgamma` also writes a variable.
  if (!E->getBuiltinCallee() || !IsNumber(E) ||
      getCalleeName(E).contains("lgamma") ||
      !llvm::all_of(E->arguments(), IsNumber) ||
      llvm::none_of(E->arguments(), IsFloat))
    return std::nullopt;
  Values Given = lowerScalarArguments(E);
  if (U.hasFailed())
    return getZeros(E->getType());
  StringRef Name = getCalleeName(E);
  Name.consume_front("__builtin_");
  Value *Result =
      createOpaque(B, Name, U.getLayout(E->getType()).front().Element, Given);
  Whole.ErrnoWriters.push_back(cast<Instruction>(Result));
  return Values{Result};
}
