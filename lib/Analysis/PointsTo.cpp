//===- PointsTo.cpp - Where each pointer may point ------------------------===//

// Each sweep passes pointees along every instruction, until none is new. The
// offsets of a value that keeps growing are widened.
//
// A site is exposed if a pointer to it is converted to a number, or if its
// bytes are used other than as one aligned pointer. A number may in turn become
// a pointer to any exposed site.

#include "ts/Analysis/PointsTo.h"
#include "ts/Analysis/CallGraph.h"
#include "ts/Analysis/RangeAnalysis.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Support/SaveAndRestore.h"
#include "llvm/Support/raw_ostream.h"

using namespace ts;

/// How often something may grow before it is widened.
static constexpr unsigned Patience = 3;

std::optional<uint64_t> AllocationSite::getConstantSize() const {
  if (!Alloc)
    return Global ? Global->Size : 0;
  const auto *Size = dyn_cast<Constant>(Alloc->getOperand(0));
  return Size ? std::optional<uint64_t>(
                    std::max<int64_t>(Size->getValue().getSmall(), 0))
              : std::nullopt;
}

class PointsTo::Solver {
public:
  Solver(PointsTo &Facts, const Module &M)
      : Facts(Facts), M(M), Word(M.Memory->getOffsetType()),
        WordBytes(M.Memory->getPointerBytes()) {}
  void run(ArrayRef<Object *> Shared);

private:
  void addObjects(ArrayRef<Object *> Shared);
  void reach(const Function &F);
  void set(bool &Flag) { HasChanged |= !std::exchange(Flag, true); }
  /// \returns whether \p To grew.
  bool include(Pointees &To, const Pointees &More, bool Widens = false);
  void define(const Value *V, Pointees More, bool MayWiden = true);
  void expose(const Pointees &Set);
  Pointees getExposed() const;
  Pointees shift(Pointees Set, const Range &Bytes) const;

  void visit(const Instruction &I);
  void visitCall(const Instruction &Call, const Function &Callee,
                 ArrayRef<Value *> Arguments);
  void visitComparison(const Instruction &I);
  void visitLoad(const Instruction &I);
  void visitStore(const Instruction &I);
  void visitCopy(const Instruction &I);
  void storePointer(unsigned Site, const Extent &Where, const Pointees &Stored);

  PointsTo &Facts;
  const Module &M;
  const Type Word;
  const unsigned WordBytes;
  llvm::SetVector<const Function *> Reached;
  std::vector<const Instruction *> Instructions;
  llvm::DenseMap<const Instruction *, unsigned> SiteOf;
  llvm::DenseMap<const Slot *, Pointees> Slots;
  std::map<std::pair<const Function *, size_t>, Pointees> Returned;
  llvm::DenseMap<const Value *, unsigned> NumGrowths;
  bool HasChanged = false;
};

static const Pointees &getNull() {
  static const Pointees Null{{PointsTo::NoObject, Range::of(0)}};
  return Null;
}

bool PointsTo::Solver::include(Pointees &To, const Pointees &More,
                               bool Widens) {
  bool Grew = false;
  for (const auto &[Site, Offsets] : More) {
    auto [Known, IsNew] = To.try_emplace(Site, Offsets);
    Range &Old = Known->second;
    if (!IsNew && Old.includes(Offsets, Word))
      continue;
    Range New = Widens ? Old.widen(Offsets, Word) : Old.join(Offsets, Word);
    Grew |= IsNew || New != Old;
    Old = New;
  }
  HasChanged |= Grew;
  return Grew;
}

void PointsTo::Solver::define(const Value *V, Pointees More, bool MayWiden) {
  unsigned &Growths = NumGrowths[V];
  Growths += include(Facts.Pointers[V], More, MayWiden && Growths >= Patience);
}

void PointsTo::Solver::expose(const Pointees &Set) {
  for (unsigned Site : llvm::make_first_range(Set))
    if (Site != NoObject && !Facts.Sites[Site].IsShared)
      set(Facts.Sites[Site].IsExposed);
}

Pointees PointsTo::Solver::getExposed() const {
  Pointees Set;
  for (auto [Number, Site] : llvm::enumerate(Facts.Sites))
    if (Site.IsExposed || Site.IsOutside || Number == NoObject)
      Set[Number] = Range::getFull(Word);
  return Set;
}

Pointees PointsTo::Solver::shift(Pointees Set, const Range &Bytes) const {
  if (Bytes.isEmpty())
    return {};
  for (Range &Offsets : llvm::make_second_range(Set))
    Offsets = Range::apply(Op::Add, Word, Word, Offsets, Bytes);
  return Set;
}

