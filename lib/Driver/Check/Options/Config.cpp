//===- Config.cpp - The options, parsed -----------------------------------===//

#include "ts/Driver/Check/Config.h"
#include "ts/Driver/Check/Rules.h"
#include "ts/Frontend/Tinyscript/Tinyscript.h"
#include "ts/Support/Text.h"
#include "llvm/ADT/StringExtras.h"

using namespace ts;
using llvm::createStringError;

static Error rejectName(StringRef Kind, StringRef Name, const Twine &Known) {
  return createStringError("unknown " + Kind + " " + quote(Name) +
                           "; choose from " + Known);
}

template <typename Row> static std::string listNames(ArrayRef<Row> Table) {
  return llvm::join(llvm::map_range(Table, std::mem_fn(&Row::Name)), ", ");
}

static Error checkNames(const CheckOptions &O) {
  for (StringRef Prefix : O.getSourcePrefixes())
    if (!tinyscript::isName((Prefix + "_").str()))
      return createStringError("no name begins with the -source-prefix " +
                               quote(Prefix));
  for (StringRef List : O.SourcePrefixes)
    if (!List.empty() && List.trim(", ").empty())
      return createStringError("the -source-prefix " + quote(List) +
                               " has no prefix in it");
  llvm::StringSet<> Seen;
  for (StringRef Name : llvm::make_first_range(O.Arguments)) {
    if (!tinyscript::isName(Name) || Name == tinyscript::OutputVariable)
      return createStringError(quote(Name) + " cannot name an argument");
    if (!Seen.insert(Name).second)
      return createStringError("the argument " + quote(Name) +
                               " is given twice");
  }
  return Error::success();
}

static bool canMatchName(StringRef Glob) {
  std::string Example;
  for (; !Glob.empty(); Glob = Glob.drop_front()) {
    Example += StringRef("*?[").contains(Glob.front()) ? '_' : Glob.front();
    if (Glob.front() == '[')
      Glob = Glob.substr(std::min(Glob.find(']', 2), Glob.size() - 1));
  }
  return tinyscript::isName(Example + "_");
}

Error ts::compileGlobs(StringRef Flag, ArrayRef<std::string> Lists,
                       NameSet &Set) {
  for (StringRef List : Lists)
    for (StringRef Glob : llvm::split(List, ',')) {
      Glob = Glob.trim();
      auto Complain = [&](const Twine &Why) {
        return createStringError("bad pattern " + quote(Glob) + " in " + Flag +
                                 ": " + Why);
      };
      if (Error E = llvm::GlobPattern::create(Glob).moveInto(
              Set.Globs.emplace_back()))
        return Complain(llvm::toString(std::move(E)));
      // A rule that matches nothing would vanish without a word.
      bool MayBeEmpty = Flag != "-public" && Flag != "-arguments";
      if (Flag != "-inputs" &&
          (Glob.empty() ? !MayBeEmpty : !canMatchName(Glob)))
        return Complain("no name matches it; separate names with commas");
    }
  return Error::success();
}

static std::vector<StringRef> splitTests(ArrayRef<std::string> Tests,
                                         ArrayRef<std::string> More = {}) {
  std::vector<StringRef> Conjuncts;
  for (const std::string &Test : llvm::concat<const std::string>(Tests, More))
    llvm::append_range(Conjuncts, tinyscript::splitConjuncts(Test));
  return Conjuncts;
}

/// Whether the gate would drop some assignments, or must refuse some.
static bool limitsWrites(const CheckOptions &O) {
  return !O.Shared.empty() || !O.ArgumentNames.empty() || !O.Declassify.empty();
}

CheckConfig::CheckConfig(CheckOptions Options)
    : Engines(getEngines()),
      Written(std::make_shared<CheckOptions>(std::move(Options))) {}

Error CheckConfig::parsePolicies() {
  const CheckOptions &O = getOptions();
  for (const std::string &Name : O.getChosenPolicies()) {
    const Policy *P = Name == AssertionsProperty.Name ? &AssertionsProperty
                                                      : findPolicy(Name);
    if (!P)
      return rejectName("policy", Name,
                        listNames(getPolicies()) + ", " +
                            AssertionsProperty.Name);
    if (!P->Flag.empty() && !O.selects(*P) &&
        !(P->GuardsWrites && limitsWrites(O)))
      return createStringError("the " + quote(Name) + " policy needs " +
                               P->Flag);
    Chosen.insert(P);
  }
  Preconditions = splitTests(O.Pre, O.Preserve);
  Policies.StepBound = O.StepBound;
  Policies.Invariants = splitTests(O.Invariant);
  Policies.Postconditions = splitTests(O.Post, O.Preserve);
  return checkRules(O);
}

