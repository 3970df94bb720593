//===- Refinement.cpp - Bounds on addresses, and targets of jumps ---------===//

#include "Lowering.h"
#include "Reach.h"
#include "ts/Analysis/RangeAnalysis.h"

using namespace ts;
using namespace ts::binary;

namespace {
/// Lists the numbers that a value can be. A list that is too short does no
/// harm, since a switch has a default.
class Enumerator {
public:
  using Numbers = std::set<int64_t>;
  explicit Enumerator(const RangeAnalysis *Ranges) : Ranges(Ranges) {}
  /// Empty if there are too many.
  const Numbers &list(const Value *V, unsigned Depth = 0);
  /// Whether the list of \p V is all that it can be.
  bool isListed(const Value *V) const { return Complete.contains(V); }

private:
  static constexpr size_t MaxNumbers = 1024, MaxDepth = 64;
  Numbers listByOperands(const Instruction &I, unsigned Depth);
  Numbers listByRange(const Value *V) const;

  const RangeAnalysis *Ranges;
  std::map<const Value *, Numbers> Known;
  llvm::DenseSet<const Value *> Complete;
};

/// Finds what an address comes to if all that varies in it is zero. That is the
/// device, in an access to one of an array of registers or of ports.
class BaseFinder {
public:
  const std::set<uint64_t> &find(const Value *V, unsigned Depth = 0);

private:
  static constexpr size_t MaxBases = 64, MaxDepth = 256;
  std::map<const Value *, std::set<uint64_t>> Known;
};
} // namespace

const std::set<uint64_t> &BaseFinder::find(const Value *V, unsigned Depth) {
  auto [Entry, IsNew] = Known.try_emplace(V);
  std::set<uint64_t> &Result = Entry->second, Found;
  if (!IsNew)
    return Result;
  if (Depth > MaxDepth || !V->getType().isBits() ||
      V->getType().getWidth() > 64)
    return Result = {0};
  const uint64_t Mask = llvm::maxUIntN(V->getType().getWidth());
  if (const auto *Number = dyn_cast<Constant>(V))
    return Result = {Number->getValue().getSmall() & Mask};
  const auto &I = *cast<Instruction>(V);
  bool IsSum = I.is(Op::Add) || I.is(Op::Sub) || I.is(Op::Or);
  bool IsScaled =
      (I.is(Op::Shl) || I.is(Op::LShr) || I.is(Op::Mul) || I.is(Op::And)) &&
      isa<Constant>(I.getOperand(1));
  if (I.is(Opcode::Phi) || I.is(Op::Ite)) {
    for (const Value *Choice : I.operands().drop_front(I.is(Op::Ite)))
      for (uint64_t Base : find(Choice, Depth + 1))
        Found.insert(Base);
  } else if (IsSum || IsScaled ||
             (I.is(Opcode::Apply) && isConversion(I.getOp()))) {
    Type From = I.getOperand(0)->getType();
    for (uint64_t A : find(I.operands().front(), Depth + 1))
      for (uint64_t B : find(I.operands().back(), Depth + 1))
        Found.insert(evaluate(I.getOp(), I.getType(), From,
                              normalize(From, int64_t(A)),
                              normalize(From, int64_t(B)))
                         .getSmall() &
                     Mask);
  } else {
    Found.insert(0);
  }
  // Small numbers are only offsets.
  while (Found.size() > MaxBases)
    Found.erase(Found.begin());
  return Result = std::move(Found);
}

static bool addBases(const Program &P, Site &S,
                     const std::set<uint64_t> &Found) {
  // Anything smaller may be an offset from a pointer.
  constexpr uint64_t Large = 1 << 24;
  if (S.Operand->From & (origin::Frames | origin::Heap))
    return false;
  size_t Before = S.Bases.size();
  for (uint64_t Base : Found)
    if (Base >= Large && Base <= P.Machine.wrap(-Large) &&
        (P.Memory.isDevice(rangeAt(Base, MaxBoundedBytes)) ||
         P.Memory.isBorrowed(Base)))
      S.Bases.insert(Base);
  return !Before && !S.Bases.empty();
}

