//===- Footprint.cpp - What only one side reads ---------------------------===//

#include "Testing/Footprint.h"
#include "Testing/Runner.h"

using namespace ts;
using namespace ts::equiv;

static bool isAccess(const Instruction &I) {
  return I.is(Op::Read) || I.is(Op::Write);
}

std::vector<std::string> equiv::noteLoneReads(Pair &P) {
  constexpr uint64_t NumTests = 48, Fuel = 3000;
  PerSide<Runner> Runners{
      Runner(P, Original, P.Sides[Original].getPlain(), isAccess),
      Runner(P, Patched, P.Sides[Patched].getPlain(), isAccess)};
  PerSide<const Instruction *> Lone{};
  for (uint64_t Number = 1; Number <= NumTests; ++Number) {
    Scenario Given = Scenario::generate(P, Number);
    PerSide<std::map<BigInt, const Instruction *>> Touched;
    auto Returns = [&](Side S) {
      auto Watch = [&](const Instruction &I, Frame Values) {
        const BigInt &Index = Values[I.getOperand(1)];
        if (P.Opts.MayBeOutOfBounds(I.getOperand(0)->getType(), Index))
          Touched[S].emplace(Index, &I);
        return true;
      };
      return Runners[S].run(Given, Fuel, Watch).End == Trace::Returned;
    };
    if (llvm::all_of(BothSides, Returns))
      for (Side S : BothSides)
        for (const auto &[Index, Access] : Touched[S])
          if (!Lone[S] && !Touched[other(S)].contains(Index))
            Lone[S] = Access;
  }

  std::vector<std::string> Notes;
  for (Side S : BothSides) {
    if (!Lone[S])
      continue;
    std::string Place = P.describe(S, Lone[S]->getLoc());
    Notes.push_back("the " + getName(S).str() + " side can read a byte " +
                    (Place.empty() ? "" : "at " + Place + " ") +
                    "that the other leaves alone; a caller who does not own "
                    "that byte may tell them apart");
  }
  return Notes;
}
