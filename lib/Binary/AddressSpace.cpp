//===- AddressSpace.cpp - A file's memory, as the model has it ------------===//

#include "AddressSpace.h"
#include "llvm/Support/xxhash.h"

using namespace ts;
using namespace ts::binary;

static AddressRanges shift(const AddressRanges &Set, uint64_t Distance) {
  AddressRanges Moved;
  for (AddressRange Part : Set)
    Moved.insert(rangeAt(Part.start() + Distance, Part.size()));
  return Moved;
}

AddressSpace::AddressSpace(const Input &Source, const Options &Opts,
                           const Layout &Plan, AddressSpace *First)
    : File(Source.File), Plan(Plan), Own(First ? New : Old),
      Graph(Opts.Matched ? &Opts.Matched->getGraph() : nullptr), First(First) {
  // In a file with a fixed place, any number may yet be used as an address.
  if (!Graph || !File.IsPositionIndependent) {
    ReadOnly = Undivided = File.ReadOnly;
    Unresolved = File.Unresolved;
  }
  if (!Graph) {
    Writable = File.Writable;
    Volatile = Source.Volatile;
    return;
  }
  for (const elf::Segment &S : File.Segments)
    if (elf::ImportRegion.contains(S.Range))
      Undivided.insert(S.Range);
  include(Undivided, intersect(File.ReadOnly, elf::ImportRegion));
  for (Version In : BothVersions)
    include(Writable, shift(Plan.Files[In]->Writable, Plan.Shifts[In]));
  for (AddressRange Part : Writable)
    Undivided = subtract(Undivided, Part);
  ReadOnly = Undivided;
  for (AddressRange Part : Source.Volatile) {
    std::optional<uint64_t> Start = Part.start();
    if (File.Writable.contains(Part.start()))
      Start = place({Reference::Access, Part.start(), 1});
    Volatile.insert(rangeAt(Start.value_or(Part.start()), Part.size()));
  }
}

void AddressSpace::map(uint64_t Start, Overlay Contents, bool IsConstant) {
  AddressRange Bytes(Start, Contents.End);
  auto Known = Overlays.find(Start);
  if (Bytes.empty() ||
      (Known != Overlays.end() && Known->second.End >= Bytes.end()))
    return;
  if (!Contents.Bytes)
    for (AddressRange Part :
         intersect(File.Unresolved, rangeAt(Contents.Source, Bytes.size())))
      Unresolved.insert(
          rangeAt(Part.start() - Contents.Source + Start, Part.size()));
  Overlays[Start] = std::move(Contents);
  LongestOverlay = std::max(LongestOverlay, Bytes.size());
  ReadOnly.insert(Bytes);
  if (IsConstant)
    Constants.push_back(Bytes);
  else
    Undivided.insert(Bytes);
  ++Revision;
}

void AddressSpace::addConstant(uint64_t Address, std::string Bytes) {
  map(Address, {.End = Address + Bytes.size(), .Bytes = std::move(Bytes)},
      /*IsConstant=*/true);
}

const Outline &AddressSpace::enter(uint64_t CodePointer) {
  const Outline &Body = getCatalogue().getOutline(CodePointer);
  if (!Entered.insert(&Body).second)
    return Body;
  for (AddressRange Table : Body.JumpTables)
    map(Table.start(),
        {.End = Table.end(), .Source = Table.start(), .IsVerbatim = true},
        /*IsConstant=*/false);
  // The start of a table must be placed before what lies within it.
  std::multimap<uint64_t, const Outline::Definition *> Pointers;
  for (const Outline::Step &S : Body.Steps)
    for (const Outline::Definition &D : S.Definitions)
      if (D.Is == Outline::Definition::Pointer)
        Pointers.emplace(D.Target.Address, &D);
  for (const Outline::Definition *D : llvm::make_second_range(Pointers))
    place(*D);
  return Body;
}

void AddressSpace::checkVersion(StringRef Import) {
  std::set<StringRef> Versions;
  for (const elf::Image *Either : Plan.Files) {
    for (const elf::Import &Used :
         llvm::make_second_range(Either->ImportedSymbols))
      if (Used.Name == Import)
        Versions.insert(Used.Version);
    for (const elf::CopiedVariable &Used : Either->Copies)
      if (Used.Name == Import)
        Versions.insert(Used.Version);
  }
  if (Versions.size() > 1)
    Unsound.insert("the files use two versions of " + Import.str());
}

