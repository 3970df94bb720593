//===- MatchGraph.cpp - Pairs that may be the same ------------------------===//

#include "MatchGraph.h"
#include "llvm/ADT/SetVector.h"

using namespace ts;
using namespace ts::binary;

Match &MatchGraph::getMatch(Referent::Kind Is, Places At, uint64_t Bytes,
                            Match::Role Lies) {
  Match *&Known = ByKey[{Is, At, Bytes, Lies}];
  if (Known)
    return *Known;
  Known = &Matches.emplace_back(Match{Is, At, Bytes, Lies});
  if (!Bytes && Lies == Match::Target)
    for (Version In : BothVersions)
      ByAddress[In].emplace(At[In], Known);
  return *Known;
}

void MatchGraph::addUse(Match &User, Match &Used) {
  if (!Used.Users.empty() && Used.Users.back() == &User)
    return;
  User.Uses.push_back(&Used);
  Used.Users.push_back(&User);
}

/// The name and the start of the symbol around \p Address; or no name.
static std::pair<StringRef, uint64_t> findOwner(const FileMap &Map,
                                                uint64_t Address) {
  if (const elf::Symbol *S = Map.findVariable(Address))
    return {S->Name, S->Address};
  std::optional<AddressRange> Code = Map.findStatedFunction(Address);
  if (!Code)
    return {};
  return {Map.getFunctionName(Code->start()), Code->start()};
}

bool MatchGraph::isPlainNumber(uint64_t Number) const {
  auto StartsSomething = [&](const Catalogue &File) {
    uint64_t Start = findOwner(File.Map, Number).second;
    return Start == Number ||
           (File.Map.Functions.contains(Number & ~uint64_t(1))) ||
           (File.measureText(Number) > 1 &&
            !File.Map.File.readByte(Number - 1));
  };
  return mayHaveMoved({Number, Number}) &&
         !llvm::all_of(Files, StartsSomething);
}

/// For one address: whether something else lies there now. For two: whether the
/// layout allows that they are those of one thing.
bool MatchGraph::mayHaveMoved(Places At) const {
  const elf::Section *A = Files[Old].Map.findSection(At[Old]),
                     *B = Files[New].Map.findSection(At[New]);
  auto [OldName, OldStart] = findOwner(Files[Old].Map, At[Old]);
  auto [NewName, NewStart] = findOwner(Files[New].Map, At[New]);
  bool AreNamed = !OldName.empty() && !NewName.empty();
  if (At[Old] != At[New])
    return AreNamed || !A || !B || A->Range != B->Range;
  if (AreNamed)
    return OldName != NewName || OldStart != NewStart;
  return !A || !B || A->Range.start() != B->Range.start();
}

void MatchGraph::useResolver(Match &User, StringRef Import) {
  auto Found = Resolvers.find(Import);
  if (Found == Resolvers.end() || HasStub(Import))
    return;
  Match &Resolver = getMatch(Referent::Function, Found->second);
  Resolver.Doubt = "a function that is chosen at load time has changed";
  addUse(User, Resolver);
}

bool MatchGraph::link(Match &User, const Both<Reference> &Uses) {
  const auto &[A, B] = Uses;
  if (A.TheKind != B.TheKind || A.Bytes != B.Bytes)
    return false;
  if (A.IsGuess || B.IsGuess) {
    if (A.Address == B.Address && isPlainNumber(A.Address))
      return true;
    if (A.Address != B.Address && !mayHaveMoved({A.Address, B.Address}))
      return false;
  }
  Referent X = Files[Old].resolve(A), Y = Files[New].resolve(B);
  if (X.Is != Y.Is || X.Step != Y.Step)
    return false;
  if (X.Is == Referent::Nothing) {
    // The end of the last constant is the start of whatever follows.
    if (A.TheKind == Reference::Pointer && !A.IsGuess &&
        Files[Old].Map.isMetadata(A.Address))
      if (Match *Last =
              usePrequel(User, Referent::Constant, {A.Address, B.Address}))
        Last->Doubt = "a constant that is reached from its end has changed";
    return X.Address == Y.Address;
  }
  if (X.Is == Referent::Import) {
    auto [Own, OwnOffset] = *Files[Old].Map.findImport(X.Address);
    auto [Theirs, TheirOffset] = *Files[New].Map.findImport(Y.Address);
    if (Own.Name.starts_with("__tls_get_addr"))
      addUse(User, *ThreadLocals);
    useResolver(User, Own.Name);
    return Own.Name == Theirs.Name && Own.Version == Theirs.Version &&
           Own.IsWeak == Theirs.IsWeak && OwnOffset == TheirOffset;
  }
  Places At{X.Address, Y.Address};
  if (X.Is == Referent::Variable && !HasMatchedVariables)
    Variables.addVote(At);
  addUse(User, getMatch(X.Is, At, A.Bytes));
  if (X.Is == Referent::Variable && A.TheKind == Reference::Pointer)
    addUse(User, getMatch(X.Is, At, 0, Match::Bounds));
  return true;
}

