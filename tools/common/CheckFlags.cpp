//===- CheckFlags.cpp - The flags that make up CheckOptions ---------------===//

#include "common/CheckFlags.h"
#include "ts/Verify/Engine.h"
#include "llvm/ADT/Statistic.h"
#include "llvm/ADT/StringExtras.h"

using namespace ts;

static std::vector<std::string>
toVector(const llvm::cl::list<std::string> &Flag) {
  return {Flag.begin(), Flag.end()};
}

static GlobLists asOneList(const llvm::cl::list<std::string> &Flag) {
  return Flag.empty() ? GlobLists() : GlobLists{toVector(Flag)};
}

void PolicyFlags::copyTo(CheckOptions &Options) const {
  Options.Language = Language;
  Options.Policies = toVector(Policies);
  Options.StepBound = StepBound;
  Options.Inputs = toVector(Inputs);
  Options.SourcePrefixes = toVector(SourcePrefixes);
  Options.Pre = toVector(Pre);
  Options.Invariant = toVector(Invariant);
  Options.Post = toVector(Post);
  Options.Preserve = toVector(Preserve);
  Options.Declassify = toVector(Declassify);
  Options.Writable = asOneList(Writable);
  Options.Readable = asOneList(Readable);
  Options.Shared = asOneList(Shared);
  Options.Public = toVector(Public);
  Options.ArgumentNames = toVector(ArgumentNames);
  Options.MaxDepth = ifGiven(MaxDepth);
  Options.DepthExceed = DepthExceed;
  Options.CompleteTraces = CompleteTraces;
  Options.Linked = Linked;
  Options.Property = Property;
  Dialect.copyTo(Options);
}

Expected<CheckConfig> PolicyFlags::read() {
  CheckOptions Options;
  copyTo(Options);
  for (StringRef Assignment : Arguments)
    if (Error E = parseAssignment("-arg", Assignment, Options.Arguments))
      return E;
  for (const auto &Flag : llvm::cl::getRegisteredOptions())
    if (Flag.second->getNumOccurrences())
      Options.Given.push_back(Flag.first().str());

  Layers = OptionLayers(std::move(Options));
  for (StringRef Path : RulesFiles)
    if (Error E = Layers.addRulesFile(Path))
      return E;
  Expected<CheckOptions> InForce = Layers.resolve();
  return InForce ? CheckConfig::parse(std::move(*InForce))
                 : InForce.takeError();
}

CheckFlags::CheckFlags(StringRef MacroFlag) : PolicyFlags(MacroFlag) {
  EnginesHelp =
      "Use only these: " +
      llvm::join(llvm::map_range(getEngines(), std::mem_fn(&EngineInfo::Name)),
                 ", ");
  Engines.setDescription(EnginesHelp);
  offerStatistics("Show what each engine spent");
}

void CheckFlags::copyTo(CheckOptions &Options) const {
  PolicyFlags::copyTo(Options);
  Options.Timeout = Timeout;
  Options.Engines = toVector(Engines);
  Options.Explain = Explain;
  Options.Statistics = llvm::AreStatisticsEnabled();
  Options.CertificateDirectory = Certificate;
  Options.Infer = Infer;
  Options.Monitor = Monitor;
  Options.DryRun = DryRun;
}
