//===- Flow.cpp - Constants and pointers, through the code ----------------===//

#include "Exposure.h"
#include "Reach.h"
#include "StackArguments.h"

using namespace ts;
using namespace ts::binary;

static constexpr StringRef ForeignValue =
    "a recursive call depends on the stack of its caller, or on its own "
    "address";

namespace {
class FlowAnalysis {
public:
  explicit FlowAnalysis(Routine &R) : R(R), P(R.Owner) {}
  void run();

private:
  /// Callees come between their call and its continuation, so that this is
  /// close to a reverse postorder.
  using Priority = std::pair<std::vector<uint64_t>, unsigned>;

  void enqueue(const BasicBlock *Block, const State &Arriving);
  /// \returns a successor that has no other predecessor, to go on with.
  const BasicBlock *visit(BasicBlock &Block, State &Now);
  Fact get(const Value *V) const;
  Fact apply(const Instruction &I) const;
  bool mayBeBorrowed(const Site &S) const;

  // These return false if no run goes on.
  bool visitSite(const Instruction &I, Site &S, State &Now);
  bool visitLoad(const Instruction &I, Site &S, State &Now);
  bool visitStore(const Instruction &I, Site &S, State &Now);
  bool findReach(const Instruction &I, Site &S, const State &Now);
  bool visitCall(const Instruction &I, const Site &S, State &Now);
  bool stopAt(const Instruction &I, StringRef Reason) {
    R.Obstacles[&I] = Reason;
    return false;
  }

  void arrive(const Routine::Node &At, State &Now) const;
  void enter(Context &Call, State &Now) const;
  void visitOutsideCall(const Instruction &I, Site &S, State &Now);
  void visitFinalReturn(const State &Now);
  void moveToFrame(const Context &Call, State &Now) const {
    origin::Set &From = Now.Variables[P.Machine.StackPointer].From;
    if (origin::isAllocated(From) && !(From & origin::Heap))
      From = origin::frame(Call.getDepth());
  }
  void visitSwitch(const Instruction &I, Site &S, const State &Now);
  void visitReturn(const Instruction &I, const State &Now);
  void handOver(const State &Now, Routine::Handover &To);
  /// Whether the value may differ from the machine's. Every level of a
  /// recursion has its frame at one address.
  bool isUnreal(const Value *V) const {
    return get(V).From &
           (origin::Foreign | (R.IsRecursive ? origin::Frames : 0));
  }
  std::optional<uint64_t> getStackPointer(const State &Now) const {
    return P.getWord(Now.Variables[P.Machine.StackPointer]);
  }

  Routine &R;
  Program &P;
  llvm::DenseMap<const Value *, Fact> Facts;
  std::map<unsigned, State> AtJoins;
  std::map<Priority, State> Pending;
  /// The part of the stack that has been stored to at variable addresses.
  AddressRanges IndexedStores;
  /// What the current block has pushed, and whether a saved register was among
  /// it. The rest is then no argument, and only makes room.
  SmallVector<AddressRange> Pushed;
  bool HasPushedSave = false;
};
} // namespace

Fact FlowAnalysis::get(const Value *V) const {
  const auto *Known = dyn_cast<Constant>(V);
  if (!Known)
    return Facts.lookup(V);
  if (V->getType().getWidth() > 64 || V->getType().isArray())
    return Fact::unknown();
  int64_t Number = Known->getValue().getSmall();
  return {Number, classify(P, Number)};
}

static origin::Set deriveOrigins(Op O, origin::Set A, origin::Set B) {
  using namespace origin;
  if (isComparison(O))
    return Other | ((A | B) & Foreign);
  auto IsOffset = [](Set From) { return !(From & (Frames | Heap | Foreign)); };
  if ((O == Op::Add || O == Op::Sub) && isAllocated(A) && IsOffset(B))
    return A;
  if (O == Op::Add && isAllocated(B) && IsOffset(A))
    return B;
  if (O == Op::Sub &&
      ((isAllocated(A) && A == B) || (isConstant(A) && isConstant(B))))
    return Other;
  if ((O == Op::Add || O == Op::Sub) && isConstant(A) && IsOffset(B) &&
      !(B & Constants))
    return A;
  if (O == Op::Add && isConstant(B) && IsOffset(A) && !(A & Constants))
    return B;
  bool KeepsBase =
      llvm::is_contained({Op::Add, Op::Sub, Op::And, Op::Or, Op::Xor}, O) ||
      isConversion(O);
  return (A | B | Other) & ~(KeepsBase ? 0 : Linked);
}

