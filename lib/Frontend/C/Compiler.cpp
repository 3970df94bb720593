//===- Compiler.cpp - From C to the IR, through Clang ---------------------===//

#include "ts/Frontend/C/Compiler.h"
#include "BuildDatabase.h"
#include "FunctionLowering.h"
#include "SystemLibrary.h"
#include "clang/AST/Attr.h"
#include "clang/Basic/DiagnosticLex.h"
#include "clang/Basic/DiagnosticSema.h"
#include "clang/Basic/TargetInfo.h"
#include "clang/Frontend/ASTUnit.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Tooling/Tooling.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Regex.h"

using namespace ts;
using namespace ts::c;

static constexpr StringRef ContractMacros =
#include "ContractMacros.inc"
    ;

static constexpr StringRef LibraryModels =
#include "LibraryModels.inc"
    ;

/// Whether \p Info tells of an attribute or pragma that Clang ignores and GCC
/// obeys.
static bool dropsMeaning(const clang::Diagnostic &Info) {
  if (Info.getID() != clang::diag::warn_unknown_attribute_ignored &&
      Info.getID() != clang::diag::warn_pragma_ignored &&
      Info.getID() != clang::diag::warn_attribute_precede_definition)
    return false;
  StringRef Text = Info.getSourceManager().getCharacterData(Info.getLocation());
  return llvm::any_of(
      std::array{"scalar_storage_order", "constructor", "destructor", "weak"},
      [&](StringRef Name) { return Text.ltrim('_').starts_with(Name); });
}

namespace {
class ErrorCollector : public clang::DiagnosticConsumer {
public:
  explicit ErrorCollector(const SourceFile &Source) : Source(Source) {}

  void HandleDiagnostic(clang::DiagnosticsEngine::Level Level,
                        const clang::Diagnostic &Info) override {
    bool IsNote = Level == clang::DiagnosticsEngine::Note;
    if (!IsNote)
      IsWanted = Level >= clang::DiagnosticsEngine::Error || dropsMeaning(Info);
    if (!IsWanted)
      return;
    RejectsMain |= Info.getID() == clang::diag::err_main_arg_wrong ||
                   Info.getID() == clang::diag::err_main_surplus_args;
    llvm::SmallString<128> Text;
    Info.FormatDiagnostic(Text);
    Severity Ours = IsNote ? Severity::Note : Severity::Error;
    Problems.push_back(
        Info.hasSourceManager() && Info.getLocation().isValid()
            ? describe(Ours, Source, Info.getSourceManager(),
                       Info.getLocation(), Text)
            : ts::Diagnostic{
                  Ours, Source.getName().str(), {}, Text.str().str()});
  }

  std::vector<ts::Diagnostic> Problems;
  bool RejectsMain = false;

private:
  const SourceFile &Source;
  bool IsWanted = false;
};
} // namespace

static std::vector<std::string>
getTargetArguments(const CompileOptions &Options) {
  std::vector<std::string> Arguments{"-xc", "-fwrapv", "-resource-dir",
                                     TS_CLANG_RESOURCES,
                                     // Old-style code must pass.
                                     "-Wno-everything"};
  // Debian's own headers serve both widths, given an empty <gnu/stubs-32.h>.
  if (Options.Target.empty() || Options.Target == "32" ||
      Options.Target == "64")
    Arguments.insert(Arguments.end(),
                     {"-idirafter/usr/include/" TS_HEADER_ARCHITECTURE,
                      "-idirafter/<ts>/last"});
  if (Options.Target == "32" || Options.Target == "64")
    Arguments.push_back("-m" + Options.Target);
  else if (!Options.Target.empty())
    Arguments.push_back("--target=" + Options.Target);
  if (Options.HasUnsignedChar)
    Arguments.emplace_back("-funsigned-char");
  return Arguments;
}

