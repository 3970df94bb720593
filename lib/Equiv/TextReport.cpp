//===- TextReport.cpp - Verdicts for people -------------------------------===//

#include "ts/Equiv/Report.h"
#include "ts/Support/Output.h"
#include "ts/Support/Text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/raw_ostream.h"

using namespace ts;
using namespace ts::equiv;

ExitStatus equiv::getExitStatus(Verdict V) {
  return V == Verdict::Equivalent ? ExitStatus::Holds
         : V == Verdict::Unknown  ? ExitStatus::Unknown
                                  : ExitStatus::Violation;
}

static std::string spellValues(ArrayRef<NamedValue> Values) {
  constexpr size_t MaxShown = 32;
  SmallVector<std::string> Parts;
  for (const NamedValue &V : Values.take_front(MaxShown))
    Parts.push_back((V.Name.empty() ? "" : printable(V.Name) + " = ") +
                    V.spell());
  if (Values.size() > MaxShown)
    Parts.push_back("... (-format=json has them all)");
  return llvm::join(Parts, ", ");
}

static std::string spellObservation(ArrayRef<Observation> Trace, size_t Index) {
  if (Index >= Trace.size())
    return "";
  const Observation &O = Trace[Index];
  return printable(O.Label) + (O.Data.empty() ? "" : " ") +
         spellValues(O.Data) +
         (O.Message.empty() ? "" : ": " + printable(O.Message)) +
         (O.Place.empty() ? "" : " (" + printable(O.Place) + ")");
}

static void printExample(StringRef Title, const Example &Run, raw_ostream &OS) {
  constexpr size_t MaxColumn = 60;
  OS << "  " << Title << ": "
     << (Run.Inputs.empty() ? "none needed" : spellValues(Run.Inputs)) << '\n';
  if (!Run.Answers.empty())
    OS << "  answers: " << spellValues(Run.Answers) << '\n';
  std::vector<PerSide<std::string>> Rows{{"original", "patched"}};
  size_t Width = Rows[0][Original].size();
  for (size_t I = 0;
       I < std::max(Run.Traces[Original].size(), Run.Traces[Patched].size());
       ++I) {
    Rows.push_back({spellObservation(Run.Traces[Original], I),
                    spellObservation(Run.Traces[Patched], I)});
    Width = std::max(Width, std::min(MaxColumn, Rows.back()[Original].size()));
  }
  for (auto [Index, Row] : llvm::enumerate(Rows)) {
    bool IsMismatch = Run.Mismatch && *Run.Mismatch + 1 == Index;
    OS << (IsMismatch ? "  > " : "    ")
       << llvm::left_justify(Row[Original], Width)
       << (Row[Patched].empty() ? " |" : " | ") << Row[Patched] << '\n';
    if (Index == 0 && Run.NumSkipped)
      OS << "    (" << countOf(Run.NumSkipped, "equal event") << ")\n";
  }
}

void equiv::printText(const Heading &About, const Result &R, raw_ostream &OS) {
  if (!About.Files[Original].empty())
    OS << printable(About.Files[Original]) << ", "
       << printable(About.Files[Patched]) << ": ";
  OS << printable(About.Entry) << (About.Entry.empty() ? "" : ": ");
  printVerdict(OS, getName(R.Answer), getExitStatus(R.Answer));
  if (R.Answer == Verdict::Unknown)
    OS << ": " << printable(R.Reason)
       << (R.Place.empty() ? "" : ", at " + printable(R.Place)) << '\n';
  else
    OS << " (by " << R.Method << ")\n";

  if (R.Tentative)
    OS << "  tentatively: " << getName(*R.Tentative) << '\n';
  for (const std::string &Option : R.Unsound)
    OS << "  unsound: " << printable(Option) << '\n';
  for (const StatedCondition &C : R.Conditions)
    OS << "  condition (" << (C.IsExact ? "exact" : "sufficient") << ", at "
       << printable(C.Place) << "): " << printable(C.Text) << '\n';
  if (!R.NoCondition.empty())
    OS << "  no condition: " << R.NoCondition << '\n';
  for (const StatedCondition &C : R.Assumptions)
    OS << "  assumption (at " << printable(C.Place)
       << "): " << printable(C.Text) << '\n';
  if (R.Difference)
    printExample(R.Agreement ? "input outside" : "input", *R.Difference, OS);
  if (R.Agreement)
    printExample("input inside", *R.Agreement, OS);
  if (R.Answer == Verdict::Equivalent || R.Answer == Verdict::Conditional)
    OS << "  termination: "
       << (R.TerminatesMutually
               ? "each side ends if the other does"
               : "not compared, so one side may run for ever in silence")
       << '\n';
  if (!R.CertificatePath.empty())
    OS << "  certificate: " << printable(R.CertificatePath) << '\n';
  for (const std::string &Note : R.Notes)
    OS << "  note: " << printable(Note) << '\n';
}
