//===- AnalysisTest.cpp - Verdicts, and the work that they take -----------===//

#include "ts/Trace/Analysis.h"
#include "Inputs.h"
#include "ts/Trace/Exploration.h"
#include "ts/Trace/Generator.h"
#include <gtest/gtest.h>

using namespace ts;
using namespace ts::trace;

static const std::string Declarations =
    "@lifeline{a;b;c} @message{m; n; i(Integer); f(Float); s(String); t(Bool)}"
    "@variable{x:Integer; y:Integer; r:Float; p:Bool; w:String; k:Clock}";
static const std::string Timed = "@analyze_option{temporality=timed}";

static Analysis run(const std::string &Term, const std::string &Logs) {
  std::unique_ptr<Model> M = readModel(Declarations + Term);
  return analyze(
      *M, readTrace(Logs.starts_with('{') ? Logs : "[#all]" + Logs, *M), {});
}

static std::string verdict(const std::string &Term, const std::string &Logs) {
  return getName(run(Term, Logs).Result).str();
}

/// \p Term accepts \p Good and refuses its twin \p Bad.
static void expectTwins(const std::string &Term, const std::string &Good,
                        const std::string &Bad) {
  EXPECT_EQ(verdict(Term, Good), "Pass") << Term << ' ' << Good;
  EXPECT_EQ(verdict(Term, Bad), "Fail") << Term << ' ' << Bad;
}

TEST(AnalysisTest, OperatorsBindAsSpecified) {
  expectTwins("a--i(10-(2+3)*2-1)->|", "a!i(-1)", "a!i(1)");
  expectTwins("a--i(24/4/2--1)->|", "a!i(4)", "a!i(13)");
  expectTwins("a--t(⊤ \\/ ⊤ /\\ ⊥)->|", "a!t(⊤)", "a!t(⊥)");
  expectTwins("a--t(¬⊥ ∧ 1 ≤ 1 ∧ (2 ≥ 3 ∨ 1 ≠ 2) ∧ 1 == 1.)->|", "a!t(⊤)",
              "a!t(⊥)");
}

TEST(AnalysisTest, NumbersAreExact) {
  expectTwins("a--f(0.1+0.2)->|", "a!f(0.3)", "a!f(0.30000000000000004)");
  expectTwins("a--f(7/2+1/2.0)->|", "a!f(3.5)", "a!f(4)");
  expectTwins("a--i(4294967296*4294967296)->|", "a!i(18446744073709551616)",
              "a!i(0)");
  expectTwins("@seq(a--f(x)->|,a--i(2*x)->|)", "a!f(2.0).a!i(4)",
              "a!f(2.5).a!i(5)");
}

TEST(AnalysisTest, DivisionRoundsTowardsZeroAndNeedsADivisor) {
  expectTwins("a--i(-7/2)->|", "a!i(-3)", "a!i(-4)");
  expectTwins("[x<0-6; x>0-8]a--i(x/2)->|", "a!i(-3)", "a!i(-4)");
  expectTwins("i(#)->a[⊤ \\/ 1/$0=5]", "a?i(1)", "a?i(0)");
  expectTwins("@seq({y:=1/x}a--m->|, a--i(x)->|)", "a!m.a!i(1)", "a!m.a!i(0)");
}

TEST(AnalysisTest, OneChoiceOfSymbolsFitsTheWholePath) {
  expectTwins("@seq(a--i(x+y)->|, a--i(x-y)->|)", "a!i(5).a!i(1)",
              "a!i(5).a!i(2)");
  expectTwins("@seq([x>1;y>1]a--i(x*y)->|, a--i(x)->|)", "a!i(15).a!i(3)",
              "a!i(15).a!i(4)");
  expectTwins("@loopH(f(#)->a[r>$0; r<1])", "a?f(0.9).a?f(0.99)",
              "a?f(0.9).a?f(1)");
  expectTwins("@loopH(i(#)->a[x>=0; x<=2; x!=$0])", "a?i(0).a?i(2)",
              "a?i(0).a?i(2).a?i(1)");
  expectTwins("@seq([w!=\"a b\"]a--m->|, a--s(w)->|)", "a!m.a!s(\"ab\")",
              "a!m.a!s(\"a b\")");
}

