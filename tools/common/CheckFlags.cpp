//===- CheckFlags.cpp - The flags that make up CheckOptions ---------------===//

#include "common/CheckFlags.h"
#include "ts/Support/Limits.h"
#include "llvm/ADT/Statistic.h"

using namespace llvm::cl;
using namespace ts;

static cat ours() { return cat(toolCategory()); }

PolicyFlags::PolicyFlags(StringRef MacroFlag)
    : Language("x", desc("The input's language (default: by its extension)"),
               value_desc("language"), ours()),
      SourcePrefix("source-prefix",
                   desc("What the names of secrets start with (default: sec_)"),
                   value_desc("prefix"), init(CheckOptions().SourcePrefix),
                   ours()),
      Pre("pre", desc("Consider only initial states where this holds"),
          value_desc("test"), ours()),
      Invariant("invariant",
                desc("Check that this holds initially and after each step"),
                value_desc("test"), ours()),
      Post("post", desc("Check that this holds when a run ends"),
           value_desc("test"), ours()),
      DepthExceed("depth-exceed",
                  desc("Whether a run cut by -max-depth is harmless"),
                  value_desc("lenient|strict"), ours()),
      Policies("policy",
               desc("Any of runtime, defuse, taint, invariant, post, "
                    "noninterference, assertions"),
               value_desc("a,b"), CommaSeparated, ours()),
      Inputs("inputs",
             desc("The names, or globs, that defuse takes to be defined"),
             value_desc("a,b*"), CommaSeparated, ours()),
      StepBound("step-bound",
                desc("The most steps that runtime allows (default: 100)"),
                value_desc("steps"), init(CheckOptions().StepBound), ours()),
      MaxDepth("max-depth",
               desc("Cut runs after this many iterations of one loop"),
               value_desc("iterations"), ours()),
      CompleteTraces("complete-traces", desc("Judge a run only at its end"),
                     ours()),
      Dialect(MacroFlag) {}

template <typename T> static std::optional<T> ifGiven(const opt<T> &Flag) {
  return Flag.getNumOccurrences() ? std::optional<T>(Flag.getValue())
                                  : std::nullopt;
}

CheckOptions PolicyFlags::get() const {
  CheckOptions Options{.Language = Language,
                       .Policies = {Policies.begin(), Policies.end()},
                       .StepBound = StepBound,
                       .Inputs = {Inputs.begin(), Inputs.end()},
                       .SourcePrefix = SourcePrefix,
                       .Pre = ifGiven(Pre),
                       .Invariant = ifGiven(Invariant),
                       .Post = ifGiven(Post),
                       .MaxDepth = ifGiven(MaxDepth),
                       .DepthExceed = DepthExceed,
                       .CompleteTraces = CompleteTraces};
  Dialect.copyTo(Options);
  return Options;
}

/// LLVM registers -stats itself, so it can only be looked up.
static Option &statsOption() { return *getRegisteredOptions()["stats"]; }

CheckFlags::CheckFlags(StringRef MacroFlag)
    : Policy(MacroFlag),
      Timeout("timeout", desc("The time for each check or run (default: 10)"),
              value_desc("seconds"), init(CheckOptions().Timeout), ours()),
      Megabytes(
          "memory",
          desc("The memory of each worker; 0 for no limit (default: 2048)"),
          value_desc("MiB"), init(limits::WorkerMegabytes), ours()),
      Engines(
          "engine",
          desc("Use only these: abstract, concrete, bmc, induction, "
               "acceleration, spacer, exhaustive, inlining, summaries, cells"),
          value_desc("a,b"), CommaSeparated, ours()),
      Certificate("certificate", desc("Write each proof here, as SMT-LIB"),
                  value_desc("folder"), ours()),
      Explain("explain", desc("Print the loop invariants behind each proof"),
              ours()) {
  statsOption().Categories = {&toolCategory()};
  statsOption().setHiddenFlag(NotHidden);
  statsOption().setDescription("Show what each engine spent");
}

CheckOptions CheckFlags::get() const {
  CheckOptions Options = Policy.get();
  Options.Timeout = Timeout;
  Options.Engines.assign(Engines.begin(), Engines.end());
  Options.Explain = Explain;
  Options.Statistics = llvm::AreStatisticsEnabled();
  Options.CertificateDirectory = Certificate;
  return Options;
}
