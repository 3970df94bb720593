//===- Languages.cpp - The table of front ends ----------------------------===//

#include "ts/Driver/Check/Program.h"
#include "ts/Frontend/C/Request.h"
#include "ts/Frontend/SimpleC/SimpleC.h"
#include "ts/Frontend/Tinyscript/Tinyscript.h"
#include "ts/IR/TextFormat.h"
#include "ts/Transforms/Twin.h"

using namespace ts;

static Expected<std::unique_ptr<Module>> lowerC(const SourceFile &Source,
                                                const CheckOptions &O) {
  return c::requestLowering(Source, {O.Standard, O.Entry, O.IntWidth, O.Modular,
                                     O.Checks, O.IncludeDirectories, O.Defines,
                                     O.KeepsEffects});
}

static Expected<std::unique_ptr<Module>>
lowerSimpleC(const SourceFile &Source, const CheckOptions &Options) {
  Expected<Dialect> Rules =
      Dialect::parse(Options.IntWidth, Options.Checks, {});
  return Rules ? simplec::lower(Source, *Rules) : Rules.takeError();
}

ArrayRef<Language> ts::getLanguages() {
  static constexpr std::array<StringRef, 3> CourseWords{"CORRECT", "INCORRECT",
                                                        "UNKNOWN"};
  static constexpr StringRef ScriptPolicies[] = {"runtime", "defuse", "taint"};
  static constexpr std::array<StringRef, 3> LabWords{"Satisfies", "Violates",
                                                     "Unknown"};
  static const Language Languages[] = {
      {"tinyscript", ".tinyscript",
       [](const SourceFile &Source, const CheckOptions &) {
         return tinyscript::lowerScript(Source);
       },
       ScriptPolicies, LabWords, false},
      {"tsir", ".tsir",
       [](const SourceFile &Source, const CheckOptions &) {
         return parseModule(Source);
       },
       AssertionsProperty, LabWords, true},
      {"c", ".c", lowerC, AssertionsProperty, CourseWords, true},
      {"simplec", ".c", lowerSimpleC, AssertionsProperty, CourseWords, true},
  };
  return Languages;
}

const Language *ts::findLanguage(StringRef Path, const CheckOptions &Options) {
  StringRef Name = Options.Language;
  if (!Options.Standard.empty() &&
      (Name.empty() ? Path == "-" || Path.ends_with_insensitive(".c")
                    : Name == "c"))
    Name = Options.Standard == "simplec" ? "simplec" : "c";
  for (const Language &L : getLanguages())
    if (Name.empty() ? Path == "-" || Path.ends_with_insensitive(L.Extension)
                     : Name == L.Name)
      return &L;
  return nullptr;
}

bool ts::mayHaveFunctions(StringRef Path, const CheckOptions &Options) {
  const Language *L = findLanguage(Path, Options);
  return !L || L->HasFunctions;
}

static void addProperty(std::vector<std::string> &List, StringRef Name) {
  if (!llvm::is_contained(List, Name))
    List.push_back(Name.str());
}

static std::vector<std::string> addToDefaults(StringRef Path,
                                              const CheckOptions &Options) {
  const Language *L = findLanguage(Path, Options);
  ArrayRef<StringRef> Defaults =
      (L ? *L : getLanguages().front()).DefaultProperties;
  std::vector<std::string> Properties(Defaults.begin(), Defaults.end());
  for (const std::string &Name : Options.getChosenPolicies())
    addProperty(Properties, Name);
  return Properties;
}

std::vector<std::string> ts::getProperties(StringRef Path,
                                           const CheckOptions &Options) {
  std::vector<std::string> Chosen = Options.getChosenPolicies();
  bool InfersSteps = Options.Infer == StepsProperty;
  if ((Chosen.empty() && !InfersSteps) ||
      Options.KeepsDefaults == CheckOptions::Everywhere)
    Chosen = addToDefaults(Path, Options);
  if (InfersSteps)
    Chosen.push_back(StepsProperty.str());
  return Chosen;
}

std::vector<std::string> ts::getGateProperties(StringRef Path,
                                               const CheckOptions &Options) {
  std::vector<std::string> Properties =
      Options.Policies.empty() || Options.KeepsDefaults != CheckOptions::Nowhere
          ? addToDefaults(Path, Options)
          : Options.getChosenPolicies();
  if (!Options.Shared.empty() || !Options.ArgumentNames.empty() ||
      !Options.Declassify.empty())
    addProperty(Properties, "write");
  // Whether a run ends as Error could tell a secret.
  if (llvm::is_contained(Properties, NoninterferencePolicy))
    addProperty(Properties, "defuse");
  return Properties;
}
