//===- JSON.h - Reading JSON from strangers ---------------------*- C++ -*-===//
#ifndef TS_SUPPORT_JSON_H
#define TS_SUPPORT_JSON_H

#include "ts/Support/BigInt.h"
#include "ts/Support/SourceFile.h"
#include "llvm/Support/JSON.h"

namespace ts {
namespace json = llvm::json;

/// Parses \p Text, which starts on line \p FirstLine of \p File. An error gives
/// the place but no excerpt, since the text may hold secrets.
Expected<json::Value> parseJSON(StringRef Text, StringRef File,
                                unsigned FirstLine = 1);

/// Refuses an object in \p Text, which is JSON, that has a key twice. Parsers
/// differ on which of the two counts.
Error checkKeysAreUnique(StringRef Text, StringRef File);

/// Parses \p Piece, a part of the text of \p Source, and checks its keys.
Expected<json::Value> parseJSONIn(const SourceFile &Source, StringRef Piece);

/// One member of an object. \p KeyText and \p Value are parts of the source.
struct JSONMember {
  std::string Key;
  StringRef KeyText, Value;
};

/// Visits the members of \p Object, a part of the text of \p Source, without
/// parsing their values: a parsed object takes a hundred times its size.
Error forEachMember(const SourceFile &Source, StringRef Object,
                    function_ref<Error(const JSONMember &)> Visit);

/// Reads a decimal string, or a JSON number that is exactly an integer.
std::optional<BigInt> readInteger(const json::Value &V);
} // namespace ts

#endif // TS_SUPPORT_JSON_H
