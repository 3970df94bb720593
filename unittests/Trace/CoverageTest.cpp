//===- CoverageTest.cpp - Complete logs, prefixes and slices --------------===//

#include "Inputs.h"
#include "NaiveSemantics.h"
#include "Search/RunSearch.h"
#include <gtest/gtest.h>

using namespace ts;
using namespace ts::trace;

static constexpr Coverage Coverages[] = {Coverage::Complete, Coverage::Prefix,
                                         Coverage::Slice};

namespace {
/// Compares analyses with the enumeration, and keeps count of how they went.
class Comparison {
public:
  void check(const Model &M, const std::string &Logs);
  /// At most one analysis in \p Rarity may have been Inconc.
  void expectVariety(unsigned Rarity);

private:
  SolverContext Z3;
  unsigned NumChecks = 0, NumInconclusive = 0, NumUnconfirmed = 0;
  std::map<std::pair<Coverage, bool>, unsigned> Tally;
};
} // namespace

void Comparison::check(const Model &M, const std::string &Logs) {
  constexpr unsigned RoundsForFailure = 1, RoundsForSuccess = 12;
  SCOPED_TRACE(M.Source->getText().str() + Logs);
  MultiTrace Trace = readTrace(Logs, M);
  Verdict AsComplete = Verdict::Fail;
  for (Coverage Covers : Coverages) {
    SCOPED_TRACE(getName(Covers).str());
    Analysis Result = analyze(M, Trace, {.Covers = Covers, .SpareStates = 400});
    ++NumChecks;
    if (Result.Result == Verdict::Inconc) {
      ++NumInconclusive;
      continue;
    }
    if (Covers == Coverage::Complete)
      AsComplete = Result.Result;
    ASSERT_EQ(Result.Result == Verdict::Pass, AsComplete == Verdict::Pass);
    bool IsAccepted = Result.Result != Verdict::Fail;
    ASSERT_TRUE(!IsAccepted || Result.Order.size() == Trace.Events.size());

    std::optional<Verdict> Enumerated = Verdict::Inconc;
    for (unsigned Rounds = 0;
         Enumerated == Verdict::Inconc &&
         Rounds <= (IsAccepted ? RoundsForSuccess
                               : RoundsForFailure + (M.Variables.size() == 0));
         ++Rounds)
      Enumerated = coverNaively(M, Trace, Covers, Rounds, Z3);
    if (Enumerated)
      ASSERT_EQ(Enumerated == Verdict::Pass, IsAccepted);
    else
      NumUnconfirmed += IsAccepted;
    ++Tally[{Covers, IsAccepted}];
  }
}

void Comparison::expectVariety(unsigned Rarity) {
  EXPECT_LE(NumInconclusive * Rarity, NumChecks);
  EXPECT_LE(NumUnconfirmed * 10, NumChecks);
  for (Coverage Covers : Coverages)
    for (bool IsAccepted : {false, true})
      EXPECT_GT((Tally[{Covers, IsAccepted}]), NumChecks / 60)
          << getName(Covers).str() << IsAccepted;
}

static void compareLabelModels(unsigned NumModels, bool HasJointSteps,
                               unsigned Rarity) {
  Random Dice = makeDice();
  Comparison All;
  for (unsigned I = 0; I < NumModels && !testing::Test::HasFailure(); ++I) {
    std::unique_ptr<Model> M = readModel(
        makeRandomLabelModel(Dice, HasJointSteps), Notation::HibouLabel);
    for (unsigned J = 0; J < 3; ++J)
      All.check(*M, makeRandomCutTrace(Dice, *M));
  }
  All.expectVariety(Rarity);
}

TEST(CoverageTest, AgreesWithEnumerationOnWeakLoopsAndCoregions) {
  compareLabelModels(60, /*HasJointSteps=*/false, 100);
}

