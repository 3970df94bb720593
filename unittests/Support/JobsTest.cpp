//===- JobsTest.cpp - A dead worker costs only its stage ------------------===//

#include "ts/Support/Jobs.h"
#include "llvm/ADT/StringExtras.h"
#include "gtest/gtest.h"
#include <csignal>
#include <unistd.h>

using namespace ts;

/// Each word of the request is a stage, which answers with its name or its
/// loss.
static void goThroughStages(Job &J) {
  SmallVector<StringRef> Stages;
  llvm::SplitString(J.getRequest(), Stages);
  for (StringRef Stage : llvm::drop_begin(Stages, J.getNumEarlierAnswers())) {
    if (std::optional<JobEnd> Loss =
            J.begin(Stage, Stage == "hang" ? -GraceSeconds : 60)) {
      J.post({.Out = describe(*Loss).str(), .Data = J.getEarlierMemo().str()});
      continue;
    }
    J.setMemo(Stage);
    if (Stage == "hang")
      pause();
    if (Stage == "finish")
      J.finish({.Out = "last"});
    if (Stage == "crash" || Stage == "finish")
      raise(SIGKILL);
    J.post({.Out = Stage.str()});
  }
}

static JobRecord runStages(StringRef Request, JobRunner::Recovery OnDeath) {
  JobRecord Result;
  JobRunner Runner({}, goThroughStages, OnDeath);
  Runner.submit(Request.str(), [&](JobRecord &Record) { Result = Record; });
  while (Runner.getNumPending())
    Runner.wait();
  return Result;
}

static std::string joinAnswers(const JobRecord &Record) {
  std::string Text;
  for (const Answer &A : Record.Answers)
    Text += A.Out + "/" + A.Data + ";";
  return Text;
}

TEST(JobsTest, ParentLearnsTheFatalStage) {
  JobRecord Record = runStages("one crash two", JobRunner::GiveUp);
  EXPECT_EQ(joinAnswers(Record), "one/;");
  EXPECT_EQ(Record.End, JobEnd::Crashed);
  EXPECT_EQ(Record.Stage, "crash");
}

TEST(JobsTest, ResumedJobLosesOnlyTheFatalStages) {
  JobRecord Record = runStages("one crash two hang three", JobRunner::Resume);
  EXPECT_EQ(joinAnswers(Record), "one/;the worker crashed or was killed/crash;"
                                 "two/;timeout/hang;three/;");
  EXPECT_EQ(Record.End, JobEnd::Finished);
}

TEST(JobsTest, FinishedJobIsNeverResumed) {
  JobRecord Record = runStages("finish more", JobRunner::Resume);
  EXPECT_EQ(joinAnswers(Record), "last/;");
  EXPECT_EQ(Record.End, JobEnd::Finished);
}

TEST(JobsTest, AnswerArrivesUnchanged) {
  Answer Sent{ExitStatus::Violation, std::string("a\0b", 3),
              std::string(1 << 20, 'e'), "\n"};
  JobRecord Record = runJob(0, [&](Job &J) { J.send(Sent); });
  ASSERT_EQ(Record.Answers.size(), 1U);
  const Answer &Got = Record.Answers.front();
  EXPECT_TRUE(std::tie(Got.Status, Got.Out, Got.Err, Got.Data) ==
              std::tie(Sent.Status, Sent.Out, Sent.Err, Sent.Data));
}
