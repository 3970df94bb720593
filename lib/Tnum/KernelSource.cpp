//===- KernelSource.cpp - A C file that expects the kernel's headers ------===//

// The kernel's own headers compile only in its tree. A file that is taken out
// of it often has copies of some of their helpers, so it is given only the
// rest.

#include "KernelSource.h"
#include "ts/IR/Module.h"
#include "ts/Support/Diagnostics.h"
#include "ts/Support/Output.h"
#include "ts/Support/Text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace ts;
using namespace ts::tnum;

/// The C library includes the system's header of this name.
static constexpr StringRef LimitsHeader = R"(#ifndef U64_MAX
#define U8_MAX ((unsigned char)~0U)
#define U16_MAX ((unsigned short)~0U)
#define U32_MAX (~0U)
#define U64_MAX (~0ULL)
#define S8_MAX ((signed char)127)
#define S16_MAX ((short)32767)
#define S32_MAX 2147483647
#define S64_MAX 9223372036854775807LL
#define S8_MIN ((signed char)-128)
#define S16_MIN ((short)-32768)
#define S32_MIN (-S32_MAX - 1)
#define S64_MIN (-S64_MAX - 1)
#endif
#if __has_include_next(<linux/limits.h>)
#include_next <linux/limits.h>
#endif
)";

static constexpr StringRef CommonHeader = R"(#include <limits.h>
#include <linux/limits.h>
#include <stdbool.h>
#include <stddef.h>
typedef unsigned char u8, __u8; typedef unsigned short u16, __u16;
typedef unsigned u32, __u32; typedef unsigned long long u64, __u64;
typedef signed char s8, __s8; typedef short s16, __s16;
typedef int s32, __s32; typedef long long s64, __s64;
struct tnum;
#define EXPORT_SYMBOL(name)
#define EXPORT_SYMBOL_GPL(name)
#define MODULE_LICENSE(text)
#undef __always_inline
#define __always_inline inline
#define __maybe_unused
#define __must_check
#define __pure
#define TS_PICK(type, a, op, b) ({ type ts_a = (a); type ts_b = (b); ts_a op ts_b ? ts_a : ts_b; })
static inline int ts_fls(u64 x) {
  int n = 0;
#define TS_HALVE(by) if (x >> by) { x >>= by; n += by; }
  TS_HALVE(32) TS_HALVE(16) TS_HALVE(8) TS_HALVE(4) TS_HALVE(2) TS_HALVE(1)
  return n + (int)x;
}
static inline u64 ts_nonzero(u64 x) { if (!x) __builtin_trap(); return x; }
static inline unsigned long ts_ffs(u64 x) { return ts_fls(ts_nonzero(x) & -x) - 1; }
)";

KernelSource::KernelSource(const SourceFile &Source, c::CompileOptions Options)
    : Source(Source), Options(std::move(Options)) {
  scan(Source);
}

KernelSource::~KernelSource() {
  if (!Folder.empty())
    llvm::sys::fs::remove_directories(Folder);
}

/// Takes a comment, a literal, a word or one other character.
static StringRef takeToken(StringRef &Text) {
  size_t Size =
      Text.take_while([](char C) { return llvm::isAlnum(C) || C == '_'; })
          .size();
  if (Text.starts_with("//")) {
    Size = Text.find('\n');
  } else if (Text.starts_with("/*")) {
    Size = std::min(Text.find("*/", 2), Text.size()) + 2;
  } else if (Text.front() == '"' || Text.front() == '\'') {
    for (Size = 1; Size < Text.size() && Text[Size] != Text.front() &&
                   Text[Size] != '\n';)
      Size += Text[Size] == '\\' ? 2 : 1;
    ++Size;
  }
  StringRef Token = Text.take_front(std::max<size_t>(Size, 1));
  Text = Text.drop_front(Token.size());
  return Token;
}

