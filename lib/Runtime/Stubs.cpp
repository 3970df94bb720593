//===- Stubs.cpp - Stand-ins for functions --------------------------------===//

#include "ts/Runtime/Stubs.h"
#include "ts/Support/Diagnostics.h"
#include "ts/Support/Limits.h"
#include "ts/Support/Lines.h"
#include "ts/Support/Text.h"
#include "llvm/ADT/StringExtras.h"

using namespace ts;

bool Stub::matches(StringRef Function) const {
  StringRef Stem = Name;
  return Stem.consume_back("*") ? Function.starts_with(Stem) : Function == Stem;
}

bool Stub::fitsMachineCode() const {
  if (!Arguments || !Reads.empty() || !Writes.empty())
    return false;
  for (StringRef Rest = *Arguments; !Rest.empty();)
    if (!(Rest.consume_front("i") || Rest.consume_front("s") ||
          Rest.consume_front("_") || Rest.consume_front("oi") ||
          (IsEvent && Rest.consume_front("bi"))))
      return IsEvent && Rest == "f";
  return llvm::count(*Arguments, 'o') <= 1;
}

const Stub *ts::findStub(ArrayRef<Stub> Stubs, StringRef Function) {
  const Stub *Found =
      llvm::find_if(Stubs, [&](const Stub &S) { return S.matches(Function); });
  return Found == Stubs.end() ? nullptr : Found;
}

static bool parseProperty(StringRef Word, Stub &S) {
  S.IsEvent |= Word == "event";
  S.IsStateful |= Word == "stateful";
  if (Word == "event" || Word == "stateful")
    return true;
  auto [Key, Text] = Word.split('=');
  if (Key == "arguments")
    return S.Arguments = Text, true;
  if (Key == "result")
    return Text.size() <= limits::LiteralDigits &&
           (S.Result = BigInt::parse(Text)).has_value();
  if (Key != "reads" && Key != "writes")
    return false;
  for (StringRef Name : llvm::split(Text, ','))
    if ((Key == "reads" ? S.Reads : S.Writes).emplace_back(Name).empty())
      return false;
  return true;
}

Expected<std::vector<Stub>> ts::parseStubs(const SourceFile &Source) {
  SmallVector<StringRef, 0> Lines = getMeaningfulLines(Source.getText());
  if (Error E = takeFormatLine(Source, Lines, "ts-stubs"))
    return E;
  Diagnostics Problems(Source);
  std::vector<Stub> Stubs;
  std::set<StringRef> Names;
  for (StringRef Line : Lines) {
    SmallVector<StringRef> Words;
    llvm::SplitString(Line.split('#').first, Words);
    if (!Names.insert(Words.front()).second)
      Problems.error(Words.front(), quote(Words.front()) + " has two stubs");
    Stub &S = Stubs.emplace_back(Stub{Words.front().str()});
    for (StringRef Word : llvm::drop_begin(Words))
      if (!parseProperty(Word, S))
        Problems.error(Word,
                       "expected event, stateful, reads=NAMES, "
                       "writes=NAMES, result=NUMBER or arguments=LETTERS");
    if (Problems.getNumErrors())
      return Problems.takeError();
  }
  return Stubs;
}
