//===- Properties.cpp - A program's checks, one by one --------------------===//

#include "ts/Driver/Check/Properties.h"
#include "ts/Support/Text.h"
#include "llvm/ADT/StringMap.h"
#include <map>

using namespace ts;

/// Those before it are the kinds that a user can have meant.
static constexpr auto NumKinds = size_t(AssertKind::Unsupported);
static constexpr std::array<StringRef, NumKinds> KindNames = {
    "assertion", "precondition", "postcondition", "invariant", "division",
    "overflow",  "shift",        "bounds",        "pointer",   "policy"};

std::vector<ProgramProperty> ts::listProperties(const Module &M) {
  std::vector<ProgramProperty> All;
  std::map<std::tuple<std::string, unsigned, unsigned, unsigned>, size_t>
      ByPlace;
  llvm::StringMap<unsigned> Counts;
  for (const Function *F : M.functions())
    for (Instruction *Assert : F->collect(Opcode::Assert)) {
      auto Kind = size_t(Assert->getAssertKind());
      if (Kind >= NumKinds)
        continue;
      std::string Family = (F->getLabel() + "." + KindNames[Kind]).str();
      SourceLoc Loc = Assert->getLoc();
      auto [Known, IsNew] = ByPlace.try_emplace(
          {Family, Loc.File, Loc.Line, Loc.Column}, All.size());
      if (IsNew)
        All.push_back({Family + "." + std::to_string(++Counts[Family]), Loc});
      All[Known->second].Assertions.push_back(Assert);
    }
  return All;
}

Error ts::keepOnlyProperty(Module &M, StringRef Id) {
  std::vector<ProgramProperty> All = listProperties(M);
  if (!std::ranges::count(All, Id, &ProgramProperty::Id))
    return makeError(M.getSourceName(), {},
                     "there is no property " + quote(Id) +
                         "; -show-properties lists them");
  for (const ProgramProperty &Other : All)
    if (Other.Id != Id)
      for (Instruction *Assert : Other.Assertions)
        Assert->erase();
  return Error::success();
}
