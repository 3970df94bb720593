//===- InputGenerator.cpp - Inputs that are worth a run -------------------===//

#include "ts/Infer/InputGenerator.h"
#include "ts/Infer/Values.h"

using namespace ts;

InputGenerator::InputGenerator(const Problem &P, uint64_t Seed)
    : Dice(Seed), Assumed(P.getNest().getCFG()), Texts(P.getModule()),
      Constants{0} {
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
  if (HasChoices)
    findSingleChoices(P.getNest());
  llvm::copy_if(Inputs, std::back_inserter(Buffers), [](const Value *V) {
    return TextGenerator::suits(V->getType());
  });
}

void InputGenerator::findSingleChoices(const LoopNest &Nest) {
  const CFG &Graph = Nest.getCFG();
  std::vector<size_t> MadeBy(Nest.getFunction().blocks().size());
  for (const BasicBlock *Block : Graph.blocks()) {
    const BasicBlock *Above = Graph.getImmediateDominator(Block);
    size_t &Made = MadeBy[Block->getId()] = Above ? MadeBy[Above->getId()] : 0;
    for (const Instruction &I : *Block) {
      if (I.is(Opcode::Havoc) && !Nest.getLoopFor(Block).Parent)
        Positions[Inputs.emplace_back(&I)] = Made;
      Made += I.is(Opcode::Havoc);
    }
  }
}

void InputGenerator::set(RunInputs &Run, const Value *Input,
                         BigInt Number) const {
  if (!Input->is(Opcode::Havoc))
    return setInput(Run, Input, std::move(Number));
  size_t Position = Positions.at(Input);
  Run.Choices.resize(std::max(Run.Choices.size(), Position + 1));
  Run.Choices[Position] = std::move(Number);
}

BigInt InputGenerator::get(const RunInputs &Run, const Value *Input) const {
  if (!Input->is(Opcode::Havoc))
    return getInput(Run, Input);
  size_t Position = Positions.at(Input);
  return Position < Run.Choices.size()
             ? normalize(Input->getType(), Run.Choices[Position])
             : BigInt();
}

/// A number that is out of bounds goes to the nearer one, or some way in.
BigInt InputGenerator::fit(const Value *V, BigInt Number, Style How,
                           Constraints::Lookup Known) {
  auto [Low, High, Excluded] = Assumed.getAllowed(V, Known);
  bool IsLow = Low && Number < *Low, IsHigh = High && Number > *High;
  if (IsLow || IsHigh) {
    BigInt Inward = How <= One || (How >= Likely && Dice.oneIn(2))
                        ? BigInt()
                        : Number.abs();
    if (Low && High && *Low <= *High)
      Inward = Inward.mod(*High - *Low + 1);
    Number = IsLow ? *Low + Inward : *High - Inward;
  }
  if (Number == Excluded)
    Number += Number == High ? -1 : 1;
  return normalize(V->getType(), Number);
}

/// A small fraction, as few patterns of bits are.
BigInt InputGenerator::drawFloat(Type Ty, Style How) {
  Type Word = Type::getBits(32);
  auto Convert = [&](const BigInt &Whole) {
    return evaluate(Op::IToF, Ty, Word, Whole, 0);
  };
  BigInt Numerator = Convert(draw(Word, How));
  int64_t Denominator =
      How <= Tiny ? 1 : Dice.between(1, Dice.oneIn(2) ? 4 : 100);
  return evaluate(Op::FDiv, Ty, Ty, Numerator, Convert(Denominator));
}

