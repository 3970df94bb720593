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
  static constexpr size_t Capacity = 64;

  void post(uint64_t Ticket);
  bool take(uint64_t Ticket);

private:
  std::array<std::atomic<uint64_t>, Capacity> Places{};
};

/// The end of a worker's stream of frames that is not on the socket yet. It is
/// in shared memory, where the pool finds it if the worker dies.
struct Outbox {
  /// What the stream holds from \p Position on.
  StringRef from(uint64_t Position) const {
    return Position < Start || Position >= End
               ? ""
               : StringRef(&Bytes[Position - Start], End - Position);
  }

  /// Positions in the stream.
  std::atomic<uint64_t> Start = 0, End = 0;
  std::array<char, 1 << 14> Bytes;
};

struct SharedPages {
  TicketBoard Tickets;
  Outbox Unsent;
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
  SharedPages *Shared = nullptr;
};
} // namespace ts

#endif // TS_LIB_SUPPORT_WORKERPROCESS_H
