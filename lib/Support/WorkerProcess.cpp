//===- WorkerProcess.cpp - One forked worker and its protocol -------------===//

#include "WorkerProcess.h"
#include "ts/Support/Deadline.h"
#include "llvm/Support/Compiler.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/ErrorHandling.h"
#include <csignal>
#include <gmp.h>
#include <malloc.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace ts;
using llvm::sys::RetryAfterSignal;

static constexpr int OutOfMemoryStatus = 101;

void TicketBoard::post(uint64_t Ticket) {
  for (std::atomic<uint64_t> &Place : Places)
    if (Place == 0) {
      Place = Ticket;
      return;
    }
  llvm_unreachable("more requests in flight than tickets");
}

bool TicketBoard::take(uint64_t Ticket) {
  for (std::atomic<uint64_t> &Place : Places)
    if (uint64_t Wanted = Ticket;
        Place == Ticket && Place.compare_exchange_strong(Wanted, 0))
      return true;
  return false;
}

/// SIGALRM ends the process, even while the parent is blocked or stopped.
/// It may come a little late, so that the checks of one file share a timer.
static void setAlarm(double Seconds) {
  constexpr double Slack = 0.002;
  static Stopwatch SinceSet;
  static double Length = 0;
  if (double Left = Length - SinceSet.seconds();
      Seconds > 0 && Left >= Seconds && Left <= Seconds + Slack)
    return;
  SinceSet = {};
  Length = Seconds += Seconds > 0 ? Slack : 0;
  auto Micros = static_cast<int64_t>(std::min(Seconds, 1e8) * 1e6);
  itimerval Timer{{}, {Micros / 1000000, Micros % 1000000}};
  setitimer(ITIMER_REAL, &Timer, nullptr);
}

static void sendAll(int Socket, StringRef Rest) {
  while (!Rest.empty()) {
    ssize_t Sent = RetryAfterSignal(-1, ::send, Socket, Rest.data(),
                                    Rest.size(), MSG_NOSIGNAL);
    if (Sent < 0)
      _exit(0);
    Rest = Rest.drop_front(Sent);
  }
}

static void flush(int Socket, Outbox &Unsent) {
  // Waiting for a slow reader must not count against the job.
  setAlarm(0);
  sendAll(Socket, Unsent.from(Unsent.Start));
  Unsent.Start = Unsent.End.load();
}

static void postFrame(int Socket, Outbox &Unsent, uint64_t Ticket,
                      StringRef Body) {
  FrameHeader Header{Ticket, Body.size()};
  for (StringRef Part :
       {StringRef(reinterpret_cast<const char *>(&Header), sizeof(Header)),
        Body}) {
    if (Unsent.End - Unsent.Start + Part.size() > Unsent.Bytes.size())
      flush(Socket, Unsent);
    if (Part.size() > Unsent.Bytes.size()) {
      sendAll(Socket, Part);
      Unsent.Start += Part.size();
    } else {
      llvm::copy(Part, Unsent.Bytes.begin() + (Unsent.End - Unsent.Start));
    }
    Unsent.End += Part.size();
  }
}

static void receiveExactly(int Socket, void *Buffer, size_t Size) {
  for (size_t Done = 0; Done < Size;) {
    ssize_t Got = RetryAfterSignal(
        -1, ::read, Socket, static_cast<char *>(Buffer) + Done, Size - Done);
    if (Got <= 0)
      _exit(0);
    Done += Got;
  }
}

void WorkerChannel::limitTime(double Seconds) {
  setAlarm(std::max(Seconds, 1e-3));
}

void WorkerChannel::liftTimeLimit() { setAlarm(0); }

void WorkerChannel::post(StringRef Message) {
  postFrame(Socket, Unsent, 0, Message);
}

void WorkerChannel::send(StringRef Message) {
  post(Message);
  flush(Socket, Unsent);
}

static void *orExit(void *Memory) {
  if (!Memory)
    _exit(OutOfMemoryStatus);
  return Memory;
}

