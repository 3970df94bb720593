//===- Parser.cpp - Reading .tsir -----------------------------------------===//

#include "Lexer.h"
#include "ts/IR/IRBuilder.h"
#include "ts/IR/TextFormat.h"
#include "ts/IR/Verifier.h"
#include "ts/SMT/ArrayValue.h"
#include "ts/Support/Text.h"
#include "llvm/ADT/StringMap.h"

using namespace ts;
using namespace ts::tsir;

namespace {
struct WrittenOperand {
  Token Spelled;
  /// As in `5:i32`.
  Type Stated;
};

/// Names may be used before they are defined, so they are resolved last.
struct WrittenInstruction {
  Instruction *I;
  StringRef Start;
  /// The slot or the callee.
  Token Subject;
  SmallVector<WrittenOperand, 0> Operands;
  SmallVector<Token, 0> Blocks;
};

struct WrittenFunction {
  Function *F;
  llvm::StringMap<Value *> Values;
  llvm::StringMap<BasicBlock *> Blocks;
  llvm::StringMap<Slot *> Locals;
  std::vector<WrittenInstruction> Body;
};

/// Each method that returns a bool returns false once it has reported an error.
class Parser {
public:
  explicit Parser(const SourceFile &Source)
      : Source(Source), Diags(Source), Lex(Source, Diags), Tok(Lex.next()),
        M(std::make_unique<Module>(Source.getName())) {}
  Expected<std::unique_ptr<Module>> parse();

private:
  Token take() { return std::exchange(Tok, Lex.next()); }
  bool is(Token::Kind K) const { return Tok.TheKind == K; }
  bool accept(StringRef Spelling) {
    return Tok.Spelling == Spelling && (take(), true);
  }
  bool fail(StringRef Range, const Twine &Message);
  bool expected(const Twine &What) {
    return fail(
        Tok.Spelling.take_until([](char C) { return C == '\n' || C == '\r'; }),
        "expected " + What);
  }
  bool expect(StringRef Spelling) {
    return accept(Spelling) || expected(quote(Spelling));
  }
  bool expect(Token::Kind K, StringRef What, Token &Result) {
    return is(K) ? (Result = take(), true) : expected(What);
  }
  bool expectNumber(uint32_t &Result);
  bool endLine();
  template <typename T>
  bool define(llvm::StringMap<T *> &Scope, const Token &Name, T *Entity) {
    return Scope.try_emplace(Name.Text, Entity).second ||
           fail(Name.Spelling, quote(Name.Spelling) + " is defined twice");
  }
  template <typename T> bool isFound(T *Entity, const Token &Name) {
    return Entity ||
           fail(Name.Spelling, quote(Name.Spelling) + " is not defined");
  }

  bool parseTopLevel();
  bool parseType(Type &Ty);
  bool parseGlobal(Slot::Kind Kind);
  bool parseFunction(bool IsMonitor);
  bool parseBodyLine(WrittenFunction &W);
  bool parseInstruction(WrittenFunction &W);
  bool parseOperands(Opcode Code, WrittenInstruction &W, Token &Message);
  bool parseOperand(WrittenInstruction &W);
  bool parseLiteral(const Token &Literal, Type Ty, BigInt &Result);

  bool resolve(WrittenFunction &Scope, WrittenInstruction &W);
  bool finish();

  const SourceFile &Source;
  Diagnostics Diags;
  Lexer Lex;
  Token Tok, EntryName;
  std::unique_ptr<Module> M;
  std::vector<WrittenFunction> Functions;
  llvm::DenseMap<const BasicBlock *, StringRef> Labels;
  bool NamesItsSource = false;
};
} // namespace

bool Parser::fail(StringRef Range, const Twine &Message) {
  if (Diags.getNumErrors() == 0)
    Diags.error(Range, Message);
  return false;
}

bool Parser::expectNumber(uint32_t &Result) {
  return is(Token::Number) && !Tok.Spelling.getAsInteger(10, Result)
             ? (take(), true)
             : expected("a natural number");
}

bool Parser::endLine() {
  if (!is(Token::EndOfLine) && !is(Token::EndOfFile))
    return expected("the end of the line");
  while (is(Token::EndOfLine))
    take();
  return true;
}

