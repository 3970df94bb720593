//===- PlantUMLParser.cpp - Read PlantUML's sequence diagrams -------------===//

#include "Readers/DiagramBuilder.h"
#include "ts/Support/Text.h"
#include "ts/Trace/Readers.h"
#include "llvm/ADT/StringExtras.h"

using namespace ts;
using namespace ts::trace;

namespace {
class PlantUMLParser {
public:
  explicit PlantUMLParser(const SourceFile &Source)
      : Diagram(Source), Rest(Diagram.getSource().getText()) {}
  Expected<std::unique_ptr<Model>> parse();

private:
  using Block = DiagramBuilder::Block;
  /// One end of an arrow. With no name, it is the outside.
  struct Party {
    StringRef Name, Shown;
  };
  struct Arrow {
    StringRef Text;
    bool PointsLeft = false, PointsRight = false, IsDotted = false,
         IsHidden = false;
    /// Whether there is a cross at its head.
    bool IsLost = false;
  };
  /// A message, as `return` needs it.
  struct Call {
    std::optional<unsigned> Caller, Callee;
  };

  StringRef takeLine();
  void skipUntilEnd(StringRef Opener, ArrayRef<StringRef> Closers);
  void skipBraces(StringRef Opener);
  std::optional<unsigned> declare(Party P);
  void changeActivation(bool Starts);
  void parseStatement(StringRef Line);
  bool parseMessage(StringRef Line);
  bool parseParticipant(StringRef Line);
  bool parseActivation(StringRef Line);
  bool parseBlock(StringRef Line);
  bool parseDecoration(StringRef Line);

  static Party consumeParty(StringRef &Text);
  static std::optional<Arrow> consumeArrow(StringRef &Text);

  DiagramBuilder Diagram;
  StringRef Rest;
  std::optional<Call> LastCall;
  std::vector<Call> Activations;
  bool ActivatesItself = false;
};
} // namespace

static constexpr StringRef ParticipantKinds[] = {
    "participant", "actor",    "boundary",    "control",
    "entity",      "database", "collections", "queue"};

/// A name, less its quotes if it has them.
static StringRef consumeName(StringRef &Text) {
  auto IsInName = [](char C) {
    return llvm::isAlnum(C) || StringRef("_.@").contains(C) ||
           !llvm::isASCII(C);
  };
  StringRef Name;
  if (size_t End = Text.find('"', 1);
      Text.starts_with("\"") && End != StringRef::npos) {
    Name = Text.slice(1, End);
    Text = Text.drop_front(End + 1).ltrim();
    return Name;
  }
  size_t Size = 0;
  while (Size < Text.size() &&
         (IsInName(Text[Size]) ||
          (Size && Text[Size] == '-' && Size + 1 < Text.size() &&
           IsInName(Text[Size + 1]))))
    ++Size;
  Name = Text.take_front(Size);
  Text = Text.drop_front(Size).ltrim();
  return Name;
}

/// Takes text from \p Open to \p Close, if \p Text starts with that.
static StringRef consumeBetween(StringRef &Text, StringRef Open,
                                StringRef Close) {
  size_t End =
      Text.starts_with(Open) ? Text.find(Close, Open.size()) : StringRef::npos;
  if (End == StringRef::npos)
    return {};
  StringRef Inner = Text.slice(Open.size(), End);
  Text = Text.drop_front(End + Close.size());
  return Inner;
}

/// `a`, `"A b"`, `"A b" as a`, `a as "A b"` or `Long as a`.
PlantUMLParser::Party PlantUMLParser::consumeParty(StringRef &Text) {
  bool IsQuoted = Text.starts_with("\"");
  StringRef First = consumeName(Text);
  if (First.empty() || !consumeKeyword(Text, "as"))
    return {First};
  bool ShowsSecond = !IsQuoted && Text.starts_with("\"");
  StringRef Second = consumeName(Text);
  return ShowsSecond || Second.empty() ? Party{First, Second}
                                       : Party{Second, First};
}

