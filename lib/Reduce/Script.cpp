//===- Script.cpp - Shrinking a script ------------------------------------===//

// Hierarchical delta debugging (Misherghi and Su, 2006), from the outside in:
// statements are removed, an `if` or a `while` gives way to one of its blocks,
// and last of all terms and tests lose tokens.

#include "Search.h"
#include "ts/Frontend/Tinyscript/Tinyscript.h"
#include "llvm/ADT/StringExtras.h"

using namespace ts;
using namespace ts::reduce;

namespace {
struct Statement;
using Block = std::vector<Statement>;

struct Statement {
  /// All of a simple statement; of another, up to its `then` or `do`.
  std::vector<StringRef> Tokens;
  /// None, the body of a `while`, or the two arms of an `if`.
  std::vector<Block> Blocks;
};

class ScriptReducer {
public:
  ScriptReducer(StringRef Script, Oracle ShowsFault);
  std::string run();

private:
  bool isAccepted();
  bool hoist(Block &Outer, size_t Position);
  void reduceStatements(Block &Statements);
  void removeParentheses(std::vector<StringRef> &Tokens);
  void reduceTokens(Block &Statements);

  Search Found;
  Block Root;
};
} // namespace

static bool closesBlock(StringRef Token) {
  return Token == "else" || Token == "endif" || Token == "done";
}

/// Takes a block, and the word that closes it, from the tokens of a well-formed
/// script.
static Block takeBlock(ArrayRef<StringRef> &Rest) {
  Block Statements;
  while (!Rest.empty() && !closesBlock(Rest.front())) {
    size_t NumBlocks = Rest.front() == "if" ? 2 : Rest.front() == "while";
    ArrayRef<StringRef> Head = Rest.take_until([](StringRef Token) {
      return Token == ";" || Token == "then" || Token == "do" ||
             closesBlock(Token);
    });
    Statement &S = Statements.emplace_back(Statement{Head});
    Rest = Rest.drop_front(Head.size() + (NumBlocks > 0));
    while (S.Blocks.size() < NumBlocks)
      S.Blocks.push_back(takeBlock(Rest));
    if (!Rest.empty() && Rest.front() == ";")
      Rest = Rest.drop_front();
  }
  Rest = Rest.drop_front(!Rest.empty());
  return Statements;
}

static std::string joinTokens(ArrayRef<StringRef> Tokens) {
  std::string Text;
  bool IsGlued = true, FollowsOperand = false;
  for (StringRef Token : Tokens) {
    Text += IsGlued || Token == ")" ? "" : " ";
    Text += Token;
    IsGlued = Token == "(" || Token == "!" || (Token == "-" && !FollowsOperand);
    FollowsOperand = Token == ")" || tinyscript::isName(Token) ||
                     llvm::isDigit(Token.front());
  }
  return Text;
}

/// A statement whose blocks are simple, and short, takes one line.
static std::string printBlock(const Block &Statements,
                              const std::string &Indent) {
  constexpr size_t LongestLine = 80;
  if (Statements.empty())
    return Indent + "skip";
  std::string Text;
  for (const Statement &S : Statements) {
    std::string Line = Indent + joinTokens(S.Tokens), Lines = Line;
    bool IsIf = S.Blocks.size() == 2, IsSimple = true;
    for (auto [Index, Inner] : llvm::enumerate(S.Blocks)) {
      std::string Body = printBlock(Inner, Indent + "  ");
      std::string Word = Index ? "else" : IsIf ? "then" : "do";
      IsSimple &=
          Inner.empty() || (Inner.size() == 1 && Inner[0].Blocks.empty());
      Line +=
          " " + Word + " " + (IsSimple ? StringRef(Body).ltrim().str() : "");
      Lines += (Index ? "\n" + Indent : " ") + Word + "\n" + Body;
    }
    if (!S.Blocks.empty()) {
      Line += IsIf ? " endif" : " done";
      Lines += "\n" + Indent + (IsIf ? "endif" : "done");
    }
    Text += (Text.empty() ? "" : ";\n") +
            (IsSimple && Line.size() <= LongestLine ? Line : Lines);
  }
  return Text;
}

ScriptReducer::ScriptReducer(StringRef Script, Oracle ShowsFault)
    : Found(Script.str(), tinyscript::lowerScript, ShowsFault) {
  Script.consume_front("\xEF\xBB\xBF");
  std::vector<StringRef> Tokens = tinyscript::splitTokens(Script);
  ArrayRef<StringRef> Rest = Tokens;
  Root = takeBlock(Rest);
}

bool ScriptReducer::isAccepted() {
  return Found.accepts(printBlock(Root, "") + "\n");
}

bool ScriptReducer::hoist(Block &Outer, size_t Position) {
  Statement Compound = Outer[Position];
  for (const Block &Inner : Compound.Blocks) {
    Outer.erase(Outer.begin() + Position);
    Outer.insert(Outer.begin() + Position, Inner.begin(), Inner.end());
    if (isAccepted())
      return true;
    Outer.erase(Outer.begin() + Position,
                Outer.begin() + Position + Inner.size());
    Outer.insert(Outer.begin() + Position, Compound);
  }
  return false;
}

void ScriptReducer::reduceStatements(Block &Statements) {
  removeItems(Statements, [&] { return isAccepted(); });
  for (size_t Position = Statements.size(); Position--;)
    if (!hoist(Statements, Position))
      for (Block &Inner : Statements[Position].Blocks)
        reduceStatements(Inner);
}

void ScriptReducer::removeParentheses(std::vector<StringRef> &Tokens) {
  SmallVector<size_t> Unclosed;
  for (size_t Position = 0; Position < Tokens.size(); ++Position) {
    if (Tokens[Position] == "(")
      Unclosed.push_back(Position);
    if (Tokens[Position] != ")")
      continue;
    std::vector<StringRef> Before = Tokens;
    Tokens.erase(Tokens.begin() + Position);
    Tokens.erase(Tokens.begin() + Unclosed.pop_back_val());
    if (isAccepted())
      Position -= 2;
    else
      Tokens = std::move(Before);
  }
}

void ScriptReducer::reduceTokens(Block &Statements) {
  // Enough for a comparison of two sums, and the `&&` after it.
  constexpr size_t Sliding = 8;
  for (Statement &S : Statements) {
    removeItems(
        S.Tokens, [&] { return !S.Tokens.empty() && isAccepted(); }, Sliding);
    removeParentheses(S.Tokens);
    for (Block &Inner : S.Blocks)
      reduceTokens(Inner);
  }
}

std::string ScriptReducer::run() {
  return Found.repeat([&] {
    Found.repeat([&] { reduceStatements(Root); });
    reduceTokens(Root);
  });
}

std::string reduce::reduceScript(StringRef Script, Oracle ShowsFault) {
  return ScriptReducer(Script, ShowsFault).run();
}