static std::vector<std::string>
getClangArguments(const SourceFile &Source, const CompileOptions &Options,
                  ArrayRef<std::string> OfBuild) {
  std::vector<std::string> Arguments = getTargetArguments(Options);
  Arguments.insert(
      Arguments.end(),
      {"-std=" + (Options.Standard.empty() ? "gnu17" : Options.Standard),
       "-D__TS__=1", "-isystem/<ts>"});
  llvm::append_range(Arguments, OfBuild);
  // <ctype.h> is to call its functions.
  Arguments.emplace_back("-D__NO_CTYPE");
  Arguments.insert(
      Arguments.end(),
      {"-Wunknown-attributes", "-Wignored-attributes", "-Wunknown-pragmas"});
  // `i = i++` has no meaning to verify.
  if (!Options.KeepsEffects)
    Arguments.emplace_back("-Werror=unsequenced");
  // What GCC's headers take for granted, and words that are no macros any more.
  if (Source.getName().ends_with_insensitive(".i")) {
    Arguments.insert(Arguments.end(),
                     {"-D__malloc__(...)=", "-Ulinux", "-Uunix", "-Ui386"});
    if (!Source.getText().contains("typedef float _Float32"))
      Arguments.insert(Arguments.end(),
                       {"-D_Float32=float", "-D_Float64=double",
                        "-D_Float32x=double", "-D_Float64x=long double",
                        "-D_Float128=long double"});
  }
  // Some of the competition's tasks name their inputs, whatever is declared.
  static const llvm::Regex NamedInput(R"((__VERIFIER_nondet_[a-z]+)\(")");
  SmallVector<StringRef, 2> Match;
  llvm::StringSet<> Named;
  for (StringRef Rest = Source.getText();
       !Options.Competition.empty() && Rest.contains("(\"") &&
       NamedInput.match(Rest, &Match);
       Rest = Rest.substr(Match[0].end() - Rest.begin()))
    if (Named.insert(Match[1]).second)
      Arguments.push_back(("-D" + Match[1] + "(...)=" + Match[1] + "()").str());
  for (auto [Flag, List] : {std::pair("-I", &Options.IncludeDirectories),
                            {"-isystem", &Options.SystemDirectories},
                            {"-D", &Options.Defines},
                            {"-U", &Options.Undefines},
                            {"-include", &Options.Included}})
    for (const std::string &Item : *List)
      Arguments.insert(Arguments.end(), {Flag, Item});
  // The library's models check all that its checking variants would.
  Arguments.emplace_back("-U_FORTIFY_SOURCE");
  return Arguments;
}

/// A <limits.h> for an int of \p Width bits.
static std::string getLimitsHeader(unsigned Width) {
  return llvm::formatv(R"(#include_next <limits.h>
#undef INT_MAX
#undef INT_MIN
#undef UINT_MAX
#define INT_MAX {0}
#define INT_MIN (-INT_MAX - 1)
#define UINT_MAX {1}U
)",
                       llvm::maxIntN(Width), llvm::maxUIntN(Width));
}

/// Declarations of the input functions that \p AST calls undeclared. C takes
/// each to give an int, whatever its name says.
static std::string declareInputs(const clang::ASTContext &AST) {
  static constexpr std::pair<StringRef, StringRef> Types[] = {
      {"bool", "_Bool"},
      {"char", "char"},
      {"uchar", "unsigned char"},
      {"short", "short"},
      {"ushort", "unsigned short"},
      {"uint", "unsigned"},
      {"unsigned", "unsigned"},
      {"long", "long"},
      {"ulong", "unsigned long"},
      {"longlong", "long long"},
      {"ulonglong", "unsigned long long"},
      {"size_t", "__SIZE_TYPE__"},
      {"float", "float"},
      {"double", "double"},
      {"pointer", "void *"}};
  std::string Text;
  auto Declare = [&](const clang::Decl *D) {
    const auto *F = dyn_cast<clang::FunctionDecl>(D);
    StringRef Name = F && F->isImplicit() ? F->getName() : "";
    Name.consume_front("__VERIFIER_");
    if (Name.consume_front("nondet_"))
      for (auto [Word, Type] : Types)
        if (Name == Word)
          Text += (Type + " " + F->getName() + "();\n").str();
  };
  for (const clang::Decl *D : AST.getTranslationUnitDecl()->decls()) {
    Declare(D);
    if (const auto *F = dyn_cast<clang::FunctionDecl>(D))
      llvm::for_each(F->decls(), Declare);
  }
  return Text;
}

/// Most programs are spared the time to parse the models.
static bool mayBeModelled(StringRef Name) {
  StringRef Stem = Name.drop_back(Name.ends_with("f"));
  return llvm::any_of(
      std::array{" " + Name.str() + "(", "*" + Name.str() + "(",
                 " " + Name.str() + "##f(", " " + Stem.str() + "##f("},
      [](StringRef Text) { return LibraryModels.contains(Text); });
}

/// Whether \p F calls its own checking variant, or itself by another name.
static bool isFortifiedWrapper(const clang::FunctionDecl &F) {
  bool Wraps = false;
  walk(F.getBody(), [&](const clang::Stmt *S) {
    StringRef Callee = getCalleeName(S);
    Wraps |= Callee.starts_with("__") && Callee.contains(F.getName()) &&
             (Callee.ends_with("_chk") || Callee.ends_with("_alias"));
    return true;
  });
  return Wraps && F.hasAttr<clang::ArtificialAttr>();
}

