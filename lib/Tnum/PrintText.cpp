//===- PrintText.cpp - Results as text ------------------------------------===//

#include "ts/Support/Output.h"
#include "ts/Support/Text.h"
#include "ts/Tnum/Printing.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include <cmath>

using namespace ts;
using namespace ts::tnum;
using llvm::formatv;

static constexpr size_t MaxListed = 16;

using Table = std::vector<std::vector<std::string>>;

/// Aligns the first column to the left, and the others to the right.
static void printTable(const Table &Rows, raw_ostream &OS) {
  std::vector<size_t> Widths(Rows.front().size());
  for (const auto &Row : Rows)
    for (auto [Width, Cell] : llvm::zip(Widths, Row))
      Width = std::max(Width, Cell.size());
  for (const auto &Row : Rows) {
    OS << llvm::left_justify(Row[0], Widths[0]);
    for (size_t I = 1; I < Row.size(); ++I)
      OS << llvm::right_justify(Row[I], Widths[I] + 2);
    OS << '\n';
  }
}

static std::string listValues(ArrayRef<uint64_t> Values, const BigInt &Count) {
  std::string Text =
      llvm::join(llvm::map_range(Values.take_front(MaxListed),
                                 [](uint64_t V) { return llvm::utostr(V); }),
                 ", ");
  return Count > MaxListed
             ? "{" + Text + ", ...} (" + Count.toString() + " in all)"
             : "{" + Text + "}";
}

static std::string judge(const Step &S) {
  if (!S.Best)
    return "sound; too many members to tell whether it is optimal";
  if (*S.Best != S.Result)
    return formatv(
        "not optimal: the best is {0}, with {1} more", toString(*S.Best),
        countOf(countUnknownBits(S.Result) - countUnknownBits(*S.Best),
                "known bit"));
  return !S.Real             ? "optimal"
         : S.Real->isExact() ? "optimal and exact"
                             : "optimal but inexact";
}

void tnum::printText(const Calculation &C, raw_ostream &OS) {
  for (const Step &S : ArrayRef(C.Steps).drop_back(C.Test ? 0 : 1))
    OS << S.Text << " = " << toString(S.Result) << "  (" << judge(S) << ")\n";
  if (C.Test) {
    OS << toString(C.Test->Part) << " <= " << toString(C.Test->Whole) << " is ";
    if (C.Test->Outsider)
      OS << "false: only the first holds " << C.Test->Outsider->getUnsigned()
         << '\n';
    else
      OS << "true\n";
    return;
  }

  const Step &Last = C.Steps.back();
  std::vector<uint64_t> Members;
  for (MachineWord X : listMembers(Last.Result, MaxListed))
    Members.push_back(X.getUnsigned());
  OS << Last.Text << " = " << toString(Last.Result) << "\n  members:   "
     << listValues(Members, BigInt(!Members.empty())
                                << countUnknownBits(Last.Result))
     << '\n';
  if (Last.Real)
    OS << "  occurring: "
       << listValues(Last.Real->Values, Last.Real->Values.size()) << '\n';
  OS << "  " << judge(Last) << '\n';
}

void tnum::printText(const Lemma &L, const Outcome &Result, raw_ostream &OS) {
  OS << formatv("{0,-14} {1,-13} ", L.Subject, L.Name);
  printVerdict(OS, formatv("{0,-9}", getName(Result.Answer)).str(),
               getExitStatus(Result.Answer))
      << formatv(" {0,6:f2} s", Result.Seconds);
  if (!Result.Reason.empty())
    OS << "  (" << Result.Reason << ')';
  OS << '\n';
  if (!Result.Counterexample.empty())
    OS << "  It is false that " << getRefuted(L, Result).Statement << ":\n";
  for (auto [Exhibit, Value] :
       llvm::zip(getRefuted(L, Result).Exhibits, Result.Counterexample))
    OS << formatv("    {0,-7} = {1}\n", Exhibit.Name, Value);
}

void tnum::printSummary(const Theory &T, ArrayRef<Outcome> Outcomes,
                        raw_ostream &OS) {
  OS << countOf(Outcomes.size(), "lemma") << " at " << countOf(T.Width, "bit")
     << ": ";
  llvm::ListSeparator Comma;
  for (Verdict V : {Verdict::Proved, Verdict::Refuted, Verdict::Imprecise,
                    Verdict::Unknown})
    if (auto Count = std::ranges::count(Outcomes, V, &Outcome::Answer))
      OS << Comma << Count << ' ' << getName(V);
  OS << '\n';
}

/// What the lemmas of a function come to.
static StringRef summarize(ArrayRef<Lemma> Lemmas, ArrayRef<Outcome> Outcomes) {
  if (std::ranges::count(Outcomes, Verdict::Refuted, &Outcome::Answer))
    return "refuted";
  StringRef Summary = "sound";
  for (auto [L, Result] : llvm::zip_equal(Lemmas, Outcomes)) {
    if (L.OnFailure != Lemma::Failure::ShowsImprecision &&
        Result.Answer == Verdict::Unknown)
      return "unknown";
    if (L.OnFailure == Lemma::Failure::ShowsImprecision)
      Summary = Result.Answer == Verdict::Proved      ? "sound, optimal"
                : Result.Answer == Verdict::Imprecise ? "sound, imprecise"
                                                      : "sound";
  }
  return Summary;
}

