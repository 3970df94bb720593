//===- CheckFlags.h - The flags that make up CheckOptions -------*- C++ -*-===//
#ifndef TS_TOOLS_COMMON_CHECKFLAGS_H
#define TS_TOOLS_COMMON_CHECKFLAGS_H

#include "common/DialectFlags.h"
#include "common/Tool.h"
#include "ts/Driver/Check/Config.h"
#include "ts/Driver/Check/OptionLayers.h"
#include "ts/Support/Limits.h"

namespace ts {
/// Registers -x and the flags that say what a violation is.
class PolicyFlags {
public:
  explicit PolicyFlags(StringRef MacroFlag = "D") : Dialect(MacroFlag) {}
  virtual ~PolicyFlags() = default;

  /// What the flags and the rules files come to.
  Expected<CheckConfig> read();
  /// Those two apart, once they have been read.
  const OptionLayers &getLayers() const { return Layers; }
  bool hasRulesFile() const { return !RulesFiles.empty(); }

  /// The files that -link joins to the first.
  std::vector<std::string> Linked;

protected:
  using Help = llvm::cl::desc;
  using Takes = llvm::cl::value_desc;
  using Text = llvm::cl::opt<std::string>;
  using Texts = llvm::cl::list<std::string>;
  llvm::cl::cat Ours{toolCategory()};

  virtual void copyTo(CheckOptions &Options) const;

private:
  Text Language{"x", Help("The input's language (default: by its extension)"),
                Takes("language"), Ours};
  Texts RulesFiles{
      "rules",
      Help("Read options from this JSON file, which flags can only add to"),
      Takes("file"), Ours};
  Texts Policies{"policy",
                 Help("Any of runtime, defuse, taint, invariant, post, "
                      "noninterference, write, read, public, assertions"),
                 Takes("a,b"), llvm::cl::CommaSeparated, Ours};
  llvm::cl::opt<uint64_t> StepBound{
      "step-bound", Help("The most steps that runtime allows (default: 100)"),
      Takes("steps"), llvm::cl::init(CheckOptions().StepBound), Ours};
  Texts Inputs{"inputs",
               Help("The names, or globs, that defuse takes to be defined"),
               Takes("a,b*"), llvm::cl::CommaSeparated, Ours};
  Texts SourcePrefixes{
      "source-prefix",
      Help("What the names of secrets start with (default: sec_)"),
      Takes("a,b"), Ours};

  Texts Pre{"pre", Help("Consider only initial states where this holds"),
            Takes("test"), Ours};
  Texts Invariant{"invariant",
                  Help("Check that this holds initially and after each step"),
                  Takes("test"), Ours};
  Texts Post{
      "post",
      Help("Check that this holds when a run ends; old(x) is x at the start"),
      Takes("test"), Ours};
  Texts Preserve{"preserve", Help("Both -pre and -post"), Takes("test"), Ours};
  Texts Declassify{
      "declassify",
      Help("Let noninterference release this of the initial state"),
      Takes("expression"), Ours};

  Texts Writable{"writable", Help("Check that no run assigns any other name"),
                 Takes("a,b*"), llvm::cl::CommaSeparated, Ours};
  Texts Readable{"readable", Help("Check that no run reads any other name"),
                 Takes("a,b*"), llvm::cl::CommaSeparated, Ours};
  Texts Public{"public", Help("Check that no run leaves a secret in these"),
               Takes("a,b*"), llvm::cl::CommaSeparated, Ours};
  Texts Shared{"shared", Help("Store only these; other names are scratch"),
               Takes("a,b*"), llvm::cl::CommaSeparated, Ours};
  Texts ArgumentNames{"arguments",
                      Help("Keep these names for -arg, and never store them"),
                      Takes("a,b*"), llvm::cl::CommaSeparated, Ours};
  Texts Arguments{"arg", Help("Define a variable for this run only"),
                  Takes("name=value"), Ours};

  llvm::cl::opt<uint64_t> MaxDepth{
      "max-depth", Help("Cut runs after this many iterations of one loop"),
      Takes("iterations"), Ours};
  Text DepthExceed{"depth-exceed",
                   Help("Whether a run cut by -max-depth is harmless"),
                   Takes("lenient|strict"), Ours};
  llvm::cl::opt<bool> CompleteTraces{"complete-traces",
                                     Help("Judge a run only at its end"), Ours};
  Text Property{"property", Help("Judge only this check of the program"),
                Takes("id"), Ours};
  DialectFlags Dialect;
  OptionLayers Layers;
};

/// Registers those, and the flags that say how to look for one and what to do
/// without a proof.
class CheckFlags : public PolicyFlags {
public:
  explicit CheckFlags(StringRef MacroFlag = "D");
  unsigned getMegabytes() const { return Megabytes; }

private:
  void copyTo(CheckOptions &Options) const override;

  llvm::cl::opt<double> Timeout{
      "timeout", Help("The time for each check or run (default: 10)"),
      Takes("seconds"), llvm::cl::init(CheckOptions().Timeout), Ours};
  llvm::cl::opt<unsigned> Megabytes{
      "memory",
      Help("The memory of each worker; 0 for no limit (default: 2048)"),
      Takes("MiB"), llvm::cl::init(limits::WorkerMegabytes), Ours};
  Texts Engines{"engine", Takes("a,b"), llvm::cl::CommaSeparated, Ours};
  std::string EnginesHelp;
  Text Certificate{"certificate", Help("Write each proof here, as SMT-LIB"),
                   Takes("folder"), Ours};
  llvm::cl::opt<bool> Explain{
      "explain", Help("Print the loop invariants behind each proof"), Ours};
  Text Infer{"infer",
             Help("Find the most steps that a run takes, or a condition under "
                  "which each policy holds"),
             Takes("steps|pre"), Ours};
  llvm::cl::opt<bool> Monitor{
      "monitor",
      Help(
          "Run a script that is not decided, and test its policies as it goes"),
      Ours};
  llvm::cl::opt<bool> DryRun{
      "dry-run", Help("Check and run, but change no variable"), Ours};
};
} // namespace ts

#endif // TS_TOOLS_COMMON_CHECKFLAGS_H
