//===- Claims.cpp - The program's conditions, as candidates ---------------===//

// An invariant is often a weakened postcondition (Furia and Meyer, "Inferring
// loop invariants using postconditions", 2010): one clause of it, or that
// clause with the loop's counter in place of the counter's limit. A clause of
// the precondition, or one of the program's tests, often is one too.

#include "Claims.h"
#include "Expresser.h"
#include "ts/Infer/Equalities.h"
#include "ts/SMT/Polynomial.h"

using namespace ts;
using TermSet = llvm::SmallSetVector<Term, 16>;

static constexpr unsigned MaxDepth = 200;
static constexpr size_t MaxClaims = 64, MaxConditions = 48, MaxClaimSize = 160;

/// Adds the conjuncts of \p Formula, each simplified by the literals before it.
static void splitClaim(TermBuilder &Terms, Term Formula, TermSet &Clauses) {
  SmallVector<std::pair<Term, Term>> Literals;
  SmallVector<Term> Worklist{Formula};
  for (size_t Steps = 0; !Worklist.empty() && Steps < 8 * MaxClaims; ++Steps) {
    Substitution Assuming(Terms);
    for (auto [Atom, Truth] : Literals)
      Assuming.set(Atom, Truth);
    Term Clause = Assuming(Worklist.pop_back_val());
    bool IsNegated = Clause->is(Op::Not);
    Term Body = IsNegated ? Clause->getOperand(0) : Clause;
    if (Body->is(IsNegated ? Op::Or : Op::And)) {
      for (Term Part : llvm::reverse(Body->operands()))
        Worklist.push_back(IsNegated ? Terms.negate(Part) : Part);
    } else if (!Clause->isConstant()) {
      Clauses.insert(Clause);
      Literals.emplace_back(Body, Terms.getBool(!IsNegated));
    }
  }
}

/// What \p Check, an assertion or assumption, asks for. If that is plain false,
/// it asks that the nearest branches do not lead to it.
static void addClaims(Problem &P, Expresser &Names, const Instruction &Check,
                      TermSet &Clauses) {
  TermBuilder &Terms = P.getTerms();
  Term Claim = Names.express(Check.getOperand(0), MaxDepth);
  if (!Claim)
    return;
  if (!Claim->isFalse())
    return splitClaim(Terms, Claim, Clauses);

  unsigned GuardsLeft = Check.is(Opcode::Assert) ? 3 : 1;
  for (const BasicBlock *Block = Check.getParent(); Block && GuardsLeft > 0;
       Block = P.getNest().getCFG().getImmediateDominator(Block)) {
    Term Guard = Names.expressArrival(Block, MaxDepth);
    if (!Guard)
      return;
    GuardsLeft -= !Guard->isTrue();
    splitClaim(Terms, Claim = Terms.implies(Guard, Claim), Clauses);
  }
}

/// The blocks from \p Here on and the last ones, where postconditions are; and
/// then the blocks just before it and the first ones.
static llvm::SetVector<const BasicBlock *> chooseBlocks(const CFG &Graph,
                                                        unsigned Here) {
  constexpr size_t Near = 120;
  ArrayRef<BasicBlock *> After = Graph.blocks().drop_front(Here),
                         Before = Graph.blocks().take_front(Here);
  llvm::SetVector<const BasicBlock *> Blocks;
  for (ArrayRef<BasicBlock *> Part :
       {After.take_front(Near), After.take_back(Near)})
    Blocks.insert(Part.begin(), Part.end());
  for (ArrayRef<BasicBlock *> Part :
       {Before.take_back(Near), Before.take_front(Near)})
    Blocks.insert(Part.rbegin(), Part.rend());
  return Blocks;
}