bool binary::differInOffsets(const Outline &A, const Outline &B) {
  return A.Hash != B.Hash &&
         std::ranges::equal(A.Steps, B.Steps,
                            [](const auto &X, const auto &Y) {
                              return X.Hash == Y.Hash ||
                                     (X.Form == Y.Form && X.AccessesMemory);
                            }) &&
         !std::ranges::equal(A.Steps, B.Steps, {}, &Outline::Step::Hash,
                             &Outline::Step::Hash);
}

/// The share of their instructions that two functions have in common.
static double measureLikeness(const Outline &A, const Outline &B) {
  llvm::DenseMap<uint32_t, int> Counts;
  for (const Outline::Step &S : A.Steps)
    ++Counts[S.Form >> 33];
  size_t NumCommon = llvm::count_if(B.Steps, [&](const Outline::Step &S) {
    return Counts[S.Form >> 33]-- > 0;
  });
  return 2.0 * NumCommon / (A.Steps.size() + B.Steps.size());
}

/// The references of two functions that differ cannot be paired by position.
/// Callees go by name, by their code, and then by likeness.
void MatchGraph::pairUses(Match &M, const Both<const Outline *> &Bodies) {
  Both<llvm::SetVector<uint64_t>> Callees, Used;
  for (Version In : BothVersions)
    for (const Reference &Use : Bodies[In]->References)
      if (Referent To = Files[In].resolve(Use); To.Is == Referent::Function)
        Callees[In].insert(To.Address);
      else if (To.Is == Referent::Variable && !Use.IsGuess)
        Used[In].insert(To.Address);
      else if (To.Is == Referent::Import)
        useResolver(M, Files[In].Map.findImport(To.Address)->first.Name);
  if (!HasMatchedVariables)
    Variables.addHint({Used[Old].getArrayRef(), Used[New].getArrayRef()});

  auto PairBy = [&](function_ref<double(uint64_t, uint64_t)> Rate,
                    double Least) {
    Callees[Old].remove_if([&](uint64_t A) {
      std::optional<uint64_t> Best;
      double BestRate = Least;
      for (uint64_t B : Callees[New])
        if (double Rated = Rate(A, B); Rated > BestRate) {
          Best = B;
          BestRate = Rated;
        }
      if (Best) {
        addUse(M, getMatch(Referent::Function, {A, *Best}));
        Callees[New].remove(*Best);
      }
      return Best.has_value();
    });
  };
  auto GetName = [&](Version In, uint64_t Pointer) {
    return Files[In].Map.getFunctionName(
        Files[In].getOutline(Pointer).Entry.Address);
  };
  PairBy(
      [&](uint64_t A, uint64_t B) {
        return !GetName(Old, A).empty() && GetName(Old, A) == GetName(New, B);
      },
      0);
  PairBy(
      [&](uint64_t A, uint64_t B) {
        return Files[Old].getOutline(A).Hash == Files[New].getOutline(B).Hash;
      },
      0);
  bool IsAlone = Callees[Old].size() == 1 && Callees[New].size() == 1;
  PairBy(
      [&](uint64_t A, uint64_t B) {
        return measureLikeness(Files[Old].getOutline(A),
                               Files[New].getOutline(B));
      },
      IsAlone ? 0.1 : 0.3);
}

