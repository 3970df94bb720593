//===- Accesses.cpp - From addresses to objects and offsets ---------------===//

#include "Accesses.h"
#include "Reach.h"
#include "ts/Binary/Places.h"
#include "ts/IR/Effects.h"

using namespace ts;
using namespace ts::binary;
using namespace ts::notation;

/// Whether \p Bytes bytes at \p Address all lie within one range of \p Set.
static Expr liesWithin(Expr Address, unsigned Bytes,
                       ArrayRef<AddressRange> Set) {
  Expr Result{Address.Builder, Address.Builder->getBool(false)};
  for (AddressRange Part : Set)
    if (Part.size() >= Bytes)
      Result = Result | ule(Address - Part.start(), Part.size() - Bytes);
  return Result;
}

static Expr liesWithin(Expr Address, unsigned Bytes, const AddressRanges &Set) {
  return liesWithin(Address, Bytes,
                    SmallVector<AddressRange>(Set.begin(), Set.end()));
}

static Expr touches(Expr Address, unsigned Bytes, const AddressRanges &Set) {
  Expr Result{Address.Builder, Address.Builder->getBool(false)};
  for (AddressRange Part : Set)
    Result =
        Result | ule(Address - (Part.start() - (Bytes - 1)),
                     std::min<uint64_t>(Part.size() + Bytes - 2, UINT32_MAX));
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

std::vector<AddressRange> AccessEmitter::getFinalUnits() const {
  if (!P.Opts.ObservesFinalMemory)
    return {};
  std::vector<AddressRange> Units = Objects.Inputs.listUnits(Joint.Written);
  if (P.Opts.Observed.empty())
    return Units;
  std::vector<AddressRange> Narrowed;
  for (AddressRange Unit : Units)
    llvm::append_range(Narrowed, intersect(P.Opts.Observed, Unit));
  return Narrowed;
}

void AccessEmitter::checkAddress(const Site &S, Expr Address) {
  origin::Set From = S.Operand->From;
  AddressRange Hull = getHull(S);
  bool IsAllocated = origin::isAllocated(From);
  if (IsAllocated && From & origin::Heap && Hull.intersects(NullBlock))
    B.createAssert((~liesWithin(Address, 1, NullBlock)).V,
                   "null pointer dereferenced", AssertKind::Pointer);

  // The stack, the heap and the rest of memory are disjoint objects.
  auto AssumeOutside = [&](AddressRange Region) {
    if (Hull.intersects(Region))
      B.createAssume((~liesWithin(Address, 1, Region)).V);
  };
  bool UsesHeap =
      overlaps(Joint.Viewed, HeapRegion) || overlaps(Joint.Indexed, HeapRegion);
  bool HasChoices = listChoices(S, S.Reached.Memory).has_value();
  if (!(From & (origin::Frames | origin::Heap)) && (UsesHeap || HasChoices))
    AssumeOutside(HeapRegion);
  if (From == origin::Heap && !HeapRegion.contains(Hull))
    B.createAssume(liesWithin(Address, S.Bytes, HeapRegion).V);
  // With arrays this goes without saying, as the stack has its own.
  if (!(From & origin::Frames) && HasChoices)
    AssumeOutside(StackRegion);

  if (From & origin::Frames && !S.Reached.Stack.contains(Hull)) {
    Expr Fits = liesWithin(Address, S.Bytes, S.Reached.Stack);
    if (From & origin::Heap)
      Fits = Fits | liesWithin(Address, S.Bytes, HeapRegion);
    if (!IsAllocated)
      Fits = Fits |
             ~liesWithin(Address, 1,
                         AddressRange(HeapRegion.start(), StackRegion.end()));
    when(~Fits, [&] {
      if (S.TheKind == Site::Store)
        when(touches(Address, S.Bytes, getSaves(S)),
             [&] { createEvent(B, "overwrite saved registers", {}); });
      createUnsupported(B, "this access may leave its stack frame");
    });
  }

  if (S.TheKind == Site::Load && Hull != AllMemory)
    when(touches(Address, S.Bytes, intersect(P.File.Unresolved, Hull)),
         [&] { createUnsupported(B, UnresolvedLoad); });

  AddressRanges Unmodelled = getFileReads(P, S);
  for (AddressRange Part : S.Reached.ReadOnly)
    Unmodelled = subtract(Unmodelled, Part);
  Expr Strays = touches(Address, S.Bytes, Unmodelled);
  if (!S.Reached.ReadOnly.contains(Hull))
    Strays = Strays | (touches(Address, S.Bytes, S.Reached.ReadOnly) &
                       ~liesWithin(Address, S.Bytes, S.Reached.ReadOnly));
  when(Strays, [&] {
    createUnsupported(B, "this load may leave the constants of the file");
  });
}

void AccessEmitter::observe(const Site &S, Expr Address, Expr Data) {
  if (S.IsSilent || P.Opts.ObservesFinalMemory)
    return;
  AddressRanges Observed = subtract(P.Opts.Observed, StackRegion);
  if (S.isVariable())
    Observed = origin::isAllocated(S.Operand->From)
                   ? AddressRanges()
                   : intersect(Observed, getHull(S));
  when(touches(Address, S.Bytes, Observed), [&] {
    createEvent(B, S.TheKind == Site::Load ? ReadEvent : WriteEvent,
                {Address.V, Data.V});
  });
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
                      [&](uint32_t Known) { return Known - C.In.Base; });
  }
  Instruction *I =
      Stored ? B.createStoreTo(Pointer, Stored) : B.createLoadFrom(Pointer, Ty);
  Objects.Plan.Parts[I] = std::move(Parts);
  return I;
}

