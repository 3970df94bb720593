//===- Replay.h - Running a witness again -----------------------*- C++ -*-===//
#ifndef TS_DRIVER_GATE_REPLAY_H
#define TS_DRIVER_GATE_REPLAY_H

#include "ts/Driver/Gate/Run.h"

namespace ts {
/// A violation, as `ts-verify -format=json` printed it.
struct StoredWitness {
  /// Empty if the witness came without its record.
  std::string File;
  const Policy *Property = nullptr;
  CheckConfig Config;
  NamedValues Values;
  std::vector<BigInt> Choices;
};

/// Reads JSON Lines, or one JSON value, of records or bare witnesses. Records
/// of other verdicts are passed over, but there must be one witness.
Expected<std::vector<StoredWitness>> parseWitnesses(const SourceFile &Source);

/// Runs the file under the witness's policy. The run ends as
/// AssertionFailed if the violation is real.
Expected<RunOutcome> replay(const StoredWitness &W, StringRef Path,
                            const RunRequest &Request, double Timeout);
} // namespace ts

#endif // TS_DRIVER_GATE_REPLAY_H
