//===- Syntax.h - Tests and statements to be printed ------------*- C++ -*-===//
#ifndef TS_LIB_EMIT_SYNTAX_H
#define TS_LIB_EMIT_SYNTAX_H

#include "ts/Support/LLVM.h"
#include <list>
#include <optional>
#include <string>

namespace ts::emit {
/// A test, as text that is ready to be negated or joined to another.
class Test {
public:
  static Test of(bool Truth) { return Test(Truth ? "true" : "false"); }
  explicit Test(std::string Comparison) : Text(std::move(Comparison)) {}

  bool isTrue() const { return Text == "true"; }
  Test negate() &&;
  /// \p Symbol is "&&" or "||".
  Test join(StringRef Symbol, const Test &Right) &&;
  std::string str() const { return IsNegated ? "!(" + Text + ")" : Text; }

private:
  bool needsParenthesesIn(StringRef Symbol) const {
    return !IsNegated && !Connective.empty() && Connective != Symbol;
  }

  std::string Text;
  /// The weakest operator in the text, if it is one of those two.
  StringRef Connective;
  bool IsNegated = false;
};

struct Statement;

/// A sequence of statements, perhaps of none.
class Sequence {
public:
  Sequence() = default;
  /// One statement with no parts.
  explicit Sequence(std::string Text);

  bool empty() const { return Statements.empty(); }
  /// How deeply its statements nest.
  unsigned getDepth() const { return Depth; }

  void append(Sequence More);
  void appendIf(const Test &Condition, Sequence Then, Sequence Else);
  void appendWhile(const Test &Condition, Sequence Body);
  /// Makes \p Variable 1 or 0.
  void appendFlag(StringRef Variable, const Test &Condition);

  void print(raw_ostream &OS, unsigned Level = 0) const;

private:
  /// If it is no more than one simple statement.
  std::optional<StringRef> getOnlyStatement() const;

  std::list<Statement> Statements;
  unsigned Depth = 0;
};

struct Statement {
  enum { Simple, If, While } Kind;
  /// All of a simple statement, or the test of another.
  std::string Text;
  Sequence Body, Else;
};

inline Test isSet(StringRef Flag) { return Test(Flag.str() + " == 1"); }
} // namespace ts::emit

#endif // TS_LIB_EMIT_SYNTAX_H
