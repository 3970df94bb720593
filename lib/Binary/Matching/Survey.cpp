//===- Survey.cpp - Finding the code of a function ------------------------===//

// The tracker runs over the code to a fixed point, which finds the targets of
// jumps as it goes. One more pass then fills the ledger. Too much code in a
// function does no harm but to the chance that it equals another.

#include "Survey.h"

using namespace ts;
using namespace ts::binary;

static constexpr size_t MaxNodes = 1 << 16;

void Survey::flow(unsigned From, Position To, const Holdings &Now) {
  if (Nodes.size() == MaxNodes && !NodeAt.contains(To)) {
    Nodes[From].Problem = "the function is too large";
    return;
  }
  if (Machinery.Record) {
    auto Found = NodeAt.find(To);
    if (Found == NodeAt.end()) {
      Nodes[From].Problem = "the target of this jump is not known";
      return;
    }
    Nodes[From].Successors.push_back(Found->second);
    return Record.noteArrival(Now, Found->second, Nodes[Found->second].Before);
  }
  auto [Found, IsNew] = NodeAt.try_emplace(To, Nodes.size());
  unsigned Index = Found->second;
  if (IsNew)
    Nodes.push_back({Code.decode(To)});
  Node &Next = Nodes[Index];
  if (!llvm::is_contained(Next.Predecessors, From))
    Next.Predecessors.push_back(From);
  // One instruction may have several ways to the next.
  const Node &Last = Nodes[From];
  bool IsOnlyWay = Index && Next.Predecessors.size() == 1 &&
                   Last.I.Does->Exit == machine::Effect::Next;
  if (IsNew || IsOnlyWay)
    Next.Before = Now;
  else if (!Next.Before.join(Now, Index))
    return;
  Pending.emplace(To.Address, Index);
}

/// Whether a stub for calls may do this: it keeps all that the callee gets.
static bool fitsStub(const machine::Description &Machine, const Tracker &Rules,
                     const Behaviour &Does) {
  if (Does.Exit != machine::Effect::Next && Does.Exit != machine::Effect::Jump)
    return false;
  return llvm::none_of(Does.Actions, [&](const Action &A) {
    Register R = A.Detail;
    if (A.TheKind == Action::Store) {
      const Action &Stored = Does.Actions[A.Operands[1]];
      return Stored.TheKind != Action::Read ||
             Register(Stored.Detail) != Machine.TablePointer;
    }
    if (A.TheKind == Action::Write)
      return R != Machine.TablePointer &&
             (Rules.isKept(R) || R == Machine.LinkRegister ||
              llvm::is_contained(Machine.Arguments, R) ||
              Machine.Registers[R].Ty != Machine.getWordType() ||
              llvm::is_contained(Machine.FloatArguments, R) ||
              llvm::is_contained(Machine.OtherArguments, R));
    return A.TheKind == Action::Guard || A.TheKind == Action::Signal;
  });
}

/// A stub that is safe for threads tests the table pointer that it has loaded.
/// It then jumps to the callee, or else to the code that would bind that.
static bool testsTablePointer(const machine::Description &Machine,
                              const Behaviour &Does) {
  return Machine.Files.HasDescriptors && Does.Exit == machine::Effect::Next &&
         Does.has(Action::Write) &&
         llvm::all_of(Does.Actions, [&](const Action &A) {
           if (A.TheKind == Action::Read)
             return A.Ty.isBool() || Register(A.Detail) == Machine.TablePointer;
           if (A.TheKind == Action::Write)
             return A.Ty.isBool() &&
                    !llvm::is_contained(Machine.CalleeSaved, A.Detail);
           return A.TheKind == Action::Apply ||
                  (A.TheKind == Action::Number && !A.Detail);
         });
}

