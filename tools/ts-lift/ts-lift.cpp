//===- ts-lift.cpp - Lift executables for the other tools -----------------===//

#include "common/Tool.h"
#include "ts/Binary/Binary.h"
#include "ts/Frontend/C/Request.h"

using namespace ts;
namespace cl = llvm::cl;

int main(int Argc, char **Argv) {
  cl::opt<bool> Serve("serve", cl::desc("Lift for another of these tools"),
                      cl::cat(toolCategory()));
  parseCommandLine(Argc, Argv,
                   "Lifts executables to the IR, for ts-verify and ts-opt\n");
  if (!Serve)
    return reportError("the other tools start this one; to see the IR of an "
                       "executable, run ts-opt on it");
  auto Lift = [](StringRef Name, std::string Bytes,
                 const c::CompileOptions &Options) {
    return binary::liftFile(Name, std::move(Bytes), Options.Entry);
  };
  c::serveRequests(Lift, llvm::outs());
  return finish(ExitStatus::Holds);
}