/// \returns null if the address can be nowhere.
Value *AccessEmitter::loadFromVariable(const Site &S, Expr Address) {
  SmallVector<Candidate, 3> Candidates;
  auto Add = [&](const Area &In, const AddressRanges &Part,
                 std::optional<std::vector<uint32_t>> Choices) {
    if (!Choices || !Choices->empty())
      Candidates.push_back(
          {In, Candidates.empty() ? Expr() : liesWithin(Address, 1, Part),
           std::move(Choices), Part});
  };
  Add(Objects.getMemory(), S.Reached.Memory, listChoices(S, S.Reached.Memory));
  for (AddressRange Piece : S.Reached.ReadOnly) {
    AddressRanges Table;
    Table.insert(Piece);
    Add(Objects.getTable(Piece), Table,
        listAddresses(S, Table, MaxTableEntries));
  }
  Add(Stack, S.Reached.Stack, listChoices(S, S.Reached.Stack));
  return Candidates.empty()
             ? nullptr
             : access(Candidates, Address, Type::getBits(8 * S.Bytes));
}

Expr AccessEmitter::load(const Site &S, Expr Address) {
  Type Ty = Type::getBits(8 * S.Bytes);
  Value *Result = nullptr;
  if (std::optional<uint32_t> Known = S.Operand->getWord()) {
    Address = word(*Known);
    if (P.File.ReadOnly.contains(*Known))
      Result = B.getConstant(Ty, P.File.readNumber(*Known, S.Bytes));
    else
      Result = access(atConstant(*Known), Address, Ty);
  } else if (!S.Addresses.isEmpty()) {
    checkAddress(S, Address);
    Result = loadFromVariable(S, Address);
  }
  if (!Result) {
    Result = B.createHavoc(Ty);
    Result->setName(UnreachedLoad);
  }
  observe(S, Address, {&B, Result});
  return {&B, Result};
}

void AccessEmitter::store(const Site &S, Expr Address, Expr Stored) {
  if (std::optional<uint32_t> Known = S.Operand->getWord()) {
    if (overlaps(P.File.ReadOnly, rangeAt(*Known, S.Bytes))) {
      B.createAssert(B.getBool(false), "store to read-only memory",
                     AssertKind::Pointer);
      B.createAbort();
      return;
    }
    Address = word(*Known);
    access(atConstant(*Known), Address, {}, Stored.V);
  } else if (!S.Addresses.isEmpty()) {
    checkAddress(S, Address);
    SmallVector<Candidate, 2> Candidates;
    if (const AddressRanges &Part = S.Reached.Memory; !Part.empty())
      Candidates.push_back(
          {Objects.getMemory(), {}, listChoices(S, Part), Part});
    if (const AddressRanges &Part = S.Reached.Stack; !Part.empty())
      Candidates.push_back({Stack, liesWithin(Address, 1, StackRegion),
                            listChoices(S, Part), Part});
    if (!Candidates.empty())
      access(Candidates, Address, {}, Stored.V);
  }
  observe(S, Address, Stored);
}

void AccessEmitter::observeFinalContents() {
  if (!P.Opts.ObservesFinalMemory)
    return;
  for (AddressRange Unit : getFinalUnits())
    createEvent(B, "final " + nameData(Objects.Inputs.Names, Unit.start()),
                access(atConstant(Unit.start()), word(Unit.start()),
                       Type::getBits(8 * Unit.size())));

  AddressRanges Rest;
  for (AddressRange Part : Joint.Overwritten)
    if (P.Opts.Observed.empty())
      Rest.insert(Part);
    else
      include(Rest, intersect(P.Opts.Observed, Part));
  if (Rest.empty())
    return;
  // The observer picks any one address.
  Expr Address{&B, createAnswer(B, "inspected address", Type::getBits(32), {})};
  Expr Byte{&B,
            access(Candidate{Objects.getMemory()}, Address, Type::getBits(8))};
  createEvent(B, FinalByteEvent,
              {Address.V, choose(liesWithin(Address, 1, Rest), Byte, 0).V});
}
