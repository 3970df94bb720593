//===- Syntax.cpp - Tests and statements to be printed --------------------===//

#include "Syntax.h"
#include "llvm/Support/raw_ostream.h"

using namespace ts;
using namespace ts::emit;

Test Test::negate() && {
  if (Text == "true" || Text == "false")
    return of(!isTrue());
  IsNegated = !IsNegated;
  return std::move(*this);
}

// The handout's grammar gives no precedence, so nothing here relies on one.
Test Test::join(StringRef Symbol, const Test &Right) && {
  if (IsNegated || needsParenthesesIn(Symbol))
    Text = IsNegated ? str() : "(" + Text + ")";
  Text.append(" ").append(Symbol).append(" ");
  Text +=
      Right.needsParenthesesIn(Symbol) ? "(" + Right.Text + ")" : Right.str();
  Connective = Symbol;
  IsNegated = false;
  return std::move(*this);
}

Sequence::Sequence(std::string Text) {
  Statements.push_back({Statement::Simple, std::move(Text)});
}

void Sequence::append(Sequence More) {
  Depth = std::max(Depth, More.Depth);
  Statements.splice(Statements.end(), More.Statements);
}

void Sequence::appendIf(const Test &Condition, Sequence Then, Sequence Else) {
  Depth = std::max({Depth, Then.Depth + 1, Else.Depth + 1});
  Statements.push_back(
      {Statement::If, Condition.str(), std::move(Then), std::move(Else)});
}

void Sequence::appendWhile(const Test &Condition, Sequence Body) {
  Depth = std::max(Depth, Body.Depth + 1);
  Statements.push_back({Statement::While, Condition.str(), std::move(Body)});
}

void Sequence::appendFlag(StringRef Variable, const Test &Condition) {
  appendIf(Condition, Sequence(Variable.str() + " := 1"),
           Sequence(Variable.str() + " := 0"));
}

std::optional<StringRef> Sequence::getOnlyStatement() const {
  if (empty())
    return "skip";
  if (Statements.size() > 1 || Statements.front().Kind != Statement::Simple)
    return std::nullopt;
  return Statements.front().Text;
}

void Sequence::print(raw_ostream &OS, unsigned Level) const {
  constexpr unsigned DeepestIndent = 32;
  unsigned Indent = 2 * std::min(Level, DeepestIndent);
  if (empty())
    OS.indent(Indent) << "skip\n";
  for (const Statement &S : Statements) {
    OS.indent(Indent);
    if (S.Kind == Statement::Simple) {
      OS << S.Text;
    } else if (S.Kind == Statement::While) {
      S.Body.print(OS << "while " << S.Text << " do\n", Level + 1);
      OS.indent(Indent) << "done";
    } else if (auto Then = S.Body.getOnlyStatement(),
               Else = S.Else.getOnlyStatement();
               Then && Else) {
      OS << "if " << S.Text << " then " << *Then << " else " << *Else
         << " endif";
    } else {
      S.Body.print(OS << "if " << S.Text << " then\n", Level + 1);
      S.Else.print(OS.indent(Indent) << "else\n", Level + 1);
      OS.indent(Indent) << "endif";
    }
    OS << (&S == &Statements.back() ? "\n" : ";\n");
  }
}
