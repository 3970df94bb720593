//===- Scanner.cpp - The tokens of models and multi-traces ----------------===//

#include "Readers/Scanner.h"
#include "ts/Support/Limits.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"
#include <clocale>
#include <cwctype>

using namespace ts;
using namespace ts::trace;

static constexpr unsigned MaxErrors = 20;

/// The first character of \p Text and its size. A stray byte is character 0.
static std::pair<llvm::UTF32, size_t> decode(StringRef Text) {
  const llvm::UTF8 *Next = Text.bytes_begin();
  llvm::UTF32 Code;
  if (llvm::convertUTF8Sequence(&Next, Text.bytes_end(), &Code,
                                llvm::strictConversion) != llvm::conversionOK)
    return {0, 1};
  return {Code, Next - Text.bytes_begin()};
}

static bool isInClass(llvm::UTF32 Code, const char *Class) {
  static locale_t Unicode = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
  return Unicode && iswctype_l(Code, wctype_l(Class, Unicode), Unicode);
}

/// The length of the letters, digits and underscores that start \p Text.
static size_t measureWord(StringRef Text) {
  StringRef Rest = Text;
  while (true) {
    Rest = Rest.drop_while([](char C) { return llvm::isAlnum(C) || C == '_'; });
    if (Rest.empty() || llvm::isASCII(Rest.front()))
      break;
    auto [Code, Size] = decode(Rest);
    if (!isInClass(Code, "alpha") && !isInClass(Code, "combining"))
      break;
    Rest = Rest.drop_front(Size);
  }
  return Text.size() - Rest.size();
}

Scanner::Scanner(const SourceFile &Source)
    : Diags(Source), Rest(Source.getText()), LastEnd(Rest.begin()) {
  skipBlanks();
}

void Scanner::moveTo(const char *Position) {
  if (!HasStopped)
    Rest = StringRef(Position, Rest.end() - Position);
}

StringRef Scanner::since(const char *Start) const {
  return {Start, static_cast<size_t>(std::max(LastEnd, Start) - Start)};
}

void Scanner::skipBlanks() {
  constexpr StringRef NoBreakSpace = "\u00a0";
  while (true) {
    Rest = Rest.drop_while(llvm::isSpace);
    if (sees("//")) {
      Rest = Rest.drop_until([](char C) { return C == '\n' || C == '\r'; });
    } else if (sees("/*")) {
      size_t End = Rest.find("*/", 2);
      if (End == StringRef::npos)
        return syntaxError(Rest.take_front(2), "this comment is never closed");
      Rest = Rest.drop_front(End + 2);
    } else if (!Rest.consume_front(NoBreakSpace)) {
      return;
    }
  }
}

StringRef Scanner::take(size_t Size) {
  StringRef Token = Rest.take_front(Size);
  Rest = Rest.drop_front(Token.size());
  LastEnd = Token.end();
  skipBlanks();
  return Token;
}

StringRef Scanner::peekToken() const {
  if (atEnd())
    return Rest;
  size_t Sign = sees("@") || sees("#");
  size_t Word = measureWord(Rest.drop_front(Sign));
  return Rest.take_front(Word ? Sign + Word : decode(Rest).second);
}

bool Scanner::accept(StringRef Symbol) {
  if (!sees(Symbol))
    return false;
  take(Symbol.size());
  return true;
}

void Scanner::expect(StringRef Symbol) {
  if (!accept(Symbol))
    expected("'" + Symbol + "'");
}

StringRef Scanner::peekName() const {
  bool CanStart = !atEnd() && !llvm::isDigit(Rest.front()) && !sees("_");
  return Rest.take_front(CanStart ? measureWord(Rest) : 0);
}

bool Scanner::acceptWord(StringRef Word) {
  return sees(Word) && peekToken() == Word && accept(Word);
}

StringRef Scanner::expectName(StringRef What) {
  StringRef Name = peekName();
  if (Name.empty())
    expected("the name of a " + What);
  return take(Name.size());
}

std::optional<unsigned> Scanner::expectOneOf(ArrayRef<StringRef> Words) {
  for (auto [Index, Word] : llvm::enumerate(Words))
    if (acceptWord(Word))
      return Index;
  expected("'" + llvm::join(Words.drop_back(), "', '") + "' or '" +
           Words.back() + "'");
  return std::nullopt;
}