/// A copy in the file is the variable of that name.
uint64_t AddressSpace::placeImport(uint64_t Address) {
  auto [Import, Offset] = *getCatalogue().Map.findImport(Address);
  checkVersion(Import.Name);
  return File.Writable.contains(Address) && !File.Imports.contains(Address)
             ? findImportedVariable(Import.Name) + Offset
             : Address;
}

uint64_t AddressSpace::findImportedVariable(StringRef Name) const {
  for (const elf::CopiedVariable &Copy : File.Copies)
    if (Copy.Name == Name && !Graph)
      return Copy.Range.start();
  for (const elf::Image *Either : Plan.Files)
    for (const auto &[Address, Import] : Either->ImportedSymbols)
      if (Import.Name == Name)
        return Address;
  constexpr uint64_t Spacing = 256;
  return elf::ImportRegion.start() +
         llvm::xxh3_64bits(Name) * Spacing % elf::ImportRegion.size();
}

/// Two things of the new file never get one place, as a program can tell them
/// apart by their addresses. What the old program has used goes first.
std::optional<uint64_t>
AddressSpace::findPartner(Referent What, function_ref<bool(uint64_t)> Accepts) {
  if (!First)
    return std::nullopt;
  auto IsFree = [&](uint64_t Address) {
    return !Pointees.contains(First->getHome(Address));
  };
  SmallVector<uint64_t, 1> Twins = Graph->findTwins(New, What);
  SmallVector<uint64_t> Candidates;
  for (uint64_t Twin : Twins)
    if (First->Pointees.contains(First->getHome(Twin)))
      Candidates.push_back(Twin);
  for (const Pointee &Used : llvm::make_second_range(First->Pointees))
    if (Used.IsFunction == (What.Is == Referent::Function))
      Candidates.push_back(Used.Address);
  llvm::append_range(Candidates, Twins);
  for (uint64_t Candidate : Candidates)
    if (IsFree(Candidate) && Accepts(Candidate))
      return Candidate;
  return std::nullopt;
}

uint64_t AddressSpace::placeFunction(uint64_t CodePointer) {
  auto [Entry, IsNew] = Functions.try_emplace(CodePointer);
  if (!IsNew)
    return Entry->second;
  std::optional<uint64_t> Partner =
      findPartner({Referent::Function, CodePointer}, [&](uint64_t Other) {
        return llvm::is_contained(
                   Graph->findTwins(New, {Referent::Function, CodePointer}),
                   Other) ||
               (Graph->Files[Old].getOutline(Other).Hash ==
                    getCatalogue().getOutline(CodePointer).Hash &&
                Graph->matchFunctions({Other, CodePointer}).IsSame);
      });
  uint64_t Pointer = Partner ? First->getHome(*Partner) : getHome(CodePointer);
  Pointees[Pointer] = {CodePointer, /*IsFunction=*/true, Partner.has_value()};
  // The pointer serves both as the descriptor and as the code.
  if (const machine::Description &Machine = File.getTarget();
      Machine.Files.HasDescriptors) {
    std::string Word(Machine.getWordBytes(), 0);
    for (auto [Index, Byte] : llvm::enumerate(Word))
      Byte = char(Pointer >>
                  8 * (Machine.IsBigEndian ? Word.size() - 1 - Index : Index));
    map(Pointer, {.End = Pointer + Word.size(), .Bytes = Word}, false);
  }
  return Entry->second = Pointer;
}

