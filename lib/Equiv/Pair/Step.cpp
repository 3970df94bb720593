//===- Step.cpp - What two slices do together -----------------------------===//

#include "Pair/Step.h"
#include "ts/SMT/Simplify.h"

using namespace ts;
using namespace ts::equiv;

Step::Step(Pair &P, PerSide<Slice> Executed, Rules How)
    : Slices(std::move(Executed)), P(P) {
  TermBuilder &Terms = P.Terms;
  IsValid = Terms.negate(
      Terms.disjoin(Slices[Original].Discarded, Slices[Patched].Discarded));
  SmallVector<Term> Ways{Terms.negate(compareEvents(How.IsQuantifierFree))};
  for (Side S : BothSides) {
    if (const Slice::Exit *End = Slices[S].findEnd())
      Ways.push_back(Terms.conjoin(End->Guard, isAhead(other(S))));
    // Nothing follows a call that never ends, so what came before it must have
    // been matched by now.
    Ways.push_back(Terms.conjoin({Slices[S].Diverges, isAhead(S),
                                  Terms.negate(Slices[other(S)].Diverges)}));
  }
  if (How.Compares != Rules::Nothing && !bothEnd()->isFalse())
    Ways.push_back(Terms.conjoin(
        bothEnd(),
        Terms.negate(compareEnds(How.Compares == Rules::Everything))));
  Differs = Terms.disjoin(Ways);
}

Term Step::bothEnd() const {
  const Slice::Exit *A = Slices[Original].findEnd(),
                    *B = Slices[Patched].findEnd();
  return A && B ? P.Terms.conjoin(A->Guard, B->Guard) : P.Terms.getBool(false);
}

Term Step::meetsObstacle() const {
  SmallVector<Term> Guards;
  for (const Slice &Part : Slices)
    for (const Slice::Obstacle &O : Part.Obstacles)
      Guards.push_back(O.Guard);
  return P.Terms.disjoin(Guards);
}

std::optional<Trouble> Step::findObstacle(Valuation &Values) const {
  for (Side S : BothSides)
    for (const Slice::Obstacle &O : Slices[S].Obstacles)
      if (Values.holds(O.Guard))
        return Trouble{Trouble::Obstacle, O.Reason,
                       getName(S).str() + " " + P.describe(S, O.Loc)};
  return std::nullopt;
}

Term Step::compareEnds(bool IsWhole) const {
  ArrayRef<Term> A = Slices[Original].findEnd()->State,
                 B = Slices[Patched].findEnd()->State;
  size_t NumResults = IsWhole || P.Opts.ComparesReturnValue
                          ? A.size() - NumEndFlags
                          : P.Sides[Original].getResults().size();
  return P.Terms.conjoin(
      equate(P.Terms, A.take_front(NumEndFlags), B.take_front(NumEndFlags)),
      equate(P.Terms, A.take_back(NumResults), B.take_back(NumResults)));
}

Step::Selected Step::select(Side S, Term Position,
                            const EventKind *Kind) const {
  TermBuilder &Terms = P.Terms;
  Selected Result{Terms.getBool(false)};
  for (auto [E, At] : llvm::zip_equal(Rest[S], Positions[S])) {
    Term IsThis = E.Kind == Kind
                      ? Terms.conjoin(E.Guard, Terms.eq(At, Position))
                      : Terms.getBool(false);
    if (IsThis->isFalse())
      continue;
    if (Result.IsThere->isFalse())
      Result.Data = E.Data;
    for (auto [Chosen, Own] : llvm::zip_equal(Result.Data, E.Data))
      Chosen = Terms.ite(IsThis, Own, Chosen);
    Result.IsThere = Terms.disjoin(Result.IsThere, IsThis);
  }
  if (Result.IsThere->isFalse())
    for (Sort Ty : Kind->Data)
      Result.Data.push_back(Terms.getConstant(Ty, 0));
  return Result;
}

