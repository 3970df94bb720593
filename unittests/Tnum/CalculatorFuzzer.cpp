//===- CalculatorFuzzer.cpp - Any text as an expression -------------------===//

#include "ts/Tnum/Printing.h"
#include "llvm/Support/raw_ostream.h"

using namespace ts;

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *Data, size_t Size) {
  StringRef Text(reinterpret_cast<const char *>(Data), Size);
  Expected<tnum::Calculation> Result = tnum::calculate(Text);
  if (!Result) {
    llvm::consumeError(Result.takeError());
    return 0;
  }
  tnum::printText(*Result, llvm::nulls());
  tnum::printJSON(*Result, llvm::nulls());
  for (const tnum::Step &S : Result->Steps)
    if (S.Best && !S.Result.includes(*S.Best))
      std::abort();
  return 0;
}
