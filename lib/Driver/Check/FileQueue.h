//===- FileQueue.h - The files that a list of paths means -------*- C++ -*-===//
#ifndef TS_LIB_DRIVER_CHECK_FILEQUEUE_H
#define TS_LIB_DRIVER_CHECK_FILEQUEUE_H

#include "ts/Driver/Check/Config.h"

namespace ts {
/// Gives the paths in order, with each folder replaced by the source files in
/// and below it, sorted by name. A folder is listed only when its turn comes.
class FileQueue {
public:
  struct Entry {
    std::string Path;
    /// Why a folder gave no files; or nothing.
    std::string Fault;
  };

  FileQueue(ArrayRef<std::string> Paths, const CheckConfig &Config)
      : Paths(Paths), Config(Config) {}
  std::optional<Entry> next();

private:
  std::error_code pushContents(const std::string &Folder);
  bool isWanted(StringRef Path) const;

  ArrayRef<std::string> Paths;
  const CheckConfig &Config;
  /// What is left of the folder being walked, last first, and whether each is a
  /// folder itself.
  std::vector<std::pair<std::string, bool>> Stack;
};
} // namespace ts

#endif // TS_LIB_DRIVER_CHECK_FILEQUEUE_H
