//===- FunctionLemmas.h - What is proved about a user's operator ----------===//
#ifndef TS_LIB_TNUM_FUNCTIONLEMMAS_H
#define TS_LIB_TNUM_FUNCTIONLEMMAS_H

#include "KernelFunction.h"
#include "KernelOperators.h"

namespace ts::tnum {
/// Adds to \p T the lemmas that make \p F the operator \p Meaning.
Error stateFunction(Theory &T, const KernelFunction &F,
                    const KernelOperator &Meaning);
/// Likewise, where the meaning is a function on words. Operands on which that
/// is not defined are left out.
Error stateFunction(Theory &T, const KernelFunction &F,
                    const KernelFunction &Meaning);
} // namespace ts::tnum

#endif // TS_LIB_TNUM_FUNCTIONLEMMAS_H
