//===- SourceLines.cpp - From addresses to source lines -------------------===//

#include "ts/Frontend/ELF/SourceLines.h"
#include "llvm/DebugInfo/DWARF/DWARFContext.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

using namespace ts;
using namespace ts::elf;

SourceLines::SourceLines(const Image &Source) {
  llvm::StringMap<std::unique_ptr<llvm::MemoryBuffer>> Sections;
  for (const Section &S : Source.Sections)
    if (S.Name.starts_with(".debug_"))
      Sections[S.Name.substr(1)] = llvm::MemoryBuffer::getMemBuffer(
          S.Bytes, S.Name, /*RequiresNullTerminator=*/false);
  std::unique_ptr<llvm::DWARFContext> Context = llvm::DWARFContext::create(
      Sections, Source.getTarget().getWordBytes(), !Source.isBigEndian(),
      llvm::consumeError, llvm::consumeError);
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
