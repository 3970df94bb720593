//===- Exhaustive.cpp - Trying every input that matters -------------------===//

#include "ts/Analysis/RangeAnalysis.h"
#include "ts/Transforms/Scalar.h"
#include "ts/Verify/Engine.h"

#include "llvm/ADT/SetVector.h"

using namespace ts;

static constexpr uint64_t MaxCombinations = 1 << 24;

namespace {
/// Runs a copy of the program whose arbitrary values have all become arguments,
/// on each combination of the values with which an assertion is at risk.
class ExhaustiveEngine final : public Engine {
public:
  explicit ExhaustiveEngine(Problem &P) : P(P) {}
  Finding attempt(Budget B) override;

private:
  bool prepare();
  bool dropUnrelatedAssumptions();
  bool findDomains();
  RunInputs translateRun();

  Problem &P;
  std::unique_ptr<Module> Copy;
  std::optional<Interpreter> Machine;
  /// For each argument of the copy: what it stands for, and its values.
  std::vector<const Value *> Sources;
  std::vector<Interval> Domains;
  RunInputs Current;
  uint64_t RunsLeft = 1, NumRuns = 0, FuelSpent = 0;
  /// How much will have been spent at the end of the round under way, if any.
  std::optional<uint64_t> EndOfRound;
  uint64_t FuelPerUnit = 150;
};
} // namespace

static bool isArbitrary(const Value *V) {
  return isa<Argument>(V) || V->is(Opcode::Input) || V->is(Opcode::Havoc) ||
         (V->is(Opcode::Load) && cast<Instruction>(V)->getSlot()->isInput());
}

/// Leaves only the arbitrary values that more than assumptions depend on, and
/// lists them. \returns false if a callee has one.
bool ExhaustiveEngine::dropUnrelatedAssumptions() {
  Function &Entry = Copy->getEntry();
  llvm::SetVector<Function *> Called;
  Called.insert(&Entry);
  for (size_t Next = 0; Next < Called.size(); ++Next) {
    Function &F = *Called[Next];
    for (const Instruction *Call : F.collect(Opcode::Call)) {
      if (Call->getCallee() == &Entry)
        return false;
      Called.insert(Call->getCallee());
    }
    promoteSlots(F);
    llvm::SetVector<const Value *> Needed;
    for (const Instruction *I : F.collect([](const Instruction &Any) {
           return !Any.isPure() && !Any.is(Opcode::Assume) &&
                  !Any.is(Opcode::Hint);
         }))
      Needed.insert(I->operands().begin(), I->operands().end());
    for (size_t Place = 0; Place < Needed.size(); ++Place)
      if (const auto *I = dyn_cast<Instruction>(Needed[Place]))
        Needed.insert(I->operands().begin(), I->operands().end());
    for (const Value *V : Needed) {
      if (!isArbitrary(V) || (Next > 0 && isa<Argument>(V)))
        continue;
      if (Next > 0 || V->is(Opcode::Load))
        return false;
      Sources.push_back(V);
    }

    std::vector<bool> IsUnrelated(F.getNumIds());
    for (const Argument *A : F.arguments())
      IsUnrelated[A->getId()] = !Needed.contains(A);
    for (Instruction *I : F.collect(
             [&](const Instruction &Any) { return !Needed.contains(&Any); })) {
      IsUnrelated[I->getId()] =
          isArbitrary(I) || I->is(Opcode::Phi) || I->is(Opcode::Load) ||
          llvm::any_of(I->operands(),
                       [&](const Value *V) { return IsUnrelated[V->getId()]; });
      if (I->is(Opcode::Assume) && IsUnrelated[I->getId()])
        I->erase();
    }
  }
  return true;
}

bool ExhaustiveEngine::findDomains() {
  CFG Graph(Copy->getEntry());
  LoopNest Nest(Graph);
  if (!Nest.isWalkable() || llvm::any_of(Sources, [&](const Value *V) {
        return V->getType().isArray() ||
               (isa<Instruction>(V) &&
                Nest.getLoopFor(cast<Instruction>(V)->getParent()).Parent);
      }))
    return false;
  RangeAnalysis Ranges(Nest, Sources);
  for (const Range &AtRisk : Ranges.getRangesAtRisk()) {
    Interval Values = Domains.emplace_back(
        AtRisk.isEmpty() ? Interval(0, 0) : AtRisk.getBounds());
    BigInt Count = (BigInt(Values.getHigh()) - Values.getLow() + 1) *
                   BigInt::fromUnsigned(RunsLeft);
    if (!Values.hasLow() || !Values.hasHigh() || Count > MaxCombinations)
      return false;
    RunsLeft = Count.getSmall();
  }
  return true;
}

