//===- PairGraph.cpp - The nodes of a pair graph, and their candidates ----===//

#include "Proof/PairGraph.h"
#include "llvm/Support/raw_ostream.h"

using namespace ts;
using namespace ts::equiv;

PairGraph::PairGraph(Pair &P, Strategy Chosen, bool IsShown)
    : Product(P, std::move(Chosen), IsShown) {
  PairGraph::noteSite(Sites.front());
}

/// The comparisons in the first branches of \p Taken that speak only of
/// \p Variables, from each side in turn.
static std::vector<Term> findTests(const Step &Taken,
                                   ArrayRef<Term> Variables) {
  constexpr size_t MaxBranches = 8, MaxSize = 24, MaxTests = 10;
  llvm::DenseSet<Term> Allowed(Variables.begin(), Variables.end());
  llvm::SetVector<Term> Tests;
  for (size_t I = 0; I < MaxBranches; ++I)
    for (const Slice &Part : Taken.Slices) {
      if (I >= Part.Branches.size())
        continue;
      for (Term T : collectSubterms(Part.Branches[I].Condition)) {
        if (!T->isApplication() || !isComparison(T->getOp()) ||
            Tests.size() == MaxTests)
          continue;
        std::vector<Term> Parts = collectSubterms(T);
        if (Parts.size() <= MaxSize && llvm::all_of(Parts, [&](Term Leaf) {
              return Leaf->isVariable() ? Allowed.contains(Leaf)
                                        : !Leaf->isCall();
            }))
          Tests.insert(T);
      }
    }
  return {Tests.begin(), Tests.end()};
}

void PairGraph::addTests(Site &Where) {
  Domain::Vocabulary &Words = Where.Words;
  llvm::SetVector<Term> Tests;
  if (!Where.hasEnded())
    for (Term Test : findTests(getGeneralStep(Where), Words.Variables))
      Tests.insert(Test);
  Tests.insert(Where.In.Tests.begin(), Where.In.Tests.end());
  Words.Tests.assign(Tests.begin(), Tests.end());
  if (How.SplitsCases)
    for (Term Variable : Words.Variables)
      if (Variable->getSort().isBool() && Variable->getName() == "returned")
        Words.Tests.insert(Words.Tests.begin(), Variable);
}

/// Where the first edge into \p To makes one variable an expression in others,
/// as before a loop that an expression was moved out of, that may always hold.
void PairGraph::addGuesses(Site &From, Site &To) {
  // A pointer that is loaded byte by byte must fit.
  constexpr size_t MaxGuesses = 12, MaxSize = 96;
  std::vector<Term> State = getOrigins(From);
  if (leadsTo(getGeneralStep(From), To, State)->isFalse())
    return;
  ArrayRef<Term> Variables = To.Words.Variables;
  llvm::DenseSet<Term> Known(Variables.begin(), Variables.end());
  auto Restate = [&](Term T, Term Avoided) -> Term {
    if (!T->isApplication() || collectSubterms(T).size() > MaxSize)
      return nullptr;
    Substitution Rename(Terms);
    for (size_t I = State.size(); I-- > 0;)
      if (!State[I]->isConstant() && State[I] != Avoided)
        Rename.set(State[I], Variables[I]);
    Term New = Rename(T);
    return llvm::all_of(collectSubterms(New),
                        [&](Term Leaf) {
                          return Leaf->isVariable() ? Known.contains(Leaf)
                                                    : !Leaf->isCall();
                        })
               ? New
               : nullptr;
  };
  std::vector<Term> &Guesses = To.Words.Guesses;
  for (Term Earlier : From.Words.Guesses)
    if (Term Guess = Restate(Earlier, nullptr))
      Guesses.push_back(Guess);
  size_t Limit = Guesses.size() + MaxGuesses;
  for (size_t I = 0; I < State.size() && Guesses.size() < Limit; ++I)
    if (Term Definition = Restate(State[I], State[I]))
      Guesses.push_back(Terms.eq(Variables[I], Definition));
}

