//===- Readable.h - Terms for people to read --------------------*- C++ -*-===//
#ifndef TS_SMT_READABLE_H
#define TS_SMT_READABLE_H

#include "ts/SMT/Term.h"
#include "llvm/ADT/StringSet.h"

namespace ts {
/// Builds terms as they are written. If asked, it leaves out what the folder
/// sees to be idle, but never puts a term in the folder's normal form.
class ReadableTerms : public TermBuilder {
public:
  explicit ReadableTerms(bool Simplifies);

private:
  Term simplify(Term T);

  TermBuilder Folded;
  Substitution Fold;
};

/// Where terms come from in the source.
struct TermOrigins {
  struct Origin {
    /// The variable that is given the term; or nothing.
    StringRef Variable;
    /// 0 if unknown.
    unsigned Line = 0;
  };

  /// The first origin of a term stands, unless only a later one has a variable.
  void add(Term T, Origin From);
  bool isAssigned(Term T) const { return !Known.lookup(T).Variable.empty(); }

  llvm::DenseMap<Term, Origin> Known;
  /// Gives the comment for a line.
  std::function<std::string(unsigned Line)> DescribeLine;
};

/// Names terms after the source's variables: `x` for an input, and `x.1`, `x.2`
/// for its later values. A name does not depend on terms about other variables.
class StableNames {
public:
  explicit StableNames(const TermOrigins &Origins) : Origins(Origins) {}

  /// A new name, which is no word of SMT-LIB and has no `|`, `\` or space.
  std::string take(Term T);
  /// Keeps take() from giving \p Name.
  void reserve(StringRef Name) { Taken.insert(Name); }
  /// For the definition of \p T; empty if there is nothing to say.
  std::string getComment(Term T);

private:
  /// What is known of \p T, or else of its operands.
  TermOrigins::Origin inherit(Term T);

  const TermOrigins &Origins;
  llvm::DenseMap<Term, TermOrigins::Origin> Inherited;
  llvm::StringSet<> Taken;
  llvm::StringMap<unsigned> LastSuffix;
};
} // namespace ts

#endif // TS_SMT_READABLE_H
