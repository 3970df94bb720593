//===- Prover.cpp - Deciding lemmas ---------------------------------------===//

#include "ts/Tnum/Prover.h"
#include "ts/SMT/Solver.h"
#include "ts/Support/WorkerPool.h"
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

// A worker answers "unsat", or "sat" and then the trits of each exhibit.

static std::string describeModel(const Lemma &L, Solver &Search) {
  auto Read = [&](Term T) {
    return MachineWord(T->getSort().getWidth(), Search.getValue(T).getSmall());
  };
  std::string Answer = "sat";
  for (const Lemma::Exhibit &E : L.Exhibits)
    Answer += " " + toString(E.Mask ? Tnum{Read(E.Value), Read(E.Mask),
                                           !Search.getValue(E.Empty).isZero()}
                                    : Tnum::of(Read(E.Value)));
  return Answer;
}

static Term confineToLowBits(TermBuilder &Terms, Term Formula, unsigned Bits) {
  SmallVector<Term> Bounds;
  for (Term Variable : collectVariables(Formula))
    if (SymbolicWord X{&Terms, Variable}; X.getWidth() > Bits)
      Bounds.push_back(X.lshr(X.constant(Bits)).isZero().T);
  return Terms.conjoin(Bounds);
}

static void decide(Theory &T, const Lemma &L, SolverContext &Context,
                   double Seconds, WorkerChannel &Channel) {
  Channel.limitTime(Seconds);
  Solver Search(Context, {});
  Search.keepBits();
  Search.add(L.Negation);
  Satisfiability Answer = Search.check(0);
  if (Answer == Satisfiability::Unsat)
    Channel.send("unsat");
  if (Answer != Satisfiability::Sat)
    return;
  Channel.send(describeModel(L, Search));

  // A counterexample in a few low bits is easier to read.
  Channel.limitTime(std::min(Seconds, 2.0));
  for (unsigned Bits = 1; Bits < T.Width; Bits *= 2)
    if (Search.check(0, confineToLowBits(T.Terms, L.Negation, Bits)) ==
        Satisfiability::Sat)
      return Channel.send(describeModel(L, Search));
}

static Outcome interpret(const Lemma &L, StringRef Message) {
  if (!Message.consume_front("sat"))
    return {Verdict::Proved};
  if (L.OnFailure == Lemma::Failure::IsInconclusive)
    return {Verdict::Unknown, "this line of proof fails"};
  Outcome Result{L.OnFailure == Lemma::Failure::Refutes ? Verdict::Refuted
                                                        : Verdict::Imprecise};
  SmallVector<StringRef> Exhibits;
  llvm::SplitString(Message, Exhibits);
  Result.Counterexample = {Exhibits.begin(), Exhibits.end()};
  return Result;
}

std::vector<Outcome>
tnum::prove(Theory &T, ProverOptions Options,
            function_ref<void(const Lemma &, const Outcome &)> OnOutcome) {
  SolverContext Context;
  WorkerPool Pool({Options.Jobs},
                  [&](StringRef Request, WorkerChannel &Channel) {
                    Channel.send("started");
                    decide(T, T.Lemmas[std::stoul(Request.str())], Context,
                           Options.TimeoutSeconds, Channel);
                  });

  struct Progress {
    Stopwatch Clock;
    bool WasAnswered = false, HasEnded = false;
  };
  std::vector<Progress> Jobs(T.Lemmas.size());
  std::vector<Outcome> Outcomes(T.Lemmas.size());
  for (size_t I = 0; I < Jobs.size(); ++I)
    Pool.submit({std::to_string(I),
                 [&, I](StringRef Message) {
                   if (Message == "started") {
                     Jobs[I] = {};
                     return;
                   }
                   Outcomes[I] = interpret(T.Lemmas[I], Message);
                   Jobs[I].WasAnswered = true;
                 },
                 [&, I](JobEnd End) {
                   if (!Jobs[I].WasAnswered)
                     Outcomes[I].Reason = End == JobEnd::Finished
                                              ? "the solver gave up"
                                              : describe(End);
                   Outcomes[I].Seconds = Jobs[I].Clock.seconds();
                   Jobs[I].HasEnded = true;
                 }});

  for (size_t I = 0; I < Jobs.size(); ++I) {
    while (!Jobs[I].HasEnded)
      Pool.wait();
    if (OnOutcome)
      OnOutcome(T.Lemmas[I], Outcomes[I]);
  }
  return Outcomes;
}