TEST(AnalysisTest, BlocksRunInOrderOnPrivateCells) {
  expectTwins("@init{a.x=1; b.x=2} @seq(a--m->b, b--i(x)->|)", "a!m.b?m.b!i(2)",
              "a!m.b?m.b!i(1)");
  expectTwins("@init{a.x=1; a.y=x+1} i(y)->{y:=y*3}a", "a?i(6)", "a?i(2)");
  expectTwins("a[$0>2]--i(#)->|", "a!i(3)", "a!i(2)");
  expectTwins("@seq({x:=1}a--i(x)->b, {x:=2}a--m->|)", "a!i(1).a!m.b?i(1)",
              "a!i(1).a!m.b?i(2)");
}

TEST(AnalysisTest, AnInnerScopeShadowsAnOuterOne) {
  expectTwins("@init{a.x=0} @seq(@scope{x}(@seq({x:=1}a--m->|, "
              "@scope{x}(a--i(x)->|), a--i(x)->|)), a--i(x)->|)",
              "a!m.a!i(7).a!i(1).a!i(0)", "a!m.a!i(7).a!i(7).a!i(0)");
}

TEST(AnalysisTest, ClocksRunOnlyInTimedMode) {
  std::string Term = "@seq({reset k}a--m->|, [k>=2]a--n->|)";
  expectTwins(Timed + Term, "[5]a!m.[2]a!n", "[5]a!m.[1.9]a!n");
  EXPECT_EQ(verdict(Term, "[5]a!m.[2]a!n"), "Fail");
  expectTwins(Timed + "@loopH(a--f(k)->|)", "[3]a!f(0).[1.5]a!f(1.5)",
              "[3]a!f(0).[1.5]a!f(2)");
  expectTwins(Timed + "{k:=#}a--f(k)->|", "[3]a!f(0.5)", "[3]a!f(-0.5)");
  expectTwins(Timed + "@init{a.k=2} a--f(k)->|", "[3]a!f(5)", "[3]a!f(3)");
}

TEST(AnalysisTest, AWeakGoalTakesTheFirstAcceptedRun) {
  std::string Term = "@alt(@seq(a--m->|, a--n->|), @loopH(a--m->|))";
  EXPECT_EQ(verdict(Term, "a!m"), "Pass");
  EXPECT_EQ(verdict("@analyze_option{goal=WeakPass}" + Term, "a!m"),
            "WeakPass");
  EXPECT_EQ(
      verdict("@analyze_option{goal=WeakPass; frontier_priorities=[loop=1]}" +
                  Term,
              "a!m"),
      "Pass");
}

TEST(AnalysisTest, ACutStepGivesInconc) {
  for (std::string Filter :
       {"max_depth=", "max_loop_depth=", "max_node_number="}) {
    auto WithLimit = [&](int Limit) {
      return verdict(
          "@analyze_option{filters=[" + Filter +
              std::to_string(Limit + (Filter == "max_node_number=")) +
              "]} @loopH(a--m->|)",
          "a!m.a!m.a!m");
    };
    EXPECT_EQ(WithLimit(3), "Pass") << Filter;
    EXPECT_EQ(WithLimit(2), "Inconc") << Filter;
  }
}

TEST(AnalysisTest, TheStrategyDecidesWhatANodeLimitCuts) {
  std::string Rest = "filters=[max_node_number=3]} @par(a--m->|, b--m->|)";
  EXPECT_EQ(
      verdict("@analyze_option{strategy=DFS;" + Rest, "{[a,c]a!m;[b]b!m}"),
      "Pass");
  EXPECT_EQ(
      verdict("@analyze_option{strategy=BFS;" + Rest, "{[a,c]a!m;[b]b!m}"),
      "Inconc");
}

