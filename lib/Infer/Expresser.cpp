//===- Expresser.cpp - Values in the terms of one header ------------------===//

#include "Expresser.h"

using namespace ts;

Expresser::Expresser(Problem &P, const Loop &L, Guess How)
    : P(P), L(L), How(How) {
  if (How >= Guess::SameVariable)
    findCurrentValues();
}

void Expresser::findCurrentValues() {
  constexpr unsigned MaxBlocks = 1000;
  for (const Instruction &Phi : L.Header->phis())
    Current.try_emplace(Phi.getName(), &Phi);
  const BasicBlock *Block = L.Header;
  for (unsigned Count = 0;
       Count < MaxBlocks && (Block = Graph.getImmediateDominator(Block));
       ++Count)
    for (const Instruction &I : llvm::reverse(*Block))
      if (!I.getType().isVoid())
        Current.try_emplace(I.getName(), &I);
  Current.erase("");
}

/// \returns null to leave \p V as it is.
const Value *Expresser::rename(const Value *V) const {
  const Value *Now = Current.lookup(V->getName());
  if (!Now || Now->getType() != V->getType())
    return nullptr;
  bool IsInput =
      isa<Argument>(V) || V->is(Opcode::Input) || V->is(Opcode::Havoc);
  return Now == V || V->is(Opcode::Phi) ||
                 (IsInput && How == Guess::SameVariableOrInput)
             ? Now
             : nullptr;
}

Term Expresser::expressEdge(const BasicBlock *Top, const BasicBlock *From,
                            const BasicBlock *To, unsigned Depth) {
  Term Way = expressWay(Top, From, Depth);
  const Instruction &Branch = From->getTerminator();
  if (!Way || !Branch.is(Opcode::CondBr) ||
      Branch.blocks()[0] == Branch.blocks()[1])
    return Way;
  Term Test = express(Branch.getOperand(0), Depth);
  return Test ? Terms.conjoin(
                    Way, Branch.blocks()[0] == To ? Test : Terms.negate(Test))
              : nullptr;
}

Term Expresser::expressWay(const BasicBlock *Top, const BasicBlock *To,
                           unsigned Depth) {
  if (To == Top)
    return Terms.getBool(true);
  if (Depth == 0 || P.getNest().isHeader(To))
    return nullptr;
  if (auto Found = Ways.find({Top, To}); Found != Ways.end())
    return Found->second;
  SmallVector<Term> Edges;
  for (const BasicBlock *From : Graph.predecessors(To))
    Edges.push_back(expressEdge(Top, From, To, Depth - 1));
  return Ways[{Top, To}] = llvm::is_contained(Edges, nullptr)
                               ? nullptr
                               : Terms.disjoin(Edges);
}

Term Expresser::expressArrival(const BasicBlock *Block, unsigned Depth) {
  const BasicBlock *Top = Graph.getImmediateDominator(Block);
  return Top ? expressWay(Top, Block, Depth) : Terms.getBool(true);
}

Term Expresser::expressPhi(const Instruction &Phi, unsigned Depth) {
  const BasicBlock *Home = Phi.getParent();
  bool IsHeader = P.getNest().isHeader(Home);
  // A test that short-circuits is read whole, as the ways to make it false.
  if (Phi.getType().isBool() && !IsHeader) {
    SmallVector<Term> Clauses;
    for (auto [V, From] : llvm::zip_equal(Phi.operands(), Phi.blocks())) {
      Term Result = express(V, Depth);
      Term Edge =
          expressEdge(Graph.getImmediateDominator(Home), From, Home, Depth);
      Clauses.push_back(Result && Edge ? Terms.implies(Edge, Result) : nullptr);
    }
    if (!llvm::is_contained(Clauses, nullptr))
      return Terms.conjoin(Clauses);
  }
  return express(How == Guess::LastWay && !IsHeader ? Phi.operands().back()
                                                    : Phi.getOperand(0),
                 Depth);
}

Term Expresser::expressAnew(const Instruction &I, unsigned Depth) {
  const BasicBlock *Home = I.getParent();
  bool IsVisible =
      Home == L.Header ? I.is(Opcode::Phi) : Graph.dominates(Home, L.Header);
  if (I.is(Opcode::Apply) && Depth > 0) {
    SmallVector<Term, 3> Operands;
    for (const Value *Operand : I.operands())
      Operands.push_back(express(Operand, Depth - 1));
    if (!llvm::is_contained(Operands, nullptr))
      return Terms.apply(I.getOp(), Operands, I.getType());
  }
  if (IsVisible)
    return P.getVariable(&I);
  return I.is(Opcode::Phi) && Depth > 0 ? expressPhi(I, Depth - 1) : nullptr;
}

Term Expresser::express(const Value *V, unsigned Depth) {
  if (const auto *C = dyn_cast<Constant>(V))
    return Terms.getConstant(V->getType(), C->getValue());
  if (auto Found = Known.find(V); Found != Known.end())
    return Found->second;
  // What a variable holds now was computed from what others held before.
  if (const Value *Now = V->getType().isBool() ? nullptr : rename(V))
    return Known[V] = Expresser(P, L).express(Now);
  if (isa<Argument>(V))
    return P.getVariable(V);
  // The ranges may know a test only because runs that fail it are dropped.
  bool KeepsTest = How >= Guess::SameVariable && V->getType().isBool();
  if (Range R = P.getRanges().getRange(V); R.isSingle() && !KeepsTest)
    return Terms.getConstant(V->getType(), R.getSingle());
  Term Result = expressAnew(*cast<Instruction>(V), Depth);
  return Known[V] = Result;
}
