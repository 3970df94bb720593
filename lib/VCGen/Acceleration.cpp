//===- Acceleration.cpp - Many iterations in one formula ------------------===//

#include "ts/VCGen/Acceleration.h"
#include "Trend.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace ts;

namespace {
class Accelerator final : SymbolicExecutor {
public:
  Accelerator(const LoopNest &Nest, TermBuilder &Terms, AccelerationPlan Plan,
              EncodingLimits Limits, AcceleratedEncoding &Out)
      : SymbolicExecutor(Nest, Terms, Limits, Out), Plan(Plan), Out(Out) {}
  using SymbolicExecutor::executeFunction;

private:
  /// How one branch of a period went. An equality also has a side: a counter
  /// that is below a target at both ends of a leap never met it in between.
  struct Decision {
    const Instruction *Branch;
    Term IsMet, Holds, IsBelow;
  };
  /// One period from arbitrary values.
  struct Period {
    Arrival Start, End;
    std::vector<Decision> Decisions;
  };

  void executeLoop(const Loop &L, Arrival State) override;
  void noteBranch(const Instruction &Branch, Path Way) override;
  Period describePeriod(const Loop &L);

  Arrival leap(const Loop &L, const Arrival &From);

  AccelerationPlan Plan;
  AcceleratedEncoding &Out;
  std::vector<Decision> *Recording = nullptr;
};
} // namespace

void Accelerator::noteBranch(const Instruction &Branch, Path Way) {
  if (!Recording)
    return;
  Decision D{&Branch, Way->Whole, termOf(Branch.getOperand(0)),
             Terms.getBool(false)};
  const auto *Test = dyn_cast<Instruction>(Branch.getOperand(0));
  if (Test && (Test->is(Op::Eq) || Test->is(Op::Ne)) &&
      Test->getOperand(0)->getType().isIntegral())
    D.IsBelow =
        Terms.le(termOf(Test->getOperand(0)), termOf(Test->getOperand(1)));
  Recording->push_back(D);
}

Accelerator::Period Accelerator::describePeriod(const Loop &L) {
  Period P{havoc(L, Paths.getRoot())};
  llvm::SaveAndRestore Record(Recording, &P.Decisions);
  P.End = P.Start;
  for (unsigned I = 0; I < Plan.Stride; ++I)
    P.End = iterate(L, P.End, Mode::Assumed);
  return P;
}

/// Either stays at \p From, or makes Count + 1 periods from there.
SymbolicExecutor::Arrival Accelerator::leap(const Loop &L,
                                            const Arrival &From) {
  size_t FirstChoice = Out.Choices.size();
  Period P = describePeriod(L);
  if (!P.End.Way) {
    for (Encoding::Choice &C : llvm::drop_begin(Out.Choices, FirstChoice))
      C.IsMade = Terms.getBool(false);
    return From;
  }
  Substitution AtFirst(Terms, P.Start.Phis, From.Phis), AtLast(Terms),
      Advance(Terms);
  Sort Counting = Sort::getInt();
  for (Term Variable : P.Start.Phis)
    if (Variable->getSort().isBits() &&
        (Counting.isInt() ||
         Counting.getWidth() < Variable->getSort().getWidth()))
      Counting = Variable->getSort();
  // A step's own change over one period, if the period branches as the first.
  for (const Decision &D : P.Decisions)
    if (!D.Holds->isConstant())
      Advance.set(
          D.Holds->is(Op::Not) ? D.Holds->getOperand(0) : D.Holds,
          AtFirst(D.Holds->is(Op::Not) ? D.Holds->getOperand(0) : D.Holds));
  for (auto [Variable, Next] : llvm::zip_equal(P.Start.Phis, P.End.Phis))
    Advance.set(Variable, AtFirst(Next));

  Term Count = Terms.createVariable(Counting, "periods"),
       Pairs = Terms.createVariable(Counting, "pairs");
  SmallVector<Term> Conditions{Terms.le(Terms.getConstant(Counting, 0), Count),
                               AtFirst(P.End.Way->Whole)};
  auto As = [&](Term Number, Sort S) {
    return S == Counting
               ? Number
               : Terms.apply(S.isInt() ? Op::ZExt : Op::Trunc, Number, S);
  };
  SmallVector<std::pair<Term, Term>> Predictions;
  bool IsQuadratic = false;
  for (auto [Variable, Initial, Next] :
       llvm::zip_equal(P.Start.Phis, From.Phis, P.End.Phis)) {
    Sort S = Variable->getSort();
    Term Last = Initial, After = Initial;
    if (S.isIntegral()) {
      Trend Course(Terms, Variable, Next, AtFirst, Advance);
      // A variable that is overwritten, or grows faster, must have settled.
      if (!mentions(Next, Variable) || isNonlinear(Course.Bend))
        Course.Bend = Terms.getConstant(S, 0);
      IsQuadratic |= Course.isQuadratic();
      Last = Terms.add(Initial, Course.getGain(As(Count, S), As(Pairs, S)));
      After = Terms.add(Last, Course.getStep(As(Count, S)));
    }
    AtLast.set(Variable, Last);
    Predictions.push_back({Next, After});
  }
  if (IsQuadratic)
    Conditions.push_back(
        Terms.eq(Terms.mul(Pairs, BigInt(2)),
                 Terms.mul(Count, Terms.add(Count, BigInt(-1)))));

  Term Leaps = Terms.createVariable(Sort::getBool(), "leaps");
  Arrival To;
  for (auto [Prediction, Initial] : llvm::zip_equal(Predictions, From.Phis)) {
    Conditions.push_back(Terms.eq(AtLast(Prediction.first), Prediction.second));
    To.Phis.push_back(Terms.ite(Leaps, Prediction.second, Initial));
  }
  Conditions.push_back(AtLast(P.End.Way->Whole));
  for (const Decision &D : P.Decisions)
    for (Term Fact : {D.Holds, D.IsBelow})
      Conditions.push_back(Terms.implies(
          AtFirst(D.IsMet), Terms.eq(AtFirst(Fact), AtLast(Fact))));
  To.Way =
      Paths.extend(From.Way, Terms.implies(Leaps, Terms.conjoin(Conditions)));

  for (Encoding::Choice &C : llvm::drop_begin(Out.Choices, FirstChoice))
    C.IsMade = Terms.conjoin({From.Way->Whole, Leaps, AtFirst(C.IsMade)});
  Out.Repetitions.push_back({FirstChoice, Out.Choices.size(), Count});
  return To;
}

void Accelerator::executeLoop(const Loop &L, Arrival State) {
  // Real iterations around each leap let variables settle and phases change.
  for (unsigned I = 0; I <= Plan.Leaps && State.Way; ++I) {
    for (unsigned J = 0; J < Plan.Stride + (I == Plan.Leaps); ++J)
      State = iterate(L, State);
    if (I < Plan.Leaps && State.Way)
      State = leap(L, State);
  }
}

AcceleratedEncoding ts::encodeAccelerated(const LoopNest &Nest,
                                          TermBuilder &Terms,
                                          AccelerationPlan Plan,
                                          EncodingLimits Limits) {
  AcceleratedEncoding Result;
  Accelerator(Nest, Terms, Plan, Limits, Result).executeFunction();
  return Result;
}
