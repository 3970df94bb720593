//===- SlotIntervals.cpp - A quick proof, before SSA form -----------------===//

// Kildall's data-flow analysis, dense over the slots. A branch tells nothing
// about its operands, but is followed only one way if its test is decided. A
// value is known only within its own block, so a block's effect depends on the
// slots alone. Where there are too many blocks and slots for that, all blocks
// share one state, which a store can only widen.

#include "ts/Analysis/SlotIntervals.h"
#include "ts/Domains/Interval.h"

using namespace ts;

namespace {
class SlotIntervals {
public:
  explicit SlotIntervals(const Module &M)
      : M(M), F(M.getEntry()),
        NumSlots(M.globals().size() + F.locals().size()) {}
  bool prove();

private:
  enum class Status : uint8_t { Unreached, Changed, Done };

  Interval &slotOf(const Instruction &I) {
    const Slot &S = *I.getSlot();
    return Current[S.getIndex() + (S.isLocal() ? M.globals().size() : 0)];
  }
  Interval operandOf(const Instruction &I, unsigned Index) const;
  Interval apply(const Instruction &I) const;
  void flow(const BasicBlock &From, const BasicBlock &To);
  void store(const Instruction &I);
  bool visit(const BasicBlock &Block);
  bool proveWithOneState();

  const Module &M;
  const Function &F;
  size_t NumSlots;
  /// The globals and then the locals: now, and on entry to each block that has
  /// been reached.
  SmallVector<Interval, 64> Current;
  SmallVector<Interval, 1024> Entries;
  SmallVector<size_t, 64> EntryOf;
  SmallVector<Status, 64> Statuses;
  SmallVector<Interval, 512> Values;
  /// No block before this one has changed.
  unsigned Next = 0;
  bool HasOneState = false, HasWidened = false;
};
} // namespace

static Interval truthOf(bool MayBeFalse, bool MayBeTrue) {
  return {!MayBeFalse, MayBeTrue};
}
static bool mayBeFalse(Interval Test) { return Test != Interval(1, 1); }
static bool mayBeTrue(Interval Test) { return Test != Interval(0, 0); }

/// Whether each member of \p A is less than each of \p B, or at most that.
static bool isBelow(Interval A, Interval B, bool OrEqual) {
  return A.hasHigh() && B.hasLow() &&
         (OrEqual ? A.getHigh() <= B.getLow() : A.getHigh() < B.getLow());
}

static Interval getIntervalOf(const BigInt &Value) {
  return Value.isNumber() ? Interval::of(Value) : Interval();
}

Interval SlotIntervals::operandOf(const Instruction &I, unsigned Index) const {
  const Value *V = I.getOperand(Index);
  if (const auto *C = dyn_cast<Constant>(V))
    return getIntervalOf(C->getValue());
  const auto *Source = dyn_cast<Instruction>(V);
  return Source && Source->getParent() == I.getParent() ? Values[V->getId()]
                                                        : Interval();
}

Interval SlotIntervals::apply(const Instruction &I) const {
  Type Ty = I.getOperand(0)->getType();
  Interval A = operandOf(I, 0), B = operandOf(I, I.operands().size() - 1);
  if (Ty.isBool()) {
    if (I.is(Op::Not))
      return truthOf(mayBeTrue(A), mayBeFalse(A));
    if (I.is(Op::Or))
      return truthOf(mayBeFalse(A) && mayBeFalse(B),
                     mayBeTrue(A) || mayBeTrue(B));
  }
  if (!Ty.isInt() || A == Interval() || B == Interval())
    return {};
  bool MayDiffer = A != B || !A.isSingle(), MayMeet = !A.meet(B).isEmpty();
  switch (I.getOp()) {
  case Op::Add:
    return A + B;
  case Op::Sub:
    return A - B;
  case Op::Mul:
    return A * B;
  case Op::Neg:
    return -A;
  case Op::Eq:
    return truthOf(MayDiffer, MayMeet);
  case Op::Ne:
    return truthOf(MayMeet, MayDiffer);
  case Op::Lt:
  case Op::Le:
    return truthOf(!isBelow(A, B, I.is(Op::Le)), !isBelow(B, A, I.is(Op::Lt)));
  case Op::Gt:
  case Op::Ge:
    return truthOf(!isBelow(B, A, I.is(Op::Ge)), !isBelow(A, B, I.is(Op::Gt)));
  default:
    return {};
  }
}

