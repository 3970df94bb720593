//===- InputRepair.cpp - Inputs that get as far as a loop -----------------===//

#include "InputRepair.h"
#include "ts/SMT/Simplify.h"

using namespace ts;

InputRepair::InputRepair(Problem &P) : P(P) {
  if (!P.getObstacle().empty())
    return;
  VerificationCondition VC = encodeFunction(
      P.getNest(), P.getTerms(), std::vector<LoopPlan>(P.loops().size()), {},
      {.Time = P.Limit});
  for (auto [Input, Variable] : VC.Inputs)
    Sources.insert({Variable, Input});
  for (ArrayRef<Term> Arrivals : VC.Cuts)
    for (Term Condition : Arrivals)
      addWay(Condition);
}

/// Keeps the conjuncts that compare polynomials of inputs.
void InputRepair::addWay(Term Condition) {
  constexpr size_t MaxParts = 1000;
  Polyhedron Wanted;
  auto IsComputed = [&](Term T) {
    return T->isConstant() || isRingOperation(T) || Sources.contains(T);
  };
  std::vector<Term> Parts = getConjuncts(P.getTerms(), Condition);
  for (Term Part : ArrayRef(Parts).take_front(MaxParts)) {
    Term Test = Part->is(Op::Not) ? Part->getOperand(0) : Part;
    if (std::optional<Polyhedron::Fact> F = Polyhedron::read(Part);
        F && llvm::all_of(collectSubterms(Test->operands()), IsComputed))
      Wanted.add(std::move(*F));
  }
  Way W;
  W.Facts = Wanted.getFacts();
  for (const Polyhedron::Fact &F : W.Facts)
    for (const auto &[Factors, Coefficient] : F.Sum.getCoefficients())
      for (Term Factor : Factors)
        ++W.NumUses[Factor];
  if (!W.Facts.empty())
    Ways.push_back(std::move(W));
}

static BigInt evaluateAt(const Polynomial &Sum,
                         const llvm::DenseMap<Term, BigInt> &Values) {
  return Sum.evaluate([&](Term Variable) { return Values.lookup(Variable); });
}

/// Moves one variable, preferring one that few other facts mention.
void InputRepair::mend(const Way &W, const Polyhedron::Fact &Broken,
                       Assignment &Values, Random &Dice) {
  Term Chosen = nullptr;
  uint64_t Best = 0;
  for (const auto &[Factors, Coefficient] : Broken.Sum.getCoefficients())
    for (Term Factor : Factors)
      if (uint64_t Cost = 4 * W.NumUses.lookup(Factor) + Dice.below(6) +
                          4 * (Factors.size() > 1 || Coefficient.abs() > 1);
          !Chosen || Cost < Best)
        std::tie(Chosen, Best) = std::pair(Factor, Cost);

  BigInt Error = evaluateAt(Broken.Sum, Values);
  Values[Chosen] += 1;
  BigInt Slope = evaluateAt(Broken.Sum, Values) - Error;
  if (Slope.isZero())
    return;
  Values[Chosen] -= Error / Slope + 1;
  // Samples that all lie on a boundary would suggest false equalities.
  if (!Broken.IsEquation)
    Values[Chosen] += Slope.sign() * static_cast<int64_t>(Dice.below(10));
}

void InputRepair::repair(RunInputs &Inputs, Random &Dice) const {
  constexpr unsigned MaxPasses = 12;
  if (Ways.empty())
    return;
  const Way &W = Ways[Dice.below(Ways.size())];
  Assignment Values;
  for (auto [Variable, Input] : Sources)
    if (W.NumUses.contains(Variable))
      Values[Variable] = getInput(Inputs, Input);

  bool Holds = false;
  for (unsigned Pass = 0; Pass < MaxPasses && !std::exchange(Holds, true);
       ++Pass) {
    P.charge(1 + W.Facts.size() / 8);
    for (const Polyhedron::Fact &F : W.Facts)
      if (int Sign = evaluateAt(F.Sum, Values).sign();
          F.IsEquation ? Sign != 0 : Sign < 0) {
        mend(W, F, Values, Dice);
        Holds = false;
      }
  }
  for (auto [Variable, Input] : Sources)
    if (W.NumUses.contains(Variable))
      setInput(Inputs, Input, normalize(Variable->getSort(), Values[Variable]));
}
