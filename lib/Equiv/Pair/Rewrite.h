//===- Rewrite.h - Cheaper forms of operations ------------------*- C++ -*-===//
#ifndef TS_LIB_EQUIV_PAIR_REWRITE_H
#define TS_LIB_EQUIV_PAIR_REWRITE_H

#include "ts/SMT/Term.h"

namespace ts::equiv {
/// Like TermBuilder::apply, but makes more equal terms the same, and spares the
/// solver the dividers that it does not need.
Term applyRewriting(TermBuilder &Terms, Op O, ArrayRef<Term> Operands,
                    Sort Target = {});
} // namespace ts::equiv

#endif // TS_LIB_EQUIV_PAIR_REWRITE_H
