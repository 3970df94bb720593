//===- Parser.cpp - The grammar of Tinyscript -----------------------------===//

#include "Lowering.h"
#include "Slips.h"
#include "ts/Frontend/Tinyscript/Tinyscript.h"
#include "ts/Support/Diagnostics.h"
#include "ts/Support/Limits.h"
#include "ts/Support/Text.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace ts;
using namespace ts::tinyscript;
using enum TokenKind;

namespace {
/// A term or a test. A '(' can open either, so the two share one grammar and
/// each operator checks what it was given.
struct Expression {
  /// Null for a test.
  Value *Term = nullptr;
  Test Branches;
  /// In a hint, a test is this value, and has no branches.
  Value *Truth = nullptr;
  const char *Start = nullptr;
};

enum Precedence {
  None,
  Implication,
  Disjunction,
  Conjunction,
  Negation,
  Comparison,
  Sum,
  Product,
  Prefix
};

/// Each method that returns a bool returns false once it has reported an error.
/// The IR is then incomplete, and must be dropped.
class Parser {
public:
  Parser(const SourceFile &Source, Function &F, SlotResolver Resolve = nullptr)
      : Source(Source), Diags(Source), Main(F), Resolve(Resolve),
        Rest(Source.getText()), Previous{End, Rest.take_front(0)},
        Tok(takeToken(Rest)) {}

  Error parseScript();
  Error parseLoneTest();
  Error parseLoneExpression();

private:
  Token take() {
    Previous = std::exchange(Tok, takeToken(Rest));
    return Previous;
  }
  bool accept(TokenKind Kind) { return Tok.is(Kind) && (take(), true); }
  SourceLoc locate(const Token &T) const { return Source.locate(T.Text); }
  StringRef textOf(const Expression &E) const {
    return {E.Start, size_t(Previous.Text.end() - E.Start)};
  }

  bool fail(StringRef Range, const Twine &Message);
  bool expected(const Twine &What, const Twine &Advice = "");
  bool expectPartner(TokenKind Kind, StringRef Spelling, const Token &Opener);
  bool isTooDeep();

  bool parseStatements();
  bool parseSimpleStatement();
  bool parseIf();
  bool parseWhile();
  bool parseHint(BasicBlock &Header);
  bool parseExpression(Expression &E, int Weakest);
  bool parseOperand(Expression &E);
  bool parseName(Expression &E);
  bool parseNumber(Expression &E, bool IsNegated);
  bool parseConnective(Expression &Left, Precedence Level);
  bool parseArithmetic(Expression &Left, Precedence Level);
  bool requireTerm(const Expression &E);
  bool requireTest(const Expression &E);

  bool isInHint() const { return Emit != &Main; }
  void makeTest(Expression &E, Value *Condition, SourceLoc Loc);
  void returnEither(const Test &T, Value *IfTrue, Value *IfFalse);

  const SourceFile &Source;
  Diagnostics Diags;
  Lowering Main, *Emit = &Main;
  SlotResolver Resolve;
  StringRef Rest;
  Token Previous, Tok;
  unsigned Depth = 0;
  bool CanRecover = true, IsInOld = false;
};
} // namespace

static std::pair<Precedence, Op> describeInfix(TokenKind Kind) {
  switch (Kind) {
  case Implies:
    return {Implication, Op::Or};
  case Or:
    return {Disjunction, Op::Or};
  case And:
    return {Conjunction, Op::And};
  case Equal:
    return {Comparison, Op::Eq};
  case NotEqual:
    return {Comparison, Op::Ne};
  case Less:
    return {Comparison, Op::Lt};
  case LessEqual:
    return {Comparison, Op::Le};
  case Greater:
    return {Comparison, Op::Gt};
  case GreaterEqual:
    return {Comparison, Op::Ge};
  case Plus:
    return {Sum, Op::Add};
  case Minus:
    return {Sum, Op::Sub};
  case Times:
    return {Product, Op::Mul};
  default:
    return {None, Op::Not};
  }
}

static bool endsBlock(const Token &T) {
  return T.is(End) || T.is(Else) || T.is(Endif) || T.is(Done);
}

bool Parser::fail(StringRef Range, const Twine &Message) {
  Diags.error(Range, Message);
  return false;
}

