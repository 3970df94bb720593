//===- EventMap.cpp - The rules that turn lines into events ---------------===//

#include "Readers/EventMap.h"
#include "Readers/JSONScanner.h"
#include "ts/Support/JSON.h"
#include "ts/Support/Text.h"
#include "llvm/ADT/StringExtras.h"

using namespace ts;
using namespace ts::trace;

namespace {
class MapParser {
public:
  MapParser(const SourceFile &Source, EventMap &Map)
      : Source(Source), Map(Map), In(Source.getText(), Scratch) {}
  Error parse();

private:
  /// A string of the file, and where it stands.
  struct Setting {
    StringRef Text;
    const char *Where = nullptr;
  };

  Setting readSetting();
  unsigned getField(StringRef Name);
  EventMap::Slot getSlot(const EventMap::Rule &R, StringRef Name,
                         const char *Where);
  void parseConditions(EventMap::Rule &R, const std::string &Prefix);
  void parsePattern(EventMap::Rule &R);
  EventMap::Template parseTemplate(EventMap::Rule &R, StringRef Text,
                                   const char *Where);
  void parseEvent(EventMap::Rule &R, Setting Event);
  void parseRule();

  const SourceFile &Source;
  EventMap &Map;
  llvm::BumpPtrAllocator Scratch;
  JSONScanner In;
};
} // namespace

MapParser::Setting MapParser::readSetting() {
  const char *Where = In.getPosition();
  if (In.peek() != JSONScanner::String)
    In.fail(Where, "expected a string");
  return {In.readText(), Where};
}

unsigned MapParser::getField(StringRef Name) {
  auto [Entry, IsNew] = Map.Fields.try_emplace(Name, Map.FieldNames.size());
  if (IsNew)
    Map.FieldNames.push_back(Name.str());
  for (StringRef Parent = Name; Parent.contains('.');)
    Map.Parents.insert(Parent = Parent.rsplit('.').first);
  return Entry->second;
}

/// The group called \p Name in the pattern of \p R, if there is one.
static std::optional<unsigned> findGroup(const EventMap::Rule &R,
                                         StringRef Name) {
  if (!R.Pattern)
    return std::nullopt;
  const std::map<std::string, int> &Groups = R.Pattern->NamedCapturingGroups();
  auto Found = Groups.find(Name.str());
  return Found == Groups.end() ? std::nullopt
                               : std::optional<unsigned>(Found->second);
}

EventMap::Slot MapParser::getSlot(const EventMap::Rule &R, StringRef Name,
                                  const char *Where) {
  std::optional<unsigned> Group = findGroup(R, Name);
  if (!Group && !R.HasMatch)
    In.fail(Where, "the pattern has no group " + quote(Name) +
                       "; write one as (?P<name>...)");
  return {getField(Name), Group};
}

void MapParser::parseConditions(EventMap::Rule &R, const std::string &Prefix) {
  In.readObject([&](StringRef Key) {
    if (In.peek() == JSONScanner::Object)
      return parseConditions(R, Prefix + Key.str() + ".");
    EventMap::Condition Wanted{getField(Prefix + Key.str()), {}};
    auto ReadValue = [&] {
      StringRef Value = In.readText();
      Wanted.second.push_back(Value.data() ? std::optional(Value.str())
                                           : std::nullopt);
    };
    if (In.peek() == JSONScanner::Array)
      In.readArray(ReadValue);
    else
      ReadValue();
    R.Conditions.push_back(std::move(Wanted));
  });
}

void MapParser::parsePattern(EventMap::Rule &R) {
  auto [Text, Where] = readSetting();
  // Only later versions of RE2 read a group as most other engines write it.
  std::string Pattern = Text.str();
  static const RE2 ShortGroup(R"(((?:^|[^\\])\(\?)<(\w))");
  while (RE2::Replace(&Pattern, ShortGroup, R"(\1P<\2)"))
    ;
  R.Pattern = std::make_unique<RE2>(Pattern, RE2::Quiet);
  if (!R.Pattern->ok())
    In.fail(Where, "RE2 cannot read this pattern: " + R.Pattern->error());
}

/// The first of \p Marks in \p Text that is in no braces or quotes.
static size_t findMark(StringRef Text, StringRef Marks) {
  for (size_t At = 0; At < Text.size(); ++At) {
    if (Marks.contains(Text[At]))
      return At;
    if (Text[At] == '{' || Text[At] == '"')
      At =
          std::min(Text.find(Text[At] == '{' ? '}' : '"', At + 1), Text.size());
  }
  return StringRef::npos;
}

