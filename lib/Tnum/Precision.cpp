//===- Precision.cpp - Operators against the best possible ----------------===//

#include "Scoreboard.h"
#include "ts/Support/Deadline.h"
#include "ts/Support/Random.h"
#include "llvm/Support/FormatVariadic.h"
#include <atomic>
#include <cmath>
#include <mutex>
#include <thread>

using namespace ts;
using namespace ts::tnum;

std::vector<Tnum> tnum::listTnums(unsigned Width) {
  std::vector<Tnum> All{Tnum::of({Width, 0})};
  for (unsigned Position = 0; Position < Width; ++Position) {
    MachineWord Bit(Width, uint64_t(1) << Position);
    size_t Lower = All.size();
    for (size_t I = 0; I < Lower; ++I)
      All.push_back({All[I].Value | Bit, All[I].Mask});
    for (size_t I = 0; I < Lower; ++I)
      All.push_back({All[I].Value, All[I].Mask | Bit});
  }
  return All;
}

namespace {
/// The truth about one left operand and every right operand. The results for an
/// operand with an unknown bit are those of its two halves, which come earlier,
/// so each takes one union.
class TruthRow {
public:
  TruthRow(Operator O, Tnum A, ArrayRef<Tnum> Operands);
  Truth operator[](size_t Column) const;

private:
  size_t WordsPerSet;
  /// For each column, a bit for each result.
  std::vector<uint64_t> Sets;
  std::vector<Tnum> Best;
};

class Measurement {
public:
  Measurement(const PrecisionOptions &Options,
              std::vector<Contender> Contenders)
      : Options(Options), Contenders(std::move(Contenders)), Report{Options} {}
  PrecisionReport run();

private:
  void inParallel(size_t NumTasks,
                  function_ref<void(size_t, Scoreboard &)> Task);
  void judgeAllPairs();
  void judgeAllInclusions();
  void judgeAllOperands();
  void judgeAllIntervals();
  void judgeSamples();
  void timeContenders();

  const PrecisionOptions &Options;
  std::vector<Contender> Contenders;
  PrecisionReport Report;
};
} // namespace

TruthRow::TruthRow(Operator O, Tnum A, ArrayRef<Tnum> Operands)
    : WordsPerSet(llvm::divideCeil(1U << A.getWidth(), 64)),
      Sets(WordsPerSet * Operands.size()), Best(Operands.size(), A.getEmpty()) {
  std::vector<MachineWord> Members = listMembers(A);
  for (size_t Column = 0; Column < Operands.size(); ++Column) {
    Tnum B = Operands[Column];
    uint64_t *Set = &Sets[Column * WordsPerSet];
    if (B.Mask.isZero()) {
      for (MachineWord X : Members)
        forEachResult(O, X, B.Value, [&](MachineWord Z) {
          Set[Z.getUnsigned() / 64] |= uint64_t(1) << Z.getUnsigned() % 64;
          Best[Column] = Best[Column].join(Tnum::of(Z));
        });
      continue;
    }
    size_t Stride = 1;
    for (int Left = std::countr_zero(B.Mask.getUnsigned()); Left; --Left)
      Stride *= 3;
    for (size_t Half : {Column - Stride, Column - 2 * Stride}) {
      Best[Column] = Best[Column].join(Best[Half]);
      for (size_t I = 0; I < WordsPerSet; ++I)
        Set[I] |= Sets[Half * WordsPerSet + I];
    }
  }
}

Truth TruthRow::operator[](size_t Column) const {
  unsigned Count = 0;
  for (uint64_t Bits : ArrayRef(Sets).slice(Column * WordsPerSet, WordsPerSet))
    Count += std::popcount(Bits);
  return {Best[Column],
          Count == 0 || Count == 1U << countUnknownBits(Best[Column])};
}

static Truth truthOf(const Image &Real) { return {Real.Best, Real.isExact()}; }

