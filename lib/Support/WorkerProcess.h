//===- WorkerProcess.h - One forked worker and its protocol -----*- C++ -*-===//
#ifndef TS_LIB_SUPPORT_WORKERPROCESS_H
#define TS_LIB_SUPPORT_WORKERPROCESS_H

#include "ts/Support/WorkerPool.h"
#include <array>
#include <atomic>
#include <sys/types.h>

namespace ts {
/// Precedes each request and each message on a worker's socket.
struct FrameHeader {
  /// A request's ticket. From a worker: EndOfJob, or 0 for a message.
  uint64_t Ticket;
  uint64_t Size;

  static constexpr uint64_t EndOfJob = 1;
};

/// The tickets of the requests sent ahead to a worker, in shared memory. The
/// worker takes one to run its job, and the pool takes one to give the job to
/// another worker; only one of them can succeed.
class TicketBoard {
public:
  static constexpr size_t Capacity = 8;

  void post(uint64_t Ticket);
  bool take(uint64_t Ticket);

private:
  std::array<std::atomic<uint64_t>, Capacity> Places{};
};

class WorkerProcess {
public:
  /// \returns null if the system refuses another process.
  static std::unique_ptr<WorkerProcess> start(const WorkerPool::Handler &Handle,
                                              unsigned Megabytes);
  ~WorkerProcess();

  /// Waits for a worker that has closed its socket, and tells why it died.
  JobEnd reap();

  pid_t Id = -1;
  int Socket = -1;
  TicketBoard *Tickets = nullptr;
};
} // namespace ts

#endif // TS_LIB_SUPPORT_WORKERPROCESS_H
