//===- Simplify.cpp - Conditions that people can read ---------------------===//

// A condition is covered by conjunctions of comparisons. Each starts as the
// reasons for which one model satisfies it, and loses those that it can spare.

#include "Conditions/Simplify.h"
#include "Conditions/Concatenation.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace ts;
using namespace ts::equiv;

namespace {
/// Finds comparisons without choices in them that decide a formula.
class Justification {
public:
  Justification(Pair &P, Valuation &Model) : P(P), Model(Model) {}
  /// \returns the formula's value.
  bool justify(Term Formula);
  /// \p T with each choice made, and each read taken past the writes.
  Term resolve(Term T);

  llvm::SetVector<Term> Literals;

private:
  Term resolveRead(Term Array, Term Index);
  bool addBounds(Term Atom);

  Pair &P;
  TermBuilder &Terms = P.Terms;
  Valuation &Model;
  llvm::DenseMap<Term, Term> Resolved;
  llvm::DenseSet<Term> Justified;
};
} // namespace

Term Justification::resolveRead(Term Array, Term Index) {
  for (; Array->is(Op::Write) && !P.findFirstMemory(Array);
       Array = Array->getOperand(0))
    if (justify(Terms.eq(Array->getOperand(1), Index)))
      return Array->getOperand(2);
  return Terms.apply(Op::Read, {Array, Index});
}

Term Justification::resolve(Term T) {
  if (!T->isApplication() && !T->isCall())
    return T;
  if (Term Known = Resolved.lookup(T))
    return Known;
  Term Result;
  if (T->is(Op::Ite)) {
    Result = resolve(T->getOperand(justify(T->getOperand(0)) ? 1 : 2));
  } else {
    SmallVector<Term, 3> Operands;
    for (Term Operand : T->operands())
      Operands.push_back(resolve(Operand));
    Result = T->is(Op::Read) ? resolveRead(Operands[0], Operands[1])
                             : Terms.rebuild(T, Operands);
  }
  return Resolved[T] = Result;
}

/// On words, `x + c <= k` means that x is in one of two ranges. This adds the
/// bounds of the range in the model.
bool Justification::addBounds(Term Atom) {
  if (!Atom->is(Op::Le) || !Atom->getOperand(0)->getSort().isBits())
    return false;
  Term Sum = Atom->getOperand(0), Limit = Atom->getOperand(1);
  bool IsUpper = Limit->isConstant();
  if (!IsUpper)
    std::swap(Sum, Limit);
  if (!Limit->isConstant() || !Sum->is(Op::Add) ||
      !Sum->getOperand(1)->isConstant())
    return false;
  Term X = Sum->getOperand(0);
  Sort S = X->getSort();
  // The atom can change only where x reaches one of these.
  for (const BigInt &Edge :
       {Limit->getValue() + IsUpper, BigInt(1) << (S.getWidth() - 1)}) {
    Term Bound =
        Terms.le(Terms.getConstant(
                     S, normalize(S, Edge - Sum->getOperand(1)->getValue())),
                 X);
    Literals.insert(Model.holds(Bound) ? Bound : Terms.negate(Bound));
  }
  return true;
}

bool Justification::justify(Term Formula) {
  bool Holds = Model.holds(Formula);
  if (Formula->isConstant() || !Justified.insert(Formula).second)
    return Holds;
  if (Formula->is(Holds ? Op::Or : Op::And)) {
    justify(*llvm::find_if(Formula->operands(),
                           [&](Term T) { return Model.holds(T) == Holds; }));
  } else if (Formula->is(Op::Ite)) {
    justify(Formula->getOperand(justify(Formula->getOperand(0)) ? 1 : 2));
  } else if (Formula->isApplication() &&
             Formula->getOperand(0)->getSort().isBool()) {
    for (Term Operand : Formula->operands())
      justify(Operand);
  } else if (Term Atom = resolve(Formula);
             !Atom->isConstant() && !addBounds(Atom)) {
    Literals.insert(Holds ? Atom : Terms.negate(Atom));
  }
  return Holds;
}

