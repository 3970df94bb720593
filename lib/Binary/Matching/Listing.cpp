//===- Listing.cpp - Two functions side by side ---------------------------===//

// The rows are a longest common subsequence of the instructions' hashes, so an
// address that has only moved makes no difference.

#include "MatchGraph.h"

using namespace ts;
using namespace ts::binary;

using Steps = std::vector<const Outline::Step *>;
/// The positions of one row; unset for a gap.
using Row = Both<std::optional<size_t>>;

/// Appends the rows for the given stretches.
static void alignStretch(const Both<Steps> &Lists, Both<size_t> First,
                         Both<size_t> End, std::vector<Row> &Rows) {
  constexpr size_t MaxCells = 1 << 25;
  size_t Height = End[Old] - First[Old], Width = End[New] - First[New];
  auto AreSame = [&](size_t I, size_t J) {
    return Lists[Old][First[Old] + I]->Hash == Lists[New][First[New] + J]->Hash;
  };
  bool Fits = Height * Width <= MaxCells;
  std::vector<uint16_t> Common(Fits ? (Height + 1) * (Width + 1) : 0);
  auto At = [&](size_t I, size_t J) -> uint16_t & {
    return Common[I * (Width + 1) + J];
  };
  for (size_t I = Height; Fits && I-- > 0;)
    for (size_t J = Width; J-- > 0;)
      At(I, J) = AreSame(I, J) ? At(I + 1, J + 1) + 1
                               : std::max(At(I + 1, J), At(I, J + 1));
  for (size_t I = 0, J = 0; I < Height || J < Width;) {
    bool GoTogether = I < Height && J < Width &&
                      (!Fits || AreSame(I, J) || At(I + 1, J + 1) == At(I, J));
    Row &Next = Rows.emplace_back();
    bool TakesOld =
        GoTogether || J == Width || (I < Height && At(I + 1, J) == At(I, J));
    if (TakesOld)
      Next[Old] = First[Old] + I++;
    if (GoTogether || !TakesOld)
      Next[New] = First[New] + J++;
  }
}

static std::vector<Row> align(const Both<Steps> &Lists) {
  const auto &[A, B] = Lists;
  size_t Shorter = std::min(A.size(), B.size()), Head = 0, Tail = 0;
  std::vector<Row> Rows;
  for (; Head < Shorter && A[Head]->Hash == B[Head]->Hash; ++Head)
    Rows.push_back({Head, Head});
  while (Head + Tail < Shorter &&
         A.rbegin()[Tail]->Hash == B.rbegin()[Tail]->Hash)
    ++Tail;
  alignStretch(Lists, {Head, Head}, {A.size() - Tail, B.size() - Tail}, Rows);
  for (; Tail > 0; --Tail)
    Rows.push_back({A.size() - Tail, B.size() - Tail});
  return Rows;
}

/// What the text of an instruction does not show.
static std::string explainStep(Catalogue &File, const Outline::Step &S) {
  const elf::Image &Image = File.Map.File;
  if (S.Callee) {
    uint64_t Address = Position::fromPointer(Image.Arch, *S.Callee).Address;
    auto Import = File.Map.findImport(Address);
    return Import ? Import->first.Name
                  : File.Map.getFunctionName(Address).str();
  }
  constexpr size_t MaxShown = 40;
  for (const Outline::Definition &D : S.Definitions)
    if (D.Is == Outline::Definition::Pointer) {
      if (size_t Length = File.measureText(D.Target.Address))
        return '"' +
               Image.getBytes(D.Target.Address)
                   .take_front(std::min(Length, MaxShown))
                   .str() +
               (Length > MaxShown ? "..." : "\"");
      if (const elf::Symbol *Named = File.Map.findVariable(D.Target.Address))
        return Named->Name;
    }
  if (S.Definitions.empty() && S.Accesses.size() == 1 && S.Accesses[0] &&
      S.Accesses[0]->IsFolded)
    return elf::formatAddress(
        Image.readNumber(S.Accesses[0]->Address, S.Accesses[0]->Bytes));
  return "";
}

std::vector<ListingRow> Correspondence::list(Places Functions) {
  Both<Steps> Lists;
  for (Version In : BothVersions) {
    const Outline &Body = Graph->Files[In].getOutline(Functions[In]);
    for (unsigned Ordinal : llvm::make_second_range(Body.Ordinals))
      Lists[In].push_back(&Body.Steps[Ordinal]);
  }
  std::vector<ListingRow> Listing;
  for (Row Positions : align(Lists)) {
    ListingRow &Shown = Listing.emplace_back();
    Both<std::string> Comments;
    for (Version In : BothVersions) {
      if (!Positions[In])
        continue;
      const Outline::Step &S = *Lists[In][*Positions[In]];
      Comments[In] = explainStep(Graph->Files[In], S);
      Shown.At[In] = S.At.Address;
      Shown.Text[In] = Graph->Files[In].Code.print(S.At) +
                       (Comments[In].empty() ? "" : "  ; " + Comments[In]);
    }
    Shown.Differs =
        !Positions[Old] || !Positions[New] || Comments[Old] != Comments[New] ||
        Lists[Old][*Positions[Old]]->Hash != Lists[New][*Positions[New]]->Hash;
  }
  return Listing;
}
