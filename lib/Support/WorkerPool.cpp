//===- WorkerPool.cpp - Jobs in processes that can be killed --------------===//

#include "ts/Support/WorkerPool.h"
#include "WorkerProcess.h"
#include "ts/Support/Deadline.h"
#include "llvm/Support/ErrorHandling.h"
#include <cerrno>
#include <cstring>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

using namespace ts;

/// Requests are sent ahead, since a usual job is shorter than a round trip. A
/// job that has run this long gives back the ones that wait behind it.
static constexpr int SlowMilliseconds = 3;
static constexpr unsigned NapMicroseconds = 1000;

struct WorkerPool::Task {
  Job Work;
  uint64_t Ticket = 0;
  bool WasRetried = false;
};

struct WorkerPool::Worker {
  std::unique_ptr<WorkerProcess> Process;
  /// The first is running.
  std::deque<Task> Tasks;
  std::string Unsent, Received;
  uint64_t NumBytesReceived = 0;
  Stopwatch SinceLastJob;
  bool IsSlow = false;
};

StringRef ts::describe(JobEnd End) {
  switch (End) {
  case JobEnd::Finished:
    return "the worker gave no answer";
  case JobEnd::TimedOut:
    return "timeout";
  case JobEnd::OutOfMemory:
    return "memory limit reached";
  case JobEnd::Crashed:
    return "the worker crashed or was killed";
  }
  llvm_unreachable("unknown end of a job");
}

WorkerPool::WorkerPool(Options Opts, Handler Handle)
    : Opts(Opts), Handle(std::move(Handle)) {}

WorkerPool::~WorkerPool() = default;

void WorkerPool::submit(Job J) {
  ++NumPending;
  Queue.push_back({std::move(J)});
}

bool WorkerPool::isSaturated() const {
  return NumPending >= 2 * TicketBoard::Capacity * Opts.Workers;
}

void WorkerPool::endTask(Task T, JobEnd End) {
  --NumPending;
  T.Work.OnEnd(End);
}

WorkerPool::Worker *WorkerPool::chooseWorker() {
  Worker *Best = nullptr;
  for (std::unique_ptr<Worker> &W : Workers)
    if (!W->IsSlow && W->Tasks.size() < TicketBoard::Capacity &&
        (!Best || W->Tasks.size() < Best->Tasks.size()))
      Best = W.get();
  if ((Best && Best->Tasks.empty()) || Workers.size() >= Opts.Workers)
    return Best;
  std::unique_ptr<WorkerProcess> Process =
      WorkerProcess::start(Handle, Opts.Megabytes);
  if (!Process)
    return Best;
  return Workers.emplace_back(new Worker{std::move(Process)}).get();
}

void WorkerPool::reclaimWaitingTasks(Worker &W) {
  W.IsSlow = true;
  while (W.Tasks.size() > 1 &&
         W.Process->Shared->Tickets.take(W.Tasks.back().Ticket)) {
    Queue.push_front(std::move(W.Tasks.back()));
    W.Tasks.pop_back();
  }
}

void WorkerPool::dispatch() {
  while (!Queue.empty()) {
    Worker *W = chooseWorker();
    if (!W && !Workers.empty())
      break;
    Task T = std::move(Queue.front());
    Queue.pop_front();
    if (!W) {
      endTask(std::move(T), JobEnd::Crashed);
      continue;
    }
    T.Ticket = ++LastTicket;
    W->Process->Shared->Tickets.post(T.Ticket);
    FrameHeader Header{T.Ticket, T.Work.Request.size()};
    W->Unsent.append(reinterpret_cast<const char *>(&Header), sizeof(Header));
    W->Unsent += T.Work.Request;
    if (W->Tasks.empty())
      W->SinceLastJob = {};
    W->Tasks.push_back(std::move(T));
  }

  for (std::unique_ptr<Worker> &W : Workers) {
    if (W->Unsent.empty())
      continue;
    ssize_t Sent = send(W->Process->Socket, W->Unsent.data(), W->Unsent.size(),
                        MSG_DONTWAIT | MSG_NOSIGNAL);
    W->Unsent.erase(0, std::max<ssize_t>(Sent, 0));
  }
}

