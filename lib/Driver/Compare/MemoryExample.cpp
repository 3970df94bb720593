//===- MemoryExample.cpp - Pointers and bytes, for people -----------------===//

#include "MemoryExample.h"
#include "ts/SMT/ArrayValue.h"
#include "llvm/ADT/StringExtras.h"
#include <set>

using namespace ts;
using namespace ts::equiv;

namespace {
class ExampleReviewer {
public:
  ExampleReviewer(const SharedLayout &Layout, Example &Run);
  std::string findDoubt() const;
  void describe();

private:
  using Place = SharedLayout::Place;
  /// Something that the addresses near it are named after.
  struct Landmark {
    std::string Name;
    uint64_t Address;
    /// Null for an argument.
    const Place *Object = nullptr;
  };

  const Landmark *findObjectAt(uint64_t Address) const;
  std::string spellAddress(uint64_t Address) const;
  std::string spellPointer(const BigInt &Described) const;
  /// The bytes of \p Memory that are not those of \p Other.
  std::vector<NamedValue> listBytes(const NamedValue &Memory,
                                    const BigInt &Other) const;
  std::vector<NamedValue> listChosenBytes(const NamedValue &Memory) const;
  void describeAt(size_t Position);
  bool mayDifferInPlacement() const;

  const SharedLayout &Layout;
  Example &Run;
  std::vector<Landmark> Landmarks;
  /// How many of these the run puts in the shared memory.
  unsigned NumBlocks = 0, NumLocals = 0;
};
} // namespace

static uint64_t toAddress(Type Ty, const BigInt &Number) {
  return Number.wrapUnsigned(std::min(Ty.getWidth(), 64U))
      .wrapSigned(64)
      .getSmall();
}

static bool isPointer(const NamedValue &V) {
  return V.Ty == Type::getBits(SharedLayout::PointerWidth);
}

static std::string spellHex(uint64_t Number) {
  return "0x" + llvm::utohexstr(Number, /*LowerCase=*/true);
}

static std::string spellByte(const BigInt &Byte) {
  return llvm::toHex(uint8_t(Byte.getSmall()), /*LowerCase=*/true);
}

static void addRest(std::vector<NamedValue> &Rows, int64_t Byte) {
  Rows.push_back({.Name = Rows.empty() ? "all bytes" : "other bytes",
                  .Text = spellByte(Byte)});
}

static std::string spellSum(const std::string &Base, int64_t Offset) {
  return Offset == 0 ? Base
                     : Base + (Offset > 0 ? "+" : "") + std::to_string(Offset);
}

ExampleReviewer::ExampleReviewer(const SharedLayout &Layout, Example &Run)
    : Layout(Layout), Run(Run) {
  for (const Place &P : Layout.Places) {
    auto Given = std::ranges::find(Run.Inputs, P.Input, &NamedValue::Name);
    if (P.Input.empty())
      Landmarks.push_back({"&" + P.Name, P.Address, &P});
    else if (Given != Run.Inputs.end() && !Given->Ty.isArray())
      Landmarks.push_back({P.Input, toAddress(Given->Ty, Given->Value), &P});
  }
  for (const NamedValue &V : Run.Answers)
    for (auto [Stream, Word, Count] :
         {std::tuple(SharedLayout::BlockName, "block", &NumBlocks),
          {SharedLayout::LocalName, "local", &NumLocals}})
      if (StringRef(V.Name).starts_with(Stream))
        Landmarks.push_back(
            {Word + std::to_string(++*Count), toAddress(V.Ty, V.Value)});
  for (unsigned Position : Layout.PointerArguments)
    if (const NamedValue &Given = Run.Inputs[Position]; !Given.Value.isZero())
      Landmarks.push_back({Given.Name, toAddress(Given.Ty, Given.Value)});
}

auto ExampleReviewer::findObjectAt(uint64_t Address) const -> const Landmark * {
  auto Found = llvm::find_if(Landmarks, [&](const Landmark &L) {
    return L.Object && Address - L.Address < L.Object->Size;
  });
  return Found == Landmarks.end() ? nullptr : &*Found;
}

