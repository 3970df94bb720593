//===- Shapes.cpp - Scripts like those that people write ------------------===//

// Each shape has a property that takes a particular kind of proof, and that is
// tight. About half of the scripts then get one slip, in the code or in the
// property, which a wrong proof would overlook. Most slips show on small
// inputs.

#include "Syntax.h"
#include "ts/Support/Random.h"

using namespace ts;
using namespace ts::stress;

static constexpr StringRef Totals[] = {"p", "q", "r", "s", "t"},
                           Ballots[] = {"v0", "v1", "v2", "v3", "v4",  "v5",
                                        "v6", "v7", "v8", "v9", "v10", "v11"};

namespace {
/// Draws are made in statements of their own or within braces, which fixes
/// their order.
class Shaper {
public:
  explicit Shaper(uint64_t Seed)
      : Dice(Seed), SlipAt(Dice.oneIn(2) ? -1 : Dice.between(0, 3)) {}
  Script create();

private:
  bool slips() { return SlipAt-- == 0; }
  /// \p Right, or at a slip one of its neighbours.
  int64_t mostly(int64_t Right) {
    return !slips() ? Right : Right + (Dice.oneIn(2) ? 1 : -1);
  }
  void addInput(StringRef Name, int64_t Low, int64_t High) {
    Result.Ranges.push_back({Name, Low, High});
  }
  /// It has no upper bound, or else one that only a proof can cover.
  void addLargeInput(StringRef Name, int64_t Low) {
    Result.Ranges.push_back(
        {Name, Low, Dice.oneIn(2) ? std::optional(100000) : std::nullopt});
  }
  void emit(Node Statement) {
    Result.Body.Children.push_back(std::move(Statement));
  }
  Node createCarry(ArrayRef<int64_t> Bases, size_t Digit);
  void boundSteps();

  void makeChange();
  void makeCarries();
  void makeChain();
  void makeProducts();
  void makeRanking();
  void makeDeepCounters();

  Random Dice;
  /// How many more chances of a slip pass before the one that is taken.
  int64_t SlipAt;
  Script Result{{";"}};
};
} // namespace

/// Sequential loops, each of which moves part of a sum to a total of its own.
void Shaper::makeChange() {
  addLargeInput("a", 0);
  emit(assign("x", name("a")));
  Node Sum = name("x");
  int64_t Coin = Dice.between(8, 40);
  for (StringRef Total : ArrayRef(Totals).take_front(Dice.between(2, 4))) {
    emit(reset(Total));
    emit(loop(infix("x", ">=", Coin),
              {decrease("x", mostly(Coin)), increase(Total)}));
    Sum = plus(times(Coin, Total), Sum);
    Coin = std::max<int64_t>(2, Coin / Dice.between(2, 3));
  }
  Result.Post = both(infix(Sum, "==", "a"), infix("x", ">=", mostly(0)));
}

Node Shaper::createCarry(ArrayRef<int64_t> Bases, size_t Digit) {
  StringRef Own = Totals[Digit];
  if (Digit == Bases.size())
    return increase(Own);
  int64_t Base = Bases[Digit];
  Node IsFull = infix(Own, Dice.oneIn(2) ? "==" : ">=", Base);
  Node Wrap =
      Dice.oneIn(2) ? assign(Own, number(mostly(0))) : decrease(Own, Base);
  return sequence(
      {increase(Own),
       branch(IsFull, sequence({Wrap, createCarry(Bases, Digit + 1)}))});
}

/// A counter in a mixed radix, which one loop or two advance.
void Shaper::makeCarries() {
  SmallVector<int64_t> Bases(Dice.between(1, 3));
  Node Sum = name(Totals[0]), Ticks = name("a");
  emit(reset(Totals[0]));
  int64_t Weight = 1;
  for (auto [Digit, Base] : llvm::enumerate(Bases)) {
    Weight *= Base = Dice.between(2, 7);
    emit(reset(Totals[Digit + 1]));
    Sum = plus(Sum, times(Weight, Totals[Digit + 1]));
  }
  addLargeInput("a", 0);
  emit(count("i", "a", {createCarry(Bases, 0)}));
  if (Dice.oneIn(3)) {
    addLargeInput("b", 0);
    emit(count("j", "b", {createCarry(Bases, 0)}));
    Ticks = plus(Ticks, "b");
  }
  Result.Post =
      both(infix(Sum, "==", Ticks), infix(Totals[0], "<", mostly(Bases[0])));
}

/// No loop, but more paths than a solver likes to tell apart.
void Shaper::makeChain() {
  addLargeInput("a", 0);
  emit(sequence({assign("p", name("a")), reset("q"), reset("r")}));
  int64_t Sum = 0;
  size_t Length = Dice.between(4, std::size(Ballots)), Odd = Dice.below(Length);
  for (auto [Index, Ballot] :
       llvm::enumerate(ArrayRef(Ballots).take_front(Length))) {
    addInput(Ballot, -1000, 1000);
    int64_t Weight = Dice.between(1, 3);
    Node No = increase("q", Index == Odd ? mostly(Weight) : Weight);
    if (Dice.oneIn(3))
      No = branch(infix(Ballot, "<", "q"), increase("r", Weight), No);
    emit(branch(infix(Ballot, ">", Dice.between(-2, 2)), increase("p", Weight),
                No));
    Sum += Weight;
  }
  Result.Post =
      both(infix(plus(plus("p", "q"), "r"), "==", plus("a", mostly(Sum))),
           infix("q", "<=", mostly(Sum)));
}