bool Parser::parseType(Type &Ty) {
  StringRef Name = Tok.Spelling;
  if (accept("[")) {
    // A narrower index could be written everywhere, and equal arrays would then
    // differ in their defaults.
    auto ParsePart = [&](Type &Part, unsigned Least) {
      StringRef Where = Tok.Spelling;
      return (Where != "[" && parseType(Part) &&
              (Part.isInt() || (Part.getWidth() >= Least &&
                                Part.getWidth() <= Type::MaxArrayWidth))) ||
             fail(Where, "expected int, or i" + Twine(Least) + " to i" +
                             Twine(Type::MaxArrayWidth));
    };
    Type Index, Element;
    if (!ParsePart(Index, 32) || !expect(":") || !ParsePart(Element, 1))
      return false;
    Ty = Type::getArray(Index, Element);
    return expect("]");
  }
  unsigned Width = 0;
  if (Name == "bool" || Name == "int")
    Ty = Name == "bool" ? Type::getBool() : Type::getInt();
  else if ((Name.starts_with("i") || Name.starts_with("u")) &&
           !Name.drop_front().getAsInteger(10, Width) && Width >= 1 &&
           Width <= Type::MaxWidth)
    Ty = Name[0] == 'u' ? Type::getBits(Width).asUnsigned()
                        : Type::getBits(Width);
  else
    return expected("a type: bool, int, or i1 to i" + Twine(Type::MaxWidth));
  take();
  return true;
}

static bool isTruthValue(const Token &T) {
  return T.Spelling == "true" || T.Spelling == "false";
}

bool Parser::parseLiteral(const Token &Literal, Type Ty, BigInt &Result) {
  if (std::optional<BigInt> Array; Ty.isArray() &&
                                   Literal.TheKind == Token::String &&
                                   (Array = parseValue(Literal.Text)))
    return Result = normalize(Ty, *Array), true;
  if (Ty.isBool() ? !isTruthValue(Literal) : Literal.TheKind != Token::Number)
    return fail(Literal.Spelling,
                "expected a constant of type " + Ty.getName());
  BigInt Written = Ty.isBool() ? BigInt(Literal.Spelling == "true")
                               : *BigInt::parse(Literal.Spelling);
  Result = normalize(Ty, Written);
  return Result == Written || Written == Result.wrapUnsigned(Ty.getWidth()) ||
         fail(Literal.Spelling, "the constant does not fit in " + Ty.getName());
}

bool Parser::parseGlobal(Slot::Kind Kind) {
  Token Name;
  Type Ty;
  if (!expect(Token::GlobalName, "a name such as @x", Name) || !expect(":") ||
      !parseType(Ty))
    return false;
  if (M->findGlobal(Name.Text))
    return fail(Name.Spelling, quote(Name.Spelling) + " is defined twice");
  Slot *S = M->createGlobal(Ty, Name.Text, Kind);
  if (accept("="))
    return parseLiteral(take(), Ty, S->Initializer.emplace());
  return Kind != Slot::Shadow || expected("'=' and the shadow's first value");
}

bool Parser::parseOperand(WrittenInstruction &W) {
  if (!is(Token::ValueName) && !is(Token::Number) && !is(Token::String) &&
      !isTruthValue(Tok))
    return expected("a value");
  WrittenOperand &Operand = W.Operands.emplace_back(WrittenOperand{take()});
  return Operand.Spelled.TheKind == Token::ValueName || !accept(":") ||
         parseType(Operand.Stated);
}

bool Parser::parseOperands(Opcode Code, WrittenInstruction &W, Token &Message) {
  auto Operand = [&] { return parseOperand(W); };
  auto Block = [&] {
    return expect(Token::BlockName, "a block such as ^exit",
                  W.Blocks.emplace_back());
  };
  auto SlotName = [&] {
    return expect(is(Token::LocalName) ? Token::LocalName : Token::GlobalName,
                  "a slot such as @x or $x", W.Subject);
  };
  auto List = [&](auto Item) {
    do
      if (!Item())
        return false;
    while (accept(","));
    return true;
  };
  switch (Code) {
  case Opcode::Apply:
    return List(Operand);
  case Opcode::Phi:
    return List([&] {
      return expect("[") && Operand() && expect(",") && Block() && expect("]");
    });
  case Opcode::Load:
  case Opcode::Input:
    return SlotName();
  case Opcode::Store:
    return SlotName() && expect(",") && Operand();
  case Opcode::Call:
    return expect(Token::GlobalName, "a function such as @f", W.Subject) &&
           expect("(") && (accept(")") || (List(Operand) && expect(")")));
  case Opcode::Assert:
    Message.Text = "assertion fails";
    return Operand() && (!accept(",") ||
                         expect(Token::String, "a message in quotes", Message));
  case Opcode::Assume:
  case Opcode::Output:
    return Operand();
  case Opcode::Br:
    return Block();
  case Opcode::CondBr:
    return Operand() && expect(",") && Block() && expect(",") && Block();
  case Opcode::Ret:
    return is(Token::EndOfLine) || Tok.Spelling == "!" || Operand();
  default:
    return true;
  }
}

