//===- StandIns.cpp - Runs that only the model has ------------------------===//

#include "StandIns.h"
#include "ts/Support/Text.h"
#include <map>

using namespace ts;

static bool returnsAFunction(const Function *F) {
  return F && (F->is(FunctionKind::Opaque) || F->is(FunctionKind::Answer));
}

std::string ts::findDoubtInStandIns(const Module &Program,
                                    const RunInputs &Inputs,
                                    const RunResult &Failure, Deadline Limit) {
  if (Failure.Last->is(AssertKind::Unsupported))
    return "a run reaches what is not supported: " +
           Failure.Last->getMessage().str();
  if (llvm::none_of(Program.functions(), returnsAFunction))
    return "";

  // A stand-in returns anything. The environment may too, but only one thing
  // for each question.
  std::string Doubt;
  std::map<std::pair<const Function *, std::vector<BigInt>>, BigInt> Answers;
  auto Observe = [&](const Instruction &Ret, Frame Values) {
    const Function &F = Ret.getParent()->getFunction();
    std::vector<BigInt> Question;
    for (const Argument *A : F.arguments())
      Question.push_back(Values[A]);
    const BigInt &Given = Values[Ret.getOperand(0)];
    if (F.is(FunctionKind::Opaque) ||
        Answers.try_emplace({&F, Question}, Given).first->second != Given)
      Doubt = "a run that may fail depends on " + quote(F.getLabel()) +
              ", which is not modelled";
    return Doubt.empty();
  };
  Interpreter Machine(Program, [](const Instruction &I) {
    return I.is(Opcode::Ret) && returnsAFunction(&I.getParent()->getFunction());
  });
  RunResult Again = Machine.run(
      Inputs, {.Limit = Limit, .IsReplay = true, .Observe = Observe});
  if (Doubt.empty() && Again.End != RunEnd::AssertionFailed)
    return "a run that seemed to fail did not replay";
  return Doubt;
}
