//===- Precondition.cpp - When a policy holds -----------------------------===//

// Each violation is widened from its path to a region in which every run
// violates, and that region is excluded, until the rest is proved. If that does
// not come to an end, the path of one safe run is widened instead.
//
// That no run in a region is safe is a question of safety too, of the dual
// program: it assumes the policy's assertions, and fails where a run ends.

#include "Advice.h"
#include "Region.h"
#include "ts/Driver/Check/Rules.h"
#include "ts/Frontend/Tinyscript/Tinyscript.h"
#include "ts/IR/IRBuilder.h"
#include "ts/Transforms/Scalar.h"
#include "llvm/ADT/StringExtras.h"

using namespace ts;

namespace {
class ConditionSearch {
public:
  ConditionSearch(const Inquiry &Q, const Policy &Property)
      : Q(Q), Property(Property) {}
  InferredCondition run(function_ref<bool(const Program &)> IsProved);

private:
  Program restrict(StringRef Test) const;
  std::unique_ptr<Module> instrumentUnder(StringRef Test) const;
  Verification findViolation(StringRef Test) const;
  Verification findSafeRun(StringRef Test, bool CountsEndless = false) const;
  Region trace(const RunInputs &Inputs) const;
  void widen(Region &R, function_ref<bool(StringRef)> Holds) const;
  std::optional<std::string> excludeViolations() const;
  std::optional<std::string> growSafeRegion() const;

  const Inquiry &Q;
  const Policy &Property;
  unsigned Rounds = Inquiry::FirstRounds;
};
} // namespace

Program ConditionSearch::restrict(StringRef Test) const {
  Program Restricted{Q.P.Source, Q.P.Lang, Q.P.IR->clone()};
  llvm::cantFail(assumePrecondition(*Restricted.IR, Test));
  return Restricted;
}

std::unique_ptr<Module> ConditionSearch::instrumentUnder(StringRef Test) const {
  return llvm::cantFail(restrict(Test).instrumentFor(Property, Q.Policies));
}

Verification ConditionSearch::findViolation(StringRef Test) const {
  return Q.verify(*instrumentUnder(Test), Rounds);
}

/// A run that never ends violates nothing either. This fails once a run has
/// more iterations than a large multiple of its inputs, which such a run will.
static void assertTermination(Function &F) {
  constexpr int Factor = 1 << 20;
  std::vector<Instruction *> Iterations = F.collect(Opcode::Iterate);
  if (Iterations.empty())
    return;
  Module &M = F.getModule();
  SmallVector<Slot *> Globals(M.globals());
  IRBuilder B = IRBuilder::atStart(F.getEntryBlock());
  Value *Budget = B.createLoad(M.createGlobal(Type::getInt(), "budget.given"));
  B.createAssume(B.createOp(Op::Ge, {Budget, B.getInt(Factor)}));
  for (Slot *S : Globals)
    for (int Sign : {1, -1})
      if (S->isInput()) {
        Value *Scaled =
            B.createOp(Op::Mul, {B.createLoad(S), B.getInt(Sign * Factor)});
        B.createAssume(B.createOp(Op::Ge, {Budget, Scaled}));
      }
  Slot *Count = M.createShadow(Type::getInt(), "budget.used", 0);
  for (Instruction *Iterate : Iterations) {
    B = IRBuilder::before(*Iterate);
    Value *Used = B.createOp(Op::Add, {B.createLoad(Count), B.getInt(1)});
    B.createStore(Count, Used);
    B.createAssert(B.createOp(Op::Le, {Used, Budget}), "");
  }
}

Verification ConditionSearch::findSafeRun(StringRef Test,
                                          bool CountsEndless) const {
  // One run is then neither safe nor unsafe, so there is no dual.
  if (Property.IsRelational)
    return {};
  std::unique_ptr<Module> Dual = instrumentUnder(Test);
  Function &F = Dual->getEntry();
  for (Instruction *Assert : F.collect(Opcode::Assert)) {
    IRBuilder::before(*Assert).createAssume(Assert->getOperand(0));
    Assert->erase();
  }
  for (Instruction *Exit : F.collect(std::mem_fn(&Instruction::isExit))) {
    IRBuilder B = IRBuilder::before(*Exit);
    B.createAssert(B.getBool(false), "");
  }
  if (CountsEndless && !Property.BoundsSteps)
    assertTermination(F);
  return Q.verify(*Dual, Rounds);
}

