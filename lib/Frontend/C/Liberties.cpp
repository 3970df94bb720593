//===- Liberties.cpp - What compilers do in different ways ----------------===//

// Like a compiler, a run takes each liberty everywhere or nowhere. So a program
// with no inputs still has only a few runs.

#include "Liberties.h"
#include "Linker.h"

using namespace ts::c;

static ts::Value *chooseLiberty(ts::IRBuilder &B, Liberty Which) {
  static constexpr std::array<llvm::StringRef, NumLiberties> Names = {
      "arguments go from the right",
      "an assignment's left side goes first",
      "operands go from the right",
      "a left operand is read last",
      "a right operand is read first",
      "bit-fields keep their width, as in GCC"};
  ts::Value *IsTaken = B.createHavoc(ts::Type::getBool());
  IsTaken->setName(Names[size_t(Which)]);
  return IsTaken;
}

ts::Value *ts::c::isTaken(Linker &Whole, IRBuilder &B, Liberty Which) {
  // Functions that are judged alone have no common start.
  if (!Whole.hasOneStart())
    return chooseLiberty(B, Which);
  auto &[Choice, FirstUse] = Whole.Liberties[size_t(Which)];
  if (!Choice) {
    Choice = Whole.getModule().createShadow(Type::getBool(), "#liberty", 0);
    FirstUse = B.getLoc();
  }
  return B.createLoad(Choice);
}

void ts::c::chooseLiberties(Linker &Whole, Function &Start) {
  IRBuilder B = IRBuilder::atStart(Start.getEntryBlock());
  for (auto [Which, Asked] : llvm::enumerate(Whole.Liberties))
    if (auto [Choice, FirstUse] = Asked; Choice)
      B.createStore(Choice, chooseLiberty(B.at(FirstUse), Liberty(Which)));
}