void ts::findClaims(Problem &P, LoopView &View) {
  using enum Expresser::Guess;
  const Loop &L = *View.Where;
  const CFG &Graph = P.getNest().getCFG();
  unsigned Here = Graph.getPosition(L.Header);
  Expresser Ahead(P, L), Renamed(P, L, SameVariable),
      Behind(P, L, SameVariableOrInput);
  TermSet Clauses, Conditions;
  for (const BasicBlock *Block : chooseBlocks(Graph, Here))
    for (const Instruction &I : *Block) {
      bool IsClaim =
          (I.is(Opcode::Assert) && P.getRanges().canFail(I)) ||
          (I.is(Opcode::Assume) && (I.getOperand(0)->is(Opcode::Apply) ||
                                    isa<Constant>(I.getOperand(0))));
      bool IsCondition = I.is(Opcode::Apply) && isComparison(I.getOp());
      for (Expresser *Names :
           {&Renamed, Graph.getPosition(Block) < Here ? &Behind : &Ahead}) {
        if (IsClaim && Clauses.size() < 4 * MaxClaims)
          addClaims(P, *Names, I, Clauses);
        if (Term T = IsCondition ? Names->express(&I, MaxDepth) : nullptr)
          Conditions.insert(T->is(Op::Not) ? T->getOperand(0) : T);
      }
    }

  auto Keep = [&](const TermSet &From, std::vector<Term> &To, size_t Limit) {
    for (Term T : From)
      if (collectSubterms(T).size() <= MaxClaimSize && View.changes(T))
        To.push_back(T);
    llvm::stable_sort(
        To, [](Term A, Term B) { return A->is(Op::Or) < B->is(Op::Or); });
    To.resize(std::min(To.size(), Limit));
  };
  Keep(Clauses, View.Claims, MaxClaims);
  Keep(Conditions, View.Conditions, MaxConditions);
}

namespace {
class ClaimGuesser {
public:
  ClaimGuesser(TermBuilder &Terms, const LoopView &View, Samples &States,
               ArrayRef<BigInt> Constants)
      : Terms(Terms), View(View), States(States), Constants(Constants) {}
  std::vector<Term> guess();

private:
  Term tidy(Term Order);
  void propose(Term Formula);
  void proposeCondition(Term Condition);
  void proposeSoFar(Term Distance);
  void proposeOvershoot(Term Distance);
  void proposeOrder(Term Distance);
  void proposeLimits(Term Distance);
  void proposeSigns(LoopView::Changing Phi);
  void proposeEqualities();

  TermBuilder &Terms;
  const LoopView &View;
  Samples &States;
  ArrayRef<BigInt> Constants;
  Samples::Rows All = States.getAllRows();
  TermSet Proposed;
};
} // namespace

/// Cancels what the sides of \p Order have in common, unless they can wrap.
Term ClaimGuesser::tidy(Term Order) {
  if (!Order->is(Op::Le) || !Order->getOperand(0)->getSort().isInt())
    return Order;
  std::optional<Polynomial> Sum =
      Polynomial::expand(Terms.sub(Order->getOperand(0), Order->getOperand(1)));
  return Sum ? Sum->compareWithZero(Terms, Op::Le, Sort::getInt()) : Order;
}

void ClaimGuesser::propose(Term Formula) {
  if (!Formula->isConstant() && States.holds(Formula, All))
    Proposed.insert(Formula);
}

void ClaimGuesser::proposeCondition(Term Condition) {
  propose(tidy(Condition));
  propose(Terms.negate(tidy(Condition)));
  if (!Condition->isApplication() || !isComparison(Condition->getOp()) ||
      !Condition->getOperand(0)->getSort().isIntegral())
    return;
  Op Order = Condition->is(Op::ULe) ? Op::ULe : Op::Le;
  Term A = Condition->getOperand(0), B = Condition->getOperand(1);
  propose(tidy(Terms.apply(Order, {A, B})));
  propose(tidy(Terms.apply(Order, {B, A})));
}

/// The claims, about the iterations that have been made. A variable that says
/// how far the loop has to go is reduced by what is still left.
void ClaimGuesser::proposeSoFar(Term Distance) {
  Substitution AtEntry(Terms);
  for (LoopView::Changing Phi : View.Phis)
    if (Phi.AtEntry)
      AtEntry.set(Phi.Now, Phi.AtEntry);
  std::optional<Polynomial> Whole = Polynomial::expand(AtEntry(Distance));
  if (!Whole)
    return;
  for (const auto &[Factors, Coefficient] : Whole->getCoefficients()) {
    if (Factors.size() != 1 || Coefficient.abs() != 1)
      continue;
    std::optional<Polynomial> Done = Polynomial::expand(
        Terms.sub(Factors[0], Terms.mul(Distance, Coefficient)));
    if (!Done)
      continue;
    Substitution SoFar(Terms);
    SoFar.set(Factors[0], Done->toTerm(Terms, Distance->getSort()));
    for (Term Claim : View.Claims)
      propose(SoFar(Claim));
    for (Term Condition : View.Conditions)
      if (SoFar(Condition) != Condition)
        proposeCondition(SoFar(Condition));
  }
}