/// Pointers into one table must keep their distance, as loops compare them.
static bool keepDistances(Catalogue &File, const Outline &A, const Outline &B) {
  std::set<Places> Pointers;
  for (auto [X, Y] : llvm::zip_equal(A.References, B.References))
    if (X.TheKind == Reference::Pointer && !X.IsGuess &&
        File.Map.File.ReadOnly.contains(X.Address) &&
        !File.Map.isCode(X.Address) && !File.measureText(X.Address))
      Pointers.insert({X.Address, Y.Address});
  if (Pointers.empty())
    return true;
  for (auto [First, Second] : llvm::zip(Pointers, llvm::drop_begin(Pointers))) {
    const elf::Symbol *Whole = File.Map.findVariable(First[Old]);
    uint64_t End = Whole ? Whole->Address + Whole->Size - 1
                         : File.getPiece(First[Old]).Bytes.end();
    if (Second[Old] <= End &&
        Second[Old] - First[Old] != Second[New] - First[New])
      return false;
  }
  return true;
}

/// Whether the functions point to both ends of a variable that has another size
/// in each. Its end is then matched like the start of the next.
static bool spanResized(Both<Catalogue> &Files, const Outline &A,
                        const Outline &B) {
  std::set<Places> Pointers;
  for (auto [X, Y] : llvm::zip_equal(A.References, B.References))
    if (X.TheKind == Reference::Pointer &&
        Files[Old].resolve(X).Is == Referent::Variable)
      Pointers.insert({X.Address, Y.Address});
  auto FindEnd = [&](Version In, uint64_t Address) {
    const elf::Symbol *Whole = Files[In].Map.findVariable(Address);
    return Whole ? Whole->Address + Whole->Size
                 : Files[In].getPiece(Address).Bytes.end();
  };
  return llvm::any_of(Pointers, [&](Places Start) {
    Places End{FindEnd(Old, Start[Old]), FindEnd(New, Start[New])};
    return End[Old] - Start[Old] != End[New] - Start[New] &&
           Pointers.contains(End);
  });
}

/// Where pointers to two objects meet, an offset into one is taken to apply to
/// both. In the smaller it leads to whatever the linker has put behind that.
static std::set<Places> findOverreaches(const Both<Catalogue> &Files,
                                        const Outline &A, const Outline &B) {
  auto Leaves = [&](Version In, const Reference &Base, uint64_t Reached) {
    const elf::Symbol *Own = Files[In].Map.findVariable(Base.Address);
    return Own && Reached - Own->Address >= Own->Size;
  };
  auto Locate = [&](Version In, uint64_t Address) {
    auto [Name, Start] = findOwner(Files[In].Map, Address);
    return std::pair(Name, Address - Start);
  };
  std::set<Places> Found;
  for (auto [S, T] : llvm::zip(A.Steps, B.Steps))
    for (auto [X, Y] : llvm::zip(S.Definitions, T.Definitions))
      for (auto [Here, There] : llvm::zip(X.Reaches, Y.Reaches))
        if (Leaves(Old, X.Target, Here) && Leaves(New, Y.Target, There) &&
            Locate(Old, Here).first == Locate(New, There).first &&
            Locate(Old, Here).second != Locate(New, There).second)
          Found.insert({Here, There});
  return Found;
}

void MatchGraph::expandFunctions(Match &M) {
  const Outline &A = Files[Old].getOutline(M.At[Old]),
                &B = Files[New].getOutline(M.At[New]);
  for (Register R = 0; Files[Old].Map.Machine.isGeneral(R); ++R)
    M.NeedsExactCallees |= A.ReadLeftovers[R] || B.ReadLeftovers[R];
  if (A.Hash != B.Hash || A.References.size() != B.References.size()) {
    M.Own = differInOffsets(A, B) ? Change::FieldOffsets : Change::Code;
    return pairUses(M, {&A, &B});
  }
  StringRef OldName = Files[Old].Map.getFunctionName(A.Entry.Address),
            NewName = Files[New].Map.getFunctionName(B.Entry.Address);
  bool IsSame = OldName == NewName || !(HasStub(OldName) || HasStub(NewName));
  std::set<Places> Unreal = findOverreaches(Files, A, B);
  std::optional<uint64_t> OldTable = Files[Old].findEmptyCloneTable(A),
                          NewTable = Files[New].findEmptyCloneTable(B);
  if (OldTable && NewTable)
    Unreal.insert({*OldTable, *NewTable});
  for (auto [X, Y] : llvm::zip_equal(A.References, B.References))
    IsSame &= Unreal.contains({X.Address, Y.Address}) || link(M, {X, Y});
  if (std::optional<Register> R = Files[Old].Map.Machine.ThreadPointer;
      R && A.Reads[*R])
    addUse(M, *ThreadLocals);
  if (spanResized(Files, A, B)) {
    M.Doubt = "what may be the end of a variable has moved from its start";
    IsSame = false;
  }
  if (!IsSame || !keepDistances(Files[Old], A, B))
    M.Own = Change::Code;
  else if (A.Troubled || B.Troubled)
    M.Own = Change::ObscureCode;
}