void KernelSource::scanIncluded(StringRef Name, ArrayRef<std::string> Nearby) {
  constexpr size_t MaxIncluded = 100;
  std::vector<std::string> Folders = Nearby;
  llvm::append_range(Folders, Options.IncludeDirectories);
  for (StringRef In : Folders) {
    llvm::SmallString<128> Path(llvm::sys::path::is_absolute(Name) ? "" : In);
    llvm::sys::path::append(Path, Name);
    if (!llvm::sys::fs::is_regular_file(Path) || Included.size() == MaxIncluded)
      continue;
    if (std::optional<SourceFile> File =
            llvm::expectedToOptional(SourceFile::read(Path)))
      if (auto [Entry, IsNew] =
              Included.try_emplace(Path.str().str(), std::move(*File));
          IsNew)
        scan(Entry->second);
    return;
  }
}

/// This is no parser. If it errs, the compiler complains, or a function is
/// found only by the kernel's name for it.
void KernelSource::scan(const SourceFile &File) {
  int Depth = 0;
  bool IsInDirective = false, IsInInitializer = false, IsStatic = false,
       IsVolatile = false;
  // Of the `static` whose declaration is being read.
  std::optional<int> StaticDepth;
  StringRef Last;
  for (StringRef Rest = File.getText(); !Rest.empty();) {
    StringRef Token = takeToken(Rest), Next = Rest.ltrim();
    if (Token == "#" || (Token == "\n" && Last != "\\"))
      IsInDirective = Token == "#";
    if (IsInDirective && Last == "include" && Token.starts_with("\""))
      scanIncluded(Token.trim('"'),
                   llvm::sys::path::parent_path(File.getName()).str());
    else if (IsInDirective && Last == "include" && Token == "<")
      scanIncluded(Rest.split('>').first, {});
    if (llvm::isAlpha(Token.front()) || Token.front() == '_') {
      bool IsOutermost = Depth == 0 && !IsInDirective && !IsInInitializer;
      IsStatic |= IsOutermost && Token == "static";
      IsVolatile |= IsOutermost && Token == "volatile";
      if (StaticDepth == Depth && !IsInDirective)
        Statics.insert(Token);
      if (!IsInDirective && Token == "static")
        StaticDepth = Depth;
      if ((IsInInitializer || &File != &Source ||
           (IsOutermost && (!IsStatic || IsVolatile))) &&
          !Next.starts_with("("))
        Exposed.insert(Token);
      DefinesTnum |=
          Last == "struct" && Token == "tnum" && Next.starts_with("{");
      if (IsOutermost && !Next.empty() &&
          StringRef("(=;").contains(Next.front()))
        Declarations.insert({Token, Next});
      else if (IsInDirective && Last == "define")
        Declarations.insert({Token, ""});
      else if (!Declarations.contains(Token))
        UsedFirst.insert(Token);
    } else if (!IsInDirective) {
      Depth += (Token == "(" || Token == "{") - (Token == ")" || Token == "}");
      if (Token == ";" || Token == "=" || Token == "{")
        StaticDepth.reset();
      if (Depth == 0 && (Token == "=" || Token == ";"))
        IsInInitializer = Token == "=";
      if (Depth == 0 && !IsInInitializer && (Token == ";" || Token == "}"))
        IsStatic = IsVolatile = false;
    }
    if (Token == "\n" || !llvm::isSpace(Token.front()))
      Last = Token;
  }
}

bool KernelSource::takesText(StringRef Name) const {
  std::string Words;
  for (StringRef Rest = Declarations.lookup(Name).split(')').first;
       !Rest.empty();)
    if (StringRef Token = takeToken(Rest); !llvm::isSpace(Token.front()) &&
                                           !Token.starts_with("/") &&
                                           Token != "const")
      Words += Token;
  return StringRef(Words).contains("(char*") ||
         StringRef(Words).contains(",char*");
}

