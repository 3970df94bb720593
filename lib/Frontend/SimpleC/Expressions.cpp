//===- Expressions.cpp - SimpleC's expressions ----------------------------===//

#include "Parser.h"
#include "ts/Support/Text.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace ts;
using namespace ts::simplec;

namespace {
struct BinaryOperator {
  StringRef Text;
  /// A higher level binds tighter.
  unsigned Level;
  Op Operation;
};
} // namespace

static constexpr BinaryOperator Operators[] = {
    {"||", 0, Op::Or},   {"&&", 1, Op::And}, {"|", 2, Op::Or},
    {"^", 3, Op::Xor},   {"&", 4, Op::And},  {"==", 5, Op::Eq},
    {"!=", 5, Op::Ne},   {"<", 6, Op::Lt},   {"<=", 6, Op::Le},
    {">", 6, Op::Gt},    {">=", 6, Op::Ge},  {"<<", 7, Op::Shl},
    {">>", 7, Op::AShr}, {"+", 8, Op::Add},  {"-", 8, Op::Sub},
    {"*", 9, Op::Mul},   {"/", 9, Op::Div},  {"%", 9, Op::Rem}};

bool Parser::allowsBitwise(StringRef Operator) {
  if (Int.isInt())
    error(Operator,
          "bitwise operators on unbounded integers are not supported");
  return Int.isBits();
}

Value *Parser::parseOld() {
  expect("(");
  StringRef Name = expectName();
  expect(")");
  Slot *Global = M->findGlobal(Name);
  if (auto Found = Scopes[1].find(Name);
      Found != Scopes[1].end() && !Found->second.Home)
    error(Name,
          "'\\old' needs a global, but " + quote(Name) + " is a parameter");
  else if (!Global)
    error(Name, "'\\old' needs a global, and none is called " + quote(Name));
  else // The entry block stays open until the procedure ends.
    return IRBuilder::atEnd(B.getFunction().getEntryBlock())
        .at(Source.locate(Name))
        .createLoad(Global);
  return zero();
}

Value *Parser::parseOperand() {
  llvm::SaveAndRestore Deeper(Depth, Depth + 1);
  if (isTooDeep())
    return zero();
  StringRef First = peek().Text;
  if (accept("+") || accept("-") || accept("!") || accept("~")) {
    // The least int is written this way, and is no overflow.
    if (First == "-" && peek().Kind == Token::Number)
      return B.getConstant(Int, -*BigInt::parse(take()));
    Value *V = parseOperand();
    at(First);
    if (First == "!")
      return B.createOp(Op::Not, Math.truth(V));
    if (First == "-")
      return Math.negate(toInt(V), true);
    return First == "~" && allowsBitwise(First) ? B.createOp(Op::Not, toInt(V))
                                                : V;
  }
  if (accept("(")) {
    Value *V = parseExpression();
    expect(")");
    return V;
  }
  if (accept("\\old"))
    return parseOld();
  if (accept("\\result")) {
    if (!Result)
      error(First, "'\\result' may stand only in a postcondition");
    return Result ? Result : zero();
  }
  if (peek().Kind == Token::Number)
    return B.getConstant(Int, *BigInt::parse(take()));
  if (peek().Kind != Token::Name)
    expected("an expression");
  else if (peek(1).Text == "(")
    giveUp("a call must be the whole right side of an assignment");
  else if (const Variable *V = lookUp(take()))
    return V->Home ? static_cast<Value *>(at(First).createLoad(V->Home))
                   : B.getFunction().arguments()[V->Parameter];
  return zero();
}

Value *Parser::applyBinary(StringRef Operator, Op O, Value *Left,
                           Value *Right) {
  bool IsShift = O == Op::Shl || O == Op::AShr;
  if ((IsShift || O == Op::And || O == Op::Or || O == Op::Xor) &&
      !allowsBitwise(Operator))
    return Left;
  Value *Plain = IsShift ? Math.shift(O == Op::Shl, Left, true, Right, true)
                         : Math.apply(O, Left, Right, true);
  if (O != Op::Div && O != Op::AShr)
    return Plain;
  // At these two edges SimpleC differs from the IR.
  Value *IsOrdinary = O == Op::Div ? Math.truth(Right)
                                   : Math.isBelow(Right, true, Int.getWidth());
  if (auto *Known = dyn_cast<Constant>(IsOrdinary);
      Known && !Known->getValue().isZero())
    return Plain;
  return B.createOp(Op::Ite, {IsOrdinary, Plain, O == Op::Div ? Left : zero()});
}

Value *Parser::parseBinary(unsigned Level) {
  Value *Left = parseOperand();
  while (true) {
    const BinaryOperator *Next = llvm::find_if(
        Operators, [&](const BinaryOperator &O) { return is(O.Text); });
    if (Next == std::end(Operators) || Next->Level < Level)
      return Left;
    llvm::SaveAndRestore Deeper(Depth, Depth + 1);
    StringRef Operator = take();
    if (Operator == "&&" || Operator == "||") {
      Left = Math.truth(Left);
      Value *Right = Math.speculate(Left, Operator == "&&", [&] {
        return Math.truth(parseBinary(Next->Level + 1));
      });
      Left = at(Operator).createOp(Next->Operation, {Left, Right});
    } else {
      Value *Right = toInt(parseBinary(Next->Level + 1));
      at(Operator);
      Left = applyBinary(Operator, Next->Operation, toInt(Left), Right);
    }
  }
}

Value *Parser::parseExpression() {
  Value *First = parseBinary(0);
  if (!accept("?"))
    return First;
  llvm::SaveAndRestore Deeper(Depth, Depth + 1);
  Value *Condition = Math.truth(First);
  auto ParseArm = [&] { return toInt(parseExpression()); };
  Value *Then = Math.speculate(Condition, true, ParseArm);
  expect(":");
  Value *Else = Math.speculate(Condition, false, ParseArm);
  return B.createOp(Op::Ite, {Condition, Then, Else});
}
