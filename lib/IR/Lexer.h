//===- Lexer.h - The tokens of .tsir ----------------------------*- C++ -*-===//
#ifndef TS_LIB_IR_LEXER_H
#define TS_LIB_IR_LEXER_H

#include "ts/Support/Diagnostics.h"

namespace ts::tsir {
struct Token {
  enum Kind : uint8_t {
    EndOfFile,
    EndOfLine,
    Invalid,
    Word,
    Number,
    /// In hexadecimal.
    Address,
    String,
    Punctuation,
    // Names, by their sigil: @ $ % ^.
    GlobalName,
    LocalName,
    ValueName,
    BlockName
  };
  Kind TheKind = EndOfFile;
  StringRef Spelling;
  /// A name less its sigil, or a string, with escapes resolved.
  std::string Text;
};

/// Reports its own errors, and then gives an Invalid token.
class Lexer {
public:
  Lexer(const SourceFile &Source, Diagnostics &Diags)
      : Rest(Source.getText()), Diags(Diags) {}
  Token next();

private:
  Token::Kind scan(std::string &Text);
  bool scanString(std::string &Text);
  StringRef takeWhile(function_ref<bool(char)> Wanted);

  StringRef Rest;
  Diagnostics &Diags;
};
} // namespace ts::tsir

#endif // TS_LIB_IR_LEXER_H
