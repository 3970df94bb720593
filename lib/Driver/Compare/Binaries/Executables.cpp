//===- Executables.cpp - Two files, and the flags about them --------------===//

#include "Executables.h"
#include "ts/Frontend/C/Request.h"
#include "ts/Frontend/ELF/Hints.h"
#include "ts/Support/Diagnostics.h"
#include "ts/Support/Text.h"
#include "llvm/ADT/SetOperations.h"

using namespace ts;
using namespace ts::equiv;

static bool hasFunction(const elf::Image &File, StringRef Name) {
  return File.findSymbol(Name) ||
         llvm::is_contained(llvm::make_second_range(File.Imports), Name);
}

Error Executables::loadFiles(const PerSide<std::string> &Contents) {
  const BinaryFlags &Flags = Options.Binary;
  elf::LoadOptions Loading{Flags.AddedSections,
                           Flags.SkippedSegments,
                           Flags.ReadOnlySegments,
                           std::nullopt,
                           Flags.Base,
                           Options.Entries.empty()};
  if (!Flags.Architecture.empty())
    if (Error E =
            machine::findTarget(Flags.Architecture).moveInto(Loading.Arch))
      return E;
  for (Side S : BothSides) {
    if (Error E = elf::Image::load(Options.Paths[S], Contents[S], Loading)
                      .moveInto(Files[S]))
      return E;
    for (const std::string &Path : Flags.Hints[S]) {
      Expected<SourceFile> Hints = SourceFile::read(Path);
      if (Error E = Hints
                        ? elf::addHints(Files[S], *Hints, Flags.DefaultsToThumb)
                        : Hints.takeError())
        return E;
    }
    for (const std::string &Name : Options.IgnoredFunctions)
      elf::nameByAddress(Files[S], Name, /*IsSecond=*/S == Patched,
                         Flags.DefaultsToThumb);
  }
  if (Files[Original].Arch != Files[Patched].Arch)
    return makeError(Options.Paths[Patched], {},
                     "one file is for " + Files[Original].getTarget().Title +
                         ", and the other for " +
                         Files[Patched].getTarget().Title);
  for (const std::string &Name : llvm::concat<const std::string>(
           Flags.AddedSections, Flags.ObservedSections))
    if (!Files[Original].findSection(Name) && !Files[Patched].findSection(Name))
      return makeError(Options.Paths[Original], {},
                       "there is no section " + quote(Name));
  for (const std::string &Name : llvm::concat<const std::string>(
           Options.IgnoredFunctions, Flags.Unstubbed))
    if (llvm::none_of(Files, [&](const elf::Image &File) {
          return hasFunction(File, Name);
        }))
      return makeError(Options.Paths[Original], {},
                       "there is no function " + quote(Name));
  return Error::success();
}

/// What \p Text, which is ADDRESS:LENGTH or a variable, is in each file.
static Expected<PerSide<AddressRanges>>
findMemory(const PerSide<elf::Image> &Files, StringRef Flag, StringRef Text) {
  PerSide<AddressRanges> Found;
  auto [First, Second] = Text.split(':');
  uint64_t Address = 0, Length = 0;
  bool IsRange = !First.getAsInteger(0, Address) &&
                 !Second.getAsInteger(0, Length) &&
                 Address + Length > Address &&
                 Address + Length - 1 <= Files[Original].getTarget().wrap(-1);
  for (Side S : BothSides) {
    if (const elf::Symbol *Named = Files[S].findSymbol(Text))
      Found[S].insert(rangeAt(Named->Address, Named->Size));
    for (const auto &[Place, Import] : Files[S].ImportedSymbols)
      if (Import.Name == Text && !Import.IsFunction)
        Found[S].insert(rangeAt(Place, sizeof(uint64_t)));
    if (IsRange)
      Found[S].insert(rangeAt(Address, Length));
  }
  if (Found[Original].empty() && Found[Patched].empty())
    return llvm::createStringError(
        Flag + " takes ADDRESS:LENGTH or the name of a variable, not " +
        quote(Text));
  return Found;
}