Survey::Destination Survey::followStubs(uint64_t Target,
                                        const Holdings &Given) const {
  constexpr unsigned MaxInstructions = 16;
  Destination Found{Target}, Current = Found;
  Position At = Position::fromPointer(Machine.Arch, Target);
  if (Map.findImport(At.Address) || !Map.canRun(At.Address) ||
      !fitsStub(Machine, Machinery, *Code.decode(At).Does))
    return Found;
  Tracker Runner(Map);
  Holdings Now = Given;
  Now.Touched.reset();
  Now.set(Machine.LinkRegister, {Tracked::ReturnAddress});
  for (unsigned Count = 0; Count < MaxInstructions; ++Count) {
    Decoded I = Code.decode(At);
    bool IsBound = Count > 0 && testsTablePointer(Machine, *I.Does);
    if (IsBound)
      I = Code.decode(I.Next);
    // A function that only jumps to another keeps its own name.
    if (!(IsBound ? I.Does->Exit == machine::Effect::Jump &&
                        !I.Does->has(Action::Write) &&
                        !I.Does->has(Action::OwnAddress)
                  : fitsStub(Machine, Runner, *I.Does)) ||
        (I.Does->Exit == machine::Effect::Jump && !I.Does->has(Action::Read) &&
         Map.Functions.contains(At.Address) &&
         !Map.getFunctionName(At.Address).empty()))
      break;
    for (const Action &A : I.Does->Actions)
      if (A.TheKind == Action::Read && !Now.Touched[A.Detail] &&
          Now.get(A.Detail).Origin)
        Current.Used.push_back(A.Detail);
    Tracker::Outcome Done = Runner.execute(0, I, std::move(Now));
    Now = std::move(Done.After);
    At = I.Next;
    if (I.Does->Exit == machine::Effect::Next)
      continue;
    if (Done.Target.Is != Tracked::Address)
      break;
    Current.Callee = Done.Target.Value;
    At = Position::fromPointer(Machine.Arch, Current.Callee);
    Found = Current;
    if (Map.findImport(At.Address) || !Map.canRun(At.Address))
      break;
  }
  if (Machine.Files.ReadPrelude)
    Found.Callee = Map.File.findCallee(Found.Callee);
  return Found;
}

void Survey::passOn(const Tracked &Held) {
  Record.mark(Held, Ledger::Passed);
  if (Held.Is == Tracked::Near && Held.Origin && Held.Value)
    Record.Origins[Held.Origin].Displacements.insert(Held.Value);
  Record.ReachesCaller |= Held.Is == Tracked::Frame;
}

void Survey::passToCallee(unsigned Index, const Holdings &Now,
                          const std::optional<Destination> &To) {
  if (!Machinery.Record)
    return;
  for (const auto &[R, Held] : Now.Entries)
    if (R < Machine.Registers.size() && !Machinery.isKept(R) &&
        R != Machine.LinkRegister)
      passOn(Held);
  if (To) {
    Nodes[Index].Callee = To->Callee;
    for (Register R : To->Used)
      Record.mark(Now.get(R), Ledger::Consumed | Ledger::LedToTable);
  }
  Result->Calls.push_back({Nodes[Index].Callee, Now.Written, Now.Spoilt});
}

/// Compilers put anything after a call that does not return.
bool Survey::isFollowedByCode(const Node &Call) const {
  constexpr unsigned MaxPadding = 4;
  std::optional<AddressRange> Own = Map.findStatedFunction(Call.I.At.Address);
  Position At = Call.I.Next;
  for (unsigned Count = 0; Count < MaxPadding; ++Count) {
    auto Next = Map.Functions.find(At.Address);
    // A label in assembly is no new function.
    if (Literals.contains(At.Address) || !Map.canRun(At.Address) ||
        (Own && At.Address >= Own->end()) ||
        (Next != Map.Functions.end() &&
         (Next->second.IsEndStated || Map.getFunctionName(At.Address).empty())))
      return false;
    Decoded I = Code.decode(At);
    if (I.Does->Exit != machine::Effect::Next || !I.Does->Actions.empty())
      break;
    At = I.Next;
  }
  return true;
}

void Survey::visitCall(unsigned Index, Tracker::Outcome &Done) {
  Position Next = Nodes[Index].I.Next;
  Holdings &Now = Done.After;
  std::optional<Destination> To;
  if (Done.Target.Is == Tracked::Address) {
    // This is one way for code to learn its own address.
    if (uint64_t(Done.Target.Value) == Next.getPointer() &&
        !Map.Functions.contains(Next.Address))
      return flow(Index, Next, Now);
    To = followStubs(Done.Target.Value, Now);
  }
  passToCallee(Index, Now, To);
  if (!Nodes[Index].ResumesAfterCall)
    Nodes[Index].ResumesAfterCall =
        isFollowedByCode(Nodes[Index]) && (!To || MayReturn(To->Callee));
  Machinery.passCall(Now, To && !Map.findImport(To->Callee));
  if (*Nodes[Index].ResumesAfterCall)
    flow(Index, Next, Now);

  uint64_t Address = Nodes[Index].I.At.Address;
  auto Owner = Map.Handlers.upper_bound(Address);
  if (Owner == Map.Handlers.begin())
    return;
  for (const elf::Handlers::Region &Covered : std::prev(Owner)->second.Regions)
    if (Covered.Code.contains(Address) && Covered.LandingPad) {
      Nodes[Index].HasHandler = true;
      flow(Index, {Covered.LandingPad, Next.IsThumb}, Now);
    }
}

static bool testsFlags(const Behaviour &Does) {
  return Does.has(Action::Guard) && Does.Actions.front().Ty.isBool();
}

