//===- Compare.cpp - From two files to a verdict --------------------------===//

#include "ts/Driver/Compare/Compare.h"
#include "Binaries/Comparison.h"
#include "Binaries/Exports.h"
#include "SourcePair.h"
#include "ts/Driver/Check/CertificateFile.h"
#include "ts/Driver/Check/Rules.h"
#include "ts/Equiv/Report.h"
#include "ts/Frontend/Tinyscript/Tinyscript.h"
#include "ts/Support/Diagnostics.h"
#include "ts/Support/Jobs.h"
#include "ts/Support/Output.h"
#include "ts/Support/Text.h"
#include "llvm/Support/raw_ostream.h"

using namespace ts;
using namespace ts::equiv;

namespace {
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
  bool hasBinaries() const {
    return llvm::any_of(Contents, elf::hasMagic) ||
           llvm::any_of(Contents, elf::isIntelHex) ||
           !Options.Binary.Architecture.empty() || Options.Binary.Base;
  }
  /// Null unless each export is to get a verdict.
  Expected<std::unique_ptr<Executables>> loadLibraries() const;
  using Listener = std::function<void(StringRef)>;
  Expected<Result> decideSources(Heading &About, Deadline Limit,
                                 Supervisor *Guide, const Listener &OnProgress);
  Expected<Result> decideBinaries(Heading &About, Deadline Limit,
                                  Supervisor *Guide,
                                  const Listener &OnProgress);
  void warn(StringRef Text) {
    tell({.Err = "ts-equiv: warning: " + printable(Text) + "\n"});
  }
  Expected<Result> decide(Heading &About, double Seconds, Supervisor *Guide);
  Error saveCertificate(const Heading &About, Result &Found);
  Expected<Result> supervise(Heading &About, double Seconds);
  void compareAt(StringRef Entry, double Seconds);
  void compareInWorker(StringRef Entry, double Seconds);
  void tell(const Answer &A);
  void print(const Heading &About, const Result &R, raw_ostream &OS) const {
    Options.AsJSON ? equiv::printJSON(About, R, OS)
                   : equiv::printText(About, R, OS);
  }

  const CompareOptions &Options;
  raw_ostream &Out, &Err;
  PerSide<std::string> Contents;
  /// Null but in a worker.
  Job *Current = nullptr;
  /// Nothing stands for bad input.
  std::vector<std::optional<equiv::Verdict>> Answers;
};
} // namespace

/// What one side assumes restricts both, so it is enough that one has the
/// names.
static Error assumeOfInputs(ProgramPair &Programs,
                            ArrayRef<StringRef> Conjuncts) {
  ArrayRef<Argument *> Parameters =
      Programs.Modules[Original]->getEntry().arguments();
  PerSide<std::vector<StringRef>> Assumed;
  for (StringRef Conjunct : Conjuncts) {
    PerSide<StringRef> Missing;
    for (Side S : BothSides) {
      for (StringRef Name : tinyscript::findNames(Conjunct))
        if (!namesParameter(Name, Parameters) &&
            !Programs.Modules[S]->findGlobal(Name))
          Missing[S] = Name;
      if (Missing[S].empty())
        Assumed[S].push_back(Conjunct);
    }
    if (!Missing[Original].empty() && !Missing[Patched].empty())
      return makeError("<-pre>", {},
                       quote(Missing[Original]) + " is no parameter or global");
  }
  for (Side S : BothSides)
    if (Error E =
            assumePrecondition(*Programs.Modules[S], Assumed[S], Parameters))
      return E;
  return Error::success();
}

Expected<Result> ts::decidePair(const CompareOptions &Options,
                                ProgramPair &Programs, bool IsRestricted) {
  if (IsRestricted)
    if (Error E = assumeOfInputs(Programs, Options.Common.Preconditions))
      return E;
  equiv::Options &Question = Programs.Question;
  Question.ChecksTermination = Options.ChecksTermination;
  Question.WantsCertificate =
      IsRestricted && !Options.CertificateFolder.empty();
  Question.IgnoresRescopeFailures = Options.IgnoresRescopeFailures;
  Question.OnProgress("the entry");
  SolverContext Solvers;
  Expected<Result> Found =
      compare(*Programs.Modules[Original], *Programs.Modules[Patched], Solvers,
              Question);
  if (Found)
    llvm::append_range(Found->Notes, Programs.Notes);
  return Found;
}

