//===- Flow.cpp - Constants and pointers, through the code ----------------===//

#include "Reach.h"
#include "State.h"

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
  using Priority = std::pair<std::vector<uint32_t>, unsigned>;

  void enqueue(const BasicBlock *Block, const State &Arriving);
  /// \returns a successor that has no other predecessor, to go on with.
  const BasicBlock *visit(BasicBlock &Block, State &Now);
  Fact get(const Value *V) const;
  Fact apply(const Instruction &I) const;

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
  void visitUndeclaredCall(const Instruction &I, Site &S, const State &Now);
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
  std::optional<uint32_t> getStackPointer(const State &Now) const {
    return Now.Variables[P.Machine.StackPointer].getWord();
  }

  Routine &R;
  Program &P;
  llvm::DenseMap<const Value *, Fact> Facts;
  std::map<unsigned, State> AtJoins;
  std::map<Priority, State> Pending;
};
} // namespace

Fact FlowAnalysis::get(const Value *V) const {
  const auto *Known = dyn_cast<Constant>(V);
  if (!Known)
    return Facts.lookup(V);
  if (V->getType().getWidth() > 64)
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
  if (O == Op::Sub && isAllocated(A) && A == B)
    return Other;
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
  Fact Result{std::nullopt, deriveOrigins(I.getOp(), A.From, B.From)};
  // What is added to the address of a variable is only an index.
  for (const Fact &Base : {A, B})
    if (I.is(Op::Add) && Base.Number &&
        P.File.Writable.contains(*Base.getWord()))
      Result.From &= ~origin::Linked;
  if (!A.Number || !B.Number || I.getType().getWidth() > 64)
    return Result;
  Result.Number = evaluate(I.getOp(), I.getType(), I.getOperand(0)->getType(),
                           *A.Number, *B.Number)
                      .getSmall();
  if (I.getType().getWidth() != 32 || origin::isAllocated(Result.From))
    return Result;
  uint32_t Word = *Result.Number;
  if (Result.From & origin::Frames && StackRegion.contains(Word))
    Result.From &= origin::Frames | origin::Foreign;
  else if (P.File.Writable.contains(Word))
    Result.From =
        (Result.From & ~(origin::ReadOnly | origin::Linked)) | origin::Writable;
  else
    Result.From |= classify(P, Word);
  return Result;
}

bool FlowAnalysis::findReach(const Instruction &I, Site &S, const State &Now) {
  std::optional<uint32_t> StackPointer = getStackPointer(Now);
  if (!StackPointer && S.Operand->From & origin::Frames)
    return stopAt(I, "the size of this stack frame varies");
  P.HasGrown |= extendReach(P, S, StackPointer.value_or(0));
  return true;
}

bool FlowAnalysis::visitLoad(const Instruction &I, Site &S, State &Now) {
  if (std::optional<uint32_t> Address = S.Operand->getWord()) {
    AddressRange Bytes = rangeAt(*Address, S.Bytes);
    if (overlaps(P.File.ReadOnly, Bytes) && !P.File.ReadOnly.contains(Bytes))
      return stopAt(I, "this load straddles the end of read-only memory");
    if (overlaps(P.File.Unresolved, Bytes))
      return stopAt(I, UnresolvedLoad);
    Facts[&I] = Now.load(*Address, S.Bytes);
    Now.markRead(*Address, S.Bytes);
    return true;
  }
  if (!findReach(I, S, Now))
    return false;
  origin::Set From =
      Now.load(S.Reached.Stack).From | Now.load(S.Reached.Memory).From;
  auto Entries = listAddresses(S, S.Reached.ReadOnly, MaxCopiedBytes);
  for (uint32_t Address : Entries.value_or(std::vector<uint32_t>()))
    From |= S.Bytes == 4
                ? classify(P, P.File.readNumber(Address, 4)) & ~origin::Linked
                : classifyByte(P, Address);
  Facts[&I] = Fact::unknown(From);
  return true;
}

