//===- Induction.cpp - Multiplication, proved by induction ----------------===//

// No solver gets through a 64-bit multiplier, so the proof is cut into lemmas
// that hold none or are closed by rewriting. Each loop is proved by its
// invariant. Each variant is then run with its loops and inner products
// replaced by arbitrary tnums of which only those lemmas are assumed.

#include "Induction.h"
#include <set>

using namespace ts;
using namespace ts::tnum;

using Word = SymbolicWord;
using Number = SymbolicTnum;

/// What the lowest bit of \p X adds to `X * Y`.
static Word getAddend(Word X, Word Y) {
  return Word::select((X & X.constant(1)).isZero(), Y.constant(0), Y);
}

Ghosts Ghosts::get(MulVariant Loop, const SymbolicState &State, Word Sum,
                   Word X, Word Y) {
  switch (Loop) {
  case MulVariant::Linux17:
    return {Sum, X, Y, State.A.Value, Y};
  case MulVariant::Cgo22:
    return {Sum, X, Y, State.A.Value, State.B.Value};
  default:
    return {Sum, X, Y, X.constant(0), X.constant(0)};
  }
}

Ghosts Ghosts::any(LemmaBuilder &L, MulVariant Loop,
                   const SymbolicState &State) {
  Word X = L.anyMember("x", State.A), Y = L.anyMember("y", State.B);
  return get(Loop, State, L.anyMember("partial", State.Sum), X, Y);
}

Ghosts Ghosts::getNext() const {
  Word One = X.constant(1);
  return {Sum + getAddend(X, Y) - getAddend(U, V), X.lshr(One), Y.shl(One),
          U.lshr(One), V.shl(One)};
}

SymbolicBool Ghosts::belongTo(MulVariant Loop,
                              const SymbolicState &State) const {
  Ghosts Due = get(Loop, State, Sum, X, Y);
  return State.Sum.contains(Sum) && State.A.contains(X) &&
         State.B.contains(Y) && U == Due.U && V == Due.V;
}

static SymbolicState anyState(LemmaBuilder &L) {
  Number A = L.anyTnum("a"), B = L.anyTnum("b");
  return {L.anyTnum("sum"), A, B};
}

void tnum::stateHalving(Theory &T) {
  LemmaBuilder L(
      T, "mul", "halve",
      "with b = x & 1: x = 2(x >> 1) + b, y << 1 = 2y, and by is y or 0");
  Word X = L.anyWord("x"), Y = L.anyWord("y"), One = X.constant(1),
       Two = X.constant(2);
  L.conclude(X == Two * X.lshr(One) + (X & One) && Y.shl(One) == Two * Y &&
             (X & One) * Y == getAddend(X, Y));

  LemmaBuilder R(T, "mul", "ring", "(2q + b)y = q(2y) + by");
  Word Q = R.anyWord("q"), B = R.anyWord("b");
  R.show("y", Y);
  R.conclude((Two * Q + B) * Y == Q * (Two * Y) + B * Y);
}

void tnum::stateLoopStep(Theory &T, const Twine &Subject, MulVariant Loop,
                         function_ref<SymbolicState(SymbolicState)> Step) {
  LemmaBuilder L(T, Subject, "step",
                 "an iteration keeps the partial product in the sum");
  SymbolicState State = anyState(L), Next = Step(State);
  Ghosts After = Ghosts::any(L, Loop, State).getNext();
  L.show("result", Next.Sum);
  L.show("missed", After.Sum);
  L.conclude(After.belongTo(Loop, Next));
}

static void stateLoop(Theory &T, const std::string &Subject, MulVariant Loop) {
  stateLoopStep(T, Subject, Loop,
                [&](SymbolicState State) { return State.getNext(Loop); });

  LemmaBuilder L(T, Subject, "exit",
                 "once the loop is done, the partial product is the total");
  SymbolicState State = anyState(L);
  Ghosts Members = Ghosts::any(L, Loop, State);
  L.assume(State.isDone());
  L.conclude(Members.X.isZero() && Members.U.isZero());

  LemmaBuilder E(T, Subject, "ends",
                 "the loop is done after an iteration for each bit");
  State = anyState(E);

  for (unsigned Left = T.Width; Left; --Left)
    State = State.getNext(Loop);
  E.conclude(State.isDone());
}

