//===- KernelOperators.cpp - What each of the kernel's operators must do --===//

#include "KernelOperators.h"
#include "KernelFunction.h"
#include "ts/Tnum/Operators.h"

using namespace ts;
using namespace ts::tnum;

static constexpr uint64_t Subregister = 0xffffffff;

static SymbolicWord widen(SymbolicWord X) { return X.zextOrTrunc(KernelWidth); }
static SymbolicBool isConstant(SymbolicWord X, uint64_t N) {
  return X == X.constant(N);
}

SymbolicWord Trial::anyMember(size_t Argument) {
  static constexpr StringRef Names[] = {"x", "y", "z"};
  auto [Narrow, IsTnum] = Variables[Argument];
  if (!IsTnum)
    return Arguments[Argument].Value;
  L.setWidth(Narrow.getWidth());
  return widen(L.anyMember(Argument < std::size(Names)
                               ? Names[Argument].str()
                               : "x" + std::to_string(Argument),
                           Narrow));
}

static SymbolicWord anyResult(Trial &T) {
  T.L.setWidth(T.Variables[0].first.getWidth());
  return widen(T.L.anyWord("x"));
}

/// An operation that only moves, copies and clears the bits of its operands.
static void describeRearrangement(
    Trial &T, function_ref<SymbolicWord(SymbolicWord, SymbolicWord)> Apply) {
  SymbolicTnum A = T.Arguments[0], B = T.Arguments[T.Arguments.size() > 1];
  SymbolicWord Low = Apply(A.getLow(), B.getLow()), X = T.anyMember(0);
  T.Best = SymbolicTnum{Low, Low ^ Apply(A.getHigh(), B.getHigh())};
  T.Needed = Apply(X, T.Arguments.size() > 1 ? T.anyMember(1) : X);
}

template <Operator O> static void describeOurs(Trial &T) {
  SymbolicWord X = T.anyMember(0);
  T.Needed = applyToWords(O, X, T.Arguments.size() > 1 ? T.anyMember(1) : X);
  if (O != Operator::Mul)
    T.Best = applyToTnums(O, T.Arguments.front(), T.Arguments.back());
}

static void describeRange(Trial &T) {
  SymbolicWord Low = T.Arguments.front().Value, High = T.Arguments.back().Value;
  T.Best = SymbolicTnum::range(Low, High);
  T.Needed = anyResult(T);
  T.L.assume(Low.ule(*T.Needed) && T.Needed->ule(High));
}

template <Operator O> static void describeLattice(Trial &T) {
  SymbolicTnum A = T.Arguments[0], B = T.Arguments[1];
  SymbolicWord X = *(T.Needed = anyResult(T));
  T.Best = applyToTnums(O, A, B);
  T.L.assume(O == Operator::Union ? A.contains(X) || B.contains(X)
                                  : A.contains(X) && B.contains(X));
}

template <Operator O> static void describeShift(Trial &T) {
  SymbolicWord Most = T.Arguments[1].getHigh();
  // A third parameter makes it a shift of 32 or of 64 bits.
  SymbolicBool IsShort = Most.boolean(false);
  if (T.Arguments.size() == 3) {
    IsShort = isConstant(T.Arguments[2].Value, 32);
    T.L.assume(IsShort || isConstant(T.Arguments[2].Value, KernelWidth));
  }
  T.L.assume(Most.ule(
      SymbolicWord::select(IsShort, Most.constant(31), Most.constant(63))));
  if (T.Variables[1].second)
    return describeOurs<O>(T);
  describeRearrangement(T, [&](SymbolicWord X, SymbolicWord By) {
    return SymbolicWord::select(
        IsShort, widen(applyToWords(O, X.zextOrTrunc(32), By.zextOrTrunc(32))),
        applyToWords(O, X, By));
  });
}

template <bool IsSigned> static void describeCast(Trial &T) {
  SymbolicWord Size = T.Arguments[1].Value;
  T.L.assume(IsSigned ? !Size.isZero() && Size.ule(Size.constant(8))
                      : isConstant(Size, 1) || isConstant(Size, 2) ||
                            isConstant(Size, 4));
  describeRearrangement(T, [](SymbolicWord X, SymbolicWord Bytes) {
    SymbolicWord Dropped = X.constant(KernelWidth) - Bytes.shl(X.constant(3));
    return IsSigned ? X.shl(Dropped).ashr(Dropped)
                    : X.shl(Dropped).lshr(Dropped);
  });
}

template <uint64_t Kept> static void describeMask(Trial &T) {
  describeRearrangement(
      T, [](SymbolicWord X, SymbolicWord) { return X & X.constant(Kept); });
}

static void describeWithSubregister(Trial &T) {
  describeRearrangement(T, [](SymbolicWord X, SymbolicWord Y) {
    return (X & X.constant(~Subregister)) | (Y & Y.constant(Subregister));
  });
}

template <unsigned Bits> static void describeByteSwap(Trial &T) {
  describeRearrangement(T, [](SymbolicWord X, SymbolicWord) {
    SymbolicWord Swapped = X.constant(0);
    for (unsigned From = 0; From < Bits; From += 8)
      Swapped = Swapped.shl(X.constant(8)) |
                (X.lshr(X.constant(From)) & X.constant(0xff));
    return Swapped;
  });
}

/// In BPF, a division by zero gives zero.
static void describeDivision(Trial &T) {
  SymbolicWord X = T.anyMember(0), Y = T.anyMember(1);
  T.Needed = SymbolicWord::select(Y.isZero(), Y, X.udiv(Y));
}

