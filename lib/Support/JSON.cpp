//===- JSON.cpp - Reading JSON from strangers -----------------------------===//

#include "ts/Support/JSON.h"
#include "ts/Support/Diagnostics.h"
#include "ts/Support/Text.h"
#include "llvm/ADT/StringSet.h"

using namespace ts;

/// LLVM's parser recurses, and none of our formats nests deeply.
static constexpr unsigned MaxDepth = 64;

static SourceLoc findExcessNesting(StringRef Text) {
  SourceLoc Loc{1, 0};
  unsigned Depth = 0;
  bool InString = false, IsEscaped = false;
  for (char C : Text) {
    Loc = C == '\n' ? SourceLoc{Loc.Line + 1, 0}
                    : SourceLoc{Loc.Line, Loc.Column + 1};
    if (InString) {
      InString = IsEscaped || C != '"';
      IsEscaped = !IsEscaped && C == '\\';
    } else if (C == '"') {
      InString = true;
    } else if (C == ']' || C == '}') {
      Depth -= Depth > 0;
    } else if ((C == '[' || C == '{') && ++Depth > MaxDepth) {
      return Loc;
    }
  }
  return {};
}

Expected<json::Value> ts::parseJSON(StringRef Text, StringRef File,
                                    unsigned FirstLine) {
  if (SourceLoc Loc = findExcessNesting(Text); Loc.isValid())
    return makeError(File, {Loc.Line + FirstLine - 1, Loc.Column},
                     "the JSON nests deeper than the limit of " +
                         Twine(MaxDepth));
  Expected<json::Value> Parsed = json::parse(Text);
  if (Parsed)
    return Parsed;

  // The place is only to be had from the text: "[line:column, byte=N]: cause".
  std::string Report = llvm::toString(Parsed.takeError());
  auto [Place, Cause] = StringRef(Report).drop_front().split("]: ");
  unsigned Line = 1, Column = 1;
  Place.consumeInteger(10, Line);
  Place.drop_front().split(',').first.getAsInteger(10, Column);
  return makeError(File, {Line + FirstLine - 1, std::max(Column, 1U)},
                   "malformed JSON: " + Cause.take_front().lower() +
                       Cause.drop_front());
}

static constexpr StringRef Space = " \t\r\n";

/// The string that \p Text starts with, quotes and all.
static StringRef takeString(StringRef Text) {
  auto IsEscaped = [&](size_t At) {
    return (At - Text.take_front(At).rtrim('\\').size()) % 2 == 1;
  };
  size_t End = Text.find('"', 1);
  while (End != StringRef::npos && IsEscaped(End))
    End = Text.find('"', End + 1);
  return End == StringRef::npos ? Text : Text.take_front(End + 1);
}

/// \p Text up to the ',' or the bracket that ends its first value.
static StringRef takeValue(StringRef Text) {
  size_t End = 0;
  for (unsigned Depth = 0; End < Text.size();) {
    char C = Text[End];
    if (Depth == 0 && (C == ',' || C == '}' || C == ']'))
      break;
    if (C == '{' || C == '[')
      ++Depth;
    else if (C == '}' || C == ']')
      --Depth;
    End += C == '"' ? takeString(Text.substr(End)).size() : 1;
  }
  return Text.take_front(End).rtrim(Space);
}

static std::string decodeKey(StringRef Quoted) {
  if (Quoted.contains('\\'))
    if (std::optional<json::Value> Key =
            llvm::expectedToOptional(json::parse(Quoted)))
      return Key->getAsString()->str();
  return Quoted.slice(1, Quoted.size() - 1).str();
}

static std::string describeRepeat(StringRef Key) {
  return "the key " + quote(Key) + " is repeated";
}