bool Parser::expected(const Twine &What, const Twine &Advice) {
  if (Tok.is(End))
    return fail({Previous.Text.end(), 0},
                "expected " + What + ", but the text ends here");
  std::string Slip = explainSlip(Tok);
  if (Slip.empty())
    Slip = Advice.str();
  return fail(Tok.Text, "expected " + What + ", found " + quote(Tok.Text) +
                            (Slip.empty() ? "" : "; ") + Slip);
}

bool Parser::expectPartner(TokenKind Kind, StringRef Spelling,
                           const Token &Opener) {
  if (accept(Kind))
    return true;
  StringRef Advice = Kind == Else && Tok.is(Endif)
                         ? "every 'if' needs one, so write 'else skip'"
                     : Tok.is(Assign) ? "compare with '=='"
                                      : "";
  expected(quote(Spelling), Advice);
  Diags.note(Opener.Text, "to go with this " + quote(Opener.Text));
  return false;
}

bool Parser::isTooDeep() {
  if (Depth <= limits::Nesting)
    return false;
  CanRecover = false;
  return !fail(Tok.Text, "the nesting is deeper than the limit of " +
                             Twine(limits::Nesting));
}

bool Parser::requireTerm(const Expression &E) {
  return E.Term ||
         fail(textOf(E), "expected a number, found a test; join comparisons "
                         "with '&&' or '||', and branch with 'if'");
}

bool Parser::requireTest(const Expression &E) {
  if (E.Term && (Tok.is(Unknown) || Tok.is(Assign)))
    return expected("a comparison", Tok.is(Assign) ? "compare with '=='" : "");
  return !E.Term ||
         fail(textOf(E),
              "expected a test, found a number; compare it, as in 'x != 0'");
}

bool Parser::parseNumber(Expression &E, bool IsNegated) {
  if (Tok.Text.size() > limits::LiteralDigits)
    return fail(Tok.Text, "the number is longer than the limit of " +
                              Twine(limits::LiteralDigits) + " digits");
  BigInt N = *BigInt::parse(take().Text);
  E.Term = Emit->number(IsNegated ? -N : N);
  return true;
}

void Parser::makeTest(Expression &E, Value *Condition, SourceLoc Loc) {
  if (isInHint())
    E.Truth = Condition;
  else
    E.Branches = Emit->branch(Condition, Loc);
}

bool Parser::parseName(Expression &E) {
  Token First = take();
  if (First.Text != "old" || !Tok.is(Open)) {
    Value *V = Emit->findArgument(First.Text);
    if (!V) {
      Slot *S = Emit->slotFor(First.Text);
      V = Emit->read(Resolve ? Resolve(*S, IsInOld) : S, locate(First));
    }
    E.Term = Emit->toInteger(V);
    return E.Term || fail(First.Text, quote(First.Text) + " holds no number");
  }
  if (!Resolve)
    return fail(First.Text,
                "'old(...)' has a meaning only in -post and -invariant");
  llvm::SaveAndRestore Inside(IsInOld, true);
  Token Opener = take();
  return parseExpression(E, Implication) && requireTerm(E) &&
         expectPartner(Close, ")", Opener);
}

bool Parser::parseOperand(Expression &E) {
  Token First = Tok;
  switch (First.Kind) {
  case Number:
    return parseNumber(E, false);
  case Name:
    return parseName(E);
  case True:
  case False:
    makeTest(E, Emit->truth(take().is(True)), locate(First));
    return true;
  case Open:
    take();
    return parseExpression(E, Implication) && expectPartner(Close, ")", First);
  case Minus:
    take();
    if (Tok.is(Number))
      return parseNumber(E, true);
    if (!parseExpression(E, Prefix) || !requireTerm(E))
      return false;
    E.Term = Emit->apply(Op::Neg, E.Term, locate(First));
    return true;
  case Not:
    take();
    if (!parseExpression(E, Negation) || !requireTest(E))
      return false;
    if (isInHint())
      E.Truth = Emit->apply(Op::Not, E.Truth, locate(First));
    std::swap(E.Branches.IfTrue, E.Branches.IfFalse);
    return true;
  default:
    return expected("a number, a name or '('");
  }
}

