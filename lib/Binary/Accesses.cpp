//===- Accesses.cpp - From addresses to objects and offsets ---------------===//

#include "Accesses.h"
#include "Reach.h"
#include "ts/IR/Effects.h"

using namespace ts;
using namespace ts::binary;
using namespace ts::notation;

static Expr liesWithinRange(Expr Address, unsigned Bytes, AddressRange Part) {
  return Part.size() >= Bytes
             ? ule(Address - Part.start(), Part.size() - Bytes)
             : Expr{Address.Builder, Address.Builder->getBool(false)};
}

Expr binary::liesWithin(Expr Address, unsigned Bytes,
                        const AddressRanges &Set) {
  Expr Result{Address.Builder, Address.Builder->getBool(false)};
  for (AddressRange Part : Set)
    Result = Result | liesWithinRange(Address, Bytes, Part);
  return Result;
}

Expr binary::touches(Expr Address, unsigned Bytes, const AddressRanges &Set) {
  Expr Result{Address.Builder, Address.Builder->getBool(false)};
  uint64_t Largest = llvm::maxUIntN(Address.getWidth());
  for (AddressRange Part : Set)
    Result = Result | ule(Address - (Part.start() - (Bytes - 1)),
                          std::min(Part.size() - 1, Largest - (Bytes - 1)) +
                              (Bytes - 1));
  return Result;
}

void AccessEmitter::when(Expr Condition, function_ref<void()> Body) {
  if (Condition.is(0))
    return;
  BasicBlock *Then = B.getFunction().createBlock("then"),
             *After = B.getFunction().createBlock("after");
  B.createCondBr(Condition.V, Then, After);
  B.moveToEnd(*Then);
  Body();
  if (B.getBlock().empty() || !B.getBlock().getTerminator().isTerminator())
    B.createBr(After);
  B.moveToEnd(*After);
}

Expr AccessEmitter::choose(const Twine &Name, Type Ty) {
  Value *Chosen = B.createHavoc(Ty);
  Chosen->setName(B.getFunction().getModule().save(Name));
  return {&B, Chosen};
}

void AccessEmitter::checkFrame(const Site &S, Expr Address) {
  origin::Set From = S.Operand->From;
  if (!(From & origin::Frames) || S.Reached.Stack.contains(getHull(P, S)))
    return;
  Expr Fits = liesWithin(Address, S.Bytes, S.Reached.Stack);
  if (From & origin::Heap)
    Fits = Fits | liesWithinRange(Address, S.Bytes, HeapRegion);
  if (!origin::isAllocated(From))
    Fits = Fits | ~(liesWithinRange(Address, 1, HeapRegion) |
                    liesWithinRange(Address, 1, StackRegion));
  when(~Fits, [&] {
    if (S.TheKind == Site::Store)
      when(touches(Address, S.Bytes, getSaves(S)),
           [&] { createEvent(B, "overwrite saved registers", {}); });
    createUnsupported(B, "this access may leave its stack frame");
  });
}

/// An access between two blocks is put down to the nearer.
void AccessEmitter::checkBlocks(const Site &S, Expr Address) {
  constexpr int64_t Margin = HeapPage / 2;
  Expr Overruns = ule(get(Scratch::HeapTop) - Margin, Address) &
                  liesWithinRange(Address, 1, HeapRegion);
  for (unsigned Index = 0; Index < NumCheckedBlocks; ++Index) {
    CheckedBlock Block(Index);
    Expr Offset = Address - get(Block.Start), Size = get(Block.Size);
    Expr IsInside = ult(Offset, Size), IsFree = get(Block.IsFree);
    if (P.Opts.ChecksPointers)
      B.createAssert((~(IsFree & IsInside)).V, "use after free",
                     AssertKind::Pointer);
    Overruns =
        Overruns | (~IsFree & ult(Offset + Margin, getRoomOfBlock(Size)) &
                    ~(IsInside & ule(Offset + S.Bytes, Size)));
  }
  if (!(S.Operand->From & origin::Heap) || S.MayLeaveBlock)
    return;
  if (P.Opts.ChecksPointers)
    B.createAssert((~Overruns).V, OverrunEvent, AssertKind::Pointer);
  else
    when(Overruns, [&] { createEvent(B, OverrunEvent, Address.V); });
}