Error Executables::findRanges() {
  for (StringRef Text : Options.Observed) {
    Expected<PerSide<AddressRanges>> Found =
        findMemory(Files, "-observe", Text);
    if (!Found)
      return Found.takeError();
    for (const AddressRanges &Own : *Found)
      include(Model.Observed, Own);
  }
  for (const std::string &Name : Options.Binary.ObservedSections)
    for (const elf::Image &File : Files)
      if (const elf::Section *S = File.findSection(Name))
        Model.Observed.insert(S->Range);
  for (StringRef Text : Options.Binary.Volatile) {
    Expected<PerSide<AddressRanges>> Found =
        findMemory(Files, "-volatile", Text);
    if (!Found)
      return Found.takeError();
    for (Side S : BothSides)
      include(Volatile[S], (*Found)[S]);
  }
  return Error::success();
}

Error Executables::findSyncPoints() {
  for (StringRef Text : Options.SyncPoints) {
    auto [First, Second] = Text.split(',');
    if (First.empty() || Second.empty())
      return llvm::createStringError("-sync takes PLACE,PLACE, not " +
                                     quote(Text));
    PerSide<SourceLoc> &Places = SyncPoints.emplace_back();
    for (Side S : BothSides) {
      Expected<uint64_t> Pointer =
          binary::findCode(Files[S], S == Original ? First : Second, false);
      if (!Pointer)
        return Pointer.takeError();
      Places[S] = SourceLoc::atAddress(*Pointer & ~uint64_t(1));
    }
  }
  return Error::success();
}

static Error declareStubs(StringRef Path, binary::Options &Model) {
  Expected<SourceFile> Source = SourceFile::read(Path);
  if (Error E = Source ? parseStubs(*Source).moveInto(Model.Declared)
                       : Source.takeError())
    return E;
  for (const Stub &S : Model.Declared)
    if (!S.fitsMachineCode())
      return makeError(
          Path, {},
          "for an ELF file, the stub " + quote(S.Name) +
              " needs arguments=LETTERS, made of i, s, _, oi and "
              "(in an event) bi and f, and takes no reads or writes");
  return Error::success();
}

static Expected<Type> parseResultType(StringRef Name, Type Word) {
  constexpr Type Narrow = Type::getBits(32), Wide = Type::getBits(64);
  const std::pair<StringRef, Type> Known[] = {
      {"void", Type()},          {"i32", Narrow},         {"i64", Wide},
      {"f32", Narrow.asFloat()}, {"f64", Wide.asFloat()}, {"ptr", Word}};
  for (auto [Spelling, Ty] : Known)
    if (Name == Spelling)
      return Ty;
  return llvm::createStringError(
      "-result takes void, i32, i64, f32, f64 or ptr, not " + quote(Name));
}

Error Executables::readModel() {
  const BinaryFlags &Flags = Options.Binary;
  // Unlike C, machine code has no checks unless they are asked for.
  ArrayRef<std::string> Checks = Options.Common.getOptions().Checks;
  bool ChecksAll = llvm::is_contained(Checks, "all");
  Model = {.ObservesFinalMemory = Flags.ObservesFinalMemory,
           .ObservesReturn = Flags.ObservesReturn,
           .StartsFromImage = Options.StartsFromImage,
           .ChecksPointers = ChecksAll || llvm::is_contained(Checks, "pointer"),
           .ChecksLeaks = ChecksAll || llvm::is_contained(Checks, "leak"),
           .SkipsUnsupported = Flags.SkipsUnsupported,
           .Ignored = {Options.IgnoredFunctions.begin(),
                       Options.IgnoredFunctions.end()},
           .Unstubbed = {Flags.Unstubbed.begin(), Flags.Unstubbed.end()}};
  if (!Flags.Result.empty())
    if (Error E = parseResultType(Flags.Result,
                                  Files[Original].getTarget().getWordType())
                      .moveInto(Model.Result))
      return E;
  return Options.StubFile.empty() ? Error::success()
                                  : declareStubs(Options.StubFile, Model);
}

