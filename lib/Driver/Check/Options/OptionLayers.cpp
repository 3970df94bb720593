//===- OptionLayers.cpp - Rules files, flags and requests -----------------===//

#include "ts/Driver/Check/OptionLayers.h"
#include "OptionFields.h"
#include "ts/Driver/Check/Config.h"
#include "ts/Frontend/Tinyscript/Tinyscript.h"
#include "ts/Support/JSON.h"
#include "ts/Support/Text.h"

using namespace ts;
using llvm::createStringError;

static constexpr int RulesVersion = 1;

static Expected<CheckOptions> readRules(StringRef Path) {
  Expected<SourceFile> Source = SourceFile::read(Path);
  if (!Source)
    return Source.takeError();
  CheckOptions Rules;
  bool HasVersion = false;
  auto ReadMember = [&](const JSONMember &Member) -> Error {
    Expected<json::Value> Value = parseJSONIn(*Source, Member.Value);
    if (!Value)
      return Value.takeError();
    auto Complain = [&](const Twine &Message) {
      return makeError(Path, Source->locate(Member.KeyText.begin()), Message);
    };
    if (Member.Key == "version") {
      HasVersion = true;
      return readInteger(*Value) == BigInt(RulesVersion)
                 ? Error::success()
                 : Complain("this release reads rules of version " +
                            Twine(RulesVersion) + " only");
    }
    // By itself, so that what is wrong with it can be placed.
    CheckOptions Alone;
    Error E = Alone.readJSON(Member.Key, *Value);
    // A policy that exists may need another key.
    std::erase_if(Alone.Policies, findPolicy);
    if (!E)
      E = CheckConfig::parse(Alone).takeError();
    if (E)
      return Complain(llvm::toString(std::move(E)));
    return Rules.readJSON(Member.Key, *Value);
  };
  if (Error E = forEachMember(*Source, Source->getText(), ReadMember))
    return E;
  if (!HasVersion)
    return makeError(Path, {1, 1},
                     "a rules file needs \"version\": " + Twine(RulesVersion));

  // A default that the rules rely on is one of the rules.
  if (Rules.getChosenPolicies().empty())
    Rules.KeepsDefaults = CheckOptions::Everywhere;
  else if (Rules.Policies.empty())
    Rules.KeepsDefaults = CheckOptions::AtTheGate;
  if (Rules.SourcePrefixes.empty()) {
    Rules.SourcePrefixes = {DefaultSourcePrefix.str()};
    Rules.Given.emplace_back("source-prefix");
  }
  return Rules;
}

namespace {
/// Adds one field of the options to that of the rules, where both are given.
struct FieldMerger {
  StringRef Key;
  /// Whether rights can only be narrowed, and not extended to more names.
  bool Narrows;

  template <typename T>
  void operator()(std::vector<T> &Rule, const std::vector<T> &Added) const {
    llvm::append_range(Rule, Added);
  }
  void operator()(GlobLists &Rule, const GlobLists &Added) const {
    if (Narrows)
      return llvm::append_range(Rule, Added);
    for (std::vector<std::string> &Globs : Rule)
      for (const std::vector<std::string> &More : Added)
        llvm::append_range(Globs, More);
  }
  void operator()(bool &Rule, bool Added) const {
    // A monitor lets more scripts run.
    Rule = Key == "monitor" ? Rule && Added : Rule || Added;
  }
  void operator()(uint64_t &Rule, uint64_t Added) const {
    Rule = std::min(Rule, Added);
  }
  void operator()(double &Rule, double Added) const {
    Rule = std::min(Rule, Added);
  }
  void operator()(std::optional<uint64_t> &, std::optional<uint64_t>) const {}
  void operator()(std::string &, const std::string &) const {}
};
} // namespace

template <typename T> constexpr bool IsList = false;
template <typename T> constexpr bool IsList<std::vector<T>> = true;

/// Globs that match every name but \p Name: those that go on after it, stop
/// short of it, or leave it at some letter.
static std::vector<std::string> matchAllBut(StringRef Name) {
  std::vector<std::string> Globs{(Name + "?*").str()};
  for (size_t I = 0; I < Name.size(); ++I) {
    if (I > 0)
      Globs.push_back(Name.take_front(I).str());
    Globs.push_back(
        (Name.take_front(I) + "[!" + Name.substr(I, 1) + "]*").str());
  }
  return Globs;
}

