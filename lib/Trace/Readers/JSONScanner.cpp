//===- JSONScanner.cpp - Walk JSON without building it --------------------===//

#include "Readers/JSONScanner.h"
#include "ts/Support/Limits.h"
#include "ts/Trace/Rational.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/JSON.h"

using namespace ts;
using namespace ts::trace;

JSONScanner::JSONScanner(StringRef Text, llvm::BumpPtrAllocator &Scratch)
    : Rest(Text), Scratch(Scratch) {
  take(0);
}

void JSONScanner::fail(const char *Where, const Twine &Message) {
  if (!ErrorAt) {
    ErrorAt = Where;
    ErrorMessage = Message.str();
  }
  Rest = Rest.drop_front(Rest.size());
}

StringRef JSONScanner::take(size_t Size) {
  StringRef Token = Rest.take_front(Size);
  LastEnd = Token.end();
  while (Size < Rest.size() && llvm::isSpace(Rest[Size]))
    ++Size;
  Rest = Rest.drop_front(Size);
  return Token;
}

bool JSONScanner::accept(char Mark) {
  if (Rest.empty() || Rest.front() != Mark)
    return false;
  take(1);
  return true;
}

JSONScanner::Kind JSONScanner::peek() const {
  switch (Rest.empty() ? 'n' : Rest.front()) {
  case '{':
    return Object;
  case '[':
    return Array;
  case '"':
    return String;
  case 't':
  case 'f':
    return Bool;
  case 'n':
    return Null;
  default:
    return Number;
  }
}

void JSONScanner::readList(char Open, char Close,
                           function_ref<void()> ReadEntry) {
  if (peek() == Null)
    return skipValue();
  if (!accept(Open))
    return fail(getPosition(), Open == '{' ? "expected a JSON object"
                                           : "expected a JSON array");
  if (accept(Close))
    return;
  if (Depth == limits::Nesting)
    return fail(getPosition(), "the JSON nests deeper than the limit of " +
                                   Twine(limits::Nesting));
  ++Depth;
  do
    ReadEntry();
  while (accept(','));
  --Depth;
  if (!accept(Close))
    fail(getPosition(),
         "malformed JSON: expected ',' or '" + Twine(Close) + "'");
}

void JSONScanner::readObject(function_ref<void(StringRef)> ReadMember) {
  readList('{', '}', [&] {
    if (peek() != String)
      return fail(getPosition(), "malformed JSON: expected a key in quotes");
    StringRef Key = readText();
    if (!accept(':'))
      return fail(getPosition(), "malformed JSON: expected ':'");
    ReadMember(Key);
  });
}

void JSONScanner::readArray(function_ref<void()> ReadItem) {
  readList('[', ']', ReadItem);
}

/// With its quotes; or nothing, after an error.
StringRef JSONScanner::takeString() {
  size_t End = 1;
  while (End < Rest.size() && Rest[End] != '"')
    End += Rest[End] == '\\' ? 2 : 1;
  if (End < Rest.size())
    return take(End + 1);
  fail(getPosition(), "malformed JSON: this string is never closed");
  return {};
}

StringRef JSONScanner::takeWord() {
  size_t Size = 0;
  while (Size < Rest.size() &&
         (llvm::isAlnum(Rest[Size]) || Rest[Size] == '-' || Rest[Size] == '+' ||
          Rest[Size] == '.'))
    ++Size;
  StringRef Word = take(Size), Unsigned = Word.ltrim('-');
  // Python's logs may have the last two.
  if ((Unsigned.empty() || !llvm::isDigit(Unsigned.front())) &&
      !llvm::is_contained({"true", "false", "null", "NaN", "Infinity"},
                          Unsigned))
    fail(Word.begin(), "malformed JSON: expected a value");
  return Word;
}

void JSONScanner::skipValue() {
  Kind Next = peek();
  if (Next == Object)
    readObject([&](StringRef) { skipValue(); });
  else if (Next == Array)
    readArray([&] { skipValue(); });
  else if (Next == String)
    takeString();
  else
    takeWord();
}

StringRef JSONScanner::readText() {
  const char *Start = getPosition();
  Kind Next = peek();
  skipValue();
  if (hasFailed() || Next == Null)
    return {};
  StringRef Written(Start, LastEnd - Start);
  if (Next == Number && Written.find_first_of(".eE") != StringRef::npos)
    if (std::optional<Rational> Value = Rational::parse(Written))
      return StringRef(Value->toString()).copy(Scratch);
  if (Next != String)
    return Written;
  if (!Written.contains('\\'))
    return Written.drop_front().drop_back();
  Expected<llvm::json::Value> Decoded = llvm::json::parse(Written);
  if (Decoded)
    return Decoded->getAsString()->copy(Scratch);
  llvm::consumeError(Decoded.takeError());
  fail(Start, "malformed JSON: a bad escape in this string");
  return {};
}
