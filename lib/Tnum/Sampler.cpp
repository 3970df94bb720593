//===- Sampler.cpp - Try a lemma on likely operands -----------------------===//

// Uniformly random tnums have so many unknown bits that nearly any result is
// sound for them. Faults show on few unknown bits, on runs of ones that carry,
// and at the ends of a word or of its halves.

#include "Sampler.h"
#include "ts/SMT/Valuation.h"

using namespace ts;
using namespace ts::tnum;

/// What one search may spend.
static constexpr uint64_t MaxSamples = 2000, MaxOperations = 10'000'000;

static uint64_t getLowBits(Sort S, const BigInt &Value) {
  if (S.isBool())
    return !Value.isZero();
  int64_t Low = (Value.isSmall() ? Value : Value.wrapSigned(64)).getSmall();
  return MachineWord(std::min(S.getWidth(), 64U), Low).getUnsigned();
}

Sampler::Sampler(const Lemma &L, ArrayRef<Term> Roots) {
  SmallVector<Term> All(Roots);
  llvm::DenseSet<Term> Grouped;
  for (const Lemma::Exhibit &E : L.Exhibits) {
    for (Term Part : {E.Value, E.Mask, E.Empty})
      if (Part)
        All.push_back(Part);
    if (!E.Mask || !E.Value->isVariable() || !E.Mask->isVariable() ||
        !Grouped.insert(E.Value).second)
      continue;
    Grouped.insert(E.Mask);
    Operand &Group = Operands.emplace_back(Operand{E.Value, E.Mask});
    for (const auto &[Member, Of] : L.Members)
      if (Of.Value == E.Value && Grouped.insert(Member).second)
        Group.Members.push_back(Member);
  }
  for (Term T : collectSubterms(All)) {
    CanEvaluate &= T->getSort().isBool() || T->getSort().isBits();
    Values.resize(std::max<size_t>(Values.size(), T->getId() + 1));
    if (T->isApplication()) {
      Terms.push_back(T);
    } else if (T->isConstant() && CanEvaluate) {
      Values[T->getId()] = T->getValue();
      Constants.push_back(get(T));
    } else if (T->isVariable() && !Grouped.contains(T)) {
      Operands.push_back({T});
    }
  }
}

uint64_t Sampler::get(Term T) const {
  return getLowBits(T->getSort(), Values[T->getId()]);
}

void Sampler::set(Term Variable, uint64_t Value) {
  assert(Variable->isVariable());
  Sort S = Variable->getSort();
  Values[Variable->getId()] = S.isBool()
                                  ? BigInt(Value & 1)
                                  : normalize(S, static_cast<int64_t>(Value));
}

void Sampler::evaluate() {
  assert(CanEvaluate);
  for (Term T : Terms) {
    auto GetOperand = [&](size_t I) -> const BigInt & {
      return Values[T->getOperand(I)->getId()];
    };
    // Words are far below the limit on the size of numbers.
    Values[T->getId()] = *evaluateApplication(T, GetOperand);
  }
}

uint64_t Sampler::drawWord() {
  auto Position = [&] {
    static constexpr unsigned Edges[] = {0,  1,  2,  7,  8,  15,
                                         16, 31, 32, 33, 62, 63};
    return Dice.oneIn(2) ? Dice.pick(Edges) : Dice.below(64);
  };
  auto Bit = [&] { return uint64_t(1) << Position(); };
  switch (Dice.below(12)) {
  case 0:
    return 0;
  case 1:
  case 2:
    return Dice.below(16);
  case 3:
  case 4:
    return Bit();
  case 5: {
    uint64_t Sparse = 0;
    for (int I = 0; I < 3; ++I)
      Sparse |= Bit();
    return Sparse;
  }
  case 6:
    return ~uint64_t(0) >> Position();
  case 7:
    return ~uint64_t(0) << Position();
  case 8:
    return Dice.below(256) << Position();
  case 9:
    return Dice.oneIn(2) ? Dice.pick(Constants)
                         : std::rotl(Dice.pick(Constants), Position());
  case 10:
    return Dice.next() >> Position();
  default:
    return Dice.next();
  }
}

void Sampler::drawOperand(const Operand &O, const Hints &Hinted) {
  bool TakesHint = Hinted.contains(O.Value) && !Dice.oneIn(4);
  uint64_t Value = TakesHint ? Hinted.lookup(O.Value) : drawWord();
  if (!O.Mask)
    return set(O.Value, O.Value->getSort().isBool() ? Dice.next() : Value);
  uint64_t Mask = Dice.oneIn(4) ? 0 : drawWord();
  if (TakesHint)
    Mask = Hinted.lookup(O.Mask);
  // A loop that shifts its operand meets it again, with something in the sum.
  if (Dice.oneIn(TakesHint ? 2 : 6)) {
    unsigned Iterations = 1 + Dice.below(3);
    Value = Value << Iterations | Dice.below(1 << Iterations);
    Mask =
        Mask << Iterations | (Dice.oneIn(2) ? Dice.below(1 << Iterations) : 0);
  }
  Value &= ~Mask;
  set(O.Value, Value);
  set(O.Mask, Mask);
  for (Term Member : O.Members)
    set(Member,
        Value | (Mask & (Dice.oneIn(2) ? Dice.next() : -Dice.below(2))));
}

void Sampler::draw(const Hints &Hinted) {
  for (const Operand &O : Operands)
    drawOperand(O, Hinted);
  evaluate();
}

void Sampler::shrink(Term Goal) {
  for (const Operand &O : Operands) {
    SmallVector<Term> Parts{O.Value};
    if (O.Mask)
      Parts.push_back(O.Mask);
    Parts.append(O.Members);
    for (uint64_t Bit = uint64_t(1) << 63; Bit; Bit >>= 1) {
      SmallVector<uint64_t> Before;
      for (Term Part : Parts) {
        Before.push_back(get(Part));
        set(Part, Before.back() & ~Bit);
      }
      if (llvm::none_of(Before, [&](uint64_t Word) { return Word & Bit; }))
        continue;
      evaluate();
      if (!get(Goal))
        for (auto [Part, Word] : llvm::zip_equal(Parts, Before))
          set(Part, Word);
    }
  }
  evaluate();
  assert(get(Goal) && "shrinking lost the counterexample");
}

bool Sampler::satisfy(Term Goal, const Hints &Hinted) {
  uint64_t NumSamples =
      std::min(MaxSamples, MaxOperations / (Terms.size() + 1));
  if (!Hinted.empty())
    NumSamples /= 4;
  for (; CanEvaluate && NumSamples; --NumSamples) {
    draw(Hinted);
    if (get(Goal)) {
      shrink(Goal);
      return true;
    }
  }
  return false;
}