/// A witness must keep to what a real caller could pass.
void AccessEmitter::checkValidity(const Site &S, Expr Address) {
  origin::Set From = S.Operand->From;
  AddressRange Hull =
      S.isVariable() ? getHull(P, S) : rangeAt(*P.getWord(*S.Operand), S.Bytes);
  if (StackRegion.contains(Hull) || P.Memory.ReadOnly.contains(Hull) ||
      (origin::isAllocated(From) && !(From & origin::Heap)))
    return;
  Expr IsNull = ult(Address, NullBytes);
  if (Hull.start() < NullBytes &&
      (P.Opts.ChecksPointers || !origin::isConstant(From))) {
    if (P.Opts.ChecksPointers || P.Opts.For == Purpose::WiderWitness)
      B.createAssert((~IsNull).V, "null pointer dereferenced",
                     AssertKind::Pointer);
    else if (P.Opts.For == Purpose::Witness)
      B.createAssume((~IsNull).V);
  }
  if (P.Opts.tracksBlocks() && (S.isVariable() || HeapRegion.contains(Hull)))
    checkBlocks(S, Address);
  if (!P.Opts.seeksWitness() || !S.isVariable() || origin::isConstant(From))
    return;

  AddressRanges Avoided;
  if (!(From & origin::Frames) && !Joint.ExposesStack)
    Avoided.insert(StackRegion);
  if (!(From & origin::Heap))
    Avoided.insert(HeapRegion);
  if (!(From & (origin::Constants | origin::ReadOnly | origin::Writable))) {
    Avoided.insert(LibraryRegion);
    for (Version In : BothVersions)
      for (const elf::Segment &Part : P.Memory.Plan.Files[In]->Segments)
        // A processor's own memory is where its callers keep their data too.
        if (!P.Machine.RAM.intersects(Part.Range) &&
            (P.Opts.For == Purpose::Witness ||
             !P.Memory.Plan.Files[In]->Writable.contains(Part.Range.end() - 1)))
          Avoided.insert(rangeAt(Part.Range.start() + P.Memory.Plan.Shifts[In],
                                 Part.Range.size()));
    // Nothing lies at the top of memory, from where an access would wrap.
    Avoided.insert(
        {P.getAllMemory().end() - NullBytes, P.getAllMemory().end()});
  }
  if (Expr Strays = touches(Address, S.Bytes, intersect(Avoided, Hull));
      !Strays.is(0))
    B.createAssume((~Strays).V);
}

void AccessEmitter::checkAddress(const Site &S, Expr Address) {
  origin::Set From = S.Operand->From;
  AddressRange Hull = getHull(P, S);
  if (origin::isAllocated(From) && From & origin::Heap &&
      Hull.intersects(NullBlock))
    B.createAssert((~liesWithinRange(Address, 1, NullBlock)).V,
                   "null pointer dereferenced", AssertKind::Pointer);
  checkValidity(S, Address);

  // The stack, the heap and the rest of memory are disjoint objects.
  auto AssumeOutside = [&](AddressRange Region) {
    if (Hull.intersects(Region) && !origin::isConstant(From))
      B.createAssume((~liesWithinRange(Address, 1, Region)).V);
  };
  bool UsesHeap = overlaps(Joint.Viewed, HeapRegion) ||
                  (overlaps(Joint.Indexed, HeapRegion) && Joint.Allocates);
  bool HasChoices = listChoices(P, S, S.Reached.Memory).has_value();
  if (!(From & (origin::Frames | origin::Heap)) && (UsesHeap || HasChoices))
    AssumeOutside(HeapRegion);
  if (From == origin::Heap && !HeapRegion.contains(Hull))
    B.createAssume(liesWithinRange(Address, S.Bytes, HeapRegion).V);
  // With arrays this goes without saying, as the stack has its own.
  if (!(From & origin::Frames) && HasChoices)
    AssumeOutside(StackRegion);
  checkFrame(S, Address);

  if (S.TheKind == Site::Load)
    when(touches(Address, S.Bytes,
                 Hull == P.getAllMemory()
                     ? AddressRanges()
                     : intersect(P.Memory.Unresolved, Hull)),
         [&] { createUnsupported(B, UnresolvedLoad); });

  AddressRanges Unmodelled = getFileReads(P, S);
  for (AddressRange Part : S.Reached.ReadOnly)
    Unmodelled = subtract(Unmodelled, Part);
  Expr Strays = touches(Address, S.Bytes, Unmodelled);
  if (!S.Reached.ReadOnly.contains(Hull) && !origin::isConstant(From))
    Strays = Strays | (touches(Address, S.Bytes, S.Reached.ReadOnly) &
                       ~liesWithin(Address, S.Bytes, S.Reached.ReadOnly));
  when(Strays, [&] {
    createUnsupported(B, "this load may leave the constants of the file");
  });
}