/// Any style, such as `->`, `<<--`, `o-\\`, `-[#red]>x` or `->(10)`.
std::optional<PlantUMLParser::Arrow>
PlantUMLParser::consumeArrow(StringRef &Text) {
  StringRef Left = Text;
  auto ConsumeRun = [&](StringRef Characters) {
    size_t Before = Left.size();
    Left = Left.ltrim(Characters);
    return Before - Left.size();
  };
  Arrow A;
  consumeBetween(Left, "(", ")");
  bool CrossesLeft = Left.starts_with("x");
  ConsumeRun("ox");
  A.PointsLeft = ConsumeRun("<\\/");
  size_t Dashes = ConsumeRun("-");
  StringRef Style = consumeBetween(Left, "[", "]");
  Dashes += ConsumeRun("-");
  A.PointsRight = ConsumeRun(">\\/");
  if (Dashes == 0 || (!A.PointsLeft && !A.PointsRight))
    return std::nullopt;
  // In `a->x : m`, the letter is a participant.
  bool IsMarked = Left.size() > 1 && StringRef("ox").contains(Left[0]) &&
                  StringRef(" \t]?(").contains(Left[1]) &&
                  !Left.drop_front().ltrim().starts_with(":");
  A.IsLost = A.PointsLeft ? CrossesLeft : IsMarked && Left[0] == 'x';
  Left = Left.drop_front(IsMarked);
  consumeBetween(Left, "(", ")");
  A.IsDotted = Dashes > 1;
  A.IsHidden = Style.contains_insensitive("hidden");
  A.Text = Text.drop_back(Left.size());
  Text = Left.ltrim();
  return A;
}

/// The next line, trimmed and less a comment at its start or its end.
StringRef PlantUMLParser::takeLine() {
  for (Rest = Rest.ltrim(); Rest.starts_with("/'"); Rest = Rest.ltrim())
    Diagram.skipUntil(Rest, Rest.take_front(2), "'/");
  // A backslash at the end of a line joins the next one to it.
  size_t End = Rest.find_first_of("\r\n");
  while (End != StringRef::npos && Rest[End - 1] == '\\')
    End = Rest.find_first_of(
        "\r\n", End + (Rest.substr(End).starts_with("\r\n") ? 2 : 1));
  StringRef Line = Rest.take_front(End);
  Rest = Rest.drop_front(Line.size());
  Line = Line.rtrim();
  if (Line.starts_with("'"))
    return Line.take_front(0);
  return Line.ends_with("'/") ? Line.take_front(Line.rfind("/'")).rtrim()
                              : Line;
}

/// Skips lines up to `end note` or `endnote`, and the like.
void PlantUMLParser::skipUntilEnd(StringRef Opener,
                                  ArrayRef<StringRef> Closers) {
  while (!Rest.empty()) {
    StringRef Line = takeLine();
    if (!Line.consume_front_insensitive("end"))
      continue;
    Line = Line.ltrim();
    if (consumeKeyword(Line, Closers) && Line.empty())
      return;
  }
  Diagram.error(Opener,
                "this is never closed by 'end " + Closers.front() + "'");
}

void PlantUMLParser::skipBraces(StringRef Opener) {
  ptrdiff_t Depth = Opener.count('{') - Opener.count('}');
  while (Depth > 0 && !Rest.empty()) {
    StringRef Line = takeLine();
    Depth += Line.count('{') - Line.count('}');
  }
  if (Depth > 0)
    Diagram.error(Opener, "this is never closed by '}'");
}

std::optional<unsigned> PlantUMLParser::declare(Party P) {
  if (P.Name.empty())
    return std::nullopt;
  unsigned Lifeline = Diagram.getParticipant(P.Name);
  Diagram.addAlias(Lifeline, P.Shown.empty() ? P.Name : P.Shown);
  return Lifeline;
}

void PlantUMLParser::changeActivation(bool Starts) {
  if (Starts && LastCall)
    Activations.push_back(*LastCall);
  else if (!Starts && !Activations.empty())
    Activations.pop_back();
}

