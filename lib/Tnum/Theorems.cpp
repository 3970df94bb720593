//===- Theorems.cpp - What is proved about each operator ------------------===//

// Optimality says that something exists: for each unknown bit of a result, two
// real results that differ there. Naming the members that give them keeps the
// queries free of quantifiers. Each candidate counts only if the solver finds
// it to be a member, so a bad choice can fail a proof but not fake one.

#include "ts/Tnum/Theorems.h"
#include "Induction.h"

using namespace ts;
using namespace ts::tnum;

using Word = SymbolicWord;
using Number = SymbolicTnum;

static constexpr StringRef
    Sound = "the result holds the operation's value on all members",
    Optimal = "each unknown bit of the result takes both values";

namespace {
/// The bits that have been seen to vary among real results.
class Sightings {
public:
  explicit Sightings(Number Result)
      : Result(Result), Always(~Result.Value.constant(0)),
        Sometimes(Result.Value.constant(0)) {}

  /// Notes the clear bits of one result, and the set bits of another.
  void add(SymbolicBool AreReal, Word Low, Word High) {
    Always = Word::select(AreReal, Always & Low, Always);
    Sometimes = Word::select(AreReal, Sometimes | High, Sometimes);
  }
  void add(SymbolicBool IsReal, Word Value) { add(IsReal, Value, Value); }
  /// Whether those of \p Bits that the result leaves unknown really vary.
  SymbolicBool justify(Word Bits) const {
    return (Bits & Result.Mask & ~(Sometimes & ~Always)).isZero();
  }
  SymbolicBool justifyAll() const { return justify(Result.Mask); }

private:
  Number Result;
  Word Always, Sometimes;
};

/// States the lemmas of one operator.
class Theorems {
public:
  Theorems(Theory &T, Operator O) : T(T), O(O) {}
  void state(ArrayRef<MulVariant> Variants);

private:
  LemmaBuilder begin(StringRef Name, StringRef Statement) {
    return {T, getName(O), Name, Statement};
  }
  bool isBinary() const { return getShape(O) == Shape::Binary; }

  void stateSoundness();
  void stateStrictness();
  void stateOptimality();
  void stateShiftOptimality();
  void stateShiftByWord();
  void stateCasts();
  void stateConst();
  void stateRange();
  void stateUnion();
  void stateIntersection();
  void stateSubset();

  Theory &T;
  Operator O;
};
} // namespace

static SymbolicBool holdsItsExtremes(Number A) {
  return A.contains(A.getLow()) && A.contains(A.getHigh());
}

void Theorems::stateSoundness() {
  LemmaBuilder L = begin("sound", Sound);
  Number A = L.anyTnum("a"), B = isBinary() ? L.anyTnum("b") : A;
  Number Result = L.show("result", applyToTnums(O, A, B));
  Word X = L.anyMember("x", A), Y = isBinary() ? L.anyMember("y", B) : X;
  L.conclude(Result.contains(L.show("missed", applyToWords(O, X, Y))));
}

void Theorems::stateStrictness() {
  LemmaBuilder L = begin("strict", "an empty operand gives an empty result");
  Number A = L.anyTnumOrEmpty("a"), B = isBinary() ? L.anyTnumOrEmpty("b") : A;
  L.assume(A.isEmpty() || B.isEmpty());
  L.conclude(L.show("result", applyToTnums(O, A, B)).isEmpty());
}

void Theorems::stateOptimality() {
  LemmaBuilder L = begin("optimal", Optimal);
  Number A = L.anyTnum("a"), B = isBinary() ? L.anyTnum("b") : A;
  Sightings Seen(L.show("result", applyToTnums(O, A, B)));
  Word Bit = L.anyWord("bit");
  L.assume((Bit & (Bit - Bit.constant(1))).isZero());
  auto Candidates = [&](Number Of) {
    return std::array{Of.getLow(), Of.getHigh(), Of.getLow() | (Of.Mask & Bit)};
  };
  SymbolicBool AreMembers = Bit.boolean(true);
  for (Word X : Candidates(A))
    for (Word Y : Candidates(B)) {
      AreMembers = AreMembers && A.contains(X) && B.contains(Y);
      Seen.add(Bit.boolean(true), applyToWords(O, X, Y));
    }
  L.conclude(AreMembers && Seen.justify(Bit));
}

