//===- Search.cpp - What the reducers share -------------------------------===//

#include "Search.h"
#include "llvm/Support/xxhash.h"

using namespace ts;
using namespace ts::reduce;

static Expected<std::unique_ptr<Module>> parseText(Search::Parser Parse,
                                                   const std::string &Text) {
  Expected<SourceFile> Source =
      SourceFile::create("reduced", Text, Text.size());
  return Source ? Parse(*Source) : Source.takeError();
}

std::unique_ptr<Module> Search::parseBest() const {
  return llvm::cantFail(parseText(Parse, Best));
}

bool Search::accepts(std::string Text) {
  if (Text == Best || !Seen.insert(llvm::xxh3_64bits(Text) >> 1).second ||
      !llvm::expectedToOptional(parseText(Parse, Text)) || !ShowsFault(Text))
    return false;
  Best = std::move(Text);
  ++NumAccepted;
  return true;
}

std::string Search::repeat(function_ref<void()> Round) {
  size_t Before = 0;
  do {
    Before = NumAccepted;
    Round();
  } while (NumAccepted > Before);
  return Best;
}

void reduce::removeRanges(size_t Count,
                          function_ref<bool(size_t, size_t)> TryRemove,
                          size_t Sliding) {
  for (size_t Size = Count; Size > 0;
       Size = Size > 2 * Sliding ? (Size + 1) / 2 : std::min(Size - 1, Sliding))
    for (size_t End = Count; End > 0;) {
      size_t Taken = std::min(Size, End);
      bool IsGone = TryRemove(End - Taken, Taken);
      if (IsGone)
        Count -= Taken;
      End -= IsGone || Size > Sliding ? Taken : 1;
    }
}
