//===- BinaryPair.cpp - Two executables as a pair -------------------------===//

#include "Executables.h"
#include "ts/Binary/Binary.h"
#include "ts/Binary/Places.h"
#include "ts/Driver/Compare/Compare.h"
#include "ts/Frontend/ELF/Hints.h"

#include "ts/Support/Diagnostics.h"
#include "ts/Support/Text.h"
#include "llvm/ADT/StringExtras.h"

using namespace ts;
using namespace ts::equiv;

static Error loadExecutables(const CompareOptions &Options,
                             const PerSide<std::string> &Contents,
                             Executables &Both) {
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
                      .moveInto(Both.Files[S]))
      return E;
    for (const std::string &Path : Flags.Hints[S]) {
      Expected<SourceFile> Hints = SourceFile::read(Path);
      if (Error E = Hints ? elf::addHints(Both.Files[S], *Hints,
                                          Flags.DefaultsToThumb)
                          : Hints.takeError())
        return E;
    }
    for (const std::string &Name : Options.IgnoredFunctions)
      elf::nameByAddress(Both.Files[S], Name, /*IsSecond=*/S == Patched,
                         Flags.DefaultsToThumb);
  }
  if (Both.Files[Original].Arch != Both.Files[Patched].Arch)
    return makeError(
        Options.Paths[Patched], {},
        "one file is for " + Both.Files[Original].getTarget().Title +
            ", and the other for " + Both.Files[Patched].getTarget().Title);
  for (const std::string &Name : llvm::concat<const std::string>(
           Flags.AddedSections, Flags.ObservedSections))
    if (!Both.hasSection(Name))
      return makeError(Options.Paths[Original], {},
                       "there is no section " + quote(Name));
  for (const std::string &Name : llvm::concat<const std::string>(
           Options.IgnoredFunctions, Flags.Unstubbed))
    if (!Both.hasFunction(Name))
      return makeError(Options.Paths[Original], {},
                       "there is no function " + quote(Name));
  return Error::success();
}

