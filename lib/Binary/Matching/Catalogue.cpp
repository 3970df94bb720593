//===- Catalogue.cpp - The functions and the data of one file -------------===//

#include "Catalogue.h"
#include "../Stubs/Imports.h"
#include "Survey.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace ts;
using namespace ts::binary;

/// Of the recursion from callers into callees.
static constexpr unsigned MaxCallDepth = 100;

bool Catalogue::mayReturn(uint64_t Callee) {
  uint64_t Address = Position::fromPointer(Map.File.Arch, Callee).Address;
  if (auto Import = Map.findImport(Address))
    return !neverReturns(Import->first.Name);
  if (Map.HoldsLibrary && neverReturns(Map.getFunctionName(Address)))
    return false;
  auto Known = Outlines.find(Callee);
  if (Known != Outlines.end())
    return !Known->second || Known->second->MayReturn;
  return !Map.canRun(Address) || Depth == MaxCallDepth ||
         getOutline(Callee).MayReturn;
}

const Outline &Catalogue::getOutline(uint64_t CodePointer) {
  auto [Entry, IsNew] = Outlines.try_emplace(CodePointer);
  if (IsNew) {
    llvm::SaveAndRestore Deeper(Depth, Depth + 1);
    auto MayReturn = [&](uint64_t Callee) { return mayReturn(Callee); };
    Entry->second =
        Survey(Map, Code, Position::fromPointer(Map.File.Arch, CodePointer),
               MayReturn)
            .run();
  }
  assert(Entry->second && "a survey asked for its own outline");
  return *Entry->second;
}

bool Catalogue::isFunction(const Reference &Use) {
  Position At = Position::fromPointer(Map.File.Arch, Use.Address);
  if (Use.TheKind != Reference::Pointer || Use.IsIndexed ||
      !Map.isCode(At.Address) || Map.findVariable(Use.Address))
    return false;
  if (Map.Functions.contains(At.Address) ||
      Map.findStatedFunction(At.Address) || Map.SeparatesConstants)
    return true;
  constexpr size_t ShortestText = 4;
  return measureText(Use.Address) < ShortestText &&
         (At.IsThumb || !Map.Machine.IsThumbOnly) &&
         !getOutline(Use.Address).Troubled;
}

Referent Catalogue::resolve(const Reference &Use) {
  const elf::Image &File = Map.File;
  uint64_t Address = Use.Address;
  Position At = Position::fromPointer(File.Arch, Address);
  if (Map.findImport(Address))
    return {Referent::Import, Address};
  if (Use.TheKind == Reference::Call)
    return {Map.canRun(At.Address) ? Referent::Function : Referent::Nothing,
            Address};
  if (Use.TheKind == Reference::Pointer && File.holdsDescriptor(Address))
    return resolve({Reference::Call, File.findCallee(Address)});
  if (isFunction(Use)) {
    Address = File.findCallee(Address);
    std::optional<AddressRange> Whole =
        Map.findStatedFunction(Address & ~uint64_t(At.IsThumb));
    if (!Whole || Whole->start() == (Address & ~uint64_t(At.IsThumb)))
      return {Referent::Function, Address};
    std::optional<bool> IsThumb = Map.Functions.at(Whole->start()).IsThumb;
    uint64_t Start = Whole->start() | IsThumb.value_or(At.IsThumb);
    const Outline &Around = getOutline(Start);
    // The address of a label need not have the bit for its mode.
    At.IsThumb = Around.Entry.IsThumb;
    if (auto Label = Around.Ordinals.find(At); Label != Around.Ordinals.end())
      return {Referent::Function, Start, Around.Steps[Label->second].Rank};
    return {Use.IsGuess ? Referent::Nothing : Referent::Function, Address};
  }
  if (Use.TheKind == Reference::Pointer && Map.isMetadata(Address))
    return {Referent::Nothing, 0};
  if (File.Writable.contains(Address))
    return {Referent::Variable, Address};
  if (File.ReadOnly.contains(Address))
    return {Referent::Constant, Address};
  if (Map.findSection(Address))
    return {File.Writable.contains(Address - 1) ? Referent::Variable
                                                : Referent::Constant,
            Address};
  return {Referent::Nothing, Address};
}

