//===- IntegerEncoding.cpp - Wrapping terms as integer ones ---------------===//

#include "IntegerEncoding.h"
#include "ts/SMT/ArrayValue.h"
#include "ts/SMT/Polynomial.h"

#include "llvm/ADT/STLExtras.h"

using namespace ts;

/// Up to this many times round, cases are cheaper than an unknown quotient.
static constexpr int MaxTurns = 4;

static BigInt powerOfTwo(unsigned Exponent) { return BigInt(1) << Exponent; }

static Sort withoutWidths(Sort S) {
  return S.isArray()  ? Sort::getArray(Sort::getInt(), Sort::getInt())
         : S.isBits() ? Sort::getInt()
                      : S;
}

Term IntegerEncoding::isWithin(Term Value, const BigInt &Low,
                               const BigInt &High) {
  return Terms.conjoin(Terms.le(Terms.getInt(Low), Value),
                       Terms.le(Value, Terms.getInt(High)));
}

auto IntegerEncoding::confine(Term Value, Sort S) -> Number {
  if (!S.isBits())
    return {Value};
  if (Value->isConstant())
    return constant(Value->getValue());
  BigInt Half = powerOfTwo(S.getWidth() - 1);
  // Folding may have found the element that was written, which is in range.
  if (Value->isVariable() || Value->is(Op::Read))
    Definitions.try_emplace(Value, isWithin(Value, -Half, Half - 1));
  return {Value, -Half, Half - 1};
}

auto IntegerEncoding::approximate(Sort S) -> Number {
  IsExact = false;
  return confine(Terms.createVariable(withoutWidths(S), "opaque"), S);
}

auto IntegerEncoding::add(const Number &A, const Number &B) -> Number {
  return {Terms.add(A.Value, B.Value), A.Low + B.Low, A.High + B.High};
}

auto IntegerEncoding::subtract(const Number &A, const Number &B) -> Number {
  return {Terms.sub(A.Value, B.Value), A.Low - B.High, A.High - B.Low};
}

auto IntegerEncoding::multiply(const Number &A, const Number &B) -> Number {
  auto [Low, High] = std::minmax(
      {A.Low * B.Low, A.Low * B.High, A.High * B.Low, A.High * B.High});
  return {Terms.mul(A.Value, B.Value), Low, High};
}

auto IntegerEncoding::choose(Term Condition, const Number &A, const Number &B)
    -> Number {
  return {Terms.ite(Condition, A.Value, B.Value), std::min(A.Low, B.Low),
          std::max(A.High, B.High)};
}

auto IntegerEncoding::wrap(const Number &N, unsigned Width, bool IsSigned)
    -> Number {
  BigInt Modulus = powerOfTwo(Width), Least = IsSigned ? -(Modulus >> 1) : 0,
         Most = Least + Modulus - 1, First = (N.Low - Least) >> Width,
         Last = (N.High - Least) >> Width;
  if (First == Last)
    return First.isZero() ? N : add(N, constant(-First * Modulus));
  Term &Result = Wrapped[{N.Value, 2 * Width + IsSigned}];
  if (Result)
    return {Result, Least, Most};
  if (Last - First <= MaxTurns) {
    Term Offset = Terms.getInt(-First * Modulus);
    for (BigInt Turn = First + 1; Turn <= Last; Turn += 1)
      Offset =
          Terms.ite(Terms.le(Terms.getInt(Least + Turn * Modulus), N.Value),
                    Terms.getInt(-Turn * Modulus), Offset);
    Result = Terms.add(N.Value, Offset);
  } else {
    Term Turns = Terms.createVariable(Sort::getInt(), "turns");
    Result = Terms.add(N.Value, Terms.mul(Turns, -Modulus));
    Definitions[Turns] = isWithin(Result, Least, Most);
  }
  return {Result, Least, Most};
}

auto IntegerEncoding::read(Term T, bool IsSigned) -> Number {
  return wrap(Encoded.at(T), T->getSort().getWidth(), IsSigned);
}