/// If both sides make an event at \p Position, it is the same.
Term Step::compareAt(Term Position) const {
  TermBuilder &Terms = P.Terms;
  llvm::SetVector<const EventKind *> Kinds;
  for (const Event &E : Rest[Original])
    Kinds.insert(E.Kind);
  SmallVector<Term> Parts;
  for (const EventKind *Kind : Kinds) {
    Selected A = select(Original, Position, Kind),
             B = select(Patched, Position, Kind);
    Parts.push_back(Terms.implies(
        A.IsThere, Terms.conjoin(B.IsThere, equate(P.Terms, A.Data, B.Data))));
  }
  return Terms.implies(Terms.lt(Position, Counts[Patched]),
                       Terms.conjoin(Parts));
}

Term Step::compareEvents(bool IsQuantifierFree) {
  constexpr size_t MaxPairs = 256;
  TermBuilder &Terms = P.Terms;
  auto &[Left, Right] =
      Rest = {Slices[Original].Events, Slices[Patched].Events};
  SmallVector<Term> Parts;
  for (; !Left.empty() && !Right.empty() && Left[0].Guard == Right[0].Guard;
       Left = Left.drop_front(), Right = Right.drop_front())
    Parts.push_back(Terms.implies(
        Left[0].Guard, Left[0].Kind == Right[0].Kind
                           ? equate(P.Terms, Left[0].Data, Right[0].Data)
                           : Terms.getBool(false)));

  // One theory is much faster than two. No sum of the counts wraps.
  Sort Count =
      P.UsesBits ? Sort::getBits(std::bit_width(Left.size() + Right.size()) + 2)
                 : Sort::getInt();
  for (Side S : BothSides) {
    Counts[S] = Terms.getConstant(Count, 0);
    for (const Event &E : Rest[S]) {
      Positions[S].push_back(Counts[S]);
      Counts[S] = Terms.add(Counts[S], Terms.apply(Op::ZExt, E.Guard, Count));
    }
  }
  // Any position will do. It is one term in every step, so that the same code
  // gives the same formula.
  if (Left.size() * Right.size() > MaxPairs && !IsQuantifierFree)
    Parts.push_back(compareAt(
        Terms.call(Terms.getSymbol({"position", Count, &P}, {}), {})));
  else
    for (size_t I = 0; I < std::min(Left.size(), Right.size()); ++I)
      Parts.push_back(compareAt(Terms.getConstant(Count, I)));
  return Terms.conjoin(Parts);
}

Backlog Step::getBacklog(Valuation &Values) const {
  Backlog Left{Values.holds(isAhead(Patched)) ? Patched : Original};
  BigInt Matched = Values(Counts[other(Left.Ahead)]);
  for (auto [E, At] : llvm::zip_equal(Rest[Left.Ahead], Positions[Left.Ahead]))
    if (Values.holds(E.Guard) && Values(At) >= Matched)
      Left.Kinds.push_back(E.Kind);
  return Left;
}

Term Step::leaves(const Backlog &Left, std::vector<Term> &Data) const {
  TermBuilder &Terms = P.Terms;
  if (Left.Kinds.size() > Rest[Left.Ahead].size())
    return Terms.getBool(false);
  Term Position = Counts[other(Left.Ahead)];
  SmallVector<Term> Parts;
  for (const EventKind *Kind : Left.Kinds) {
    Selected Next = select(Left.Ahead, Position, Kind);
    Parts.push_back(Next.IsThere);
    llvm::append_range(Data, Next.Data);
    Position = Terms.add(Position, 1);
  }
  Parts.push_back(Terms.eq(Position, Counts[Left.Ahead]));
  return Terms.conjoin(Parts);
}

Step equiv::executeBounded(Pair &P, unsigned Depth, uint64_t MaxInstructions,
                           Step::Rules How) {
  SlicePlan Plan = SlicePlan::bounded(Depth, MaxInstructions);
  auto Execute = [&](Side S) {
    return executeSlice(P, S, getProgramStart(P, S), Plan);
  };
  return Step(P, {Execute(Original), Execute(Patched)}, How);
}
