//===- Parser.cpp - The syntax of .tsir -----------------------------------===//

#include "Migration.h"
#include "Resolver.h"
#include "Spelling.h"
#include "ts/IR/Effects.h"
#include "ts/IR/IRBuilder.h"
#include "ts/IR/TextFormat.h"
#include "ts/SMT/Float.h"
#include "ts/Support/Text.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"
#include <map>

using namespace ts;
using namespace ts::tsir;

namespace {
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
  bool fail(StringRef Range, const Twine &Message) {
    return reportFirst(Diags, Range, Message);
  }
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
  template <typename T> bool expectNumber(T &Result) {
    if (!is(Token::Number) || Tok.Spelling.getAsInteger(10, Result))
      return expected(std::is_signed_v<T> ? "a number" : "a natural number");
    take();
    return true;
  }
  /// One \p Item or more, with commas between them.
  bool parseList(function_ref<bool()> Item) {
    do
      if (!Item())
        return false;
    while (accept(","));
    return true;
  }
  bool endLine();
  template <typename T>
  bool define(llvm::StringMap<T *> &Scope, const Token &Name, T *Entity) {
    return Scope.try_emplace(Name.Text, Entity).second ||
           fail(Name.Spelling, quote(Name.Spelling) + " is defined twice");
  }

  bool parseTopLevel();
  bool parseType(Type &Ty);
  bool parseGlobal(Slot::Kind Kind);
  bool parseTarget();
  bool parseObject(bool IsConstant);
  bool parseNewSymbol(Token &Name);
  bool parseSignature(WrittenFunction &W);
  bool parseFunction(bool IsDeclaration);
  bool parseBodyLine(WrittenFunction &W);
  bool parseInstruction(WrittenFunction &W);
  bool parseOpcode(const Token &Word, Opcode &Code, unsigned &Variant);
  bool parseOperands(Opcode Code, WrittenInstruction &W, Token &Message);
  bool parseIdentity(Instruction &Assert);
  bool parseLocation(SourceLoc &Loc);
  bool parseOperand(WrittenInstruction &W);
  bool finish();

  const SourceFile &Source;
  Diagnostics Diags;
  Lexer Lex;
  Token Tok, EntryName;
  std::unique_ptr<Module> M;
  std::vector<WrittenFunction> Functions;
  std::vector<WrittenObject> Objects;
  std::map<uint32_t, unsigned> Identities;
  /// A file that states none is of the first.
  uint32_t Version = 1;
  bool NamesItsSource = false;
};
} // namespace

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
  else if (Name == "ptr" && !M->Memory)
    return fail(Name, "pointers need a line such as 'target 64 little' first");
  else if (Name == "ptr")
    Ty = Type::getPointer();
  else if ((Name.starts_with("i") || Name.starts_with("u")) &&
           !Name.drop_front().getAsInteger(10, Width) && Width >= 1 &&
           Width <= Type::MaxWidth)
    Ty = Name[0] == 'u' ? Type::getBits(Width).asUnsigned()
                        : Type::getBits(Width);
  else if (Name.starts_with("f") &&
           !Name.drop_front().getAsInteger(10, Width) &&
           Width <= Type::MaxWidth && FloatFormat::fits(Type::getBits(Width)))
    Ty = Type::getBits(Width).asFloat();
  else
    return expected("a type: bool, int, ptr, or i1 to i" +
                    Twine(Type::MaxWidth));
  take();
  return true;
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
    return readLiteral(take(), Ty, S->Initializer.emplace(), Diags);
  if (Ty.isPointer())
    return expected("'= null', since a pointer cannot be an input");
  return Kind != Slot::Shadow || expected("'=' and the shadow's first value");
}

