//===- Outline.cpp - A function, apart from where things lie --------------===//

#include "Survey.h"

using namespace ts;
using namespace ts::binary;
using llvm::hash_combine;

static constexpr StringRef HiddenAddress =
    "this computes with a part of an address";
static constexpr unsigned Unreached = ~0U;

/// Depth first, with the successors in the order in which they were found.
std::vector<unsigned> Survey::orderNodes() const {
  std::vector<unsigned> Order;
  std::vector<bool> IsSeen(Nodes.size());
  for (SmallVector<unsigned> Stack{0}; !Stack.empty();) {
    unsigned Index = Stack.pop_back_val();
    if (IsSeen[Index])
      continue;
    IsSeen[Index] = true;
    Order.push_back(Index);
    llvm::append_range(Stack, llvm::reverse(Nodes[Index].Successors));
  }
  return Order;
}

/// Such as padding, and the detours that a linker adds for a processor's
/// faults.
bool Survey::onlyLeadsOn(unsigned Index) const {
  const Node &N = Nodes[Index];
  return N.Successors.size() == 1 && !N.Table && !N.IsUnresolved && !N.Callee &&
         (N.I.Does->Exit == machine::Effect::Next ||
          N.I.Does->Exit == machine::Effect::Jump) &&
         llvm::all_of(N.I.Does->Actions, [](const Action &A) {
           return A.TheKind == Action::OwnAddress;
         });
}

void Survey::rankSteps(ArrayRef<unsigned> Order, ArrayRef<unsigned> Ordinals) {
  constexpr unsigned MaxDetour = 64;
  unsigned NumRanked = 0;
  for (auto [Index, S] : llvm::zip_equal(Order, Result->Steps))
    S.Rank = onlyLeadsOn(Index) ? Unreached : NumRanked++;
  for (auto [Index, S] : llvm::zip_equal(Order, Result->Steps)) {
    unsigned Next = Index;
    for (unsigned Count = 0; Count < MaxDetour && onlyLeadsOn(Next); ++Count)
      Next = Nodes[Next].Successors.front();
    // An endless loop of such steps has no rank.
    S.Rank = Result->Steps[Ordinals[Next]].Rank;
    if (onlyLeadsOn(Next) && !llvm::is_contained(Nodes[Next].Successors, Next))
      S.Problem = "this only leads on, for too long";
  }
}

/// Clang saves the relocations of a table of pointers to constants by storing
/// their distances from it. Nothing tells where that ends.
static void followDistances(const FileMap &Map, uint64_t Table,
                            SmallVectorImpl<uint64_t> &Reached) {
  constexpr unsigned EntryBytes = 4;
  auto IsConstant = [&](uint64_t Address) {
    return Map.File.ReadOnly.contains(Address) && !Map.isCode(Address) &&
           !Map.isMetadata(Address);
  };
  for (uint64_t At = Table; IsConstant(At); At += EntryBytes) {
    uint64_t Target = Table + int32_t(Map.File.readNumber(At, EntryBytes));
    if (!IsConstant(Target) || (Table <= Target && Target < At + EntryBytes))
      return;
    Reached.push_back(Target);
  }
}

