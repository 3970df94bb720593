//===- ts-stress.cpp - Cross-check the engines ----------------------------===//

#include "common/Tool.h"
#include "ts/Stress/CrossCheck.h"
#include "llvm/Support/Threading.h"

using namespace llvm;
using namespace ts;

int main(int Argc, char **Argv) {
  cl::cat Ours(toolCategory());
  stress::StressOptions Default;
  cl::opt<uint64_t> Seed(
      "seed", cl::desc("The first script's seed (default: 1)"),
      cl::value_desc("N"), cl::init(Default.FirstSeed), Ours);
  cl::opt<uint64_t> Count("count",
                          cl::desc("The number of scripts (default: 100)"),
                          cl::value_desc("N"), cl::init(Default.Count), Ours);
  cl::opt<unsigned> Rounds(
      "rounds", cl::desc("The turns that each engine gets (default: 1)"),
      cl::value_desc("N"), cl::init(Default.Rounds), Ours);
  cl::opt<bool> Every(
      "every-policy",
      cl::desc("Check all three policies on each script, not one"), Ours);
  cl::opt<bool> Lean(
      "lean", cl::desc("Skip second answers, and sample the costliest turns"),
      Ours);
  cl::opt<double> Timeout(
      "timeout", cl::desc("The time for each check (default: 10)"),
      cl::value_desc("seconds"), cl::init(Default.Timeout), Ours);
  cl::opt<std::string> Folder(
      "emit", cl::desc("Keep the scripts and their verdicts here"),
      cl::value_desc("folder"), Ours);
  cl::opt<unsigned> Workers(
      "j", cl::desc("The number of workers (default: one a core)"),
      cl::value_desc("N"), cl::Prefix, Ours);
  parseCommandLine(Argc, Argv,
                   "Generates scripts, and checks the engines against each "
                   "other and against runs\n");
  checkTimeout(Timeout);

  Expected<ExitStatus> Status = stress::runStress(
      {Seed,
       Count,
       Rounds,
       Every,
       Lean,
       Timeout,
       Folder,
       {Workers ? Workers : hardware_concurrency().compute_thread_count()}},
      outs());
  return Status ? finish(*Status) : reportError(Status.takeError());
}
