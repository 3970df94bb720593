//===- BuildDatabase.cpp - The flags that a build gives each file ---------===//

#include "BuildDatabase.h"
#include "ts/Frontend/C/Request.h"
#include "ts/Support/Diagnostics.h"
#include "clang/Driver/Options.h"
#include "clang/Tooling/JSONCompilationDatabase.h"
#include "llvm/Option/ArgList.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/VirtualFileSystem.h"
#include "llvm/TargetParser/Triple.h"

using namespace ts;
using namespace ts::c;

Expected<BuildDatabase> BuildDatabase::read(StringRef Path) {
  using namespace clang::tooling;
  Expected<SourceFile> Source = SourceFile::read(Path, MaxGeneratedBytes);
  if (!Source)
    return Source.takeError();
  std::string Problem;
  std::unique_ptr<CompilationDatabase> Commands =
      JSONCompilationDatabase::loadFromBuffer(Source->getText(), Problem,
                                              JSONCommandLineSyntax::Gnu);
  if (!Commands)
    return makeError(Path, {}, "this is no compilation database: " + Problem);
  BuildDatabase Result;
  Result.Path = Path;
  Result.Commands = expandResponseFiles(std::move(Commands),
                                        llvm::vfs::createPhysicalFileSystem());
  return Result;
}

std::vector<std::string> BuildDatabase::getFilesOfC() const {
  std::vector<std::string> Files = Commands->getAllFiles();
  std::erase_if(Files, [](StringRef File) { return !File.ends_with(".c"); });
  llvm::sort(Files);
  return Files;
}

/// The triple in the name of a cross compiler, which may follow a launcher.
static std::string findTarget(ArrayRef<std::string> Command) {
  for (StringRef Word : Command.take_front(2)) {
    StringRef Name = llvm::sys::path::filename(Word);
    for (StringRef Compiler : {"-gcc", "-clang", "-cc"})
      if (StringRef Target = Name.split(Compiler).first;
          Target != Name &&
          llvm::Triple(Target).getArch() != llvm::Triple::UnknownArch)
        return Target.str();
  }
  return "";
}

Expected<BuildFlags> BuildDatabase::getFlags(StringRef File) const {
  using namespace clang::driver::options;
  llvm::SmallString<128> Absolute = File;
  std::ignore = llvm::sys::fs::make_absolute(Absolute);
  llvm::sys::path::remove_dots(Absolute, /*remove_dot_dot=*/true);
  std::vector<clang::tooling::CompileCommand> Found =
      Commands->getCompileCommands(Absolute);
  if (Found.empty() || Found.front().CommandLine.empty())
    return makeError(File, {}, Path + " has no command for this file");

  SmallVector<const char *> Words;
  for (const std::string &Word : llvm::drop_begin(Found.front().CommandLine))
    Words.push_back(Word.c_str());
  unsigned MissingIndex = 0, MissingCount = 0;
  llvm::opt::InputArgList Given = clang::driver::getDriverOptTable().ParseArgs(
      Words, MissingIndex, MissingCount, llvm::opt::Visibility(ClangOption));

  // The rest may load code or write files, or mean nothing to Clang.
  BuildFlags Flags{.Target = findTarget(Found.front().CommandLine)};
  // Clang would not conclude these, as GCC does.
  if (Flags.Target == "arm-none-eabi")
    Flags.Layout.emplace_back("-fshort-enums");
  if (Given.getLastArgValue(OPT_mabi_EQ).starts_with("ilp32") &&
      StringRef(Flags.Target).starts_with("riscv"))
    Flags.Layout.emplace_back("-m32");
  for (const llvm::opt::Arg *Flag : Given) {
    auto IsAny = [&](std::initializer_list<ID> Kinds) {
      return llvm::any_of(
          Kinds, [&](ID Kind) { return Flag->getOption().matches(Kind); });
    };
    bool IsLayout =
        IsAny({OPT_m32, OPT_m64, OPT_mx32, OPT_target, OPT_funsigned_char,
               OPT_fsigned_char, OPT_fno_signed_char, OPT_fno_unsigned_char,
               OPT_fshort_enums, OPT_fshort_wchar, OPT_fpack_struct,
               OPT_fpack_struct_EQ, OPT_malign_double, OPT_mms_bitfields});
    llvm::opt::ArgStringList Spelt;
    if (IsAny({OPT_I, OPT_isystem, OPT_iquote, OPT_idirafter, OPT_include,
               OPT_imacros, OPT__sysroot_EQ})) {
      llvm::SmallString<128> Place = StringRef(Flag->getValue());
      llvm::sys::fs::make_absolute(Found.front().Directory, Place);
      // A header that is not there is looked for on the include path.
      bool IsSearched =
          IsAny({OPT_include, OPT_imacros}) && !llvm::sys::fs::exists(Place);
      Flags.Other.push_back(
          (Flag->getOption().getPrefixedName() +
           (IsSearched ? StringRef(Flag->getValue()) : Place.str()))
              .str());
    } else if (IsLayout || IsAny({OPT_D, OPT_U, OPT_std_EQ, OPT_ansi,
                                  OPT_nostdinc, OPT_ffreestanding,
                                  OPT_fms_extensions, OPT_fgnu89_inline})) {
      Flag->render(Given, Spelt);
    }
    llvm::append_range(IsLayout ? Flags.Layout : Flags.Other, Spelt);
  }
  return Flags;
}
