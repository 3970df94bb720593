//===- Implementation.cpp - What is proved about a user's operator --------===//

#include "ts/Tnum/Implementation.h"
#include "Induction.h"
#include "KernelFunction.h"
#include "ts/Support/Diagnostics.h"
#include "ts/Support/Text.h"

using namespace ts;
using namespace ts::tnum;

namespace {
/// How Linux declares an operator.
struct KernelForm {
  Operator Meaning;
  StringRef Name;
  /// The kernel's first, and then any others that make sense.
  std::array<StringRef, 3> Signatures;
};

constexpr KernelForm KernelForms[] = {
    {Operator::Const, "const", {"i>t"}},
    {Operator::Range, "range", {"ii>t"}},
    {Operator::Add, "add", {"tt>t"}},
    {Operator::Sub, "sub", {"tt>t"}},
    {Operator::Neg, "neg", {"t>t"}},
    {Operator::And, "and", {"tt>t"}},
    {Operator::Or, "or", {"tt>t"}},
    {Operator::Xor, "xor", {"tt>t"}},
    {Operator::Not, "not", {"t>t"}},
    {Operator::Shl, "lshift", {"ti>t", "tt>t"}},
    {Operator::LShr, "rshift", {"ti>t", "tt>t"}},
    {Operator::AShr, "arshift", {"tii>t", "ti>t", "tt>t"}},
    {Operator::Union, "union", {"tt>t"}},
    {Operator::Intersect, "intersect", {"tt>t"}},
    {Operator::Subset, "in", {"tt>i"}},
    {Operator::Trunc, "cast", {"ti>t"}},
    {Operator::Mul, "mul", {"tt>t"}}};

constexpr unsigned KernelWidth = 64;
/// Enough for a loop over the bits of a word.
constexpr LoopPlan EveryBit{KernelWidth + 2};
/// The operands on which a solver gets through a whole multiplication.
constexpr unsigned SmallWidth = 5;

/// A call on any operands, with what its result is held to.
struct Trial {
  SmallVector<SymbolicTnum, 3> Arguments;
  /// The proved operator's result.
  std::optional<SymbolicTnum> Best;
  /// Makes any value that the result must hold.
  std::function<SymbolicWord()> AnyResult;
};

class ImplementationTheorems {
public:
  ImplementationTheorems(Theory &T, Operator O, const KernelFunction &F)
      : T(T), O(O), F(F) {}
  Error state();

private:
  LemmaBuilder begin(const Twine &Name, const Twine &Statement) {
    return {T, F.getFunction().getName(), Name, Statement};
  }
  Trial anyTrial(LemmaBuilder &L, unsigned Width) const;
  void stateUnrolled(unsigned Width, const Twine &Suffix);
  bool stateInduction();

  Theory &T;
  Operator O;
  const KernelFunction &F;
  bool IsTooLarge = false;
};
} // namespace

static SymbolicWord widen(SymbolicWord X) { return X.zextOrTrunc(KernelWidth); }

Trial ImplementationTheorems::anyTrial(LemmaBuilder &L, unsigned Width) const {
  L.setWidth(Width);
  Trial Result;
  for (const KernelFunction::Operand &P : F.parameters()) {
    StringRef Name = P.Bits->getName().split('.').first;
    // Counts and sizes keep all their bits.
    if (!P.Mask && Result.Arguments.size() && F.parameters()[0].Mask)
      L.setWidth(8);
    Result.Arguments.push_back(
        (P.Mask ? L.anyTnum(Name) : SymbolicTnum::of(L.anyWord(Name)))
            .zextOrTrunc(KernelWidth));
  }
  L.setWidth(Width);
  SymbolicTnum A = Result.Arguments[0],
               B = Result.Arguments[Result.Arguments.size() > 1];
  auto Any = [&L](StringRef Name) { return widen(L.anyWord(Name)); };
  auto Member = [&L, Any](StringRef Name, SymbolicTnum Of) {
    SymbolicWord X = Any(Name);
    L.assume(Of.contains(X));
    return X;
  };
  auto Is = [](SymbolicTnum X, uint64_t N) {
    return X.Value == X.Value.constant(N);
  };

  if (O == Operator::Subset)
    return Result;
  if (O == Operator::Const || O == Operator::Range) {
    L.assume(A.Value.ule(B.Value));
    Result.Best = SymbolicTnum::range(A.Value, B.Value);
    Result.AnyResult = [=, &L] {
      SymbolicWord X = Any("x");
      L.assume(A.Value.ule(X) && X.ule(B.Value));
      return X;
    };
  } else if (O == Operator::Trunc) {
    L.assume(Is(B, 1) || Is(B, 2) || Is(B, 4));
    SymbolicWord One = B.Value.constant(1),
                 Kept = One.shl(B.Value.shl(One.constant(3))) - One;
    Result.Best = A & SymbolicTnum::of(Kept);
    Result.AnyResult = [=] { return Member("x", A) & Kept; };
  } else if (O == Operator::Union || O == Operator::Intersect) {
    Result.Best = applyToTnums(O, A, B);
    L.assume(!Result.Best->isEmpty());
    Result.AnyResult = [=, &L, IsUnion = O == Operator::Union] {
      SymbolicWord X = Any("x");
      L.assume(IsUnion ? A.contains(X) || B.contains(X)
                       : A.contains(X) && B.contains(X));
      return X;
    };
  } else if (isShift(O) && !F.parameters()[1].Mask) {
    // A third parameter makes it a shift of 32 or of 64 bits.
    SymbolicBool IsShort = A.Value.boolean(false);
    if (Result.Arguments.size() == 3) {
      IsShort = Is(Result.Arguments[2], 32);
      L.assume(IsShort || Is(Result.Arguments[2], KernelWidth));
    }
    L.assume(B.Value.ule(SymbolicWord::select(IsShort, B.Value.constant(31),
                                              B.Value.constant(63))));
    auto Shift = [=, O = O](SymbolicWord X) {
      return SymbolicWord::select(
          IsShort,
          widen(applyToWords(O, X.zextOrTrunc(32), B.Value.zextOrTrunc(32))),
          applyToWords(O, X, B.Value));
    };
    SymbolicWord Low = Shift(A.getLow());
    Result.Best = SymbolicTnum{Low, Low ^ Shift(A.getHigh())};
    Result.AnyResult = [=] { return Shift(Member("x", A)); };
  } else {
    if (isShift(O))
      L.assume(B.getHigh().ule(B.Value.constant(KernelWidth - 1)));
    if (O != Operator::Mul)
      Result.Best = applyToTnums(O, A, B);
    Result.AnyResult = [=, O = O] {
      SymbolicWord X = Member("x", A);
      return applyToWords(O, X,
                          getShape(O) == Shape::Binary ? Member("y", B) : X);
    };
  }
  return Result;
}

