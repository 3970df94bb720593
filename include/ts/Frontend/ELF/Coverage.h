//===- Coverage.h - How much of a file's code can be lifted -----*- C++ -*-===//
#ifndef TS_FRONTEND_ELF_COVERAGE_H
#define TS_FRONTEND_ELF_COVERAGE_H

#include "ts/Frontend/ELF/Image.h"

namespace ts::elf {
struct Coverage {
  uint64_t NumLifted = 0;
  /// By mnemonic.
  std::map<std::string, uint64_t> Unsupported;
  /// Most are data, such as jump tables.
  uint64_t NumUndecodable = 0;
};

/// Sweeps through each function that the file tells of, past the constants that
/// its code loads.
Coverage measureCoverage(const Image &File);
/// The totals, and then the mnemonics with the most frequent first.
void printCoverage(const Coverage &Measured, raw_ostream &OS);
} // namespace ts::elf

#endif // TS_FRONTEND_ELF_COVERAGE_H
