//===- Model.cpp - An interaction model, as read --------------------------===//

#include "ts/Trace/Model.h"

using namespace ts;
using namespace ts::trace;

StringRef trace::getName(Type Ty) {
  static constexpr StringRef Names[] = {"Bool",   "Integer", "Float",
                                        "String", "Clock",   "any"};
  return Names[static_cast<int>(Ty)];
}

StringRef trace::getName(Operator O) {
  static constexpr StringRef Names[] = {
      "",     "",      "strict", "seq",   "par",   "alt",   "coreg",
      "sync", "loopX", "loopX",  "loopH", "loopW", "loopP", "scope"};
  return Names[static_cast<int>(O)];
}

Operator trace::getRoundOperator(Operator Loop) {
  assert(isLoop(Loop));
  if (Loop == Operator::LoopX || Loop == Operator::LoopSerial)
    return Operator::Strict;
  return Loop == Operator::LoopP ? Operator::Par : Operator::Seq;
}

unsigned Fragment::getLoopDepth() const {
  unsigned Deepest = 0;
  for (const Fragment &Operand : Operands)
    Deepest = std::max(Deepest, Operand.getLoopDepth());
  return Deepest + isLoop(Kind);
}

StringRef trace::getName(Verdict V) {
  static constexpr StringRef Names[] = {"Fail", "Inconc", "WeakPass", "Pass"};
  return Names[static_cast<int>(V)];
}

bool trace::isAssignable(Type From, Type To) {
  return From == To ||
         (isNumeric(From) && isNumeric(To) && To != Type::Integer);
}

static std::pair<unsigned, unsigned> keyOf(Label L) {
  return {L.Lifeline * 2 + L.IsSend, L.Message};
}

std::optional<unsigned> Model::findMessage(StringRef Name, size_t Arity) const {
  std::optional<unsigned> First = Messages.find(Name);
  for (std::optional<unsigned> Index = First; Index;
       Index = Messages[*Index].Overload)
    if (Messages[*Index].Parameters.size() == Arity)
      return Index;
  return First;
}

unsigned Model::addLabel(Label L) {
  auto [Entry, IsNew] = LabelIds.try_emplace(keyOf(L), Labels.size());
  if (IsNew)
    Labels.push_back(L);
  return Entry->second;
}

unsigned Model::findLabel(Label L) const {
  auto Found = LabelIds.find(keyOf(L));
  return Found == LabelIds.end() ? ForeignLabel : Found->second;
}

std::string Model::spell(Label L) const {
  return (Lifelines[L.Lifeline].Name + (L.IsSend ? "!" : "?") +
          Messages[L.Message].Name)
      .str();
}
