//===- SourceFile.h - Source text and places in it --------------*- C++ -*-===//
#ifndef TS_SUPPORT_SOURCEFILE_H
#define TS_SUPPORT_SOURCEFILE_H

#include "ts/Support/LLVM.h"
#include "ts/Support/Limits.h"
#include "llvm/Support/Error.h"
#include <string>
#include <tuple>
#include <vector>

namespace ts {
/// A range of text, or the address of a machine instruction. Lines and columns
/// start at 1, and columns count bytes. Line 0 is nowhere.
struct SourceLoc {
  /// The File of a place that is an address. Its halves are Line and Column.
  static constexpr uint16_t MachineCode = UINT16_MAX;

  uint32_t Line = 0;
  uint32_t Column = 0;
  /// How many bytes the range has; 0 if only its start is known.
  uint16_t Length = 0;
  /// As numbered by Module::addFile; 0 is the main file.
  uint16_t File = 0;

  static SourceLoc atAddress(uint64_t Address) {
    return {uint32_t(Address), uint32_t(Address >> 32), 0, MachineCode};
  }
  bool isAddress() const { return File == MachineCode; }
  uint64_t getAddress() const {
    assert(isAddress() && "this is a place in a text");
    return uint64_t(Column) << 32 | Line;
  }
  bool isValid() const { return Line != 0 || isAddress(); }
  /// As in "3:14" or "0x8000".
  std::string toString() const;

  /// Places are compared by where they start.
  friend auto operator<=>(SourceLoc A, SourceLoc B) {
    return std::tie(A.File, A.Line, A.Column) <=>
           std::tie(B.File, B.Line, B.Column);
  }
  friend bool operator==(SourceLoc A, SourceLoc B) { return A <=> B == 0; }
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
  /// \p Range is a piece of getText().
  SourceLoc locate(StringRef Range) const {
    SourceLoc Loc = locate(Range.begin());
    Loc.Length = std::min<size_t>(Range.size(), UINT16_MAX);
    return Loc;
  }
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
