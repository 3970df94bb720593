//===- JSONReport.cpp - Results for programs ------------------------------===//

#include "ts/Report/Report.h"
#include "ts/SMT/ArrayValue.h"
#include "ts/Support/JSON.h"
#include "ts/Support/Text.h"

using namespace ts;

static void writeSeconds(double Seconds, json::OStream &J) {
  // LLVM would print seventeen digits.
  auto Micros = static_cast<uint64_t>(Seconds * 1e6);
  J.attributeBegin("seconds");
  J.rawValue(std::to_string(Micros / 1000000) + "." +
             std::to_string(1000000 + Micros % 1000000).substr(1));
  J.attributeEnd();
}

static void writePlace(SourceLoc Loc, json::OStream &J) {
  if (Loc.isAddress())
    return J.attribute("address", Loc.toString());
  J.attribute("line", Loc.Line);
  J.attribute("column", Loc.Column);
}

void ts::writeLocation(const Diagnostic &D, StringRef File, json::OStream &J) {
  if (D.Loc.isValid())
    J.attributeObject("location", [&] {
      if (D.File != File)
        J.attribute("file", toUTF8(D.File));
      writePlace(D.Loc, J);
    });
}

void ts::writeValues(StringRef Key, const NamedValues &Values,
                     json::OStream &J) {
  J.attributeObject(Key, [&] {
    for (const auto &[Name, Value] : Values)
      J.attribute(toUTF8(Name), formatValue(Value));
  });
}

template <typename T>
static void writeObjects(StringRef Key, const std::vector<T> &Items,
                         json::OStream &J, auto WriteFields) {
  if (!Items.empty())
    J.attributeArray(Key, [&] {
      for (const T &Item : Items)
        J.object([&] { WriteFields(Item); });
    });
}

void ts::writeWarnings(ArrayRef<std::string> Messages, json::OStream &J) {
  writeObjects("warnings", Messages.vec(), J, [&](StringRef Message) {
    J.attribute("message", toUTF8(Message));
  });
}

static void writeWitness(const CheckResult &R, json::OStream &J) {
  const Witness &W = R.Run;
  J.attribute("version", Witness::FormatVersion);
  J.attribute("property", W.Property.empty() ? R.Property : W.Property);
  writeValues("inputs", W.Inputs, J);
  if (!W.Undefined.empty())
    writeValues("undefined", W.Undefined, J);
  if (!W.Entry.empty())
    J.attribute("entry", toUTF8(W.Entry));
  if (!W.Choices.empty())
    J.attributeArray("choices", [&] {
      for (const BigInt &Choice : W.Choices)
        J.value(formatValue(Choice));
    });
  J.attributeBegin("options");
  J.rawValue(W.Options);
  J.attributeEnd();
}

static void writeInferences(const CheckResult &R, json::OStream &J) {
  if (R.Steps)
    J.attributeObject("steps", [&] {
      J.attribute("least", R.Steps->Least);
      if (R.Steps->Most)
        J.attribute("most", *R.Steps->Most);
      J.attribute("unbounded", R.Steps->IsUnbounded);
      writeValues("inputs", R.Steps->Inputs, J);
    });
  if (R.Precondition && !R.Precondition->Text.empty())
    J.attributeObject("precondition", [&] {
      J.attribute("test", R.Precondition->Text);
      J.attribute("kind", R.Precondition->IsExact ? "exact" : "sufficient");
    });
}

void ts::writeJSON(const CheckResult &R, json::OStream &J) {
  auto WriteMessage = [&](const Diagnostic &D) {
    J.attribute("message", toUTF8(D.Message));
    writeLocation(D, R.File, J);
  };
  J.objectBegin();
  J.attribute("file", toUTF8(R.File));
  J.attribute("property", StringRef(R.Property));
  if (R.Subject)
    J.attributeObject("check", [&] {
      J.attribute("id", toUTF8(R.Subject->Message));
      writeLocation(*R.Subject, R.File, J);
    });
  J.attribute("verdict", getName(R.Answer));
  J.attribute("bounded", R.IsBounded);
  J.attribute("engine", R.Engine.empty() ? "none" : R.Engine);
  writeSeconds(R.Seconds, J);
  if (!R.Reason.empty())
    J.attribute("reason", toUTF8(R.Reason));
  if (R.Answer == Verdict::Error)
    writeLocation(R.Problems.front(), R.File, J);
  else
    writeObjects("warnings", R.Problems, J, WriteMessage);
  if (R.Answer == Verdict::Violates) {
    WriteMessage(R.Failure);
    writeObjects("notes", R.Notes, J, WriteMessage);
    J.attributeObject("witness", [&] { writeWitness(R, J); });
  }
  if (R.Open)
    J.attributeObject("open", [&] {
      WriteMessage(R.Open->Where);
      if (R.Open->Loop.isValid())
        J.attributeObject("loop", [&] { writePlace(R.Open->Loop, J); });
      if (R.Open->Depth)
        J.attribute("depth", *R.Open->Depth);
    });
  writeInferences(R, J);
  writeObjects("loops", R.Loops, J, [&](const LoopProof &L) {
    writePlace(L.Loc, J);
    if (L.IsJoin)
      J.attribute("join", true);
    J.attribute("method", L.Method);
    J.attribute("invariants",
                json::Array(llvm::map_range(L.Invariants, toUTF8)));
  });
  writeObjects("candidates", R.Candidates, J, [&](const CandidateFate &C) {
    writePlace(C.Loc, J);
    J.attribute("kind", C.Kind);
    J.attribute("fate", C.Fate);
  });
  if (!R.Externals.empty())
    J.attribute("externals", json::Array(llvm::map_range(R.Externals, toUTF8)));
  if (!R.CertificatePath.empty())
    J.attribute("certificate", toUTF8(R.CertificatePath));
  writeObjects("stats", R.Statistics, J, [&](const EngineEffort &E) {
    J.attribute("engine", E.Name);
    J.attribute("turns", E.Attempts);
    J.attribute("queries", E.Queries);
    writeSeconds(E.Seconds, J);
  });
  J.objectEnd();
}
