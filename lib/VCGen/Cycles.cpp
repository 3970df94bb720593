//===- Cycles.cpp - Runs that take known cycles, in one formula -----------===//

// Bounded model checking with shortcuts, after Frohn and Giesl, "Integrating
// Loop Acceleration Into Bounded Model Checking", FM 2024. The cycles come from
// concrete runs and may span inner loops and carries, so that a clock reaches
// any time in one pass: so many days, hours, minutes and seconds.

#include "ts/VCGen/Cycles.h"

using namespace ts;

namespace {
class CycleEncoder final : SymbolicExecutor {
public:
  CycleEncoder(const LoopNest &Nest, TermBuilder &Terms,
               const LoopCycles &Cycles, unsigned Passes, EncodingLimits Limits,
               CycleEncoding &Out);
  using SymbolicExecutor::executeFunction;

private:
  using Variable = MachineState::Variable;

  void executeLoop(const Loop &L, Arrival State) override;
  Term getNumerator(const RationalPolynomial &P, Term Count);
  Term getValue(const RationalPolynomial &P, Term Count, Sort S);
  bool keepsTo(const Loop &L, const Transition &Cycle) const;
  void leap(const Loop &L, const Transition &Cycle, Arrival &State);

  const LoopCycles &Cycles;
  unsigned Passes;
  CycleEncoding &Out;
  llvm::DenseMap<Variable, const Value *> Registers;
};
} // namespace

CycleEncoder::CycleEncoder(const LoopNest &Nest, TermBuilder &Terms,
                           const LoopCycles &Cycles, unsigned Passes,
                           EncodingLimits Limits, CycleEncoding &Out)
    : SymbolicExecutor(Nest, Terms, Limits, Out), Cycles(Cycles),
      Passes(Passes), Out(Out) {
  for (const Argument *A : Nest.getFunction().arguments())
    Registers[MachineState::forRegister(A->getId())] = A;
  for (const BasicBlock *Block : Nest.getCFG().blocks())
    for (const Instruction &I : *Block)
      if (I.getType().isBool() || I.getType().isIntegral())
        Registers[MachineState::forRegister(I.getId())] = &I;
}

Term CycleEncoder::getNumerator(const RationalPolynomial &P, Term Count) {
  auto ToInt = [&](Variable V) {
    if (V < MachineState::NumCounters)
      return V == MachineState::Count ? Count : Terms.getInt(0);
    Term T = termOf(Registers.at(V));
    return T->getSort().isInt()
               ? T
               : Terms.apply(T->getSort().isBool() ? Op::ZExt : Op::SExt, T,
                             Sort::getInt());
  };
  Term Sum = Terms.getInt(0);
  for (const RationalPolynomial::Summand &S : P.summands()) {
    Term Product = Terms.getInt(S.Coefficient);
    for (Variable V : S.Factors)
      Product = Terms.mul(Product, ToInt(V));
    Sum = Terms.add(Sum, Product);
  }
  return Sum;
}

Term CycleEncoder::getValue(const RationalPolynomial &P, Term Count, Sort S) {
  Term Number = getNumerator(P, Count);
  if (P.getDenominator() != 1)
    Number = Terms.apply(Op::EDiv, {Number, Terms.getInt(P.getDenominator())});
  if (S.isBool())
    return Terms.eq(Number, Terms.getInt(1));
  return S.isInt() ? Number : Terms.apply(Op::Trunc, Number, S);
}

/// Whether \p Cycle speaks only of numbers, and changes only the phis of \p L.
bool CycleEncoder::keepsTo(const Loop &L, const Transition &Cycle) const {
  return llvm::all_of(Cycle.collectReads(),
                      [&](Variable V) {
                        return V < MachineState::NumCounters ||
                               Registers.contains(V);
                      }) &&
         llvm::all_of(llvm::make_first_range(Cycle.Updates), [&](Variable V) {
           const Value *Phi = Registers.lookup(V);
           return V < MachineState::NumCounters ||
                  (Phi && cast<Instruction>(Phi)->getParent() == L.Header);
         });
}

void CycleEncoder::leap(const Loop &L, const Transition &Cycle,
                        Arrival &State) {
  for (auto [Phi, Now] : llvm::zip_equal(L.Header->phis(), State.Phis))
    bind(&Phi, Now);
  Term Zero = Terms.getInt(0),
       Count = Terms.createVariable(Sort::getInt(), "rounds"),
       Leaps = Terms.lt(Zero, Count);
  SmallVector<Term> Conditions;
  for (const Guard &G : Cycle.Guards) {
    Term Number = getNumerator(G.Value, Count),
         Divisor = Terms.getInt(G.Value.getDenominator());
    Conditions.push_back(
        G.Is == Guard::NonNegative
            ? Terms.le(Zero, Number)
            : Terms.eq(Terms.apply(Op::EMod, {Number, Divisor}), Zero));
  }
  Term Length = getValue(Cycle.Updates.at(MachineState::Iterations), Count,
                         Sort::getInt());
  Out.Length =
      Terms.add(Out.Length, Terms.ite(Terms.conjoin(State.Way->Whole, Leaps),
                                      Length, Zero));
  State.Way =
      Paths.extend(State.Way, Terms.implies(Leaps, Terms.conjoin(Conditions)));

  for (auto [Phi, Now] : llvm::zip_equal(L.Header->phis(), State.Phis))
    if (auto Update =
            Cycle.Updates.find(MachineState::forRegister(Phi.getId()));
        Update != Cycle.Updates.end())
      Now =
          Terms.ite(Leaps, getValue(Update->second, Count, Phi.getType()), Now);
}

void CycleEncoder::executeLoop(const Loop &L, Arrival State) {
  for (unsigned Pass = 0; Pass < Passes; ++Pass) {
    for (const Transition *Cycle : Cycles[L.Index])
      if (State.Way && keepsTo(L, *Cycle))
        leap(L, *Cycle, State);
    State = iterate(L, State);
  }
}

CycleEncoding ts::encodeWithCycles(const LoopNest &Nest, TermBuilder &Terms,
                                   const LoopCycles &Cycles, unsigned Passes,
                                   EncodingLimits Limits) {
  CycleEncoding Result{.Length = Terms.getInt(0)};
  CycleEncoder(Nest, Terms, Cycles, Passes, Limits, Result).executeFunction();
  return Result;
}
