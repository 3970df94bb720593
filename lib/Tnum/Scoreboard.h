//===- Scoreboard.h - Keeping the scores of implementations -----*- C++ -*-===//
#ifndef TS_LIB_TNUM_SCOREBOARD_H
#define TS_LIB_TNUM_SCOREBOARD_H

#include "ts/Tnum/Precision.h"

namespace ts::tnum {
/// Remembers each variant's last product, since `both` and `max` are made of
/// products that were asked for just before.
class ProductMemo : public Multiplier<MachineWord> {
public:
  Tnum multiply(MulVariant Variant, Tnum A, Tnum B);

private:
  struct Entry {
    Tnum A, B, Product;
  };
  std::array<std::optional<Entry>, static_cast<size_t>(MulVariant::Max) + 1>
      Last;
};

/// One implementation of the operator being measured.
struct Contender {
  std::string Name;
  std::function<Tnum(Tnum, Tnum, ProductMemo &)> Apply;
  bool IsPublished = false;
};

/// What really happens on one input.
struct Truth {
  Tnum Best;
  bool IsExact;
};

Expected<std::vector<Contender>>
chooseContenders(const PrecisionOptions &Options);

/// Adds up a part of a measurement. Each thread has its own.
class Scoreboard {
public:
  Scoreboard(const PrecisionOptions &Options, ArrayRef<Contender> Contenders);

  /// Runs every contender on one input.
  void judge(Tnum A, Tnum B, Truth Real);
  /// Scores a result of the only contender.
  void judge(Tnum Result, Truth Real);
  /// The grade of a contender on the last input.
  uint8_t getGrade(size_t Index, Truth Real) const;
  void addTo(PrecisionReport &Total) const;

private:
  void score(Truth Real);
  void compareVariants();
  bool isMonotoneAt(size_t Index, Tnum A, Tnum B);

  ArrayRef<Contender> Contenders;
  ProductMemo Memo;
  PrecisionReport Part;
  std::vector<Tnum> Results;
  /// The position of linux25, if all multiplications take part.
  size_t Baseline = 0;
};
} // namespace ts::tnum

#endif // TS_LIB_TNUM_SCOREBOARD_H
