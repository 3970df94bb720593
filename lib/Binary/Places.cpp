//===- Places.cpp - Addresses in the user's terms -------------------------===//

#include "ts/Binary/Places.h"
#include "ts/Frontend/Machine/Lifter.h"
#include "ts/Support/Diagnostics.h"
#include "ts/Support/Text.h"
#include "llvm/ADT/StringExtras.h"

using namespace ts;
using namespace ts::binary;
using elf::formatAddress;

static bool isThumbCode(const elf::Image &File, uint64_t Address,
                        bool DefaultsToThumb) {
  return File.isThumbAt(Address).value_or(DefaultsToThumb);
}

Expected<uint64_t> binary::findCode(const elf::Image &File, StringRef Spelling,
                                    bool DefaultsToThumb) {
  uint64_t Pointer = File.Entry;
  auto [Name, Distance] = Spelling.split('+');
  if (const elf::Symbol *S = File.findSymbol(Name)) {
    uint64_t Offset = 0;
    if (Name != Spelling && Distance.getAsInteger(0, Offset))
      return makeError(File.Name, {}, "bad offset in " + quote(Spelling));
    Pointer =
        (S->Address + (Offset ? Offset - S->PreludeBytes : 0)) | S->IsThumb;
  } else if (!Spelling.empty()) {
    if (Spelling.getAsInteger(0, Pointer))
      return makeError(File.Name, {},
                       "there is no function " + quote(Name) +
                           "; -hints can name those of a stripped file");
    Pointer = File.findCallee(Pointer);
    Pointer |= isThumbCode(File, Pointer, DefaultsToThumb);
  }
  if (File.getCode(Pointer & ~uint64_t(1)).empty())
    return makeError(File.Name, {},
                     (Spelling.empty() ? "the entry point" : quote(Spelling)) +
                         " is not in an executable segment");
  return Pointer;
}

static AddressRange getSpan(const elf::Image &File) {
  uint64_t Start = UINT64_MAX, End = 0;
  for (const elf::Segment &S : File.Segments)
    if (!elf::Reserved.contains(S.Range)) {
      Start = std::min(Start, S.Range.start());
      End = std::max(End, S.Range.end());
    }
  return {std::min(Start, End), End};
}

Layout Layout::byAddress(const elf::Image &File) {
  return {{&File, &File}, {AddressRange(0, UINT64_MAX), {}}};
}

/// A library moves, so that small numbers are none of its addresses.
std::optional<Layout> Layout::apart(Both<const elf::Image *> Files) {
  constexpr uint64_t Page = 0x1'0000, FirstHome = 0x7000'0000;
  Layout Plan{Files};
  uint64_t Next = FirstHome;
  for (Version In : BothVersions) {
    AddressRange Span = getSpan(*Files[In]);
    Span = {llvm::alignDown(Span.start(), Page),
            llvm::alignTo(Span.end() + 1, Page)};
    bool Stays = In == Old && !Files[Old]->IsPositionIndependent;
    Plan.Shifts[In] = Stays ? 0 : Next - Span.start();
    if (Span.size() > Files[In]->getTarget().wrap(-1) - Next && !Stays)
      return std::nullopt;
    Plan.Homes[In] = rangeAt(Span.start() + Plan.Shifts[In], Span.size());
    Next = std::max(Next, Plan.Homes[In].end());
  }
  return Plan;
}

std::optional<std::pair<Version, uint64_t>>
Layout::locate(uint64_t Address) const {
  for (Version In : BothVersions)
    if (Homes[In].contains(Address) && !elf::Reserved.contains(Address))
      return {{In, Address - Shifts[In]}};
  return std::nullopt;
}

const elf::Symbol *Layout::findVariable(uint64_t Address) const {
  auto Home = locate(Address);
  return Home ? Files[Home->first]->findSymbolAt(Home->second, /*IsCode=*/false)
              : nullptr;
}

std::string Layout::nameData(uint64_t Address) const {
  if (StackRegion.contains(Address))
    return Address < InitialStackPointer
               ? "sp-" + formatAddress(InitialStackPointer - Address)
               : "sp+" + formatAddress(Address - InitialStackPointer);
  if (HeapRegion.contains(Address))
    return "heap+" + formatAddress(Address - HeapRegion.start());
  if (Address == LibraryRegion.start())
    return "(errno)";
  auto IsPlain = [&](StringRef Name) {
    return !llvm::isDigit(Name[0]) && Name.find_first_of("+-'") == Name.npos &&
           !llvm::is_contained<StringRef>({"heap", "memory", "stack"}, Name) &&
           llvm::none_of(Files[Old]->getTarget().Registers,
                         [&](const auto &R) { return R.Name == Name; });
  };
  auto Home = locate(Address);
  if (!Home) {
    auto Found = Files[Old]->Imports.find(Address);
    return Found != Files[Old]->Imports.end() && IsPlain(Found->second) &&
                   !Files[Old]->findSymbol(Found->second)
               ? Found->second
               : formatAddress(Address);
  }
  // Static variables may share a name.
  const elf::Image &File = *Files[Home->first];
  const elf::Symbol *S = findVariable(Address);
  std::string Name = S && IsPlain(S->Name) && File.findSymbol(S->Name) == S
                         ? File.describe(Home->second, /*IsCode=*/false)
                     : Shifts[Home->first] ? "@" + formatAddress(Home->second)
                                           : formatAddress(Home->second);
  return Home->first == New ? Name + "'" : Name;
}

std::string binary::describeInstruction(const elf::Image &File,
                                        uint64_t Address,
                                        bool DefaultsToThumb) {
  std::unique_ptr<machine::Lifter> Decoder = machine::Lifter::create(File.Arch);
  std::string Text = File.describe(Address, /*IsCode=*/true);
  machine::MachineInstruction I =
      Decoder->decode(File.getCode(Address),
                      {Address, isThumbCode(File, Address, DefaultsToThumb)});
  return I.IsValid ? Text + ": " + Decoder->print(I) : Text;
}
