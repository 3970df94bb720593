//===- Config.h - The options, parsed ---------------------------*- C++ -*-===//
#ifndef TS_DRIVER_CHECK_CONFIG_H
#define TS_DRIVER_CHECK_CONFIG_H

#include "ts/Driver/Check/Languages.h"
#include "ts/Driver/Check/Options.h"
#include "ts/Frontend/C/Request.h"
#include "ts/Transforms/Instrumentation.h"
#include "ts/Verify/Engine.h"

namespace ts {
/// Two properties add nothing to the program. The second is what -infer=steps
/// answers for.
inline constexpr Policy AssertionsProperty{
    "assertions", "no assertion fails",
    "Follow the run to the failed check. For C, -emit-test writes its inputs "
    "for a debugger."};
inline constexpr Policy StepsProperty{
    "steps", "some bound holds for the steps of all runs",
    "Bound the inputs that the loops count to."};

using PropertyList = llvm::SmallSetVector<const Policy *, 4>;

enum class Inference { None, Steps, Precondition };

/// What a set of options means. They are parsed once, and all else reads this.
class CheckConfig {
public:
  /// That of the default options.
  CheckConfig() : CheckConfig(CheckOptions()) {}
  /// Finds whatever is wrong regardless of the file.
  static Expected<CheckConfig> parse(CheckOptions Options);

  /// As they were written. Their numbers and switches need no parsing.
  const CheckOptions &getOptions() const { return *Written; }

  /// By -x, by how \p Contents start, or by the extension.
  /// \returns null if none of them tells.
  const Language *findLanguage(StringRef Path, StringRef Contents = "") const;
  /// What to check in a file of \p Lang, which may be unknown, in order.
  PropertyList getProperties(const Language *Lang) const;
  /// The same at the gate, where a flag adds its policy to the defaults.
  PropertyList getGateProperties(const Language *Lang) const;

  /// The languages that -x and -std name, or null.
  const Language *Lang = nullptr, *LangOfStandard = nullptr;
  /// Off where a stranger's text must not choose its own language.
  bool GoesByContents = true;
  Dialect SimpleCRules, CRules;
  c::CompileOptions Compilation;

  /// The policies that are named, or selected by their flags; perhaps none.
  PropertyList Chosen;
  PolicyOptions Policies;
  /// The conjuncts of -pre and -preserve.
  std::vector<StringRef> Preconditions;

  SmallVector<EngineInfo, 12> Engines;
  /// Whether a run that -max-depth cuts rules out a proof, if the user says.
  std::optional<bool> IsStrict;
  Inference Infers = Inference::None;

private:
  explicit CheckConfig(CheckOptions Options);
  Error parsePolicies();
  Error parseLanguage();
  Error parseSearch();
  Error parseRights();

  /// Copies share it, since the other fields refer to its text.
  std::shared_ptr<const CheckOptions> Written;
};

/// Adds comma lists of globs to \p Set, which then refers to them.
Error compileGlobs(StringRef Flag, ArrayRef<std::string> Lists, NameSet &Set);

/// What is done with the options, which decides those that matter.
struct OptionUse {
  enum { Checks, Runs, ChecksAndRuns } Mode;
  bool HasState = false;
  PropertyList Properties;
  bool MayHaveFunctions = false;

  /// Takes in an input of \p Lang, which may be unknown.
  OptionUse &add(const Language *Lang, const CheckConfig &Config);
};

/// A warning for each of the given options that has no effect.
std::vector<std::string> findIdleOptions(const CheckConfig &Config,
                                         const OptionUse &Use);
} // namespace ts

#endif // TS_DRIVER_CHECK_CONFIG_H
