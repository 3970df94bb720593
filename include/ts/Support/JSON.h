//===- JSON.h - Reading JSON from strangers ---------------------*- C++ -*-===//
#ifndef TS_SUPPORT_JSON_H
#define TS_SUPPORT_JSON_H

#include "ts/Support/BigInt.h"
#include "llvm/Support/JSON.h"

namespace ts {
namespace json = llvm::json;

/// Parses \p Text, which starts on line \p FirstLine of \p File. An error gives
/// the place but no excerpt, since the text may hold secrets.
Expected<json::Value> parseJSON(StringRef Text, StringRef File,
                                unsigned FirstLine = 1);

/// Reads a decimal string, or a JSON number that is exactly an integer.
std::optional<BigInt> readInteger(const json::Value &V);
} // namespace ts

#endif // TS_SUPPORT_JSON_H