uint64_t AddressSpace::placeConstant(const Reference &Use,
                                     ArrayRef<uint64_t> Reaches) {
  uint64_t Address = Use.Address;
  AddressRange Whole = getCatalogue().getExtent(Address);
  for (uint64_t Reached : Reaches)
    if (AddressRange More = getCatalogue().getExtent(Reached);
        File.ReadOnly.contains(Reached))
      Whole = {std::min(Whole.start(), More.start()),
               std::max(Whole.end(), More.end())};
  bool IsText = getCatalogue().measureText(Address);

  auto Accepts = [&](uint64_t Other) {
    const FileMap &OldMap = Graph->Files[Old].Map;
    if (OldMap.File.readByte(Other) != File.readByte(Address) &&
        !OldMap.readPointer(Other))
      return false;
    return llvm::all_of(
        llvm::concat<const uint64_t>(ArrayRef(Address), Reaches),
        [&](uint64_t Each) {
          Reference Ours{Reference::Pointer, Each, 0, false, Use.IsIndexed},
              Theirs = Ours;
          Theirs.Address += Other - Address;
          return Graph->areSame({Theirs, Ours});
        });
  };

  // What lies within a table that has its place goes along with that.
  std::optional<uint64_t> Distance;
  if (auto After = Tables.upper_bound(Address);
      After != Tables.begin() && Address < std::prev(After)->second.first &&
      !IsText)
    Distance = std::prev(After)->second.second;
  // But it must not pass for something else that the old file has there.
  if (First && Distance && *Distance != Plan.Shifts[Own] &&
      !Accepts(Address + *Distance - Plan.Shifts[Old]))
    Distance.reset();
  for (uint64_t Placed : getPlaces(Address))
    if (auto Known = Pointees.find(Placed);
        Known != Pointees.end() && Known->second.Address == Address)
      Distance = Placed - Address;
  if (std::optional<uint64_t> Partner =
          Distance ? std::nullopt
                   : findPartner({Referent::Constant, Address}, Accepts))
    Distance = First->getHome(*Partner) - Address;
  // A number that the old program does not use as an address stays as it is.
  if (!Distance && Use.IsGuess && !IsText && First &&
      !First->Pointees.contains(Address))
    return Address;

  uint64_t Added = Distance.value_or(Plan.Shifts[Own]);
  map(Whole.start() + Added, {Whole.end() + Added, Whole.start()},
      /*IsConstant=*/true);
  if (!IsText)
    Tables.try_emplace(Whole.start(), Whole.end(), Added);
  Pointees.try_emplace(Address + Added,
                       Pointee{Address, /*IsFunction=*/false,
                               First && Added != Plan.Shifts[New]});
  return Address + Added;
}

static bool isPrequel(const Match *M) { return M->Lies == Match::Prequel; }

static const Match *findPrequel(const Match &M) {
  auto Found = llvm::find_if(M.Uses, isPrequel);
  return Found == M.Uses.end() || (*Found)->IsSame ? nullptr : *Found;
}

/// Rather than just by what lies before it.
static bool differsItself(const Match &M) {
  return M.Own || llvm::any_of(M.Uses, [](const Match *Used) {
           return !Used->IsSame && !isPrequel(Used);
         });
}

void AddressSpace::noteVariable(const Reference &Use, uint64_t Placed) {
  if (Graph->Variables.isUnsure(Own, Use.Address) ||
      (!Graph->Variables.translate(Own, Use.Address) &&
       !getCatalogue().Map.findVariable(Use.Address)))
    Doubt = "the variable at " + elf::formatAddress(Use.Address) + " in " +
            File.Name + " has no sure match, and no symbol";
  if (std::optional<Margin> Behind =
          Use.Bytes ? std::nullopt
                    : Graph->Variables.findMargin(Own, Use.Address))
    Margins[Placed] = *Behind;
  const Match *Pair = Graph->matchVariable(Own, Use);
  if (!Pair || Pair->IsSame)
    return;
  for (const Match *Before = Pair; (Before = findPrequel(*Before));)
    if (differsItself(*Before))
      ChangedBefore.insert(
          rangeAt(Before->At[Own] - Use.Address + Placed, Before->Bytes));
  if (!differsItself(*Pair))
    return;
  AddressRange Whole = Use.Bytes ? rangeAt(Use.Address, Use.Bytes)
                                 : getCatalogue().getExtent(Use.Address);
  Changed.insert(rangeAt(Whole.start() - Use.Address + Placed,
                         std::max<uint64_t>(Whole.size(), 1)));
}