EventMap::Template MapParser::parseTemplate(EventMap::Rule &R, StringRef Text,
                                            const char *Where) {
  Text = Text.trim();
  if (Text.empty())
    In.fail(Where, "a name or an argument of this event is empty");
  if (Text.size() > 1 && Text.starts_with("\"") && Text.ends_with("\""))
    Text = Text.drop_front().drop_back();
  EventMap::Template Pieces(1);
  while (!Text.empty()) {
    if (Text.starts_with("{{") || Text.starts_with("}}")) {
      Pieces.back().first += Text.front();
      Text = Text.drop_front(2);
    } else if (Text.consume_front("{")) {
      if (!Text.contains('}'))
        In.fail(Where, "a '{' in this event is never closed");
      auto [Name, After] = Text.split('}');
      EventMap::Slot Put = getSlot(R, Name.trim(), Where);
      Pieces.back().second = Put;
      if (!Put.Group)
        R.Needed.push_back(Put.Field);
      Text = After;
      if (!Text.empty())
        Pieces.emplace_back();
    } else {
      Pieces.back().first += Text.front();
      Text = Text.drop_front();
    }
  }
  return Pieces;
}

void MapParser::parseEvent(EventMap::Rule &R, Setting Event) {
  auto [Text, Where] = Event;
  size_t Sign = findMark(Text, "!?");
  if (Sign == StringRef::npos)
    return In.fail(
        Where, "an event needs a '!' or a '?', as in '{service}!{msg}({id})'");
  EventMap::EventTemplate &Made = R.Events.emplace_back();
  Made.IsSend = Text[Sign] == '!';
  Made.Lifeline = parseTemplate(R, Text.take_front(Sign), Where);
  Text = Text.drop_front(Sign + 1).rtrim();
  size_t Open = findMark(Text, "(");
  Made.Message = parseTemplate(R, Text.take_front(Open), Where);
  if (Open == StringRef::npos)
    return;
  if (!Text.consume_back(")"))
    return In.fail(Where, "the arguments of this event must end with ')'");
  for (Text = Text.substr(Open + 1).trim(); !Text.empty();) {
    size_t Comma = findMark(Text, ",");
    Made.Arguments.push_back(parseTemplate(R, Text.take_front(Comma), Where));
    Text = Text.substr(Comma).substr(1);
  }
}

void MapParser::parseRule() {
  const char *Start = In.getPosition();
  EventMap::Rule &R = Map.Rules.emplace_back();
  R.Loc = Source.locate(Start);
  SmallVector<Setting, 1> Events;
  Setting Time;
  In.readObject([&](StringRef Key) {
    if (Key == "match") {
      R.HasMatch = true;
      parseConditions(R, "");
    } else if (Key == "pattern") {
      parsePattern(R);
    } else if (Key == "event" && In.peek() == JSONScanner::Array) {
      In.readArray([&] { Events.push_back(readSetting()); });
    } else if (Key == "event") {
      Events.push_back(readSetting());
    } else if (Key == "time") {
      Time = readSetting();
    } else if (Key == "comment") {
      In.skipValue();
    } else {
      In.fail(
          In.getPosition(),
          "a rule has no " + quote(Key) +
              "; expected 'match', 'pattern', 'event', 'time' or 'comment'");
    }
  });
  if (!R.HasMatch && !R.Pattern)
    In.fail(Start, "a rule needs a 'match' or a 'pattern'");
  if (Events.empty())
    In.fail(Start, "a rule needs an 'event'");
  if (In.hasFailed())
    return;
  for (Setting Event : Events)
    parseEvent(R, Event);
  if (Time.Where)
    R.Time = getSlot(R, Time.Text, Time.Where);
}

Error MapParser::parse() {
  const char *Start = In.getPosition();
  bool HasVersion = false;
  Setting Time;
  In.readObject([&](StringRef Key) {
    const char *Where = In.getPosition();
    if (Key == "version") {
      HasVersion = true;
      if (StringRef Version = In.readText(); Version != "1")
        In.fail(Where, "this map has version " + quote(Version) +
                           ", and only 1 is known");
    } else if (Key == "rules") {
      In.readArray([&] { parseRule(); });
    } else if (Key == "time") {
      Time = readSetting();
    } else if (Key == "comment") {
      In.skipValue();
    } else {
      In.fail(Where, "a map has no " + quote(Key) +
                         "; expected 'version', 'rules', 'time' or 'comment'");
    }
  });
  if (!In.atEnd())
    In.fail(In.getPosition(), "malformed JSON: text after the object");
  if (!HasVersion || Map.Rules.empty())
    In.fail(Start, R"(a map needs "version": 1 and some "rules")");
  if (In.hasFailed()) {
    Diagnostics Diags(Source);
    Diags.error({In.ErrorAt, 0}, In.ErrorMessage);
    return Diags.takeError();
  }
  for (EventMap::Rule &R : Map.Rules)
    if (Time.Where && !R.Time && (R.HasMatch || findGroup(R, Time.Text)))
      R.Time = getSlot(R, Time.Text, Time.Where);
  return checkKeysAreUnique(Source.getText(), Source.getName());
}

Expected<EventMap> EventMap::parse(const SourceFile &Source) {
  EventMap Map{Source.getName().str()};
  if (Error E = MapParser(Source, Map).parse())
    return E;
  return Map;
}
