//===- Portfolio.h - The engines, at work on one program --------*- C++ -*-===//
#ifndef TS_VERIFY_PORTFOLIO_H
#define TS_VERIFY_PORTFOLIO_H

#include "ts/Verify/Schedule.h"
#include "ts/Verify/Verify.h"

namespace ts {
/// One verification, which can be taken a turn at a time.
class Portfolio {
public:
  Portfolio(const Module &Program, SolverContext &Solvers,
            const VerifyOptions &Options);
  Portfolio(const Portfolio &) = delete;

  /// Lets one engine that has finished fewer than \p MaxRounds rounds work for
  /// a while. \returns false if none has, or if the problem is decided.
  bool takeTurn(unsigned MaxRounds) {
    return !P.Limit.hasPassed() && Turns.takeTurn(MaxRounds);
  }
  /// An unknown result can be taken again after more turns.
  Verification takeResult();
  /// Takes every turn that the options allow, and then the result.
  Verification run();
  /// Says in \p Unknown how far the engines have come.
  void describeProgress(Verification &Unknown);

private:
  struct Member : NamedEngine {
    /// Null before the engine's first turn.
    std::unique_ptr<Engine> Worker;
    /// A proof whose check ran out of budget.
    std::optional<Proof> Unchecked;
    EngineStatistics Statistics{Name};
  };

  TurnEnd giveTurn(Member &M, Budget B);
  Finding advance(Member &M, Budget B);
  Finding checkDerived(const Module &Derived, Engine &Source, Budget B);
  bool acceptWitness(RunInputs Inputs, Budget B);
  bool acceptProof(Proof Claim, Member &Of, Budget B);
  bool acceptReduction(const Reduction &To, Budget B);

  const Module &Program;
  const VerifyOptions Options;
  Problem P;
  std::vector<Member> Members;
  Schedule Turns;
  Verification Result;
  std::string Doubt;
};
} // namespace ts

#endif // TS_VERIFY_PORTFOLIO_H