void Survey::addDefinition(OriginId Id, const Ledger::Origin &Made,
                           ArrayRef<unsigned> Ordinals) {
  using Definition = Outline::Definition;
  // A large negative distance only takes the first index off.
  constexpr int64_t MaxBias = 16;
  Outline::Step &S = Result->Steps[Ordinals[Ledger::getStep(Id)]];
  const Tracked &Value = Made.Value;
  if (Value.Is == Tracked::Number && !Made.isFragmentaryNumber()) {
    S.Hash = hash_combine(S.Hash, Made.Hash);
    return;
  }
  // A call leaves its return address there.
  if (Ledger::getRegister(Id) == Machine.LinkRegister &&
      Nodes[Ledger::getStep(Id)].I.Does->Exit == machine::Effect::Call &&
      !(Made.Uses & Ledger::Consumed))
    return;
  uint64_t Address = Machine.wrap(Value.Value);
  Definition &D = S.Definitions.emplace_back(
      Definition{Ledger::getRegister(Id),
                 Definition::Fragment,
                 {.TheKind = Reference::Pointer,
                  .Address = Address,
                  .IsGuess = Value.IsGuess && !Made.IsIndexed,
                  .IsIndexed = Made.IsIndexed}});
  if (Value.Is == Tracked::Number)
    return;

  bool IsUsed = Made.Uses & (Ledger::Used | Ledger::Compared);
  bool IsScaffold =
      Made.Uses & Ledger::Consumed &&
      (Value.IsBase || Made.Uses & (Ledger::Part | Ledger::LedToTable));
  if (!IsUsed && (IsScaffold || !(Made.Uses & Ledger::Passed)))
    return;
  const auto *Table =
      llvm::find_if(ArrayRef(Result->JumpTables), [&](AddressRange Bytes) {
        return Bytes.start() == Address;
      });
  auto Label = Result->Ordinals.find(
      {Position::fromPointer(Machine.Arch, Address).Address, S.At.IsThumb});
  if (Table != ArrayRef(Result->JumpTables).end() ||
      (Label != Result->Ordinals.end() && Label->second != 0 &&
       !Map.Functions.contains(Label->first.Address) && !Value.IsGuess)) {
    D.Is = Definition::Internal;
    S.Hash = hash_combine(S.Hash, Label == Result->Ordinals.end()
                                      ? Unreached
                                      : Result->Steps[Label->second].Rank);
    return;
  }
  if (IsUsed && ((Value.IsUpper && !Made.IsCopy) ||
                 (Map.isInLinkersTable(Address) && Made.IsIndexed)))
    S.Problem = HiddenAddress;

  D.Is = Definition::Pointer;
  D.IsEnd = !(Made.Uses & Ledger::Used) && Made.Uses & Ledger::Compared;
  for (int64_t Displacement : Made.Displacements)
    if (uint64_t Reached = Machine.wrap(Address + Displacement);
        Displacement && Displacement >= -MaxBias &&
        (Map.findSection(Reached) == Map.findSection(Address) ||
         (Made.IsIndexed && Map.findSection(Reached) && !Map.isCode(Reached))))
      D.Reaches.push_back(Reached);
  if (Record.DistanceTables.contains(Address))
    followDistances(Map, Address, D.Reaches);
  // The linker may have taken the first index off a table's address.
  bool IsAstray =
      !Map.findSection(Address)
          ? !Map.findImport(Address) && !Map.File.Writable.contains(Address)
      : Map.isCode(Address) ? Map.SeparatesConstants && !Made.Inputs.empty()
                            : false;
  if (Made.IsIndexed && IsAstray)
    S.Problem = HiddenAddress;
}

/// A pointer that is only compared, and that follows one which is indexed, is
/// taken for the end of that object. Its distance is then part of the code.
void Survey::attachEnds() {
  std::set<uint64_t> Indexed;
  for (const Outline::Step &S : Result->Steps)
    for (const Outline::Definition &D : S.Definitions)
      if (D.Is == Outline::Definition::Pointer && D.Target.IsIndexed)
        Indexed.insert(D.Target.Address);
  for (Outline::Step &S : Result->Steps)
    for (Outline::Definition &D : S.Definitions) {
      if (!std::exchange(D.IsEnd, false))
        continue;
      uint64_t End = D.Target.Address;
      auto After = Indexed.lower_bound(End);
      if (After == Indexed.begin())
        continue;
      uint64_t Start = *std::prev(After);
      const elf::Symbol *Whole = Map.findVariable(End - 1);
      constexpr uint64_t MaxBias = 16;
      if (Map.findSection(End - 1) != Map.findSection(Start + 1) ||
          (Whole ? Start + MaxBias < Whole->Address
                 : Map.findVariable(End) && Map.findVariable(Start)))
        continue;
      D.IsEnd = true;
      D.Reaches = {Start};
      S.Hash = hash_combine(S.Hash, End - Start);
    }
}

void Survey::addReferences(const Node &N, const Ledger::Step &Noted,
                           Outline::Step &S) {
  std::vector<Reference> &All = Result->References;
  size_t Before = All.size();
  for (const std::optional<Ledger::Access> &A : Noted.Accesses)
    if (A && !A->IsFolded)
      All.push_back({Reference::Access, A->Address, A->Bytes});
  for (const Outline::Definition &D : S.Definitions) {
    S.Hash = hash_combine(S.Hash, D.Is);
    if (D.Is != Outline::Definition::Pointer || D.IsEnd)
      continue;
    All.push_back(D.Target);
    for (uint64_t Address : D.Reaches)
      All.emplace_back(D.Target).Address = Address;
  }
  if (N.Callee)
    All.push_back({Reference::Call, *N.Callee});
  S.Hash = hash_combine(S.Hash, All.size() - Before);
}

/// Which exceptions a call may throw, and which of them are caught.
void Survey::addHandlers() {
  for (Outline::Step &S : Result->Steps) {
    auto Owner = Map.Handlers.upper_bound(S.At.Address);
    if (Owner == Map.Handlers.begin() ||
        Nodes[NodeAt[S.At]].I.Does->Exit != machine::Effect::Call)
      continue;
    const elf::Handlers &Own = std::prev(Owner)->second;
    if (S.At.Address >= Own.End)
      continue;
    if (!Own.IsUnderstood)
      S.Problem = "the handlers of this call are not understood";
    const auto *Covering = llvm::find_if(Own.Regions, [&](const auto &Region) {
      return Region.Code.contains(S.At.Address);
    });
    S.Hash = hash_combine(S.Hash, Covering == Own.Regions.end());
    if (Covering == Own.Regions.end())
      continue;
    for (auto [Filter, Type] : Covering->Actions) {
      S.Hash = hash_combine(S.Hash, Filter, Type != 0);
      if (Type)
        Result->References.push_back({Reference::Pointer, Type});
    }
  }
}