Term IntegerEncoding::exact(Term T) {
  return T->getSort().isBits() ? read(T, true).Value : Encoded.at(T).Value;
}

Term IntegerEncoding::equal(Term A, Term B) {
  unsigned Width = A->getSort().getWidth();
  Number Gap = subtract(Encoded.at(A), Encoded.at(B));
  BigInt First = -(-Gap.Low >> Width), Last = Gap.High >> Width;
  if (Last - First > MaxTurns) {
    // An equation that an iteration keeps then has one form before and after.
    if (std::optional<Polynomial> Sum = Polynomial::expand(Gap.Value))
      Gap.Value = Sum->toTerm(Terms, Sort::getInt());
    return Terms.eq(wrap(Gap, Width, true).Value, Terms.getInt(0));
  }
  SmallVector<Term> Cases;
  for (BigInt Turn = First; Turn <= Last; Turn += 1)
    Cases.push_back(Terms.eq(Encoded.at(A).Value,
                             Terms.add(Encoded.at(B).Value, Turn << Width)));
  return Terms.disjoin(Cases);
}

/// \p O is Div or Rem, with the meaning that it has on `iN`.
auto IntegerEncoding::divide(Op O, const Number &A, const Number &B) -> Number {
  constexpr int MaxDivisors = 16;
  if (B.Low != B.High && B.High - B.Low <= MaxDivisors) {
    Term IsLeast = Terms.le(B.Value, Terms.getInt(B.Low));
    Number Then = divide(O, A, constant(B.Low));
    return choose(IsLeast, Then, divide(O, A, {B.Value, B.Low + 1, B.High}));
  }
  Term Divisor = B.Low == B.High ? Terms.getInt(B.Low) : B.Value,
       Zero = Terms.getInt(0);
  bool IsNatural = !A.Low.isNegative();
  Number Result{Terms.apply(!IsNatural     ? O
                            : O == Op::Div ? Op::EDiv
                                           : Op::EMod,
                            {A.Value, Divisor}),
                std::min(A.Low, BigInt()), std::max(A.High, BigInt())};
  bool MayBeZero = B.Low <= 0 && B.High >= 0;
  if (O == Op::Rem) {
    if (BigInt Most = std::max(B.Low.abs(), B.High.abs()) - 1; !MayBeZero)
      return {Result.Value, std::max(Result.Low, -Most),
              std::min(Result.High, Most)};
    return Result;
  }
  if (B.Low > 0)
    return {Result.Value, Result.Low / B.Low, Result.High / B.Low};
  Result.High = std::max(-Result.Low, Result.High);
  Result.Low = -Result.High;
  return !MayBeZero ? Result
                    : choose(Terms.eq(Divisor, Zero),
                             {Terms.ite(Terms.le(Zero, A.Value),
                                        Terms.getInt(-1), Terms.getInt(1)),
                              -1, 1},
                             Result);
}

auto IntegerEncoding::lowBits(const Number &A, unsigned Count) -> Number {
  ++NumBitFields;
  return Count == 0 ? constant(0) : wrap(A, Count, false);
}

auto IntegerEncoding::bitwiseAnd(Term A, Term B) -> Number {
  constexpr unsigned MaxEdges = 6;
  if (A->isConstant())
    std::swap(A, B);
  Sort S = A->getSort();
  if (B->isConstant()) {
    // Each run of ones is the difference of two low parts.
    const BigInt &Mask = B->getValue();
    SmallVector<unsigned> Edges;
    for (unsigned Bit = 1; Bit < S.getWidth(); ++Bit)
      if (((Mask >> Bit) & 1) != ((Mask >> (Bit - 1)) & 1))
        Edges.push_back(Bit);
    if (Edges.size() <= MaxEdges) {
      Number Sum = Mask.isNegative() ? Encoded.at(A) : constant(0);
      for (unsigned Edge : Edges) {
        Number Part = lowBits(Encoded.at(A), Edge);
        Sum = ((Mask >> Edge) & 1).isZero() ? add(Sum, Part)
                                            : subtract(Sum, Part);
      }
      return Mask.isNegative() ? Sum : Number{Sum.Value, 0, Mask};
    }
  }
  Number X = read(A, true), Y = read(B, true);
  Term Zero = Terms.getInt(0);
  if (X.Low >= 0 && Y.Low >= 0 && X.High <= 1 && Y.High <= 1)
    return choose(Terms.le(X.Value, Zero), constant(0), Y);
  Number Result = approximate(S);
  for (Term Operand : {X.Value, Y.Value}) {
    Term Known = Terms.implies(Terms.le(Zero, Operand),
                               Terms.conjoin(Terms.le(Zero, Result.Value),
                                             Terms.le(Result.Value, Operand)));
    Definitions[Result.Value] = Terms.conjoin(Definitions[Result.Value], Known);
  }
  return Result;
}

