//===- Gate.cpp - Check, run and commit -----------------------------------===//

// No lock is held while a script is checked or run. If what it read has changed
// by the time it commits, it is checked and run again. The answer is drafted
// before the commit and confirmed after it, so that it survives the worker.

#include "ts/Driver/Gate/Gate.h"
#include "Attempt.h"
#include "ts/Driver/Gate/Answers.h"

using namespace ts;
using llvm::createStringError;

namespace {
class Gate {
public:
  Gate(const CheckConfig &Config, GateRequest Request, Journal &Notes)
      : Config(&Config), Options(Config.getOptions()),
        Request(std::move(Request)), Notes(Notes) {}
  void run(Expected<InputFile> Input);

private:
  Error openStore();
  bool answersFromDoubt();
  Error answer();
  Error takeDefinitions();
  Expected<bool> repeatsAnswer();
  void refuseAsLost(JobEnd End);
  /// These two return false if another attempt is needed.
  Expected<bool> attempt(Program &P);
  Expected<bool> commit(Attempt &Run, Transaction T);
  void applyToGivenState(Attempt &Run);

  void completeOutcome(RunOutcome &Outcome) const;
  LogEntry makeEntry(const RunOutcome &Outcome) const;
  Expected<CommitResult> send(const Transaction &T, const Answer &A);
  void answerUncommitted(RunOutcome &Outcome);
  void logAndAnswer(LogEntry Entry, Answer A);

  /// It is Amended once definitions have become arguments.
  const CheckConfig *Config;
  std::optional<CheckConfig> Amended;
  const CheckOptions &Options;
  GateRequest Request;
  Journal &Notes;
  std::optional<InputFile> Script;
  std::string File;
  /// Null without a state on disk.
  Store *Disk = nullptr;
  std::optional<RequestKey> Key;
  std::string Assigns = "[]";
  CheckMemo Memo;
  /// For all the attempts after the first.
  std::optional<Deadline> Patience;
};
} // namespace

Error Gate::openStore() {
  if (Request.StatePath.empty() || Disk)
    return Error::success();
  Expected<Store &> Opened =
      Notes.Stores.open(Request.StatePath, Config->Policies.SourcePrefixes,
                        Deadline::after(Options.Timeout));
  if (!Opened)
    return Opened.takeError();
  Disk = &*Opened;
  return Error::success();
}

/// An earlier worker died near its commit, and left the answer to that.
bool Gate::answersFromDoubt() {
  Error Unusable = openStore();
  Expected<std::optional<Receipt>> Proof =
      Unusable ? Expected<std::optional<Receipt>>(std::move(Unusable))
               : Disk->resolveDoubt(Notes.getDoubt(), [&](StringRef Doubt) {
                   Notes.recordDoubt(Doubt);
                 });
  if (!Proof) {
    Notes.answer(answerWithoutWorker(Request, File,
                                     "the worker died, and then " +
                                         llvm::toString(Proof.takeError()),
                                     /*MayBeWritten=*/true));
    return true;
  }
  if (*Proof)
    Notes.confirm(**Proof);
  return Proof->has_value();
}

/// A definition that would not be stored is an argument.
Error Gate::takeDefinitions() {
  if (Request.Definitions.empty())
    return Error::success();
  CheckOptions More = Options;
  std::erase_if(Request.Definitions, [&](const auto &Definition) {
    if (Config->Policies.isKept(Definition.first))
      return false;
    More.Arguments.push_back(Definition);
    return true;
  });
  if (Error E = CheckConfig::parse(std::move(More)).moveInto(Amended))
    return E;
  Config = &*Amended;
  return Error::success();
}

static std::string spellRights(const CheckOptions &Options) {
  return CheckOptions{.SourcePrefixes = Options.SourcePrefixes,
                      .Declassify = Options.Declassify,
                      .Writable = Options.Writable,
                      .Readable = Options.Readable,
                      .Shared = Options.Shared}
      .toWitnessJSON();
}

Expected<bool> Gate::repeatsAnswer() {
  if (Request.Key.empty())
    return false;
  if (!Disk || !Disk->isDatabase())
    return createStringError("a key needs a state that is a database");
  Key = {Request.User, Request.Key};
  for (NamedValues Values :
       {Config->getOptions().Arguments, Request.Definitions}) {
    llvm::sort(Values);
    for (const auto &[Name, Value] : Values)
      Key->Content += Name + "=" + Value.toString() + ",";
    Key->Content += '\n';
  }
  // Only their rights tell nameless callers apart, and none may get another's
  // answer, or test a guess at another's secret argument.
  if (Request.User.empty())
    Key->Content += spellRights(Options) + '\n';
  Key->Content += Script->Source.getText();

  Expected<std::optional<KeptAnswer>> Kept = Disk->findAnswer(*Key);
  if (!Kept)
    return Kept.takeError();
  if (*Kept) {
    Notes.draft(makeRepeatedAnswer(Request, (*Kept)->Answer));
    Notes.confirm((*Kept)->Proof);
  }
  return Kept->has_value();
}

