//===- MultiTraceParser.cpp - Read .hxtf and .htf files -------------------===//

#include "Readers/Scanner.h"
#include "Readers/TraceBuilder.h"

using namespace ts;
using namespace ts::trace;

namespace {
class MultiTraceParser {
public:
  MultiTraceParser(TraceBuilder &Builder, unsigned File)
      : Builder(Builder), M(Builder.M), File(File),
        Source(*Builder.getFile(File).Source), In(Source),
        Mentions(M.Lifelines.size()),
        IsLabel(M.WrittenIn == Notation::HibouLabel) {}
  Error parse();

private:
  void join(unsigned Lifeline, StringRef Mention);
  void joinAll(StringRef Mention);
  void parseComponent();
  void parseEvents();
  void parseEvent();
  Rational parseDelay();
  Event parseAction();
  void parseArguments();
  void checkArguments(StringRef Call, const Message &Declared);
  template <typename T>
  std::optional<unsigned> expectKnown(const Table<T> &Declared, StringRef What);

  TraceBuilder &Builder;
  const Model &M;
  unsigned File;
  const SourceFile &Source;
  Scanner In;
  /// Where this file put each lifeline in a group.
  std::vector<StringRef> Mentions;
  const bool IsLabel;

  /// The log of the component being read, once it has a lifeline.
  std::optional<unsigned> Log;
  /// Whether its lifelines are those of its events.
  bool IsAny = false;
  /// Of the action last read: each argument as Event wants it, and as written.
  SmallVector<StringRef, 4> Arguments;
  SmallVector<std::pair<StringRef, Type>, 4> Written;
};
} // namespace

/// A group goes on with its log from an earlier file.
void MultiTraceParser::join(unsigned Lifeline, StringRef Mention) {
  std::optional<unsigned> Earlier = Builder.findLog(Lifeline);
  if (!Log)
    Log = Earlier ? *Earlier : Builder.addLog();
  std::string Clash = "lifeline " + quote(M.Lifelines[Lifeline].Name) +
                      " is already in a group";
  if (Mentions[Lifeline].data())
    In.repeated(Mention, Clash, Mentions[Lifeline]);
  else if (!Earlier)
    Builder.join(*Log, Lifeline);
  else if (Earlier != Log)
    In.error(Mention, Clash + " of an earlier file");
  Mentions[Lifeline] = Mention;
}

/// In hibou_label, `#all` takes the lifelines that earlier logs have left.
void MultiTraceParser::joinAll(StringRef Mention) {
  for (unsigned Lifeline = 0; Lifeline < Mentions.size(); ++Lifeline)
    if (!IsLabel || !Mentions[Lifeline].data())
      join(Lifeline, Mention);
}

/// A diagram declares nothing, so there an unknown name is only a misfit.
template <typename T>
std::optional<unsigned> MultiTraceParser::expectKnown(const Table<T> &Declared,
                                                      StringRef What) {
  if (Builder.IgnoresUnknown || M.WrittenIn == Notation::Diagram)
    return Declared.find(In.expectName(What));
  return In.expectDeclared(Declared, What);
}

Rational MultiTraceParser::parseDelay() {
  const char *Start = In.getPosition();
  if (IsLabel || !In.accept("[")) {
    if (M.Analyze.IsTimed && !In.peekName().empty())
      In.error(
          In.peekName(),
          "the model is timed, so this event needs a delay such as '[0.5]'");
    return 0;
  }
  std::optional<Literal> Delay = In.acceptLiteral();
  if (!Delay || !isNumeric(Delay->Ty)) {
    In.moveTo(Start);
    In.expect("[");
    In.expected("a delay of 0 or more");
    return 0;
  }
  In.expect("]");
  if (M.Analyze.IsTimed) {
    Builder.HasDelays = true;
    return Delay->Number;
  }
  if (Builder.Result.Warnings.empty())
    Builder.Result.Warnings.push_back(Diagnostic::at(
        Severity::Warning, Source, Source.locate(Start),
        "delays are ignored, as the model does not say 'temporality = timed'",
        In.since(Start).size()));
  return 0;
}

void MultiTraceParser::parseArguments() {
  In.parseList(",", ")", [&] {
    const char *Start = In.getPosition();
    bool IsNegated = In.accept("-");
    std::optional<Literal> Value = In.acceptLiteral();
    if (!Value)
      return In.expected("a number, a string, '⊤' or '⊥'");
    if (IsNegated && !isNumeric(Value->Ty))
      In.error(In.since(Start), "only a number can be negative");
    Written.emplace_back(In.since(Start), Value->Ty);
    if (Value->Ty == Type::Bool)
      Arguments.push_back(Value->Number.isZero() ? "false" : "true");
    else if (Value->Ty == Type::String)
      Arguments.push_back(Value->String);
    else
      Arguments.push_back(Builder.save(
          (IsNegated ? -Value->Number : Value->Number).toString()));
  });
}

