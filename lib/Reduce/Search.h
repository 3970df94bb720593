//===- Search.h - What the reducers share -----------------------*- C++ -*-===//
#ifndef TS_LIB_REDUCE_SEARCH_H
#define TS_LIB_REDUCE_SEARCH_H

#include "ts/Reduce/Reduce.h"
#include "llvm/ADT/DenseSet.h"

namespace ts::reduce {
/// Keeps the latest text that shows the fault.
class Search {
public:
  using Parser = Expected<std::unique_ptr<Module>> (*)(const SourceFile &);
  Search(std::string Start, Parser Parse, Oracle ShowsFault)
      : Best(std::move(Start)), Parse(Parse), ShowsFault(ShowsFault) {}

  /// Takes \p Text if it is new, well formed, and shows the fault.
  bool accepts(std::string Text);
  /// Calls \p Round until it has nothing accepted. \returns the best text.
  std::string repeat(function_ref<void()> Round);
  const std::string &getBest() const { return Best; }
  /// That of the best text.
  std::unique_ptr<Module> parseBest() const;

private:
  std::string Best;
  Parser Parse;
  Oracle ShowsFault;
  /// The hashes of the texts that were tried.
  llvm::DenseSet<uint64_t> Seen;
  size_t NumAccepted = 0;
};

/// Delta debugging (Zeller and Hildebrandt, 2002): offers ever shorter ranges
/// of
/// \p Count items to \p TryRemove, which says whether they are gone. Later ones
/// come first, as they use the earlier. Ranges of up to \p Sliding items are
/// tried at every position.
void removeRanges(size_t Count,
                  function_ref<bool(size_t First, size_t Size)> TryRemove,
                  size_t Sliding = 1);

/// Removes from \p Items what it can, while \p IsAccepted of what is left.
template <typename T>
void removeItems(std::vector<T> &Items, function_ref<bool()> IsAccepted,
                 size_t Sliding = 1) {
  auto TryRemove = [&](size_t First, size_t Size) {
    auto Start = Items.begin() + First;
    std::vector<T> Removed(std::make_move_iterator(Start),
                           std::make_move_iterator(Start + Size));
    Items.erase(Start, Start + Size);
    if (IsAccepted())
      return true;
    Items.insert(Items.begin() + First,
                 std::make_move_iterator(Removed.begin()),
                 std::make_move_iterator(Removed.end()));
    return false;
  };
  removeRanges(Items.size(), TryRemove, Sliding);
}
} // namespace ts::reduce

#endif // TS_LIB_REDUCE_SEARCH_H
