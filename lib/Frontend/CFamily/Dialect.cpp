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

  struct Kind {
    StringRef Name;
    bool CheckSet::*Field;
    /// `all` keeps to the checks that find undefined behaviour.
    bool IsInAll = true;
  };
  static constexpr Kind Kinds[] = {
      {"division", &CheckSet::Division},
      {"shift", &CheckSet::Shift},
      {"bounds", &CheckSet::Bounds},
      {"overflow", &CheckSet::Overflow},
      {"pointer", &CheckSet::Pointer},
      {"leak", &CheckSet::Leak, false},
      {"uninit", &CheckSet::Uninitialized, false},
      {"conversion", &CheckSet::Conversion, false},
      {"unsigned-overflow", &CheckSet::UnsignedOverflow, false}};
  if (Checks.empty())
    Result.Checks = Defaults;
  for (StringRef Word : Checks) {
    bool IsKnown = Word == "none" || Word == "default" || Word == "all";
    for (auto [Name, Field, IsInAll] : Kinds) {
      IsKnown |= Word == Name;
      Result.Checks.*Field |= Word == Name || (Word == "all" && IsInAll) ||
                              (Word == "default" && Defaults.*Field);
    }
    if (!IsKnown)
      return llvm::createStringError(
          "unknown check " + quote(Word) +
          "; choose from division, shift, bounds, "
          "overflow, pointer, leak, uninit, conversion, "
          "unsigned-overflow, default, all, none");
  }
  Result.Checks.DivisionOverflow =
      Defaults.DivisionOverflow && Result.Checks.Division;
  Result.ChecksPointerOrder = Result.Checks.Pointer;
  return Result;
}

Error Dialect::followCompetition(StringRef Property) {
  ChecksAssertions = ChecksMemberBounds = ChecksPointerOrder = MallocMayFail =
      false;
  Checks = {};
  if (Property == "unreach-call" || Property.contains("! call("))
    ChecksErrorCalls = true;
  else if (Property == "no-overflow" || Property.contains("! overflow"))
    Checks.Overflow = true;
  else if (Property == "valid-memsafety" || Property.contains("valid-memtrack"))
    Checks.Bounds = Checks.Pointer = Checks.Leak = TracksLastPointer = true;
  else
    return llvm::createStringError("-svcomp takes unreach-call, no-overflow, "
                                   "valid-memsafety, or the .prp file of one");
  return Error::success();
}