/// Text that was preprocessed with -O2 or `_FORTIFY_SOURCE` has inline versions
/// of the library's functions. This leaves just their declarations.
static void dropInlineLibrary(clang::ASTContext &AST) {
  for (clang::Decl *D : AST.getTranslationUnitDecl()->decls())
    if (auto *F = dyn_cast<clang::FunctionDecl>(D);
        F && F->doesThisDeclarationHaveABody() &&
        F->hasAttr<clang::GNUInlineAttr>() &&
        (isFortifiedWrapper(*F) ||
         (isInSystemHeader(*F) && mayBeModelled(F->getName()))))
      F->setBody(nullptr);
}

static bool looksLikeSimpleC(StringRef Text) {
  return llvm::
      Regex(R"((^|[^[:alnum:]_])((candidate_)?(requires|ensures|invariant)[^[:alnum:]_]|(havoc|assert|assume)[[:space:]]+[^([:space:]])|\\(result|old))")
          .match(Text);
}

/// The first `assert` of a file in which that does nothing.
static std::optional<ts::Diagnostic>
findRemovedAssertion(const SourceFile &Source, clang::Preprocessor &Macros) {
  static const llvm::Regex Call(R"([^[:alnum:]_](assert) *\()");
  SmallVector<StringRef, 2> Match;
  if (!Macros.isMacroDefined("NDEBUG") || !Macros.isMacroDefined("assert") ||
      !Call.match(Source.getText(), &Match))
    return std::nullopt;
  return ts::Diagnostic::at(Severity::Warning, Source, Source.locate(Match[1]),
                            "NDEBUG is defined, so 'assert' checks nothing");
}

namespace {
/// Has Clang read the files of one program, and keeps what it made of them.
class Reader {
public:
  Reader(const CompileOptions &Options, const Dialect &Rules)
      : Options(Options), Rules(Rules) {}

  /// The program that starts with \p First, which may be a database.
  Expected<std::vector<ParsedFile>> readProgram(const SourceFile &First);
  Expected<ParsedFile> read(const SourceFile &Source);
  Expected<ParsedFile> read(StringRef Path);
  std::optional<ParsedFile> findLibrary(StringRef Name);
  std::string findUnlinked(StringRef Name);

  /// Of all the files that were read.
  std::vector<ts::Diagnostic> Warnings;

private:
  Expected<ParsedFile> parse(const SourceFile &Source,
                             std::vector<std::string> Arguments);

  const CompileOptions &Options;
  const Dialect &Rules;
  std::optional<BuildDatabase> Build;
  std::vector<std::string> Layout;
  std::deque<SourceFile> Sources;
  /// An AST refers to its collector.
  std::deque<ErrorCollector> Collectors;
  std::vector<std::unique_ptr<clang::ASTUnit>> ASTs;
  std::optional<ParsedFile> Library;
  /// The functions of the unlinked files, each with its file.
  std::optional<llvm::StringMap<std::string>> Unlinked;
};
} // namespace