void PointsTo::Solver::storePointer(unsigned Site, const Extent &Where,
                                    const Pointees &Stored) {
  Use &Here = Facts.Uses[Site][Where];
  set(Here.StoresPointer);
  include(Here.Stored, Stored);
  if (!Where.isCongruent(0, WordBytes) || Facts.Sites[Site].IsShared) {
    set(Here.StoresAddress);
    expose(Stored);
  }
}

void PointsTo::Solver::addObjects(ArrayRef<Object *> Shared) {
  Facts.Sites.emplace_back();
  for (const Object *O : M.objects())
    Facts.Sites.push_back(
        {.Global = O, .StartsWithAddresses = !Shared.empty() && !O->Bytes});
  for (const Object *O : Shared) {
    Facts.Sites[O->getIndex() + 1].IsShared = true;
    Facts.Sites[O->getIndex() + 1].IsOutside = O == Shared.front();
  }
  Facts.Uses.resize(Facts.Sites.size());
  for (const Object *O : M.objects())
    for (const Object::Reference &R : O->References)
      storePointer(
          O->getIndex() + 1, {R.At, R.At, 0, WordBytes},
          {{R.To->getIndex() + 1, Range::of(normalize(Word, R.Offset))}});
}

/// Whether no way leads from \p Alloc round \p Nest's loops back to it, but
/// through a `free` of just that pointer.
static bool isFreedInTime(const Instruction &Alloc, const LoopNest &Nest) {
  auto Frees = [&](const Instruction &I) {
    return I.is(Opcode::Free) && I.getOperand(0) == &Alloc;
  };
  const BasicBlock *Home = Alloc.getParent();
  const Loop *Outermost = &Nest.getLoopFor(Home);
  while (Outermost->Parent && Outermost->Parent->Parent)
    Outermost = Outermost->Parent;
  llvm::SetVector<const BasicBlock *> Unfreed;
  Unfreed.insert(Home);
  for (size_t Next = 0; Next < Unfreed.size(); ++Next)
    if (llvm::none_of(*Unfreed[Next], Frees))
      for (const BasicBlock *Successor : Unfreed[Next]->successors()) {
        if (Successor == Home)
          return false;
        if (Nest.contains(*Outermost, Successor))
          Unfreed.insert(Successor);
      }
  return true;
}

void PointsTo::Solver::reach(const Function &F) {
  if (!Reached.insert(&F))
    return;
  HasChanged = true;
  CFG Graph(F);
  LoopNest Nest(Graph);
  std::optional<RangeAnalysis> Ranges;
  if (Nest.isWalkable())
    Ranges.emplace(Nest);
  bool RunsOnce =
      &F == &M.getEntry() && Graph.isReducible() &&
      !llvm::is_contained(findCallees(F), &F) &&
      llvm::none_of(M.objects(), [&](const Object *O) { return O->Code; });

  for (const BasicBlock *Block : Graph.blocks())
    for (const Instruction &I : *Block) {
      if (I.is(Opcode::Alloc)) {
        SiteOf[&I] = Facts.Sites.size();
        Facts.Sites.push_back(
            {.Alloc = &I,
             .IsRepeated = !RunsOnce || Nest.getLoopFor(Block).Parent});
        Facts.Sites.back().IsExclusive =
            RunsOnce && Facts.Sites.back().IsRepeated && isFreedInTime(I, Nest);
        Facts.Uses.emplace_back();
      }
      if (Ranges && !Ranges->isReachable(Block))
        continue;
      if (Ranges &&
          (I.is(Opcode::Offset) || I.is(Opcode::Copy) || I.is(Opcode::Fill)))
        if (const Value *Number = I.operands().back(); isa<Instruction>(Number))
          Facts.Numbers[Number] = Ranges->getRange(Number);
      if (I.usesMemory() || I.getType().isPointer() || I.is(Opcode::Call) ||
          llvm::any_of(I.operands(),
                       [](const Value *V) { return V->getType().isPointer(); }))
        Instructions.push_back(&I);
    }
}

void PointsTo::Solver::visitCall(const Instruction &Call,
                                 const Function &Callee,
                                 ArrayRef<Value *> Arguments) {
  reach(Callee);
  for (auto [Parameter, Passed] :
       llvm::zip_equal(Callee.arguments(), Arguments))
    if (Passed->getType().isPointer())
      define(Parameter, Facts.getPointees(Passed));
  for (auto [Index, Result] : llvm::enumerate(Call.getResults()))
    if (Result->getType().isPointer())
      define(Result, Returned[{&Callee, Index}]);
}

/// The caller may have had the address of one of the module's objects.
void PointsTo::Solver::visitComparison(const Instruction &I) {
  for (unsigned Given : {0, 1})
    if (llvm::any_of(Facts.getPointees(I.getOperand(Given)), [&](auto &Entry) {
          return Facts.Sites[Entry.first].IsOutside;
        }))
      for (const auto &Other : Facts.getPointees(I.getOperand(1 - Given)))
        if (Facts.Sites[Other.first].Global)
          expose({Other});
}

