//===- ParserTest.cpp - What the readers accept and refuse ----------------===//

#include "Inputs.h"
#include <gtest/gtest.h>

using namespace ts;
using namespace ts::trace;

static const std::string Preamble =
    "@lifeline{a;b} @message{m; i(v:Integer); f(Float)} @variable{x:Integer; "
    "r:Float; w:String; k:Clock}\n";

static SourceFile makeFile(const std::string &Text) {
  return llvm::cantFail(SourceFile::create("f", Text));
}

/// The first error, or nothing.
template <typename T> static std::string describe(Expected<T> Result) {
  return llvm::toString(Result.takeError());
}

static std::string checkModel(const std::string &Text) {
  return describe(parseModel(makeFile(Text)));
}

TEST(ParserTest, AcceptsWhatTheGrammarAllows) {
  for (const char *Text :
       {"∅",
        "@init{ a.w = \"}\"; } @variable{ w:String; } // c\n @lifeline{a} /* c "
        "*/ o",
        "@lifeline{o; other} @message{o} @alt(o, o -- o -> other, o -> o, | -- "
        "o -> o, o[⊤]--o->|)",
        "@lifeline{капля; 服务器_1} @message{é(Integer)} капля -- é(※) -> "
        "服务器_1",
        "@lifeline{a} @message{m(Integer)} @variable{reset:Integer} a{reset := "
        "$ 0 --1} -- m(#) -> |",
        "@explore_option{loggers=[graphic, graphic = svg]; "
        "frontier_priorities=[loop=-2]} o"})
    EXPECT_EQ(checkModel(Text), "") << Text;
}

TEST(ParserTest, LocatesFaultsInTerms) {
  const std::pair<const char *, const char *> Cases[] = {
      {"c -- m -> b", "2:1: undeclared lifeline 'c'"},
      {"a[$0>1] -- q(1) -> b[$0>1]", "2:12: undeclared message 'q'"},
      {"[z>0]a -- m -> b", "2:2: undeclared variable 'z'"},
      {"a -- i -> b", "2:6: 'i' takes 1 argument, not 0"},
      {"a -- i(r) -> b", "2:8: expected type Integer, but 'r' has type Float"},
      {"{x:=k}a -- m -> b",
       "2:5: expected type Integer, but 'k' has type Clock"},
      {"[x]a -- m -> b", "2:2: expected type Bool, but 'x' has type Integer"},
      {"[w<\"a\"]a -- m -> b", "2:3: '<' does not apply to String and String"},
      {"[!x=1]a -- m -> b", "2:2: '!' does not apply to Integer"},
      {"[0<x<2]a -- m -> b",
       "2:5: comparisons do not chain; join them with '/\\'"},
      {"[$0>0]a -- i(1) -> b",
       "2:2: '$' can be used only in a block after the lifeline"},
      {"a -- i(1) -> b[$1>0]", "2:16: 'i' has no parameter '$1'"},
      {"a -- i(#+1) -> b", "2:9: expected ',' or ')', not '+'"},
      {"{reset x}a -- m -> b",
       "2:8: only a Clock can be reset, and 'x' has type Integer"},
      {"@scope{x,x}(o)", "2:10: 'x' is declared twice"},
      {"@seq(o)", "2:7: expected a second operand of '@seq', not ')'"},
      {"a -- m ->", "2:10: expected the name of a lifeline, but the file ends"},
      {"o /*", "2:3: this comment is never closed"},
      {"@init{a.x=1.5} o",
       "2:11: expected type Integer, but '1.5' has type Float"},
      {"@message{} o", "2:1: a second '@message' section"}};
  for (auto [Text, Error] : Cases)
    EXPECT_EQ(checkModel(Preamble + Text), std::string("f:") + Error);
}

TEST(ParserTest, LocatesFaultsInSections) {
  EXPECT_EQ(checkModel("@lifeline{a;a} o"), "f:1:13: 'a' is declared twice");
  EXPECT_EQ(checkModel("@message{m(Clock)} o"),
            "f:1:12: a message cannot carry a Clock; use Float");
  EXPECT_EQ(checkModel("@analyze_option{goal=Pass;goal=Pass} o"),
            "f:1:27: 'goal' is given twice");
  EXPECT_TRUE(checkModel("@explore_option{goal=Pass} o")
                  .starts_with("f:1:17: expected 'strategy'"));
}

TEST(ParserTest, RefusesInputPastTheLimits) {
  std::string Loops, Lifelines;
  for (int I = 0; I < 100000; ++I) {
    Loops += "@loopH(";
    Lifelines += "l" + std::to_string(I) + ";";
  }
  for (const std::string &Text :
       {Loops, Preamble + "[" + std::string(100000, '('),
        Preamble + "[" + std::string(100000, '!'),
        Preamble + "[" + std::string(100000, '9'), "@lifeline{" + Lifelines})
    EXPECT_NE(checkModel(Text).find("the limit of"), std::string::npos);
}

TEST(ParserTest, LocatesFaultsInMultiTraces) {
  std::unique_ptr<Model> M = readModel(Preamble + "o");
  const std::pair<const char *, const char *> Cases[] = {
      {"{[a,b]; [b]}", "1:10: lifeline 'b' is already in a group"},
      {"{[#any] a!m; [#all]}", "1:15: lifeline 'a' is already in a group"},
      {"{[a]; [#any] a!m}", "1:14: lifeline 'a' is already in a group"},
      {"[a] b!m", "1:5: lifeline 'b' is not in the group of this log"},
      {"[a] a!q", "1:7: undeclared message 'q'"},
      {"[a] a!m(1)", "1:7: 'm' takes 0 arguments, not 1"},
      {"[a] a!i(1.0)", "1:9: expected type Integer, but '1.0' has type Float"},
      {"[a] [-1]a!m", "1:6: expected a delay of 0 or more, not '-'"},
      {"[a] a!m a!m", "1:9: expected '.' between events, not 'a'"},
      {"", "1:1: expected '[', but the file ends"}};
  for (auto [Text, Error] : Cases)
    EXPECT_EQ(describe(parseMultiTrace(makeFile(Text), *M)),
              std::string("f:") + Error);
  M->Analyze.IsTimed = true;
  EXPECT_EQ(
      describe(parseMultiTrace(makeFile("[a] a!m"), *M)),
      "f:1:5: the model is timed, so this event needs a delay such as '[0.5]'");
}

TEST(ParserTest, ALifelineInNoGroupHasAnEmptyLog) {
  std::unique_ptr<Model> M = readModel(Preamble + "o");
  EXPECT_TRUE(readTrace("[#any] a!f(-1)", *M).HasEmptyLog);
  EXPECT_TRUE(readTrace("{[a] a!m; [b]}", *M).HasEmptyLog);
  EXPECT_FALSE(readTrace("{[#all] a!m; [#any]}", *M).HasEmptyLog);
}
