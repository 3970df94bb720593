//===- InputGenerator.cpp - Inputs that are worth a run -------------------===//

#include "InputGenerator.h"

using namespace ts;

InputGenerator::InputGenerator(const Problem &P, uint64_t Seed)
    : Dice(Seed), Constants{0} {
  llvm::append_range(Inputs, P.getFunction().arguments());
  for (const Function *F : P.getModule().functions())
    for (const BasicBlock *Block : F->blocks())
      for (const Instruction &I : *Block) {
        HasChoices |= I.is(Opcode::Havoc);
        // Loads are left only where a call could not be inlined.
        if (I.is(Opcode::Input) ||
            (I.is(Opcode::Load) && I.getSlot()->isInput() &&
             !P.getObstacle().empty()))
          Inputs.push_back(&I);
        for (const Value *Operand : I.operands())
          if (isa<Constant>(Operand) && Operand->getType().isIntegral())
            Constants.push_back(cast<Constant>(Operand)->getValue());
      }
  llvm::sort(Constants);
  Constants.erase(std::unique(Constants.begin(), Constants.end()),
                  Constants.end());
}

BigInt InputGenerator::draw(Type Ty, Style How) {
  if (How == Zero || How == One)
    return How == One;
  if (Ty.isBool())
    return Dice.oneIn(2);
  if (How == Mixed && Dice.oneIn(3)) {
    unsigned Bits = Ty.isBits() && Dice.oneIn(2)
                        ? Ty.getWidth() - 1
                        : Dice.below(Ty.isBits() ? Ty.getWidth() : 24);
    BigInt Large = (BigInt(1) << Bits) + Dice.between(-2, 2);
    return normalize(Ty, Dice.oneIn(3) ? -Large : Large);
  }
  if (How >= Likely && !Dice.oneIn(3)) {
    BigInt Near = Dice.pick(Constants) + Dice.between(-1, 1);
    return normalize(Ty, Dice.oneIn(6) ? -Near : Near);
  }
  // Loops mostly count up to an input, so favour the positive.
  return normalize(Ty, How == Tiny     ? Dice.between(-2, 9)
                       : Dice.oneIn(4) ? Dice.between(-300, 300)
                                       : Dice.between(-8, 40));
}

RunInputs InputGenerator::create(Style How) {
  RunInputs Result;
  for (const Value *V : Inputs)
    setInput(Result, V, draw(V->getType(), How));
  return Result;
}

RunInputs InputGenerator::mutate(RunInputs Base, Style How) {
  do {
    if (!Base.Choices.empty() && (Inputs.empty() || Dice.oneIn(2))) {
      size_t Index = Dice.below(
          std::min<size_t>(Base.Choices.size(), Dice.oneIn(2) ? 8 : ~0U));
      Base.Choices[Index] = draw(Type::getInt(), How);
    } else if (!Inputs.empty()) {
      const Value *V = Dice.pick(Inputs);
      setInput(Base, V, draw(V->getType(), How));
    }
  } while (Dice.oneIn(2));
  return Base;
}

RunResult InputGenerator::run(Interpreter &Machine, RunInputs &Run, Style How,
                              RunOptions Options) {
  // A choice often only decides whether to go on, so vary how rare zero is.
  uint64_t ZeroOdds =
      HasChoices ? uint64_t(2) << Dice.below(How >= Likely ? 16 : 4) : 1;
  auto Choose = [&](Type Ty) {
    bool IsZero = How > One && Dice.oneIn(ZeroOdds);
    BigInt Number = draw(Ty, IsZero ? Zero : How);
    return Run.Choices.emplace_back(
        How > One && !IsZero && Number.isZero() ? normalize(Ty, 1) : Number);
  };
  Options.Choose = Choose;
  Options.IsReplay = true;
  return Machine.run(Run, Options);
}

void ts::seedFromPathPrefixes(Problem &P, InputGenerator &Generator,
                              uint64_t SolverBudget) {
  constexpr unsigned MaxLoops = 6, Tries = 6;
  TermBuilder &Terms = P.getTerms();
  VerificationCondition VC =
      encodeFunction(P.getNest(), Terms,
                     std::vector(P.loops().size(), LoopPlan{2}), {}, {20000});
  std::vector<Term> Unknowns;
  for (auto [V, Variable] : VC.Inputs)
    Unknowns.push_back(Variable);
  for (const Encoding::Choice &C : VC.Choices)
    Unknowns.push_back(C.Result);
  std::erase_if(Unknowns, [](Term T) { return !T->getSort().isIntegral(); });
  if (!VC.IsComplete || Unknowns.empty())
    return;

  Solver Finder(P.Solvers, P.Limit);
  for (ArrayRef<Term> Cuts : ArrayRef(VC.Cuts).take_front(MaxLoops))
    for (unsigned Try = 0; Try < Tries; ++Try) {
      // After a plain model, push one unknown towards something else.
      Term Target = Terms.disjoin(Cuts),
           Unknown = Generator.Dice.pick(Unknowns);
      Term Mark = Terms.getConstant(
          Unknown->getSort(),
          Generator.draw(Unknown->getSort(), Try % 2 ? InputGenerator::Likely
                                                     : InputGenerator::Small));
      if (Try > 0)
        Target = Terms.conjoin(Target, Try % 3 ? Terms.le(Mark, Unknown)
                                               : Terms.le(Unknown, Mark));
      Satisfiability Answer = Finder.check(SolverBudget, Target);
      if (Answer == Satisfiability::Sat)
        P.Seeds.push_back(P.readInputs(VC, Finder));
      else if (Try == 0 || Answer == Satisfiability::Unknown)
        break;
    }
}