void MultiTraceParser::checkArguments(StringRef Call, const Message &Declared) {
  for (auto [Argument, Parameter] : llvm::zip(Written, Declared.Parameters))
    if (Parameter.Ty != Type::Any)
      checkAssignable(In, Argument.first, Argument.second, Parameter.Ty);
  checkArity(In, Call, Declared, Arguments.size());
}

Event MultiTraceParser::parseAction() {
  StringRef Name = In.peekName();
  std::optional<unsigned> Lifeline = expectKnown(M.Lifelines, "lifeline");
  if (Lifeline &&
      (!Mentions[*Lifeline].data() || Builder.findLog(*Lifeline) != Log)) {
    if (IsAny)
      join(*Lifeline, Name);
    else
      In.error(Name,
               "lifeline " + quote(Name) + " is not in the group of this log");
  }
  Event E{{Lifeline.value_or(Event::Stranger), In.accept("!")}};
  if (!E.IsSend && !In.accept("?"))
    In.expected("'!' or '?'");

  StringRef Called = In.peekName();
  bool IsKnown = expectKnown(M.Messages, "message").has_value();
  Arguments.clear();
  Written.clear();
  if (In.accept("("))
    parseArguments();
  if (!IsKnown)
    return E;
  E.Message = *M.findMessage(Called, Arguments.size());
  checkArguments(In.since(Called.begin()), M.Messages[E.Message]);
  E.Arguments = Arguments;
  if (Lifeline)
    E.LabelId = M.findLabel(E);
  return E;
}

void MultiTraceParser::parseEvent() {
  Rational Instant = parseDelay();
  const char *Start = In.getPosition();
  Event E;
  SmallVector<unsigned, 2> Set;
  if (IsLabel && In.accept("{")) {
    do {
      Event Member = parseAction();
      if (Builder.skips(Member.LabelId))
        continue;
      if (Set.empty() || Member.LabelId < E.LabelId)
        E = Member;
      Set.push_back(Member.LabelId);
    } while (In.accept(","));
    In.expect("}");
    llvm::sort(Set);
    Set.erase(llvm::unique(Set), Set.end());
    if (Set.empty())
      return;
  } else {
    E = parseAction();
    if (E.Lifeline != Event::Stranger)
      Instant = Builder.Elapsed[E.Lifeline] =
          Builder.Elapsed[E.Lifeline] + Instant;
    if (Builder.skips(E.LabelId))
      return;
  }
  E.File = File;
  E.Loc = Source.locate(Start);
  E.Text = In.since(Start);
  Builder.add(E, Instant, Log, Set);
}

void MultiTraceParser::parseEvents() {
  if (In.atEnd() || In.sees(";") || In.sees("}"))
    return;
  do
    parseEvent();
  while (In.accept("."));
  if (!In.peekName().empty())
    In.expected("'.' between events");
}

void MultiTraceParser::parseComponent() {
  Log.reset();
  In.expect("[");
  const char *Start = In.getPosition();
  IsAny = In.acceptWord("#any");
  if (In.acceptWord("#all")) {
    joinAll(In.since(Start));
  } else if (!IsAny) {
    do {
      StringRef Name = In.peekName();
      if (std::optional<unsigned> Lifeline =
              expectKnown(M.Lifelines, "lifeline"))
        join(*Lifeline, Name);
    } while (In.accept(","));
  }
  In.expect("]");
  parseEvents();
}

Error MultiTraceParser::parse() {
  const char *Start = In.getPosition();
  // A bare list of events may start with a set, whose brace is not followed by
  // a group.
  bool HasBraces = In.accept("{");
  if (IsLabel && !In.sees("[") && !(HasBraces && In.sees("}"))) {
    In.moveTo(Start);
    joinAll({Start, 0});
    parseEvents();
  } else if (HasBraces) {
    In.parseList(";", "}", [&] { parseComponent(); });
  } else {
    parseComponent();
    In.accept(";");
    if (In.sees("["))
      In.syntaxError({In.getPosition(), 1},
                     "events are joined by '.', and several logs stand in "
                     "braces: '{ [a] ...; [b] ... }'");
  }
  if (!In.atEnd())
    In.expected("the end of the file");
  return In.takeError();
}

Error trace::parseHibouLogs(SourceFile Source, TraceBuilder &Builder) {
  std::string Name = Source.getName().str();
  unsigned File =
      Builder.addFile(Name, std::make_unique<SourceFile>(std::move(Source)));
  return MultiTraceParser(Builder, File).parse();
}

Expected<MultiTrace> trace::parseMultiTrace(SourceFile Source, const Model &M) {
  TraceBuilder Builder(M, /*IgnoresUnknown=*/false);
  if (Error E = parseHibouLogs(std::move(Source), Builder))
    return E;
  Builder.finishTrace();
  return std::move(Builder.Result.Traces.front());
}
