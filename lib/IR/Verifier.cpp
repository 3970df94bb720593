//===- Verifier.cpp - Checks that IR is well formed -----------------------===//

#include "ts/IR/Verifier.h"
#include "ts/IR/CFG.h"
#include "ts/Support/Text.h"
#include "llvm/ADT/SmallPtrSet.h"

using namespace ts;

static SmallVector<Type, 3> typesOf(auto Values) {
  SmallVector<Type, 3> Types;
  for (const Value *V : Values)
    Types.push_back(V->getType());
  return Types;
}

static std::string spell(ArrayRef<Type> Types) {
  std::string Text;
  for (Type Ty : Types)
    Text += (Text.empty() ? "" : ", ") + Ty.getName();
  return "(" + Text + ")";
}

/// Each of these returns what is wrong, or nothing.
static std::string checkTypes(const Instruction &I) {
  SmallVector<Type, 3> Found = typesOf(I.operands());
  auto Expect = [&](ArrayRef<Type> Wanted) {
    return Wanted == ArrayRef(Found)
               ? ""
               : "expected operands of type " + spell(Wanted) + ", found " +
                     spell(Found);
  };
  switch (I.getOpcode()) {
  case Opcode::Apply:
    if (!I.getType().isVoid() &&
        inferSort(I.getOp(), Found, I.getType()) == I.getType())
      return "";
    return quote(getName(I.getOp())) + " cannot take " + spell(Found) +
           " and give " + I.getType().getName();
  case Opcode::Phi:
    return Expect(SmallVector<Type>(Found.size(), I.getType()));
  case Opcode::Input:
    if (!I.getSlot()->isInput())
      return "'input' needs a global with no initialiser";
    [[fallthrough]];
  case Opcode::Load:
    return I.getType() == I.getSlot()->getType()
               ? ""
               : "the slot holds " + I.getSlot()->getType().getName();
  case Opcode::Store:
    return Expect(I.getSlot()->getType());
  case Opcode::Call:
    if (I.getType() != I.getCallee()->getReturnType())
      return "the callee returns " + I.getCallee()->getReturnType().getName();
    return Expect(typesOf(I.getCallee()->arguments()));
  case Opcode::Assume:
  case Opcode::Assert:
  case Opcode::CondBr:
    return Expect(Type::getBool());
  case Opcode::Ret: {
    Type Result = I.getParent()->getFunction().getReturnType();
    return Expect(Result.isVoid() ? ArrayRef<Type>() : Result);
  }
  default:
    return "";
  }
}

static std::string checkPlacement(const Instruction &I) {
  const BasicBlock &Block = *I.getParent();
  if (I.isTerminator() != (&I == &Block.getTerminator()))
    return I.isTerminator() ? "a terminator must be last in its block"
                            : "a block must end with 'br', 'ret' or 'abort'";
  const BasicBlock *Entry = &Block.getFunction().getEntryBlock();
  if (I.isTerminator() && llvm::is_contained(I.blocks(), Entry))
    return "nothing may branch to the entry block";
  if (I.is(Opcode::Input) &&
      (&Block != Entry ||
       &Block.getFunction() != &Block.getFunction().getModule().getEntry()))
    return "'input' must stand in the first block of the entry function";
  if (I.is(Opcode::Phi) &&
      (&Block == Entry || (I.getIterator() != Block.begin() &&
                           !std::prev(I.getIterator())->is(Opcode::Phi))))
    return "a phi must stand at the start of a block other than the entry";
  return "";
}

static std::string checkIncoming(const Instruction &Phi, const CFG &Graph) {
  llvm::SmallPtrSet<const BasicBlock *, 4> Seen;
  for (const BasicBlock *From : Phi.blocks())
    if (!llvm::is_contained(From->successors(), Phi.getParent()) ||
        !Seen.insert(From).second)
      return "block " + quote(From->getName()) +
             " is listed twice, or is no predecessor";
  for (const BasicBlock *From : Graph.predecessors(Phi.getParent()))
    if (!Seen.contains(From))
      return "the phi has no value for predecessor " + quote(From->getName());
  return "";
}

static std::string checkDominance(const Instruction &I, const CFG &Graph,
                                  const std::vector<bool> &Passed) {
  for (auto [Index, Operand] : llvm::enumerate(I.operands())) {
    const auto *Definition = dyn_cast<Instruction>(Operand);
    const BasicBlock *User =
        I.is(Opcode::Phi) ? I.blocks()[Index] : I.getParent();
    if (!Definition || !Graph.isReachable(User))
      continue;
    const BasicBlock *Home = Definition->getParent();
    if (!Home || &Home->getFunction() != &Graph.getFunction() ||
        !Graph.isReachable(Home) || !Graph.dominates(Home, User) ||
        (!I.is(Opcode::Phi) && !Passed[Definition->getId()]))
      return quote("%" + Definition->getName().str()) +
             " is not defined on every path to this use";
  }
  return "";
}

static std::optional<IRFault> findFaultIn(const Function &F) {
  for (const BasicBlock *Block : F.blocks()) {
    if (Block->empty())
      return IRFault{nullptr, Block,
                     "a block must end with 'br', 'ret' or 'abort'"};
    for (const Instruction &I : *Block)
      for (auto Check : {checkPlacement, checkTypes})
        if (std::string Message = Check(I); !Message.empty())
          return IRFault{&I, Block, Message};
  }

  CFG Graph(F);
  std::vector<bool> Passed(F.getNumIds());
  for (const BasicBlock *Block : Graph.blocks())
    for (const Instruction &I : *Block) {
      std::string Message = I.is(Opcode::Phi) ? checkIncoming(I, Graph) : "";
      if (Message.empty())
        Message = checkDominance(I, Graph, Passed);
      if (!Message.empty())
        return IRFault{&I, Block, Message};
      Passed[I.getId()] = true;
    }
  return std::nullopt;
}

std::optional<IRFault> ts::findFault(const Module &M) {
  for (const Function *F : M.functions())
    if (std::optional<IRFault> Fault = findFaultIn(*F))
      return Fault;
  return std::nullopt;
}