static void stateHull(Theory &T) {
  LemmaBuilder B(T, "mul", "bounds",
                 "members lie between the least and the greatest");
  Number Any = B.anyTnum("a");
  Word Member = B.anyMember("x", Any);
  B.conclude(Any.getLow().ule(Member) && Member.ule(Any.getHigh()));

  LemmaBuilder M(T, "mul", "monotone",
                 "products of natural numbers grow with their factors");
  TermBuilder &Terms = T.Terms;
  auto GrowingPair = [&](StringRef Small, StringRef Large) {
    Term Low = Terms.createVariable(Sort::getInt(), Small),
         High = Terms.createVariable(Sort::getInt(), Large);
    M.assume({&Terms, Terms.conjoin(Terms.le(Terms.getInt(0), Low),
                                    Terms.le(Low, High))});
    return std::pair(Low, High);
  };
  auto [X0, X1] = GrowingPair("x0", "x1");
  auto [Y0, Y1] = GrowingPair("y0", "y1");
  M.conclude({&Terms, Terms.le(Terms.mul(X0, Y0), Terms.mul(X1, Y1))});

  LemmaBuilder H(T, "mul", "hull",
                 "the hull holds each full product between the extreme ones");
  Number Left = H.anyTnum("a"), Right = H.anyTnum("b");
  Word X = H.anyWord("x"), Y = H.anyWord("y"), Product = X.getFullProduct(Y);
  H.assume(Left.getLow().getFullProduct(Right.getLow()).ule(Product) &&
           Product.ule(Left.getHigh().getFullProduct(Right.getHigh())));
  H.forgetProducts();
  H.conclude(Multiplier<Word>::getHull(Left, Right)
                 .contains(Product.zextOrTrunc(T.Width)));
}

namespace {
/// Stands in for Multiplier with what other lemmas show of its parts.
class Summaries {
public:
  Summaries(LemmaBuilder &L, Number Right, Word X, Word Y)
      : L(L), Right(Right), X(X), Y(Y) {}

  Number multiply(MulVariant Inner, Number A, Number B) {
    InnerVariants.insert(Inner);
    return coverProduct(A, B);
  }
  Number getHull(Number A, Number B) {
    UsesHull = true;
    return coverProduct(A, B);
  }
  /// The loop's lemmas hold for all members, so any choice of them is valid. A
  /// second pass continues the first, on the operands the other way round.
  Number runLoop(MulVariant Loop, SymbolicState State) {
    Ghosts Members =
        LoopTotal ? Ghosts::get(Loop, State, *LoopTotal, Y, State.B.Value)
                  : Ghosts::get(Loop, State, State.Sum.Value, X, Y);
    LoopTotal = Members.getTotal();
    return cover(Members.belongTo(Loop, State), *LoopTotal);
  }

  std::set<MulVariant> InnerVariants;
  bool UsesHull = false;
  std::optional<Word> LoopTotal;

private:
  Number cover(SymbolicBool If, Word Value) {
    Number Part = L.anyTnumOrEmpty("part");
    L.assume(If.implies(Part.contains(Value)));
    return Part;
  }
  Number coverProduct(Number A, Number B) {
    if (A.Value.T == Right.Value.T)
      std::swap(A, B);
    return cover(A.contains(X) && B.contains(Y), X * Y);
  }

  LemmaBuilder &L;
  /// The operand that holds Y.
  Number Right;
  Word X, Y;
};
} // namespace

static void stateVariant(Theory &T, MulVariant Variant,
                         std::set<MulVariant> &Stated) {
  if (!Stated.insert(Variant).second)
    return;
  std::string Subject = ("mul-" + getName(Variant)).str();
  LemmaBuilder L(
      T, Subject, "sound",
      "the result holds each product, given the lemmas on its parts");
  Number A = L.anyTnum("a"), B = L.anyTnum("b");
  Word X = L.anyMember("x", A), Y = L.anyMember("y", B);
  Summaries Parts(L, B, X, Y);
  Number Result = multiplyWith(Parts, Variant, A, B);

  for (MulVariant Inner : Parts.InnerVariants)
    stateVariant(T, Inner, Stated);
  if (Parts.UsesHull)
    stateHull(T);
  if (Parts.LoopTotal)
    stateLoop(T, Subject, Variant);
  L.forgetProducts();
  L.conclude(Result.contains(X * Y));
}

void tnum::stateMultiplication(Theory &T, ArrayRef<MulVariant> Variants) {
  stateHalving(T);
  std::set<MulVariant> Stated;
  for (MulVariant Variant : Variants)
    stateVariant(T, Variant, Stated);
}