TEST(AnalysisTest, AnOversizedNumberIsUndecided) {
  std::string Logs = "a!m";
  for (int I = 0; I < 20; ++I)
    Logs += ".a!m";
  Analysis Result = run("@init{a.x=3} @loopH({x:=x*x}a--m->|)", Logs);
  EXPECT_EQ(Result.Result, Verdict::Inconc);
  EXPECT_EQ(Result.Why, Doubt::Undecided);
}

TEST(AnalysisTest, LongLogsTakeFewStatesAndNoSolver) {
  constexpr unsigned Length = 1200;
  for (const std::string &Term : std::vector<std::string>{
           "@loopH(@seq(a--i(#)->b[$0>0]{x:=$0}, b--i(x)->c))",
           "@loopP(@scope{x}(@seq({x:=#}a--i(x)->b{x:=$0}, b--i(x)->c)))",
           "@loopH(@seq(a--i(#)->b[$0>y]{x:=$0}, b--i(x)->c))",
           "@loopH(@alt(a--f(#)->b, b--i(#)->c))",
           Timed + "@loopH(@seq(a--i(#)->b{reset k}, [k<5]b--i(#)->c))"}) {
    std::unique_ptr<Model> M = readModel(Declarations + Term);
    std::string Logs = generate(*M, {Length})->Text;
    for (bool IsFaulty : {false, true}) {
      if (IsFaulty)
        Logs.insert(Logs.find(')', Logs.rfind("c?i")), "7777");
      Analysis Result = analyze(*M, readTrace(Logs, *M), {});
      EXPECT_EQ(Result.Result == Verdict::Pass, !IsFaulty) << Term;
      EXPECT_LE(Result.Why, Doubt::ShortLog) << Term;
      EXPECT_LT(Result.NumStates, 4 * Length) << Term;
      EXPECT_EQ(Result.NumQueries, 0U) << Term;
    }
  }
}

TEST(AnalysisTest, AFaultInOneLogEndsAnExponentialSearch) {
  // Each a!m doubles the states, and c has its say only at the end.
  std::string Logs = "[#all]";
  for (int I = 0; I < 40; ++I)
    Logs += "a!m.";

  std::unique_ptr<Model> M = readModel(
      Declarations + "@init{a.x=0} @strict(@loopH(@alt({x:=2*x}a--m->|, "
                     "{x:=2*x+1}a--m->|)), a--n->b, c--i(4)->|)");
  MultiTrace Trace = readTrace(Logs + "a!n.b?n.c!i(5)", *M);
  Analysis Result = analyze(*M, Trace, {});
  EXPECT_EQ(Result.Result, Verdict::Fail);
  EXPECT_LT(Result.NumStates, 1000U);
  EXPECT_EQ(Trace.Events[Result.Misfits.at(0).Event].Text, "c!i(5)");
}

TEST(AnalysisTest, LongChainsDoNotRecurse) {
  std::string Term = "@seq(a--i(0", Logs = "a!i(20000)";
  for (int I = 0; I < 20000; ++I)
    Term += "+1";
  Term += ")->|";
  for (int I = 0; I < 20000; ++I) {
    Term += ",a--m->| /**/";
    Logs += ".a!m";
  }
  EXPECT_EQ(verdict(Term + ")", Logs), "Pass");
}

TEST(ExplorationTest, OpensOneRoundUnlessAFilterIsGiven) {
  auto Count = [](const std::string &Options) {
    Exploration E =
        explore(*readModel(Declarations + Options + "@loopH(a--m->|)"), {});
    return std::pair(E.NumStates, E.NumCut);
  };
  EXPECT_EQ(Count(""), std::pair(2UL, 1UL));
  EXPECT_EQ(Count("@explore_option{strategy=DFS}"), std::pair(2UL, 1UL));
  EXPECT_EQ(Count("@explore_option{filters=[max_node_number=7]}"),
            std::pair(7UL, 1UL));
}