void Measurement::inParallel(size_t NumTasks,
                             function_ref<void(size_t, Scoreboard &)> Task) {
  std::atomic<size_t> Next = 0;
  size_t NumDone = 0;
  std::mutex Lock;
  auto Work = [&] {
    for (size_t Index; (Index = Next++) < NumTasks;) {
      Scoreboard Board(Options, Contenders);
      Task(Index, Board);
      std::lock_guard Guard(Lock);
      Board.addTo(Report);
      if (Options.OnProgress)
        Options.OnProgress(static_cast<double>(++NumDone) / NumTasks);
    }
  };
  std::vector<std::jthread> Others;
  while (Others.size() + 1 < std::min<size_t>(Options.Threads, NumTasks))
    Others.emplace_back(Work);
  Work();
}

void Measurement::judgeAllPairs() {
  std::vector<Tnum> Operands = listTnums(Options.Width);
  size_t Mapped = 0;
  if (Options.Subject == Operator::Mul && Options.Variants.empty())
    Mapped = std::ranges::find(Contenders, getName(MulVariant::Split),
                               &Contender::Name) -
             Contenders.begin();
  if (unsigned Side = Operands.size(); Options.KeepsMap)
    Report.Map = {Contenders[Mapped].Name, Side,
                  std::vector<uint8_t>(Side * Side)};

  inParallel(Operands.size(), [&](size_t Row, Scoreboard &Board) {
    TruthRow Truths(Options.Subject, Operands[Row], Operands);
    for (auto [Column, B] : llvm::enumerate(Operands)) {
      Truth Real = Truths[Column];
      Board.judge(Operands[Row], B, Real);
      if (Options.KeepsMap)
        Report.Map.Grades[Row * Operands.size() + Column] =
            Board.getGrade(Mapped, Real);
    }
  });
}

/// Inclusion is scored as a set: A if it holds, and otherwise nothing.
void Measurement::judgeAllInclusions() {
  std::vector<Tnum> Operands = listTnums(Options.Width);
  inParallel(Operands.size(), [&](size_t Row, Scoreboard &Board) {
    Tnum A = Operands[Row];
    TruthRow Common(Operator::Intersect, A, Operands);
    for (auto [Column, B] : llvm::enumerate(Operands))
      Board.judge(A.unless(!B.includes(A)),
                  {A.unless(Common[Column].Best != A), true});
  });
}

/// Truncation keeps the lower half, and extension doubles the width.
void Measurement::judgeAllOperands() {
  Operator O = Options.Subject;
  unsigned ResultWidth = getShape(O) != Shape::Cast ? Options.Width
                         : O == Operator::Trunc     ? (Options.Width + 1) / 2
                                                    : 2 * Options.Width;
  Tnum Target = Tnum::of({ResultWidth, 0});
  inParallel(1, [&](size_t, Scoreboard &Board) {
    for (Tnum A : listTnums(Options.Width))
      Board.judge(A, Target, truthOf(Image::of(O, A, Target)));
  });
}

void Measurement::judgeAllIntervals() {
  uint64_t End = uint64_t(1) << Options.Width;
  inParallel(End, [&](size_t Start, Scoreboard &Board) {
    MachineWord Low(Options.Width, Start);
    Tnum Best = Tnum::of(Low);
    if (Options.Subject == Operator::Const)
      return Board.judge(Best, truthOf(Image::of(Options.Width, {Start})));
    for (uint64_t High = Start; High < End; ++High) {
      Best = Best.join(Tnum::of(Low.constant(High)));
      Board.judge(Tnum::range(Low, Low.constant(High)),
                  {Best, High - Start + 1 == 1U << countUnknownBits(Best)});
    }
  });
}

