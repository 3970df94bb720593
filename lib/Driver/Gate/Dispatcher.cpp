//===- Dispatcher.cpp - Requests that outlive their workers ---------------===//

#include "ts/Driver/Gate/Dispatcher.h"
#include "llvm/ADT/StringExtras.h"

using namespace ts;

namespace {
/// The first byte of each message from a worker.
enum Entry : char {
  IdEntry = 'i',
  StageEntry = 's',
  /// The stage used up its time, and would again.
  SlowEntry = 't',
  DoubtEntry = '?',
  OutEntry = 'o',
  ErrEntry = 'e',
  DraftEntry = 'd',
  ConfirmEntry = 'c'
};

/// What precedes the two texts of an answer.
struct DraftHeader {
  ExitStatus Status;
  bool IsJSON;
  size_t OutSize;
};
} // namespace

/// A job is the doubt, a NUL, the losses, a NUL and the request. A loss is a
/// line with a digit for how it came about, and the stage.
void Journal::recover(StringRef &Job) {
  auto [DoubtText, Rest] = Job.split('\0');
  auto [Lines, Request] = Rest.split('\0');
  Doubt = DoubtText;
  for (StringRef Line : llvm::split(Lines, '\n'))
    if (!Line.empty())
      Losses.emplace_back(Line.drop_front(),
                          static_cast<JobEnd>(Line[0] - '0'));
  Job = Request;
}

void Journal::setId(StringRef Id) { Channel.post(char(IdEntry) + Id.str()); }

std::optional<JobEnd> Journal::begin(const Twine &Stage,
                                     std::optional<double> Seconds) {
  std::string Name = Stage.str();
  for (const auto &[Lost, End] : Losses)
    if (Lost == Name)
      return End;
  Channel.post(char(StageEntry) + Name);
  if (Seconds)
    Channel.limitTime(*Seconds + GraceSeconds);
  else
    Channel.liftTimeLimit();
  return std::nullopt;
}

CheckResult Journal::check(Checker &Verifier, const Program &P,
                           StringRef Property, double Timeout) {
  if (std::optional<JobEnd> Loss = begin(Property, Timeout))
    return makeLostResult(P.Source.getName(), Property, *Loss, Timeout);
  CheckResult Result = Verifier.check(P, Property);
  if (Result.Answer == Verdict::Unknown && Result.Seconds >= Timeout)
    Channel.post(std::string(1, SlowEntry));
  return Result;
}

void Journal::recordDoubt(StringRef Text) {
  Channel.post(char(DoubtEntry) + Text.str());
}

void Journal::print(StringRef Text, bool IsError) {
  Channel.send(char(IsError ? ErrEntry : OutEntry) + Text.str());
}

void Journal::draft(const Answer &A, bool MakesRoom) {
  DraftHeader Header{A.Status, A.IsJSON, A.Out.size()};
  std::string Message(1, DraftEntry);
  Message.append(reinterpret_cast<const char *>(&Header), sizeof(Header));
  Message.append(A.Out).append(A.Err);
  if (MakesRoom)
    Channel.send(Message);
  else
    Channel.post(Message);
}

void Journal::confirm(const Receipt &Proof) {
  Channel.post(char(ConfirmEntry) + std::to_string(Proof.Revision) + " " +
               Proof.Unsynced);
}

struct Dispatcher::Task {
  std::string Request, Id = "null", Stage, Losses, Doubt;
  Answer Draft;
  unsigned Deaths = 0;
  bool IsAnswered = false;

  void noteLoss(JobEnd End) {
    if (!Stage.empty())
      Losses += char('0' + static_cast<int>(End)) + Stage + '\n';
    Stage.clear();
  }
};

