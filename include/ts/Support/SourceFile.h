//===- SourceFile.h - Source text and places in it --------------*- C++ -*-===//
#ifndef TS_SUPPORT_SOURCEFILE_H
#define TS_SUPPORT_SOURCEFILE_H

#include "ts/Support/LLVM.h"
#include "ts/Support/Limits.h"
#include "llvm/Support/Error.h"
#include <string>
#include <vector>

namespace ts {
/// Lines and columns start at 1, and columns count bytes. Line 0 is nowhere.
struct SourceLoc {
  uint32_t Line = 0;
  uint32_t Column = 0;

  bool isValid() const { return Line != 0; }
  friend auto operator<=>(SourceLoc, SourceLoc) = default;
};

/// A named text, less its byte order mark. A line ends at LF, CRLF or CR.
class SourceFile {
public:
  /// Refuses a text past the size limit, and one that is not 8-bit text.
  static Expected<SourceFile> create(StringRef Name, std::string Text,
                                     size_t Limit = limits::FileBytes);
  /// Reads \p Path, or standard input for "-".
  static Expected<SourceFile> read(StringRef Path,
                                   size_t Limit = limits::FileBytes);

  StringRef getName() const { return Name; }
  /// The text is followed by a NUL, and holds none.
  StringRef getText() const { return Text; }
  /// \p Position points into getText(), or at its end.
  SourceLoc locate(const char *Position) const;
  /// The line without its ending; empty if there is no such line.
  StringRef getLine(unsigned Line) const;

private:
  SourceFile(StringRef Name, std::string Text);

  std::string Name;
  std::string Text;
  std::vector<uint32_t> LineStarts;
};

/// Reads \p Path, or standard input for "-", but gives up past \p Limit bytes,
/// so that an endless pipe is refused too.
Expected<std::string> readFile(StringRef Path, size_t Limit);
} // namespace ts

#endif // TS_SUPPORT_SOURCEFILE_H
