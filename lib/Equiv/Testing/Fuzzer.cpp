//===- Fuzzer.cpp - Tests that grow from earlier ones ---------------------===//

// Random bytes seldom get far into a parser, and a solver is slow on pointers
// that may alias. So, as in coverage-guided fuzzing, a scenario is kept if some
// comparison comes out in a new way. Its children differ from it in a number,
// an answer or an element that it read. As in Redqueen (Aschermann and others,
// 2019), that is mostly one which equals an operand of a comparison, and
// becomes the other.

#include "Testing/Fuzzer.h"

using namespace ts;
using namespace ts::equiv;

static bool isReadOrTest(const Instruction &I) {
  return I.is(Op::Read) || (I.is(Opcode::Apply) && isComparison(I.getOp()) &&
                            I.getOperand(0)->getType().isIntegral());
}

static uint64_t chooseFuel(const Pair &P) {
  constexpr uint64_t ForLoops = 3000;
  return ForLoops +
         std::max(P.Sides[Original].getPlain().getEntry().getNumIds(),
                  P.Sides[Patched].getPlain().getEntry().getNumIds());
}

Fuzzer::Fuzzer(Pair &P)
    : Fuel(chooseFuel(P)), P(P),
      Runners{Runner(P, Original, P.Sides[Original].getPlain(), isReadOrTest),
              Runner(P, Patched, P.Sides[Patched].getPlain(), isReadOrTest)} {
  for (auto [Position, Input] : llvm::enumerate(P.inputs()))
    if (Sort S = Input.Variable->getSort(); Input.IsLive && S.isBits())
      Numbers.push_back(Position);
    else if (Input.IsLive && S.isArray() && S.getElement().isBits())
      Arrays.push_back(Position);
}

BigInt Fuzzer::drawNumber(const Seed &Parent, Sort S) {
  if (Parent.Compared.empty() || Dice.oneIn(3))
    return drawValue(Dice, S, Dice.oneIn(4) ? Spread::Wild : Spread::Tiny,
                     P.getLimits());
  const auto &[Left, Right] = Dice.pick(ArrayRef(Parent.Compared));
  int64_t Offset = Dice.oneIn(3) ? Dice.between(-1, 1) : 0;
  return normalize(S, (Dice.oneIn(2) ? Left : Right) + Offset);
}

void Fuzzer::setNumber(Scenario &Given, size_t Position,
                       const BigInt &Number) const {
  Term Input = P.inputs()[Position].Variable;
  Given.Inputs[Position] = P.Opts.AdaptInput(
      Position, Input->getName(), normalize(Input->getSort(), Number));
}

/// Bytes are often those of a word, whose lowest is taken to come first.
void Fuzzer::setCells(Scenario &Given, size_t Position, const BigInt &Index,
                      const BigInt &Word) {
  Sort S = P.inputs()[Position].Variable->getSort();
  bool IsWord = S.getWidth() == 8 && (Word.bitLength() > 8 || Dice.oneIn(3));
  int64_t Count = IsWord ? 4 << Dice.oneIn(2) : 1;
  BigInt First = Index & BigInt(-Count);
  for (int64_t I = 0; I < Count; ++I)
    Given.Inputs[Position] = *writeElement(
        Given.Inputs[Position], normalize(S.getIndex(), First + I),
        normalize(S.getElement(), Word >> 8 * I));
}

/// Finds an answer that is the first operand, or bytes in a row that are in
/// either order, and makes that the second. \returns false if there is none.
bool Fuzzer::changeAnswers(const Seed &Parent, const Operands &Compared,
                           Scenario &Given) {
  auto [From, To] = Compared;
  // The least significant first.
  std::vector<SmallVector<const Scenario::Question *, 8>> Words;
  for (ArrayRef Rest = Parent.Asked; !Rest.empty(); Rest = Rest.drop_front()) {
    SmallVector<const Scenario::Question *, 8> Word;
    for (const Scenario::Question &Next : Rest.take_front(8)) {
      unsigned Width = Next.first->Result.getWidth();
      if (Next.first != Rest[0].first || (!Word.empty() && Width != 8))
        break;
      Word.push_back(&Next);
      for (auto Order : {Word, llvm::to_vector<8>(llvm::reverse(Word))}) {
        BigInt Held;
        for (const Scenario::Question *Part : llvm::reverse(Order))
          Held = (Held << Width) + Given.Answers[*Part].wrapUnsigned(Width);
        unsigned Whole = Width * Word.size();
        if (llvm::isPowerOf2_64(Word.size()) && From.bitLength() <= Whole &&
            Held == From.wrapUnsigned(Whole))
          Words.push_back(Order);
      }
    }
  }
  if (Words.empty())
    return false;
  // The latest answers are those that the run is still to pass.
  BigInt Near = To + (Dice.oneIn(3) ? Dice.between(-1, 1) : 0);
  size_t First = Dice.below(Words.size());
  for (const Scenario::Question *Part :
       Words[std::max<size_t>(First, Dice.below(Words.size()))]) {
    Given.Answers[*Part] = normalize(Part->first->Result, Near);
    Near = Near >> Part->first->Result.getWidth();
  }
  return true;
}

