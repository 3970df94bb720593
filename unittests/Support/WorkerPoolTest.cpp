//===- WorkerPoolTest.cpp - A dead worker costs only its job --------------===//

#include "ts/Support/WorkerPool.h"
#include "llvm/Support/Compiler.h"
#include "gtest/gtest.h"
#include <csignal>
#include <unistd.h>

using namespace ts;

static void obey(StringRef Request, WorkerChannel &Channel) {
  Channel.send(Request.take_front(2));
  Channel.post(Request.substr(2));
  if (Request == "hang") {
    Channel.limitTime(0.05);
    pause();
  }
  if (Request == "crash")
    raise(SIGKILL);
  if (Request == "hoard")
    Channel.send(std::string(size_t(1) << 33, 'x'));
}

static std::vector<JobEnd> runAll(const std::vector<std::string> &Requests,
                                  unsigned Workers) {
  std::vector<std::string> Echoes(Requests.size());
  std::vector<JobEnd> Ends(Requests.size(), JobEnd::Crashed);
  WorkerPool Pool({Workers, 1024}, obey);
  for (size_t I = 0; I < Requests.size(); ++I)
    Pool.submit({Requests[I],
                 [&, I](StringRef Message) { Echoes[I] += Message; },
                 [&, I](JobEnd End) { Ends[I] = End; }});
  while (Pool.getNumPending())
    Pool.wait();
  EXPECT_TRUE(Echoes == Requests) << "each job must start exactly once";
  return Ends;
}

TEST(WorkerPoolTest, DeadWorkerCostsOnlyItsOwnJob) {
  for (unsigned Workers : {1, 3}) {
    std::vector<std::string> Requests(100, "fine");
    std::vector<JobEnd> Wanted(100, JobEnd::Finished);
    Requests[3] = "hang";
    Wanted[3] = JobEnd::TimedOut;
    Requests[5] = "crash";
    Wanted[5] = JobEnd::Crashed;
    Requests[6] = std::string(3 << 20, 'x');
    // On both sides of what a worker can hold back.
    for (size_t I = 10; I < 60; ++I)
      Requests[I] = std::string((1 << 14) + 20 - I, 'y');
    EXPECT_EQ(runAll(Requests, Workers), Wanted);
  }
}

TEST(WorkerPoolTest, MemoryIsLimited) {
  if (LLVM_ADDRESS_SANITIZER_BUILD)
    GTEST_SKIP() << "ASan cannot run under a limit on address space";
  EXPECT_EQ(runAll({"hoard", "fine"}, 1),
            (std::vector{JobEnd::OutOfMemory, JobEnd::Finished}));
}
