//===- Alignment.cpp - Which loops go together, and at what pace ----------===//

#include "Proof/Alignment.h"
#include "Testing/Runner.h"

using namespace ts;
using namespace ts::equiv;

using Profile = std::map<unsigned, unsigned>;

/// How often each operation occurs in the loop's own blocks.
static Profile getProfile(const Loop &L) {
  Profile Counts;
  for (const BasicBlock *Block : L.Members)
    for (const Instruction &I : *Block)
      if (!I.getSlot())
        ++Counts[unsigned(I.getOpcode()) << 8 | unsigned(I.getOp())];
  return Counts;
}

static double getSimilarity(const Profile &A, Profile B) {
  unsigned Shared = 0;
  for (auto [Operation, Count] : A) {
    Shared += std::min(Count, B[Operation]);
    B[Operation] = std::max(Count, B[Operation]);
  }
  unsigned Either = 1;
  for (unsigned Count : llvm::make_second_range(B))
    Either += Count;
  return double(Shared) / Either;
}

/// The best common subsequence of the two lists of loops.
static void pairLoopsOf(const Routine &A, const Routine &B, Alignment &Result) {
  ArrayRef<Loop> Left = A.Nest->loops(), Right = B.Nest->loops();
  std::vector<Profile> Profiles;
  for (const Loop &L : Right)
    Profiles.push_back(getProfile(L));
  std::vector Best(Left.size() + 1, std::vector<double>(Right.size() + 1));
  for (size_t I = Left.size(); I-- > 0;) {
    Profile Own = getProfile(Left[I]);
    for (size_t J = Right.size(); J-- > 0;)
      Best[I][J] = std::max({Best[I + 1][J], Best[I][J + 1],
                             Best[I + 1][J + 1] + 1 +
                                 (Left[I].Depth == Right[J].Depth) / 4.0 +
                                 getSimilarity(Own, Profiles[J])});
  }
  for (size_t I = 0, J = 0; I < Left.size() && J < Right.size();) {
    if (Best[I][J] == Best[I + 1][J])
      ++I;
    else if (Best[I][J] == Best[I][J + 1])
      ++J;
    else
      Result.Partners.push_back({Left[I++].Header, Right[J++].Header});
  }
}

void Alignment::pairLoops(const Pair &P) {
  const Routine &Entry = P.Sides[Original].getEntry();
  pairLoopsOf(Entry, P.Sides[Patched].getEntry(), *this);
  for (const Routine &R : P.Sides[Original].routines())
    if (const Counterparts *Match = P.findCounterparts(Original, R);
        Match && &R != &Entry)
      pairLoopsOf(R, *Match->Routines[Patched], *this);
}

using VisitCounts = llvm::DenseMap<const BasicBlock *, int64_t>;

/// For each of some runs that end, how often each loop's header runs the first
/// time that the loop is entered.
static std::vector<VisitCounts> countVisits(Pair &P, Side S) {
  constexpr uint64_t NumRuns = 24, Fuel = 4000;
  const Routine &Entry = P.Sides[S].getEntry();
  Runner Machine(P, S, P.Sides[S].getFlat(), [&](const Instruction &I) {
    return I.isTerminator() && &I.getParent()->getFunction() == &Entry.F &&
           Entry.Nest->isHeader(I.getParent());
  });
  std::vector<VisitCounts> Runs(NumRuns);
  for (auto [Number, Counts] : llvm::enumerate(Runs)) {
    Scenario Given = Scenario::generate(P, Number);
    // How often the enclosing loop's header had run at the first entry.
    VisitCounts Total, EnteredAt;
    auto Count = [&, &Counts = Counts](const Instruction &I, Frame) {
      const Loop &L = Entry.Nest->getLoopFor(I.getParent());
      int64_t Outer = Total.lookup(L.Parent->Header);
      ++Total[L.Header];
      Counts[L.Header] +=
          EnteredAt.try_emplace(L.Header, Outer).first->second == Outer;
      return true;
    };
    if (!Machine.run(Given, Fuel, Count).hasEnded())
      Counts.clear();
  }
  return Runs;
}

bool Alignment::matchPaces(Pair &P) {
  using Strides = PerSide<SlicePlan::Stride>;
  std::vector<Strides> Candidates;
  for (unsigned Unroll : {1, 2, 3, 4, 8})
    for (unsigned Peel : {0, 1, 2, 3}) {
      Candidates.push_back({{{Peel, Unroll}, {0, 1}}});
      Candidates.push_back({{{0, 1}, {Peel, Unroll}}});
      Candidates.push_back({{{0, Unroll}, {Peel, 1}}});
      Candidates.push_back({{{Peel, 1}, {0, Unroll}}});
    }

  PerSide<std::vector<VisitCounts>> Runs{countVisits(P, Original),
                                         countVisits(P, Patched)};
  bool Changed = false;
  for (PerSide<const BasicBlock *> Headers : Partners) {
    auto CountFits = [&](const Strides &Pace) {
      unsigned Score = 0;
      for (size_t Run = 0; Run < Runs[Original].size(); ++Run) {
        PerSide<int64_t> Steps;
        for (Side S : BothSides)
          Steps[S] = (Runs[S][Run].lookup(Headers[S]) - Pace[S].Peel +
                      Pace[S].Unroll - 1) /
                     Pace[S].Unroll;
        // A last, partial step may leave one side behind.
        int64_t Gap = std::abs(Steps[Original] - Steps[Patched]);
        if (Gap <= 1 && std::min(Steps[Original], Steps[Patched]) > 1 + Gap)
          Score += 3 - Gap;
      }
      return Score;
    };
    auto Best = std::ranges::max_element(Candidates, {}, CountFits);
    Changed |= Best != Candidates.begin();
    for (Side S : BothSides)
      Plans[S].OfHeader[Headers[S]] = (*Best)[S];
  }
  return Changed;
}

void Alignment::peel(unsigned Steps) {
  for (SlicePlan &Plan : Plans) {
    Plan.Usual.Peel += Steps;
    for (SlicePlan::Stride &Pace : llvm::make_second_range(Plan.OfHeader))
      Pace.Peel += Steps * Pace.Unroll;
  }
}

PerSide<bool> Alignment::getMovers(PerSide<const Routine *> In,
                                   PerSide<const BasicBlock *> At) const {
  if (!At[Original] || !At[Patched] || llvm::is_contained(Partners, At))
    return {At[Original] != nullptr, At[Patched] != nullptr};
  // Where each side would have to be to meet the other.
  PerSide<const BasicBlock *> Goal{};
  for (PerSide<const BasicBlock *> Couple : Partners)
    for (Side S : BothSides)
      if (Couple[other(S)] == At[other(S)] &&
          &Couple[S]->getFunction() == &In[S]->F)
        Goal[S] = Couple[S];
  if (!Goal[Original] || !Goal[Patched])
    return {Goal[Original] || !Goal[Patched], Goal[Patched] || !Goal[Original]};

  for (Side S : BothSides)
    if (const LoopNest &Nest = *In[S]->Nest;
        Nest.isHeader(Goal[S]) &&
        Nest.contains(Nest.getLoopFor(Goal[S]), At[S]))
      return {S == Original, S == Patched};
  const CFG &Graph = *In[Original]->Graph;
  bool IsBehind =
      Graph.getPosition(At[Original]) < Graph.getPosition(Goal[Original]);
  return {IsBehind, !IsBehind};
}
