//===- GlobalTypes.cpp - What a comparison must know of globals' types ----===//

#include "Environment.h"
#include "FunctionLowering.h"
#include "SystemLibrary.h"
#include "ts/Frontend/C/Comparison.h"
#include "ts/IR/Effects.h"

using namespace clang;
using namespace ts::c;

static void addTrait(ts::IRBuilder &B, const Twine &Key, StringRef Trait) {
  createOpaque(B, Key + ":" + Trait, ts::Type::getBool(), {});
}

/// Arrays of characters are mere bytes, and the sign of an enumeration is the
/// compiler's choice.
static void listNumbers(ts::IRBuilder &B, const std::string &Key, QualType T) {
  QualType Element(T->getBaseElementTypeUnsafe(), 0);
  Element = Element.getAtomicUnqualifiedType();
  if (const RecordDecl *Record = Element->getAsRecordDecl()) {
    for (const FieldDecl *Field : Record->fields())
      listNumbers(
          B, Key + (Field->getIdentifier() ? "." : "") + Field->getName().str(),
          Field->getType());
  } else if (isFloat(Element)) {
    addTrait(B, Key, "a float");
  } else if (Element->isIntegerType() && !Element->isEnumeralType() &&
             !(T->isArrayType() && Element->isCharType())) {
    addTrait(B, Key, isSigned(Element) ? "signed" : "unsigned");
  }
}

void ts::c::listTypesOfGlobals(Linker &Whole) {
  Module &M = Whole.getModule();
  llvm::SetVector<const VarDecl *> Used;
  auto Note = [&](const Decl *D) {
    if (const auto *Variable = dyn_cast<VarDecl>(D);
        Variable && Variable->hasGlobalStorage() && !isInSystemHeader(*D) &&
        !Variable->getType().isConstant(D->getASTContext()) &&
        (M.findObject(nameVariable(*Variable)) ||
         !Whole.Globals.findSlots(*Variable).empty()))
      Used.insert(&Whole.resolve(*Variable));
  };
  for (const Decl *D :
       Whole.Files.Linked.front().AST.getTranslationUnitDecl()->decls()) {
    Note(D);
    if (const auto *F = dyn_cast<FunctionDecl>(D))
      llvm::for_each(F->decls(), Note);
  }
  if (Used.empty())
    return;
  IRBuilder B = IRBuilder::atEnd(
      *M.createFunction(TypesOfGlobals, Type(), FunctionKind::Helper)
           ->createBlock("entry"));
  for (const VarDecl *Variable : Used) {
    std::string Key = nameVariable(*Variable) + ":";
    addTrait(B, Key + StorageOfGlobal,
             Variable->getTLSKind() == VarDecl::TLS_None ? "shared by threads"
                                                         : "thread-local");
    // Whatever reads a static local is compared.
    if (!Variable->isStaticLocal())
      listNumbers(B, Key, Variable->getType());
  }
  B.createRet();
}
