//===- HiddenChanges.cpp - Changes that the model passes over -------------===//

#include "HiddenChanges.h"
#include "Reach.h"
#include "ts/Support/Text.h"

using namespace ts;
using namespace ts::binary;

/// The bytes of the function \p Name, if the file defines it and gives its
/// size.
static ArrayRef<uint8_t> getBody(const elf::Image &File, StringRef Name) {
  const elf::Symbol *S = File.findSymbol(Name);
  return S ? File.getCode(S->Address).take_front(S->Size) : ArrayRef<uint8_t>();
}

static std::optional<std::string> findMovedVariable(const elf::Image &Old,
                                                    const elf::Image &New,
                                                    const AddressRanges &Used) {
  std::map<StringRef, uint64_t> Addresses;
  for (const elf::Symbol &S : New.Symbols)
    Addresses[S.Name] = S.Address;
  for (const elf::Symbol &S : Old.Symbols) {
    auto Moved = Addresses.find(S.Name);
    if (!S.IsCode && Moved != Addresses.end() && Moved->second != S.Address &&
        Old.Writable.contains(S.Address) &&
        overlaps(Used, rangeAt(S.Address, S.Size)) &&
        Old.findSymbol(S.Name) == &S)
      return quote(S.Name) + " has moved from " +
             elf::formatAddress(S.Address) + " to " +
             elf::formatAddress(Moved->second) +
             ", but memory is matched by address";
  }
  return std::nullopt;
}

static std::string describeChangedData(StringRef Name) {
  return "the files start with different data at " + quote(Name) +
         "; only -init=image takes that into account";
}

static std::optional<std::string> findChangedData(const elf::Image &Old,
                                                  const elf::Image &New,
                                                  const AddressRanges &Used) {
  for (const elf::Image *File : {&Old, &New})
    for (const elf::Segment &S : File->Segments)
      for (AddressRange Data :
           intersect(Old.Writable, rangeAt(S.Range.start(), S.Bytes.size())))
        for (AddressRange Part : intersect(Used, Data))
          for (uint64_t Next = Part.start(); Next < Part.end(); ++Next)
            if (New.Writable.contains(Next) &&
                Old.readByte(Next) != New.readByte(Next))
              return describeChangedData(Old.describe(Next, /*IsCode=*/false));
  return std::nullopt;
}

std::set<std::string> binary::findHiddenChanges(const Program &Old,
                                                const Program &New,
                                                const Footprint &Joint) {
  std::set<std::string> Warnings;
  for (const std::string &Name :
       llvm::concat<const std::string>(Old.Replaced, New.Replaced))
    if (getBody(Old.File, Name) != getBody(New.File, Name))
      Warnings.insert("the bodies of " + quote(Name) +
                      " differ, but a stub replaces both; -no-stub=" + Name +
                      " compares them");
  if (&Old == &New)
    return Warnings;
  if (Old.Memory.isRelinked()) {
    for (const Program *P : {&Old, &New})
      if (!P->Memory.Changed.empty() && !P->Opts.StartsFromImage &&
          !P->Opts.HeedsFirstContents)
        Warnings.insert(describeChangedData(
            P->Memory.Plan.nameData(P->Memory.Changed[0].start())));
    return Warnings;
  }
  // An access without bounds says nothing of which variables matter.
  AddressRanges Used = Joint.Viewed;
  for (AddressRange Part : Joint.Indexed)
    if (Part.size() <= MaxBoundedBytes)
      Used.insert(Part);
  std::optional<std::string> Change =
      findMovedVariable(Old.File, New.File, Used);
  if (!Change && !Old.Opts.StartsFromImage)
    Change = findChangedData(Old.File, New.File, Used);
  if (Change)
    Warnings.insert(*Change);
  return Warnings;
}
