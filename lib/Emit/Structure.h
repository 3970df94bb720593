//===- Structure.h - From a graph to nested statements ----------*- C++ -*-===//
#ifndef TS_LIB_EMIT_STRUCTURE_H
#define TS_LIB_EMIT_STRUCTURE_H

#include "Syntax.h"
#include <array>
#include <optional>

namespace ts::emit {
/// Statements, and where a run goes after them.
struct Region {
  Sequence Body;
  /// If set, it chooses the first successor or else the second.
  std::optional<Test> Condition;
  /// With none, the run aborts or never ends; unless this is the end.
  std::array<Region *, 2> Next{};
  /// Whether the script ends here.
  bool IsEnd = false;
  /// The edges that lead here; 0 once it has become a part of another.
  unsigned NumEntries = 0;
};

/// Both functions take the regions in reverse postorder. This one joins the
/// branches that `&&` and `||` were lowered to. \p CreateFlag gives a new
/// variable.
void joinTests(ArrayRef<Region *> Regions,
               function_ref<std::string()> CreateFlag);

/// Makes all the regions parts of the first.
/// \returns false if `if` and `while` cannot say how they are connected.
bool nestRegions(ArrayRef<Region *> Regions);
} // namespace ts::emit

#endif // TS_LIB_EMIT_STRUCTURE_H
