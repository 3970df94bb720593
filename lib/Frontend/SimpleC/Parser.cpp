//===- Parser.cpp - SimpleC's declarations and statements -----------------===//

#include "Parser.h"
#include "ts/Frontend/SimpleC/SimpleC.h"
#include "ts/Support/Limits.h"
#include "ts/Support/Text.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace ts;
using namespace ts::simplec;

static constexpr unsigned MaxErrors = 20;

Parser::Parser(const SourceFile &Source, const Dialect &Rules)
    : Source(Source), Int(Rules.Int), Diags(Source),
      Tokens(tokenize(Source, Diags)), HasGivenUp(Diags.getNumErrors() != 0),
      M(std::make_unique<Module>(Source.getName())),
      B(IRBuilder::atEnd(
          *Scratch.createFunction("none")->createBlock("entry"))),
      Math(B, Rules.Checks), Scopes(1) {}

bool Parser::error(StringRef Range, const Twine &Message) {
  if (HasGivenUp || Diags.getNumErrors() >= MaxErrors)
    return false;
  Diags.error(Range, Message);
  return true;
}

void Parser::giveUp(const Twine &Message) {
  error(peek().Text, Message);
  HasGivenUp = true;
  Position = Tokens.size() - 1;
}

void Parser::expected(const Twine &What) {
  giveUp("expected " + What + ", found " +
         (atEnd() ? "the end of the file" : quote(peek().Text)));
}

void Parser::expect(StringRef Text) {
  if (!accept(Text))
    expected(quote(Text));
}

StringRef Parser::expectName() {
  if (peek().Kind != Token::Name)
    expected("a name");
  return take();
}

bool Parser::isTooDeep() {
  if (Depth > limits::Nesting)
    giveUp("this is nested deeper than the limit of " + Twine(limits::Nesting));
  return Depth > limits::Nesting;
}

void Parser::redeclared(StringRef Name, StringRef Earlier, StringRef As) {
  if (error(Name, quote(Name) + " is declared twice"))
    Diags.note(Earlier, "first declared as " + As);
}

void Parser::declare(Variable V) {
  if (auto [Earlier, IsNew] = Scopes.back().try_emplace(V.Declared, V); !IsNew)
    redeclared(V.Declared, Earlier->second.Declared,
               Earlier->second.Home ? "a local" : "a parameter");
}

const Parser::Variable *Parser::lookUp(StringRef Name) {
  for (const llvm::StringMap<Variable> &Scope : llvm::reverse(Scopes))
    if (auto Found = Scope.find(Name); Found != Scope.end())
      return &Found->second;
  error(Name, quote(Name) + " is not declared");
  return nullptr;
}

void Parser::assign(StringRef Name, Value *V) {
  const Variable *Target = lookUp(Name);
  if (Target && Target->Home)
    at(Name).createStore(Target->Home, V);
  else if (Target)
    error(Name, quote(Name) + " is a parameter, and cannot be written");
}

Value *Parser::choose(StringRef Name) {
  Value *Choice = at(Name).createHavoc(Int);
  Choice->setName(M->save(Name));
  return Choice;
}

Value *Parser::parseCall() {
  StringRef Name = take();
  expect("(");
  SmallVector<Value *> Arguments;
  if (!is(")"))
    do
      Arguments.push_back(toInt(parseExpression()));
    while (accept(","));
  expect(")");
  Function *Callee = M->findFunction(Name);
  if (!Callee)
    error(Name, "there is no procedure " + quote(Name));
  else if (Callee->arguments().size() != Arguments.size())
    error(Name, quote(Name) + " takes " +
                    countOf(Callee->arguments().size(), "argument") + ", not " +
                    Twine(Arguments.size()));
  else
    return at(Name).createCall(Callee, Arguments);
  return zero();
}

void Parser::parseBlock() {
  llvm::SaveAndRestore Deeper(Depth, Depth + 1);
  if (isTooDeep())
    return;
  expect("{");
  Scopes.emplace_back();
  while (!atEnd() && !is("}"))
    parseStatement();
  Scopes.pop_back();
  expect("}");
}

void Parser::parseIf(StringRef Keyword) {
  expect("(");
  Value *Condition = parseCondition();
  expect(")");
  Function &F = B.getFunction();
  BasicBlock *Then = F.createBlock("then"), *Else = F.createBlock("else"),
             *Join = F.createBlock("endif");
  at(Keyword).createCondBr(Condition, Then, Else);
  for (BasicBlock *Arm : {Then, Else}) {
    B.moveToEnd(*Arm);
    if (Arm == Then || accept("else"))
      parseBlock();
    B.createBr(Join);
  }
  B.moveToEnd(*Join);
}

void Parser::parseWhile(StringRef Keyword) {
  Function &F = B.getFunction();
  BasicBlock *Header = F.createBlock("loop"), *Body = F.createBlock("body"),
             *Exit = F.createBlock("endloop");
  at(Keyword).createBr(Header);
  B.moveToEnd(*Header);
  expect("(");
  Value *Condition = parseCondition();
  expect(")");
  if (!is("{"))
    do {
      if (!is("invariant") && !is("candidate_invariant") &&
          !is("candidateInvariant"))
        expected("'invariant', 'candidate_invariant' or '{'");
      StringRef Word = take();
      Value *Holds = parseClause(Word != "invariant");
      if (Word == "invariant")
        at(Word).createAssert(Holds, "loop invariant fails",
                              AssertKind::Invariant);
      else
        at(Word).createClause(Clause::CandidateInvariant, Holds);
    } while (accept(","));
  at(Keyword).createCondBr(Condition, Body, Exit);
  B.moveToEnd(*Body);
  B.createIterate();
  B.createStep();
  parseBlock();
  at(Keyword).createBr(Header);
  B.moveToEnd(*Exit);
}