TEST(CoverageTest, AgreesWithEnumerationOnJointSteps) {
  compareLabelModels(40, /*HasJointSteps=*/true, 10);
}

TEST(CoverageTest, AgreesWithEnumerationOnDiagrams) {
  Random Dice = makeDice();
  SolverContext Z3;
  Comparison All;
  for (unsigned I = 0; I < 40 && !HasFailure(); ++I) {
    std::unique_ptr<Model> M =
        readModel(makeRandomDiagram(Dice), Notation::Diagram);
    std::string Logs = makeRandomCutTrace(Dice, *M);
    All.check(*M, Logs);
    MultiTrace Trace = readTrace(Logs, *M);
    if (std::optional<Verdict> ByEFM = analyzeNaively(*M, Trace, Z3)) {
      ASSERT_EQ(analyze(*M, Trace, {}).Result, *ByEFM)
          << M->Source->getText().str() << Logs;
    }
  }
  All.expectVariety(UINT_MAX / 1000);
}

TEST(CoverageTest, AgreesWithEnumerationOnDataAndTime) {
  Random Dice = makeDice();
  Comparison All;
  for (unsigned I = 0; I < 40 && !HasFailure(); ++I) {
    std::unique_ptr<Model> M =
        readModel(makeRandomModel(Dice, /*HasData=*/true));
    All.check(*M, makeRandomTrace(Dice, *M));
  }
  All.expectVariety(5);
}

/// The verdicts as complete logs, as prefixes and as slices.
static std::string judge(const Model &M, const std::string &Logs) {
  std::string Verdicts;
  for (Coverage Covers : Coverages)
    Verdicts += getName(analyze(M, readTrace(Logs, M),
                                {.Covers = Covers, .SpareStates = 5000})
                            .Result)
                    .str() +
                " ";
  return StringRef(Verdicts).rtrim().str();
}

static std::string judgeLabels(const std::string &Term,
                               const std::string &Logs) {
  return judge(*readModel("@lifeline{a;b;h} @message{m;n;k}" + Term,
                          Notation::HibouLabel),
               Logs);
}

static std::string judgeData(const std::string &Term, const std::string &Logs) {
  return judge(*readModel("@lifeline{a;b;h} @message{m(Integer);n(Integer);k} "
                          "@variable{x:Integer; t:Clock}" +
                          Term),
               Logs);
}

TEST(CoverageTest, AnOrderHoldsThroughAnUnseenLifeline) {
  std::string Relay = "par(seq(a -- m -> h, h -- n -> b), b -- k -> a)";
  EXPECT_EQ(judgeLabels(Relay, "{[a] a?k.a!m; [b] b?n.b!k}"), "Fail Fail Fail");
  EXPECT_EQ(judgeLabels(Relay, "{[a] a!m.a?k; [b] b?n.b!k}"),
            "Fail WeakPass WeakPass");
}

TEST(CoverageTest, OnlyAWeakLoopLetsAnEarlierRoundOpenLater) {
  std::string Body = "(alt(a -- m -> b, n -> b))", Log = "{[a,b] a!m.b?n.b?m}";
  EXPECT_EQ(judgeLabels("loopW" + Body, Log), "Pass Pass Pass");
  EXPECT_EQ(judgeLabels("loopH" + Body, Log), "Fail Fail Fail");
}

TEST(CoverageTest, OneStepFeedsSeveralLogs) {
  EXPECT_EQ(
      judgeLabels("a -- <synch>m -> (b, h)", "{[a] a!m; [b,h] {b?m, h?m}}"),
      "Pass Pass Pass");
  EXPECT_EQ(judgeLabels("a -- <synch>m -> (b, h)", "{[a] a!m; [b,h] b?m.h?m}"),
            "Fail Fail Fail");
  EXPECT_EQ(judgeLabels("sync(a!m)(a -- m -> b, a -- m -> h)", "a!m.h?m.b?m"),
            "Pass Pass Pass");
  EXPECT_EQ(judgeLabels("sync(a!m)(a -- m -> b, o)", "{}"), "Fail Fail Fail");
}

