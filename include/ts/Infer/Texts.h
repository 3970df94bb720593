//===- Texts.h - Buffers that are worth a try -------------------*- C++ -*-===//
#ifndef TS_INFER_TEXTS_H
#define TS_INFER_TEXTS_H

#include "ts/IR/Module.h"
#include "ts/Support/Random.h"

namespace ts {
/// Makes and changes arrays as a fuzzer does its inputs, from the bytes that a
/// program compares with.
class TextGenerator {
public:
  explicit TextGenerator(const Module &M);

  static bool suits(Sort S) { return S.isArray() && S.getWidth() == 8; }
  BigInt draw(Random &Dice, Sort S) const;
  /// Changes, inserts or removes a byte near the start.
  BigInt mutate(Random &Dice, Sort S, const BigInt &Array) const;

private:
  int64_t drawByte(Random &Dice) const;

  /// From tests of equality, and of order.
  std::vector<int64_t> Marks, Limits;
};
} // namespace ts

#endif
