//===- Export.cpp - The problem, for other solvers ------------------------===//

#include "ts/Verify/Export.h"
#include "ts/Analysis/Liveness.h"
#include "ts/Infer/Problem.h"
#include "ts/SMT/Printer.h"
#include "ts/Transforms/Loops.h"
#include "ts/Transforms/Scalar.h"
#include "ts/VCGen/HornClauses.h"

using namespace ts;

Error ts::exportBoundedVC(const Module &Program, uint64_t MaxDepth,
                          raw_ostream &OS) {
  constexpr uint64_t MaxSize = 1 << 22;
  std::unique_ptr<Module> Bounded = Program.clone();
  inlineCalls(Bounded->getEntry());
  if (Error E = boundLoops(Bounded->getEntry(), MaxDepth, CutAction::Discard))
    return E;
  SolverContext Unused;
  Problem P(*Bounded, Unused, {});
  if (!P.getObstacle().empty())
    return llvm::createStringError(P.getObstacle());
  std::vector<LoopPlan> Plans(P.loops().size(),
                              {std::min(MaxDepth, MaxSize) + 1});
  VerificationCondition VC =
      encodeFunction(P.getNest(), P.getTerms(), Plans, {}, {MaxSize});
  if (!VC.IsComplete)
    return llvm::createStringError("unrolling passes the limit of " +
                                   Twine(MaxSize) +
                                   " instructions; lower -max-depth");

  SMTLibPrinter Printer(OS);
  Printer.comment("Verification condition of " + Program.getSourceName() +
                  ".\nEach entry of a loop is unrolled to " + Twine(MaxDepth) +
                  " iterations, and longer runs are assumed away.\n  sat:   an "
                  "assertion fails, on the inputs that a model gives.\n"
                  "  unsat: no assertion fails on a run within that depth; "
                  "nothing is said of longer runs.");
  Term Any = VC.getAnyFailure(P.getTerms());
  Printer.setLogic(Any);
  Printer.declare(collectVariables(Any));
  for (auto [Number, F] : llvm::enumerate(VC.Failures)) {
    Printer.comment("\n" + Twine(F.Assert->getLoc().Line) + ":" +
                    Twine(F.Assert->getLoc().Column) + ": " +
                    F.Assert->getMessage());
    if (!Any->isConstant())
      Printer.define("failure" + std::to_string(Number + 1), F.Condition);
  }
  Printer.assertFormula(Any);
  OS << "(check-sat)\n";
  return Error::success();
}

Error ts::exportHornClauses(const Module &Program, raw_ostream &OS) {
  SolverContext Unused;
  Problem P(Program, Unused, {});
  if (!P.getObstacle().empty())
    return llvm::createStringError(P.getObstacle());
  SMTLibPrinter Printer(OS);
  Printer.comment("Horn clauses of " + Program.getSourceName() +
                  ", with one predicate a loop.\n  sat:   no assertion fails, "
                  "on a run of any length.\n  unsat: one does.");
  Printer.printHorn(
      encodeHornClauses(P.getNest(), P.getTerms(), findLoopStates(P.getNest())),
      P.getTerms());
  return Error::success();
}