Fact FlowAnalysis::apply(const Instruction &I) const {
  Fact A = get(I.operands().front()), B = get(I.operands().back());
  if (I.is(Op::Ite)) {
    Fact IfTrue = get(I.getOperand(1));
    if (A.Number)
      return *A.Number ? IfTrue : B;
    Fact Either = IfTrue.join(B);
    Either.From |= A.From & origin::Foreign;
    return Either;
  }
  if (I.is(Op::Read) || I.is(Op::Write))
    return Fact::unknown();
  if ((I.is(Op::And) || I.is(Op::Or)) && (A.From | B.From) & origin::Frames)
    P.NeedsAlignedStack = true;
  Fact Result{std::nullopt, deriveOrigins(I.getOp(), A.From, B.From)};
  Result.IsPlainPointer =
      I.is(Op::Add) ? A.IsPlainPointer != B.IsPlainPointer
                    : I.is(Op::Sub) && A.IsPlainPointer && !B.IsPlainPointer;
  // What is added to the address of a variable is only an index.
  for (const Fact &Base : {A, B})
    if (I.is(Op::Add) && Base.Number &&
        P.Memory.Writable.contains(*P.getWord(Base)))
      Result.From &= ~origin::Linked;
  if (!A.Number || !B.Number || I.getType().getWidth() > 64)
    return Result;
  Result.Number = evaluate(I.getOp(), I.getType(), I.getOperand(0)->getType(),
                           *A.Number, *B.Number)
                      .getSmall();
  if (I.getType() != P.Word || origin::isAllocated(Result.From) ||
      origin::isConstant(Result.From))
    return Result;
  uint64_t Word = *P.getWord(Result);
  if (Result.From & origin::Frames && StackRegion.contains(Word))
    Result.From &= origin::Frames | origin::Foreign;
  else if (P.Memory.Writable.contains(Word))
    Result.From =
        (Result.From & ~(origin::ReadOnly | origin::Linked)) | origin::Writable;
  else
    Result.From |= classify(P, Word);
  return Result;
}

bool FlowAnalysis::findReach(const Instruction &I, Site &S, const State &Now) {
  std::optional<uint64_t> StackPointer = getStackPointer(Now);
  if (!StackPointer && S.Operand->From & origin::Frames)
    return stopAt(I, "the size of this stack frame varies");
  P.HasGrown |= extendReach(P, S, StackPointer.value_or(0));
  return true;
}

static constexpr StringRef WrappingAccess =
    "this access wraps around the end of memory";

