//===- Tinyscript.h - Tinyscript to IR --------------------------*- C++ -*-===//
#ifndef TS_FRONTEND_TINYSCRIPT_TINYSCRIPT_H
#define TS_FRONTEND_TINYSCRIPT_TINYSCRIPT_H

#include "ts/IR/Module.h"

namespace ts::tinyscript {
/// The variable that `output` assigns.
inline constexpr StringRef OutputVariable = "#stdout";

/// Lowers a script to one function over a global slot for each variable.
/// Nothing is folded, and every statement is kept.
Expected<std::unique_ptr<Module>> lowerScript(const SourceFile &Source);

/// Gives the slot that a test reads for \p Variable, which stands inside
/// `old(...)` or not.
using SlotResolver = function_ref<Slot *(Slot &Variable, bool IsOld)>;

/// Makes \p Test, which has no blocks yet, return the value of a test. Its
/// arguments hide the globals of their names, and names that are new to its
/// module become inputs. Without \p Resolve, `old(...)` is an error.
Error lowerTest(const SourceFile &Source, Function &Test,
                SlotResolver Resolve = nullptr);
/// The same for a term or a test. The function returns a test as 1 or 0.
Error lowerExpression(const SourceFile &Source, Function &F);

/// The pieces of \p Test that `&&` joins at its top, without their parentheses.
std::vector<StringRef> splitConjuncts(StringRef Test);
/// The tokens of \p Text, without its space and comments.
std::vector<StringRef> splitTokens(StringRef Text);
/// The variables that \p Test names, each once.
std::vector<StringRef> findNames(StringRef Test);
/// Whether \p A and \p B differ only in space, comments and outer parentheses.
bool isSameText(StringRef A, StringRef B);

/// Whether \p Text can name a variable.
bool isName(StringRef Text);
} // namespace ts::tinyscript

#endif // TS_FRONTEND_TINYSCRIPT_TINYSCRIPT_H
