//===- Vacuity.cpp - Assumptions that no run passes -----------------------===//

#include "ts/IR/IRBuilder.h"
#include "ts/Transforms/Memory.h"
#include "ts/Verify/Verify.h"
#include "llvm/ADT/MapVector.h"

using namespace ts;

std::optional<SourceLoc> ts::findContradiction(const Module &Program,
                                               SolverContext &Solvers,
                                               Deadline Limit) {
  // Those of the C library are not worth a second lowering of memory.
  auto HasAssumption = [&](const Function *F) {
    return !(Program.Memory && F->is(FunctionKind::Helper)) &&
           !F->collect(Opcode::Assume).empty();
  };
  if (llvm::none_of(Program.functions(), HasAssumption))
    return std::nullopt;

  // An assertion after each assumption keeps the slice from dropping it. Any
  // condition that holds will do, short of the literal.
  std::unique_ptr<Module> Probed = Program.clone();
  for (Function *F : Probed->functions()) {
    for (Instruction *Assert : F->collect(Opcode::Assert))
      Assert->erase();
    for (Instruction *Hint : F->collect(Opcode::Hint))
      Hint->erase();
    for (Instruction *Assume : F->collect(Opcode::Assume)) {
      IRBuilder B = IRBuilder::after(*Assume);
      B.createAssert(B.createOp(Op::Not, B.getBool(false)), "");
    }
  }
  if (Probed->Memory &&
      !llvm::expectedToOptional(LoweredMemory::lower(*Probed)))
    return std::nullopt;
  Solvers.forget();
  Problem P(*Probed, Solvers, Limit);
  if (!P.getObstacle().empty())
    return std::nullopt;
  VerificationCondition VC = encodeFunction(
      P.getNest(), P.getTerms(), std::vector(P.loops().size(), LoopPlan{0, 0}),
      {}, {.Time = Limit});

  // Inlining may have copied an assumption, and one copy that passes is enough.
  llvm::MapVector<uint64_t, SmallVector<VerificationCondition::Assumption, 1>>
      ByPlace;
  for (const VerificationCondition::Assumption &A : VC.Assumptions)
    ByPlace[uint64_t(A.Assume->getLoc().Line) << 31 | A.Assume->getLoc().Column]
        .push_back(A);
  std::optional<Solver> Prover;
  auto Decide = [&](Term Formula) {
    if (Formula->isConstant())
      return Formula->isTrue() ? Satisfiability::Sat : Satisfiability::Unsat;
    return (Prover ? *Prover : Prover.emplace(Solvers, Limit))
        .check(Budget{1}.forSolver(), Formula);
  };
  for (const auto &[Place, Copies] : ByPlace) {
    SmallVector<Term> Met, Passed;
    for (const VerificationCondition::Assumption &A : Copies) {
      Met.push_back(A.IsMet);
      Passed.push_back(A.IsPassed);
    }
    if (Decide(P.getTerms().disjoin(Passed)) == Satisfiability::Unsat &&
        Decide(P.getTerms().disjoin(Met)) == Satisfiability::Sat)
      return Copies.front().Assume->getLoc();
  }
  return std::nullopt;
}
