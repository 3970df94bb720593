//===- Passes.cpp - The pass registry -------------------------------------===//

#include "ts/Transforms/Passes.h"
#include "ts/Analysis/Printers.h"
#include "ts/IR/TextFormat.h"
#include "ts/Transforms/Combine.h"
#include "ts/Transforms/Contracts.h"
#include "ts/Transforms/Loops.h"
#include "ts/Transforms/Memory.h"
#include "ts/Transforms/Scalar.h"

using namespace ts;

static bool isPhiOrInput(const Instruction &I) {
  return I.is(Opcode::Phi) || I.is(Opcode::Input);
}

void ts::stripLocations(Function &F) {
  for (BasicBlock *Block : F.blocks())
    for (Instruction &I : *Block)
      I.setLoc({});
}

static Error summarizeCalls(Module &M) {
  if (M.Memory)
    return llvm::createStringError(
        "a contract cannot say what a call does to memory");
  lowerContracts(M, CallMeaning::UsesContract);
  return Error::success();
}

static Error lowerAnyMemory(Module &M) {
  return M.Memory ? LoweredMemory::lower(M).takeError() : Error::success();
}

static Error checkAnyPointers(Module &M, const PassOptions &) {
  if (M.Memory)
    for (Function *F : M.functions())
      statePointerRules(*F, BrokenRule::Fails);
  return Error::success();
}

static Pass onEntry(const char *Name, void (*Body)(Function &)) {
  return {Name, "", [Body](Module &M, const PassOptions &) {
            Body(M.getEntry());
            return Error::success();
          }};
}

ArrayRef<Pass> ts::getVerifyPipeline() {
  static const Pass Steps[] = {
      {"check-pointers", "", checkAnyPointers},
      {"lower-memory", "",
       [](Module &M, const PassOptions &) { return lowerAnyMemory(M); }},
      onEntry("spill-results",
              [](Function &F) { spillResults(F.getModule()); }),
      onEntry("inline", [](Function &F) { inlineCalls(F); }),
      onEntry("make-reducible", makeReducible),
      onEntry("mem2reg", promoteSlots),
      onEntry("slice", sliceForAssertions)};
  return Steps;
}

static Error runVerifyPipeline(Module &M, const PassOptions &Options) {
  for (const Pass &Step : getVerifyPipeline())
    if (Error E = Step.Run(M, Options))
      return E;
  return Error::success();
}

static uint64_t &getStepBound(PassOptions &Options) {
  return Options.Policies.StepBound;
}
static uint64_t &getMaxDepth(PassOptions &Options) { return Options.MaxDepth; }

static Pass forEachFunction(const char *Name, const char *Description,
                            Error (*Body)(Function &, const PassOptions &)) {
  return {Name, Description,
          [Body](Module &M, const PassOptions &Options) -> Error {
            for (Function *F : M.functions())
              if (Error E = Body(*F, Options))
                return E;
            return Error::success();
          }};
}

static std::vector<Pass> createPasses() {
  std::vector<Pass> Passes;
  for (const Policy &P : getPolicies())
    Passes.push_back({"instrument-" + P.Name.str(),
                      "Assert that " + P.Description.str(),
                      [&P](Module &M, const PassOptions &Options) {
                        return instrument(M, P, Options.Policies);
                      },
                      P.BoundsSteps ? getStepBound : nullptr, &P});
#define TS_MODULE_PASS(Name, Description, Body)                                \
  Passes.push_back(                                                            \
      {Name, Description,                                                      \
       [](Module &M, [[maybe_unused]] const PassOptions &Options) -> Error {   \
         Body;                                                                 \
         return Error::success();                                              \
       }});
#define TS_PASS(Name, Description, Body)                                       \
  Passes.push_back(forEachFunction(                                            \
      Name, Description,                                                       \
      [](Function &F, [[maybe_unused]] const PassOptions &Options) -> Error {  \
        Body;                                                                  \
        return Error::success();                                               \
      }));
#include "ts/Transforms/Passes.def"
  std::ranges::find(Passes, "unroll", &Pass::Name)->Parameter = getMaxDepth;
  Passes.push_back({VerifyPipeline.str(),
                    "What ts-verify does to a module before its engines start",
                    runVerifyPipeline});
  return Passes;
}

ArrayRef<Pass> ts::getPasses() {
  static const std::vector<Pass> Passes = createPasses();
  return Passes;
}

const Pass *ts::findPass(StringRef Name) {
  for (const Pass &P : getPasses())
    if (P.Name == Name)
      return &P;
  return nullptr;
}