static std::optional<Opcode> findOpcode(StringRef Word) {
  for (int Code = static_cast<int>(Opcode::Phi);
       Code <= static_cast<int>(Opcode::Abort); ++Code)
    if (getMnemonic(static_cast<Opcode>(Code)) == Word)
      return static_cast<Opcode>(Code);
  return findOperation(Word) ? std::optional(Opcode::Apply) : std::nullopt;
}

bool Parser::parseInstruction(WrittenFunction &Scope) {
  WrittenInstruction W{nullptr, Tok.Spelling};
  Token Result, Word, Message;
  Type Ty;
  if (is(Token::ValueName) &&
      (Result = take(), !expect(":") || !parseType(Ty) || !expect("=")))
    return false;
  if (!expect(Token::Word, "an instruction", Word))
    return false;
  std::optional<Opcode> Code = findOpcode(Word.Spelling);
  if (!Code)
    return fail(Word.Spelling, "unknown instruction " + quote(Word.Spelling));
  if (Code == Opcode::Br && !is(Token::BlockName))
    Code = Opcode::CondBr;
  bool HasResult = Code <= Opcode::Havoc && Code != Opcode::Store;
  if (Code != Opcode::Call && HasResult == Ty.isVoid())
    return fail(Word.Spelling,
                quote(Word.Spelling) +
                    (HasResult ? " needs a result, as in '%x: int = ...'"
                               : " has no result"));

  SourceLoc Loc;
  if (!parseOperands(*Code, W, Message) ||
      (accept("!") &&
       !(expectNumber(Loc.Line) && expect(":") && expectNumber(Loc.Column))))
    return false;
  IRBuilder B = IRBuilder::atEnd(*Scope.F->blocks().back())
                    .at(NamesItsSource ? Loc : Source.locate(W.Start.begin()));
  W.I = B.create(*Code, Ty, SmallVector<Value *>(W.Operands.size()),
                 SmallVector<BasicBlock *>(W.Blocks.size()),
                 findOperation(Word.Spelling).value_or(Op::Not));
  W.I->setName(M->save(Code == Opcode::Assert ? Message.Text : Result.Text));
  Value *Defined = Scope.Body.emplace_back(std::move(W)).I;
  return Ty.isVoid() || define(Scope.Values, Result, Defined);
}

bool Parser::parseBodyLine(WrittenFunction &W) {
  Token Name;
  if (Type Ty; accept("local"))
    return expect(Token::LocalName, "a name such as $x", Name) && expect(":") &&
           parseType(Ty) &&
           define(W.Locals, Name, W.F->createLocal(Ty, Name.Text));
  if (is(Token::BlockName)) {
    Name = take();
    BasicBlock *Block = W.F->createBlock(M->save(Name.Text));
    Labels[Block] = Name.Spelling;
    return expect(":") && define(W.Blocks, Name, Block);
  }
  if (W.F->blocks().empty())
    W.Blocks["entry"] = W.F->createBlock("entry");
  return parseInstruction(W);
}

bool Parser::parseFunction(bool IsMonitor) {
  Token Name;
  if (!expect(Token::GlobalName, "a name such as @main", Name) || !expect("("))
    return false;
  if (M->findFunction(Name.Text))
    return fail(Name.Spelling, quote(Name.Spelling) + " is defined twice");
  SmallVector<WrittenOperand> Parameters;
  while (!accept(")")) {
    if (!Parameters.empty() && !expect(","))
      return false;
    WrittenOperand &P = Parameters.emplace_back();
    if (!expect(Token::ValueName, "a parameter such as %x", P.Spelled) ||
        !expect(":") || !parseType(P.Stated))
      return false;
  }
  Type ReturnType;
  if ((accept(":") && !parseType(ReturnType)) || !expect("{") || !endLine())
    return false;

  WrittenFunction &W = Functions.emplace_back(
      WrittenFunction{M->createFunction(Name.Text, ReturnType)});
  W.F->IsMonitor = IsMonitor;
  for (const WrittenOperand &P : Parameters)
    if (!define<Value>(W.Values, P.Spelled,
                       W.F->addArgument(P.Stated, P.Spelled.Text)))
      return false;
  while (!accept("}"))
    if (is(Token::EndOfFile) ? !expected("'}'")
                             : !parseBodyLine(W) || !endLine())
      return false;
  return !W.F->blocks().empty() ||
         fail(Name.Spelling, "the function has no instructions");
}

