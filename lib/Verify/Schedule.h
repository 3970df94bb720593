//===- Schedule.h - Turns for the engines -----------------------*- C++ -*-===//
#ifndef TS_LIB_VERIFY_SCHEDULE_H
#define TS_LIB_VERIFY_SCHEDULE_H

#include "ts/Verify/Verify.h"

namespace ts {
/// One verification, which can be taken a turn at a time.
class Schedule {
public:
  Schedule(const Module &Program, SolverContext &Solvers,
           const VerifyOptions &Options);

  /// Lets one engine that has finished fewer than \p MaxRounds rounds work for
  /// a while. \returns false if none has, or if the problem is decided.
  bool takeTurn(unsigned MaxRounds);
  /// An unknown result can be taken again after more turns.
  Verification takeResult();
  /// Takes every turn that the options allow, and then the result.
  Verification run();
  /// Says in \p Unknown how far the engines have come.
  void describeProgress(Verification &Unknown);

private:
  struct Account {
    /// Null before the engine's first turn.
    std::unique_ptr<Engine> Worker;
    Budget Next;
    Work Spent = 0, Expected = 0;
    bool IsClosed = false;
    /// A proof whose check ran out of budget.
    std::optional<Proof> Unchecked;
  };

  std::optional<size_t> chooseEngine(unsigned MaxRounds) const;
  Finding advance(size_t Index);
  bool acceptWitness(RunInputs Inputs, Budget B);
  bool acceptProof(Proof Claim, Account &Of);
  bool acceptReduction(const Reduction &To, Budget B);

  const Module &Program;
  const VerifyOptions Options;
  Problem P;
  SmallVector<Account, 12> Accounts;
  Verification Result;
  std::string Doubt;
};
} // namespace ts

#endif // TS_LIB_VERIFY_SCHEDULE_H