void SlotIntervals::flow(const BasicBlock &From, const BasicBlock &To) {
  if (HasOneState)
    return;
  unsigned Id = To.getId();
  bool Changes = Statuses[Id] == Status::Unreached;
  if (Changes) {
    EntryOf[Id] = Entries.size();
    Entries.append(Current);
  } else {
    // Every cycle has an edge that leads back.
    bool Widens = Id <= From.getId();
    Interval *Old = &Entries.data()[EntryOf[Id]];
    for (size_t I = 0; I < NumSlots; ++I)
      if (Old[I] != Current[I] && !Old[I].includes(Current[I])) {
        Old[I] = Widens ? Old[I].widen(Current[I]) : Old[I].join(Current[I]);
        Changes = true;
      }
  }
  if (Changes) {
    Statuses[Id] = Status::Changed;
    Next = std::min(Next, Id);
  }
}

void SlotIntervals::store(const Instruction &I) {
  Interval &Old = slotOf(I), New = operandOf(I, 0);
  if (!HasOneState || I.getParent() == &F.getEntryBlock()) {
    Old = New;
  } else if (!Old.includes(New)) {
    Old = Old.widen(New);
    HasWidened = true;
  }
}

/// \returns false if an assertion may fail.
bool SlotIntervals::visit(const BasicBlock &Block) {
  for (const Instruction &I : Block) {
    switch (I.getOpcode()) {
    case Opcode::Apply:
      Values[I.getId()] = apply(I);
      break;
    case Opcode::Load:
      Values[I.getId()] = slotOf(I);
      break;
    case Opcode::Store:
      store(I);
      break;
    case Opcode::Assert:
      if (mayBeFalse(operandOf(I, 0)))
        return false;
      break;
    case Opcode::Call:
      return false;
    case Opcode::Br:
      flow(Block, *I.blocks()[0]);
      break;
    case Opcode::CondBr:
      if (mayBeTrue(operandOf(I, 0)))
        flow(Block, *I.blocks()[0]);
      if (mayBeFalse(operandOf(I, 0)))
        flow(Block, *I.blocks()[1]);
      break;
    default:
      Values[I.getId()] = {};
    }
  }
  return true;
}

bool SlotIntervals::proveWithOneState() {
  constexpr unsigned MaxSweeps = 4;
  HasOneState = true;
  // The entry runs once and before all else, so its stores overwrite.
  if (!visit(F.getEntryBlock()))
    return false;
  for (unsigned Sweep = 0; Sweep < MaxSweeps; ++Sweep) {
    if (!llvm::all_of(F.blocks().drop_front(),
                      [&](const BasicBlock *B) { return visit(*B); }))
      return false;
    if (!std::exchange(HasWidened, false))
      return true;
  }
  return false;
}

bool SlotIntervals::prove() {
  size_t NumBlocks = F.blocks().size();
  // The cost must stay linear in the size of a large function.
  size_t MaxCells = (1 << 15) + 2 * size_t(F.getNumIds()),
         MaxWork = 4 * MaxCells;
  for (const Slot *S : M.globals())
    Current.push_back(S->Initializer ? getIntervalOf(*S->Initializer)
                                     : Interval());
  Current.resize(NumSlots, Interval(0, 0));
  Values.resize(F.getNumIds());
  if (NumBlocks * NumSlots > MaxCells)
    return proveWithOneState();

  EntryOf.resize(NumBlocks);
  Statuses.resize(NumBlocks, Status::Unreached);
  flow(F.getEntryBlock(), F.getEntryBlock());

  for (size_t Work = 0; Next < NumBlocks; ++Work) {
    unsigned Id = Next++;
    if (Statuses[Id] != Status::Changed)
      continue;
    Statuses[Id] = Status::Done;
    std::copy_n(Entries.begin() + EntryOf[Id], NumSlots, Current.begin());
    Work += NumSlots;
    if (Work > MaxWork || !visit(*F.blocks()[Id]))
      return false;
  }
  return true;
}

bool ts::isSafeBySlotIntervals(const Module &M) {
  return SlotIntervals(M).prove();
}
