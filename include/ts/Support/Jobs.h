//===- Jobs.h - Work that may have to be killed -----------------*- C++ -*-===//
#ifndef TS_SUPPORT_JOBS_H
#define TS_SUPPORT_JOBS_H

// Only ending a process stops Z3 for certain, so a tool does its work as jobs
// in worker processes. A job goes through stages, each under a time limit, and
// hands its parent answers. If its worker dies, the parent knows at which
// stage, and can have another worker take the job up and leave that stage out.

#include "ts/Support/ExitStatus.h"
#include "ts/Support/WorkerPool.h"
#include <optional>

namespace ts {
/// How long past its own timeout a stage may take, before its worker is killed.
inline constexpr double GraceSeconds = 0.3;

/// What a job tells its parent.
struct Answer {
  ExitStatus Status = ExitStatus::Unknown;
  /// For standard output and standard error.
  std::string Out, Err;
  /// Whatever else the parent needs to know.
  std::string Data;

  void print(raw_ostream &OutStream, raw_ostream &ErrStream) const;
};

/// What \p Print writes to a stream, with or without colours.
std::string printToString(bool HasColors,
                          function_ref<void(raw_ostream &)> Print);

/// A job, as its worker sees it.
class Job {
public:
  StringRef getRequest() const { return Request; }

  /// Starts a stage, for at most \p Seconds if that is given.
  /// \returns why the stage must be skipped, if it has been fatal before.
  std::optional<JobEnd> begin(const Twine &Stage,
                              std::optional<double> Seconds = std::nullopt);
  /// Has later workers skip the current stage, which has used up its time.
  void markStageAsSlow();

  /// The parent gets \p A when the job ends or this worker dies, if not before.
  void post(const Answer &A);
  /// The parent gets \p A at once. This lifts the stage's time limit.
  void send(const Answer &A);
  /// Posts \p A, after which no other worker takes the job up.
  void finish(const Answer &A);

  /// How many answers earlier workers have given.
  size_t getNumEarlierAnswers() const { return NumEarlierAnswers; }
  /// What the last of them has left with setMemo().
  StringRef getEarlierMemo() const { return EarlierMemo; }
  void setMemo(StringRef Text);

private:
  friend class JobRunner;
  Job(StringRef Message, WorkerChannel &Channel);

  WorkerChannel &Channel;
  StringRef Request, EarlierMemo;
  /// A line for each stage to skip: a digit for its JobEnd, and its name.
  StringRef Losses;
  size_t NumEarlierAnswers = 0;
};

/// A job, as its parent sees it.
struct JobRecord {
  std::vector<Answer> Answers;
  /// How its last worker ended.
  JobEnd End = JobEnd::Finished;
  /// Whether it got as far as Job::finish().
  bool HasLastAnswer = false;
  /// The last stage that this worker began, and the last memo of any.
  std::string Stage, Memo;
  /// From the start of the first stage.
  double Seconds = 0;
};

class JobRunner {
public:
  using Handler = std::function<void(Job &)>;
  using AnswerHandler = std::function<void(Answer)>;
  using EndHandler = std::function<void(JobRecord &)>;
  /// What becomes of a job whose worker dies. One that is resumed starts again,
  /// and must skip the stages that Job::begin() tells it to.
  enum Recovery { GiveUp, Resume };

  /// \p Work runs in a worker, which sees memory as it was at the fork.
  JobRunner(WorkerPool::Options Options, Handler Work,
            Recovery OnDeath = GiveUp);

  /// The handlers run inside wait(). If there is \p OnAnswer, it gets each
  /// answer as it arrives, and the record keeps none.
  void submit(std::string Request, EndHandler OnEnd,
              AnswerHandler OnAnswer = nullptr);

  /// These are as in WorkerPool.
  size_t getNumPending() const { return Pool.getNumPending(); }
  bool isSaturated() const { return Pool.isSaturated(); }
  bool wait(int Input = -1, bool IsBrief = false) {
    return Pool.wait(Input, IsBrief);
  }

private:
  struct Task;
  void start(std::shared_ptr<Task> T);
  void end(std::shared_ptr<Task> T, JobEnd End);

  WorkerPool Pool;
  Recovery OnDeath;
};

/// Runs one job in a worker of its own, and waits for it.
JobRecord runJob(unsigned Megabytes, JobRunner::Handler Work,
                 JobRunner::AnswerHandler OnAnswer = nullptr);
} // namespace ts

#endif // TS_SUPPORT_JOBS_H
