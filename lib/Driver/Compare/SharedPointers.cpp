//===- SharedPointers.cpp - A pair of programs with pointers --------------===//

#include "SharedPointers.h"
#include "MemoryExample.h"
#include "OutsideCalls.h"
#include "ts/Frontend/C/Comparison.h"
#include "ts/IR/IRBuilder.h"
#include "ts/SMT/ArrayValue.h"
#include "ts/Support/Text.h"
#include "llvm/ADT/StringExtras.h"

using namespace ts;
using namespace ts::equiv;

bool ts::widenRequest(const ProgramPair &Programs, c::CompileOptions &Request) {
  bool Matters = false;
  for (Side S : BothSides) {
    const Module &M = *Programs.Modules[S], &Twin = *Programs.Modules[other(S)];
    if (mayTakePointers(M) && !std::exchange(Request.TakesPointers, true))
      Matters |= !M.globals().empty() || !Twin.globals().empty();
    for (const Object *O : M.objects())
      if ((O->isWritable() || (!O->Code && !O->Bytes)) &&
          !llvm::is_contained(Request.InMemory, O->getName())) {
        Request.InMemory.push_back(O->getName().str());
        Matters |= !Twin.findObject(O->getName());
      }
  }
  return Matters;
}

bool ts::namesMemory(const Module &M, StringRef Name) {
  return M.Memory && (Name == SharedLayout::MemoryName || M.findObject(Name));
}

/// Random pointers get a few pages, so that they often alias.
static constexpr int64_t Page = 4096, NumPages = 6;

static int64_t choosePointer(const BigInt &Drawn) {
  static constexpr int64_t Choices[] = {0,        Page,     2 * Page, 3 * Page,
                                        4 * Page, Page + 8, Page + 4, 5 * Page};
  return Choices[Drawn.wrapUnsigned(3).getSmall()];
}

/// In a run, each block and each lent local lies far from all else.
static BigInt getBlockAddress(unsigned PointerWidth, bool IsLocal,
                              const BigInt &Number) {
  unsigned Spacing = PointerWidth / 2 + 2, Zone = PointerWidth - 3;
  return (BigInt(IsLocal ? 3 : 2) << Zone) + (Number << Spacing);
}

/// Gives each place that a pointer may lead to some of the \p Random bytes.
static ArrayValue spreadBytes(const SharedLayout &Layout, unsigned PointerWidth,
                              const ArrayValue &Random) {
  SmallVector<int64_t> Starts;
  for (int64_t Number = 1; Number < NumPages; ++Number)
    Starts.push_back(Number * Page);
  for (const SharedLayout::Place &P :
       ArrayRef(Layout.Places).take_front(NumPages))
    Starts.push_back(int64_t(P.Address));
  if (Layout.HoldsHeap)
    Starts.push_back(
        getBlockAddress(PointerWidth, /*IsLocal=*/false, 0).getSmall());

  // A byte in every four makes small integers, and a row of them a string. A
  // long row of letters also makes floats of like sizes.
  constexpr size_t LongRow = 160;
  bool IsLong = (Random.Default & 7) == 7 && !Random.Elements.empty();
  int64_t Stride = Random.Default % 2 ? 1 : 4;
  size_t Count = Random.Elements.size();
  ArrayValue Spread;
  for (auto [Turn, Start] : llvm::enumerate(Starts))
    for (size_t Index = 0; Index < (IsLong ? LongRow : Count); ++Index) {
      int64_t Byte = Random.Elements[(Index + Turn) % Count].second;
      Spread.Elements.emplace_back(
          Start + Stride * int64_t(Index),
          IsLong ? '?' + ((Byte + int64_t(Index / 5)) & 1) : Byte);
    }
  return Spread;
}

static BigInt adaptInput(const SharedLayout &Layout, Type Memory,
                         size_t Position, StringRef Name, const BigInt &Drawn) {
  if (llvm::is_contained(Layout.PointerArguments, Position))
    return choosePointer(Drawn);
  for (const SharedLayout::Place &P : Layout.Places)
    if (P.Input == Name && Drawn.isNumber())
      return int64_t(P.Address);
  if (Name != SharedLayout::MemoryName)
    return Drawn;
  return spreadBytes(Layout, Memory.getIndex().getWidth(),
                     ArrayValue::unpack(Drawn))
      .pack(Memory);
}

