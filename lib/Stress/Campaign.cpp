//===- Campaign.cpp - Cross-checking many scripts -------------------------===//

#include "ts/Stress/CrossCheck.h"
#include "ts/Support/Diagnostics.h"
#include "ts/Support/Jobs.h"
#include "ts/Support/Output.h"
#include "ts/Support/Text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Format.h"

using namespace ts;
using namespace ts::stress;

static constexpr StringRef Policies[] = {"runtime", "defuse", "taint"};

/// The index, after those of the policies, of the check on a seed's shaped
/// script, which has a property of its own.
static constexpr unsigned Shaped = std::size(Policies);

/// The check that \p Seed gets if it gets only one.
static unsigned getOwnCheck(uint64_t Seed) {
  return Seed % 8 == 7 ? Shaped : Seed % std::size(Policies);
}

static Script generate(uint64_t Seed, unsigned Check) {
  return Check == Shaped ? generateShapedScript(Seed) : generateScript(Seed);
}

static StringRef getPolicy(const Script &S, unsigned Check) {
  return Check != Shaped ? Policies[Check] : S.Post ? "post" : "runtime";
}

/// A second run, or a second proof of a script that nothing refutes, can
/// contradict no one new. The costliest searches for a wrong proof are sampled.
static bool isSkippedIfLean(const EngineInfo &E, const CrossCheckResult &SoFar,
                            uint64_t Seed, unsigned Check) {
  constexpr uint64_t SpacerShare = 23, InductionShare = 5;
  if (E.Create == createSpacerEngine)
    return Seed % SpacerShare != 0;
  if (E.Create == createAccelerationEngine)
    return SoFar.IsRefuted;
  if (E.Create == createInductionEngine && SoFar.IsRefuted)
    return Check != Shaped && Seed % InductionShare != 0;
  return SoFar.IsProved && !SoFar.IsRefuted &&
         !llvm::is_contained(
             {createConcreteEngine, createExhaustiveEngine, createBMCEngine},
             E.Create);
}

/// What ts-verify needs for a script with a property of its own.
static std::string printFlags(const Script &S) {
  return "-pre='" + S.printPrecondition() +
         (S.Post
              ? "' -post='" + S.printPostcondition() + "'"
              : "' -policy=runtime -step-bound=" + std::to_string(S.StepBound));
}

namespace {
class Campaign {
public:
  Campaign(const StressOptions &Options, raw_ostream &OS)
      : Options(Options), OS(OS), Answers(getEngines().size()),
        Pool(Options.Pool, [this](Job &Current) { work(Current); }) {}
  Expected<ExitStatus> run();

private:
  void work(Job &Current);
  void submit(uint64_t Seed, unsigned Policy);
  void record(uint64_t Seed, unsigned Policy, StringRef Message);
  Error emit() const;

  const StressOptions &Options;
  raw_ostream &OS;
  SolverContext Solvers;
  /// For each engine, how often it gave each answer, and was skipped.
  std::vector<std::array<uint64_t, 4>> Answers;
  /// Kept only for a folder: for each seed, a verdict's letter for each policy.
  std::map<uint64_t, std::array<char, Shaped + 1>> Verdicts;
  uint64_t NumChecks = 0, NumProved = 0, NumRefuted = 0, NumLost = 0,
           NumDisagreements = 0;
  JobRunner Pool;
};
} // namespace

/// A request is a policy's digit and a seed. The reply is the verdict's letter,
/// a digit for each engine, and the disagreement.
void Campaign::work(Job &Current) {
  StringRef Request = Current.getRequest();
  uint64_t Seed = 0;
  Request.drop_front().getAsInteger(10, Seed);
  Current.begin("check", Options.Timeout);
  unsigned Check = Request.front() - '0';
  Script S = generate(Seed, Check);
  auto Skips = [&](const EngineInfo &E, const CrossCheckResult &SoFar) {
    return Options.IsLean && isSkippedIfLean(E, SoFar, Seed, Check);
  };
  CrossCheckResult R =
      crossCheck(S, getPolicy(S, Check), Solvers, Options.Rounds,
                 Deadline::after(Options.Timeout), getEngines(), Skips);
  std::string Reply(1, R.IsRefuted ? 'v' : R.IsProved ? 's' : '?');
  R.Answers.resize(Answers.size(), Verification::Unknown);
  for (const auto &Answer : R.Answers)
    Reply += static_cast<char>(Answer ? '0' + *Answer : '3');
  Current.post({.Data = Reply + R.Disagreement});
}

