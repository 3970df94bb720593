//===- Concatenation.cpp - Words that are made of parts -------------------===//

#include "Conditions/Concatenation.h"

using namespace ts;
using namespace ts::equiv;

/// \p Room is the position past which bits are lost.
static bool gatherPieces(Term T, unsigned Offset, unsigned Room, Pieces &Found,
                         unsigned Depth = 0) {
  constexpr unsigned MaxDepth = 32;
  unsigned Top = Offset + T->getSort().getWidth();
  auto Descend = [&](size_t Operand, unsigned Shift) {
    return Depth < MaxDepth &&
           gatherPieces(T->getOperand(Operand), Offset + Shift,
                        std::min(Room, Top), Found, Depth + 1);
  };
  if (T->is(Op::Or))
    return Descend(0, 0) && Descend(1, 0);
  if (T->is(Op::ZExt))
    return Descend(0, 0);
  if (T->is(Op::Shl) && T->getOperand(1)->isConstant())
    if (const BigInt &Shift = T->getOperand(1)->getValue();
        Shift >= 0 && Shift < Sort::MaxWidth)
      return Descend(0, Shift.getSmall());
  return Top <= Room && Found.emplace(Offset, T).second;
}

Pieces equiv::getPieces(Term T) {
  Pieces Found;
  if (!T->getSort().isBits() ||
      !gatherPieces(T, 0, T->getSort().getWidth(), Found) || Found.size() < 2)
    return {};
  unsigned Free = 0;
  for (auto [Offset, Piece] : Found)
    if (Offset < std::exchange(Free, Offset + Piece->getSort().getWidth()))
      return {};
  return Found;
}

std::optional<Word> equiv::matchWord(Term T) {
  Pieces Parts = getPieces(T);
  std::vector<std::pair<Term, BigInt>> Indices;
  for (auto [Offset, Piece] : Parts) {
    if (!Piece->is(Op::Read) ||
        Piece->getOperand(0) != Parts.begin()->second->getOperand(0) ||
        Offset != Indices.size() * Piece->getSort().getWidth())
      return std::nullopt;
    Term Index = Piece->getOperand(1);
    if (Index->isConstant())
      Indices.emplace_back(nullptr, Index->getValue());
    else if (Index->is(Op::Add) && Index->getOperand(1)->isConstant())
      Indices.emplace_back(Index->getOperand(0),
                           Index->getOperand(1)->getValue());
    else
      Indices.emplace_back(Index, 0);
  }
  for (int Stride : {1, -1})
    if (!Parts.empty() &&
        llvm::all_of(llvm::enumerate(Indices), [&](auto Index) {
          return Index.value().first == Indices[0].first &&
                 Index.value().second ==
                     Indices[0].second + Stride * int(Index.index());
        })) {
      Term First = Stride > 0 ? Parts.begin()->second : Parts.rbegin()->second;
      return Word{First->getOperand(0), First->getOperand(1),
                  unsigned(Parts.size())};
    }
  return std::nullopt;
}

bool equiv::isWord(Term T) {
  Pieces Parts = getPieces(T);
  return matchWord(T) ||
         (!Parts.empty() && llvm::all_of(llvm::make_second_range(Parts),
                                         std::mem_fn(&TermNode::isCall)));
}

Term equiv::splitEquality(TermBuilder &Terms, Term A, Term B) {
  Pieces Left = getPieces(A), Right = getPieces(B);
  if (Left.empty())
    return nullptr;
  SmallVector<Term> Parts;
  if (B->isConstant()) {
    BigInt Rest = B->getValue().wrapUnsigned(B->getSort().getWidth());
    for (auto [Offset, Piece] : Left) {
      BigInt Bits = (Rest >> Offset).wrapUnsigned(Piece->getSort().getWidth());
      Right[Offset] = Terms.getConstant(Piece->getSort(),
                                        normalize(Piece->getSort(), Bits));
      Rest -= Bits << Offset;
    }
    Parts.push_back(Terms.getBool(Rest.isZero()));
  }
  if (Left.size() != Right.size())
    return nullptr;
  for (auto [X, Y] : llvm::zip_equal(Left, Right)) {
    if (X.first != Y.first || X.second->getSort() != Y.second->getSort())
      return nullptr;
    Parts.push_back(Terms.eq(X.second, Y.second));
  }
  return Terms.conjoin(Parts);
}
