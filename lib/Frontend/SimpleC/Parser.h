//===- Parser.h - Reading, checking and lowering SimpleC at once ----------===//
#ifndef TS_LIB_FRONTEND_SIMPLEC_PARSER_H
#define TS_LIB_FRONTEND_SIMPLEC_PARSER_H

#include "Lexer.h"
#include "ts/Frontend/CFamily/Arithmetic.h"
#include "ts/IR/Contracts.h"
#include "llvm/ADT/StringMap.h"

namespace ts::simplec {
/// A syntax error skips to the end of the file, which unwinds every rule. After
/// any other error parsing goes on with made-up values.
class Parser {
public:
  Parser(const SourceFile &Source, const Dialect &Rules);
  Expected<std::unique_ptr<Module>> parse();

private:
  struct Variable {
    StringRef Declared;
    /// A parameter has only a number, since it is never written.
    Slot *Home = nullptr;
    unsigned Parameter = 0;
  };

  const Token &peek(size_t Ahead = 0) const {
    return Tokens[std::min(Position + Ahead, Tokens.size() - 1)];
  }
  bool atEnd() const { return peek().Kind == Token::End; }
  bool is(StringRef Text) const { return peek().Text == Text; }
  StringRef take() { return Tokens[atEnd() ? Position : Position++].Text; }
  bool accept(StringRef Text) { return is(Text) && (take(), true); }
  void expect(StringRef Text);
  StringRef expectName();
  void expected(const Twine &What);
  void giveUp(const Twine &Message);
  /// \returns whether it was reported.
  bool error(StringRef Range, const Twine &Message);
  void redeclared(StringRef Name, StringRef Earlier, StringRef As);
  IRBuilder &at(StringRef Range) { return B.at(Source.locate(Range)); }

  void declare(Variable V);
  const Variable *lookUp(StringRef Name);
  void assign(StringRef Name, Value *V);
  Value *choose(StringRef Name);

  void declareProcedures();
  void parseProcedure();
  Function *parseContract(Function &Shell);
  void parseBlock();
  void parseStatement();
  void parseIf(StringRef Keyword);
  void parseWhile(StringRef Keyword);
  Value *parseCall();

  // These give a Boolean or an integer, whichever comes naturally.
  Value *parseExpression();
  Value *parseBinary(unsigned Level);
  Value *parseOperand();
  Value *parseOld();
  Value *applyBinary(StringRef Operator, Op O, Value *Left, Value *Right);
  bool allowsBitwise(StringRef Operator);
  bool isTooDeep();
  Value *parseCondition() { return Math.truth(parseExpression()); }
  /// A wrong candidate is never an error, so -check leaves it alone.
  Value *parseClause(bool IsCandidate) {
    return IsCandidate ? Math.withoutChecks([&] { return parseCondition(); })
                       : parseCondition();
  }
  Value *toInt(Value *V) { return Math.convert(V, true, Int); }
  Value *zero() { return B.getConstant(Int, 0); }

  const SourceFile &Source;
  const Type Int;
  Diagnostics Diags;
  std::vector<Token> Tokens;
  size_t Position = 0;
  bool HasGivenUp;
  unsigned Depth = 0;

  std::unique_ptr<Module> M;
  /// Takes what is emitted outside any procedure.
  Module Scratch{""};
  IRBuilder B;
  Arithmetic Math;
  llvm::StringMap<StringRef> Defined;
  /// The globals first.
  std::vector<llvm::StringMap<Variable>> Scopes;
  /// Set within a postcondition.
  Value *Result = nullptr;
};
} // namespace ts::simplec

#endif // TS_LIB_FRONTEND_SIMPLEC_PARSER_H
