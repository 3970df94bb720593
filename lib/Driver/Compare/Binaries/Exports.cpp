//===- Exports.cpp - Every export of two libraries ------------------------===//

// The functions that have changed are compared first, each after those that it
// uses. A proof makes one the same for its callers, which is often all that
// they need. Then each export that is left gets a comparison of its own.

#include "Exports.h"
#include "Comparison.h"
#include "ts/Equiv/Report.h"
#include "ts/Support/Jobs.h"
#include "ts/Support/Output.h"
#include "ts/Support/Text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/raw_ostream.h"

using namespace ts;
using namespace ts::equiv;
using binary::Places;
using Request = BinaryComparison::Request;

namespace {
class ExportsCommand {
public:
  ExportsCommand(const CompareOptions &Options, Executables &Both,
                 raw_ostream &Out, raw_ostream &Err)
      : Options(Options), Both(Both), Out(Out), Err(Err),
        Comparison(Options, Both), Jobs({Options.Workers, Options.Megabytes},
                                        [this](Job &J) { work(J); }) {}
  Expected<ExitStatus> run();

private:
  Error listRows();
  void listChanges();
  size_t getChange(const binary::Change &What);
  void decideChanges();
  void decideRows();
  enum class Contents : uint8_t { Same, Changed, PointsToChange };
  Contents compareContents(const LibraryReport::Row &Row) const;
  Contents compareThreadLocals(const LibraryReport::Row &Row) const;
  std::optional<Result> decideAtOnce(const LibraryReport::Row &Row);
  void blame(LibraryReport::Row &Row);

  /// The request is a letter for a change or a row, its position, and those of
  /// the changes that have been proved since the workers may have been forked.
  void submit(char Kind, size_t Position, std::function<void(Answer)> OnEnd);
  void work(Job &J);
  Answer render(const LibraryReport::Row &Row, Result Found, double Seconds);
  void finishRow(size_t Position, const Answer &Given);
  void showProgress(StringRef Stage, size_t Done, size_t Total);

  const CompareOptions &Options;
  Executables &Both;
  raw_ostream &Out, &Err;
  BinaryComparison Comparison;
  JobRunner Jobs;
  LibraryReport Report;
  std::map<binary::Change, size_t> ChangePositions;
  std::vector<size_t> Proved;
  /// The JSON lines are printed in order, as far as they are there.
  std::vector<std::optional<std::string>> Lines;
  size_t NumPrinted = 0, NumFinished = 0;
  bool HasBadInput = false;
  std::set<std::string> Warned;
};
} // namespace

Error ExportsCommand::listRows() {
  const elf::Image &File = Both.Files[Original];
  if (!File.IsLibrary || !Options.Entries.empty())
    Report.Noun = "function";
  if (Options.Entries.empty())
    pairExports(Both.getFiles(), Report);
  for (const std::string &Entry : Options.Entries) {
    Expected<Places> At = Both.findEntry(Entry);
    if (!At)
      return At.takeError();
    Report.Rows.push_back({Entry, *At});
  }
  if (Report.Rows.empty() && Report.Removed.empty())
    return makeError(
        File.Name, {},
        "the file names no function; -hints can, or -entry an address");
  return Error::success();
}

size_t ExportsCommand::getChange(const binary::Change &What) {
  auto [Entry, IsNew] =
      ChangePositions.try_emplace(What, Report.Changes.size());
  if (IsNew)
    Report.Changes.push_back({What, Comparison.Matched->describe(What)});
  return Entry->second;
}

void ExportsCommand::listChanges() {
  for (const binary::Change &What :
       Comparison.findConstructorChanges().value_or(
           std::vector<binary::Change>()))
    getChange(What);
  for (LibraryReport::Row &Row : Report.Rows)
    if (!Row.ThreadLocalSize)
      for (const binary::Change &What :
           Row.IsFunction ? Comparison.Matched->findChanges(Row.At)
                          : Comparison.Matched->findDataChanges(Row.At))
        Row.Uses.push_back(getChange(What));
}