/// A solver's pointers may lie at the very ends of memory. This moves each to a
/// page of its own, with the bytes and the other pointers that are near it.
static void tidyInputs(const SharedLayout &Layout, Type Memory,
                       ArrayRef<StringRef> Names,
                       MutableArrayRef<BigInt> Inputs) {
  std::vector<BigInt> Anchors;
  auto Move = [&](const BigInt &Address) -> std::optional<BigInt> {
    for (auto [Number, Anchor] : llvm::enumerate(Anchors))
      if (BigInt Apart = normalize(Memory.getIndex(), Address - Anchor);
          Apart.abs() < Page / 2)
        return Apart + int64_t(Number + 1) * Page;
    return std::nullopt;
  };
  for (unsigned Position : Layout.PointerArguments) {
    BigInt &Pointer = Inputs[Position];
    if (Pointer.isZero())
      continue;
    if (!Move(Pointer))
      Anchors.push_back(Pointer);
    Pointer = *Move(Pointer);
  }
  BigInt &Bytes =
      Inputs[llvm::find(Names, SharedLayout::MemoryName) - Names.begin()];
  ArrayValue Moved = ArrayValue::unpack(Bytes);
  // Of two for one address, the later counts.
  std::ranges::stable_partition(Moved.Elements, [&](const auto &Element) {
    return !Move(Element.first);
  });
  for (int64_t &Address : llvm::make_first_range(Moved.Elements))
    Address = Move(Address).value_or(Address).getSmall();
  Bytes = Moved.pack(Memory);
}

/// A run frees only the bytes near the pointer.
static BigInt spoilBlock(Type Memory, const BigInt &Start, BigInt Bytes) {
  constexpr int64_t Length = 64, Spoilt = 0x5d;
  for (int64_t Done = 0; Done < Length; ++Done)
    Bytes = *writeElement(Bytes, normalize(Memory.getIndex(), Start + Done),
                          Spoilt);
  return Bytes;
}

static std::optional<BigInt> fixAnswer(Type Memory, StringRef Name,
                                       ArrayRef<BigInt> Arguments) {
  if (Name == SharedLayout::FreedName)
    return spoilBlock(Memory, Arguments[0], Arguments[1]);
  bool IsLocal = Name.starts_with(SharedLayout::LocalName);
  if (!IsLocal && !Name.starts_with(SharedLayout::BlockName))
    return std::nullopt;
  return getBlockAddress(Memory.getIndex().getWidth(), IsLocal, Arguments[0])
      .wrapSigned(Memory.getIndex().getWidth());
}

static void addNotes(const SharedLayout &Layout,
                     std::vector<std::string> &Notes) {
  SmallVector<std::string> Globals;
  for (const SharedLayout::Place &P : Layout.Places)
    if (P.TheKind == SharedLayout::Place::Global)
      Globals.push_back(quote(P.Name));
  if (Layout.HoldsHeap)
    Globals.emplace_back("the heap");
  if (Layout.IsUsed)
    Notes.emplace_back("the caller's pointers may be null or alias, but are "
                       "aligned; the sizes of its objects "
                       "are not known");
  if (!Globals.empty())
    Notes.push_back("these lie in the caller's memory, where pointers and "
                    "functions with no body reach them: " +
                    llvm::join(Globals, ", "));
  for (Side S : BothSides)
    for (const std::string &Name : Layout.Unmatched[S])
      Notes.push_back(quote(Name) + " is not compared, as only the " +
                      getName(S).str() + " side has it");
}

