//===- Atomics.cpp - Atomic operations, as in one thread ------------------===//

#include "FunctionLowering.h"
#include "ts/Frontend/C/Comparison.h"
#include "ts/IR/Effects.h"
#include "ts/Support/Text.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/AtomicOrdering.h"

using namespace clang;
using namespace ts::c;
using ts::Op;
using ts::Value;

void FunctionLowering::showAtomic(StringRef Kind, Value *Order) {
  if (!Whole.Options.KeepsEffects || U.hasFailed())
    return;
  Type Ty = Type::getBits(8);
  createEvent(
      B, AtomicEvent + " " + Kind,
      Order ? coerce(Order, false, Ty)
            : B.getConstant(Ty, int64_t(llvm::AtomicOrderingCABI::seq_cst)));
}

/// \p Name is as in `fetch_add` or `and_and_fetch`. Nothing overflows here.
auto FunctionLowering::updateAtomically(const Expr *E, StringRef Name,
                                        const Place &At, QualType Held,
                                        Value *Operand) -> Values {
  bool GivesOld =
      Name.consume_front("fetch_and_") || Name.consume_front("fetch_");
  Name = Name.split('_').first;
  auto O = llvm::StringSwitch<std::optional<Op>>(Name)
               .Case("add", Op::Add)
               .Case("sub", Op::Sub)
               .Cases("and", "nand", Op::And)
               .Case("or", Op::Or)
               .Case("xor", Op::Xor)
               .Default(std::nullopt);
  if (!O || isFloat(Held) || U.hasFailed())
    return unsupported(E, "atomic operations of this kind");
  Value *Old = load(At, Held).front(), *New = nullptr;
  bool MovesPointer = Old->getType().isPointer();
  Operand =
      coerce(Operand, true, MovesPointer ? B.getOffsetType() : Old->getType());
  if (MovesPointer && (O == Op::Add || O == Op::Sub))
    New = B.createOffset(Old,
                         O == Op::Sub ? B.createOp(Op::Neg, Operand) : Operand);
  else if (MovesPointer)
    return unsupported(E, "atomic operations of this kind");
  else
    New = B.createOp(*O, {Old, Operand});
  New = Name == "nand" ? B.createOp(Op::Not, New) : New;
  store(At, Held, New);
  return {GivesOld ? Old : New};
}

auto FunctionLowering::lowerAtomic(const AtomicExpr *E) -> Values {
  StringRef Name = E->getOpAsString();
  bool IsStandard = Name.consume_front("__c11_atomic_");
  QualType Held = E->getPtr()->getType()->getPointeeType(),
           T = E->getValueType();
  bool TakesValues =
      IsStandard || Name.consume_back("_n") || Name.contains("fetch");
  if ((!IsStandard && !Name.consume_front("__atomic_")) || !TakesValues ||
      !T->isScalarType() || isFloat(T))
    return unsupported(E, "atomic operations of this kind");
  Value *Order = Name == "init" ? nullptr : lowerInteger(E->getOrder());
  Place At{.Address = lowerScalar(E->getPtr()), .IsDevice = Place::Maybe};
  Value *First = Name == "load" ? nullptr : lowerScalar(E->getVal1()),
        *Second = E->isCmpXChg() ? lowerScalar(E->getVal2()) : nullptr;
  if (U.hasFailed())
    return getZeros(E->getType());
  at(E->getExprLoc());
  if (Order && First)
    showAtomic(Name == "store" ? "write" : "update", Order);
  if (Name.contains("fetch")) {
    // The standard's operations count elements, and GCC's bytes.
    if (IsStandard && T->isPointerType())
      First = B.createOp(Op::Mul, {coerce(First, true, B.getOffsetType()),
                                   getSize(T->getPointeeType())});
    return updateAtomically(E, Name, At, Held, First);
  }
  Values Old = E->getType()->isVoidType() ? Values() : load(At, Held);
  if (!E->isCmpXChg()) {
    if (First)
      store(At, Held, First);
    else
      showAtomic("read", Order);
    return Old;
  }
  Value *Swaps =
      B.createOp(Op::Eq, {Old.front(), load({.Address = First}, T).front()});
  // A weak exchange may fail for no reason.
  Value *IsWeak =
      IsStandard ? B.getBool(Name.ends_with("weak")) : lowerTruth(E->getWeak());
  if (IsWeak != B.getBool(false)) {
    Value *Fails = at(E->getExprLoc()).createHavoc(Type::getBool());
    Fails->setName("failure of a weak exchange");
    Swaps = B.createOp(
        Op::And,
        {Swaps, B.createOp(Op::Not, B.createOp(Op::And, {IsWeak, Fails}))});
  }
  when(Swaps, [&] { store(At, Held, Second); });
  when(B.createOp(Op::Not, Swaps), [&] { store({.Address = First}, T, Old); });
  return {convert(Swaps, E->getType(), E->getType())};
}

auto FunctionLowering::lowerAtomicBuiltin(const CallExpr *E)
    -> std::optional<Values> {
  StringRef Name = getCalleeName(E);
  if (!E->getBuiltinCallee() ||
      !(Name.consume_front("__sync_") || Name.consume_front("__atomic_") ||
        Name.consume_front("__c11_atomic_")))
    return std::nullopt;
  Values Given;
  for (const Expr *Argument : E->arguments())
    Given.push_back(lowerScalar(Argument));
  if (Name == "synchronize" || Name.ends_with("_fence") || U.hasFailed()) {
    showAtomic(Name == "signal_fence" ? "signal fence" : "fence",
               Given.empty() ? nullptr : Given.front());
    return getZeros(E->getType());
  }
  if (!getCalleeName(E).starts_with("__sync_"))
    return unsupported(E, "calls to " + quote(getCalleeName(E)));
  // Clang has added the size, as in `__sync_lock_release_4`.
  Name = Name.rsplit('_').first;
  QualType Held = E->getArg(0)->getType()->getPointeeType();
  Place At{.Address = Given[0], .IsDevice = Place::Maybe};
  at(E->getExprLoc());
  showAtomic(Name == "lock_release" ? "write" : "update");
  if (Name.contains("fetch"))
    return updateAtomically(E, Name, At, Held, Given[1]);
  if (Name == "lock_release") {
    store(At, Held, getZeros(Held));
    return Values();
  }
  Values Old = load(At, Held);
  if (!Name.ends_with("compare_and_swap")) {
    store(At, Held, Given[1]);
    return Old;
  }
  Value *Swaps = B.createOp(Op::Eq, {Old.front(), Given[1]});
  when(Swaps, [&] { store(At, Held, Given[2]); });
  return Name.starts_with("val")
             ? Old
             : Values{convert(Swaps, E->getType(), E->getType())};
}
