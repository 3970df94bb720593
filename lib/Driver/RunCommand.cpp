//===- RunCommand.cpp - What ts-run does, under hard limits ---------------===//

#include "ts/Driver/RunCommand.h"
#include "ts/Driver/Replay.h"
#include "ts/Support/Text.h"

using namespace ts;

namespace {
/// The first byte of each message from the worker.
enum Tag : char { ToOut = 'o', ToErr = 'e', Status = 's' };

class ChannelStream final : public raw_ostream {
public:
  ChannelStream(WorkerChannel &Channel, Tag Destination, bool HasColors)
      : Channel(Channel), Destination(Destination) {
    SetBufferSize(1 << 14);
    enable_colors(HasColors);
  }
  ~ChannelStream() override { flush(); }

private:
  void write_impl(const char *Bytes, size_t Size) override {
    Channel.send(static_cast<char>(Destination) + std::string(Bytes, Size));
  }
  uint64_t current_pos() const override { return 0; }

  WorkerChannel &Channel;
  Tag Destination;
};

class Runner {
public:
  Runner(const RunCommand &Command, raw_ostream &Out, raw_ostream &Err)
      : Command(Command), Request(Command.Request), Out(Out), Err(Err) {
    Request.Outputs = Command.PrintsJSON ? nullptr : &Out;
    Request.Trace = Command.Traces ? &Err : nullptr;
  }
  ExitStatus run(WorkerChannel &Channel);
  ExitStatus report(Expected<RunOutcome> Outcome,
                    const StoredWitness *Replayed = nullptr);

private:
  ExitStatus replayAll();

  const RunCommand &Command;
  RunRequest Request;
  raw_ostream &Out, &Err;
};
} // namespace

ExitStatus Runner::report(Expected<RunOutcome> Outcome,
                          const StoredWitness *Replayed) {
  Out.flush();
  std::vector<Diagnostic> Problems = takeDiagnostics(
      Outcome.takeError(),
      Command.Path.empty() ? Command.WitnessPath : Command.Path);
  for (const Diagnostic &D : Problems)
    D.print(Err);
  bool IsReproduced =
      Problems.empty() && Outcome->End == RunEnd::AssertionFailed;
  if (Command.PrintsJSON) {
    json::OStream J(Out);
    J.object([&] {
      if (!Problems.empty()) {
        J.attribute("file", toUTF8(Problems.front().File));
        J.attribute("status", "Invalid");
        return J.attribute("reason", toUTF8(Problems.front().getSummary()));
      }
      writeJSONFields(*Outcome, J);
      if (Replayed) {
        J.attribute("property", Replayed->Property);
        J.attribute("reproduced", IsReproduced);
      }
    });
    Out << '\n';
  } else if (Problems.empty()) {
    printText(*Outcome, Err);
    if (Replayed)
      Err << printable(Outcome->File) << ": the violation of "
          << Replayed->Property
          << (IsReproduced ? " is reproduced\n" : " is not reproduced\n");
  }
  Err.flush();
  return Problems.empty() ? Outcome->getExitStatus() : ExitStatus::BadInput;
}

ExitStatus Runner::replayAll() {
  Expected<SourceFile> Source = SourceFile::read(Command.WitnessPath);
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
    if (!Command.Options.Language.empty())
      W.Options.Language = Command.Options.Language;
    Worst = worstOf(Worst, report(replay(W, SourceFile::read(Path), Request,
                                         Command.Options.Timeout),
                                  &W));
  }
  return Worst;
}

ExitStatus Runner::run(WorkerChannel &Channel) {
  SolverContext Solvers;
  if (!Command.WitnessPath.empty())
    return replayAll();
  return report(runScript(SourceFile::read(Command.Path), Command.Options,
                          Request, Solvers, Channel));
}

ExitStatus ts::runCommand(const RunCommand &Command, raw_ostream &Out,
                          raw_ostream &Err) {
  WorkerPool Pool(
      {1, Command.Megabytes}, [&](StringRef, WorkerChannel &Channel) {
        ChannelStream WorkerOut(Channel, ToOut, false),
            WorkerErr(Channel, ToErr, Err.colors_enabled());
        ExitStatus Result = Runner(Command, WorkerOut, WorkerErr).run(Channel);
        Channel.send(std::string{Status, static_cast<char>(Result)});
      });
  ExitStatus Result = ExitStatus::Unknown;
  auto OnMessage = [&](StringRef Message) {
    if (Message.front() == Status)
      Result = static_cast<ExitStatus>(Message.back());
    else
      ((Message.front() == ToOut ? Out : Err) << Message.drop_front()).flush();
  };
  auto OnEnd = [&](JobEnd End) {
    if (End == JobEnd::Finished)
      return;
    RunOutcome Lost{Command.Path};
    Lost.Stop =
        Diagnostic{.File = Command.Path, .Message = describe(End).str()};
    if (!Command.Request.IsVerified)
      Lost.End = End == JobEnd::OutOfMemory ? RunEnd::Maxsize
                 : End == JobEnd::TimedOut  ? RunEnd::Timeout
                                            : RunEnd::Stopped;
    Result = Runner(Command, Out, Err).report(std::move(Lost));
  };
  Pool.submit({"", OnMessage, OnEnd});
  while (Pool.getNumPending())
    Pool.wait();
  return Result;
}
