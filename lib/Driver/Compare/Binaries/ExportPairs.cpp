//===- ExportPairs.cpp - Which export takes the place of which ------------===//

#include "Exports.h"

using namespace ts;
using namespace ts::equiv;

namespace {
struct Offered : elf::Export {
  bool IsThreadLocal = false;
};
} // namespace

/// A program's functions are its exports here. Two with one name are left out.
static std::map<std::string, Offered> listExports(const elf::Image &File) {
  std::map<std::string, Offered> Found;
  for (const auto *List : {&File.Exports, &File.ThreadLocals.Exports})
    for (const elf::Export &E : *List)
      if (E.IsCode || (E.Size && File.IsLibrary))
        Found[E.IsDefaultVersion ? E.Name : E.getVersionedName()] = {
            E, List != &File.Exports};
  if (File.IsLibrary || File.HasVectors)
    return Found;
  std::set<std::string> Repeated;
  for (const elf::Symbol &S : File.Symbols)
    if (S.IsCode && S.Size &&
        Found.emplace(S.Name, Offered{{S}}).first->second.Address != S.Address)
      Repeated.insert(S.Name);
  for (const std::string &Name : Repeated)
    Found.erase(Name);
  return Found;
}

static LibraryReport::Row makeRow(const std::string &Name, const Offered &Old,
                                  const Offered &New) {
  LibraryReport::Row Row{
      Name, {Old.getCodePointer(), New.getCodePointer()}, Old.IsCode};
  if (Old.IsThreadLocal)
    Row.ThreadLocalSize = Old.Size;
  // A program that uses a variable has a copy of the size that it knew.
  if (!Old.IsCode && Old.Size != New.Size)
    Row.Settled = {.Answer = equiv::Verdict::Different,
                   .Method = "its size",
                   .Notes = {Name + " had " + std::to_string(Old.Size) +
                             " bytes, and has " + std::to_string(New.Size)}};
  else if (Old.IsIndirect != New.IsIndirect)
    Row.Settled = {.Reason = "just one file chooses it at load time"};
  return Row;
}

void ts::pairExports(binary::Both<const elf::Image *> Files,
                     LibraryReport &Report) {
  std::map<std::string, Offered> Old = listExports(*Files[binary::Old]),
                                 New = listExports(*Files[binary::New]);
  std::set<std::string> Paired;
  for (const auto &[Name, Was] : Old) {
    // A caller that was linked to the old file asks for its version.
    auto Twin = New.find(Was.Name + "@" + Was.Version);
    if (Twin == New.end())
      Twin = New.find(Was.Name);
    bool IsKept = Twin != New.end() && Twin->second.IsCode == Was.IsCode &&
                  Twin->second.IsThreadLocal == Was.IsThreadLocal;
    bool HasVersion =
        IsKept && (Twin->second.Version == Was.Version || Was.Version.empty() ||
                   Twin->second.Version.empty());
    if (!HasVersion)
      Report.Removed.push_back(IsKept ? Was.getVersionedName() : Name);
    else
      Paired.insert(Twin->first);
    if (HasVersion || (IsKept && Was.IsDefaultVersion))
      Report.Rows.push_back(makeRow(Name, Was, Twin->second));
  }
  for (const auto &[Name, Is] : New)
    if (!Paired.contains(Name))
      Report.Added.push_back(Old.contains(Name) ? Is.getVersionedName() : Name);
}
