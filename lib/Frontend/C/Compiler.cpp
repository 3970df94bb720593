//===- Compiler.cpp - From C to the IR, through Clang ---------------------===//

#include "ts/Frontend/C/Compiler.h"
#include "Unit.h"
#include "clang/Frontend/ASTUnit.h"
#include "clang/Tooling/Tooling.h"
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
    llvm::SmallString<128> Text;
    Info.FormatDiagnostic(Text);
    Severity Ours = IsNote ? Severity::Note : Severity::Error;
    Problems.push_back(
        Info.hasSourceManager() && Info.getLocation().isValid()
            ? describe(Ours, Source, Info.getSourceManager(),
                       Info.getLocation(), Text)
            : Diagnostic{Ours, Source.getName().str(), {}, Text.str().str()});
  }

  std::vector<Diagnostic> Problems;

private:
  const SourceFile &Source;
  bool IsWanted = false;
};
} // namespace

static std::vector<std::string>
getClangArguments(const CompileOptions &Options) {
  std::vector<std::string> Arguments{
      "-xc", "-std=" + (Options.Standard.empty() ? "gnu17" : Options.Standard),
      "-fwrapv", "-w", "-D__TS__=1", "-resource-dir", TS_CLANG_RESOURCES,
      "-isystem/<ts>",
      // Old-style code must pass.
      "-Wno-implicit-function-declaration", "-Wno-implicit-int",
      "-Wno-return-type", "-Wno-return-mismatch"};
  for (const std::string &Folder : Options.IncludeDirectories)
    Arguments.insert(Arguments.end(), {"-I", Folder});
  for (const std::string &Macro : Options.Defines)
    Arguments.insert(Arguments.end(), {"-D", Macro});
  return Arguments;
}

static bool looksLikeSimpleC(StringRef Text) {
  return llvm::
      Regex(R"((^|[^[:alnum:]_])((candidate_)?(requires|ensures|invariant)[^[:alnum:]_]|(havoc|assert|assume)[[:space:]]+[^([:space:]])|\\(result|old))")
          .match(Text);
}

Expected<std::unique_ptr<Module>> c::compile(const SourceFile &Source,
                                             const CompileOptions &Options) {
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
  std::unique_ptr<clang::ASTUnit> AST =
      clang::tooling::buildASTFromCodeWithArgs(
          Source.getText(), getClangArguments(Options), Path, "ts-cc",
          std::make_shared<clang::PCHContainerOperations>(),
          clang::tooling::getClangStripDependencyFileAdjuster(), Headers,
          &Errors);
  if (AST && Errors.Problems.empty())
    return Unit(AST->getASTContext(), Source, *Rules, Options.KeepsEffects)
        .lower(Options);
  if (Errors.Problems.empty())
    return makeError(Source.getName(), {}, "Clang cannot read the file");
  if (looksLikeSimpleC(Source.getText()))
    Errors.Problems.front().Message += "; if this is SimpleC, use -std=simplec";
  return llvm::make_error<DiagnosticError>(std::move(Errors.Problems));
}