void Campaign::record(uint64_t Seed, unsigned Policy, StringRef Message) {
  NumProved += Message.front() == 's';
  NumRefuted += Message.front() == 'v';
  if (!Options.Folder.empty())
    Verdicts[Seed][Policy] = Message.front();
  for (size_t I = 0; I < Answers.size(); ++I)
    ++Answers[I][Message[I + 1] - '0'];
  if (StringRef Disagreement = Message.drop_front(Answers.size() + 1);
      !Disagreement.empty()) {
    ++NumDisagreements;
    Script S = generate(Seed, Policy);
    (OS << "seed " << Seed << ", " << getPolicy(S, Policy) << ": "
        << Disagreement << '\n'
        << (Policy == Shaped ? "// " + printFlags(S) + "\n" : "") << S.print())
        .flush();
  }
}

void Campaign::submit(uint64_t Seed, unsigned Policy) {
  ++NumChecks;
  auto OnEnd = [=, this](const JobRecord &Record) {
    for (const Answer &A : Record.Answers)
      record(Seed, Policy, A.Data);
    JobEnd End = Record.End;
    NumLost += End != JobEnd::Finished;
    if (End == JobEnd::Crashed)
      (OS << "seed " << Seed << ", "
          << getPolicy(generate(Seed, Policy), Policy) << ": " << describe(End)
          << '\n')
          .flush();
  };
  Pool.submit(std::to_string(Policy) + std::to_string(Seed), OnEnd);
}

Error Campaign::emit() const {
  auto Save = [&](const std::string &Name, const std::string &Text) {
    return writeFile(Options.Folder + "/" + Name, Text);
  };
  std::string Table =
      "# flags: -inputs=" + llvm::join(ArrayRef(Script::DefinedInputs), ",") +
      "\nfile\t" + llvm::join(ArrayRef(Policies), "\t") + "\n";
  std::string Commands = "name\texpected\tcommand\n";
  for (const auto &[Seed, Letters] : Verdicts) {
    std::string Name = "script" + std::to_string(Seed) + ".tinyscript";
    if (Error E = Save(Name, generateScript(Seed).print()))
      return E;
    Table += Name;
    for (char Letter : ArrayRef(Letters).take_front(Shaped))
      Table += Letter == 's'   ? "\tsatisfies"
               : Letter == 'v' ? "\tviolates"
                               : "\t?";
    Table += '\n';
    if (getOwnCheck(Seed) != Shaped)
      continue;
    Script S = generateShapedScript(Seed);
    if (Error E = Save("shaped/" + Name, S.print()))
      return E;
    Commands += Name +
                (Letters[Shaped] == 's'   ? "\tholds"
                 : Letters[Shaped] == 'v' ? "\tfails"
                                          : "\tholds|fails?") +
                "\tts-verify " + printFlags(S) + " " + Name + "\n";
  }
  if (Error E = Save("shaped/expected.tsv", Commands))
    return E;
  return Save("expected.tsv", Table);
}

Expected<ExitStatus> Campaign::run() {
  bool Emits = !Options.Folder.empty();
  if (std::error_code EC =
          Emits ? llvm::sys::fs::create_directories(Options.Folder + "/shaped")
                : std::error_code())
    return makeError(Options.Folder, {},
                     "cannot create the folder: " + EC.message());
  for (uint64_t Done = 0; Done < Options.Count || Pool.getNumPending();
       Pool.wait())
    for (; Done < Options.Count && !Pool.isSaturated(); ++Done)
      for (unsigned Policy = 0; Policy <= Shaped; ++Policy)
        if (uint64_t Seed = Options.FirstSeed + Done;
            Policy == getOwnCheck(Seed) ||
            (Policy != Shaped && (Emits || Options.ChecksEveryPolicy)))
          submit(Seed, Policy);

  OS << "engine          proved   refuted   unknown   skipped\n";
  for (auto [E, Counts] : llvm::zip_equal(getEngines(), Answers))
    OS << llvm::left_justify(E.Name, 12)
       << llvm::format("%10lu%10lu%10lu%10lu\n", Counts[0], Counts[1],
                       Counts[2], Counts[3]);
  OS << countOf(Options.Count, "script") << ", " << countOf(NumChecks, "check")
     << ": " << NumProved << " proved, " << NumRefuted << " refuted, "
     << NumLost << " lost, " << countOf(NumDisagreements, "disagreement")
     << '\n';
  if (Error E = Emits ? emit() : Error::success())
    return E;
  return NumDisagreements ? ExitStatus::Violation : ExitStatus::Holds;
}

Expected<ExitStatus> stress::runStress(const StressOptions &Options,
                                       raw_ostream &OS) {
  return Campaign(Options, OS).run();
}
