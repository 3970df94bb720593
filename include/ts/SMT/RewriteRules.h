//===- RewriteRules.h - Local rules, for terms and for the IR ---*- C++ -*-===//
#ifndef TS_SMT_REWRITERULES_H
#define TS_SMT_REWRITERULES_H

// The identities that hold of an operation whatever represents it. The term
// folder and the IR's combiner both apply these first, and then bring what is
// left into normal forms of their own. Each rule looks a fixed distance into
// its operands, and constants gather on the right.

#include "ts/SMT/Operation.h"
#include "ts/Support/Limits.h"

namespace ts {
inline bool isTooLargeToMultiply(const BigInt &A, const BigInt &B) {
  return A.bitLength() + B.bitLength() > limits::NumberBits;
}

/// \p Algebra names a pointer type Node, which has is(Op) and getOperand() once
/// matched, and provides:
///
///   static Sort sortOf(Node);
///   static const BigInt *number(Node);   // null unless it is a constant
///   static auto *match(Node, Op);        // null unless it applies that
///   static bool areSame(Node, Node);
///   Node constant(Sort, const BigInt &); // wraps the number
///   Node create(Op, ArrayRef<Node>, Sort Target = {}); // rewrites in turn
///   Node createAsIs(Op, ArrayRef<Node>, Sort Result);
template <typename Algebra> class RewriteRules : Algebra {
  using Node = typename Algebra::Node;
  using Algebra::areSame, Algebra::constant, Algebra::create, Algebra::match,
      Algebra::number, Algebra::sortOf;

public:
  explicit RewriteRules(Algebra Base) : Algebra(Base) {}

  /// A simpler equal node, or null. So is the result of each rule.
  Node rewrite(Op O, Sort Result, ArrayRef<Node> Operands) {
    if (O == Op::Ite)
      return rewriteChoice(Operands[0], Operands[1], Operands[2]);
    if (O == Op::Write)
      return nullptr;
    Node X = Operands.front(), Y = Operands.back();
    const BigInt *Left = number(X), *Right = number(Y);
    if (Left && Right) {
      if ((O == Op::Mul && isTooLargeToMultiply(*Left, *Right)) ||
          (O == Op::Div && Result.isReal()))
        return nullptr;
      return constant(Result, evaluate(O, Result, sortOf(X), *Left, *Right));
    }
    if (isOnFloats(O))
      return nullptr;
    if (O == Op::Read)
      return rewriteRead(X, Y);
    if (Operands.size() == 1)
      return rewriteUnary(O, Result, X);
    if (Left && commutes(O))
      return create(O, {Y, X});
    if (Node Choice = isComparison(O) ? compareChoice(O, X, Y) : nullptr)
      return Choice;
    if (Right)
      return sortOf(X).isArray() ? nullptr : rewriteWithConstant(O, X, *Right);
    return rewriteRelated(O, X, Y);
  }

  /// \p N as a base, which is null for a constant, plus a constant.
  static std::pair<Node, BigInt> splitOffset(Node N) {
    if (const BigInt *Whole = number(N))
      return {nullptr, *Whole};
    if (const BigInt *Offset = constantOperand(N, Op::Add))
      return {match(N, Op::Add)->getOperand(0), *Offset};
    return {N, 0};
  }

private:
  static bool isLogical(Op O) {
    return O == Op::And || O == Op::Or || O == Op::Xor;
  }
  static bool commutes(Op O) {
    return isLogical(O) || O == Op::Add || O == Op::Mul || O == Op::Eq ||
           O == Op::Ne;
  }
  /// The c of `x O c`, or null.
  static const BigInt *constantOperand(Node N, Op O) {
    auto *Matched = match(N, O);
    return Matched ? number(Matched->getOperand(1)) : nullptr;
  }

  Node rewriteChoice(Node Condition, Node X, Node Y) {
    if (const BigInt *Truth = number(Condition))
      return Truth->isZero() ? Y : X;
    if (areSame(X, Y))
      return X;
    if (sortOf(X).isBool() && number(X) && number(Y))
      return number(Y)->isZero() ? Condition : create(Op::Not, Condition);
    return nullptr;
  }

  /// Looks past the writes that are known to be elsewhere.
  Node rewriteRead(Node Array, Node Index) {
    constexpr unsigned MaxWrites = 256;
    auto [Base, Offset] = splitOffset(Index);
    Node Rest = Array;
    for (unsigned I = 0; I < MaxWrites && match(Rest, Op::Write); ++I) {
      auto *Write = match(Rest, Op::Write);
      auto [OtherBase, OtherOffset] = splitOffset(Write->getOperand(1));
      if (OtherBase != Base)
        break;
      if (OtherOffset == Offset)
        return Write->getOperand(2);
      Rest = Write->getOperand(0);
    }
    if (Rest == Array)
      return nullptr;
    return number(Rest) ? create(Op::Read, {Rest, Index})
                        : this->createAsIs(Op::Read, {Rest, Index},
                                           sortOf(Array).getElement());
  }

  Node rewriteUnary(Op O, Sort Result, Node X) {
    if (!isConversion(O))
      return match(X, O) ? match(X, O)->getOperand(0) : nullptr;
    auto *Inner = match(X, Op::ZExt);
    if (!Inner && O != Op::ZExt)
      Inner = match(X, Op::SExt);
    if (!Inner && O == Op::Trunc)
      Inner = match(X, Op::Trunc);
    if (!Inner || !Result.isBits() || !sortOf(Inner->getOperand(0)).isBits())
      return nullptr;
    Node Source = Inner->getOperand(0);
    if (sortOf(Source) == Result)
      return Source;
    return create(sortOf(Source).getWidth() > Result.getWidth()
                      ? Op::Trunc
                      : Inner->getOp(),
                  Source, Result);
  }

  /// Compares a constant with each of two that are chosen between.
  Node compareChoice(Op O, Node X, Node Y) {
    auto *Choice = number(Y)   ? match(X, Op::Ite)
                   : number(X) ? match(Y, Op::Ite)
                               : nullptr;
    if (!Choice || !number(Choice->getOperand(1)) ||
        !number(Choice->getOperand(2)))
      return nullptr;
    auto Compare = [&](Node Arm) {
      return number(Y) ? create(O, {Arm, Y}) : create(O, {X, Arm});
    };
    return create(Op::Ite,
                  {Choice->getOperand(0), Compare(Choice->getOperand(1)),
                   Compare(Choice->getOperand(2))});
  }

  Node rewriteEquality(Op O, Node X, const BigInt &C) {
    if (sortOf(X).isBool())
      return C.isZero() == (O == Op::Ne) ? X : create(Op::Not, X);
    if (auto *Wide = match(X, Op::ZExt);
        Wide && sortOf(Wide->getOperand(0)).isBool() && (C == 0 || C == 1))
      return rewriteEquality(O, Wide->getOperand(0), C);
    for (Op Difference : {Op::Sub, Op::Xor})
      if (auto *Matched = match(X, Difference); Matched && C.isZero())
        return create(O, {Matched->getOperand(0), Matched->getOperand(1)});
    return nullptr;
  }

  /// Spares a solver the dividers that it does not need.
  Node rewriteDivision(Op O, Node X, const BigInt &Divisor) {
    Sort S = sortOf(X);
    bool IsQuotient = O == Op::Div || O == Op::UDiv;
    if (Divisor.sign() <= 0 || S.isReal())
      return nullptr;
    if (Divisor == 1)
      return IsQuotient ? X : constant(S, 0);
    if (const BigInt *Earlier = IsQuotient ? constantOperand(X, O) : nullptr)
      if (BigInt Both = *Earlier * Divisor;
          Both.sign() > 0 && normalize(S, Both) == Both)
        return create(O, {match(X, O)->getOperand(0), constant(S, Both)});
    if (O == Op::Div || O == Op::Rem || !(Divisor & (Divisor - 1)).isZero())
      return nullptr;
    return IsQuotient
               ? create(Op::LShr, {X, constant(S, Divisor.bitLength() - 1)})
               : create(Op::And, {X, constant(S, Divisor - 1)});
  }

  Node rewriteWithConstant(Op O, Node X, const BigInt &C) {
    Sort S = sortOf(X);
    bool IsAllOnes = C == (S.isBool() ? 1 : -1);
    switch (O) {
    case Op::Eq:
    case Op::Ne:
      return rewriteEquality(O, X, C);
    case Op::Sub:
      return create(Op::Add, {X, constant(S, -C)});
    case Op::Mul:
      return C.isZero() ? constant(S, 0) : C == 1 ? X : nullptr;
    case Op::Div:
    case Op::Rem:
    case Op::UDiv:
    case Op::URem:
      return rewriteDivision(O, X, C);
    case Op::Shl:
    case Op::LShr:
    case Op::AShr:
      return C.isZero() ? X : nullptr;
    case Op::And:
      if (C.isZero() || IsAllOnes)
        return IsAllOnes ? X : constant(S, 0);
      break;
    case Op::Or:
    case Op::Xor:
      if (IsAllOnes)
        return O == Op::Or ? constant(S, C) : create(Op::Not, X);
      [[fallthrough]];
    case Op::Add:
      if (C.isZero())
        return X;
      break;
    default:
      return nullptr;
    }
    const BigInt *Inner = constantOperand(X, O);
    return Inner ? create(O, {match(X, O)->getOperand(0),
                              constant(S, evaluate(O, S, S, *Inner, C))})
                 : nullptr;
  }

  /// \p N as the bits that a mask selects from another node, where they stand.
  static std::pair<Node, BigInt> splitField(Node N) {
    Sort S = sortOf(N);
    if (const BigInt *Mask = constantOperand(N, Op::And))
      return {match(N, Op::And)->getOperand(0), *Mask};
    Node Rest = N;
    auto Unshift = [&](Op Shift) {
      const BigInt *Amount = constantOperand(Rest, Shift);
      if (Amount)
        Rest = match(Rest, Shift)->getOperand(0);
      return Amount ? *Amount : BigInt();
    };
    BigInt Low = Unshift(Op::Shl);
    auto *Wide = match(Rest, Op::ZExt);
    auto *Narrow = Wide ? match(Wide->getOperand(0), Op::Trunc) : nullptr;
    if (!Narrow || sortOf(Narrow->getOperand(0)) != S)
      return {N, -1};
    Rest = Narrow->getOperand(0);
    if (!Low.isZero() && Unshift(Op::LShr) != Low)
      return {N, -1};
    BigInt Ones = evaluate(Op::ZExt, S, sortOf(Narrow), -1, 0);
    return {Rest, evaluate(Op::Shl, S, S, Ones, Low)};
  }

  /// The rules for operands that are made from the same node.
  Node rewriteRelated(Op O, Node X, Node Y) {
    Sort S = sortOf(X);
    if (X == Y && isComparison(O))
      return constant(Sort::getBool(), O == Op::Eq || O == Op::Le ||
                                           O == Op::Ge || O == Op::ULe);
    if (X == Y && isLogical(O))
      return O == Op::Xor ? constant(S, 0) : X;
    // Puts a value that went through memory as bytes together again.
    if (O == Op::Or && S.isBits()) {
      auto [XWhole, XMask] = splitField(X);
      auto [YWhole, YMask] = splitField(Y);
      return XWhole == YWhole
                 ? create(Op::And, {XWhole, constant(S, XMask | YMask)})
                 : nullptr;
    }
    // Wrapping keeps equality under a shift, but not order.
    if (O != Op::Sub && O != Op::Eq && O != Op::Ne &&
        !(isComparison(O) && !S.isBits()))
      return nullptr;
    auto [XBase, XOffset] = splitOffset(X);
    auto [YBase, YOffset] = splitOffset(Y);
    return XBase == YBase
               ? create(O, {constant(S, XOffset), constant(S, YOffset)})
               : nullptr;
  }
};
} // namespace ts

#endif // TS_SMT_REWRITERULES_H
