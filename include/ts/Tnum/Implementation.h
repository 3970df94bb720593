//===- Implementation.h - A user's own operator, in C -----------*- C++ -*-===//
#ifndef TS_TNUM_IMPLEMENTATION_H
#define TS_TNUM_IMPLEMENTATION_H

#include "ts/Frontend/C/Request.h"
#include "ts/Tnum/Lemma.h"
#include "ts/Tnum/Operators.h"

namespace ts::tnum {
/// Adds to \p T the lemmas that make a function in \p Source a sound and,
/// unless it multiplies, an optimal \p O. The function is the entry in \p
/// Options, or else has the name that Linux gives it. Its words have 64 bits,
/// of which the operands use as many as the theory has.
Error stateImplementation(Theory &T, Operator O, const SourceFile &Source,
                          c::CompileOptions Options);
} // namespace ts::tnum

#endif // TS_TNUM_IMPLEMENTATION_H
