//===- Prover.h - Deciding lemmas -------------------------------*- C++ -*-===//
#ifndef TS_TNUM_PROVER_H
#define TS_TNUM_PROVER_H

#include "ts/Support/ExitStatus.h"
#include "ts/Tnum/Lemma.h"

namespace ts::tnum {
enum class Verdict { Proved, Refuted, Imprecise, Unknown };

StringRef getName(Verdict V);
ExitStatus getExitStatus(Verdict V);

struct Outcome {
  Verdict Answer = Verdict::Unknown;
  /// Why the answer is unknown.
  std::string Reason;
  /// The trits of the lemma's exhibits in a counterexample.
  std::vector<std::string> Counterexample;
  /// Whether that is one to the lemma's Replay instead.
  bool IsReplayed = false;
  double Seconds = 0;
};

/// The lemma whose exhibits the counterexample in \p Result gives.
inline const Lemma &getRefuted(const Lemma &L, const Outcome &Result) {
  return Result.IsReplayed ? *L.Replay : L;
}

struct ProverOptions {
  /// For each lemma.
  double TimeoutSeconds = 60;
  unsigned Jobs = 1;
};

/// Decides each lemma in a worker process. \p OnOutcome hears of them in order,
/// as soon as it can.
std::vector<Outcome>
prove(Theory &T, ProverOptions Options = {},
      function_ref<void(const Lemma &, const Outcome &)> OnOutcome = nullptr);
} // namespace ts::tnum

#endif // TS_TNUM_PROVER_H
