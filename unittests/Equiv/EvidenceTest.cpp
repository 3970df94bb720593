//===- EvidenceTest.cpp - A false proof gets no verdict -------------------===//

#include "Proof/PairGraph.h"
#include "ts/Frontend/Tinyscript/Tinyscript.h"
#include "ts/IR/TextFormat.h"
#include "gtest/gtest.h"

using namespace ts;
using namespace ts::equiv;

static constexpr const char
    *Products = "i := 0; while i < n do output 3 * i; i := i + 1 done",
    *Sums =
        "i := 0; s := 0; while i < n do output s; s := s + 3; i := i + 1 done",
    *LateSlip =
        "i := 0; s := 0; while i < n do output s; s := s + 3; i := i + 1;"
        "if i == 1000 then s := 0 else skip endif done";

class PairEvidenceTest : public testing::Test {
protected:
  void load(const char *Old, const char *New) {
    auto Lower = [](const char *Text) {
      return llvm::cantFail(tinyscript::lowerScript(
          llvm::cantFail(SourceFile::create("s", Text))));
    };
    P = llvm::cantFail(
        Pair::create({Lower(Old).get(), Lower(New).get()}, Solvers, Opts));
  }
  /// The claims that sample runs suggest: of the entry, and of the loops.
  std::vector<Claim> sample(Strategy How) {
    How.Pace.pairLoops(*P);
    EXPECT_TRUE(Graph.emplace(*P, How).seed());
    return Graph->getClaims();
  }
  Term find(const Claim &C, StringRef Name) {
    return *llvm::find_if(C.Holds.Variables,
                          [&](Term V) { return V->getName() == Name; });
  }
  /// The same, where the loops' claim is only that `s' == Factor * i`, and that
  /// namesakes are equal.
  std::vector<Claim> claimFactor(int Factor, Strategy How = {}) {
    std::vector<Claim> Claims = sample(How);
    Claim &Loops = Claims[1];
    Loops.Holds.Constraints.clear();
    for (auto &[Variable, Definition] : Loops.Holds.Definitions)
      if (Variable->getName() == "s'")
        Definition = P->Terms.mul(find(Loops, "i"), Factor);
    return Claims;
  }
  Verdict check(const PairProof &Claimed) {
    Replayer Judge(*P);
    std::optional<Trouble> Flaw;
    Result Checked = checkProof(Claimed, Judge, Flaw);
    Reason = Checked.Reason;
    return Checked.Answer;
  }
  void expectFlaw(std::vector<Claim> Claims, StringRef Why) {
    EXPECT_EQ(check({*Graph, std::move(Claims)}), Verdict::Unknown)
        << Why.str();
    EXPECT_EQ(Reason, "a proof did not pass its check: " + Why.str());
  }

  SolverContext Solvers;
  Options Opts;
  std::unique_ptr<Pair> P;
  std::optional<PairGraph> Graph;
  std::string Reason;
};

static constexpr StringRef Uncovered =
    "a run goes where no invariant covers it";

TEST_F(PairEvidenceTest, ATrueDomainIsAProof) {
  load(Products, Sums);
  std::vector<Claim> Claims = claimFactor(3);
  EXPECT_EQ(check({*Graph, Claims}), Verdict::Equivalent) << Reason;
}

TEST_F(PairEvidenceTest, ADomainThatOnlyTheSamplesKeepIsNone) {
  load(Products, LateSlip);
  expectFlaw(claimFactor(3), Uncovered);
}

TEST_F(PairEvidenceTest, ADomainMustHoldAtFirstAndSuffice) {
  load(Products, Sums);
  expectFlaw(claimFactor(4), "the sides differ");

  std::vector<Claim> Claims = claimFactor(3);
  Claims[1].Holds.Constraints = {
      P->Terms.le(P->Terms.getInt(1), find(Claims[1], "i"))};
  expectFlaw(Claims, Uncovered);
  Claims[1].Holds.IsEmpty = true;
  expectFlaw(Claims, Uncovered);
}

TEST_F(PairEvidenceTest, NoEdgeNorAnyStartMayBeLeftOut) {
  load(Products, Sums);
  std::vector<Claim> Claims = claimFactor(3);
  Claims[1].Successors.clear();
  expectFlaw(Claims, Uncovered);

  Claims = claimFactor(3);
  Claims[0].Holds.Constraints = {
      P->Terms.le(find(Claims[0], "n"), P->Terms.getInt(5))};
  expectFlaw(Claims, "no claim covers the start");
  expectFlaw({}, "no claim covers the start");
}

TEST_F(PairEvidenceTest, StepsThatGoNowhereProveNothing) {
  load(Products, LateSlip);
  Strategy Idle;
  for (SlicePlan &Plan : Idle.Pace.Plans)
    Plan.Usual.Unroll = 0;
  expectFlaw(claimFactor(3, Idle), "its plan is unsound");

  std::vector<Claim> Claims = claimFactor(3);
  Claims[1].Where->Moves = {false, false};
  expectFlaw(Claims, "a claim is ill-formed");
}

TEST_F(PairEvidenceTest, AnUnrollingMustCoverEachRunThatIsNotMade) {
  load("i := 0; while i < 5 && n == 7 do i := i + 1 done",
       "if n == 7 then i := 5 else i := 0 endif");
  auto Unroll = [&](unsigned Depth, ArrayRef<int> Listed) {
    Product Code(*P,
                 Strategy::unrolling(SlicePlan::bounded(Depth, 1000), nullptr));
    PairProof Claimed = PairProof::byUnrolling(Code);
    for (int N : Listed)
      Claimed.LongRuns.push_back({std::vector<BigInt>(P->inputs().size(), N)});
    return check(Claimed);
  };
  EXPECT_EQ(Unroll(8, {}), Verdict::Equivalent);
  EXPECT_EQ(Unroll(1, {}), Verdict::Unknown);
  EXPECT_EQ(Unroll(1, {6}), Verdict::Unknown);
  EXPECT_EQ(Unroll(1, {7}), Verdict::Equivalent);
  load("i := 0; while i < 5 && n == 7 do i := i + 1 done",
       "if n == 7 then i := 6 else i := 0 endif");
  EXPECT_EQ(Unroll(1, {7}), Verdict::Unknown);
}

TEST_F(PairEvidenceTest, NoRunMayMeetWhatIsNotModelled) {
  auto AvoidIf = [&](const std::string &Test) {
    std::string Text = R"(tsir 2
      declare unsupported @strange()
      func @main(%n: i32) {
      ^entry:
        %low: i32 = and %n, 3
        %ok: bool = )" +
                       Test + R"(
        br %ok, ^exit, ^other
      ^other:
        call @strange()
        br ^exit
      ^exit:
        ret
      })";
    auto Code = llvm::cantFail(
        parseModule(llvm::cantFail(SourceFile::create("s", Text))));
    P = llvm::cantFail(Pair::create({Code.get(), Code.get()}, Solvers, Opts));
    Product Steps(*P,
                  Strategy::unrolling(SlicePlan::bounded(1, 1000), nullptr));
    return check(PairProof::byUnrolling(Steps));
  };
  EXPECT_EQ(AvoidIf("ne %low, 4"), Verdict::Equivalent) << Reason;
  EXPECT_EQ(AvoidIf("ne %low, 3"), Verdict::Unknown);
}
