//===- Answers.cpp - The gate's answers, as text or JSON ------------------===//

#include "Answers.h"
#include "ts/Support/Text.h"

using namespace ts;

static std::string makeObject(function_ref<void(json::OStream &)> WriteFields) {
  std::string Text;
  llvm::raw_string_ostream OS(Text);
  OS.SetBufferSize(4096);
  json::OStream J(OS);
  J.object([&] { WriteFields(J); });
  OS.flush();
  return Text;
}

static Answer withId(const GateRequest &Request, ExitStatus Status,
                     StringRef JSON) {
  std::string Start = Request.Id.empty() ? "{" : "{\"id\":" + Request.Id + ",";
  return {Status, true, (Start + JSON.drop_front() + "\n").str()};
}

static std::string makeReport(const GateRequest &Request,
                              function_ref<void(raw_ostream &)> Print) {
  std::string Text;
  llvm::raw_string_ostream OS(Text);
  OS.enable_colors(Request.WantsColors);
  Print(OS);
  return Text;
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
    return withId(Request, Outcome.getExitStatus(), JSON);
  Answer A{Outcome.getExitStatus()};
  for (const BigInt &Value : Outcome.Outputs)
    A.Out.append(Value.toString()).push_back('\n');
  A.Err = makeReport(Request, [&](raw_ostream &OS) { printText(Outcome, OS); });
  return A;
}

Answer ts::makeInvalidAnswer(const GateRequest &Request,
                             ArrayRef<Diagnostic> Problems) {
  Answer A{ExitStatus::BadInput};
  if (Request.WantsJSON)
    A = withId(Request, A.Status, makeObject([&](json::OStream &J) {
                 J.attribute("verdict", getName(Verdict::Error));
                 writeJSONFields(Problems.front(), J);
               }));
  // A server's client has no standard error of its own.
  if (Request.Id.empty())
    A.Err = makeReport(Request, [&](raw_ostream &OS) {
      for (const Diagnostic &D : Problems)
        D.print(OS);
    });
  return A;
}

Answer ts::makeRepeatedAnswer(const GateRequest &Request, StringRef JSON) {
  if (Request.WantsJSON)
    return withId(Request, ExitStatus::Holds, JSON);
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
    return withId(Request, ExitStatus::Unknown,
                  makeObject([&](json::OStream &J) {
                    J.attribute("verdict", getName(Verdict::Unknown));
                    J.attribute("reason", toUTF8(Message));
                    J.attribute("file", toUTF8(File));
                    J.attribute("status", Status);
                  }));
  return {.Err = makeReport(Request, [&](raw_ostream &OS) {
            Diagnostic{.File = File.str(), .Message = Message}.print(OS);
            OS << printable(File) << ": " << Status << '\n';
          })};
}