void Parser::parseStatement() {
  StringRef First = peek().Text;
  if (is("{"))
    return parseBlock();
  if (accept("if"))
    return parseIf(First);
  if (accept("while"))
    return parseWhile(First);
  if (is("return"))
    return giveUp("'return' may only be the last statement of a procedure");

  if (accept("int") || accept("havoc")) {
    StringRef Name = expectName();
    if (First == "int")
      declare({Name, B.getFunction().createLocal(Int, Name)});
    assign(Name, choose(Name));
  } else if (accept("assert") || accept("assume")) {
    Value *Holds = parseCondition();
    First == "assert" ? at(First).createAssert(Holds, "assertion fails")
                      : at(First).createAssume(Holds);
  } else if (peek().Kind == Token::Name) {
    take();
    expect("=");
    bool IsCall = peek().Kind == Token::Name && peek(1).Text == "(";
    assign(First, IsCall ? parseCall() : toInt(parseExpression()));
  } else {
    expected("a statement");
  }
  expect(";");
}

/// \returns the function that is to hold the body.
Function *Parser::parseContract(Function &Shell) {
  Function *Body = createBody(Shell);
  BasicBlock *Before = Shell.createBlock("entry"),
             *After = Shell.createBlock("call");
  B.moveToEnd(*After);
  Value *Returned = B.createCall(Body, SmallVector<Value *>(Shell.arguments()));
  do {
    static constexpr Clause Kinds[] = {Clause::Requires, Clause::Ensures,
                                       Clause::CandidateRequires,
                                       Clause::CandidateEnsures};
    const Clause *Kind =
        llvm::find_if(Kinds, [&](Clause C) { return is(getName(C)); });
    if (Kind == std::end(Kinds)) {
      expected("'requires', 'ensures', a candidate of either, or '{'");
      break;
    }
    StringRef Word = take();
    B.moveToEnd(isPrecondition(*Kind) ? *Before : *After);
    llvm::SaveAndRestore Visible(Result,
                                 isPrecondition(*Kind) ? nullptr : Returned);
    Value *Holds = parseClause(isCandidate(*Kind));
    at(Word).createClause(*Kind, Holds);
  } while (accept(","));
  IRBuilder::atEnd(*Before).createBr(After);
  IRBuilder::atEnd(*After).createRet(Returned);
  return Body;
}

void Parser::parseProcedure() {
  expect("int");
  StringRef Name = expectName();
  if (is(";"))
    return giveUp("globals must come before the first procedure");
  expect("(");
  Scopes.emplace_back();
  unsigned NumParameters = 0;
  if (!is(")"))
    do {
      expect("int");
      declare({expectName(), nullptr, NumParameters++});
    } while (accept(","));
  expect(")");
  if (HasGivenUp)
    return;
  if (auto [Earlier, IsNew] = Defined.try_emplace(Name, Name); !IsNew) {
    redeclared(Name, Earlier->second, "a procedure");
    HasGivenUp = true;
    return;
  }

  Function *F = M->findFunction(Name);
  if (Defined.size() == 1 || Name == "main")
    M->setEntry(*F);
  if (at(Name); !is("{"))
    F = parseContract(*F);
  BasicBlock *Entry = F->createBlock("entry"), *Start = F->createBlock("start");
  B.moveToEnd(*Start);
  expect("{");
  while (!atEnd() && !is("return") && !is("}"))
    parseStatement();
  StringRef Keyword = peek().Text;
  expect("return");
  Value *Returned = toInt(parseExpression());
  at(Keyword).createRet(Returned);
  expect(";");
  expect("}");
  IRBuilder::atEnd(*Entry).createBr(Start);
  Scopes.pop_back();
}

/// Looks ahead for each `int NAME (`, since a call may come before its
/// procedure.
void Parser::declareProcedures() {
  for (size_t I = 0; peek(I).Kind != Token::End; ++I) {
    if (peek(I).Text != "int" || peek(I + 1).Kind != Token::Name ||
        peek(I + 2).Text != "(" || M->findFunction(peek(I + 1).Text))
      continue;
    Function *F = M->createFunction(peek(I + 1).Text, Int);
    for (size_t J = I + 2;
         (J == I + 2 || peek(J).Text == ",") && peek(J + 1).Text == "int";
         J += 3)
      F->addArgument(Int, peek(J + 2).Text);
  }
}

Expected<std::unique_ptr<Module>> Parser::parse() {
  for (; is("int") && peek(1).Kind == Token::Name && peek(2).Text != "(" &&
         !HasGivenUp;
       expect(";")) {
    take();
    if (StringRef Name = take(); !M->findGlobal(Name))
      declare({Name, M->createGlobal(Int, Name)});
  }
  declareProcedures();
  while (!atEnd() && !HasGivenUp)
    parseProcedure();
  if (Error E = Diags.takeError())
    return E;
  if (Defined.empty())
    IRBuilder::atEnd(*M->createFunction("main")->createBlock("entry"))
        .createRet();
  return std::move(M);
}

Expected<std::unique_ptr<Module>> simplec::lower(const SourceFile &Source,
                                                 const Dialect &Rules) {
  return Parser(Source, Rules).parse();
}