/// The stores at the bottom of the frame are arguments.
void Survey::findLowestShared() {
  int64_t WordBytes = Machine.getWordBytes(), Bottom = 0;
  for (const Node &N : Nodes)
    if (Tracked Stack = N.Before.get(Machine.StackPointer);
        Stack.Is == Tracked::Frame)
      Bottom = std::min(Bottom, Stack.Value);
  Bottom += Machine.StackArgumentOffset;
  auto IsOnlyStored = [&](int64_t Offset) {
    return Record.Stored.contains(Offset) && !Record.Loaded.contains(Offset);
  };
  while (IsOnlyStored(Bottom) || IsOnlyStored(Bottom + WordBytes))
    Bottom += WordBytes;
  std::vector<int64_t> Shared;
  std::ranges::set_symmetric_difference(Record.Loaded, Record.Stored,
                                        std::back_inserter(Shared));
  if (auto First = llvm::lower_bound(Shared, Bottom); First != Shared.end())
    Result->LowestShared = *First;
}

void Survey::summarise() {
  std::vector<unsigned> Order = orderNodes(), Ordinals(Nodes.size(), Unreached);
  Outline &Made = *Result;
  Made.Entry = Entry;
  for (unsigned Index : Order) {
    const Node &N = Nodes[Index];
    Made.Ordinals[N.I.At] = Ordinals[Index] = Made.Steps.size();
    Outline::Step &S = Made.Steps.emplace_back(
        Outline::Step{.At = N.I.At,
                      .Hash = Record.Steps[Index].Hash,
                      .Form = N.I.Does->Form,
                      .AccessesMemory = !Record.Steps[Index].Accesses.empty(),
                      .Callee = N.Callee,
                      .Label = N.Label,
                      .NeverReturns = N.ResumesAfterCall == false,
                      .HasHandler = N.HasHandler,
                      .Problem = N.Problem});
    if (N.Table) {
      Made.JumpTables.push_back(N.Table->Bytes);
      continue;
    }
    if (Record.Steps[Index].HidesAddress && S.Problem.empty() &&
        !N.IsUnresolved)
      S.Problem = HiddenAddress;
    for (auto [Position, A] : llvm::enumerate(Record.Steps[Index].Accesses))
      if (A) {
        S.Accesses.resize(Position + 1);
        S.Accesses.back() = A;
      }
    for (const auto &[R, Held] : Record.Steps[Index].Consumes)
      S.Expected.emplace_back(R, Machine.wrap(Held.Value));
  }
  rankSteps(Order, Ordinals);
  for (const auto &[Id, Origin] : Record.Origins)
    if (Origin.isDefinition() && Ordinals[Ledger::getStep(Id)] != Unreached)
      addDefinition(Id, Origin, Ordinals);
  attachEnds();
  for (auto [Index, S] : llvm::zip_equal(Order, Made.Steps))
    addReferences(Nodes[Index], Record.Steps[Index], S);
  addHandlers();

  // An unresolved jump goes to the same place only if all lies in the same
  // place.
  std::optional<AddressRange> Whole;
  for (const Node &N : Nodes)
    if (N.IsUnresolved)
      Whole = Map.findStatedFunction(N.I.At.Address);
  for (auto [Index, S] : llvm::zip_equal(Order, Made.Steps)) {
    if (!S.Problem.empty() && !Made.Troubled)
      Made.Troubled = &S;
    Made.HasLoop |= llvm::any_of(Nodes[Index].Successors, [&](unsigned Next) {
      return Nodes[Next].I.At.Address <= S.At.Address;
    });
    if (onlyLeadsOn(Index))
      continue;
    // A detour lies wherever there was room.
    bool IsInPlace = Whole && Whole->contains(S.At.Address);
    Made.Hash = hash_combine(Made.Hash, S.Hash,
                             IsInPlace ? S.At.Address - Entry.Address : 0);
    for (unsigned Next : Nodes[Index].Successors)
      Made.Hash = hash_combine(Made.Hash, Made.Steps[Ordinals[Next]].Rank);
  }
  Made.MayReturn |= Made.Troubled != nullptr;
  Made.Reads = Record.Reads;
  Made.Writes = Record.Writes;
  Made.ReadLeftovers = Record.ReadLeftovers;
  Made.Loaded.assign(Record.Loaded.begin(), Record.Loaded.end());
  Made.ReachesCaller = Record.ReachesCaller;
  findLowestShared();
}
