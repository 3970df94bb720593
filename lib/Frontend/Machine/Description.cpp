//===- Description.cpp - Registers and conventions ------------------------===//

#include "Registers.h"

namespace ts::machine {
static void appendRange(std::vector<Register> &List, Register First,
                        unsigned Count) {
  for (unsigned I = 0; I < Count; ++I)
    List.push_back(First + I);
}

static void addRegister(Description &D, const Twine &Name,
                        Type Ty = Type::getBits(32)) {
  D.Registers.push_back({Name.str(), Ty});
}

static Description describeARM() {
  using namespace arm;
  Description D{Architecture::ARM, /*IsBigEndian=*/false};
  for (unsigned I = 0; I < SP; ++I)
    addRegister(D, "r" + Twine(I));
  addRegister(D, "sp");
  addRegister(D, "lr");
  for (StringRef Prefix : {"", "fpscr."})
    for (StringRef Flag : {"n", "z", "c", "less"})
      addRegister(D, Prefix + Flag, Type::getBool());
  for (unsigned I = 0; I < 4; ++I)
    addRegister(D, "ge" + Twine(I), Type::getBool());
  addRegister(D, "tpidruro");
  for (unsigned I = 0; I < 32; ++I)
    addRegister(D, "s" + Twine(I));
  for (unsigned I = 16; I < 32; ++I)
    for (StringRef Half : {".low", ".high"})
      addRegister(D, "d" + Twine(I) + Half);

  D.StackPointer = SP;
  D.LinkRegister = LR;
  appendRange(D.Arguments, 0, 4);
  appendRange(D.Results, 0, 2);
  appendRange(D.FloatArguments, FirstFloat, 16);
  appendRange(D.FloatResults, FirstFloat, 2);
  appendRange(D.CalleeSaved, 4, 8);
  D.CalleeSaved.push_back(ThreadPointer);
  appendRange(D.CalleeSaved, FirstFloat + 16, 16);
  D.SystemCallNumber = 7;
  appendRange(D.SystemCallArguments, 0, 7);
  D.SystemCallResults = {0};
  return D;
}

static Description describePPC() {
  using namespace ppc;
  Description D{Architecture::PPC32, /*IsBigEndian=*/true};
  for (unsigned I = 0; I < 32; ++I)
    addRegister(D, "r" + Twine(I));
  addRegister(D, "lr");
  addRegister(D, "ctr");
  for (StringRef Flag : {"xer.so", "xer.ov", "xer.ca"})
    addRegister(D, Flag, Type::getBool());
  for (unsigned I = 0; I < 8; ++I)
    for (StringRef Bit : {".lt", ".gt", ".eq", ".so"})
      addRegister(D, "cr" + Twine(I) + Bit, Type::getBool());
  for (unsigned I = 0; I < 32; ++I)
    addRegister(D, "f" + Twine(I), Type::getBits(64));

  D.StackPointer = 1;
  D.LinkRegister = LR;
  appendRange(D.Arguments, 3, 8);
  appendRange(D.Results, 3, 2);
  appendRange(D.FloatArguments, FirstFloat + 1, 8);
  appendRange(D.FloatResults, FirstFloat + 1, 1);
  // A frame begins with the back chain and the saved link register.
  D.StackArgumentOffset = 8;
  D.CalleeSaved = {2};
  appendRange(D.CalleeSaved, 13, 19);
  appendRange(D.CalleeSaved, FirstCondition + 8, 12);
  appendRange(D.CalleeSaved, FirstFloat + 14, 18);
  D.SystemCallNumber = 0;
  appendRange(D.SystemCallArguments, 3, 6);
  appendRange(D.SystemCallResults, 3, 10);
  D.SystemCallResults.push_back(0);
  appendRange(D.SystemCallResults, CTR, 4);
  appendRange(D.SystemCallResults, FirstCondition, 4);
  return D;
}

const Description &describe(Architecture Arch) {
  static const Description ARM = describeARM(), PPC = describePPC();
  return Arch == Architecture::ARM ? ARM : PPC;
}
} // namespace ts::machine