void Gate::completeOutcome(RunOutcome &Outcome) const {
  Outcome.Warnings.insert(Outcome.Warnings.begin(), Request.Warnings.begin(),
                          Request.Warnings.end());
  if (!Request.User.empty() && !(Disk && Disk->isDatabase()))
    Outcome.Warnings.emplace_back("a user has no effect without a database");
  if (!Request.hasState())
    return;
  Outcome.IsDryRun = Options.DryRun;
  Outcome.IsCommitted = Outcome.isComplete() && !Options.DryRun;
}

LogEntry Gate::makeEntry(const RunOutcome &Outcome) const {
  LogEntry Entry{Request.Id,
                 Request.User,
                 Script ? Script->Source.getText() : "",
                 Outcome.getStatus().str(),
                 Outcome.IsCommitted == true,
                 Outcome.IsMonitored,
                 Outcome.IsDryRun,
                 "",
                 Assigns};
  llvm::raw_string_ostream OS(Entry.Verdicts);
  json::OStream J(OS);
  J.object([&] {
    for (const CheckResult &R : Outcome.Checks)
      J.attribute(R.Property, getName(combineVerdicts(R)));
  });
  return Entry;
}

/// Commits \p T, and if that succeeds gives \p A.
Expected<CommitResult> Gate::send(const Transaction &T, const Answer &A) {
  Notes.draft(A, /*MakesRoom=*/!Disk->isDatabase());
  Expected<CommitResult> Result =
      Disk->commit(T, [&](StringRef Doubt) { Notes.recordDoubt(Doubt); });
  if (Result && Result->What == CommitResult::Committed)
    Notes.confirm(Result->Proof);
  return Result;
}

/// The answer stands even if it cannot be logged.
void Gate::logAndAnswer(LogEntry Entry, Answer A) {
  if (!Disk || !Disk->isDatabase())
    return Notes.answer(A);
  Notes.Work.begin("log");
  Disk->Patience = Patience.value_or(Deadline::after(Options.Timeout));
  Transaction T{.Entry = std::move(Entry), .Key = Key ? &*Key : nullptr};
  Expected<CommitResult> Result = send(T, A);
  if (Result && Result->What == CommitResult::Conflict) {
    // A twin of this request has committed, and may be why it was refused.
    if (llvm::expectedToOptional(repeatsAnswer()) == true)
      return;
    T.Key = nullptr;
    Result = send(T, A);
  }
  if (Result && Result->What == CommitResult::Committed)
    return;
  A.Err +=
      "warning: this is not in the log: " +
      (Result ? "the database is locked" : llvm::toString(Result.takeError())) +
      "\n";
  Notes.answer(A);
}

void Gate::answerUncommitted(RunOutcome &Outcome) {
  if (Request.hasState())
    Outcome.IsCommitted = false;
  logAndAnswer(
      makeEntry(Outcome),
      makeAnswer(Request, Outcome, Request.WantsJSON ? toJSON(Outcome) : ""));
}

void Gate::refuseAsLost(JobEnd End) {
  RunOutcome Outcome{File};
  if (!Request.IsVerified)
    recordLostRun(Outcome, End);
  else
    for (const Policy *Property : Config->getGateProperties(Script->Lang))
      Outcome.Checks.push_back(
          makeLostResult(File, *Property, End, Options.Timeout));
  completeOutcome(Outcome);
  answerUncommitted(Outcome);
}

/// Such a state could never be read again, which would lock everyone out.
static void undoAsTooLarge(RunOutcome &Outcome) {
  undoRun(Outcome, RunEnd::Maxsize,
          "the state would grow past the limit of " +
              Twine(limits::FileBytes >> 20) + " MiB");
}

void Gate::applyToGivenState(Attempt &Run) {
  if (!Options.DryRun)
    Request.GivenState->update(Run.Written);
  std::optional<std::string> Text =
      Request.GivenState->toReadableJSON(/*OneLine=*/true);
  if (!Text)
    undoAsTooLarge(Run.Outcome);
  Notes.answer(
      makeAnswer(Request, Run.Outcome, toJSON(Run.Outcome, Text.value_or(""))));
}

