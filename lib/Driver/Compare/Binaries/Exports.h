//===- Exports.h - Every export of two libraries ----------------*- C++ -*-===//
#ifndef TS_LIB_DRIVER_COMPARE_BINARIES_EXPORTS_H
#define TS_LIB_DRIVER_COMPARE_BINARIES_EXPORTS_H

#include "Executables.h"

namespace ts {
/// Exports.cpp fills it in, and ExportsText.cpp and ExportsHTML.cpp show it.
struct LibraryReport {
  struct Change {
    binary::Change What;
    std::string Name;
    /// Of a function, if it was compared.
    std::optional<equiv::Verdict> Answer;
    std::string Details;
  };
  struct Row {
    std::string Name;
    binary::Places At = {};
    bool IsFunction = true;
    equiv::Verdict Answer = equiv::Verdict::Unknown;
    /// As ts-equiv prints it for one entry; empty if it is the same as it was.
    std::string Details;
    /// The positions of the changes that it uses, and of the one to blame.
    std::vector<size_t> Uses;
    std::optional<size_t> Blamed;
    /// Set if the symbols alone decide it.
    std::optional<equiv::Result> Settled;
    /// Of a thread-local variable, whose places are offsets in the blocks.
    std::optional<uint64_t> ThreadLocalSize;
  };

  size_t count(equiv::Verdict V) const {
    return llvm::count_if(Rows, [&](const Row &R) { return R.Answer == V; });
  }
  /// As in "88 exports: 80 equivalent, 8 unknown".
  std::string summarise() const;
  /// As in "only field offsets differ; different".
  static std::string describe(const Change &What);

  equiv::PerSide<std::string> Files;
  /// What the rows are, in the singular.
  StringRef Noun = "export";
  equiv::Verdict Worst = equiv::Verdict::Equivalent;
  std::vector<Change> Changes;
  std::vector<Row> Rows;
  std::vector<std::string> Added, Removed;
  bool HaveConstructorsChanged = false;
};

/// Makes a row of each export that both files have, and lists the others.
void pairExports(binary::Both<const elf::Image *> Files, LibraryReport &Report);
/// Gives each export, or each entry if there are any, a verdict.
Expected<ExitStatus> compareExports(const CompareOptions &Options,
                                    Executables &Both, raw_ostream &Out,
                                    raw_ostream &Err);
void printText(const LibraryReport &Report, raw_ostream &OS);
/// \p Matched is null if the files are the same as a whole.
void printHTML(const LibraryReport &Report, binary::Correspondence *Matched,
               raw_ostream &OS);
} // namespace ts

#endif // TS_LIB_DRIVER_COMPARE_BINARIES_EXPORTS_H
