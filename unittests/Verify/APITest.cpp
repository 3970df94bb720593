//===- APITest.cpp - The installed interface ------------------------------===//

#include "ts/API/Verifier.h"
#include "gtest/gtest.h"
#include <thread>

using namespace ts::api;

TEST(APITest, GivesEachKindOfResult) {
  Verifier V;
  EXPECT_TRUE(isSafe(V.verify("output 1")));
  Result Leak = V.verify("skip;\nif n == 5 then output sec_1 else skip endif",
                         {.Policies = {"taint"}})
                    .at(0);
  EXPECT_EQ(Leak.Answer, Verdict::Violates);
  EXPECT_EQ(Leak.Line, 2U);
  EXPECT_EQ(Leak.Inputs["n"], "5");
  EXPECT_EQ(V.verify("x = 1").at(0).Column, 3U);
  EXPECT_EQ(V.verify("skip", {.Policies = {"nonsense"}}).at(0).Answer,
            Verdict::Error);
  EXPECT_FALSE(isSafe({}));
}

TEST(APITest, SurvivesATimeoutInEachThread) {
  auto Work = [] {
    Verifier V;
    const char *Hard =
        "if x*x*x + y*y*y + z*z*z == 33 then output sec_1 else skip endif";
    EXPECT_EQ(V.verify(Hard, {.Policies = {"taint"}, .TimeoutSeconds = 0.1})
                  .at(0)
                  .Answer,
              Verdict::Unknown);
    EXPECT_TRUE(
        isSafe(V.verify("if a < b && b < a then output sec_1 else skip endif",
                        {.Policies = {"taint"}})));
  };
  std::jthread First(Work), Second(Work);
}
