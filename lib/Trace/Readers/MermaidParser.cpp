//===- MermaidParser.cpp - Read Mermaid's sequence diagrams ---------------===//

#include "Readers/DiagramBuilder.h"
#include "ts/Support/Text.h"
#include "ts/Trace/Readers.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"

using namespace ts;
using namespace ts::trace;

namespace {
class MermaidParser {
public:
  explicit MermaidParser(const SourceFile &Source)
      : Diagram(Source), Rest(Diagram.getSource().getText()) {}
  Expected<std::unique_ptr<Model>> parse(bool IsMarkdown);

private:
  using Block = DiagramBuilder::Block;

  StringRef takeStatement();
  bool takeHeader();
  bool findFencedDiagram();
  void parseStatement(StringRef Statement);
  bool parseKeyword(StringRef Statement);
  void parseParticipant(StringRef Text, StringRef Statement);
  bool parseMessage(StringRef Statement);

  DiagramBuilder Diagram;
  StringRef Rest;
};
} // namespace

/// The length of the entity, such as `#59;` or `&amp;`, that \p Text starts
/// with.
static size_t measureEntity(StringRef Text) {
  if (!Text.starts_with("#") && !Text.starts_with("&"))
    return 0;
  size_t Name = Text.drop_front().take_while(llvm::isAlnum).size();
  return Name && Text.substr(Name + 1).starts_with(";") ? Name + 2 : 0;
}

static std::string decodeEntities(StringRef Text) {
  static constexpr std::pair<StringRef, char> Named[] = {
      {"amp", '&'},   {"lt", '<'},   {"gt", '>'},   {"quot", '"'},
      {"apos", '\''}, {"nbsp", ' '}, {"semi", ';'}, {"num", '#'}};
  std::string Decoded;
  while (!Text.empty()) {
    StringRef Piece = Text.take_front(std::max<size_t>(measureEntity(Text), 1));
    Text = Text.drop_front(Piece.size());
    StringRef Name = Piece.slice(1, Piece.size() - 1);
    char Bytes[UNI_MAX_UTF8_BYTES_PER_CODE_POINT], *End = Bytes;
    if (unsigned Code;
        !Name.getAsInteger(10, Code) && llvm::ConvertCodePointToUTF8(Code, End))
      Decoded.append(Bytes, End);
    else if (auto Known = std::ranges::find(Named, Name,
                                            &std::pair<StringRef, char>::first);
             Known != std::end(Named))
      Decoded += Known->second;
    else
      Decoded += Piece;
  }
  return Decoded;
}

/// Up to the next `;` or the end of the line, less comments and directives.
StringRef MermaidParser::takeStatement() {
  while (true) {
    Rest = Rest.ltrim("; \t\r\n");
    if (Rest.starts_with("%%{"))
      Diagram.skipUntil(Rest, Rest.take_front(3), "}%%");
    else if (Rest.starts_with("%%") || Rest.starts_with("#"))
      Rest = Rest.substr(Rest.find_first_of("\r\n"));
    else
      break;
  }
  size_t Size = 0;
  while (Size < Rest.size() && !StringRef(";\r\n").contains(Rest[Size]) &&
         !(Size && llvm::isSpace(Rest[Size - 1]) &&
           Rest.substr(Size).starts_with("%%")))
    Size += std::max<size_t>(measureEntity(Rest.substr(Size)), 1);
  StringRef Statement = Rest.take_front(Size);
  Rest = Rest.drop_front(Size);
  return Statement.rtrim();
}

/// Takes the front matter, if any, and `sequenceDiagram`.
bool MermaidParser::takeHeader() {
  Rest = Rest.ltrim();
  if (Rest.consume_front("---"))
    while (!Rest.empty()) {
      Rest = Rest.substr(Rest.find_first_of("\r\n")).ltrim();
      if (Rest.consume_front("---"))
        break;
    }
  StringRef Header = takeStatement();
  if (!consumeKeyword(Header, "sequenceDiagram"))
    return false;
  if (!Header.empty())
    Rest = StringRef(Header.begin(), Rest.end() - Header.begin());
  return true;
}

