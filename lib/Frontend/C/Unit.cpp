//===- Unit.cpp - One file of the program ---------------------------------===//

#include "Linker.h"
#include "clang/AST/Attr.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"
#include "llvm/Support/Path.h"

using namespace clang;
using namespace ts::c;
using ts::BigInt;

ts::Diagnostic ts::c::describe(Severity Level, const SourceFile &Source,
                               const SourceManager &Files, SourceLocation Where,
                               const Twine &Message) {
  Where = Files.getFileLoc(Where);
  SourceLoc Loc{Files.getSpellingLineNumber(Where),
                Files.getSpellingColumnNumber(Where)};
  if (Files.isWrittenInMainFile(Where))
    return Diagnostic::at(Level, Source, Loc, Message);
  return {Level, Files.getBufferName(Where).str(), Loc, Message.str()};
}

BigInt ts::c::toBigInt(const llvm::APSInt &Number) {
  llvm::SmallString<48> Digits;
  Number.toString(Digits);
  return *BigInt::parse(Digits);
}

Unit::Unit(Linker &Whole, ParsedFile File)
    : TypeTable(File.AST, Whole.Rules, Whole.HasMemory), Whole(Whole),
      Source(File.Source), AST(File.AST), IsLibrary(File.IsLibrary),
      Rules(Whole.Rules) {}

void Unit::error(SourceLocation Where, const Twine &Message) {
  Whole.report(c::describe(Severity::Error, Source, AST.getSourceManager(),
                           Where, Message));
}

void Unit::warn(SourceLocation Where, const Twine &Message) {
  if (!IsLibrary)
    Whole.report(c::describe(Severity::Warning, Source, AST.getSourceManager(),
                             Where, Message));
}

bool Unit::hasFailed() const { return Whole.hasFailed(); }

ts::SourceLoc Unit::locate(SourceLocation Where) {
  const SourceManager &Files = AST.getSourceManager();
  Where = Files.getFileLoc(Where);
  if (Where.isInvalid() || IsLibrary)
    return {};
  auto [File, Offset] = Files.getDecomposedLoc(Where);
  auto [Number, IsNew] = FileNumbers.try_emplace(File);
  if (IsNew)
    Number->second = Whole.getModule().addFile(
        File == Files.getMainFileID()
            ? Source.getName()
            : llvm::sys::path::remove_leading_dotslash(
                  Files.getBufferName(Where)));
  if (!Number->second)
    return {};
  SourceLoc Loc = File == Files.getMainFileID()
                      ? Source.locate(Source.getText().data() + Offset)
                      : SourceLoc{Files.getLineNumber(File, Offset),
                                  Files.getColumnNumber(File, Offset)};
  Loc.Length = std::min<unsigned>(
      Lexer::MeasureTokenLength(Where, Files, AST.getLangOpts()), UINT16_MAX);
  Loc.File = *Number->second;
  return Loc;
}

/// The C library's own labels are harmless.
static const AsmLabelAttr *getUsersLabel(const Decl &D) {
  const auto *Label = D.getMostRecentDecl()->getAttr<AsmLabelAttr>();
  const SourceManager &Files = D.getASTContext().getSourceManager();
  // In a file that was preprocessed, only its reserved name tells one.
  bool IsLibrarys =
      Label && (Files.isInSystemHeader(Label->getLocation()) ||
                (Label->getLabel().starts_with("__") && !D.hasBody()));
  return IsLibrarys ? nullptr : Label;
}

bool Unit::isAlias(const NamedDecl &D) const {
  return getUsersLabel(D) || D.getMostRecentDecl()->hasAttr<AliasAttr>() ||
         (D.hasLinkage() && Aliases.contains(D.getName()));
}

static bool runsAtStartOrExit(const Decl &D) {
  const auto *Section = D.getAttr<SectionAttr>();
  if (Section && isa<VarDecl>(D) && holdsPointers(cast<VarDecl>(D).getType()))
    for (StringRef Start : {".init", ".preinit", ".fini", ".ctors", ".dtors"})
      if (Section->getName().starts_with(Start))
        return true;
  return D.hasBody() &&
         (D.hasAttr<ConstructorAttr>() || D.hasAttr<DestructorAttr>());
}

void Unit::inspectLinkage() {
  for (const Decl *D : AST.getTranslationUnitDecl()->decls()) {
    if (!isa<FunctionDecl, VarDecl>(D))
      continue;
    if (const AsmLabelAttr *Label = getUsersLabel(*D))
      Aliases.insert(Label->getLabel());
    if (D->hasAttr<AliasAttr>() || D->hasAttr<IFuncAttr>())
      Aliases.insert(cast<NamedDecl>(D)->getName());
    if (runsAtStartOrExit(*D) ||
        (D->hasBody() && D->hasAttr<OverloadableAttr>()))
      unsupported(D->getLocation(), "constructors, destructors and overloads");
  }
}

bool Unit::holdsMessage(const ParmVarDecl *Parameter) const {
  return Whole.Options.KeepsEffects && !Whole.HasMemory &&
         isMessageType(Parameter->getType());
}
