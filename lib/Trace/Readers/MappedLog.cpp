//===- MappedLog.cpp - Read JSON Lines and text through a map -------------===//

#include "Readers/MappedLog.h"
#include "Readers/LineReader.h"
#include "Readers/Timestamp.h"
#include "ts/Support/Text.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/JSON.h"

using namespace ts;
using namespace ts::trace;

MappedLog::MappedLog(const EventMap &Map, TraceBuilder &Builder, StringRef Path)
    : Map(Map), Builder(Builder), File(Builder.addFile(Path)),
      Lifelines(Builder.M.Lifelines.size()) {}

/// `a.b` names a key with a dot as well as a key within an object.
void MappedLog::readFields(JSONScanner &In) {
  size_t Parent = Path.size();
  In.readObject([&](StringRef Key) {
    Path.resize(Parent);
    Path += Key;
    auto Found = Map.Fields.find(Path);
    bool IsNamed = Found != Map.Fields.end();
    if (In.peek() == JSONScanner::Object && Map.Parents.contains(Path)) {
      if (IsNamed)
        Fields[Found->second] = JSONScanner(In).readText();
      Path += '.';
      readFields(In);
    } else if (IsNamed) {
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
  if (In.hasFailed())
    Malformed = {
        Severity::Error,
        Builder.getFile(File).Name,
        {Loc.Line, static_cast<uint32_t>(In.ErrorAt - Line.begin() + 1)},
        In.ErrorMessage};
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

/// Sets Missing if the line lacks a value that is needed.
TraceBuilder::NamedEvent MappedLog::fill(const EventMap::EventTemplate &Made) {
  TraceBuilder::NamedEvent Named{
      fill(Made.Lifeline), fill(Made.Message), Made.IsSend, {}, File, Loc};
  if (Missing)
    return Named;
  for (const EventMap::Template &Argument : Made.Arguments)
    Named.Arguments.push_back(fill(Argument));
  if (!Missing)
    return Named;
  const Model &M = Builder.M;
  std::optional<unsigned> Index =
      M.findMessage(Named.Message, Named.Arguments.size());
  std::optional<unsigned> Lifeline = M.Lifelines.find(Named.Lifeline);
  LacksArgument =
      Index && Lifeline && !M.Messages[*Index].Parameters.empty() &&
      M.findLabel({*Lifeline, Made.IsSend, *Index}) != Model::ForeignLabel;
  if (!LacksArgument)
    Missing.reset();
  return Named;
}

Expected<Rational> MappedLog::readTime(const EventMap::Rule &R) {
  if (!R.Time)
    return makeError(Map.Name, R.Loc,
                     "the model is timed, so this rule needs a 'time'");
  StringRef Text = getValue(*R.Time), Name = Builder.getFile(File).Name;
  std::optional<Timestamp> Time = parseTimestamp(Text);
  if (!Time)
    return makeError(Name, Loc,
                     "expected seconds, Unix time or an ISO 8601 time in " +
                         quote(Map.FieldNames[R.Time->Field]) + ", not " +
                         quote(Text));
  bool IsDate = Time->Is != Timestamp::Elapsed;
  if (Builder.FirstTime && Builder.HasDates != IsDate)
    return makeError(Name, Loc,
                     quote(Text) +
                         " and the times before it have no common origin: some "
                         "are dates, and some are seconds since the start");
  if (Builder.FirstTime.value_or(Time->Is) != Time->Is &&
      !std::exchange(Builder.MixesZones, true))
    Builder.Result.Warnings.push_back(
        {Severity::Warning, Name.str(), Loc,
         "only some of the times have a zone; the others are taken as UTC"});
  Builder.FirstTime = Builder.FirstTime.value_or(Time->Is);
  Builder.HasDates = IsDate;
  return Time->Seconds;
}

Error MappedLog::addEvent(const EventMap::Rule &R,
                          TraceBuilder::NamedEvent &Named) {
  Expected<std::optional<Event>> E = Builder.resolve(Named);
  if (!E || !*E)
    return E.takeError();
  Expected<Rational> Instant =
      Builder.M.Analyze.IsTimed ? readTime(R) : Rational();
  if (!Instant)
    return Instant.takeError();
  if (unsigned Lifeline = (*E)->Lifeline; Lifeline != Event::Stranger) {
    if (auto Gap = Builder.Gaps.find(Lifeline); Gap != Builder.Gaps.end())
      return llvm::make_error<DiagnosticError>(std::vector{Gap->second});
    Lifelines.set(Lifeline);
  }
  Builder.add(**E, *Instant);
  return Error::success();
}

/// Whether the line's text has each key and value that \p R asks for.
bool MappedLog::spellsOut(const EventMap::Rule &R) const {
  auto HasKey = [&](unsigned Field) {
    StringRef Name = Map.FieldNames[Field];
    return Line.contains(Name.substr(Name.rfind('.') + 1).str() + '"');
  };
  auto IsSpelled = [&](const EventMap::Condition &Wanted) {
    return llvm::any_of(
        Wanted.second, [&](const std::optional<std::string> &One) {
          return !One || (HasKey(Wanted.first) && Line.contains(*One));
        });
  };
  return R.HasMatch && llvm::all_of(R.Conditions, IsSpelled) &&
         llvm::all_of(R.Needed, HasKey) &&
         (!R.Pattern ||
          RE2::PartialMatch({Line.data(), Line.size()}, *R.Pattern));
}

void MappedLog::skipLine() {
  ++Builder.Result.NumSkipped;
  if (!Malformed)
    return;
  auto Rule = llvm::find_if(
      Map.Rules, [&](const EventMap::Rule &R) { return spellsOut(R); });
  if (Rule != Map.Rules.end()) {
    Torn = Malformed;
    Torn->Message += "; the rule at " + Map.Name + ":" +
                     std::to_string(Rule->Loc.Line) +
                     " would fit this line, so it cannot be skipped";
  }
  if (std::exchange(HasWarned, true))
    return;
  Malformed->Level = Severity::Warning;
  Malformed->Message +=
      "; no 'match' fits this line, nor any later one like it";
  Builder.Result.Warnings.push_back(*Malformed);
}

/// No pattern matches a byte that is not UTF-8, not even `.`, so each such byte
/// is read as Latin-1.
static StringRef withOnlyUTF8(StringRef Text, llvm::BumpPtrAllocator &Scratch) {
  if (llvm::json::isUTF8(Text))
    return Text;
  std::string Mended;
  for (size_t Valid = 0; !llvm::json::isUTF8(Text, &Valid);
       Text = Text.drop_front(Valid + 1)) {
    char Bytes[UNI_MAX_UTF8_BYTES_PER_CODE_POINT], *End = Bytes;
    llvm::ConvertCodePointToUTF8(static_cast<unsigned char>(Text[Valid]), End);
    Mended.append(Text.take_front(Valid)).append(Bytes, End);
  }
  return llvm::StringSaver(Scratch).save(Mended + Text);
}

Error MappedLog::readLine(StringRef Text, unsigned Number) {
  // Truncating an open log leaves NULs before its next line, and joining files
  // leaves their marks.
  Text = Text.ltrim('\0');
  Text.consume_front("\xEF\xBB\xBF");
  if (Text.ltrim().empty())
    return Error::success();
  if (Torn)
    return llvm::make_error<DiagnosticError>(std::vector{*Torn});
  ++NumLines;
  Scratch.Reset();
  Line = withOnlyUTF8(Text, Scratch);
  Loc = {Number, 1};
  IsJSON.reset();
  Malformed.reset();
  std::optional<std::pair<const EventMap::Rule *, unsigned>> Unfilled;
  for (const EventMap::Rule &R : Map.Rules) {
    if (!fits(R))
      continue;
    Missing.reset();
    LacksArgument = false;
    SmallVector<TraceBuilder::NamedEvent, 1> Events;
    for (const EventMap::EventTemplate &Made : R.Events)
      Events.push_back(fill(Made));
    if (!Missing) {
      ++NumFitting;
      for (TraceBuilder::NamedEvent &Named : Events)
        if (Error E = addEvent(R, Named))
          return E;
      return Error::success();
    }
    // Where nothing but the names in its event tells a rule's lines from
    // others, a line without them is one of the others.
    if (!Unfilled && (R.Pattern || !R.Conditions.empty() || LacksArgument))
      Unfilled = {&R, *Missing};
  }
  if (Unfilled)
    return makeError(Builder.getFile(File).Name, Loc,
                     "the rule at " + Map.Name + ":" +
                         Twine(Unfilled->first->Loc.Line) +
                         " fits this line, which has no " +
                         quote(Map.FieldNames[Unfilled->second]));
  skipLine();
  // A line that is malformed before its closing brace was not just cut short.
  if (Torn && Line.rtrim().ends_with("}") &&
      Torn->Loc.Column <= Line.rtrim().size())
    return llvm::make_error<DiagnosticError>(std::vector{*Torn});
  return Error::success();
}

Error MappedLog::finish() {
  const std::string &Name = Builder.getFile(File).Name;
  if (Torn && !Builder.Result.Torn)
    Builder.Result.Torn = Torn;
  if (Torn)
    for (unsigned Lifeline : Lifelines.set_bits())
      Builder.Gaps.try_emplace(Lifeline, *Torn);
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