void Theorems::stateShiftOptimality() {
  LemmaBuilder L = begin("optimal", Optimal);
  Number A = L.anyTnum("a"), B = L.anyTnum("b");
  Sightings Seen(L.show("result", applyToTnums(O, A, B)));
  for (unsigned Count = 0; Count <= T.Width; ++Count) {
    Word By = Count < T.Width ? B.Value.constant(Count) : B.getHigh();
    Seen.add(B.contains(By), applyToWords(O, A.getLow(), By),
             applyToWords(O, A.getHigh(), By));
  }
  L.conclude(holdsItsExtremes(A) && Seen.justifyAll());
}

void Theorems::stateShiftByWord() {
  LemmaBuilder L =
      begin("by-word", "a shift by a known count is sound and optimal");
  Number A = L.anyTnum("a");
  Word X = L.anyMember("x", A), By = L.anyWord("by");
  Number Result = L.show("result", O == Operator::Shl    ? A.shl(By)
                                   : O == Operator::LShr ? A.lshr(By)
                                                         : A.ashr(By));
  Sightings Seen(Result);
  Seen.add(holdsItsExtremes(A), applyToWords(O, A.getLow(), By),
           applyToWords(O, A.getHigh(), By));
  L.conclude(Result.contains(applyToWords(O, X, By)) && Seen.justifyAll());
}

/// Covers the casts between the theory's width and each one up to it.
void Theorems::stateCasts() {
  using Claim = function_ref<SymbolicBool(Number A, Word X, Number Result)>;
  auto State = [&](StringRef Name, StringRef Statement, Claim Holds) {
    LemmaBuilder L = begin(Name, Statement);
    Number Wide = L.anyTnumOrEmpty("a");
    Word X = L.anyWord("x");
    SmallVector<Term> Cases;
    for (unsigned Width = 1; Width <= T.Width; ++Width) {
      Number Narrow{Wide.Value.zextOrTrunc(Width), Wide.Mask.zextOrTrunc(Width),
                    Wide.Empty};
      auto [From, To] = O == Operator::Trunc ? std::pair(Wide, Narrow)
                                             : std::pair(Narrow, Wide);
      Cases.push_back(
          Holds(From, X.zextOrTrunc(From.getWidth()), applyToTnums(O, From, To))
              .T);
    }
    L.conclude({&T.Terms, T.Terms.conjoin(Cases)});
  };
  State("sound", Sound, [&](Number A, Word X, Number Result) {
    return A.contains(X).implies(
        Result.contains(applyToWords(O, X, Result.Value)));
  });
  State("optimal", Optimal, [&](Number A, Word, Number Result) {
    Sightings Seen(Result);
    Seen.add(A.Value.boolean(true), applyToWords(O, A.getLow(), Result.Value),
             applyToWords(O, A.getHigh(), Result.Value));
    return Word::select(A.isEmpty(), Result.isEmpty(),
                        holdsItsExtremes(A) && Seen.justifyAll());
  });
}

void Theorems::stateConst() {
  LemmaBuilder L = begin("exact", "a constant is its tnum's only member");
  Word C = L.anyWord("c"), X = L.anyWord("x");
  L.conclude(Number::of(C).contains(X).iff(X == C));

  LemmaBuilder W = begin("well-formed",
                         "a value and a mask that have a member share no bit");
  Number A{W.anyWord("value"), W.anyWord("mask")};
  W.anyMember("x", A);
  W.conclude((A.Value & A.Mask).isZero());
}

