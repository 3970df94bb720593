//===- RangeAnalysis.cpp - The range of every value -----------------------===//

#include "ts/Analysis/RangeAnalysis.h"

using namespace ts;

/// How far a condition is followed back into its operands.
static constexpr unsigned NarrowingDepth = 4;

class RangeAnalysis::Solver {
public:
  Solver(RangeAnalysis &Facts, const LoopNest &Nest,
         ArrayRef<const Value *> Watched)
      : Facts(Facts), Nest(Nest), Graph(Nest.getCFG()), Watched(Watched),
        Scopes(Facts.Reached.size()), Loops(Nest.loops().size()),
        FirstIncoming(Facts.Values.size()),
        Fuel(20000 + 32 * Facts.Values.size()) {}
  void solve();

  void visitBlock(BasicBlock &Block);
  void enterLoop(const Loop &L);
  bool repeatLoop(const Loop &L);

private:
  using Narrowed = std::pair<unsigned, Range>;
  /// What a block knows beyond its parent, which is its only live predecessor
  /// or else its dominator.
  struct Scope {
    const BasicBlock *Parent = nullptr;
    SmallVector<Narrowed, 0> Known;
    bool IsOpen = false;
    size_t UndoSize = 0;
  };
  struct LoopProgress {
    unsigned Rounds = 0;
    bool WasNarrowed = false;
  };

  void openScope(const BasicBlock *Block);
  void closeScopesAbove(const BasicBlock *Block);
  void moveTo(const BasicBlock *Block);
  void undoTo(size_t Size);

  bool narrow(const Value *V, const Range &To, unsigned Depth = NarrowingDepth);
  bool narrowOperands(const Instruction &I, const Range &Result,
                      unsigned Depth);
  bool narrowBits(const Instruction &I, const Range &Result, unsigned Depth);
  bool assumeComparison(Op O, const Value *A, const Value *B, unsigned Depth);
  bool assumeUnsigned(const Value *Small, const Value *Large, bool IsStrict,
                      unsigned Depth);
  bool assumeEdge(const BasicBlock &From, const BasicBlock &To);
  Range joinIncoming(const Instruction &Phi,
                     const Loop *ExceptFrom = nullptr) const;
  Range transfer(const Instruction &I) const;
  bool enterBlock(const BasicBlock &Block);
  void leaveBlock(const BasicBlock &Block);

  RangeAnalysis &Facts;
  const LoopNest &Nest;
  const CFG &Graph;
  ArrayRef<const Value *> Watched;
  std::vector<Scope> Scopes;
  SmallVector<const BasicBlock *, 32> OpenScopes;
  SmallVector<Narrowed, 16> Undo;
  std::vector<LoopProgress> Loops;
  /// The range of each operand of each phi, as it leaves its predecessor.
  std::vector<Range> Incoming;
  std::vector<unsigned> FirstIncoming;
  /// Deep nests take exponential time. Without fuel, loops forget everything.
  int64_t Fuel;
  /// Whether a loop was left unfinished, for its outermost one to go over.
  bool HasUnfinishedLoop = false;
};

void RangeAnalysis::Solver::undoTo(size_t Size) {
  for (; Undo.size() > Size; Undo.pop_back())
    Facts.Values[Undo.back().first] = Undo.back().second;
}

void RangeAnalysis::Solver::openScope(const BasicBlock *Block) {
  Scope &S = Scopes[Block->getId()];
  S.IsOpen = true;
  S.UndoSize = Undo.size();
  OpenScopes.push_back(Block);
  for (const auto &[Id, Known] : S.Known)
    Undo.push_back({Id, std::exchange(Facts.Values[Id], Known)});
}

void RangeAnalysis::Solver::closeScopesAbove(const BasicBlock *Block) {
  while (!OpenScopes.empty() && OpenScopes.back() != Block) {
    Scope &S = Scopes[OpenScopes.pop_back_val()->getId()];
    S.IsOpen = false;
    undoTo(S.UndoSize);
  }
}

void RangeAnalysis::Solver::moveTo(const BasicBlock *Block) {
  SmallVector<const BasicBlock *> ToOpen;
  for (; Block && !Scopes[Block->getId()].IsOpen;
       Block = Scopes[Block->getId()].Parent)
    ToOpen.push_back(Block);
  closeScopesAbove(Block);
  for (const BasicBlock *Next : llvm::reverse(ToOpen))
    openScope(Next);
}

