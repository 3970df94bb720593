//===- Problem.cpp - What the engines work on -----------------------------===//

#include "ts/Infer/Problem.h"
#include "ts/Transforms/Passes.h"
#include "ts/Transforms/Scalar.h"
#include "llvm/ADT/StringSet.h"

using namespace ts;

Problem::Problem(const Module &Program, SolverContext &Solvers, Deadline Limit,
                 bool KeepsNames)
    : Solvers(Solvers), Limit(Limit), Prepared(prepare(Program, KeepsNames)),
      Graph(Prepared->getEntry()), Nest(Graph) {
  if (Obstacle.empty() && !Nest.isWalkable())
    Obstacle = "the loops are too tangled, or nested too deeply";
}

Problem::Problem(std::unique_ptr<Module> Variant, const Problem &Original)
    : Solvers(Original.Solvers), Limit(Original.Limit), Seeds(Original.Seeds),
      Prepared(std::move(Variant)), Graph(Prepared->getEntry()), Nest(Graph) {
  if (!Nest.isWalkable())
    Obstacle = "the loops are nested too deeply";
  recordCurrentValues(getFunction());
}

std::unique_ptr<Module> Problem::prepare(const Module &Program,
                                         bool KeepsNames) {
  std::unique_ptr<Module> M = Program.clone();
  Function &F = M->getEntry();
  static const PassOptions Defaults;
  ArrayRef<Pass> Steps = getVerifyPipeline();
  for (const Pass &Step : Steps.drop_back())
    llvm::cantFail(Step.Run(*M, Defaults));
  if (!isWholeProgram(F))
    Obstacle = "a call is recursive, or too large to inline";
  if (KeepsNames)
    recordCurrentValues(F);
  llvm::cantFail(Steps.back().Run(*M, Defaults));
  return M;
}

/// Walks up from each header to the nearest definition of each variable, while
/// every phi and every store to a global is still there.
void Problem::recordCurrentValues(const Function &F) {
  CFG Unsliced(F);
  LoopNest AllLoops(Unsliced);
  for (const Loop &L : AllLoops.loops()) {
    llvm::StringSet<> Defined;
    for (const BasicBlock *Block = L.Header; Block;
         Block = Unsliced.getImmediateDominator(Block))
      for (const Instruction &I : llvm::reverse(*Block)) {
        if (I.is(Opcode::Store) && Block != L.Header &&
            Defined.insert(I.getSlot()->getName()).second &&
            I.getOperand(0)->getName() == I.getSlot()->getName())
          CurrentValues.insert({L.Header, I.getOperand(0)});
        if ((I.is(Opcode::Phi) || I.is(Opcode::Input)) &&
            Defined.insert(I.getName()).second)
          CurrentValues.insert({L.Header, &I});
      }
  }
}

const RangeAnalysis &Problem::getRanges() {
  return Ranges ? *Ranges : Ranges.emplace(Nest);
}

bool Problem::leadsToOpenAssertion(const Loop &L) {
  if (LeadsToOpen.empty()) {
    LeadsToOpen.resize(getFunction().blocks().size());
    SmallVector<const BasicBlock *> Worklist;
    for (const Instruction *Assert : getFunction().collect(Opcode::Assert))
      if (getRanges().canFail(*Assert))
        Worklist.push_back(Assert->getParent());
    while (!Worklist.empty())
      if (const BasicBlock *Block = Worklist.pop_back_val();
          !LeadsToOpen[Block->getId()]) {
        LeadsToOpen[Block->getId()] = true;
        llvm::append_range(Worklist, Graph.predecessors(Block));
      }
  }
  return LeadsToOpen[L.Header->getId()];
}

TermBuilder &Problem::getTerms() { return Terms ? *Terms : Terms.emplace(); }

Term Problem::getVariable(const Value *V) {
  Term &Variable = VariableOfValue[V];
  if (!Variable)
    ValueOfVariable[Variable = getTerms().createVariable(V->getType(),
                                                         V->getName())] = V;
  return Variable;
}

RunInputs Problem::readInputs(const Encoding &E, Solver &Model) const {
  RunInputs Inputs;
  for (auto [V, Variable] : E.Inputs)
    setInput(Inputs, V, Model.getValue(Variable));
  for (const Encoding::Choice &C : E.Choices)
    if (!Model.getValue(C.IsMade).isZero())
      Inputs.Choices.push_back(Model.getValue(C.Result));
  return Inputs;
}

void ts::setInput(RunInputs &Inputs, const Value *V, BigInt Number) {
  const auto *A = dyn_cast<Argument>(V);
  if (!A)
    return Inputs.set(*cast<Instruction>(V)->getSlot(), std::move(Number));
  Inputs.Arguments.resize(
      std::max<size_t>(Inputs.Arguments.size(), A->getIndex() + 1));
  Inputs.Arguments[A->getIndex()] = std::move(Number);
}

BigInt ts::getInput(const RunInputs &Inputs, const Value *V) {
  if (const auto *A = dyn_cast<Argument>(V))
    return A->getIndex() < Inputs.Arguments.size()
               ? Inputs.Arguments[A->getIndex()]
               : BigInt();
  const BigInt *Given = Inputs.find(*cast<Instruction>(V)->getSlot());
  return Given ? *Given : BigInt();
}