Dispatcher::Dispatcher(WorkerPool::Options Options, Handler Handle,
                       LastResort GiveUp, raw_ostream &Out, raw_ostream &Err)
    : GiveUp(std::move(GiveUp)), Out(Out), Err(Err) {
  Pool = std::make_unique<WorkerPool>(
      Options, [this, Handle](StringRef Job, WorkerChannel &Channel) {
        Journal Notes(Channel, Solvers, Stores);
        Notes.recover(Job);
        Handle(Job, Notes);
      });
}

Dispatcher::~Dispatcher() {
  // Workers end by a kill, which leaves commits in the write-ahead logs.
  // Closing a database once more moves them into its own file, which a user may
  // copy.
  Pool.reset();
  for (StringRef Log : llvm::make_first_range(Unsynced))
    tidyDatabase(Log);
}

void Dispatcher::submit(std::string Request) {
  PendingBytes += Request.size();
  start(std::make_shared<Task>(Task{std::move(Request)}));
}

void Dispatcher::start(std::shared_ptr<Task> T) {
  Pool->submit({T->Doubt + '\0' + T->Losses + '\0' + T->Request,
                [this, T](StringRef Message) { receive(*T, Message); },
                [this, T](JobEnd End) { end(T, End); }});
}

static void addField(Answer &A, const Twine &Field) {
  if (A.IsJSON)
    A.Out.insert(A.Out.size() - StringRef("}\n").size(), ("," + Field).str());
}

void Dispatcher::receive(Task &T, StringRef Message) {
  StringRef Body = Message.drop_front();
  switch (static_cast<Entry>(Message.front())) {
  case IdEntry:
    T.Id = Body;
    return;
  case StageEntry:
    T.Stage = Body;
    return;
  case SlowEntry:
    return T.noteLoss(JobEnd::TimedOut);
  case DoubtEntry:
    T.Doubt = Body;
    return;
  case OutEntry:
    return (Out << Body).flush();
  case ErrEntry:
    return (Err << Body).flush();
  case DraftEntry: {
    DraftHeader Header;
    std::memcpy(&Header, Body.data(), sizeof(Header));
    Body = Body.drop_front(sizeof(Header));
    T.Draft = {Header.Status, Header.IsJSON,
               Body.take_front(Header.OutSize).str(),
               Body.drop_front(Header.OutSize).str()};
    return;
  }
  case ConfirmEntry: {
    T.IsAnswered = true;
    auto [Revision, File] = Body.split(' ');
    if (File.empty())
      return deliver(T.Draft);
    addField(T.Draft, "\"revision\":" + Revision);
    if (NumUnsynced++ == 0)
      SinceFirstUnsynced = {};
    Unsynced[File.str()].push_back(std::move(T.Draft));
    return;
  }
  }
}

void Dispatcher::end(std::shared_ptr<Task> T, JobEnd End) {
  // Each stage is fatal at most once; the rest allows for kills from outside.
  constexpr unsigned MaxDeaths = 24;
  bool WouldRecur =
      End == JobEnd::Finished || (T->Stage.empty() && End != JobEnd::Crashed);
  T->noteLoss(End);
  if (!T->IsAnswered && !WouldRecur && ++T->Deaths < MaxDeaths)
    return start(std::move(T));
  PendingBytes -= T->Request.size();
  if (!T->IsAnswered)
    deliver(GiveUp(T->Id, End, !T->Doubt.empty()));
}

void Dispatcher::deliver(const Answer &A) {
  Status = worstOf(Status, A.Status);
  Out << A.Out;
  if (A.Err.empty())
    return;
  Out.flush();
  Err << A.Err;
}

/// A sync costs as much as a run, so it waits briefly for more commits, as long
/// as the workers are left enough to do until the client has answered.
bool Dispatcher::isGroupComplete() const {
  constexpr double MaxDelaySeconds = 0.003;
  return NumUnsynced >= Pool->getNumPending() ||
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
  bool HasInput = Pool->wait(Input, /*IsBrief=*/NumUnsynced > 0);
  if (isGroupComplete())
    deliverDurable();
  Out.flush();
  return HasInput;
}