void ExportsCommand::showProgress(StringRef Stage, size_t Done, size_t Total) {
  if (!Err.is_displayed())
    return;
  Err << "\r\033[K";
  if (Done < Total)
    Err << Stage << ": " << Done << " of " << Total;
  Err.flush();
}

Answer ExportsCommand::render(const LibraryReport::Row &Row, Result Found,
                              double Seconds) {
  if (Report.HaveConstructorsChanged &&
      (Row.IsFunction
           ? Comparison.Matched->usesVariables(Row.At)
           : Row.ThreadLocalSize ||
                 Both.Files[Original].Writable.contains(Row.At[Original])))
    BinaryComparison::doubtConstructors(Found);
  Heading About{Options.Paths, Row.Name, Seconds};
  for (size_t Position : Row.Uses)
    About.Changes.push_back(Report.Changes[Position].Name);
  Answer Made{.Data = {static_cast<char>(Found.Answer)}};
  if (Found.Answer != equiv::Verdict::Equivalent || !Row.Uses.empty())
    Made.Data += printToString(
        false, [&](raw_ostream &OS) { printText({{}, Row.Name}, Found, OS); });
  dropSpellings(Found);
  if (Options.AsJSON)
    Made.Out = printToString(
        false, [&](raw_ostream &OS) { printJSON(About, Found, OS); });
  return Made;
}

void ExportsCommand::work(Job &J) {
  SmallVector<size_t> Numbers;
  for (StringRef Word : llvm::split(J.getRequest().drop_front(), ' '))
    Word.getAsInteger(10, Numbers.emplace_back());
  for (size_t Position : llvm::drop_begin(Numbers))
    Comparison.Matched->setProved(Report.Changes[Position].What.At);
  bool IsRow = J.getRequest().front() == 'r';
  LibraryReport::Row Row =
      IsRow ? Report.Rows[Numbers[0]]
            : LibraryReport::Row{Report.Changes[Numbers[0]].Name,
                                 Report.Changes[Numbers[0]].What.At,
                                 true,
                                 equiv::Verdict::Unknown,
                                 "",
                                 {Numbers[0]}};

  Stopwatch Clock;
  double Seconds = Options.Common.getOptions().Timeout;
  std::string Warnings;
  Comparison.OnWarning = [&](StringRef Text) {
    Warnings += "ts-equiv: warning: " + printable(Text) + "\n";
  };
  Comparison.OnProgress = [&](StringRef Place) {
    J.begin(Place, Seconds - Clock.seconds());
  };
  Comparison.OnProgress("the lifting of the code");
  Expected<Result> Found =
      Comparison.decide({Row.At, IsRow ? Request::Function : Request::Callee,
                         Deadline::after(Seconds)});
  Answer Made;
  if (Found) {
    Made = render(Row, std::move(*Found), Clock.seconds());
  } else {
    std::string Reason =
        takeDiagnostics(Found.takeError(), "ts-equiv").front().getSummary();
    Made = render(Row, {.Reason = Reason}, Clock.seconds());
    Made.Status = ExitStatus::BadInput;
  }
  Made.Err = Warnings;
  J.finish(Made);
}

void ExportsCommand::submit(char Kind, size_t Position,
                            std::function<void(Answer)> OnEnd) {
  std::string Message = Kind + std::to_string(Position);
  for (size_t Known : Proved)
    Message += " " + std::to_string(Known);
  Jobs.submit(Message, [=, this](JobRecord &Record) {
    if (Record.HasLastAnswer)
      return OnEnd(std::move(Record.Answers.back()));
    OnEnd(render(
        Kind == 'r'
            ? Report.Rows[Position]
            : LibraryReport::Row{Report.Changes[Position].Name, {}, false},
        {.Reason = describe(Record.End).str(), .Place = Record.Stage},
        Record.Seconds));
  });
}

