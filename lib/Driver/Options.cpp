//===- Options.cpp - What to check, and how -------------------------------===//

#include "ts/Driver/Options.h"
#include "ts/Driver/Program.h"
#include "ts/Frontend/C/Request.h"
#include "ts/Support/JSON.h"
#include "ts/Support/Text.h"
#include "ts/Verify/Engine.h"
#include "llvm/ADT/StringExtras.h"

using namespace ts;
using llvm::createStringError;

/// Calls \p Visit with the key and the value of each field that a witness
/// records.
static void forEachMeaningField(auto &O, auto Visit) {
  Visit("x", O.Language);
  Visit("std", O.Standard);
  Visit("entry", O.Entry);
  Visit("int-width", O.IntWidth);
  Visit("modular", O.Modular);
  Visit("check", O.Checks);
  Visit("I", O.IncludeDirectories);
  Visit("D", O.Defines);
  Visit("step-bound", O.StepBound);
  Visit("inputs", O.Inputs);
  Visit("source-prefix", O.SourcePrefix);
  Visit("pre", O.Pre);
  Visit("invariant", O.Invariant);
  Visit("post", O.Post);
  Visit("max-depth", O.MaxDepth);
  Visit("depth-exceed", O.DepthExceed);
  Visit("complete-traces", O.CompleteTraces);
}

static void forEachField(CheckOptions &O, auto Visit) {
  forEachMeaningField(O, Visit);
  Visit("policy", O.Policies);
  Visit("timeout", O.Timeout);
  Visit("engine", O.Engines);
  Visit("explain", O.Explain);
  Visit("stats", O.Statistics);
  Visit("certificate", O.CertificateDirectory);
}

static Error checkName(StringRef Kind, StringRef Name,
                       ArrayRef<StringRef> Known) {
  if (llvm::is_contained(Known, Name))
    return Error::success();
  return createStringError("unknown " + Kind + " " + quote(Name) +
                           "; choose from " + llvm::join(Known, ", "));
}

static SmallVector<StringRef> namesOf(auto Table) {
  return llvm::to_vector(
      llvm::map_range(Table, [](const auto &Entry) { return Entry.Name; }));
}

Error CheckOptions::validate() const {
  SmallVector<StringRef> Properties = namesOf(getPolicies());
  Properties.push_back(AssertionsProperty);
  for (const std::string &Name : Policies) {
    if (Error E = checkName("policy", Name, Properties))
      return E;
    if ((Name == "invariant" && !Invariant) || (Name == "post" && !Post))
      return createStringError("the " + quote(Name) + " policy needs -" + Name +
                               "=TEST");
  }
  for (const std::string &Name : Engines)
    if (Error E = checkName("engine", Name, namesOf(getEngines())))
      return E;
  if (Error E = Language.empty()
                    ? Error::success()
                    : checkName("language", Language, namesOf(getLanguages())))
    return E;
  if (Error E = DepthExceed.empty() ? Error::success()
                                    : checkName("-depth-exceed", DepthExceed,
                                                {"lenient", "strict"}))
    return E;
  if (Error E = Dialect::parse(IntWidth, Checks, {}).takeError())
    return E;
  if (Error E = Standard.empty()
                    ? Error::success()
                    : checkName("-std", Standard,
                                {"simplec", "c89", "c90", "c99", "c11", "c17",
                                 "c23", "gnu89", "gnu90", "gnu99", "gnu11",
                                 "gnu17", "gnu23"}))
    return E;
  if (!(Timeout > 0))
    return createStringError("-timeout must be a positive number of seconds");
  if (Error E = makePolicyOptions(*this).takeError())
    return E;
  Module Scratch("");
  return addTests(Scratch, *this);
}

std::vector<std::string> CheckOptions::getChosenPolicies() const {
  std::vector<std::string> Chosen;
  auto Add = [&](const std::string &Name) {
    if (!llvm::is_contained(Chosen, Name))
      Chosen.push_back(Name);
  };
  llvm::for_each(Policies, Add);
  if (Invariant)
    Add("invariant");
  if (Post)
    Add("post");
  return Chosen;
}

Error CheckOptions::readJSON(const json::Object &Object) {
  for (const auto &Entry : Object) {
    StringRef Key = Entry.first;
    const json::Value &Given = Entry.second;
    json::Path::Root Root;
    bool IsKnown = false, IsValid = true;
    forEachField(*this, [&]<typename T>(StringRef Name, T &Field) {
      if (Name != Key)
        return;
      IsKnown = true;
      // A list may also be written as its flag takes it.
      if constexpr (std::is_same_v<T, std::vector<std::string>>)
        if (std::optional<StringRef> Joined = Given.getAsString()) {
          SmallVector<StringRef> Parts;
          Joined->split(Parts, ',', -1, /*KeepEmpty=*/false);
          Field = T(Parts.begin(), Parts.end());
          return;
        }
      IsValid = fromJSON(Given, Field, Root);
    });
    if (!IsKnown)
      return createStringError("unknown option " + quote(Key));
    if (!IsValid)
      return createStringError("option " + quote(Key) + ": " +
                               llvm::toString(Root.getError()));
  }
  return Error::success();
}

std::string CheckOptions::toWitnessJSON() const {
  std::string Text;
  llvm::raw_string_ostream OS(Text);
  json::OStream J(OS);
  J.object([&] {
    forEachMeaningField(*this, [&]<typename T>(StringRef Name, const T &Field) {
      if (Field != T() || Name == "step-bound" || Name == "source-prefix")
        J.attribute(Name, Field);
    });
  });
  return Text;
}
