//===- JSONScanner.h - Walk JSON without building it ------------*- C++ -*-===//
#ifndef TS_LIB_TRACE_READERS_JSONSCANNER_H
#define TS_LIB_TRACE_READERS_JSONSCANNER_H

#include "ts/Support/LLVM.h"
#include "llvm/Support/Allocator.h"

namespace ts::trace {
/// Hands out the values that its caller asks for, and checks the rest. Unlike a
/// parsed document it takes no memory, knows where each value stands, and keeps
/// every digit of a number. After an error it is at the end of the text.
class JSONScanner {
public:
  enum Kind { Object, Array, String, Number, Bool, Null };

  /// The texts that differ from their spelling are kept in \p Scratch.
  JSONScanner(StringRef Text, llvm::BumpPtrAllocator &Scratch);

  bool atEnd() const { return Rest.empty(); }
  /// Where the next value starts.
  const char *getPosition() const { return Rest.begin(); }
  Kind peek() const;

  /// \p ReadMember and \p ReadItem must each take one value. `null` is empty.
  void readObject(function_ref<void(StringRef Key)> ReadMember);
  void readArray(function_ref<void()> ReadItem);
  /// A string without its quotes, a number in its shortest decimal form, and
  /// anything else as it is written. `null` has no data.
  StringRef readText();
  void skipValue();

  void fail(const char *Where, const Twine &Message);
  bool hasFailed() const { return ErrorAt; }
  const char *ErrorAt = nullptr;
  std::string ErrorMessage;

private:
  bool accept(char Mark);
  StringRef take(size_t Size);
  void readList(char Open, char Close, function_ref<void()> ReadEntry);
  StringRef takeString();
  StringRef takeWord();

  StringRef Rest;
  const char *LastEnd = nullptr;
  llvm::BumpPtrAllocator &Scratch;
  unsigned Depth = 0;
};
} // namespace ts::trace

#endif // TS_LIB_TRACE_READERS_JSONSCANNER_H
