//===- MutantTest.cpp - No proof is contradicted by a run -----------------===//

// A comparison tries runs before proofs, which would hide a wrong one. So each
// strategy is also put to work alone, without any. --gtest_random_seed=N gives
// other programs.

#include "Search.h"
#include "ts/Frontend/SimpleC/SimpleC.h"
#include "ts/Frontend/Tinyscript/Tinyscript.h"
#include "ts/Stress/Script.h"
#include "ts/Support/Random.h"
#include "gtest/gtest.h"

using namespace ts;
using namespace ts::equiv;

class MutantTest : public testing::Test {
protected:
  /// Gives the first two inputs that matter each value from -8 to 7.
  void check(const Module &A, const Module &B);
  static uint64_t getSeed(uint64_t Number) {
    return uint64_t(GTEST_FLAG_GET(random_seed)) << 16 | Number;
  }
  void TearDown() override {
    RecordProperty("differing", NumDiffering);
    RecordProperty("proved", NumProved);
    RecordProperty("undecided", NumUndecided);
    EXPECT_GT(NumDiffering, 0);
    EXPECT_GT(NumProved, 0);
  }

private:
  SolverContext Solvers;
  int NumDiffering = 0, NumProved = 0, NumUndecided = 0;
};

static bool differOnSomeRun(Pair &P) {
  Replayer Judge(P);
  for (int Number = 0; Number < 512; ++Number) {
    Scenario Given = Scenario::generate(P, Number);
    int Digits = Number;
    for (auto [Input, Value] : llvm::zip_equal(P.inputs(), Given.Inputs))
      if (Number < 256 && Input.IsLive)
        Value = std::exchange(Digits, Digits / 16) % 16 - 8;
    if (Judge.replay(Given, 3000) == Replayer::Differ)
      return true;
  }
  return false;
}

static bool provesAlone(Pair &P, const Strategy &How) {
  PairGraph Graph(P, How);
  while (!Graph.Work.empty())
    if (Graph.visitNext())
      return false;
  Replayer Judge(P);
  std::optional<Trouble> Flaw;
  checkProof({Graph, Graph.getClaims()}, Judge, Flaw);
  EXPECT_TRUE(!Flaw || Flaw->TheKind == Trouble::GaveUp) << Flaw->Reason;
  return true;
}

void MutantTest::check(const Module &A, const Module &B) {
  Options Opts;
  std::unique_ptr<Pair> P =
      llvm::cantFail(Pair::create({&A, &B}, Solvers, Opts));
  bool Differs = differOnSomeRun(*P), IsProved = false;
  P->Logic.Budget = 50000;
  for (auto [Index, How] : llvm::enumerate(planStrategies(*P, nullptr))) {
    P->Logic.Limit = Deadline::after(0.2);
    IsProved = IsProved || provesAlone(*P, How);
    ASSERT_FALSE(Differs && IsProved) << "strategy " << Index + 1;
  }
  ++(Differs ? NumDiffering : IsProved ? NumProved : NumUndecided);
  Opts.Limit = Deadline::after(0.2);
  Verdict Answer = llvm::cantFail(compare(A, B, Solvers, Opts)).Answer;
  EXPECT_FALSE(Differs && Answer == Verdict::Equivalent);
  EXPECT_FALSE(IsProved && Answer == Verdict::Different);
}

static void gather(stress::Node &N, std::vector<stress::Node *> &All) {
  All.push_back(&N);
  for (stress::Node &Child : N.Children)
    gather(Child, All);
}

/// Some of these changes keep the meaning. \returns false if \p N has none.
static bool mutate(stress::Node &N, Random &Dice) {
  static constexpr StringRef Orders[] = {"<", "<=", "!=", ">"};
  if (N.Kind == "number")
    N.Number += Dice.oneIn(2) ? 1 : -1;
  else if (llvm::is_contained(Orders, N.Kind))
    N.Kind = Dice.pick(Orders);
  else if (N.Kind == ":=" || N.Kind == "abort")
    N = {"skip"};
  else if (N.Kind == "while" && Dice.oneIn(2))
    N = {"if", {N.Children[0], {";", {N.Children[1], N}}, {"skip"}}};
  else if (N.Kind == "while")
    N.Children[1] = {
        ";", {N.Children[1], {"if", {N.Children[0], N.Children[1], {"skip"}}}}};
  else if (N.Kind == "if")
    std::swap(N.Children[1], N.Children[2]);
  else if (N.Children.size() >= 2)
    std::swap(N.Children[0], N.Children[1]);
  else
    return false;
  return true;
}