/// Sums that lie between products of inputs.
void Shaper::makeProducts() {
  addLargeInput("a", 0);
  addLargeInput("b", 1);
  addLargeInput("c", 0);
  emit(reset("p"));
  switch (Dice.below(3)) {
  case 0: {
    Node Rebate = infix("i", "<", Dice.between(1, 5));
    emit(count("i", "a",
               {branch(Rebate, increase("p", plus("b", mostly(0))),
                       increase("p", minus("b", "c")))}));
    Result.Post = both(infix("p", "<=", plus(times("a", "b"), mostly(0))),
                       infix("p", ">=", times("a", minus("b", "c"))));
    return;
  }
  case 1:
    emit(assign("x", times("a", "c")));
    emit(loop(infix("x", ">=", plus("b", mostly(0))),
              {decrease("x", "b"), increase("p")}));
    Result.Post =
        both(infix(times("p", "b"), "<=", times("a", "c")),
             infix(times("a", "c"), "<", times(plus("p", mostly(1)), "b")));
    return;
  default:
    emit(count("i", "a",
               {count("j", plus("b", mostly(0)), {increase("p", "c")})}));
    Result.Post =
        infix("p", Dice.oneIn(2) ? "==" : "<=", times(times("a", "b"), "c"));
  }
}

/// Sets the bound near the most steps that some run is seen to take.
void Shaper::boundSteps() {
  constexpr uint64_t MaxSteps = 4000;
  uint64_t Most = 1;
  for (const Inputs &Given : Result.sampleInputs())
    Most = std::max(Most, Result.countSteps(Given, MaxSteps));
  Result.StepBound = SlipAt >= 0     ? Most - 1
                     : Dice.oneIn(2) ? Most
                                     : Most * Dice.between(2, 4);
}

/// Loops that end by a linear, a piecewise, a logarithmic or a nested measure.
void Shaper::makeRanking() {
  int64_t Most = Dice.between(5, 200), Step = Dice.between(1, 3);
  addInput("a", 1, Most);
  addInput("b", 1, Most);
  switch (Dice.below(6)) {
  case 0:
    emit(loop(infix("a", "!=", "b"),
              {branch(infix("a", "<", "b"), increase("a"), decrease("a"))}));
    break;
  case 1:
    emit(loop(infix("a", "!=", "b"),
              {branch(infix("a", "<", "b"), decrease("b", "a"),
                      decrease("a", "b"))}));
    break;
  case 2:
    emit(assign("x", times("a", 1000)));
    emit(loop(infix("b", "<", "x"), {assign("b", times(Step + 1, "b"))}));
    break;
  case 3:
    emit(assign("x", times("a", 50)));
    emit(
        loop(infix("x", ">=", "b"), {decrease("x", "b"), increase("b", Step)}));
    break;
  case 4:
    emit(loop(infix("a", ">", 0), {decrease("a", Step + 1), increase("b")}));
    emit(loop(infix("b", ">", 0), {decrease("b", Step)}));
    break;
  default:
    Result.Ranges[0].High = Result.Ranges[1].High = 2 + Most / 8;
    emit(count("i", "a", {count("j", Dice.oneIn(2) ? "i" : "b", {{"skip"}})}));
  }
  boundSteps();
}

/// A state that nested and wrapping counters reach late, or just miss.
void Shaper::makeDeepCounters() {
  int64_t Bases[] = {Dice.between(3, 30), Dice.between(2, 12)};
  int64_t Rounds = Dice.between(20, 60), Width = Dice.between(2, 40);
  SlipAt = -1;
  addInput("a", 0, Dice.oneIn(2) ? Rounds : 2 * Rounds);
  emit(sequence({reset("p"), reset("q"), reset("r")}));
  bool IsTriangle = Dice.oneIn(2);
  emit(count("i", "a",
             {count("j", IsTriangle ? name("i") : number(Width),
                    {createCarry(Bases, 0)})}));
  int64_t Ticks =
      Dice.oneIn(2) + (IsTriangle ? Rounds * (Rounds - 1) / 2 : Rounds * Width);
  Node Low = infix("p", "==", Ticks % Bases[0]),
       Middle = infix("q", "==", Ticks / Bases[0] % Bases[1]),
       High = infix("r", "==", Ticks / Bases[0] / Bases[1]);
  if (Dice.oneIn(2))
    std::swap(Low, High);
  Result.Post = {"!", {both(both(Low, Middle), High)}};
}

Script Shaper::create() {
  constexpr void (Shaper::*Makers[])() = {
      &Shaper::makeChange,   &Shaper::makeCarries, &Shaper::makeChain,
      &Shaper::makeProducts, &Shaper::makeRanking, &Shaper::makeDeepCounters};
  (this->*Dice.pick(Makers))();
  return std::move(Result);
}

Script stress::generateShapedScript(uint64_t Seed) {
  return Shaper(Seed).create();
}
