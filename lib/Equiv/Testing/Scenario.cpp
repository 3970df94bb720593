//===- Scenario.cpp - Inputs that are worth a run -------------------------===//

#include "Testing/Runner.h"

using namespace ts;
using namespace ts::equiv;

Scenario Scenario::generate(const Pair &P, uint64_t Number) {
  using enum Spread;
  static constexpr Spread Spreads[] = {Small, NearConstants, Wild, Wild};
  Random Dice(Number);
  Scenario Result{.Seed = Number};
  if (Number > 0)
    Result.How = Number < 8 ? Tiny : Spreads[Number % (Number < 24 ? 2 : 4)];
  for (const SharedInput &Input : P.inputs())
    Result.Inputs.push_back(drawValue(Dice, Input.Variable->getSort(),
                                      Input.IsLive ? Result.How : Zeros,
                                      P.getConstants()));
  if (P.Opts.AdaptInput)
    for (auto [Position, Input, Drawn] :
         llvm::enumerate(P.inputs(), Result.Inputs))
      Drawn = P.Opts.AdaptInput(Position, Input.Variable->getName(), Drawn);
  return Result;
}

std::optional<BigInt> Scenario::findFixedAnswer(const Pair &P,
                                                const Question &Asked) {
  return P.Opts.FixAnswer ? P.Opts.FixAnswer(Asked.first->Name, Asked.second)
                          : std::nullopt;
}

Scenario Scenario::read(const Pair &P, Term Formula, Valuation &Model) {
  Scenario Result;
  for (const SharedInput &Input : P.inputs())
    Result.Inputs.push_back(Model(Input.Variable));
  for (Term T : collectSubterms(Formula))
    if (T->isCall()) {
      Question Asked{&T->getCallee(), Model(T->operands())};
      Result.Answers[Asked] = findFixedAnswer(P, Asked).value_or(Model(T));
    }
  return Result;
}

Term Scenario::fixesInputs(Pair &P) const {
  SmallVector<Term> Parts;
  for (auto [Input, Number] : llvm::zip_equal(P.inputs(), Inputs))
    if (Term X = Input.Variable; Input.IsLive)
      Parts.push_back(P.Terms.eq(X, P.Terms.getConstant(X->getSort(), Number)));
  return P.Terms.conjoin(Parts);
}

const BigInt &Scenario::answer(const Pair &P, Question Asked) {
  Sort Result = Asked.first->Result;
  auto [Entry, IsNew] = Answers.try_emplace(std::move(Asked));
  if (!IsNew)
    return Entry->second;
  if (std::optional<BigInt> Fixed = findFixedAnswer(P, Entry->first))
    Entry->second = *Fixed;
  else if (Random Dice(Seed << 20 ^ Answers.size()); !Dice.oneIn(6))
    Entry->second = drawValue(Dice, Result, How, P.getConstants());
  return Entry->second;
}

Valuation Scenario::evaluate(const Pair &P, bool FillsGaps) {
  Valuation Values([this, &P, FillsGaps](Term T, Valuation &Self) {
    if (T->isCall())
      return answer(P, {&T->getCallee(), Self(T->operands())});
    Random Dice(Seed << 32 | T->getHash());
    return drawValue(Dice, T->getSort(), FillsGaps ? How : Spread::Zeros,
                     P.getConstants());
  });
  for (auto [Input, Given] : llvm::zip_equal(P.inputs(), Inputs))
    Values.set(Input.Variable, Given);
  return Values;
}
