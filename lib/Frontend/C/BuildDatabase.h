//===- BuildDatabase.h - The flags that a build gives each file -*- C++ -*-===//
#ifndef TS_LIB_FRONTEND_C_BUILDDATABASE_H
#define TS_LIB_FRONTEND_C_BUILDDATABASE_H

#include "ts/Support/LLVM.h"
#include "llvm/Support/Error.h"
#include <memory>
#include <vector>

namespace clang::tooling {
class CompilationDatabase;
} // namespace clang::tooling

namespace ts::c {
/// Of a file's flags, those that change what its text means.
struct BuildFlags {
  /// What types are like, which the library's models must share; and the rest.
  std::vector<std::string> Layout, Other;
  /// What the compiler's name says, as that of `arm-none-eabi-gcc` does.
  std::string Target;
};

class BuildDatabase {
public:
  static Expected<BuildDatabase> read(StringRef Path);

  /// In order of name.
  std::vector<std::string> getFilesOfC() const;
  Expected<BuildFlags> getFlags(StringRef File) const;

private:
  std::string Path;
  std::shared_ptr<clang::tooling::CompilationDatabase> Commands;
};
} // namespace ts::c

#endif // TS_LIB_FRONTEND_C_BUILDDATABASE_H