/// The length of \p T when it is written out, up to a limit.
static size_t measure(Term Root) {
  constexpr size_t Huge = 1 << 20;
  llvm::DenseMap<Term, size_t> Sizes;
  for (Term T : collectSubterms(Root)) {
    size_t Size = !T->is(Op::Not);
    for (Term Operand : T->operands())
      Size += Sizes[Operand];
    Sizes[T] = isWord(T) ? 1 : std::min(Size, Huge);
  }
  return Sizes[Root];
}

/// The shortest first, and those of one length in the order of terms, so that
/// what is printed does not depend on the model that it came from.
static void sortByLength(std::vector<Term> &Parts) {
  std::ranges::sort(Parts, &TermNode::precedes);
  std::ranges::stable_sort(Parts, {}, measure);
}

/// Drops, the last first, each of \p Parts without which the rest \p Suffice.
static void dropSpare(std::vector<Term> &Parts,
                      function_ref<bool(ArrayRef<Term>)> Suffice) {
  for (size_t I = Parts.size(); I-- > 0;) {
    std::vector<Term> Rest = Parts;
    Rest.erase(Rest.begin() + I);
    if (Suffice(Rest))
      Parts = std::move(Rest);
  }
}

/// Makes the comparison at \p Index as weak as it can be while \p Cube
/// suffices.
static void weaken(TermBuilder &Terms, std::vector<Term> &Cube, size_t Index,
                   function_ref<bool(ArrayRef<Term>)> Suffice) {
  constexpr int64_t MaxStride = 64;
  auto Try = [&](Term Weaker) {
    Term Before = std::exchange(Cube[Index], Weaker);
    return Suffice(Cube) || (Cube[Index] = Before, false);
  };
  bool IsStrict = Cube[Index]->is(Op::Not);
  Term Atom = IsStrict ? Cube[Index]->getOperand(0) : Cube[Index];
  if (!Atom->is(Op::Le) && !Atom->is(Op::ULe))
    return;
  PerSide<Term> Ends{Atom->getOperand(0), Atom->getOperand(1)};
  if (IsStrict && Try(Terms.negate(Terms.eq(Ends[0], Ends[1]))))
    return;
  bool IsRight = Ends[1]->isConstant();
  if (!IsRight && !Ends[0]->isConstant())
    return;
  bool IsGrowing = true;
  for (int64_t Stride = 1; Stride > 0 && Stride <= MaxStride;
       Stride = IsGrowing ? Stride * 2 : Stride / 2) {
    PerSide<Term> Moved = Ends;
    Moved[IsRight] =
        Terms.add(Moved[IsRight], IsRight != IsStrict ? Stride : -Stride);
    Term Weaker = Terms.apply(Atom->getOp(), Moved);
    Term Ordered =
        IsRight != IsStrict
            ? Terms.apply(Atom->getOp(), {Ends[IsRight], Moved[IsRight]})
            : Terms.apply(Atom->getOp(), {Moved[IsRight], Ends[IsRight]});
    if (Ordered->isTrue() && Try(IsStrict ? Terms.negate(Weaker) : Weaker))
      Ends = Moved;
    else
      IsGrowing = false;
  }
}

