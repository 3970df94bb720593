//===- Inlining.cpp - Which calls become part of their callers ------------===//

#include "Pair/Inlining.h"
#include "llvm/ADT/MapVector.h"

using namespace ts;
using namespace ts::equiv;

/// What each function calls, once for each call. Callees come first, but for
/// cycles.
using CallGraph =
    llvm::MapVector<const Function *, std::vector<const Function *>>;

static CallGraph findCalls(const Module &M) {
  CallGraph Finished;
  llvm::DenseSet<const Function *> Entered;
  for (SmallVector<std::pair<const Function *, bool>> Stack{
           {&M.getEntry(), false}};
       !Stack.empty();) {
    auto [F, IsLeaving] = Stack.pop_back_val();
    if (!IsLeaving && !Entered.insert(F).second)
      continue;
    if (!IsLeaving)
      Stack.emplace_back(F, true);
    std::vector<const Function *> *Callees = IsLeaving ? &Finished[F] : nullptr;
    for (const Instruction *Call : F->collect(Opcode::Call))
      if (Callees)
        Callees->push_back(Call->getCallee());
      else
        Stack.emplace_back(Call->getCallee(), false);
  }
  return Finished;
}

static void keepBulkyFunctions(const CallGraph &Calls,
                               llvm::StringSet<> &Kept) {
  constexpr uint64_t MaxWhole = 200000, MaxCopied = 500;
  // The size of each once it has its callees in it: all of them, or only the
  // small ones.
  llvm::DenseMap<const Function *, uint64_t> Whole, Trimmed, NumCalls;
  for (const auto &[F, Callees] : Calls)
    for (const Function *Callee : Callees)
      ++NumCalls[Callee];
  SmallVector<StringRef> Bulky;
  for (const auto &[F, Callees] : Calls) {
    uint64_t All = F->getNumIds(), Small = All;
    for (const Function *Callee : Callees) {
      All += Whole.lookup(Callee);
      Small += Trimmed.lookup(Callee);
    }
    Whole[F] = std::min(All, MaxWhole);
    if (Small > MaxCopied && NumCalls[F] > 1)
      Bulky.push_back(F->getName());
    else
      Trimmed[F] = Small;
  }
  if (Whole[Calls.back().first] == MaxWhole)
    Kept.insert(Bulky.begin(), Bulky.end());
}

InliningPlan::InliningPlan(PerSide<const Module *> Modules) {
  for (Side S : BothSides) {
    CallGraph Calls = findCalls(*Modules[S]);
    PrefersLoops[other(S)] = llvm::none_of(Calls, [](const auto &Caller) {
      return llvm::is_contained(Caller.second, Caller.first);
    });
    keepBulkyFunctions(Calls, Kept);
  }
}
