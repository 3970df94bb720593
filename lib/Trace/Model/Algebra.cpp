//===- Algebra.cpp - The values of a model's data -------------------------===//

#include "Model/Algebra.h"
#include "ts/Support/Limits.h"

using namespace ts;
using namespace ts::trace;

static Sort sortOf(Type Ty) {
  if (Ty == Type::Bool)
    return Sort::getBool();
  return Ty == Type::Float || Ty == Type::Clock ? Sort::getReal()
                                                : Sort::getInt();
}

static BigInt lcm(const BigInt &A, const BigInt &B) {
  return A / BigInt::gcd(A, B) * B;
}

void LinearSum::add(Term Root, const Rational &RootFactor) {
  SmallVector<std::pair<Term, Rational>, 4> Pending{{Root, RootFactor}};
  while (!Pending.empty()) {
    auto [T, Factor] = Pending.pop_back_val();
    bool HasConstantOperand =
        T->operands().size() == 2 && T->getOperand(1)->isConstant();
    if (T->isConstant()) {
      Constant = Constant + Factor * T->getValue();
    } else if (T->is(Op::Add) || T->is(Op::SExt)) {
      for (Term Operand : T->operands())
        Pending.emplace_back(Operand, Factor);
    } else if (T->is(Op::Mul) && HasConstantOperand) {
      Pending.emplace_back(T->getOperand(0),
                           Factor * T->getOperand(1)->getValue());
    } else if (T->is(Op::Div) && HasConstantOperand && T->getSort().isReal()) {
      Pending.emplace_back(T->getOperand(0),
                           Factor / T->getOperand(1)->getValue());
    } else if (Rational Sum = Atoms[T] + Factor; Sum.isZero()) {
      Atoms.erase(T);
    } else {
      Atoms[T] = Sum;
    }
  }
}

void LinearSum::scale(const Rational &Factor) {
  for (auto &[Atom, Coefficient] : Atoms)
    Coefficient = Coefficient * Factor;
  Constant = Constant * Factor;
}

void LinearSum::makePrimitive() {
  BigInt Divisor = 0, Multiple = 1;
  for (const auto &[Atom, Coefficient] : Atoms) {
    Divisor = BigInt::gcd(Divisor, Coefficient.getNumerator());
    Multiple = lcm(Multiple, Coefficient.getDenominator());
  }
  if (!Atoms.empty())
    scale({Multiple, Divisor});
}

bool LinearSum::hasOnlyIntegerAtoms() const {
  return llvm::all_of(llvm::make_first_range(Atoms),
                      [](Term Atom) { return Atom->getSort().isInt(); });
}

Term Algebra::getWhole(Sort S, const BigInt &Value) {
  bool IsTooLarge = Value.bitLength() > limits::NumberBits;
  HasOverflowed |= IsTooLarge;
  return Terms.getConstant(S, IsTooLarge ? 1 : Value);
}

Term Algebra::getNumber(Sort S, const Rational &Value) {
  Term Top = getWhole(S, Value.getNumerator());
  return Value.isInteger()
             ? Top
             : Terms.apply(Op::Div, {Top, getWhole(S, Value.getDenominator())});
}

Term Algebra::getString(StringRef Text) {
  auto [Entry, IsNew] = StringNumbers.try_emplace(Text, Strings.size());
  if (IsNew)
    Strings.push_back(Entry->getKey());
  return Terms.getInt(Entry->second);
}

Term Algebra::get(const Literal &Value) {
  return Value.Ty == Type::String || Value.Ty == Type::Any
             ? getString(Value.String)
             : getNumber(sortOf(Value.Ty), Value.Number);
}

Term Algebra::getSymbol(Type Ty, unsigned Step, unsigned Ordinal) {
  Term &Symbol = SymbolsByOrigin[{Step, Ordinal, static_cast<unsigned>(Ty)}];
  if (!Symbol) {
    Symbol = Terms.createVariable(sortOf(Ty), "");
    Symbols[Symbol] = {Ty, SymbolsByOrigin.size(), Step};
  }
  return Symbol;
}

std::optional<Rational> Algebra::asConstant(Term T) {
  if (T->isConstant())
    return T->getValue();
  if (isFraction(T))
    return Rational(T->getOperand(0)->getValue(), T->getOperand(1)->getValue());
  return std::nullopt;
}