void PointsTo::Solver::visitLoad(const Instruction &I) {
  bool IsPointer = I.getType().isPointer();
  // Bytes that nothing has written point to no object.
  Pointees Loaded{{NoObject, Range::getFull(Word)}};
  auto Add = [&](const Pointees &More) {
    llvm::SaveAndRestore Temporary(HasChanged);
    include(Loaded, More);
  };
  for (const auto &[Site, Where] : Facts.getExtents(I)) {
    Use &Here = Facts.Uses[Site][Where];
    set(IsPointer ? Here.LoadsPointer : Here.LoadsNumber);
    bool SeesBytes = !IsPointer || Facts.mayHoldAddress(Site, Where);
    Facts.Uses[Site].forOverlapping(Where,
                                    [&](const Extent &, const Use &Other) {
                                      if (SeesBytes)
                                        expose(Other.Stored);
                                      else
                                        Add(Other.Stored);
                                    });
    if (IsPointer && SeesBytes)
      Add(getExposed());
  }
  if (IsPointer)
    define(&I, std::move(Loaded));
}

void PointsTo::Solver::visitStore(const Instruction &I) {
  const Value *Stored = I.getOperand(1);
  for (const auto &[Site, Where] : Facts.getExtents(I)) {
    if (Stored->getType().isPointer()) {
      storePointer(Site, Where, Facts.getPointees(Stored));
      continue;
    }
    Use &Here = Facts.Uses[Site][Where];
    set(Here.StoresNumber);
    bool IsNull =
        isa<Constant>(Stored) && cast<Constant>(Stored)->getValue().isZero() &&
        Where.Width % WordBytes == 0 && Where.isCongruent(0, WordBytes);
    if (!IsNull)
      set(Here.StoresAddress);
  }
}

void PointsTo::Solver::visitCopy(const Instruction &I) {
  Range Length = Facts.getRange(I.getOperand(2));
  if (Length.isEmpty())
    return;
  const Range AnyWord(Interval(0, 1 << 30), Congruence::get(WordBytes, 0));
  // Copies in a cycle could shift their own results for ever.
  bool Widens = NumGrowths[&I] >= Patience,
       HadChanged = std::exchange(HasChanged, false);
  for (const auto &[From, Starts] : Facts.getExtents(I.getOperand(1), 1)) {
    uint64_t End =
        Length.isSingle() && Length.getSingle() > 0
            ? llvm::SaturatingAdd<uint64_t>(Starts.Last, Length.getSingle())
            : UINT64_MAX;
    SmallVector<std::pair<Extent, Pointees>> Moved;
    Facts.Uses[From].forOverlapping(
        {Starts.First, std::min<uint64_t>(End - 1, INT64_MAX), 1, 1},
        [&](const Extent &Where, const Use &There) {
          if (There.StoresPointer)
            Moved.emplace_back(Where, There.Stored);
        });
    for (const auto &[Where, Stored] : Moved) {
      bool IsExact = Length.isSingle() && Starts.isSingle() && Where.isSingle();
      Range Delta =
          IsExact ? Range::of(int64_t(Where.First - Starts.First)) : AnyWord;
      for (const auto &[To, Offsets] :
           shift(Facts.getPointees(I.getOperand(0)), Delta)) {
        std::optional<uint64_t> Size = Facts.Sites[To].getConstantSize();
        if (auto Landing =
                Extent::get(Widens ? AnyWord : Offsets, WordBytes,
                            Size.value_or(Facts.Machine.getMaxSize())))
          storePointer(To, *Landing, Stored);
      }
    }
  }
  NumGrowths[&I] += HasChanged;
  HasChanged |= HadChanged;
}

