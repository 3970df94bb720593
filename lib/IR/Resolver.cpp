//===- Resolver.cpp - The names and constants of .tsir --------------------===//

#include "Resolver.h"
#include "ts/IR/Verifier.h"
#include "ts/SMT/ArrayValue.h"
#include "ts/Support/Text.h"

using namespace ts;
using namespace ts::tsir;

bool tsir::reportFirst(Diagnostics &Diags, StringRef Range,
                       const Twine &Message) {
  if (Diags.getNumErrors() == 0)
    Diags.error(Range, Message);
  return false;
}

bool tsir::reportUndefined(Diagnostics &Diags, const Token &Name) {
  return reportFirst(Diags, Name.Spelling,
                     quote(Name.Spelling) + " is not defined");
}

bool tsir::readLiteral(const Token &Literal, Type Ty, BigInt &Result,
                       Diagnostics &Diags) {
  if (Ty.isPointer())
    return Literal.Spelling == "null" ||
           reportFirst(Diags, Literal.Spelling,
                       "the only constant pointer is null");
  if (std::optional<BigInt> Array; Ty.isArray() &&
                                   Literal.TheKind == Token::String &&
                                   (Array = parseValue(Literal.Text)))
    return Result = normalize(Ty, *Array), true;
  if (Ty.isBool() ? !isTruthValue(Literal) : Literal.TheKind != Token::Number)
    return reportFirst(Diags, Literal.Spelling,
                       "expected a constant of type " + Ty.getName());
  BigInt Written = Ty.isBool() ? BigInt(Literal.Spelling == "true")
                               : *BigInt::parse(Literal.Spelling);
  Result = normalize(Ty, Written);
  return Result == Written || Written == Result.wrapUnsigned(Ty.getWidth()) ||
         reportFirst(Diags, Literal.Spelling,
                     "the constant does not fit in " + Ty.getName());
}

/// The type that a bare number takes as operand \p Index of \p I.
static Type impliedType(const Instruction &I, unsigned Index) {
  if (I.is(Opcode::Store))
    return I.getSlot()->getType();
  if (I.is(Opcode::Call) && Index < I.getCallee()->arguments().size())
    return I.getCallee()->arguments()[Index]->getType();
  const Function &F = I.getParent()->getFunction();
  if (I.is(Opcode::Ret))
    return Index < F.results().size() ? F.results()[Index].Ty : Type();
  if ((I.is(Opcode::Alloc) && Index == 2) || (I.is(Opcode::Fill) && Index == 1))
    return Type::getBits(8);
  if (I.is(Opcode::StoreTo) || I.is(Opcode::CallPointer))
    return {};
  if (I.usesMemory() && F.getModule().Memory)
    return F.getModule().Memory->getOffsetType();
  if ((I.is(Op::Read) || I.is(Op::Write)) && Index > 0)
    return Index == 1 ? I.getOperand(0)->getType().getIndex()
                      : I.getType().getElement();
  if (I.is(Opcode::Apply) && isComparison(I.getOp()))
    for (const Value *Other : I.operands())
      if (Other)
        return Other->getType();
  return I.is(Opcode::Apply) && statesResult(I.getOp()) ? Type() : I.getType();
}

static Object *findObjectOrCode(Module &M, const Token &Name) {
  Function *F = M.findFunction(Name.Text);
  return F ? M.getObjectFor(*F) : M.findObject(Name.Text);
}

static bool resolve(Module &M, const WrittenFunction &Scope,
                    const WrittenInstruction &W, Diagnostics &Diags) {
  auto IsFound = [&](const void *Entity, const Token &Name) {
    return Entity || reportUndefined(Diags, Name);
  };
  Instruction &I = *W.I;
  if (I.is(Opcode::Call)) {
    I.setCallee(M.findFunction(W.Subject.Text));
    if (!IsFound(I.getCallee(), W.Subject))
      return false;
  } else if (I.is(Opcode::Address)) {
    I.setObject(findObjectOrCode(M, W.Subject));
    if (!IsFound(I.getObject(), W.Subject))
      return false;
  } else if (!W.Subject.Text.empty()) {
    I.setSlot(W.Subject.TheKind == Token::LocalName
                  ? Scope.Locals.lookup(W.Subject.Text)
                  : M.findGlobal(W.Subject.Text));
    if (!IsFound(I.getSlot(), W.Subject))
      return false;
  }
  for (auto [Block, Name] : llvm::zip_equal(I.blocks(), W.Blocks))
    if (!IsFound(Block = Scope.Blocks.lookup(Name.Text), Name))
      return false;
  for (auto [Operand, Written] : llvm::zip_equal(I.operands(), W.Operands))
    if (Written.Spelled.TheKind == Token::ValueName &&
        !IsFound(Operand = Scope.Values.lookup(Written.Spelled.Text),
                 Written.Spelled))
      return false;

  for (auto [Index, Operand, Written] :
       llvm::enumerate(I.operands(), W.Operands)) {
    if (Operand)
      continue;
    Type Ty = Written.Stated.isVoid() ? impliedType(I, Index) : Written.Stated;
    if (isTruthValue(Written.Spelled))
      Ty = Type::getBool();
    else if (Written.Spelled.Spelling == "null")
      Ty = Type::getPointer();
    else if (!Ty.isIntegral() && !Ty.isArray())
      Ty = Type::getInt();
    BigInt Number;
    if (!readLiteral(Written.Spelled, Ty, Number, Diags))
      return false;
    Operand = Scope.F->getConstant(Ty, Number);
  }
  return true;
}

static StringRef findSpelling(const IRFault &Fault,
                              ArrayRef<WrittenFunction> Functions,
                              ArrayRef<WrittenObject> Objects) {
  for (const WrittenObject &W : Objects)
    if (W.O == Fault.Data)
      return W.Name;
  for (const WrittenFunction &Scope : Functions) {
    for (const WrittenInstruction &W : Scope.Body)
      if (W.I == Fault.Where)
        return W.Start;
    if (Scope.F == Fault.Code)
      return Scope.Labels.contains(Fault.Block) ? Scope.Labels.at(Fault.Block)
                                                : Scope.Name;
  }
  return Functions.front().Name;
}

bool tsir::resolveNames(Module &M, ArrayRef<WrittenFunction> Functions,
                        ArrayRef<WrittenObject> Objects, Diagnostics &Diags) {
  for (const WrittenFunction &Scope : Functions)
    for (const WrittenInstruction &W : Scope.Body)
      if (!resolve(M, Scope, W, Diags))
        return false;
  for (const WrittenObject &W : Objects)
    for (auto [R, Name] : llvm::zip_equal(W.O->References, W.Referenced)) {
      R.To = findObjectOrCode(M, Name);
      if (!R.To)
        return reportUndefined(Diags, Name);
    }
  std::optional<IRFault> Fault = findFault(M);
  return !Fault || reportFirst(Diags, findSpelling(*Fault, Functions, Objects),
                               Fault->Message);
}
