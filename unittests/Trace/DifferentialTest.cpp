//===- DifferentialTest.cpp - The searches against enumeration ------------===//

#include "Inputs.h"
#include "NaiveSemantics.h"
#include "Search/LocalAnalysis.h"
#include "ts/Trace/Analysis.h"
#include "ts/Trace/Generator.h"
#include "llvm/ADT/StringExtras.h"
#include <gtest/gtest.h>

using namespace ts;
using namespace ts::trace;

/// The events of \p Trace in \p Order, as one log.
static std::string linearize(const MultiTrace &Trace,
                             ArrayRef<unsigned> Order) {
  std::vector<std::string> Events;
  for (unsigned Index : Order) {
    StringRef Text = Trace.Events[Index].Text;
    const char *Start = Trace.getFile(Index).Source->getText().begin();
    StringRef Before(Start, Text.begin() - Start);
    Events.push_back((Before.substr(Before.rfind('[')) + Text).str());
  }
  return "[#all]" + llvm::join(Events, ".");
}

static void compareVerdicts(unsigned NumModels, bool HasData) {
  Random Dice = makeDice();
  SolverContext Z3;
  std::map<Verdict, unsigned> Tally;
  for (unsigned I = 0; I < NumModels; ++I) {
    std::string ModelText = makeRandomModel(Dice, HasData);
    std::unique_ptr<Model> M = readModel(ModelText);
    for (unsigned J = 0; J < 4; ++J) {
      std::string TraceText = makeRandomTrace(Dice, *M);
      SCOPED_TRACE(ModelText + TraceText);
      MultiTrace Trace = readTrace(TraceText, *M);
      std::optional<Verdict> Enumerated = analyzeNaively(*M, Trace, Z3);
      if (!Enumerated)
        continue;
      Verdict Expected = *Enumerated;
      ++Tally[Expected];
      Analysis Reduced = analyze(*M, Trace, {});
      ASSERT_EQ(getName(Reduced.Result).str(), getName(Expected).str());
      // BFS builds the whole tree even where the enumeration was lucky.
      M->Analyze.IsDepthFirst = Trace.Events.size() > 4;
      ASSERT_EQ(analyze(*M, Trace, {.Reduce = false}).Result, Expected);
      if (Expected >= Verdict::WeakPass) {
        ASSERT_EQ(Reduced.Order.size(), Trace.Events.size());
        MultiTrace Witness = readTrace(linearize(Trace, Reduced.Order), *M);
        ASSERT_GE(analyzeNaively(*M, Witness, Z3).value_or(Expected),
                  std::min(Expected, M->Analyze.Goal));
      } else if (Expected == Verdict::Fail) {
        ASSERT_FALSE(Reduced.Misfits.empty());
      }
    }
  }
  for (Verdict V :
       {Verdict::Fail, Verdict::Inconc, Verdict::WeakPass, Verdict::Pass})
    EXPECT_GT(Tally[V], NumModels / 10)
        << "too few cases of " << getName(V).str();
}

TEST(DifferentialTest, ReductionsKeepVerdictsOfControl) {
  compareVerdicts(100, /*HasData=*/false);
}

TEST(DifferentialTest, ReductionsKeepVerdictsOfData) {
  compareVerdicts(40, /*HasData=*/true);
}

/// Whether a run goes through \p S. It counts the states that local analyses
/// rule out, none of which may have one.
static bool leadsToRun(Matcher &Logs, LocalAnalysis &Local, const State &S,
                       StateSet &Seen, unsigned &NumRuledOut) {
  bool HasRun = S.Depth == Logs.Trace.Events.size();
  for (unsigned Log : Logs.findEarliestLogs(S))
    for (const Move &Candidate : Logs.findCandidates(S, S.Unread[Log]))
      if (Step Taken = Logs.consume(S, Candidate, Log);
          !HasRun && Taken.Outcome == Satisfiability::Sat &&
          Seen.insert(Taken.Next))
        HasRun = leadsToRun(Logs, Local, Taken.Next, Seen, NumRuledOut);
  if (Local.findObstacle(S, SIZE_MAX)) {
    ++NumRuledOut;
    EXPECT_FALSE(HasRun);
  }
  return HasRun;
}

// The search calls on them too seldom for the tests above to tell.
TEST(DifferentialTest, LocalAnalysesRuleOutNoRun) {
  Random Dice = makeDice();
  unsigned NumRuledOut = 0;
  for (unsigned I = 0; I < 150; ++I) {
    std::string ModelText = makeRandomModel(Dice, /*HasData=*/I % 2);
    std::unique_ptr<Model> M = readModel(ModelText);
    std::string TraceText = makeRandomTrace(Dice, *M);
    SCOPED_TRACE(ModelText + TraceText);
    MultiTrace Trace = readTrace(TraceText, *M);
    Semantics Rules(*M, {.IsTimed = M->Analyze.IsTimed, .SortsParallel = true});
    Matcher Logs(Rules, Trace);
    LocalAnalysis Local(Logs, {});
    StateSet Seen(StateSet::Ignored);
    leadsToRun(Logs, Local, Logs.start().Next, Seen, NumRuledOut);
  }
  EXPECT_GT(NumRuledOut, 50U);
}

TEST(DifferentialTest, ExplorationCountsTheWholeTree) {
  Random Dice = makeDice();
  SolverContext Z3;
  for (unsigned I = 0; I < 60; ++I) {
    std::string Text = makeRandomModel(Dice, /*HasData=*/true);
    std::unique_ptr<Model> M = readModel(Text);
    Exploration Got = explore(*M, {}), Expected = exploreNaively(*M, Z3);
    ASSERT_EQ(std::tie(Got.NumStates, Got.NumUnsat, Got.NumCut),
              std::tie(Expected.NumStates, Expected.NumUnsat, Expected.NumCut))
        << Text;
  }
}

TEST(DifferentialTest, GeneratedLogsAreAccepted) {
  Random Dice = makeDice();
  unsigned NumGenerated = 0;
  for (unsigned I = 0; I < 60; ++I) {
    std::string Text = makeRandomModel(Dice, /*HasData=*/true);
    std::unique_ptr<Model> M = readModel(Text);
    M->Analyze = {.IsTimed = M->Analyze.IsTimed};
    std::optional<Generated> Logs =
        generate(*M, {5, Dice.next(), Dice.oneIn(2)});
    if (!Logs)
      continue;
    ++NumGenerated;
    MultiTrace Trace = readTrace(Logs->Text, *M);
    ASSERT_EQ(Trace.Events.size(), 5U);
    ASSERT_GE(analyze(*M, Trace, {}).Result,
              Logs->IsComplete ? Verdict::Pass : Verdict::WeakPass)
        << Text << Logs->Text;
  }
  EXPECT_GT(NumGenerated, 25U);
}