static Expected<AddressRanges> findObserved(const CompareOptions &Options,
                                            const Executables &Both) {
  AddressRanges Observed;
  for (StringRef Text : Options.Observed) {
    AddressRanges Named;
    for (const elf::Image &File : Both.Files)
      if (const elf::Symbol *S = File.findSymbol(Text))
        Named.insert(rangeAt(S->Address, S->Size));
    auto [First, Second] = Text.split(':');
    uint32_t Address = 0, Length = 0;
    if (!First.getAsInteger(0, Address) && !Second.getAsInteger(0, Length) &&
        Length && Length - 1 <= ~Address)
      Named.insert(rangeAt(Address, Length));
    if (Named.empty())
      return llvm::createStringError(
          "-observe takes ADDRESS:LENGTH or the name of a variable, not " +
          quote(Text));
    for (AddressRange Range : Named)
      Observed.insert(Range);
  }
  for (const std::string &Name : Options.Binary.ObservedSections)
    for (const elf::Image &File : Both.Files)
      if (const elf::Section *S = File.findSection(Name))
        Observed.insert(S->Range);
  return Observed;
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

static Expected<binary::Options> chooseModel(const CompareOptions &Options,
                                             const Executables &Both) {
  const BinaryFlags &Flags = Options.Binary;
  binary::Options Model{
      .ObservesFinalMemory = Flags.ObservesFinalMemory,
      .ObservesReturn = Flags.ObservesReturn,
      .StartsFromImage = Options.StartsFromImage,
      .SkipsUnsupported = Flags.SkipsUnsupported,
      .Ignored = {Options.IgnoredFunctions.begin(),
                  Options.IgnoredFunctions.end()},
      .Unstubbed = {Flags.Unstubbed.begin(), Flags.Unstubbed.end()}};
  if (Error E = findObserved(Options, Both).moveInto(Model.Observed))
    return E;
  if (!Options.StubFile.empty())
    if (Error E = declareStubs(Options.StubFile, Model))
      return E;
  return Model;
}

static std::string describeObserved(const binary::Options &Model) {
  SmallVector<std::string> Parts{"calls of observable stubs", "system calls"};
  if (Model.ObservesFinalMemory && Model.Observed.empty())
    Parts.push_back("final memory outside the stack");
  for (AddressRange Range : Model.Observed)
    Parts.push_back((Model.ObservesFinalMemory ? "the final contents of "
                                               : "accesses to ") +
                    elf::formatAddress(Range.start()) + ":" +
                    std::to_string(Range.size()));
  if (Model.ObservesReturn)
    Parts.push_back("the result register");
  return "only these are observed: " + llvm::join(Parts, ", ");
}

static Error findPlaces(const CompareOptions &Options, const Executables &Both,
                        Side S, binary::Input &Source,
                        std::vector<PerSide<SourceLoc>> &SyncPoints) {
  SyncPoints.resize(Options.SyncPoints.size());
  for (auto [Text, Places] : llvm::zip_equal(Options.SyncPoints, SyncPoints)) {
    auto [First, Second] = StringRef(Text).split(',');
    if (First.empty() || Second.empty())
      return llvm::createStringError("-sync takes PLACE,PLACE, not " +
                                     quote(Text));
    Expected<uint32_t> Pointer =
        binary::findCode(Both.Files[S], S == Original ? First : Second, false);
    if (!Pointer)
      return Pointer.takeError();
    Places[S] = SourceLoc::atAddress(*Pointer & ~1u);
    Source.Marked.insert(*Pointer & ~1u);
  }
  return Error::success();
}

Expected<ProgramPair> ts::loadBinaryPair(const CompareOptions &Options,
                                         const PerSide<std::string> &Contents,
                                         const PerSide<std::string> &Entry) {
  auto Both = std::make_shared<Executables>();
  if (Error E = loadExecutables(Options, Contents, *Both))
    return E;
  Expected<binary::Options> Model = chooseModel(Options, *Both);
  if (!Model)
    return Model.takeError();

  ProgramPair Programs;
  equiv::Options &Question = Programs.Question;
  Both->DefaultsToThumb = Options.Binary.DefaultsToThumb;
  std::vector<binary::Input> Inputs;
  for (Side S : BothSides) {
    Expected<uint32_t> Start =
        binary::findCode(Both->Files[S], Entry[S], Both->DefaultsToThumb);
    if (!Start)
      return Start.takeError();
    Inputs.push_back({Both->Files[S], *Start});
    if (Error E =
            findPlaces(Options, *Both, S, Inputs.back(), Question.SyncPoints))
      return E;
  }

  binary::Lifted Result = binary::lift(Inputs, *Model);
  llvm::move(Result.Modules, Programs.Modules.begin());
  Programs.Entry = Both->Files[Original].describe(Inputs[Original].Entry & ~1u,
                                                  /*IsCode=*/true);
  Programs.Notes = {describeObserved(*Model)};
  if (!Model->StartsFromImage)
    Programs.Notes.push_back(
        "writable memory starts arbitrary, and equal address by address");
  llvm::append_range(Programs.Notes, Result.Assumptions);
  Programs.Warnings = Result.Warnings;
  llvm::move(Result.Guesses, Both->Guesses.begin());
  Question.DescribeObservation = std::bind_front(&Executables::explain, Both);
  Question.FindDoubt = std::bind_front(&Executables::findDoubt, Both);
  Question.Results.emplace();
  Question.Unsound = Result.Unsound;
  Question.DescribePlace = [Both](Side S, SourceLoc Loc) {
    return Loc.isValid() ? Both->describe(S, Loc.getAddress()) : "";
  };
  Question.NameCell = [Both](StringRef Array, const BigInt &Index,
                             unsigned Count) {
    return (Array + "[" +
            binary::nameData(Both->Files[Original], Index.getSmall()) +
            (Count > 1 ? " +: " + std::to_string(Count) : "") + "]")
        .str();
  };
  return Programs;
}