std::string ExampleReviewer::spellAddress(uint64_t Address) const {
  constexpr uint64_t Reach = 2048, ReachBack = 64;
  const Landmark *Nearest = findObjectAt(Address);
  uint64_t Least = Nearest ? 0 : Reach;
  for (const Landmark &L : Landmarks) {
    // What lies before a pointer is seldom its own.
    uint64_t Distance =
        L.Address - Address - 1 < ReachBack ? Reach - 1 : Address - L.Address;
    if (!L.Object && Distance < Least) {
      Nearest = &L;
      Least = Distance;
    }
  }
  return Nearest ? spellSum(Nearest->Name, int64_t(Address - Nearest->Address))
                 : spellHex(Address);
}

std::string ExampleReviewer::spellPointer(const BigInt &Described) const {
  uint64_t Low = toAddress(Type::getBits(64), Described);
  if (int64_t Number = (Described >> 64).getSmall())
    return spellSum(Layout.Constants[Number - 1], int64_t(Low));
  return Low == 0 ? "null" : spellAddress(Low);
}

std::vector<NamedValue> ExampleReviewer::listBytes(const NamedValue &Memory,
                                                   const BigInt &Other) const {
  constexpr uint64_t MaxGap = 4;
  Type Index = Memory.Ty.getIndex();
  ArrayValue Own = ArrayValue::unpack(Memory.Value),
             Theirs = ArrayValue::unpack(Other);
  std::set<uint64_t> Differing;
  for (const auto &[At, Byte] :
       llvm::concat<std::pair<int64_t, int64_t>>(Own.Elements, Theirs.Elements))
    if (readElement(Memory.Value, At) != readElement(Other, At))
      Differing.insert(toAddress(Index, At));

  std::vector<NamedValue> Rows;
  uint64_t Next = 0;
  for (uint64_t Address : Differing) {
    if (Rows.empty() || Address - Next >= MaxGap) {
      Rows.push_back({"bytes(" + spellAddress(Address) + ")"});
      Next = Address;
    }
    for (std::string &Text = Rows.back().Text; Next - 1 != Address; ++Next)
      Text +=
          (Text.empty() ? "" : " ") +
          spellByte(readElement(Memory.Value, normalize(Index, int64_t(Next))));
  }
  if (Own.Default != Theirs.Default)
    addRest(Rows, Own.Default);
  return Rows;
}

std::vector<NamedValue>
ExampleReviewer::listChosenBytes(const NamedValue &Memory) const {
  int64_t Rest = ArrayValue::unpack(Memory.Value).Default;
  std::vector<NamedValue> Rows = listBytes(Memory, Rest);
  addRest(Rows, Rest);
  return Rows;
}

/// \returns nothing unless \p V is a short array of bytes, and then zeros.
static std::string spellText(const NamedValue &V) {
  constexpr uint64_t MaxLength = 1 << 12;
  if (!V.Ty.isArray() || V.Ty.getWidth() != 8)
    return "";
  ArrayValue Bytes = ArrayValue::unpack(V.Value);
  std::string Text, Spelt;
  for (auto [At, Byte] : Bytes.Elements) {
    if (uint64_t(At) >= MaxLength)
      return "";
    Text.resize(std::max<size_t>(Text.size(), At + 1));
    Text[At] = char(Byte);
  }
  llvm::raw_string_ostream OS(Spelt);
  if (Bytes.Default == 0)
    (OS << '"').write_escaped(Text) << '"';
  return Spelt;
}

/// Takes the memory out of \p O, if it has that.
static std::optional<NamedValue> takeMemory(Observation &O) {
  auto Held = std::ranges::find(O.Data, SharedLayout::MemoryName.str(),
                                &NamedValue::Name);
  if (StringRef Label = O.Label; Label.consume_back(SharedLayout::MemoryName)) {
    O.Label = Label.rtrim().str();
    Held = std::prev(O.Data.end());
  }
  if (Held == O.Data.end())
    return std::nullopt;
  NamedValue Memory = std::move(*Held);
  O.Data.erase(Held);
  return Memory;
}

void ExampleReviewer::describeAt(size_t Position) {
  PerSide<std::optional<NamedValue>> Memories;
  for (Side S : BothSides) {
    if (Position >= Run.Traces[S].size())
      continue;
    Observation &O = Run.Traces[S][Position];
    Memories[S] = takeMemory(O);
    for (NamedValue &V : O.Data)
      V.Text = isPointer(V)     ? spellPointer(V.Value)
               : V.Name.empty() ? spellText(V)
                                : "";
  }
  if (Memories[Original] && Memories[Patched] &&
      Memories[Original]->Value != Memories[Patched]->Value)
    for (Side S : BothSides)
      llvm::append_range(Run.Traces[S][Position].Data,
                         listBytes(*Memories[S], Memories[other(S)]->Value));
}