TEST(CoverageTest, AGuardHoldsAfterTheLogsEnd) {
  std::string Checked = "@loopP(a -- m(#) -> h[$0 > 0])";
  EXPECT_EQ(judgeData(Checked, "[a] a!m(1).a!m(2)"), "Fail WeakPass WeakPass");
  EXPECT_EQ(judgeData(Checked, "[a] a!m(1).a!m(0)"), "Fail Fail Fail");
}

TEST(CoverageTest, AnUnseenLifelineKeepsItsData) {
  std::string Counter = "@init{h.x = 0} @loopH({x := x + 1}h -- n(x) -> b)";
  EXPECT_EQ(judgeData(Counter, "[b] b?n(1).b?n(2)"), "Fail WeakPass WeakPass");
  EXPECT_EQ(judgeData(Counter, "[b] b?n(40).b?n(41)"), "Fail Fail WeakPass");
  // Only an invariant could show that no start leads to this.
  EXPECT_EQ(judgeData(Counter, "[b] b?n(1).b?n(3)"), "Fail Fail Inconc");
}

TEST(CoverageTest, AClockRunsInTheUnseenPart) {
  std::string Slow = "@analyze_option{temporality = timed} @seq(a -- k -> "
                     "h{reset t}, [t >= 2]h -- k -> a)";
  EXPECT_EQ(judgeData(Slow, "[a] [1]a!k.[2]a?k"), "Fail WeakPass WeakPass");
  EXPECT_EQ(judgeData(Slow, "[a] [1]a!k.[1.5]a?k"), "Fail Fail Fail");
}

// The analysis turns to this order only on long logs.
TEST(CoverageTest, SlicesMayBeginInEitherOrder) {
  Random Dice = makeDice();
  for (unsigned I = 0; I < 200; ++I) {
    std::unique_ptr<Model> M =
        readModel(makeRandomLabelModel(Dice, /*HasJointSteps=*/false),
                  Notation::HibouLabel);
    std::string Logs = makeRandomCutTrace(Dice, *M);
    MultiTrace Trace = readTrace(Logs, *M);
    RunSearch Early(*M, Trace, {.Covers = Coverage::Slice}, {}),
        Late(*M, Trace, {.Covers = Coverage::Slice, .BeginsLate = true}, {});
    ASSERT_EQ(Early.run({}) == RunSearch::Refuted,
              Late.run({}) == RunSearch::Refuted)
        << M->Source->getText().str() << Logs;
  }
}

TEST(CoverageTest, LongLogsTakeFewStatesForEachEvent) {
  constexpr unsigned Rounds = 2500;
  std::unique_ptr<Model> M = readModel(
      "sequenceDiagram\nloop;alt;a->>b:v(x);b->>a:w(x);else;c->>d:v(x);end;end",
      Notation::Diagram);
  std::string A, B, C, D;
  for (unsigned I = 0; I < Rounds; ++I) {
    std::string Id = "(" + std::to_string(I) + ").";
    A += "a!v" + Id + "a?w" + Id;
    B += "b?v" + Id + "b!w" + Id;
    C += "c!v" + Id;
    D += "d?v" + Id;
  }
  for (std::string Last : {"(0)", "(1)"}) {
    MultiTrace Trace = readTrace("{[a]" + A + "a!v(0);[b]" + B + "b?v(0);[c]" +
                                     C + "c!v(0);[d]" + D + "d?v" + Last + "}",
                                 *M);
    Analysis Result = analyze(*M, Trace, {.Covers = Coverage::Prefix});
    EXPECT_EQ(Result.Result, Last == "(0)" ? Verdict::WeakPass : Verdict::Fail);
    EXPECT_LT(Result.NumStates, 4 * Trace.Events.size());
  }
}
