//===- Operation.h - The operations of terms and of the IR ------*- C++ -*-===//
#ifndef TS_SMT_OPERATION_H
#define TS_SMT_OPERATION_H

#include "ts/SMT/Sort.h"
#include "ts/Support/BigInt.h"

namespace ts {
/// Every operation is total. On `iN` each means what it does in SMT-LIB, and
/// the unprefixed ones are signed. On `int`, x / 0 is 0 and x % 0 is x.
enum class Op : uint8_t {
#define TS_OPERATION(Id, Name, Signature) Id,
#include "ts/SMT/Operations.def"
};

StringRef getName(Op O);
std::optional<Op> findOperation(StringRef Name);
unsigned getArity(Op O);
bool isComparison(Op O);
/// Whether it extends or truncates an integer.
bool isConversion(Op O);
/// Whether it reads or makes an `iN` as a floating-point number.
inline bool isOnFloats(Op O) { return O >= Op::FAdd; }
/// Whether the result's sort must be stated, as the operand does not imply it.
inline bool statesResult(Op O) { return isConversion(O) || O >= Op::FResize; }
/// The extension that keeps the number which a value of \p S is shown as.
inline Op getShownExtension(Sort S) {
  return S.isBool() || S.isShownUnsigned() ? Op::ZExt : Op::SExt;
}

/// The sort of \p O on \p Operands, or void if it does not apply to them.
/// \p Target is the stated result of a conversion.
Sort inferSort(Op O, ArrayRef<Sort> Operands, Sort Target = {});

/// Brings \p Value into the form in which values of \p S are held: 0 or 1 for
/// a Boolean, and the signed reading for an `iN`.
BigInt normalize(Sort S, const BigInt &Value);

/// The one definition of each operation, on normalised values. \p Operand is
/// the sort of \p A. A unary operation ignores \p B, and Ite and Write are not
/// covered.
BigInt evaluate(Op O, Sort Result, Sort Operand, const BigInt &A,
                const BigInt &B);
} // namespace ts

#endif // TS_SMT_OPERATION_H
