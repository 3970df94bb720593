//===- JumpTables.cpp - The targets of a switch ---------------------------===//

// Compilers spell a switch in many ways, so no pattern is matched. The
// instructions that lead to the jump are run with 0, 1, 2 and so on in one
// register, until their own test of the range turns the run away.

#include "Survey.h"

using namespace ts;
using namespace ts::binary;

struct Survey::TableRun {
  enum { Jumped, Left, Lost } End = Lost;
  Position Target;
  /// The entry that it has read, if any.
  AddressRange Entry;
};

Survey::TableRun Survey::runChain(ArrayRef<unsigned> Chain, Register Index,
                                  int64_t Number) const {
  Tracker Runner(Map);
  Runner.IsConcrete = true;
  Holdings Now = Nodes[Chain.front()].Before;
  Now.settleViews(std::nullopt);
  for (Tracked &Held : llvm::make_second_range(Now.Entries))
    Held.IsDoubtful = false;
  Now.set(Index, {.Is = Tracked::Number, .Value = Number});
  TableRun Run;
  for (auto [Position, Step] : llvm::enumerate(Chain)) {
    const Decoded &I = Nodes[Step].I;
    Runner.FileReads.clear();
    Tracker::Outcome Done = Runner.execute(Step, I, std::move(Now));
    Now = std::move(Done.After);
    if (!Runner.FileReads.empty() && !I.Does->has(Action::OwnAddress) &&
        !Map.isInLinkersTable(Runner.FileReads.back().start()))
      Run.Entry = Runner.FileReads.back();
    if (Position + 1 == Chain.size()) {
      if (!Runner.FileReads.empty())
        Run.Entry = Runner.FileReads.back();
      Run.Target =
          machine::Position::fromPointer(Machine.Arch, Done.Target.Value);
      Run.End = Done.Guard == false                  ? TableRun::Left
                : Done.Target.Is == Tracked::Address ? TableRun::Jumped
                                                     : TableRun::Lost;
    } else if (I.Does->Exit == machine::Effect::Jump && Done.Guard &&
               *Done.Guard == (Nodes[Chain[Position + 1]].I.At == I.Next)) {
      Run.End = TableRun::Left;
      break;
    }
  }
  return Run;
}

std::optional<Survey::JumpTable> Survey::enumerate(ArrayRef<unsigned> Chain,
                                                   Register Index,
                                                   bool NeedsBound) const {
  constexpr int64_t MaxEntries = 4096;
  const Decoded &Jump = Nodes[Chain.back()].I;
  JumpTable Table;
  std::set<Position> Known;
  auto IsListed = [&](const TableRun &Run) {
    return Run.End == TableRun::Jumped && Known.contains(Run.Target) &&
           (Run.Entry.empty() || Table.Bytes.contains(Run.Entry));
  };
  // With no bound, a table among the code ends where the first of its targets
  // begins, and another where an entry leads out of the function.
  std::optional<AddressRange> Whole = Map.findStatedFunction(Jump.At.Address);
  uint64_t Limit = UINT64_MAX;
  int64_t Count = 0;
  for (; Count < MaxEntries; ++Count) {
    TableRun Run = runChain(Chain, Index, Count);
    if (Run.End == TableRun::Left || IsListed(Run))
      break;
    if (Run.End == TableRun::Lost)
      return std::nullopt;
    if (Count && !Run.Entry.empty() && Run.Entry.start() != Table.Bytes.end())
      return std::nullopt;
    bool IsAstray = Whole && !Whole->contains(Run.Target.Address);
    if (!NeedsBound && Count &&
        (Run.Entry.end() > Limit || Table.Bytes.contains(Run.Target.Address) ||
         IsAstray))
      return Table;
    if (!Map.canRun(Run.Target.Address) ||
        Run.Target.IsThumb != Jump.At.IsThumb ||
        (Map.Functions.contains(Run.Target.Address) && Run.Target != Entry))
      return std::nullopt;
    if (!Run.Entry.empty())
      Table.Bytes = {Count ? Table.Bytes.start() : Run.Entry.start(),
                     Run.Entry.end()};
    // Small entries lead into the function whatever they hold.
    if (!NeedsBound && (Table.Bytes.empty() || IsAstray ||
                        (!Map.isCode(Table.Bytes.start()) &&
                         !(Whole && Run.Entry.size() >= 4))))
      return std::nullopt;
    if (Run.Target.Address > Table.Bytes.start())
      Limit = std::min(Limit, Run.Target.Address);
    Known.insert(Run.Target);
    Table.Targets.push_back(Run.Target);
  }
  if (Count == 0 || Count == MaxEntries || !NeedsBound ||
      (Table.Bytes.empty() && Count == 1))
    return std::nullopt;
  for (int64_t Probe : {Count + 1, 2 * Count + 7, int64_t(255),
                        int64_t(INT32_MAX), int64_t(-1)})
    if (TableRun Run = runChain(Chain, Index, Probe);
        Run.End != TableRun::Left && !IsListed(Run))
      return std::nullopt;
  return Table;
}

