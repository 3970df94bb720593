//===- Observer.cpp - What the outside sees, and what it changes ----------===//

#include "Accesses.h"
#include "Reach.h"
#include "ts/IR/Effects.h"

using namespace ts;
using namespace ts::binary;
using namespace ts::notation;

void AccessEmitter::observe(const Site &S, Expr Address, Expr Data) {
  if (S.IsSilent || (S.isVariable() && S.Addresses.isEmpty()))
    return;
  // Unless the user has said what is observed, a device is.
  AddressRanges Observed;
  if (P.Opts.Observed.empty() && P.Memory.isRelinked()) {
    for (AddressRange Part : findDevices(S))
      if (S.TheKind == Site::Store || P.Memory.isDevice(Part))
        Observed.insert(Part);
  } else if (!P.Opts.ObservesFinalMemory) {
    Observed = subtract(P.Opts.Observed, StackRegion);
  } else if (S.TheKind == Site::Store) {
    // A device has no final contents.
    for (AddressRange Part : findDevices(S))
      if (P.Memory.isDevice(Part))
        include(Observed, intersect(P.Opts.Observed, Part));
  }
  if (S.isVariable())
    Observed = origin::isAllocated(S.Operand->From)
                   ? AddressRanges()
                   : intersect(Observed, getHull(P, S));
  when(touches(Address, S.Bytes, Observed), [&] {
    createEvent(B, S.TheKind == Site::Load ? ReadEvent : WriteEvent,
                {Address.V, Data.V});
  });
}

void AccessEmitter::observeStreams() {
  if (Joint.ReadsStreams && P.Opts.For != Purpose::Witness)
    createEvent(B, StreamsEvent, get(Scratch::Consumed).V);
}

void AccessEmitter::callOutside(const Site &S, ArrayRef<Value *> Operands) {
  const OutsideCall &Call = *S.Outside;
  const machine::Description &Machine = P.Machine;
  const std::set<Register> &Evident = Joint.Evident.at(S.Name);
  // Arguments fill their registers in order.
  auto IsEvident = [&](Register R) {
    for (const auto *Order : {&Machine.Arguments, &Machine.FloatArguments})
      if (std::any_of(llvm::find(*Order, R), Order->end(),
                      [&](Register Later) { return Evident.contains(Later); }))
        return true;
    return Evident.contains(R);
  };
  bool WantsCertainty = P.Opts.For == Purpose::Witness;
  SmallVector<Value *> Data(Operands.take_front(Call.HasTarget));
  for (auto [R, V] :
       llvm::zip_equal(Call.Registers, Operands.drop_front(Call.HasTarget)))
    if (Machine.isGeneral(R) || Joint.UsesFloats)
      Data.push_back(
          !WantsCertainty || IsEvident(R) ? V : B.getConstant(V->getType(), 0));
  createEvent(B, S.Name, Data);
  if (!P.CallsOutside)
    return;

  if (!P.Opts.seeksWitness() || IsEvident(Machine.Arguments.back()))
    for (uint64_t Word = Call.StackWords.start(); Word < Call.StackWords.end();
         Word += Machine.getWordBytes()) {
      uint64_t Mask = elf::readNumber(
          Machine, Word, Machine.getWordBytes(),
          [&](uint64_t At) { return Call.StackBytes.contains(At) ? 0xff : 0; });
      Expr Held{&B, access(atConstant(&S, Word), word(Word), P.Word)};
      createEvent(B, StackEvent, (Held & word(Mask)).V);
    }
  Slot *Array = Objects.MemoryArray;
  if (!WantsCertainty)
    createEvent(B, MemoryEvent, B.createLoad(Array));
  observeStreams();
  observeBlocks();
  // A witness is plainer if the callee may leave memory as it is.
  Expr After = choose("memory after " + S.Name, Array->getType());
  if (P.Opts.seeksWitness())
    After =
        notation::choose(choose(S.Name + " changes memory", Type::getBool()),
                         After, Expr{&B, B.createLoad(Array)});
  B.createStore(Array, After.V);
}

