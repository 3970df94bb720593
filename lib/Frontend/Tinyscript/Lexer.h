//===- Lexer.h - The tokens of Tinyscript -----------------------*- C++ -*-===//
#ifndef TS_LIB_FRONTEND_TINYSCRIPT_LEXER_H
#define TS_LIB_FRONTEND_TINYSCRIPT_LEXER_H

#include "ts/Support/LLVM.h"

namespace ts::tinyscript {
enum class TokenKind : uint8_t {
  End,
  Unknown,
  Name,
  Number,
  Skip,
  Abort,
  Output,
  If,
  Then,
  Else,
  Endif,
  While,
  Do,
  Done,
  True,
  False,
  Assign,
  Semicolon,
  Open,
  Close,
  Plus,
  Minus,
  Times,
  Equal,
  NotEqual,
  Less,
  LessEqual,
  Greater,
  GreaterEqual,
  Not,
  And,
  Or,
  Implies
};

struct Token {
  TokenKind Kind = TokenKind::End;
  StringRef Text;

  bool is(TokenKind K) const { return Kind == K; }
  bool isKeyword() const {
    return Kind >= TokenKind::Skip && Kind <= TokenKind::False;
  }
};

/// Drops the next token, and the space and comments before it, from \p Rest.
Token takeToken(StringRef &Rest);
} // namespace ts::tinyscript

#endif // TS_LIB_FRONTEND_TINYSCRIPT_LEXER_H
