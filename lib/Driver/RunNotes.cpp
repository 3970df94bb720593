//===- RunNotes.cpp - Telling how a run with calls and choices failed -----===//

#include "RunNotes.h"
#include "ts/IR/Contracts.h"
#include "ts/SMT/ArrayValue.h"
#include "ts/Support/Text.h"

using namespace ts;

static constexpr size_t MaxChoices = 16, MaxCalls = 8;

static std::string describeChoice(const Program &P, StringRef Name,
                                  const BigInt &Value) {
  std::string Text = (Name.empty() ? "this choice" : quote(Name)) + " is " +
                     formatValue(Value);
  StringRef Callee = Name.substr(Name.rfind(' ') + 1);
  if (const Function *F =
          Callee.consume_back("()") ? P.IR->findFunction(Callee) : nullptr;
      F && isProcedure(*F))
    Text += P.IR->findFunction((Callee + BodySuffix).str())
                ? ", which the contract allows"
                : "; " + quote(Callee) +
                      " has no contract, so any value is possible";
  return Text;
}

std::vector<Diagnostic> ts::describeRun(const Program &P, const Module &M,
                                        const RunInputs &Inputs,
                                        Deadline Limit) {
  std::vector<Diagnostic> Notes;
  auto Observe = [&](const Instruction &I, Frame Values) {
    if (Notes.size() < MaxChoices && I.getLoc().isValid())
      Notes.push_back(P.describe(Severity::Note, I.getLoc(),
                                 describeChoice(P, I.getName(), Values[&I])));
    return true;
  };
  Interpreter Machine(M,
                      [](const Instruction &I) { return I.is(Opcode::Havoc); });
  RunResult Run = Machine.run(
      Inputs, {.Limit = Limit, .IsReplay = true, .Observe = Observe});
  for (const Instruction *Call : ArrayRef(Run.Calls).take_front(MaxCalls))
    if (StringRef Name = Call->getCallee()->getName();
        !Name.ends_with(BodySuffix))
      Notes.push_back(
          P.describe(Severity::Note, Call->getLoc(),
                     "in this call to " + quote(Name.split('.').first)));
  return Notes;
}
