//===- Lexer.cpp - The tokens of SimpleC ----------------------------------===//

#include "Lexer.h"
#include "ts/Support/Limits.h"
#include "ts/Support/Text.h"
#include "llvm/ADT/StringExtras.h"

using namespace ts;
using namespace ts::simplec;

static constexpr StringRef Keywords[] = {"int",
                                         "if",
                                         "else",
                                         "while",
                                         "return",
                                         "assert",
                                         "assume",
                                         "havoc",
                                         "requires",
                                         "ensures",
                                         "invariant",
                                         "candidate_requires",
                                         "candidate_ensures",
                                         "candidate_invariant",
                                         "candidateInvariant"};
static constexpr StringRef LongSymbols[] = {"\\result", "\\old", "<<", ">>",
                                            "<=",       ">=",    "==", "!=",
                                            "&&",       "||",    "++", "--"};

/// An unclosed comment is left in place.
static StringRef skipBlanks(StringRef Rest) {
  while (true) {
    Rest = Rest.ltrim(" \t\r\n\f");
    if (Rest.starts_with("//"))
      Rest = Rest.drop_until([](char C) { return C == '\n' || C == '\r'; });
    else if (size_t End =
                 Rest.starts_with("/*") ? Rest.find("*/", 2) : StringRef::npos;
             End != StringRef::npos)
      Rest = Rest.drop_front(End + 2);
    else
      return Rest;
  }
}

static Token scan(StringRef Rest, Diagnostics &Diags) {
  auto Fail = [&](StringRef Range, const Twine &Message) {
    Diags.error(Range, Message);
    return Token{Token::End, Range};
  };
  if (Rest.empty())
    return {Token::End, Rest};
  if (Rest.starts_with("/*"))
    return Fail(Rest.take_front(2), "this comment is never closed");
  if (StringRef Digits = Rest.take_while(llvm::isDigit); !Digits.empty())
    return Digits.size() <= limits::LiteralDigits
               ? Token{Token::Number, Digits}
               : Fail(Digits.take_front(),
                      "the number is longer than the limit of " +
                          Twine(limits::LiteralDigits) + " digits");
  if (StringRef Word =
          Rest.take_while([](char C) { return llvm::isAlnum(C) || C == '_'; });
      !Word.empty())
    return {llvm::is_contained(Keywords, Word) ? Token::Symbol : Token::Name,
            Word};
  for (StringRef Symbol : LongSymbols)
    if (Rest.starts_with(Symbol))
      return {Token::Symbol, Rest.take_front(Symbol.size())};
  if (StringRef("(){},;=?:+-*/%<>&^|!~").contains(Rest[0]))
    return {Token::Symbol, Rest.take_front()};
  return Fail(firstCharacter(Rest),
              "unexpected character " + quote(firstCharacter(Rest)));
}

std::vector<Token> simplec::tokenize(const SourceFile &Source,
                                     Diagnostics &Diags) {
  std::vector<Token> Tokens;
  StringRef Rest = Source.getText();
  do {
    Rest = skipBlanks(Rest);
    Rest = Rest.drop_front(Tokens.emplace_back(scan(Rest, Diags)).Text.size());
  } while (Tokens.back().Kind != Token::End);
  return Tokens;
}