BigInt InputGenerator::draw(Type Ty, Style How) {
  if (Ty.isBits() && Ty.isShownAsFloat() && (How < Likely || Dice.oneIn(2)))
    return drawFloat(Ty, How);
  if (How == Zero || How == One)
    return How == One;
  if (TextGenerator::suits(Ty) && How >= Likely && !Dice.oneIn(4))
    return Texts.draw(Dice, Ty);
  Spread Kind = How == Tiny                       ? Spread::Tiny
                : How == Mixed && Dice.oneIn(3)   ? Spread::Wild
                : How >= Likely && !Dice.oneIn(4) ? Spread::NearConstants
                                                  : Spread::Small;
  // Some runs must be long enough to reach the later phases of a loop.
  if (Ty.isIntegral() && Kind == Spread::Small && Dice.oneIn(4))
    return normalize(Ty, Dice.between(-300, 300));
  BigInt Number = drawValue(Dice, Ty, Kind, Constants);
  bool IsNegated =
      Ty.isIntegral() && Kind == Spread::NearConstants && Dice.oneIn(6);
  return IsNegated ? normalize(Ty, -Number) : Number;
}

RunInputs InputGenerator::create(Style How) {
  RunInputs Result;
  for (const Value *V : Inputs)
    if (!V->is(Opcode::Havoc))
      setInput(Result, V, draw(V->getType(), How));
  return Result;
}

RunInputs InputGenerator::mutate(RunInputs Base, Style How) {
  // Lowered memory has an array for each buffer whose bytes are arbitrary.
  if (!Buffers.empty() && Dice.oneIn(2)) {
    const Value *Buffer = Dice.pick(Buffers);
    BigInt Text = get(Base, Buffer);
    do
      Text = Texts.mutate(Dice, Buffer->getType(), Text);
    while (Dice.oneIn(2));
    set(Base, Buffer, std::move(Text));
    return Base;
  }
  do {
    if (!Base.Choices.empty() && (Inputs.empty() || Dice.oneIn(2))) {
      size_t Index = Dice.below(
          std::min<size_t>(Base.Choices.size(), Dice.oneIn(2) ? 8 : ~0U));
      Base.Choices[Index] = draw(Type::getInt(), How);
    } else if (!Inputs.empty()) {
      const Value *V = Dice.pick(Inputs);
      set(Base, V, draw(V->getType(), How));
    }
  } while (Dice.oneIn(2));
  return Base;
}

RunResult InputGenerator::run(Interpreter &Machine, RunInputs &Run, Style How,
                              RunOptions Options) {
  for (const Value *V : Inputs)
    if (!Assumed.empty() && !V->is(Opcode::Havoc))
      setInput(Run, V, fit(V, getInput(Run, V), How, [&](const Value *Earlier) {
                 return getInput(Run, Earlier);
               }));

  // A choice often only decides which way to go, so each has its own odds of
  // being zero in this run.
  uint64_t Salt = HasChoices ? Dice.next() : 0;
  auto DrawChoice = [&](const Instruction &Havoc) {
    if (How <= One || Havoc.getType().isArray() ||
        (Positions.contains(&Havoc) && !Dice.oneIn(8)))
      return draw(Havoc.getType(), How);
    Random Bias(Salt + Havoc.getId());
    bool ZeroIsUsual = Bias.oneIn(4);
    if (Dice.oneIn(uint64_t(2) << Bias.below(How >= Likely ? 16 : 4)) !=
        ZeroIsUsual)
      return BigInt();
    BigInt Number = draw(Havoc.getType(), How);
    return Number.isZero() ? normalize(Havoc.getType(), 1) : Number;
  };
  std::vector<BigInt> Given = std::exchange(Run.Choices, {}), Made;
  auto Choose = [&](const Instruction &Havoc, Frame Values) {
    bool IsGiven = Made.size() < Given.size();
    BigInt Number = IsGiven ? normalize(Havoc.getType(), Given[Made.size()])
                            : DrawChoice(Havoc);
    return Made.emplace_back(
        fit(&Havoc, Number, IsGiven ? Zero : How,
            [&](const Value *Earlier) { return Values[Earlier]; }));
  };
  Options.Choose = Choose;
  Options.IsReplay = true;
  RunResult Result = Machine.run(Run, Options);
  // Drawing a choice takes as long as many branches.
  Result.FuelUsed += 8 * Made.size();
  Run.Choices = std::move(Made);
  return Result;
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
