//===- FunctionLemmas.cpp - What is proved about a user's operator --------===//

#include "FunctionLemmas.h"
#include "Abstraction.h"
#include "LoopInvariants.h"
#include "Sampler.h"
#include "ts/SMT/Solver.h"
#include "ts/Support/Diagnostics.h"
#include "ts/Support/Text.h"
#include "llvm/ADT/StringExtras.h"

using namespace ts;
using namespace ts::tnum;

static constexpr StringRef
    IsDefined =
        "no shift, division or index is out of range, and no assumption fails",
    HoldsAll = "the result holds the operation's value on all members";

static Error refuse(const KernelFunction &F, const Twine &Why) {
  return makeError(F.getFunction().getModule().getSourceName(), {}, Why);
}

static Error refuseSignature(const KernelFunction &F, StringRef Wanted) {
  SmallVector<StringRef> Parameters;
  for (char Kind : Wanted.drop_back(2))
    Parameters.push_back(Kind == 't' ? "struct tnum" : "u64");
  return refuse(
      F, "expected '" + Twine(Wanted.back() == 't' ? "struct tnum " : "u64 ") +
             F.getName() + "(" + llvm::join(Parameters, ", ") +
             ")', where a tnum is two 64-bit words, 'value' and 'mask'");
}

/// \p Meaning is null if the user gives it.
static Trial anyOperands(LemmaBuilder &L, const KernelFunction &F,
                         unsigned Width, const KernelOperator *Meaning) {
  L.getDraft().IsSampled = true;
  Trial Given{L};
  for (const KernelFunction::Operand &P : F.parameters()) {
    StringRef Name = P.Bits->getName().split('.').first;
    Type Ty = P.Bits->getType();
    unsigned Declared = Ty.isBool() ? 1 : Ty.getWidth(), Bits = Declared;
    // Only the operands are confined to the theory's width.
    if (!P.Mask && Meaning && Meaning->TakesCounts)
      Bits = 8;
    else if (P.Mask || !F.parameters()[0].Mask)
      Bits = Meaning ? Width : std::min(Width, Declared);
    L.setWidth(Bits);
    SymbolicTnum Variable =
        P.Mask ? L.anyTnum(Name) : SymbolicTnum::of(L.anyWord(Name));
    Given.Variables.emplace_back(Variable, P.Mask != nullptr);
    bool MayBeNegative =
        !P.Mask && Bits == Declared && getShownExtension(Ty) == Op::SExt;
    Given.Arguments.push_back(
        MayBeNegative
            ? SymbolicTnum::of(Variable.Value.sextOrTrunc(KernelWidth))
            : Variable.zextOrTrunc(KernelWidth));
  }
  return Given;
}

static void addLemma(Theory &T, Lemma L) {
  if (Term Easier = abstractArithmetic(T.Terms, L.Negation);
      Easier != L.Negation)
    L.Abstraction = Easier;
  T.Lemmas.push_back(std::move(L));
}

static Lemma claimDefined(const Trial &Given, const KernelFunction::Call &C) {
  return Given.L.fork("defined", IsDefined).finish(!C.Fails);
}

static Lemma claimSound(const Trial &Given, const KernelFunction::Call &C) {
  LemmaBuilder L = Given.L.fork("sound", HoldsAll);
  L.assume(C.Returns);
  L.show("result", C.Result);
  return L.finish(C.Result.contains(L.show("missed", *Given.Needed)));
}

/// No solver gets through the loop of a multiplication. So a counterexample is
/// sought by running it, and a proof by induction.
/// \returns false if neither is found.
static bool stateLongOperation(Theory &T, const KernelFunction &F,
                               const Trial &Given,
                               const KernelFunction::Call &C) {
  LemmaBuilder Run = Given.L.fork("sound", "it is defined, and " + HoldsAll);
  Run.show("result", C.Result);
  Lemma Either = Run.finish(
      !C.Fails &&
      C.Returns.implies(C.Result.contains(Run.show("missed", *Given.Needed))));
  Sampler Samples(Either, Either.Negation);
  if (Samples.satisfy(Either.Negation)) {
    // The prover draws the same samples.
    if (Samples.get(C.Fails.T))
      Either.Name = "defined";
    Either.Statement = Either.Name == "defined" ? IsDefined : HoldsAll;
    T.Lemmas.push_back(std::move(Either));
    return true;
  }
  return stateByInduction(T, F, Given,
                          std::make_shared<Lemma>(std::move(Either)));
}

static void stateTnumResult(Theory &T, const Trial &Given,
                            const KernelFunction::Call &C) {
  LemmaBuilder Form =
      Given.L.fork("well-formed", "the result's value and mask share no bit");
  Form.assume(C.Returns);
  SymbolicWord Value = Form.show("value", C.Result.Value);
  addLemma(T, Form.finish((Value & Form.show("mask", C.Result.Mask)).isZero()));
  addLemma(T, claimSound(Given, C));
  if (!Given.Best)
    return;
  LemmaBuilder L =
      Given.L.fork("optimal", "the result knows every bit that can be known");
  L.assume(C.Returns);
  SymbolicWord Lost = L.show("result", C.Result).Mask;
  addLemma(T, L.finish((Lost & ~L.show("best", *Given.Best).Mask).isZero(),
                       Lemma::Failure::ShowsImprecision));
}

