//===- Dialect.cpp - What the options make of SimpleC and C ---------------===//

#include "ts/Frontend/CFamily/Dialect.h"
#include "ts/Support/Text.h"

using namespace ts;

Expected<Dialect> Dialect::parse(StringRef IntWidth,
                                 ArrayRef<std::string> Checks,
                                 CheckSet Defaults) {
  Dialect Result;
  if (unsigned Width = 0; IntWidth == "unbounded")
    Result.Int = Sort::getInt();
  else if (!IntWidth.getAsInteger(10, Width) && Width >= 1 && Width <= 64)
    Result.Int = Sort::getBits(Width);
  else if (!IntWidth.empty())
    return llvm::createStringError(
        "-int-width must be 1 to 64 or 'unbounded', not " + quote(IntWidth));

  static constexpr std::pair<StringRef, bool CheckSet::*> Kinds[] = {
      {"division", &CheckSet::Division},
      {"shift", &CheckSet::Shift},
      {"bounds", &CheckSet::Bounds},
      {"overflow", &CheckSet::Overflow}};
  if (Checks.empty())
    Result.Checks = Defaults;
  for (StringRef Word : Checks) {
    bool IsKnown = Word == "none" || Word == "default" || Word == "all";
    for (auto [Name, Field] : Kinds) {
      IsKnown |= Word == Name;
      Result.Checks.*Field |= Word == Name || Word == "all" ||
                              (Word == "default" && Defaults.*Field);
    }
    if (!IsKnown)
      return llvm::createStringError("unknown check " + quote(Word) +
                                     "; choose from division, shift, bounds, "
                                     "overflow, default, all, none");
  }
  return Result;
}