Error CheckConfig::parseLanguage() {
  const CheckOptions &O = getOptions();
  SmallVector<StringRef> Standards;
  for (const Language &L : getLanguages()) {
    if (L.Name == O.Language)
      Lang = &L;
    if (llvm::is_contained(L.Standards, O.Standard))
      LangOfStandard = &L;
    llvm::append_range(Standards, L.Standards);
  }
  if (!O.Language.empty() && !Lang)
    return rejectName("language", O.Language, listNames(getLanguages()));
  if (!O.Standard.empty() && !LangOfStandard)
    return rejectName("-std", O.Standard, llvm::join(Standards, ", "));
  Compilation = {.Standard = O.Standard,
                 .Entry = O.Entry,
                 .IntWidth = O.IntWidth,
                 .Modular = O.Modular,
                 .Checks = O.Checks,
                 .IncludeDirectories = O.IncludeDirectories,
                 .Defines = O.Defines,
                 .Target = O.Target,
                 .Competition = O.Competition,
                 .BuildDirectory = O.BuildDirectory,
                 .Included = O.Included,
                 .SystemDirectories = O.SystemDirectories,
                 .Undefines = O.Undefines,
                 .HasUnsignedChar = O.HasUnsignedChar,
                 .IgnoresAssertions = O.IgnoresAssertions,
                 .MallocNeverFails = O.MallocNeverFails,
                 .Linked = O.Linked};
  if (Error E = Compilation.parseDialect().moveInto(CRules))
    return E;
  return Dialect::parse(O.IntWidth, O.Checks, {}).moveInto(SimpleCRules);
}

Error CheckConfig::parseSearch() {
  const CheckOptions &O = getOptions();
  for (const std::string &Name : O.Engines)
    if (!std::ranges::count(getEngines(), Name, &EngineInfo::Name))
      return rejectName("engine", Name, listNames(getEngines()));
  if (!O.Engines.empty())
    llvm::erase_if(Engines, [&](const EngineInfo &E) {
      return !llvm::is_contained(O.Engines, E.Name);
    });

  if (O.DepthExceed == "strict" || O.DepthExceed == "lenient")
    IsStrict = O.DepthExceed == "strict";
  else if (!O.DepthExceed.empty())
    return rejectName("-depth-exceed", O.DepthExceed, "lenient, strict");

  if (O.Infer == "steps" || O.Infer == "pre")
    Infers = O.Infer == "steps" ? Inference::Steps : Inference::Precondition;
  else if (!O.Infer.empty())
    return rejectName("-infer", O.Infer, "steps, pre");
  if (Infers != Inference::None && (O.MaxDepth || O.CompleteTraces))
    return createStringError("-infer speaks of all runs, so it takes neither "
                             "-max-depth nor -complete-traces");
  if (!(O.Timeout > 0))
    return createStringError("-timeout must be a positive number of seconds");
  return Error::success();
}

Error CheckConfig::parseRights() {
  const CheckOptions &O = getOptions();
  Policies.SourcePrefixes = O.getSourcePrefixes();
  for (StringRef Name : llvm::make_first_range(O.Arguments))
    Policies.Arguments.insert(Name);
  if (Error E = checkNames(O))
    return E;
  for (auto [Flag, Globs, Set] :
       {std::tuple("-inputs", &O.Inputs, &Policies.Inputs),
        {"-public", &O.Public, &Policies.Public},
        {"-arguments", &O.ArgumentNames, &Policies.Reserved}})
    if (Error E = compileGlobs(Flag, *Globs, *Set))
      return E;
  for (auto [Flag, Lists, Right] :
       {std::tuple("-writable", &O.Writable, &Policies.Writable),
        {"-readable", &O.Readable, &Policies.Readable},
        {"-shared", &O.Shared, &Policies.Shared}})
    for (const std::vector<std::string> &Globs : *Lists)
      if (Error E = compileGlobs(Flag, Globs, Right->Grants.emplace_back()))
        return E;
  return Error::success();
}

Expected<CheckConfig> CheckConfig::parse(CheckOptions Options) {
  CheckConfig Config(std::move(Options));
  for (auto Part : {&CheckConfig::parsePolicies, &CheckConfig::parseLanguage,
                    &CheckConfig::parseSearch, &CheckConfig::parseRights})
    if (Error E = (Config.*Part)())
      return E;
  return Config;
}

static PropertyList addToDefaults(const Language *Lang,
                                  const PropertyList &Chosen) {
  PropertyList Properties;
  if (Lang && Lang->HasFunctions)
    Properties.insert(&AssertionsProperty);
  else
    for (const Policy &P : getPolicies())
      if (P.IsDefault)
        Properties.insert(&P);
  Properties.set_union(Chosen);
  return Properties;
}

PropertyList CheckConfig::getProperties(const Language *Of) const {
  bool HasDefaults = (Chosen.empty() && Infers != Inference::Steps) ||
                     Written->KeepsDefaults == CheckOptions::Everywhere;
  PropertyList Properties = HasDefaults ? addToDefaults(Of, Chosen) : Chosen;
  if (Infers == Inference::Steps)
    Properties.insert(&StepsProperty);
  return Properties;
}

PropertyList CheckConfig::getGateProperties(const Language *Of) const {
  bool HasDefaults = Written->Policies.empty() ||
                     Written->KeepsDefaults != CheckOptions::Nowhere;
  PropertyList Properties = HasDefaults ? addToDefaults(Of, Chosen) : Chosen;
  if (limitsWrites(*Written))
    Properties.insert(&findPolicyThat(&Policy::GuardsWrites));
  // Whether a run ends as Error could tell a secret.
  if (llvm::any_of(Properties, std::mem_fn(&Policy::IsRelational)))
    Properties.insert(&findPolicyThat(&Policy::StartsUndefined));
  return Properties;
}
