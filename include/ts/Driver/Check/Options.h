//===- Options.h - What to check, and how -----------------------*- C++ -*-===//
#ifndef TS_DRIVER_CHECK_OPTIONS_H
#define TS_DRIVER_CHECK_OPTIONS_H

#include "ts/Report/Result.h"
#include "llvm/Support/Error.h"
#include <optional>
#include <string>
#include <vector>

namespace llvm::json {
class Object;
class Value;
} // namespace llvm::json

namespace ts {
struct Policy;

/// Lists of globs. A name has the right if every list has a glob for it.
using GlobLists = std::vector<std::vector<std::string>>;

/// Each field is one flag of the tools, and one key of a JSON `options` object,
/// as it was written. CheckConfig is what they mean.
struct CheckOptions {
  /// Empty to go by the file's extension.
  std::string Language;
  /// Empty for the language's default.
  std::vector<std::string> Policies;
  uint64_t StepBound = 100;
  std::vector<std::string> Inputs;
  /// Each may be a comma list. Empty for the default.
  std::vector<std::string> SourcePrefixes;
  std::vector<std::string> Pre, Invariant, Post, Preserve, Declassify;

  GlobLists Writable, Readable, Shared;
  std::vector<std::string> Public, ArgumentNames;
  NamedValues Arguments;
  bool Monitor = false, DryRun = false;

  std::optional<uint64_t> MaxDepth;
  /// "strict" or "lenient"; empty for the policy's default.
  std::string DepthExceed;
  bool CompleteTraces = false;

  // For SimpleC and C. An empty one has the language's default.
  std::string Standard, Entry, IntWidth;
  bool Modular = false;
  std::vector<std::string> Checks, IncludeDirectories, Defines;
  // For C alone; c::CompileOptions describes them.
  std::string Target, Competition, BuildDirectory;
  std::vector<std::string> Included, SystemDirectories, Undefines, Linked;
  bool HasUnsignedChar = false, IgnoresAssertions = false,
       MallocNeverFails = false;
  /// The ID of the one check to judge.
  std::string Property;

  double Timeout = 10;
  /// Empty for all.
  std::vector<std::string> Engines;
  bool Explain = false, Statistics = false;
  std::string CertificateDirectory;
  /// "steps", "pre" or empty.
  std::string Infer;

  /// The keys that the user gave, since a field cannot tell that.
  std::vector<std::string> Given;
  /// Those whose value a rules file has overruled.
  std::vector<std::string> Overruled;
  /// Where a rules file relies on the default policies, so that naming others
  /// only adds to them.
  enum { Nowhere, AtTheGate, Everywhere } KeepsDefaults = Nowhere;

  /// Whether the flag of \p P is set.
  bool selects(const Policy &P) const;
  /// The policies that are named, or selected by their flags; perhaps none.
  std::vector<std::string> getChosenPolicies() const;
  SmallVector<StringRef, 1> getSourcePrefixes() const;
  bool wasGiven(StringRef Key) const { return llvm::is_contained(Given, Key); }

  /// Overrides the fields that \p Object has. An unknown key is an error.
  Error readJSON(const llvm::json::Object &Object);
  Error readJSON(StringRef Key, const llvm::json::Value &Value);
  /// The fields that decide what counts as a violation.
  std::string toWitnessJSON() const;
};

/// Reads "name=integer", which \p Flag was given, into \p Values.
Error parseAssignment(StringRef Flag, StringRef Text, NamedValues &Values);
/// Reads an object of integers, or strings of that form.
Error readArguments(const llvm::json::Value &JSON, NamedValues &Values);
} // namespace ts

#endif // TS_DRIVER_CHECK_OPTIONS_H
