//===- Report.cpp - Results for people and for programs -------------------===//

#include "ts/Trace/Report.h"
#include "Model/Spelling.h"
#include "ts/Support/Text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/JSON.h"

using namespace ts;
using namespace ts::trace;
namespace json = llvm::json;

/// Of a long order, at each end.
static constexpr size_t EventsShown = 30;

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
  case Doubt::Undecided:
    return {"undecided",
            "a condition was too hard to decide, or a number too large"};
  case Doubt::Timeout:
    return {"timeout", "the time limit was reached"};
  case Doubt::OutOfMemory:
    return {"memory", "the memory limit was reached"};
  case Doubt::Crash:
    return {"crash", "the analysis crashed"};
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
    const Event &E = Trace.Events[Order[I]];
    OS << llvm::format_decimal(I + 1, Digits + 2) << "  "
       << printable(squeeze(E.Text));
    if (M.Analyze.IsTimed)
      OS << " at " << E.Instant.toString();
    OS << '\n';
  }
}

static void printAt(raw_ostream &OS, Severity Level, const SourceFile &Source,
                    StringRef Range, const Twine &Message) {
  Diagnostic::at(Level, Source, Source.locate(Range.begin()), Message,
                 Range.size())
      .print(OS);
}

static void printMisfit(raw_ostream &OS, const Model &M,
                        const MultiTrace &Trace, const Misfit &Stuck,
                        bool IsFirst) {
  const Event &E = Trace.Events[Stuck.Event];
  printAt(OS, IsFirst ? Severity::Error : Severity::Note, *Trace.Source, E.Text,
          quote(squeeze(E.Text)) +
              (IsFirst ? " does not fit" : " cannot be read there either"));
  OS << "  on " << printable(M.Lifelines[E.Lifeline].Name)
     << " the model expects "
     << (Stuck.Expected.empty() ? "nothing at that point"
                                : printable(llvm::join(Stuck.Expected, " or ")))
     << '\n';
  for (const Rejection &R : Stuck.Rejections)
    if (R.Source.empty())
      OS << "  " << printable(R.Reason) << '\n';
    else
      printAt(OS, Severity::Note, *M.Source, R.Source, R.Reason);
}

void trace::printAnalysis(raw_ostream &OS, const Model &M,
                          const MultiTrace &Trace, const Analysis &Result,
                          bool InFull) {
  std::string Total = countOf(Trace.Events.size(), "event");
  if (Result.Result >= Verdict::WeakPass)
    OS << (Result.Result == Verdict::Pass ? "a complete run of "
                                          : "the start of a run, of ")
       << Total;
  else
    OS << "the furthest point reached, after " << Result.Order.size() << " of "
       << Total;
  OS << (Result.Order.empty() ? "\n" : ":\n");
  printOrder(OS, M, Trace, Result.Order, InFull);
  for (const Misfit &Stuck : Result.Misfits)
    printMisfit(OS, M, Trace, Stuck, &Stuck == &Result.Misfits.front());
  if (Result.Result == Verdict::Fail && Result.NumStates == 0)
    OS << "the model cannot start, as its '@init' divides by zero\n";
  bool IsWaiting =
      !Result.Misfits.empty() && Result.Misfits.front().Expected.empty();
  if ((Result.Result == Verdict::WeakPass || IsWaiting) && !Result.Next.empty())
    OS << "the model goes on with "
       << printable(llvm::join(Result.Next, " or ")) << '\n';
  OS << "verdict: " << getName(Result.Result);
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

static void writePlace(json::OStream &J, const SourceFile &Source,
                       StringRef Range) {
  SourceLoc Loc = Source.locate(Range.begin());
  J.attribute("line", Loc.Line);
  J.attribute("column", Loc.Column);
}

static void writeEvent(json::OStream &J, const MultiTrace &Trace,
                       unsigned Index) {
  StringRef Text = Trace.Events[Index].Text;
  J.attribute("event", toUTF8(squeeze(Text)));
  writePlace(J, *Trace.Source, Text);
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
  writeEvent(J, Trace, Stuck.Event);
  writeStrings(J, "expected", Stuck.Expected);
  J.attributeArray("rejections", [&] {
    for (const Rejection &R : Stuck.Rejections)
      J.object([&] {
        J.attribute("reason", toUTF8(R.Reason));
        if (!R.Source.empty())
          writePlace(J, *M.Source, R.Source);
      });
  });
}

void trace::printAnalysisAsJSON(raw_ostream &OS, const Model &M,
                                const MultiTrace &Trace, const Analysis &Result,
                                double Seconds) {
  json::OStream J(OS);
  J.object([&] {
    J.attribute("model", toUTF8(M.Source->getName()));
    J.attribute("trace", toUTF8(Trace.Source->getName()));
    J.attribute("verdict", getName(Result.Result));
    if (Result.Why != Doubt::None) {
      J.attribute("cause", describe(Result.Why).first);
      J.attribute("reason", describe(Result.Why).second);
    }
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
    writeStrings(J, "next", Result.Next);
    J.attributeArray("order", [&] {
      for (unsigned Index : Result.Order)
        J.object([&] { writeEvent(J, Trace, Index); });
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

void trace::printErrorAsJSON(raw_ostream &OS, const Diagnostic &Problem) {
  OS << json::Object{{"verdict", "error"},
                     {"reason", toUTF8(Problem.getSummary())}}
     << '\n';
}
