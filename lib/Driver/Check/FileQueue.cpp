//===- FileQueue.cpp - The files that a list of paths means ---------------===//

#include "FileQueue.h"
#include "llvm/Support/FileSystem.h"

using namespace ts;
namespace fs = llvm::sys::fs;

bool FileQueue::isWanted(StringRef Path) const {
  const Language *L = Config.findLanguage(Path);
  return L && Path.ends_with_insensitive(L->Extension);
}

std::error_code FileQueue::pushContents(const std::string &Folder) {
  size_t First = Stack.size();
  std::error_code EC;
  // Links to folders are not followed, as they can form cycles.
  for (fs::directory_iterator I(Folder, EC, /*follow_symlinks=*/false), End;
       I != End && !EC; I.increment(EC)) {
    fs::file_type Type = I->type();
    if (Type == fs::file_type::directory_file ||
        ((Type == fs::file_type::regular_file ||
          Type == fs::file_type::symlink_file) &&
         isWanted(I->path())))
      Stack.emplace_back(I->path(), Type == fs::file_type::directory_file);
  }
  std::sort(Stack.begin() + First, Stack.end(), std::greater());
  return EC;
}

std::optional<FileQueue::Entry> FileQueue::next() {
  std::string Root;
  while (!Stack.empty() || (Root.empty() && !Paths.empty())) {
    if (Stack.empty()) {
      Root = Paths.front();
      Stack.emplace_back(Root, Root != "-" && fs::is_directory(Root));
      Paths = Paths.drop_front();
    }
    auto [Path, IsFolder] = std::move(Stack.back());
    Stack.pop_back();
    if (!IsFolder)
      return Entry{Path};
    if (std::error_code EC = pushContents(Path))
      return Entry{Path, "cannot list the folder: " + EC.message()};
  }
  if (!Root.empty())
    return Entry{Root, "the folder holds no source file"};
  return std::nullopt;
}
