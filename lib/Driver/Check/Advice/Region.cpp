//===- Region.cpp - The inputs that take one path -------------------------===//

// Concolic execution: the interpreter picks the path, and each value is also
// kept as a term in the inputs.

#include "Region.h"
#include "ts/SMT/Polynomial.h"
#include "llvm/ADT/StringExtras.h"

using namespace ts;

namespace {
class PathTracer {
public:
  PathTracer(const Module &M, function_ref<bool(const Slot &)> MayName);
  void observe(const Instruction &I, Frame Values);
  Region finish();

private:
  Term getTerm(const Value *V) {
    return isa<Constant>(V) ? Terms.getInt(cast<Constant>(V)->getValue())
                            : OfValue[V->getId()];
  }
  void record(Op Comparison, Term Difference, bool Holds);

  TermBuilder Terms;
  std::vector<Term> OfValue, OfGlobal;
  llvm::DenseSet<Term> Unnamable;
  std::vector<Gap> Gaps;
};
} // namespace

PathTracer::PathTracer(const Module &M,
                       function_ref<bool(const Slot &)> MayName)
    : OfValue(M.getEntry().getNumIds()) {
  for (const Slot *S : M.globals()) {
    OfGlobal.push_back(
        S->Initializer ? Terms.getInt(*S->Initializer)
                       : Terms.createVariable(Type::getInt(), S->getName()));
    if (S->isInput() && !MayName(*S))
      Unnamable.insert(OfGlobal.back());
  }
}

static BigInt divideDown(const BigInt &A, const BigInt &Positive) {
  return evaluate(Op::EDiv, Type::getInt(), Type::getInt(), A, Positive);
}

static void addMonomial(std::string &Sum, const BigInt &Coefficient,
                        ArrayRef<Term> Factors) {
  SmallVector<std::string> Parts;
  if (Coefficient != 1)
    Parts.push_back(Coefficient.toString());
  for (Term Factor : Factors)
    Parts.push_back(Factor->getName().str());
  Sum += (Sum.empty() ? "" : " + ") + llvm::join(Parts, " * ");
}

/// `Difference Comparison 0` has come out as \p Holds.
void PathTracer::record(Op Comparison, Term Difference, bool Holds) {
  constexpr size_t MaxMonomials = 12;
  std::optional<Polynomial> P = Polynomial::expand(Difference);
  if (!P || P->getCoefficients().size() > MaxMonomials)
    return;
  // The difference is Scale * (Left - Right) + Offset.
  BigInt Scale, Offset;
  for (const auto &[Factors, Coefficient] : P->getCoefficients()) {
    if (llvm::any_of(Factors, [&](Term T) { return Unnamable.contains(T); }))
      return;
    if (Factors.empty())
      Offset = Coefficient;
    else
      Scale = BigInt::gcd(Scale, Coefficient);
  }
  if (Scale.isZero())
    return;
  int Sign = P->getCoefficients().begin()->second.sign();
  Gap Excluded;
  for (const auto &[Factors, Coefficient] : P->getCoefficients())
    if (BigInt Reduced = Coefficient * Sign / Scale; !Factors.empty())
      addMonomial(Reduced.isNegative() ? Excluded.Right : Excluded.Left,
                  Reduced.abs(), Factors);

  // Where the polynomial lies if the difference is negative, zero or positive.
  BigInt Root = -Offset * Sign;
  BigInt LastBelow = divideDown(Root - 1, Scale),
         FirstAbove = divideDown(Root, Scale) + 1;
  std::pair<std::optional<BigInt>, std::optional<BigInt>> Parts[] = {
      {std::nullopt, LastBelow},
      {LastBelow + 1, FirstAbove - 1},
      {FirstAbove, std::nullopt}};
  for (int Side : {-1, 0, 1}) {
    BigInt There =
        evaluate(Comparison, Type::getBool(), Type::getInt(), Side * Sign, 0);
    std::tie(Excluded.Low, Excluded.High) = Parts[Side + 1];
    if (There.isZero() == Holds && (Side != 0 || Excluded.Low == Excluded.High))
      Gaps.push_back(Excluded);
  }
}

