//===- Routine.cpp - Machine code as IR, with memory left open ------------===//

#include "Routine.h"
#include "Stubs/Stubs.h"
#include "ts/IR/Effects.h"

using namespace ts;
using namespace ts::binary;

static Type getEntryType(const Program &P) {
  if (!P.Opts.ObservesReturn)
    return {};
  Type Result = P.Opts.Result.value_or(P.Word);
  return Result.isShownAsFloat() && P.Machine.WidensFloats
             ? Type::getBits(64).asFloat()
             : Result;
}

Routine::Routine(Program &Owner, Position Entry, bool IsRecursive)
    : Owner(Owner), Entry(Entry), IsRecursive(IsRecursive),
      Code(*Owner.Draft.createFunction(
          (IsRecursive ? "recursive." : "entry.") +
              Owner.File.describe(Entry.Address, /*IsCode=*/true),
          IsRecursive ? Type() : getEntryType(Owner),
          IsRecursive ? FunctionKind::Helper : FunctionKind::Procedure)) {
  Given.Registers.resize(Owner.Draft.globals().size());
  Returned.Registers.resize(Owner.Draft.globals().size());

  Context &Root = Contexts.emplace_back();
  Root.Callee = Entry;
  if (Owner.Memory.isRelinked())
    Root.Body = &Owner.Memory.enter(Entry.getPointer());
  createBlock({.In = &Root,
               .Address = Entry.Address,
               .Write =
                   [Entry](Writer &W) {
                     W.getBuilder().createBr(
                         W.R.linkTo(W.In, W.In.Body, Entry));
                   },
               .Arrival = Node::Entered});
}

BasicBlock *Routine::createBlock(Node Description) {
  Owner.HasGrown = true;
  Nodes.push_back(std::move(Description));
  return Code.createBlock("");
}

BasicBlock *Routine::linkTo(Context &In, const Outline *Body, Position At) {
  BasicBlock *&Block = In.Code[{Body, At}];
  if (Block)
    Nodes[Block->getId()].IsJoin = true;
  else
    Block = createBlock({.In = &In,
                         .Address = At.Address,
                         .Write = [At](Writer &W) { translate(W, At); },
                         .Body = Body});
  return Block;
}

BasicBlock *Routine::getCase(const Instruction &Switch,
                             std::optional<uint64_t> Key) {
  Site &S = *findSite(Switch);
  BasicBlock *&Block = S.Cases[Key];
  if (!Block)
    Block =
        createBlock({.In = S.In,
                     .Address = Nodes[Switch.getParent()->getId()].Address,
                     .Write =
                         [&S, Key, Loc = Switch.getLoc()](Writer &W) {
                           W.attributeTo(Loc.getAddress());
                           if (!Key && S.WithholdsDefault)
                             W.add({Site::Unsupported,
                                    "the target of this jump is not known"});
                           else
                             S.WriteCase(W, Key);
                         },
                     .Body = S.Body});
  return Block;
}

Program::Program(const Input &Source, const Options &Opts, AddressSpace &Memory,
                 int64_t StackShift)
    : Source(Source), File(Source.File), Opts(Opts), Machine(File.getTarget()),
      Memory(Memory), StackTop(InitialStackPointer + StackShift),
      OwnCode(Memory.Graph ? nullptr : std::make_unique<Decoder>(File)),
      Code(OwnCode ? *OwnCode : Memory.Graph->Files[Memory.Own].Code),
      Draft(File.Name), Stubbed(findStubbedFunctions(Source, Opts, Memory)) {
  Draft.Memory = {.PointerWidth = Machine.WordBits,
                  .IsBigEndian = Machine.IsBigEndian};
  for (const machine::RegisterInfo &R : Machine.Registers)
    Draft.createGlobal(R.Ty, R.Name);
  Draft.createShadow(Type::getArray(Word, Word), "consumed", 0);
  Draft.createShadow(Word, "epoch", 0);
  // A function's caller may have written something.
  Draft.createShadow(Type::getBool(), "buffered", Opts.IsFunction);
  for (unsigned Index = 0; Index < NumCheckedBlocks; ++Index) {
    Draft.createShadow(Word, "block", 0);
    Draft.createShadow(Word, "size", 0);
    Draft.createShadow(Type::getBool(), "free", 0);
  }
  Draft.createShadow(Word, "heap", int64_t(HeapRegion.start()));
  for (StringRef Name : {"index", "length", "token", "digest"})
    Draft.createShadow(Word, Name, 0);
  Draft.createShadow(Type::getBits(PieceWidth), "piece", 0);
  Draft.createShadow(Type::getBool(), "going", 0);
  assert(Draft.globals().size() == getIndex(Scratch::Going) + 1 &&
         "the variables must follow the enumeration");

  auto StartWith = [&](Register R, uint64_t Number) {
    Draft.globals()[R]->Initializer = normalize(Word, int64_t(Number));
  };
  StartWith(Machine.StackPointer, StackTop);
  StartWith(Machine.LinkRegister, FinalReturnPointer);
  if (std::optional<uint64_t> Table = File.findTablePointer(Source.Entry);
      Table && Machine.TablePointer)
    StartWith(*Machine.TablePointer,
              Memory.isRelinked() ? FragmentMarker : *Table);
  Routines.emplace_back(*this, Position::fromPointer(File.Arch, Source.Entry),
                        /*IsRecursive=*/false);
}

