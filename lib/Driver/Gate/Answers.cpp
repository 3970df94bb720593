//===- Answers.cpp - The gate's answers, as text or JSON ------------------===//

#include "ts/Driver/Gate/Answers.h"
#include "ts/Support/Text.h"

using namespace ts;

static std::string makeObject(function_ref<void(json::OStream &)> WriteFields) {
  return printToString(/*HasColors=*/false, [&](raw_ostream &OS) {
    json::OStream J(OS);
    J.object([&] { WriteFields(J); });
  });
}

static Answer withId(StringRef Id, ExitStatus Status, StringRef JSON) {
  std::string Start = Id.empty() ? "{" : ("{\"id\":" + Id + ",").str();
  return {Status, Start.append(JSON.drop_front()).append("\n")};
}

Answer ts::makeVerdictAnswer(StringRef Id, Verdict Overall,
                             function_ref<void(json::OStream &)> WriteFields) {
  std::string JSON = makeObject([&](json::OStream &J) {
    J.attribute("verdict", getName(Overall));
    WriteFields(J);
  });
  return withId(Id, getExitStatus(Overall, /*IsBounded=*/false), JSON);
}

std::string ts::toJSON(const RunOutcome &Outcome, StringRef NewState) {
  return makeObject([&](json::OStream &J) {
    if (!Outcome.Checks.empty())
      J.attribute("verdict", getName(combineVerdicts(Outcome.Checks)));
    writeJSONFields(Outcome, J);
    if (NewState.empty())
      return;
    J.attributeBegin("state");
    J.rawValue(NewState);
    J.attributeEnd();
  });
}

Answer ts::makeAnswer(const GateRequest &Request, const RunOutcome &Outcome,
                      StringRef JSON) {
  if (Request.WantsJSON)
    return withId(Request.Id, Outcome.getExitStatus(), JSON);
  Answer A{Outcome.getExitStatus()};
  for (const BigInt &Value : Outcome.Outputs)
    A.Out.append(Value.toString()).push_back('\n');
  A.Err = printToString(Request.WantsColors,
                        [&](raw_ostream &OS) { printText(Outcome, OS); });
  return A;
}

Answer ts::makeInvalidAnswer(const GateRequest &Request,
                             ArrayRef<Diagnostic> Problems) {
  Answer A{ExitStatus::BadInput};
  if (Request.WantsJSON)
    A = makeVerdictAnswer(Request.Id, Verdict::Error, [&](json::OStream &J) {
      writeJSONFields(Problems.front(), J);
    });
  // A server's client has no standard error of its own.
  if (Request.Id.empty())
    A.Err = printToString(Request.WantsColors, [&](raw_ostream &OS) {
      for (const Diagnostic &D : Problems)
        D.print(OS);
    });
  return A;
}

Answer ts::makeRepeatedAnswer(const GateRequest &Request, StringRef JSON) {
  if (Request.WantsJSON)
    return withId(Request.Id, ExitStatus::Holds, JSON);
  Expected<json::Value> Parsed = parseJSON(JSON, Request.StatePath);
  if (!Parsed)
    return makeInvalidAnswer(Request, takeDiagnostics(Parsed.takeError(), ""));
  std::string File, Status;
  std::vector<std::string> Outputs;
  json::Path::Root Root;
  json::ObjectMapper Fields(*Parsed, Root);
  if (!Fields || !Fields.map("file", File) || !Fields.map("status", Status) ||
      !Fields.map("outputs", Outputs))
    return makeInvalidAnswer(
        Request, takeDiagnostics(Root.getError(), Request.StatePath));
  Answer A{ExitStatus::Holds};
  for (const std::string &Output : Outputs)
    A.Out.append(Output).push_back('\n');
  A.Err = printable(File + ": " + Status) + " (when this key was first used)\n";
  return A;
}

Answer ts::answerWithoutWorker(const GateRequest &Request, StringRef File,
                               StringRef Reason, bool MayBeWritten) {
  StringRef Status = MayBeWritten ? "Unknown" : getName(RunEnd::Stopped);
  std::string Message = Reason.str();
  if (MayBeWritten)
    Message += "; the run may or may not have been written";
  if (Request.WantsJSON)
    return makeVerdictAnswer(Request.Id, Verdict::Unknown,
                             [&](json::OStream &J) {
                               J.attribute("reason", toUTF8(Message));
                               J.attribute("file", toUTF8(File));
                               J.attribute("status", Status);
                             });
  return {.Err = printToString(Request.WantsColors, [&](raw_ostream &OS) {
            Diagnostic{.File = File.str(), .Message = Message}.print(OS);
            OS << printable(File) << ": " << Status << '\n';
          })};
}
