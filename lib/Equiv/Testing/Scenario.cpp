//===- Scenario.cpp - Inputs that are worth a run -------------------------===//

#include "Testing/Runner.h"
#include "ts/SMT/ArrayValue.h"

using namespace ts;
using namespace ts::equiv;

/// The spreads. At 3, numbers lie near the programs' constants.
static constexpr unsigned Zeros = 0, Tiny = 1, Small = 2, Wild = 4;

static BigInt drawValue(const Pair &P, Sort S, unsigned How, Random &Dice) {
  if (How == Zeros)
    return 0;
  if (S.isArray()) {
    auto Word = [&](Sort Part) {
      return drawValue(P, Part, How, Dice).wrapSigned(64).getSmall();
    };
    ArrayValue Array{Word(S.getElement())};
    for (int64_t I = 0; I < 12; ++I)
      Array.Elements.emplace_back(I < 8 ? I : Word(S.getIndex()),
                                  Word(S.getElement()));
    return Array.pack(S);
  }
  if (S.isBool())
    return Dice.oneIn(2);
  BigInt Number;
  unsigned Width = S.isBits() ? S.getWidth() : 20;
  switch (How == Tiny || Dice.oneIn(4) ? Dice.below(How) : How - 1) {
  case 0:
    Number = Dice.between(-2, 9);
    break;
  case 1:
    Number = Dice.between(-12, 40);
    break;
  case 2:
    Number = Dice.pick(P.getConstants()) + Dice.between(-1, 2);
    break;
  default:
    Number =
        Dice.oneIn(3)
            ? BigInt::fromUnsigned(Dice.next()).wrapUnsigned(Width)
            : (BigInt(1) << (Dice.oneIn(3) ? Width - 1 : Dice.below(Width))) +
                  Dice.between(-2, 2);
    Number = Dice.oneIn(4) ? -Number : Number;
  }
  return normalize(S, Number);
}

Scenario Scenario::generate(const Pair &P, uint64_t Number) {
  Random Dice(Number);
  Scenario Result{.Seed = Number};
  Result.Spread = Number == 0   ? Zeros
                  : Number < 8  ? Tiny
                  : Number < 24 ? Small + Number % 2
                                : std::min<unsigned>(Small + Number % 4, Wild);
  for (const SharedInput &Input : P.inputs())
    Result.Inputs.push_back(drawValue(P, Input.Variable->getSort(),
                                      Input.IsLive ? Result.Spread : Zeros,
                                      Dice));
  return Result;
}

Scenario Scenario::read(const Pair &P, Term Formula, Valuation &Model) {
  Scenario Result;
  for (const SharedInput &Input : P.inputs())
    Result.Inputs.push_back(Model(Input.Variable));
  for (Term T : P.Logic.collect(Formula))
    if (const Application *A = P.Logic.getApplication(T))
      Result.Answers[{A->Function, Model(A->Arguments)}] = Model(T);
  return Result;
}

const BigInt &Scenario::answer(const Pair &P, Question Asked) {
  Sort Result = Asked.first->Result;
  auto [Entry, IsNew] = Answers.try_emplace(std::move(Asked));
  if (Random Dice(Seed << 20 ^ Answers.size()); IsNew && !Dice.oneIn(6))
    Entry->second = drawValue(P, Result, Spread, Dice);
  return Entry->second;
}

Valuation Scenario::evaluate(const Pair &P, bool FillsGaps) {
  Valuation Values([this, &P, FillsGaps](Term Variable, Valuation &Self) {
    const Application *A = P.Logic.getApplication(Variable);
    Random Dice(Seed << 32 | Variable->getId());
    return A ? answer(P, {A->Function, Self(A->Arguments)})
             : drawValue(P, Variable->getSort(), FillsGaps ? Spread : Zeros,
                         Dice);
  });
  for (auto [Input, Given] : llvm::zip_equal(P.inputs(), Inputs))
    Values.set(Input.Variable, Given);
  return Values;
}
