//===- Abstraction.cpp - Costly operations, by their laws alone -----------===//

#include "Abstraction.h"

using namespace ts;
using namespace ts::tnum;

/// The laws on pairs are quadratic in number.
static constexpr size_t MaxPaired = 16;

namespace {
/// A product, a quotient or a shift.
struct Application {
  SymbolicWord Result, X, Y;
};
} // namespace

/// Whether \p X is a variable, perhaps of fewer bits.
static bool isPlain(SymbolicWord X) {
  return X.T->isVariable() ||
         (X.T->is(Op::ZExt) && X.T->getOperand(0)->isVariable());
}

/// That if \p Factor is a power of two, \p Law holds of its logarithm.
static SymbolicBool ifPowerOfTwo(SymbolicWord Factor,
                                 function_ref<SymbolicBool(SymbolicWord)> Law) {
  SymbolicWord One = Factor.constant(1);
  SymbolicWord Log{Factor.Terms,
                   Factor.Terms->createVariable(Factor.T->getSort(), "log")};
  return (!Factor.isZero() && (Factor & (Factor - One)).isZero())
      .implies(Factor == One.shl(Log) && Law(Log));
}

static SymbolicBool getLawsOfProduct(Application P) {
  SymbolicBool Laws = P.X.boolean(true);
  for (auto [Factor, Other] : {std::pair(P.X, P.Y), std::pair(P.Y, P.X)}) {
    Laws = Laws && Factor.isZero().implies(P.Result.isZero());
    if (isPlain(P.X) && isPlain(P.Y))
      Laws =
          Laws &&
          (~Factor).isZero().implies(P.Result == Other.constant(0) - Other) &&
          ifPowerOfTwo(Factor, [&, Other = Other](SymbolicWord Log) {
            return P.Result == Other.shl(Log);
          });
  }
  return Laws;
}

static SymbolicBool relateProducts(Application P, Application Q) {
  return ((P.X == Q.X && P.Y == Q.Y) || (P.X == Q.Y && P.Y == Q.X))
      .implies(P.Result == Q.Result);
}

static SymbolicBool getLawsOfQuotient(Application Q) {
  // With 2^log the highest bit of the divisor.
  SymbolicWord Log{Q.X.Terms,
                   Q.X.Terms->createVariable(Q.X.T->getSort(), "log")};
  return Q.Y.isZero() ||
         (Q.Result.isZero().iff(!Q.Y.ule(Q.X)) && Q.Result.ule(Q.X) &&
          Q.Y.lshr(Log) == Q.Y.constant(1) && Q.Result.ule(Q.X.lshr(Log)) &&
          ifPowerOfTwo(Q.Y, [&](SymbolicWord Exact) {
            return Exact == Log && Q.Result == Q.X.lshr(Log);
          }));
}

static SymbolicBool relateQuotients(Application P, Application Q) {
  auto Grows = [](Application Low, Application High) {
    return (Low.X.ule(High.X) && High.Y.ule(Low.Y) && !High.Y.isZero())
        .implies(Low.Result.ule(High.Result));
  };
  return Grows(P, Q) && Grows(Q, P);
}

/// The applications in \p Formula that \p IsCostly, given whether each operand
/// has a variable in it.
static SmallVector<Application>
findApplications(TermBuilder &Terms, Term Formula,
                 function_ref<bool(Term, bool, bool)> IsCostly) {
  llvm::DenseSet<Term> Unknown;
  SmallVector<Application> Found;
  for (Term T : collectSubterms(Formula)) {
    ArrayRef<Term> Operands = T->operands();
    if (T->isVariable() || llvm::any_of(Operands, [&](Term Operand) {
          return Unknown.contains(Operand);
        }))
      Unknown.insert(T);
    if (Operands.size() == 2 && IsCostly(T, Unknown.contains(Operands[0]),
                                         Unknown.contains(Operands[1])))
      Found.push_back(
          {{&Terms, T}, {&Terms, Operands[0]}, {&Terms, Operands[1]}});
  }
  return Found;
}

