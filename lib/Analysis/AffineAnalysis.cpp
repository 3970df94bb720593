//===- AffineAnalysis.cpp - Affine equalities at loop headers -------------===//

#include "ts/Analysis/AffineAnalysis.h"
#include "ts/Domains/LinearSpace.h"
#include <numeric>

using namespace ts;
using Vector = LinearSpace::Vector;

namespace {
/// Analyses the values of one type. Each is an affine form over the unknowns:
/// the phis, and whatever is not computed affinely. Column 0 is the constant.
class KarrAnalysis {
public:
  KarrAnalysis(const LoopNest &Nest, const RangeAnalysis &Ranges, Type Ty)
      : Graph(Nest.getCFG()), Ranges(Ranges), Ty(Ty) {}
  bool prepare();
  void report(const Loop &L, std::vector<AffineEquality> &Equalities) const;

  void visitBlock(BasicBlock &Block);
  void enterLoop(const Loop &) {}
  bool repeatLoop(const Loop &L) { return gather(*L.Header); }

private:
  bool isKnown(const Value *V) const {
    return isa<Constant>(V) || Ranges.getRange(V).isSingle();
  }
  bool isAffine(const Instruction &I) const;
  Vector formOf(const Value *V) const;
  void computeForm(const Instruction &I);
  bool gather(const BasicBlock &Block);

  const CFG &Graph;
  const RangeAnalysis &Ranges;
  Type Ty;
  std::vector<const Value *> Unknowns{nullptr};
  llvm::DenseMap<const Value *, size_t> Columns;
  llvm::DenseMap<const Value *, Vector> Forms;
  std::vector<LinearSpace> AtStart, AtEnd;
};
} // namespace

bool KarrAnalysis::isAffine(const Instruction &I) const {
  return I.is(Op::Add) || I.is(Op::Sub) || I.is(Op::Neg) ||
         (I.is(Op::Mul) &&
          (isKnown(I.getOperand(0)) || isKnown(I.getOperand(1))));
}

Vector KarrAnalysis::formOf(const Value *V) const {
  if (auto Found = Forms.find(V); Found != Forms.end())
    return Found->second;
  Vector Form(Unknowns.size());
  if (isKnown(V))
    Form[0] = isa<Constant>(V) ? cast<Constant>(V)->getValue()
                               : BigInt(Ranges.getRange(V).getSingle());
  else
    Form[Columns.at(V)] = 1;
  return Form;
}

void KarrAnalysis::computeForm(const Instruction &I) {
  Vector A = formOf(I.operands().front()), B = formOf(I.operands().back());
  if (I.is(Op::Mul) && !isKnown(I.getOperand(1)))
    std::swap(A, B);
  for (auto [X, Y] : llvm::zip_equal(A, B))
    X = I.is(Op::Add)   ? X + Y
        : I.is(Op::Sub) ? X - Y
        : I.is(Op::Neg) ? -X
                        : X * B[0];
  Forms[&I] = std::move(A);
}

/// \returns false if the function is too large.
bool KarrAnalysis::prepare() {
  std::vector<const Instruction *> Computed;
  for (const Argument *A : Graph.getFunction().arguments())
    if (A->getType() == Ty)
      Unknowns.push_back(A);
  for (const BasicBlock *Block : Graph.blocks())
    for (const Instruction &I : *Block) {
      if (I.getType() != Ty || !Ranges.isReachable(Block) || isKnown(&I))
        continue;
      if (isAffine(I))
        Computed.push_back(&I);
      else
        Unknowns.push_back(&I);
    }
  double Size = Unknowns.size();
  if (Size * Size * Size * Graph.blocks().size() > 2e7 ||
      Computed.size() > 2000)
    return false;

  for (size_t Column = 1; Column < Unknowns.size(); ++Column)
    Columns[Unknowns[Column]] = Column;
  for (const Instruction *I : Computed)
    computeForm(*I);
  AtStart = AtEnd = std::vector(Graph.getFunction().blocks().size(),
                                LinearSpace(Unknowns.size()));
  for (size_t Column = 0; Column < Unknowns.size(); ++Column)
    if (Column == 0 || isa<Argument>(Unknowns[Column])) {
      Vector Unit(Unknowns.size());
      Unit[Column] = 1;
      AtStart[0].add(std::move(Unit));
    }
  return true;
}

