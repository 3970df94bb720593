//===- Text.cpp - Users' text, made safe to show --------------------------===//

#include "ts/Support/Text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/Unicode.h"

using namespace llvm;

std::string ts::printable(StringRef Text) {
  StringRef Plain = Text.take_front(
      find_if_not(Text, [](char C) { return isPrint(C); }) - Text.begin());
  std::string Result = Plain.str();
  for (const UTF8 *Next = Plain.bytes_end(); Next != Text.bytes_end();) {
    const UTF8 *Start = Next;
    UTF32 Code;
    if (isPrint(*Next)) {
      Result += static_cast<char>(*Next++);
    } else if (convertUTF8Sequence(&Next, Text.bytes_end(), &Code,
                                   strictConversion) != conversionOK) {
      Result += "<" + utohexstr(*Start) + ">";
      Next = Start + 1;
    } else if (sys::unicode::isPrintable(Code) &&
               !sys::unicode::isFormatting(Code)) {
      Result.append(Start, Next);
    } else {
      std::string Hex = utohexstr(Code);
      Result += "<U+" + std::string(Hex.size() < 4 ? 4 - Hex.size() : 0, '0') +
                Hex + ">";
    }
  }
  return Result;
}

/// Word processors and web pages leave these, and they look like a plain space.
static bool isTypographicSpace(StringRef Text) {
  return Text == "\u00A0" || Text == "\u202F" || Text == "\u205F" ||
         Text == "\u3000" ||
         (Text.size() == 3 && Text >= "\u2000" && Text <= "\u200A");
}

std::string ts::quote(StringRef Text) {
  if (isTypographicSpace(Text))
    return "'" + Text.str() + "' (a no-break or typographic space)";
  constexpr size_t Longest = 64;
  return "'" + printable(Text.take_front(Longest)) +
         (Text.size() > Longest ? "...'" : "'");
}

std::string ts::toUTF8(StringRef Text) {
  return json::isUTF8(Text) ? Text.str() : json::fixUTF8(Text);
}

StringRef ts::firstCharacter(StringRef Text) {
  return Text.take_front(getNumBytesForUTF8(Text.front()));
}

std::string ts::countOf(uint64_t Count, StringRef Noun) {
  return (Twine(Count) + " " + Noun + (Count == 1 ? "" : "s")).str();
}
