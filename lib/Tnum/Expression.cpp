//===- Expression.cpp - The calculator's syntax ---------------------------===//

#include "Expression.h"
#include "ts/Support/Text.h"
#include "llvm/ADT/StringExtras.h"

using namespace ts;
using namespace ts::tnum;

/// Bounds the depth of every recursion over an expression.
static constexpr unsigned MaxOperands = 500;

namespace {
struct Sign {
  StringRef Text;
  Operator Meaning;
  unsigned Precedence;
};

constexpr unsigned Prefix = 9;
constexpr Sign Symbols[] = {
    {"<=", Operator::Subset, 0},  {"⊑", Operator::Subset, 0},
    {"⊔", Operator::Union, 1},    {"⊓", Operator::Intersect, 2},
    {"|", Operator::Or, 3},       {"^", Operator::Xor, 4},
    {"&", Operator::And, 5},      {"<<", Operator::Shl, 6},
    {">>", Operator::LShr, 6},    {"+", Operator::Add, 7},
    {"-", Operator::Sub, 7},      {"−", Operator::Sub, 7},
    {"*", Operator::Mul, 8},      {"·", Operator::Mul, 8},
    {"-", Operator::Neg, Prefix}, {"−", Operator::Neg, Prefix},
    {"~", Operator::Not, Prefix}};

class Parser {
public:
  Parser(StringRef Text, Diagnostics &Diags) : Rest(Text), Diags(Diags) {
    advance();
  }
  std::optional<Expression> parseAll();

private:
  using Parsed = std::optional<Expression>;

  StringRef advance();
  bool accept(StringRef Text);
  bool expect(StringRef Text);
  std::nullopt_t fail(const Twine &Wanted);
  const Sign *findSymbol(bool IsPrefix) const;
  Parsed parseInfix(unsigned Precedence = 0);
  Parsed parseOperand();
  Parsed parseCall();
  Parsed parseSet();
  Parsed parseNumber();

  StringRef Token, Rest;
  Diagnostics &Diags;
  unsigned NumOperands = 0;
};
} // namespace

StringRef tnum::getSymbol(Operator O) {
  const Sign *Found = std::ranges::find(Symbols, O, &Sign::Meaning);
  return Found != std::end(Symbols) && llvm::isASCII(Found->Text) ? Found->Text
                                                                  : "";
}

static bool isWordCharacter(char C) {
  return llvm::isAlnum(C) || C == '?' || C == '_';
}

/// \returns the token that it leaves.
StringRef Parser::advance() {
  Rest = Rest.ltrim();
  size_t Length = Rest.take_while(isWordCharacter).size();
  if (Length == 0 && !Rest.empty())
    Length = Rest.starts_with("<<") || Rest.starts_with(">>") ||
                     Rest.starts_with("<=")
                 ? 2
                 : firstCharacter(Rest).size();
  StringRef Next = Rest.take_front(Length);
  Rest = Rest.drop_front(Length);
  return std::exchange(Token, Next);
}

bool Parser::accept(StringRef Text) {
  return Token == Text && !advance().empty();
}

bool Parser::expect(StringRef Text) {
  if (accept(Text))
    return true;
  fail(quote(Text));
  return false;
}

std::nullopt_t Parser::fail(const Twine &Wanted) {
  Diags.error(Token,
              "expected " + Wanted + ", found " +
                  (Token.empty() ? "the end of the expression" : quote(Token)));
  return std::nullopt;
}

const Sign *Parser::findSymbol(bool IsPrefix) const {
  for (const Sign &S : Symbols)
    if (S.Text == Token && (S.Precedence == Prefix) == IsPrefix)
      return &S;
  return nullptr;
}

Parser::Parsed Parser::parseNumber() {
  Expression Number{Expression::Number};
  const char *Start = Token.data();
  Number.IsNegative = accept("-");
  StringRef Digits = Token;
  unsigned Radix = Digits.consume_front_insensitive("0x") ? 16 : 10;
  if (Digits.getAsInteger(Radix, Number.Magnitude))
    return fail("a decimal or hexadecimal number of at most 64 bits");
  Number.Text = StringRef(Start, advance().end() - Start);
  return Number;
}

Parser::Parsed Parser::parseSet() {
  Expression Set{Expression::Set, advance()};
  while (!accept("}")) {
    if (!Set.Operands.empty() && !accept(","))
      return fail("',' or '}'");
    Parsed Member = parseNumber();
    if (!Member)
      return std::nullopt;
    Set.Operands.push_back(std::move(*Member));
  }
  return Set;
}

Parser::Parsed Parser::parseCall() {
  Expected<Operator> O = parseOperator(Token);
  if (!O) {
    Diags.error(Token, toString(O.takeError()));
    return std::nullopt;
  }
  Expression Call{Expression::Operation, advance(), *O};
  unsigned Arity =
      *O == Operator::Const || getShape(*O) == Shape::Unary ? 1 : 2;
  for (unsigned I = 0; I < Arity; ++I) {
    if (!expect(I ? "," : "("))
      return std::nullopt;
    bool IsNumber = *O == Operator::Const || *O == Operator::Range ||
                    (I && getShape(*O) == Shape::Cast);
    Parsed Operand = IsNumber ? parseNumber() : parseInfix();
    if (!Operand)
      return std::nullopt;
    Call.Operands.push_back(std::move(*Operand));
  }
  return expect(")") ? Parsed(std::move(Call)) : std::nullopt;
}

Parser::Parsed Parser::parseOperand() {
  if (++NumOperands > MaxOperands) {
    Diags.error(Token, "the expression has more than " + Twine(MaxOperands) +
                           " operands");
    return std::nullopt;
  }
  if (const Sign *S = findSymbol(/*IsPrefix=*/true)) {
    Expression Result{Expression::Operation, advance(), S->Meaning};
    Parsed Operand = parseOperand();
    if (!Operand)
      return std::nullopt;
    Result.Operands.push_back(std::move(*Operand));
    return Result;
  }
  if (accept("(")) {
    Parsed Inner = parseInfix();
    return Inner && expect(")") ? std::move(Inner) : std::nullopt;
  }
  if (Token == "{")
    return parseSet();
  if (Token == "empty" || Token == "⊥")
    return Expression{Expression::Empty, advance()};
  if (Token.empty() || !isWordCharacter(Token[0]))
    return fail("a tnum");
  if (llvm::isAlpha(Token[0]) && Rest.ltrim().starts_with("("))
    return parseCall();
  return Expression{Expression::Literal, advance()};
}

Parser::Parsed Parser::parseInfix(unsigned Precedence) {
  Parsed Left = parseOperand();
  for (const Sign *S; Left && (S = findSymbol(/*IsPrefix=*/false)) &&
                      S->Precedence >= Precedence;) {
    Expression Result{Expression::Operation, advance(), S->Meaning};
    Parsed Right = parseInfix(S->Precedence + 1);
    if (!Right)
      return std::nullopt;
    Result.Operands.push_back(std::move(*Left));
    Result.Operands.push_back(std::move(*Right));
    Left = std::move(Result);
  }
  return Left;
}

std::optional<Expression> Parser::parseAll() {
  Parsed Whole = parseInfix();
  if (Whole && !Token.empty())
    return fail("an operator (+ - * & | ^ << >> <=)");
  return Whole;
}

std::optional<Expression> tnum::parseExpression(StringRef Text,
                                                Diagnostics &Diags) {
  return Parser(Text, Diags).parseAll();
}
