//===- Infix.h - Terms in the syntax of source code -------------*- C++ -*-===//
#ifndef TS_SMT_INFIX_H
#define TS_SMT_INFIX_H

#include "ts/SMT/Term.h"

namespace ts {
/// \p T with the operators that Tinyscript and C share, for people to read.
/// \p NameOf spells a variable.
std::string formatInfix(TermBuilder &Terms, Term T,
                        function_ref<std::string(Term)> NameOf);

/// \p T as it stands and in full, down to the terms that \p NameOf names. That
/// gives nothing for the others.
std::string formatAsWritten(TermBuilder &Terms, Term T,
                            function_ref<std::string(Term)> NameOf);
} // namespace ts

#endif // TS_SMT_INFIX_H
