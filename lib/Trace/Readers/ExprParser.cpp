//===- ExprParser.cpp - Read and type-check expressions -------------------===//

#include "Readers/ExprParser.h"

using namespace ts;
using namespace ts::trace;

namespace {
enum Precedence { Disjunction, Conjunction, Comparison, Sum, Product, Prefix };

struct Infix {
  StringRef Symbol;
  Op Operator;
  Precedence Level;
};

/// Each symbol stands before those that it starts with.
constexpr Infix Infixes[] = {
    {"\\/", Op::Or, Disjunction},  {"∨", Op::Or, Disjunction},
    {"/\\", Op::And, Conjunction}, {"∧", Op::And, Conjunction},
    {"==", Op::Eq, Comparison},    {"=", Op::Eq, Comparison},
    {"!=", Op::Ne, Comparison},    {"≠", Op::Ne, Comparison},
    {"<=", Op::Le, Comparison},    {"≤", Op::Le, Comparison},
    {"<", Op::Lt, Comparison},     {">=", Op::Ge, Comparison},
    {"≥", Op::Ge, Comparison},     {">", Op::Gt, Comparison},
    {"+", Op::Add, Sum},           {"-", Op::Sub, Sum},
    {"*", Op::Mul, Product},       {"/", Op::Div, Product}};

/// Nothing, once an error has been reported.
using MaybeType = std::optional<Type>;

class ExprParser {
public:
  ExprParser(Scanner &In, Model &M, const Message *Visible)
      : In(In), M(M), Visible(Visible) {}

  MaybeType parseInfix(int MinLevel);

  std::vector<Expr::Instruction> Code;

private:
  const Infix *peekInfix() const;
  MaybeType combine(const Infix &Sign, StringRef Range, Type Left, Type Right);
  MaybeType parsePrefixed(Op Operator, StringRef Sign);
  MaybeType parseOperand();
  MaybeType parseParameter(const char *Start);

  Scanner &In;
  Model &M;
  const Message *Visible;
};
} // namespace

const Infix *ExprParser::peekInfix() const {
  const Infix *Found =
      llvm::find_if(Infixes, [&](const Infix &I) { return In.sees(I.Symbol); });
  return Found == std::end(Infixes) ? nullptr : Found;
}

MaybeType ExprParser::combine(const Infix &Sign, StringRef Range, Type Left,
                              Type Right) {
  bool AreNumbers = isNumeric(Left) && isNumeric(Right);
  if (Sign.Level < Comparison) {
    if (Left == Type::Bool && Right == Type::Bool)
      return Type::Bool;
  } else if (Sign.Level == Comparison) {
    bool IsEquality = Sign.Operator == Op::Eq || Sign.Operator == Op::Ne;
    if (AreNumbers || (IsEquality && Left == Right))
      return Type::Bool;
  } else if (AreNumbers) {
    return Left == Type::Integer && Right == Type::Integer ? Type::Integer
                                                           : Type::Float;
  }
  In.error(Range, quote(Range) + " does not apply to " + getName(Left) +
                      " and " + getName(Right));
  return std::nullopt;
}

MaybeType ExprParser::parseInfix(int MinLevel) {
  MaybeType Left;
  In.nest([&] { Left = parseOperand(); });
  bool HasCompared = false;
  for (const Infix *Sign; (Sign = peekInfix()) && Sign->Level >= MinLevel;) {
    StringRef Range(In.getPosition(), Sign->Symbol.size());
    In.expect(Sign->Symbol);
    if (Sign->Level == Comparison && std::exchange(HasCompared, true))
      In.syntaxError(Range, "comparisons do not chain; join them with '/\\'");
    MaybeType Right = parseInfix(Sign->Level + 1);
    Left = Left && Right ? combine(*Sign, Range, *Left, *Right) : std::nullopt;
    Code.push_back({Expr::Instruction::Operation, 0, Sign->Operator});
  }
  return Left;
}

MaybeType ExprParser::parsePrefixed(Op Operator, StringRef Sign) {
  MaybeType Ty = parseInfix(Prefix);
  Code.push_back({Expr::Instruction::Operation, 0, Operator});
  if (!Ty || (Operator == Op::Not ? Ty == Type::Bool : isNumeric(*Ty)))
    return Ty;
  In.error(Sign, quote(Sign) + " does not apply to " + getName(*Ty));
  return std::nullopt;
}

MaybeType ExprParser::parseParameter(const char *Start) {
  StringRef Name = In.peekName();
  uint64_t Index = 0;
  if (Name.empty())
    Index = In.expectCount();
  else
    In.expect(Name);
  StringRef Range = In.since(Start);
  if (!Visible) {
    In.error(Range, "'$' can be used only in a block after the lifeline");
    return std::nullopt;
  }
  const std::vector<Variable> &Parameters = Visible->Parameters;
  if (!Name.empty())
    Index = llvm::find_if(Parameters,
                          [&](const Variable &P) { return P.Name == Name; }) -
            Parameters.begin();
  if (Index >= Parameters.size()) {
    In.error(Range, quote(Visible->Name) + " has no parameter " + quote(Range));
    return std::nullopt;
  }
  Code.push_back({Expr::Instruction::Parameter, static_cast<unsigned>(Index)});
  return Parameters[Index].Ty;
}

MaybeType ExprParser::parseOperand() {
  const char *Start = In.getPosition();
  if (In.accept("-"))
    return parsePrefixed(Op::Neg, In.since(Start));
  if (In.accept("!") || In.accept("¬"))
    return parsePrefixed(Op::Not, In.since(Start));
  if (In.accept("$"))
    return parseParameter(Start);
  if (In.accept("(")) {
    MaybeType Ty = parseInfix(Disjunction);
    In.expect(")");
    return Ty;
  }
  if (std::optional<Literal> Value = In.acceptLiteral()) {
    Code.push_back({Expr::Instruction::Constant,
                    static_cast<unsigned>(M.Constants.size())});
    return M.Constants.emplace_back(*Value).Ty;
  }
  if (In.peekName().empty()) {
    In.expected("an expression");
    return std::nullopt;
  }
  std::optional<unsigned> Index = In.expectDeclared(M.Variables, "variable");
  if (!Index)
    return std::nullopt;
  Code.push_back({Expr::Instruction::Variable, *Index});
  return M.Variables[*Index].Ty;
}

Expr trace::parseExpr(Scanner &In, Model &M, std::optional<Type> Wanted,
                      const Message *Visible) {
  const char *Start = In.getPosition();
  ExprParser Parser(In, M, Visible);
  MaybeType Ty = Parser.parseInfix(Disjunction);
  if (Ty && Wanted)
    checkAssignable(In, In.since(Start), *Ty, *Wanted);
  return {std::move(Parser.Code), In.since(Start)};
}

Expr trace::parseValue(Scanner &In, Model &M, std::optional<Type> Wanted,
                       const Message *Visible) {
  const char *Start = In.getPosition();
  if (In.accept("#") || In.accept("※"))
    return {{}, In.since(Start)};
  return parseExpr(In, M, Wanted, Visible);
}
