//===- Report.cpp - Results for people and for programs -------------------===//

#include "ts/Trace/Report.h"
#include "Model/Spelling.h"
#include "ts/Support/Output.h"
#include "ts/Support/Text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/JSON.h"

using namespace ts;
using namespace ts::trace;
namespace json = llvm::json;

/// Of a long order, at each end.
static constexpr size_t EventsShown = 30;
/// JSON has this much of the end of an order, if the logs were streamed.
static constexpr size_t EventsInJSON = 10000;
/// Of the trace ids that are not accepted, in text.
static constexpr size_t TracesShown = 10;

ExitStatus trace::getExitStatus(Verdict V) {
  if (V == Verdict::Fail)
    return ExitStatus::Violation;
  return V == Verdict::Inconc ? ExitStatus::Unknown : ExitStatus::Holds;
}

/// A stable name for programs, and a sentence for people.
static std::pair<StringRef, StringRef> describe(Doubt Why) {
  switch (Why) {
  case Doubt::None:
    return {};
  case Doubt::ShortLog:
    return {"short-log", "no run fits, but a log may have been stopped early"};
  case Doubt::Unclassified:
    return {"no-run", "no run fits; time ran out on whether a log may have "
                      "been stopped early"};
  case Doubt::Filter:
    return {"filter", "a filter of the model cut the search"};
  case Doubt::Bound:
    return {"bound",
            "what the logs do not show has more forms than were tried"};
  case Doubt::Undecided:
    return {"undecided",
            "a condition was too hard to decide, or a number too large"};
  case Doubt::Timeout:
    return {"timeout", "the time limit was reached"};
  case Doubt::OutOfMemory:
    return {"memory", "the memory limit was reached"};
  case Doubt::Crash:
    return {"crash", "the analysis crashed"};
  case Doubt::MissingArgument:
    return {"missing-argument",
            "a run fits, but a span lacks an attribute that the model checks"};
  }
  llvm_unreachable("unknown doubt");
}

static void printOrder(raw_ostream &OS, const Model &M, const MultiTrace &Trace,
                       ArrayRef<unsigned> Order, bool InFull) {
  size_t Hidden = InFull || Order.size() <= 2 * EventsShown + 1
                      ? 0
                      : Order.size() - 2 * EventsShown;
  unsigned Digits = std::to_string(Order.size()).size();
  for (size_t I = 0; I < Order.size(); ++I) {
    if (Hidden && I == EventsShown) {
      OS << "  ... " << Hidden << " more (-full-order lists them)\n";
      I += Hidden;
    }
    OS << llvm::format_decimal(I + 1, Digits + 2) << "  "
       << printable(Trace.spell(M, Order[I]));
    if (M.Analyze.IsTimed)
      OS << " at " << Trace.getInstant(Order[I]).toString();
    OS << '\n';
  }
}

static void printRejection(raw_ostream &OS, const Model &M, const Rejection &R,
                           StringRef Preface = "") {
  if (R.Source.empty())
    OS << "  " << Preface << printable(R.Reason) << '\n';
  else
    Diagnostic::at(Severity::Note, *M.Source,
                   M.Source->locate(R.Source.begin()), Preface + R.Reason,
                   R.Source.size())
        .print(OS);
}

static void printMisfit(raw_ostream &OS, const Model &M,
                        const MultiTrace &Trace, const Misfit &Stuck,
                        bool IsFirst) {
  diagnoseEvent(
      IsFirst ? Severity::Error : Severity::Note, Trace, Stuck.Event,
      quote(Trace.spell(M, Stuck.Event)) +
          (IsFirst ? " does not fit" : " cannot be read there either"))
      .print(OS);
  unsigned Lifeline = Trace.Events[Stuck.Event].Lifeline;
  if (Lifeline == Event::Stranger) {
    OS << "  the model has no such lifeline; -ignore-unknown skips its "
          "events\n";
    return;
  }
  OS << "  on " << printable(M.Lifelines[Lifeline].Name)
     << " the model expects "
     << (Stuck.Expected.empty() ? "nothing at that point"
                                : printable(llvm::join(Stuck.Expected, " or ")))
     << '\n';
  for (const Rejection &R : Stuck.Rejections)
    printRejection(OS, M, R);
}

