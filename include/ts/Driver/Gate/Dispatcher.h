//===- Dispatcher.h - Requests that outlive their workers -------*- C++ -*-===//
#ifndef TS_DRIVER_GATE_DISPATCHER_H
#define TS_DRIVER_GATE_DISPATCHER_H

// A worker keeps a journal in its parent: the stage that it is at, the answer
// that it is about to give, and any commit in doubt. If it dies, another gets
// the request with that journal. It finds out whether the commit happened, and
// does not repeat a stage that was fatal.

#include "ts/Driver/Check/Checker.h"
#include "ts/Driver/Gate/Store.h"
#include "ts/Support/WorkerPool.h"

namespace ts {
struct Answer {
  ExitStatus Status = ExitStatus::Unknown;
  /// Whether Out is one JSON object and a newline.
  bool IsJSON = false;
  std::string Out, Err;
};

/// The worker's side of one request, and what it keeps between requests.
class Journal {
public:
  Journal(WorkerChannel &Channel, SolverContext &Solvers, StoreCache &Stores)
      : Solvers(Solvers), Stores(Stores), Channel(Channel) {}
  /// Drops what earlier workers left from the front of \p Job.
  void recover(StringRef &Job);

  /// Names the request in the answer of last resort. \p Id is JSON.
  void setId(StringRef Id);
  /// Starts a stage, for at most \p Seconds if that is given.
  /// \returns why the stage must be skipped, if it has been fatal before.
  std::optional<JobEnd> begin(const Twine &Stage,
                              std::optional<double> Seconds = std::nullopt);
  /// Checks \p P as a stage. A fatal check is unknown.
  CheckResult check(Checker &Verifier, const Program &P, StringRef Property,
                    double Timeout);

  /// See Store::DoubtRecorder. It concerns the last draft.
  StringRef getDoubt() const { return Doubt; }
  void recordDoubt(StringRef Text);

  /// Passes text on at once.
  void print(StringRef Text, bool IsError);
  /// Leaves an answer with the parent. If \p MakesRoom, the next few notes will
  /// not wait for the parent, and so can be left while a lock is held.
  void draft(const Answer &A, bool MakesRoom = false);
  /// Has the last draft delivered, once \p Proof is durable.
  void confirm(const Receipt &Proof = {});
  void answer(const Answer &A) {
    draft(A);
    confirm();
  }

  SolverContext &Solvers;
  StoreCache &Stores;

private:
  WorkerChannel &Channel;
  std::string Doubt;
  SmallVector<std::pair<std::string, JobEnd>, 0> Losses;
};

/// Sees to it that each request is answered once, and truthfully.
class Dispatcher {
public:
  /// Runs in a worker, and ends by confirming an answer.
  using Handler = std::function<void(StringRef Request, Journal &)>;
  /// Makes the answer when no worker could. \p MayBeWritten is set if a commit
  /// is still in doubt.
  using LastResort =
      std::function<Answer(StringRef Id, JobEnd, bool MayBeWritten)>;

  /// Answers go to \p Out and \p Err.
  Dispatcher(WorkerPool::Options Options, Handler Handle, LastResort GiveUp,
             raw_ostream &Out, raw_ostream &Err);
  ~Dispatcher();

  void submit(std::string Request);
  /// As WorkerPool::wait(). It also delivers the answers that are ready.
  bool wait(int Input = -1);
  bool isIdle() const { return Pool->getNumPending() == 0; }
  bool isSaturated() const { return Pool->isSaturated(); }
  size_t getPendingBytes() const { return PendingBytes; }
  /// The worst of the answers so far.
  ExitStatus getStatus() const { return Status; }

private:
  struct Task;

  void start(std::shared_ptr<Task> T);
  void receive(Task &T, StringRef Message);
  void end(std::shared_ptr<Task> T, JobEnd End);
  void deliver(const Answer &A);
  bool isGroupComplete() const;
  void deliverDurable();

  LastResort GiveUp;
  raw_ostream &Out, &Err;
  /// These two are used only in the workers.
  SolverContext Solvers;
  StoreCache Stores;
  std::unique_ptr<WorkerPool> Pool;
  /// The answers that wait for each file to be synced. The keys stay.
  std::map<std::string, std::vector<Answer>, std::less<>> Unsynced;
  size_t NumUnsynced = 0;
  Stopwatch SinceFirstUnsynced;
  size_t PendingBytes = 0;
  ExitStatus Status = ExitStatus::Holds;
};
} // namespace ts

#endif // TS_DRIVER_GATE_DISPATCHER_H