bool Parser::parseOperand(WrittenInstruction &W) {
  if (!is(Token::ValueName) && !is(Token::Number) && !is(Token::String) &&
      !isTruthValue(Tok) && (Tok.Spelling != "null" || !M->Memory))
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
  auto Arguments = [&] {
    return expect("(") && (accept(")") || (parseList(Operand) && expect(")")));
  };
  switch (Code) {
  case Opcode::Phi:
    return parseList([&] {
      return expect("[") && Operand() && expect(",") && Block() && expect("]");
    });
  case Opcode::Load:
  case Opcode::Input:
    return SlotName();
  case Opcode::Store:
    return SlotName() && expect(",") && Operand();
  case Opcode::Call:
    return expect(Token::GlobalName, "a function such as @f", W.Subject) &&
           Arguments();
  case Opcode::CallPointer:
    return Operand() && Arguments();
  case Opcode::Address:
    return expect(Token::GlobalName, "an object such as @x", W.Subject);
  case Opcode::Assert:
    Message.Text = "assertion fails";
    return Operand() && (!accept(",") ||
                         expect(Token::String, "a message in quotes", Message));
  case Opcode::Assume:
  case Opcode::Hint:
  case Opcode::Clause:
  case Opcode::Output:
    return Operand();
  case Opcode::Br:
    return Block();
  case Opcode::CondBr:
    return Operand() && expect(",") && Block() && expect(",") && Block();
  case Opcode::Ret:
    return is(Token::EndOfLine) || Tok.Spelling == "!" || parseList(Operand);
  case Opcode::Havoc:
  case Opcode::Step:
  case Opcode::Iterate:
  case Opcode::Abort:
    return true;
  default:
    // The verifier counts them.
    return parseList(Operand);
  }
}

static std::optional<Opcode> findOpcode(StringRef Word) {
  for (Opcode Code :
       llvm::enum_seq_inclusive(Opcode::Phi, Opcode::Abort,
                                llvm::force_iteration_on_noniterable_enum))
    if (getMnemonic(Code) == Word)
      return Code;
  return findOperation(Word) ? std::optional(Opcode::Apply) : std::nullopt;
}

bool Parser::parseOpcode(const Token &Word, Opcode &Code, unsigned &Variant) {
  std::optional<Opcode> Found = findOpcode(Word.Spelling);
  if (!Found)
    return fail(Word.Spelling, "unknown instruction " + quote(Word.Spelling));
  Code = *Found;
  // Some words stand for two instructions, which the first operand tells apart.
  bool IsPointerNext =
      M->Memory && (is(Token::ValueName) || Tok.Spelling == "null");
  if (Code == Opcode::Br && !is(Token::BlockName))
    Code = Opcode::CondBr;
  else if (Code == Opcode::Load && IsPointerNext)
    Code = Opcode::LoadFrom;
  else if (Code == Opcode::Store && IsPointerNext)
    Code = Opcode::StoreTo;
  else if (Code == Opcode::Call && IsPointerNext)
    Code = Opcode::CallPointer;

  ArrayRef<StringRef> Words = getVariants(Code);
  if (const StringRef *Written = llvm::find(Words, Tok.Spelling);
      is(Token::Word) && Written != Words.end()) {
    Variant = Written - Words.begin();
    take();
    return true;
  }
  Variant = 0;
  return Words.front().empty() || expected("one of " + llvm::join(Words, ", "));
}

bool Parser::parseIdentity(Instruction &Assert) {
  if (!accept("#"))
    return true;
  uint32_t Number = 0;
  if (!expectNumber(Number))
    return false;
  Assert.setIdentity(
      Identities.try_emplace(Number, Assert.getIdentity()).first->second);
  return true;
}

bool Parser::parseLocation(SourceLoc &Loc) {
  if (is(Token::Address)) {
    uint64_t Address = 0;
    if (Tok.Spelling.getAsInteger(0, Address))
      return expected("an address of up to 64 bits");
    take();
    Loc = SourceLoc::atAddress(Address);
    return true;
  }
  if (is(Token::String)) {
    std::optional<uint16_t> File = M->addFile(Tok.Text);
    if (!File)
      return fail(Tok.Spelling, "the module names too many files");
    Loc.File = *File;
    take();
    if (!expect(":"))
      return false;
  }
  return expectNumber(Loc.Line) && expect(":") && expectNumber(Loc.Column) &&
         (!accept("+") || expectNumber(Loc.Length));
}

static bool givesValue(Opcode Code) {
  return (Code <= Opcode::Havoc && Code != Opcode::Store) ||
         (Code >= Opcode::Address && Code <= Opcode::Alloc) ||
         Code == Opcode::LoadFrom;
}

