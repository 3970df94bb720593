//===- Tnum.cpp - Tristate numbers ----------------------------------------===//

#include "ts/Domains/TnumMultiply.h"

using namespace ts;

std::string ts::toString(Tnum A) {
  if (A.isEmpty())
    return "empty";
  std::string Trits;
  for (unsigned Bit = A.getWidth(); Bit--;)
    Trits += "01?!"[(A.Mask.getUnsigned() >> Bit & 1) * 2 +
                    (A.Value.getUnsigned() >> Bit & 1)];
  return Trits;
}

std::optional<Tnum> ts::parseTnum(StringRef Trits) {
  if (Trits.empty() || Trits.size() > MachineWord::MaxWidth ||
      Trits.find_first_not_of("01?") != StringRef::npos)
    return std::nullopt;
  uint64_t Value = 0, Mask = 0;
  for (char Trit : Trits) {
    Value = Value << 1 | (Trit == '1');
    Mask = Mask << 1 | (Trit == '?');
  }
  return Tnum{MachineWord(Trits.size(), Value),
              MachineWord(Trits.size(), Mask)};
}

std::vector<MachineWord> ts::listMembers(Tnum A, size_t Limit) {
  std::vector<MachineWord> Members;
  for (MachineWord Subset = A.Mask.constant(0);
       !A.isEmpty() && Members.size() < Limit;) {
    Members.push_back(A.Value | Subset);
    Subset = (Subset - A.Mask) & A.Mask;
    if (Subset.isZero())
      break;
  }
  return Members;
}

template struct ts::Multiplier<MachineWord>;

Tnum ts::multiply(Tnum A, Tnum B, MulVariant Variant) {
  return Multiplier<MachineWord>().multiply(Variant, A, B);
}
