//===- Builtins.cpp - Lowering the integer built-ins ----------------------===//

#include "FunctionLowering.h"

using namespace clang;
using namespace ts::c;
using ts::Op;
using ts::Value;

/// \p Name is that of a `__builtin_*_overflow`.
auto FunctionLowering::lowerCheckedArithmetic(const CallExpr *E, StringRef Name)
    -> Values {
  const auto *Address = dyn_cast<UnaryOperator>(E->getArg(2)->IgnoreParens());
  if (!Address || Address->getOpcode() != UO_AddrOf)
    return unsupported(E->getArg(2), "pointers");
  Value *Operands[] = {lowerInteger(E->getArg(0)), lowerInteger(E->getArg(1))};
  QualType T = Address->getSubExpr()->getType();
  Place Target = lowerPlace(Address->getSubExpr());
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

/// \p Name is popcount, clz, ctz or bswap, and \p V is an `iN`.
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
    unsigned Position = Name == "ctz" ? Width - 1 - I : I;
    Value *Part = With(Op::And, With(Op::LShr, V, Position), (1 << Step) - 1);
    if (Name == "popcount")
      Result = B.createOp(Op::Add, {Result, Part});
    else if (Name == "bswap")
      Result = B.createOp(Op::Or, {With(Op::Shl, Result, Step), Part});
    else
      Result = B.createOp(Op::Ite, {Math.truth(Part),
                                    B.getConstant(Ty, Width - 1 - I), Result});
  }
  return Result;
}

std::optional<FunctionLowering::Values>
FunctionLowering::lowerBuiltin(const CallExpr *E) {
  StringRef Name = getCalleeName(E);

  bool HasPrefix = Name.consume_front("__builtin_");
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
  if (Name == "expect") {
    Values Result = lower(E->getArg(0));
    lower(E->getArg(1));
    return Result;
  }
  if (Name.ends_with("_overflow") && E->getNumArgs() == 3)
    return lowerCheckedArithmetic(E, Name);
  if (Name = Name.rtrim("l12346");
      llvm::is_contained({"popcount", "clz", "ctz", "bswap"}, Name)) {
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
  return std::nullopt;
}
