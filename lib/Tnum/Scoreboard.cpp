//===- Scoreboard.cpp - Keeping the scores of implementations -------------===//

#include "Scoreboard.h"
#include "ts/Support/Text.h"
#include "llvm/ADT/StringExtras.h"

using namespace ts;
using namespace ts::tnum;

Tnum ProductMemo::multiply(MulVariant Variant, Tnum A, Tnum B) {
  std::optional<Entry> &Known = Last[static_cast<size_t>(Variant)];
  if (!Known || Known->A != A || Known->B != B)
    Known = {A, B,
             Variant == MulVariant::Both || Variant == MulVariant::Max
                 ? multiplyWith(*this, Variant, A, B)
                 : ts::multiply(A, B, Variant)};
  return Known->Product;
}

static std::vector<Contender> getMultiplications() {
  std::vector<Contender> All{
      {"knownbits",
       [](Tnum A, Tnum B, ProductMemo &) { return multiplyAsLLVM(A, B); },
       true}};
  for (MulVariant Variant : getMulVariants()) {
    auto Apply = [=](Tnum A, Tnum B, ProductMemo &Memo) {
      return Memo.multiply(Variant, A, B);
    };
    All.push_back({getName(Variant).str(), Apply, Variant < MulVariant::Both});
    if (Variant == MulVariant::Both)
      All.push_back({"both+knownbits", [=](Tnum A, Tnum B, ProductMemo &Memo) {
                       return Apply(A, B, Memo).meet(multiplyAsLLVM(A, B));
                     }});
  }
  return All;
}

Expected<std::vector<Contender>>
tnum::chooseContenders(const PrecisionOptions &Options) {
  if (Operator O = Options.Subject; O != Operator::Mul)
    return std::vector<Contender>{
        {getName(O).str(),
         [O](Tnum A, Tnum B, ProductMemo &) { return applyToTnums(O, A, B); }}};
  std::vector<Contender> All = getMultiplications(), Chosen;
  for (const std::string &Name : Options.Variants) {
    auto Found = std::ranges::find(All, Name, &Contender::Name);
    if (Found == All.end())
      return llvm::createStringError(
          "unknown variant " + quote(Name) + "; choose from " +
          llvm::join(
              llvm::map_range(
                  All, [](const Contender &C) -> StringRef { return C.Name; }),
              ", "));
    Chosen.push_back(*Found);
  }
  return Chosen.empty() ? All : Chosen;
}

Scoreboard::Scoreboard(const PrecisionOptions &Options,
                       ArrayRef<Contender> Contenders)
    : Contenders(Contenders), Part{Options} {
  for (const Contender &C : Contenders)
    Part.Scores.push_back({C.Name});
  Part.ComparesVariants =
      Options.Subject == Operator::Mul && Options.Variants.empty();
  Baseline = std::ranges::find(Contenders, getName(MulVariant::Linux25),
                               &Contender::Name) -
             Contenders.begin();
}

void Scoreboard::judge(Tnum A, Tnum B, Truth Real) {
  Results.clear();
  for (const Contender &C : Contenders)
    Results.push_back(C.Apply(A, B, Memo));
  score(Real);
  if (Part.ComparesVariants)
    compareVariants();
  if (Part.Options.ChecksMonotonicity)
    for (auto [Index, S] : llvm::enumerate(Part.Scores))
      S.NotMonotone += !isMonotoneAt(Index, A, B);
}

void Scoreboard::judge(Tnum Result, Truth Real) {
  Results = {Result};
  score(Real);
}

uint8_t Scoreboard::getGrade(size_t Index, Truth Real) const {
  Tnum Result = Results[Index];
  if (Result == Real.Best)
    return Real.IsExact ? PrecisionMap::Exact : PrecisionMap::Optimal;
  if (!Result.includes(Real.Best))
    return PrecisionMap::Unsound;
  // A constant in place of the empty tnum has no more unknown bits, yet is
  // lossy.
  return PrecisionMap::Optimal +
         std::max(1U, countUnknownBits(Result) - countUnknownBits(Real.Best));
}

void Scoreboard::score(Truth Real) {
  ++Part.Inputs;
  Part.Exact += Real.IsExact;
  Part.Inhabited += !Real.Best.isEmpty();
  for (auto [Index, S] : llvm::enumerate(Part.Scores)) {
    uint8_t Grade = getGrade(Index, Real);
    if (Grade == PrecisionMap::Unsound)
      ++S.Unsound;
    else if (Grade <= PrecisionMap::Optimal)
      ++S.Optimal;
    else
      S.LostBits += Grade - PrecisionMap::Optimal;
  }
}

void Scoreboard::compareVariants() {
  Tnum Linux = Results[Baseline], Published = Linux;
  for (auto [C, Result] : llvm::zip(Contenders, Results))
    if (C.IsPublished)
      Published = Published.meet(Result);
  for (auto [S, Result] : llvm::zip(Part.Scores, Results)) {
    S.Beaten += !Published.includes(Result);
    if (Result != Linux)
      ++(Linux.includes(Result)   ? S.Tighter
         : Result.includes(Linux) ? S.Looser
                                  : S.Incomparable);
  }
}

/// Every smaller input is reached by fixing one unknown bit at a time.
bool Scoreboard::isMonotoneAt(size_t Index, Tnum A, Tnum B) {
  auto StaysInside = [&](Tnum X, Tnum Y) {
    return Results[Index].includes(Contenders[Index].Apply(X, Y, Memo));
  };
  for (unsigned Position = 0; Position < A.getWidth(); ++Position) {
    MachineWord Bit = A.Value.constant(uint64_t(1) << Position);
    for (MachineWord Value : {Bit, Bit.constant(0)}) {
      auto Fixed = [&](Tnum X) { return Tnum{X.Value | Value, X.Mask ^ Bit}; };
      if ((!(A.Mask & Bit).isZero() && !StaysInside(Fixed(A), B)) ||
          (!(B.Mask & Bit).isZero() && !StaysInside(A, Fixed(B))))
        return false;
    }
  }
  return true;
}

void Scoreboard::addTo(PrecisionReport &Total) const {
  Total.Inputs += Part.Inputs;
  Total.Exact += Part.Exact;
  Total.Inhabited += Part.Inhabited;
  Total.ComparesVariants = Part.ComparesVariants;
  Total.Scores.resize(Part.Scores.size());
  for (auto [Sum, S] : llvm::zip(Total.Scores, Part.Scores)) {
    Sum.Name = S.Name;
    for (uint64_t Score::*Count :
         {&Score::Optimal, &Score::Unsound, &Score::LostBits,
          &Score::NotMonotone, &Score::Tighter, &Score::Looser,
          &Score::Incomparable, &Score::Beaten})
      Sum.*Count += S.*Count;
  }
}