void tnum::printFunctionTable(const Theory &T,
                              ArrayRef<CheckedFunction> Functions,
                              ArrayRef<Outcome> Outcomes, raw_ostream &OS) {
  size_t NameWidth = 0;
  for (const CheckedFunction &F : Functions)
    NameWidth = std::max(NameWidth, F.Name.size() + 2);
  for (const CheckedFunction &F : Functions) {
    OS << llvm::left_justify(F.Name, NameWidth);
    if (F.Is != CheckedFunction::Stated) {
      OS << llvm::left_justify(
                F.Is == CheckedFunction::Skipped ? "skipped" : "not judged", 18)
         << printable(F.Reason) << '\n';
      continue;
    }
    ArrayRef<Outcome> Own = Outcomes.slice(F.FirstLemma, F.NumLemmas);
    double Seconds = 0;
    ExitStatus Status = ExitStatus::Holds;
    for (const Outcome &Result : Own) {
      Seconds += Result.Seconds;
      Status = worstOf(Status, getExitStatus(Result.Answer));
    }
    StringRef Summary =
        summarize(ArrayRef(T.Lemmas).slice(F.FirstLemma, F.NumLemmas), Own);
    printVerdict(OS, formatv("{0,-18}", Summary).str(), Status)
        << formatv("{0:f2} s\n", Seconds);
  }
  for (auto [L, Result] : llvm::zip_equal(T.Lemmas, Outcomes))
    if (getExitStatus(Result.Answer) != ExitStatus::Holds)
      printText(L, Result, OS << '\n');
  OS << '\n';
}

static void printMargin(StringRef Title, Operator O, const Margin &M,
                        raw_ostream &OS) {
  OS << formatv("{0}: margin {1} (solver: {2}), reached by {3} pairs\n", Title,
                M.Excess, getName(M.Bound), M.Histogram.at(M.Excess).toString())
     << formatv("    {0}\n  {1} {2}\n  = {3}\n", toString(M.A),
                O == Operator::Add ? '+' : '-', toString(M.B),
                toString(M.Result))
     << formatv("  pairs:       {0}\n  excess <= 0: {1} ({2:f3}%)\n  mean "
                "excess: {3:f3}\n\n",
                M.countPairs().toString(), M.countPairs(0).toString(),
                100 * M.getShare(0), M.getMeanExcess());
}

void tnum::printText(const MarginReport &Report, raw_ostream &OS) {
  constexpr double SecondsInAYear = 365.25 * 24 * 3600;
  const Margin &All = Report.WithOverflow;
  double Pairs = std::stod(All.countPairs().toString());
  OS << formatv("{0} at {1}: {2:e2} pairs, or {3:e1} years at one a second\n",
                getName(Report.Subject), countOf(All.A.getWidth(), "bit"),
                Pairs, Pairs / SecondsInAYear)
     << "excess = unknown bits of the result - unknown bits of the "
        "operands\n\n";
  printMargin("with overflow", Report.Subject, All, OS);
  printMargin("without overflow", Report.Subject, Report.WithoutOverflow, OS);

  Table Rows{{"excess", "pairs", "without overflow"}};
  std::map<int, BigInt> Safe = Report.WithoutOverflow.Histogram;
  for (const auto &[Excess, Count] : All.Histogram)
    Rows.push_back(
        {formatv("{0,6}", Excess), Count.toString(), Safe[Excess].toString()});
  printTable(Rows, OS);
}

void tnum::printText(const PrecisionReport &Report, raw_ostream &OS) {
  const PrecisionOptions &Options = Report.Options;
  Operator O = Options.Subject;
  StringRef Noun = O == Operator::Range ? "interval"
                   : O == Operator::Subset || getShape(O) == Shape::Binary
                       ? "pair"
                       : "input";
  OS << getName(O) << " at " << countOf(Options.Width, "bit") << ": "
     << countOf(Report.Inputs,
                ((Options.Samples ? "random " : "") + Noun).str());
  if (O == Operator::Subset)
    OS << ", true on " << Report.Inhabited;
  else
    OS << ", the best result is exact on " << Report.Exact;
  if (O == Operator::Intersect)
    OS << " and not empty on " << Report.Inhabited;
  OS << "\n\n";

  Table Rows(Report.Scores.size() + 1);
  auto AddColumn = [&](StringRef Title, auto Cell) {
    Rows[0].push_back(Title.str());
    for (auto [Row, S] : llvm::zip(llvm::drop_begin(Rows), Report.Scores))
      Row.push_back(formatv("{0}", std::invoke(Cell, S)));
  };
  AddColumn(O == Operator::Mul ? "variant" : "operator", &Score::Name);
  AddColumn("optimal", &Score::Optimal);
  AddColumn("share", [&](const Score &S) {
    return formatv("{0:f2}%", 100.0 * S.Optimal / Report.Inputs).str();
  });
  AddColumn("lost bits", &Score::LostBits);
  AddColumn("unsound", &Score::Unsound);
  if (Report.ComparesVariants) {
    AddColumn("tighter", &Score::Tighter);
    AddColumn("looser", &Score::Looser);
    AddColumn("incomparable", &Score::Incomparable);
    AddColumn("beaten", &Score::Beaten);
  }
  if (Options.ChecksMonotonicity)
    AddColumn("not monotone", &Score::NotMonotone);
  if (Options.Samples)
    AddColumn("ns/call",
              [](const Score &S) { return std::lround(S.Nanoseconds); });
  printTable(Rows, OS);
  if (Report.ComparesVariants)
    OS << "\ntighter, looser, incomparable: against linux25\n"
          "beaten: knownbits, long, linux17, cgo22 or linux25 knows a bit that "
          "it does not\n";
}