/// A number that moves only while it is on one side of zero ends up within one
/// stride of zero.
void ClaimGuesser::proposeOvershoot(Term Distance) {
  for (Term Stride : View.getStrides(Terms, Distance))
    if (!View.changes(Stride)) {
      propose(Terms.negate(tidy(Terms.le(Distance, Stride))));
      propose(tidy(Terms.le(Distance, Stride)));
    }
}

/// The order of the two variables that a test weighs against each other.
void ClaimGuesser::proposeOrder(Term Distance) {
  std::vector<Term> Pair = collectVariables(Distance);
  if (Pair.size() != 2 || Pair[0]->getSort() != Pair[1]->getSort() ||
      !Pair[0]->getSort().isIntegral())
    return;
  propose(Terms.le(Pair[0], Pair[1]));
  propose(Terms.le(Pair[1], Pair[0]));
}

/// The least number whose power of \p Degree is above \p Limit.
static BigInt findRootAbove(const BigInt &Limit, size_t Degree) {
  BigInt Root;
  for (size_t Bit = Limit.bitLength() / Degree + 1; Bit-- > 0;) {
    BigInt Larger = Root + (BigInt(1) << Bit), Power = 1;
    for (size_t I = 0; I < Degree; ++I)
      Power *= Larger;
    if (Power <= Limit)
      Root = Larger;
  }
  return Root + 1;
}

/// The largest constants may limit what a test compares a variable with, or a
/// power of it, and so limit the variable.
void ClaimGuesser::proposeLimits(Term Distance) {
  constexpr size_t MaxBits = 256;
  Polynomial Sum = Polynomial::expand(Distance).value_or(Polynomial());
  for (const auto &[Factors, Coefficient] : Sum.getCoefficients()) {
    if (Factors.empty() || !llvm::all_equal(Factors) ||
        !Coefficient.isNegative() || !View.changes(Factors[0]) ||
        (Factors.size() == 1 && Coefficient == -1))
      continue;
    for (const BigInt &Limit : Constants.take_back(2))
      if (Limit > 0 && Limit.bitLength() <= MaxBits)
        propose(
            Terms.le(Factors[0],
                     Terms.getConstant(Distance->getSort(),
                                       findRootAbove(Limit, Factors.size()))));
  }
}

void ClaimGuesser::proposeSigns(LoopView::Changing Phi) {
  Sort S = Phi.Now->getSort();
  if (S.isBool())
    return proposeCondition(Phi.Now);
  if (!S.isIntegral())
    return;
  propose(Terms.le(Terms.getConstant(S, 0), Phi.Now));
  propose(Terms.le(Terms.getConstant(S, 1), Phi.Now));
  if (Phi.AtEntry) {
    propose(Terms.le(Phi.AtEntry, Phi.Now));
    propose(Terms.le(Phi.Now, Phi.AtEntry));
  }
}

void ClaimGuesser::proposeEqualities() {
  // The phis come last, so that each equation gives one in terms of the rest.
  SmallVector<Term> Unknowns;
  for (bool Changes : {false, true})
    for (Term V : View.Observed)
      if (V->getSort().isInt() && View.changes(V) == Changes)
        Unknowns.push_back(V);
  if (Unknowns.empty() || All.empty())
    return;
  for (Term Equality : fitEqualities(Terms, States, All, Unknowns, 1))
    if (View.changes(Equality))
      propose(Equality);
}

std::vector<Term> ClaimGuesser::guess() {
  for (Term Formula : llvm::concat<const Term>(View.Hints, View.Claims))
    propose(Formula);
  for (Term Distance : View.Distances)
    proposeSoFar(Distance);
  for (Term Condition : View.Conditions)
    proposeCondition(Condition);
  for (Term Distance : llvm::concat<const Term>(View.Distances, View.Tests)) {
    proposeOvershoot(Distance);
    proposeOrder(Distance);
    proposeLimits(Distance);
  }
  for (LoopView::Changing Phi : View.Phis)
    proposeSigns(Phi);
  proposeEqualities();
  return Proposed.getArrayRef().vec();
}

std::vector<Term> ts::guessFromClaims(TermBuilder &Terms, const LoopView &View,
                                      Samples &States,
                                      ArrayRef<BigInt> Constants) {
  return ClaimGuesser(Terms, View, States, Constants).guess();
}
