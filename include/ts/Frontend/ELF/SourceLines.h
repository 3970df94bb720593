//===- SourceLines.h - From addresses to source lines -----------*- C++ -*-===//
#ifndef TS_FRONTEND_ELF_SOURCELINES_H
#define TS_FRONTEND_ELF_SOURCELINES_H

#include "ts/Frontend/ELF/Image.h"

namespace ts::elf {
/// The DWARF line tables of an image. What is missing or damaged in them gives
/// no line, and no error.
class SourceLines {
public:
  explicit SourceLines(const Image &Source);

  /// As in "parse.c:12"; or empty.
  std::string find(uint64_t Address) const;

private:
  /// Each entry holds up to the next. Line 0 is no line.
  struct Row {
    unsigned File, Line;
  };
  std::map<uint64_t, Row> Rows;
  std::vector<std::string> Files;
};
} // namespace ts::elf

#endif // TS_FRONTEND_ELF_SOURCELINES_H
