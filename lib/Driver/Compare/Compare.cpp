//===- Compare.cpp - From two files to a verdict --------------------------===//

#include "ts/Driver/Compare/Compare.h"
#include "ts/Equiv/Report.h"
#include "ts/Frontend/ELF/Image.h"
#include "ts/Support/Diagnostics.h"
#include "ts/Support/Text.h"
#include "ts/Support/WorkerPool.h"
#include "llvm/Support/raw_ostream.h"

using namespace ts;
using namespace ts::equiv;

namespace {
/// The first character of what a comparison tells the command.
enum Topic : char { Progress, Output, Complaint, Answer };
using Sender = function_ref<void(Topic, StringRef)>;

class CompareCommand {
public:
  CompareCommand(const CompareOptions &Options, raw_ostream &Out,
                 raw_ostream &Err)
      : Options(Options), Out(Out), Err(Err) {}
  Expected<ExitStatus> run();

private:
  bool picksEntry() const {
    return Options.ReadLine || !Options.DecisionFile.empty();
  }
  bool isSupervised() const {
    return picksEntry() || !Options.SavedDecisionFile.empty() ||
           !Options.TreeFile.empty() || !Options.GraphFile.empty();
  }
  Expected<ProgramPair> load(StringRef Entry) const;
  Expected<Result> decide(Heading &About, Deadline Limit, Supervisor *Guide,
                          Sender Send) const;
  Expected<Result> supervise(Heading &About, double Seconds, Sender Send) const;
  void compareAt(StringRef Entry, double Seconds, Sender Send) const;
  void compareInWorker(StringRef Entry, double Seconds);
  void receive(Topic About, StringRef Text);
  void print(const Heading &About, const Result &R, raw_ostream &OS) const {
    (Options.AsJSON ? printJSON : printText)(About, R, OS);
  }

  const CompareOptions &Options;
  raw_ostream &Out, &Err;
  PerSide<std::string> Contents;
  std::string Place;
  /// Nothing stands for bad input.
  std::vector<std::optional<equiv::Verdict>> Answers;
};
} // namespace

/// Each kind of file has its loader here.
Expected<ProgramPair> CompareCommand::load(StringRef Entry) const {
  auto [First, Second] = Entry.split(':');
  PerSide<std::string> Names{First.str(),
                             (Second.empty() ? First : Second).str()};
  if (llvm::any_of(Contents, elf::hasMagic))
    return loadBinaryPair(Options, Contents, Names);
  if (Options.Binary != BinaryFlags())
    return makeError(Options.Paths[Original], {},
                     "this is not an ELF file, but a flag for those was given");
  return loadSourcePair(Options, Contents, Names);
}

Expected<Result> CompareCommand::decide(Heading &About, Deadline Limit,
                                        Supervisor *Guide, Sender Send) const {
  Expected<ProgramPair> Loaded = load(About.Entry);
  if (!Loaded)
    return Loaded.takeError();
  About.Entry = About.Entry.empty() ? Loaded->Entry : About.Entry;
  equiv::Options &Question = Loaded->Question;
  Question.Limit = Limit;
  Question.Guide = Guide;
  Question.ChecksTermination = Options.ChecksTermination;
  Question.InfersCondition = Options.InfersCondition;
  Question.IgnoresRescopeFailures = Options.IgnoresRescopeFailures;
  Question.OnProgress = [&](StringRef Where) { Send(Progress, Where); };
  for (const std::string &Warning : Loaded->Warnings)
    Send(Complaint, "ts-equiv: warning: " + printable(Warning) + "\n");
  Send(Progress, "the entry");
  SolverContext Solvers;
  Expected<Result> Found = compare(
      *Loaded->Modules[Original], *Loaded->Modules[Patched], Solvers, Question);
  if (!Found)
    return Found;
  llvm::append_range(Found->Notes, Loaded->Notes);
  if (Loaded->Review)
    Loaded->Review(*Found);
  return Found;
}

static Error save(StringRef Path, function_ref<void(raw_ostream &)> Write) {
  return Path.empty() ? Error::success()
                      : llvm::writeToOutput(Path, [&](raw_ostream &OS) {
                          return Write(OS), Error::success();
                        });
}

Expected<Result> CompareCommand::supervise(Heading &About, double Seconds,
                                           Sender Send) const {
  std::string Shown;
  llvm::raw_string_ostream Buffer(Shown);
  Supervisor Guide(!Options.ReadLine ? Buffer
                   : Options.AsJSON  ? Err
                                     : Out,
                   Options.ReadLine);
  if (!Options.DecisionFile.empty()) {
    Expected<SourceFile> Script = SourceFile::read(Options.DecisionFile);
    if (Error E =
            Script ? Guide.loadScript(std::move(*Script)) : Script.takeError())
      return E;
  }
  if (Options.Entries.size() > 1) {
    TraceItem &Question = Guide.Root.add("entry point");
    for (const std::string &Entry : Options.Entries)
      Question.addChoice(Entry, [&] {
        About.Entry = Entry;
        Question.Own = TraceItem::Done;
      });
    Guide.ask(Question);
  }

  Expected<Result> Found =
      decide(About, Deadline::after(Seconds), &Guide, Send);
  Send(Options.AsJSON ? Complaint : Output, Shown);
  if (!Found)
    return Found;
  if (Error E = save(Options.SavedDecisionFile,
                     [&](raw_ostream &OS) { OS << Guide.getTranscript(); }))
    return E;
  if (Error E =
          save(Options.TreeFile, [&](raw_ostream &OS) { Guide.writeTree(OS); }))
    return E;
  if (Error E =
          save(Options.GraphFile, [&](raw_ostream &OS) { OS << Guide.Graph; }))
    return E;
  // The tree shows why a script went astray, so it is written first.
  if (Error E = Guide.takeError())
    return E;
  return Found;
}

