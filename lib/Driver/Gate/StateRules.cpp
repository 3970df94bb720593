//===- StateRules.cpp - The rules, on the real state ----------------------===//

// A check takes hidden values to be arbitrary, so of a rule about them it knows
// only what it is told to assume. The gate may tell it whatever holds of the
// real state, but the caller then sees whether it held. That tells nothing if
// every accepted run keeps the rule true.

#include "StateRules.h"
#include "ts/Driver/Check/Rules.h"
#include "ts/Frontend/Tinyscript/Tinyscript.h"
#include "ts/IR/IRBuilder.h"
#include "ts/Support/Text.h"

using namespace ts;

static bool hasText(const auto &Texts, StringRef Wanted) {
  return llvm::any_of(Texts, [&](StringRef Text) {
    return tinyscript::isSameText(Text, Wanted);
  });
}

StateRules::StateRules(Program &P, const CheckConfig &Config,
                       const CheckConfig *Standing, PolicyOptions &Policies,
                       const RunInputs &Real)
    : P(P), M(*P.IR), Options(Config.getOptions()), Standing(Standing),
      Policies(Policies), Real(Real) {
  // Other languages run with their rules in place.
  if (P.Lang->HasFunctions)
    return;
  const CheckConfig &Common = Standing ? *Standing : Config;
  Pre = findConjuncts(Rule::Pre, Config.Preconditions, Common.Preconditions);
  Invariants = findConjuncts(Rule::Invariant, Policies.Invariants,
                             Common.Policies.Invariants);
  Post = findConjuncts(Rule::Post, Policies.Postconditions,
                       Common.Policies.Postconditions);
}

std::vector<StateRules::Conjunct>
StateRules::findConjuncts(Rule Kind, ArrayRef<StringRef> Texts,
                          ArrayRef<StringRef> Common) const {
  std::vector<Conjunct> Conjuncts;
  // A .tsir file may have come with rules of its own.
  SmallVector<Function *> Tests = findRules(M, Kind);
  for (auto [Text, Test] :
       llvm::zip_equal(Texts, ArrayRef(Tests).take_back(Texts.size()))) {
    Conjunct &C = Conjuncts.emplace_back(Conjunct{Text, Test});
    C.BindsAll = !Standing || hasText(Common, Text);
    for (const Slot *S : findGlobalsRead(*Test)) {
      C.Variables.push_back(S->isShadow() ? findVariableOfOld(M, *S) : S);
      C.LooksBack |= S->isShadow();
    }
  }
  return Conjuncts;
}

bool StateRules::isAlsoIn(ArrayRef<Conjunct> Others, const Conjunct &C) {
  return llvm::any_of(Others, [&](const Conjunct &Other) {
    return Other.BindsAll && tinyscript::isSameText(Other.Text, C.Text);
  });
}

bool StateRules::bindsOnlyThisRequest(const Conjunct &C) const {
  return !C.BindsAll && !isAlsoIn(Pre, C) && !isAlsoIn(Invariants, C) &&
         !isAlsoIn(Post, C);
}

bool StateRules::isSecretThatOthersWrite(const Slot &S) const {
  StringRef Name = S.getName();
  const PolicyOptions &Others = Standing->Policies;
  if (isArgument(&S) || !Policies.startsTainted(S) || !Others.isKept(Name))
    return false;
  if (Others.Writable.isLimited())
    return Others.Writable.allows(Name);
  return llvm::none_of(
      Standing->getOptions().Declassify, [&](StringRef Release) {
        return llvm::is_contained(tinyscript::findNames(Release), Name);
      });
}

bool StateRules::isDeclassified(const Conjunct &C) const {
  return hasText(Options.Declassify, C.Text) ||
         llvm::all_of(C.Variables, [&](const Slot *S) {
           return !isHidden(S) || hasText(Options.Declassify, S->getName());
         });
}

/// Whether a script has hidden one of its variables, and to test it gives no
/// caller a way to search for a value that is not -readable.
bool StateRules::isHiddenByScript(const Conjunct &C) const {
  auto WasTainted = [&](const Slot *S) {
    return Policies.startsTainted(*S) && !Policies.hasSecretName(S->getName());
  };
  auto IsUnreadable = [&](const Slot *S) {
    return !Policies.isReadable(S->getName());
  };
  return llvm::any_of(C.Variables, WasTainted) &&
         !(namesArgument(C) && llvm::any_of(C.Variables, IsUnreadable));
}

