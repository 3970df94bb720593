//===- RunReport.cpp - How a run went, as text and JSON -------------------===//

#include "ts/Driver/Gate/Run.h"
#include "ts/Report/Report.h"
#include "ts/Support/Text.h"

using namespace ts;

ExitStatus RunOutcome::getExitStatus() const {
  if (!End)
    return ts::getExitStatus(combineVerdicts(Checks), /*IsBounded=*/false);
  if (!Stop)
    return ExitStatus::Holds;
  return End == RunEnd::Error || End == RunEnd::AssertionFailed
             ? ExitStatus::Violation
             : ExitStatus::Unknown;
}

void ts::printText(const RunOutcome &Outcome, raw_ostream &OS) {
  for (const std::string &Warning : Outcome.Warnings)
    Diagnostic{Severity::Warning, Outcome.File, {}, Warning}.print(OS);
  for (const CheckResult &R : Outcome.Checks) {
    for (const Diagnostic &D : R.Problems)
      D.print(OS);
    if (R.getExitStatus() != ExitStatus::Holds || R.Steps)
      printText(R, OS);
  }
  if (Outcome.Stop)
    Outcome.Stop->print(OS);
  OS << printable(Outcome.File) << ": " << Outcome.getStatus();
  if (Outcome.End && Outcome.Steps)
    OS << " after " << countOf(*Outcome.Steps, "step");
  if (Outcome.Returned)
    OS << ", returning " << *Outcome.Returned;
  if (Outcome.IsMonitored)
    OS << " (monitored, not proved)";
  if (Outcome.IsDryRun)
    OS << " (a dry run)";
  OS << '\n';
}

void ts::writeJSONFields(const RunOutcome &Outcome, json::OStream &J) {
  J.attribute("file", toUTF8(Outcome.File));
  J.attribute("status", Outcome.getStatus());
  if (Outcome.Stop) {
    J.attribute("reason", toUTF8(Outcome.Stop->Message));
    writeLocation(*Outcome.Stop, Outcome.File, J);
  } else if (!Outcome.End &&
             combineVerdicts(Outcome.Checks) == Verdict::Unknown) {
    J.attribute("reason", toUTF8(findReason(Outcome.Checks)));
  }
  if (Outcome.Steps)
    J.attribute("steps", *Outcome.Steps);
  J.attributeArray("outputs", [&] {
    for (const BigInt &Value : Outcome.Outputs)
      J.value(Value.toString());
  });
  if (Outcome.Returned)
    J.attribute("returned", Outcome.Returned->toString());
  writeValues("variables", Outcome.Variables, J);
  if (Outcome.IsCommitted)
    J.attribute("committed", *Outcome.IsCommitted);
  if (Outcome.IsMonitored)
    J.attribute("monitored", true);
  if (Outcome.IsDryRun)
    J.attribute("dry-run", true);
  writeWarnings(Outcome.Warnings, J);
  if (!Outcome.Checks.empty())
    J.attributeArray("results", [&] {
      for (const CheckResult &R : Outcome.Checks)
        writeJSON(R, J);
    });
}

void ts::writeJSONFields(const Diagnostic &Problem, json::OStream &J) {
  J.attribute("reason", toUTF8(Problem.getSummary()));
  J.attribute("file", toUTF8(Problem.File));
  J.attribute("status", "Invalid");
}
