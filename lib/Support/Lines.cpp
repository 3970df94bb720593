//===- Lines.cpp - Formats with one item on each line ---------------------===//

#include "ts/Support/Lines.h"
#include "ts/Support/Diagnostics.h"
#include "llvm/ADT/StringExtras.h"

using namespace ts;

SmallVector<StringRef, 0> ts::getMeaningfulLines(StringRef Text) {
  SmallVector<StringRef, 0> Lines;
  llvm::SplitString(Text, Lines, "\r\n");
  for (StringRef &Line : Lines)
    Line = Line.trim();
  llvm::erase_if(Lines, [](StringRef Line) {
    return Line.empty() || Line.starts_with("#");
  });
  return Lines;
}

Error ts::takeFormatLine(const SourceFile &Source,
                         SmallVectorImpl<StringRef> &Lines, StringRef Format) {
  StringRef First = Lines.empty() ? Source.getText().take_front(0) : Lines[0];
  auto [Name, Version] = llvm::getToken(First);
  Diagnostics Problems(Source);
  if (Name != Format)
    Problems.error(First, "expected '" + Format + " 1' as the first line");
  else if (Version.trim() != "1")
    Problems.error(First, "only version 1 of this format is known");
  else
    Lines.erase(Lines.begin());
  return Problems.takeError();
}
