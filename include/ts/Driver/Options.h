//===- Options.h - What to check, and how -----------------------*- C++ -*-===//
#ifndef TS_DRIVER_OPTIONS_H
#define TS_DRIVER_OPTIONS_H

#include "ts/Support/LLVM.h"
#include "llvm/Support/Error.h"
#include <optional>
#include <string>
#include <vector>

namespace llvm::json {
class Object;
} // namespace llvm::json

namespace ts {
/// The property that needs no policy: the program's own assertions.
inline constexpr StringRef AssertionsProperty = "assertions";

/// Each field is one flag of the tools, and one key of a JSON `options` object.
struct CheckOptions {
  /// Empty to go by the file's extension.
  std::string Language;
  /// Empty for the language's default.
  std::vector<std::string> Policies;
  uint64_t StepBound = 100;
  std::vector<std::string> Inputs;
  std::string SourcePrefix = "sec_";
  std::optional<std::string> Pre, Invariant, Post;

  std::optional<uint64_t> MaxDepth;
  /// "strict" or "lenient"; empty for the policy's default.
  std::string DepthExceed;
  bool CompleteTraces = false;

  // For SimpleC and C. An empty one has the language's default.
  std::string Standard, Entry, IntWidth;
  bool Modular = false;
  std::vector<std::string> Checks, IncludeDirectories, Defines;
  /// No flag: ts-equiv sets it. See c::CompileOptions.
  bool KeepsEffects = false;

  double Timeout = 10;
  /// Empty for all.
  std::vector<std::string> Engines;
  bool Explain = false, Statistics = false;
  std::string CertificateDirectory;

  /// Finds whatever is wrong regardless of the file.
  Error validate() const;
  /// The policies that are named, or selected by their tests; perhaps none.
  std::vector<std::string> getChosenPolicies() const;

  /// Overrides the fields that \p Object has. An unknown key is an error.
  Error readJSON(const llvm::json::Object &Object);
  /// The fields that decide what counts as a violation.
  std::string toWitnessJSON() const;
};
} // namespace ts

#endif // TS_DRIVER_OPTIONS_H
