//===- Samples.cpp - States that runs showed at a header ------------------===//

#include "ts/Infer/Samples.h"
#include "InputRepair.h"
#include "ts/SMT/Valuation.h"
#include <numeric>
#include <set>

using namespace ts;
using State = std::vector<BigInt>;

static constexpr size_t MaxBits = 256;

void Samples::add(ArrayRef<Term> Variables, ArrayRef<BigInt> Values) {
  ++NumRows;
  for (auto [Variable, Value] : llvm::zip_equal(Variables, Values))
    Columns[Variable].push_back(Value);
}

const Samples::Column &Samples::operator[](Term Root) {
  auto Complete = [&](Term T) {
    Column &Own = Columns[T];
    NumOperations += 2 * (NumRows - Own.size()) + 20;
    if (!T->isApplication())
      return Own.resize(NumRows, T->isConstant() ? T->getValue() : BigInt());
    SmallVector<const Column *, 3> Operands;
    for (Term Operand : T->operands())
      Operands.push_back(&Columns[Operand]);
    Own.reserve(NumRows);
    for (size_t Row = Own.size(); Row < NumRows; ++Row)
      Own.push_back(evaluateApplication(T, [&](size_t I) -> const BigInt & {
                      return (*Operands[I])[Row];
                    }).value_or(0));
  };
  visitBottomUp(
      Root, [&](Term T) { return Columns[T].size() == NumRows; }, Complete);
  return Columns[Root];
}

Samples::Column Samples::getDistinctValues(Term T) {
  Column Values = (*this)[T];
  llvm::sort(Values);
  Values.erase(std::unique(Values.begin(), Values.end()), Values.end());
  return Values;
}

Samples::Rows Samples::getAllRows() const {
  Rows All(NumRows);
  std::iota(All.begin(), All.end(), 0);
  return All;
}

Samples::Rows Samples::getRowsWhere(Term Condition) {
  Rows Chosen = getAllRows();
  std::erase_if(Chosen, [&Holds = (*this)[Condition]](unsigned Row) {
    return Holds[Row].isZero();
  });
  return Chosen;
}

bool Samples::holds(Term Formula, const Rows &Where) {
  return llvm::none_of(Where, [&Holds = (*this)[Formula]](unsigned Row) {
    return Holds[Row].isZero();
  });
}

namespace {
/// Keeps the first and last visits of a run, where bounds are met, and a fair
/// draw of those between.
class VisitReservoir {
public:
  VisitReservoir(size_t Size, Random &Dice) : Size(Size), Dice(Dice) {}

  State &nextPlace() {
    if (++NumVisits <= Size + Ends)
      return Kept.emplace_back();
    // The oldest of the last visits gives way, perhaps moving into the middle.
    State &Oldest = Kept[Size + (NumVisits - Size - 1) % Ends];
    if (size_t Place = Dice.below(NumVisits); Place >= Ends && Place < Size)
      std::swap(Kept[Place], Oldest);
    return Oldest;
  }
  std::vector<State> Kept;

private:
  static constexpr size_t Ends = 3;
  size_t Size, NumVisits = 0;
  Random &Dice;
};
} // namespace

std::vector<Samples> ts::sampleLoops(Problem &P, ArrayRef<LoopView> Views,
                                     InputGenerator &Generator, Budget B,
                                     Sampling Kind) {
  std::vector<Probe> Probes;
  for (const LoopView &View : Views) {
    Probes.push_back({&View.Where->Header->getTerminator(), View.Observed});
    for (Term Variable : View.Observed)
      Probes.back().Values.push_back(P.getValue(Variable));
  }
  return sampleStates(P, P.getModule(), Probes, Generator, B, Kind);
}

std::vector<Samples> ts::sampleStates(Problem &P, const Module &M,
                                      ArrayRef<Probe> Probes,
                                      InputGenerator &Generator, Budget B,
                                      Sampling Kind) {
  llvm::DenseMap<const Instruction *, size_t> ProbeAt;
  for (auto [Index, Watched] : llvm::enumerate(Probes))
    ProbeAt[Watched.Where] = Index;
  Interpreter Machine(
      M, [&](const Instruction &I) { return ProbeAt.contains(&I); });
  InputRepair Repair(P);

  size_t Wanted = 160 * (1 + std::min(B.Round, 3U)),
         NumRuns = Generator.isDeterministic() ? 1 : Wanted;
  std::vector<std::set<State>> States(Probes.size());
  auto AllFuel = static_cast<int64_t>(B.scale(B.Round == 0 ? 40000 : 400000) +
                                      100 * P.getFunction().getNumIds()),
       Fuel = AllFuel;
  for (size_t Run = 0; Run < NumRuns && Fuel > 0 && !Probes.empty(); ++Run) {
    std::vector<VisitReservoir> Visits(
        Probes.size(),
        {Generator.getInputs().empty() ? Wanted / std::min<size_t>(NumRuns, 8)
                                       : 8,
         Generator.Dice});
    auto Observe = [&](const Instruction &I, Frame Values) {
      size_t Index = ProbeAt.lookup(&I);
      State &S = Visits[Index].nextPlace();
      S.clear();
      for (const Value *V : Probes[Index].Values)
        S.push_back(Values[V]);
      return true;
    };
    auto How = Kind == Sampling::Extreme ? InputGenerator::Mixed
               : Run % 4 == 3            ? InputGenerator::Likely
               : Run % 4 == 2            ? InputGenerator::Small
                                         : InputGenerator::Tiny;
    RunInputs Inputs =
        Run % 3 != 1 || P.Seeds.empty()
            ? Generator.create(How)
            : Generator.mutate(Generator.Dice.pick(P.Seeds), How);

    // A few long runs show the later phases of a loop.
    bool IsSeed =
        Kind == Sampling::Usual && Run % 3 == 1 && Run / 3 < P.Seeds.size();
    if (IsSeed)
      Inputs = P.Seeds[Run / 3];
    Repair.repair(Inputs, Generator.Dice);
    uint64_t Share =
        NumRuns == 1 ? Fuel
        : IsSeed || (Run % 4 == 3 && B.Round > 0 && Kind == Sampling::Usual)
            ? Fuel / 8
            : 600 + P.getFunction().getNumIds();
    Fuel -= 20 + Generator
                     .run(Machine, Inputs, How,
                          {.Fuel = Share,
                           .MaxBits = MaxBits,
                           .Limit = P.Limit,
                           .Observe = Observe})
                     .FuelUsed;

    for (auto [Seen, Reservoir] : llvm::zip_equal(States, Visits))
      for (State &S : Reservoir.Kept)
        if (Seen.size() < 2 * Wanted && llvm::all_of(S, [](const BigInt &N) {
              return N.bitLength() <= MaxBits || !N.isNumber();
            }))
          Seen.insert(std::move(S));
    if (llvm::all_of(States, [&](const std::set<State> &Seen) {
          return Seen.size() >= 2 * Wanted;
        }))
      break;
  }

  P.chargeFuel(AllFuel - Fuel);

  std::vector<Samples> Tables(Probes.size());
  for (auto [Table, Watched, Seen] : llvm::zip_equal(Tables, Probes, States))
    for (const State &S : Seen)
      Table.add(Watched.Variables, S);
  return Tables;
}
