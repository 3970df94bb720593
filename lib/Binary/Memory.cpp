//===- Memory.cpp - Bytes as slots and arrays -----------------------------===//

#include "Memory.h"
#include "Reach.h"
#include "ts/Binary/Places.h"
#include "ts/IR/Effects.h"
#include "ts/SMT/ArrayValue.h"

using namespace ts;
using namespace ts::binary;
using namespace ts::machine;

static constexpr size_t MaxChoices = 64;
static constexpr Type ByteArray =
    Type::getArray(Type::getBits(32), Type::getBits(8));

static std::optional<std::vector<uint32_t>>
listChoices(const Site &S, const AddressRanges &Part) {
  return listAddresses(S, Part, MaxChoices);
}

/// Visits each constant address of each access in \p R outside read-only
/// memory, and each part of memory that an access needs an array for.
static void
surveyAccesses(const Routine &R,
               function_ref<void(const Site &, AddressRange)> VisitCell,
               function_ref<void(const Site &, AddressRange)> VisitIndexed) {
  for (const Site &S : R.Sites) {
    if (!S.isAccess() || !S.Operand)
      continue;
    if (std::optional<uint32_t> Address = S.Operand->getWord()) {
      if (!R.Owner.File.ReadOnly.contains(*Address))
        VisitCell(S, rangeAt(*Address, S.Bytes));
      continue;
    }
    for (const AddressRanges *Part : {&S.Reached.Stack, &S.Reached.Memory}) {
      if (auto Choices = listChoices(S, *Part))
        for (uint32_t Address : *Choices)
          VisitCell(S, rangeAt(Address, S.Bytes));
      else
        for (AddressRange Piece : *Part)
          VisitIndexed(S, Piece);
    }
  }
}

/// Whether memory has to be a global array, for recursive functions to use.
static bool sharesMemory(const Program &P) {
  bool Shares = false;
  auto Visit = [&](const Site &, AddressRange Bytes) {
    Shares |= !StackRegion.contains(Bytes);
  };
  for (const Routine &R : llvm::drop_begin(P.Routines)) {
    surveyAccesses(R, Visit, Visit);
    for (const Site &S : R.Sites)
      Shares |= S.TheKind == Site::Exit && P.Opts.ObservesFinalMemory;
  }
  return Shares;
}

void Footprint::add(const Program &P) {
  auto Record = [](AddressRanges &Used, AddressRanges &Changed) {
    return [&](const Site &S, AddressRange Bytes) {
      Used.insert(Bytes);
      if (S.TheKind == Site::Store && !StackRegion.contains(Bytes))
        Changed.insert(Bytes);
    };
  };
  for (const Routine &R : P.Routines)
    surveyAccesses(R, Record(Viewed, Written), Record(Indexed, Overwritten));
  if (sharesMemory(P))
    include(Indexed, getCommonMemory());
  UsesFloats |= P.UsesFloats;
}

Expr InputTable::get(IRBuilder &B, const std::string &Name, Type Ty) {
  Value *&V = Values[Name];
  if (!V) {
    V = B.createInput(Placeholders.createGlobal(Ty, Name));
    V->setName(B.getFunction().getModule().save(Name));
  }
  return {&B, V};
}

void InputTable::declareUsed(Module &M) const {
  Function &F = M.getEntry();
  std::vector<Value *> Replacements(F.getNumIds());
  for (Instruction *I : F.collect(Opcode::Input)) {
    Value *Load = Replacements[I->getId()] = IRBuilder::before(*I).createLoad(
        M.createGlobal(I->getType(), I->getSlot()->getName()));
    Load->setName(I->getName());
    I->erase();
  }
  F.replaceUses(Replacements);
}

AddressRange InputTable::getUnit(uint32_t Address) const {
  for (unsigned Size : {4, 2})
    if (uint32_t Start = Address & -Size;
        Names.findSymbolAt(Start, /*IsCode=*/false) ==
        Names.findSymbolAt(Start + Size - 1, /*IsCode=*/false))
      return rangeAt(Start, Size);
  return rangeAt(Address, 1);
}