auto IntegerEncoding::shift(Op O, Term A, Term Count) -> Number {
  unsigned Width = A->getSort().getWidth();
  if (!Count->isConstant())
    return approximate(A->getSort());
  auto Bits = static_cast<unsigned>(
      std::min(Count->getValue().wrapUnsigned(Width), BigInt(Width))
          .getSmall());
  Number Factor = constant(powerOfTwo(Bits));
  if (O == Op::Shl)
    return multiply(Encoded.at(A), Factor);
  ++NumBitFields;
  Number N = read(A, O == Op::AShr);
  return {Terms.apply(Op::EDiv, {N.Value, Factor.Value}), N.Low >> Bits,
          N.High >> Bits};
}

/// Z3 is far quicker on choices among the values written than on the arrays.
/// \p Index is already encoded.
auto IntegerEncoding::unfoldRead(Term Array, Term Index, unsigned Depth)
    -> Number {
  constexpr size_t MaxDepth = 1024, MaxElements = 40000, MaxTable = 64;
  if (auto Known = Elements.find({Array, Index}); Known != Elements.end())
    return Known->second;
  auto Choose = [&](Term Condition, auto Then, auto Else) {
    if (Condition->isConstant())
      return Condition->isTrue() ? Then() : Else();
    Number First = Then();
    return choose(Condition, First, Else());
  };
  auto From = [&](unsigned Operand) {
    return [=, this] {
      return unfoldRead(Array->getOperand(Operand), Index, Depth + 1);
    };
  };
  bool Unfolds = Depth < MaxDepth && Elements.size() < MaxElements;
  ArrayValue Table = Array->isConstant() ? ArrayValue::unpack(Array->getValue())
                                         : ArrayValue();
  Number Result;
  if (Unfolds && Array->is(Op::Write)) {
    Result = Choose(
        Terms.eq(exact(Array->getOperand(1)), Index),
        [&] { return read(Array->getOperand(2), true); }, From(0));
  } else if (Unfolds && Array->is(Op::Ite)) {
    Result = Choose(exact(Array->getOperand(0)), From(1), From(2));
  } else if (Array->isConstant() && Table.Elements.size() <= MaxTable) {
    Result = constant(Table.Default);
    for (auto [Position, Element] : Table.Elements)
      Result = choose(Terms.eq(Index, Terms.getInt(Position)),
                      constant(Element), Result);
  } else {
    Result = confine(Terms.apply(Op::Read, {exact(Array), Index}),
                     Array->getSort().getElement());
  }
  return Elements[{Array, Index}] = Result;
}