std::optional<uint64_t>
AddressSpace::placeVariable(const Reference &Use, ArrayRef<uint64_t> Reaches) {
  auto GetDistance = [&](uint64_t Address) {
    std::optional<uint64_t> Twin =
        First ? Graph->Variables.translate(New, Address) : std::nullopt;
    return Twin ? First->getHome(*Twin) - Address : Plan.Shifts[Own];
  };
  uint64_t Distance = GetDistance(Use.Address);
  SmallVector<uint64_t> Others(Reaches);
  if (Use.Bytes)
    Others.push_back(Use.Address + Use.Bytes - 1);
  else if (std::optional<Margin> Behind =
               Graph->Variables.findMargin(Own, Use.Address))
    Others.push_back(Use.Address + Behind->Bytes.start() - 1);
  else if (const elf::Symbol *S = getCatalogue().Map.findVariable(Use.Address))
    Others.push_back(S->Address + S->Size - 1);
  else if (constexpr uint64_t Padding = 16;
           getCatalogue().getPiece(Use.Address).Bytes.size() > Padding)
    Others.push_back(getCatalogue().getPiece(Use.Address).Bytes.end() -
                     Padding);
  for (uint64_t Address : Others)
    if (File.Writable.contains(Address) && GetDistance(Address) != Distance)
      return std::nullopt;
  noteVariable(Use, Use.Address + Distance);
  for (uint64_t Address : Reaches)
    noteVariable({Reference::Pointer, Address}, Address + Distance);
  return Use.Address + Distance;
}

std::optional<uint64_t> AddressSpace::place(const Reference &Use,
                                            ArrayRef<uint64_t> Reaches) {
  assert(Graph && "only a program that is relinked has places to choose");
  if (Use.IsGuess && First && Graph->isPlainNumber(Use.Address) &&
      llvm::is_contained(First->getPlaces(Use.Address), Use.Address))
    return Use.Address;
  Referent To = getCatalogue().resolve(Use);
  std::optional<uint64_t> Placed;
  switch (To.Is) {
  case Referent::Nothing:
    Placed = Use.Address + Plan.Shifts[Old];
    break;
  case Referent::Import:
    Placed = placeImport(Use.Address);
    break;
  case Referent::Function:
    Placed = To.Step ? Use.Address : placeFunction(To.Address);
    break;
  case Referent::Constant:
    Placed = placeConstant(Use, Reaches);
    break;
  case Referent::Variable:
    Placed = placeVariable(Use, Reaches);
    break;
  }
  if (Placed && !llvm::is_contained(PlacesOf[Use.Address], *Placed))
    PlacesOf[Use.Address].push_back(*Placed);
  return Placed;
}

std::optional<uint64_t>
AddressSpace::place(const Outline::Definition &Pointer) {
  if (!Pointer.IsEnd)
    return place(Pointer.Target, Pointer.Reaches);
  uint64_t Start = Pointer.Reaches.front(), End = Pointer.Target.Address;
  std::optional<uint64_t> Placed =
      place({Reference::Pointer, Start, 0, false, /*IsIndexed=*/true}, End - 1);
  if (!Placed)
    return std::nullopt;
  *Placed += End - Start;
  if (!llvm::is_contained(PlacesOf[End], *Placed))
    PlacesOf[End].push_back(*Placed);
  return Placed;
}

ArrayRef<uint64_t> AddressSpace::getPlaces(uint64_t Address) const {
  auto Found = PlacesOf.find(Address);
  return Found == PlacesOf.end() ? ArrayRef<uint64_t>() : Found->second;
}

/// Where two overlap, the one that starts later has its own bytes there.
const std::pair<const uint64_t, AddressSpace::Overlay> *
AddressSpace::findOverlay(uint64_t Address) const {
  for (auto It = Overlays.upper_bound(Address); It != Overlays.begin();) {
    if (Address < (--It)->second.End)
      return &*It;
    if (Address - It->first >= LongestOverlay)
      break;
  }
  return nullptr;
}

std::optional<uint64_t> AddressSpace::findSource(uint64_t Address) const {
  std::optional<std::pair<Version, uint64_t>> Home = Plan.locate(Address);
  if (!Home)
    return std::nullopt;
  if (Home->first == Own)
    return Home->second;
  return Graph->Variables.translate(Home->first, Home->second);
}

