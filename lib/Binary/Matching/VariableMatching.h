//===- VariableMatching.h - Which variable is which -------------*- C++ -*-===//
#ifndef TS_LIB_BINARY_MATCHING_VARIABLEMATCHING_H
#define TS_LIB_BINARY_MATCHING_VARIABLEMATCHING_H

#include "Catalogue.h"
#include "ts/Binary/Correspondence.h"

namespace ts::binary {
/// Bytes behind a pointer that just one file has.
struct Margin {
  /// As offsets from the pointer.
  AddressRange Bytes;
  /// Whether code refers to them as to another variable. They may yet be a new
  /// member.
  bool IsInsertion = false;
};

/// A one-to-one map between the writable bytes of two files.
class VariableMatching {
public:
  /// Code that is otherwise the same refers to these two.
  void addVote(Places At) { ++Votes[At]; }
  /// The variables that two versions of a function use, in order.
  void addHint(Both<std::vector<uint64_t>> Used) {
    Hints.push_back(std::move(Used));
  }
  /// Votes count only if \p SawAll code of both files.
  void decide(const Both<Catalogue *> &Files, bool SawAll);

  /// The address in the other file for \p Address in file \p From.
  std::optional<uint64_t> translate(Version From, uint64_t Address) const;
  std::optional<Margin> findMargin(Version In, uint64_t Pointer) const;
  /// Whether there is evidence for another match than the one that was made.
  bool isUnsure(Version In, uint64_t Address) const {
    return Unsure[In].contains(Address);
  }

private:
  struct Anchor {
    uint64_t Twin;
    bool IsNamed = false;
    /// How many bytes match from here on.
    uint64_t Length = 0;
  };

  bool isTaken(Version In, uint64_t Address) const;
  bool tryToAdd(Places At, bool IsNamed = false);
  void matchNames();
  void matchVotes();
  void matchHints();
  bool isPointedTo(Places At) const;
  bool follows(Version In, Places Last, uint64_t Address) const;
  bool hasStranger(Places Last, Places At, Version Wider) const;
  bool showsSeam(Places Last, Places At) const;
  bool leavesPointer(Places Last, Places At) const;
  void dropUnexplained();
  void findMargins();
  void matchSections();
  void measure();
  void findUnsure();
  /// How much larger the new file's section is; nothing for two different ones.
  std::optional<int64_t> getGrowth(Places At) const;

  Both<Catalogue *> Files;
  std::map<Places, unsigned> Votes;
  std::vector<Both<std::vector<uint64_t>>> Hints;
  Both<std::map<uint64_t, Anchor>> Anchors;
  std::vector<Places> Dropped;
  /// By the pointer in the old file, for variables with no name.
  std::map<uint64_t, Margin> Margins;
  Both<std::set<uint64_t>> Unsure;
};
} // namespace ts::binary

#endif // TS_LIB_BINARY_MATCHING_VARIABLEMATCHING_H
