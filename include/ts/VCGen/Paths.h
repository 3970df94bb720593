//===- Paths.h - Path conditions that merge cheaply -------------*- C++ -*-===//
#ifndef TS_VCGEN_PATHS_H
#define TS_VCGEN_PATHS_H

#include "ts/SMT/Term.h"

namespace ts {
/// A conjunction, as a chain of conditions back to the start of the run.
struct PathNode {
  const PathNode *Parent;
  Term Last, Whole;
  unsigned Depth;
};
/// Null for a path that no run takes.
using Path = const PathNode *;

/// Keeps paths as a tree, so that where two meet only what sets them apart is
/// left: after `if c ... else ...` the path is what it was, and `c` alone
/// selects between the two sides' values.
class PathTree {
public:
  explicit PathTree(TermBuilder &Terms)
      : Terms(Terms),
        Root{nullptr, Terms.getBool(true), Terms.getBool(true), 0} {}

  Path getRoot() const { return &Root; }
  Term getCondition(Path P) const {
    return P ? P->Whole : Terms.getBool(false);
  }
  Path extend(Path P, Term Condition);

  struct Junction {
    Path Either;
    /// Given Either, whether the first path was taken.
    Term TookFirst;
  };
  /// No run may take both \p A and \p B.
  Junction join(Path A, Path B);

private:
  TermBuilder &Terms;
  PathNode Root;
  llvm::BumpPtrAllocator Arena;
};
} // namespace ts

#endif // TS_VCGEN_PATHS_H