AddressRanges Program::getCommonMemory() const {
  AddressRanges Set;
  Set.insert(getAllMemory());
  return subtract(Set, StackRegion);
}

Routine &Program::getRecursive(Position Entry) {
  for (Routine &R : Routines)
    if (R.IsRecursive && R.Entry == Entry)
      return R;
  return Routines.emplace_back(*this, Entry, /*IsRecursive=*/true);
}

static void linkCases(Instruction &Switch, const Site &S) {
  IRBuilder B = IRBuilder::before(Switch);
  BasicBlock *Rest = &B.split("unknown");
  for (auto [Key, Case] : S.Cases) {
    if (!Key) {
      Rest = Case;
      continue;
    }
    BasicBlock *Next = B.getFunction().createBlock("case");
    B.createCondBr(eq(Expr{&B, Switch.getOperand(0)}, *Key).V, Case, Next);
    B.moveToEnd(*Next);
  }
  B.createBr(Rest);
}

std::unique_ptr<Module> Program::completeDraft() {
  for (Routine &R : Routines) {
    for (BasicBlock *Block : R.Code.blocks())
      if (IRBuilder B = IRBuilder::atEnd(*Block); Block->empty())
        createUnsupported(B, "no run gets here");
    for (Instruction *Call : R.Code.collect(Opcode::Call))
      if (const Site *S = R.findSite(*Call); S && S->TheKind == Site::Switch)
        linkCases(*Call, *S);
  }
  return Draft.clone();
}

bool Program::isKept(unsigned Index) const {
  return Index == Machine.StackPointer ||
         (llvm::is_contained(Machine.CalleeSaved, Index) &&
          Machine.isGeneral(Index) && Index != Machine.TablePointer);
}

bool Program::isHandedOver(unsigned Index) const {
  return Index <= getIndex(Scratch::HeapTop) && !isKept(Index) &&
         Index != Machine.LinkRegister;
}

bool Program::followsPointers() const {
  return llvm::any_of(Routines, [](const Routine &R) {
    return llvm::any_of(R.Sites, [](const Site &S) {
      return S.isAccess() && S.isVariable() && !S.Reached.Memory.empty();
    });
  });
}

Writer::Writer(Routine &R, BasicBlock &Block)
    : R(R), P(R.Owner), In(*R.Nodes[Block.getId()].In),
      Body(R.Nodes[Block.getId()].Body), B(IRBuilder::atEnd(Block)),
      Address(R.Nodes[Block.getId()].Address) {
  attributeTo(Address);
}

void Writer::attributeTo(uint64_t NewAddress) {
  B.at(SourceLoc::atAddress(NewAddress));
}

Value *Writer::read(Register Index) {
  P.UsesThreadLocals |= Index == P.Machine.ThreadPointer;
  Value *&V = Known[Index];
  return V = V ? V : B.createLoad(P.Draft.globals()[Index]);
}

Expr Writer::relink(std::optional<uint64_t> Placed) {
  if (!Placed)
    add({Site::Requirement, "this variable has changed its size or its parts"},
        B.getBool(false));
  Expr Pointer = word(Placed.value_or(0));
  if (const elf::Import *Weak = Placed ? P.Memory.findWeak(*Placed) : nullptr)
    return notation::choose(
        add({Site::Answer, "has " + Weak->Name}, {}, Type::getBool()), Pointer,
        0);
  return Pointer;
}

void Writer::write(Register Index, Value *V) {
  using Definition = Outline::Definition;
  for (const Definition &D :
       Relinked ? ArrayRef(Relinked->Definitions) : ArrayRef<Definition>())
    if (D.Destination == Index && V->getType() == P.Word)
      V = D.Is == Definition::Pointer    ? relink(P.Memory.place(D)).V
          : D.Is == Definition::Internal ? word(D.Target.Address).V
                                         : word(FragmentMarker).V;
  B.createStore(P.Draft.globals()[Index], Known[Index] = V);
}

const Outline::Access *Writer::takeAccess() {
  unsigned Index = NumAccesses++;
  return Relinked && Index < Relinked->Accesses.size() &&
                 Relinked->Accesses[Index]
             ? &*Relinked->Accesses[Index]
             : nullptr;
}

