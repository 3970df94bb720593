//===- Bytecode.cpp - IR flattened for the interpreter --------------------===//

#include "Bytecode.h"

using namespace ts;

namespace {
class FunctionCompiler {
public:
  FunctionCompiler(const Function &F, std::vector<Command> &Code,
                   function_ref<uint32_t(const Function *)> NumberOf,
                   function_ref<bool(const Instruction &)> IsWatched)
      : F(F), Code(Code), NumberOf(NumberOf), IsWatched(IsWatched) {}
  Routine compile();

private:
  uint32_t registerOf(const Value *V);
  uint32_t scratchFor(const Instruction &I);
  void translate(const Instruction &I);

  const Function &F;
  std::vector<Command> &Code;
  function_ref<uint32_t(const Function *)> NumberOf;
  function_ref<bool(const Instruction &)> IsWatched;
  llvm::SmallDenseMap<const Instruction *, uint32_t, 16> Scratch;
  Routine Result;
};
} // namespace

static Action actionFor(const Instruction &I) {
  Type Ty = I.getType();
  auto Arithmetic = [&](Action OnInt, Action OnBits) {
    return Ty.isInt() ? OnInt : Ty.getWidth() <= 64 ? OnBits : Action::Evaluate;
  };
  auto Narrow = [&](Action OnBits) {
    return Arithmetic(Action::Evaluate, OnBits);
  };
  if (I.getOperand(0)->getType().isPointer())
    return Action::UseMemory;
  switch (I.getOp()) {
  case Op::Add:
    return Arithmetic(Action::AddInt, Action::AddBits);
  case Op::Sub:
    return Arithmetic(Action::SubInt, Action::SubBits);
  case Op::Mul:
    return Arithmetic(Action::MulInt, Action::MulBits);
  case Op::Eq:
    return Action::Eq;
  case Op::Ne:
    return Action::Ne;
  case Op::Lt:
    return Action::Lt;
  case Op::Le:
    return Action::Le;
  case Op::Gt:
    return Action::Gt;
  case Op::Ge:
    return Action::Ge;
  case Op::And:
    return Action::And;
  case Op::Or:
    return Action::Or;
  case Op::Not:
    return Ty.isBool() ? Action::NotBool : Action::Evaluate;
  case Op::Xor:
    return Action::Xor;
  case Op::ULt:
    return Action::ULt;
  case Op::ULe:
    return Action::ULe;
  case Op::Shl:
    return Narrow(Action::Shl);
  case Op::LShr:
    return Narrow(Action::LShr);
  case Op::AShr:
    return Narrow(Action::AShr);
  case Op::Div:
  case Op::UDiv:
  case Op::EDiv:
    return Action::Divide;
  case Op::Rem:
  case Op::URem:
  case Op::EMod:
    return Action::Remainder;
  case Op::SExt:
    return Action::SExt;
  case Op::Trunc:
    return Narrow(Action::Trunc);
  case Op::ZExt:
    if (Type From = I.getOperand(0)->getType(); From.isBits())
      return From.getWidth() < 64 ? Action::ZExt : Action::Evaluate;
    return Ty == Type::getBits(1) ? Action::Trunc : Action::SExt;
  case Op::Read:
  case Op::Write:
    return Action::Access;
  case Op::Ite:
    return Action::Select;
  default:
    return Action::Evaluate;
  }
}

inline uint32_t FunctionCompiler::registerOf(const Value *V) {
  if (const auto *C = dyn_cast<Constant>(V))
    Result.Registers[C->getId()] = C->getValue();
  return V->getId();
}

uint32_t FunctionCompiler::scratchFor(const Instruction &I) {
  uint32_t &Register = Scratch[&I];
  if (Register == 0) {
    Register = Result.Registers.size();
    Result.Registers.emplace_back();
  }
  return Register;
}

