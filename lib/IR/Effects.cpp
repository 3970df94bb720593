//===- Effects.cpp - How a program meets its environment ------------------===//

#include "ts/IR/Effects.h"

using namespace ts;

static constexpr StringRef EffectPrefixes[] = {
    "ts.event.", "ts.exit.", "ts.answer.", "ts.opaque.", "ts.unsupported."};

std::optional<Effect> ts::getEffect(const Function &F) {
  for (auto [Index, Prefix] : llvm::enumerate(EffectPrefixes)) {
    StringRef Name = F.getName();
    auto Kind = static_cast<Effect::Kind>(Index);
    bool GivesValue = Kind == Effect::Answer || Kind == Effect::Opaque;
    if (Name.consume_front(Prefix) && GivesValue != F.getReturnType().isVoid())
      return Effect{Kind, Name.rtrim('#')};
  }
  return std::nullopt;
}

static Value *callEffect(IRBuilder &B, Effect::Kind Kind, const Twine &Name,
                         Type Result, ArrayRef<Value *> Arguments) {
  auto Fits = [&](const Function &F) {
    return F.getReturnType() == Result &&
           std::ranges::equal(F.arguments(), Arguments, {}, &Value::getType,
                              &Value::getType);
  };
  // Each further signature of a name has one more '#', so a '#' that ends the
  // name itself needs something after it.
  std::string Symbol = (EffectPrefixes[Kind] + Name).str();
  if (Symbol.back() == '#')
    Symbol += ' ';
  Module &M = B.getFunction().getModule();
  for (; const Function *Taken = M.findFunction(Symbol); Symbol += '#')
    if (Fits(*Taken))
      return B.createCall(M.findFunction(Symbol), Arguments);

  Function *F = M.createFunction(Symbol, Result);
  for (const Value *V : Arguments)
    F->addArgument(V->getType(), "");
  IRBuilder Body = IRBuilder::atEnd(*F->createBlock("entry"));
  if (Kind == Effect::Unsupported)
    Body.createAssert(Body.getBool(false), Name);
  if (Kind == Effect::Exit)
    Body.createAbort();
  else if (Result.isVoid())
    Body.createRet();
  else
    Body.createRet(Body.createHavoc(Result));
  return B.createCall(F, Arguments);
}

void ts::createEvent(IRBuilder &B, const Twine &Name, ArrayRef<Value *> Data) {
  callEffect(B, Effect::Event, Name, {}, Data);
}

Value *ts::createAnswer(IRBuilder &B, const Twine &Name, Type Result,
                        ArrayRef<Value *> Arguments) {
  return callEffect(B, Effect::Answer, Name, Result, Arguments);
}

Value *ts::createOpaque(IRBuilder &B, const Twine &Name, Type Result,
                        ArrayRef<Value *> Arguments) {
  return callEffect(B, Effect::Opaque, Name, Result, Arguments);
}

void ts::createExit(IRBuilder &B, Value *Status) {
  callEffect(B, Effect::Exit, "status", {}, Status);
  B.createAbort();
}

void ts::createUnsupported(IRBuilder &B, const Twine &Reason) {
  callEffect(B, Effect::Unsupported, Reason, {}, {});
  B.createAbort();
}