/// A test whose answer \p Trusted is acted on, and so must be right.
static void describeTest(Trial &T, SymbolicBool Truth, bool Trusted = true) {
  auto IsRightIf = [=](bool Answer) {
    return [=](SymbolicWord Result) {
      return Answer ? Result.isZero() || Truth : !Result.isZero() || !Truth;
    };
  };
  T.IsSound = IsRightIf(Trusted);
  T.IsOptimal = IsRightIf(!Trusted);
}

static void describeInclusion(Trial &T) {
  describeTest(T, T.Arguments[0].includes(T.Arguments[1]));
}

static void describeOverlap(Trial &T) {
  describeTest(T, !T.Arguments[0].meet(T.Arguments[1]).isEmpty(),
               /*Trusted=*/false);
}

static void describeAlignment(Trial &T) {
  SymbolicWord Size = T.Arguments[1].Value, Below = Size - Size.constant(1);
  T.L.assume(!Size.isZero() && (Size & Below).isZero());
  describeTest(T, (T.Arguments[0].getHigh() & Below).isZero());
}

template <uint64_t Bits> static void describeIsConstant(Trial &T) {
  SymbolicTnum A = T.Arguments[0];
  SymbolicBool IsKnown = (A.Mask & A.Mask.constant(Bits)).isZero();
  describeTest(T, T.Arguments.size() > 1
                      ? IsKnown && A.Value == T.Arguments[1].Value
                      : IsKnown);
}

static void describeIsUnknown(Trial &T) {
  describeTest(T, (~T.Arguments[0].Mask).isZero());
}

static void describeStep(Trial &T) {
  SymbolicTnum A = T.Arguments[0];
  SymbolicWord Z = T.Arguments[1].Value, X = T.anyMember(0);
  T.IsSound = [=](SymbolicWord Result) {
    return SymbolicWord::select(A.getHigh().ule(Z), Result == A.getHigh(),
                                A.contains(Result) && !Result.ule(Z) &&
                                    (X.ule(Z) || Result.ule(X)));
  };
}

ArrayRef<KernelOperator> tnum::getKernelOperators() {
  constexpr bool Counts = true;
  constexpr uint64_t Register = ~uint64_t(0);
  static const KernelOperator Operators[] = {
      {"const", "", {"i>t"}, describeRange},
      {"range", "", {"ii>t"}, describeRange},
      {"add", "", {"tt>t"}, describeOurs<Operator::Add>},
      {"sub", "", {"tt>t"}, describeOurs<Operator::Sub>},
      {"neg", "", {"t>t"}, describeOurs<Operator::Neg>},
      {"and", "", {"tt>t"}, describeOurs<Operator::And>},
      {"or", "", {"tt>t"}, describeOurs<Operator::Or>},
      {"xor", "", {"tt>t"}, describeOurs<Operator::Xor>},
      {"not", "", {"t>t"}, describeOurs<Operator::Not>},
      {"mul", "", {"tt>t"}, describeOurs<Operator::Mul>},
      {"udiv", "", {"tt>t"}, describeDivision},
      {"lshift",
       "shl",
       {"ti>t", "tt>t"},
       describeShift<Operator::Shl>,
       "",
       Counts},
      {"rshift",
       "lshr",
       {"ti>t", "tt>t"},
       describeShift<Operator::LShr>,
       "",
       Counts},
      {"arshift",
       "ashr",
       {"tii>t", "ti>t", "tt>t"},
       describeShift<Operator::AShr>,
       "",
       Counts},
      {"union", "", {"tt>t"}, describeLattice<Operator::Union>},
      {"intersect", "", {"tt>t"}, describeLattice<Operator::Intersect>},
      {"cast", "trunc", {"ti>t"}, describeCast<false>, "", Counts},
      {"scast", "sext", {"ti>t"}, describeCast<true>, "", Counts},
      {"subreg", "", {"t>t"}, describeMask<Subregister>},
      {"clear_subreg", "", {"t>t"}, describeMask<~Subregister>},
      {"with_subreg", "", {"tt>t"}, describeWithSubregister},
      {"const_subreg", "", {"ti>t"}, describeWithSubregister},
      {"bswap16", "", {"t>t"}, describeByteSwap<16>},
      {"bswap32", "", {"t>t"}, describeByteSwap<32>},
      {"bswap64", "", {"t>t"}, describeByteSwap<64>},
      {"step",
       "",
       {"ti>i"},
       describeStep,
       "it is the least member above the bound, or else the greatest"},
      {"in",
       "subset",
       {"tt>i"},
       describeInclusion,
       "it is true only if the first holds all of the second"},
      {"overlap",
       "",
       {"tt>i"},
       describeOverlap,
       "it is true whenever the two share a member"},
      {"is_aligned",
       "",
       {"ti>i"},
       describeAlignment,
       "it is true only if each member is a multiple of the size"},
      {"is_const",
       "",
       {"t>i"},
       describeIsConstant<Register>,
       "it is true only if there is one member"},
      {"equals_const",
       "",
       {"ti>i"},
       describeIsConstant<Register>,
       "it is true only if that is the one member"},
      {"subreg_is_const",
       "",
       {"t>i"},
       describeIsConstant<Subregister>,
       "it is true only if the low 32 bits are known"},
      {"is_unknown",
       "",
       {"t>i"},
       describeIsUnknown,
       "it is true only if no bit is known"}};
  return Operators;
}

const KernelOperator *tnum::findKernelOperator(StringRef Name) {
  Name.consume_front("tnum_");
  for (const KernelOperator &O : getKernelOperators())
    if (!Name.empty() && (Name == O.Name || Name == O.Alias))
      return &O;
  return nullptr;
}
