//===- ExprParser.h - Read and type-check expressions -----------*- C++ -*-===//
#ifndef TS_LIB_TRACE_READERS_EXPRPARSER_H
#define TS_LIB_TRACE_READERS_EXPRPARSER_H

#include "Readers/Scanner.h"

namespace ts::trace {
/// Reads an expression, which must suit \p Wanted unless an error has left that
/// unknown. `$` refers to \p Visible, and is an error if that is null.
Expr parseExpr(Scanner &In, Model &M, std::optional<Type> Wanted,
               const Message *Visible);

/// Likewise, but also accepts `#`.
Expr parseValue(Scanner &In, Model &M, std::optional<Type> Wanted,
                const Message *Visible);
} // namespace ts::trace

#endif // TS_LIB_TRACE_READERS_EXPRPARSER_H
