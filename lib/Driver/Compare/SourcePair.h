//===- SourcePair.h - Two source files as a pair ----------------*- C++ -*-===//
#ifndef TS_LIB_DRIVER_COMPARE_SOURCEPAIR_H
#define TS_LIB_DRIVER_COMPARE_SOURCEPAIR_H

#include "ts/Driver/Compare/Compare.h"
#include "ts/Transforms/SharedMemory.h"

namespace ts {
/// Which of the questions about two files a pair is made for.
struct SourceQuestion {
  /// The globals whose initialisers differ start with those.
  bool KeepsChangedInitialisers = false;
  BoundsWatch Watch = BoundsWatch::None;
  /// At each atomic operation, other threads see and change all that they can.
  bool ShowsAtomics = false;

  bool operator==(const SourceQuestion &) const = default;
};

struct SourcePair : ProgramPair {
  /// Of the globals that the entries use, and that have lost their
  /// initialisers.
  std::vector<std::string> ChangedInitialisers;
  /// Whether the patched side may use objects whose sizes are not known.
  bool TakesPointers = false;
  bool HasAtomics = false;
  /// Why a proof would not be enough, if it would not.
  std::string Doubt;
};

/// The names are empty if the user gave none.
Expected<SourcePair> loadSourcePair(const CompareOptions &Options,
                                    const equiv::PerSide<std::string> &Contents,
                                    const equiv::PerSide<std::string> &Entry,
                                    SourceQuestion Asked);

/// Puts each question that the pair needs. \p Prepare gets each pair that is
/// loaded, and whether it is the first.
Expected<equiv::Result>
decideSourcePair(const CompareOptions &Options,
                 const equiv::PerSide<std::string> &Contents,
                 const equiv::PerSide<std::string> &Entry,
                 function_ref<void(ProgramPair &, bool IsFirst)> Prepare);
} // namespace ts

#endif // TS_LIB_DRIVER_COMPARE_SOURCEPAIR_H