/// A conjunction that holds in \p Model and implies \p Goal.
static Term generalise(Pair &P, Term Goal, Term Context, Valuation &Model) {
  constexpr size_t MaxLiterals = 200;
  TermBuilder &Terms = P.Terms;
  Justification Reasons(P, Model);
  if (!Reasons.justify(Goal) || Reasons.Literals.size() > MaxLiterals)
    return nullptr;
  auto Implies = [&](ArrayRef<Term> Literals, Term Conclusion) {
    return P.Logic.isUnsatisfiable(Terms.conjoin(
        {Context, Terms.conjoin(Literals), Terms.negate(Conclusion)}));
  };
  auto Suffice = [&](ArrayRef<Term> Rest) { return Implies(Rest, Goal); };
  std::vector<Term> Cube(Reasons.Literals.begin(), Reasons.Literals.end());
  sortByLength(Cube);
  dropSpare(Cube, Suffice);

  for (size_t I = 0; I < Cube.size(); ++I)
    weaken(Terms, Cube, I, Suffice);

  // Two bounds that meet are one equation.
  for (Term T : collectSubterms(Cube)) {
    if (!T->is(Op::Le) && !T->is(Op::ULe))
      continue;
    Term A = T->getOperand(0), B = T->getOperand(1);
    if (A->isConstant() || B->isConstant())
      A = A->isConstant() ? B : A,
      B = Terms.getConstant(A->getSort(), Model(A));
    if (Term Equation = Terms.eq(A, B); Model.holds(Equation) &&
                                        !llvm::is_contained(Cube, Equation) &&
                                        Implies(Cube, Equation)) {
      Cube.insert(Cube.begin(), Equation);
      dropSpare(Cube, Suffice);
    }
  }
  sortByLength(Cube);
  return rewriteComparisons(P, Terms.conjoin(Cube));
}

/// A few conjunctions, one of which holds just where \p Goal does.
static std::optional<std::vector<Term>> cover(Pair &P, Term Goal, Term Context,
                                              size_t MaxCubes) {
  TermBuilder &Terms = P.Terms;
  auto Missed = [&](ArrayRef<Term> Cubes) {
    return Terms.conjoin({Context, Goal, Terms.negate(Terms.disjoin(Cubes))});
  };
  std::vector<Term> Cubes;
  for (Valuation Model;;) {
    Satisfiability Answer = P.Logic.check(Missed(Cubes), &Model);
    if (Answer == Satisfiability::Unsat)
      break;
    if (Answer == Satisfiability::Unknown || Cubes.size() == MaxCubes ||
        !Cubes.emplace_back(generalise(P, Goal, Context, Model)))
      return std::nullopt;
  }
  sortByLength(Cubes);
  dropSpare(Cubes, [&](ArrayRef<Term> Rest) {
    return P.Logic.isUnsatisfiable(Missed(Rest));
  });
  return Cubes;
}

/// `!Cube`, with the negation pushed into its comparisons.
static Term negateCube(TermBuilder &Terms, Term Cube) {
  if (!Cube->is(Op::And))
    return Terms.negate(Cube);
  SmallVector<Term> Ways;
  for (Term Part : Cube->operands())
    Ways.push_back(negateCube(Terms, Part));
  return Terms.disjoin(Ways);
}

Term equiv::specialise(Pair &P, Term Test, Valuation &Run) {
  return rewriteComparisons(P, Justification(P, Run).resolve(Test));
}

Term equiv::simplify(Pair &P, Term Condition, Term Context) {
  constexpr size_t MaxTerms = 6000, MaxCubes = 12;
  constexpr uint64_t ShortBudget = 1000000;
  TermBuilder &Terms = P.Terms;
  if (collectSubterms(Condition).size() > MaxTerms)
    return Condition;
  llvm::SaveAndRestore Budget(P.Logic.Budget, ShortBudget);
  Term Rewritten = rewriteComparisons(P, Condition), Best = Rewritten;
  {
    llvm::SaveAndRestore Limit(P.Logic.Limit,
                               shortenDeadline(P.Logic.Limit, 0.5));
    auto Offer = [&](Term Form) {
      Best = measure(Form) <= measure(Best) ? Form : Best;
    };
    auto Refutations = cover(P, Terms.negate(Rewritten), Context, MaxCubes);
    if (Refutations) {
      for (Term &Cube : *Refutations)
        Cube = negateCube(Terms, Cube);
      Offer(Terms.conjoin(*Refutations));
    }
    if (auto Cubes = cover(P, Rewritten, Context, MaxCubes))
      Offer(Terms.disjoin(*Cubes));
  }
  return P.Logic.isUnsatisfiable(
             Terms.conjoin(Context, Terms.negate(Terms.eq(Best, Condition))))
             ? Best
             : Condition;
}