/// \returns whether the predecessors bring \p Block anything new.
bool KarrAnalysis::gather(const BasicBlock &Block) {
  bool Grew = false;
  for (const BasicBlock *From : Graph.predecessors(&Block)) {
    if (!Ranges.canTakeEdge(From, &Block) || !Ranges.isReachable(&Block))
      continue;
    for (const Vector &Before : AtEnd[From->getId()].getBasis()) {
      Vector After = Before;
      for (const Instruction &Phi : Block.phis())
        if (size_t Column = Columns.lookup(&Phi))
          After[Column] = std::inner_product(
              Before.begin(), Before.end(),
              formOf(Phi.getIncoming(From)).begin(), BigInt());
      Grew |= AtStart[Block.getId()].add(std::move(After));
    }
  }
  return Grew;
}

void KarrAnalysis::visitBlock(BasicBlock &Block) {
  gather(Block);
  LinearSpace &End = AtEnd[Block.getId()] = AtStart[Block.getId()];
  for (const Instruction &I : Block)
    if (Columns.contains(&I) && !I.is(Opcode::Phi))
      End.add(formOf(&I));
}

void KarrAnalysis::report(const Loop &L,
                          std::vector<AffineEquality> &Equalities) const {
  if (!Ranges.isReachable(L.Header))
    return;
  auto HomeOf = [](const Value *V) {
    return V && isa<Instruction>(V) ? cast<Instruction>(V)->getParent()
                                    : nullptr;
  };
  std::vector<size_t> Visible;
  for (auto [Column, V] : llvm::enumerate(Unknowns))
    if (!HomeOf(V) ||
        (HomeOf(V) == L.Header ? V->is(Opcode::Phi)
                               : Graph.dominates(HomeOf(V), L.Header)))
      Visible.push_back(Column);

  LinearSpace Projected(Visible.size());
  for (const Vector &Row : AtStart[L.Header->getId()].getBasis()) {
    Vector Part;
    for (size_t Column : Visible)
      Part.push_back(Row[Column]);
    Projected.add(std::move(Part));
  }
  for (const Vector &Equation : Projected.getEquations()) {
    AffineEquality E{Equation[0]};
    for (size_t I = 1; I < Visible.size(); ++I)
      if (!Equation[I].isZero())
        E.Summands.emplace_back(Unknowns[Visible[I]], Equation[I]);
    // The rest belong to an earlier loop.
    if (!E.Summands.empty() && HomeOf(E.Summands.back().first) == L.Header)
      Equalities.push_back(std::move(E));
  }
}

std::vector<std::vector<AffineEquality>>
ts::findAffineEqualities(const LoopNest &Nest, const RangeAnalysis &Ranges) {
  SmallVector<Type> Types;
  for (const Loop &L : Nest.loops())
    for (const Instruction &Phi : L.Header->phis())
      if (Phi.getType().isIntegral() &&
          !llvm::is_contained(Types, Phi.getType()))
        Types.push_back(Phi.getType());

  std::vector<std::vector<AffineEquality>> Equalities(Nest.loops().size());
  for (Type Ty : Types) {
    KarrAnalysis Analysis(Nest, Ranges, Ty);
    if (!Analysis.prepare())
      continue;
    solveFixpoint(Nest, Nest.getRoot(), Analysis);
    for (const Loop &L : Nest.loops())
      Analysis.report(L, Equalities[L.Index]);
  }
  return Equalities;
}
