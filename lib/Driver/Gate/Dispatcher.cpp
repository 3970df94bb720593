//===- Dispatcher.cpp - Requests that outlive their workers ---------------===//

#include "ts/Driver/Gate/Dispatcher.h"

using namespace ts;

/// The data of an answer that is not to be delivered as it is. A confirmation
/// has the revision for its output, and the file to sync after this word.
static constexpr StringRef IdEntry = "id", DraftEntry = "draft",
                           ConfirmEntry = "confirm ";

void Journal::setId(StringRef Id) {
  Work.post({.Out = Id.str(), .Data = IdEntry.str()});
}

void Journal::draft(Answer A, bool MakesRoom) {
  A.Data = DraftEntry;
  if (MakesRoom)
    Work.send(A);
  else
    Work.post(A);
}

void Journal::confirm(const Receipt &Proof) {
  Work.finish({.Out = std::to_string(Proof.Revision),
               .Data = ConfirmEntry.str() + Proof.Unsynced});
}

struct Dispatcher::Task {
  std::string Id = "null";
  Answer Draft;
};

Dispatcher::Dispatcher(WorkerPool::Options Options, Handler Handle,
                       LastResort GiveUp, bool AreJSON, raw_ostream &Out,
                       raw_ostream &Err)
    : GiveUp(std::move(GiveUp)), AreJSON(AreJSON), Out(Out), Err(Err) {
  auto Work = [this, Handle](Job &Current) {
    Journal Notes{Current, Solvers, Stores};
    Handle(Notes);
  };
  Workers.emplace(Options, Work, JobRunner::Resume);
}

Dispatcher::~Dispatcher() {
  // Workers end by a kill, which leaves commits in the write-ahead logs.
  // Closing a database once more moves them into its own file, which a user may
  // copy.
  Workers.reset();
  for (StringRef Log : llvm::make_first_range(Unsynced))
    tidyDatabase(Log);
}

void Dispatcher::submit(std::string Request) {
  size_t Size = Request.size();
  PendingBytes += Size;
  auto T = std::make_shared<Task>();
  auto OnEnd = [this, T, Size](const JobRecord &Record) {
    PendingBytes -= Size;
    if (!Record.HasLastAnswer)
      deliver(GiveUp(T->Id, Record.End, !Record.Memo.empty()));
  };
  Workers->submit(std::move(Request), OnEnd, [this, Same = T.get()](Answer A) {
    receive(*Same, std::move(A));
  });
}

void Dispatcher::addField(Answer &A, const Twine &Field) const {
  if (AreJSON)
    A.Out.insert(A.Out.size() - StringRef("}\n").size(), ("," + Field).str());
}

void Dispatcher::receive(Task &T, Answer A) {
  StringRef File = A.Data;
  if (A.Data == IdEntry) {
    T.Id = std::move(A.Out);
  } else if (A.Data == DraftEntry) {
    T.Draft = std::move(A);
  } else if (!File.consume_front(ConfirmEntry)) {
    deliver(A);
  } else if (File.empty()) {
    deliver(T.Draft);
  } else {
    addField(T.Draft, "\"revision\":" + A.Out);
    if (NumUnsynced++ == 0)
      SinceFirstUnsynced = {};
    Unsynced[File.str()].push_back(std::move(T.Draft));
  }
}

void Dispatcher::deliver(const Answer &A) {
  Status = worstOf(Status, A.Status);
  A.print(Out, Err);
}

/// A sync costs as much as a run, so it waits briefly for more commits, as long
/// as the workers are left enough to do until the client has answered.
bool Dispatcher::isGroupComplete() const {
  constexpr double MaxDelaySeconds = 0.003;
  return NumUnsynced >= Workers->getNumPending() ||
         SinceFirstUnsynced.seconds() >= MaxDelaySeconds;
}

void Dispatcher::deliverDurable() {
  NumUnsynced = 0;
  for (auto &[File, Answers] : Unsynced) {
    if (Answers.empty())
      continue;
    std::string Failure = llvm::toString(syncTransactions(File));
    for (Answer &A : Answers) {
      if (!Failure.empty()) {
        addField(A, "\"durable\":false");
        A.Err += "warning: a power cut may undo this: " + Failure + "\n";
      }
      deliver(A);
    }
    Answers.clear();
  }
}

bool Dispatcher::wait(int Input) {
  bool HasInput = Workers->wait(Input, /*IsBrief=*/NumUnsynced > 0);
  if (isGroupComplete())
    deliverDurable();
  Out.flush();
  return HasInput;
}
