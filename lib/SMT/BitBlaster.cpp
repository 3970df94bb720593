//===- BitBlaster.cpp - Terms as gates ------------------------------------===//

// The textbook circuits: ripple-carry adders, shift-and-add multipliers,
// restoring dividers and barrel shifters. They give what evaluate() does, for a
// divisor of zero and a count past the width too.

#include "BitBlaster.h"

using namespace ts;
using Word = BitBlaster::Word;

static Word invert(ArrayRef<Wire> A) {
  return Word(llvm::map_range(A, std::negate()));
}

static Word mirror(ArrayRef<Wire> A) { return Word(llvm::reverse(A)); }

/// Orders signed numbers as unsigned ones are.
static Word flipSign(ArrayRef<Wire> A) {
  Word Result(A);
  Result.back() = -A.back();
  return Result;
}

static Word resize(ArrayRef<Wire> A, size_t Width, Wire Fill) {
  Word Result(A);
  Result.resize(Width, Fill);
  return Result;
}

static size_t countFixed(ArrayRef<Wire> A) {
  return llvm::count(A, Low) + llvm::count(A, High);
}

bool BitBlaster::supports(Term T) {
  return (T->getSort().isBool() || T->getSort().isBits()) && !T->isCall() &&
         !(T->isApplication() && isOnFloats(T->getOp()));
}

ArrayRef<Wire> BitBlaster::getWires(Term T) const {
  auto Found = Words.find(T);
  return Found == Words.end() ? Bits() : Bits(Found->second);
}

Word BitBlaster::combine(Op O, Bits A, Bits B) {
  Word Result;
  for (auto [X, Y] : llvm::zip_equal(A, B))
    Result.push_back(O == Op::And  ? G.both(X, Y)
                     : O == Op::Or ? G.either(X, Y)
                                   : G.differ(X, Y));
  return Result;
}

Word BitBlaster::choose(Wire Test, Bits Then, Bits Else) {
  Word Result;
  for (auto [X, Y] : llvm::zip_equal(Then, Else))
    Result.push_back(G.choose(Test, X, Y));
  return Result;
}

Wire BitBlaster::areEqual(Bits A, Bits B) {
  // From the top, so that comparisons with small constants share most gates.
  Wire All = High;
  for (auto [X, Y] : llvm::zip_equal(llvm::reverse(A), llvm::reverse(B)))
    All = G.both(All, -G.differ(X, Y));
  return All;
}

Wire BitBlaster::isAtMost(Bits A, Bits B) {
  Wire Carry = High;
  for (auto [X, Y] : llvm::zip_equal(A, B))
    Carry = G.most(-X, Y, Carry);
  return Carry;
}

Word BitBlaster::sum(Bits A, Bits B, Wire Carry) {
  Word Result;
  for (auto [X, Y] : llvm::zip_equal(A, B)) {
    Result.push_back(G.differ(G.differ(X, Y), Carry));
    Carry = G.most(X, Y, Carry);
  }
  return Result;
}

Word BitBlaster::negateIf(Wire Test, Bits A) {
  return sum(combine(Op::Xor, A, Word(A.size(), Test)), Word(A.size(), Low),
             Test);
}

Word BitBlaster::multiply(Bits A, Bits B) {
  if (countFixed(A) > countFixed(B))
    std::swap(A, B);
  // A negative constant is mostly ones, and each would cost a row.
  if (B.size() > 1 && countFixed(B) == B.size())
    if (Word Size = negateIf(High, B);
        llvm::count(Size, High) < llvm::count(B, High))
      return negateIf(High, multiply(A, Size));
  Word Total(A.size(), Low);
  for (auto [Place, Digit] : llvm::enumerate(B)) {
    if (Digit == Low)
      continue;
    Word Row(Place, Low);
    for (Wire Bit : A.drop_back(Place))
      Row.push_back(G.both(Bit, Digit));
    Total = sum(Total, Row, Low);
  }
  return Total;
}

