//===- Slips.h - Habits from other languages --------------------*- C++ -*-===//
#ifndef TS_LIB_FRONTEND_TINYSCRIPT_SLIPS_H
#define TS_LIB_FRONTEND_TINYSCRIPT_SLIPS_H

#include "Lexer.h"

namespace ts::tinyscript {
/// What the author probably meant by \p T, which cannot stand where it does; or
/// nothing.
std::string explainSlip(const Token &T);
} // namespace ts::tinyscript

#endif // TS_LIB_FRONTEND_TINYSCRIPT_SLIPS_H
