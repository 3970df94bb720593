//===- CycleSearch.cpp - Solving for the counts of nested cycles ----------===//

// Runs on huge inputs are cheap wherever the interpreter can leap, and leave it
// knowing the cycles of each loop: those within one lap of a counter, those of
// whole laps, and those of an outer loop. Their counts then become unknowns.

#include "Engines/CycleSearch.h"

using namespace ts;

Term ts::getOpenFailure(Problem &P, const Encoding &E) {
  SmallVector<Term> Failures;
  for (const Encoding::Failure &F : E.Failures)
    if (P.getRanges().canFail(*F.Assert))
      Failures.push_back(F.Condition);
  return P.getTerms().disjoin(Failures);
}

RunResult CycleSearch::run(RunInputs &Inputs, uint64_t Fuel) {
  // In this style, a number that an assumption rules out goes to the bound.
  RunResult Result =
      Generator.run(Machine, Inputs, InputGenerator::Zero,
                    {.Fuel = Fuel, .Limit = P.Limit, .PlainIterations = 0});
  P.chargeFuel(Result.FuelUsed);
  return Result;
}

/// Makes one input huge at a time, and now and then all of them.
std::optional<FailingRun> CycleSearch::learn(uint64_t Fuel) {
  constexpr uint64_t Overhead = 200;
  ArrayRef<const Value *> All = Generator.getInputs();
  for (uint64_t Turn = 0, Spent = 0; Spent < Fuel && Turn < 8 * All.size();
       ++Turn) {
    size_t Chosen = Turn % (All.size() + 1), Lap = Turn / (All.size() + 1);
    RunInputs Inputs = Lap % 2 && !P.Seeds.empty()
                           ? Generator.Dice.pick(P.Seeds)
                           : Generator.create(Lap ? InputGenerator::Tiny
                                                  : InputGenerator::One);
    for (auto [Index, Input] : llvm::enumerate(All))
      if (Type Ty = Input->getType();
          Ty.isIntegral() && (Chosen == Index || Chosen == All.size()))
        Generator.set(
            Inputs, Input,
            BigInt(1) << (Ty.isInt() ? 40 : std::max(Ty.getWidth(), 2U) - 2));
    RunResult Result = run(Inputs, Fuel / 2);
    if (Result.End == RunEnd::AssertionFailed)
      return FailingRun{std::move(Inputs), Result.Iterations};
    Spent += Result.FuelUsed + Overhead;
  }
  return std::nullopt;
}

/// Of a loop with many cycles, the outermost and the innermost.
LoopCycles CycleSearch::chooseCycles() const {
  constexpr size_t AtEachEnd = 6;
  LoopCycles Cycles;
  for (const Loop &L : P.loops()) {
    auto &Own = Cycles.emplace_back(Machine.getCycles(*L.Header));
    if (Own.size() > 2 * AtEachEnd)
      Own.erase(Own.begin() + AtEachEnd, Own.end() - AtEachEnd);
  }
  return Cycles;
}

std::optional<FailingRun> CycleSearch::solve(const LoopCycles &Cycles,
                                             Budget B) {
  TermBuilder &Terms = P.getTerms();
  CycleEncoding E = encodeWithCycles(P.getNest(), Terms, Cycles, Passes,
                                     {B.scale(2000), P.Limit});
  if (!E.IsComplete)
    return std::nullopt;
  Solver Finder(P.Solvers, P.Limit);
  Finder.add(getOpenFailure(P, E));
  Satisfiability Answer = Finder.check(B.forSolver());
  Passes += Answer == Satisfiability::Unsat;
  if (Answer != Satisfiability::Sat)
    return std::nullopt;

  // Bisect on the number of the length's bits.
  RunInputs Best = P.readInputs(E, Finder);
  constexpr size_t ShortBits = 10;
  size_t Bits = Finder.getValue(E.Length).bitLength();
  for (size_t TooFew = ShortBits - 1; TooFew + 1 < Bits;) {
    size_t Middle = (TooFew + Bits) / 2;
    if (Finder.check(B.forSolver(),
                     Terms.lt(E.Length, Terms.getInt(BigInt(1) << Middle))) !=
        Satisfiability::Sat) {
      TooFew = Middle;
      continue;
    }
    Best = P.readInputs(E, Finder);
    Bits = Finder.getValue(E.Length).bitLength();
  }
  return FailingRun{std::move(Best), uint64_t(1) << std::min<size_t>(Bits, 63)};
}

std::optional<FailingRun> CycleSearch::attempt(Budget B) {
  uint64_t Fuel = B.scale(100000);
  std::optional<FailingRun> Found = learn(Fuel);
  if (Found)
    return shorten(P, Machine, Generator, std::move(*Found), Fuel);
  LoopCycles Cycles = chooseCycles();
  if (llvm::all_of(Cycles, std::mem_fn(&LoopCycles::value_type::empty))) {
    ++Passes;
    return std::nullopt;
  }
  // A refutation is mostly quick, so the next depth need not wait.
  for (unsigned Tried = 0;
       !Found && Tried != Passes && Passes <= 2 * B.Round && !isExhausted();) {
    Tried = Passes;
    Found = solve(Cycles, B);
  }
  return Found;
}
