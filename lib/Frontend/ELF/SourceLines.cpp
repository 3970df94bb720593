//===- SourceLines.cpp - From addresses to source lines -------------------===//

#include "ts/Frontend/ELF/SourceLines.h"
#include "DebugInfo.h"
#include "llvm/Support/Path.h"

using namespace ts;
using namespace ts::elf;

SourceLines::SourceLines(const Image &Source) {
  DebugInfo Tables(Source);
  llvm::DWARFContext *Context = Tables.Context.get();
  for (const auto &Unit : Context->compile_units()) {
    const auto *Table = Context->getLineTableForUnit(Unit.get());
    if (!Table)
      continue;
    std::map<unsigned, unsigned> FileNumbers;
    for (const llvm::DWARFDebugLine::Row &R : Table->Rows) {
      auto [File, IsNew] = FileNumbers.emplace(R.File, Files.size());
      if (IsNew)
        Table->getFileNameByIndex(
            R.File, "",
            llvm::DILineInfoSpecifier::FileLineInfoKind::BaseNameOnly,
            Files.emplace_back());
      // One sequence may begin where another ends.
      if (R.EndSequence)
        Rows.insert({R.Address.Address, {File->second, 0}});
      else
        Rows[R.Address.Address] = {File->second, R.Line};
    }
  }
}

std::string SourceLines::find(uint64_t Address) const {
  auto After = Rows.upper_bound(Address);
  if (After == Rows.begin())
    return "";
  Row Found = std::prev(After)->second;
  return Found.Line ? Files[Found.File] + ":" + std::to_string(Found.Line) : "";
}