static void stateNumberResult(Theory &T, const Trial &Given,
                              const KernelFunction::Call &C,
                              StringRef Promise) {
  LemmaBuilder L = Given.L.fork("sound", Promise);
  L.assume(C.Returns);
  SymbolicWord Result = L.show("result", C.Result.Value);
  LemmaBuilder Other =
      L.fork("optimal", "its other answer is always right too");
  addLemma(T, L.finish(Given.IsSound(Result)));
  if (Given.IsOptimal)
    addLemma(T, Other.finish(Given.IsOptimal(Result),
                             Lemma::Failure::ShowsImprecision));
}

static Error stateTrial(Theory &T, const KernelFunction &F, const Trial &Given,
                        StringRef Promise) {
  // At this width a solver gets through a whole multiplication.
  constexpr unsigned SmallWidth = 5;
  KernelFunction::Call C = F.call(Given.Arguments);
  if (!C.VC.IsComplete)
    return refuse(F, "the loops of " + quote(F.getName()) +
                         " are too large to unroll");
  bool HasLoops = !F.loops().empty();
  if (HasLoops && Given.Needed && !Given.Best && T.Width > SmallWidth &&
      stateLongOperation(T, F, Given, C))
    return Error::success();

  addLemma(T, claimDefined(Given, C));
  if (HasLoops)
    addLemma(
        T,
        Given.L.fork("ends", "no loop has more iterations than a word has bits")
            .finish(!C.IsCut, Lemma::Failure::IsInconclusive));
  if (Given.Needed)
    stateTnumResult(T, Given, C);
  else
    stateNumberResult(T, Given, C, Promise);
  return Error::success();
}

/// Whether a short search finds operands that meet \p Condition.
static bool findsOperands(const LemmaBuilder &L, SymbolicBool Condition) {
  constexpr double Seconds = 5;
  Lemma Never = L.fork("", "").finish(!Condition);
  if (Sampler Samples(Never, Never.Negation); Samples.canEvaluate())
    return Samples.satisfy(Never.Negation);
  SolverContext Context;
  Solver Search(Context, Deadline::after(Seconds));
  Search.add(Never.Negation);
  return Search.check(0) == Satisfiability::Sat;
}

Error tnum::stateFunction(Theory &T, const KernelFunction &F,
                          const KernelOperator &Meaning) {
  if (!llvm::is_contained(Meaning.Signatures, F.getSignature()))
    return refuseSignature(F, Meaning.Signatures[0]);
  LemmaBuilder L(T, F.getName(), "", "");
  Trial Given = anyOperands(L, F, T.Width, &Meaning);
  Meaning.Describe(Given);
  return stateTrial(T, F, Given, Meaning.Promise);
}

Error tnum::stateFunction(Theory &T, const KernelFunction &F,
                          const KernelFunction &Meaning) {
  size_t Arity = F.parameters().size();
  if (Arity == 0 || !F.getSignature().ends_with(">t") ||
      F.getSignature().contains('?'))
    return refuse(F, "with -spec, " + quote(F.getName()) +
                         " must take tnums or integers, and return a tnum");
  if (std::string Wanted = std::string(Arity, 'i') + ">i";
      Meaning.getSignature() != Wanted)
    return refuseSignature(Meaning, Wanted);

  LemmaBuilder L(T, F.getName(), "", "");
  Trial Given = anyOperands(L, F, T.Width, /*Meaning=*/nullptr);
  SmallVector<SymbolicTnum> Members;
  for (size_t Argument = 0; Argument < Arity; ++Argument)
    Members.push_back(SymbolicTnum::of(Given.anyMember(Argument)));
  KernelFunction::Call Wanted = Meaning.call(Members);
  if (!Wanted.VC.IsComplete)
    return refuse(Meaning, "the loops of " + quote(Meaning.getName()) +
                               " are too large to unroll");
  if (!Meaning.loops().empty())
    addLemma(T, L.fork("spec-ends", "no loop of the specification has more "
                                    "iterations than a word has bits")
                    .finish(!Wanted.IsCut, Lemma::Failure::IsInconclusive));

  SymbolicBool HasValue = Wanted.Returns && !Wanted.Fails;
  if (!findsOperands(L, HasValue))
    return refuse(Meaning,
                  quote(Meaning.getName()) +
                      " returned on none of the operands that were tried");
  if (!Wanted.Fails.T->isFalse()) {
    Lemma IsTotal =
        L.fork("spec-defined", "the specification has a value on all the "
                               "operands that its assumptions allow")
            .finish(Wanted.Fails.implies(Wanted.IsRuledOut),
                    Lemma::Failure::IsInconclusive);
    IsTotal.Advice = quote(Meaning.getName()) +
                     " is undefined on some operands; give it a value there, "
                     "or rule them out with __builtin_assume";
    addLemma(T, std::move(IsTotal));
  }
  L.assume(HasValue);
  Given.Needed = Wanted.Result.Value;
  return stateTrial(T, F, Given, "");
}