std::string KernelSource::makeHeader() const {
  std::string Text = "#ifndef TS_KERNEL_HEADER\n#define TS_KERNEL_HEADER\n" +
                     CommonHeader.str();
  if (!DefinesTnum)
    Text += "struct tnum { u64 value, mask; };\n";
  // A header that the scan has missed may use these.
  auto IsUsed = [&](StringRef Name) {
    return UsedFirst.contains(Name) ||
           (!Declarations.contains(Name) &&
            llvm::is_contained({"fls64", "tnum_const", "tnum_cast",
                                "tnum_lshift", "tnum_rshift", "tnum_add",
                                "tnum_union"},
                               Name));
  };
#define TS_HELPER(Name, Definition)                                            \
  if (IsUsed(#Name) && !Declarations.contains(#Name))                          \
    Text += "#ifndef " #Name "\n" Definition "\n#endif\n";
#define TS_OPERATOR(Name, Prototype)                                           \
  if (IsUsed(#Name))                                                           \
    Text += Prototype "\n";
#include "KernelHeader.def"
  return Text + "#endif\n";
}

Error KernelSource::writeHeaders() {
  namespace fs = llvm::sys::fs;
  std::error_code Failure = fs::createUniqueDirectory("ts-tnum", Folder);
  if (!Failure)
    Failure = fs::create_directory(Folder + "/linux");
  if (Failure)
    return llvm::createFileError(Folder, Failure);
  Options.IncludeDirectories.emplace_back(Folder);
  auto Write = [&](StringRef Name, StringRef Text) {
    return writeFile((Folder + "/linux/" + Name + ".h").str(), Text);
  };
  std::string Header = makeHeader();
  for (StringRef Name :
       {"bitops", "bits", "bug", "build_bug", "compiler", "export", "kernel",
        "log2", "math", "math64", "minmax", "module", "overflow", "sprintf",
        "string", "swab", "tnum", "types", "wordpart"})
    if (Error E = Write(Name, Header))
      return E;
  return Write("limits", LimitsHeader);
}

Expected<std::unique_ptr<Module>> KernelSource::lower(StringRef Name) const {
  c::CompileOptions Asked = Options;
  Asked.Entry = Name;
  Asked.Modular = Name.empty();
  Expected<std::unique_ptr<Module>> M =
      c::requestLowering("ts-cc", Source.getName(), Source.getText(), Asked);
  if (M && !Name.empty())
    (*M)->setEntry(*(*M)->findFunction(Name));
  if (M)
    return M;
  std::vector<Diagnostic> Messages = takeDiagnostics(M.takeError(), getName());
  if (StringRef(Messages.front().Message).starts_with("there is no function"))
    return nullptr;
  return llvm::make_error<DiagnosticError>(std::move(Messages));
}

static std::vector<Instruction *> findAccesses(const Module &M, Opcode Code) {
  std::vector<Instruction *> All;
  for (const Function *F : M.functions())
    llvm::append_range(All, F->collect(Code));
  return All;
}

Error KernelSource::checkIsStateless(const Module &M) const {
  std::vector<Instruction *> Reads = findAccesses(M, Opcode::Load);
  std::erase_if(Reads, [](const Instruction *Load) {
    return !Load->getSlot()->Initializer;
  });
  if (Reads.empty())
    return Error::success();
  std::unique_ptr<Module> Whole =
      llvm::expectedToOptional(lower("")).value_or(nullptr);
  llvm::StringSet<> Unchanged;
  if (Whole) {
    for (const Slot *S : Whole->globals())
      if (!Exposed.contains(S->getName().split('.').first) &&
          llvm::any_of(llvm::split(S->getName(), '.'),
                       [&](StringRef Part) { return isStatic(Part); }))
        Unchanged.insert(S->getName());
    for (const Module *Writer : {&M, &std::as_const(*Whole)})
      for (const Instruction *Store : findAccesses(*Writer, Opcode::Store))
        if (!Store->getSlot()->isLocal())
          Unchanged.erase(Store->getSlot()->getName());
  }
  for (const Instruction *Load : Reads)
    if (StringRef Name = Load->getSlot()->getName(); !Unchanged.contains(Name))
      return makeError(
          M.getFileName(Load->getLoc()), Load->getLoc(),
          quote(Name) +
              " may change between calls; make it const, or a parameter");
  return Error::success();
}

Expected<std::unique_ptr<KernelSource>>
KernelSource::open(const SourceFile &Source, c::CompileOptions Options) {
  auto File = std::make_unique<KernelSource>(Source, std::move(Options));
  if (Error E = File->writeHeaders())
    return E;
  // No function has this name, so any error is one of the whole file.
  if (Error E = File->lower("?").takeError())
    return E;
  return File;
}
