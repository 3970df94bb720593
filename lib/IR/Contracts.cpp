//===- Contracts.cpp - How contracts are written in the IR ----------------===//

#include "ts/IR/Contracts.h"

using namespace ts;

static constexpr StringRef Keywords[] = {
    "requires", "ensures", "candidate_requires", "candidate_ensures",
    "candidate_invariant"};
static constexpr StringRef IntrinsicPrefix = "ts.", ExternalLabel = "extern";

StringRef ts::getName(Clause C) { return Keywords[static_cast<int>(C)]; }

void ts::createClause(IRBuilder &B, Clause Kind, Value *Holds) {
  Module &M = B.getFunction().getModule();
  std::string Name = (IntrinsicPrefix + getName(Kind)).str();
  Function *Intrinsic = M.findFunction(Name);
  if (!Intrinsic) {
    Intrinsic = M.createFunction(Name);
    Intrinsic->addArgument(Type::getBool(), "holds");
    IRBuilder::atEnd(*Intrinsic->createBlock("entry")).createRet();
  }
  B.createCall(Intrinsic, Holds);
}

std::optional<Clause> ts::getClause(const Instruction &I) {
  if (!I.is(Opcode::Call) || !I.getType().isVoid() ||
      I.operands().size() != 1 || !I.getOperand(0)->getType().isBool())
    return std::nullopt;
  StringRef Name = I.getCallee()->getName();
  if (Name.consume_front(IntrinsicPrefix))
    if (const StringRef *Found = llvm::find(Keywords, Name);
        Found != std::end(Keywords))
      return static_cast<Clause>(Found - Keywords);
  return std::nullopt;
}

Function *ts::getExternal(Module &M, StringRef Name) {
  Function *F = M.findFunction(Name);
  if (!F) {
    F = M.createFunction(Name);
    IRBuilder::atEnd(*F->createBlock(ExternalLabel)).createRet();
  }
  return F;
}

bool ts::isExternal(const Function &F) {
  return F.getEntryBlock().getName() == ExternalLabel;
}

bool ts::isProcedure(const Function &F) {
  return !F.IsMonitor && !isExternal(F) && !F.getName().contains('.');
}