AccessEmitter::Candidate AccessEmitter::atConstant(const Site *S,
                                                   uint64_t Address) const {
  bool IsPrivate =
      StackRegion.contains(Address) && !(S && getExposed(*S).contains(Address));
  return {IsPrivate ? Stack : Objects.getMemory(), {}, std::vector{Address}};
}

Instruction *AccessEmitter::access(ArrayRef<Candidate> Candidates, Expr Address,
                                   Type Ty, Value *Stored) {
  Expr Wide = extend(Address, 64);
  Value *Pointer = nullptr;
  SmallVector<Partition::Part, 1> Parts;
  for (const Candidate &C : Candidates) {
    Value *Start = C.In.Global ? B.createAddress(C.In.Global) : C.In.Allocated;
    Value *There = B.createOffset(
        Start, (C.In.Base ? extend(Address - C.In.Base, 64) : Wide).V);
    Pointer =
        Pointer ? B.createOp(Op::Ite, {C.IsThere.V, There, Pointer}) : There;
    RegionReach &Where =
        Parts
            .emplace_back(Partition::Part{C.In.Site,
                                          {C.In.Region, std::nullopt, C.Bytes}})
            .Data;
    if (C.Choices)
      llvm::transform(*C.Choices, std::back_inserter(Where.Offsets.emplace()),
                      [&](uint64_t Known) { return Known - C.In.Base; });
  }
  Instruction *I =
      Stored ? B.createStoreTo(Pointer, Stored) : B.createLoadFrom(Pointer, Ty);
  Objects.Plan.Parts[I] = std::move(Parts);
  return I;
}

/// \returns null if the address can be nowhere.
Value *AccessEmitter::loadFromVariable(const Site &S, Expr Address) {
  Type Ty = Type::getBits(8 * S.Bytes);
  Reach Split = getReach(S);
  SmallVector<Candidate, 3> Candidates;
  auto Add = [&](const Area &In, const AddressRanges &Part,
                 std::optional<std::vector<uint64_t>> Choices) {
    if (!Choices || !Choices->empty())
      Candidates.push_back(
          {In, Candidates.empty() ? Expr() : liesWithin(Address, 1, Part),
           std::move(Choices), Part});
  };
  Add(Objects.getMemory(), Split.Memory, listChoices(P, S, Split.Memory));
  for (AddressRange Piece : Split.ReadOnly) {
    AddressRanges Table;
    Table.insert(Piece);
    Add(Objects.getTable(Piece), Table,
        listAddresses(P, S, Table, MaxTableEntries));
  }
  Add(Stack, Split.Stack, listChoices(P, S, Split.Stack));
  Value *Loaded =
      Candidates.empty() ? nullptr : access(Candidates, Address, Ty);
  if (!origin::isConstant(S.Operand->From) ||
      Split.ReadOnly.contains(getHull(P, S)))
    return Loaded;
  // What lies outside a constant is not known. Two that share a place have the
  // same there, and a witness must not count on any difference.
  AddressRanges Whole = P.Memory.getConstants(S.Operand->From);
  uint64_t Base = P.Opts.seeksWitness() ? Whole[0].start() : 0;
  Value *Outside =
      createAnswer(B, "outside a constant", Ty, (Address - Base).V);
  return Loaded ? notation::choose(liesWithin(Address, S.Bytes, Split.ReadOnly),
                                   {&B, Loaded}, Expr{&B, Outside})
                      .V
                : Outside;
}

Value *AccessEmitter::loadFromConstant(const Site &S, uint64_t Address) {
  Type Ty = Type::getBits(8 * S.Bytes);
  if (P.Memory.isDevice(rangeAt(Address, S.Bytes)))
    return B.getConstant(Ty, 0);
  const elf::Import *Weak = P.Memory.findWeakIn(Address);
  if (!P.Memory.ReadOnly.contains(Address) && !Weak)
    return access(atConstant(&S, Address), word(Address), Ty);
  Expr Zero{&B, B.getConstant(Ty, 0)};
  Expr Held = Zero.like(P.Memory.readNumber(Address, S.Bytes));
  if (!Weak)
    return Held.V;
  return notation::choose(
             {&B, createAnswer(B, "has " + Weak->Name, Type::getBool(), {})},
             Held, Zero)
      .V;
}

