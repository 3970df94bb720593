//===- PolicyOptions.h - What the policies are told -------------*- C++ -*-===//
#ifndef TS_TRANSFORMS_POLICYOPTIONS_H
#define TS_TRANSFORMS_POLICYOPTIONS_H

#include "ts/IR/Value.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/GlobPattern.h"
#include <map>

namespace ts {
/// The names that match any of some globs, which refer to their text.
struct NameSet {
  bool contains(StringRef Name) const {
    return llvm::any_of(
        Globs, [&](const llvm::GlobPattern &P) { return P.match(Name); });
  }

  std::vector<llvm::GlobPattern> Globs;
};

/// A right, which each of several sets must grant. With none, all have it.
struct Permission {
  bool isLimited() const { return !Grants.empty(); }
  bool allows(StringRef Name) const {
    return llvm::all_of(Grants,
                        [&](const NameSet &S) { return S.contains(Name); });
  }

  std::vector<NameSet> Grants;
};

inline constexpr StringRef DefaultSourcePrefix = "sec_";

inline bool isSecretName(StringRef Name, ArrayRef<StringRef> SourcePrefixes) {
  return llvm::any_of(SourcePrefixes, [&](StringRef Prefix) {
    return Name.starts_with(Prefix);
  });
}

struct PolicyOptions {
  uint64_t StepBound = 100;
  /// The names that `defuse` takes to be defined.
  NameSet Inputs;
  SmallVector<StringRef, 1> SourcePrefixes{DefaultSourcePrefix};
  Permission Writable, Readable, Shared;
  NameSet Public;
  /// The names that are kept free for arguments, and those given to this run.
  NameSet Reserved;
  llvm::StringSet<> Arguments;
  /// The conjuncts of -invariant and of -post, for messages.
  std::vector<StringRef> Invariants, Postconditions;

  /// Whether the caller sees how the run ends, and later scripts can read the
  /// untainted variables that it stores.
  bool IsAtGate = false;
  /// The variables of a stored state, and whether each is tainted.
  std::map<std::string, bool, std::less<>> Stored;

  bool hasSecretName(StringRef Name) const {
    return isSecretName(Name, SourcePrefixes);
  }
  bool isArgument(StringRef Name) const {
    return Arguments.contains(Name) || Reserved.contains(Name);
  }
  /// Whether an assignment to \p Name outlasts the run.
  bool isKept(StringRef Name) const {
    return !isArgument(Name) && Shared.allows(Name);
  }
  /// Whether a script may read the value that \p Name starts with.
  bool isReadable(StringRef Name) const {
    return Readable.allows(Name) ||
           (isArgument(Name) && !Stored.contains(Name));
  }
  /// Whether \p Name starts with a real value that checks and answers must
  /// hide.
  bool startsHidden(StringRef Name) const;

  bool startsDefined(const Slot &S) const;
  bool startsTainted(const Slot &S) const;
};
} // namespace ts

#endif // TS_TRANSFORMS_POLICYOPTIONS_H