Expected<ParsedFile> Reader::parse(const SourceFile &Source,
                                   std::vector<std::string> Arguments) {
  ErrorCollector &Errors = Collectors.emplace_back(Source);
  // Clang would take a leading dash for a flag.
  std::string Path =
      (Source.getName().starts_with("-") ? "./" : "") + Source.getName().str();
  clang::tooling::FileContentMappings Headers{
      {"/<ts>/ts-contracts.h", ContractMacros.str()},
      {"/<ts>/last/gnu/stubs-32.h", ""}};
  if (Rules.Int.isBits() && Rules.Int != Dialect().Int)
    Headers.emplace_back("/<ts>/limits.h",
                         getLimitsHeader(Rules.Int.getWidth()));
  auto Parse = [&] {
    Errors.Problems.clear();
    return clang::tooling::buildASTFromCodeWithArgs(
        Source.getText(), Arguments, Path, "ts-cc",
        std::make_shared<clang::PCHContainerOperations>(),
        clang::tooling::getClangStripDependencyFileAdjuster(), Headers,
        &Errors);
  };
  std::unique_ptr<clang::ASTUnit> AST = Parse();
  // GCC lets `main(int x, int y)` pass, and it is a natural way to take inputs.
  if (Errors.RejectsMain) {
    Arguments.insert(Arguments.end(),
                     {"-ffreestanding", "-D__STDC_HOSTED__=1"});
    AST = Parse();
  }
  if (std::string Inputs = AST && Errors.Problems.empty()
                               ? declareInputs(AST->getASTContext())
                               : "";
      !Inputs.empty()) {
    Headers.emplace_back("/<ts>/inputs.h", Inputs);
    Arguments.insert(Arguments.end(), {"-include", "/<ts>/inputs.h"});
    // The file may go on to declare one otherwise.
    if (std::unique_ptr<clang::ASTUnit> Typed = Parse();
        Errors.Problems.empty())
      AST = std::move(Typed);
    Errors.Problems.clear();
  }
  if (AST && Errors.Problems.empty()) {
    if (std::optional<ts::Diagnostic> Warning =
            findRemovedAssertion(Source, AST->getPreprocessor()))
      Warnings.push_back(*Warning);
    dropInlineLibrary(AST->getASTContext());
    return ParsedFile{Source,
                      ASTs.emplace_back(std::move(AST))->getASTContext()};
  }
  if (Errors.Problems.empty())
    return makeError(Source.getName(), {}, "Clang cannot read the file");
  if (looksLikeSimpleC(Source.getText()))
    Errors.Problems.front().Message += "; if this is SimpleC, use -std=simplec";
  return llvm::make_error<DiagnosticError>(std::move(Errors.Problems));
}

Expected<ParsedFile> Reader::read(const SourceFile &Source) {
  Expected<BuildFlags> Flags =
      Build ? Build->getFlags(Source.getName()) : BuildFlags();
  if (!Flags)
    return Flags.takeError();
  if (!Flags->Target.empty() && Options.Target.empty())
    Flags->Layout.insert(Flags->Layout.begin(), "--target=" + Flags->Target);
  if (ASTs.empty())
    Layout = Flags->Layout;
  llvm::append_range(Flags->Other, Flags->Layout);
  return parse(Source, getClangArguments(Source, Options, Flags->Other));
}

Expected<std::vector<ParsedFile>> Reader::readProgram(const SourceFile &First) {
  bool IsDatabase = First.getName().ends_with(CompileCommands);
  if (IsDatabase || !Options.BuildDirectory.empty())
    if (Error E =
            BuildDatabase::read(IsDatabase ? First.getName().str()
                                           : Options.BuildDirectory + "/" +
                                                 CompileCommands.str())
                .moveInto(Build))
      return E;
  std::vector<std::string> Paths =
      IsDatabase ? Build->getFilesOfC() : std::vector{First.getName().str()};
  llvm::append_range(Paths, Options.Linked);
  if (Paths.empty())
    return makeError(First.getName(), {}, "it names no file of C");
  std::vector<ParsedFile> Files;
  for (StringRef Path : Paths) {
    Expected<ParsedFile> File =
        Files.empty() && !IsDatabase ? read(First) : read(Path);
    if (!File)
      return File.takeError();
    Files.push_back(*File);
  }
  return Files;
}

Expected<ParsedFile> Reader::read(StringRef Path) {
  Expected<SourceFile> Source = SourceFile::read(Path, MaxGeneratedBytes);
  if (!Source)
    return Source.takeError();
  return read(Sources.emplace_back(std::move(*Source)));
}

std::optional<ParsedFile> Reader::findLibrary(StringRef Name) {
  // The models are written for an int of the machine's own width.
  if (Library || Rules.Int != Dialect().Int || !mayBeModelled(Name))
    return Library;
  std::vector<std::string> Arguments = getTargetArguments(Options);
  llvm::append_range(Arguments, Layout);
  Arguments.insert(Arguments.end(), {"-std=gnu17", "-ffreestanding",
                                     std::string("-DMALLOC_MAY_FAIL=") +
                                         (Rules.MallocMayFail ? "1" : "0")});
  if (Options.KeepsEffects)
    Arguments.emplace_back("-DFOR_COMPARISON");
  Arguments.emplace_back(Rules.Checks.Pointer && !Options.KeepsEffects &&
                                 Options.Competition.empty()
                             ? "-DCHECKS_POINTERS=1"
                             : "-DCHECKS_POINTERS=0");
  const SourceFile &Source = Sources.emplace_back(
      llvm::cantFail(SourceFile::create("<libc>.c", LibraryModels.str())));
  Library.emplace(llvm::cantFail(parse(Source, Arguments))).IsLibrary = true;
  return Library;
}