bool FlowAnalysis::visitLoad(const Instruction &I, Site &S, State &Now) {
  if (std::optional<uint64_t> Address = P.getWord(*S.Operand)) {
    if (*Address + S.Bytes < *Address)
      return stopAt(I, WrappingAccess);
    AddressRange Bytes = rangeAt(*Address, S.Bytes);
    if (overlaps(P.Memory.ReadOnly, Bytes) &&
        !P.Memory.ReadOnly.contains(Bytes))
      return stopAt(I, "this load straddles the end of read-only memory");
    if (overlaps(P.Memory.Unresolved, Bytes))
      return stopAt(I, UnresolvedLoad);
    if (isNearMarker(*Address))
      return stopAt(I, StrayFragment);
    if (P.Memory.isDevice(Bytes) || overlaps(P.Memory.Volatile, Bytes) ||
        P.Memory.findWeakIn(*Address) ||
        (StackRegion.contains(Bytes) && overlaps(getExposed(S), Bytes)))
      Facts[&I] = Now.load(P.getCommonMemory());
    else
      Facts[&I] = Now.load(*Address, S.Bytes);
    Now.markRead(*Address, S.Bytes);
    return true;
  }
  if (!findReach(I, S, Now))
    return false;
  Reach Split = getReach(S);
  origin::Set From = Now.load(Split.Stack).From | Now.load(Split.Memory).From;
  if (overlaps(Split.Memory, StackRegion))
    From |= Now.load(P.getCommonMemory()).From;
  auto Entries = listAddresses(P, S, S.Reached.ReadOnly, MaxCopiedBytes);
  for (uint64_t Address : Entries.value_or(std::vector<uint64_t>()))
    From |= S.Bytes == P.Machine.getWordBytes()
                ? classify(P, P.Memory.readNumber(Address, S.Bytes)) &
                      ~origin::Linked
                : classifyByte(P, Address);
  Facts[&I] = Fact::unknown(From);
  return true;
}

bool FlowAnalysis::visitStore(const Instruction &I, Site &S, State &Now) {
  Fact Stored = get(I.getOperand(1));
  std::optional<uint64_t> Address = P.getWord(*S.Operand);
  if (!Address && !findReach(I, S, Now))
    return false;
  if (Address && *Address + S.Bytes < *Address)
    return stopAt(I, WrappingAccess);
  if (Address && isNearMarker(*Address))
    return stopAt(I, StrayFragment);
  bool StaysInFrame =
      Address ? StackRegion.contains(*Address) : S.Reached.Memory.empty();
  P.SharesAddresses |= !StaysInFrame && Stored.From & origin::Writable;
  if (!StaysInFrame && isUnreal(I.getOperand(1)))
    return stopAt(I, ForeignValue);
  if (R.IsRecursive &&
      (Address
           ? StaysInFrame && *Address >= P.StackTop && Stored.SavedBy != S.In
           : overlaps(S.Reached.Stack, {P.StackTop, StackRegion.end()})))
    return stopAt(I, ForeignValue);
  // Whatever the outside can load, it can follow.
  auto Release = [&] {
    if (!P.CallsOutside)
      return Stored.From;
    expose(P, *S.In, Stored, getStackPointer(Now));
    return Stored.From & ~origin::Frames;
  };
  if (!Address) {
    Reach Split = getReach(S);
    include(IndexedStores, Split.Stack);
    Now.store(Split.Stack, Stored.From);
    if (overlaps(Split.Memory, StackRegion))
      Now.store(P.getCommonMemory(), Release());
    else if (!Split.Memory.empty())
      Now.store(Split.Memory, Release());
    return true;
  }
  AddressRange Bytes = rangeAt(*Address, S.Bytes);
  if (overlaps(P.Memory.ReadOnly, Bytes))
    return false;
  AddressRanges *Kept = Stored.SavedBy == S.In                ? &S.In->Saves
                        : P.getWord(Stored) == FragmentMarker ? &S.In->Spills
                                                              : nullptr;
  if (StaysInFrame && Kept && !Kept->contains(Bytes)) {
    Kept->insert(Bytes);
    P.HasGrown = true;
  }
  if (StaysInFrame && overlaps(getExposed(S), Bytes))
    Now.addOrigins(Release());
  else if (!StaysInFrame && Stored.From & origin::Frames && P.CallsOutside)
    Stored = Fact::unknown(Release());
  Stored.IsUnread = true;
  Now.store(*Address, S.Bytes, Stored);
  if (*Address < getStackPointer(Now).value_or(0)) {
    Pushed.push_back(Bytes);
    HasPushedSave |= Stored.SavedBy == S.In;
  }
  for (; HasPushedSave && !Pushed.empty(); Pushed.pop_back())
    Now.markRead(Pushed.back().start(), Pushed.back().size());
  return true;
}