/// Narrows Rest to the statements of a Markdown file's one sequence diagram.
bool MermaidParser::findFencedDiagram() {
  const SourceFile &Source = Diagram.getSource();
  std::optional<StringRef> Found;
  StringRef Fence, Opener;
  auto Close = [&](const char *End) {
    Rest = StringRef(Opener.end(), End - Opener.end());
    StringRef Language = Opener.drop_front(Fence.size()).ltrim(" {");
    if (!consumeKeyword(Language, "mermaid") || !takeHeader())
      return;
    if (Found)
      Diagram.refuse(Opener, "a second sequence diagram in one file",
                     "give each a file of its own");
    Found = Rest;
  };
  for (StringRef Lines = Source.getText().ltrim(); !Lines.empty();
       Lines = Lines.ltrim()) {
    StringRef Line = Lines.take_front(Lines.find_first_of("\r\n"));
    Lines = Lines.drop_front(Line.size());
    StringRef Marks = Line.take_while([&](char C) {
      return C == Line.front() && StringRef("`~:").contains(C);
    });
    if (Marks.size() < 3)
      continue;
    if (Fence.empty()) {
      // Colons also fence the admonitions that a diagram may stand in.
      if (Marks.front() == ':' && !Line.contains_insensitive("mermaid"))
        continue;
      Fence = Marks;
      Opener = Line;
    } else if (Marks.starts_with(Fence) && Line.rtrim() == Marks) {
      Close(Line.begin());
      Fence = {};
    }
  }
  if (!Fence.empty())
    Close(Source.getText().end());
  Rest = Found.value_or(StringRef());
  return Found.has_value();
}

/// `a`, `a as A b`, or either with `@{ "type": "queue" }` after the name.
void MermaidParser::parseParticipant(StringRef Text, StringRef Statement) {
  size_t Settings = Text.find("@{");
  size_t As = Text.find_insensitive(
      " as ", Settings == StringRef::npos ? 0 : Text.find('}', Settings));
  StringRef Name = Text.take_front(std::min(Settings, As)).trim();
  if (Name.empty())
    return Diagram.error(Statement, "expected the name of a participant");
  unsigned Lifeline = Diagram.getParticipant(Name);
  StringRef Shown = Text.substr(As).substr(4);
  if (Shown.empty())
    Shown = Text.substr(Settings)
                .split("\"alias\"")
                .second.split('"')
                .second.split('"')
                .first;
  Diagram.addAlias(Lifeline, decodeEntities(Shown.empty() ? Name : Shown));
}

bool MermaidParser::parseMessage(StringRef Statement) {
  // Each stands before those that it holds. A name may have `-x` in it.
  static constexpr StringRef Arrows[] = {
      "<<-->>", "<<->>", "->>",  "->",  "-)",    "-|\\", "-|/", "-\\\\",
      "-//",    "/|-",   "\\|-", "//-", "\\\\-", "-x",   "-X"};
  auto [Ends, Label] = Statement.split(':');
  const StringRef *Arrow = llvm::find_if(
      Arrows, [&, Ends = Ends](StringRef A) { return Ends.contains(A); });
  if (Arrow == std::end(Arrows))
    return false;
  auto [Left, Right] = Ends.split(*Arrow);
  StringRef Where(Left.end(), Arrow->size());
  Left = Left.rtrim("- \t");
  Left.consume_back("()");
  Right = Right.ltrim("+- \t");
  Right.consume_front("()");
  Left = Left.trim();
  Right = Right.ltrim("+-").trim();
  if (Left.empty() || Right.empty() || Right.contains("->") ||
      Left.contains("->"))
    return false;
  if (Arrow->starts_with("<<")) {
    Diagram.refuse(Where, "an arrow with two heads",
                   "draw each message by itself");
    return true;
  }
  unsigned From = Diagram.getParticipant(Left),
           To = Diagram.getParticipant(Right);
  if (!Arrow->starts_with("-"))
    std::swap(From, To);
  Label = Label.ltrim();
  if (!Label.consume_front("wrap:"))
    Label.consume_front("nowrap:");
  Diagram.addMessage(From, To, decodeEntities(Label), Where);
  return true;
}