std::string Reader::findUnlinked(StringRef Name) {
  if (Unlinked)
    return Unlinked->lookup(Name);
  Unlinked.emplace();
  for (StringRef Path : Options.Unlinked) {
    if (!Path.ends_with_insensitive(".c") && !Path.ends_with_insensitive(".i"))
      continue;
    Expected<ParsedFile> File = read(Path);
    // Its own check reports what is wrong with it.
    if (!File) {
      llvm::consumeError(File.takeError());
      continue;
    }
    for (const clang::Decl *D : File->AST.getTranslationUnitDecl()->decls())
      if (const auto *F = dyn_cast<clang::FunctionDecl>(D);
          F && F->doesThisDeclarationHaveABody() && F->isGlobal())
        Unlinked->try_emplace(F->getName(), Path.str());
    // Then these are programs of their own.
    if (Unlinked->contains("main")) {
      Unlinked->clear();
      break;
    }
  }
  return Unlinked->lookup(Name);
}

/// The first comment that Frama-C would read as a specification.
static std::optional<ts::Diagnostic> findAnnotation(const SourceFile &Source) {
  StringRef Text = Source.getText();
  for (size_t At = Text.find('@'); At != StringRef::npos;
       At = Text.find('@', At + 1)) {
    StringRef Before = Text.take_front(At), After = Text.substr(At + 1);
    if ((Before.ends_with("/*") || Before.ends_with("//")) &&
        After.ltrim() != After)
      return ts::Diagnostic::at(
          Severity::Warning, Source, Source.locate(Text.substr(At - 2, 3)),
          "ACSL annotations are not checked; use assert, or "
          "the macros of <ts-contracts.h>");
  }
  return std::nullopt;
}

Expected<std::unique_ptr<ts::Module>>
c::compile(const SourceFile &Source, const CompileOptions &Options) {
  Expected<Dialect> Rules = Options.parseDialect();
  if (!Rules)
    return Rules.takeError();
  Reader Clang(Options, *Rules);
  auto FindLibrary = [&](StringRef Name) { return Clang.findLibrary(Name); };
  auto FindUnlinked = [&](StringRef Name) { return Clang.findUnlinked(Name); };
  FileSet Files{.FindLibrary = FindLibrary, .FindUnlinked = FindUnlinked};
  if (Error E = Clang.readProgram(Source).moveInto(Files.Linked))
    return E;
  if (Options.ListsPrototypes)
    return listPrototypes(Files.Linked.front());
  // A comparison is of the programs as they are built.
  std::vector<ts::Diagnostic> Warnings;
  if (!Options.KeepsEffects)
    Warnings = Clang.Warnings;

  if (Options.KeepsEffects && (Rules->Checks.Uninitialized ||
                               (Rules->Checks.Leak && Options.UsesMemory)))
    return makeError(Source.getName(), {},
                     "programs cannot be compared under -check=uninit or leak");
  const clang::TargetInfo &Machine = Files.Linked.front().AST.getTargetInfo();
  if (Options.IntWidth.empty())
    Rules->Int = ts::Type::getBits(Machine.getIntWidth());
  // Objects have the sizes that Clang gives them, and so need its int.
  unsigned PointerWidth = Machine.getPointerWidth(clang::LangAS::Default);
  bool MayHaveMemory =
      Rules->Int == Dialect().Int && (PointerWidth == 32 || PointerWidth == 64);
  Expected<std::unique_ptr<Module>> M =
      Rules->Checks.Uninitialized
          ? makeError(Source.getName(), {},
                      "-check=uninit needs the machine's own int")
          : Linker(Files, Options, *Rules, MayHaveMemory && Options.UsesMemory)
                .lower();
  // A comparison asks again itself, for both of its sides.
  if (!M && !Options.KeepsEffects && MayHaveMemory) {
    llvm::consumeError(M.takeError());
    M = Linker(Files, Options, *Rules, /*HasMemory=*/true).lower();
  }
  if (!M && PointerWidth < 32) {
    std::vector<ts::Diagnostic> Problems =
        takeDiagnostics(M.takeError(), Source.getName());
    Problems.push_back({Severity::Note,
                        Source.getName().str(),
                        {},
                        "pointers and floats need a target of 32 or 64 bits"});
    return llvm::make_error<DiagnosticError>(std::move(Problems));
  }
  for (ParsedFile File : Files.Linked)
    if (std::optional<ts::Diagnostic> Warning = findAnnotation(File.Source))
      Warnings.push_back(*Warning);
  if (M)
    llvm::append_range((*M)->Warnings, Warnings);
  return M;
}
