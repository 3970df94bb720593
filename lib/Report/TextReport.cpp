//===- TextReport.cpp - Results for people --------------------------------===//

#include "ts/Report/Report.h"
#include "ts/SMT/ArrayValue.h"
#include "ts/Support/Output.h"
#include "ts/Support/Text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/raw_ostream.h"

using namespace ts;

static void printValues(StringRef Label, const NamedValues &Values,
                        raw_ostream &OS) {
  if (Values.empty())
    return;
  OS << "  " << Label << ": ";
  llvm::interleaveComma(Values, OS, [&](const auto &Entry) {
    OS << printable(Entry.first) << " = " << formatValue(Entry.second);
  });
  OS << '\n';
}

static void printViolation(const CheckResult &R, raw_ostream &OS) {
  constexpr size_t ShownChoices = 32;
  R.Failure.print(OS);
  for (const Diagnostic &Note : R.Notes)
    Note.print(OS);
  if (!R.Run.Entry.empty())
    OS << "  procedure: " << printable(R.Run.Entry) << '\n';
  printValues("inputs", R.Run.Inputs, OS);
  printValues("undefined names read as", R.Run.Undefined, OS);
  if (R.Run.Inputs.empty() && R.Run.Undefined.empty() && R.Run.Choices.empty())
    OS << "  inputs: none needed\n";
  if (R.Run.Choices.empty())
    return;
  llvm::interleaveComma(ArrayRef(R.Run.Choices).take_front(ShownChoices),
                        OS << "  choices: ", [&](const BigInt &Choice) {
                          OS << formatValue(Choice);
                        });
  OS << (R.Run.Choices.size() > ShownChoices
             ? ", ... (-format=json has them all)\n"
             : "\n");
}

static void printOpen(const OpenAssertion &Open, raw_ostream &OS) {
  Open.Where.print(OS);
  if (!Open.Loop.isValid())
    return;
  OS << "  the loop on line " << Open.Loop.Line << " may need an invariant\n";
  if (Open.Depth)
    OS << "  no run violates within " << countOf(*Open.Depth, "iteration")
       << " of each loop\n";
}

static void printSteps(const StepBounds &Steps, raw_ostream &OS) {
  if (Steps.IsUnbounded) {
    OS << "unbounded\n";
    return;
  }
  if (Steps.isExact())
    OS << Steps.Least << " in the longest run\n";
  else if (Steps.Most)
    OS << "at least " << Steps.Least << " and at most " << *Steps.Most
       << " in the longest run\n";
  else
    OS << "at least " << Steps.Least
       << " in the longest run; no bound was proved\n";
  printValues("inputs", Steps.Inputs, OS);
}

static void printInferences(const CheckResult &R, raw_ostream &OS) {
  if (R.Steps)
    printSteps(*R.Steps, OS << "  steps: ");
  if (!R.Precondition)
    return;
  if (R.Precondition->Text.empty())
    OS << "  no precondition was found\n";
  else
    OS << (R.Precondition->IsExact ? "  exact" : "  sufficient")
       << " precondition: " << R.Precondition->Text << '\n';
}

void ts::printText(const CheckResult &R, raw_ostream &OS) {
  ExitStatus Status = R.getExitStatus();
  if (R.Subject)
    OS << printable(R.Subject->getSummary()) << ": ";
  else
    OS << printable(R.File) << ": " << R.Property << ": ";
  if (R.Steps && R.Property == "steps")
    return printSteps(*R.Steps, OS);
  printVerdict(OS, getName(R.Answer), Status);
  if (Status == ExitStatus::Unknown)
    OS << (R.IsBounded ? " (bounded: " : " (") << printable(R.Reason) << ')';
  OS << '\n';

  if (R.Answer == Verdict::Violates)
    printViolation(R, OS);
  if (R.Open)
    printOpen(*R.Open, OS);
  printInferences(R, OS);
  for (const LoopProof &L : R.Loops) {
    OS << (L.IsJoin ? "  join" : "  loop") << " on line " << L.Loc.Line << ": "
       << L.Method << '\n';
    for (const std::string &Invariant : L.Invariants)
      OS << "    " << printable(Invariant) << '\n';
  }
  for (const CandidateFate &C : R.Candidates)
    OS << "  " << C.Kind << " at " << C.Loc.Line << ':' << C.Loc.Column << ": "
       << C.Fate << '\n';
  if (!R.Externals.empty())
    OS << "  functions with no body: "
       << printable(llvm::join(R.Externals, ", ")) << '\n';
  if (!R.CertificatePath.empty())
    OS << "  certificate: " << printable(R.CertificatePath) << '\n';
  for (const EngineEffort &E : R.Statistics)
    OS << "  " << llvm::left_justify(E.Name, 13)
       << llvm::format("%9.3f ms", E.Seconds * 1000) << ", "
       << countOf(E.Attempts, "turn") << ", "
       << countOf(E.Queries, "solver call")
       << (E.Name == R.Engine ? ", decided\n" : "\n");
}

void ts::printSummary(const Tally &T, raw_ostream &OS) {
  OS << countOf(T.Files, "file") << ", "
     << countOf(T.Satisfied + T.Bounded + T.Violated + T.Unknown + T.Errors,
                "check");
  StringRef Separator = ": ";
  for (auto [Count, Label] : {std::pair(T.Satisfied, "satisfied"),
                              {T.Bounded, "satisfied up to the bound"},
                              {T.Violated, "violated"},
                              {T.Unknown, "unknown"},
                              {T.Errors, "not run"}})
    if (Count)
      OS << std::exchange(Separator, ", ") << Count << ' ' << Label;
  OS << '\n';
}
