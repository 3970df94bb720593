//===- Interval.cpp - Sets of consecutive integers ------------------------===//

#include "ts/Domains/Interval.h"

using namespace ts;

using Wide = __int128;

/// Far outside 64 bits, whatever finite bound is added to it.
static constexpr Wide Endless = Wide(1) << 100;

static Wide extend(int64_t Bound) {
  return Bound == Interval::Infinity        ? Endless
         : Bound == Interval::MinusInfinity ? -Endless
                                            : Bound;
}

static Interval clamped(Wide Low, Wide High) {
  auto Clamp = [](Wide Bound) {
    return static_cast<int64_t>(std::clamp<Wide>(Bound, INT64_MIN, INT64_MAX));
  };
  return {Clamp(Low), Clamp(High)};
}

Interval Interval::operator-() const {
  return clamped(-extend(High), -extend(Low));
}

Interval Interval::operator+(Interval Other) const {
  return clamped(extend(Low) + extend(Other.Low),
                 extend(High) + extend(Other.High));
}

Interval Interval::operator*(Interval Other) const {
  auto Times = [](int64_t A, int64_t B) {
    Wide Product = Wide(A) * B;
    bool IsEndless = extend(A) != A || extend(B) != B;
    return !IsEndless || Product == 0 ? Product
           : Product > 0              ? Endless
                                      : -Endless;
  };
  auto [Least, Greatest] =
      std::minmax({Times(Low, Other.Low), Times(Low, Other.High),
                   Times(High, Other.Low), Times(High, Other.High)});
  return clamped(Least, Greatest);
}
