//===- Lexer.h - The tokens of SimpleC --------------------------*- C++ -*-===//
#ifndef TS_LIB_FRONTEND_SIMPLEC_LEXER_H
#define TS_LIB_FRONTEND_SIMPLEC_LEXER_H

#include "ts/Support/Diagnostics.h"

namespace ts::simplec {
struct Token {
  /// A symbol is a keyword or punctuation.
  enum { Name, Number, Symbol, End } Kind;
  StringRef Text;
};

/// The last token is End. On an error, that is where the error is.
std::vector<Token> tokenize(const SourceFile &Source, Diagnostics &Diags);
} // namespace ts::simplec

#endif // TS_LIB_FRONTEND_SIMPLEC_LEXER_H