static SourceFile read(const std::string &Text) {
  return llvm::cantFail(SourceFile::create("mutant", Text));
}

TEST_F(MutantTest, Scripts) {
  for (uint64_t Number = 0; Number < 12; ++Number) {
    Random Dice(getSeed(Number));
    stress::Script Script = stress::generateScript(getSeed(Number));
    std::string Before = Script.print();
    std::vector<stress::Node *> All;
    gather(Script.Body, All);
    while (!mutate(*Dice.pick(All), Dice))
      continue;
    SCOPED_TRACE(Before + "against\n" + Script.print());
    check(*llvm::cantFail(tinyscript::lowerScript(read(Before))),
          *llvm::cantFail(tinyscript::lowerScript(read(Script.print()))));
  }
}

/// Fills each "[A|B|...]" with one of its parts, on both sides alike but for
/// one.
static PerSide<std::string> fill(StringRef Template, Random &Dice) {
  PerSide<std::string> Texts;
  for (uint64_t Countdown = Dice.below(Template.count('['));
       Template.contains('['); --Countdown) {
    auto [Text, Rest] = Template.split('[');
    SmallVector<StringRef> Parts;
    Rest.split(']').first.split(Parts, '|');
    Template = Rest.split(']').second;
    size_t Chosen = Dice.below(Parts.size()),
           Other = Countdown ? Chosen
                             : (Chosen + 1 + Dice.below(Parts.size() - 1)) %
                                   Parts.size();
    Texts[Original] += Text.str() + Parts[Chosen].str();
    Texts[Patched] += Text.str() + Parts[Other].str();
  }
  return {Texts[Original] + Template.str(), Texts[Patched] + Template.str()};
}

// On four bits, runs reach every wrap-around.
TEST_F(MutantTest, WordsAndRecursion) {
  static constexpr StringRef Templates[] = {
      R"(int main(int n, int m) {
        int i; int j; int s; int t;
        i = [0|1|m|n]; s = [0|m]; t = [0|1];
        while ([i < n|i <= n|i != n|i > m|i + 1 < n|i < n && t < m|i - n < 0]) {
          [s = s + i|s = i + s|s = s + t|s = s * 3 + i|s = i|s = s + i * m|s = s + i * i];
          [t = t + 1|t = t + m|t = t ^ s|t = t|assert i != 7|assert i >= 0];
          j = [0|i|m];
          while ([j < m|j < 0 && j > 0|j <= m|j < i]) { s = s + [1|j|0]; j = j + 1; }
          i = i [+ 1|- -1|+ 2|+ 3|- 1];
        }
        return [s|s + i|t|0];
      })",
      R"(int g;
      int main(int n, int m) {
        int r;
        r = [0|1|m];
        if ([n > 0|n >= 1|n != 0|n > 1]) {
          g = [g|g + 1|n];
          r = main(n - [1|2], [m|m + n|n + m|g]);
          [r = r + n|r = n + r|r = r * n|r = n - r|r = r|r = r + g|r = r ^ m|r = main(n - 2, r)|assert r != 5];
        }
        return r;
      })",
      R"(int main(int n, int m) { int r; r = [f|g|h](n, m); return r; }
      int f(int n, int m) {
        int r; r = m;
        if (n > 0) { r = f(n - 1, m); r = [r + n|r * n|r + 1|n - r]; }
        return r;
      }
      int g(int n, int m) {
        int r; r = m;
        if (n > 0) { r = g(n - 1, [m + n|m * n|m + 1|n - m]); }
        return r;
      }
      int h(int n, int m) {
        int r; int i; r = m; i = 0;
        while (i < n) { i = i + 1; r = [r + i|r * i|r + 1|i - r]; }
        return r;
      })"};
  auto Lower = [](const std::string &Text) {
    return llvm::cantFail(
        simplec::lower(read(Text), {.Int = Sort::getBits(4)}));
  };
  for (uint64_t Number = 0; Number < 14; ++Number) {
    Random Dice(getSeed(Number));
    auto [Before, After] = fill(Dice.pick(Templates), Dice);
    SCOPED_TRACE(testing::Message() << Before << "\nagainst\n" << After);
    check(*Lower(Before), *Lower(After));
  }
}
