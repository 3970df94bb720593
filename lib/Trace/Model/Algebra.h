//===- Algebra.h - The values of a model's data -----------------*- C++ -*-===//
#ifndef TS_LIB_TRACE_MODEL_ALGEBRA_H
#define TS_LIB_TRACE_MODEL_ALGEBRA_H

#include "ts/SMT/Term.h"
#include "ts/Trace/Model.h"
#include <map>

namespace ts::trace {
/// A constant plus multiples of atoms, which are symbols or non-linear terms.
struct LinearSum {
  struct ById {
    bool operator()(Term A, Term B) const { return A->getId() < B->getId(); }
  };
  /// No coefficient is zero.
  std::map<Term, Rational, ById> Atoms;
  Rational Constant;

  /// Adds \p Factor times the number \p T.
  void add(Term T, const Rational &Factor);
  void scale(const Rational &Factor);
  /// Scales by a positive number so that the coefficients are coprime integers.
  void makePrimitive();
  bool hasOnlyIntegerAtoms() const;
};

using Bindings = llvm::DenseMap<Term, Term>;

/// Builds values as SMT terms, adding what those lack: fractions fold, sums are
/// kept in one normal form, and each string is given a number.
class Algebra {
public:
  Term getBool(bool Value) const { return Terms.getBool(Value); }
  Term getReal(const Rational &Value) {
    return getNumber(Sort::getReal(), Value);
  }
  Term getNumber(Sort S, const Rational &Value);
  Term getString(StringRef Text);
  Term get(const Literal &Value);
  /// The same \p Step and \p Ordinal give the same symbol, so that paths which
  /// take their steps in different orders can meet in one state.
  Term getSymbol(Type Ty, unsigned Step, unsigned Ordinal);
  Type getTypeOfSymbol(Term Symbol) const { return Symbols.lookup(Symbol).Ty; }
  unsigned getStepOfSymbol(Term Symbol) const {
    return Symbols.lookup(Symbol).Step;
  }

  /// The value of a constant of any type.
  static std::optional<Rational> asConstant(Term T);
  static bool isSymbolic(Term T) {
    return T && !T->isConstant() && !isFraction(T);
  }

  /// Promotes an integer if \p Ty is real.
  Term convert(Term T, Type Ty);
  Term negate(Term A) { return Terms.negate(A); }
  /// Promotes as needed. What a division by zero gives is of no account.
  Term apply(Op O, Term A, Term B);
  Term build(Sort S, LinearSum Sum);
  Term substitute(Term T, const Bindings &Values);

  /// Whether, since the last call, a number grew too large to compute with. The
  /// values built in that time are meaningless.
  bool takeOverflow() { return std::exchange(HasOverflowed, false); }

  /// \p T as it would be written in a model, cut short if it is long.
  std::string print(Term T, Type Ty) const;

private:
  struct SymbolInfo {
    Type Ty = Type::Integer;
    unsigned Number = 0;
    unsigned Step = 0;
  };
  class Printer;

  static bool isFraction(Term T) {
    return T->is(Op::Div) && T->getOperand(0)->isConstant() &&
           T->getOperand(1)->isConstant();
  }
  Term promote(Term T, Sort S);
  Term getWhole(Sort S, const BigInt &Value);
  Term compare(Op O, Term A, Term B);
  Term multiplyOrDivide(Op O, Sort S, Term A, Term B);
  Term rebuild(Term T, ArrayRef<Term> Operands);

  TermBuilder Terms;
  llvm::StringMap<unsigned> StringNumbers;
  std::vector<StringRef> Strings;
  llvm::DenseMap<std::tuple<unsigned, unsigned, unsigned>, Term>
      SymbolsByOrigin;
  llvm::DenseMap<Term, SymbolInfo> Symbols;
  bool HasOverflowed = false;
};
} // namespace ts::trace

#endif // TS_LIB_TRACE_MODEL_ALGEBRA_H