void CompareCommand::compareAt(StringRef Entry, double Seconds,
                               Sender Send) const {
  Stopwatch Clock;
  Heading About{Options.Paths, Entry.str()};
  Expected<Result> Found =
      isSupervised() ? supervise(About, Seconds, Send)
                     : decide(About, Deadline::after(Seconds), nullptr, Send);
  About.Seconds = Clock.seconds();
  std::string Text, Errors, Word;
  llvm::raw_string_ostream TextOS(Text), ErrorOS(Errors);
  TextOS.enable_colors(Out.colors_enabled());
  ErrorOS.enable_colors(Err.colors_enabled());
  if (Found) {
    print(About, *Found, TextOS);
    Word = static_cast<char>(Found->Answer);
  } else {
    std::vector<Diagnostic> Problems =
        takeDiagnostics(Found.takeError(), "ts-equiv");
    for (const Diagnostic &D : Problems)
      D.print(ErrorOS);
    if (Options.AsJSON)
      printJSONError(About, Problems.front().getSummary(), TextOS);
  }
  Send(Complaint, Errors);
  Send(Output, Text);
  Send(Answer, Word);
}

void CompareCommand::receive(Topic About, StringRef Text) {
  if (About == Progress)
    Place = Text;
  else if (About == Answer)
    Answers.push_back(Text.empty() ? std::nullopt
                                   : std::optional(equiv::Verdict(Text[0])));
  else
    ((About == Output ? Out : Err) << Text).flush();
}

void CompareCommand::compareInWorker(StringRef Entry, double Seconds) {
  // Time to give up with a reason, before the kernel ends the worker.
  constexpr double Grace = 0.5;
  Stopwatch Clock;
  WorkerPool Pool({1, Options.Megabytes}, [&](StringRef,
                                              WorkerChannel &Channel) {
    Channel.limitTime(Seconds + Grace);
    compareAt(Entry, Seconds, [&](Topic About, StringRef Text) {
      Channel.send(char(About) + Text.str());
      if (About == Progress)
        Channel.limitTime(std::max(Seconds + Grace - Clock.seconds(), 1e-3));
    });
  });
  size_t Before = Answers.size();
  Place = "the loading of the files";
  Pool.submit({"compare",
               [&](StringRef Message) {
                 receive(Topic(Message[0]), Message.drop_front());
               },
               [&](JobEnd End) {
                 if (Answers.size() > Before)
                   return;
                 Answers.push_back(equiv::Verdict::Unknown);
                 print({Options.Paths, Entry.str(), Clock.seconds()},
                       {.Reason = describe(End).str(), .Place = Place}, Out);
                 Out.flush();
               }});
  while (Pool.getNumPending())
    Pool.wait();
}

Expected<ExitStatus> CompareCommand::run() {
  constexpr size_t MaxBytes = 256 << 20;
  if (Options.Paths[Original] == "-" && Options.Paths[Patched] == "-")
    return llvm::createStringError("only one side can be standard input");
  if (isSupervised() && !picksEntry() && Options.Entries.size() > 1)
    return llvm::createStringError(
        "-tree, -graph and -save-decisions need a single entry");
  for (Side S : BothSides)
    if (Error E = readFile(Options.Paths[S], MaxBytes).moveInto(Contents[S]))
      return E;

  std::vector<std::string> Entries = Options.Entries;
  if (Entries.empty() || picksEntry())
    Entries.resize(1);
  Stopwatch Clock;
  for (auto [Index, Entry] : llvm::enumerate(Entries)) {
    double Seconds = std::max(Options.Common.Timeout - Clock.seconds(), 0.0) /
                     double(Entries.size() - Index);
    if (Options.ReadLine)
      compareAt(Entry, Seconds,
                [&](Topic About, StringRef Text) { receive(About, Text); });
    else
      compareInWorker(Entry, Seconds);
  }

  Heading All{Options.Paths, "", Clock.seconds()};
  bool Summarises = Options.AsJSON && Entries.size() > 1;
  if (llvm::is_contained(Answers, std::nullopt)) {
    if (Summarises)
      printJSONError(All, "an entry could not be compared", Out);
    return ExitStatus::BadInput;
  }
  equiv::Verdict Worst = equiv::Verdict::Equivalent;
  for (equiv::Verdict V : {equiv::Verdict::Unknown, equiv::Verdict::Conditional,
                           equiv::Verdict::Different})
    Worst = llvm::is_contained(Answers, V) ? V : Worst;
  if (Summarises)
    printJSONSummary(All, Worst, Out);
  return getExitStatus(Worst);
}

Expected<ExitStatus> ts::compareFiles(const CompareOptions &Options,
                                      raw_ostream &Out, raw_ostream &Err) {
  return CompareCommand(Options, Out, Err).run();
}
