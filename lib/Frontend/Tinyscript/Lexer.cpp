//===- Lexer.cpp - The tokens of Tinyscript -------------------------------===//

#include "Lexer.h"
#include "ts/Frontend/Tinyscript/Tinyscript.h"
#include "ts/Support/Text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"

using namespace ts;
using namespace ts::tinyscript;
using enum TokenKind;

static TokenKind classifyWord(StringRef Word) {
  return llvm::StringSwitch<TokenKind>(Word)
      .Case("skip", Skip)
      .Case("abort", Abort)
      .Case("output", Output)
      .Case("if", If)
      .Case("then", Then)
      .Case("else", Else)
      .Case("endif", Endif)
      .Case("while", While)
      .Case("do", Do)
      .Case("done", Done)
      .Case("true", True)
      .Case("false", False)
      .Default(Name);
}

static Token scanOperator(StringRef Rest) {
  auto Either = [&](char Second, TokenKind Long, TokenKind Short) {
    return Rest.size() > 1 && Rest[1] == Second
               ? Token{Long, Rest.take_front(2)}
               : Token{Short, Rest.take_front()};
  };
  switch (Rest[0]) {
  case '(':
    return {Open, Rest.take_front()};
  case ')':
    return {Close, Rest.take_front()};
  case ';':
    return {Semicolon, Rest.take_front()};
  case '+':
    return {Plus, Rest.take_front()};
  case '*':
    return {Times, Rest.take_front()};
  case '-':
    return Either('>', Implies, Minus);
  case ':':
    return Either('=', Assign, Unknown);
  case '=':
    return Either('=', Equal, Unknown);
  case '!':
    return Either('=', NotEqual, Not);
  case '<':
    return Either('=', LessEqual, Less);
  case '>':
    return Either('=', GreaterEqual, Greater);
  case '&':
    return Either('&', And, Unknown);
  case '|':
    return Either('|', Or, Unknown);
  case '/':
    return Either('*', Unknown, Unknown);
  default:
    return {Unknown, firstCharacter(Rest)};
  }
}

LLVM_ATTRIBUTE_ALWAYS_INLINE static Token scanToken(StringRef Rest) {
  if (Rest.empty())
    return {End, Rest};
  if (llvm::isDigit(Rest[0]))
    return {Number,
            Rest.take_front(llvm::find_if_not(
                                Rest, [](char C) { return llvm::isDigit(C); }) -
                            Rest.begin())};
  if (!llvm::isAlpha(Rest[0]) && Rest[0] != '_' && Rest[0] != '#')
    return scanOperator(Rest);
  size_t Length = 1;
  while (Length < Rest.size() &&
         (llvm::isAlnum(Rest[Length]) || Rest[Length] == '_'))
    ++Length;
  return {classifyWord(Rest.take_front(Length)), Rest.take_front(Length)};
}

Token tinyscript::takeToken(StringRef &Rest) {
  const char *Next = Rest.begin(), *Last = Rest.end();
  while (Next != Last) {
    if (*Next == ' ' || (*Next < ' ' && llvm::isSpace(*Next)))
      ++Next;
    else if (*Next == '/' && Next + 1 != Last && Next[1] == '/')
      Next = std::find_if(Next, Last,
                          [](char C) { return C == '\n' || C == '\r'; });
    else
      break;
  }
  Token Result = scanToken(StringRef(Next, Last - Next));
  Rest = StringRef(Result.Text.end(), Last - Result.Text.end());
  return Result;
}

bool tinyscript::isName(StringRef Text) {
  Token First = scanToken(Text);
  return First.is(Name) && First.Text == Text;
}
