//===- Lexer.cpp - The tokens of .tsir ------------------------------------===//

#include "Lexer.h"
#include "Spelling.h"
#include "ts/Support/Limits.h"
#include "ts/Support/Text.h"
#include "llvm/ADT/StringExtras.h"

using namespace ts;
using namespace ts::tsir;

static bool endsLine(char C) { return C == '\n' || C == '\r'; }

StringRef Lexer::takeWhile(function_ref<bool(char)> Wanted) {
  StringRef Taken = Rest.take_while(Wanted);
  Rest = Rest.drop_front(Taken.size());
  return Taken;
}

bool Lexer::scanString(std::string &Text) {
  StringRef Opening = Rest.take_front();
  Rest = Rest.drop_front();
  while (true) {
    Text +=
        takeWhile([](char C) { return C != '"' && C != '\\' && !endsLine(C); });
    if (Rest.consume_front("\""))
      return true;
    if (!Rest.starts_with("\\")) {
      Diags.error(Opening, "this string is not closed on its line");
      return false;
    }
    if (Rest.consume_front("\\\\")) {
      Text += '\\';
    } else if (uint8_t Byte; Rest.size() > 2 && llvm::tryGetHexFromNibbles(
                                                    Rest[1], Rest[2], Byte)) {
      Text += static_cast<char>(Byte);
      Rest = Rest.drop_front(3);
    } else {
      Diags.error(Rest.take_front(),
                  "expected two hexadecimal digits or another backslash");
      return false;
    }
  }
}

Token::Kind Lexer::scan(std::string &Text) {
  if (Rest.empty())
    return Token::EndOfFile;
  StringRef First = Rest.take_front();
  if (!takeWhile(endsLine).empty())
    return Token::EndOfLine;
  if (First == "\"")
    return scanString(Text) ? Token::String : Token::Invalid;
  if (size_t Sigil = StringRef("@$%^").find(First); Sigil != StringRef::npos) {
    Rest = Rest.drop_front();
    if (!Rest.starts_with("\""))
      Text = takeWhile(isNameCharacter);
    else if (!scanString(Text))
      return Token::Invalid;
    if (!Text.empty())
      return static_cast<Token::Kind>(Token::GlobalName + Sigil);
    Diags.error(First, "expected a name after " + quote(First));
    return Token::Invalid;
  }
  if (Rest.consume_front("0x")) {
    takeWhile(llvm::isHexDigit);
    return Token::Address;
  }
  if (llvm::isDigit(Rest[0]) ||
      (First == "-" && Rest.size() > 1 && llvm::isDigit(Rest[1]))) {
    Rest.consume_front("-");
    // Folding can make a constant longer than any literal, but not than this.
    if (takeWhile(llvm::isDigit).size() <= 2 * limits::LiteralDigits)
      return Token::Number;
    Diags.error(First, "the number is longer than the limit of " +
                           Twine(2 * limits::LiteralDigits) + " digits");
    return Token::Invalid;
  }
  if (!takeWhile([](char C) { return llvm::isAlnum(C) || C == '_'; }).empty())
    return Token::Word;
  if (StringRef("(){}[],:=!+#").contains(First)) {
    Rest = Rest.drop_front();
    return Token::Punctuation;
  }
  Diags.error(First, "unexpected character " + quote(firstCharacter(Rest)));
  return Token::Invalid;
}

Token Lexer::next() {
  Rest = Rest.ltrim(" \t\f\v");
  if (Rest.starts_with(";"))
    Rest = Rest.drop_until(endsLine);
  StringRef Start = Rest;
  Token Result;
  Result.TheKind = scan(Result.Text);
  Result.Spelling = Start.drop_back(Rest.size());
  return Result;
}
