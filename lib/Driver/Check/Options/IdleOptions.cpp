//===- IdleOptions.cpp - Options that have no effect ----------------------===//

#include "ts/Driver/Check/Config.h"
#include "ts/Support/Text.h"

using namespace ts;

OptionUse &OptionUse::add(const Language *Lang, const CheckConfig &Config) {
  MayHaveFunctions |= !Lang || Lang->HasFunctions;
  Properties.set_union(Mode == Checks ? Config.getProperties(Lang)
                                      : Config.getGateProperties(Lang));
  return *this;
}

std::vector<std::string> ts::findIdleOptions(const CheckConfig &Config,
                                             const OptionUse &Use) {
  const CheckOptions &Options = Config.getOptions();
  std::vector<std::string> Warnings;
  auto Warn = [&](std::initializer_list<StringRef> Keys, const Twine &Why) {
    for (StringRef Key : Keys)
      if (Options.wasGiven(Key))
        Warnings.push_back(("-" + Key + " has no effect " + Why).str());
  };
  auto Checks = [&](bool Policy::*Trait) {
    return llvm::any_of(Use.Properties, std::mem_fn(Trait));
  };
  auto WarnWithout = [&](bool Policy::*Trait, StringRef Key,
                         StringRef Where = "") {
    if (!Checks(Trait))
      Warn({Key}, Where + "without the " + quote(findPolicyThat(Trait).Name) +
                      " policy");
  };

  if (Options.Given.empty())
    return Warnings;
  for (StringRef Key : Options.Overruled)
    Warn({Key}, "against the rules file");
  if (!Use.MayHaveFunctions) {
    Warn({"std", "entry", "int-width", "modular", "check", "I", "macro", "U",
          "include", "isystem", "m32", "m64", "target", "funsigned-char",
          "svcomp", "no-assertions", "no-malloc-may-fail"},
         "on Tinyscript");
    if (!Options.Defines.empty() && !Options.wasGiven("macro"))
      Warn({"D"}, "on Tinyscript; -arg gives a variable a value");
  }
  if (Use.Mode != OptionUse::Checks && !Use.HasState)
    Warn({"dry-run"}, "without a state");
  if (Use.Mode == OptionUse::Runs) {
    Warn({"step-bound", "inputs", "declassify", "monitor", "engine", "explain",
          "stats", "infer", "certificate", "max-depth", "depth-exceed",
          "complete-traces"},
         "without -verified");
    if (!Use.HasState)
      Warn({"source-prefix", "shared", "arguments"},
           "without -verified or a state");
    return Warnings;
  }

  WarnWithout(&Policy::BoundsSteps, "step-bound");
  WarnWithout(&Policy::StartsUndefined, "inputs");
  WarnWithout(&Policy::IsRelational, "declassify", "on what is released ");
  if (!Options.MaxDepth && !Options.CompleteTraces)
    Warn({"depth-exceed"}, "without -max-depth");
  if (Use.Mode == OptionUse::ChecksAndRuns) {
    if (Config.Infers == Inference::Steps)
      WarnWithout(&Policy::BoundsSteps, "infer", "at the gate ");
    if (Checks(&Policy::IsRelational))
      Warn({"monitor", "inputs"},
           "at the gate under " +
               quote(findPolicyThat(&Policy::IsRelational).Name));
    return Warnings;
  }

  Warn({"monitor", "dry-run"}, "where no script is run");
  if (!Checks(&Policy::ConcernsSecrets) && Options.Arguments.empty())
    Warn({"source-prefix"}, "without a policy about secrets");
  if (!Checks(&Policy::ConcernsState))
    Warn({"shared", "arguments"}, "without a state, a right or a rule");
  return Warnings;
}