Enumerator::Numbers Enumerator::listByOperands(const Instruction &I,
                                               unsigned Depth) {
  Numbers Found;
  if (I.is(Opcode::Phi) || I.is(Op::Ite)) {
    for (const Value *V : I.operands().drop_front(I.is(Op::Ite)))
      for (int64_t Number : list(V, Depth))
        Found.insert(Number);
    return Found;
  }
  if (!I.is(Opcode::Apply) || I.is(Op::Read) || I.is(Op::Write))
    return {};
  const Value *A = I.operands().front(), *B = I.operands().back();
  const Numbers &Left = list(A, Depth), &Right = list(B, Depth);
  if (A != B && Left.size() * Right.size() > MaxNumbers)
    return {};
  for (int64_t X : Left)
    for (int64_t Y : A == B ? Numbers{X} : Right)
      Found.insert(
          evaluate(I.getOp(), I.getType(), A->getType(), X, Y).getSmall());
  return Found;
}

Enumerator::Numbers Enumerator::listByRange(const Value *V) const {
  Range Possible = Ranges ? Ranges->getRange(V) : Range();
  Interval Bounds = Possible.getBounds();
  int64_t Stride = std::max<int64_t>(Possible.getCongruence().getModulus(), 1);
  Numbers Found;
  if (!Possible.isEmpty() && Bounds.hasLow() && Bounds.hasHigh() &&
      Bounds.getHigh() <= INT64_MAX - Stride &&
      (uint64_t(Bounds.getHigh()) - Bounds.getLow()) / Stride < MaxNumbers)
    for (int64_t N = Bounds.getLow(); N <= Bounds.getHigh(); N += Stride)
      Found.insert(N);
  return Found;
}

const Enumerator::Numbers &Enumerator::list(const Value *V, unsigned Depth) {
  auto [Entry, IsNew] = Known.try_emplace(V);
  Numbers &Found = Entry->second;
  if (!IsNew || Depth > MaxDepth || !V->getType().isBits() ||
      V->getType().getWidth() > 64)
    return Found;
  if (const auto *Number = dyn_cast<Constant>(V)) {
    Complete.insert(V);
    return Found = {Number->getValue().getSmall()};
  }
  const auto &I = *cast<Instruction>(V);
  Numbers Listed = listByOperands(I, Depth + 1);
  bool IsComplete =
      llvm::all_of(I.operands().drop_front(I.is(Op::Ite)),
                   [&](const Value *Operand) { return isListed(Operand); });
  if (Ranges)
    std::erase_if(Listed,
                  [&](int64_t N) { return !Ranges->getRange(V).contains(N); });
  if (Listed.empty() || Listed.size() > MaxNumbers) {
    Listed = listByRange(V);
    IsComplete = true;
  }
  if (IsComplete && !Listed.empty())
    Complete.insert(V);
  return Found = std::move(Listed);
}

static bool coverAddresses(Site &S, const Range &Found, Type Word) {
  constexpr unsigned MaxGrowths = 4;
  Range Joined = S.Addresses.isEmpty() ? Found : S.Addresses.join(Found, Word);
  if (Found.isEmpty() || Joined == S.Addresses || S.NumGrowths > MaxGrowths)
    return false;
  S.Addresses = ++S.NumGrowths > MaxGrowths ? Range::getFull(Word) : Joined;
  return true;
}

static bool addCases(Site &S, const Enumerator::Numbers &Found, Type Word) {
  std::set<uint64_t> Tested = S.Tested;
  for (int64_t Number : Found)
    Tested.insert(Number & llvm::maxUIntN(Word.getWidth()));
  if (Tested.size() > S.MaxTested || Tested == S.Tested)
    return false;
  S.Tested = std::move(Tested);
  return true;
}