Region ConditionSearch::trace(const RunInputs &Inputs) const {
  std::unique_ptr<Module> M =
      Property.IsRelational ? Q.P.IR->clone() : instrumentUnder("true");
  inlineCalls(M->getEntry());
  return traceRegion(*M, Inputs, [&](const Slot &S) {
    return !Property.IsRelational || !Q.Policies.startsTainted(S);
  });
}

/// Moves \p End by \p Sign as far as \p IsStillTrue allows.
static void pushOut(BigInt &End, int Sign, function_ref<bool()> IsStillTrue) {
  constexpr unsigned MaxBits = 48;
  auto TryMove = [&](unsigned Bits) {
    BigInt Move = (BigInt(1) << Bits) * Sign;
    End += Move;
    bool IsKept = IsStillTrue();
    if (!IsKept)
      End -= Move;
    return IsKept;
  };
  unsigned Bits = 0;
  while (Bits < MaxBits && TryMove(Bits))
    ++Bits;
  while (Bits--)
    TryMove(Bits);
}

/// Drops or shrinks the gaps of \p R while \p Holds of what is left.
void ConditionSearch::widen(Region &R,
                            function_ref<bool(StringRef)> Holds) const {
  auto IsStillTrue = [&] {
    return !Q.Limit.hasPassed() && Holds(R.describe());
  };
  for (size_t I = R.Gaps.size(); I--;) {
    Gap Dropped = std::move(R.Gaps[I]);
    R.Gaps.erase(R.Gaps.begin() + I);
    if (!IsStillTrue())
      R.Gaps.insert(R.Gaps.begin() + I, std::move(Dropped));
  }
  for (Gap &G : R.Gaps)
    if (G.Low.has_value() != G.High.has_value())
      pushOut(G.Low ? *G.Low : *G.High, G.Low ? 1 : -1, IsStillTrue);
}

static std::string conjoin(ArrayRef<std::string> Clauses) {
  return Clauses.empty() ? "true" : llvm::join(Clauses, " && ");
}

static bool isProof(const Verification &V) {
  return V.Answer == Verification::Safe;
}

std::optional<std::string> ConditionSearch::excludeViolations() const {
  constexpr size_t MaxClauses = 8;
  std::vector<std::string> Clauses;
  for (Verification V; !isProof(V = findViolation(conjoin(Clauses)));) {
    if (V.Answer == Verification::Unknown || Clauses.size() == MaxClauses)
      return std::nullopt;
    Region Bad = trace(V.Witness);
    widen(Bad, [&](StringRef Test) { return isProof(findSafeRun(Test)); });
    if (Bad.Gaps.empty())
      return std::nullopt;
    Clauses.push_back(Bad.describeComplement());
  }
  // A later region may cover an earlier one.
  for (size_t I = Clauses.size(); I-- && Clauses.size() > 1;) {
    std::vector<std::string> Fewer = Clauses;
    Fewer.erase(Fewer.begin() + I);
    if (isProof(findViolation(conjoin(Fewer))))
      Clauses = std::move(Fewer);
  }
  return conjoin(Clauses);
}

std::optional<std::string> ConditionSearch::growSafeRegion() const {
  auto IsSafe = [&](StringRef Test) { return isProof(findViolation(Test)); };
  Region Good = trace(findSafeRun("true").Witness);
  if (!IsSafe(Good.describe()))
    return std::nullopt;
  widen(Good, IsSafe);
  return Good.describe();
}

InferredCondition
ConditionSearch::run(function_ref<bool(const Program &)> IsProved) {
  for (; Rounds <= Inquiry::LastRounds && !Q.Limit.hasPassed(); ++Rounds) {
    if (isProof(findSafeRun("true", /*CountsEndless=*/true)))
      return {"false", /*IsExact=*/true};
    for (auto Method : {&ConditionSearch::excludeViolations,
                        &ConditionSearch::growSafeRegion}) {
      std::optional<std::string> Test = (this->*Method)();
      if (!Test)
        continue;
      Program Restricted = restrict(*Test);
      if (!IsProved(Restricted) ||
          findContradiction(*Restricted.IR, Q.Solvers, Q.Limit))
        continue;
      bool IsExact = isProof(findSafeRun("!(" + *Test + ")", true));
      // A lone clause needs no parentheses.
      std::vector<StringRef> Clauses = tinyscript::splitConjuncts(*Test);
      return {Clauses.size() == 1 ? Clauses.front().str() : *Test, IsExact};
    }
  }
  return {};
}

InferredCondition
ts::inferPrecondition(const Inquiry &Q, const Policy &Property,
                      function_ref<bool(const Program &)> IsProved) {
  return ConditionSearch(Q, Property).run(IsProved);
}
