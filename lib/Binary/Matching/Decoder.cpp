//===- Decoder.cpp - Instructions as short lists of actions ---------------===//

#include "Decoder.h"
#include "llvm/ADT/SmallSet.h"

using namespace ts;
using namespace ts::binary;

namespace {
/// Turns what a lifter emits into actions.
class ActionRecorder final : public machine::Environment {
public:
  ActionRecorder(const machine::Description &Machine, BasicBlock &Block,
                 std::vector<Action> &Actions)
      : Machine(Machine), B(IRBuilder::atEnd(Block)), Actions(Actions) {}

  IRBuilder &getBuilder() override { return B; }
  Value *read(Register R) override {
    return define({Action::Read, Machine.Registers[R].Ty, R}, {});
  }
  void write(Register R, Value *V) override {
    add({Action::Write, V->getType(), R}, V);
  }
  Value *load(Value *Address, unsigned Bytes) override {
    return define({Action::Load, Type::getBits(8 * Bytes)}, Address);
  }
  void store(Value *Address, Value *V) override {
    add({Action::Store, V->getType()}, {Address, V});
  }
  Value *apply(StringRef Name, Type Result,
               ArrayRef<Value *> Arguments) override {
    return define({Action::Unknown, Result, llvm::djbHash(Name)}, Arguments);
  }
  Value *choose(StringRef Name, Type Result) override {
    return apply(Name, Result, {});
  }
  void signal(StringRef Name, ArrayRef<Value *> Arguments) override {
    add({Action::Signal, {}, llvm::djbHash(Name)}, Arguments);
  }

  uint16_t add(Action New, ArrayRef<Value *> Operands);
  /// The action that computes \p V, which is added if need be.
  uint16_t getIndex(const Value *V);

private:
  Value *define(const Action &New, ArrayRef<Value *> Operands) {
    Value *Result = B.createHavoc(New.Ty);
    uint16_t Index = add(New, Operands);
    Indices[Result] = Index;
    return Result;
  }

  const machine::Description &Machine;
  IRBuilder B;
  std::vector<Action> &Actions;
  llvm::SmallDenseMap<const Value *, uint16_t, 16> Indices;
};
} // namespace

uint16_t ActionRecorder::add(Action New, ArrayRef<Value *> Operands) {
  for (const Value *V : Operands)
    New.Operands.push_back(getIndex(V));
  Actions.push_back(std::move(New));
  return Actions.size() - 1;
}

uint16_t ActionRecorder::getIndex(const Value *V) {
  if (auto Found = Indices.find(V); Found != Indices.end())
    return Found->second;
  if (const auto *Known = dyn_cast<Constant>(V)) {
    const BigInt &Number = Known->getValue();
    return Number.isSmall()
               ? add({Action::Number, V->getType(), Number.getSmall()}, {})
               : add({Action::Unknown, V->getType(),
                      llvm::djbHash(Number.toString())},
                     {});
  }
  const auto *I = cast<Instruction>(V);
  assert(I->is(Opcode::Apply) && "a lifter emits only pure operations");
  uint16_t Index = add(
      {.TheKind = Action::Apply, .Ty = I->getType(), .Operation = I->getOp()},
      I->operands());
  return Indices[V] = Index;
}

Behaviour Decoder::lift(const machine::MachineInstruction &I) {
  constexpr unsigned LiftsPerModule = 4096;
  if (NumLifted++ % LiftsPerModule == 0) {
    Scratch = std::make_unique<Module>("");
    Scratch->createFunction("scratch")->createBlock("");
  }
  Behaviour Result{.Encoding = I.Encoding, .IsValid = I.IsValid};
  ActionRecorder Recorder(File.getTarget(), Scratch->getEntry().getEntryBlock(),
                          Result.Actions);
  if (Value *Guard = Lifter->liftGuard(I, Recorder))
    Recorder.add({Action::Guard}, Guard);
  machine::Effect Done = Lifter->lift(I, Recorder);
  Result.Exit = Done.TheKind;
  if (Done.Target)
    Result.Target = Recorder.getIndex(Done.Target);
  return Result;
}

static uint64_t hashForm(const machine::MachineInstruction &I) {
  llvm::hash_code Hash = llvm::hash_value(I.Inst.getOpcode());
  for (const llvm::MCOperand &Operand : I.Inst)
    if (Operand.isReg())
      Hash = llvm::hash_combine(Hash, unsigned(Operand.getReg()));
  return Hash;
}

/// \p Moved is the same instruction at another address.
/// \returns whether it has an address of its own.
static bool markOwnAddresses(Behaviour &Here, const Behaviour &Moved) {
  // A distance that leads to address 0 may have folded away.
  if (Here.Actions.size() != Moved.Actions.size()) {
    Here = {.Exit = machine::Effect::Unsupported, .Encoding = Here.Encoding};
    return true;
  }
  for (auto [Own, Other] : llvm::zip_equal(Here.Actions, Moved.Actions))
    if (Own.TheKind == Action::Number && Own.Detail != Other.Detail)
      Own.TheKind = Action::OwnAddress;
  return Here.has(Action::OwnAddress);
}

Decoded Decoder::decode(Position At) {
  constexpr uint64_t Distance = 1 << 20;
  machine::MachineInstruction I = Lifter->decode(File.getCode(At.Address), At);
  // Compilers write a word of zeros where they want a run to stop.
  if (!I.IsValid && At.Address % 4 == 0 &&
      llvm::equal(File.getCode(At.Address).take_front(4),
                  std::array<uint8_t, 4>{}))
    return {
        At, I.Next,
        std::make_shared<Behaviour>(Behaviour{.Exit = machine::Effect::Trap})};
  uint64_t Key = I.Encoding | uint64_t(At.ITState) << 32 |
                 uint64_t(At.IsThumb) << 40 | uint64_t(I.IsValid) << 41;
  if (auto Found = ByEncoding.find(Key); Found != ByEncoding.end())
    return {At, I.Next, Found->second};

  auto Does = std::make_shared<Behaviour>(lift(I));
  machine::MachineInstruction Moved = I;
  Moved.At.Address += Distance;
  Moved.Next.Address += Distance;
  if (!markOwnAddresses(*Does, lift(Moved)))
    ByEncoding[Key] = Does;
  Does->Form = hashForm(I);
  if (Does->IsValid && Does->Exit == machine::Effect::Unsupported)
    Does->Mentioned = Lifter->listMentions(I);
  return {At, I.Next, Does};
}

bool binary::isPollingLoop(Decoder &Code, Position Head, Position Branch) {
  constexpr uint64_t MaxBytes = 48;
  if (Head.Address > Branch.Address || Branch.Address - Head.Address > MaxBytes)
    return false;
  llvm::SmallSet<int64_t, 8> Carried, Written;
  bool Loads = false;
  for (Position At = Head; At.Address <= Branch.Address;) {
    Decoded I = Code.decode(At);
    if (I.Does->has(Action::Store) || I.Does->has(Action::Signal) ||
        (I.Does->Exit != machine::Effect::Next &&
         I.Does->Exit != machine::Effect::Jump))
      return false;
    Loads |= I.Does->has(Action::Load);
    for (const Action &A : I.Does->Actions)
      if (A.TheKind == Action::Read && !Written.contains(A.Detail))
        Carried.insert(A.Detail);
      else if (A.TheKind == Action::Write)
        Written.insert(A.Detail);
    At = I.Next;
  }
  const machine::Description &Machine = Code.File.getTarget();
  return Loads && llvm::none_of(Carried, [&](int64_t R) {
           return Written.contains(R) && !Machine.Registers[R].Ty.isBool();
         });
}