/// \returns false if \p V cannot lie in \p To.
bool RangeAnalysis::Solver::narrow(const Value *V, const Range &To,
                                   unsigned Depth) {
  Range Old = Facts.getRange(V);
  if (Old == To)
    return !Old.isEmpty();
  Range New = Old.meet(To);
  if (New.isEmpty() || New == Old || isa<Constant>(V))
    return !New.isEmpty();
  Undo.push_back({V->getId(), Old});
  Facts.Values[V->getId()] = New;
  return Depth == 0 || !V->is(Opcode::Apply) ||
         narrowOperands(*cast<Instruction>(V), New, Depth - 1);
}

bool RangeAnalysis::Solver::narrowOperands(const Instruction &I,
                                           const Range &Result,
                                           unsigned Depth) {
  const Value *A = I.operands().front(), *B = I.operands().back();
  Type Ty = I.getType();
  auto Combine = [&](Op O, const Range &X, const Range &Y) {
    return Range::apply(O, Ty, Ty, X, Y);
  };
  Op O = I.getOp();
  if (hasKnownBits(Ty) && hasKnownBits(B->getType()) && O != Op::Ite &&
      !narrowBits(I, Result, Depth))
    return false;
  switch (O) {
  case Op::Not:
  case Op::Neg:
    return narrow(A, Combine(O, Result, Result), Depth);
  case Op::Add:
    return narrow(A, Combine(Op::Sub, Result, Facts.getRange(B)), Depth) &&
           narrow(B, Combine(Op::Sub, Result, Facts.getRange(A)), Depth);
  case Op::Sub:
    return narrow(A, Combine(Op::Add, Result, Facts.getRange(B)), Depth) &&
           narrow(B, Combine(Op::Sub, Facts.getRange(A), Result), Depth);
  case Op::And:
  case Op::Or:
    return !Ty.isBool() || Result != Range::of(O == Op::And) ||
           (narrow(A, Result, Depth) && narrow(B, Result, Depth));
  case Op::SExt:
  case Op::ZExt:
    return (O == Op::ZExt &&
            !(A->getType().isBool() && Ty != Type::getBits(1))) ||
           narrow(A, Result, Depth);
  case Op::ULt:
  case Op::ULe:
    if (!Result.isSingle())
      return true;
    return Result.getSingle() ? assumeUnsigned(A, B, O == Op::ULt, Depth)
                              : assumeUnsigned(B, A, O == Op::ULe, Depth);
  default:
    return !isComparison(O) || !Result.isSingle() ||
           assumeComparison(Result.getSingle() ? O : negateComparison(O), A, B,
                            Depth);
  }
}

bool RangeAnalysis::Solver::narrowBits(const Instruction &I,
                                       const Range &Result, unsigned Depth) {
  const Value *A = I.operands().front(), *B = I.operands().back();
  Tnum Bits = Result.getBits(I.getType());
  auto Invert = [&](const Value *Operand, const Value *Other) {
    Tnum OtherBits = Facts.getRange(Other).getBits(Other->getType());
    return !Bits.isEmpty() && !OtherBits.isEmpty() &&
           narrow(Operand,
                  Facts.getRange(Operand).meet(
                      invertOnBits(I.getOp(), Bits, OtherBits)),
                  Depth);
  };
  bool Commutes = I.is(Op::And) || I.is(Op::Or) || I.is(Op::Xor);
  return Invert(A, B) && (!Commutes || Invert(B, A));
}

bool RangeAnalysis::Solver::assumeComparison(Op O, const Value *A,
                                             const Value *B, unsigned Depth) {
  return narrow(A, Facts.getRange(A).restrict(O, Facts.getRange(B)), Depth) &&
         narrow(
             B,
             Facts.getRange(B).restrict(mirrorComparison(O), Facts.getRange(A)),
             Depth);
}

