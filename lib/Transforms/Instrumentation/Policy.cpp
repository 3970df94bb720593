//===- Policy.cpp - The table of policies ---------------------------------===//

#include "ts/Support/Diagnostics.h"
#include "ts/Support/Text.h"
#include "ts/Transforms/Instrumentation.h"
#include "ts/Transforms/Scalar.h"

using namespace ts;

bool PolicyOptions::startsDefined(const Slot &S) const {
  return !S.isInput() || Stored.contains(S.getName()) ||
         Arguments.contains(S.getName()) || Inputs.contains(S.getName());
}

bool PolicyOptions::startsTainted(const Slot &S) const {
  if (S.getKind() != Slot::Global)
    return false;
  auto Found = Stored.find(S.getName());
  return hasSecretName(S.getName()) || (Found != Stored.end() && Found->second);
}

bool PolicyOptions::startsHidden(StringRef Name) const {
  if (auto Found = Stored.find(Name); Found != Stored.end())
    return Found->second || hasSecretName(Name) || !isReadable(Name);
  return IsAtGate && Arguments.contains(Name) && hasSecretName(Name);
}

ArrayRef<Policy> ts::getPolicies() {
  static constexpr Policy Policies[] = {
#define TS_POLICY(Word, Pass, Explanation, Demand, Mend, ...)                  \
  {.Name = Word,                                                               \
   .Description = Demand,                                                      \
   .Remedy = Mend,                                                             \
   .Instrument = Pass,                                                         \
   .Explain = Explanation,                                                     \
   __VA_ARGS__},
#include "ts/Transforms/Policies.def"
  };
  return Policies;
}

const Policy *ts::findPolicy(StringRef Name) {
  for (const Policy &P : getPolicies())
    if (P.Name == Name)
      return &P;
  return nullptr;
}

const Policy &ts::findPolicyThat(bool Policy::*Trait) {
  assert(std::ranges::count(getPolicies(), true, Trait) == 1 &&
         "the trait must single out a policy");
  return *llvm::find_if(getPolicies(), std::mem_fn(Trait));
}

Error ts::instrument(Module &M, const Policy &P, const PolicyOptions &Options) {
  auto CallsPointer = [](const Function *F) {
    return !F->collect(Opcode::CallPointer).empty();
  };
  if (M.Memory && (P.NeedsScript || llvm::any_of(M.functions(), CallsPointer)))
    return llvm::createStringError(
        "the " + quote(P.Name) +
        " policy does not follow values through memory");
  if (M.IsOptimized)
    return llvm::createStringError(
        "cannot instrument an optimized module for " + quote(P.Name) +
        ", since reads and steps may be gone; instrument first");
  if (const Instruction *Left = inlineCalls(M.getEntry(), KeepMonitors))
    return makeError(M.getFileName(Left->getLoc()), Left->getLoc(),
                     "cannot instrument for " + quote(P.Name) +
                         ": this call is recursive, or too large to inline");
  unsigned FirstNew = M.takeIdentity();
  if (Error E = P.Instrument(M.getEntry(), Options))
    return E;
  for (Instruction *Assert : M.getEntry().collect(Opcode::Assert))
    if (Assert->getIdentity() > FirstNew)
      Assert->setVariant(AssertKind::Policy);
  return Error::success();
}