bool PlantUMLParser::parseMessage(StringRef Line) {
  StringRef Text = Line;
  bool IsSimultaneous = Text.consume_front("&");
  Text = Text.ltrim();
  consumeBetween(Text, "{", "}");
  Text = Text.ltrim();
  Party Left;
  if (!Text.consume_front("[") && !Text.consume_front("?"))
    Left = consumeParty(Text);
  Text = Text.ltrim();
  std::optional<Arrow> A = consumeArrow(Text);
  if (!A)
    return false;
  SmallVector<Party, 1> Rights(1);
  if (!Text.consume_front("]") && !Text.consume_front("?"))
    Rights = {consumeParty(Text)};
  while (Text.consume_front("&")) {
    Text = Text.ltrim();
    Rights.push_back(consumeParty(Text));
  }
  Text = Text.ltrim();
  StringRef Marks =
      Text.take_while([](char C) { return StringRef("+-*! ").contains(C); });
  Text = Text.drop_front(Marks.size());
  if (Text.starts_with("#"))
    Text = Text.drop_until([](char C) { return C == ':' || C == ' '; }).ltrim();
  consumeBetween(Text, "<<", ">>");
  consumeBetween(Text, "[[", "]]");
  Text = Text.ltrim();
  // What is left is the duration between two anchors.
  if (Left.Name.empty() && Rights[0].Name.empty())
    return Line.starts_with("{");
  if (!Text.empty() && !Text.consume_front(":"))
    return false;

  std::optional<unsigned> From = declare(Left), To = declare(Rights[0]);
  if (A->PointsLeft)
    std::swap(From, To);
  SmallVector<unsigned, 1> Receivers;
  if (To)
    Receivers.push_back(*To);
  for (Party Other : llvm::drop_begin(Rights))
    if (std::optional<unsigned> Receiver = declare(Other))
      Receivers.push_back(*Receiver);
  if (IsSimultaneous)
    Diagram.refuse(Line.take_front(), "'&' before a message", "use 'par'");
  else if (A->PointsLeft && A->PointsRight)
    Diagram.refuse(A->Text, "an arrow with two heads",
                   "draw each message by itself");
  else if (Rights.size() > 1 && (A->PointsLeft || !From))
    Diagram.refuse(A->Text, "this multicast",
                   "draw it from one participant on the left");
  else if (!A->IsHidden && !A->IsLost)
    Diagram.addMessage(From, Receivers, Text, A->Text);
  else if (!A->IsHidden && From)
    Diagram.addMessage(From, {}, Text, A->Text);

  LastCall = {From, To};
  if (Marks.contains("--"))
    changeActivation(/*Starts=*/false);
  if (Marks.contains("++"))
    changeActivation(/*Starts=*/true);
  if (ActivatesItself && Marks.trim().empty())
    changeActivation(/*Starts=*/!A->IsDotted);
  return true;
}

bool PlantUMLParser::parseParticipant(StringRef Line) {
  StringRef Text = Line;
  bool IsCreated = consumeKeyword(Text, "create");
  if (!consumeKeyword(Text, ParticipantKinds) && !IsCreated)
    return false;
  Party P = consumeParty(Text);
  // A stereotype may stand before the alias.
  if (!consumeBetween(Text, "<<", ">>").empty())
    if (Text = Text.ltrim(); consumeKeyword(Text, "as"))
      P = {consumeName(Text), P.Name};
  if (!declare(P))
    return false;
  if (Text.ends_with("["))
    while (!Rest.empty() && !takeLine().ends_with("]"))
      ;
  return true;
}

bool PlantUMLParser::parseActivation(StringRef Line) {
  StringRef Text = Line;
  if (consumeKeyword(Text, "autoactivate")) {
    ActivatesItself = !Text.equals_insensitive("off");
  } else if (consumeKeyword(Text, "activate")) {
    changeActivation(/*Starts=*/true);
  } else if (consumeKeyword(Text, "deactivate")) {
    changeActivation(/*Starts=*/false);
  } else if (consumeKeyword(Text, "return")) {
    std::optional<Call> Answered =
        Activations.empty() ? LastCall : Activations.back();
    changeActivation(/*Starts=*/false);
    if (!Answered) {
      Diagram.error(Line, "'return' follows no message");
      return true;
    }
    if (Text.starts_with("#"))
      Text = Text.drop_until(llvm::isSpace);
    SmallVector<unsigned, 1> Receivers;
    if (Answered->Caller)
      Receivers.push_back(*Answered->Caller);
    Diagram.addMessage(Answered->Callee, Receivers, Text, Line);
    LastCall = {Answered->Callee, Answered->Caller};
  } else if (!consumeName(Text).empty() &&
             (Text.starts_with("++") || Text == "--")) {
    changeActivation(/*Starts=*/Text != "--");
  } else {
    return false;
  }
  return true;
}

