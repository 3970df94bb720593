//===- RunNotes.cpp - Telling how a run with calls and choices failed -----===//

#include "RunNotes.h"
#include "ts/IR/Contracts.h"
#include "ts/SMT/ArrayValue.h"
#include "ts/Support/Text.h"
#include "llvm/ADT/SmallPtrSet.h"

using namespace ts;

static constexpr size_t MaxChoices = 16, MaxCalls = 8;

/// The procedure whose result or effect \p Choice stands for, if any.
static const Function *findSummarized(const Program &P,
                                      const Instruction &Choice) {
  StringRef Name = Choice.getName(), Callee = Name.substr(Name.rfind(' ') + 1);
  const Function *F =
      Callee.consume_back("()") ? P.IR->findFunction(Callee) : nullptr;
  return F && isProcedure(*F) ? F : nullptr;
}

static std::string describeChoice(const Instruction &Choice,
                                  const BigInt &Value,
                                  const Function *Summarized) {
  std::string Text =
      Choice.getType().isArray() && Value.isSmall() ? "every element of " : "";
  Text += (Choice.getName().empty() ? "this choice" : quote(Choice.getName())) +
          " is " + describeValue(Choice.getType(), Value);
  if (Summarized)
    Text += findBodyCall(*Summarized)
                ? ", which the contract allows"
                : "; " + quote(Summarized->getName()) +
                      " has no contract, so any value is possible";
  return Text;
}

std::vector<Diagnostic> ts::describeRun(const Program &P, const Module &M,
                                        const RunInputs &Inputs, Deadline Limit,
                                        MutableArrayRef<BigInt> Choices) {
  std::vector<Diagnostic> Notes;
  // The witness has the bits, which are exact and hard to read.
  for (auto [Parameter, Bits] :
       llvm::zip(M.getEntry().arguments(), Inputs.Arguments))
    if (Parameter->getType().isShownAsFloat())
      Notes.push_back(
          P.describe(Severity::Note, {},
                     quote(Parameter->getName()) + " has the bits of " +
                         describeValue(Parameter->getType(), Bits)));
  llvm::SmallPtrSet<const Function *, 4> Blamed;
  size_t Position = 0;
  auto Observe = [&](const Instruction &I, Frame Values) {
    BigInt Value = toShownValue(I.getType(), Values[&I]);
    // A missing contract is mentioned, however late in the run it is met.
    const Function *Summarized = findSummarized(P, I);
    bool IsNews = Summarized && !findBodyCall(*Summarized) &&
                  Blamed.insert(Summarized).second;
    if ((Notes.size() < MaxChoices || IsNews) && I.getLoc().isValid())
      Notes.push_back(P.describe(Severity::Note, I.getLoc(),
                                 describeChoice(I, Value, Summarized)));
    // The choices about objects lie among these, and are not seen here.
    if (Position < Choices.size() && !M.Memory)
      Choices[Position++] = std::move(Value);
    return true;
  };
  Interpreter Machine(M,
                      [](const Instruction &I) { return I.is(Opcode::Havoc); });
  RunResult Run = Machine.run(
      Inputs, {.Limit = Limit, .IsReplay = true, .Observe = Observe});
  for (const Instruction *Call : ArrayRef(Run.Calls).take_front(MaxCalls))
    if (!Call->getCallee()->is(FunctionKind::Body) && Call->getLoc().isValid())
      Notes.push_back(P.describe(Severity::Note, Call->getLoc(),
                                 "in this call to " +
                                     quote(Call->getCallee()->getLabel())));
  return Notes;
}