void WorkerPool::bury(Worker &W) {
  JobEnd End = W.Process->reap();
  deliver(W, W.Process->Shared->Unsent.from(W.NumBytesReceived));
  for (; W.Tasks.size() > 1; W.Tasks.pop_back())
    Queue.push_front(std::move(W.Tasks.back()));
  if (!W.Tasks.empty()) {
    Task &First = W.Tasks.front();
    bool NeverStarted = W.Process->Shared->Tickets.take(First.Ticket);
    if (NeverStarted && !std::exchange(First.WasRetried, true))
      Queue.push_front(std::move(First));
    else
      endTask(std::move(First), End);
  }
  W.Process.reset();
}

void WorkerPool::receive(Worker &W) {
  char Chunk[1 << 16];
  ssize_t Size = recv(W.Process->Socket, Chunk, sizeof(Chunk), MSG_DONTWAIT);
  if (Size < 0 && (errno == EAGAIN || errno == EINTR))
    return;
  if (Size <= 0)
    return bury(W);
  deliver(W, {Chunk, static_cast<size_t>(Size)});
}

void WorkerPool::deliver(Worker &W, StringRef Bytes) {
  W.NumBytesReceived += Bytes.size();
  W.Received += Bytes;
  StringRef Rest = W.Received;
  for (FrameHeader Header; Rest.size() >= sizeof(Header);
       Rest = Rest.drop_front(sizeof(Header) + Header.Size)) {
    std::memcpy(&Header, Rest.data(), sizeof(Header));
    if (Rest.size() - sizeof(Header) < Header.Size)
      break;
    if (Header.Ticket != FrameHeader::EndOfJob) {
      W.Tasks.front().Work.OnMessage(Rest.substr(sizeof(Header), Header.Size));
      continue;
    }
    Task Done = std::move(W.Tasks.front());
    W.Tasks.pop_front();
    W.SinceLastJob = {};
    W.IsSlow = false;
    endTask(std::move(Done), JobEnd::Finished);
  }
  W.Received.erase(0, W.Received.size() - Rest.size());
}

bool WorkerPool::wait(int Input, bool IsBrief) {
  dispatch();
  if (NumPending == 0 && Input < 0)
    return false;

  // Waking us costs a worker as much as a third of a usual job, so while each
  // has many before it, their answers are left to pile up.
  size_t Many = IsBrief ? 3 : TicketBoard::Capacity / 4;
  if (!Workers.empty() &&
      llvm::all_of(Workers, [&](const std::unique_ptr<Worker> &W) {
        return W->Tasks.size() > Many && W->Unsent.empty();
      }))
    usleep(NapMicroseconds);

  SmallVector<pollfd> Watched;
  int Timeout = IsBrief ? SlowMilliseconds : -1;
  for (std::unique_ptr<Worker> &W : Workers) {
    Watched.push_back(
        {W->Process->Socket,
         static_cast<short>(W->Unsent.empty() ? POLLIN : POLLIN | POLLOUT), 0});
    if (Opts.Workers > 1 && W->Tasks.size() > 1)
      Timeout = SlowMilliseconds;
  }
  Watched.push_back({Input, POLLIN, 0});
  if (poll(Watched.data(), Watched.size(), Timeout) < 0)
    return false;

  for (size_t I = 0; I < Workers.size(); ++I)
    if (Watched[I].revents & ~POLLOUT)
      receive(*Workers[I]);
  std::erase_if(Workers,
                [](const std::unique_ptr<Worker> &W) { return !W->Process; });
  // Only now, or a worker would be blamed for the time that our caller took.
  for (std::unique_ptr<Worker> &W : Workers)
    if (Opts.Workers > 1 && !W->Tasks.empty() &&
        W->SinceLastJob.seconds() * 1000 >= SlowMilliseconds)
      reclaimWaitingTasks(*W);
  return Watched.back().revents != 0;
}