RunResult StateRules::evaluate(Function &Test) const {
  Function &Script = M.getEntry();
  M.setEntry(Test);
  // A script must not be able to store numbers that a rule cannot multiply.
  RunResult Result = Interpreter(M).run(Real, {.MaxBits = SIZE_MAX});
  M.setEntry(Script);
  return Result;
}

static bool returnedTrue(const RunResult &Result) {
  return Result.Returned && !Result.Returned->isZero();
}

/// Lowers \p Test as it reads before the first step, where `old(x)` is `x`.
static Function &lowerInitially(StringRef Test, Module &M) {
  Function &F = *M.createFunction("test.initially", Type::getBool(),
                                  FunctionKind::Monitor);
  llvm::cantFail(
      tinyscript::lowerTest(llvm::cantFail(SourceFile::create("", Test.str())),
                            F, [](Slot &Variable, bool) { return &Variable; }));
  return F;
}

/// Whether a run that changes nothing passes \p Test on any state.
static bool allowsSkip(StringRef Test, SolverContext &Solvers, Deadline Limit) {
  Module M("");
  IRBuilder B =
      IRBuilder::atEnd(*M.createFunction("main")->createBlock("entry"));
  B.createAssert(B.createCall(&lowerInitially(Test, M)), "");
  B.createRet();
  return verify(M, Solvers, {.Limit = Limit, .MaxRounds = 2}).Answer ==
         Verification::Safe;
}

bool StateRules::assumeIfTrue(const Conjunct &C) {
  Function &Initially = lowerInitially(C.Text, M);
  if (!returnedTrue(evaluate(Initially)))
    return false;
  assumeAtStart(&Initially);
  return true;
}

std::vector<StringRef> StateRules::assumeWhatHolds(bool ProtectsSecrets) {
  std::vector<StringRef> Assumed;
  for (const Conjunct &C : Invariants)
    if (llvm::any_of(C.Variables, [&](auto *S) { return isHidden(S); }) &&
        assumeIfTrue(C))
      Assumed.push_back(C.Text);
  // Or else to taint one of its variables would have `skip` refused for good.
  if (!ProtectsSecrets)
    for (const Conjunct &C : Post)
      if (isHiddenByScript(C) && !isAlsoIn(Pre, C) && assumeIfTrue(C))
        Assumed.push_back(C.Text);
  return Assumed;
}

void StateRules::auditNames(bool HasState,
                            std::vector<std::string> &Warnings) const {
  llvm::SmallSetVector<StringRef, 8> Names;
  for (const Conjunct &C : llvm::concat<const Conjunct>(Invariants, Post))
    for (const Slot *S : C.Variables)
      Names.insert(S->getName());
  for (StringRef Name : findPublicNames(Options))
    Names.insert(Name);
  for (StringRef Name : Names) {
    bool IsKept = Policies.isKept(Name);
    if (Policies.Stored.contains(Name) || Policies.Arguments.contains(Name) ||
        Name == tinyscript::OutputVariable || (IsKept && !HasState))
      continue;
    Warnings.push_back("a rule names " + quote(Name) +
                       ", which is neither stored nor given" +
                       (IsKept ? "; if that is a slip, the rule guards nothing"
                               : ", so it must hold whatever that is"));
  }
}

Error StateRules::auditTests(std::vector<std::string> &Warnings) const {
  for (const Conjunct &C : llvm::concat<const Conjunct>(Pre, Invariants)) {
    if (isDeclassified(C))
      continue;
    bool HasStoredSecret = llvm::any_of(C.Variables, [&](const Slot *S) {
      return isHidden(S) && !isArgument(S);
    });
    if (HasStoredSecret && namesArgument(C))
      return llvm::createStringError(
          "the rule " + quoteRule(C.Text) +
          " compares a secret with an argument, so a caller could search for "
          "it; if that is meant, -declassify the test");
    for (const Slot *S : C.Variables)
      if (bindsOnlyThisRequest(C) && isSecretThatOthersWrite(*S))
        return llvm::createStringError(
            "only this request has the rule " + quoteRule(C.Text) +
            ", so another could put any secret in " + quote(S->getName()) +
            " for it to test; put the rule in the rules file");
    if (!HasStoredSecret || !isAlsoIn(Post, C) || C.LooksBack)
      Warnings.push_back("the caller sees whether " + quoteRule(C.Text) +
                         " holds, which depends on a secret; -preserve or "
                         "-declassify it");
  }

  for (const Function *Release : findRules(M, Rule::Declassify))
    for (const Slot *S : findGlobalsRead(*Release))
      if (StringRef Name = S->getName(); Policies.isKept(Name) &&
                                         Policies.Writable.isLimited() &&
                                         Policies.Writable.allows(Name))
        Warnings.push_back(quote(Name) +
                           " is declassified and -writable, so a script can "
                           "put any secret there for the next to release");
  return Error::success();
}

