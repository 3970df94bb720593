//===- ModelParser.cpp - Read .hxsf files ---------------------------------===//

#include "Readers/ExprParser.h"
#include "Readers/OptionParser.h"
#include "ts/Trace/Readers.h"

using namespace ts;
using namespace ts::trace;

namespace {
class ModelParser {
public:
  explicit ModelParser(Model &M) : M(M), In(*M.Source) {}
  Error parse();

private:
  bool parseSection();
  Type parseType();
  void parseVariable();
  void parseMessage();
  void parseInitEntry();

  void parseTerm(Fragment &Term);
  void parseOperands(Fragment &Term);
  void parseScopedVariables(Fragment &Term);
  bool acceptEmptyTerm();
  bool seesSender();
  const Message *peekSentMessage();
  const Action *parseLeaf();
  const Message *parseCall(Action &A);
  void parseParty(Action &A, const Message *Carried);
  void parseBlocks(std::vector<Statement> &Statements, const Message *Visible);
  void skipBlocks();
  Statement parseGuard(const Message *Visible);
  Statement parseAssignment(StringRef Sign, const Message *Visible);
  Statement parseUpdate(const Message *Visible);

  Model &M;
  Scanner In;
  llvm::StringMap<StringRef> Sections;
  /// `@init` is read last, as it may stand before the declarations.
  const char *InitBody = nullptr;
  /// The leaves without blocks, by their text. Sharing them lets the analysis
  /// see that two of them are interchangeable.
  llvm::StringMap<const Action *> PlainLeaves;
};
} // namespace

Type ModelParser::parseType() {
  static const StringRef Names[] = {getName(Type::Bool), getName(Type::Integer),
                                    getName(Type::Float), getName(Type::String),
                                    getName(Type::Clock)};
  return static_cast<Type>(In.expectOneOf(Names).value_or(0));
}

void ModelParser::parseVariable() {
  StringRef Name = In.expectName("variable");
  In.expect(":");
  In.declare(M.Variables, {Name, parseType()});
}

void ModelParser::parseMessage() {
  Message Declared{In.expectName("message")};
  Table<Variable> Named;
  if (In.accept("("))
    In.parseList(",", ")", [&] {
      Variable Parameter{In.peekName()};
      const char *Start = In.getPosition();
      if (Parameter.Name.empty() || !In.accept(Parameter.Name) ||
          !In.accept(":")) {
        Parameter.Name = {};
        In.moveTo(Start);
      } else {
        In.declare(Named, Parameter);
      }
      StringRef TypeName = In.peekName();
      Parameter.Ty = parseType();
      if (Parameter.Ty == Type::Clock)
        In.error(TypeName, "a message cannot carry a Clock; use Float");
      Declared.Parameters.push_back(Parameter);
    });
  In.declare(M.Messages, std::move(Declared));
}

void ModelParser::parseInitEntry() {
  unsigned Owner = In.expectDeclared(M.Lifelines, "lifeline").value_or(0);
  In.expect(".");
  M.Init.emplace_back(Owner, parseAssignment("=", nullptr));
}

bool ModelParser::parseSection() {
  const char *Start = In.getPosition();
  auto Opens = [&](StringRef Keyword) {
    if (!In.acceptWord(Keyword))
      return false;
    auto [Entry, IsNew] = Sections.try_emplace(Keyword, In.since(Start));
    if (!IsNew)
      In.repeated(In.since(Start), "a second " + quote(Keyword) + " section",
                  Entry->second);
    In.expect("{");
    return true;
  };
  if (Opens("@lifeline")) {
    In.parseList(";", "}", [&] { parseLifeline(In, M); });
  } else if (Opens("@variable")) {
    In.parseList(";", "}", [&] { parseVariable(); });
  } else if (Opens("@message")) {
    In.parseList(";", "}", [&] { parseMessage(); });
  } else if (Opens("@explore_option")) {
    M.Explore = parseOptions(In, /*IsForAnalysis=*/false);
  } else if (Opens("@analyze_option")) {
    M.Analyze = parseOptions(In, /*IsForAnalysis=*/true);
  } else if (Opens("@init")) {
    InitBody = In.getPosition();
    In.skipPast("}");
  } else {
    return false;
  }
  return true;
}

