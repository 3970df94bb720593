//===- RunReport.cpp - How a run went, as text and JSON -------------------===//

#include "ts/Driver/Run.h"
#include "ts/Report/Report.h"
#include "ts/Support/Text.h"

using namespace ts;

ExitStatus RunOutcome::getExitStatus() const {
  ExitStatus Status = ExitStatus::Holds;
  for (const CheckResult &R : Checks)
    Status = worstOf(Status, R.getExitStatus());
  if (!Stop)
    return Status;
  return End == RunEnd::Error || End == RunEnd::AssertionFailed
             ? ExitStatus::Violation
             : ExitStatus::Unknown;
}

void ts::printText(const RunOutcome &Outcome, raw_ostream &OS) {
  for (const CheckResult &R : Outcome.Checks) {
    for (const Diagnostic &D : R.Problems)
      D.print(OS);
    if (R.getExitStatus() != ExitStatus::Holds)
      printText(R, OS);
  }
  if (Outcome.Stop)
    Outcome.Stop->print(OS);
  OS << printable(Outcome.File) << ": " << Outcome.getStatus();
  if (Outcome.End && Outcome.Steps)
    OS << " after " << countOf(*Outcome.Steps, "step");
  if (Outcome.Returned)
    OS << ", returning " << *Outcome.Returned;
  OS << '\n';
}

void ts::writeJSONFields(const RunOutcome &Outcome, json::OStream &J) {
  J.attribute("file", toUTF8(Outcome.File));
  J.attribute("status", Outcome.getStatus());
  if (Outcome.Stop) {
    J.attribute("reason", toUTF8(Outcome.Stop->Message));
    writeLocation(*Outcome.Stop, Outcome.File, J);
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
  if (!Outcome.Checks.empty())
    J.attributeArray("results", [&] {
      for (const CheckResult &R : Outcome.Checks)
        writeJSON(R, J);
    });
}
