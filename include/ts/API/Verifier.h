//===- Verifier.h - Tinyscript checks inside your own process ---*- C++ -*-===//
#ifndef TS_API_VERIFIER_H
#define TS_API_VERIFIER_H

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#define TS_EXPORT __attribute__((visibility("default")))

namespace ts::api {
/// Each field means what the `ts-verify` flag of the same name does. Later
/// releases may add fields at the end, so set them by name.
struct Options {
  /// A test or a right that is set below adds its own policy. Only if that too
  /// leaves none are runtime, defuse and taint checked.
  std::vector<std::string> Policies;
  std::uint64_t StepBound = 100;
  std::vector<std::string> Inputs;
  /// One prefix, or several with commas between them.
  std::string SourcePrefix = "sec_";
  std::optional<std::string> Pre, Invariant, Post;
  /// For each check. It is soft: see Verifier.
  double TimeoutSeconds = 10;
  /// What messages call the script.
  std::string FileName = "script";

  /// Each of these holds, besides Pre, Invariant and Post.
  std::vector<std::string> Preconditions, Invariants, Postconditions, Preserve;
  std::vector<std::string> Declassify;
  /// Globs. Unset allows every name, and an empty list none.
  std::optional<std::vector<std::string>> Writable, Readable, Shared;
  std::vector<std::string> Public;
  /// The globs of `-arguments`; and the names and decimal values of `-arg`.
  std::vector<std::string> ArgumentNames;
  std::map<std::string, std::string> Arguments;
  /// The path of a rules file, which the other fields add to.
  std::string RulesFile;
};

enum class Verdict { Satisfies, Violates, Unknown, Error };

struct Result {
  std::string Property;
  Verdict Answer = Verdict::Unknown;
  /// What is violated, or why the answer is Unknown or Error.
  std::string Message;
  /// Where; 0 if nowhere.
  unsigned Line = 0, Column = 0;
  /// For a violation, inputs that lead to it, in decimal. Those left out are 0.
  std::map<std::string, std::string> Inputs;
  /// This result as `ts-verify` prints it, with -format=text and -format=json.
  std::string Text, JSON;
};

/// Keeps a solver between calls. Use one in each thread; a thread needs 2 MiB
/// of stack. One that is idle at a fork can be used on both sides.
///
/// It never forks, so its limits are soft. The timeout is looked at between
/// steps of work and interrupts the solver, but parsing and the solver's
/// arithmetic on huge numbers run on regardless. Memory is not limited, and a
/// crash in the solver is a crash of your process. For scripts from strangers,
/// use `ts-verify -serve`, whose limits are hard.
class TS_EXPORT Verifier {
public:
  Verifier();
  ~Verifier();
  Verifier(Verifier &&) noexcept;
  Verifier &operator=(Verifier &&) noexcept;

  /// One result for each policy, and never none. Bad source or bad options give
  /// results whose answer is Error.
  std::vector<Result> verify(std::string_view Source, const Options &With = {});

private:
  struct State;
  std::unique_ptr<State> Self;
};

/// Whether there are results, and each is a proof.
TS_EXPORT bool isSafe(const std::vector<Result> &Results);
} // namespace ts::api

#endif // TS_API_VERIFIER_H