void PointsTo::Solver::visit(const Instruction &I) {
  auto Of = [&](unsigned Index) -> const Pointees & {
    return Facts.getPointees(I.getOperand(Index));
  };
  switch (I.getOpcode()) {
  case Opcode::Address:
    return define(&I, {{I.getObject()->getIndex() + 1, Range::of(0)}});
  case Opcode::Alloc:
    return define(&I, {{SiteOf.at(&I), Range::of(0)}});
  case Opcode::Offset:
    return define(&I, shift(Of(0), Facts.getRange(I.getOperand(1))),
                  /*MayWiden=*/false);
  case Opcode::Apply:
  case Opcode::Phi:
    if (I.is(Op::Eq) || I.is(Op::Ne))
      return visitComparison(I);
    for (const Value *Operand : I.operands())
      if (I.getType().isPointer() && Operand->getType().isPointer())
        define(&I, Facts.getPointees(Operand), /*MayWiden=*/I.is(Opcode::Phi));
    return;
  case Opcode::Load:
    define(&I, getNull());
    return define(&I, Slots[I.getSlot()]);
  case Opcode::Store:
    include(Slots[I.getSlot()], Of(0));
    return;
  case Opcode::ToInteger:
    return expose(Of(0));
  case Opcode::ToPointer:
    return define(&I, getExposed());
  case Opcode::Free:
    for (unsigned Site : llvm::make_first_range(Of(0)))
      Facts.Sites[Site].IsFreed |= Facts.Sites[Site].Alloc != nullptr;
    return;
  case Opcode::LoadFrom:
    return visitLoad(I);
  case Opcode::StoreTo:
    return visitStore(I);
  case Opcode::Copy:
    return visitCopy(I);
  case Opcode::Call:
    return visitCall(I, *I.getCallee(), I.operands());
  case Opcode::CallPointer:
    for (const auto &[Site, Offsets] : Pointees(Of(0)))
      if (const Object *O = Facts.Sites[Site].Global;
          O && O->Code && O->Code->accepts(I))
        visitCall(I, *O->Code, I.operands().drop_front());
    return;
  case Opcode::Ret:
    for (auto [Index, V] : llvm::enumerate(I.operands()))
      if (V->getType().isPointer())
        include(Returned[{&I.getParent()->getFunction(), Index}],
                Facts.getPointees(V));
    return;
  default:
    return;
  }
}

void PointsTo::Solver::run(ArrayRef<Object *> Shared) {
  addObjects(Shared);
  reach(M.getEntry());
  while (std::exchange(HasChanged, false))
    // NOLINTNEXTLINE(modernize-loop-convert): a call adds to the list.
    for (size_t Next = 0; Next < Instructions.size(); ++Next)
      visit(*Instructions[Next]);
}

PointsTo::PointsTo(const Module &M, ArrayRef<Object *> Shared)
    : Machine(*M.Memory) {
  Solver(*this, M).run(Shared);
}

const Pointees &PointsTo::getPointees(const Value *Pointer) const {
  static const Pointees Unreached;
  if (isa<Constant>(Pointer))
    return getNull();
  auto Found = Pointers.find(Pointer);
  return Found == Pointers.end() ? Unreached : Found->second;
}

Range PointsTo::getRange(const Value *V) const {
  if (const auto *Number = dyn_cast<Constant>(V);
      Number && !V->getType().isArray())
    return Range::of(Number->getValue());
  auto Found = Numbers.find(V);
  return Found == Numbers.end() ? Range::getFull(V->getType()) : Found->second;
}

SmallVector<std::pair<unsigned, Extent>, 2>
PointsTo::getExtents(const Value *Pointer, unsigned Width,
                     uint64_t Delta) const {
  Type Word = Machine.getOffsetType();
  SmallVector<std::pair<unsigned, Extent>, 2> Found;
  for (const auto &[Site, Offsets] : getPointees(Pointer))
    if (Sites[Site].IsShared)
      Found.emplace_back(Site,
                         Extent{0, Machine.getMaxSize() - Width, 1, Width});
    else if (auto Where = Extent::get(
                 Delta ? Range::apply(Op::Add, Word, Word, Offsets,
                                      Range::of(int64_t(Delta)))
                       : Offsets,
                 Width,
                 Sites[Site].getConstantSize().value_or(Machine.getMaxSize())))
      Found.emplace_back(Site, *Where);
  return Found;
}

SmallVector<std::pair<unsigned, Extent>, 2>
PointsTo::getExtents(const Instruction &Access) const {
  auto Found = getExtents(Access.getOperand(0),
                          Machine.getBytes(getAccessedType(Access)));
  if (Access.is(Opcode::StoreTo))
    llvm::erase_if(Found, [&](const auto &Part) {
      return !Sites[Part.first].isWritable();
    });
  return Found;
}

bool PointsTo::mayHoldAddress(unsigned Site, const Extent &Where) const {
  bool May = Sites[Site].StartsWithAddresses ||
             !Where.isCongruent(0, Machine.getPointerBytes());
  Uses[Site].forOverlapping(Where, [&](const Extent &, const Use &Other) {
    May |= Other.StoresAddress;
  });
  return May;
}

void PointsTo::dump() const {
  for (const auto &[Pointer, Set] : Pointers) {
    llvm::errs() << '%' << Pointer->getName() << " (" << Pointer->getId()
                 << ") ->";
    for (const auto &[Site, Offsets] : Set)
      llvm::errs() << " site " << Site << " at " << Offsets.getBounds().getLow()
                   << ".." << Offsets.getBounds().getHigh() << " step "
                   << Offsets.getCongruence().getModulus() << ';';
    llvm::errs() << '\n';
  }
}
