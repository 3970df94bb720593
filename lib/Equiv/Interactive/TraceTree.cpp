//===- TraceTree.cpp - The record of the verifier's work ------------------===//

#include "Interactive/TraceTree.h"

#include "ts/Support/JSON.h"
#include "ts/Support/Text.h"

using namespace ts;
using namespace ts::equiv;

StringRef equiv::getName(TraceItem::Status State) {
  static constexpr const char *Names[] = {"done", "running", "warned", "failed",
                                          "waiting"};
  return Names[State];
}

TraceItem &TraceItem::add(const Twine &Text, const Twine &More, Status State) {
  return Children.emplace_back(
      TraceItem{printable(Text.str()), printable(More.str()), State, this});
}

TraceItem &TraceItem::addChoice(const Twine &Text,
                                std::function<void()> Action) {
  TraceItem &Choice = add(Text);
  Choice.Select = std::move(Action);
  Choice.IsChoice = true;
  return Choice;
}

TraceItem::Status TraceItem::getStatus() const {
  Status Worst = Own;
  for (const TraceItem &Child : Children)
    Worst = std::max(Worst, Child.getStatus());
  return Worst;
}

void TraceItem::withdrawChoices() {
  Select = nullptr;
  for (TraceItem &Child : Children)
    Child.withdrawChoices();
}

static void writeItems(const TraceItem &Parent, json::OStream &J) {
  J.attributeArray("items", [&] {
    for (const TraceItem &Item : Parent.Children)
      J.object([&] {
        J.attribute("label", StringRef(Item.Label));
        if (!Item.Detail.empty())
          J.attribute("detail", StringRef(Item.Detail));
        if (Item.IsChoice)
          J.attribute("selected", Item.IsSelected);
        else
          J.attribute("status", getName(Item.getStatus()));
        if (!Item.Children.empty())
          writeItems(Item, J);
      });
  });
}

void Supervisor::writeTree(raw_ostream &Out) const {
  json::OStream J(Out, 1);
  J.object([&] {
    J.attribute("version", 1);
    writeItems(Root, J);
  });
  Out << '\n';
}
