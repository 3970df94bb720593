//===- TraceBuilder.cpp - Gather the events of several files --------------===//

#include "Readers/TraceBuilder.h"
#include "Model/Spelling.h"
#include "ts/Support/Text.h"

using namespace ts;
using namespace ts::trace;

TraceBuilder::TraceBuilder(const Model &M, bool IgnoresUnknown)
    : M(M), IgnoresUnknown(IgnoresUnknown), Elapsed(M.Lifelines.size()),
      LogOf(M.Lifelines.size()) {}

unsigned TraceBuilder::addFile(StringRef Name,
                               std::unique_ptr<SourceFile> Source) {
  Result.IsFromHibou &= Source != nullptr;
  Storage->Files.push_back({Name.str(), std::move(Source)});
  return Storage->Files.size() - 1;
}

unsigned TraceBuilder::addLog() {
  Logs.emplace_back();
  return Logs.size() - 1;
}

void TraceBuilder::join(unsigned Log, unsigned Lifeline) {
  assert(!LogOf[Lifeline] && "a lifeline has one log");
  LogOf[Lifeline] = Log;
  Logs[Log].Lifelines.push_back(Lifeline);
}

unsigned TraceBuilder::getOwnLog(unsigned Lifeline) {
  if (Lifeline == Event::Stranger) {
    if (!LogOfStrangers)
      LogOfStrangers = addLog();
    return *LogOfStrangers;
  }
  if (!LogOf[Lifeline])
    join(addLog(), Lifeline);
  return *LogOf[Lifeline];
}

bool TraceBuilder::skips(unsigned LabelId) {
  bool Skips = IgnoresUnknown && LabelId == Model::ForeignLabel;
  Result.NumIgnored += Skips;
  return Skips;
}

void TraceBuilder::add(Event E, const Rational &Instant,
                       std::optional<unsigned> Log, ArrayRef<unsigned> Set) {
  if (!E.Arguments.empty()) {
    MutableArrayRef<StringRef> Copies = E.Arguments.copy(Storage->Arena);
    for (StringRef &Text : Copies)
      if (Text.data())
        Text = save(Text);
    E.Arguments = Copies;
  }
  PendingLog &To = Logs[Log ? *Log : getOwnLog(E.Lifeline)];
  if (Set.size() > 1)
    To.Sets.emplace_back(To.Events.size(), Set);
  To.Events.push_back(E);
  if (M.Analyze.IsTimed)
    To.Instants.push_back(Instant);
}

static bool suits(StringRef Text, Type Ty) {
  if (Ty == Type::Bool)
    return Text == "true" || Text == "false";
  if (!isNumeric(Ty))
    return true;
  std::optional<Rational> Number = Rational::parse(Text);
  return Number && (Ty != Type::Integer || Number->isInteger());
}

Expected<std::optional<Event>> TraceBuilder::resolve(NamedEvent &Named) {
  std::optional<unsigned> Lifeline = M.Lifelines.find(Named.Lifeline);
  std::optional<unsigned> Index =
      M.findMessage(Named.Message, Named.Arguments.size());
  Event E{{Lifeline.value_or(Event::Stranger), Named.IsSend, Index.value_or(0)},
          Model::ForeignLabel,
          Named.File,
          Named.Loc};
  if (Lifeline && Index)
    E.LabelId = M.findLabel(E);
  if (skips(E.LabelId))
    return std::nullopt;
  if (E.LabelId == Model::ForeignLabel) {
    SmallVector<std::string> Arguments;
    for (StringRef Text : Named.Arguments)
      Arguments.push_back(Text.data() ? spellText(Text, Type::Any) : "#");
    E.Text = save((Named.Lifeline + (E.IsSend ? "!" : "?") + Named.Message +
                   parenthesize(Arguments))
                      .str());
    return E;
  }

  auto Refuse = [&](const Twine &Cause) {
    return makeError(getFile(Named.File).Name, Named.Loc,
                     quote(Named.Message) + Cause);
  };
  // One rule can then serve the messages that have an id and those that do not.
  const Message &Declared = M.Messages[*Index];
  if (Declared.Parameters.empty())
    return E;
  if (Named.Arguments.size() != Declared.Parameters.size())
    return Refuse(" takes " + countOf(Declared.Parameters.size(), "argument") +
                  ", not " + Twine(Named.Arguments.size()));
  for (auto [Text, Parameter] :
       llvm::zip_equal(Named.Arguments, Declared.Parameters))
    if (Text.data() && !suits(Text, Parameter.Ty))
      return Refuse(" takes a value of type " + getName(Parameter.Ty) +
                    ", not " + quote(Text));
  E.Arguments = Named.Arguments;
  return E;
}

void TraceBuilder::finishTrace(StringRef Id) {
  MultiTrace Trace;
  Trace.Storage = Storage;
  Trace.Id = Id;
  Trace.HasDelays = HasDelays;
  Trace.HasDates = HasDates;
  Trace.HasEmptyLog = llvm::is_contained(LogOf, std::nullopt);
  for (PendingLog &Pending : Logs) {
    Trace.HasEmptyLog |= Pending.Events.empty() && !Pending.Lifelines.empty();
    if (Pending.Events.empty())
      continue;
    unsigned Begin = Trace.Events.size();
    // Piece by piece, so that no event is held twice.
    for (; !Pending.Events.empty(); Pending.Events.pop_front())
      Trace.Events.push_back(Pending.Events.front());
    for (; !Pending.Instants.empty(); Pending.Instants.pop_front())
      Trace.Instants.push_back(std::move(Pending.Instants.front()));
    for (auto &[Position, Labels] : Pending.Sets)
      Trace.Sets[Begin + Position] = std::move(Labels);
    Trace.Logs.push_back(
        {Begin, static_cast<unsigned>(Trace.Events.size()), Pending.Lifelines});
  }
  Result.Traces.push_back(std::move(Trace));
  Logs.clear();
  LogOf.assign(LogOf.size(), std::nullopt);
  LogOfStrangers.reset();
}
