//===- Hints.h - Names for the functions of a stripped file -----*- C++ -*-===//
#ifndef TS_FRONTEND_ELF_HINTS_H
#define TS_FRONTEND_ELF_HINTS_H

#include "ts/Frontend/ELF/Image.h"
#include "ts/Support/SourceFile.h"

namespace ts::elf {
/// Adds the functions that \p Hints names, as CSV or JSON, to \p Target. One is
/// Thumb code if its address is odd; otherwise the file's own symbols decide,
/// or failing them \p DefaultsToThumb.
Error addHints(Image &Target, const SourceFile &Hints, bool DefaultsToThumb);
/// If \p Spelling is an address in the code, as "0x8000", makes it also a name
/// of the function there. Of two, as "0x8000:0x8010", \p IsSecond picks one.
void nameByAddress(Image &Target, StringRef Spelling, bool IsSecond,
                   bool DefaultsToThumb);
} // namespace ts::elf

#endif // TS_FRONTEND_ELF_HINTS_H
