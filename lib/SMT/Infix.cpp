//===- Infix.cpp - Terms in the syntax of source code ---------------------===//

#include "ts/SMT/Infix.h"
#include "ts/SMT/ArrayValue.h"
#include "ts/SMT/Polynomial.h"
#include "llvm/Support/raw_ostream.h"

using namespace ts;

namespace {
enum Precedence {
  Choice,
  Disjunction,
  Conjunction,
  Comparison,
  Sum,
  Product,
  Atom
};

struct Phrase {
  std::string Text;
  Precedence Level;

  std::string within(int Context) const {
    return Level < Context ? "(" + Text + ")" : Text;
  }
};

class InfixPrinter {
public:
  InfixPrinter(TermBuilder &Terms, function_ref<std::string(Term)> NameOf)
      : Terms(Terms), NameOf(NameOf) {}
  Phrase print(Term T);
  Phrase printAsWritten(Term T);

  bool IsLiteral = false;

private:
  Phrase printApplication(Term T);
  Phrase printCall(StringRef Name, ArrayRef<Term> Arguments);
  Phrase printPolynomial(const Polynomial &P, Sort S);
  Phrase printComparison(Term T, bool IsNegated);
  Phrase join(ArrayRef<Term> Operands, StringRef Symbol, Precedence Level);

  TermBuilder &Terms;
  function_ref<std::string(Term)> NameOf;
  /// Shared terms are printed each time, so the text must be cut off somewhere.
  unsigned Budget = 400;
};
} // namespace

Phrase InfixPrinter::join(ArrayRef<Term> Operands, StringRef Symbol,
                          Precedence Level) {
  std::string Text = print(Operands[0]).within(Level);
  for (Term Operand : Operands.drop_front())
    Text += " " + Symbol.str() + " " +
            print(Operand).within(Level + (Level > Conjunction));
  return {Text, Level};
}

Phrase InfixPrinter::printPolynomial(const Polynomial &P, Sort S) {
  Phrase Result{"", Atom};
  for (bool Negatives : {false, true})
    for (const auto &[Factors, Unwrapped] : P.getCoefficients()) {
      BigInt Coefficient = normalize(S, Unwrapped);
      if (Coefficient.isNegative() != Negatives)
        continue;
      std::string Text = Factors.empty() || Coefficient.abs() != 1
                             ? Coefficient.abs().toString()
                             : "";
      for (Term Factor : Factors)
        Text += (Text.empty() ? "" : " * ") +
                print(Factor).within(Text.empty() ? Product : Atom);
      Result.Level = Result.Text.empty() ? Product : Sum;
      Result.Text += (Result.Text.empty() ? (Negatives ? "-" : "")
                                          : (Negatives ? " - " : " + ")) +
                     Text;
    }
  return Result.Text.empty() ? Phrase{"0", Atom} : Result;
}

Phrase InfixPrinter::printComparison(Term T, bool IsNegated) {
  Term A = T->getOperand(0), B = T->getOperand(1);
  bool IsSwapped = A->isConstant();
  if (IsSwapped)
    std::swap(A, B);
  std::string Symbol = T->is(Op::Eq) ? (IsNegated ? "!=" : "==")
                       : IsSwapped   ? (IsNegated ? "<" : ">=")
                                     : (IsNegated ? ">" : "<=");
  if (Symbol == ">" && B->isConstant() && B->getSort().isInt()) {
    B = Terms.add(B, 1);
    Symbol = ">=";
  }
  // An order that the operands' type does not imply is marked.
  bool HasNoSign = A->getSort().isShownUnsigned();
  if (!T->is(Op::Eq) && T->is(Op::ULe) != HasNoSign)
    Symbol += HasNoSign ? 's' : 'u';
  std::string Left = print(A).within(Sum);
  return {
      Left + " " + Symbol + " " +
          (B->isConstant() && (T->is(Op::ULe) || (T->is(Op::Eq) && HasNoSign &&
                                                  A->getSort().isBits()))
               ? B->getValue().wrapUnsigned(B->getSort().getWidth()).toString()
               : print(B).within(Sum)),
      Comparison};
}