/// What one side computes afresh in each step, the other may keep in a
/// variable.
void PairGraph::addComputedGuesses(Site &Where) {
  constexpr size_t MaxGuesses = 400, MaxSize = 16;
  ArrayRef<Term> Variables = Where.Words.Variables;
  for (Side S : BothSides) {
    const Slice &Part = getGeneralStep(Where).Slices[S];
    std::vector<Term> Roots;
    for (const Slice::Exit &Exit : Part.Exits)
      llvm::copy_if(Exit.State, std::back_inserter(Roots),
                    [](Term T) { return T; });
    for (const Event &E : Part.Events)
      llvm::append_range(Roots, E.Data);
    for (const Slice::Branch &B : Part.Branches)
      Roots.push_back(B.Condition);

    // By size; a term that asks the environment counts as too large.
    llvm::DenseMap<Term, size_t> Sizes;
    llvm::DenseSet<Term> Nonlinear;
    for (Term T : collectSubterms(Roots)) {
      size_t Size =
          T->isCall() || (T->isVariable() && !llvm::is_contained(Variables, T))
              ? MaxSize + 1
              : 1;
      bool IsLinear = !T->isApplication() || T->is(Op::Add) || T->is(Op::Sub) ||
                      T->is(Op::Neg) ||
                      (T->is(Op::Mul) && T->getOperand(1)->isConstant());
      for (Term Operand : T->operands()) {
        Size += Sizes[Operand];
        IsLinear &= !Nonlinear.contains(Operand);
      }
      Sizes[T] = std::min(Size, MaxSize + 1);
      if (IsLinear || !Nonlinear.insert(T).second || Size > MaxSize ||
          !T->getSort().isIntegral())
        continue;
      for (Term Variable : Variables.slice(Where.Offsets[other(S)],
                                           Where.Offsets[other(S) + 1] -
                                               Where.Offsets[other(S)]))
        if (Variable->getSort() == T->getSort() &&
            Where.Words.Guesses.size() < MaxGuesses)
          Where.Words.Guesses.push_back(Terms.eq(Variable, T));
    }
  }
}

void PairGraph::noteSite(Site &Where) {
  constexpr size_t MaxLimits = 6;
  Domain::Vocabulary &Words = Where.Words;
  Words.Multiplies = P.Multiplies;
  Words.ComparesUnsigned = P.ComparesUnsigned;
  if (How.WidensCounters)
    Words.Extensions = P.Extensions;
  Words.Limits = P.getLimits();
  std::ranges::stable_sort(Words.Limits, {}, &BigInt::abs);
  Words.Limits.resize(std::min(Words.Limits.size(), MaxLimits));
  llvm::sort(Words.Limits);

  bool IsRich = How.Level > Richness::Equalities;
  if (Where.IsEntry) {
    Node &First = getNode(Where, {});
    First.Known.openUp();
    Work.push(First.Number, {Priority::Widening, Rank});
    if (IsRich)
      Where.In.Tests = findTests(getGeneralStep(Where), getOrigins(Where));
    return;
  }
  if (IsRich && !(Where.In.IsProgram && Where.hasEnded()))
    addTests(Where);
  if (How.GuessesTerms && !Where.hasEnded())
    addComputedGuesses(Where);
}

Node &PairGraph::getNode(Site &Where, ArrayRef<BigInt> State) {
  constexpr size_t MaxSplits = 5;
  uint32_t Case = 0;
  if (How.SplitsCases && !Where.Words.Tests.empty()) {
    Valuation Values(Where.Words.Variables, State);
    for (Term Test : ArrayRef(Where.Words.Tests).take_front(MaxSplits))
      Case = 2 * Case + Values.holds(Test);
  }
  Node *&Known = Where.Cases[Case];
  bool IsFinal = Where.In.IsProgram && Where.hasEnded();
  if (!Known)
    Known = &Nodes.emplace_back(
        Node{unsigned(Nodes.size()), Where,
             Domain(Terms, Where.Words,
                    IsFinal ? Richness::Equalities : How.Level)});
  return *Known;
}

std::string PairGraph::describe(const Node &N) const {
  size_t NumOlder = llvm::count_if(N.Where.Cases, [&](const auto &Case) {
    return Case.second->Number < N.Number;
  });
  return describe(N.Where) +
         (NumOlder ? ", case " + std::to_string(NumOlder + 1) : "");
}

std::vector<Claim> PairGraph::getClaims() const {
  std::vector<Claim> Claims;
  for (const Node &N : Nodes) {
    Claims.push_back({&N.Where, N.Known.get()});
    for (const Node *Next : N.Successors)
      Claims.back().Successors.push_back(Next->Number);
  }
  return Claims;
}

LLVM_DUMP_METHOD void PairGraph::dump() {
  for (const Node &N : Nodes) {
    llvm::errs() << N.Number << ", " << describe(N) << ": ";
    N.Known.get().dump();
  }
}
