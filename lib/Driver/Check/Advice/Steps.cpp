//===- Steps.cpp - The most steps that a run takes ------------------------===//

// A search over the bound of the `runtime` policy: a violation raises the lower
// end to what its run takes, and a proof lowers the upper end.

#include "Advice.h"

using namespace ts;

namespace {
class StepSearch {
public:
  explicit StepSearch(const Inquiry &Q) : Q(Q), Machine(*Q.P.IR) {}
  StepBounds run();

private:
  bool isOver() const {
    return Found.isExact() || Found.IsUnbounded || Q.Limit.hasPassed();
  }
  /// \returns whether the bound was either proved or refuted.
  bool probe(uint64_t Bound);
  void measure(const RunInputs &Inputs, uint64_t Bound);
  void findUpperBound();
  void narrow();

  const Inquiry &Q;
  Interpreter Machine;
  StepBounds Found;
  RunInputs Longest;
  unsigned Rounds = Inquiry::FirstRounds;
};
} // namespace

void StepSearch::measure(const RunInputs &Inputs, uint64_t Bound) {
  // The run is known to pass the bound, and may never end.
  uint64_t Cutoff = 2 * Bound + 1000;
  RunResult Run = Machine.run(Inputs, {.MaxSteps = Cutoff,
                                       .Fuel = 1 << 24,
                                       .Limit = Q.Limit,
                                       .IsReplay = true});
  Found.IsUnbounded =
      Run.End == RunEnd::Maxsteps && Run.Last->is(Opcode::Iterate);
  Found.Least = Found.IsUnbounded ? Run.Steps : std::max(Run.Steps, Bound + 1);
  Longest = Inputs;
  Found.Inputs.clear();
  for (const Slot *S : Q.P.IR->globals())
    if (S->isInput() && Machine.wasInputRead(*S) && Inputs.find(*S) &&
        !Q.Policies.startsHidden(S->getName()))
      Found.Inputs.emplace_back(S->getName(), *Inputs.find(*S));
}

bool StepSearch::probe(uint64_t Bound) {
  PolicyOptions Policies = Q.Policies;
  Policies.StepBound = Bound;
  Verification V =
      Q.verify(*llvm::cantFail(Q.P.instrumentFor(
                   findPolicyThat(&Policy::BoundsSteps), Policies)),
               Rounds);
  if (V.Answer == Verification::Safe)
    Found.Most = Bound;
  else if (V.Answer == Verification::Unsafe)
    measure(V.Witness, Bound);
  return V.Answer != Verification::Unknown;
}

void StepSearch::findUpperBound() {
  // Long runs are slow to replay, so past these the bound grows by leaps.
  constexpr uint64_t LongRun = 1 << 14, LargestBound = 1ULL << 56;
  size_t NumStatements = Q.P.IR->getEntry().collect(Opcode::Step).size();
  unsigned Suspicions = 2;
  for (uint64_t Bound = Found.Least;
       !Found.Most && !isOver() && Bound < LargestBound;) {
    uint64_t Before = Found.Least;
    bool IsDecided = probe(Bound);
    if (!Found.Most && !isOver() && Found.Least > 4 * NumStatements &&
        (Found.Least > Before || !IsDecided) && Suspicions > 0) {
      --Suspicions;
      Found.IsUnbounded = proveUnbounded(Q, Longest, Rounds);
    }
    Bound = std::max(Bound, Found.Least) + 4;
    Bound *= IsDecided && Bound < LongRun ? 4 : 128;
  }
}

void StepSearch::narrow() {
  uint64_t Low = Found.Least, High = Found.Most.value_or(4 * Found.Least + 16);
  // The longest run so far is often the longest of all.
  for (bool IsFirst = true; !isOver() && Low < High; IsFirst = false) {
    uint64_t Bound = IsFirst ? Low : Low + (High - Low) / 2;
    // An open bound sends the search towards a proof if there is one, and
    // otherwise towards the runs.
    bool IsOpen = !probe(Bound);
    if (IsOpen && Found.Most)
      Low = Bound + 1;
    else if (IsOpen)
      High = Bound;
    Low = std::max(Low, Found.Least);
    High = Found.Most.value_or(High);
  }
}

StepBounds StepSearch::run() {
  for (; !isOver() && Rounds <= Inquiry::LastRounds; ++Rounds) {
    findUpperBound();
    narrow();
  }
  return Found;
}

StepBounds ts::inferSteps(const Inquiry &Q) { return StepSearch(Q).run(); }
