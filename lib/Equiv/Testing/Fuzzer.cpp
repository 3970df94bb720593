//===- Fuzzer.cpp - Tests that grow from earlier ones ---------------------===//

// Random bytes seldom get far into a parser, and a solver is slow on pointers
// that may alias. So, as in coverage-guided fuzzing, a scenario is kept if some
// comparison comes out in a new way. Its children differ from it in a number or
// in an element that it read, which often becomes what was compared with.

#include "Testing/Fuzzer.h"

using namespace ts;
using namespace ts::equiv;

static bool isReadOrTest(const Instruction &I) {
  return I.is(Op::Read) || (I.is(Opcode::Apply) && isComparison(I.getOp()) &&
                            I.getOperand(0)->getType().isIntegral());
}

Fuzzer::Fuzzer(Pair &P)
    : P(P),
      Runners{Runner(P, Original, P.Sides[Original].getPlain(), isReadOrTest),
              Runner(P, Patched, P.Sides[Patched].getPlain(), isReadOrTest)} {
  for (auto [Position, Input] : llvm::enumerate(P.inputs()))
    if (Sort S = Input.Variable->getSort(); Input.IsLive && S.isBits())
      Numbers.push_back(Position);
    else if (Input.IsLive && S.isArray() && S.getElement().isBits())
      Arrays.push_back(Position);
}

BigInt Fuzzer::drawNumber(const Seed &Parent, Sort S) {
  if (Parent.Compared.empty() || Dice.oneIn(3))
    return drawValue(Dice, S, Dice.oneIn(4) ? Spread::Wild : Spread::Tiny,
                     P.getLimits());
  int64_t Offset = Dice.oneIn(3) ? Dice.between(-1, 1) : 0;
  return normalize(S, Dice.pick(ArrayRef(Parent.Compared)) + Offset);
}

void Fuzzer::mutate(const Seed &Parent, Scenario &Given) {
  bool HasCells = !Arrays.empty() && !Parent.Indices.empty();
  if (!Numbers.empty() && (!HasCells || Dice.oneIn(3))) {
    size_t Position = Dice.pick(ArrayRef(Numbers));
    Term Input = P.inputs()[Position].Variable;
    Given.Inputs[Position] = P.Opts.AdaptInput(
        Position, Input->getName(), drawNumber(Parent, Input->getSort()));
    return;
  }
  if (!HasCells)
    return;
  size_t Position = Dice.pick(ArrayRef(Arrays));
  Sort S = P.inputs()[Position].Variable->getSort();
  // Bytes are often those of a word, whose lowest is taken to come first.
  int64_t Count = S.getWidth() == 8 && Dice.oneIn(3) ? 4 << Dice.oneIn(2) : 1;
  BigInt First = Dice.pick(ArrayRef(Parent.Indices)) & BigInt(-Count);
  BigInt Word = drawNumber(Parent, Type::getBits(S.getWidth() * Count));
  for (int64_t I = 0; I < Count; ++I)
    Given.Inputs[Position] = *writeElement(
        Given.Inputs[Position], normalize(S.getIndex(), First + I),
        normalize(S.getElement(), Word >> 8 * I));
}

std::optional<Scenario> Fuzzer::step() {
  constexpr unsigned NumFirst = 16, MaxCounted = 3, MaxChanges = 3;
  Seed Child;
  if (++NumSteps <= NumFirst || Seeds.empty()) {
    Child.Given = Scenario::generate(P, NumSteps);
  } else {
    // The newest have had the fewest turns.
    size_t First = Dice.below(Seeds.size());
    const Seed &Parent =
        Seeds[std::max<size_t>(First, Dice.below(Seeds.size()))];
    Child.Given = Parent.Given;
    for (uint64_t Left = Dice.below(MaxChanges) + 1; Left > 0; --Left)
      mutate(Parent, Child.Given);
  }

  llvm::DenseMap<std::pair<const Instruction *, unsigned>, unsigned> Counts;
  auto Watch = [&](const Instruction &I, Frame Values) {
    P.Logic.Solvers.charge(1);
    const BigInt &Right = Values[I.getOperand(1)];
    if (I.is(Op::Read)) {
      Child.Indices.push_back(Right);
      return true;
    }
    const BigInt &Left = Values[I.getOperand(0)];
    if (++Counts[{&I, Left == Right ? 0 : Left < Right ? 1 : 2}] == 1)
      llvm::append_values(Child.Compared, Left, Right);
    return true;
  };
  Trace Old = Runners[Original].run(Child.Given, Fuel, Watch),
        New = Runners[Patched].run(Child.Given, Fuel, Watch);
  if (!Old.hasEnded() || !New.hasEnded())
    return std::nullopt;
  if (Old.End != New.End || Old.Results != New.Results ||
      !std::ranges::equal(Old.Events, New.Events, [](auto &A, auto &B) {
        return A.Kind == B.Kind && A.Data == B.Data;
      }))
    return Child.Given;

  size_t Before = Covered.size();
  for (auto [Outcome, Count] : Counts)
    Covered.insert(
        {Outcome.first, 3 * std::min(Count, MaxCounted) + Outcome.second});
  if (Covered.size() == Before)
    return std::nullopt;
  for (std::vector<BigInt> *List : {&Child.Indices, &Child.Compared}) {
    llvm::sort(*List);
    List->erase(llvm::unique(*List), List->end());
  }
  Seeds.push_back(std::move(Child));
  return std::nullopt;
}
