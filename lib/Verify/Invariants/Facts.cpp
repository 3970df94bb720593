//===- Facts.cpp - What the analyses know, as invariants ------------------===//

#include "Invariants/Facts.h"
#include "ts/Analysis/AffineAnalysis.h"
#include "ts/SMT/Polynomial.h"

using namespace ts;

Term ts::makeCongruence(TermBuilder &Terms, Term T, const BigInt &Modulus,
                        const BigInt &Residue) {
  Sort S = T->getSort();
  if (S.isInt())
    return Terms.eq(Terms.apply(Op::EMod, {T, Terms.getInt(Modulus)}),
                    Terms.getInt(Residue.mod(Modulus)));
  BigInt Mask = BigInt::gcd(Modulus, BigInt(1) << S.getWidth()) - 1;
  if (Mask.isZero())
    return Terms.getBool(true);
  return Terms.eq(Terms.apply(Op::And, {T, Terms.getConstant(S, Mask)}),
                  Terms.getConstant(S, Residue & Mask));
}

static SmallVector<Term, 3> describeRange(TermBuilder &Terms, Term X,
                                          const Range &R) {
  Sort S = X->getSort();
  if (R.isEmpty())
    return {Terms.getBool(false)};
  if (R.isSingle())
    return {Terms.eq(X, Terms.getConstant(S, R.getSingle()))};
  if (S.isArray())
    return {};
  SmallVector<Term, 3> Formulas;
  Interval Bounds = R.getBounds(), Full = Range::getFull(S).getBounds();
  if (Bounds.getLow() > Full.getLow())
    Formulas.push_back(Terms.le(Terms.getConstant(S, Bounds.getLow()), X));
  if (Bounds.getHigh() < Full.getHigh())
    Formulas.push_back(Terms.le(X, Terms.getConstant(S, Bounds.getHigh())));
  if (Congruence C = R.getCongruence(); C.getModulus() > 1) {
    // Here the modulus is exact on `iN` too, of the signed value.
    bool IsPowerOfTwo = llvm::isPowerOf2_64(C.getModulus());
    Formulas.push_back(makeCongruence(
        Terms,
        S.isInt() || IsPowerOfTwo ? X
                                  : Terms.apply(Op::SExt, X, Sort::getInt()),
        C.getModulus(), C.getResidue()));
    if (S.isBits() && !IsPowerOfTwo && Bounds.getLow() >= 0)
      Formulas.back() = Terms.eq(
          Terms.apply(Op::URem, {X, Terms.getConstant(S, C.getModulus())}),
          Terms.getConstant(S, C.getResidue()));
  }
  if (hasKnownBits(S))
    if (Tnum Bits = R.getBits(S);
        Bits != Range(Bounds, R.getCongruence()).getBits(S))
      Formulas.push_back(Terms.eq(
          Terms.apply(Op::And,
                      {X, Terms.getConstant(S, (~Bits.Mask).getSigned())}),
          Terms.getConstant(S, Bits.Value.getSigned())));
  return Formulas;
}

std::vector<Invariant> ts::findRangeFacts(Problem &P) {
  std::vector<Invariant> Facts;
  for (const Loop &L : P.loops()) {
    if (!P.getRanges().isReachable(L.Header)) {
      Facts.push_back({&L, P.getTerms().getBool(false)});
      continue;
    }
    for (const Instruction &Phi : L.Header->phis())
      for (Term Formula : describeRange(P.getTerms(), P.getVariable(&Phi),
                                        P.getRanges().getRange(&Phi)))
        Facts.push_back({&L, Formula});
  }
  return Facts;
}

std::vector<Invariant> ts::findAffineFacts(Problem &P) {
  std::vector<Invariant> Facts;
  std::vector<std::vector<AffineEquality>> Equalities =
      findAffineEqualities(P.getNest(), P.getRanges());
  for (const Loop &L : P.loops())
    for (const AffineEquality &E : Equalities[L.Index]) {
      Polynomial Sum;
      Sum.add({}, E.Constant);
      for (const auto &[V, Coefficient] : E.Summands)
        Sum.add({P.getVariable(V)}, Coefficient);
      Facts.push_back(
          {&L, Sum.compareWithZero(P.getTerms(), Op::Eq,
                                   E.Summands.front().first->getType())});
    }
  return Facts;
}
