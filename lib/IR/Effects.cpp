//===- Effects.cpp - How a program meets its environment ------------------===//

#include "ts/IR/Effects.h"
#include "Spelling.h"

using namespace ts;

std::optional<Effect> ts::getEffect(const Function &F) {
  switch (F.Kind) {
  case FunctionKind::Event:
    return Effect{Effect::Event, F.getLabel()};
  case FunctionKind::Exit:
    return Effect{Effect::Exit, F.getLabel()};
  case FunctionKind::Answer:
    return Effect{Effect::Answer, F.getLabel()};
  case FunctionKind::Opaque:
    return Effect{Effect::Opaque, F.getLabel()};
  case FunctionKind::Unsupported:
    return Effect{Effect::Unsupported, F.getLabel()};
  default:
    return std::nullopt;
  }
}

void ts::defineStandIn(Function &F) {
  assert(F.blocks().empty() && "the function has a body");
  F.IsDeclaration = true;
  IRBuilder B = IRBuilder::atEnd(*F.createBlock("entry"));
  if (F.is(FunctionKind::Unsupported))
    B.createAssert(B.getBool(false), F.getLabel(), AssertKind::Unsupported);
  if (F.is(FunctionKind::Exit)) {
    B.createAbort();
    return;
  }
  SmallVector<Value *, 1> Results;
  for (const Function::Result &R : F.results())
    Results.push_back(B.createHavoc(R.Ty));
  B.createRet(Results);
}

/// One declaration serves all calls with the same kind, label and types.
static Function *declare(Module &M, FunctionKind Kind, const Twine &Name,
                         Type Result, ArrayRef<Value *> Arguments) {
  std::string Label = Name.str();
  auto Fits = [&](const Function &F) {
    return F.is(Kind) && F.getLabel() == Label && F.getReturnType() == Result &&
           std::ranges::equal(F.arguments(), Arguments, {}, &Value::getType,
                              &Value::getType);
  };
  // A procedure that is yet to come must find its own name free.
  std::string Stem = Kind == FunctionKind::External
                         ? Label
                         : (tsir::getKeyword(Kind) + "." + Label).str();
  std::string Symbol = Stem;
  for (unsigned Number = 1; M.findFunction(Symbol) || M.findObject(Symbol);
       ++Number) {
    if (Function *Taken = M.findFunction(Symbol); Taken && Fits(*Taken))
      return Taken;
    Symbol = Stem + "." + std::to_string(Number);
  }
  Function *F = M.createFunction(Symbol, Result, Kind);
  F->setLabel(Label);
  for (const Value *V : Arguments)
    F->addArgument(V->getType(), "");
  defineStandIn(*F);
  return F;
}

Function *ts::getExternal(Module &M, StringRef Name) {
  return declare(M, FunctionKind::External, Name, {}, {});
}

static Instruction *callEffect(IRBuilder &B, FunctionKind Kind,
                               const Twine &Name, Type Result,
                               ArrayRef<Value *> Arguments) {
  return B.createCall(
      declare(B.getFunction().getModule(), Kind, Name, Result, Arguments),
      Arguments);
}

Instruction *ts::createEvent(IRBuilder &B, const Twine &Name,
                             ArrayRef<Value *> Data) {
  return callEffect(B, FunctionKind::Event, Name, {}, Data);
}

Instruction *ts::createAnswer(IRBuilder &B, const Twine &Name, Type Result,
                              ArrayRef<Value *> Arguments) {
  return callEffect(B, FunctionKind::Answer, Name, Result, Arguments);
}

Instruction *ts::createOpaque(IRBuilder &B, const Twine &Name, Type Result,
                              ArrayRef<Value *> Arguments) {
  return callEffect(B, FunctionKind::Opaque, Name, Result, Arguments);
}

Instruction *ts::createExit(IRBuilder &B, Value *Status) {
  Instruction *Call = callEffect(B, FunctionKind::Exit, "status", {}, Status);
  B.createAbort();
  return Call;
}

Instruction *ts::createUnsupported(IRBuilder &B, const Twine &Reason,
                                   ArrayRef<Value *> Data) {
  Instruction *Call =
      callEffect(B, FunctionKind::Unsupported, Reason, {}, Data);
  B.createAbort();
  return Call;
}