void Theorems::stateRange() {
  for (bool IsSoundness : {true, false}) {
    LemmaBuilder L = IsSoundness
                         ? begin("sound", "the result holds the whole interval")
                         : begin("optimal", Optimal);
    Word Low = L.anyWord("low"), High = L.anyWord("high");
    Number Result = L.show("result", Number::range(Low, High));
    auto IsInside = [&](Word X) { return Low.ule(X) && X.ule(High); };
    if (IsSoundness) {
      Word X = L.anyWord("missed");
      L.conclude(IsInside(X).implies(Result.contains(X)));
      continue;
    }
    // The neighbours between which the highest unknown bit flips.
    Word Below = Result.Value | Result.Mask.lshr(Low.constant(1));
    Sightings Seen(Result);
    for (Word X : {Below, Below + Low.constant(1)})
      Seen.add(IsInside(X), X);
    L.conclude(Result.isEmpty() || (Low.ule(High) && Seen.justifyAll()));
  }
}

void Theorems::stateUnion() {
  LemmaBuilder L =
      begin("sound", "the result holds the members of both operands");
  Number A = L.anyTnumOrEmpty("a"), B = L.anyTnumOrEmpty("b");
  Word X = L.anyWord("missed");
  L.conclude((A.contains(X) || B.contains(X))
                 .implies(L.show("result", A.join(B)).contains(X)));

  LemmaBuilder M = begin("optimal", Optimal);
  A = M.anyTnumOrEmpty("a");
  B = M.anyTnumOrEmpty("b");
  Number Result = M.show("result", A.join(B));
  Sightings Seen(Result);
  for (Number Operand : {A, B})
    Seen.add(holdsItsExtremes(Operand), Operand.getLow(), Operand.getHigh());
  M.conclude(Result.isEmpty() ||
             (!(A.isEmpty() && B.isEmpty()) && Seen.justifyAll()));
}

void Theorems::stateIntersection() {
  LemmaBuilder L =
      begin("exact", "the result holds the common members and no other");
  Number A = L.anyTnumOrEmpty("a"), B = L.anyTnumOrEmpty("b"),
         Result = L.show("result", A.meet(B));
  Word X = L.anyWord("x");
  L.conclude((A.contains(X) && B.contains(X)).iff(Result.contains(X)) &&
             (Result.isEmpty() || Result.contains(Result.getLow())));
}

void Theorems::stateSubset() {
  LemmaBuilder L =
      begin("exact", "it holds exactly if each member of a is one of b");
  Number A = L.anyTnumOrEmpty("a"), B = L.anyTnumOrEmpty("b");
  auto Escapes = [&](Word X) { return A.contains(X) && !B.contains(X); };
  L.conclude(B.includes(A).implies(!Escapes(L.anyWord("x"))) &&
             (B.includes(A) || Escapes(A.getLow()) || Escapes(A.getHigh())));
}

void Theorems::state(ArrayRef<MulVariant> Variants) {
  if (getShape(O) == Shape::Cast)
    return stateCasts();
  switch (O) {
  case Operator::Const:
    return stateConst();
  case Operator::Range:
    return stateRange();
  case Operator::Union:
    return stateUnion();
  case Operator::Intersect:
    return stateIntersection();
  case Operator::Subset:
    return stateSubset();
  case Operator::Mul:
    return stateMultiplication(T, Variants);
  case Operator::MulNoUnion:
    return stateLoopStep(T, getName(O), MulVariant::Linux25,
                         stepWithoutUnion<Word>);
  case Operator::AddNoCarry:
    return stateSoundness();
  default:
    stateSoundness();
    if (isShift(O)) {
      stateShiftOptimality();
      stateShiftByWord();
    } else {
      stateOptimality();
    }
    stateStrictness();
  }
}

void tnum::stateOperator(Theory &T, Operator O, ArrayRef<MulVariant> Variants) {
  Theorems(T, O).state(Variants);
}
