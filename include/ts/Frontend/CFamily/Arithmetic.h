//===- Arithmetic.h - C's integer operators, with their checks --*- C++ -*-===//
#ifndef TS_FRONTEND_CFAMILY_ARITHMETIC_H
#define TS_FRONTEND_CFAMILY_ARITHMETIC_H

#include "ts/Frontend/CFamily/Dialect.h"
#include "ts/IR/IRBuilder.h"

namespace ts {
/// Emits operators through a builder, each after the assertions that -check
/// asks of it.
class Arithmetic {
public:
  Arithmetic(IRBuilder &B, CheckSet Checks, bool IsUnchecked = false)
      : B(B), Checks(IsUnchecked ? CheckSet() : Checks),
        IsUnchecked(IsUnchecked) {}

  /// Whether \p V, a Boolean or an integer, is not zero.
  Value *truth(Value *V);
  /// Wraps or extends. A Boolean becomes 0 or 1.
  Value *convert(Value *V, bool IsSigned, Type To);
  /// \p O is a signed comparison, Add, Sub, Mul, Div, Rem, And, Or or Xor.
  Value *apply(Op O, Value *Left, Value *Right, bool IsSigned);
  Value *negate(Value *V, bool IsSigned);
  /// \p Count may have any type.
  Value *shift(bool IsLeft, Value *V, bool IsSigned, Value *Count,
               bool CountIsSigned);
  /// Whether 0 <= V < Limit.
  Value *isBelow(Value *V, bool IsSigned, uint64_t Limit);
  void checkIndex(Value *Index, bool IsSigned, uint64_t Length,
                  bool MayBePastEnd = false);
  /// \p Length is signed, and not negative.
  void checkIndex(Value *Index, bool IsSigned, Value *Length);
  /// Of an array whose length is variable.
  void checkLength(Value *Length, bool IsSigned);
  /// That \p To, which C made of \p From unasked, is the same number.
  void checkConversion(Value *From, bool FromIsSigned, Value *To,
                       bool ToIsSigned);
  /// Asserts \p Holds where what is being emitted counts.
  void check(Value *Holds, AssertKind Kind, const Twine &Message);

  /// Emits, with no branch, an operand that has no effects and counts only if
  /// \p Condition is \p Wanted.
  Value *speculate(Value *Condition, bool Wanted, function_ref<Value *()> Emit);
  Value *withoutChecks(function_ref<Value *()> Emit);
  /// Whether nothing that is emitted now may fail, as within withoutChecks.
  bool isUnchecked() const { return IsUnchecked; }

private:
  void checkUnsignedOverflow(Op O, Value *Left, Value *Right);
  void checkOverflow(Op O, Value *Left, Value *Right);

  IRBuilder &B;
  CheckSet Checks;
  bool IsUnchecked;
  SmallVector<std::pair<Value *, bool>> Guards;
};
} // namespace ts

#endif // TS_FRONTEND_CFAMILY_ARITHMETIC_H