void MatchGraph::expandAll() {
  for (; NumExpanded < Matches.size(); ++NumExpanded)
    if (Match &M = Matches[NumExpanded]; M.Is == Referent::Function)
      expandFunctions(M);
    else
      expandData(M);
}

void MatchGraph::checkPlace(Match &M) {
  if (M.Is != Referent::Variable || &M == ThreadLocals)
    return;
  if (M.Lies == Match::Bounds) {
    if (Variables.findMargin(Old, M.At[Old]))
      M.Own = Change::Size;
    return;
  }
  uint64_t Last = std::max<uint64_t>(M.Bytes, 1) - 1;
  if (Variables.translate(Old, M.At[Old]) == M.At[New] &&
      Variables.translate(Old, M.At[Old] + Last) == M.At[New] + Last)
    return;
  if (M.Lies == Match::Target) {
    M.Own = Change::OtherVariable;
    return;
  }
  // So it is no part of its neighbour.
  M.Own.reset();
  for (Match *Used : std::exchange(M.Uses, {}))
    llvm::erase(Used->Users, &M);
}

/// Nothing that was settled before uses what is new.
void MatchGraph::settle() {
  expandAll();
  for (; NumPlaced < Matches.size(); ++NumPlaced)
    checkPlace(Matches[NumPlaced]);
  auto Update = [](Match &M) {
    bool IsSame = !M.Own, NeedsProofs = false;
    for (const Match *Used : M.Uses) {
      IsSame &= Used->IsSame && !(M.NeedsExactCallees && Used->IsProved);
      NeedsProofs |= Used->RestsOnProofs;
    }
    IsSame |= M.IsProved;
    NeedsProofs |= M.IsProved;
    bool Changed = IsSame != M.IsSame || NeedsProofs != M.RestsOnProofs;
    M.IsSame = IsSame;
    M.RestsOnProofs = NeedsProofs;
    return Changed;
  };
  std::vector<Match *> Work;
  for (; NumSettled < Matches.size(); ++NumSettled) {
    Match &M = Matches[NumSettled];
    M.IsSame = true;
    M.RestsOnProofs = false;
    Work.push_back(&M);
  }
  while (!Work.empty()) {
    Match &M = *Work.back();
    Work.pop_back();
    if (Update(M))
      llvm::copy_if(M.Users, std::back_inserter(Work),
                    [](const Match *User) { return User->IsSame; });
  }
}

void MatchGraph::addNamesakes() {
  std::map<std::string, Both<std::set<uint64_t>>> ByName;
  for (Version In : BothVersions) {
    const elf::Image &File = Files[In].Map.File;
    for (const elf::Export &E : File.Exports)
      if (E.IsCode)
        ByName[E.getVersionedName()][In].insert(E.getCodePointer());
    for (const elf::Symbol &S : File.Symbols)
      if (S.IsCode && S.Size)
        ByName[S.Name][In].insert(S.getCodePointer());
  }
  for (const auto &[InOld, InNew] : llvm::make_second_range(ByName))
    if (InOld.size() == 1 && InNew.size() == 1)
      getMatch(Referent::Function, {*InOld.begin(), *InNew.begin()});
}