/// A change that still uses another, which has no proof, is left to the exports
/// that inline both.
void ExportsCommand::decideChanges() {
  std::set<Places> Exported;
  for (const LibraryReport::Row &Row : Report.Rows)
    Exported.insert(Row.At);
  std::set<size_t> Tried;
  size_t NumDone = 0;
  for (size_t NumProved = SIZE_MAX;
       std::exchange(NumProved, Proved.size()) != Proved.size();) {
    for (auto [Position, Next] : llvm::enumerate(Report.Changes)) {
      // One that nothing else uses gets its turn as an export.
      bool IsUsed =
          llvm::any_of(Report.Rows, [&, Position = Position](const auto &Row) {
            return Row.At != Report.Changes[Position].What.At &&
                   llvm::is_contained(Row.Uses, Position);
          });
      if (!Next.What.isOfFunction() ||
          (!IsUsed && Exported.contains(Next.What.At)) ||
          Tried.contains(Position) ||
          Comparison.Matched->findChanges(Next.What.At).size() != 1)
        continue;
      Tried.insert(Position);
      submit('c', Position, [&, Position = Position](const Answer &Given) {
        LibraryReport::Change &Done = Report.Changes[Position];
        Done.Answer = static_cast<equiv::Verdict>(Given.Data.front());
        Done.Details = Given.Data.substr(1);
        if (Done.Answer == equiv::Verdict::Equivalent) {
          Comparison.Matched->setProved(Done.What.At);
          Proved.push_back(Position);
        }
        showProgress("changed functions", ++NumDone, Tried.size());
      });
    }
    while (Jobs.getNumPending())
      Jobs.wait();
  }
}

void ExportsCommand::finishRow(size_t Position, const Answer &Given) {
  LibraryReport::Row &Row = Report.Rows[Position];
  Row.Answer = static_cast<equiv::Verdict>(Given.Data.front());
  Row.Details = Given.Data.substr(1);
  HasBadInput |= Given.Status == ExitStatus::BadInput;
  showProgress("", 0, 0);
  for (StringRef Warning : llvm::split(Given.Err, '\n'))
    if (!Warning.empty() && Warned.insert(Warning.str()).second)
      Err << Warning << '\n';
  for (Lines[Position] = Given.Out;
       NumPrinted < Lines.size() && Lines[NumPrinted];)
    Out << *Lines[NumPrinted++];
  Out.flush();
  showProgress("compared", ++NumFinished, Lines.size());
}

ExportsCommand::Contents
ExportsCommand::compareThreadLocals(const LibraryReport::Row &Row) const {
  PerSide<StringRef> Bytes;
  bool HasPointers = false;
  for (Side S : BothSides) {
    const elf::Image &File = Both.Files[S];
    AddressRange Block = File.ThreadLocals.Initializer;
    Bytes[S] = File.getBytes(Block.start())
                   .take_front(Block.size())
                   .substr(Row.At[S], *Row.ThreadLocalSize);
    uint64_t Start = Block.start() + Row.At[S];
    HasPointers |= File.Relocations.lower_bound(Start) !=
                   File.Relocations.lower_bound(Start + Bytes[S].size());
  }
  if (!HasPointers)
    return Bytes[Original].rtrim('\0') == Bytes[Patched].rtrim('\0')
               ? Contents::Same
               : Contents::Changed;
  return Row.At[Original] == Row.At[Patched] &&
                 Comparison.Matched->haveSameThreadLocals()
             ? Contents::Same
             : Contents::PointsToChange;
}

ExportsCommand::Contents
ExportsCommand::compareContents(const LibraryReport::Row &Row) const {
  if (!Comparison.Matched)
    return Contents::Same;
  if (Row.ThreadLocalSize)
    return compareThreadLocals(Row);
  if (Comparison.Matched->findDataChanges(Row.At).empty())
    return Contents::Same;
  return Comparison.Matched->differInBytes(Row.At) ? Contents::Changed
                                                   : Contents::PointsToChange;
}

