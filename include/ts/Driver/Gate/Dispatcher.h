//===- Dispatcher.h - Requests that outlive their workers -------*- C++ -*-===//
#ifndef TS_DRIVER_GATE_DISPATCHER_H
#define TS_DRIVER_GATE_DISPATCHER_H

// A worker keeps a journal in its parent: the answer that it is about to give,
// and any commit in doubt. If it dies, another gets the request with that
// journal, and finds out whether the commit happened.

#include "ts/Driver/Gate/Store.h"
#include "ts/SMT/Solver.h"
#include "ts/Support/Jobs.h"

namespace ts {
/// The worker's side of one request, and what it keeps between requests.
struct Journal {
  /// Names the request in the answer of last resort. \p Id is JSON.
  void setId(StringRef Id);
  /// See Store::DoubtRecorder. It concerns the last draft.
  StringRef getDoubt() const { return Work.getEarlierMemo(); }
  void recordDoubt(StringRef Text) { Work.setMemo(Text); }

  /// Leaves an answer with the parent. If \p MakesRoom, the next few notes will
  /// not wait for the parent, and so can be left while a lock is held.
  void draft(Answer A, bool MakesRoom = false);
  /// Has the last draft delivered, once \p Proof is durable.
  void confirm(const Receipt &Proof);
  /// Gives an answer that rests on no commit.
  void answer(const Answer &A) { Work.finish(A); }

  /// What is sent through it is delivered at once.
  Job &Work;
  SolverContext &Solvers;
  StoreCache &Stores;
};

/// Sees to it that each request is answered once, and truthfully.
class Dispatcher {
public:
  /// Runs in a worker, and ends by giving or confirming an answer.
  using Handler = std::function<void(Journal &)>;
  /// Makes the answer when no worker could. \p MayBeWritten is set if a commit
  /// is still in doubt.
  using LastResort =
      std::function<Answer(StringRef Id, JobEnd, bool MayBeWritten)>;

  /// Answers go to \p Out and \p Err. If \p AreJSON, each is an object and a
  /// newline.
  Dispatcher(WorkerPool::Options Options, Handler Handle, LastResort GiveUp,
             bool AreJSON, raw_ostream &Out, raw_ostream &Err);
  ~Dispatcher();

  void submit(std::string Request);
  /// As WorkerPool::wait(). It also delivers the answers that are ready.
  bool wait(int Input = -1);
  bool isIdle() const { return Workers->getNumPending() == 0; }
  bool isSaturated() const { return Workers->isSaturated(); }
  size_t getPendingBytes() const { return PendingBytes; }
  /// The worst of the answers so far.
  ExitStatus getStatus() const { return Status; }

private:
  struct Task;

  void receive(Task &T, Answer A);
  void addField(Answer &A, const Twine &Field) const;
  void deliver(const Answer &A);
  bool isGroupComplete() const;
  void deliverDurable();

  LastResort GiveUp;
  bool AreJSON;
  raw_ostream &Out, &Err;
  /// These two are used only in the workers.
  SolverContext Solvers;
  StoreCache Stores;
  std::optional<JobRunner> Workers;
  /// The answers that wait for each file to be synced. The keys stay.
  std::map<std::string, std::vector<Answer>, std::less<>> Unsynced;
  size_t NumUnsynced = 0;
  Stopwatch SinceFirstUnsynced;
  size_t PendingBytes = 0;
  ExitStatus Status = ExitStatus::Holds;
};
} // namespace ts

#endif // TS_DRIVER_GATE_DISPATCHER_H
