//===- Values.cpp - Values that are worth a try ---------------------------===//

// Sample runs decide how ts-equiv aligns loops and numbers nodes, and saved
// decisions go by that. So a seed must go on giving the values that it does,
// and no two draws may share an expression, whose order the compiler would
// choose.

#include "ts/Infer/Values.h"

using namespace ts;

/// Its first elements, which most programs look at, and a few others.
static BigInt drawArray(Random &Dice, Sort S, Spread How,
                        ArrayRef<BigInt> Constants) {
  constexpr int64_t NumFirst = 8, NumOthers = 4;
  auto Draw = [&](Sort Part) {
    return drawValue(Dice, Part, How, Constants).wrapSigned(64).getSmall();
  };
  ArrayValue Array{Draw(S.getElement())};
  for (int64_t I = 0; I < NumFirst + NumOthers; ++I) {
    int64_t Element = Draw(S.getElement());
    Array.Elements.emplace_back(I < NumFirst ? I : Draw(S.getIndex()), Element);
  }
  return Array.pack(S);
}

/// Any bits, or a number near a power of two.
static BigInt drawWild(Random &Dice, unsigned Width) {
  if (Dice.oneIn(3))
    return BigInt::fromUnsigned(Dice.next()).wrapUnsigned(Width);
  int64_t Offset = Dice.between(-2, 2);
  return (BigInt(1) << (Dice.oneIn(3) ? Width - 1 : Dice.below(Width))) +
         Offset;
}

BigInt ts::drawValue(Random &Dice, Sort S, Spread How,
                     ArrayRef<BigInt> Constants) {
  if (How == Spread::Zeros)
    return 0;
  if (S.isArray())
    return drawArray(Dice, S, How, Constants);
  if (S.isBool())
    return Dice.oneIn(2);
  if (How == Spread::Tiny || Dice.oneIn(4))
    How = Spread(Dice.between(int(Spread::Tiny), int(How)));

  // Loops mostly count up to an input, so the positive are favoured.
  if (How <= Spread::Small)
    return normalize(S, How == Spread::Tiny ? Dice.between(-2, 9)
                                            : Dice.between(-12, 40));
  if (How == Spread::NearConstants) {
    int64_t Offset = Dice.between(-1, 2);
    return normalize(S, Dice.pick(Constants) + Offset);
  }
  BigInt Number = drawWild(Dice, S.isBits() ? S.getWidth() : 20);
  return normalize(S, Dice.oneIn(4) ? -Number : Number);
}

std::optional<Valuation> ts::guessModel(Term Formula) {
  constexpr size_t MaxGuesses = 48, MaxWork = 30000;
  std::vector<Term> Subterms = collectSubterms(Formula), Variables;
  std::vector<BigInt> Constants{0};
  for (Term T : Subterms)
    if (T->isVariable())
      Variables.push_back(T);
    else if (T->isConstant() && T->getSort().isIntegral())
      Constants.push_back(T->getValue());
  if (llvm::any_of(Variables, [](Term V) { return V->getSort().isArray(); }))
    return std::nullopt;

  Random Dice(Formula->getHash());
  size_t NumGuesses =
      Variables.empty() ? 1 : std::min(MaxGuesses, MaxWork / Subterms.size());
  for (size_t Guess = 0; Guess < NumGuesses; ++Guess) {
    std::vector<BigInt> Values;
    for (Term Variable : Variables) {
      Sort S = Variable->getSort();
      bool IsWild = S.isBits() && 2 * Guess >= NumGuesses && Dice.oneIn(2);
      Spread How = IsWild          ? Spread::Wild
                   : Dice.oneIn(2) ? Spread::Small
                                   : Spread::NearConstants;
      BigInt Number = drawValue(Dice, S, How, Constants);
      // Words misbehave at their ends, and variables are often compared with
      // each other.
      if (IsWild && Dice.oneIn(2))
        Number = (BigInt(1) << (S.getWidth() - 1)) - Dice.oneIn(3);
      else if (!S.isBool() && !Values.empty() && Dice.oneIn(4)) {
        Number = Dice.pick(Values);
        Number += Dice.between(-1, 1);
      }
      Values.push_back(normalize(S, Number));
    }
    if (Valuation Model(Variables, Values);
        Model.holds(Formula) && Model.isExact())
      return Model;
  }
  return std::nullopt;
}
