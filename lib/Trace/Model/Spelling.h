//===- Spelling.h - Terms and actions in the syntax of models ---*- C++ -*-===//
#ifndef TS_LIB_TRACE_MODEL_SPELLING_H
#define TS_LIB_TRACE_MODEL_SPELLING_H

#include "Model/Interaction.h"

namespace ts::trace {
/// \p Text with each run of white space outside strings made one space.
std::string squeeze(StringRef Text);

/// \p Text, a value of type \p Ty, in quotes if it is a string.
std::string spellText(StringRef Text, Type Ty);

/// "(a, b)", or nothing if there are no \p Arguments.
std::string parenthesize(ArrayRef<std::string> Arguments);

/// "[x > 0]" and "{x := 1}", one for each statement.
std::vector<std::string> spellBlocks(ArrayRef<Statement> Statements);

/// "m(#, x + 1)", as it was written.
std::string spellCall(const Model &M, const Action &A);

/// "a!m(3, #1)", with the given values, or else with the written arguments.
std::string spellAction(const Model &M, const Algebra &Values, const Action &A,
                        List<Term> Arguments);

/// \p I on indented lines, cut short after \p MaxLines.
std::vector<std::string> spellTerm(const Model &M, const Algebra &Values,
                                   Interaction I, size_t MaxLines);

/// The name of \p Variable in the scope instance \p Instance, or in none if 0.
std::string spellVariable(const Model &M, unsigned Variable, unsigned Instance);
} // namespace ts::trace

#endif // TS_LIB_TRACE_MODEL_SPELLING_H
