//===- WriteIndexTest.cpp - Skipping writes changes no element ------------===//

#include "ts/VCGen/WriteIndex.h"
#include "gtest/gtest.h"

#include <random>

using namespace ts;

static Term walkToWrite(Term Array, Term Index) {
  while (Array->is(Op::Write) && Array->getOperand(1)->isConstant() &&
         Array->getOperand(1) != Index)
    Array = Array->getOperand(0);
  return Array;
}

TEST(WriteIndexTest, AgreesWithAWalkOnEveryVersionOfAnArray) {
  TermBuilder Terms;
  Sort Word = Sort::getBits(32);
  std::mt19937 Random(1);
  auto PickIndex = [&] { return Terms.getConstant(Word, Random() % 16); };
  std::vector<Term> Versions{
      Terms.createVariable(Sort::getArray(Word, Word), "array")};
  auto PickVersion = [&] {
    return Random() % 4 ? Versions.back()
                        : Versions[Random() % Versions.size()];
  };
  WriteIndex Writes;
  for (unsigned Step = 0; Step < 2000; ++Step) {
    Term At = Random() % 20 ? PickIndex() : Terms.createVariable(Word, "i");
    Versions.push_back(Terms.apply(
        Op::Write, {PickVersion(), At, Terms.createVariable(Word, "x")}));
    if (Random() % 2)
      continue;
    Term Array = PickVersion(), Index = PickIndex();
    ASSERT_EQ(Writes.skipOtherWrites(Array, Index), walkToWrite(Array, Index));
  }
}
