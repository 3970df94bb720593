//===- Text.h - Users' text, made safe to show ------------------*- C++ -*-===//
#ifndef TS_SUPPORT_TEXT_H
#define TS_SUPPORT_TEXT_H

#include "ts/Support/LLVM.h"
#include <string>

namespace ts {
/// \p Text on one line that cannot steer a terminal: control and formatting
/// characters become <U+001B>, and bytes that are not UTF-8 become <FF>.
std::string printable(StringRef Text);

/// \p Text in single quotes, cut short if it is long.
std::string quote(StringRef Text);

/// \p Text as valid UTF-8, which JSON needs.
std::string toUTF8(StringRef Text);

/// The bytes of the first character of \p Text, which is not empty.
StringRef firstCharacter(StringRef Text);

/// "1 step", "2 steps".
std::string countOf(uint64_t Count, StringRef Noun);
} // namespace ts

#endif // TS_SUPPORT_TEXT_H
