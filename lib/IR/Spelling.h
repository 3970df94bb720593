//===- Spelling.h - The words of .tsir --------------------------*- C++ -*-===//
#ifndef TS_LIB_IR_SPELLING_H
#define TS_LIB_IR_SPELLING_H

#include "ts/IR/Module.h"

namespace ts::tsir {
/// The word that starts an instruction, other than an Apply.
StringRef getMnemonic(Opcode Code);
/// The words that may follow it, by variant. One that is not written is empty.
ArrayRef<StringRef> getVariants(Opcode Code);
/// The word that starts a function.
StringRef getKeyword(FunctionKind Kind);
std::optional<FunctionKind> findFunctionKind(StringRef Keyword);

/// Whether \p C may stand in a name that has no quotes.
bool isNameCharacter(char C);
} // namespace ts::tsir

#endif // TS_LIB_IR_SPELLING_H