MatchGraph::MatchGraph(Both<const elf::Image *> Images, ArrayRef<Places> Roots,
                       Deadline Limit, std::function<bool(StringRef)> HasStub)
    : Files{Catalogue(*Images[Old]), Catalogue(*Images[New])},
      HasStub(std::move(HasStub)) {
  Files[Old].Map.Other = &Files[New].Map;
  Files[New].Map.Other = &Files[Old].Map;
  bool SawAll = true;
  for (Version In : BothVersions) {
    std::vector<uint64_t> Own;
    for (Places At : Roots)
      Own.push_back(At[In]);
    SawAll &= Files[In].surveyAll(Own, Limit);
  }

  llvm::StringMap<uint64_t> InOld;
  for (const elf::Export &E : Images[Old]->Exports)
    if (E.IsCode && Images[Old]->IsLibrary)
      InOld[E.Name] = E.getCodePointer();
  for (const elf::Export &E : Images[New]->Exports)
    if (E.IsCode && InOld.contains(E.Name))
      Resolvers[E.Name] = {InOld[E.Name], E.getCodePointer()};

  const elf::ThreadBlock &A = Images[Old]->ThreadLocals,
                         &B = Images[New]->ThreadLocals;
  ThreadLocals = &Matches.emplace_back(
      Match{Referent::Variable,
            {A.Initializer.start(), B.Initializer.start()},
            A.Initializer.size()});
  if (A.Initializer.size() != B.Initializer.size() ||
      !compareBytes(*ThreadLocals, ThreadLocals->At, ThreadLocals->Bytes))
    ThreadLocals->Own = Change::FirstContents;
  for (Places At : Roots)
    getMatch(Referent::Function, At);
  if (SawAll)
    addNamesakes();
  expandAll();
  Variables.decide({&Files[Old], &Files[New]}, SawAll);
  HasMatchedVariables = true;
  settle();
}

Match &MatchGraph::matchFunctions(Places At) {
  Match &M = getMatch(Referent::Function, At);
  settle();
  return M;
}

Match &MatchGraph::matchData(Places At) {
  Match &M = getMatch(Files[Old].Map.File.Writable.contains(At[Old])
                          ? Referent::Variable
                          : Referent::Constant,
                      At);
  settle();
  return M;
}

bool MatchGraph::areSame(const Both<Reference> &Uses) {
  // A match of nothing in particular, which has only this use.
  Match &Asker = Matches.emplace_back(Match{Referent::Nothing});
  if (!link(Asker, Uses))
    Asker.Own = Change::Constant;
  settle();
  return Asker.IsSame;
}

const Match *MatchGraph::matchVariable(Version In, const Reference &Use) {
  std::optional<uint64_t> Twin = Variables.translate(In, Use.Address);
  if (!Twin)
    return nullptr;
  Places At{Use.Address, Use.Address};
  At[!In] = *Twin;
  Match &M = getMatch(Referent::Variable, At, Use.Bytes);
  settle();
  return &M;
}

RegisterSet
MatchGraph::findWantedResults(const Match &Callee,
                              function_ref<bool(Places)> HasWideResult) {
  RegisterSet Wanted;
  // Each may return what the callee has left, and has what of that it keeps.
  llvm::DenseMap<const Match *, RegisterSet> Passers{{&Callee, ~RegisterSet()}};
  for (SmallVector<const Match *> Work{&Callee}; !Work.empty();) {
    const Match &M = *Work.pop_back_val();
    RegisterSet Left = Passers[&M];
    if (HasWideResult(M.At))
      Wanted |= Left;
    for (const Match *User : M.Users)
      for (Version In : BothVersions) {
        if (User->Is != Referent::Function)
          continue;
        const Outline &Body = Files[In].getOutline(User->At[In]);
        Wanted |= Left & Files[In].findUsedLeftovers(Body);
        RegisterSet &Known = Passers[User];
        if (RegisterSet More = Known | (Left & Body.ReturnedLeftovers);
            std::exchange(Known, More) != More)
          Work.push_back(User);
      }
  }
  return Wanted;
}

void MatchGraph::setProved(Match &Functions, bool IsProved) {
  if (std::exchange(Functions.IsProved, IsProved) == IsProved)
    return;
  NumSettled = 0;
  settle();
}

SmallVector<uint64_t, 1> MatchGraph::findTwins(Version In,
                                               Referent What) const {
  SmallVector<uint64_t, 1> Twins;
  for (const Match *M : llvm::make_second_range(
           llvm::make_range(ByAddress[In].equal_range(What.Address))))
    if (M->Is == What.Is && M->IsSame)
      Twins.push_back(M->At[!In]);
  return Twins;
}