bool FlowAnalysis::visitStore(const Instruction &I, Site &S, State &Now) {
  Fact Stored = get(I.getOperand(1));
  std::optional<uint32_t> Address = S.Operand->getWord();
  if (!Address && !findReach(I, S, Now))
    return false;
  bool StaysInFrame =
      Address ? StackRegion.contains(*Address) : S.Reached.Memory.empty();
  if (!StaysInFrame && isUnreal(I.getOperand(1)))
    return stopAt(I, ForeignValue);
  if (R.IsRecursive &&
      (Address ? StaysInFrame && *Address >= InitialStackPointer &&
                     Stored.SavedBy != S.In
               : overlaps(S.Reached.Stack,
                          {InitialStackPointer, StackRegion.end()})))
    return stopAt(I, ForeignValue);
  if (!Address) {
    Now.store(S.Reached.Stack, Stored.From);
    Now.store(S.Reached.Memory, Stored.From);
    return true;
  }
  AddressRange Bytes = rangeAt(*Address, S.Bytes);
  if (overlaps(P.File.ReadOnly, Bytes))
    return false;
  if (StaysInFrame && Stored.SavedBy == S.In && !S.In->Saves.contains(Bytes)) {
    S.In->Saves.insert(Bytes);
    P.HasGrown = true;
  }
  // What is pushed is no argument.
  Stored.IsUnread = *Address >= getStackPointer(Now).value_or(0);
  Now.store(*Address, S.Bytes, Stored);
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

void FlowAnalysis::visitUndeclaredCall(const Instruction &I, Site &S,
                                       const State &Now) {
  for (auto [Index, V] : llvm::enumerate(I.operands())) {
    S.Operand->From |= get(V).From;
    if (get(V).IsUnread)
      S.Undeclared->Evident.insert(Index);
  }
  if (std::optional<uint32_t> StackPointer = getStackPointer(Now)) {
    Fact First = Now.load(*StackPointer + P.Machine.StackArgumentOffset, 4);
    S.Undeclared->MayUseStack |= First.IsUnread && !First.SavedBy;
  }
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
  Add(To.Memory, Now.load(getCommonMemory()).From);
}

bool FlowAnalysis::visitCall(const Instruction &I, const Site &S, State &Now) {
  // PowerPC saves the link register in the caller's frame.
  const unsigned LinkageBytes = P.File.isBigEndian() ? 4 : 0;
  std::optional<uint32_t> StackPointer = getStackPointer(Now);
  if (!StackPointer || !StackRegion.contains(*StackPointer))
    return stopAt(I, "the size of this stack frame varies");
  handOver(Now, S.Callee->Given);
  const Routine::Handover &Returned = S.Callee->Returned;
  for (auto [Index, Variable] : llvm::enumerate(Now.Variables))
    if (Index == P.getIndex(Scratch::HeapTop))
      Variable.Number.reset();
    else if (!P.isKept(Index))
      Variable = Fact::unknown(P.isHandedOver(Index) ? Returned.Registers[Index]
                                                     : origin::Foreign);
  Now.store(getCommonMemory(), Returned.Memory);
  AddressRanges Spoilt;
  Spoilt.insert({StackRegion.start(), *StackPointer});
  Spoilt.insert(rangeAt(*StackPointer + 4, LinkageBytes));
  Now.store(Spoilt, origin::Foreign);
  return true;
}

void FlowAnalysis::visitReturn(const Instruction &I, const State &Now) {
  if (!R.IsRecursive)
    return;
  for (auto [Index, Variable] : llvm::enumerate(Now.Variables))
    if (P.isKept(Index) && (Index == P.Machine.StackPointer
                                ? Variable.getWord() != InitialStackPointer
                                : Variable.StartedIn != Index))
      stopAt(I, "a recursive function may not restore its caller's registers");
  handOver(Now, R.Returned);
}

void FlowAnalysis::visitSwitch(const Instruction &I, Site &S,
                               const State &Now) {
  if (std::optional<uint32_t> Key = S.Operand->getWord())
    return enqueue(R.getCase(I, Key), Now);
  for (uint32_t Key : S.Tested)
    enqueue(R.getCase(I, Key), Now);
  enqueue(R.getCase(I, std::nullopt), Now);
}

bool FlowAnalysis::visitSite(const Instruction &I, Site &S, State &Now) {
  if (S.isAccess() || S.TheKind == Site::Switch) {
    Fact First = get(I.getOperand(0));
    S.Operand = S.Operand.value_or(First).join(First);
    if (First.From & origin::Foreign)
      return stopAt(I, ForeignValue);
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
    if (S.Undeclared)
      visitUndeclaredCall(I, S, Now);
    return true;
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
    Fact Result = Fact::unknown();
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
  for (const Instruction &I : Block) {
    if (I.is(Opcode::Apply)) {
      Facts[&I] = apply(I);
    } else if (I.is(Opcode::ToPointer)) {
      Fact Address = get(I.getOperand(0));
      Facts[&I] = Address;
    } else if (I.is(Opcode::Load)) {
      Fact &Variable = Now.Variables[I.getSlot()->getIndex()];
      Facts[&I] = Variable;
      Variable.IsUnread = false;
    } else if (I.is(Opcode::Store)) {
      Fact &Variable = Now.Variables[I.getSlot()->getIndex()];
      Variable = get(I.getOperand(0));
      Variable.IsUnread = true;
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
  for (Site &S : R.Sites)
    S.Operand.reset();
  enqueue(&R.Code.getEntryBlock(), State(R));
  while (!Pending.empty()) {
    auto Work = Pending.extract(Pending.begin());
    for (const BasicBlock *Block = R.Code.blocks()[Work.key().second]; Block;)
      Block = visit(*R.Code.blocks()[Block->getId()], Work.mapped());
  }
}

void binary::analyseFlow(Routine &R) { FlowAnalysis(R).run(); }