bool Survey::leavesFunction(const Destination &To, const Holdings &Now) const {
  uint64_t Address = Position::fromPointer(Machine.Arch, To.Callee).Address;
  if (Map.findImport(Address) || !Map.canRun(Address))
    return true;
  if (Now.get(Machine.StackPointer) != Tracked{Tracked::Frame} ||
      Now.get(Machine.LinkRegister).Is != Tracked::ReturnAddress ||
      Address == Entry.Address)
    return false;
  if (Map.Functions.contains(Address))
    return true;
  // Assembly shares code between functions, and with it any register. No
  // function starts with a test of the flags, but a linker's detour may.
  if (Map.findStatedFunction(Address) ||
      testsFlags(
          *Code.decode(Position::fromPointer(Machine.Arch, To.Callee)).Does))
    return false;
  auto After = Map.Functions.upper_bound(Entry.Address);
  return Address < Entry.Address ||
         (After != Map.Functions.end() && Address > After->first);
}

void Survey::visitJump(unsigned Index, Tracker::Outcome &Done) {
  const Holdings &Now = Done.After;
  if (Done.Target.Is == Tracked::Address) {
    uint64_t Target = Done.Target.Value;
    Position There = Position::fromPointer(Machine.Arch, Target);
    const elf::Section *Own = Map.findSection(Nodes[Index].I.At.Address);
    Destination To{Target};
    if (Map.findSection(There.Address) != Own || leavesFunction(To, Now))
      To = followStubs(Target, Now);
    if (!leavesFunction(To, Now) &&
        (To.Callee == Target ||
         !Map.Functions.contains(
             Position::fromPointer(Machine.Arch, To.Callee).Address))) {
      if (Machinery.Record)
        Nodes[Index].Label = There;
      return flow(Index, There, Now);
    }
    passToCallee(Index, Now, To);
    if (Machinery.Record) {
      Result->MayReturn |= MayReturn(To.Callee);
      Result->ReturnedLeftovers.set();
      Record.ReachesCaller = true;
    }
    return;
  }

  if (Done.Target.Is != Tracked::ReturnAddress && !Machinery.Record &&
      !llvm::is_contained(IndirectJumps, Index))
    IndirectJumps.push_back(Index);
  if (Nodes[Index].Table || Nodes[Index].IsUnresolved) {
    for (Position Target :
         Nodes[Index].Table ? std::vector(Nodes[Index].Table->Targets) : Gaps)
      flow(Index, Target, Now);
    if (Nodes[Index].Table || !Machinery.Record)
      return;
    // It may also go to code that was reached with other values. A pointer to
    // the linker's table may lie half a granule into that, and be unused.
    for (const Tracked &Held : llvm::make_second_range(Now.Entries))
      if (!Map.isInLinkersTable(Held.Value - Machine.Files.AddressGranule / 2))
        passOn(Held);
  }
  if (!Machinery.Record)
    return;
  Result->MayReturn = true;
  if (Done.Target.Is != Tracked::ReturnAddress) {
    Record.ReachesCaller = true;
    return passToCallee(Index, Now, std::nullopt);
  }
  Result->ReturnedLeftovers |= Now.Spoilt;
  for (Register R : llvm::concat<const Register>(
           Machine.Results, Machine.FloatResults, Machine.OtherResults))
    if (!Machine.isGeneral(R) || llvm::is_contained(Machine.Results, R))
      passOn(Now.get(R));
  if (!Now.Written[Machine.Results[0]])
    Record.Reads.set(Machine.Results[0]);
}

void Survey::visitSystemCall(unsigned Index, Holdings &Now) {
  const machine::SystemCallConvention &Calls = Machine.SystemCalls;
  if (Machinery.Record) {
    for (Register R : Calls.Arguments) {
      passOn(Now.get(R));
      Record.Reads[R] = Record.Reads[R] || !Now.Written[R];
    }
    for (Register R : Calls.Results)
      Record.Writes.set(R);
  }
  for (Register R : Calls.Results)
    Now.set(R, {});
  if (isFollowedByCode(Nodes[Index]))
    flow(Index, Nodes[Index].I.Next, Now);
}

/// A patch may lie in a section that no segment maps.
static bool leadsToUnmappedCode(const FileMap &Map, const Tracked &Target) {
  return (Target.Is == Tracked::Address || Target.Is == Tracked::Number) &&
         !Map.canRun(Target.Value) && !Map.findImport(Target.Value) &&
         llvm::any_of(Map.File.Sections, [&](const elf::Section &S) {
           return S.Range.start() && S.Range.contains(Target.Value);
         });
}

