//===- Execute.cpp - One run, with its outputs and its trace --------------===//

#include "ts/Driver/Gate/Execute.h"
#include "ts/Frontend/Tinyscript/Tinyscript.h"
#include "ts/SMT/ArrayValue.h"
#include "ts/Support/Text.h"

using namespace ts;

Execution::Execution(const Program &P, const Module &M,
                     const RunRequest &Request, RunOutcome &Outcome)
    : P(P), Request(Request), Outcome(Outcome),
      Machine(M, [this](const Instruction &I) { return isWatched(I); }) {}

bool Execution::isWatched(const Instruction &I) const {
  if (!Request.Trace || I.getParent()->getFunction().is(FunctionKind::Monitor))
    return I.is(Opcode::Output);
  return I.is(Opcode::Output) || I.is(Opcode::Step) || I.is(Opcode::CondBr) ||
         I.is(Opcode::Havoc) || I.isExit() ||
         (I.is(Opcode::Store) && !I.getSlot()->isShadow());
}

void Execution::traceLine(const Instruction &I, const Twine &Text) {
  *Request.Trace << I.getLoc().toString() << ": " << printable(Text.str())
                 << '\n';
}

void Execution::trace(const Instruction &I, Frame Values) {
  bool HasEffect =
      I.is(Opcode::Store) || I.is(Opcode::Output) ||
      (I.is(Opcode::Abort) && IdleStep && IdleStep->getLoc() == I.getLoc());
  if (const Instruction *Step =
          std::exchange(IdleStep, I.is(Opcode::Step) ? &I : nullptr);
      Step && !HasEffect && !P.Lang->HasFunctions)
    traceLine(*Step, "skip");
  auto Show = [&](Type Ty, const Value *V) {
    return describeValue(Ty, Values[V]);
  };
  if (I.is(Opcode::Output))
    traceLine(I, "output " + Show(I.getOperand(0)->getType(), I.getOperand(0)));
  else if (I.is(Opcode::Store) &&
           I.getSlot()->getName() != tinyscript::OutputVariable)
    traceLine(I, I.getSlot()->getName() +
                     " := " + Show(I.getSlot()->getType(), I.getOperand(0)));
  else if (I.is(Opcode::CondBr))
    traceLine(I, Values[I.getOperand(0)].isZero() ? "test is false"
                                                  : "test is true");
  else if (I.is(Opcode::Havoc))
    traceLine(I, "chooses " + Show(I.getType(), &I));
  else if (I.is(Opcode::Abort))
    traceLine(I, "abort");
}

bool Execution::observe(const Instruction &I, Frame Values) {
  if (Request.Trace)
    trace(I, Values);
  if (!I.is(Opcode::Output))
    return true;
  const BigInt &Value = Values[I.getOperand(0)];
  // In a replay, such a number only stands for one that was too large to keep.
  if (Value.bitLength() > limits::NumberBits)
    return true;
  if (Request.Outputs)
    return *Request.Outputs << Value << '\n', true;
  Outcome.Outputs.push_back(Value);
  return (OutputBytes += sizeof(BigInt) + Value.bitLength() / 3) <=
         Request.MaxOutputBytes;
}

std::string Execution::explain(const RunResult &Result) const {
  switch (Result.End) {
  case RunEnd::Error:
    return quote(Result.Last->getSlot()->getName()) + " is not defined";
  case RunEnd::Maxsteps:
    return Result.Last->is(Opcode::Iterate)
               ? "this loop never ends, since an iteration takes no step"
               : "this would pass the limit of " +
                     countOf(Request.MaxSteps, "step");
  case RunEnd::Endless:
    return "this loop never ends";
  case RunEnd::Maxsize:
    return Result.Last->is(Opcode::Call)
               ? "the calls nest too deeply"
               : "a number here is larger than the limit of " +
                     std::to_string(limits::NumberBits) + " bits";
  case RunEnd::Stopped:
    return "the outputs pass the limit of " +
           std::to_string(Request.MaxOutputBytes >> 20) + " MiB";
  case RunEnd::AssertionFailed:
    return Result.Last->getMessage().str();
  case RunEnd::AssumptionFailed:
    return Result.Last->getLoc().isValid()
               ? "this assumption is false"
               : "-pre is false of the initial state";
  default:
    return "the run passed its -timeout";
  }
}

RunResult Execution::execute(const RunInputs &Inputs, RunOptions Options) {
  auto Observe = [this](const Instruction &I, Frame Values) {
    return observe(I, Values);
  };
  Options.Observe = Observe;
  RunResult Result = Machine.run(Inputs, Options);
  Outcome.End = Result.End == RunEnd::Stopped   ? RunEnd::Maxsize
                : Result.End == RunEnd::Endless ? RunEnd::Maxsteps
                                                : Result.End;
  if (Result.HasLeapt)
    Outcome.Warnings.emplace_back("the run leapt over iterations that repeat, "
                                  "whose outputs and trace are left out");
  Outcome.Steps = Result.Steps;
  if (Result.Returned)
    Outcome.Returned =
        toShownValue(P.IR->getEntry().getReturnType(), *Result.Returned);
  if (Result.End == RunEnd::Terminated || Result.End == RunEnd::Aborted)
    return Result;
  // A test's locations are in its flag, not in the file.
  SourceLoc Loc =
      Result.Last->getParent()->getFunction().is(FunctionKind::Monitor)
          ? SourceLoc()
          : Result.Last->getLoc();
  Outcome.Stop = P.describe(Severity::Error, Loc, explain(Result));
  return Result;
}