void FlowAnalysis::enter(Context &Call, State &Now) const {
  const machine::Description &Machine = P.Machine;
  for (Register Index : Machine.CalleeSaved)
    Now.Variables[Index].SavedBy = &Call;
  Now.Variables[Machine.LinkRegister].SavedBy = &Call;
  // PowerPC code may get its stack pointer back from the frame.
  Now.Variables[Machine.StackPointer].SavedBy = &Call;
  Call.EntryStackPointer = getStackPointer(Now).value_or(0);
  Call.EntryPointers.clear();
  for (Register Index = 0; Machine.isGeneral(Index); ++Index)
    if (uint64_t Held = P.getWord(Now.Variables[Index]).value_or(0);
        StackRegion.contains(Held))
      Call.EntryPointers[Index] = Held;
}

void FlowAnalysis::arrive(const Routine::Node &At, State &Now) const {
  if (At.Arrival == Routine::Node::Within)
    return;
  if (At.Arrival == Routine::Node::Entered)
    enter(*At.In, Now);
  else
    for (Fact &Variable : Now.Variables)
      Variable.IsUnread = false;
  moveToFrame(*At.In, Now);
}

void FlowAnalysis::visitOutsideCall(const Instruction &I, Site &S, State &Now) {
  OutsideCall &Call = *S.Outside;
  // A test may leave its result in one of the last, as PowerPC's `andi.` does.
  auto MayBeScratch = [&](Register R) {
    constexpr int NumUsual = 4;
    ArrayRef<Register> Order = P.Machine.Arguments;
    const Register *Own = llvm::find(Order, R);
    return Own != Order.end() && Own - Order.begin() >= NumUsual &&
           !Call.Evident.contains(Own[-1]);
  };
  for (auto [R, V] : llvm::zip_equal(Call.Registers,
                                     I.operands().drop_front(Call.HasTarget))) {
    S.Operand->From |= get(V).From;
    if (Call.IsDeclared || (get(V).IsUnread && !MayBeScratch(R)))
      Call.Evident.insert(R);
    if (P.CallsOutside)
      expose(P, *S.In, get(V), getStackPointer(Now));
  }
  findStackArguments(P, S, Now, IndexedStores);
  if (P.CallsOutside)
    Now.store(P.getCommonMemory(), S.Operand->From & ~origin::Frames);
}

void FlowAnalysis::handOver(const State &Now, Routine::Handover &To) {
  auto Add = [&](origin::Set &Known, origin::Set From) {
    if (From & origin::Frames)
      From = (From & ~origin::Frames) | origin::Foreign;
    P.HasGrown |= (From & ~Known) != 0;
    Known |= From;
  };
  for (auto [Index, Known] : llvm::enumerate(To.Registers))
    if (P.isHandedOver(Index))
      Add(Known, Now.Variables[Index].From);
  Add(To.Memory, Now.load(P.getCommonMemory()).From);
}

bool FlowAnalysis::visitCall(const Instruction &I, const Site &S, State &Now) {
  std::optional<uint64_t> StackPointer = getStackPointer(Now);
  if (!StackPointer || !StackRegion.contains(*StackPointer))
    return stopAt(I, "the size of this stack frame varies");
  handOver(Now, S.Callee->Given);
  const Routine::Handover &Returned = S.Callee->Returned;
  for (auto [Index, Variable] : llvm::enumerate(Now.Variables))
    if (Index == P.getIndex(Scratch::HeapTop))
      Variable.Number.reset();
    else if (!P.isKept(Index) && Index != P.Machine.TablePointer)
      Variable = Fact::unknown(P.isHandedOver(Index) ? Returned.Registers[Index]
                                                     : origin::Foreign);
  Now.store(P.getCommonMemory(), Returned.Memory);
  AddressRanges Spoilt;
  Spoilt.insert({StackRegion.start(), *StackPointer});
  Spoilt.insert(rangeAt(*StackPointer + P.Machine.LinkageArea.start(),
                        P.Machine.LinkageArea.size()));
  Now.store(Spoilt, origin::Foreign);
  return true;
}