Error ts::checkKeysAreUnique(StringRef Text, StringRef File) {
  SmallVector<llvm::StringSet<>, 4> Open;
  for (StringRef Rest = Text; !Rest.empty();) {
    StringRef Token = Rest[0] == '"' ? takeString(Rest) : Rest.take_front();
    Rest = Rest.drop_front(Token.size());
    if (Token[0] == '{')
      Open.emplace_back();
    else if (Token[0] == '}')
      Open.pop_back();
    if (Token[0] != '"' || !Rest.ltrim(Space).starts_with(":") ||
        Open.back().insert(decodeKey(Token)).second)
      continue;
    StringRef Before = Text.take_front(Token.begin() - Text.begin());
    return makeError(
        File,
        {static_cast<uint32_t>(Before.count('\n') + 1),
         static_cast<uint32_t>(Before.size() - Before.rfind('\n'))},
        describeRepeat(decodeKey(Token)));
  }
  return Error::success();
}

Expected<json::Value> ts::parseJSONIn(const SourceFile &Source,
                                      StringRef Piece) {
  Expected<json::Value> Parsed = parseJSON(Piece, Source.getName());
  Error E =
      Parsed ? checkKeysAreUnique(Piece, Source.getName()) : Parsed.takeError();
  if (!E)
    return Parsed;
  Diagnostic D = takeDiagnostics(std::move(E), Source.getName()).front();
  SourceLoc Start = Source.locate(Piece.begin());
  return makeError(D.File,
                   {Start.Line + D.Loc.Line - 1,
                    D.Loc.Column + (D.Loc.Line == 1 ? Start.Column - 1 : 0)},
                   D.Message);
}

/// What people put where JSON wants an object or a key. It quotes nothing,
/// since the text may hold secrets.
static StringRef explainSlip(StringRef Rest) {
  if (Rest.empty())
    return ", but the text ends here";
  if (Rest.starts_with("/") || Rest.starts_with("#"))
    return "; JSON has no comments";
  if (Rest.starts_with("```"))
    return "; remove the Markdown fence";
  return Rest.starts_with("}") ? "; no comma may follow the last member" : "";
}

Error ts::forEachMember(const SourceFile &Source, StringRef Object,
                        function_ref<Error(const JSONMember &)> Visit) {
  StringRef Rest = Object;
  auto Accept = [&](StringRef Mark) {
    Rest = Rest.ltrim(Space);
    return Rest.consume_front(Mark);
  };
  auto Fail = [&](const char *Where, const Twine &Message) {
    return makeError(Source.getName(), Source.locate(Where), Message);
  };
  if (!Accept("{"))
    return Fail(Rest.begin(), "expected a JSON object" + explainSlip(Rest));
  llvm::StringSet<> Seen;
  while (!Accept("}")) {
    if (!Seen.empty() && !Accept(","))
      return Fail(Rest.begin(), "malformed JSON: expected ',' or '}'");
    Rest = Rest.ltrim(Space);
    if (!Rest.starts_with("\""))
      return Fail(Rest.begin(), "malformed JSON: expected a key in quotes" +
                                    explainSlip(Rest));
    StringRef KeyText = takeString(Rest);
    Rest = Rest.drop_front(KeyText.size());
    if (!Accept(":"))
      return Fail(Rest.begin(), "malformed JSON: expected ':'");
    Rest = Rest.ltrim(Space);
    JSONMember Member{decodeKey(KeyText), KeyText, takeValue(Rest)};
    Rest = Rest.drop_front(Member.Value.size());
    if (!Seen.insert(Member.Key).second)
      return Fail(KeyText.begin(), describeRepeat(Member.Key));
    if (Error E = Visit(Member))
      return E;
  }
  Rest = Rest.ltrim(Space);
  return Rest.empty()
             ? Error::success()
             : Fail(Rest.begin(), "malformed JSON: text after the object");
}

std::optional<BigInt> ts::readInteger(const json::Value &V) {
  if (std::optional<StringRef> Text = V.getAsString())
    return BigInt::parse(*Text);
  // Past 2^53, whatever wrote or read the number may have rounded it.
  std::optional<double> Number = V.getAsNumber();
  if (!Number || std::abs(*Number) >= 0x1p53)
    return std::nullopt;
  return V.getAsInteger();
}