/// The conjunction of \p Conjuncts, with a variable for each of \p Forgotten.
static Term forget(TermBuilder &Terms, ArrayRef<Term> Conjuncts,
                   ArrayRef<Application> Forgotten) {
  if (Forgotten.empty())
    return Conjuncts.front();
  Substitution Forget(Terms);
  llvm::DenseMap<Term, Term> Variables;
  for (Application A : Forgotten) {
    // Both orders of a product get one variable, so that they can cancel.
    Term &Variable =
        Variables[A.Result.T->is(Op::Mul) ? (A.X * A.Y).T : A.Result.T];
    if (!Variable)
      Variable = Terms.createVariable(A.Result.T->getSort(),
                                      getName(A.Result.T->getOp()));
    Forget.set(A.Result.T, Variable);
  }
  return Forget(Terms.conjoin(Conjuncts));
}

Term tnum::abstractArithmetic(TermBuilder &Terms, Term Formula) {
  SmallVector<Application> All = findApplications(
      Terms, Formula, [](Term T, bool IsFirstUnknown, bool IsSecondUnknown) {
        return IsSecondUnknown &&
               (T->is(Op::UDiv) || (T->is(Op::Mul) && IsFirstUnknown));
      });
  SmallVector<Term> Conjuncts{Formula};
  for (auto [Index, New] : llvm::enumerate(All)) {
    bool IsProduct = New.Result.T->is(Op::Mul);
    Conjuncts.push_back(
        (IsProduct ? getLawsOfProduct(New) : getLawsOfQuotient(New)).T);
    for (Application Old : ArrayRef(All).take_front(Index).take_back(MaxPaired))
      if (Old.Result.T->is(New.Result.T->getOp()) &&
          Old.Result.getWidth() == New.Result.getWidth())
        Conjuncts.push_back(
            (IsProduct ? relateProducts(Old, New) : relateQuotients(Old, New))
                .T);
  }
  return forget(Terms, Conjuncts, All);
}

/// With no \p Value, that is zero; and with no \p Mask, that.
static SymbolicBool getLawOfShifts(Application Member, const Application *Value,
                                   const Application *Mask) {
  SymbolicWord Zero = Member.X.constant(0);
  Application None{Zero, Zero, Member.Y};
  const Application &V = Value ? *Value : None, &M = Mask ? *Mask : None;
  return (V.Y == Member.Y && M.Y == Member.Y &&
          SymbolicTnum{V.X, M.X}.contains(Member.X))
      .implies(SymbolicTnum{V.Result, M.Result}.contains(Member.Result));
}

Term tnum::abstractLeftShifts(TermBuilder &Terms, Term Formula,
                              ArrayRef<Term> Members) {
  SmallVector<Application> All = findApplications(
      Terms, Formula, [&](Term T, bool IsFirstUnknown, bool IsSecondUnknown) {
        return T->is(Op::Shl) && IsFirstUnknown && IsSecondUnknown &&
               T->getSort() == Members.front()->getSort();
      });
  All.truncate(std::min(All.size(), MaxPaired));
  SmallVector<const Application *> Parts{nullptr};
  llvm::append_range(Parts, llvm::make_pointer_range(All));
  SmallVector<Term> Conjuncts{Formula};
  for (const Application &Member : All)
    if (llvm::is_contained(Members, Member.X.T))
      for (const Application *Value : Parts)
        for (const Application *Mask : Parts)
          if (Value != Mask && Value != &Member && Mask != &Member)
            Conjuncts.push_back(getLawOfShifts(Member, Value, Mask).T);
  return forget(Terms, Conjuncts, All);
}

void tnum::stateLawOfShifts(Theory &T) {
  LemmaBuilder L(T, "mul", "shift", "equal shifts keep a word in a tnum");
  SymbolicWord By = L.anyWord("by");
  auto Shift = [&](StringRef Name) {
    SymbolicWord X = L.anyWord(Name);
    return Application{X.shl(By), X, By};
  };
  Application Member = Shift("x"), Value = Shift("value"), Mask = Shift("mask");
  L.conclude(getLawOfShifts(Member, &Value, &Mask));
}
