//===- Extent.cpp - The bytes that an access may touch --------------------===//

#include "ts/Analysis/Extent.h"
#include <numeric>

using namespace ts;

std::optional<Extent> Extent::get(const Range &Offsets, unsigned Width,
                                  uint64_t Size) {
  if (Width > Size)
    return std::nullopt;
  // The greatest number would stand for infinity.
  int64_t Room = std::min<uint64_t>(Size - Width, Interval::Infinity - 1);
  Range Inside = Offsets.meet(Range(Interval(0, Room)));
  if (Inside.isEmpty())
    return std::nullopt;
  uint64_t First = Inside.getBounds().getLow(),
           Last = Inside.getBounds().getHigh();
  uint64_t Stride = First == Last ? 0 : Inside.getCongruence().getModulus();
  assert((First == Last || (Last - First) % Stride == 0) &&
         "a range keeps its bounds on its steps");
  return Extent{First, Last, Stride, Width};
}

bool Extent::mayOverlap(const Extent &Other) const {
  if (!getHull().intersects(Other.getHull()))
    return false;
  uint64_t Period = std::gcd(Stride, Other.Stride);
  if (Period == 0)
    return true;
  uint64_t Ahead = (Other.First % Period + Period - First % Period) % Period;
  return Ahead < Width || Period - Ahead < Other.Width;
}