/// \p T is an application whose result is an `iN`.
auto IntegerEncoding::encodeBits(Term T) -> Number {
  Term A = T->operands().front(), B = T->operands().back();
  Number X = Encoded.at(A), Y = Encoded.at(B);
  switch (Op O = T->getOp()) {
  case Op::Add:
    return add(X, Y);
  case Op::Sub:
    return subtract(X, Y);
  case Op::Mul:
    return multiply(X, Y);
  case Op::Neg:
  case Op::Not:
    return subtract(constant(O == Op::Not ? -1 : 0), X);
  case Op::Ite:
    return choose(X.Value, Encoded.at(T->getOperand(1)), Y);
  case Op::And:
    return bitwiseAnd(A, B);
  case Op::Or:
  case Op::Xor: {
    Number Both = multiply(bitwiseAnd(A, B), constant(O == Op::Or ? 1 : 2));
    return subtract(add(X, Y), Both);
  }
  case Op::Div:
  case Op::Rem:
  case Op::UDiv:
  case Op::URem: {
    bool IsSigned = O == Op::Div || O == Op::Rem;
    Number Dividend = read(A, IsSigned), Divisor = read(B, IsSigned);
    if (O == Op::Div || O == Op::UDiv)
      return divide(Op::Div, Dividend, Divisor);
    Number Rest = divide(Op::Rem, Dividend, Divisor);
    // An index that goes round a ring passes its end at most once, and the
    // solver is far quicker to see that than to reason about remainders.
    if (A->is(Op::Add) && Divisor.Low == Divisor.High && Divisor.Low > 2)
      for (const BigInt &Start : {Divisor.Low, BigInt()})
        Rest.Value =
            Terms.ite(isWithin(Dividend.Value, Start, Start + Divisor.Low - 1),
                      Terms.add(Dividend.Value, -Start), Rest.Value);
    return Rest;
  }
  case Op::Shl:
  case Op::LShr:
  case Op::AShr:
    return shift(O, A, B);
  case Op::ZExt:
  case Op::SExt:
    return A->getSort().isBool() ? choose(X.Value, constant(1), constant(0))
                                 : read(A, O == Op::SExt);
  case Op::Trunc: {
    BigInt Modulus = powerOfTwo(T->getSort().getWidth());
    return A->getSort().isBits()
               ? X
               : Number{Terms.apply(Op::EMod, {X.Value, Terms.getInt(Modulus)}),
                        0, Modulus - 1};
  }
  case Op::Read:
    return unfoldRead(A, exact(B), 0);
  default:
    assert(isOnFloats(O) && "no such operation gives an iN");
    return approximate(T->getSort());
  }
}

auto IntegerEncoding::encodeNode(Term T) -> Number {
  Sort S = T->getSort();
  if (T->isConstant())
    return confine(Terms.getConstant(withoutWidths(S), T->getValue()), S);
  if (T->isVariable())
    return confine(Terms.createVariable(withoutWidths(S), T->getName()), S);
  if (S.isBits()) {
    Number N = encodeBits(T);
    // Repeated products would make the bounds themselves huge.
    return std::max(N.Low.bitLength(), N.High.bitLength()) > 8 * S.getWidth()
               ? wrap(N, S.getWidth(), true)
               : N;
  }
  Term A = T->operands().front(), B = T->operands().back();
  // Arrays would be compared at indices that an `iN` lacks.
  if (T->is(Op::Eq) && A->getSort().isArray())
    return approximate(S);
  if (A->getSort().isBits()) {
    if (T->is(Op::Eq))
      return {equal(A, B)};
    Term First = read(A, T->is(Op::Le) || T->is(Op::SExt)).Value;
    return {isConversion(T->getOp())
                ? First
                : Terms.le(First, read(B, T->is(Op::Le)).Value)};
  }
  SmallVector<Term, 4> Operands;
  for (Term Operand : T->operands())
    Operands.push_back(exact(Operand));
  return {Terms.apply(T->getOp(), Operands, S)};
}

Term IntegerEncoding::encode(Term Root) {
  visitBottomUp(
      Root, [&](Term T) { return Encoded.contains(T); },
      [&](Term T) {
        Number N = encodeNode(T);
        Encoded[T] = std::move(N);
      });
  return exact(Root);
}

Term IntegerEncoding::getDefinitions(ArrayRef<Term> Roots) {
  SmallVector<Term> Found(Roots);
  llvm::DenseSet<Term> Seen;
  for (size_t Next = 0; Next < Found.size(); ++Next)
    visitBottomUp(
        Found[Next], [&](Term T) { return !Seen.insert(T).second; },
        [&](Term T) {
          if (Term Definition = Definitions.lookup(T))
            Found.push_back(Definition);
        });
  return Terms.conjoin(ArrayRef(Found).drop_front(Roots.size()));
}