bool Parser::parseTopLevel() {
  StringRef Word = Tok.Spelling;
  if (accept("func") || accept("monitor"))
    return parseFunction(Word == "monitor");
  if (accept("global") || accept("shadow"))
    return parseGlobal(Word == "shadow" ? Slot::Shadow : Slot::Global);
  if (accept("entry"))
    return expect(Token::GlobalName, "a function such as @main", EntryName);
  if (accept("optimized"))
    return M->IsOptimized = true;
  if (uint32_t Version; accept("tsir"))
    return expectNumber(Version) &&
           (Version == IRFormatVersion ||
            fail(Word, "format version " + Twine(Version) +
                           " is unknown; this release reads version " +
                           Twine(IRFormatVersion)));
  if (Token Name; Functions.empty() && accept("source")) {
    NamesItsSource = expect(Token::String, "a file name in quotes", Name);
    M->setSourceName(Name.Text);
    return NamesItsSource;
  }
  return expected("'func', 'global' or another declaration");
}

/// The type that a bare number takes as operand \p Index of \p I.
static Type impliedType(const Instruction &I, unsigned Index) {
  if (I.is(Opcode::Store))
    return I.getSlot()->getType();
  if (I.is(Opcode::Call) && Index < I.getCallee()->arguments().size())
    return I.getCallee()->arguments()[Index]->getType();
  if (I.is(Opcode::Ret))
    return I.getParent()->getFunction().getReturnType();
  if ((I.is(Op::Read) || I.is(Op::Write)) && Index > 0)
    return Index == 1 ? I.getOperand(0)->getType().getIndex()
                      : I.getType().getElement();
  if (I.is(Opcode::Apply) && isComparison(I.getOp()))
    for (const Value *Other : I.operands())
      if (Other)
        return Other->getType();
  return I.is(Opcode::Apply) && isConversion(I.getOp()) ? Type() : I.getType();
}

bool Parser::resolve(WrittenFunction &Scope, WrittenInstruction &W) {
  Instruction &I = *W.I;
  if (I.is(Opcode::Call)) {
    I.setCallee(M->findFunction(W.Subject.Text));
    if (!isFound(I.getCallee(), W.Subject))
      return false;
  } else if (!W.Subject.Text.empty()) {
    I.setSlot(W.Subject.TheKind == Token::LocalName
                  ? Scope.Locals.lookup(W.Subject.Text)
                  : M->findGlobal(W.Subject.Text));
    if (!isFound(I.getSlot(), W.Subject))
      return false;
  }
  for (auto [Block, Name] : llvm::zip_equal(I.blocks(), W.Blocks))
    if (!isFound(Block = Scope.Blocks.lookup(Name.Text), Name))
      return false;
  for (auto [Operand, Written] : llvm::zip_equal(I.operands(), W.Operands))
    if (Written.Spelled.TheKind == Token::ValueName &&
        !isFound(Operand = Scope.Values.lookup(Written.Spelled.Text),
                 Written.Spelled))
      return false;

  for (auto [Index, Operand, Written] :
       llvm::enumerate(I.operands(), W.Operands)) {
    if (Operand)
      continue;
    Type Ty = Written.Stated.isVoid() ? impliedType(I, Index) : Written.Stated;
    Ty = isTruthValue(Written.Spelled)     ? Type::getBool()
         : Ty.isIntegral() || Ty.isArray() ? Ty
                                           : Type::getInt();
    BigInt Number;
    if (!parseLiteral(Written.Spelled, Ty, Number))
      return false;
    Operand = Scope.F->getConstant(Ty, Number);
  }
  return true;
}

bool Parser::finish() {
  if (Functions.empty())
    return expected("a function");
  if (Function *Entry =
          M->findFunction(EntryName.Text.empty() ? "main" : EntryName.Text))
    M->setEntry(*Entry);
  else if (!EntryName.Text.empty())
    return isFound(Entry, EntryName);
  else if (Functions.size() > 1)
    return expected(
        "'entry @NAME', since there are several functions and none is @main");

  for (WrittenFunction &Scope : Functions)
    for (WrittenInstruction &W : Scope.Body)
      if (!resolve(Scope, W))
        return false;
  std::optional<IRFault> Fault = findFault(*M);
  if (!Fault)
    return true;
  for (const WrittenFunction &Scope : Functions)
    for (const WrittenInstruction &W : Scope.Body)
      if (W.I == Fault->Where)
        return fail(W.Start, Fault->Message);
  return fail(Labels.lookup(Fault->Block), Fault->Message);
}

Expected<std::unique_ptr<Module>> Parser::parse() {
  while (is(Token::EndOfLine))
    take();
  bool IsValid = true;
  while (IsValid && !is(Token::EndOfFile))
    IsValid = parseTopLevel() && endLine();
  if (!IsValid || !finish())
    return Diags.takeError();
  return std::move(M);
}

Expected<std::unique_ptr<Module>> ts::parseModule(const SourceFile &Source) {
  return Parser(Source).parse();
}
