//===- Places.cpp - Addresses in the user's terms -------------------------===//

#include "ts/Binary/Places.h"
#include "Fact.h"
#include "ts/Frontend/Machine/Lifter.h"
#include "ts/Support/Diagnostics.h"
#include "ts/Support/Text.h"
#include "llvm/ADT/StringExtras.h"

using namespace ts;
using namespace ts::binary;
using elf::formatAddress;

static bool isThumbCode(const elf::Image &File, uint32_t Address,
                        bool DefaultsToThumb) {
  return File.Arch == machine::Architecture::ARM &&
         File.isThumbAt(Address).value_or(DefaultsToThumb);
}

Expected<uint32_t> binary::findCode(const elf::Image &File, StringRef Spelling,
                                    bool DefaultsToThumb) {
  uint32_t Pointer = File.Entry;
  auto [Name, Distance] = Spelling.split('+');
  if (const elf::Symbol *S = File.findSymbol(Name)) {
    uint32_t Offset = 0;
    if (Name != Spelling && Distance.getAsInteger(0, Offset))
      return makeError(File.Name, {}, "bad offset in " + quote(Spelling));
    Pointer = (S->Address + Offset) | S->IsThumb;
  } else if (!Spelling.empty()) {
    if (Spelling.getAsInteger(0, Pointer))
      return makeError(File.Name, {},
                       "there is no function " + quote(Name) +
                           "; -hints can name those of a stripped file");
    Pointer |= isThumbCode(File, Pointer, DefaultsToThumb);
  }
  if (File.getCode(Pointer & ~1u).empty())
    return makeError(File.Name, {},
                     (Spelling.empty() ? "the entry point" : quote(Spelling)) +
                         " is not in an executable segment");
  return Pointer;
}

std::string binary::nameData(const elf::Image &File, uint32_t Address) {
  if (StackRegion.contains(Address))
    return Address < InitialStackPointer
               ? "sp-" + formatAddress(InitialStackPointer - Address)
               : "sp+" + formatAddress(Address - InitialStackPointer);
  if (HeapRegion.contains(Address))
    return "heap+" + formatAddress(Address - HeapRegion.start());
  auto IsPlain = [&](StringRef Name) {
    return !llvm::isDigit(Name[0]) && Name.find_first_of("+-") == Name.npos &&
           !llvm::is_contained<StringRef>({"heap", "memory", "stack"}, Name) &&
           llvm::none_of(machine::describe(File.Arch).Registers,
                         [&](const auto &R) { return R.Name == Name; });
  };
  if (auto Found = File.Imports.find(Address);
      Found != File.Imports.end() && IsPlain(Found->second) &&
      elf::ImportRegion.contains(Address) && !File.findSymbol(Found->second))
    return Found->second;
  // Static variables may share a name.
  const elf::Symbol *S = File.findSymbolAt(Address, /*IsCode=*/false);
  return S && IsPlain(S->Name) && File.findSymbol(S->Name) == S
             ? File.describe(Address, /*IsCode=*/false)
             : formatAddress(Address);
}

std::string binary::describeInstruction(const elf::Image &File,
                                        uint32_t Address,
                                        bool DefaultsToThumb) {
  std::unique_ptr<machine::Lifter> Decoder = machine::Lifter::create(File.Arch);
  std::string Text = File.describe(Address, /*IsCode=*/true);
  machine::MachineInstruction I =
      Decoder->decode(File.getCode(Address),
                      {Address, isThumbCode(File, Address, DefaultsToThumb)});
  return I.IsValid ? Text + ": " + Decoder->print(I) : Text;
}