Expected<Result> CompareCommand::decideSources(Heading &About, Deadline Limit,
                                               Supervisor *Guide,
                                               const Listener &OnProgress) {
  if (Options.Binary != BinaryFlags())
    return makeError(Options.Paths[Original], {},
                     "this is not an ELF file, but a flag for those was given");
  auto [First, Second] = StringRef(About.Entry).split(':');
  auto Prepare = [&](ProgramPair &Loaded, bool IsFirst) {
    Loaded.Question.Limit = Limit;
    Loaded.Question.InfersCondition = Options.InfersCondition;
    Loaded.Question.OnProgress = OnProgress;
    if (!IsFirst)
      return;
    Loaded.Question.Guide = Guide;
    About.Entry = About.Entry.empty() ? Loaded.Entry : About.Entry;
    for (const std::string &Warning : Loaded.Warnings)
      warn(Warning);
  };
  return decideSourcePair(
      Options, Contents, {First.str(), (Second.empty() ? First : Second).str()},
      Prepare);
}

Expected<Result> CompareCommand::decideBinaries(Heading &About, Deadline Limit,
                                                Supervisor *Guide,
                                                const Listener &OnProgress) {
  using Request = BinaryComparison::Request;
  Expected<std::unique_ptr<Executables>> Both =
      Executables::load(Options, Contents);
  if (!Both)
    return Both.takeError();
  Request Asked{.Is = About.Entry.empty() ? Request::Program
                      : StringRef(About.Entry).contains('+')
                          ? Request::Place
                          : Request::Function,
                .Limit = Limit,
                .Guide = Guide};
  if (Error E = (*Both)->findEntry(About.Entry).moveInto(Asked.Entry))
    return E;
  if (About.Entry.empty())
    About.Entry = (*Both)->Files[Original].describe(
        Asked.Entry[Original] & ~uint64_t(1), /*IsCode=*/true);
  BinaryComparison Comparison(Options, **Both);
  Comparison.OnWarning = [&](StringRef Text) { warn(Text); };
  Comparison.OnProgress = OnProgress;
  Expected<Result> Found = Comparison.decideFromTheBottom(Asked);
  if (Found && Options.AsJSON)
    dropSpellings(*Found);
  return Found;
}

Expected<Result> CompareCommand::decide(Heading &About, double Seconds,
                                        Supervisor *Guide) {
  Stopwatch Clock;
  Deadline Limit = Deadline::after(Seconds);
  auto OnProgress = [&](StringRef Place) {
    if (Current)
      Current->begin(Place, Seconds - Clock.seconds());
  };
  Expected<Result> Found = hasBinaries()
                               ? decideBinaries(About, Limit, Guide, OnProgress)
                               : decideSources(About, Limit, Guide, OnProgress);
  if (Found && !Options.CertificateFolder.empty())
    if (Error E = saveCertificate(About, *Found))
      return E;
  return Found;
}

Error CompareCommand::saveCertificate(const Heading &About, Result &Found) {
  const auto &[Old, New] = About.Files;
  bool IsProved = Found.Answer == equiv::Verdict::Equivalent ||
                  Found.Answer == equiv::Verdict::Conditional;
  if (IsProved && Found.Certificate.empty())
    warn("the proof is too long for a certificate");
  SmallVector<StringRef> Parts{getStem(Old), getStem(New)};
  std::string Claim = Old + " and " + New + " are equivalent";
  if (!About.Entry.empty()) {
    Parts.push_back(About.Entry);
    Claim += " at " + About.Entry;
  }
  for (const std::string &Note : Found.Notes)
    Claim += "; " + Note;
  return updateCertificateFile(Options.CertificateFolder, Parts,
                               Old + '\0' + New + '\0' + About.Entry,
                               Claim + ".", Found.Certificate)
      .moveInto(Found.CertificatePath);
}

static Error save(StringRef Path, function_ref<void(raw_ostream &)> Write) {
  return Path.empty() ? Error::success()
                      : writeFile(Path, [&](raw_ostream &OS) {
                          return Write(OS), Error::success();
                        });
}

