//===- Facts.cpp - What the analyses know, as invariants ------------------===//

#include "ts/Infer/Facts.h"
#include "ts/Analysis/AffineAnalysis.h"
#include "ts/SMT/Polyhedron.h"

using namespace ts;

Term ts::makeCongruence(TermBuilder &Terms, Term T, const BigInt &Modulus,
                        const BigInt &Residue) {
  Sort S = T->getSort();
  if (S.isInt())
    return Terms.eq(Terms.apply(Op::EMod, {T, Terms.getInt(Modulus)}),
                    Terms.getInt(Residue.mod(Modulus)));
  auto Number = [&](const BigInt &N) { return Terms.getConstant(S, N); };
  if (BigInt Mask = Modulus - 1; (Modulus & Mask).isZero())
    return Terms.eq(Terms.apply(Op::And, {T, Number(Mask)}),
                    Number(Residue & Mask));
  if (normalize(S, Modulus) != Modulus)
    return Terms.getBool(true);
  // Of the signed value, whose remainder takes its sign.
  Term Rest = Terms.apply(Op::Rem, {T, Number(Modulus)});
  BigInt Least = Residue.mod(Modulus);
  return Terms.disjoin(
      Terms.eq(Rest, Number(Least)),
      Terms.eq(Rest, Number(Least.isZero() ? Least : Least - Modulus)));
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
  if (Congruence C = R.getCongruence(); C.getModulus() > 1)
    Formulas.push_back(
        makeCongruence(Terms, X, C.getModulus(), C.getResidue()));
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

void ts::dropWeakerBounds(std::vector<Invariant> &Invariants) {
  // The first sweep keeps the earlier of two that are equal.
  for (int Sweep = 0; Sweep < 2; ++Sweep) {
    llvm::DenseMap<const Loop *, Polyhedron> Known;
    std::vector<Invariant> Kept;
    for (const Invariant &I : Invariants) {
      bool Wraps = llvm::any_of(collectSubterms(I.Formula),
                                [](Term T) { return T->getSort().isBits(); });
      if (std::optional<Polyhedron::Fact> F = Polyhedron::read(I.Formula);
          Wraps || !F || Known[I.Where].add(std::move(*F)))
        Kept.push_back(I);
    }
    Invariants.assign(Kept.rbegin(), Kept.rend());
  }
}