void PathTracer::observe(const Instruction &I, Frame Values) {
  if (I.is(Opcode::Load)) {
    OfValue[I.getId()] = OfGlobal[I.getSlot()->getIndex()];
    return;
  }
  SmallVector<Term, 2> Operands;
  for (const Value *Operand : I.operands())
    Operands.push_back(getTerm(Operand));
  if (I.is(Opcode::Store))
    OfGlobal[I.getSlot()->getIndex()] = Operands.front();
  else if (isComparison(I.getOp()))
    record(I.getOp(), Terms.sub(Operands[0], Operands[1]),
           !Values[&I].isZero());
  else
    OfValue[I.getId()] = Terms.apply(I.getOp(), Operands);
}

/// Joins the gaps of one polynomial that meet.
Region PathTracer::finish() {
  llvm::stable_sort(Gaps, [](const Gap &A, const Gap &B) {
    return std::tie(A.Left, A.Right, A.Low) < std::tie(B.Left, B.Right, B.Low);
  });
  Region Result;
  for (const Gap &Next : Gaps) {
    Gap *Last = Result.Gaps.empty() ? nullptr : &Result.Gaps.back();
    if (!Last || Last->Left != Next.Left || Last->Right != Next.Right ||
        (Last->High && Next.Low && *Last->High + 1 < *Next.Low))
      Result.Gaps.push_back(Next);
    else if (Last->High)
      Last->High = Next.High ? std::max(Last->High, Next.High) : std::nullopt;
  }
  return Result;
}

Region ts::traceRegion(const Module &M, const RunInputs &Inputs,
                       function_ref<bool(const Slot &)> MayName) {
  constexpr uint64_t MaxBranches = 50000;
  PathTracer Tracer(M, MayName);
  auto IsOnIntegers = [](const Instruction &I) {
    if (I.is(Opcode::Load) || I.is(Opcode::Store))
      return I.getSlot()->getType().isInt();
    return I.is(Opcode::Apply) && I.getOperand(0)->getType().isInt();
  };
  auto Observe = [&](const Instruction &I, Frame Values) {
    Tracer.observe(I, Values);
    return true;
  };
  Interpreter(M, IsOnIntegers)
      .run(Inputs, {.Fuel = MaxBranches, .IsReplay = true, .Observe = Observe});
  return Tracer.finish();
}

static std::string compare(const Gap &G, StringRef Operator, BigInt Number) {
  if (G.Right.empty())
    return G.Left + " " + Operator.str() + " " + Number.toString();
  if ((Operator == "<=" && Number == -1) || (Operator == ">=" && Number == 1))
    return compare(G, Operator.drop_back(), 0);
  std::string Text = G.Left + " " + Operator.str() + " " + G.Right;
  if (Number.isZero())
    return Text;
  return Text + (Number.isNegative() ? " - " : " + ") + Number.abs().toString();
}

static std::string joinTests(ArrayRef<std::string> Tests, bool IsConjunction) {
  if (Tests.empty())
    return IsConjunction ? "true" : "false";
  std::string Text = llvm::join(Tests, IsConjunction ? " && " : " || ");
  return IsConjunction || Tests.size() == 1 ? Text : "(" + Text + ")";
}

/// That the polynomial is in \p G, or outside it.
static std::string describeGap(const Gap &G, bool IsInside) {
  if (G.Low && G.Low == G.High)
    return compare(G, IsInside ? "==" : "!=", *G.Low);
  SmallVector<std::string, 2> Sides;
  if (G.Low)
    Sides.push_back(IsInside ? compare(G, ">=", *G.Low)
                             : compare(G, "<=", *G.Low - 1));
  if (G.High)
    Sides.push_back(IsInside ? compare(G, "<=", *G.High)
                             : compare(G, ">=", *G.High + 1));
  return joinTests(Sides, IsInside);
}

static std::string describeGaps(ArrayRef<Gap> Gaps, bool IsInside) {
  SmallVector<std::string> Tests;
  for (; !Gaps.empty(); Gaps = Gaps.drop_front()) {
    const Gap &G = Gaps.front();
    // Two that leave one range between them read better as that range.
    if (Gaps.size() > 1 && Gaps[1].Left == G.Left && Gaps[1].Right == G.Right &&
        !G.Low && !Gaps[1].High) {
      Tests.push_back(describeGap(
          {G.Left, G.Right, *G.High + 1, *Gaps[1].Low - 1}, !IsInside));
      Gaps = Gaps.drop_front();
    } else {
      Tests.push_back(describeGap(G, IsInside));
    }
  }
  return joinTests(Tests, !IsInside);
}

std::string Region::describe() const { return describeGaps(Gaps, false); }

std::string Region::describeComplement() const {
  return describeGaps(Gaps, true);
}