/// A jump into a long run of straight code, as into an unrolled division.
std::optional<Survey::JumpTable> Survey::enumerateRun(ArrayRef<unsigned> Chain,
                                                      Register Index) const {
  constexpr size_t FewestTargets = 8, MostTargets = 256;
  JumpTable Table;
  TableRun Run = runChain(Chain, Index, 0);
  Position At = Run.Target;
  while (Run.End == TableRun::Jumped && Run.Entry.empty() &&
         At.Address <= Run.Target.Address &&
         Table.Targets.size() < MostTargets) {
    if (At == Run.Target) {
      Table.Targets.push_back(At);
      Run = runChain(Chain, Index, Table.Targets.size());
    }
    Decoded I = Code.decode(At);
    if (I.Does->Exit != machine::Effect::Next)
      return Table.Targets.size() < FewestTargets ? std::nullopt
                                                  : std::optional(Table);
    At = I.Next;
  }
  return std::nullopt;
}

std::optional<Survey::JumpTable> Survey::readJumpTable(unsigned Jump) const {
  constexpr size_t MaxChain = 32;
  SmallVector<unsigned> Chain{Jump};
  while (Chain.size() < MaxChain && Chain.front() != 0) {
    const Node &First = Nodes[Chain.front()];
    const auto *Before = llvm::find_if(First.Predecessors, [&](unsigned P) {
      return Nodes[P].I.Next == First.I.At;
    });
    unsigned Previous =
        Before == First.Predecessors.end() ? First.Predecessors[0] : *Before;
    const Node &P = Nodes[Previous];
    if (llvm::is_contained(Chain, Previous) || P.Table || P.IsUnresolved ||
        (P.I.Does->Exit != machine::Effect::Next &&
         P.I.Does->Exit != machine::Effect::Jump))
      break;
    Chain.insert(Chain.begin(), Previous);
  }

  for (bool NeedsBound : {true, false})
    for (size_t Length = 1; Length <= Chain.size(); ++Length) {
      ArrayRef<unsigned> Last = ArrayRef(Chain).take_back(Length);
      const Node &First = Nodes[Last.front()];
      // Only an instruction that tests or masks can bound the index.
      if (NeedsBound &&
          llvm::none_of(First.I.Does->Actions, [](const Action &A) {
            return A.TheKind == Action::Apply &&
                   (A.Ty.isBool() || A.Operation == Op::And ||
                    A.Operation == Op::Trunc);
          }))
        continue;
      std::set<Register> Tried;
      for (const Action &A : First.I.Does->Actions)
        if (Register R = A.Detail;
            A.TheKind == Action::Read && Machine.isGeneral(R) &&
            llvm::is_contained({Tracked::Unknown, Tracked::Mixed,
                                Tracked::Entry, Tracked::Number, Tracked::Near},
                               First.Before.get(R).Is) &&
            Tried.insert(R).second) {
          std::optional<JumpTable> Table = enumerate(Last, R, NeedsBound);
          if (Table || (!NeedsBound && (Table = enumerateRun(Last, R))))
            return Table;
        }
    }
  return std::nullopt;
}
