//===- Samples.h - States that runs showed at a header ----------*- C++ -*-===//
#ifndef TS_INFER_SAMPLES_H
#define TS_INFER_SAMPLES_H

#include "ts/Infer/InputGenerator.h"
#include "ts/Infer/LoopView.h"
#include <unordered_map>

namespace ts {
/// A table with a row for each state, and a column for any term over their
/// variables.
class Samples {
public:
  using Column = std::vector<BigInt>;
  using Rows = std::vector<unsigned>;

  void add(ArrayRef<Term> Variables, ArrayRef<BigInt> State);
  size_t size() const { return NumRows; }
  const Column &operator[](Term T);

  /// In ascending order.
  Column getDistinctValues(Term T);
  Rows getAllRows() const;
  Rows getRowsWhere(Term Condition);
  bool holds(Term Formula, const Rows &Where);
  bool holds(Term Formula) { return !llvm::is_contained((*this)[Formula], 0); }

  /// Roughly how many operations on numbers were spent on this table.
  uint64_t NumOperations = 0;

private:
  size_t NumRows = 0;
  std::unordered_map<Term, Column> Columns;
};

/// Usual runs show the laws of a loop, and extreme ones where wrapping breaks
/// them.
enum class Sampling { Usual, Extreme };

/// A place at which runs are watched, and the variable for each value there.
struct Probe {
  const Instruction *Where;
  std::vector<Term> Variables;
  std::vector<const Value *> Values;
};

/// One table for each probe, from runs on small and on likely inputs. \p M is
/// the problem's module, or a copy with the same inputs.
std::vector<Samples> sampleStates(Problem &P, const Module &M,
                                  ArrayRef<Probe> Probes,
                                  InputGenerator &Generator, Budget B,
                                  Sampling Kind);
/// The same, at the header of each view.
std::vector<Samples> sampleLoops(Problem &P, ArrayRef<LoopView> Views,
                                 InputGenerator &Generator, Budget B,
                                 Sampling Kind);
} // namespace ts

#endif // TS_INFER_SAMPLES_H