void FlowAnalysis::visitFinalReturn(const State &Now) {
  const machine::Description &Machine = P.Machine;
  for (Register Index : Machine.CalleeSaved)
    if (Now.Variables[Index].StartedIn != Index &&
        Index != Machine.TablePointer)
      P.Clobbered.insert(Index);
  if (getStackPointer(Now) != P.StackTop)
    P.Clobbered.insert(Machine.StackPointer);
  auto Note = [&](Register Index) {
    const Fact &Held = Now.Variables[Index];
    if (Held.MayBeResult ||
        (P.Opts.WantedResults.contains(Index) && Held.StartedIn != Index))
      P.ExtraResults.insert(Index);
  };
  for (Register Index :
       llvm::concat<const Register>(Machine.Results, Machine.FloatResults))
    Note(Index);
  // A result fills the general registers in order.
  for (Register Index : Machine.OtherResults)
    if (!Machine.isGeneral(Index) || Now.Variables[Index - 1].MayBeResult)
      Note(Index);
  P.SharesAddresses |=
      (Now.Variables[Machine.Results[0]].From & origin::Writable) != 0;
}

void FlowAnalysis::visitReturn(const Instruction &I, const State &Now) {
  if (!R.IsRecursive)
    return visitFinalReturn(Now);
  for (auto [Index, Variable] : llvm::enumerate(Now.Variables))
    if (P.isKept(Index) &&
        (Index == P.Machine.StackPointer ? P.getWord(Variable) != P.StackTop
                                         : Variable.StartedIn != Index))
      stopAt(I, "a recursive function may not restore its caller's registers");
  handOver(Now, R.Returned);
}

void FlowAnalysis::visitSwitch(const Instruction &I, Site &S,
                               const State &Now) {
  if (std::optional<uint64_t> Key = P.getWord(*S.Operand))
    return enqueue(R.getCase(I, Key), Now);
  // After one call to the outside, there is little left to lose.
  if (S.WithholdsDefault && llvm::any_of(R.Sites, [](const Site &Other) {
        return Other.Outside.has_value();
      }))
    S.admitDefault();
  for (uint64_t Key : S.Tested)
    enqueue(R.getCase(I, Key), Now);
  enqueue(R.getCase(I, std::nullopt), Now);
}

bool FlowAnalysis::mayBeBorrowed(const Site &S) const {
  auto IsBorrowed = [&](uint64_t At) { return P.Memory.isBorrowed(At); };
  if (S.Operand->From & (origin::Frames | origin::Heap))
    return false;
  return S.isVariable() ? llvm::any_of(S.Bases, IsBorrowed)
                        : IsBorrowed(*P.getWord(*S.Operand));
}

bool FlowAnalysis::visitSite(const Instruction &I, Site &S, State &Now) {
  if (S.isAccess() || S.TheKind == Site::Switch ||
      S.TheKind == Site::Requirement) {
    Fact First = get(I.getOperand(0));
    S.Operand = S.Operand.value_or(First).join(First);
    if (First.From & origin::Foreign)
      return stopAt(I, ForeignValue);
    if (S.isAccess() && mayBeBorrowed(S))
      return stopAt(I, "this may access a device where the model has its heap, "
                       "its stack or the other file");
  } else {
    S.Operand = S.Operand.value_or(Fact{0});
    if (llvm::any_of(I.operands(), [&](Value *V) { return isUnreal(V); }))
      return stopAt(I, ForeignValue);
  }
  switch (S.TheKind) {
  case Site::Load:
    return visitLoad(I, S, Now);
  case Site::Store:
    return visitStore(I, S, Now);
  case Site::Event:
    if (S.Outside)
      visitOutsideCall(I, S, Now);
    return true;
  case Site::Check:
  case Site::Assumption:
    return true;
  case Site::Requirement:
    return get(I.getOperand(0)).Number != 0 || stopAt(I, S.Name);
  case Site::Call:
    return visitCall(I, S, Now);
  case Site::Switch:
    visitSwitch(I, S, Now);
    return false;
  case Site::Return:
    visitReturn(I, Now);
    return false;
  default:
    // Floating-point registers also serve to move pointers about.
    Fact Result =
        S.MayBePointer ? Now.load(P.getCommonMemory()) : Fact::unknown();
    for (const Value *V : I.operands())
      Result.From |= S.TheKind == Site::Opaque ? get(V).From : 0;
    Facts[&I] = Result;
    return true;
  }
}

