//===- Campaign.cpp - Cross-checking many scripts -------------------------===//

#include "ts/Driver/Checker.h"
#include "ts/Stress/CrossCheck.h"
#include "ts/Support/Text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Format.h"

using namespace ts;
using namespace ts::stress;

static constexpr StringRef Policies[] = {"runtime", "defuse", "taint"};

namespace {
class Campaign {
public:
  Campaign(const StressOptions &Options, raw_ostream &OS)
      : Options(Options), OS(OS), Answers(getEngines().size()),
        Pool(Options.Pool, [this](StringRef Request, WorkerChannel &Channel) {
          work(Request, Channel);
        }) {}
  Expected<ExitStatus> run();

private:
  void work(StringRef Request, WorkerChannel &Channel);
  void submit(uint64_t Seed, unsigned Policy);
  void record(uint64_t Seed, unsigned Policy, StringRef Message);
  Error emit() const;

  const StressOptions &Options;
  raw_ostream &OS;
  SolverContext Solvers;
  /// For each engine, how often it gave each answer.
  std::vector<std::array<uint64_t, 3>> Answers;
  /// Kept only for a folder: for each seed, a verdict's letter for each policy.
  std::map<uint64_t, std::array<char, 3>> Verdicts;
  uint64_t NumChecks = 0, NumProved = 0, NumRefuted = 0, NumLost = 0,
           NumDisagreements = 0;
  WorkerPool Pool;
};
} // namespace

/// A request is a policy's digit and a seed. The reply is the verdict's letter,
/// a digit for each engine, and the disagreement.
void Campaign::work(StringRef Request, WorkerChannel &Channel) {
  uint64_t Seed = 0;
  Request.drop_front().getAsInteger(10, Seed);
  Channel.limitTime(Options.Timeout + GraceSeconds);
  CrossCheckResult R =
      crossCheck(generateScript(Seed), Policies[Request.front() - '0'], Solvers,
                 Options.Rounds, Deadline::after(Options.Timeout));
  std::string Reply(1, R.IsRefuted ? 'v' : R.IsProved ? 's' : '?');
  R.Answers.resize(Answers.size(), Verification::Unknown);
  for (int Answer : R.Answers)
    Reply += static_cast<char>('0' + Answer);
  Channel.send(Reply + R.Disagreement);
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
    (OS << "seed " << Seed << ", " << Policies[Policy] << ": " << Disagreement
        << '\n'
        << generateScript(Seed).print())
        .flush();
  }
}

void Campaign::submit(uint64_t Seed, unsigned Policy) {
  ++NumChecks;
  auto OnEnd = [=, this](JobEnd End) {
    NumLost += End != JobEnd::Finished;
    if (End == JobEnd::Crashed)
      (OS << "seed " << Seed << ", " << Policies[Policy] << ": "
          << describe(End) << '\n')
          .flush();
  };
  Pool.submit({std::to_string(Policy) + std::to_string(Seed),
               [=, this](StringRef Message) { record(Seed, Policy, Message); },
               OnEnd});
}

Error Campaign::emit() const {
  auto Save = [&](const std::string &Name, const std::string &Text) {
    return llvm::writeToOutput(
        Options.Folder + "/" + Name,
        [&](raw_ostream &File) { return File << Text, Error::success(); });
  };
  std::string Table =
      "# flags: -inputs=" + llvm::join(ArrayRef(Script::DefinedInputs), ",") +
      "\nfile\t" + llvm::join(ArrayRef(Policies), "\t") + "\n";
  for (const auto &[Seed, Letters] : Verdicts) {
    std::string Name = "script" + std::to_string(Seed) + ".tinyscript";
    if (Error E = Save(Name, generateScript(Seed).print()))
      return E;
    Table += Name;
    for (char Letter : Letters)
      Table += Letter == 's'   ? "\tsatisfies"
               : Letter == 'v' ? "\tviolates"
                               : "\t?";
    Table += '\n';
  }
  return Save("expected.tsv", Table);
}

Expected<ExitStatus> Campaign::run() {
  bool Emits = !Options.Folder.empty();
  if (std::error_code EC =
          Emits ? llvm::sys::fs::create_directories(Options.Folder)
                : std::error_code())
    return makeError(Options.Folder, {},
                     "cannot create the folder: " + EC.message());
  for (uint64_t Done = 0; Done < Options.Count || Pool.getNumPending();
       Pool.wait())
    for (; Done < Options.Count && !Pool.isSaturated(); ++Done)
      for (unsigned Policy = 0; Policy < std::size(Policies); ++Policy)
        if (uint64_t Seed = Options.FirstSeed + Done;
            Emits || Options.ChecksEveryPolicy ||
            Seed % std::size(Policies) == Policy)
          submit(Seed, Policy);

  OS << "engine          proved   refuted   unknown\n";
  for (auto [E, Counts] : llvm::zip_equal(getEngines(), Answers))
    OS << llvm::left_justify(E.Name, 12)
       << llvm::format("%10lu%10lu%10lu\n", Counts[0], Counts[1], Counts[2]);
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
