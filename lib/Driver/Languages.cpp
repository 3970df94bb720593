//===- Languages.cpp - The table of front ends ----------------------------===//

#include "ts/Driver/Program.h"
#include "ts/Frontend/Tinyscript/Tinyscript.h"
#include "ts/IR/TextFormat.h"

using namespace ts;

ArrayRef<Language> ts::getLanguages() {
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
  };
  return Languages;
}

const Language *ts::findLanguage(StringRef Path, const CheckOptions &Options) {
  for (const Language &L : getLanguages())
    if (Options.Language.empty() ? Path == "-" || Path.ends_with(L.Extension)
                                 : Options.Language == L.Name)
      return &L;
  return nullptr;
}

std::vector<std::string> ts::getProperties(StringRef Path,
                                           const CheckOptions &Options) {
  if (std::vector<std::string> Chosen = Options.getChosenPolicies();
      !Chosen.empty())
    return Chosen;
  const Language *L = findLanguage(Path, Options);
  ArrayRef<StringRef> Defaults =
      (L ? *L : getLanguages().front()).DefaultProperties;
  return {Defaults.begin(), Defaults.end()};
}