Statement ModelParser::parseGuard(const Message *Visible) {
  Expr Condition = parseExpr(In, M, Type::Bool, Visible);
  StringRef Text = Condition.Text;
  return {std::nullopt, std::move(Condition), Text};
}

Statement ModelParser::parseAssignment(StringRef Sign, const Message *Visible) {
  const char *Start = In.getPosition();
  std::optional<unsigned> Assigned = In.expectDeclared(M.Variables, "variable");
  In.expect(Sign);
  std::optional<Type> Wanted;
  if (Assigned)
    Wanted = M.Variables[*Assigned].Ty;
  return {Assigned, parseValue(In, M, Wanted, Visible), In.since(Start)};
}

Statement ModelParser::parseUpdate(const Message *Visible) {
  const char *Start = In.getPosition();
  if (!In.acceptWord("reset") || In.sees(":=")) {
    In.moveTo(Start);
    return parseAssignment(":=", Visible);
  }
  StringRef Name = In.peekName();
  std::optional<unsigned> Clock = In.expectDeclared(M.Variables, "variable");
  if (Clock && M.Variables[*Clock].Ty != Type::Clock)
    In.error(Name, "only a Clock can be reset, and " + quote(Name) +
                       " has type " + getName(M.Variables[*Clock].Ty));
  Expr Zero{{{Expr::Instruction::Constant,
              static_cast<unsigned>(M.Constants.size())}}};
  M.Constants.emplace_back();
  return {Clock, std::move(Zero), In.since(Start)};
}

void ModelParser::parseBlocks(std::vector<Statement> &Statements,
                              const Message *Visible) {
  while (true) {
    if (In.accept("["))
      In.parseList(";", "]",
                   [&] { Statements.push_back(parseGuard(Visible)); });
    else if (In.accept("{"))
      In.parseList(";", "}",
                   [&] { Statements.push_back(parseUpdate(Visible)); });
    else
      return;
  }
}

void ModelParser::skipBlocks() {
  while (In.sees("[") || In.sees("{"))
    In.skipPast(In.sees("[") ? "]" : "}");
}

void ModelParser::parseParty(Action &A, const Message *Carried) {
  parseBlocks(A.Preamble, nullptr);
  A.Lifeline = In.expectDeclared(M.Lifelines, "lifeline").value_or(0);
  // Without the message, each `$` would only add an error to the real one.
  if (!Carried)
    skipBlocks();
  parseBlocks(A.Postamble, Carried);
}

/// The sender's postamble stands before the message that its `$` refers to.
const Message *ModelParser::peekSentMessage() {
  static const Message Missing{"the message"};
  const char *Start = In.getPosition();
  skipBlocks();
  In.accept(In.peekName());
  skipBlocks();
  bool IsWellFormed = In.accept("--");
  std::optional<unsigned> Index = M.Messages.find(In.peekName());
  In.moveTo(Start);
  if (!IsWellFormed)
    return &Missing;
  return Index ? &M.Messages[*Index] : nullptr;
}

/// Reads a message and its arguments. \returns null if it is undeclared.
const Message *ModelParser::parseCall(Action &A) {
  const char *Start = In.getPosition();
  std::optional<unsigned> Index = In.expectDeclared(M.Messages, "message");
  const Message *Called = Index ? &M.Messages[*Index] : nullptr;
  A.Message = Index.value_or(0);
  if (In.accept("("))
    In.parseList(",", ")", [&] {
      std::optional<Type> Wanted;
      if (Called && A.Arguments.size() < Called->Parameters.size())
        Wanted = Called->Parameters[A.Arguments.size()].Ty;
      A.Arguments.push_back(parseValue(In, M, Wanted, nullptr));
    });
  if (Called)
    checkArity(In, In.since(Start), *Called, A.Arguments.size());
  return Called;
}

bool ModelParser::seesSender() {
  const char *Start = In.getPosition();
  StringRef Name = In.peekName();
  In.accept(Name);
  bool IsSender = In.sees("--") || In.sees("[") || In.sees("{") ||
                  (!In.sees("(") && !In.sees("->") && M.Lifelines.find(Name));
  In.moveTo(Start);
  return IsSender;
}