static void printTally(raw_ostream &OS, const LogSet &Logs,
                       const Judgement &Judged) {
  if (Logs.NumSkipped)
    OS << "skipped " << countOf(Logs.NumSkipped, "line")
       << " that no rule fits\n";
  if (Logs.NumIgnored)
    OS << "ignored " << countOf(Logs.NumIgnored, "event")
       << " that the model does not have\n";
  if (Logs.Traces.size() > 1 && !Judged.Verdicts.empty()) {
    OS << countOf(Logs.Traces.size(), "trace") << ": ";
    llvm::ListSeparator Comma;
    for (Verdict V :
         {Verdict::Pass, Verdict::WeakPass, Verdict::Inconc, Verdict::Fail})
      if (size_t Count = llvm::count(Judged.Verdicts, V))
        OS << Comma << Count << ' ' << getName(V);
    OS << '\n';
    size_t NumShown = 0;
    for (auto [Trace, V] : llvm::zip_equal(Logs.Traces, Judged.Verdicts))
      if (V < Verdict::WeakPass && NumShown++ < TracesShown)
        OS << "  " << printable(Trace.Id) << ": " << getName(V) << '\n';
    if (NumShown > TracesShown)
      OS << "  ... " << NumShown - TracesShown
         << " more (-format=json lists them)\n";
  }
  if (!Judged.Trace->Id.empty())
    OS << "in trace " << printable(Judged.Trace->Id) << ", ";
}

void trace::printAnalysis(raw_ostream &OS, const Model &M, const LogSet &Logs,
                          const Judgement &Judged, bool InFull) {
  const MultiTrace &Trace = *Judged.Trace;
  const Analysis &Result = Judged.Result;
  printTally(OS, Logs, Judged);
  std::string Total = countOf(Trace.Events.size(), "event");
  if (Result.Result == Verdict::Pass)
    OS << "a complete run of " << Total;
  else if (Result.Result == Verdict::WeakPass)
    OS << (Judged.Covers ? "a part" : "the start") << " of a run, of " << Total;
  else
    OS << "the furthest point reached, after " << Result.Order.size() << " of "
       << Total;
  OS << (Result.Order.empty() ? "\n" : ":\n");
  printOrder(OS, M, Trace, Result.Order, InFull);
  for (const Misfit &Stuck : Result.Misfits)
    printMisfit(OS, M, Trace, Stuck, &Stuck == &Result.Misfits.front());
  if (Result.UnseenRejection)
    printRejection(OS, M, *Result.UnseenRejection,
                   "in a step that no log shows, ");
  if (Result.Result == Verdict::Fail && Result.NumStates == 0)
    OS << "the model cannot start, as its '@init' divides by zero\n";
  bool IsWaiting = Result.Misfits.empty()
                       ? Result.Result == Verdict::Fail
                       : Result.Misfits.front().Expected.empty();
  if ((Result.Result == Verdict::WeakPass || IsWaiting) && !Result.Next.empty())
    OS << "the model goes on with "
       << printable(llvm::join(Result.Next, " or ")) << '\n';
  if (Result.AsPrefix)
    OS << "with -logs=prefix the verdict is " << getName(*Result.AsPrefix)
       << '\n';
  printVerdict(OS << "verdict: ", getName(Result.Result),
               getExitStatus(Result.Result));
  if (Result.Why != Doubt::None)
    OS << " (" << describe(Result.Why).second << ')';
  OS << '\n';
}

void trace::printExploration(raw_ostream &OS, const Exploration &Counts) {
  OS << countOf(Counts.NumStates, "state") << ", " << Counts.NumUnsat
     << " UNSAT, " << Counts.NumCut << " cut";
  if (Counts.NumUndecided)
    OS << ", " << Counts.NumUndecided << " undecided";
  OS << (Counts.HasTimedOut ? " (incomplete: the time limit was reached)\n"
                            : "\n");
}

static void writePlace(json::OStream &J, SourceLoc Loc) {
  J.attribute("line", Loc.Line);
  J.attribute("column", Loc.Column);
}

static void writeEvent(json::OStream &J, const Model &M,
                       const MultiTrace &Trace, unsigned Index) {
  J.attribute("event", toUTF8(Trace.spell(M, Index)));
  writePlace(J, Trace.Events[Index].Loc);
  if (Trace.Storage->Files.size() > 1 || !Trace.getFile(Index).Source)
    J.attribute("file", toUTF8(Trace.getFile(Index).Name));
}

