//===- KernelSource.h - A C file that expects the kernel's headers --------===//
#ifndef TS_LIB_TNUM_KERNELSOURCE_H
#define TS_LIB_TNUM_KERNELSOURCE_H

#include "ts/Frontend/C/Request.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringSet.h"
#include <map>

namespace ts::tnum {
/// Compiles the functions of a file one at a time, so that each may use C that
/// the others do not. Stand-ins for the kernel's headers exist while it does.
class KernelSource {
public:
  /// Fails if the file is not C.
  static Expected<std::unique_ptr<KernelSource>>
  open(const SourceFile &Source, c::CompileOptions Options);
  KernelSource(const SourceFile &Source, c::CompileOptions Options);
  KernelSource(const KernelSource &) = delete;
  ~KernelSource();

  StringRef getName() const { return Source.getName(); }
  /// The names that the text declares outside any function, in order.
  auto getDeclaredNames() const { return llvm::make_first_range(Declarations); }
  /// Whether the function \p Name is declared with a `char *`.
  bool takesText(StringRef Name) const;
  /// Whether the text plainly declares \p Name as `static`.
  bool isStatic(StringRef Name) const { return Statics.contains(Name); }

  /// A module with the entry \p Name, or null if the file defines no such
  /// function. With no name, a module of all its functions.
  Expected<std::unique_ptr<Module>> lower(StringRef Name) const;
  /// Refuses a module that reads a variable which need not have its first
  /// value, since a proof is about the first call.
  Error checkIsStateless(const Module &M) const;

private:
  void scan(const SourceFile &File);
  void scanIncluded(StringRef Name, ArrayRef<std::string> Nearby);
  std::string makeHeader() const;
  Error writeHeaders();

  const SourceFile &Source;
  c::CompileOptions Options;
  llvm::SmallString<128> Folder;
  /// The user's own headers.
  std::map<std::string, SourceFile> Included;
  /// Each with the text after its name.
  llvm::MapVector<StringRef, StringRef> Declarations;
  /// The names that the text has before it declares them, if it ever does.
  llvm::StringSet<> UsedFirst;
  /// The words that follow `static` in a declaration, also within a function.
  llvm::StringSet<> Statics;
  /// The variables that may change out of our sight: those that are not
  /// `static`, are `volatile`, or are named in another's initializer or in an
  /// included file.
  llvm::StringSet<> Exposed;
  bool DefinesTnum = false;
};
} // namespace ts::tnum

#endif // TS_LIB_TNUM_KERNELSOURCE_H