void ImplementationTheorems::stateUnrolled(unsigned Width,
                                           const Twine &Suffix) {
  // Sliced to the operands' bits, a long multiplication is quick to unroll.
  LoopPlan Plan = Width < T.Width ? LoopPlan{Width + 1} : EveryBit;
  auto State = [&](const Twine &Name, const Twine &Statement, auto Conclude) {
    LemmaBuilder L = begin(Name + Suffix, Statement);
    Trial Given = anyTrial(L, Width);
    KernelFunction::Call C = F.call(Given.Arguments, Plan);
    IsTooLarge |= !C.VC.IsComplete;
    Conclude(L, Given, C);
  };
  using Call = KernelFunction::Call;

  State("defined", "no shift, division or index is out of range",
        [](LemmaBuilder &L, Trial &, Call &C) { L.conclude(!C.Fails); });
  if (!F.loops().empty() && Width == T.Width)
    State("ends", "no loop has more iterations than a word has bits",
          [&](LemmaBuilder &L, Trial &, Call &C) {
            L.conclude(!SymbolicBool{&T.Terms, C.VC.getAnyCut(T.Terms)},
                       Lemma::Failure::IsInconclusive);
          });
  if (O == Operator::Subset) {
    for (bool IsSoundness : {true, false})
      State(
          IsSoundness ? "sound" : "optimal",
          IsSoundness ? "it is true only if the first holds all of the second"
                      : "it is true whenever the first holds all of the second",
          [&](LemmaBuilder &L, Trial &Given, Call &C) {
            SymbolicBool Says = !C.Result.Value.isZero(),
                         Holds =
                             Given.Arguments[0].includes(Given.Arguments[1]);
            L.assume(C.Returns);
            L.conclude(IsSoundness ? Says.implies(Holds) : Holds.implies(Says),
                       IsSoundness ? Lemma::Failure::Refutes
                                   : Lemma::Failure::ShowsImprecision);
          });
    return;
  }

  State("well-formed", "the result's value and mask share no bit",
        [](LemmaBuilder &L, Trial &, Call &C) {
          L.assume(C.Returns);
          L.conclude(
              (L.show("value", C.Result.Value) & L.show("mask", C.Result.Mask))
                  .isZero());
        });
  State("sound", "the result holds the operation's value on all members",
        [](LemmaBuilder &L, Trial &Given, Call &C) {
          L.assume(C.Returns);
          L.show("result", C.Result);
          L.conclude(C.Result.contains(L.show("missed", Given.AnyResult())));
        });
  if (O != Operator::Mul)
    State("optimal", "the result knows every bit that can be known",
          [](LemmaBuilder &L, Trial &Given, Call &C) {
            L.assume(C.Returns);
            SymbolicWord Lost = L.show("result", C.Result).Mask;
            L.conclude((Lost & ~L.show("best", *Given.Best).Mask).isZero(),
                       Lemma::Failure::ShowsImprecision);
          });
}