void Measurement::judgeSamples() {
  constexpr uint64_t Batch = 1000;
  unsigned Bits = Options.OperandBits ? Options.OperandBits : Options.Width;
  inParallel(llvm::divideCeil(Options.Samples, Batch), [&](size_t Index,
                                                           Scoreboard &Board) {
    Random Dice(Random(Options.Seed).next() + Index);
    auto Draw = [&] {
      uint64_t Mask = 0;
      for (unsigned Left = Options.Unknowns; Left; --Left)
        Mask |= uint64_t(1) << Dice.below(Bits);
      return Tnum::blur({Bits, Dice.next()}, {Bits, Mask})
          .zextOrTrunc(Options.Width);
    };
    for (uint64_t Left = std::min(Batch, Options.Samples - Index * Batch); Left;
         --Left) {
      Tnum A = Draw(), B = Draw();
      Board.judge(A, B, truthOf(Image::of(Options.Subject, A, B)));
    }
  });
}

void Measurement::timeContenders() {
  constexpr size_t NumCalls = 4096;
  Random Dice(Options.Seed);
  std::vector<Tnum> Operands;
  while (Operands.size() <= NumCalls) {
    std::string Trits;
    while (Trits.size() < Options.Width)
      Trits += "01?"[Dice.below(3)];
    Operands.push_back(*parseTnum(Trits));
  }
  for (auto [C, S] : llvm::zip(Contenders, Report.Scores)) {
    ProductMemo Memo;
    Stopwatch Clock;
    for (size_t I = 0; I < NumCalls; ++I)
      C.Apply(Operands[I], Operands[I + 1], Memo);
    S.Nanoseconds = Clock.seconds() * 1e9 / NumCalls;
  }
}

PrecisionReport Measurement::run() {
  if (Options.Samples) {
    judgeSamples();
    timeContenders();
  } else if (getShape(Options.Subject) == Shape::Binary) {
    judgeAllPairs();
  } else if (getShape(Options.Subject) != Shape::Other) {
    judgeAllOperands();
  } else if (Options.Subject == Operator::Subset) {
    judgeAllInclusions();
  } else {
    judgeAllIntervals();
  }
  return std::move(Report);
}

/// Why \p Options cannot be met, or nothing.
static std::string findObstacle(const PrecisionOptions &Options) {
  StringRef Name = getName(Options.Subject);
  if ((Options.Samples || Options.KeepsMap) &&
      getShape(Options.Subject) != Shape::Binary)
    return llvm::formatv(
        "{0} an operator that takes two tnums to a tnum, which '{1}' is not",
        Options.Samples ? "sampling needs" : "a plot needs", Name);
  if (Options.ChecksMonotonicity && getShape(Options.Subject) == Shape::Other)
    return llvm::formatv("monotonicity is not checked for '{0}'", Name);
  if (Options.KeepsMap && (Options.Samples || Options.Width > MaxMapWidth))
    return llvm::formatv(
        "a plot shows every pair, and is limited to a width of {0}",
        MaxMapWidth);
  if (!Options.Samples && Options.Width > MaxExhaustiveWidth)
    return llvm::formatv("a width of {0} has {1:e2} pairs of tnums; go through "
                         "all up to a width of {2}, or give -samples",
                         Options.Width, std::pow(9.0, Options.Width),
                         MaxExhaustiveWidth);
  if (Options.Unknowns > MaxSampledUnknowns)
    return llvm::formatv("a sampled operand may have at most {0} unknown bits",
                         MaxSampledUnknowns);
  if (Options.OperandBits > Options.Width)
    return llvm::formatv("operands of {0} bits do not fit a width of {1}",
                         Options.OperandBits, Options.Width);
  return "";
}

Expected<PrecisionReport>
tnum::measurePrecision(const PrecisionOptions &Options) {
  if (std::string Obstacle = findObstacle(Options); !Obstacle.empty())
    return llvm::createStringError(Obstacle);
  Expected<std::vector<Contender>> Contenders = chooseContenders(Options);
  if (!Contenders)
    return Contenders.takeError();
  return Measurement(Options, std::move(*Contenders)).run();
}
