//===- Z3Context.cpp - A Z3 context and its watchdog ----------------------===//

#include "Z3Context.h"
#include <climits>
#include <cstdlib>
#include <sys/mman.h>

using namespace ts;

/// A new context fills two tables of 8 MiB, which costs more in page faults
/// than most queries take. A worker's heap keeps what is freed, so the tables
/// come to lie in the room that is marked here.
static void prepareHugePages() {
  constexpr size_t HugePage = 2 << 20, Size = 8 * HugePage;
  if (void *Room = std::aligned_alloc(HugePage, Size)) {
    madvise(Room, Size, MADV_HUGEPAGE);
    std::free(Room);
  }
}

Z3Context::Z3Context(SolverContext &Owner) : Owner(Owner) {
  prepareHugePages();
  Z3_config Config = Z3_mk_config();
  Handle = Z3_mk_context_rc(Config);
  Z3_del_config(Config);
  Z3_set_error_handler(Handle, nullptr);
}

Z3Context::~Z3Context() {
  if (Watchdog.joinable()) {
    {
      std::lock_guard Guard(Lock);
      IsClosing = true;
    }
    Changed.notify_one();
    Watchdog.join();
  }
  Z3_del_context(Handle);
}

bool Z3Context::failed() {
  if (Z3_get_error_code(Handle) == Z3_OK)
    return false;
  Spoiled = true;
  return true;
}

uint64_t Z3Context::takeResourceCount(Z3_solver Solver) {
  Z3_stats Statistics = Z3_solver_get_statistics(Handle, Solver);
  if (failed())
    return 0;
  Z3_stats_inc_ref(Handle, Statistics);
  unsigned Before = ResourceCount;
  for (unsigned I = 0, E = Z3_stats_size(Handle, Statistics); I < E; ++I)
    if (StringRef(Z3_stats_get_key(Handle, Statistics, I)) == "rlimit count" &&
        Z3_stats_is_uint(Handle, Statistics, I))
      ResourceCount = Z3_stats_get_uint_value(Handle, Statistics, I);
  Z3_stats_dec_ref(Handle, Statistics);
  return ResourceCount - Before;
}

void Z3Context::watch() {
  std::unique_lock Guard(Lock);
  while (!IsClosing) {
    if (Armed.hasPassed()) {
      // An interrupt that arrives before the query starts is lost, so repeat.
      Spoiled = true;
      Z3_interrupt(Handle);
      Changed.wait_for(Guard, std::chrono::milliseconds(10));
      continue;
    }
    Watched = Armed;
    if (Watched.isSet())
      Changed.wait_until(Guard, Watched.getTime());
    else
      Changed.wait(Guard);
  }
}

Z3_lbool Z3Context::run(uint64_t Budget, Deadline Limit,
                        function_ref<Z3_lbool()> Query) {
  if (Spoiled || Limit.hasPassed())
    return Z3_L_UNDEF;
  Z3_update_param_value(
      Handle, "rlimit",
      std::to_string(std::min<uint64_t>(Budget, INT_MAX)).c_str());
  if (Limit.isSet() && !Watchdog.joinable())
    Watchdog = std::thread([this] { watch(); });
  {
    std::lock_guard Guard(Lock);
    Armed = Limit;
    if (Limit.getTime() < Watched.getTime())
      Changed.notify_one();
  }
  Z3_lbool Answer = Query();
  {
    std::lock_guard Guard(Lock);
    Armed = {};
  }
  return failed() || Spoiled ? Z3_L_UNDEF : Answer;
}
