//===- Joins.cpp - Invariants along a chain of branches -------------------===//

// A solver that is given twenty branches in a row may try their million
// combinations. With an invariant at each join, as at the head of a loop, it
// needs to look at only one branch at a time.

#include "ts/Infer/Joins.h"
#include "ts/Verify/Engine.h"

using namespace ts;

namespace {
class JoinsEngine final : public Engine {
public:
  explicit JoinsEngine(Problem &P) : P(P) {}
  Finding attempt(Budget B) override;
  Work estimate(Budget) const override { return Cut ? 0 : SetupWork; }

private:
  static constexpr Work SetupWork = 10000;

  bool prepare();

  Problem &P;
  std::optional<Problem> Cut;
  std::unique_ptr<Engine> Prover;
  bool HasWaited = false;
  Work Spent = 0;
};
} // namespace

bool JoinsEngine::prepare() {
  std::unique_ptr<Module> M = P.getModule().clone();
  Function &F = M->getEntry();
  CFG Graph(F);
  for (const BasicBlock *Join : findJoinsToCut(LoopNest(Graph)))
    cutAtJoin(*F.blocks()[Join->getId()]);
  F.setBlocks(getReversePostorder(F));
  Prover = createInductionEngine(Cut.emplace(std::move(M), P));
  return Prover != nullptr;
}

Finding JoinsEngine::attempt(Budget B) {
  // Most chains are easy for `bmc`, which the estimate lets go first.
  if (!std::exchange(HasWaited, true))
    return Paused();
  if (!Prover && !prepare())
    return Exhausted();
  Work Before = P.Solvers.getWork();
  Finding Found = Prover->attempt(B);
  Cut->chargeTerms();
  // Its many small queries take about three times what Z3's count suggests. The
  // proofs that it finds come early, so the difference is charged only later.
  constexpr Work Grace = 300000;
  Work Cost = P.Solvers.getWork() - Before;
  if ((Spent += Cost) > Grace)
    P.charge(2 * Cost);
  if (auto *Claim = std::get_if<Proof>(&Found))
    Claim->About = &*Cut;
  return Found;
}

std::unique_ptr<Engine> ts::createJoinsEngine(Problem &P) {
  return P.getObstacle().empty() && !findJoinsToCut(P.getNest()).empty()
             ? std::make_unique<JoinsEngine>(P)
             : nullptr;
}
