//===- HornClauses.cpp - A function as Horn clauses -----------------------===//

#include "ts/VCGen/HornClauses.h"

using namespace ts;

namespace {
/// Executes the loop-free code from the entry, or from one header, up to the
/// next headers.
class RegionExecutor final : SymbolicExecutor {
public:
  RegionExecutor(const LoopNest &Nest, TermBuilder &Terms,
                 const LoopVocabularies &States, Encoding &Scratch,
                 HornSystem &System)
      : SymbolicExecutor(Nest, Terms, {}, Scratch), States(States),
        System(System) {
    AssumesPassedAssertions = true;
  }
  void encodeRegion(const Loop &From);

private:
  void executeLoop(const Loop &, Arrival) override {
    llvm_unreachable("a region ends at each header");
  }
  void addTransition(std::optional<unsigned> From, const Loop &To);

  const LoopVocabularies &States;
  HornSystem &System;
};
} // namespace

void RegionExecutor::addTransition(std::optional<unsigned> From,
                                   const Loop &To) {
  Arrival Next = takeArrivals(*To.Header);
  if (!Next.Way)
    return;
  std::vector<Term> Arguments(Next.Phis.begin(), Next.Phis.end());
  for (const Value *V : llvm::drop_begin(States[To.Index], Arguments.size()))
    Arguments.push_back(termOf(V));
  System.Clauses.push_back(
      {From, Next.Way->Whole, To.Index, std::move(Arguments)});
}

void RegionExecutor::encodeRegion(const Loop &From) {
  std::optional<unsigned> Predicate;
  Arrival Start{Paths.getRoot()};
  if (From.Parent) {
    Predicate = From.Index;
    ArrayRef<Term> Parameters = System.Predicates[From.Index].Parameters;
    for (auto [V, Parameter] : llvm::zip_equal(States[From.Index], Parameters))
      bind(V, Parameter);
    llvm::append_range(Start.Phis, Parameters.take_front(
                                       llvm::range_size(From.Header->phis())));
  } else {
    for (const Argument *A : Nest.getFunction().arguments())
      bind(A, createVariableFor(A));
  }

  const CFG &Graph = Nest.getCFG();
  executeBlock(*From.Header, Start);
  for (const BasicBlock *Block :
       Graph.blocks().drop_front(Graph.getPosition(From.Header) + 1))
    if (!Nest.isHeader(Block))
      executeBlock(*Block, takeArrivals(*Block));
  for (const Loop &To : Nest.loops())
    addTransition(Predicate, To);

  SmallVector<Term> Failures;
  for (const Encoding::Failure &F : std::exchange(Result.Failures, {}))
    Failures.push_back(F.Condition);
  if (!Failures.empty())
    System.Clauses.push_back({Predicate, Terms.disjoin(Failures)});
}

HornSystem ts::encodeHornClauses(const LoopNest &Nest, TermBuilder &Terms,
                                 const LoopVocabularies &States) {
  HornSystem System;
  for (const Loop &L : Nest.loops()) {
    HornSystem::Predicate &P = System.Predicates.emplace_back();
    P.Name = "loop" + std::to_string(L.Index + 1) + "_line" +
             std::to_string(L.Loc.Line);
    for (const Value *V : States[L.Index])
      P.Parameters.push_back(Terms.createVariable(V->getType(), V->getName()));
  }
  Encoding Scratch;
  RegionExecutor Executor(Nest, Terms, States, Scratch, System);
  Executor.encodeRegion(Nest.getRoot());
  for (const Loop &L : Nest.loops())
    Executor.encodeRegion(L);
  return System;
}
