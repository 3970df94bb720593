//===- PointerUses.cpp - What a function does with a pointer --------------===//

#include "PointerUses.h"
#include "ts/IR/IRBuilder.h"
#include "llvm/ADT/DenseSet.h"

using namespace ts::c;

using ValueSet = llvm::DenseSet<const ts::Value *>;

static ValueSet findBasedOn(ts::Function &F, ts::ArrayRef<ts::Value *> Roots) {
  ValueSet Based(Roots.begin(), Roots.end());
  llvm::DenseSet<const ts::Slot *> Holders;
  auto IsBased = [&](const ts::Value *V) { return Based.contains(V); };
  for (size_t Known = 0; Known != Based.size() + Holders.size();) {
    Known = Based.size() + Holders.size();
    for (const ts::BasicBlock *Block : F.blocks())
      for (const ts::Instruction &I : *Block) {
        bool Derives = I.is(ts::Opcode::Offset) || I.is(ts::Opcode::Phi) ||
                       I.is(ts::Op::Ite);
        if (I.is(ts::Opcode::Store) && IsBased(I.getOperand(0)))
          Holders.insert(I.getSlot());
        else if (I.is(ts::Opcode::Load)
                     ? Holders.contains(I.getSlot())
                     : Derives && llvm::any_of(I.operands(), IsBased))
          Based.insert(&I);
      }
  }
  return Based;
}

/// Whether \p I calls a function of the library whose third argument says how
/// far it goes.
static bool callsWithLength(const ts::Instruction &I) {
  return I.is(ts::Opcode::Call) && I.operands().size() == 3 &&
         !isProcedure(*I.getCallee()) &&
         llvm::is_contained(
             {"memcpy", "memmove", "memset", "memcmp", "strncpy"},
             I.getCallee()->getLabel());
}

static std::optional<PointerUse>
describeUse(ts::Instruction &I, unsigned Position, bool IsWritable) {
  using enum ts::Opcode;
  ts::Value *Pointer = I.getOperand(Position);
  ts::IRBuilder B = ts::IRBuilder::before(I);
  if (Position == 0 && (I.is(LoadFrom) || I.is(StoreTo))) {
    ts::Type Moved = (I.is(StoreTo) ? I.getOperand(1) : &I)->getType();
    return PointerUse{
        &I, Pointer,
        B.getOffset(B.getFunction().getModule().Memory->getBytes(Moved)),
        I.is(StoreTo)};
  }
  if (I.is(Copy) || I.is(Fill) || callsWithLength(I))
    return PointerUse{&I, Pointer, I.getOperand(2), Position == 0};
  if (I.is(Call) || I.is(CallPointer) || I.is(StoreTo) || I.is(ToInteger) ||
      (I.is(Store) && !I.getSlot()->isLocal()))
    return PointerUse{&I, Pointer, nullptr, IsWritable};
  return std::nullopt;
}

std::vector<PointerUse> ts::c::findUses(ts::Function &F,
                                        ts::ArrayRef<ts::Value *> Roots,
                                        bool IsWritable) {
  ValueSet Based = findBasedOn(F, Roots);
  std::vector<PointerUse> Uses;
  for (ts::BasicBlock *Block : F.blocks())
    for (ts::Instruction &I : *Block)
      for (auto [Position, Operand] : llvm::enumerate(I.operands()))
        if (std::optional<PointerUse> Use =
                Based.contains(Operand) ? describeUse(I, Position, IsWritable)
                                        : std::nullopt)
          Uses.push_back(*Use);
  return Uses;
}