bool MermaidParser::parseKeyword(StringRef Statement) {
  StringRef Word =
      Statement.take_while([](char C) { return llvm::isAlnum(C) || C == '_'; });
  StringRef Text = Statement.drop_front(Word.size());
  // A participant may be called `link` or `loop-service`.
  if (Text.starts_with("-") || Text.ltrim().starts_with("->") ||
      Text.ltrim().starts_with("-->"))
    return false;
  Text = Statement;
  auto Is = [&](ArrayRef<StringRef> Keywords) {
    return consumeKeyword(Text, Keywords);
  };
  bool IsCreated = Is({"create"});
  if (Is({"participant", "actor"})) {
    parseParticipant(Text, Statement);
  } else if (IsCreated) {
    return false;
  } else if (Is({"alt"})) {
    Diagram.open(Block::Alt, Word);
  } else if (Is({"opt"})) {
    Diagram.open(Block::Opt, Word);
  } else if (Is({"loop"})) {
    Diagram.openLoop(Word, Text);
  } else if (Is({"par", "par_over"})) {
    Diagram.open(Block::Par, Word);
  } else if (Is({"rect", "box"})) {
    Diagram.open(Block::Decoration, Word);
  } else if (Is({"break", "critical"})) {
    Diagram.refuse(Word, quote(Word), "use 'alt', 'opt', 'loop' or 'par'");
    Diagram.open(Block::Alt, Word);
  } else if (Is({"else", "option"})) {
    Diagram.divide(Block::Alt, Word);
  } else if (Is({"and"})) {
    Diagram.divide(Block::Par, Word);
  } else if (Is({"end"})) {
    Diagram.close(Word);
  } else if (Is({"accDescr"})) {
    if (Text.starts_with("{") && !Text.contains('}'))
      Diagram.skipUntil(Rest, Word, "}");
  } else if (!Is({"title", "accTitle"})) {
    // As in `Link service->>db: get`, which is a message.
    StringRef Ends = Statement.split(':').first;
    return !Ends.contains("->") && !Ends.contains("-)") &&
           !Ends.contains(" -x") &&
           Is({"note", "autonumber", "activate", "deactivate", "destroy",
               "link", "links", "properties", "details"});
  }
  return true;
}

void MermaidParser::parseStatement(StringRef Statement) {
  if (!Statement.empty() && !parseKeyword(Statement) &&
      !parseMessage(Statement))
    Diagram.error(Statement, quote(Statement) +
                                 " is not a statement of a sequence diagram");
}

Expected<std::unique_ptr<Model>> MermaidParser::parse(bool IsMarkdown) {
  StringRef Start = Rest.ltrim().take_until(llvm::isSpace);
  if (IsMarkdown ? !findFencedDiagram() : !takeHeader()) {
    Diagram.error(
        Start, IsMarkdown
                   ? "no 'mermaid' block in this file holds a 'sequenceDiagram'"
                   : "expected 'sequenceDiagram'; no other kind of diagram is "
                     "a model");
    return Diagram.finish();
  }
  while (!Rest.empty() && !Diagram.hasGivenUp())
    parseStatement(takeStatement());
  return Diagram.finish();
}

Expected<std::unique_ptr<Model>> trace::parseMermaid(const SourceFile &Source,
                                                     bool IsMarkdown) {
  return MermaidParser(Source).parse(IsMarkdown);
}
