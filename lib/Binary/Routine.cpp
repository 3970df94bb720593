//===- Routine.cpp - Machine code as IR, with memory left open ------------===//

#include "Routine.h"
#include "Stubs.h"

using namespace ts;
using namespace ts::binary;

Routine::Routine(Program &Owner, Position Entry, bool IsRecursive)
    : Owner(Owner), Entry(Entry), IsRecursive(IsRecursive),
      Code(*Owner.Draft.createFunction(
          std::to_string(Owner.Draft.functions().size()))) {
  for (const machine::RegisterInfo &R : Owner.Machine.Registers)
    Code.createLocal(R.Ty, R.Name);
  for (StringRef Name : {"heap", "index", "length", "token", "digest"})
    Code.createLocal(Type::getBits(32), Name);
  Code.createLocal(Type::getBits(PieceWidth), "piece");
  Code.createLocal(Type::getBool(), "going");
  Given.Registers.resize(Code.locals().size());
  Returned.Registers.resize(Code.locals().size());

  Context &Root = Contexts.emplace_back();
  Root.Callee = Entry;
  createBlock({&Root, Entry.Address, [Entry](Writer &W) {
                 W.add({Site::Enter});
                 W.getBuilder().createBr(W.R.linkTo(W.In, Entry));
               }});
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
      Lifter(machine::Lifter::create(File.Arch)),
      Stubbed(findStubbedFunctions(Source, Opts)) {
  Routines.emplace_back(*this, Position::fromPointer(File.Arch, Source.Entry),
                        /*IsRecursive=*/false);
}

Routine &Program::getRecursive(Position Entry) {
  for (Routine &R : Routines)
    if (R.IsRecursive && R.Entry == Entry)
      return R;
  return Routines.emplace_back(*this, Entry, /*IsRecursive=*/true);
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
  return V = V ? V : B.createLoad(R.Code.locals()[Index]);
}

void Writer::write(Register Index, Value *V) {
  B.createStore(R.Code.locals()[Index], Known[Index] = V);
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

Expr Writer::add(Site New, ArrayRef<Value *> Operands, Type Result) {
  Instruction *I = B.create(Opcode::Havoc, Result, Operands);
  New.In = &In;
  Site *S = R.SiteOf[I] = &R.Sites.emplace_back(std::move(New));
  if (S->TheKind >= Site::Switch)
    B.createAbort();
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
