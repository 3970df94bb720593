//===- Passes.cpp - The pass registry -------------------------------------===//

#include "ts/Transforms/Passes.h"
#include "ts/Transforms/Combine.h"
#include "ts/Transforms/Contracts.h"
#include "ts/Transforms/Loops.h"
#include "ts/Transforms/Memory.h"
#include "ts/Transforms/Scalar.h"

using namespace ts;

static bool isPhiOrInput(const Instruction &I) {
  return I.is(Opcode::Phi) || I.is(Opcode::Input);
}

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
                      }});
  auto AddContractPass = [&](const char *Name, const char *Description,
                             CallMeaning Calls) {
    Passes.push_back(
        {Name, Description, [Calls](Module &M, const PassOptions &) -> Error {
           if (M.Memory && Calls == CallMeaning::UsesContract)
             return llvm::createStringError(
                 "a contract cannot say what a call does to memory");
           lowerContracts(M, Calls);
           return Error::success();
         }});
  };
  AddContractPass("contracts", "Assert each contract around its body",
                  CallMeaning::RunsBody);
  AddContractPass("summarize-calls",
                  "Replace each call by its callee's contract",
                  CallMeaning::UsesContract);
  Passes.push_back({"lower-memory",
                    "Replace pointers and objects by numbers and slots",
                    [](Module &M, const PassOptions &) {
                      return M.Memory ? LoweredMemory::lower(M).takeError()
                                      : Error::success();
                    }});
#define TS_PASS(Name, Description, Body)                                       \
  Passes.push_back(forEachFunction(                                            \
      Name, Description,                                                       \
      [](Function &F, [[maybe_unused]] const PassOptions &Options) -> Error {  \
        Body;                                                                  \
        return Error::success();                                               \
      }));
#include "ts/Transforms/Passes.def"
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
