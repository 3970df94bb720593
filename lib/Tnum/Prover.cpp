//===- Prover.cpp - Deciding lemmas ---------------------------------------===//

#include "ts/Tnum/Prover.h"
#include "Sampler.h"
#include "ts/SMT/Solver.h"
#include "ts/Support/Jobs.h"
#include "llvm/ADT/StringExtras.h"

using namespace ts;
using namespace ts::tnum;

StringRef tnum::getName(Verdict V) {
  static constexpr StringRef Names[] = {"proved", "refuted", "imprecise",
                                        "unknown"};
  return Names[static_cast<int>(V)];
}

ExitStatus tnum::getExitStatus(Verdict V) {
  return V == Verdict::Refuted   ? ExitStatus::Violation
         : V == Verdict::Unknown ? ExitStatus::Unknown
                                 : ExitStatus::Holds;
}

// A worker answers with "unsat"; or with "sat" or "replayed", and then the
// trits of each exhibit. A later answer takes the place of an earlier one.

static Answer describeModel(StringRef Kind, const Lemma &L,
                            function_ref<uint64_t(Term)> GetValue) {
  auto Read = [&](Term T) {
    return MachineWord(T->getSort().getWidth(), GetValue(T));
  };
  Answer Model{.Data = Kind.str()};
  for (const Lemma::Exhibit &E : L.Exhibits)
    Model.Data += " " + toString(E.Mask ? Tnum{Read(E.Value), Read(E.Mask),
                                               GetValue(E.Empty) != 0}
                                        : Tnum::of(Read(E.Value)));
  return Model;
}

static Answer describeModel(const Lemma &L, Solver &Search) {
  return describeModel("sat", L,
                       [&](Term T) { return Search.getValue(T).getSmall(); });
}

/// Answers with a counterexample to \p L, if sampling finds one.
static bool refuteBySampling(StringRef Kind, const Lemma &L,
                             const Sampler::Hints &Hinted, Job &J) {
  Sampler Samples(L, L.Negation);
  if (!Samples.satisfy(L.Negation, Hinted))
    return false;
  J.post(describeModel(Kind, L, [&](Term T) { return Samples.get(T); }));
  return true;
}

/// Tries \p L near the operands of a few models of \p Search, which has one.
static bool refuteNearModels(StringRef Kind, const Lemma &L, TermBuilder &Terms,
                             Solver &Search, Job &J) {
  constexpr unsigned MaxModels = 4;
  constexpr uint64_t BudgetForAnother = 5'000'000;
  for (unsigned I = 0; I < MaxModels; ++I) {
    Sampler::Hints Hinted;
    SmallVector<Term> Differences;
    for (const Lemma::Exhibit &E : L.Exhibits)
      for (Term Part : {E.Value, E.Mask})
        if (Part && Part->isVariable()) {
          BigInt Value = Search.getValue(Part);
          Hinted[Part] = Value.getSmall();
          Differences.push_back(Terms.negate(
              Terms.eq(Part, Terms.getConstant(Part->getSort(), Value))));
        }
    if (refuteBySampling(Kind, L, Hinted, J))
      return true;
    Search.add(Terms.disjoin(Differences));
    if (Search.check(BudgetForAnother) != Satisfiability::Sat)
      break;
  }
  return false;
}

static Term confineToLowBits(TermBuilder &Terms, Term Formula, unsigned Bits) {
  SmallVector<Term> Bounds;
  for (Term Variable : collectVariables(Formula))
    if (SymbolicWord X{&Terms, Variable};
        Variable->getSort().isBits() && X.getWidth() > Bits)
      Bounds.push_back(X.lshr(X.constant(Bits)).isZero().T);
  return Terms.conjoin(Bounds);
}

/// \returns whether it has answered.
static bool decideAbstraction(Theory &T, const Lemma &L, SolverContext &Context,
                              Deadline Limit, Job &J) {
  Solver Search(Context, Limit);
  Search.keepBits();
  Search.add(L.Abstraction);
  Satisfiability Found = Search.check(0);
  if (Found == Satisfiability::Sat)
    return L.IsSampled && refuteNearModels("sat", L, T.Terms, Search, J);
  if (Found == Satisfiability::Unsat)
    J.post({.Data = "unsat"});
  return Found == Satisfiability::Unsat;
}

static void decide(Theory &T, const Lemma &L, SolverContext &Context,
                   double Seconds, Job &J) {
  J.begin("deciding", Seconds);
  if ((L.IsSampled && refuteBySampling("sat", L, Sampler::Hints(), J)) ||
      (L.Abstraction &&
       decideAbstraction(T, L, Context, Deadline::after(Seconds / 2), J)))
    return;
  Solver Search(Context, {});
  Search.keepBits();
  Search.add(L.Negation);
  Satisfiability Found = Search.check(0);
  if (Found == Satisfiability::Unsat)
    J.post({.Data = "unsat"});
  if (Found != Satisfiability::Sat)
    return;
  J.post(describeModel(L, Search));
  if (L.Replay)
    refuteNearModels("replayed", *L.Replay, T.Terms, Search, J);
  if (L.OnFailure == Lemma::Failure::IsInconclusive)
    return;

  // A counterexample in a few low bits is easier to read.
  J.begin("shrinking", std::min(Seconds, 2.0));
  for (unsigned Bits = 1; Bits < T.Width; Bits *= 2)
    if (Search.check(0, confineToLowBits(T.Terms, L.Negation, Bits)) ==
        Satisfiability::Sat)
      return J.post(describeModel(L, Search));
}

static Outcome interpret(const Lemma &L, const JobRecord &Record) {
  if (Record.Answers.empty())
    return {Verdict::Unknown, Record.End == JobEnd::Finished
                                  ? "the solver gave up"
                                  : describe(Record.End).str()};
  SmallVector<StringRef> Words;
  llvm::SplitString(Record.Answers.back().Data, Words);
  if (Words.front() == "unsat")
    return {Verdict::Proved};
  Outcome Result{.IsReplayed = Words.front() == "replayed"};
  Lemma::Failure Meaning = getRefuted(L, Result).OnFailure;
  if (Meaning == Lemma::Failure::IsInconclusive)
    return {Verdict::Unknown, L.Advice};
  Result.Answer = Meaning == Lemma::Failure::Refutes ? Verdict::Refuted
                                                     : Verdict::Imprecise;
  Result.Counterexample = {Words.begin() + 1, Words.end()};
  return Result;
}

std::vector<Outcome>
tnum::prove(Theory &T, ProverOptions Options,
            function_ref<void(const Lemma &, const Outcome &)> OnOutcome) {
  SolverContext Context;
  JobRunner Runner({Options.Jobs}, [&](Job &J) {
    decide(T, T.Lemmas[std::stoul(J.getRequest().str())], Context,
           Options.TimeoutSeconds, J);
  });
  std::vector<Outcome> Outcomes(T.Lemmas.size());
  std::vector<bool> HasEnded(T.Lemmas.size());
  for (size_t I = 0; I < Outcomes.size(); ++I)
    Runner.submit(std::to_string(I), [&, I](JobRecord &Record) {
      Outcomes[I] = interpret(T.Lemmas[I], Record);
      Outcomes[I].Seconds = Record.Seconds;
      HasEnded[I] = true;
    });

  for (size_t I = 0; I < Outcomes.size(); ++I) {
    while (!HasEnded[I])
      Runner.wait();
    if (OnOutcome)
      OnOutcome(T.Lemmas[I], Outcomes[I]);
  }
  return Outcomes;
}