bool StateRules::keepTestedVariablesPublic(SolverContext &Solvers) {
  size_t NumBefore = Policies.Public.Globs.size();
  // One that is unreadable, or does not exist yet, can be given a secret too.
  auto IsPublic = [&](const Slot *S) {
    return Policies.isKept(S->getName()) && !Policies.startsTainted(*S);
  };
  auto Keep = [&](const Slot *S) {
    if (IsPublic(S))
      Policies.Public.Globs.push_back(
          llvm::cantFail(llvm::GlobPattern::create(S->getName())));
  };
  auto MayBeTainted = [&](const Slot *S) {
    return IsPublic(S) && !Policies.Public.contains(S->getName());
  };
  auto MayFailNextTime = [&](const Conjunct &C) {
    return llvm::any_of(C.Variables, MayBeTainted) &&
           !allowsSkip(C.Text, Solvers, Deadline::after(Options.Timeout));
  };
  for (const Conjunct &C : Pre)
    if (namesArgument(C) || !isAlsoIn(Post, C))
      llvm::for_each(C.Variables, Keep);
  // What an invariant says of old values, no run is bound to keep true.
  for (const Conjunct &C : Invariants)
    if (namesArgument(C) || bindsOnlyThisRequest(C) ||
        (C.LooksBack && MayFailNextTime(C)))
      llvm::for_each(C.Variables, Keep);
  for (const Conjunct &C : Post)
    if (!isAlsoIn(Pre, C) && !isAlsoIn(Invariants, C) && MayFailNextTime(C))
      llvm::for_each(C.Variables, Keep);
  return Policies.Public.Globs.size() > NumBefore;
}

/// At least the size of each number that \p Test computes, if no variable has
/// more than \p Bits.
static size_t boundBits(const Function &Test, size_t Bits) {
  llvm::DenseMap<const Value *, size_t> Bounds;
  auto BoundOf = [&](const Value *V) {
    const auto *C = dyn_cast<Constant>(V);
    return C ? C->getValue().bitLength() : Bounds.lookup(V);
  };
  size_t Most = 0;
  for (const Instruction *I :
       Test.collect([](const Instruction &I) { return I.getType().isInt(); })) {
    size_t Bound = Bits;
    if (I->is(Opcode::Apply)) {
      size_t A = BoundOf(I->operands().front()),
             B = BoundOf(I->operands().back());
      Bound = I->is(Op::Mul) ? A + B : std::max(A, B) + 1;
    }
    Most = std::max(Most, Bounds[I] = Bound);
  }
  return Most;
}

StringRef StateRules::findOutgrownRule(StringRef Name,
                                       const BigInt &Value) const {
  const Slot *Variable = M.findGlobal(Name);
  for (const Conjunct &C : llvm::concat<const Conjunct>(Pre, Invariants, Post))
    if (llvm::is_contained(C.Variables, Variable) &&
        boundBits(*C.Test, Value.bitLength()) > limits::NumberBits)
      return C.Text;
  return {};
}

bool StateRules::testPrecondition(RunOutcome &Outcome) {
  for (const Conjunct &C : Pre) {
    RunResult Result = evaluate(*C.Test);
    if (returnedTrue(Result))
      continue;
    std::string Message = "-pre " + quoteRule(C.Text);
    if (Result.End == RunEnd::Error) {
      Outcome.End = RunEnd::Error;
      Message = quote(Result.Last->getSlot()->getName()) +
                " is not defined, but " + Message + " reads it";
    } else {
      Outcome.End = RunEnd::AssumptionFailed;
      Message += " is false of the initial state";
      std::string Values = describeValues(*C.Test, [&](const Slot &S) {
        return isHidden(&S) ? nullptr : Real.find(S);
      });
      Message += Values.empty() ? "" : ", where " + Values;
    }
    Outcome.Stop = P.describe(Severity::Error, {}, Message);
    return false;
  }
  return true;
}