/// The values that depend on a load whose addresses are not known yet.
static llvm::DenseSet<const Value *> findPremature(Function &F) {
  llvm::DenseSet<const Value *> Found;
  for (size_t Before = -1; std::exchange(Before, Found.size()) != Found.size();)
    for (const BasicBlock *Block : F.blocks())
      for (const Instruction &I : *Block)
        if ((I.is(Opcode::Havoc) && I.getName() == UnreachedLoad) ||
            llvm::any_of(I.operands(),
                         [&](const Value *V) { return Found.contains(V); }))
          Found.insert(&I);
  return Found;
}

/// A switch may test 32 bits of a register, and then index by all 64. A
/// widening that is repeated after the test gets the range that the test left.
static void repeatWidenings(Function &F) {
  std::vector<Instruction *> Users = F.collect(Opcode::Apply);
  for (Instruction *User : Users)
    for (Value *&V : User->operands())
      if (auto *Wide = dyn_cast<Instruction>(V);
          Wide && (Wide->is(Op::ZExt) || Wide->is(Op::SExt)) &&
          Wide->getType().getWidth() == 64 &&
          Wide->getParent() != User->getParent())
        V = IRBuilder::before(*User).createOp(
            Wide->getOp(), {Wide->getOperand(0)}, Wide->getType());
}

static bool refineFunction(const Program &P, Function &F,
                           const Probes &Inserted) {
  repeatWidenings(F);
  // A copy gets the range that its operand has just there.
  std::vector<Instruction *> Outputs = F.collect(Opcode::Output);
  for (Instruction *Probe : Outputs) {
    Value *&V = Probe->operands()[0];
    V = IRBuilder::before(*Probe).createOp(Op::Add,
                                           {V, F.getConstant(V->getType(), 0)});
  }
  CFG Graph(F);
  LoopNest Nest(Graph);
  std::optional<RangeAnalysis> Ranges;
  if (Nest.isWalkable())
    Ranges.emplace(Nest);
  Enumerator Lister(Ranges ? &*Ranges : nullptr);
  BaseFinder Bases;

  auto Refine = [&](const Instruction *Probe) {
    Site &S = *Inserted.lookup(Probe);
    const Value *V = Probe->getOperand(0);
    if (Ranges && !Ranges->isReachable(Probe->getParent()))
      return false;
    if (!S.isAccess()) {
      const Enumerator::Numbers &Listed = Lister.list(V);
      return (S.MaxTested && addCases(S, Listed, V->getType())) ||
             ((!Lister.isListed(V) || Listed.size() > S.Tested.size()) &&
              S.admitDefault());
    }
    bool IsNewDevice = addBases(P, S, Bases.find(V));
    return coverAddresses(
               S, Ranges ? Ranges->getRange(V) : Range::getFull(V->getType()),
               V->getType()) ||
           IsNewDevice;
  };
  // Findings are never taken back, so those that may yet improve wait.
  llvm::DenseSet<const Value *> Premature = findPremature(F);
  bool Grew = false;
  for (const Instruction *Probe : Outputs)
    Grew |= !Premature.contains(Probe) && Refine(Probe);
  for (bool OfAccesses : {true, false})
    if (!Grew)
      for (const Instruction *Probe : Outputs)
        Grew |=
            Inserted.lookup(Probe)->isAccess() == OfAccesses && Refine(Probe);
  return Grew;
}

void binary::refine(Program &P) {
  if (llvm::none_of(P.Routines, [](const Routine &R) {
        return llvm::any_of(R.Sites, std::mem_fn(&Site::isVariable));
      }))
    return;
  Footprint Own;
  Own.add(P);
  Probes Inserted;
  std::unique_ptr<Module> M = lower(P, Own, &Inserted);
  for (Function *F : M->functions())
    P.HasGrown |= refineFunction(P, *F, Inserted);
}