bool Parser::parseInstruction(WrittenFunction &Scope) {
  WrittenInstruction W{nullptr, Tok.Spelling};
  SmallVector<WrittenOperand, 1> Results;
  auto Result = [&] {
    WrittenOperand &R = Results.emplace_back();
    return expect(Token::ValueName, "a name such as %x", R.Spelled) &&
           expect(":") && parseType(R.Stated);
  };
  Token Word, Message;
  Opcode Code{};
  unsigned Variant = 0;
  if ((is(Token::ValueName) && !(parseList(Result) && expect("="))) ||
      !expect(Token::Word, "an instruction", Word) ||
      !parseOpcode(Word, Code, Variant))
    return false;
  if (Code != Opcode::Call && Code != Opcode::CallPointer &&
      Results.size() != size_t(givesValue(Code)))
    return fail(Word.Spelling,
                quote(Word.Spelling) +
                    (givesValue(Code) ? " needs a result, as in '%x: int = ...'"
                                      : " has no result"));
  if (!parseOperands(Code, W, Message))
    return false;

  IRBuilder B = IRBuilder::atEnd(*Scope.F->blocks().back());
  W.I =
      B.create(Code, Results.empty() ? Type() : Results[0].Stated,
               SmallVector<Value *>(W.Operands.size()),
               SmallVector<BasicBlock *>(W.Blocks.size()),
               Code == Opcode::Apply ? *findOperation(Word.Spelling) : Op::Not);
  W.I->setVariant(Variant);
  SourceLoc Loc;
  if ((Code == Opcode::Assert && !parseIdentity(*W.I)) ||
      (accept("!") && !parseLocation(Loc)))
    return false;
  W.I->setLoc(NamesItsSource ? Loc : Source.locate(W.Start.begin()));
  if (Code == Opcode::Assert)
    W.I->setName(M->save(Message.Text));

  Instruction *I = Scope.Body.emplace_back(std::move(W)).I;
  for (const WrittenOperand &R : Results) {
    Value *Defined = &R == Results.data()
                         ? I
                         : B.at(I->getLoc()).create(Opcode::Result, R.Stated);
    Defined->setName(M->save(R.Spelled.Text));
    if (!define(Scope.Values, R.Spelled, Defined))
      return false;
  }
  return true;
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
    W.Labels[Block] = Name.Spelling;
    return expect(":") && define(W.Blocks, Name, Block);
  }
  if (W.F->blocks().empty())
    W.Blocks["entry"] = W.F->createBlock("entry");
  return parseInstruction(W);
}

bool Parser::parseNewSymbol(Token &Name) {
  return expect(Token::GlobalName, "a name such as @main", Name) &&
         ((!M->findFunction(Name.Text) && !M->findObject(Name.Text)) ||
          fail(Name.Spelling, quote(Name.Spelling) + " is defined twice"));
}

bool Parser::parseSignature(WrittenFunction &W) {
  Token Name;
  Type Ty;
  auto Parameter = [&] {
    return expect(Token::ValueName, "a parameter such as %x", Name) &&
           expect(":") && parseType(Ty) &&
           define<Value>(W.Values, Name, W.F->addArgument(Ty, Name.Text));
  };
  auto Result = [&] {
    Name = is(Token::ValueName) ? take() : Token();
    if ((!Name.Text.empty() && !expect(":")) || !parseType(Ty))
      return false;
    W.F->addResult(Ty, Name.Text);
    return true;
  };
  if (!expect("(") || !(accept(")") || (parseList(Parameter) && expect(")"))))
    return false;
  if (accept(":") &&
      !(accept("(") ? parseList(Result) && expect(")") : Result()))
    return false;
  if (!accept("as"))
    return true;
  if (!expect(Token::String, "a label in quotes", Name))
    return false;
  W.F->setLabel(Name.Text);
  return true;
}

