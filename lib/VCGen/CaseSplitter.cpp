//===- CaseSplitter.cpp - Computing case by case --------------------------===//

#include "ts/VCGen/CaseSplitter.h"

using namespace ts;

static constexpr size_t MaxDepth = 64, MaxCasesEach = 1000, MaxCases = 100000;

bool CaseSplitter::isDiagram(Term T, unsigned Depth) {
  if (!T->is(Op::Ite) || Depth > MaxDepth)
    return T->isConstant();
  if (auto Known = IsDiagram.find(T); Known != IsDiagram.end())
    return Known->second;
  bool Is = isDiagram(T->getOperand(1), Depth + 1) &&
            isDiagram(T->getOperand(2), Depth + 1);
  return IsDiagram[T] = Is;
}

/// \returns null if there are too many cases.
Term CaseSplitter::split(Op O, Term A, Term B, Sort Target) {
  auto Branches = [](Term T) {
    return T->is(Op::Ite) && !T->getSort().isArray();
  };
  // The newest condition is on top, since each merge of paths puts it there.
  Term Top = nullptr;
  for (Term T : {A, B})
    if (Branches(T) && (!Top || T->getOperand(0)->getId() > Top->getId()))
      Top = T->getOperand(0);
  if (!Top && O == Op::Read)
    A = Writes.skipOtherWrites(A, B);
  if (!Top)
    return Terms.apply(O, ArrayRef<Term>({A, B}).take_front(getArity(O)),
                       Target);
  auto [Known, IsNew] = Results.try_emplace({A, B});
  if (!IsNew || Results.size() > MaxCasesEach)
    return Known->second;
  auto Given = [&](unsigned Arm) {
    auto Pick = [&](Term T) {
      return Branches(T) && T->getOperand(0) == Top ? T->getOperand(Arm) : T;
    };
    return split(O, Pick(A), Pick(B), Target);
  };
  Term Then = Given(1), Else = Then ? Given(2) : nullptr;
  return Results[{A, B}] = Else ? Terms.ite(Top, Then, Else) : nullptr;
}

Term CaseSplitter::apply(Op O, ArrayRef<Term> Operands, Sort Target) {
  Term A = Operands.front(), B = Operands.back(), Result = nullptr;
  if (Operands.size() <= 2 && NumCases < MaxCases && B->getSort().isBits() &&
      (O == Op::Read || isDiagram(A)) && isDiagram(B)) {
    Result = split(O, A, B, Target);
    NumCases += Results.size();
    Results.clear();
  }
  return Result ? Result : Terms.apply(O, Operands, Target);
}
