//===- Concatenation.h - Words that are made of parts -----------*- C++ -*-===//
#ifndef TS_LIB_EQUIV_CONDITIONS_CONCATENATION_H
#define TS_LIB_EQUIV_CONDITIONS_CONCATENATION_H

#include "ts/SMT/Term.h"
#include <map>

namespace ts::equiv {
/// By the position of their lowest bit. Between them are zeros.
using Pieces = std::map<unsigned, Term>;
/// Empty unless \p T has several pieces, which do not overlap.
Pieces getPieces(Term T);

/// Adjacent elements of an array, read as one word in either order.
struct Word {
  Term Array, FirstIndex;
  unsigned Count;
};
std::optional<Word> matchWord(Term T);
/// Whether it is that, or is made of answers, as a field that was read is.
bool isWord(Term T);

/// `A == B` part by part, if the two are concatenations of parts of the same
/// widths, or one is a constant. Otherwise null.
Term splitEquality(TermBuilder &Terms, Term A, Term B);
} // namespace ts::equiv

#endif // TS_LIB_EQUIV_CONDITIONS_CONCATENATION_H
