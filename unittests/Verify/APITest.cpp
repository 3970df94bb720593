//===- APITest.cpp - The installed interface ------------------------------===//

#include "ts/API/Verifier.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FileUtilities.h"
#include "gtest/gtest.h"
#include <fstream>
#include <sys/wait.h>
#include <thread>
#include <unistd.h>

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

TEST(APITest, KeepsItsTimeoutInAForkedChild) {
  const char *Hard =
      "if x*x*x + y*y*y + z*z*z == 33 then output sec_1 else skip endif";
  Verifier V;
  ASSERT_TRUE(
      isSafe(V.verify("if a < b && b < a then output sec_1 else skip endif",
                      {.Policies = {"taint"}})));
  pid_t Child = fork();
  if (Child == 0) {
    alarm(120);
    Verdict Answer =
        V.verify(Hard, {.Policies = {"taint"}, .TimeoutSeconds = 0.5})[0]
            .Answer;
    V = Verifier();
    _exit(Answer != Verdict::Unknown);
  }
  int Status = -1;
  ASSERT_EQ(waitpid(Child, &Status, 0), Child);
  EXPECT_EQ(Status, 0);
}

TEST(APITest, ChecksRightsAndEveryRule) {
  Verifier V;
  Options Ledger{.Post = "a >= 0",
                 .Postconditions = {"me == 1 || b >= old(b)"},
                 .Preserve = {"a + b == 9", "a >= 0"},
                 .Writable = {{"a", "b"}},
                 .Readable = {{"a", "b", "sec_*"}},
                 .Public = {"a"},
                 .Arguments = {{"me", "2"}}};
  auto FindBroken = [&](const char *Script) {
    std::string Names;
    for (const Result &R : V.verify(Script, Ledger))
      Names += R.Answer == Verdict::Satisfies ? "" : R.Property;
    return Names;
  };
  EXPECT_EQ(FindBroken("b := b + a; a := 0"), "");
  EXPECT_EQ(FindBroken("me := 1; a := a + 1; b := b - 1"), "post");
  EXPECT_EQ(FindBroken("c := 0"), "write");
  EXPECT_EQ(FindBroken("output c"), "read");
  EXPECT_EQ(FindBroken("a := a + 0 * sec_1"), "public");

  const char *Login = "if g == sec_1 then output 1 else output 0 endif";
  Options Secretive{.Policies = {"noninterference"}};
  EXPECT_FALSE(isSafe(V.verify(Login, Secretive)));
  Secretive.Declassify = {"g == sec_1"};
  EXPECT_TRUE(isSafe(V.verify(Login, Secretive)));
}

TEST(APITest, ABoundedResultIsNoProof) {
  llvm::SmallString<64> Path;
  ASSERT_FALSE(llvm::sys::fs::createTemporaryFile("rules", "json", Path));
  llvm::FileRemover Remover(Path);
  std::ofstream(Path.c_str()) << R"({"version": 1, "max-depth": 2})";
  Options Shallow{.RulesFile = Path.c_str()};
  Verifier V;
  std::vector<Result> Late =
      V.verify("i := 0; while i < 3 do i := i + 1 done; output sec_1", Shallow);
  EXPECT_EQ(Late.back().Property, "taint");
  EXPECT_EQ(Late.back().Answer, Verdict::Unknown);
  EXPECT_EQ(Late.back().Message, "runs past depth 2 were not checked");
  EXPECT_TRUE(
      isSafe(V.verify("i := 0; while i < 2 do i := i + 1 done", Shallow)));
}
