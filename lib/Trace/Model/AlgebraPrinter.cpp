//===- AlgebraPrinter.cpp - Values in the syntax of models ----------------===//

#include "Model/Algebra.h"
#include "Model/Spelling.h"

using namespace ts;
using namespace ts::trace;

class Algebra::Printer {
public:
  explicit Printer(const Algebra &Values) : Values(Values) {}
  void print(Term T, Type Ty);

  std::string Text;

private:
  void printConstant(const Rational &Value, Type Ty);
  void printOperand(Term T, Type Ty);
  void printInfix(Term T, StringRef Sign);
  void printSum(Term T);

  const Algebra &Values;
  /// Shared subterms can make the text exponentially long.
  unsigned TermsLeft = 100;
};

void Algebra::Printer::printConstant(const Rational &Value, Type Ty) {
  if (Ty == Type::Bool)
    Text += Value.isZero() ? "⊥" : "⊤";
  else if (!isNumeric(Ty))
    Text += spellText(Values.Strings[Value.getNumerator().getSmall()], Ty);
  else if (Ty == Type::Integer)
    Text += Value.toString();
  else
    Text += Value.toDecimal().value_or(Value.toString());
}

void Algebra::Printer::printOperand(Term T, Type Ty) {
  bool IsCompound = isSymbolic(T) && !T->isVariable();
  Text += IsCompound ? "(" : "";
  print(T, Ty);
  Text += IsCompound ? ")" : "";
}

void Algebra::Printer::printInfix(Term T, StringRef Sign) {
  Term First = T->getOperand(0);
  // A string is only ever a constant or a symbol, and the symbol comes first.
  Type Ty = First->getSort().isBool() ? Type::Bool : Type::Integer;
  if (First->isVariable() && Values.getTypeOfSymbol(First) == Type::String)
    Ty = Type::String;
  bool ComparesNumbers = T->getSort().isBool() && Ty != Type::Bool;
  for (auto [Index, Operand] : llvm::enumerate(T->operands())) {
    Text += Index ? Sign : "";
    ComparesNumbers ? print(Operand, Ty) : printOperand(Operand, Ty);
  }
}

void Algebra::Printer::printSum(Term T) {
  LinearSum Sum;
  Sum.add(T, 1);
  if (Sum.Atoms.contains(T))
    return printInfix(T, T->is(Op::Mul) ? " * " : " / ");
  size_t Start = Text.size();
  auto TakeSign = [&](const Rational &Value) {
    if (Text.size() > Start)
      Text += Value.isNegative() ? " - " : " + ";
    else if (Value.isNegative())
      Text += "-";
    return Value.isNegative() ? -Value : Value;
  };
  for (const auto &[Atom, Coefficient] : Sum.Atoms) {
    if (Rational Size = TakeSign(Coefficient); Size != 1)
      Text += Size.toString() + " * ";
    printOperand(Atom, Type::Integer);
  }
  if (!Sum.Constant.isZero()) {
    Rational Size = TakeSign(Sum.Constant);
    Text += Size.toString();
  }
}

void Algebra::Printer::print(Term T, Type Ty) {
  if (TermsLeft == 0) {
    Text += "...";
    return;
  }
  --TermsLeft;
  if (std::optional<Rational> Value = asConstant(T))
    return printConstant(*Value, Ty);
  if (T->isVariable()) {
    Text += "#" + std::to_string(Values.Symbols.lookup(T).Number);
    return;
  }
  if (!T->getSort().isBool())
    return printSum(T);
  if (T->is(Op::And) || T->is(Op::Or))
    return printInfix(T, T->is(Op::And) ? " ∧ " : " ∨ ");
  if (!T->is(Op::Not))
    return printInfix(T, T->is(Op::Eq) ? " = " : " ≤ ");
  Term Negated = T->getOperand(0);
  if (Negated->is(Op::Eq) || Negated->is(Op::Le))
    return printInfix(Negated, Negated->is(Op::Eq) ? " ≠ " : " > ");
  Text += "¬";
  printOperand(Negated, Type::Bool);
}

std::string Algebra::print(Term T, Type Ty) const {
  Printer P(*this);
  P.print(T, Ty);
  return std::move(P.Text);
}
