//===- Result.h - The outcome of one check ----------------------*- C++ -*-===//
#ifndef TS_REPORT_RESULT_H
#define TS_REPORT_RESULT_H

#include "ts/Support/BigInt.h"
#include "ts/Support/Diagnostics.h"
#include "ts/Support/ExitStatus.h"

namespace ts {
enum class Verdict : uint8_t { Satisfies, Violates, Unknown, Error };

StringRef getName(Verdict V);
ExitStatus getExitStatus(Verdict V, bool IsBounded);

using NamedValues = std::vector<std::pair<std::string, BigInt>>;

/// What it takes to replay a violation.
struct Witness {
  static constexpr int FormatVersion = 1;

  /// The inputs that the run reads.
  NamedValues Inputs;
  /// What it reads from names that `defuse` takes not to exist, if not zero.
  NamedValues Undefined;
  std::vector<BigInt> Choices;
  /// Empty for a language with no functions.
  std::string Entry;
  /// A JSON object.
  std::string Options;
};

struct LoopProof {
  SourceLoc Loc;
  std::vector<std::string> Invariants;
  /// How the loop was dealt with, in a few words.
  std::string Method;
};

struct CandidateFate {
  SourceLoc Loc;
  /// Its keyword; and "kept", "dropped" or "undecided".
  StringRef Kind, Fate;
};

struct EngineEffort {
  StringRef Name;
  uint64_t Attempts, Queries;
  double Seconds;
};

struct CheckResult {
  std::string File, Property;
  Verdict Answer = Verdict::Unknown;
  /// It satisfies the property only up to the depth that the user set.
  bool IsBounded = false;
  StringRef Engine;
  double Seconds = 0;
  /// Why the verdict is unknown or an error, or where it is bounded.
  std::string Reason;
  /// Errors in the input, and warnings.
  std::vector<Diagnostic> Problems;

  // For a violation. The notes tell how it came about, earliest first.
  Diagnostic Failure;
  std::vector<Diagnostic> Notes;
  Witness Run;

  // On request.
  std::vector<LoopProof> Loops;
  std::string CertificatePath;
  std::vector<EngineEffort> Statistics;
  std::vector<CandidateFate> Candidates;

  /// The functions that have no body, and so were taken to return anything.
  std::vector<std::string> Externals;

  ExitStatus getExitStatus() const {
    return ts::getExitStatus(Answer, IsBounded);
  }
};

/// The result of a check whose input was refused.
CheckResult makeErrorResult(StringRef File, StringRef Property,
                            std::vector<Diagnostic> Problems);

struct Tally {
  uint64_t Files = 0, Satisfied = 0, Bounded = 0, Violated = 0, Unknown = 0,
           Errors = 0;

  void add(Verdict V, bool IsBounded);
  ExitStatus getExitStatus() const;
};
} // namespace ts

#endif // TS_REPORT_RESULT_H