static std::vector<AddressRange> listUnits(const InputTable &Inputs,
                                           const AddressRanges &Set) {
  std::vector<AddressRange> Units;
  for (AddressRange Part : Set)
    for (uint64_t Next = Part.start(); Next < Part.end();) {
      AddressRange Unit = Inputs.getUnit(Next);
      if (Units.empty() || Units.back() != Unit)
        Units.push_back(Unit);
      // An access may wrap around the end of memory.
      Next += Unit.end() - uint32_t(Next);
    }
  return Units;
}

static AddressRange overlapOf(AddressRange A, AddressRange B) {
  return {std::max(A.start(), B.start()), std::min(A.end(), B.end())};
}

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

Expr MemoryLowering::slice(Expr V, AddressRange Whole,
                           AddressRange Part) const {
  uint64_t Low = P.File.isBigEndian() ? Whole.end() - Part.end()
                                      : Part.start() - Whole.start();
  return extract(V, 8 * Low, 8 * Part.size());
}

Expr MemoryLowering::insert(Expr V, AddressRange Whole, AddressRange Part,
                            Expr New) const {
  if (Part == Whole)
    return New;
  uint64_t Low = P.File.isBigEndian() ? Whole.end() - Part.end()
                                      : Part.start() - Whole.start();
  int64_t Mask = llvm::maskTrailingOnes<uint64_t>(8 * Part.size()) << 8 * Low;
  return (V & ~Mask) | extend(New, V.getWidth()) << 8 * Low;
}

Expr MemoryLowering::readArray(Expr Array, Expr Address, unsigned Bytes) {
  SmallVector<Expr, 4> Parts;
  for (unsigned I = 0; I < Bytes; ++I)
    Parts.push_back({&B, B.createOp(Op::Read, {Array.V, (Address + I).V})});
  if (P.File.isBigEndian())
    std::ranges::reverse(Parts);
  return concatenate(Parts);
}

Expr MemoryLowering::writeArray(Expr Array, Expr Address, Expr Stored) {
  unsigned Bytes = Stored.getWidth() / 8;
  for (unsigned I = 0; I < Bytes; ++I) {
    Expr Byte = slice(Stored, {0, Bytes}, rangeAt(I, 1));
    Array.V = B.createOp(Op::Write, {Array.V, (Address + I).V, Byte.V});
  }
  return Array;
}