/// Without a `writable`, what \p Rules declassify is read-only. This says so
/// outright, for a `writable` that is added to narrow.
static void spellOutReadOnlyNames(CheckOptions &Rules) {
  if (Rules.wasGiven("writable") || Rules.Declassify.empty())
    return;
  for (StringRef Release : Rules.Declassify)
    for (StringRef Name : tinyscript::findNames(Release))
      Rules.Writable.push_back(matchAllBut(Name));
  Rules.Given.emplace_back("writable");
}

static bool namesNoninterference(const CheckOptions &Rules) {
  return llvm::is_contained(Rules.Policies,
                            findPolicyThat(&Policy::IsRelational).Name);
}

/// \p Narrowing has those keys of \p Added that must not loosen \p Rules.
static Error addToRules(CheckOptions &Rules, const CheckOptions &Added,
                        ArrayRef<std::string> Narrowing) {
  if (llvm::is_contained(Narrowing, "declassify") &&
      namesNoninterference(Rules))
    for (StringRef Release : Added.Declassify)
      if (llvm::none_of(Rules.Declassify, [&](StringRef Allowed) {
            return tinyscript::isSameText(Release, Allowed);
          }))
        return createStringError("the rules file demands noninterference, and "
                                 "does not declassify " +
                                 quoteRule(Release));

  if (llvm::is_contained(Narrowing, "writable"))
    spellOutReadOnlyNames(Rules);
  static const CheckOptions Defaults;
  Rules.KeepsDefaults = std::max(Rules.KeepsDefaults, Added.KeepsDefaults);
  forEachField([&]<typename T>(StringRef Key, T CheckOptions::*Member) {
    if (!Rules.wasGiven(Key))
      Rules.*Member = Added.*Member;
    if (!Rules.wasGiven(Key) ||
        (!Added.wasGiven(Key) && Added.*Member == Defaults.*Member))
      return;
    bool Narrows = llvm::is_contained(Narrowing, Key);
    // More inputs would let `defuse` pass more scripts.
    bool IsFixed = Narrows && Key == "inputs";
    if (!IsFixed)
      FieldMerger{Key, Narrows}(Rules.*Member, Added.*Member);
    if ((IsFixed || !IsList<T>) && Rules.*Member != Added.*Member)
      Rules.Overruled.push_back(Key.str());
  });
  llvm::append_range(Rules.Given, Added.Given);
  return Error::success();
}

Error OptionLayers::addRulesFile(StringRef Path) {
  Expected<CheckOptions> Read = readRules(Path);
  if (!Read)
    return Read.takeError();
  if (!Rules) {
    Rules = std::move(*Read);
    return Error::success();
  }
  if (Rules->wasGiven("writable"))
    spellOutReadOnlyNames(*Read);
  return addToRules(*Rules, *Read, Read->Given);
}

bool OptionLayers::demandsNoninterference() const {
  return Rules && namesNoninterference(*Rules);
}

Expected<CheckOptions>
OptionLayers::resolve(const json::Object *Request) const {
  if (const json::Value *Named = Request ? Request->get("rules") : nullptr) {
    std::optional<StringRef> Path = Named->getAsString();
    if (!Path || Path == "-")
      return createStringError("option 'rules' must be a path");
    OptionLayers More = *this;
    if (Error E = More.addRulesFile(*Path))
      return E;
    json::Object Rest = *Request;
    Rest.erase("rules");
    return More.resolve(&Rest);
  }

  CheckOptions Options = Flags;
  if (Error E = Request ? Options.readJSON(*Request) : Error::success())
    return E;
  std::vector<std::string> Requested(Options.Given.begin() + Flags.Given.size(),
                                     Options.Given.end());
  if (Rules) {
    CheckOptions Added = std::exchange(Options, *Rules);
    if (Error E = addToRules(Options, Added, Requested))
      return E;
  }
  Options.Given = Request ? Requested : Flags.Given;
  return Options;
}