inline void FunctionCompiler::translate(const Instruction &I) {
  uint32_t First = 0, Last = 0;
  for (const Value *Operand : I.operands())
    Last = registerOf(Operand);
  if (!I.operands().empty())
    First = I.getOperand(0)->getId();
  auto Make = [&](Action What, uint32_t To = 0, uint32_t A = 0,
                  uint32_t B = 0) { Code.push_back({What, 0, To, A, B, &I}); };
  const Slot *S = I.getSlot();
  uint32_t Place = !S ? 0 : S->getIndex() + (S->isLocal() ? F.getNumIds() : 0);

  switch (I.getOpcode()) {
  case Opcode::Apply: {
    Make(actionFor(I), I.getId(), First, Last);
    Command &C = Code.back();
    C.Shift =
        64 -
        (C.What == Action::ZExt ? I.getOperand(0) : &I)->getType().getWidth();
    return;
  }
  case Opcode::Phi:
    return Make(Action::Move, I.getId(), scratchFor(I));
  case Opcode::Load:
    return Make(S->isLocal() ? Action::Move : Action::Load, I.getId(), Place);
  case Opcode::Store:
    return Make(S->isLocal() ? Action::Move : Action::Store, Place, First);
  case Opcode::Input:
    return Make(Action::Input, I.getId(), Place);
  case Opcode::Havoc:
    return Make(Action::Havoc, I.getId());
  case Opcode::Call:
    return Make(Action::Call, I.getId(), NumberOf(I.getCallee()));
  case Opcode::Assume:
    return Make(Action::Assume, 0, First);
  case Opcode::Assert:
    return Make(Action::Assert, 0, First);
  case Opcode::Step:
    return Make(Action::Step);
  case Opcode::Iterate:
    return Make(Action::Iterate, scratchFor(I));
  case Opcode::CondBr:
    return Make(Action::Branch, I.blocks()[0]->getId(), First,
                I.blocks()[1]->getId());
  case Opcode::Ret:
    return Make(Action::Return, 0, First);
  case Opcode::Abort:
    return Make(Action::Abort);
  case Opcode::Br:
    if (I.blocks()[0]->getId() == I.getParent()->getId() + 1)
      return;
    return Make(Action::Jump, I.blocks()[0]->getId());
  case Opcode::CallPointer:
    return Make(Action::CallPointer, I.getId(), First);
  default:
    if (I.usesMemory())
      Make(Action::UseMemory, I.getId(), First, Last);
  }
}

SmallVector<bool, 128> ts::findCutPoints(const Function &F) {
  SmallVector<bool, 128> IsCutPoint(F.blocks().size());
  for (const BasicBlock *Block : F.blocks())
    for (const BasicBlock *Successor : Block->successors())
      IsCutPoint[Successor->getId()] |= Successor->getId() <= Block->getId();
  return IsCutPoint;
}

Routine FunctionCompiler::compile() {
  SmallVector<bool, 128> IsCutPoint = findCutPoints(F);
  Result.Start = Code.size();
  // A few scratch registers should not move all the others.
  Result.Registers.reserve(F.getNumIds() + F.locals().size() +
                           F.blocks().size());
  Result.Registers.resize(F.getNumIds() + F.locals().size());
  SmallVector<uint32_t, 128> Starts;
  for (const BasicBlock *Block : F.blocks()) {
    Starts.push_back(Code.size());
    const Instruction *AfterPhis =
        IsCutPoint[Block->getId()] ? &*Block->phis().end() : nullptr;
    for (const Instruction &I : *Block) {
      if (&I == AfterPhis)
        Code.push_back({.What = Action::Arrive, .Source = &I});
      bool Watched = IsWatched && IsWatched(I);
      bool WatchAfter =
          Watched && (!I.getType().isVoid() || I.is(Opcode::Store));
      if (Watched && !WatchAfter)
        Code.push_back({.What = Action::Observe, .Source = &I});
      // A phi's value waits in a scratch register, since phis assign at once.
      if (I.isTerminator())
        for (const BasicBlock *Successor : I.blocks())
          for (const Instruction &Phi : Successor->phis())
            if (unsigned Index = Phi.getIncomingIndex(Block);
                Index < Phi.blocks().size())
              Code.push_back({Action::Move, 0, scratchFor(Phi),
                              registerOf(Phi.getOperand(Index)), 0, &Phi});
      translate(I);
      if (WatchAfter)
        Code.push_back({.What = Action::Observe, .Source = &I});
    }
  }
  for (Command &C : llvm::drop_begin(Code, Result.Start)) {
    if (C.What == Action::Jump || C.What == Action::Branch)
      C.Result = Starts[C.Result];
    if (C.What == Action::Branch)
      C.B = Starts[C.B];
  }
  return std::move(Result);
}

Bytecode::Bytecode(const Module &M,
                   function_ref<bool(const Instruction &)> IsWatched) {
  SmallVector<const Function *> Called;
  auto NumberOf = [&](const Function *F) {
    auto [Entry, IsNew] = Numbers.try_emplace(F, Called.size());
    if (IsNew)
      Called.push_back(F);
    return Entry->second;
  };
  NumberOf(&M.getEntry());
  for (const Object *O : M.objects())
    if (O->Code)
      NumberOf(O->Code);
  Code.reserve(M.getEntry().getNumIds() * (IsWatched ? 2 : 1));
  while (Routines.size() < Called.size())
    Routines.push_back(
        FunctionCompiler(*Called[Routines.size()], Code, NumberOf, IsWatched)
            .compile());
}
