//===- SharedPointers.cpp - A pair of programs with pointers --------------===//

#include "SharedPointers.h"
#include "MemoryExample.h"
#include "OutsideCalls.h"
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
  return M.Memory &&
         (Name == SharedLayout::MemoryName ||
          M.findObject(Name.split('.').first) || M.findObject(Name));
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

static std::optional<BigInt> placeBlock(unsigned PointerWidth, StringRef Name,
                                        ArrayRef<BigInt> Arguments) {
  bool IsLocal = Name.starts_with(SharedLayout::LocalName);
  if (!IsLocal && !Name.starts_with(SharedLayout::BlockName))
    return std::nullopt;
  return getBlockAddress(PointerWidth, IsLocal, Arguments.front())
      .wrapSigned(PointerWidth);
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
                       "are not known, so a read past one is no failure");
  if (!Globals.empty())
    Notes.push_back("these lie in the caller's memory, where pointers and "
                    "functions with no body reach them: " +
                    llvm::join(Globals, ", "));
  for (Side S : BothSides)
    for (const std::string &Name : Layout.Unmatched[S])
      Notes.push_back(quote(Name) + " is not compared, as only the " +
                      getName(S).str() + " side has it");
}

Error ts::sharePointers(ProgramPair &Programs, const CompareOptions &Options,
                        ArrayRef<Stub> Stubs, bool KeepsInitialBytes) {
  Module &Old = *Programs.Modules[Original], &New = *Programs.Modules[Patched];
  Expected<Dialect> Rules = Options.Common.Compilation.parseDialect();
  if (!Rules)
    return Rules.takeError();
  bool IsObserved = Options.Observed.empty() ||
                    llvm::any_of(Options.Observed, [&](StringRef Name) {
                      return namesMemory(Old, Name) || namesMemory(New, Name);
                    });
  SharedLayout Layout;
  if (Error E = lowerSharedMemory(
                    {&Old, &New},
                    {Rules->Checks.Pointer ? BrokenRule::Fails
                                           : BrokenRule::IsUnsupported,
                     KeepsInitialBytes,
                     [&](StringRef Name) { return findReach(Stubs, Name); }})
                    .moveInto(Layout))
    return E;

  equiv::Options &Question = Programs.Question;
  std::string Name = SharedLayout::MemoryName.str();
  if (Layout.IsUsed && IsObserved)
    Question.Results->push_back({Name, Name});
  Type Memory = Old.findGlobal(Name)->getType();
  Question.AdaptInput = std::bind_front(adaptInput, Layout, Memory);
  Question.FixAnswer =
      std::bind_front(placeBlock, Memory.getIndex().getWidth());
  if (!Layout.PointerArguments.empty())
    Question.MayBeOutOfBounds = [Memory](Type Array, const BigInt &Address) {
      return Array == Memory && Address >= Page / 2 &&
             Address < NumPages * Page;
    };
  Question.ReviewExample = std::bind_front(reviewMemoryExample, Layout);
  addNotes(Layout, Programs.Notes);
  return Error::success();
}
