//===- MappedLog.cpp - Read JSON Lines and text through a map -------------===//

#include "Readers/MappedLog.h"
#include "Readers/LineReader.h"
#include "Readers/Timestamp.h"
#include "ts/Support/Text.h"

using namespace ts;
using namespace ts::trace;

MappedLog::MappedLog(const EventMap &Map, TraceBuilder &Builder, StringRef Path)
    : Map(Map), Builder(Builder), File(Builder.addFile(Path)) {}

/// `a.b` names a key with a dot as well as a key within an object.
void MappedLog::readFields(JSONScanner &In) {
  size_t Parent = Path.size();
  In.readObject([&](StringRef Key) {
    Path.resize(Parent);
    Path += Key;
    if (In.peek() == JSONScanner::Object && Map.Parents.contains(Path)) {
      Path += '.';
      readFields(In);
    } else if (auto Found = Map.Fields.find(Path); Found != Map.Fields.end()) {
      Fields[Found->second] = In.readText();
    } else {
      In.skipValue();
    }
  });
}

/// Reads the fields of the line, the first time that it is asked.
bool MappedLog::isJSON() {
  if (IsJSON)
    return *IsJSON;
  JSONScanner In(Line, Scratch);
  if (In.peek() != JSONScanner::Object)
    return *(IsJSON = false);
  Fields.assign(Map.Fields.size(), {});
  Path.clear();
  readFields(In);
  if (!In.atEnd())
    In.fail(In.getPosition(), "malformed JSON: text after the object");
  if (In.hasFailed() && !std::exchange(HasWarned, true))
    Builder.Result.Warnings.push_back(
        {Severity::Warning,
         Builder.getFile(File).Name,
         {Loc.Line, static_cast<uint32_t>(In.ErrorAt - Line.begin() + 1)},
         In.ErrorMessage +
             "; no 'match' fits this line, nor any later one like it"});
  return *(IsJSON = !In.hasFailed());
}

bool MappedLog::fits(const EventMap::Rule &R) {
  auto IsMet = [&](const EventMap::Condition &Wanted) {
    StringRef Value = Fields[Wanted.first];
    return llvm::any_of(
        Wanted.second, [&](const std::optional<std::string> &One) {
          return One ? Value.data() && Value == *One : !Value.data();
        });
  };
  if (R.HasMatch && (!isJSON() || !llvm::all_of(R.Conditions, IsMet)))
    return false;
  if (!R.Pattern)
    return true;
  Groups.resize(R.Pattern->NumberOfCapturingGroups() + 1);
  return R.Pattern->Match({Line.data(), Line.size()}, 0, Line.size(),
                          RE2::UNANCHORED, Groups.data(), Groups.size());
}

StringRef MappedLog::getValue(EventMap::Slot S) const {
  return S.Group ? StringRef(Groups[*S.Group].data(), Groups[*S.Group].size())
                 : Fields[S.Field];
}

StringRef MappedLog::fill(const EventMap::Template &Pieces) {
  std::string Text;
  for (const auto &[Before, Slot] : Pieces) {
    StringRef Value = Slot ? getValue(*Slot) : "";
    if (!Value.data()) {
      Missing = Missing.value_or(Slot->Field);
      return {};
    }
    if (Pieces.size() == 1 && (Before.empty() || !Slot))
      return Slot ? Value : Before;
    Text += Before;
    Text += Value;
  }
  return llvm::StringSaver(Scratch).save(Text);
}

/// Adds nothing, and sets Missing, if the line lacks a value that is needed.
Error MappedLog::addEvent(const EventMap::Rule &R) {
  TraceBuilder::NamedEvent Named{
      fill(R.Lifeline), fill(R.Message), R.IsSend, {}, File, Loc};
  if (Missing)
    return Error::success();
  for (const EventMap::Template &Argument : R.Arguments)
    Named.Arguments.push_back(fill(Argument));
  const Model &M = Builder.M;
  if (Missing) {
    std::optional<unsigned> Index =
        M.findMessage(Named.Message, Named.Arguments.size());
    std::optional<unsigned> Lifeline = M.Lifelines.find(Named.Lifeline);
    if (Index && Lifeline && !M.Messages[*Index].Parameters.empty() &&
        M.findLabel({*Lifeline, R.IsSend, *Index}) != Model::ForeignLabel)
      return Error::success();
    Missing.reset();
  }
  Expected<std::optional<Event>> E = Builder.resolve(Named);
  if (!E || !*E)
    return E.takeError();

  Timestamp Time;
  if (M.Analyze.IsTimed) {
    if (!R.Time)
      return makeError(Map.Name, R.Loc,
                       "the model is timed, so this rule needs a 'time'");
    StringRef Text = getValue(*R.Time);
    std::optional<Timestamp> Read = parseTimestamp(Text);
    if (!Read)
      return makeError(Builder.getFile(File).Name, Loc,
                       "expected a number or an ISO 8601 time in " +
                           quote(Map.FieldNames[R.Time->Field]) + ", not " +
                           quote(Text));
    Time = *Read;
  }
  Builder.HasDates |= Time.IsDate;
  Builder.add(**E, Time.Seconds);
  return Error::success();
}

Error MappedLog::readLine(StringRef Text, unsigned Number) {
  if (Text.ltrim().empty())
    return Error::success();
  ++NumLines;
  Line = Text;
  Loc = {Number, 1};
  IsJSON.reset();
  Scratch.Reset();
  std::optional<std::pair<const EventMap::Rule *, unsigned>> Unfilled;
  for (const EventMap::Rule &R : Map.Rules) {
    if (!fits(R))
      continue;
    Missing.reset();
    if (Error E = addEvent(R))
      return E;
    if (!Missing) {
      ++NumFitting;
      return Error::success();
    }
    // Where nothing but the fields of its event tells a rule's lines from
    // others, a line without them is one of the others.
    if (!Unfilled && (R.Pattern || !R.Conditions.empty()))
      Unfilled = {&R, *Missing};
  }
  if (Unfilled)
    return makeError(Builder.getFile(File).Name, Loc,
                     "the rule at " + Map.Name + ":" +
                         Twine(Unfilled->first->Loc.Line) +
                         " fits this line, which has no " +
                         quote(Map.FieldNames[Unfilled->second]));
  ++Builder.Result.NumSkipped;
  return Error::success();
}

Error MappedLog::finish() {
  const std::string &Name = Builder.getFile(File).Name;
  if (NumLines == 0)
    Builder.Result.Warnings.push_back(
        {Severity::Warning, Name, {}, "the file is empty"});
  else if (NumFitting == 0)
    return makeError(Name, {1, 1},
                     "no rule of " + Map.Name + " fits any of this file's " +
                         countOf(NumLines, "line"));
  return Error::success();
}

Error MappedLog::read(const EventMap &Map, TraceBuilder &Builder,
                      StringRef Path) {
  MappedLog Log(Map, Builder, Path);
  std::optional<Error> Fault;
  Error Unread = forEachLine(Path, [&](StringRef Line, unsigned Number) {
    if (Error E = Log.readLine(Line, Number))
      Fault.emplace(std::move(E));
    return !Fault;
  });
  if (Unread)
    return Unread;
  return Fault ? std::move(*Fault) : Log.finish();
}