std::optional<uint64_t> Catalogue::findEmptyCloneTable(const Outline &Body) {
  if (llvm::none_of(Body.References, [&](const Reference &Use) {
        auto Import = Map.findImport(Use.Address);
        return Import && Import->first.Name.ends_with("TMCloneTable");
      }))
    return std::nullopt;
  std::set<uint64_t> Pointers;
  for (const Reference &Use : Body.References)
    if (Use.TheKind == Reference::Pointer &&
        resolve(Use).Is == Referent::Variable)
      Pointers.insert(Use.Address);
  return Pointers.size() == 1 ? std::optional(*Pointers.begin()) : std::nullopt;
}

void Catalogue::noteEscape(const Reference &Use) {
  if (Use.TheKind != Reference::Pointer ||
      !Map.File.Writable.contains(Use.Address) || Map.findImport(Use.Address))
    return;
  // The start-up code begins the data with `__dso_handle`, a word that points
  // to itself.
  const unsigned WordBytes = Map.Machine.getWordBytes();
  const elf::Section *Around = Map.findSection(Use.Address);
  if (Around && Use.Address - Around->Range.start() <= WordBytes &&
      Map.File.readWord(Use.Address) == Use.Address &&
      llvm::is_contained(llvm::make_second_range(Map.File.Imports),
                         "__cxa_finalize"))
    Boundaries[Use.Address + WordBytes] = true;
  else
    Escaping.insert(Use.Address);
}

void Catalogue::noteBody(const Outline &Body) {
  Boundaries[Body.Entry.Address] = true;
  std::optional<uint64_t> CloneTable = findEmptyCloneTable(Body);
  for (const Reference &Use : Body.References)
    if (Use.Address != CloneTable)
      noteEscape(Use);
  for (AddressRange Table : Body.JumpTables)
    IsIndexed[Table.start()] = Boundaries[Table.start()] =
        Boundaries[Table.end()] = true;
  for (const Outline::Step &S : Body.Steps)
    for (const std::optional<Outline::Access> &A : S.Accesses)
      if (A && !Map.isCode(A->Address))
        Boundaries.try_emplace(A->Address, false);
}

void Catalogue::visitData(std::vector<Reference> &Work) {
  auto Visit = [&](uint64_t Address) {
    std::optional<FileMap::Pointer> To = Map.readPointer(Address);
    if (!To)
      return;
    Work.push_back({Reference::Pointer, To->Address, 0, To->IsGuess});
    // Only the code tells what becomes of the linker's own.
    if (!Map.isInLinkersTable(Address))
      noteEscape(Work.back());
  };
  if (Map.File.IsPositionIndependent) {
    llvm::for_each(llvm::make_first_range(Map.File.Relocations), Visit);
    return;
  }
  unsigned WordBytes = Map.Machine.getWordBytes();
  for (const elf::Section &S : llvm::make_second_range(Map.Sections))
    if (S.HoldsConstants || Map.isInLinkersTable(S.Range.start()) ||
        Map.File.Writable.contains(S.Range.start()))
      for (uint64_t At = llvm::alignTo(S.Range.start(), WordBytes);
           At + WordBytes <= S.Range.start() + S.Bytes.size(); At += WordBytes)
        Visit(At);
}

