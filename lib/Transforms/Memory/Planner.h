//===- Planner.h - A partition from what pointers point to ------*- C++ -*-===//
#ifndef TS_LIB_TRANSFORMS_MEMORY_PLANNER_H
#define TS_LIB_TRANSFORMS_MEMORY_PLANNER_H

#include "ts/Interpreter/Interpreter.h"
#include "ts/Transforms/Partition.h"

namespace ts {
/// The inputs of a lowered module that stand for what is arbitrary about the
/// objects of one site.
struct SiteInputs {
  /// Some bytes, and the input that has them: their number, an array of that by
  /// object if the site is repeated, or the array of their region.
  struct Piece {
    Extent Where;
    Slot *Input;
    bool IsIndexed;
  };

  std::vector<Piece> Contents;
  Slot *Address = nullptr;
  bool IsRepeated = false;
  int64_t FirstObject = 0;
};

/// Makes regions of the accesses that may overlap, and gives each the cheapest
/// form: views if it has few offsets, an array of words if its accesses agree,
/// and else an array of bytes. \p Inputs, by site, is complete once the memory
/// has been lowered, and must last until then.
Partition planMemory(Module &M, const PointsTo &Pointers,
                     std::vector<SiteInputs> &Inputs);
} // namespace ts

#endif // TS_LIB_TRANSFORMS_MEMORY_PLANNER_H