Phrase InfixPrinter::printApplication(Term T) {
  auto IsComparison = [](Term C) {
    return C->isApplication() && isComparison(C->getOp());
  };
  Term First = T->getOperand(0);
  bool IsBool = T->getSort().isBool();
  // Few readers know the precedence of these.
  auto Bitwise = [&](StringRef Symbol) {
    return Phrase{"(" + print(First).within(Atom) + " " + Symbol.str() + " " +
                      print(T->getOperand(1)).within(Atom) + ")",
                  Atom};
  };
  switch (T->getOp()) {
  case Op::Not:
    if (IsComparison(First))
      return printComparison(First, true);
    return {(IsBool ? "!" : "~") + print(First).within(Atom), Atom};
  case Op::And:
    return IsBool ? join(T->operands(), "&&", Conjunction) : Bitwise("&");
  case Op::Or:
    return IsBool ? join(T->operands(), "||", Disjunction) : Bitwise("|");
  case Op::Xor:
    return Bitwise("^");
  case Op::Shl:
    return Bitwise("<<");
  case Op::AShr:
    return Bitwise(">>");
  case Op::LShr:
    return Bitwise(">>u");
  case Op::UDiv:
    return join(T->operands(), "/u", Product);
  case Op::URem:
    return join(T->operands(), "%u", Product);
  case Op::Ite:
    return {print(First).within(Disjunction) + " ? " +
                print(T->getOperand(1)).within(Disjunction) + " : " +
                print(T->getOperand(2)).Text,
            Choice};
  case Op::Add:
  case Op::Sub:
  case Op::Neg:
  case Op::Mul:
    if (std::optional<Polynomial> P = Polynomial::expand(T))
      return printPolynomial(*P, T->getSort());
    break;
  case Op::SExt:
    return print(First);
  case Op::Read:
    return {print(First).within(Atom) + "[" + print(T->getOperand(1)).Text +
                "]",
            Atom};
  case Op::Div:
    return join(T->operands(), "/", Product);
  case Op::Rem:
    return join(T->operands(), "%", Product);
  case Op::EMod:
    return join(T->operands(), "mod", Product);
  default:
    if (IsComparison(T))
      return printComparison(T, false);
  }
  return printCall(getName(T->getOp()), T->operands());
}

Phrase InfixPrinter::printCall(StringRef Name, ArrayRef<Term> Arguments) {
  std::string List;
  for (Term Argument : Arguments)
    List += (List.empty() ? "" : ", ") + print(Argument).Text;
  return {Name.str() + "(" + List + ")", Atom};
}

Phrase InfixPrinter::printAsWritten(Term T) {
  static constexpr std::tuple<Op, StringRef, Precedence> Infixes[] = {
      {Op::Eq, "==", Comparison},  {Op::Ne, "!=", Comparison},
      {Op::Lt, "<", Comparison},   {Op::Le, "<=", Comparison},
      {Op::Gt, ">", Comparison},   {Op::Ge, ">=", Comparison},
      {Op::ULt, "<u", Comparison}, {Op::ULe, "<=u", Comparison},
      {Op::Add, "+", Sum},         {Op::Sub, "-", Sum},
      {Op::Mul, "*", Product}};
  for (auto [O, Symbol, Level] : Infixes)
    if (T->is(O))
      return {print(T->getOperand(0)).within(Level + (Level == Comparison)) +
                  " " + Symbol.str() + " " +
                  print(T->getOperand(1)).within(Level + 1),
              Level};
  if (T->is(Op::Neg) || (T->is(Op::Not) && T->getSort().isBool()))
    return {(T->is(Op::Neg) ? "-" : "!") + print(T->getOperand(0)).within(Atom),
            Atom};
  return printApplication(T);
}

Phrase InfixPrinter::print(Term T) {
  if (T->isVariable())
    return {NameOf(T), Atom};
  if (T->isConstant())
    return {T->isTrue()    ? "true"
            : T->isFalse() ? "false"
                           : formatValue(T->getValue()),
            Atom};
  if (IsLiteral) {
    std::string Name = NameOf(T);
    return Name.empty() ? printAsWritten(T) : Phrase{Name, Atom};
  }
  if (Budget == 0)
    return {"...", Atom};
  --Budget;
  return T->isCall() ? printCall(T->getCallee().Name, T->operands())
                     : printApplication(T);
}

std::string ts::formatAsWritten(TermBuilder &Terms, Term T,
                                function_ref<std::string(Term)> NameOf) {
  InfixPrinter Printer(Terms, NameOf);
  Printer.IsLiteral = true;
  return Printer.print(T).Text;
}

std::string ts::formatInfix(TermBuilder &Terms, Term T,
                            function_ref<std::string(Term)> NameOf) {
  return InfixPrinter(Terms, NameOf).print(T).Text;
}

LLVM_DUMP_METHOD void TermNode::dump() const {
  TermBuilder Scratch;
  llvm::errs() << formatInfix(Scratch, this, [](Term Variable) {
    return Variable->getName().str();
  }) << '\n';
}
