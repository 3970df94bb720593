//===- WriteIndex.cpp - Finding the last write to an element --------------===//

#include "ts/VCGen/WriteIndex.h"

using namespace ts;

static bool writesAtConstant(Term T) {
  return T->is(Op::Write) && T->getOperand(1)->isConstant();
}

WriteIndex::Chain &WriteIndex::findChain(Term Write) {
  SmallVector<Term> Unseen;
  Term Below = Write;
  for (; writesAtConstant(Below) && !ChainOf.contains(Below);
       Below = Below->getOperand(0))
    Unseen.push_back(Below);
  Chain *Found = ChainOf.lookup(Below);
  if (!Unseen.empty() && (!Found || Found->Top != Below)) {
    Found = &Chains.emplace_back();
    Found->Base = Below;
  }
  assert(Found && "not a write at a constant index");
  for (Term Next : llvm::reverse(Unseen)) {
    Found->Top = Next;
    Found->Writes[Next->getOperand(1)].push_back(Next);
    ChainOf[Next] = Found;
  }
  return *Found;
}

Term WriteIndex::skipOtherWrites(Term Array, Term Index) {
  while (writesAtConstant(Array)) {
    const Chain &Own = findChain(Array);
    if (auto Same = Own.Writes.find(Index); Same != Own.Writes.end()) {
      // A term is made after its operands, so ids grow along a chain.
      const Term *Later = llvm::partition_point(
          Same->second, [&](Term W) { return W->getId() <= Array->getId(); });
      if (Later != Same->second.begin())
        return Later[-1];
    }
    Array = Own.Base;
  }
  return Array;
}