void Survey::visit(unsigned Index) {
  Decoded I = Nodes[Index].I;
  Machinery.FileReads.clear();
  Tracker::Outcome Done = Machinery.execute(Index, I, Nodes[Index].Before);
  for (AddressRange Bytes : Machinery.FileReads)
    if (Map.isCode(Bytes.start()))
      Literals.insert(Bytes);
  if (Done.Skipped)
    flow(Index, I.Next, *Done.Skipped);
  if (Machinery.Record && leadsToUnmappedCode(Map, Done.Target))
    Nodes[Index].Problem =
        "control passes to a section that is not mapped as code";
  switch (I.Does->Exit) {
  case machine::Effect::Unsupported:
    if (!I.Does->Mentioned) {
      Nodes[Index].Problem = "this instruction is not understood";
      return;
    }
    Result->HasUnliftedCode = true;
    [[fallthrough]];
  case machine::Effect::Next:
    // A linker makes a no-op of a jump to a weak function that is missing.
    if (I.Does->Actions.empty() && Literals.contains(I.Next.Address))
      return;
    return flow(Index, I.Next, Done.After);
  case machine::Effect::Jump:
    return visitJump(Index, Done);
  case machine::Effect::Call:
    return visitCall(Index, Done);
  case machine::Effect::SystemCall:
    return visitSystemCall(Index, Done.After);
  case machine::Effect::Trap:
    return;
  }
}

/// \returns whether there is more to explore.
bool Survey::resolveJumps() {
  for (unsigned Index : IndirectJumps) {
    Node &Jump = Nodes[Index];
    if (Jump.IsUnresolved)
      continue;
    // What was known of a table's address may since have been lost.
    std::optional<JumpTable> Table = readJumpTable(Index);
    if (Table && Jump.Table)
      continue;
    if (Table) {
      Literals.insert(Table->Bytes);
    } else if (!Jump.Table) {
      Tracker::Outcome Done = Machinery.execute(Index, Jump.I, Jump.Before);
      Tracked Stack = Done.After.get(Machine.StackPointer);
      bool HasLeftFrame = Stack.Is == Tracked::Frame
                              ? Stack.Value >= 0
                              : Done.After.get(Machine.LinkRegister).Is ==
                                    Tracked::ReturnAddress;
      if (Done.Target.Is != Tracked::Near && HasLeftFrame)
        continue;
    }
    Jump.IsUnresolved = !Table;
    Jump.Table = std::move(Table);
    Pending.emplace(Jump.I.At.Address, Index);
  }
  return !Pending.empty();
}

/// Has the unresolved jumps lead to the first code that nothing else leads to.
/// \returns whether there is any.
bool Survey::coverGap() {
  SmallVector<unsigned> Unresolved(llvm::make_filter_range(
      IndirectJumps, [&](unsigned I) { return Nodes[I].IsUnresolved; }));
  for (unsigned Index : Unresolved) {
    Position At = Nodes[Index].I.At;
    std::optional<AddressRange> Whole = Map.findStatedFunction(At.Address);
    if (!Whole) {
      Nodes[Index].Problem = "the target of this jump is not known";
      continue;
    }
    for (At = {Whole->start(), At.IsThumb}; At.Address < Whole->end();) {
      auto Known = NodeAt.lower_bound({At.Address});
      if (Known != NodeAt.end() && Known->first.Address == At.Address) {
        At.Address = Nodes[Known->second].I.Next.Address;
      } else if (auto Data = Literals.getRangeThatContains(At.Address)) {
        At.Address = llvm::alignTo(Data->end(), At.IsThumb ? 2 : 4);
      } else if (Decoded I = Code.decode(At);
                 I.Does->Exit == machine::Effect::Next &&
                 I.Does->Actions.empty() && !I.Next.ITState) {
        At = I.Next;
      } else if (Nodes.size() < MaxNodes) {
        Gaps.push_back(At);
        for (unsigned Jump : Unresolved)
          Pending.emplace(Nodes[Jump].I.At.Address, Jump);
        return true;
      } else {
        Nodes[Index].Problem = "the function is too large";
        break;
      }
    }
  }
  return false;
}

void Survey::explore() {
  Nodes.push_back({Code.decode(Entry), Machinery.getStart(Entry.Address)});
  NodeAt[Entry] = 0;
  Pending.emplace(Entry.Address, 0);
  do
    while (!Pending.empty())
      visit(Pending.extract(Pending.begin()).value().second);
  while (resolveJumps() || coverGap());
}

std::unique_ptr<Outline> Survey::run() {
  explore();
  Record.Steps.resize(Nodes.size());
  Machinery.Record = &Record;
  for (unsigned Index = 0; Index < Nodes.size(); ++Index)
    visit(Index);
  Record.settle();
  summarise();
  return std::move(Result);
}