bool PlantUMLParser::parseBlock(StringRef Line) {
  StringRef Word = Line.take_while(llvm::isAlnum);
  auto Is = [&](ArrayRef<StringRef> Keywords) {
    return consumeKeyword(Line, Keywords);
  };
  if (Is({"alt"})) {
    Diagram.open(Block::Alt, Word);
  } else if (Is({"opt"})) {
    Diagram.open(Block::Opt, Word);
  } else if (Is({"loop"})) {
    Diagram.openLoop(
        Word, Line.starts_with("#") ? Line.drop_until(llvm::isSpace) : Line);
  } else if (Is({"par", "par2"})) {
    Diagram.open(Block::Par, Word);
  } else if (Is({"group", "partition"})) {
    // A group with the title of one of UML's operators is drawn as that.
    std::string Title = Line.split('[').first.trim().lower();
    if (llvm::is_contained({"alt", "opt", "loop", "par", "break", "critical"},
                           Title))
      return parseBlock(Line);
    if (llvm::is_contained({"neg", "assert", "strict", "ignore", "consider"},
                           Title))
      Diagram.refuse(Line, "the operator " + quote(Line),
                     "use 'alt', 'opt', 'loop' or 'par'");
    Diagram.open(Block::Decoration, Word);
  } else if (Is({"break", "critical"})) {
    Diagram.refuse(Word, quote(Word), "use 'alt', 'opt', 'loop' or 'par'");
    Diagram.open(Block::Alt, Word);
  } else if (Is({"else", "also"})) {
    Diagram.divide({Block::Alt, Block::Opt, Block::Par}, Word);
  } else if (Is({"end"})) {
    if (!Is({"box"}))
      Diagram.close(Word);
  } else if (Is({"ref"})) {
    Diagram.refuse(Word, "'ref'",
                   "put the messages of that diagram in its place");
    if (!Line.contains(':'))
      skipUntilEnd(Word, {"ref", ""});
  } else {
    return false;
  }
  return true;
}

static bool hasColonOutsideQuotes(StringRef Text) {
  bool IsQuoted = false;
  return llvm::any_of(
      Text, [&](char C) { return !(IsQuoted ^= C == '"') && C == ':'; });
}

bool PlantUMLParser::parseDecoration(StringRef Line) {
  StringRef Text = Line.ltrim("/& \t");
  if (consumeKeyword(Text, {"note", "hnote", "rnote"})) {
    if (!hasColonOutsideQuotes(Text) && !Text.starts_with("\""))
      skipUntilEnd(Line, {"note", "hnote", "rnote"});
    return true;
  }
  Text = Line;
  consumeKeyword(Text, {"left", "right", "center"});
  for (StringRef Caption : {"title", "header", "footer", "caption", "legend"}) {
    if (!consumeKeyword(Text, Caption))
      continue;
    while (Caption == "legend" &&
           consumeKeyword(Text, {"top", "bottom", "left", "right", "center"}))
      ;
    if (Text.empty())
      skipUntilEnd(Line, Caption);
    return true;
  }
  Text = Line;
  if (consumeKeyword(Text, {"skinparam", "sprite"})) {
    skipBraces(Line);
    return true;
  }
  if (Line.starts_with_insensitive("<style>")) {
    if (!Line.contains("</style>"))
      Diagram.skipUntil(Rest, Line, "</style>");
    return true;
  }
  return Line.starts_with("==") || Line.starts_with("...") ||
         Line.starts_with("…") || Line.starts_with("||") ||
         consumeKeyword(Text, {"autonumber", "box", "endbox", "destroy",
                               "footbox", "hide", "show", "ignore", "mainframe",
                               "minwidth", "newpage", "rotate", "scale", "skin",
                               "url", "!pragma", "!theme", "!option"});
}

void PlantUMLParser::parseStatement(StringRef Line) {
  if (Line.empty() || parseMessage(Line) || parseParticipant(Line) ||
      parseBlock(Line) || parseActivation(Line) || parseDecoration(Line))
    return;
  StringRef Word = Line.take_until(llvm::isSpace);
  if (Line.starts_with("!"))
    Diagram.refuse(Word, "the preprocessor's " + quote(Word),
                   "expand it with 'plantuml -preproc'");
  else
    Diagram.error(Line,
                  quote(Line) + " is not a statement of a sequence diagram");
}

Expected<std::unique_ptr<Model>> PlantUMLParser::parse() {
  // PlantUML reads only what lies between its two marks.
  auto SkipToStart = [&] {
    while (!Rest.empty())
      if (StringRef Line = takeLine();
          Line.starts_with_insensitive("@startuml"))
        return Line;
    return StringRef();
  };
  if (Rest.contains_insensitive("@startuml"))
    SkipToStart();
  while (!Rest.empty() && !Diagram.hasGivenUp()) {
    StringRef Line = takeLine();
    if (Line.starts_with_insensitive("@enduml"))
      break;
    parseStatement(Line);
  }
  if (StringRef Second = SkipToStart(); !Second.empty())
    Diagram.refuse(Second, "a second diagram in one file",
                   "give each a file of its own");
  return Diagram.finish();
}

Expected<std::unique_ptr<Model>>
trace::parsePlantUML(const SourceFile &Source) {
  return PlantUMLParser(Source).parse();
}
