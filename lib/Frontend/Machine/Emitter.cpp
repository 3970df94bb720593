//===- Emitter.cpp - The effects of one instruction -----------------------===//

#include "Emitter.h"
#include "llvm/ADT/StringExtras.h"

namespace ts::machine {
Expr Emitter::constant(unsigned Width, int64_t Number) {
  IRBuilder &Builder = Env.getBuilder();
  return {&Builder, Builder.getConstant(Type::getBits(Width), Number)};
}

Expr Emitter::load(Expr Address, unsigned Bytes) {
  if (!IsSupported)
    return constant(8 * Bytes, 0);
  if (Bytes <= Target.getWordBytes())
    return wrap(Env.load(Address.V, Bytes));
  Expr First = load(Address, Bytes / 2);
  Expr Second = load(Address + Bytes / 2, Bytes / 2);
  return Target.IsBigEndian ? concatenate({Second, First})
                            : concatenate({First, Second});
}

void Emitter::store(Expr Address, Expr E) {
  unsigned Half = E.getWidth() / 2;
  if (E.getWidth() <= Target.WordBits) {
    Stores.emplace_back(Address.V, E.V);
    return;
  }
  store(Address, extract(E, Target.IsBigEndian ? Half : 0, Half));
  store(Address + Half / 8, extract(E, Target.IsBigEndian ? 0 : Half, Half));
}

Expr Emitter::unspecified(StringRef Name, unsigned Width,
                          ArrayRef<Expr> Arguments) {
  SmallVector<Value *, 3> Values;
  for (Expr Argument : Arguments)
    Values.push_back(Argument.V);
  return wrap(
      Env.apply(("unspecified." + Name).str(), Type::getBits(Width), Values));
}

Expr Emitter::unlessOpen(Expr IsOpen, Expr Usual, StringRef Name,
                         ArrayRef<Expr> Arguments) {
  if (IsOpen.is(0))
    return Usual;
  return choose(IsOpen, unspecified(Name, Usual.getWidth(), Arguments), Usual);
}

Expr Emitter::claimReservation(Register Monitor) {
  write(Monitor, truth(false));
  Expr IsHeld = read(Monitor);
  return IsHeld & ~wrap(Env.choose("exclusive store fails", Type::getBool()));
}

void Emitter::signal(StringRef Name, ArrayRef<Expr> Arguments) {
  assert(Event.empty() && "this instruction has an event already");
  Event = Name;
  for (Expr Argument : Arguments)
    EventArguments.push_back(Argument.V);
}

void Emitter::leave(Effect::Kind Kind, Expr Destination) {
  Exit = {Kind, Destination.V};
}

Effect Emitter::finish() {
  if (!IsSupported)
    return {Effect::Unsupported};
  if (!Event.empty())
    Env.signal(Event, EventArguments);
  for (auto [Address, V] : Stores)
    Env.store(Address, V);
  for (auto [R, V] : Writes)
    Env.write(R, V);
  return Exit;
}

static void expandName(const std::string &Done, StringRef Rest,
                       function_ref<void(StringRef)> Visit) {
  auto [Plain, Braced] = Rest.split('{');
  if (Braced.empty())
    return Visit(Done + Plain.str());
  auto [Choices, After] = Braced.split('}');
  for (StringRef Choice : llvm::split(Choices, ','))
    expandName((Done + Plain + Choice).str(), After, Visit);
}

void expandNames(StringRef Pattern, function_ref<void(StringRef)> Visit) {
  for (StringRef Name : llvm::split(Pattern, ' '))
    expandName("", Name, Visit);
}
} // namespace ts::machine
