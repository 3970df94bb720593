//===- Margin.cpp - How many unknown bits an operator can add -------------===//

#include "ts/Tnum/Margin.h"

using namespace ts;
using namespace ts::tnum;

static double divide(const BigInt &A, const BigInt &B) {
  return std::stod(A.toString()) / std::stod(B.toString());
}

BigInt Margin::countPairs(int UpToExcess) const {
  BigInt Total;
  for (const auto &[Value, Count] : Histogram)
    if (Value <= UpToExcess)
      Total += Count;
  return Total;
}

double Margin::getShare(int UpToExcess) const {
  return divide(countPairs(UpToExcess), countPairs());
}

double Margin::getMeanExcess() const {
  BigInt Sum;
  for (const auto &[Value, Count] : Histogram)
    Sum += Count * Value;
  return divide(Sum, countPairs());
}

namespace {
/// The pairs of low trits that agree on their carry and their excess so far.
struct PairClass {
  BigInt Count;
  /// The plainest of them.
  std::string A, B;

  void merge(PairClass Other) {
    // Plain is many ones in A, and little in B.
    auto Rank = [](const PairClass &C) {
      Tnum X = *parseTnum(C.A), Y = *parseTnum(C.B);
      return std::array{X.Mask.getUnsigned(), Y.Value.getUnsigned(),
                        Y.Mask.getUnsigned(), ~X.Value.getUnsigned()};
    };
    Other.Count += Count;
    if (Count.isZero() || Rank(Other) < Rank(*this))
      *this = std::move(Other);
    else
      Count = Other.Count;
  }
};
} // namespace

/// One column of a sum or difference, as the trits of its carry and its digit.
/// The operator itself works it out, with a column below to raise the carry.
static std::pair<char, char> computeColumn(Operator O, char A, char B,
                                           char Carry) {
  std::string Trits = toString(applyToTnums(
      O, *parseTnum(std::string{'0', A, O == Operator::Add ? '1' : '0'}),
      *parseTnum(std::string{'0', B, Carry})));
  return {Trits[0], Trits[1]};
}

Margin tnum::countMargin(Operator O, unsigned Width, Overflow Pairs) {
  using Classes = std::map<std::pair<char, int>, PairClass>;
  Classes Current{{{'0', 0}, {1}}};
  for (unsigned Bit = 0; Bit < Width; ++Bit) {
    Classes Next;
    for (const auto &[Key, Class] : Current)
      for (char A : {'0', '1', '?'})
        for (char B : {'0', '1', '?'}) {
          auto [Carry, Digit] = computeColumn(O, A, B, Key.first);
          int Excess = Key.second + (Digit == '?') - (A == '?') - (B == '?');
          Next[{Carry, Excess}].merge({Class.Count, A + Class.A, B + Class.B});
        }
    Current = std::move(Next);
  }

  std::map<int, PairClass> ByExcess;
  for (const auto &[Key, Class] : Current)
    if (Pairs == Overflow::Allowed || Key.first == '0')
      ByExcess[Key.second].merge(Class);
  const auto &[Greatest, Worst] = *ByExcess.rbegin();
  Tnum A = *parseTnum(Worst.A), B = *parseTnum(Worst.B);
  Margin Result{Greatest, A, B, applyToTnums(O, A, B)};
  for (const auto &[Excess, Class] : ByExcess)
    Result.Histogram[Excess] = Class.Count;
  return Result;
}

void tnum::stateMargin(Theory &T, Operator O, Overflow Pairs, unsigned Excess) {
  auto CountUnknown = [&](SymbolicTnum X) {
    constexpr unsigned CounterWidth = 8;
    SymbolicWord Count = X.Mask.zextOrTrunc(CounterWidth).constant(0);
    for (unsigned Bit = 0; Bit < T.Width; ++Bit)
      Count = Count + X.Mask.lshr(X.Mask.constant(Bit))
                          .zextOrTrunc(1)
                          .zextOrTrunc(CounterWidth);
    return Count;
  };
  LemmaBuilder L(T, getName(O),
                 Pairs == Overflow::Allowed ? "margin"
                                            : "margin-without-overflow",
                 "the result has at most " + Twine(Excess) +
                     " more unknown bits than the operands");
  SymbolicTnum A = L.anyTnum("a"), B = L.anyTnum("b");
  if (Pairs == Overflow::Excluded)
    L.assume(O == Operator::Add ? A.getHigh().ule(~B.getHigh())
                                : B.getHigh().ule(A.getLow()));
  SymbolicWord Out = CountUnknown(L.show("result", applyToTnums(O, A, B)));
  L.conclude(Out.ule(CountUnknown(A) + CountUnknown(B) + Out.constant(Excess)));
}

Expected<MarginReport> tnum::findMargins(Operator O, unsigned Width,
                                         ProverOptions Options) {
  if (O != Operator::Add && O != Operator::Sub)
    return llvm::createStringError(
        "margins are counted for 'add' and 'sub', not for '" + getName(O) +
        "'");
  MarginReport Report{O, countMargin(O, Width, Overflow::Allowed),
                      countMargin(O, Width, Overflow::Excluded)};
  Theory T(Width);
  stateMargin(T, O, Overflow::Allowed, Report.WithOverflow.Excess);
  stateMargin(T, O, Overflow::Excluded, Report.WithoutOverflow.Excess);
  std::vector<Outcome> Outcomes = prove(T, Options);
  Report.WithOverflow.Bound = Outcomes[0].Answer;
  Report.WithoutOverflow.Bound = Outcomes[1].Answer;
  return Report;
}