bool Catalogue::surveyAll(ArrayRef<uint64_t> Roots, Deadline Limit) {
  for (const elf::Section &S : llvm::make_second_range(Map.Sections))
    Boundaries[S.Range.start()] = Boundaries[S.Range.end()] = true;
  for (const auto &[Address, S] : Map.Variables)
    Boundaries[Address] = Boundaries[Address + S->Size] = true;
  std::vector<Reference> Work;
  for (const auto &[Start, Bounds] : Map.Functions) {
    Boundaries[Start] = true;
    if (Bounds.IsThumb && Map.isCode(Start))
      Work.push_back({Reference::Call, Start | *Bounds.IsThumb});
  }
  for (const elf::Export &E : Map.File.Exports)
    if (!E.IsCode)
      IsIndexed.try_emplace(E.Address, false);
  visitData(Work);
  // These come first.
  size_t NumOptional = Work.size();
  for (uint64_t Root : Roots)
    Work.push_back({Reference::Call, Root});

  llvm::DenseSet<const Outline *> Seen;
  bool IsComplete = true;
  while (!Work.empty()) {
    Reference Use = Work.back();
    Work.pop_back();
    bool IsOptional = Work.size() < NumOptional;
    NumOptional = std::min(NumOptional, Work.size());
    if (IsOptional && Map.isCode(Use.Address) &&
        (Use.IsGuess || !(IsComplete = IsComplete && !Limit.hasPassed())))
      continue;
    Referent To = resolve(Use);
    if (To.Is == Referent::Constant || To.Is == Referent::Variable)
      Boundaries.try_emplace(Use.Address, false);
    if ((To.Is == Referent::Constant || To.Is == Referent::Variable) &&
        Use.TheKind == Reference::Pointer)
      IsIndexed[Use.Address] |= Use.IsIndexed;
    if (To.Is != Referent::Function)
      continue;
    const Outline &Body = getOutline(To.Address);
    if (!Seen.insert(&Body).second)
      continue;
    noteBody(Body);
    llvm::append_range(Work, Body.References);
  }
  return IsComplete;
}

Interface Catalogue::describeOutside(std::optional<uint64_t> Import) const {
  const machine::Description &Machine = Map.Machine;
  auto Named = Import ? Map.findImport(*Import) : std::nullopt;
  std::optional<unsigned> Arity =
      Named ? findArity(Named->first.Name) : std::nullopt;
  Interface Outside{.Size = 1,
                    .TakesStack = !Arity || *Arity > Machine.Arguments.size()};
  for (Register R : ArrayRef(Machine.Arguments).take_front(Arity.value_or(~0U)))
    Outside.Reads.set(R);
  for (Register R : llvm::concat<const Register>(Machine.FloatArguments,
                                                 Machine.OtherArguments))
    Outside.Reads[R] = !Arity;
  Outside.Writes.set();
  return Outside;
}

const Interface &Catalogue::getInterface(uint64_t Callee) {
  constexpr uint64_t MaxSize = 1 << 30;
  // A recursive call gets this first answer.
  auto [Entry, IsNew] = Interfaces.try_emplace(Callee, describeOutside(Callee));
  if (!IsNew || Depth == MaxCallDepth ||
      resolve({Reference::Call, Callee}).Is != Referent::Function)
    return Entry->second;
  const Outline &Body = getOutline(Callee);
  llvm::SaveAndRestore Deeper(Depth, Depth + 1);
  Interface Found{Body.Reads, Body.Writes, Body.Steps.size(),
                  Body.ReachesCaller};
  for (const Outline::Transfer &Call : Body.Calls) {
    Interface Inner =
        Call.Callee ? getInterface(*Call.Callee) : describeOutside({});
    Found.Reads |= Inner.Reads & ~Call.Written;
    Found.Writes |= Inner.Writes;
    Found.Size = std::min(Found.Size + Inner.Size, MaxSize);
  }
  // What cannot be lifted may use the floating-point registers unseen.
  if (Body.Troubled || Body.HasUnliftedCode) {
    Found.Reads |= describeOutside({}).Reads;
    Found.Writes.set();
    Found.TakesStack = true;
  }
  return Entry->second = Found;
}

RegisterSet Catalogue::findUsedLeftovers(const Outline &Body) {
  RegisterSet Used = Body.ReadLeftovers;
  for (const Outline::Transfer &Call : Body.Calls)
    Used |= Call.Leftovers & (Call.Callee ? getInterface(*Call.Callee).Reads
                                          : describeOutside({}).Reads);
  return Used;
}