static void limitMemory(unsigned Megabytes) {
  // ASan reserves terabytes of address space.
  if (Megabytes == 0 || LLVM_ADDRESS_SANITIZER_BUILD)
    return;
  rlimit Limit{rlim_t(Megabytes) << 20, rlim_t(Megabytes) << 20};
  setrlimit(RLIMIT_AS, &Limit);
  std::set_new_handler([] { _exit(OutOfMemoryStatus); });
  llvm::install_bad_alloc_error_handler(
      [](void *, const char *, bool) { _exit(OutOfMemoryStatus); });
  mp_set_memory_functions(
      [](size_t Size) { return orExit(malloc(Size)); },
      [](void *Old, size_t, size_t Size) { return orExit(realloc(Old, Size)); },
      nullptr);
}

[[noreturn]] static void serve(pid_t Parent, int Socket, SharedPages &Shared,
                               const WorkerPool::Handler &Handle,
                               unsigned Megabytes) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != Parent)
    _exit(0);
  // Whatever the solver prints must not mix with the results.
  dup2(STDERR_FILENO, STDOUT_FILENO);
  sigset_t Alarm;
  sigemptyset(&Alarm);
  sigaddset(&Alarm, SIGALRM);
  sigprocmask(SIG_UNBLOCK, &Alarm, nullptr);
  signal(SIGALRM, SIG_DFL);
  limitMemory(Megabytes);
  // The checks of one large file reuse each other's memory, which is far
  // cheaper than fresh pages. It goes back to the system once the job is done,
  // unless it is no more than the next Z3 context would fault in again.
  mallopt(M_MMAP_MAX, 0);
  mallopt(M_TRIM_THRESHOLD, -1);
  constexpr double LongJobSeconds = 0.02;
  const char *ModestHeap = static_cast<const char *>(sbrk(0)) + (48 << 20);

  WorkerChannel Channel(Socket, Shared.Unsent);
  while (true) {
    FrameHeader Header;
    receiveExactly(Socket, &Header, sizeof(Header));
    bool IsOurs = Shared.Tickets.take(Header.Ticket);
    std::string Request(Header.Size, '\0');
    receiveExactly(Socket, Request.data(), Request.size());
    if (!IsOurs)
      continue;
    Stopwatch Clock;
    Handle(Request, Channel);
    postFrame(Socket, Shared.Unsent, FrameHeader::EndOfJob, {});
    flush(Socket, Shared.Unsent);
    if (Clock.seconds() > LongJobSeconds && sbrk(0) > ModestHeap)
      malloc_trim(0);
  }
}

std::unique_ptr<WorkerProcess>
WorkerProcess::start(const WorkerPool::Handler &Handle, unsigned Megabytes) {
  auto Process = std::make_unique<WorkerProcess>();
  void *Shared = mmap(nullptr, sizeof(SharedPages), PROT_READ | PROT_WRITE,
                      MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (Shared == MAP_FAILED)
    return nullptr;
  Process->Shared = new (Shared) SharedPages;

  int Ends[2];
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, Ends) != 0)
    return nullptr;
  Process->Socket = Ends[0];
  pid_t Parent = getpid();
  Process->Id = fork();
  if (Process->Id == 0) {
    close(Ends[0]);
    serve(Parent, Ends[1], *Process->Shared, Handle, Megabytes);
  }
  close(Ends[1]);
  return Process->Id > 0 ? std::move(Process) : nullptr;
}

JobEnd WorkerProcess::reap() {
  int Status = 0;
  RetryAfterSignal(-1, ::waitpid, std::exchange(Id, -1), &Status, 0);
  if (WIFSIGNALED(Status) && WTERMSIG(Status) == SIGALRM)
    return JobEnd::TimedOut;
  if (WIFEXITED(Status) && WEXITSTATUS(Status) == OutOfMemoryStatus)
    return JobEnd::OutOfMemory;
  return JobEnd::Crashed;
}

WorkerProcess::~WorkerProcess() {
  if (Id > 0) {
    kill(Id, SIGKILL);
    reap();
  }
  if (Socket >= 0)
    close(Socket);
  if (Shared)
    munmap(Shared, sizeof(SharedPages));
}