Expected<Result> CompareCommand::supervise(Heading &About, double Seconds) {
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

  Expected<Result> Found = decide(About, Seconds, &Guide);
  tell(Options.AsJSON ? Answer{.Err = Shown} : Answer{.Out = Shown});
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

/// The last answer for an entry has its verdict as a character, unless its
/// input was bad.
void CompareCommand::tell(const Answer &A) {
  if (Current)
    return Current->send(A);
  A.print(Out, Err);
  Out.flush();
  if (A.Status == ExitStatus::BadInput)
    Answers.emplace_back();
  else if (!A.Data.empty())
    Answers.emplace_back(static_cast<equiv::Verdict>(A.Data.front()));
}

void CompareCommand::compareAt(StringRef Entry, double Seconds) {
  Stopwatch Clock;
  Heading About{Options.Paths, Entry.str()};
  Expected<Result> Found = isSupervised() ? supervise(About, Seconds)
                                          : decide(About, Seconds, nullptr);
  About.Seconds = Clock.seconds();
  if (Found)
    return tell({.Out = printToString(
                     Out.colors_enabled(),
                     [&](raw_ostream &OS) { print(About, *Found, OS); }),
                 .Data = {static_cast<char>(Found->Answer)}});

  std::vector<Diagnostic> Problems =
      takeDiagnostics(Found.takeError(), "ts-equiv");
  Answer Refusal{ExitStatus::BadInput};
  for (const Diagnostic &D : Problems)
    Refusal.Err += printToString(Err.colors_enabled(),
                                 [&](raw_ostream &OS) { D.print(OS); });
  llvm::raw_string_ostream JSON(Refusal.Out);
  if (Options.AsJSON)
    printJSONError(About, Problems.front().getSummary(), JSON);
  tell(Refusal);
}

void CompareCommand::compareInWorker(StringRef Entry, double Seconds) {
  size_t Before = Answers.size();
  auto Work = [&](Job &J) {
    Current = &J;
    J.begin("the loading of the files", Seconds);
    compareAt(Entry, Seconds);
  };
  JobRecord Record =
      runJob(Options.Megabytes, Work, [&](const Answer &A) { tell(A); });
  if (Answers.size() > Before)
    return;
  Answers.push_back(equiv::Verdict::Unknown);
  print({Options.Paths, Entry.str(), Record.Seconds},
        {.Reason = describe(Record.End).str(), .Place = Record.Stage}, Out);
  Out.flush();
}

Expected<std::unique_ptr<Executables>> CompareCommand::loadLibraries() const {
  bool IsAsked =
      Options.Binary.ComparesExports || !Options.Binary.HTMLFile.empty();
  if (IsAsked && Options.wantsWholeProof())
    return llvm::createStringError(
        "-exports and -html cannot guide a proof, or write one");
  if (!hasBinaries() ||
      (!IsAsked && (!Options.Entries.empty() || Options.wantsWholeProof())))
    return nullptr;
  Expected<std::unique_ptr<Executables>> Both =
      Executables::load(Options, Contents);
  if (IsAsked)
    return Both;
  // The error is told as for any entry.
  if (!Both) {
    llvm::consumeError(Both.takeError());
    return nullptr;
  }
  // With a range to observe, a library that has an entry point is a program.
  const elf::Image &File = (*Both)->Files[Original];
  bool Starts = File.Entry && !(*Both)->Model.Observed.empty();
  return (File.IsLibrary || File.HasVectors) && !Starts ? std::move(*Both)
                                                        : nullptr;
}

Expected<ExitStatus> CompareCommand::run() {
  if (Options.Paths[Original] == "-" && Options.Paths[Patched] == "-")
    return llvm::createStringError("only one side can be standard input");
  if (isSupervised() && !picksEntry() && Options.Entries.size() > 1)
    return llvm::createStringError(
        "-tree, -graph and -save-decisions need a single entry");
  for (Side S : BothSides)
    if (Error E = readFile(Options.Paths[S], c::MaxGeneratedBytes)
                      .moveInto(Contents[S]))
      return E;

  Expected<std::unique_ptr<Executables>> Libraries = loadLibraries();
  if (!Libraries)
    return Libraries.takeError();
  if (*Libraries)
    return compareExports(Options, **Libraries, Out, Err);

  std::vector<std::string> Entries = Options.Entries;
  if (Entries.empty() || picksEntry())
    Entries.resize(1);
  Stopwatch Clock;
  for (auto [Index, Entry] : llvm::enumerate(Entries)) {
    double Seconds =
        std::max(Options.Common.getOptions().Timeout - Clock.seconds(), 0.0) /
        double(Entries.size() - Index);
    if (Options.ReadLine)
      compareAt(Entry, Seconds);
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