const BasicBlock *FlowAnalysis::visit(BasicBlock &Block, State &Now) {
  if (auto Write = std::exchange(R.Nodes[Block.getId()].Write, nullptr)) {
    Writer W(R, Block);
    Write(W);
  }
  arrive(R.Nodes[Block.getId()], Now);
  Facts.clear();
  Pushed.clear();
  HasPushedSave = false;
  for (const Instruction &I : Block) {
    if (I.is(Opcode::Apply)) {
      Facts[&I] = apply(I);
    } else if (I.is(Opcode::ToPointer)) {
      Fact Address = get(I.getOperand(0));
      Facts[&I] = Address;
    } else if (I.is(Opcode::Load)) {
      Fact &Variable = Now.Variables[I.getSlot()->getIndex()];
      Facts[&I] = Variable;
      Variable.IsUnread = Variable.MayBeResult = false;
    } else if (I.is(Opcode::Store)) {
      Fact &Variable = Now.Variables[I.getSlot()->getIndex()];
      Variable = get(I.getOperand(0));
      const auto *Source = dyn_cast<Instruction>(I.getOperand(0));
      const Site *Given = Source ? R.findSite(*Source) : nullptr;
      Variable.IsUnread = Variable.MayBeResult = !Given || !Given->IsLeftByCall;
    } else if (Site *S = R.findSite(I); S && !visitSite(I, *S, Now)) {
      return nullptr;
    }
  }

  const Instruction &Branch = Block.getTerminator();
  ArrayRef<BasicBlock *> Targets = Branch.blocks();
  if (Branch.is(Opcode::CondBr)) {
    Fact Condition = get(Branch.getOperand(0));
    if (Condition.From & origin::Foreign) {
      stopAt(Branch, ForeignValue);
      return nullptr;
    }
    if (Condition.Number)
      Targets = Targets.slice(*Condition.Number == 0, 1);
  }
  for (const BasicBlock *Target : Targets) {
    R.Edges.insert({&Block, Target});
    if (Targets.size() == 1 && !R.Nodes[Target->getId()].IsJoin)
      return Target;
    enqueue(Target, Now);
  }
  return nullptr;
}

void FlowAnalysis::enqueue(const BasicBlock *Block, const State &Arriving) {
  const Routine::Node &Node = R.Nodes[Block->getId()];
  const State *Next = &Arriving;
  if (Node.IsJoin) {
    auto [Known, IsNew] = AtJoins.try_emplace(Block->getId(), Arriving);
    if (!IsNew && !Known->second.join(Arriving))
      return;
    Next = &Known->second;
  }
  Priority Key{Node.In->Path, Block->getId()};
  Key.first.push_back(Node.Address);
  if (auto [Waiting, IsNew] = Pending.try_emplace(std::move(Key), *Next);
      !IsNew)
    Waiting->second.join(*Next);
}

void FlowAnalysis::run() {
  R.Edges.clear();
  R.Obstacles.clear();
  for (Site &S : R.Sites) {
    S.Operand.reset();
    if (S.Outside) {
      S.Outside->StackWords = {};
      S.Outside->StackBytes.clear();
    }
  }
  enqueue(&R.Code.getEntryBlock(), State(R));
  while (!Pending.empty() && !P.Opts.Limit.hasPassed()) {
    auto Work = Pending.extract(Pending.begin());
    for (const BasicBlock *Block = R.Code.blocks()[Work.key().second]; Block;)
      Block = visit(*R.Code.blocks()[Block->getId()], Work.mapped());
  }
}

void binary::analyseFlow(Routine &R) { FlowAnalysis(R).run(); }