void MemoryLowering::when(Expr Condition, function_ref<void()> Body) {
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

Expr MemoryLowering::getInitial(AddressRange Bytes) {
  Expr Result{&B, B.getConstant(Type::getBits(8 * Bytes.size()), 0)};
  if (R.IsRecursive)
    return Result;
  for (uint64_t Next = Bytes.start(); Next < Bytes.end();) {
    AddressRange Unit = Inputs.getUnit(Next);
    Type Ty = Type::getBits(8 * Unit.size());
    Expr Whole = Inputs.get(B, nameData(Inputs.Names, Unit.start()), Ty);
    if (P.Opts.StartsFromImage)
      for (AddressRange Part : intersect(P.File.Writable, Unit))
        Whole = insert(
            Whole, Unit, Part,
            {&B, B.getConstant(Type::getBits(8 * Part.size()),
                               P.File.readNumber(Part.start(), Part.size()))});
    // An access may wrap around the end of memory.
    Unit = rangeAt(Next - uint32_t(Next - Unit.start()), Unit.size());
    AddressRange Part = overlapOf(Unit, Bytes);
    Result = insert(Result, Bytes, Part, slice(Whole, Unit, Part));
    Next = Unit.end();
  }
  return Result;
}

std::vector<AddressRange> MemoryLowering::getFinalUnits() const {
  if (!P.Opts.ObservesFinalMemory)
    return {};
  std::vector<AddressRange> Units = listUnits(Inputs, Joint.Written);
  if (P.Opts.Observed.empty())
    return Units;
  std::vector<AddressRange> Narrowed;
  for (AddressRange Unit : Units)
    llvm::append_range(Narrowed, intersect(P.Opts.Observed, Unit));
  return Narrowed;
}

void MemoryLowering::createViews() {
  bool IsShared = sharesMemory(P);
  if (IsShared)
    Unviewed = getCommonMemory();
  std::vector<AddressRange> Cells = getFinalUnits();
  surveyAccesses(
      R,
      [&](const Site &S, AddressRange Bytes) {
        if (S.TheKind == Site::Load || S.isVariable())
          Cells.push_back(Bytes);
      },
      [&](const Site &S, AddressRange Bytes) {
        if (S.TheKind == Site::Store && !StackRegion.contains(Bytes))
          Unviewed.insert(Bytes);
      });

  Function &F = B.getFunction();
  StackArray = F.createLocal(ByteArray, "stack");
  MemoryArray = F.getModule().findGlobal("memory+now");
  if (!MemoryArray)
    MemoryArray = IsShared
                      ? F.getModule().createShadow(ByteArray, "memory+now", 0)
                      : F.createLocal(ByteArray, "memory");
  for (AddressRange Bytes : Cells) {
    if (Unviewed.contains(Bytes))
      continue;
    Slot *&View = Views[{Bytes.start(), Bytes.size()}];
    if (View)
      continue;
    std::string Name = nameData(Inputs.Names, Bytes.start());
    View = F.createLocal(Type::getBits(8 * Bytes.size()), Name);
    B.createStore(View, getInitial(Bytes).V);
  }
}

/// The bytes that have inputs of their own replace those of the array's input.
void MemoryLowering::fillArray(bool OfStack) {
  AddressRanges Held = OfStack ? intersect(Joint.Indexed, StackRegion)
                               : elf::subtract(Joint.Indexed, StackRegion);
  if (Held.empty())
    return;
  AddressRanges Named = Joint.Viewed;
  bool Fits = true;
  if (P.Opts.StartsFromImage && !OfStack) {
    AddressRanges Data;
    for (AddressRange Part : Held)
      include(Data, intersect(P.File.Writable, Part));
    Fits = countBytes(Data) <= MaxCopiedBytes;
    if (Fits)
      include(Named, Data);
  }
  Expr Array = Inputs.get(B, OfStack ? "stack" : "memory", ByteArray);
  for (AddressRange Unit : listUnits(Inputs, Named))
    if (elf::overlaps(Held, Unit))
      Array = writeArray(Array, word(Unit.start()), getInitial(Unit));
  B.createStore(OfStack ? StackArray : MemoryArray, Array.V);
  when({&B, B.getBool(!Fits)},
       [&] { createUnsupported(B, "there is too much data for -init=image"); });
}

MemoryLowering::MemoryLowering(const Routine &R, const Footprint &Joint,
                               InputTable &Inputs, IRBuilder &B)
    : R(R), P(R.Owner), Joint(Joint), Inputs(Inputs), B(B) {
  createViews();
  if (R.IsRecursive)
    return;
  fillArray(/*OfStack=*/true);
  fillArray(/*OfStack=*/false);
}

Expr MemoryLowering::loadAt(uint32_t Address, unsigned Bytes) {
  if (auto View = Views.find({Address, Bytes}); View != Views.end())
    return get(View->second);
  return readArray(get(MemoryArray), word(Address), Bytes);
}

void MemoryLowering::storeAt(uint32_t Address, Expr Stored) {
  AddressRange Bytes = rangeAt(Address, Stored.getWidth() / 8);
  for (auto View = Views.lower_bound({Address - std::min(Address, 3u), 0});
       View != Views.end() && View->first.first < Bytes.end(); ++View) {
    AddressRange Seen = rangeAt(View->first.first, View->first.second);
    if (!Seen.intersects(Bytes))
      continue;
    AddressRange Part = overlapOf(Seen, Bytes);
    B.createStore(
        View->second,
        insert(get(View->second), Seen, Part, slice(Stored, Bytes, Part)).V);
  }
  if (Slot *Array = getArray(Address); elf::overlaps(Joint.Indexed, Bytes))
    B.createStore(Array, writeArray(get(Array), word(Address), Stored).V);
}

/// The last choice is the default, as the address is known to be one of them.
static Expr chooseByAddress(Expr Address, ArrayRef<uint32_t> Choices,
                            function_ref<Expr(uint32_t)> ValueAt) {
  if (Choices.size() == 1)
    return ValueAt(Choices[0]);
  size_t Half = Choices.size() / 2;
  Expr Low = chooseByAddress(Address, Choices.take_front(Half), ValueAt),
       High = chooseByAddress(Address, Choices.drop_front(Half), ValueAt);
  return choose(ult(Address, Choices[Half]), Low, High);
}

Expr MemoryLowering::loadFromFile(const Site &S, Expr Address) {
  const AddressRanges &Part = S.Reached.ReadOnly;
  Type Ty = Type::getBits(8 * S.Bytes);
  if (auto Choices = listAddresses(S, Part, MaxTableEntries))
    return Choices->empty()
               ? Expr()
               : chooseByAddress(Address, *Choices, [&](uint32_t Known) {
                   return Expr{&B, B.getConstant(
                                       Ty, P.File.readNumber(Known, S.Bytes))};
                 });
  ArrayValue Contents;
  for (AddressRange Piece : Part)
    for (uint64_t Next = Piece.start(); Next < Piece.end(); ++Next)
      Contents.Elements.emplace_back(Next, P.File.readByte(Next));
  return readArray({&B, B.getConstant(ByteArray, Contents.pack(ByteArray))},
                   Address, S.Bytes);
}

Expr MemoryLowering::loadWithin(const Site &S, const AddressRanges &Part,
                                Expr Address) {
  auto Choices = listChoices(S, Part);
  if (!Choices)
    return readArray(get(getArray(Part[0].start())), Address, S.Bytes);
  if (Choices->empty())
    return {};
  return chooseByAddress(Address, *Choices, [&](uint32_t Known) {
    return loadAt(Known, S.Bytes);
  });
}

void MemoryLowering::storeWithin(const Site &S, const AddressRanges &Part,
                                 Expr Address, Expr Stored, Expr Happens) {
  if (auto Choices = listChoices(S, Part)) {
    for (uint32_t Known : *Choices)
      storeAt(Known,
              choose(eq(Address, Known), Stored, loadAt(Known, S.Bytes)));
    return;
  }
  Slot *Array = getArray(Part[0].start());
  Expr Old = get(Array), New = writeArray(Old, Address, Stored);
  New = choose(Happens, New, Old);
  B.createStore(Array, New.V);
  for (auto [Seen, View] : Views) {
    AddressRange Bytes = rangeAt(Seen.first, Seen.second);
    if (!elf::overlaps(Part, Bytes))
      continue;
    Expr Fresh = get(View);
    for (AddressRange Piece : intersect(Part, Bytes))
      Fresh = insert(Fresh, Bytes, Piece,
                     readArray(New, word(Piece.start()), Piece.size()));
    B.createStore(View, Fresh.V);
  }
}

void MemoryLowering::checkAddress(const Site &S, Expr Address) {
  origin::Set From = S.Operand->From;
  AddressRange Hull = getHull(S);
  bool IsAllocated = origin::isAllocated(From);
  if (IsAllocated && From & origin::Heap && Hull.intersects(NullBlock))
    B.createAssert((~liesWithin(Address, 1, NullBlock)).V,
                   "null pointer dereferenced");

  // The stack, the heap and the rest of memory are disjoint objects.
  auto AssumeOutside = [&](AddressRange Region) {
    if (Hull.intersects(Region))
      B.createAssume((~liesWithin(Address, 1, Region)).V);
  };
  bool UsesHeap = elf::overlaps(Joint.Viewed, HeapRegion) ||
                  elf::overlaps(Joint.Indexed, HeapRegion);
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
    Unmodelled = elf::subtract(Unmodelled, Part);
  Expr Strays = touches(Address, S.Bytes, Unmodelled);
  if (!S.Reached.ReadOnly.contains(Hull))
    Strays = Strays | (touches(Address, S.Bytes, S.Reached.ReadOnly) &
                       ~liesWithin(Address, S.Bytes, S.Reached.ReadOnly));
  when(Strays, [&] {
    createUnsupported(B, "this load may leave the constants of the file");
  });
}

void MemoryLowering::observe(const Site &S, Expr Address, Expr Data) {
  if (S.IsSilent || P.Opts.ObservesFinalMemory)
    return;
  AddressRanges Observed = elf::subtract(P.Opts.Observed, StackRegion);
  if (S.isVariable())
    Observed = origin::isAllocated(S.Operand->From)
                   ? AddressRanges()
                   : intersect(Observed, getHull(S));
  when(touches(Address, S.Bytes, Observed), [&] {
    createEvent(B, S.TheKind == Site::Load ? ReadEvent : WriteEvent,
                {Address.V, Data.V});
  });
}

Expr MemoryLowering::load(const Site &S, Expr Address) {
  Type Ty = Type::getBits(8 * S.Bytes);
  Expr Result;
  if (std::optional<uint32_t> Known = S.Operand->getWord()) {
    Address = word(*Known);
    Result =
        P.File.ReadOnly.contains(*Known)
            ? Expr{&B, B.getConstant(Ty, P.File.readNumber(*Known, S.Bytes))}
            : loadAt(*Known, S.Bytes);
  } else if (!S.Addresses.isEmpty()) {
    checkAddress(S, Address);
    auto Prefer = [&](const AddressRanges &Part, Expr There) {
      if (There.V)
        Result = Result.V ? choose(liesWithin(Address, 1, Part), There, Result)
                          : There;
    };
    Result = loadWithin(S, S.Reached.Memory, Address);
    Prefer(S.Reached.ReadOnly, loadFromFile(S, Address));
    Prefer(S.Reached.Stack, loadWithin(S, S.Reached.Stack, Address));
  }
  if (!Result.V) {
    Result = {&B, B.createHavoc(Ty)};
    Result.V->setName(UnreachedLoad);
  }
  observe(S, Address, Result);
  return Result;
}

void MemoryLowering::store(const Site &S, Expr Address, Expr Stored) {
  if (std::optional<uint32_t> Known = S.Operand->getWord()) {
    if (elf::overlaps(P.File.ReadOnly, rangeAt(*Known, S.Bytes))) {
      B.createAssert(B.getBool(false), "store to read-only memory");
      B.createAbort();
      return;
    }
    Address = word(*Known);
    storeAt(*Known, Stored);
  } else if (!S.Addresses.isEmpty()) {
    checkAddress(S, Address);
    const Reach &Parts = S.Reached;
    Expr IsOnStack = Parts.Stack.empty() || Parts.Memory.empty()
                         ? Expr{&B, B.getBool(Parts.Memory.empty())}
                         : liesWithin(Address, 1, StackRegion);
    storeWithin(S, Parts.Stack, Address, Stored, IsOnStack);
    storeWithin(S, Parts.Memory, Address, Stored, ~IsOnStack);
  }
  observe(S, Address, Stored);
}

void MemoryLowering::observeFinalContents() {
  if (!P.Opts.ObservesFinalMemory)
    return;
  for (AddressRange Unit : getFinalUnits())
    createEvent(B, "final " + nameData(Inputs.Names, Unit.start()),
                loadAt(Unit.start(), Unit.size()).V);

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
  Expr Byte = readArray(get(MemoryArray), Address, 1);
  createEvent(B, FinalByteEvent,
              {Address.V, choose(liesWithin(Address, 1, Rest), Byte, 0).V});
}
