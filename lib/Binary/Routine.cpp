//===- Routine.cpp - Machine code as IR, with memory left open ------------===//

#include "Routine.h"
#include "Stubs.h"
#include "ts/IR/Effects.h"

using namespace ts;
using namespace ts::binary;

Routine::Routine(Program &Owner, Position Entry, bool IsRecursive)
    : Owner(Owner), Entry(Entry), IsRecursive(IsRecursive),
      Code(*Owner.Draft.createFunction(
          (IsRecursive ? "recursive." : "entry.") +
              Owner.File.describe(Entry.Address, /*IsCode=*/true),
          Owner.Opts.ObservesReturn && !IsRecursive ? Type::getBits(32)
                                                    : Type(),
          IsRecursive ? FunctionKind::Helper : FunctionKind::Procedure)) {
  Given.Registers.resize(Owner.Draft.globals().size());
  Returned.Registers.resize(Owner.Draft.globals().size());

  Context &Root = Contexts.emplace_back();
  Root.Callee = Entry;
  createBlock({.In = &Root,
               .Address = Entry.Address,
               .Write =
                   [Entry](Writer &W) {
                     W.getBuilder().createBr(W.R.linkTo(W.In, Entry));
                   },
               .Arrival = Node::Entered});
}

BasicBlock *Routine::createBlock(Node Description) {
  Owner.HasGrown = true;
  Nodes.push_back(std::move(Description));
  return Code.createBlock("");
}

BasicBlock *Routine::linkTo(Context &In, Position At) {
  BasicBlock *&Block = In.Code[At];
  if (Block)
    Nodes[Block->getId()].IsJoin = true;
  else
    Block =
        createBlock({&In, At.Address, [At](Writer &W) { translate(W, At); }});
  return Block;
}

BasicBlock *Routine::getCase(const Instruction &Switch,
                             std::optional<uint32_t> Key) {
  Site &S = *findSite(Switch);
  BasicBlock *&Block = S.Cases[Key];
  if (!Block)
    Block = createBlock({S.In, Nodes[Switch.getParent()->getId()].Address,
                         [&S, Key, Loc = Switch.getLoc()](Writer &W) {
                           W.attributeTo(Loc.getAddress());
                           S.WriteCase(W, Key);
                         }});
  return Block;
}

Program::Program(const Input &Source, const Options &Opts)
    : Source(Source), File(Source.File), Opts(Opts),
      Machine(machine::describe(File.Arch)),
      Lifter(machine::Lifter::create(File.Arch)), Draft(File.Name),
      Stubbed(findStubbedFunctions(Source, Opts)) {
  Draft.Memory = {.PointerWidth = 32, .IsBigEndian = File.isBigEndian()};
  for (const machine::RegisterInfo &R : Machine.Registers)
    Draft.createGlobal(R.Ty, R.Name);
  for (StringRef Name : {"heap", "index", "length", "token", "digest"})
    Draft.createShadow(Type::getBits(32), Name, 0);
  Draft.createShadow(Type::getBits(PieceWidth), "piece", 0);
  Draft.createShadow(Type::getBool(), "going", 0);
  Draft.globals()[Machine.StackPointer]->Initializer = InitialStackPointer;
  Draft.globals()[Machine.LinkRegister]->Initializer = FinalReturnPointer;
  Draft.globals()[getIndex(Scratch::HeapTop)]->Initializer =
      int64_t(HeapRegion.start());
  Routines.emplace_back(*this, Position::fromPointer(File.Arch, Source.Entry),
                        /*IsRecursive=*/false);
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
          Machine.Registers[Index].Name.starts_with('r'));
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
      B(IRBuilder::atEnd(Block)), Address(R.Nodes[Block.getId()].Address) {
  attributeTo(Address);
}

void Writer::attributeTo(uint32_t NewAddress) {
  B.at(SourceLoc::atAddress(NewAddress));
}

Value *Writer::read(Register Index) {
  Value *&V = Known[Index];
  return V = V ? V : B.createLoad(P.Draft.globals()[Index]);
}

void Writer::write(Register Index, Value *V) {
  B.createStore(P.Draft.globals()[Index], Known[Index] = V);
}

Value *Writer::load(Value *Address, unsigned Bytes) {
  return add({.TheKind = Site::Load, .Bytes = Bytes}, Address,
             Type::getBits(8 * Bytes))
      .V;
}

void Writer::store(Value *Address, Value *V) {
  add({.TheKind = Site::Store, .Bytes = V->getType().getWidth() / 8},
      {Address, V});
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
  R.SiteOf[I] = &R.Sites.emplace_back(std::move(New));
  return wrap(I);
}

bool Writer::isOpen() const {
  return B.getBlock().empty() || !B.getBlock().getTerminator().isTerminator();
}

BasicBlock *Writer::createBlock() {
  return R.createBlock({&In, Address, nullptr, /*IsJoin=*/true});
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
                     Writer &W, std::optional<uint32_t> Known) {
    Write(W, Known);
    if (W.isOpen())
      W.B.createBr(After);
  };
  add({.TheKind = Site::Switch, .WriteCase = AndGoOn, .MaxTested = MaxTested},
      Key.V);
  moveTo(After);
}