std::optional<Literal> Scanner::acceptNumber() {
  size_t Size = Rest.take_while(llvm::isDigit).size();
  if (Size == 0)
    return std::nullopt;
  bool IsReal = Rest.drop_front(Size).starts_with(".");
  if (IsReal)
    Size += 1 + Rest.drop_front(Size + 1).take_while(llvm::isDigit).size();
  StringRef Text = take(Size);
  Literal Number{IsReal ? Type::Float : Type::Integer};
  if (Size - IsReal > limits::LiteralDigits)
    error(Text, "this number has more than the limit of " +
                    Twine(limits::LiteralDigits) + " digits");
  else
    Number.Number = Rational::fromDecimal(Text);
  return Number;
}

std::optional<Literal> Scanner::acceptString() {
  if (!sees("\""))
    return std::nullopt;
  size_t End = Rest.find('"', 1);
  if (End == StringRef::npos) {
    syntaxError(Rest.take_front(), "this string is never closed");
    return std::nullopt;
  }
  StringRef Text = take(End + 1);
  const llvm::UTF8 *Start = Text.bytes_begin();
  if (!llvm::isLegalUTF8String(&Start, Text.bytes_end()))
    error(Text, "this string is not UTF-8; save the file as UTF-8");
  return Literal{Type::String, 0, Text.drop_front().drop_back()};
}

std::optional<Literal> Scanner::acceptLiteral() {
  if (accept("⊤"))
    return Literal{Type::Bool, 1};
  if (accept("⊥"))
    return Literal{Type::Bool, 0};
  return sees("\"") ? acceptString() : acceptNumber();
}

uint64_t Scanner::expectCount() {
  StringRef Digits = Rest.take_while(llvm::isDigit);
  if (Digits.empty())
    expected("a whole number");
  uint64_t Count;
  return take(Digits.size()).getAsInteger(10, Count) ? UINT64_MAX : Count;
}

void Scanner::skipPast(StringRef Closer) {
  while (!atEnd() && !accept(Closer))
    take(sees("\"") ? std::min(Rest.find('"', 1), Rest.size()) + 1 : 1);
}

void Scanner::parseList(StringRef Separator, StringRef Closer,
                        function_ref<void()> ParseItem) {
  if (accept(Closer))
    return;
  do
    ParseItem();
  while (accept(Separator) && !(Separator == ";" && sees(Closer)));
  if (!accept(Closer))
    expected("'" + Separator + "' or '" + Closer + "'");
}

void Scanner::nest(function_ref<void()> Parse) {
  if (Depth == limits::Nesting)
    return syntaxError(peekToken(), "nested more deeply than the limit of " +
                                        Twine(limits::Nesting));
  ++Depth;
  Parse();
  --Depth;
}

void Scanner::error(StringRef Range, const Twine &Message) {
  if (Diags.getNumErrors() + 1 == MaxErrors)
    syntaxError(Range, Message);
  else if (!HasStopped)
    Diags.error(Range, Message);
}

void Scanner::repeated(StringRef Range, const Twine &Message,
                       StringRef Earlier) {
  error(Range, Message);
  if (!HasStopped)
    Diags.note(Earlier, "the first is here");
}

void Scanner::syntaxError(StringRef Range, const Twine &Message) {
  if (!std::exchange(HasStopped, true))
    Diags.error(Range, Message);
  Rest = Rest.drop_front(Rest.size());
}

void Scanner::expected(const Twine &What) {
  if (atEnd())
    return syntaxError({LastEnd, 0},
                       "expected " + What + ", but the file ends");
  bool IsText = decode(Rest).first != 0;
  syntaxError(peekToken(), "expected " + What + ", not " + quote(peekToken()) +
                               (IsText ? "" : "; save the file as UTF-8"));
}

void trace::parseLifeline(Scanner &In, Model &M) {
  StringRef Name = In.expectName("lifeline");
  if (M.Lifelines.size() == MaxLifelines)
    In.syntaxError(Name, "more than the limit of " + Twine(MaxLifelines) +
                             " lifelines");
  In.declare(M.Lifelines, {Name});
}

const Action *trace::addAction(Scanner &In, Model &M, Action A) {
  A.LabelId = M.addLabel(A);
  if (A.LabelId > MaxLabels)
    In.syntaxError({In.getPosition(), 0}, "more than the limit of " +
                                              Twine(MaxLabels) +
                                              " different actions");
  return &M.Actions.emplace_back(std::move(A));
}

void trace::checkArity(Scanner &In, StringRef Range, const Message &M,
                       size_t Given) {
  if (Given != M.Parameters.size())
    In.error(Range, quote(M.Name) + " takes " +
                        countOf(M.Parameters.size(), "argument") + ", not " +
                        Twine(Given));
}

void trace::checkAssignable(Scanner &In, StringRef Range, Type From, Type To) {
  if (!isAssignable(From, To))
    In.error(Range, "expected type " + getName(To) + ", but " + quote(Range) +
                        " has type " + getName(From));
}