void ExampleReviewer::describe() {
  std::vector<NamedValue> Inputs, Bytes;
  for (auto [Position, V] : llvm::enumerate(Run.Inputs)) {
    if (V.Name == SharedLayout::MemoryName) {
      Bytes = listChosenBytes(V);
      continue;
    }
    if (llvm::is_contained(Layout.PointerArguments, Position)) {
      uint64_t Address = toAddress(V.Ty, V.Value);
      V.Text = Address == 0            ? "null"
               : findObjectAt(Address) ? spellAddress(Address)
                                       : spellHex(Address);
    } else if (V.Name.starts_with('&') && !V.Ty.isArray()) {
      V.Text = spellHex(toAddress(V.Ty, V.Value));
    }
    // Each local that is an object starts with some bytes.
    if (!V.Name.starts_with('*') || !V.Value.isZero())
      Inputs.push_back(V);
  }
  llvm::append_range(Inputs, Bytes);
  Run.Inputs = std::move(Inputs);

  std::erase_if(Run.Answers, [](const NamedValue &V) {
    return V.Name.starts_with(SharedLayout::BlockName) ||
           V.Name.starts_with(SharedLayout::LocalName) ||
           V.Name.starts_with(SharedLayout::DeadName) ||
           V.Name.starts_with(SharedLayout::FreedName);
  });
  for (NamedValue &V : Run.Answers)
    if (V.Name.starts_with(SharedLayout::AfterName)) {
      SmallVector<std::string> Rows;
      for (const NamedValue &Row : listChosenBytes(V))
        Rows.push_back(Row.Name + " = " + Row.Text);
      V.Text = "{" + llvm::join(Rows, ", ") + "}";
    }
  for (size_t Position = 0; Position < Run.Traces[Original].size() ||
                            Position < Run.Traces[Patched].size();
       ++Position)
    describeAt(Position);
}

/// Whether one side frees at the mismatch, and the other then or later.
static bool differsInFreeing(const Example &Run) {
  auto Frees = [](const Observation &O) {
    return StringRef(O.Label).split(' ').first == SharedLayout::FreeName;
  };
  return Run.Mismatch && llvm::any_of(BothSides, [&](Side S) {
           ArrayRef<Observation>
               Own = ArrayRef(Run.Traces[S]).drop_front(*Run.Mismatch),
               Other = ArrayRef(Run.Traces[other(S)]).drop_front(*Run.Mismatch);
           return !Own.empty() && Frees(Own.front()) &&
                  llvm::any_of(Other, Frees);
         });
}

/// Blocks and lent locals are paired in the order of their making, which no
/// observer sees. So what differs must be a plain value, or there must be
/// nothing to mix up.
bool ExampleReviewer::mayDifferInPlacement() const {
  if (!Run.Mismatch || NumBlocks + NumLocals == 0)
    return false;
  PerSide<Observation> At;
  for (Side S : BothSides) {
    At[S] = Run.Traces[S][*Run.Mismatch];
    takeMemory(At[S]);
    if (At[S].Label == SharedLayout::BlockName)
      return true;
  }
  const auto &[Old, New] = At;
  if (Old.Label != New.Label || Old.Data.size() != New.Data.size())
    return false;
  bool ShowsLocal = false;
  for (auto [A, B] : llvm::zip_equal(Old.Data, New.Data)) {
    if (A.Value != B.Value && !isPointer(A))
      return false;
    ShowsLocal |= isPointer(A) && spellPointer(A.Value).starts_with("local1");
  }
  return NumBlocks + NumLocals > 1 || (NumLocals > 0 && !ShowsLocal);
}

std::string ExampleReviewer::findDoubt() const {
  if (differsInFreeing(Run))
    return "the sides may differ only in when they free the caller's blocks, "
           "or in what they leave there";
  if (mayDifferInPlacement())
    return "the sides may differ only in how they lay out blocks of the heap, "
           "or locals that they lend";
  for (const Place &P : Layout.Places)
    if (P.TheKind == Place::Private)
      return "a difference may depend on the address of " + P.Name +
             ", which escapes and is not compared";
  return "";
}

std::string ts::reviewMemoryExample(const SharedLayout &Layout, Example &Run) {
  ExampleReviewer Reviewer(Layout, Run);
  std::string Doubt = Reviewer.findDoubt();
  Reviewer.describe();
  return Doubt;
}
