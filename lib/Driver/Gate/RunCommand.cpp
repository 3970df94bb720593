//===- RunCommand.cpp - What ts-run does, under hard limits ---------------===//

#include "ts/Driver/Gate/RunCommand.h"
#include "Attempt.h"
#include "ts/Driver/Gate/Answers.h"
#include "ts/Driver/Gate/Replay.h"
#include "ts/Support/Text.h"

using namespace ts;

namespace {
class JournalStream final : public raw_ostream {
public:
  JournalStream(Journal &Notes, bool IsError, bool HasColors)
      : Notes(Notes), IsError(IsError) {
    SetBufferSize(1 << 14);
    enable_colors(HasColors);
  }
  ~JournalStream() override { flush(); }

private:
  void write_impl(const char *Bytes, size_t Size) override {
    Answer Piece{ExitStatus::Holds};
    (IsError ? Piece.Err : Piece.Out).assign(Bytes, Size);
    Notes.Work.send(Piece);
  }
  uint64_t current_pos() const override { return 0; }

  Journal &Notes;
  bool IsError;
};

/// The worker's part.
class Runner {
public:
  Runner(const RunCommand &Command, Journal &Notes);
  void runScript(StringRef Text);
  ExitStatus replayAll(StringRef Text);

private:
  ExitStatus report(Expected<RunOutcome> Outcome,
                    const StoredWitness *Replayed = nullptr);

  const RunCommand &Command;
  GateRequest Request;
  Journal &Notes;
  JournalStream Out, Err;
};
} // namespace

Runner::Runner(const RunCommand &Command, Journal &Notes)
    : Command(Command), Request(Command.Request), Notes(Notes),
      Out(Notes, /*IsError=*/false, /*HasColors=*/false),
      Err(Notes, /*IsError=*/true, Request.WantsColors) {
  Request.Run.Trace = Command.Traces ? &Err : nullptr;
  if (Request.WantsJSON)
    return;
  Request.Run.Outputs = &Out;
  // What is held back until the commit is then not copied into JSON.
  Request.Run.MaxOutputBytes *= 4;
}

void Runner::runScript(StringRef Text) {
  runAtGate(InputFile::create(Command.Path, Text.str(), Command.Config),
            Command.Config, Request, Notes);
  Notes.Stores.closeAll();
}

ExitStatus Runner::report(Expected<RunOutcome> Outcome,
                          const StoredWitness *Replayed) {
  Out.flush();
  if (!Outcome) {
    Answer A = makeInvalidAnswer(
        Request, takeDiagnostics(Outcome.takeError(), Command.Path.empty()
                                                          ? Command.WitnessPath
                                                          : Command.Path));
    A.print(Out, Err);
    return A.Status;
  }
  bool IsReproduced = Outcome->End == RunEnd::AssertionFailed;
  if (Request.WantsJSON) {
    json::OStream J(Out);
    J.object([&] {
      writeJSONFields(*Outcome, J);
      if (Replayed) {
        J.attribute("property", Replayed->Property->Name);
        J.attribute("reproduced", IsReproduced);
      }
    });
    Out << '\n';
  } else {
    printText(*Outcome, Err);
    if (Replayed)
      Err << printable(Outcome->File) << ": the violation of "
          << Replayed->Property->Name
          << (IsReproduced ? " is reproduced\n" : " is not reproduced\n");
  }
  Err.flush();
  return Outcome->getExitStatus();
}

ExitStatus Runner::replayAll(StringRef Text) {
  if (std::optional<JobEnd> Loss = Notes.Work.begin("replay")) {
    RunOutcome Lost{Command.Path};
    recordLostRun(Lost, *Loss);
    return report(std::move(Lost));
  }
  Expected<SourceFile> Source =
      SourceFile::create(Command.WitnessPath, Text.str());
  Expected<std::vector<StoredWitness>> Witnesses =
      Source ? parseWitnesses(*Source) : Source.takeError();
  if (!Witnesses)
    return report(Witnesses.takeError());
  // A script that has been moved or edited still takes the witnesses of one
  // file.
  bool AreOfOneFile = llvm::all_of(*Witnesses, [&](const StoredWitness &W) {
    return W.File == Witnesses->front().File;
  });
  if (!Command.Path.empty() && !AreOfOneFile)
    std::erase_if(*Witnesses, [&](const StoredWitness &W) {
      return W.File != Command.Path;
    });
  if (Witnesses->empty())
    return report(makeError(Command.WitnessPath, {},
                            "no witness here is for " + quote(Command.Path)));

  ExitStatus Worst = ExitStatus::Holds;
  for (StoredWitness &W : *Witnesses) {
    const std::string &Path = Command.Path.empty() ? W.File : Command.Path;
    if (Path.empty())
      return report(
          makeError(Command.WitnessPath, {},
                    "the witness names no file, so give the script too"));
    if (Command.Config.Lang)
      W.Config.Lang = Command.Config.Lang;
    Worst = worstOf(Worst, report(replay(W, Path, Request.Run,
                                         Command.Config.getOptions().Timeout),
                                  &W));
  }
  return Worst;
}

ExitStatus ts::runCommand(RunCommand Command, raw_ostream &Out,
                          raw_ostream &Err) {
  const GateRequest &Request = Command.Request;
  CheckConfig &Config = Command.Config;
  Config.GoesByContents = !Request.IsVerified && !Request.hasState();
  // Standard input can be read only once, and a second worker may need it.
  bool Replays = !Command.WitnessPath.empty();
  StringRef Path = Replays ? Command.WitnessPath : Command.Path;
  Expected<std::string> Text = Replays ? readFile(Path, limits::FileBytes)
                                       : InputFile::readContents(Path, Config);
  OptionUse Use{Request.IsVerified ? OptionUse::ChecksAndRuns : OptionUse::Runs,
                Request.hasState()};
  Use.add(Config.findLanguage(Command.Path, Text ? *Text : StringRef()),
          Config);
  Command.Warn(findIdleOptions(Config, Use));
  if (!Text) {
    Answer A =
        makeInvalidAnswer(Request, takeDiagnostics(Text.takeError(), Path));
    A.print(Out, Err);
    return A.Status;
  }

  auto Work = [&](Journal &Notes) {
    if (!Replays)
      return Runner(Command, Notes).runScript(*Text);
    ExitStatus Status = Runner(Command, Notes).replayAll(*Text);
    Notes.answer({Status});
  };
  auto GiveUp = [&](StringRef, JobEnd End, bool MayBeWritten) {
    return answerWithoutWorker(Request, Command.Path, describe(End),
                               MayBeWritten);
  };
  Dispatcher Worker({1, Command.Megabytes}, Work, GiveUp, Request.WantsJSON,
                    Out, Err);
  Worker.submit("");
  while (!Worker.isIdle())
    Worker.wait();
  return Worker.getStatus();
}
