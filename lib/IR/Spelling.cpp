//===- Spelling.cpp - The words of .tsir ----------------------------------===//

#include "Spelling.h"
#include "llvm/ADT/StringExtras.h"

using namespace ts;

static constexpr StringRef Mnemonics[] = {
    "",
    "",
#define TS_INSTRUCTION(Id, Mnemonic, Variants) Mnemonic,
#include "ts/IR/Instructions.def"
};

static constexpr StringRef FunctionKeywords[] = {
    "func",  "body", "helper", "monitor", "extern",
    "event", "exit", "answer", "opaque",  "unsupported"};
static_assert(std::size(FunctionKeywords) ==
              llvm::to_underlying(FunctionKind::Unsupported) + 1);

StringRef tsir::getMnemonic(Opcode Code) {
  return Mnemonics[llvm::to_underlying(Code)];
}

static SmallVector<StringRef, 0> splitVariants(StringRef List) {
  SmallVector<StringRef, 0> Words;
  for (StringRef Word : llvm::split(List, ' '))
    Words.push_back(Word.ltrim('-'));
  return Words;
}

ArrayRef<StringRef> tsir::getVariants(Opcode Code) {
  static const SmallVector<StringRef, 0> Lists[] = {
      {},
      {},
#define TS_INSTRUCTION(Id, Mnemonic, Variants) splitVariants(Variants),
#include "ts/IR/Instructions.def"
  };
  return Lists[llvm::to_underlying(Code)];
}

StringRef ts::getName(Rule Kind) {
  static constexpr StringRef Words[] = {"",     "pre",        "invariant",
                                        "post", "declassify", "remember"};
  return Words[llvm::to_underlying(Kind)];
}

StringRef tsir::getKeyword(FunctionKind Kind) {
  return FunctionKeywords[llvm::to_underlying(Kind)];
}

std::optional<FunctionKind> tsir::findFunctionKind(StringRef Keyword) {
  const StringRef *Found = llvm::find(FunctionKeywords, Keyword);
  if (Found == std::end(FunctionKeywords))
    return std::nullopt;
  return static_cast<FunctionKind>(Found - FunctionKeywords);
}

bool tsir::isNameCharacter(char C) {
  return llvm::isAlnum(C) || C == '_' || C == '.' || C == '#';
}
