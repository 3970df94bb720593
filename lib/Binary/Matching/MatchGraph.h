//===- MatchGraph.h - Pairs that may be the same ----------------*- C++ -*-===//
#ifndef TS_LIB_BINARY_MATCHING_MATCHGRAPH_H
#define TS_LIB_BINARY_MATCHING_MATCHGRAPH_H

#include "VariableMatching.h"
#include "llvm/ADT/StringMap.h"
#include <deque>

namespace ts::binary {
/// Something of each file.
struct Match {
  Referent::Kind Is;
  Places At;
  /// Of data: if not 0, just these bytes; else all that a pointer reaches.
  uint64_t Bytes = 0;
  /// Data that only lies before or after what a pointer leads to may be
  /// unrelated to that. The bounds of a variable are matched apart from its
  /// contents, as they matter only to a pointer.
  enum Role : uint8_t { Target, Prequel, Sequel, Bounds } Lies = Target;

  std::optional<Change::Kind> Own;
  /// If it is not the same, why no proof about its users would see that.
  StringRef Doubt;
  std::vector<Match *> Uses, Users;
  bool IsSame = true, IsProved = false, RestsOnProofs = false;
  /// Whether a function relies on more than the ABI has a callee do.
  bool NeedsExactCallees = false;
};

/// MatchGraph.cpp pairs functions and finds the fixed point, and
/// DataMatching.cpp compares data.
class MatchGraph {
public:
  MatchGraph(Both<const elf::Image *> Images, ArrayRef<Places> Roots,
             Deadline Limit, std::function<bool(StringRef)> HasStub);

  /// The match for two functions, with all that it uses settled.
  Match &matchFunctions(Places At);
  Match &matchData(Places At);
  bool areSame(const Both<Reference> &Uses);
  /// Of the variable that \p Use leads to and its counterpart; or null.
  const Match *matchVariable(Version In, const Reference &Use);
  void setProved(Match &Functions, bool IsProved);
  /// The result registers that the callers of \p Callee may use after the
  /// first. \p HasWideResult says so of a function for callers outside.
  RegisterSet findWantedResults(const Match &Callee,
                                function_ref<bool(Places)> HasWideResult);
  /// What is known to be the same as the function or constant at \p Address.
  SmallVector<uint64_t, 1> findTwins(Version In, Referent What) const;
  /// Whether \p Number, which both files hold, cannot be an address as what
  /// lies there has moved.
  bool isPlainNumber(uint64_t Number) const;

  Both<Catalogue> Files;
  VariableMatching Variables;
  /// The first contents of the thread-local variables.
  Match *ThreadLocals = nullptr;

private:
  Match &getMatch(Referent::Kind Is, Places At, uint64_t Bytes = 0,
                  Match::Role Lies = Match::Target);
  /// \returns false if the two cannot be the same, whatever else is.
  bool link(Match &User, const Both<Reference> &Uses);
  bool mayHaveMoved(Places At) const;
  void useResolver(Match &User, StringRef Import);
  void addUse(Match &User, Match &Used);
  void expandAll();
  void expandFunctions(Match &M);
  void pairUses(Match &M, const Both<const Outline *> &Bodies);
  void expandData(Match &M);
  bool compareBytes(Match &M, Places At, uint64_t Length);
  void comparePieces(Match &M);
  bool haveMovedApart(const Both<AddressRange> &Parts, Match::Role Lies);
  Match *usePrequel(Match &User, Referent::Kind Is, Places End);
  void checkPlace(Match &M);
  void addNamesakes();
  void settle();

  std::function<bool(StringRef)> HasStub;
  /// The functions that both files export. An import of that name is one whose
  /// code is chosen at load time, by this.
  llvm::StringMap<Places> Resolvers;
  std::deque<Match> Matches;
  std::map<std::tuple<Referent::Kind, Places, uint64_t, Match::Role>, Match *>
      ByKey;
  Both<std::multimap<uint64_t, const Match *>> ByAddress;
  size_t NumExpanded = 0, NumPlaced = 0, NumSettled = 0;
  bool HasMatchedVariables = false;
};

/// Whether the two differ only in the offsets at which they load and store.
bool differInOffsets(const Outline &A, const Outline &B);
} // namespace ts::binary

#endif // TS_LIB_BINARY_MATCHING_MATCHGRAPH_H
