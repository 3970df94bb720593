//===- Prototypes.cpp - What the functions of a header return -------------===//

#include "Linker.h"
#include "ts/IR/IRBuilder.h"

using namespace ts;

static std::optional<ts::Type> findScalarResult(const clang::FunctionDecl &F) {
  clang::QualType Result = F.getReturnType();
  if (Result->isVoidType())
    return ts::Type::getBool();
  if (!Result->isScalarType() || Result->isAnyComplexType() ||
      Result->isIncompleteType())
    return std::nullopt;
  uint64_t Width = F.getASTContext().getTypeSize(Result);
  if (Width > 64)
    return std::nullopt;
  ts::Type Bits = ts::Type::getBits(Width);
  return Result->isRealFloatingType() ? Bits.asFloat() : Bits;
}

std::unique_ptr<ts::Module> c::listPrototypes(const ParsedFile &File) {
  auto M = std::make_unique<ts::Module>(File.Source.getName());
  for (const clang::Decl *D : File.AST.getTranslationUnitDecl()->decls()) {
    const auto *F = llvm::dyn_cast<clang::FunctionDecl>(D);
    if (!F || !F->getIdentifier() || M->findGlobal(F->getName()))
      continue;
    if (std::optional<ts::Type> Result = findScalarResult(*F))
      M->createGlobal(*Result, F->getName());
  }
  IRBuilder::atEnd(*M->createFunction("prototypes.entry")->createBlock("entry"))
      .createRet();
  return M;
}