bool ExhaustiveEngine::prepare() {
  constexpr size_t MaxSources = 64;
  Copy = P.getModule().clone();
  if (!dropUnrelatedAssumptions() || Sources.size() > MaxSources ||
      !findDomains())
    return false;
  Function &F = Copy->getEntry();
  std::vector<Value *> Replacements(F.getNumIds());
  for (auto [Source, Values] : llvm::zip_equal(Sources, Domains)) {
    Value *Stand = Replacements[Source->getId()] =
        F.addArgument(Source->getType(), "");
    setInput(Current, Stand, Values.getLow());
  }
  Replacements.resize(F.getNumIds());
  F.replaceUses(Replacements);
  Machine.emplace(*Copy);
  // An operation on an array takes many times as long as one on a number.
  if (!F.collect([](const Instruction &I) { return I.is(Op::Write); }).empty())
    FuelPerUnit = 25;
  return true;
}

/// The current run, in the terms of the original program.
RunInputs ExhaustiveEngine::translateRun() {
  RunInputs Inputs;
  ArrayRef<BigInt> Values =
      ArrayRef(Current.Arguments).take_back(Sources.size());
  for (auto [Source, Number] : llvm::zip_equal(Sources, Values))
    if (!Source->is(Opcode::Havoc))
      setInput(Inputs, Source, Number);
  auto Observe = [&](const Instruction &I, Frame) {
    size_t Index = llvm::find(Sources, &I) - Sources.begin();
    Inputs.Choices.push_back(Index < Values.size() ? Values[Index] : BigInt());
    return true;
  };
  Interpreter(*Copy, [](const Instruction &I) {
    return I.is(Opcode::Havoc);
  }).run(Current, {.Limit = P.Limit, .IsReplay = true, .Observe = Observe});
  return Inputs;
}

Finding ExhaustiveEngine::attempt(Budget B) {
  constexpr Work WorkPerTurn = 10000;
  std::optional<uint64_t> Resumed = std::exchange(EndOfRound, std::nullopt);
  if (B.Round == 0 && !Resumed ? !prepare() : !Machine)
    return Exhausted();
  uint64_t Fuel = B.scale(400000),
           Overhead = 8 + P.getFunction().getNumIds() / 8;
  // Waiting for a round that can finish costs nothing.
  if (RunsLeft * (Overhead + FuelSpent / std::max<uint64_t>(NumRuns, 1)) >
      3 * Fuel)
    return {};
  uint64_t End = Resumed.value_or(FuelSpent + Fuel),
           Pause = FuelSpent + WorkPerTurn * FuelPerUnit;
  for (; RunsLeft > 0; --RunsLeft, ++NumRuns) {
    if (FuelSpent >= Pause) {
      EndOfRound = End;
      return Paused();
    }
    if (FuelSpent >= End || P.Limit.hasPassed())
      return {};
    RunResult Run = Machine->run(Current, {.Fuel = End - FuelSpent,
                                           .MaxBits = 1024,
                                           .Limit = P.Limit,
                                           .IsReplay = true});
    P.charge((FuelSpent + Run.FuelUsed + Overhead) / FuelPerUnit -
             FuelSpent / FuelPerUnit);
    FuelSpent += Run.FuelUsed + Overhead;
    if (Run.End == RunEnd::OutOfFuel || Run.End == RunEnd::Timeout)
      return {};
    if (Run.End == RunEnd::AssertionFailed) {
      // It may rest on an assumption that was dropped, so it is offered once.
      Machine.reset();
      return translateRun();
    }
    if (Run.End != RunEnd::Terminated && Run.End != RunEnd::Aborted &&
        Run.End != RunEnd::AssumptionFailed)
      return Exhausted();
    for (auto [Number, Values] : llvm::zip_equal(
             MutableArrayRef(Current.Arguments).take_back(Sources.size()),
             Domains))
      if ((Number += 1) <= Values.getHigh())
        break;
      else
        Number = Values.getLow();
  }
  return Reduction();
}

std::unique_ptr<Engine> ts::createExhaustiveEngine(Problem &P) {
  return std::make_unique<ExhaustiveEngine>(P);
}
