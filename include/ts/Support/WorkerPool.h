//===- WorkerPool.h - Jobs in processes that can be killed ------*- C++ -*-===//
#ifndef TS_SUPPORT_WORKERPOOL_H
#define TS_SUPPORT_WORKERPOOL_H

#include "ts/Support/LLVM.h"
#include "ts/Support/Limits.h"
#include <deque>
#include <functional>
#include <memory>
#include <string>
#include <vector>

namespace ts {
struct Outbox;
/// A worker's side of the job that it is running.
class WorkerChannel {
public:
  WorkerChannel(int Socket, Outbox &Unsent) : Socket(Socket), Unsent(Unsent) {}

  /// Has the kernel end this worker unless it sends a message or finishes the
  /// job within \p Seconds.
  void limitTime(double Seconds);
  void liftTimeLimit();
  /// Hands \p Message to the job's OnMessage, and lifts the time limit. It is
  /// delivered even if this worker dies later.
  void send(StringRef Message);
  /// The same, but it may wait until the job ends or this worker dies, and may
  /// leave the time limit running. That saves waking the pool.
  void post(StringRef Message);

private:
  int Socket;
  Outbox &Unsent;
};

enum class JobEnd { Finished, TimedOut, OutOfMemory, Crashed };

/// Why a job that ended so gave no answer.
StringRef describe(JobEnd End);

/// Runs jobs in forked workers, which are started on demand and reused. A
/// worker that dies costs only the job that it was running, and none outlives
/// the pool or its process. Use it only in a process with a single thread.
class WorkerPool {
public:
  struct Options {
    unsigned Workers = 1;
    /// The address space of each worker; 0 for no limit.
    unsigned Megabytes = limits::WorkerMegabytes;
  };
  /// Runs in a worker, which sees the parent's memory as it was at the fork.
  using Handler = std::function<void(StringRef Request, WorkerChannel &)>;
  /// The callbacks run in the parent, inside wait(), and may submit more jobs.
  struct Job {
    std::string Request;
    std::function<void(StringRef Message)> OnMessage;
    std::function<void(JobEnd)> OnEnd;
  };

  WorkerPool(Options Opts, Handler Handle);
  ~WorkerPool();

  void submit(Job J);
  /// The jobs that have not ended.
  size_t getNumPending() const { return NumPending; }
  /// Whether enough jobs wait to keep every worker busy.
  bool isSaturated() const;
  /// Blocks until a worker has news or \p Input, unless it is -1, can be read.
  /// If \p IsBrief, it gathers the news of a few milliseconds at most.
  /// \returns whether \p Input can be read.
  bool wait(int Input = -1, bool IsBrief = false);

private:
  struct Task;
  struct Worker;

  void dispatch();
  Worker *chooseWorker();
  void reclaimWaitingTasks(Worker &W);
  void receive(Worker &W);
  void deliver(Worker &W, StringRef Bytes);
  void bury(Worker &W);
  void endTask(Task T, JobEnd End);

  Options Opts;
  Handler Handle;
  std::deque<Task> Queue;
  std::vector<std::unique_ptr<Worker>> Workers;
  size_t NumPending = 0;
  uint64_t LastTicket = 0;
};
} // namespace ts

#endif // TS_SUPPORT_WORKERPOOL_H