uint8_t AddressSpace::readByte(uint64_t Address) {
  const auto *Around = findOverlay(Address);
  if (Around && Around->second.Bytes)
    return (*Around->second.Bytes)[Address - Around->first];
  if (!Graph ||
      (Around ? Around->second.IsVerbatim : Undivided.contains(Address)))
    return File.readByte(Address);
  std::optional<uint64_t> Source =
      Around ? Around->second.Source + (Address - Around->first)
             : findSource(Address);
  if (!Source)
    return 0;

  const unsigned WordBytes = File.getTarget().getWordBytes();
  uint64_t Word = llvm::alignDown(*Source, WordBytes);
  if (auto After = File.Relocations.upper_bound(*Source);
      After != File.Relocations.begin() &&
      *Source - std::prev(After)->first < WordBytes)
    Word = std::prev(After)->first;
  std::optional<FileMap::Pointer> To = getCatalogue().Map.readPointer(Word);
  if (!To || (To->IsGuess && getCatalogue().measureText(Word) >= WordBytes - 1))
    return File.readByte(*Source);
  std::optional<uint64_t> Placed =
      place({Reference::Pointer, To->Address, 0, To->IsGuess});
  if (!Placed)
    Unsound.insert("the variable at " + elf::formatAddress(To->Address) +
                   " has changed its size");
  uint64_t Index = *Source - Word;
  return Placed.value_or(0) >>
         8 * (File.isBigEndian() ? WordBytes - 1 - Index : Index);
}

uint64_t AddressSpace::readNumber(uint64_t Address, unsigned Bytes) {
  return elf::readNumber(File.getTarget(), Address, Bytes,
                         [this](uint64_t At) { return readByte(At); });
}

std::optional<std::string> AddressSpace::readString(uint64_t Address) {
  return elf::readString(ReadOnly, Address,
                         [this](uint64_t At) { return readByte(At); });
}

uint64_t AddressSpace::findCode(uint64_t Pointer) const {
  auto Found = Pointees.find(Pointer);
  if (Found != Pointees.end() && Found->second.IsFunction)
    return Found->second.Address;
  return File.getTarget().Files.ReadPrelude ? File.findCallee(Pointer)
                                            : Pointer;
}

const elf::Import *AddressSpace::findWeak(uint64_t Address) const {
  auto Found = File.ImportedSymbols.find(Address);
  return Found != File.ImportedSymbols.end() && Found->second.IsWeak
             ? &Found->second
             : nullptr;
}

const elf::Import *AddressSpace::findWeakIn(uint64_t Slot) {
  auto Found = File.Relocations.find(Slot);
  return !Graph && Found != File.Relocations.end() &&
                 Found->second.Kind != machine::RelocationKind::CallSlot
             ? findWeak(Found->second.Value)
             : nullptr;
}

AddressRanges AddressSpace::findDevices(AddressRange Bytes) const {
  AddressRanges Rest;
  Rest.insert(Bytes);
  for (const AddressRanges *Mapped : {&ReadOnly, &Writable})
    for (AddressRange Part : intersect(*Mapped, Bytes))
      Rest = subtract(Rest, Part);
  for (Version In : BothVersions)
    if (Graph && Plan.Shifts[In])
      Rest = subtract(Rest, Plan.Homes[In]);
  return subtract(subtract(Rest, {0, NullBytes}), elf::Reserved);
}

bool AddressSpace::isDevice(AddressRange Bytes) const {
  return !Bytes.intersects(elf::Reserved) && findDevices(Bytes).contains(Bytes);
}

bool AddressSpace::isBorrowed(uint64_t Address) const {
  // A pointer that has been through memory may be to a frame without showing
  // it, but not to one this deep.
  constexpr uint64_t DeepestStack = 8 << 20;
  return HeapRegion.contains(Address) ||
         AddressRange(StackRegion.start(), InitialStackPointer - DeepestStack)
             .contains(Address) ||
         (Graph && Own == Old && Plan.Homes[New].contains(Address));
}

origin::Set AddressSpace::findConstants(uint64_t Address) const {
  origin::Set From = 0;
  if (ReadOnly.contains(Address) || ReadOnly.contains(Address - 1))
    for (auto [Index, Bytes] : llvm::enumerate(Constants))
      if (Bytes.start() <= Address && Address <= Bytes.end())
        From |= origin::constant(Index);
  return From;
}

AddressRanges AddressSpace::getConstants(origin::Set From) const {
  AddressRanges Set;
  if (From & origin::Constants)
    for (auto [Index, Bytes] : llvm::enumerate(Constants))
      if (From & origin::constant(Index))
        Set.insert(Bytes);
  return Set;
}