AddressRanges AccessEmitter::findDevices(const Site &S) const {
  AddressRange Hull =
      S.isVariable() ? getHull(P, S) : rangeAt(*P.getWord(*S.Operand), S.Bytes);
  if (S.isVariable() && origin::isAllocated(S.Operand->From))
    return {};
  AddressRanges Devices = intersect(P.Memory.Volatile, Hull);
  // An index may choose among the registers of one device.
  if (Hull.size() <= MaxBoundedBytes &&
      !(S.Operand->From & origin::Constants) && P.Memory.isDevice(Hull))
    Devices.insert(Hull);
  // A driver gets its registers by a pointer. Unless the user or the pointer's
  // type says otherwise, a proof allows for that.
  if (P.Opts.HeedsFirstContents && !P.Opts.seeksWitness() &&
      P.Memory.Volatile.empty() && S.Bytes > 1 && !S.IsSilent &&
      !S.Operand->IsPlainPointer && !(S.Operand->From & origin::Constants) &&
      Hull.contains(P.Machine.Peripherals) && !P.Machine.Peripherals.empty())
    include(Devices, P.Memory.findDevices(P.Machine.Peripherals));
  if (!S.Bases.empty())
    include(Devices, P.Memory.findDevices(Hull));
  return Devices;
}

/// Each address has a stream of values of its own.
Value *AccessEmitter::readDevice(const Site &S, Expr Address,
                                 Value *Otherwise) {
  AddressRanges Devices = findDevices(S);
  if (Devices.empty())
    return Otherwise;
  Type Ty = Otherwise->getType();
  Slot *Result = B.getFunction().createLocal(Ty, "read");
  B.createStore(Result, Otherwise);
  when(touches(Address, S.Bytes, Devices), [&] {
    Expr Counts = get(Scratch::Consumed);
    Expr Count{&B, B.createOp(Op::Read, {Counts.V, Address.V})};
    B.createStore(Variables[P.getIndex(Scratch::Consumed)],
                  B.createOp(Op::Write, {Counts.V, Address.V, (Count + 1).V}));
    B.createStore(Result, createAnswer(B, "device", Ty, {Address.V, Count.V}));
  });
  return B.createLoad(Result);
}

Expr AccessEmitter::load(const Site &S, Expr Address) {
  Value *Result = nullptr;
  if (std::optional<uint64_t> Known = P.getWord(*S.Operand)) {
    Address = word(*Known);
    checkValidity(S, Address);
    Result = loadFromConstant(S, *Known);
  } else if (!S.Addresses.isEmpty()) {
    checkAddress(S, Address);
    Result = loadFromVariable(S, Address);
  }
  Result = Result ? readDevice(S, Address, Result)
                  : choose(UnreachedLoad, Type::getBits(8 * S.Bytes)).V;
  observe(S, Address, {&B, Result});
  return {&B, Result};
}

void AccessEmitter::store(const Site &S, Expr Address, Expr Stored) {
  if (std::optional<uint64_t> Known = P.getWord(*S.Operand)) {
    AddressRange Bytes = rangeAt(*Known, S.Bytes);
    if (overlaps(P.Memory.ReadOnly, Bytes)) {
      B.createAssert(B.getBool(false), "store to read-only memory",
                     AssertKind::Pointer);
      B.createAbort();
      return;
    }
    Address = word(*Known);
    checkValidity(S, Address);
    if (!P.Memory.isDevice(Bytes))
      access(atConstant(&S, *Known), Address, {}, Stored.V);
  } else if (!S.Addresses.isEmpty()) {
    checkAddress(S, Address);
    Reach Split = getReach(S);
    SmallVector<Candidate, 2> Candidates;
    if (const AddressRanges &Part = Split.Memory; !Part.empty())
      Candidates.push_back(
          {Objects.getMemory(), {}, listChoices(P, S, Part), Part});
    if (const AddressRanges &Part = Split.Stack; !Part.empty())
      Candidates.push_back({Stack,
                            Joint.ExposesStack
                                ? liesWithin(Address, 1, Part)
                                : liesWithinRange(Address, 1, StackRegion),
                            listChoices(P, S, Part), Part});
    if (!Candidates.empty())
      access(Candidates, Address, {}, Stored.V);
  }
  observe(S, Address, Stored);
}
