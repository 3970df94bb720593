//===- TextReport.cpp - Results for people --------------------------------===//

#include "ts/Report/Report.h"
#include "ts/SMT/ArrayValue.h"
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

void ts::printText(const CheckResult &R, raw_ostream &OS) {
  ExitStatus Status = R.getExitStatus();
  OS << printable(R.File) << ": " << R.Property << ": ";
  OS.changeColor(Status == ExitStatus::Holds     ? raw_ostream::GREEN
                 : Status == ExitStatus::Unknown ? raw_ostream::YELLOW
                                                 : raw_ostream::RED,
                 true)
      << getName(R.Answer);
  OS.resetColor();
  if (Status == ExitStatus::Unknown)
    OS << (R.IsBounded ? " (bounded: " : " (") << printable(R.Reason) << ')';
  OS << '\n';

  if (R.Answer == Verdict::Violates)
    printViolation(R, OS);
  for (const LoopProof &L : R.Loops) {
    OS << "  loop on line " << L.Loc.Line << ": " << L.Method << '\n';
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