Value *Writer::load(Value *Address, unsigned Bytes) {
  Type Ty = Type::getBits(8 * Bytes);
  const Outline::Access *Known = takeAccess();
  if (Known) {
    if (Known->IsFolded)
      return B.getConstant(
          Ty, normalize(Ty, int64_t(P.File.readNumber(Known->Address, Bytes))));
    Address =
        relink(P.Memory.place({Reference::Access, Known->Address, Bytes})).V;
  }
  return add({.TheKind = Site::Load,
              .Bytes = Bytes,
              .IsDirect = Known != nullptr},
             Address, Ty)
      .V;
}

void Writer::store(Value *Address, Value *V) {
  unsigned Bytes = V->getType().getWidth() / 8;
  const Outline::Access *Known = takeAccess();
  if (Known)
    Address =
        relink(P.Memory.place({Reference::Access, Known->Address, Bytes})).V;
  add({.TheKind = Site::Store, .Bytes = Bytes, .IsDirect = Known != nullptr},
      {Address, V});
}

void Writer::signal(StringRef Name, ArrayRef<Value *> Arguments) {
  add({Site::Event, Name.str()}, Arguments);
  admitInterrupts(*this);
}

Expr Writer::answer(const Twine &Name, ArrayRef<Expr> Arguments) {
  SmallVector<Value *> Values;
  for (Expr Argument : Arguments)
    Values.push_back(Argument.V);
  return add({Site::Answer, Name.str()}, Values, P.Word);
}

Value *Writer::apply(StringRef Name, Type Result, ArrayRef<Value *> Arguments) {
  return add({Name.starts_with("unspecified.") ? Site::Answer : Site::Opaque,
              Name.str()},
             Arguments, Result)
      .V;
}

Instruction *Writer::emitSite(const Site &S, ArrayRef<Value *> Operands,
                              Type Result) {
  switch (S.TheKind) {
  case Site::Load:
    return B.createLoadFrom(B.createToPointer(Operands[0]), Result);
  case Site::Store:
    return B.createStoreTo(B.createToPointer(Operands[0]), Operands[1]);
  case Site::Event:
    return createEvent(B, S.Name, Operands);
  case Site::Answer:
    return createAnswer(B, S.Name, Result, Operands);
  case Site::Opaque:
    return createOpaque(B, S.Name, Result, Operands);
  case Site::Choice: {
    Instruction *Chosen = B.createHavoc(Result);
    Chosen->setName(P.Draft.save(S.Name));
    return Chosen;
  }
  case Site::Call:
    return B.createCall(&S.Callee->Code);
  case Site::Check:
    return B.createAssert(Operands[0], S.Name, AssertKind::Pointer);
  case Site::Requirement:
    return B.createAssert(Operands[0], S.Name, AssertKind::Unsupported);
  case Site::Assumption:
    return B.createAssume(Operands[0]);
  case Site::Switch:
    return createUnsupported(B, "this value was not foreseen", Operands);
  case Site::Return:
    return B.createRet(Operands);
  case Site::Exit:
    return createExit(B, Operands[0]);
  case Site::Trap: {
    Instruction *Failure = B.createAssert(B.getBool(false), S.Name);
    B.createAbort();
    return Failure;
  }
  case Site::Unsupported:
    return createUnsupported(B, S.Name);
  }
  llvm_unreachable("unknown kind of site");
}

Expr Writer::add(Site New, ArrayRef<Value *> Operands, Type Result) {
  Instruction *I = emitSite(New, Operands, Result);
  New.In = &In;
  New.Body = Body;
  R.SiteOf[I] = &R.Sites.emplace_back(std::move(New));
  return wrap(I);
}

bool Writer::isOpen() const {
  return B.getBlock().empty() || !B.getBlock().getTerminator().isTerminator();
}

BasicBlock *Writer::createBlock() {
  return R.createBlock(
      {.In = &In, .Address = Address, .IsJoin = true, .Body = Body});
}

void Writer::moveTo(BasicBlock *Block) {
  B.moveToEnd(*Block);
  Known.clear();
}

void Writer::when(Expr Condition, function_ref<void()> Body) {
  BasicBlock *Then = createBlock(), *After = createBlock();
  B.createCondBr(Condition.V, Then, After);
  moveTo(Then);
  Body();
  if (isOpen())
    B.createBr(After);
  moveTo(After);
}

void Writer::loop(function_ref<Expr()> Condition, function_ref<void()> Body) {
  BasicBlock *Head = createBlock();
  B.createBr(Head);
  moveTo(Head);
  when(Condition(), [&] {
    Body();
    B.createBr(Head);
  });
}

void Writer::switchOn(Expr Key, unsigned MaxTested,
                      Site::CaseWriter WriteCase) {
  BasicBlock *After = createBlock();
  auto AndGoOn = [After, Write = std::move(WriteCase)](
                     Writer &W, std::optional<uint64_t> Known) {
    Write(W, Known);
    if (W.isOpen())
      W.B.createBr(After);
  };
  add({.TheKind = Site::Switch, .WriteCase = AndGoOn, .MaxTested = MaxTested},
      Key.V);
  moveTo(After);
}