Expected<bool> Gate::commit(Attempt &Run, Transaction T) {
  RunOutcome &Outcome = Run.Outcome;
  if (std::optional<JobEnd> Loss = Notes.Work.begin("commit")) {
    recordLostRun(Outcome, *Loss);
    answerUncommitted(Outcome);
    return true;
  }
  std::string JSON = Request.WantsJSON || Key ? toJSON(Outcome) : "";
  T.Written = std::move(Run.Written);
  T.MayWrite = Run.mayWrite();
  T.Entry = makeEntry(Outcome);
  T.Key = Key ? &*Key : nullptr;
  T.Answer = JSON;
  if (!Patience)
    Patience = Deadline::after(Options.Timeout);
  Disk->Patience = *Patience;
  Expected<CommitResult> Result = send(T, makeAnswer(Request, Outcome, JSON));
  if (!Result)
    return Result.takeError();

  switch (Result->What) {
  case CommitResult::Committed:
    return true;
  case CommitResult::Conflict:
    if (!Patience->hasPassed())
      return false;
    undoRun(
        Outcome, RunEnd::Timeout,
        "other runs kept changing what this one read, so it was not written");
    // The log deserves a wait of its own.
    Patience.reset();
    break;
  case CommitResult::Locked:
    undoRun(Outcome, RunEnd::Timeout,
            "the state stayed locked, so the run was not written");
    break;
  case CommitResult::TooLarge:
    undoAsTooLarge(Outcome);
    break;
  }
  answerUncommitted(Outcome);
  return true;
}

Expected<bool> Gate::attempt(Program &P) {
  Attempt Run(P, *Config, Request, Notes);
  Transaction T{.Names = Run.getNames()};
  if (Request.GivenState)
    T.Seen = Request.GivenState->select(T.Names);
  if (Disk) {
    Assigns.clear();
    llvm::raw_string_ostream(Assigns)
        << json::Value(json::Array(Run.getAssigned()));
    if (std::optional<JobEnd> Loss = Notes.Work.begin("read state")) {
      refuseAsLost(*Loss);
      return true;
    }
    if (Error E = Disk->read(T.Names).moveInto(T.Seen))
      return E;
  }
  if (Error E = Run.run(T.Seen, Memo))
    return E;
  completeOutcome(Run.Outcome);

  if (Run.Outcome.isComplete() && Request.GivenState)
    applyToGivenState(Run);
  else if (Run.Outcome.IsCommitted == true)
    return commit(Run, std::move(T));
  else
    answerUncommitted(Run.Outcome);
  return true;
}

Error Gate::answer() {
  if (Request.IsVerified && Options.CompleteTraces)
    return createStringError("-complete-traces overlooks runs that never "
                             "end, so it cannot guard a run");
  if (Error E = takeDefinitions())
    return E;
  if (Error E = openStore())
    return E;
  // Before any front end sees it: a C compiler can be made to read the state.
  if (Script->Lang->HasFunctions && Request.hasState())
    return makeError(File, {}, "only Tinyscript runs on a state");
  while (true) {
    Expected<bool> IsRepeat = repeatsAnswer();
    if (!IsRepeat || *IsRepeat)
      return IsRepeat.takeError();
    if (std::optional<JobEnd> Loss =
            Notes.Work.begin("load", Options.Timeout)) {
      refuseAsLost(*Loss);
      return Error::success();
    }
    Expected<Program> P = Program::load(*Script, *Config);
    if (!P)
      return P.takeError();
    Expected<bool> IsAnswered = attempt(*P);
    if (!IsAnswered || *IsAnswered)
      return IsAnswered.takeError();
  }
}

void Gate::run(Expected<InputFile> Input) {
  Error E = std::move(Input).moveInto(Script);
  File = Script ? Script->Source.getName() : "";
  if (!Notes.getDoubt().empty() && answersFromDoubt())
    return llvm::consumeError(std::move(E));
  // An error is worth an entry in the log too.
  if (E)
    llvm::consumeError(openStore());
  else
    E = answer();
  if (!E)
    return;
  LogEntry Entry = makeEntry({});
  Entry.Status = "Invalid";
  logAndAnswer(std::move(Entry),
               makeInvalidAnswer(Request, takeDiagnostics(std::move(E), File)));
}

void ts::runAtGate(Expected<InputFile> Script, const CheckConfig &Config,
                   GateRequest Request, Journal &Notes) {
  Gate(Config, std::move(Request), Notes).run(std::move(Script));
}