/// Negative numbers come last in unsigned order, which within a sign is the
/// signed one.
bool RangeAnalysis::Solver::assumeUnsigned(const Value *Small,
                                           const Value *Large, bool IsStrict,
                                           unsigned Depth) {
  Interval Signs(0, Interval::Infinity);
  if (!Signs.includes(Facts.getRange(Large).getBounds())) {
    Signs = {Interval::MinusInfinity, -1};
    if (!Signs.includes(Facts.getRange(Small).getBounds()))
      return true;
  }
  return narrow(Small, Signs, Depth) && narrow(Large, Signs, Depth) &&
         assumeComparison(IsStrict ? Op::Lt : Op::Le, Small, Large, Depth);
}

bool RangeAnalysis::Solver::assumeEdge(const BasicBlock &From,
                                       const BasicBlock &To) {
  ArrayRef<BasicBlock *> Targets = From.successors();
  return Targets.front() == Targets.back() ||
         narrow(From.getTerminator().getOperand(0),
                Range::of(&To == Targets.front()));
}

Range RangeAnalysis::Solver::joinIncoming(const Instruction &Phi,
                                          const Loop *ExceptFrom) const {
  Range Result;
  for (auto [Index, From] : llvm::enumerate(Phi.blocks()))
    if (Facts.canTakeEdge(From, Phi.getParent()) &&
        !(ExceptFrom && Nest.contains(*ExceptFrom, From)))
      Result = Result.join(Incoming[FirstIncoming[Phi.getId()] + Index],
                           Phi.getType());
  return Result;
}

Range RangeAnalysis::Solver::transfer(const Instruction &I) const {
  if (!I.is(Opcode::Apply) || I.is(Op::Write))
    return I.is(Opcode::Phi) ? joinIncoming(I) : Range::getFull(I.getType());
  const Value *First = I.operands().front(), *Last = I.operands().back();
  Range A = Facts.getRange(First), B = Facts.getRange(Last);
  if (I.is(Op::Ite))
    return (A.contains(1) ? Facts.getRange(I.getOperand(1)) : Range())
        .join(A.contains(0) ? B : Range(), I.getType());
  if (First == Last &&
      (I.is(Op::Sub) || I.is(Op::Xor) || isComparison(I.getOp())))
    A = B = Range::of(0);
  Range Result = Range::apply(I.getOp(), I.getType(), First->getType(), A, B);
  bool IsSquare = First == Last && I.is(Op::Mul) && I.getType().isInt();
  return IsSquare ? Result.restrict(Op::Ge, Range::of(0)) : Result;
}

/// \returns whether a run can get to \p Block.
bool RangeAnalysis::Solver::enterBlock(const BasicBlock &Block) {
  const BasicBlock *OnlyWay = nullptr;
  unsigned NumWays = 0;
  for (const BasicBlock *From : Graph.predecessors(&Block))
    if (Graph.getPosition(From) < Graph.getPosition(&Block) &&
        Facts.canTakeEdge(From, &Block)) {
      OnlyWay = From;
      ++NumWays;
    }
  if (NumWays == 0 && &Block != Graph.blocks().front())
    return false;

  Scope &S = Scopes[Block.getId()];
  S.Parent = NumWays == 1 ? OnlyWay : Graph.getImmediateDominator(&Block);
  moveTo(S.Parent);
  S.Known.clear();
  openScope(&Block);
  return NumWays != 1 || assumeEdge(*OnlyWay, Block);
}

void RangeAnalysis::Solver::leaveBlock(const BasicBlock &Block) {
  Scope &S = Scopes[Block.getId()];
  for (const auto &[Id, Old] : llvm::drop_begin(Undo, S.UndoSize))
    S.Known.push_back({Id, Facts.Values[Id]});

  size_t Size = Undo.size();
  for (auto [Index, Successor] : llvm::enumerate(Block.successors())) {
    if (assumeEdge(Block, *Successor)) {
      Facts.OpenEdges[Block.getId()] |= 1 << Index;
      for (const Instruction &Phi : Successor->phis()) {
        unsigned Operand = Phi.getIncomingIndex(&Block);
        Incoming[FirstIncoming[Phi.getId()] + Operand] =
            Facts.getRange(Phi.getOperand(Operand));
      }
    }
    undoTo(Size);
  }
}

