//===- JSON.cpp - Reading JSON from strangers -----------------------------===//

#include "ts/Support/JSON.h"
#include "ts/Support/Diagnostics.h"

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

std::optional<BigInt> ts::readInteger(const json::Value &V) {
  if (std::optional<StringRef> Text = V.getAsString())
    return BigInt::parse(*Text);
  // Past 2^53, whatever wrote or read the number may have rounded it.
  std::optional<double> Number = V.getAsNumber();
  if (!Number || std::abs(*Number) >= 0x1p53)
    return std::nullopt;
  return V.getAsInteger();
}
