//===- JSONReport.cpp - Verdicts for programs -----------------------------===//

#include "ts/Equiv/Report.h"
#include "ts/Support/JSON.h"
#include "ts/Support/Text.h"
#include "llvm/Support/FormatVariadic.h"

using namespace ts;
using namespace ts::equiv;

static void writeText(StringRef Key, StringRef Text, json::OStream &J) {
  if (!Text.empty())
    J.attribute(Key, toUTF8(Text));
}

template <typename T>
static void writeList(StringRef Key, const std::vector<T> &Items,
                      json::OStream &J, auto WriteItem) {
  if (!Items.empty())
    J.attributeArray(Key, [&] { llvm::for_each(Items, WriteItem); });
}

static void writeObservation(const Observation &O, json::OStream &J) {
  J.object([&] {
    writeText("label", O.Label, J);
    writeText("place", O.Place, J);
    writeText("message", O.Message, J);
    writeList("data", O.Data, J, [&](const NamedValue &V) {
      J.object([&] {
        writeText("name", V.Name, J);
        writeText("value", V.spell(), J);
      });
    });
  });
}

static void writeExample(StringRef Key, const std::optional<Example> &Run,
                         json::OStream &J) {
  if (!Run)
    return;
  J.attributeObject(Key, [&] {
    for (auto [Name, Values] :
         {std::pair("inputs", &Run->Inputs), {"answers", &Run->Answers}})
      J.attributeObject(Name, [&, Values = Values] {
        for (const NamedValue &V : *Values)
          J.attribute(toUTF8(V.Name), V.spell());
      });
    J.attribute("skipped", Run->NumSkipped);
    if (Run->Mismatch)
      J.attribute("mismatch", *Run->Mismatch);
    for (Side S : BothSides)
      J.attributeArray(getName(S), [&] {
        for (const Observation &O : Run->Traces[S])
          writeObservation(O, J);
      });
  });
}

static void writeLine(const Heading &About, StringRef Answer, raw_ostream &OS,
                      function_ref<void(json::OStream &)> WriteRest) {
  json::OStream J(OS);
  J.object([&] {
    writeText("original", About.Files[Original], J);
    writeText("patched", About.Files[Patched], J);
    writeText("entry", About.Entry, J);
    J.attribute("verdict", Answer);
    J.attributeBegin("seconds");
    J.rawValue(llvm::formatv("{0:f6}", About.Seconds).str());
    J.attributeEnd();
    WriteRest(J);
    auto WriteString = [&](const std::string &Text) { J.value(toUTF8(Text)); };
    writeList("changes", About.Changes, J, WriteString);
    writeList("added", About.Added, J, WriteString);
    writeList("removed", About.Removed, J, WriteString);
  });
  OS << '\n';
}

void equiv::printJSON(const Heading &About, const Result &R, raw_ostream &OS) {
  writeLine(About, getName(R.Answer), OS, [&](json::OStream &J) {
    writeText("method", R.Method, J);
    writeText("reason", R.Reason, J);
    writeText("place", R.Place, J);
    writeText("no_condition", R.NoCondition, J);
    writeText("certificate", R.CertificatePath, J);
    if (R.Tentative)
      J.attribute("tentative", getName(*R.Tentative));
    if (R.Answer == Verdict::Equivalent || R.Answer == Verdict::Conditional)
      J.attribute("mutual_termination", R.TerminatesMutually);
    for (const auto *Stated : {&R.Conditions, &R.Assumptions})
      writeList(Stated == &R.Conditions ? "conditions" : "assumptions", *Stated,
                J, [&](const StatedCondition &C) {
                  J.object([&] {
                    writeText("text", C.Text, J);
                    writeText("place", C.Place, J);
                    if (Stated == &R.Conditions)
                      J.attribute("exact", C.IsExact);
                  });
                });
    writeExample("difference", R.Difference, J);
    writeExample("agreement", R.Agreement, J);
    auto WriteString = [&](const std::string &Text) { J.value(toUTF8(Text)); };
    writeList("unsound", R.Unsound, J, WriteString);
    writeList("notes", R.Notes, J, WriteString);
  });
}

void equiv::printJSONSummary(const Heading &About, Verdict Worst,
                             raw_ostream &OS) {
  writeLine(About, getName(Worst), OS, [](json::OStream &) {});
}

void equiv::printJSONError(const Heading &About, StringRef Reason,
                           raw_ostream &OS) {
  writeLine(About, "error", OS,
            [&](json::OStream &J) { writeText("reason", Reason, J); });
}
