//===- Compare.h - From two files to a verdict ------------------*- C++ -*-===//
#ifndef TS_DRIVER_COMPARE_COMPARE_H
#define TS_DRIVER_COMPARE_COMPARE_H

#include "ts/Driver/Check/Config.h"
#include "ts/Equiv/Equiv.h"
#include "ts/Equiv/Supervisor.h"
#include "ts/Support/ExitStatus.h"
#include "ts/Support/Limits.h"

namespace ts {
/// The flags of ts-equiv that only executables take.
struct BinaryFlags {
  /// Those for both sides come first in each list.
  equiv::PerSide<std::vector<std::string>> Hints;
  std::vector<std::string> ObservedSections, AddedSections, Unstubbed;
  std::vector<unsigned> SkippedSegments, ReadOnlySegments;
  std::string Architecture;
  std::optional<uint64_t> Base;
  std::vector<std::string> Volatile, Prototypes;
  std::string Result, HTMLFile;
  bool ComparesExports = false;
  bool DefaultsToThumb = false, ObservesFinalMemory = false,
       ObservesReturn = false, SkipsUnsupported = false;
  friend bool operator==(const BinaryFlags &, const BinaryFlags &) = default;
};

/// Each field is one flag of ts-equiv.
struct CompareOptions {
  /// Whether the proof itself is asked for, or is to be guided.
  bool wantsWholeProof() const {
    return ReadLine || !SyncPoints.empty() || !DecisionFile.empty() ||
           !SavedDecisionFile.empty() || !TreeFile.empty() ||
           !GraphFile.empty() || !CertificateFolder.empty();
  }

  equiv::PerSide<std::string> Paths;
  /// The language, the dialect, -pre and -timeout.
  CheckConfig Common;
  /// Each is "NAME" or "ORIGINAL:PATCHED".
  std::vector<std::string> Entries;
  std::vector<std::string> Observed, IgnoredFunctions, SyncPoints;
  std::string StubFile;
  bool StartsFromImage = false, ChecksTermination = false,
       InfersCondition = false, IgnoresRescopeFailures = false;
  /// The first is -init=arbitrary, if it was given.
  bool IgnoresInitialisers = false, AllowsExtraReads = false;

  BinaryFlags Binary;

  /// Null unless a person is to be asked.
  equiv::Supervisor::LineReader ReadLine;
  std::string DecisionFile, SavedDecisionFile, TreeFile, GraphFile;
  std::string CertificateFolder;
  bool AsJSON = false;
  unsigned Megabytes = limits::WorkerMegabytes, Workers = 1;
};

/// What a front end makes of two files and one entry.
struct ProgramPair {
  equiv::PerSide<std::unique_ptr<Module>> Modules;
  /// Its user sets the limit and the guide, and whether to infer a condition.
  equiv::Options Question;
  /// For the report's heading; empty if there are no functions.
  std::string Entry;
  /// What the verdict rests on, such as stubs.
  std::vector<std::string> Notes;
  /// Printed before the comparison begins.
  std::vector<std::string> Warnings;
};

/// Compares two programs under the flags that all pairs share; with -pre, if
/// they are
/// \p IsRestricted.
Expected<equiv::Result> decidePair(const CompareOptions &Options,
                                   ProgramPair &Programs, bool IsRestricted);

/// Compares the files at each entry, in a worker that can be killed unless a
/// person is to be asked. An error is one that concerns every entry.
Expected<ExitStatus> compareFiles(const CompareOptions &Options,
                                  raw_ostream &Out, raw_ostream &Err);
} // namespace ts

#endif // TS_DRIVER_COMPARE_COMPARE_H