bool Parser::parseConnective(Expression &Left, Precedence Level) {
  if (!requireTest(Left))
    return false;
  Token Operator = take();
  Test &T = Left.Branches;
  if (Level == Implication)
    std::swap(T.IfTrue, T.IfFalse);
  if (!isInHint()) {
    Jumps &Undecided = Level == Conjunction ? T.IfTrue : T.IfFalse;
    Emit->startBlock(Level == Conjunction ? "and" : "or", Undecided);
    Undecided.clear();
  }

  Expression Right;
  if (!parseExpression(Right, Level + 1) || !requireTest(Right))
    return false;
  if (isInHint()) {
    if (Level == Implication)
      Left.Truth = Emit->apply(Op::Not, Left.Truth, locate(Operator));
    Left.Truth = Emit->apply(describeInfix(Operator.Kind).second,
                             {Left.Truth, Right.Truth}, locate(Operator));
  }
  T.IfTrue.append(Right.Branches.IfTrue);
  T.IfFalse.append(Right.Branches.IfFalse);
  return true;
}

bool Parser::parseArithmetic(Expression &Left, Precedence Level) {
  if (!requireTerm(Left))
    return false;
  Token Operator = take();
  Expression Right;
  if (!parseExpression(Right, Level + 1) || !requireTerm(Right))
    return false;
  Left.Term = Emit->apply(describeInfix(Operator.Kind).second,
                          {Left.Term, Right.Term}, locate(Operator));
  if (Level == Comparison)
    makeTest(Left, std::exchange(Left.Term, nullptr),
             Source.locate(Left.Start));
  return true;
}

bool Parser::parseExpression(Expression &E, int Weakest) {
  llvm::SaveAndRestore Nested(Depth, Depth + 1);
  const char *Start = Tok.Text.begin();
  if (isTooDeep() || !parseOperand(E))
    return false;
  E.Start = Start;
  for (Precedence Level; (Level = describeInfix(Tok.Kind).first) >= Weakest;)
    if (!(Level < Negation ? parseConnective(E, Level)
                           : parseArithmetic(E, Level)))
      return false;
  return true;
}

bool Parser::parseSimpleStatement() {
  if (!Tok.is(Skip) && !Tok.is(Abort) && !Tok.is(Output) && !Tok.is(Name))
    return expected("a statement", endsBlock(Tok) && !Previous.is(End)
                                       ? "an empty block needs 'skip'"
                                       : "");
  Token First = take();
  if (First.isKeyword() && Tok.is(Assign))
    return fail(First.Text, quote(First.Text) +
                                " is a keyword, and cannot name a variable");
  if (First.is(Name) && !accept(Assign)) {
    std::string Slip = Tok.Text == "=" ? "" : explainSlip(First);
    CanRecover = Slip.empty();
    return Slip.empty() ? expected("':='")
                        : fail(First.Text, quote(First.Text) +
                                               " is not a statement; " + Slip);
  }

  SourceLoc Loc = locate(First);
  Emit->step(Loc);
  if (First.is(Abort))
    Emit->abort(Loc);
  if (First.is(Abort) || First.is(Skip))
    return true;
  Expression E;
  if (!parseExpression(E, Implication) || !requireTerm(E))
    return false;
  Emit->assign(First.is(Output) ? OutputVariable : First.Text, E.Term, Loc);
  return true;
}

bool Parser::parseIf() {
  Token Keyword = take();
  Expression Condition;
  if (!parseExpression(Condition, Implication) || !requireTest(Condition) ||
      !expectPartner(Then, "then", Keyword))
    return false;
  Emit->startBlock("then", Condition.Branches.IfTrue);
  if (!parseStatements() || !expectPartner(Else, "else", Keyword))
    return false;
  Jumps ToEnd = Emit->jump(locate(Previous));
  Emit->startBlock("else", Condition.Branches.IfFalse);
  if (!parseStatements() || !expectPartner(Endif, "endif", Keyword))
    return false;
  ToEnd.append(Emit->jump(locate(Previous)));
  Emit->startBlock("endif", ToEnd);
  return true;
}