/// Has \p M leave the bytes of a shared global in a result named \p Name.
static void observeBytes(Module &M, const SharedLayout::Place &Global,
                         StringRef Name) {
  Slot *Memory = M.findGlobal(SharedLayout::MemoryName);
  Type Word = Memory->getType().getIndex();
  Slot *Result = M.createGlobal(Memory->getType(), Name);
  Result->Initializer = 0;
  for (Instruction *Ret : M.getEntry().collect(Opcode::Ret)) {
    IRBuilder B = IRBuilder::before(*Ret);
    Value *Start = B.getConstant(Word, int64_t(Global.Address)),
          *All = B.createLoad(Memory), *Own = B.createLoad(Result);
    if (!Global.Input.empty())
      Start = B.createLoad(M.findGlobal(Global.Input));
    for (uint64_t Done = 0; Done < Global.Size; ++Done) {
      Value *Index = B.getConstant(Word, int64_t(Done)),
            *Address = B.createOp(Op::Add, {Start, Index});
      Own = B.createOp(Op::Write,
                       {Own, Index, B.createOp(Op::Read, {All, Address})});
    }
    B.createStore(Result, Own);
  }
}

/// Makes results of the shared memory, or of those \p Objects in it that
/// -observe names.
static Error observeMemory(ProgramPair &Programs, const SharedLayout &Layout,
                           ArrayRef<std::string> Objects) {
  constexpr uint64_t MaxBytes = 1024;
  for (const std::string &Object : Objects) {
    std::string Name = Object;
    if (Object != SharedLayout::MemoryName) {
      auto Global =
          std::ranges::find(Layout.Places, Object, &SharedLayout::Place::Name);
      if (Global == Layout.Places.end() || Global->Size > MaxBytes)
        return llvm::createStringError(
            "to be observed alone, a global in memory such as " +
            quote(Object) +
            " must be writable on both sides, and have at most " +
            countOf(MaxBytes, "byte"));
      Name = "bytes(&" + Object + ")";
      for (std::unique_ptr<Module> &M : Programs.Modules)
        observeBytes(*M, *Global, Name);
    }
    Programs.Question.Results->push_back({Name, Name});
  }
  return Error::success();
}

Error ts::sharePointers(ProgramPair &Programs, const CompareOptions &Options,
                        ArrayRef<Stub> Stubs, SharingOptions Sharing) {
  Module &Old = *Programs.Modules[Original], &New = *Programs.Modules[Patched];
  Expected<Dialect> Rules = Options.Common.Compilation.parseDialect();
  if (!Rules)
    return Rules.takeError();
  std::vector<std::string> Observed;
  for (const std::string &Name : Options.Observed)
    if ((namesMemory(Old, Name) || namesMemory(New, Name)) &&
        !llvm::is_contained(Observed, Name))
      Observed.push_back(Name);
  Sharing.OnBrokenRule =
      Rules->Checks.Pointer ? BrokenRule::Fails : BrokenRule::IsUnsupported;
  Sharing.GetReach = [&](StringRef Name) { return findReach(Stubs, Name); };
  Sharing.OwnershipMark = c::WholeStruct;
  SharedLayout Layout;
  if (Error E = lowerSharedMemory({&Old, &New}, Sharing).moveInto(Layout))
    return E;

  equiv::Options &Question = Programs.Question;
  std::string Name = SharedLayout::MemoryName.str();
  if (Layout.IsUsed && Options.Observed.empty())
    Observed.push_back(Name);
  if (Error E = observeMemory(Programs, Layout, Observed))
    return E;
  if (std::string Count = SharedLayout::UnfreedName.str();
      Layout.CountsBlocks && Options.Observed.empty())
    Question.Results->push_back({Count, Count});
  Type Memory = Old.findGlobal(Name)->getType();
  Question.AdaptInput = std::bind_front(adaptInput, Layout, Memory);
  Question.TidyInputs = std::bind_front(tidyInputs, Layout, Memory);
  Question.FixAnswer = std::bind_front(fixAnswer, Memory);
  if (!Layout.PointerArguments.empty())
    Question.MayBeOutOfBounds = [Memory](Type Array, const BigInt &Address) {
      return Array == Memory && Address >= Page / 2 &&
             Address < NumPages * Page;
    };
  Question.ReviewExample = std::bind_front(reviewMemoryExample, Layout);
  addNotes(Layout, Programs.Notes);
  return Error::success();
}