/// \returns false if the operand that it picks seems to come from no input.
bool Fuzzer::meetComparison(const Seed &Parent, Operands Compared,
                            Scenario &Given) {
  auto &[From, To] = Compared;
  if (Dice.oneIn(2))
    std::swap(From, To);
  // A position, and an index unless it is that of a number.
  SmallVector<std::pair<size_t, const BigInt *>> Sources;
  for (size_t Position : Numbers)
    if (Given.Inputs[Position] == From)
      Sources.emplace_back(Position, nullptr);
  for (size_t Position : Arrays) {
    BigInt Wanted =
        normalize(P.inputs()[Position].Variable->getSort().getElement(), From);
    for (const BigInt &Index : Parent.Indices)
      if (readElement(Given.Inputs[Position], Index) == Wanted)
        Sources.emplace_back(Position, &Index);
  }
  if ((Sources.empty() || (!Parent.Asked.empty() && Dice.oneIn(2))) &&
      changeAnswers(Parent, Compared, Given))
    return true;
  if (Sources.empty())
    return false;
  auto [Position, Index] = Dice.pick(ArrayRef(Sources));
  BigInt Near = To + (Dice.oneIn(3) ? Dice.between(-1, 1) : 0);
  if (Index)
    setCells(Given, Position, *Index, Near);
  else
    setNumber(Given, Position, Near);
  return true;
}

void Fuzzer::mutate(const Seed &Parent, Scenario &Given) {
  if (!Parent.Compared.empty() && !Dice.oneIn(4) &&
      meetComparison(Parent, Dice.pick(ArrayRef(Parent.Compared)), Given))
    return;
  if (!Parent.Asked.empty() && Dice.oneIn(3)) {
    const Scenario::Question &Asked = Dice.pick(ArrayRef(Parent.Asked));
    Given.Answers[Asked] = drawNumber(Parent, Asked.first->Result);
    return;
  }
  bool HasCells = !Arrays.empty() && !Parent.Indices.empty();
  if (!Numbers.empty() && (!HasCells || Dice.oneIn(3))) {
    size_t Position = Dice.pick(ArrayRef(Numbers));
    setNumber(Given, Position,
              drawNumber(Parent, P.inputs()[Position].Variable->getSort()));
  } else if (HasCells) {
    size_t Position = Dice.pick(ArrayRef(Arrays));
    BigInt Index = Dice.pick(ArrayRef(Parent.Indices));
    setCells(Given, Position, Index, drawNumber(Parent, Type::getBits(64)));
  }
}

Scenario Fuzzer::breed() {
  constexpr unsigned NumFirst = 16, MaxChanges = 3, MaxAims = 4;
  if (NumSteps <= NumFirst || Seeds.empty())
    return Scenario::generate(P, NumSteps);
  for (unsigned Left = Dice.oneIn(2) ? MaxAims : 0;
       Left > 0 && !Frontier.empty(); --Left) {
    const Approach &Near = Dice.pick(
        ArrayRef(Frontier.begin()[Dice.below(Frontier.size())].second));
    if (Scenario Given = Seeds[Near.Parent].Given;
        meetComparison(Seeds[Near.Parent], Near.Compared, Given))
      return Given;
  }
  // The newest have had the fewest turns.
  size_t First = Dice.below(Seeds.size());
  const Seed &Parent = Seeds[std::max<size_t>(First, Dice.below(Seeds.size()))];
  Scenario Given = Parent.Given;
  for (uint64_t Left = Dice.below(MaxChanges) + 1; Left > 0; --Left)
    mutate(Parent, Given);
  return Given;
}

std::optional<Scenario> Fuzzer::step() {
  constexpr unsigned MaxCounted = 3, MaxAnswers = 128;
  ++NumSteps;
  Seed Child{breed()};
  std::vector<const Instruction *> Comparisons;
  llvm::DenseMap<std::pair<const Instruction *, unsigned>, unsigned> Counts;
  uint64_t NumWatched = 0;
  auto Watch = [&](const Instruction &I, Frame Values) {
    ++NumWatched;
    const BigInt &Right = Values[I.getOperand(1)];
    if (I.is(Op::Read)) {
      Child.Indices.push_back(Right);
      return true;
    }
    const BigInt &Left = Values[I.getOperand(0)];
    if (++Counts[{&I, Left == Right  ? 0
                      : Left < Right ? 1
                                     : 2}] <= MaxCounted &&
        Left != Right) {
      Child.Compared.emplace_back(Left, Right);
      Comparisons.push_back(&I);
    }
    return true;
  };
  Trace Old = Runners[Original].run(Child.Given, Fuel, Watch),
        New = Runners[Patched].run(Child.Given, Fuel, Watch);
  P.Logic.Solvers.charge(NumWatched / 16);
  if (!Old.hasEnded() || !New.hasEnded())
    return std::nullopt;
  if (Old.End != New.End || Old.Results != New.Results ||
      !std::ranges::equal(Old.Events, New.Events, [](auto &A, auto &B) {
        return A.Kind == B.Kind && A.Data == B.Data;
      }))
    return Child.Given;

  size_t Before = Covered.size();
  for (auto [Outcome, Count] : Counts) {
    auto [Test, Order] = Outcome;
    Covered.insert({Test, 3 * std::min(Count, MaxCounted) + Order});
    if (Order == 0)
      Met.insert(Test);
  }
  if (Covered.size() == Before)
    return std::nullopt;
  for (auto [Test, Compared] : llvm::zip_equal(Comparisons, Child.Compared))
    Frontier[Test].push_back({Seeds.size(), Compared});
  Frontier.remove_if(
      [&](const auto &Entry) { return Met.contains(Entry.first); });
  std::set<Scenario::Question> Listed;
  for (const Scenario::Question &Asked : Old.Asked)
    if (Listed.size() < MaxAnswers && Asked.first->Result.isBits() &&
        !Scenario::findFixedAnswer(P, Asked) && Listed.insert(Asked).second)
      Child.Asked.push_back(Asked);
  llvm::sort(Child.Indices);
  Child.Indices.erase(llvm::unique(Child.Indices), Child.Indices.end());
  llvm::sort(Child.Compared);
  Child.Compared.erase(llvm::unique(Child.Compared), Child.Compared.end());
  Seeds.push_back(std::move(Child));
  LastProgress = NumSteps;
  return std::nullopt;
}
