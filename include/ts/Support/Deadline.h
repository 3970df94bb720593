//===- Deadline.h - A point in time to stop at ------------------*- C++ -*-===//
#ifndef TS_SUPPORT_DEADLINE_H
#define TS_SUPPORT_DEADLINE_H

#include <algorithm>
#include <chrono>

namespace ts {
class Deadline {
public:
  using Clock = std::chrono::steady_clock;

  /// A deadline that never passes.
  Deadline() = default;

  static Deadline after(double Seconds) {
    constexpr double Year = 365.0 * 24 * 3600;
    Deadline D;
    D.When = Clock::now() +
             std::chrono::duration_cast<Clock::duration>(
                 std::chrono::duration<double>(std::min(Seconds, Year)));
    return D;
  }

  bool isSet() const { return When != Clock::time_point::max(); }
  bool hasPassed() const { return isSet() && Clock::now() >= When; }
  Clock::time_point getTime() const { return When; }

private:
  Clock::time_point When = Clock::time_point::max();
};

class Stopwatch {
public:
  double seconds() const {
    return std::chrono::duration<double>(Deadline::Clock::now() - Start)
        .count();
  }

private:
  Deadline::Clock::time_point Start = Deadline::Clock::now();
};
} // namespace ts

#endif // TS_SUPPORT_DEADLINE_H
