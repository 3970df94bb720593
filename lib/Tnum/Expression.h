//===- Expression.h - The calculator's syntax -------------------*- C++ -*-===//
#ifndef TS_LIB_TNUM_EXPRESSION_H
#define TS_LIB_TNUM_EXPRESSION_H

#include "ts/Support/Diagnostics.h"
#include "ts/Tnum/Operators.h"

namespace ts::tnum {
struct Expression {
  enum Kind { Literal, Number, Empty, Set, Operation };

  Kind Form;
  /// The literal, the number, or the operator's token.
  StringRef Text;
  Operator Applied = Operator::Const;
  std::vector<Expression> Operands;
  /// A number's magnitude and sign.
  uint64_t Magnitude = 0;
  bool IsNegative = false;
};

/// \returns nothing after an error. Literals are not checked yet, since a shift
/// also takes a decimal count.
std::optional<Expression> parseExpression(StringRef Text, Diagnostics &Diags);

/// The infix or prefix symbol of \p O, or nothing.
StringRef getSymbol(Operator O);
} // namespace ts::tnum

#endif // TS_LIB_TNUM_EXPRESSION_H