Term Algebra::promote(Term T, Sort S) {
  return T->getSort() == S ? T : Terms.apply(Op::SExt, T, S);
}

Term Algebra::convert(Term T, Type Ty) { return promote(T, sortOf(Ty)); }

Term Algebra::build(Sort S, LinearSum Sum) {
  BigInt Denominator = Sum.Constant.getDenominator();
  for (const auto &[Atom, Coefficient] : Sum.Atoms)
    Denominator = lcm(Denominator, Coefficient.getDenominator());
  Sum.scale(Denominator);
  Term Total = getNumber(S, Sum.Constant);
  for (const auto &[Atom, Coefficient] : Sum.Atoms)
    Total = Terms.add(Total,
                      Terms.mul(promote(Atom, S), getNumber(S, Coefficient)));
  return Denominator == 1
             ? Total
             : Terms.apply(Op::Div, {Total, getWhole(S, Denominator)});
}

/// \p O is Eq or Le.
Term Algebra::compare(Op O, Term A, Term B) {
  LinearSum Left, Right;
  Left.add(A, 1);
  Left.add(B, -1);
  Left.makePrimitive();
  Left.scale(Left.Constant.getDenominator());
  Sort S = Left.hasOnlyIntegerAtoms() ? Sort::getInt() : Sort::getReal();
  Right.Constant = -std::exchange(Left.Constant, 0);
  std::erase_if(Left.Atoms, [&](const auto &Entry) {
    return Entry.second.isNegative() &&
           Right.Atoms.emplace(Entry.first, -Entry.second).second;
  });
  return Terms.apply(O,
                     {build(S, std::move(Left)), build(S, std::move(Right))});
}

Term Algebra::multiplyOrDivide(Op O, Sort S, Term A, Term B) {
  if (O == Op::Mul && !isSymbolic(A))
    std::swap(A, B);
  std::optional<Rational> Factor = asConstant(B);
  if (Factor && Factor->isZero())
    return getNumber(S, 0);
  if (!Factor || (O == Op::Div && S.isInt()))
    return Terms.apply(O, {promote(A, S), promote(B, S)});
  LinearSum Sum;
  Sum.add(A, O == Op::Mul ? *Factor : 1 / *Factor);
  return build(S, std::move(Sum));
}

Term Algebra::apply(Op O, Term A, Term B) {
  if (A->getSort().isBool())
    return Terms.apply(O, {A, B});
  Sort S = A->getSort().isReal() ? A->getSort() : B->getSort();
  switch (O) {
  case Op::Ne:
    return negate(apply(Op::Eq, A, B));
  case Op::Gt:
    return negate(apply(Op::Le, A, B));
  case Op::Lt:
    return negate(apply(Op::Le, B, A));
  case Op::Ge:
    return apply(Op::Le, B, A);
  case Op::Eq:
  case Op::Le:
    if (isSymbolic(A) || isSymbolic(B))
      return compare(O, A, B);
    return getBool(O == Op::Eq ? *asConstant(A) == *asConstant(B)
                               : *asConstant(A) <= *asConstant(B));
  case Op::Mul:
  case Op::Div:
    return multiplyOrDivide(O, S, A, B);
  default:
    LinearSum Sum;
    Sum.add(A, 1);
    Sum.add(B, O == Op::Add ? 1 : -1);
    return build(S, std::move(Sum));
  }
}

Term Algebra::rebuild(Term T, ArrayRef<Term> Operands) {
  if (Operands == T->operands())
    return T;
  if (T->is(Op::SExt))
    return promote(Operands[0], T->getSort());
  if (Operands[0]->getSort().isBool())
    return Terms.apply(T->getOp(), Operands);
  return apply(T->getOp(), Operands[0], Operands[1]);
}

Term Algebra::substitute(Term Root, const Bindings &Values) {
  if (!isSymbolic(Root))
    return Root;
  llvm::SmallDenseMap<Term, Term, 16> Done;
  visitBottomUp(
      Root, [&](Term T) { return Done.contains(T); },
      [&](Term T) {
        SmallVector<Term, 4> Operands;
        for (Term Operand : T->operands())
          Operands.push_back(Done.lookup(Operand));
        Term Bound = Values.lookup(T);
        Done[T] = Bound ? Bound : rebuild(T, Operands);
      });
  return Done.lookup(Root);
}