/// Holds a long multiplication to the invariant of Induction.h.
/// \returns false if the function does not have that shape.
bool ImplementationTheorems::stateInduction() {
  if (F.loops().size() != 1)
    return false;
  std::vector<KernelFunction::Operand> Changing = F.getLoopState(F.loops()[0]);
  // The operands go first, and the sum last.
  LoopVocabularies Vocabulary(1);
  for (size_t Role = 0; Role < 3 && Changing.size() == 3 - Role; ++Role) {
    auto Found = llvm::find_if(Changing, [&](const KernelFunction::Operand &V) {
      return Role == 2 ||
             llvm::is_contained(cast<Instruction>(V.Mask)->operands(),
                                F.parameters()[Role].Mask);
    });
    if (Found == Changing.end())
      return false;
    llvm::append_values(Vocabulary[0], Found->Bits, Found->Mask);
    Changing.erase(Found);
  }
  if (Vocabulary[0].size() != 6)
    return false;
  // A product of words is that of the known ones, left out of the loop.
  MulVariant Kind =
      F.getFunction()
              .collect([](const Instruction &I) { return I.is(Op::Mul); })
              .empty()
          ? MulVariant::Linux25
          : MulVariant::Cgo22;

  enum Part { Entry, Step, Exit };
  for (auto [Which, Name, Statement] :
       {std::tuple(Entry, "entry", "the loop starts at the operands and zero"),
        {Step, "step", "an iteration keeps the partial product in the sum"},
        {Exit, "exit", "the result holds the total of the partial products"}}) {
    LemmaBuilder L = begin(Name, Statement);
    Trial Given = anyTrial(L, T.Width);
    KernelFunction::Call C = F.call(Given.Arguments, {0, 0}, Vocabulary);
    if (!C.VC.IsComplete || C.VC.Obligations.size() != 2)
      return false;
    auto Reach = [&](const VerificationCondition::Visit &V) {
      L.assume({&T.Terms, V.Condition});
      auto At = [&](size_t I) {
        return SymbolicTnum{{&T.Terms, V.State[I]}, {&T.Terms, V.State[I + 1]}};
      };
      return SymbolicState{At(4), At(0), At(2)};
    };
    L.setWidth(KernelWidth);
    SymbolicTnum A = Given.Arguments[0], B = Given.Arguments[1];
    Ghosts Start = Ghosts::any(L, Kind, {A.getZero(), A, B});
    SymbolicBool Claim = !C.Fails;
    if (Which == Entry) {
      // With the hypothesis false, only what precedes the loop can fail.
      L.assume(!SymbolicBool{&T.Terms, C.VC.Hypotheses[0].Condition});
      VerificationCondition::Visit First = C.VC.Obligations[0];
      SymbolicBool Enters{
          &T.Terms, std::exchange(First.Condition, T.Terms.getBool(true))};
      Claim = Claim && Enters && Start.belongTo(Kind, Reach(First));
    } else {
      Ghosts Now = Ghosts::any(L, Kind, Reach(C.VC.Hypotheses[0]));
      Claim =
          Which == Step
              ? Now.getNext().belongTo(Kind, Reach(C.VC.Obligations[1]))
              : Claim && C.Returns.implies(
                             Now.X.isZero() && Now.U.isZero() &&
                             C.Result.contains(Now.Sum + Start.U * Start.V));
    }
    L.conclude(Claim, Lemma::Failure::IsInconclusive);
  }
  stateHalving(T);
  return true;
}

Error ImplementationTheorems::state() {
  if (O == Operator::Mul && T.Width > SmallWidth) {
    // A failed induction proves nothing, but small operands give real faults.
    stateUnrolled(SmallWidth, "-" + Twine(SmallWidth));
    size_t NumLemmas = T.Lemmas.size();
    if (!stateInduction()) {
      T.Lemmas.resize(NumLemmas);
      stateUnrolled(T.Width, "");
    }
  } else {
    stateUnrolled(T.Width, "");
  }
  return IsTooLarge ? makeError(F.getFunction().getModule().getSourceName(), {},
                                "the loops are too large to unroll")
                    : Error::success();
}

static std::string spellSignature(StringRef Signature, StringRef Name) {
  auto Spell = [](char Kind) { return Kind == 't' ? "struct tnum" : "u64"; };
  return (Twine(Signature.back() == 't' ? "struct tnum " : "bool ") + Name +
          "(" +
          llvm::join(llvm::map_range(
                         Signature.drop_back(2),
                         [&](char Kind) { return StringRef(Spell(Kind)); }),
                     ", ") +
          ")")
      .str();
}

Error tnum::stateImplementation(Theory &T, Operator O, const SourceFile &Source,
                                c::CompileOptions Options) {
  const KernelForm *Form = llvm::find_if(
      KernelForms, [&](const KernelForm &K) { return K.Meaning == O; });
  if (Form == std::end(KernelForms))
    return llvm::createStringError("-impl cannot check " + quote(getName(O)) +
                                   ", which the kernel does not have");
  Expected<std::unique_ptr<KernelFunction>> F = KernelFunction::load(
      Source, std::move(Options),
      {"tnum_" + Form->Name.str(), "tnum_" + getName(O).str()});
  if (!F)
    return F.takeError();
  if (StringRef Name = (*F)->getFunction().getName();
      !llvm::is_contained(Form->Signatures, (*F)->getSignature()))
    return makeError(
        Source.getName(), {},
        "expected " + quote(spellSignature(Form->Signatures[0], Name)) +
            ", where a tnum is two 64-bit words, 'value' and 'mask'");
  return ImplementationTheorems(T, O, **F).state();
}
