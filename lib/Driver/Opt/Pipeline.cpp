//===- Pipeline.cpp - Passes in order, and what to print ------------------===//

#include "ts/Driver/Opt/Pipeline.h"
#include "ts/Analysis/KnownBits.h"
#include "ts/Driver/Check/Program.h"
#include "ts/IR/TextFormat.h"
#include "ts/IR/Verifier.h"
#include "ts/Support/Text.h"
#include "ts/Transforms/Loops.h"
#include "ts/Transforms/Passes.h"
#include "ts/Transforms/Scalar.h"
#include "ts/Verify/Export.h"
#include "llvm/Support/Format.h"

using namespace ts;

static Expected<std::vector<const Pass *>>
listPasses(const CheckOptions &Options, const PipelineOptions &Pipeline) {
  static const Pass CompleteTraces{"complete-traces", "",
                                   [](Module &M, const PassOptions &) {
                                     deferAssertions(M.getEntry());
                                     return Error::success();
                                   }};
  std::vector<const Pass *> Passes;
  for (const std::string &Policy : Options.getChosenPolicies())
    if (Policy != AssertionsProperty.Name &&
        !llvm::is_contained(Pipeline.Passes, "instrument-" + Policy))
      Passes.push_back(findPass("instrument-" + Policy));
  for (const std::string &Name : Pipeline.Passes)
    if (!Passes.emplace_back(findPass(Name)))
      return llvm::createStringError("unknown pass " + quote(Name) +
                                     "; -print-passes lists them");
  if (Options.CompleteTraces)
    Passes.insert(llvm::find_if(llvm::reverse(Passes),
                                [](const Pass *P) {
                                  return StringRef(P->Name).starts_with(
                                      "instrument-");
                                })
                      .base(),
                  &CompleteTraces);
  return Passes;
}

static Error runPasses(Module &M, ArrayRef<const Pass *> Passes,
                       const PassOptions &Options,
                       const PipelineOptions &Pipeline, raw_ostream &Log) {
  for (const Pass *P : Passes) {
    Stopwatch Clock;
    if (Error E = P->Run(M, Options))
      return E;
    if (Pipeline.TimePasses)
      Log << llvm::format("%10.3f ms  ", Clock.seconds() * 1000) << P->Name
          << '\n';
    if (Pipeline.PrintAfterAll)
      printModule(M, Log << "; *** IR after " << P->Name << " ***\n");
    if (std::optional<IRFault> Fault =
            Pipeline.VerifyEach ? findFault(M) : std::nullopt)
      return llvm::createStringError("pass " + quote(P->Name) +
                                     " broke the IR: " + Fault->Message);
  }
  return Error::success();
}

static Error emitFormulas(const Program &P, const CheckOptions &Options,
                          uint64_t MaxDepth, Emit Output, raw_ostream &Out,
                          raw_ostream &Log) {
  if (llvm::all_of(P.IR->functions(), [](const Function *F) {
        return F->collect(Opcode::Assert).empty();
      }))
    P.describe(Severity::Warning, {},
               Twine("nothing is asserted, so the formula is trivial") +
                   (P.IR->IsOptimized || !Options.getChosenPolicies().empty()
                        ? ""
                        : "; is a policy missing, such as -policy=taint?"))
        .print(Log);
  if (Options.DepthExceed == "strict")
    P.describe(Severity::Warning, {},
               "-depth-exceed=strict is ignored: a formula always assumes cut "
               "runs away")
        .print(Log);
  if (Output == Emit::SMTLib)
    return exportBoundedVC(*P.IR, MaxDepth, Out);
  inlineCalls(P.IR->getEntry());
  if (Error E = Options.MaxDepth
                    ? boundLoops(P.IR->getEntry(), MaxDepth, CutAction::Discard)
                    : Error::success())
    return E;
  return exportHornClauses(*P.IR, Out);
}

Error ts::runPipeline(InputFile Input, const CheckConfig &Config,
                      const PipelineOptions &Pipeline, raw_ostream &Out,
                      raw_ostream &Log) {
  const CheckOptions &Options = Config.getOptions();
  Expected<std::vector<const Pass *>> Passes = listPasses(Options, Pipeline);
  if (!Passes)
    return Passes.takeError();
  Expected<Program> P = Program::load(std::move(Input), Config);
  if (!P)
    return P.takeError();
  PassOptions ForPasses{Config.Policies};
  ForPasses.MaxDepth = Options.MaxDepth.value_or(ForPasses.MaxDepth);
  if (Error E = runPasses(*P->IR, *Passes, ForPasses, Pipeline, Log))
    return E;

  if (Pipeline.Output == Emit::SMTLib || Pipeline.Output == Emit::HornClauses)
    return emitFormulas(*P, Options, ForPasses.MaxDepth, Pipeline.Output, Out,
                        Log);
  if (Pipeline.Output == Emit::KnownBits) {
    for (Function *F : P->IR->functions())
      promoteSlots(*F);
    printKnownBits(*P->IR, Out);
  } else if (Pipeline.Output != Emit::Nothing)
    (Pipeline.Output == Emit::IR ? printModule : printDot)(*P->IR, Out);
  return Error::success();
}
