//===- Leaper.cpp - Skipping the rounds that a run repeats ----------------===//

// A run is read as a word, whose letters are the paths between loop headers.
// Once the word ends with the same period twice, that period is composed and
// accelerated into a cycle, which from then on is taken in one leap. A leap is
// itself a letter, with its count written as a polynomial in the state, so
// cycles nest: seconds into minutes into hours, or an inner loop into an outer
// one. The idea is that of Frohn and Giesl, "ADCL: Acceleration Driven Clause
// Learning for Constrained Horn Clauses", SAS 2023, on one concrete run.
//
// What is learnt is a matter of speed alone. Each rule is a Transition, and so
// a fact, and a leap is made only from a state that meets all its guards.

#include "Leaper.h"
#include "llvm/ADT/Hashing.h"

using namespace ts;

static constexpr size_t MaxRules = 2048, MaxRulesAtOnePlace = 64,
                        MaxPeriod = 256;
/// A longer leap is cut short.
static constexpr unsigned MaxCountBits = 128;
/// In fuel: of testing a guard, tracing an instruction, and rewriting a
/// polynomial.
static constexpr uint64_t TestCost = 2, TraceCost = 24, RewriteCost = 48;

Transition Leaper::Move::getFact() const {
  if (Taken->Level == 0)
    return Taken->Fact;
  if (!Limit)
    return Taken->Fact.repeated(Room);
  RationalPolynomial Start = Limit->Value.substitute(MachineState::Count, 0);
  RationalPolynomial Fall =
      Start - Limit->Value.substitute(MachineState::Count, 1);
  return Taken->Fact.repeated((Start - Room) / Fall.summands()[0].Coefficient);
}

bool Leaper::applies(const Rule &R) {
  Visit.Cost += TestCost;
  return llvm::all_of(R.Reads,
                      [&](MachineState::Variable V) {
                        return Tracer::canFollow((*State)[V]);
                      }) &&
         llvm::all_of(R.Fact.Guards,
                      [&](const Guard &G) {
                        Visit.Cost += TestCost;
                        return G.holdsIn(*State);
                      }) &&
         IsSkippable(R.Fact);
}

/// The last count for which \p G holds, as it does for 1.
/// \returns nothing unless that is less than \p Most.
std::optional<BigInt> Leaper::findLastCount(const Guard &G,
                                            const std::optional<BigInt> &Most) {
  auto At = [&](const BigInt &Count) {
    Visit.Cost += TestCost;
    (*State)[MachineState::Count] = Count;
    return G.Value.evaluateNumerator(*State);
  };
  if (Most && !At(*Most).isNegative())
    return std::nullopt;
  if (G.Value.getDegreeIn(MachineState::Count) == 1) {
    BigInt Start = At(0), Fall = Start - At(1);
    return Fall > 0 ? std::optional(Start / Fall) : std::nullopt;
  }
  BigInt Holds = 1, Fails = Most.value_or(2);
  for (; !At(Fails).isNegative(); Fails *= 16)
    if (Fails.bitLength() > MaxCountBits)
      return std::nullopt;
  while (Fails - Holds > 1) {
    BigInt Middle = (Holds + Fails) / 2;
    (At(Middle).isNegative() ? Fails : Holds) = Middle;
  }
  return Holds;
}

/// Whether \p G falls by a constant in each round.
static bool fallsEvenly(const Guard &G) {
  return llvm::all_of(G.Value.summands(), [](const auto &S) {
    return !llvm::is_contained(S.Factors, MachineState::Count) ||
           (S.Factors.size() == 1 && S.Coefficient.isNegative());
  });
}

bool Leaper::leap(const Rule &Cycle) {
  BigInt &Count = (*State)[MachineState::Count];
  Count = 1;
  if (!applies(Cycle))
    return false;
  std::optional<BigInt> Most;
  const Guard *Limit = nullptr;
  // The easy ones go first, and mostly spare the others a search.
  for (bool Evenly : {true, false})
    for (const Guard &G : Cycle.Fact.Guards)
      if (G.Value.getDegreeIn(MachineState::Count) > 0 &&
          fallsEvenly(G) == Evenly)
        if (std::optional<BigInt> Last = findLastCount(G, Most)) {
          Most = Last;
          Limit = Evenly ? &G : nullptr;
        }
  Count = Most.value_or(BigInt(1) << MaxCountBits);
  if (!applies(Cycle))
    return false;
  // The guards that are left say no more than that the count is positive.
  Visit.IsEndless = llvm::all_of(Cycle.Fact.Guards, [](const Guard &G) {
    return G.Value.getDegreeIn(MachineState::Count) == 0 ||
           G.Value == RationalPolynomial::of(MachineState::Count) - 1;
  });
  if (Visit.IsEndless)
    return true;

  History.push_back(
      {&Cycle, Limit, Limit ? Limit->Value.evaluateNumerator(*State) : Count});
  SmallVector<BigInt, 16> Values;
  for (const auto &[V, Value] : Cycle.Fact.Updates)
    Values.push_back(Value.evaluateNumerator(*State) / Value.getDenominator());
  for (auto [Update, Value] : llvm::zip_equal(Cycle.Fact.Updates, Values))
    (*State)[Update.first] = std::move(Value);
  Visit.Cost += TestCost * Values.size();
  return true;
}