Error Executables::readPrototypes() {
  const CheckOptions &Common = Options.Common.getOptions();
  c::CompileOptions Request{
      .IncludeDirectories = Common.IncludeDirectories,
      .Defines = Common.Defines,
      .ListsPrototypes = true,
      .Target = std::to_string(Files[Original].getTarget().WordBits)};
  for (StringRef Path : Options.Binary.Prototypes) {
    Expected<std::string> Text = readFile(Path, c::MaxGeneratedBytes);
    Expected<std::unique_ptr<Module>> Listed =
        Text ? c::requestLowering("ts-cc", Path, *Text, Request)
             : Text.takeError();
    if (!Listed)
      return Listed.takeError();
    for (const Slot *Function : (*Listed)->globals())
      Prototypes[Function->getName().str()] =
          Function->getType().isBool() ? Type() : Function->getType();
  }
  return Error::success();
}

Expected<std::unique_ptr<Executables>>
Executables::load(const CompareOptions &Options,
                  const PerSide<std::string> &Contents) {
  std::unique_ptr<Executables> Both(new Executables(Options));
  if (Error E = Both->loadFiles(Contents))
    return E;
  for (auto Step : {&Executables::readModel, &Executables::findRanges,
                    &Executables::findSyncPoints, &Executables::readPrototypes})
    if (Error E = (*Both.*Step)())
      return E;
  return Both;
}

Expected<binary::Places> Executables::findEntry(StringRef Entry) const {
  auto [First, Second] = Entry.split(':');
  binary::Places Found;
  for (Side S : BothSides)
    if (Error E =
            binary::findCode(Files[S],
                             S == Original || Second.empty() ? First : Second,
                             Options.Binary.DefaultsToThumb)
                .moveInto(Found[S]))
      return E;
  return Found;
}

const elf::Prototype &Executables::getPrototype(Side S, uint64_t CodePointer) {
  if (!Described[S])
    Described[S] = elf::findPrototypes(Files[S]);
  return (*Described[S])[CodePointer & ~uint64_t(1)];
}

std::set<machine::Register>
Executables::findPlainPointers(binary::Places Functions) {
  if (Files[Original].getTarget().Peripherals.empty())
    return {};
  return llvm::set_intersection(
      getPrototype(Original, Functions[Original]).PlainPointers,
      getPrototype(Patched, Functions[Patched]).PlainPointers);
}

std::optional<Type> Executables::findResultType(binary::Places Functions) {
  std::optional<Type> Found;
  for (Side S : BothSides) {
    uint64_t Address = Functions[S] & ~uint64_t(1);
    if (!Prototypes.empty())
      for (const elf::Symbol &Named : Files[S].Symbols)
        if (auto Declared = Named.Address == Address
                                ? Prototypes.find(Named.Name)
                                : Prototypes.end();
            Declared != Prototypes.end())
          return Declared->second;
    std::optional<Type> Result = getPrototype(S, Functions[S]).Result;
    if (!Result)
      continue;
    // If the prototype has changed, the wider result shows more.
    Type Own = *Result;
    if (Found && Found->isShownAsFloat() != Own.isShownAsFloat())
      return std::nullopt;
    // A caller may rely on how it is extended.
    const machine::Description &Machine = Files[S].getTarget();
    if (Found && Found->isShownUnsigned() != Own.isShownUnsigned() &&
        Own.getWidth() < Machine.WordBits && !Own.isVoid() &&
        !Found->isVoid() && (Machine.WordBits == 32 || Machine.ExtendsIntegers))
      Own = Machine.getWordType();
    if (!Found || Own.getWidth() > Found->getWidth())
      Found = Own;
  }
  // Reports show all words alike.
  return Found && Found->isBits() && !Found->isShownAsFloat()
             ? Type::getBits(Found->getWidth())
             : Found;
}

std::string Executables::describe(Side S, uint64_t Address) {
  std::string &Text = Descriptions[S][Address];
  if (!Text.empty())
    return Text;
  if (!Lines[S])
    Lines[S].emplace(Files[S]);
  std::string Line = Lines[S]->find(Address);
  Text = (Line.empty() ? "" : Line + ", ") +
         binary::describeInstruction(Files[S], Address,
                                     Options.Binary.DefaultsToThumb);
  return Text;
}