const Action *ModelParser::parseLeaf() {
  const char *Start = In.getPosition();
  Action A;
  A.IsSend = seesSender();
  if (A.IsSend)
    parseParty(A, peekSentMessage());
  if (A.IsSend || In.accept("|"))
    In.expect("--");
  const Message *Carried = parseCall(A);
  In.expect("->");

  auto ParseTarget = [&] {
    Action Delivery;
    Delivery.Message = A.Message;
    Delivery.IsDelivery = true;
    parseParty(Delivery, Carried);
    A.Deliveries.push_back(addAction(In, M, std::move(Delivery)));
  };
  if (!A.IsSend) {
    parseParty(A, Carried);
  } else if (In.accept("(")) {
    if (In.sees(")"))
      In.expected("the name of a lifeline");
    In.parseList(",", ")", ParseTarget);
  } else if (!In.accept("|")) {
    ParseTarget();
  }

  StringRef Text = In.since(Start);
  if (Text.find_first_of("[{") != StringRef::npos)
    return addAction(In, M, std::move(A));
  const Action *&Shared = PlainLeaves[Text];
  return Shared ? Shared : Shared = addAction(In, M, std::move(A));
}

bool ModelParser::acceptEmptyTerm() {
  const char *Start = In.getPosition();
  if (In.accept("∅"))
    return true;
  if (In.acceptWord("o") && !In.sees("->") && !In.sees("--") && !In.sees("(") &&
      !In.sees("[") && !In.sees("{"))
    return true;
  In.moveTo(Start);
  return false;
}

void ModelParser::parseScopedVariables(Fragment &Term) {
  Table<Variable> Scoped;
  In.expect("{");
  In.parseList(",", "}", [&] {
    StringRef Name = In.peekName();
    if (std::optional<unsigned> Index =
            In.expectDeclared(M.Variables, "variable")) {
      In.declare(Scoped, {Name});
      Term.Variables.push_back(*Index);
    }
  });
}

void ModelParser::parseOperands(Fragment &Term) {
  auto ParseOperand = [&] {
    In.nest([&] { parseTerm(Term.Operands.emplace_back()); });
  };
  In.expect("(");
  ParseOperand();
  if (!isBinary(Term.Kind))
    return In.expect(")");
  if (In.sees(")"))
    In.expected("a second operand of '@" + getName(Term.Kind) + "'");
  while (In.accept(","))
    ParseOperand();
  if (!In.accept(")"))
    In.expected("',' or ')'");
}

void ModelParser::parseTerm(Fragment &Term) {
  static constexpr StringRef Keywords[] = {"@strict", "@seq",   "@par",
                                           "@alt",    "@loopX", "@loopH",
                                           "@loopP",  "@scope"};
  static constexpr Operator Kinds[] = {
      Operator::Strict, Operator::Seq,   Operator::Par,   Operator::Alt,
      Operator::LoopX,  Operator::LoopH, Operator::LoopP, Operator::Scope};
  if (acceptEmptyTerm())
    return;
  if (In.sees("@")) {
    Term.Kind = Kinds[In.expectOneOf(Keywords).value_or(0)];
    if (Term.Kind == Operator::Scope)
      parseScopedVariables(Term);
    return parseOperands(Term);
  }
  if (In.peekName().empty() && !In.sees("[") && !In.sees("{") && !In.sees("|"))
    return In.expected("an interaction");
  Term.Kind = Operator::Leaf;
  Term.Leaf = parseLeaf();
}

Error ModelParser::parse() {
  while (parseSection())
    ;
  if (InitBody) {
    const char *Start = In.getPosition();
    In.moveTo(InitBody);
    In.parseList(";", "}", [&] { parseInitEntry(); });
    In.moveTo(Start);
  }
  parseTerm(M.Root);
  if (!In.atEnd())
    In.expected("the end of the model");
  return In.takeError();
}

Expected<std::unique_ptr<Model>> trace::parseModel(SourceFile Source) {
  auto M = std::make_unique<Model>();
  M->Source = std::make_unique<SourceFile>(std::move(Source));
  if (Error E = ModelParser(*M).parse())
    return E;
  return M;
}