auto BitBlaster::divide(Bits A, Bits B) -> Division {
  size_t Width = A.size();
  Word Quotient(Width), Rest;
  for (size_t Place = Width; Place-- > 0;) {
    // The rest is no more than the bits brought down, so it is as narrow.
    Rest.insert(Rest.begin(), A[Place]);
    Bits Near = B.take_front(Rest.size()), Far = B.drop_front(Rest.size());
    Quotient[Place] =
        G.both(areEqual(Far, Word(Far.size(), Low)), isAtMost(Near, Rest));
    Rest = choose(Quotient[Place], sum(Rest, invert(Near), High), Rest);
    // It is also less than a divisor that cannot be zero.
    if (llvm::is_contained(B, High))
      for (size_t Top = Width; Top-- > 0 && B[Top] == Low;)
        if (Top < Rest.size())
          Rest[Top] = Low;
  }
  return {Quotient, Rest};
}

auto BitBlaster::divideSigned(Bits A, Bits B) -> Division {
  Word Dividend = negateIf(A.back(), A);
  Division Sizes = divide(Dividend, negateIf(B.back(), B));
  Word Quotient = negateIf(G.differ(A.back(), B.back()), Sizes.Quotient);
  return {Quotient, negateIf(A.back(), Sizes.Remainder)};
}

Word BitBlaster::shiftRight(Bits A, Bits Count, Wire Fill) {
  Word Result(A);
  Wire IsTooFar = Low;
  for (auto [Place, Digit] : llvm::enumerate(Count))
    if (Place < llvm::Log2_64_Ceil(A.size()))
      Result = choose(
          Digit,
          resize(Bits(Result).drop_front(size_t(1) << Place), A.size(), Fill),
          Result);
    else
      IsTooFar = G.either(IsTooFar, Digit);
  return choose(IsTooFar, Word(A.size(), Fill), Result);
}

Word BitBlaster::apply(Term T) {
  Bits A = getWires(T->operands().front()), B = getWires(T->operands().back());
  unsigned Width = T->getSort().getWidth();
  switch (T->getOp()) {
  case Op::Not:
    return invert(A);
  case Op::And:
  case Op::Or:
  case Op::Xor: {
    Word Result(A);
    for (Term Operand : T->operands().drop_front())
      Result = combine(T->getOp(), Result, getWires(Operand));
    return Result;
  }
  case Op::Ite:
    return choose(A.front(), getWires(T->getOperand(1)), B);
  case Op::Eq:
    return {areEqual(A, B)};
  case Op::Le:
    return {isAtMost(flipSign(A), flipSign(B))};
  case Op::ULe:
    return {isAtMost(A, B)};
  case Op::Neg:
    return negateIf(High, A);
  case Op::Add:
    return sum(A, B, Low);
  case Op::Sub:
    return sum(A, invert(B), High);
  case Op::Mul:
    return multiply(A, B);
  case Op::Div:
    return divideSigned(A, B).Quotient;
  case Op::Rem:
    return divideSigned(A, B).Remainder;
  case Op::UDiv:
    return divide(A, B).Quotient;
  case Op::URem:
    return divide(A, B).Remainder;
  case Op::Shl:
    return mirror(shiftRight(mirror(A), B, Low));
  case Op::LShr:
    return shiftRight(A, B, Low);
  case Op::AShr:
    return shiftRight(A, B, A.back());
  case Op::ZExt:
  case Op::Trunc:
    return resize(A, Width, Low);
  case Op::SExt:
    return resize(A, Width, A.back());
  default:
    llvm_unreachable("no term for a solver has this operation on bits");
  }
}

void BitBlaster::add(Term T) {
  assert(supports(T) && "this has no circuit");
  Word Result;
  if (T->isApplication())
    Result = apply(T);
  else
    for (unsigned Bit = 0; Bit < std::max(T->getSort().getWidth(), 1U); ++Bit)
      Result.push_back(T->isVariable()                       ? G.createInput()
                       : (T->getValue() >> Bit & 1).isZero() ? Low
                                                             : High);
  Words[T] = std::move(Result);
}