static void writeRejection(json::OStream &J, const Model &M,
                           const Rejection &R) {
  J.attribute("reason", toUTF8(R.Reason));
  if (!R.Source.empty())
    writePlace(J, M.Source->locate(R.Source.begin()));
}

static void writeStrings(json::OStream &J, StringRef Key,
                         ArrayRef<std::string> Strings) {
  J.attributeArray(Key, [&] {
    for (StringRef Text : Strings)
      J.value(toUTF8(Text));
  });
}

static void writeMisfit(json::OStream &J, const Model &M,
                        const MultiTrace &Trace, const Misfit &Stuck) {
  writeEvent(J, M, Trace, Stuck.Event);
  writeStrings(J, "expected", Stuck.Expected);
  J.attributeArray("rejections", [&] {
    for (const Rejection &R : Stuck.Rejections)
      J.object([&] { writeRejection(J, M, R); });
  });
}

static void writeTally(json::OStream &J, const LogSet &Logs,
                       const Judgement &Judged) {
  if (Judged.Covers)
    J.attribute("logs", getName(*Judged.Covers));
  if (!Logs.IsFromHibou || Logs.NumIgnored) {
    J.attribute("skipped", Logs.NumSkipped);
    J.attribute("ignored", Logs.NumIgnored);
  }
  if (!Judged.Trace->Id.data())
    return;
  J.attribute("trace_id", toUTF8(Judged.Trace->Id));
  J.attributeArray("traces", [&] {
    for (auto [Trace, V] : llvm::zip(Logs.Traces, Judged.Verdicts))
      J.value(json::Object{{"trace_id", toUTF8(Trace.Id)},
                           {"verdict", getName(V)}});
  });
}

void trace::printAnalysisAsJSON(raw_ostream &OS, const Model &M,
                                const LogSet &Logs, const Judgement &Judged,
                                bool InFull, double Seconds) {
  const MultiTrace &Trace = *Judged.Trace;
  const Analysis &Result = Judged.Result;
  json::OStream J(OS);
  J.object([&] {
    J.attribute("model", toUTF8(M.Source->getName()));
    J.attribute("trace", toUTF8(Trace.Storage->Files.front().Name));
    J.attribute("verdict", getName(Result.Result));
    if (Result.Why != Doubt::None) {
      J.attribute("cause", describe(Result.Why).first);
      J.attribute("reason", describe(Result.Why).second);
    }
    if (Result.AsPrefix)
      J.attribute("as_prefix", getName(*Result.AsPrefix));
    writeTally(J, Logs, Judged);
    J.attribute("events", Trace.Events.size());
    J.attribute("states", Result.NumStates);
    J.attribute("queries", Result.NumQueries);
    J.attributeBegin("seconds");
    J.rawValue([&](raw_ostream &Raw) { Raw << llvm::format("%.6f", Seconds); });
    J.attributeEnd();
    J.attributeArray("misfits", [&] {
      for (const Misfit &Stuck : Result.Misfits)
        J.object([&] { writeMisfit(J, M, Trace, Stuck); });
    });
    if (Result.UnseenRejection)
      J.attributeObject("unseen",
                        [&] { writeRejection(J, M, *Result.UnseenRejection); });
    writeStrings(J, "next", Result.Next);
    ArrayRef<unsigned> Order = Result.Order;
    if (!InFull && !Logs.IsFromHibou && Order.size() > EventsInJSON) {
      J.attribute("omitted", Order.size() - EventsInJSON);
      Order = Order.take_back(EventsInJSON);
    }
    J.attributeArray("order", [&] {
      for (unsigned Index : Order)
        J.object([&] { writeEvent(J, M, Trace, Index); });
    });
  });
  OS << '\n';
}

void trace::printExplorationAsJSON(raw_ostream &OS, const Model &M,
                                   const Exploration &Counts) {
  OS << json::Object{{"model", toUTF8(M.Source->getName())},
                     {"states", Counts.NumStates},
                     {"unsat", Counts.NumUnsat},
                     {"cut", Counts.NumCut},
                     {"undecided", Counts.NumUndecided},
                     {"timed_out", Counts.HasTimedOut}}
     << '\n';
}
