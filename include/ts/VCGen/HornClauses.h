//===- HornClauses.h - A function as Horn clauses ---------------*- C++ -*-===//
#ifndef TS_VCGEN_HORNCLAUSES_H
#define TS_VCGEN_HORNCLAUSES_H

#include "ts/SMT/Horn.h"
#include "ts/VCGen/VerificationCondition.h"

namespace ts {
/// One predicate for each loop, by index, over its entry in \p States, which
/// must cover findLoopStates(). The clauses have a solution exactly when no run
/// fails an assertion.
HornSystem encodeHornClauses(const LoopNest &Nest, TermBuilder &Terms,
                             const LoopVocabularies &States);
} // namespace ts

#endif // TS_VCGEN_HORNCLAUSES_H
