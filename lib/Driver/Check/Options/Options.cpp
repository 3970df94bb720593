//===- Options.cpp - What to check, and how -------------------------------===//

#include "ts/Driver/Check/Options.h"
#include "ts/Driver/Check/Program.h"
#include "ts/Frontend/C/Request.h"
#include "ts/Frontend/Tinyscript/Tinyscript.h"
#include "ts/Support/Text.h"
#include "ts/Verify/Engine.h"
#include "llvm/ADT/StringExtras.h"

using namespace ts;
using llvm::createStringError;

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

namespace {
/// A policy that means nothing without a flag, which also selects it.
struct SelectedPolicy {
  StringRef Name, Flag;
  bool IsSelected;
};
} // namespace

static std::array<SelectedPolicy, 5> listSelections(const CheckOptions &O) {
  return {{{"invariant", "-invariant=TEST", !O.Invariant.empty()},
           {"post", "-post=TEST", !O.Post.empty() || !O.Preserve.empty()},
           {"write", "-writable=GLOBS", !O.Writable.empty()},
           {"read", "-readable=GLOBS", !O.Readable.empty()},
           {"public", "-public=GLOBS", !O.Public.empty()}}};
}

static Error checkPoliciesHaveFlags(const CheckOptions &O) {
  bool LimitsWrites =
      !O.Shared.empty() || !O.ArgumentNames.empty() || !O.Declassify.empty();
  for (const SelectedPolicy &P : listSelections(O))
    if (!P.IsSelected && llvm::is_contained(O.Policies, P.Name) &&
        !(P.Name == "write" && LimitsWrites))
      return createStringError("the " + quote(P.Name) + " policy needs " +
                               P.Flag);
  return Error::success();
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

Error CheckOptions::validate() const {
  SmallVector<StringRef> Properties = namesOf(getPolicies());
  Properties.push_back(AssertionsProperty);
  for (const std::string &Name : Policies)
    if (Error E = checkName("policy", Name, Properties))
      return E;
  if (Error E = checkPoliciesHaveFlags(*this))
    return E;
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
  if (Error E = Infer.empty() ? Error::success()
                              : checkName("-infer", Infer, {"steps", "pre"}))
    return E;
  if (!Infer.empty() && (MaxDepth || CompleteTraces))
    return createStringError("-infer speaks of all runs, so it takes neither "
                             "-max-depth nor -complete-traces");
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
  if (Error E = checkNames(*this))
    return E;
  if (Error E = makePolicyOptions(*this).takeError())
    return E;
  return checkRules(*this);
}

std::vector<std::string> CheckOptions::getChosenPolicies() const {
  std::vector<std::string> Chosen;
  auto Add = [&](const std::string &Name) {
    if (!llvm::is_contained(Chosen, Name))
      Chosen.push_back(Name);
  };
  llvm::for_each(Policies, Add);
  for (const SelectedPolicy &P : listSelections(*this))
    if (P.IsSelected)
      Add(P.Name.str());
  return Chosen;
}

std::vector<StringRef> CheckOptions::getConjuncts(StringRef Kind) const {
  ArrayRef<std::string> Own = Kind == PreTest    ? Pre
                              : Kind == PostTest ? Post
                                                 : Invariant;
  ArrayRef<std::string> Preserved = Preserve;
  if (Kind == InvariantTest)
    Preserved = {};
  std::vector<StringRef> Conjuncts;
  for (const std::string &Test :
       llvm::concat<const std::string>(Own, Preserved))
    llvm::append_range(Conjuncts, tinyscript::splitConjuncts(Test));
  return Conjuncts;
}

SmallVector<StringRef, 1> CheckOptions::getSourcePrefixes() const {
  SmallVector<StringRef, 1> Prefixes;
  for (StringRef List : SourcePrefixes)
    for (StringRef Prefix : llvm::split(List, ','))
      // The empty prefix makes all secret, which a stray comma does not mean.
      if (List.empty() || !Prefix.trim().empty())
        Prefixes.push_back(Prefix.trim());
  if (Prefixes.empty())
    Prefixes.push_back(DefaultSourcePrefix);
  return Prefixes;
}
