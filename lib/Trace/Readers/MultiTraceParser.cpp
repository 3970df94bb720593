//===- MultiTraceParser.cpp - Read .hxtf files ----------------------------===//

#include "Readers/Scanner.h"
#include "ts/Trace/MultiTrace.h"

using namespace ts;
using namespace ts::trace;

namespace {
class MultiTraceParser {
public:
  MultiTraceParser(MultiTrace &Trace, const Model &M)
      : Trace(Trace), M(M), In(*Trace.Source), Members(M.Lifelines.size()) {}
  Error parse();

private:
  struct Member {
    /// The number of the lifeline's component, from 1; 0 while it has none.
    unsigned Component = 0;
    StringRef Mention;
    Rational LastInstant;
  };

  void join(unsigned Lifeline, StringRef Mention);
  void parseComponent();
  void parseEvent(bool JoinsGroup);
  Rational parseDelay();
  void parseArguments(Event &E, const Message *Declared);

  MultiTrace &Trace;
  const Model &M;
  Scanner In;
  std::vector<Member> Members;
  unsigned Component = 0;
};
} // namespace

void MultiTraceParser::join(unsigned Lifeline, StringRef Mention) {
  Member &Joining = Members[Lifeline];
  if (Joining.Component)
    In.repeated(Mention,
                "lifeline " + quote(M.Lifelines[Lifeline].Name) +
                    " is already in a group",
                Joining.Mention);
  Joining.Component = Component;
  Joining.Mention = Mention;
}

Rational MultiTraceParser::parseDelay() {
  const char *Start = In.getPosition();
  if (!In.accept("[")) {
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
  if (M.Analyze.IsTimed)
    return Delay->Number;
  if (Trace.Warnings.empty())
    Trace.Warnings.push_back(Diagnostic::at(
        Severity::Warning, *Trace.Source, Trace.Source->locate(Start),
        "delays are ignored, as the model does not say 'temporality = timed'",
        In.since(Start).size()));
  return 0;
}

void MultiTraceParser::parseArguments(Event &E, const Message *Declared) {
  In.parseList(",", ")", [&] {
    const char *Start = In.getPosition();
    bool IsNegated = In.accept("-");
    std::optional<Literal> Value = In.acceptLiteral();
    if (!Value)
      return In.expected("a number, a string, '⊤' or '⊥'");
    if (IsNegated && !isNumeric(Value->Ty))
      In.error(In.since(Start), "only a number can be negative");
    if (IsNegated)
      Value->Number = -Value->Number;
    if (Declared && E.Arguments.size() < Declared->Parameters.size()) {
      Type Wanted = Declared->Parameters[E.Arguments.size()].Ty;
      checkAssignable(In, In.since(Start), Value->Ty, Wanted);
      Value->Ty = Wanted;
    }
    E.Arguments.push_back(std::move(*Value));
  });
}

void MultiTraceParser::parseEvent(bool JoinsGroup) {
  Event &E = Trace.Events.emplace_back();
  Rational Delay = parseDelay();
  StringRef Name = In.peekName();
  if (std::optional<unsigned> Lifeline =
          In.expectDeclared(M.Lifelines, "lifeline")) {
    Member &Owner = Members[E.Lifeline = *Lifeline];
    if (Owner.Component != Component && JoinsGroup)
      join(*Lifeline, Name);
    else if (Owner.Component != Component)
      In.error(Name,
               "lifeline " + quote(Name) + " is not in the group of this log");
    E.Instant = Owner.LastInstant = Owner.LastInstant + Delay;
  }

  E.IsSend = In.accept("!");
  if (!E.IsSend && !In.accept("?"))
    In.expected("'!' or '?'");
  const char *Call = In.getPosition();
  std::optional<unsigned> Index = In.expectDeclared(M.Messages, "message");
  if (In.accept("("))
    parseArguments(E, Index ? &M.Messages[*Index] : nullptr);
  if (Index)
    checkArity(In, In.since(Call), M.Messages[E.Message = *Index],
               E.Arguments.size());
  E.LabelId = M.findLabel(E);
  E.Text = In.since(Name.begin());
}

void MultiTraceParser::parseComponent() {
  ++Component;
  In.expect("[");
  const char *Start = In.getPosition();
  bool IsAny = In.acceptWord("#any");
  if (In.acceptWord("#all")) {
    for (unsigned Lifeline = 0; Lifeline < Members.size(); ++Lifeline)
      join(Lifeline, In.since(Start));
  } else if (!IsAny) {
    do {
      StringRef Name = In.peekName();
      if (std::optional<unsigned> Lifeline =
              In.expectDeclared(M.Lifelines, "lifeline"))
        join(*Lifeline, Name);
    } while (In.accept(","));
  }
  In.expect("]");

  if (In.atEnd() || In.sees(";") || In.sees("}")) {
    Trace.HasEmptyLog |= !IsAny;
    return;
  }
  Log &Events = Trace.Logs.emplace_back();
  Events.Begin = Trace.Events.size();
  do
    parseEvent(IsAny);
  while (In.accept("."));
  Events.End = Trace.Events.size();
  if (!In.peekName().empty())
    In.expected("'.' between events");
}

Error MultiTraceParser::parse() {
  if (In.accept("{")) {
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
  Trace.HasEmptyLog |=
      llvm::any_of(Members, [](const Member &L) { return !L.Component; });
  return In.takeError();
}

Expected<MultiTrace> trace::parseMultiTrace(SourceFile Source, const Model &M) {
  MultiTrace Trace{std::make_unique<SourceFile>(std::move(Source))};
  if (Error E = MultiTraceParser(Trace, M).parse())
    return E;
  return Trace;
}