std::vector<AddressRange> AccessEmitter::getFinalUnits() const {
  std::vector<AddressRange> Units = Objects.Inputs.listUnits(Joint.Written);
  if (P.Opts.Observed.empty())
    return Units;
  std::vector<AddressRange> Narrowed;
  for (AddressRange Unit : Units)
    llvm::append_range(Narrowed, intersect(P.Opts.Observed, Unit));
  return Narrowed;
}

void AccessEmitter::observeFinalContents() {
  for (AddressRange Unit : getFinalUnits())
    createEvent(B, "final " + Objects.Inputs.Names.nameData(Unit.start()),
                access(atConstant(nullptr, Unit.start()), word(Unit.start()),
                       Type::getBits(8 * Unit.size())));

  AddressRanges Rest;
  for (AddressRange Part : Joint.Overwritten)
    if (P.Opts.Observed.empty())
      Rest.insert(Part);
    else
      include(Rest, intersect(P.Opts.Observed, Part));
  if (Rest.empty())
    return;
  if (P.Memory.isRelinked() && !Joint.ExposesStack) {
    createEvent(B, FinalMemoryEvent, B.createLoad(Objects.MemoryArray));
    return;
  }
  // The observer picks any one address.
  Expr Address{&B, createAnswer(B, "inspected address", P.Word, {})};
  Expr Byte{&B,
            access(Candidate{Objects.getMemory()}, Address, Type::getBits(8))};
  createEvent(
      B, FinalByteEvent,
      {Address.V, notation::choose(liesWithin(Address, 1, Rest), Byte, 0).V});
}

void AccessEmitter::observeRegisters() {
  const machine::Description &Machine = P.Machine;
  auto Observe = [&](StringRef Prefix, Register R) {
    Expr Held = R == Machine.StackPointer ? get(R) - P.StackTop : get(R);
    createEvent(B, Prefix + Machine.Registers[R].Name, Held.V);
  };
  if (P.Opts.IsFunction)
    for (Register R : Joint.Clobbered)
      Observe(PreservedEvent, R);
  if (!P.Opts.ObservesReturn || P.Opts.For == Purpose::Witness)
    return;
  if (!P.Opts.Result) {
    for (Register R : Joint.ExtraResults)
      if (R != Machine.Results[0])
        Observe(ExtraResultEvent, R);
  } else if (P.Opts.Result->isShownAsFloat()) {
    // Without floating-point registers, a float is returned as an integer is.
    for (Register R : ArrayRef(Machine.Results)
                          .take_front(llvm::divideCeil(
                              P.Opts.Result->getWidth(), Machine.WordBits)))
      if (!Joint.UsesFloats || P.File.MayPassFloatsAsIntegers ||
          Joint.ExtraResults.contains(R))
        Observe(ExtraResultEvent, R);
  }
}

/// A caller or a callee may run off a block that is smaller on one side.
void AccessEmitter::observeBlocks() {
  if (!P.Opts.WatchesBlocks || !Joint.Allocates)
    return;
  Expr Digest = word(0);
  for (unsigned Index = 0; Index < NumCheckedBlocks; ++Index) {
    CheckedBlock Block(Index);
    Expr Start = get(Block.Start);
    Expr Own{&B, createAnswer(B, "digest of a block", P.Word,
                              {Start.V, get(Block.Size).V})};
    Digest = Digest +
             notation::choose(get(Block.IsFree) | eq(Start, 0), word(0), Own);
  }
  createEvent(B, BlocksEvent, Digest.V);
}

void AccessEmitter::observeEnd(bool IsReturn) {
  // After an exit only its handlers can see memory, unless the user says so.
  bool IsSeen = IsReturn || !P.Opts.HeedsFirstContents || !P.Memory.isRelinked()
                    ? P.Opts.ObservesFinalMemory
                    : P.Opts.For != Purpose::Witness &&
                          (P.Opts.ObservesFinalMemory || Joint.HasExitHandlers);
  if (IsSeen)
    observeFinalContents();
  if (!IsReturn)
    return;
  if (P.Opts.IsFunction && P.Memory.isRelinked()) {
    observeStreams();
    observeBlocks();
  }
  observeRegisters();
}
