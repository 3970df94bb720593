//===- Extent.h - The bytes that an access may touch ------------*- C++ -*-===//
#ifndef TS_ANALYSIS_EXTENT_H
#define TS_ANALYSIS_EXTENT_H

#include "ts/Domains/Range.h"
#include "ts/Support/Ranges.h"
#include <map>

namespace ts {
/// Runs of Width bytes that start at First, First + Stride, and so on to Last.
struct Extent {
  /// The widest access, once wider ones have been split.
  static constexpr unsigned MaxWidth = 8;

  /// Of an access at one of \p Offsets that stays within \p Size bytes; or
  /// nothing, if there is no such access.
  static std::optional<Extent> get(const Range &Offsets, unsigned Width,
                                   uint64_t Size);

  bool isSingle() const { return First == Last; }
  uint64_t count() const {
    return isSingle() ? 1 : (Last - First) / Stride + 1;
  }
  /// Whether each run starts at \p Residue, modulo \p Modulus.
  bool isCongruent(uint64_t Residue, uint64_t Modulus) const {
    return First % Modulus == Residue % Modulus && Stride % Modulus == 0;
  }
  bool mayOverlap(const Extent &Other) const;
  /// Whether a run of each may start at the same byte.
  bool mayStartWith(const Extent &Other) const {
    return Extent{First, Last, Stride, 1}.mayOverlap(
        {Other.First, Other.Last, Other.Stride, 1});
  }
  AddressRange getHull() const { return {First, Last + Width}; }
  friend auto operator<=>(const Extent &, const Extent &) = default;

  uint64_t First, Last;
  /// Zero if there is one run.
  uint64_t Stride;
  unsigned Width;
};

/// Finds the extents that overlap one, in logarithmic time if all are single.
template <typename T> class ExtentMap {
public:
  T &operator[](const Extent &Key) {
    return (Key.isSingle() ? Singles : Spread)[Key];
  }

  /// \p Visit gets an extent and its value, and must add none.
  void forOverlapping(const Extent &Key, auto Visit) const {
    uint64_t Earliest =
        Key.First - std::min<uint64_t>(Key.First, Extent::MaxWidth - 1);
    for (auto Next = Singles.lower_bound({Earliest, 0, 0, 0});
         Next != Singles.end() && Next->first.First < Key.getHull().end();
         ++Next)
      if (Next->first.mayOverlap(Key))
        Visit(Next->first, Next->second);
    for (const auto &[Other, Mapped] : Spread)
      if (Other.mayOverlap(Key))
        Visit(Other, Mapped);
  }

private:
  std::map<Extent, T> Singles, Spread;
};
} // namespace ts

#endif // TS_ANALYSIS_EXTENT_H
