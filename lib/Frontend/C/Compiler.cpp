//===- Compiler.cpp - From C to the IR, through Clang ---------------------===//

#include "ts/Frontend/C/Compiler.h"
#include "Unit.h"
#include "clang/Basic/DiagnosticSema.h"
#include "clang/Frontend/ASTUnit.h"
#include "clang/Tooling/Tooling.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Regex.h"

using namespace ts;
using namespace ts::c;

static constexpr StringRef ContractMacros =
#include "ContractMacros.inc"
    ;

namespace {
class ErrorCollector : public clang::DiagnosticConsumer {
public:
  explicit ErrorCollector(const SourceFile &Source) : Source(Source) {}

  void HandleDiagnostic(clang::DiagnosticsEngine::Level Level,
                        const clang::Diagnostic &Info) override {
    bool IsNote = Level == clang::DiagnosticsEngine::Note;
    if (!IsNote)
      IsWanted = Level >= clang::DiagnosticsEngine::Error;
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
getClangArguments(const CompileOptions &Options) {
  std::vector<std::string> Arguments{
      "-xc", "-std=" + (Options.Standard.empty() ? "gnu17" : Options.Standard),
      "-fwrapv", "-D__TS__=1", "-resource-dir", TS_CLANG_RESOURCES,
      "-isystem/<ts>",
      // Old-style code must pass, but `i = i++` has no meaning to verify.
      "-Wno-everything"};
  if (!Options.KeepsEffects)
    Arguments.emplace_back("-Werror=unsequenced");
  for (const std::string &Folder : Options.IncludeDirectories)
    Arguments.insert(Arguments.end(), {"-I", Folder});
  for (const std::string &Macro : Options.Defines)
    Arguments.insert(Arguments.end(), {"-D", Macro});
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

static bool looksLikeSimpleC(StringRef Text) {
  return llvm::
      Regex(R"((^|[^[:alnum:]_])((candidate_)?(requires|ensures|invariant)[^[:alnum:]_]|(havoc|assert|assume)[[:space:]]+[^([:space:]])|\\(result|old))")
          .match(Text);
}

Expected<std::unique_ptr<ts::Module>>
c::compile(const SourceFile &Source, const CompileOptions &Options) {
  Expected<Dialect> Rules =
      Dialect::parse(Options.IntWidth, Options.Checks, DefaultChecks);
  if (!Rules)
    return Rules.takeError();
  ErrorCollector Errors(Source);
  // Clang would take a leading dash for a flag.
  std::string Path =
      (Source.getName().starts_with("-") ? "./" : "") + Source.getName().str();
  clang::tooling::FileContentMappings Headers{
      {"/<ts>/ts-contracts.h", ContractMacros.str()}};
  if (Rules->Int.isBits() && Rules->Int != Dialect().Int)
    Headers.emplace_back("/<ts>/limits.h",
                         getLimitsHeader(Rules->Int.getWidth()));
  std::vector<std::string> Arguments = getClangArguments(Options);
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
  if (AST && Errors.Problems.empty())
    return Unit(AST->getASTContext(), Source, *Rules, Options.KeepsEffects)
        .lower(Options);
  if (Errors.Problems.empty())
    return makeError(Source.getName(), {}, "Clang cannot read the file");
  if (looksLikeSimpleC(Source.getText()))
    Errors.Problems.front().Message += "; if this is SimpleC, use -std=simplec";
  return llvm::make_error<DiagnosticError>(std::move(Errors.Problems));
}