std::optional<Result>
ExportsCommand::decideAtOnce(const LibraryReport::Row &Row) {
  if (Row.Settled)
    return Row.Settled;
  if (Row.IsFunction)
    return Comparison.decideAtOnce({Row.At});
  switch (compareContents(Row)) {
  case Contents::Same:
    return Result{.Answer = equiv::Verdict::Equivalent,
                  .Method = "identity",
                  .TerminatesMutually = true};
  case Contents::Changed:
    return Result{.Answer = equiv::Verdict::Different,
                  .Method = "its bytes",
                  .Notes = {"it starts with other data in each file"}};
  case Contents::PointsToChange:
    return Result{.Reason = "it points to something that has changed"};
  }
  llvm_unreachable("unknown outcome of a comparison");
}

void ExportsCommand::decideRows() {
  Lines.resize(Report.Rows.size());
  for (auto [Position, Row] : llvm::enumerate(Report.Rows))
    if (std::optional<Result> Same = decideAtOnce(Row))
      finishRow(Position, render(Row, *Same, 0));
    else
      submit('r', Position, [this, Position = Position](const Answer &Given) {
        finishRow(Position, Given);
      });
  while (Jobs.getNumPending())
    Jobs.wait();
}

/// Its own code; or else a change that is known to differ; or else the nearest.
void ExportsCommand::blame(LibraryReport::Row &Row) {
  auto Rank = [&](size_t Position) {
    const LibraryReport::Change &Used = Report.Changes[Position];
    return Used.Answer == equiv::Verdict::Equivalent  ? 0
           : Used.What.At == Row.At                   ? 3
           : Used.Answer == equiv::Verdict::Different ? 2
                                                      : 1;
  };
  for (size_t Position : Row.Uses)
    if (!Row.Blamed || Rank(Position) >= Rank(*Row.Blamed))
      Row.Blamed = Position;
}

Expected<ExitStatus> ExportsCommand::run() {
  Stopwatch Clock;
  Report.Files = Options.Paths;
  if (Error E = listRows())
    return E;
  std::vector<Places> Roots;
  for (const LibraryReport::Row &Row : Report.Rows)
    if (Row.IsFunction)
      Roots.push_back(Row.At);
  Comparison.match(Roots, Deadline(),
                   /*NeedsData=*/Roots.size() < Report.Rows.size());
  if (Comparison.Matched) {
    listChanges();
    if (Both.Model.Observed.empty())
      decideChanges();
    Report.HaveConstructorsChanged =
        Comparison.findConstructorChanges().has_value();
  }
  decideRows();

  for (const LibraryReport::Row &Row : Report.Rows)
    for (size_t Position : Row.Uses)
      if (LibraryReport::Change &Own = Report.Changes[Position];
          Own.What.At == Row.At) {
        Own.Answer = Row.Answer;
        Own.Details = Row.Details;
      }
  llvm::for_each(Report.Rows, [&](LibraryReport::Row &Row) { blame(Row); });
  if (Report.HaveConstructorsChanged)
    Report.Worst = equiv::Verdict::Unknown;
  for (equiv::Verdict V : {equiv::Verdict::Unknown, equiv::Verdict::Conditional,
                           equiv::Verdict::Different})
    Report.Worst = Report.count(V) ? V : Report.Worst;
  // A program's functions are its own affair, but not its handlers.
  if (!Report.Removed.empty() &&
      (Report.Noun == "export" || Both.Files[Original].HasVectors))
    Report.Worst = equiv::Verdict::Different;

  if (Options.AsJSON)
    printJSONSummary({.Files = Options.Paths,
                      .Seconds = Clock.seconds(),
                      .Added = Report.Added,
                      .Removed = Report.Removed},
                     Report.Worst, Out);
  else
    printText(Report, Out);
  if (!Options.Binary.HTMLFile.empty())
    if (Error E = writeFile(Options.Binary.HTMLFile, [&](raw_ostream &OS) {
          printHTML(Report, Comparison.Matched.get(), OS);
          return Error::success();
        }))
      return E;
  return HasBadInput ? ExitStatus::BadInput : getExitStatus(Report.Worst);
}

Expected<ExitStatus> ts::compareExports(const CompareOptions &Options,
                                        Executables &Both, raw_ostream &Out,
                                        raw_ostream &Err) {
  return ExportsCommand(Options, Both, Out, Err).run();
}