/// A hint is a monitor, so that no policy takes it for a part of the script.
bool Parser::parseHint(BasicBlock &Header) {
  SourceLoc Loc = locate(take());
  Lowering OfHint(Main.createHint(Header, Loc));
  llvm::SaveAndRestore Inside(Emit, &OfHint);
  Expression Claim;
  if (!parseExpression(Claim, Implication) || !requireTest(Claim))
    return false;
  // A wrong conjunct must not take the right ones with it.
  for (SmallVector<Value *> Parts{Claim.Truth}; !Parts.empty();) {
    Value *Part = Parts.pop_back_val();
    if (auto *Both = dyn_cast<Instruction>(Part); Both && Both->is(Op::And))
      llvm::append_range(Parts, llvm::reverse(Both->operands()));
    else
      Emit->suggest(Part, Loc);
  }
  Emit->finish(Loc);
  return true;
}

bool Parser::parseWhile() {
  Token Keyword = take();
  SourceLoc Loc = locate(Keyword);
  BasicBlock *Header = Emit->startBlock("while", Emit->jump(Loc));
  Expression Condition;
  if (!parseExpression(Condition, Implication) || !requireTest(Condition))
    return false;
  while (Tok.Text == "invariant")
    if (!parseHint(*Header))
      return false;
  if (!expectPartner(Do, "do", Keyword))
    return false;
  Emit->startBlock("do", Condition.Branches.IfTrue);
  Emit->startIteration(Loc);
  if (!parseStatements() || !expectPartner(Done, "done", Keyword))
    return false;
  *Emit->jump(Loc).front() = Header;
  Emit->startBlock("done", Condition.Branches.IfFalse);
  return true;
}

bool Parser::parseStatements() {
  constexpr unsigned MaxErrors = 10;
  llvm::SaveAndRestore Nested(Depth, Depth + 1);
  do {
    if (Tok.is(If) || Tok.is(While)) {
      if (!(Tok.is(If) ? parseIf() : parseWhile()))
        return false;
      accept(Semicolon);
      continue;
    }
    // Skipping a broken statement lets the author see the next mistake too.
    if (!parseSimpleStatement() ||
        !(Tok.is(Semicolon) || endsBlock(Tok) || expected("';'"))) {
      while (!Tok.is(Semicolon) && !endsBlock(Tok) && !Tok.is(If) &&
             !Tok.is(While))
        take();
      if (!Tok.is(Semicolon) || !CanRecover ||
          Diags.getNumErrors() >= MaxErrors)
        return false;
    }
    accept(Semicolon);
  } while (!endsBlock(Tok));
  return true;
}

Error Parser::parseScript() {
  if (parseStatements() && !Tok.is(End))
    fail(Tok.Text, "this " + quote(Tok.Text) + " belongs to no " +
                       (Tok.is(Done) ? "'while'" : "'if'"));
  Emit->finish(locate(Previous));
  return Diags.takeError();
}

void Parser::returnEither(const Test &T, Value *IfTrue, Value *IfFalse) {
  Emit->startBlock("holds", T.IfTrue);
  Emit->finish({}, IfTrue);
  Emit->startBlock("fails", T.IfFalse);
  Emit->finish({}, IfFalse);
}

Error Parser::parseLoneTest() {
  Expression E;
  if (parseExpression(E, Implication) && requireTest(E) &&
      (Tok.is(End) || expected("the end of the test")))
    returnEither(E.Branches, Emit->truth(true), Emit->truth(false));
  return Diags.takeError();
}

Error Parser::parseLoneExpression() {
  Expression E;
  if (!parseExpression(E, Implication) ||
      !(Tok.is(End) || expected("the end of the expression")))
    return Diags.takeError();
  if (E.Term)
    Emit->finish({}, E.Term);
  else
    returnEither(E.Branches, Emit->number(1), Emit->number(0));
  return Diags.takeError();
}

Expected<std::unique_ptr<Module>>
tinyscript::lowerScript(const SourceFile &Source) {
  auto M = std::make_unique<Module>(Source.getName());
  if (Error E = Parser(Source, *M->createFunction("main")).parseScript())
    return E;
  return M;
}

Error tinyscript::lowerTest(const SourceFile &Source, Function &Test,
                            SlotResolver Resolve) {
  return Parser(Source, Test, Resolve).parseLoneTest();
}

Error tinyscript::lowerExpression(const SourceFile &Source, Function &F) {
  return Parser(Source, F).parseLoneExpression();
}
