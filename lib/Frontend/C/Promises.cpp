//===- Promises.cpp - What declarations tell the compiler -----------------===//

// A compiler takes an attribute or a qualifier at its word, and may delete
// what contradicts it. So a run that breaks one does not do what its text says.

#include "Footprint.h"
#include "FunctionLowering.h"
#include "PointerUses.h"
#include "ts/Support/Text.h"
#include "clang/AST/Attr.h"

using namespace clang;
using namespace ts::c;
using ts::Op;
using ts::Value;

bool FunctionLowering::checksPromises() const {
  return Whole.checksLiberties() && !U.IsLibrary && !Math.isUnchecked() &&
         !U.hasFailed();
}

void FunctionLowering::checkPromise(Value *Holds, const Twine &Message) {
  if (checksPromises())
    Math.check(Holds, Whole.getKindOfMisuse(), Message);
}

static bool isDeclaredNonNull(const FunctionDecl &F, unsigned Position) {
  for (const auto *Given : F.specific_attrs<NonNullAttr>())
    if (Given->isNonNull(Position))
      return true;
  if (Position >= F.getNumParams())
    return false;
  const ParmVarDecl *Parameter = F.getParamDecl(Position);
  const ArrayType *Array = Parameter->getOriginalType()->getAsArrayTypeUnsafe();
  return Parameter->hasAttr<NonNullAttr>() ||
         (Array && Array->getSizeModifier() == ArraySizeModifier::Static);
}

void FunctionLowering::checkArgument(const FunctionDecl &Callee,
                                     unsigned Position, Value *Given) {
  if (Given->getType().isPointer() && isDeclaredNonNull(Callee, Position))
    checkPromise(B.createOp(Op::Ne, {Given, B.getNull()}),
                 "argument " + Twine(Position + 1) + " of " +
                     quote(Callee.getName()) +
                     " is null, but is declared not to be");
}

/// A compiler may merge or drop the calls of such a function.
void FunctionLowering::doubtPurity() {
  bool IsConst = Definition.hasAttr<ConstAttr>();
  if (!IsConst && !Definition.hasAttr<PureAttr>())
    return;
  Footprint Uses(Whole, Definition.getBody());
  for (const VarDecl *Variable : IsConst ? Uses.Named : Uses.Changed)
    if (Variable->hasGlobalStorage()) {
      at(Definition.getLocation());
      return doubt(B.getBool(false),
                   quote(Definition.getName()) + " is declared " +
                       (IsConst ? "const, but uses " : "pure, but changes ") +
                       quote(Variable->getName()));
    }
}

void FunctionLowering::doubtPurityOfParameters() {
  bool IsConst = Definition.hasAttr<ConstAttr>();
  if (!checksPromises() || (!IsConst && !Definition.hasAttr<PureAttr>()))
    return;
  for (auto [Parameter, Given] : Received)
    for (const PointerUse &Use : findUses(F, Given, /*IsWritable=*/false))
      if (IsConst ? Use.Length != nullptr : Use.Writes) {
        IRBuilder After = IRBuilder::after(*Use.User);
        After.createAssert(
            After.createOp(Op::Not, After.createInspect(Inspection::IsWritable,
                                                        Use.Pointer)),
            quote(Definition.getName()) + " is declared " +
                (IsConst ? "const, but goes" : "pure, but writes") +
                " through " + quote(Parameter->getName()),
            AssertKind::Unsupported);
      }
}

void FunctionLowering::checkPromisesOnEntry() {
  if (!checksPromises())
    return;
  for (auto [Parameter, Given] : Received)
    // The entry gets null for a pointer that it does not use.
    if (Parameter->isUsed() || !Whole.isEntry(Definition)) {
      at(Parameter->getLocation());
      checkArgument(Definition, Parameter->getFunctionScopeIndex(), Given);
    }
  doubtPurity();
}

void FunctionLowering::checkPromisesOnReturn(const FunctionDecl &Callee,
                                             ArrayRef<Value *> Result) {
  if (!checksPromises())
    return;
  if (Callee.isNoReturn())
    Math.check(B.getBool(false),
               U.Rules.ChecksAssertions ? AssertKind::Plain
                                        : AssertKind::Unsupported,
               quote(Callee.getName()) + " returns, but is declared not to");
  if (Callee.hasAttr<ReturnsNonNullAttr>() && !Result.empty())
    checkPromise(B.createOp(Op::Ne, {Result.front(), B.getNull()}),
                 quote(Callee.getName()) +
                     " returns null, but is declared not to");
}

void FunctionLowering::checkAssumptions(const AttributedStmt *S) {
  for (const Attr *Given : S->getAttrs())
    if (const auto *Assumed = dyn_cast<CXXAssumeAttr>(Given);
        Assumed && checksPromises() &&
        !Assumed->getAssumption()->HasSideEffects(U.AST)) {
      Value *Holds = lowerTruth(Assumed->getAssumption());
      at(Assumed->getLocation());
      check(Holds, "what the compiler is told to assume is false");
    }
}