void RangeAnalysis::Solver::visitBlock(BasicBlock &Block) {
  Facts.OpenEdges[Block.getId()] = 0;
  bool IsLive = Facts.Reached[Block.getId()] = enterBlock(Block);
  --Fuel;
  if (!IsLive)
    return;
  bool IsHeader = Nest.isHeader(&Block);
  for (const Instruction &I : Block) {
    --Fuel;
    if (I.is(Opcode::Assert))
      Facts.MayFail[I.getId()] =
          IsLive && Facts.getRange(I.getOperand(0)).contains(0);
    if (I.is(Opcode::Assert) ? Facts.MayFail[I.getId()]
                             : IsLive && I.is(Opcode::Call))
      for (auto [V, Known] : llvm::zip_equal(Watched, Facts.AtRisk))
        Known = Known.join(Facts.getRange(V), V->getType());
    if (I.is(Opcode::Assert) || I.is(Opcode::Assume))
      IsLive = IsLive && narrow(I.getOperand(0), Range::of(1));
    else if (!I.getType().isVoid() && !(IsHeader && I.is(Opcode::Phi)))
      Facts.Values[I.getId()] = transfer(I);
  }
  if (IsLive)
    leaveBlock(Block);
}

void RangeAnalysis::Solver::enterLoop(const Loop &L) {
  Loops[L.Index] = {};
  for (const Instruction &Phi : L.Header->phis())
    Facts.Values[Phi.getId()] =
        Fuel > 0 ? joinIncoming(Phi, &L) : Range::getFull(Phi.getType());
}

/// Widens until the header covers what comes back to it, narrows once, and
/// stops only when it is covered again.
bool RangeAnalysis::Solver::repeatLoop(const Loop &L) {
  bool MustRedo = L.Depth == 1 && std::exchange(HasUnfinishedLoop, false);
  if (!Facts.isReachable(L.Header))
    return false;
  closeScopesAbove(Scopes[L.Header->getId()].Parent);
  LoopProgress &Progress = Loops[L.Index];
  bool Changed = MustRedo;
  for (const Instruction &Phi : L.Header->phis()) {
    Range &Old = Facts.Values[Phi.getId()], Next = joinIncoming(Phi),
          Full = Range::getFull(Phi.getType());
    if (Old.includes(Next, Phi.getType()) || Old == Full)
      continue;
    Old = Fuel <= 0             ? Full
          : Progress.Rounds < 2 ? Old.join(Next, Phi.getType())
                                : Old.widen(Next, Phi.getType());
    Changed = true;
  }
  ++Progress.Rounds;
  // To finish each loop of a deep nest in turn would take quadratic time.
  if (Fuel <= 0 && L.Depth > 1) {
    HasUnfinishedLoop |= Changed;
    return false;
  }
  if (Changed || Fuel <= 0 || std::exchange(Progress.WasNarrowed, true))
    return Changed;
  for (const Instruction &Phi : L.Header->phis())
    if (Range Next = joinIncoming(Phi);
        std::exchange(Facts.Values[Phi.getId()], Next) != Next)
      Changed = true;
  return Changed;
}

void RangeAnalysis::Solver::solve() {
  unsigned NumIncoming = 0;
  for (const BasicBlock *Block : Graph.blocks())
    for (const Instruction &Phi : Block->phis()) {
      FirstIncoming[Phi.getId()] = NumIncoming;
      NumIncoming += Phi.operands().size();
    }
  Incoming.resize(NumIncoming);
  for (const Argument *A : Graph.getFunction().arguments())
    Facts.Values[A->getId()] = Range::getFull(A->getType());
  solveFixpoint(Nest, Nest.getRoot(), *this);
  closeScopesAbove(nullptr);
}

RangeAnalysis::RangeAnalysis(const LoopNest &Nest,
                             ArrayRef<const Value *> Watched)
    : Values(Nest.getFunction().getNumIds()), AtRisk(Watched.size()),
      Reached(Nest.getFunction().blocks().size()), MayFail(Values.size()),
      OpenEdges(Reached.size()) {
  Solver(*this, Nest, Watched).solve();
}

bool RangeAnalysis::canTakeEdge(const BasicBlock *From,
                                const BasicBlock *To) const {
  return OpenEdges[From->getId()] & (From->successors().front() == To ? 1 : 2);
}
