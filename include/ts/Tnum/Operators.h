//===- Operators.h - The operators by name, and their meaning ---*- C++ -*-===//
#ifndef TS_TNUM_OPERATORS_H
#define TS_TNUM_OPERATORS_H

#include "ts/Domains/TnumMultiply.h"
#include "llvm/Support/Error.h"

namespace ts::tnum {
enum class Operator {
#define TS_TNUM_OPERATOR(Id, Name, Form) Id,
#include "ts/Tnum/Operators.def"
};
/// Unary and Binary operators take tnums to a tnum of the same width.
enum class Shape { Unary, Binary, Cast, Other };

StringRef getName(Operator O);
Shape getShape(Operator O);
inline bool isShift(Operator O) {
  return O == Operator::Shl || O == Operator::LShr || O == Operator::AShr;
}
/// All but the ones that are wrong on purpose.
std::vector<Operator> getSoundOperators();
/// Also takes the kernel's names.
Expected<Operator> parseOperator(StringRef Name);

StringRef getName(MulVariant Variant);
std::vector<MulVariant> getMulVariants();
Expected<MulVariant> parseMulVariant(StringRef Name);

/// LLVM's `KnownBits::mul`, the yardstick. Neither operand may be empty.
Tnum multiplyAsLLVM(Tnum A, Tnum B);

/// Linux25's step, if it took an unknown bit for a set one.
template <typename Word> MulState<Word> stepWithoutUnion(MulState<Word> State) {
  MulState<Word> Next = State.getNext(MulVariant::Linux25);
  State.A = BasicTnum<Word>::of(State.A.getHigh());
  Next.Sum = State.getNextSum(MulVariant::Linux25);
  return Next;
}

/// Applies a Unary, Binary or Cast operator. Only a Binary one reads \p B; a
/// Cast takes its width.
template <typename Word>
BasicTnum<Word> applyToTnums(Operator O, BasicTnum<Word> A, BasicTnum<Word> B,
                             MulVariant Variant = MulVariant::Split) {
  switch (O) {
  case Operator::Add:
    return A + B;
  case Operator::Sub:
    return A - B;
  case Operator::Neg:
    return -A;
  case Operator::And:
    return A & B;
  case Operator::Or:
    return A | B;
  case Operator::Xor:
    return A ^ B;
  case Operator::Not:
    return ~A;
  case Operator::Shl:
    return A.shl(B);
  case Operator::LShr:
    return A.lshr(B);
  case Operator::AShr:
    return A.ashr(B);
  case Operator::Union:
    return A.join(B);
  case Operator::Intersect:
    return A.meet(B);
  case Operator::Trunc:
  case Operator::ZExt:
    return A.zextOrTrunc(B.getWidth());
  case Operator::SExt:
    return A.sextOrTrunc(B.getWidth());
  case Operator::Mul:
    return Multiplier<Word>().multiply(Variant, A, B);
  case Operator::AddNoCarry:
    return BasicTnum<Word>::blur(A.Value + B.Value, A.Mask | B.Mask)
        .unless(A.isEmpty() || B.isEmpty());
  case Operator::MulNoUnion: {
    MulState<Word> State{A.getZero(), A, B};
    for (unsigned Left = A.getWidth(); Left; --Left)
      State = stepWithoutUnion(State);
    return State.Sum.unless(A.isEmpty() || B.isEmpty());
  }
  default:
    llvm_unreachable("not an operator on tnums");
  }
}

/// What applyToTnums() must cover, for all but union and intersection.
template <typename Word> Word applyToWords(Operator O, Word X, Word Y) {
  switch (O) {
  case Operator::Add:
  case Operator::AddNoCarry:
    return X + Y;
  case Operator::Sub:
    return X - Y;
  case Operator::Neg:
    return X.constant(0) - X;
  case Operator::And:
    return X & Y;
  case Operator::Or:
    return X | Y;
  case Operator::Xor:
    return X ^ Y;
  case Operator::Not:
    return ~X;
  case Operator::Shl:
    return X.shl(Y);
  case Operator::LShr:
    return X.lshr(Y);
  case Operator::AShr:
    return X.ashr(Y);
  case Operator::Trunc:
  case Operator::ZExt:
    return X.zextOrTrunc(Y.getWidth());
  case Operator::SExt:
    return X.sextOrTrunc(Y.getWidth());
  case Operator::Mul:
  case Operator::MulNoUnion:
    return X * Y;
  default:
    llvm_unreachable("not an operator on words");
  }
}

/// Calls \p Visit on each result that the members \p X and \p Y call for.
template <typename VisitT>
void forEachResult(Operator O, MachineWord X, MachineWord Y, VisitT Visit) {
  if (O == Operator::Union) {
    Visit(X);
    Visit(Y);
  } else if (O != Operator::Intersect) {
    Visit(applyToWords(O, X, Y));
  } else if (X == Y) {
    Visit(X);
  }
}

/// The results that really occur.
struct Image {
  /// In order, without repeats.
  std::vector<uint64_t> Values;
  /// The least tnum that covers them.
  Tnum Best;

  static Image of(unsigned Width, std::vector<uint64_t> Values);
  /// Goes through all members. Neither operand may be empty.
  static Image of(Operator O, Tnum A, Tnum B);
  /// Whether every member of Best occurs.
  bool isExact() const;
};
} // namespace ts::tnum

#endif // TS_TNUM_OPERATORS_H
