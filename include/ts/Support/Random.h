//===- Random.h - Seeded numbers, alike on every platform -------*- C++ -*-===//
#ifndef TS_SUPPORT_RANDOM_H
#define TS_SUPPORT_RANDOM_H

#include <cstdint>
#include <iterator>

namespace ts {
/// SplitMix64. The standard distributions differ between libraries, and seeding
/// a Mersenne twister costs more than a usual check.
class Random {
public:
  explicit Random(uint64_t Seed) : State(Seed) {}

  uint64_t next() {
    uint64_t Z = State += 0x9e3779b97f4a7c15;
    Z = (Z ^ (Z >> 30)) * 0xbf58476d1ce4e5b9;
    Z = (Z ^ (Z >> 27)) * 0x94d049bb133111eb;
    return Z ^ (Z >> 31);
  }
  uint64_t below(uint64_t Bound) { return next() % Bound; }
  /// Both ends are included.
  int64_t between(int64_t Low, int64_t High) {
    return Low + static_cast<int64_t>(below(High - Low + 1));
  }
  bool oneIn(uint64_t N) { return below(N) == 0; }
  template <typename Range> const auto &pick(const Range &Items) {
    return Items[below(std::size(Items))];
  }

private:
  uint64_t State;
};
} // namespace ts

#endif // TS_SUPPORT_RANDOM_H
