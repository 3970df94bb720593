//===- IdleOptions.cpp - Options that have no effect ----------------------===//

#include "ts/Driver/Check/Options.h"
#include "ts/Transforms/Twin.h"

using namespace ts;

std::vector<std::string> ts::findIdleOptions(const CheckOptions &Options,
                                             const OptionUse &Use) {
  std::vector<std::string> Warnings;
  auto Warn = [&](std::initializer_list<StringRef> Keys, const Twine &Why) {
    for (StringRef Key : Keys)
      if (Options.wasGiven(Key))
        Warnings.push_back(("-" + Key + " has no effect " + Why).str());
  };
  auto Checks = [&](std::initializer_list<StringRef> Policies) {
    return llvm::any_of(Use.Properties, [&](StringRef Property) {
      return llvm::is_contained(Policies, Property);
    });
  };

  if (Options.Given.empty())
    return Warnings;
  for (StringRef Key : Options.Overruled)
    Warn({Key}, "against the rules file");
  if (!Use.MayHaveFunctions) {
    Warn({"std", "entry", "int-width", "modular", "check", "I", "macro"},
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

  if (!Checks({"runtime"}))
    Warn({"step-bound"}, "without the 'runtime' policy");
  if (!Checks({"defuse"}))
    Warn({"inputs"}, "without the 'defuse' policy");
  if (!Checks({NoninterferencePolicy}))
    Warn({"declassify"},
         "on what is released without the 'noninterference' policy");
  if (!Options.MaxDepth && !Options.CompleteTraces)
    Warn({"depth-exceed"}, "without -max-depth");
  if (Use.Mode == OptionUse::ChecksAndRuns) {
    if (Options.Infer == StepsProperty && !Checks({"runtime"}))
      Warn({"infer"}, "at the gate without the 'runtime' policy");
    if (Checks({NoninterferencePolicy}))
      Warn({"monitor", "inputs"}, "at the gate under 'noninterference'");
    return Warnings;
  }

  Warn({"monitor", "dry-run"}, "where no script is run");
  if (!Checks({"taint", "public", NoninterferencePolicy}) &&
      Options.Arguments.empty())
    Warn({"source-prefix"}, "without a policy about secrets");
  if (!Checks({"write", "read", "post", "invariant"}))
    Warn({"shared", "arguments"}, "without a state, a right or a rule");
  return Warnings;
}
