//===- Options.cpp - What to check, and how -------------------------------===//

#include "ts/Driver/Check/Options.h"
#include "OptionFields.h"
#include "ts/Transforms/Instrumentation.h"
#include "llvm/ADT/StringExtras.h"

using namespace ts;

bool CheckOptions::selects(const Policy &P) const {
  static const CheckOptions Defaults;
  StringRef Wanted = P.Flag.substr(1).split('=').first;
  bool IsSet = false;
  forEachMeaningField([&](StringRef Key, auto Member) {
    if (Key == Wanted || (Key == "preserve" && Wanted == "post"))
      IsSet |= this->*Member != Defaults.*Member;
  });
  return IsSet;
}

std::vector<std::string> CheckOptions::getChosenPolicies() const {
  std::vector<std::string> Chosen;
  auto Add = [&](StringRef Name) {
    if (!llvm::is_contained(Chosen, Name))
      Chosen.push_back(Name.str());
  };
  llvm::for_each(Policies, Add);
  for (const Policy &P : getPolicies())
    if (!P.Flag.empty() && selects(P))
      Add(P.Name);
  return Chosen;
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