bool Parser::parseFunction(bool IsDeclaration) {
  std::optional<FunctionKind> Kind = findFunctionKind(Tok.Spelling);
  if (!Kind || (IsDeclaration && Kind < FunctionKind::External))
    return expected(IsDeclaration ? "'extern', 'event' or another effect"
                                  : "'func', 'global' or another declaration");
  take();
  Rule Role = Rule::None;
  for (Rule Known : {Rule::Pre, Rule::Invariant, Rule::Post, Rule::Declassify,
                     Rule::Remember})
    if (Kind == FunctionKind::Monitor && Role == Rule::None &&
        accept(getName(Known)))
      Role = Known;
  Token Name;
  if (!parseNewSymbol(Name))
    return false;
  WrittenFunction &W = Functions.emplace_back(WrittenFunction{
      M->createFunction(Name.Text, Type(), *Kind), Name.Spelling});
  W.F->Role = Role;
  if (!parseSignature(W))
    return false;
  if (IsDeclaration) {
    defineStandIn(*W.F);
    return true;
  }
  if (!expect("{") || !endLine())
    return false;
  while (!accept("}"))
    if (is(Token::EndOfFile) ? !expected("'}'")
                             : !parseBodyLine(W) || !endLine())
      return false;
  return !W.F->blocks().empty() ||
         fail(Name.Spelling, "the function has no instructions");
}

bool Parser::parseTarget() {
  StringRef Where = Tok.Spelling;
  Target &T = M->Memory.emplace();
  if (!expectNumber(T.PointerWidth))
    return false;
  if (T.PointerWidth != 32 && T.PointerWidth != 64)
    return fail(Where, "a pointer has 32 or 64 bits");
  T.IsBigEndian = accept("big");
  return T.IsBigEndian || accept("little") || expected("'little' or 'big'");
}

bool Parser::parseObject(bool IsConstant) {
  Token Name, Bytes;
  if (!parseNewSymbol(Name))
    return false;
  WrittenObject &W = Objects.emplace_back(
      WrittenObject{M->createObject(Name.Text), Name.Spelling});
  Object &O = *W.O;
  O.IsConstant = IsConstant;
  if (!expect(":") || !expectNumber(O.Size) || !expect(",") ||
      !expectNumber(O.Alignment))
    return false;
  if (!accept("="))
    return true;
  if (!expect(Token::String, "the bytes, in quotes", Bytes))
    return false;
  O.Bytes = M->save(Bytes.Text);
  while (accept(",")) {
    Object::Reference &R = O.References.emplace_back();
    if (!expect("[") || !expectNumber(R.At) || !expect(":") ||
        !expect(Token::GlobalName, "an object such as @x",
                W.Referenced.emplace_back()) ||
        (accept("+") && !expectNumber(R.Offset)) || !expect("]"))
      return false;
  }
  return true;
}

bool Parser::parseTopLevel() {
  StringRef Word = Tok.Spelling;
  if (!M->Memory && accept("target"))
    return parseTarget();
  if (accept("object") || accept("constant"))
    return parseObject(Word == "constant");
  if (accept("global") || accept("shadow"))
    return parseGlobal(Word == "shadow" ? Slot::Shadow : Slot::Global);
  if (accept("entry"))
    return expect(Token::GlobalName, "a function such as @main", EntryName);
  if (accept("optimized"))
    return M->IsOptimized = true;
  if (accept("modular"))
    return M->IsModular = true;
  if (accept("tsir"))
    return expectNumber(Version) &&
           ((Version >= 1 && Version <= IRFormatVersion) ||
            fail(Word, "format version " + Twine(Version) +
                           " is unknown; this release reads versions 1 to " +
                           Twine(IRFormatVersion)));
  if (Token Name; Functions.empty() && accept("source")) {
    NamesItsSource = expect(Token::String, "a file name in quotes", Name);
    M->setSourceName(Name.Text);
    return NamesItsSource;
  }
  return parseFunction(accept("declare"));
}

bool Parser::finish() {
  if (Functions.empty())
    return expected("a function");
  auto Defined = llvm::make_filter_range(
      M->functions(), [](const Function *F) { return !F->IsDeclaration; });
  if (Function *Entry =
          M->findFunction(EntryName.Text.empty() ? "main" : EntryName.Text))
    M->setEntry(*Entry);
  else if (!EntryName.Text.empty())
    return reportUndefined(Diags, EntryName);
  else if (llvm::hasSingleElement(Defined))
    M->setEntry(**Defined.begin());
  else
    return expected(
        "'entry @NAME', since there are several functions and none is @main");

  if (!resolveNames(*M, Functions, Objects, Diags))
    return false;
  if (Version == 1)
    migrateFromVersion1(*M);
  return true;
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