/// Notes the path that the interpreter is about to take.
void Leaper::followPath(const BasicBlock &At) {
  SmallVector<const Rule *> &Known = CutPoints[&At].Paths;
  auto Found = llvm::find_if(llvm::reverse(Known),
                             [&](const Rule *R) { return applies(*R); });
  if (Found != Known.rend()) {
    std::rotate(Known.rbegin(), Found, Found + 1);
  } else {
    uint64_t NumExecuted = 0;
    Transition Path = Paths.trace(At, *State, NumExecuted);
    Visit.Cost += TraceCost * NumExecuted;
    if (Path.IsVoid || !IsSkippable(Path))
      return History.clear();
    if (Known.size() == MaxRulesAtOnePlace)
      Known.erase(Known.begin());
    Known.push_back(&Rules.emplace_back(std::move(Path), 0));
  }
  History.push_back({Known.back()});
}

void Leaper::learn(ArrayRef<Move> Period) {
  Transition Once = Period.front().getFact();
  unsigned Level = 0;
  for (const Move &M : Period) {
    if (&M != Period.data() && !Once.IsVoid)
      Once = Once.then(M.getFact());
    Level = std::max(Level, M.Taken->Level + 1);
    Visit.Cost += RewriteCost * M.Taken->Fact.size();
  }
  // Accelerating rewrites each polynomial several times.
  Visit.Cost += 8 * RewriteCost * Once.size();
  Transition Cycle = Once.accelerate(*State);
  // Variables may swap or toggle with no branch that shows it.
  if (Cycle.IsVoid)
    Cycle = Once.then(Once).accelerate(*State);

  SmallVector<const Rule *> &Known = CutPoints[Once.From].Cycles;
  if (Cycle.IsVoid ||
      llvm::any_of(Known, [&](const Rule *R) { return R->Fact == Cycle; }))
    return;
  if (Known.size() == MaxRulesAtOnePlace)
    Known.erase(Known.begin() + MaxRulesAtOnePlace / 2);
  auto *Place = llvm::partition_point(
      Known, [&](const Rule *R) { return R->Level <= Level; });
  Known.insert(Place, &Rules.emplace_back(std::move(Cycle), Level));
}

void Leaper::learnFromHistory() {
  if (History.size() > 4 * MaxPeriod)
    History.erase(History.begin(), History.end() - 2 * MaxPeriod);
  ArrayRef<Move> Word = History;
  Visit.Cost += Word.size() / 32;
  for (size_t Size = 1; Size <= std::min(Word.size() / 2, MaxPeriod); ++Size) {
    ArrayRef<Move> Period = Word.take_back(Size);
    if (!std::equal(Period.rbegin(), Period.rend(), Word.rbegin() + Size))
      continue;
    // A cycle through several headers belongs to the outermost.
    if (llvm::any_of(Period, [&](const Move &M) {
          return M.Taken->Fact.From->getId() <
                 Period.front().Taken->Fact.From->getId();
        }))
      return;
    llvm::hash_code Hash = 0;
    for (const Move &M : Period)
      Hash = llvm::hash_combine(Hash, M.Taken, M.Limit, M.Room.hash());
    // A period that keeps coming back may need its guards the other way round.
    if (llvm::isPowerOf2_64(++Sightings[Hash]))
      learn(Period);
    return;
  }
}

Leaper::Outcome Leaper::visit(const BasicBlock &At, MachineState &Current,
                              function_ref<bool(const Transition &)> MaySkip) {
  State = &Current;
  IsSkippable = MaySkip;
  Visit = {};
  if (Rules.size() > MaxRules) {
    History.clear();
    Sightings.clear();
    CutPoints.clear();
    Rules.clear();
  }

  constexpr unsigned MaxLeapsInARow = 16;
  for (unsigned I = 0; I < MaxLeapsInARow && !Visit.IsEndless; ++I) {
    learnFromHistory();
    if (llvm::none_of(llvm::reverse(CutPoints[&At].Cycles),
                      [&](const Rule *R) { return leap(*R); }))
      break;
  }
  if (!Visit.IsEndless)
    followPath(At);

  constexpr int64_t MaxCredit = 1 << 22;
  Credit = std::min<BigInt>(Current[MachineState::Iterations] + Credit -
                                BigInt::fromUnsigned(Visit.Cost),
                            MaxCredit)
               .getSmall();
  if (Credit < 0) {
    Visit.Rest = std::exchange(NextRest, 2 * NextRest);
    Credit = static_cast<int64_t>(Visit.Rest / 2);
    History.clear();
  }
  return Visit;
}

std::vector<const Transition *> Leaper::getCycles(const BasicBlock &At) const {
  std::vector<const Transition *> Facts;
  if (auto Found = CutPoints.find(&At); Found != CutPoints.end())
    for (const Rule *R : llvm::reverse(Found->second.Cycles))
      Facts.push_back(&R->Fact);
  return Facts;
}
